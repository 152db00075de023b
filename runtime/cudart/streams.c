/* Streams and events. A GPU has real ones; the CPU device does each piece of work at once, in the order of the calls,
 * which is one of the orders that CUDA allows. */
#include "runtime/cudart/cudart.h"

struct CUstream_st {
    Handle handle;
    MinicuStream *core;
    unsigned flags;
    int priority;
};

struct CUevent_st {
    Handle handle;
    MinicuEvent *core;
    bool is_timed, is_recorded;
};

static bool is_default(cudaStream_t stream) {
    return stream == NULL || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

/* Work that is given another device's stream runs on that device. */
bool streams_find(Call *call, cudaStream_t stream, MinicuStream **core) {
    *core = NULL;
    if (is_default(stream))
        return true;
    if (!handle_check(call, stream, HANDLE_STREAM))
        return false;
    call->device = stream->handle.device;
    *core = stream->core;
    return true;
}

/* A query that finds the work done is as good as a wait, but that a kernel's output stays where it is. */
static void answer_query(Call *call, MinicuStatus status, const bool *is_done) {
    if (!call_check(call, call->device->fault != cudaSuccess ? MINICU_ERROR_FAULT : status))
        return;
    if (*is_done)
        call->runtime->guards.count = 0;
    else
        call_fail(call, cudaErrorNotReady);
}

/* ---- Streams ---- */

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    Call call;
    MinicuStream *core = NULL;
    if (call_begin(&call, __func__) && call_require(&call, stream && flags <= cudaStreamNonBlocking) &&
        call_check(&call, minicu_stream_create(call.device->core, flags == cudaStreamDefault, &core))) {
        *stream = handle_create(&call, HANDLE_STREAM, sizeof **stream);
        (*stream)->core = core;
        (*stream)->flags = flags;
        (*stream)->priority = priority;
    }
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
    MinicuStream *core;
    if (call_begin(&call, __func__) && call_require(&call, flags) && streams_find(&call, stream, &core))
        *flags = is_default(stream) ? cudaStreamDefault : stream->flags;
    return call_end(&call);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    Call call;
    MinicuStream *core;
    if (call_begin(&call, __func__) && call_require(&call, priority) && streams_find(&call, stream, &core))
        *priority = is_default(stream) ? 0 : stream->priority;
    return call_end(&call);
}

/* All streams have one priority, which is what CUDA answers for a device with no priorities. */
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    Call call;
    if (call_begin(&call, __func__) && least)
        *least = 0;
    if (call.error == cudaSuccess && greatest)
        *greatest = 0;
    return call_end(&call);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    Call call;
    if (call_begin(&call, __func__) && handle_check(&call, stream, HANDLE_STREAM)) {
        stream->handle.is_destroyed = true;
        call_check(&call, minicu_stream_destroy(stream->handle.device->core, stream->core));
    }
    return call_end(&call);
}

static cudaError_t wait_for_stream(const char *function, cudaStream_t stream) {
    Call call;
    MinicuStream *core;
    if (call_begin(&call, function) && streams_find(&call, stream, &core))
        call_waited(&call, minicu_stream_wait(call.device->core, core));
    return call_end(&call);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return wait_for_stream(__func__, stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    Call call;
    MinicuStream *core;
    bool is_done = false;
    if (call_begin(&call, __func__) && streams_find(&call, stream, &core))
        answer_query(&call, minicu_stream_is_done(call.device->core, core, &is_done), &is_done);
    return call_end(&call);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    (void)flags;
    Call call;
    MinicuStream *core;
    if (call_begin(&call, __func__) && streams_find(&call, stream, &core) && handle_check(&call, event, HANDLE_EVENT) &&
        event->is_recorded)
        call_check(&call, minicu_stream_follow(call.device->core, core, event->core));
    return call_end(&call);
}

/* Host functions run in the calling thread, once the stream's earlier work is done. */
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned flags) {
    (void)flags;
    cudaError_t error = wait_for_stream(__func__, stream);
    if (callback && error != cudaErrorInvalidResourceHandle)
        callback(stream, error, data);
    return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    cudaError_t error = wait_for_stream(__func__, stream);
    if (function && error == cudaSuccess)
        function(data);
    return error;
}

/* ---- Events ---- */

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    Call call;
    MinicuEvent *core = NULL;
    if (call_begin(&call, __func__) && call_require(&call, event) &&
        call_check(&call, minicu_event_create(call.device->core, &core))) {
        *event = handle_create(&call, HANDLE_EVENT, sizeof **event);
        (*event)->core = core;
        (*event)->is_timed = !(flags & cudaEventDisableTiming);
    }
    return call_end(&call);
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

/* Begins a call that works on the event's own device. */
static bool begin_with_event(Call *call, const char *function, cudaEvent_t event) {
    if (!call_begin(call, function) || !handle_check(call, event, HANDLE_EVENT))
        return false;
    call->device = event->handle.device;
    return true;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    Call call;
    if (begin_with_event(&call, __func__, event)) {
        event->handle.is_destroyed = true;
        call_check(&call, minicu_event_destroy(event->core));
    }
    return call_end(&call);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    Call call;
    MinicuStream *core;
    if (call_begin(&call, __func__) && handle_check(&call, event, HANDLE_EVENT) && streams_find(&call, stream, &core)) {
        if (event->handle.device != call.device)
            call_mistake(&call, cudaErrorInvalidResourceHandle, NULL,
                         "%s is given an event of device %d, and a stream of device %d", __func__,
                         event->handle.device->ordinal, call.device->ordinal);
        else if (call_check(&call, minicu_event_record(event->core, core)))
            event->is_recorded = true;
    }
    return call_end(&call);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    Call call;
    if (begin_with_event(&call, __func__, event))
        call_waited(&call, event->is_recorded ? minicu_event_wait(event->core) : MINICU_OK);
    return call_end(&call);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    Call call;
    bool is_done = false;
    if (begin_with_event(&call, __func__, event) && event->is_recorded)
        answer_query(&call, minicu_event_is_done(event->core, &is_done), &is_done);
    return call_end(&call);
}

static bool has_time(Call *call, cudaEvent_t event) {
    bool is_done = false;
    if (!event->is_timed || !event->is_recorded)
        return call_mistake(call, cudaErrorInvalidResourceHandle, NULL, "%s is given an event that %s", call->function,
                            event->is_timed ? "cudaEventRecord has not recorded" : "has cudaEventDisableTiming");
    return call_check(call, minicu_event_is_done(event->core, &is_done)) &&
           (is_done || call_fail(call, cudaErrorNotReady));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    Call call;
    double elapsed = 0;
    if (begin_with_event(&call, __func__, start) && handle_check(&call, end, HANDLE_EVENT) &&
        call_require(&call, milliseconds) && has_time(&call, start) && has_time(&call, end) &&
        (end->handle.device == call.device || call_fail(&call, cudaErrorInvalidResourceHandle)) &&
        call_check(&call, minicu_event_elapsed(start->core, end->core, &elapsed)))
        *milliseconds = (float)elapsed;
    return call_end(&call);
}
