/* Streams. A GPU has real ones; the CPU device does each piece of work at once, in the order of the calls, which is one
 * of the orders that CUDA allows. */
#include "toolkit/cudart/launch/streams.h"

/* Work that is given another device's stream runs on that device. */
bool streams_resolve(Call *call, cudaStream_t *stream) {
    if (!thread_stream_resolve(call, stream))
        return false;
    if (*stream == cudaStreamLegacy)
        *stream = NULL;
    if (!*stream)
        return true;
    if (!handle_check(call, *stream, HANDLE_STREAM))
        return false;
    call->device = (*stream)->handle.device;
    return true;
}

bool streams_find(Call *call, cudaStream_t stream, MinicuStream **core) {
    *core = NULL;
    if (!streams_resolve(call, &stream) || !capture_allows_work(call, stream))
        return false;
    if (stream)
        *core = stream->core;
    return true;
}

/* A query that finds the work done is as good as a wait, but that a kernel's output stays where it is. */
void streams_answer_query(Call *call, MinicuStatus status, const bool *is_done) {
    if (!call_check(call, call->device->fault != cudaSuccess ? MINICU_ERROR_FAULT : status))
        return;
    if (!*is_done)
        call_fail(call, cudaErrorNotReady);
}

/* ---- Making and ending ---- */

/* A priority that is out of range becomes the nearest in it. */
static bool clamp_priority(Call *call, int *priority) {
    int greatest = 0;
    if (*priority < 0 && !call_check(call, minicu_stream_greatest_priority(call->device->core, &greatest)))
        return false;
    if (*priority < greatest)
        *priority = greatest;
    if (*priority > 0)
        *priority = 0;
    return true;
}

cudaStream_t streams_make(Call *call, unsigned flags, int priority) {
    MinicuStream *core = NULL;
    if (!clamp_priority(call, &priority) ||
        !call_check(
            call, minicu_stream_create_with_priority(call->device->core, flags == cudaStreamDefault, priority, &core)))
        return NULL;
    cudaStream_t stream = handle_create(call, HANDLE_STREAM, sizeof *stream);
    stream->core = core;
    stream->flags = flags;
    stream->priority = priority;
    return stream;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, stream && flags <= cudaStreamNonBlocking))
        *stream = streams_make(&call, flags, priority);
    return call_end(&call);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, flags) && streams_resolve(&call, &stream))
        *flags = stream ? stream->flags : cudaStreamDefault;
    return call_end(&call);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, priority) && streams_resolve(&call, &stream))
        *priority = stream ? stream->priority : 0;
    return call_end(&call);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, device) && streams_resolve(&call, &stream))
        *device = call.device->ordinal;
    return call_end(&call);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    Call call;
    if (call_begin(&call, __func__) && least)
        *least = 0;
    if (call.error == cudaSuccess && greatest)
        call_check(&call, minicu_stream_greatest_priority(call.device->core, greatest));
    return call_end(&call);
}

void streams_end(Call *call, cudaStream_t stream) {
    capture_abandon(call, stream);
    stream->handle.is_destroyed = true;
    call_check(call, minicu_stream_destroy(stream->handle.device->core, stream->core));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    Call call;
    if (call_begin(&call, __func__) && handle_check(&call, stream, HANDLE_STREAM))
        streams_end(&call, stream);
    return call_end(&call);
}

/* ---- Waiting ---- */

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    Call call;
    MinicuStream *core;
    if (call_begin(&call, __func__) && streams_find(&call, stream, &core) && capture_allows_unsafe_call(&call))
        call_waited(&call, minicu_stream_wait(call.device->core, core));
    return call_end(&call);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    Call call;
    MinicuStream *core;
    bool is_done = false;
    if (call_begin(&call, __func__) && streams_find(&call, stream, &core) && capture_allows_unsafe_call(&call))
        streams_answer_query(&call, minicu_stream_is_done(call.device->core, core, &is_done), &is_done);
    return call_end(&call);
}

/* ---- Host functions, which run in the calling thread, once the stream's earlier work is done ---- */

static bool enter_host(Call *call, cudaStream_t stream) {
    MinicuStream *core;
    if (!streams_find(call, stream, &core))
        return false;
    call_waited(call, minicu_stream_enter_host(call->device->core, core));
    call_pause(call);
    return true;
}

static void leave_host(Call *call) {
    minicu_stream_leave_host(call->device->core);
    call_resume(call);
}

void streams_run_host_function(Call *call, cudaStream_t stream, struct cudaHostNodeParams host) {
    if (!enter_host(call, stream))
        return;
    if (call->error == cudaSuccess)
        host.fn(host.userData);
    leave_host(call);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    Call call;
    struct cudaGraphNodeParams work = {cudaGraphNodeTypeHost, .host = {function, data}};
    if (!call_begin(&call, __func__) || !call_require(&call, function))
        return call_end(&call);
    if (capture_is_on(&call, &stream))
        capture_add(&call, stream, &work);
    else
        streams_run_host_function(&call, stream, work.host);
    return call_end(&call);
}

/* Unlike a host function, a callback runs after a kernel's fault too, and is told of it. */
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned flags) {
    Call call;
    call_begin(&call, __func__);
    if (call_require(&call, callback && flags == 0) && enter_host(&call, stream)) {
        callback(stream, call.error, data);
        leave_host(&call);
    }
    return call_end(&call);
}
