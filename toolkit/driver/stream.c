/* Streams and events, which are the runtime API's own. */
#include "toolkit/driver/driver.h"

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    return IN_CONTEXT(cudaStreamCreateWithFlags(stream, flags));
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    return IN_CONTEXT(cudaStreamCreateWithPriority(stream, flags, priority));
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
    return IN_CONTEXT(cudaStreamGetFlags(stream, flags));
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
    return IN_CONTEXT(cudaStreamGetPriority(stream, priority));
}

CUresult cuStreamDestroy_v2(CUstream stream) {
    return IN_DRIVER(cudaStreamDestroy(stream));
}

CUresult cuStreamSynchronize(CUstream stream) {
    return IN_CONTEXT(cudaStreamSynchronize(stream));
}

CUresult cuStreamQuery(CUstream stream) {
    return IN_CONTEXT(cudaStreamQuery(stream));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return IN_CONTEXT(cudaStreamWaitEvent(stream, event, flags));
}

/* ---- Host functions. They run before the call returns, and with the lock free, since one may wait for another thread.
 * ---- */

typedef struct HostWork {
    CUstreamCallback callback; // one of these is NULL
    CUhostFn function;
    void *data;
} HostWork;

static void run_unlocked(cudaStream_t stream, cudaError_t status, void *host_work) {
    const HostWork *work = host_work;
    runtime_unlock(driver_runtime());
    if (work->callback)
        work->callback(stream, (CUresult)status, work->data);
    else if (status == cudaSuccess)
        work->function(work->data);
    runtime_lock();
}

static cudaError_t add_host_work(CUstream stream, HostWork work, unsigned flags) {
    if (!work.callback && !work.function)
        return cudaErrorInvalidValue;
    return cudaStreamAddCallback(stream, run_unlocked, &work, flags);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data, unsigned flags) {
    return IN_CONTEXT(add_host_work(stream, (HostWork){.callback = callback, .data = data}, flags));
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data) {
    return IN_CONTEXT(add_host_work(stream, (HostWork){.function = function, .data = data}, 0));
}

/* ---- Events ---- */

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    return IN_CONTEXT(cudaEventCreateWithFlags(event, flags));
}

CUresult cuEventDestroy_v2(CUevent event) {
    return IN_DRIVER(cudaEventDestroy(event));
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return IN_CONTEXT(cudaEventRecord(event, stream));
}

CUresult cuEventSynchronize(CUevent event) {
    return IN_DRIVER(cudaEventSynchronize(event));
}

CUresult cuEventQuery(CUevent event) {
    return IN_DRIVER(cudaEventQuery(event));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    return IN_DRIVER(cudaEventElapsedTime(milliseconds, start, end));
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end) {
    return cuEventElapsedTime(milliseconds, start, end);
}
