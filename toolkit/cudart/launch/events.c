/* Events: marks in a stream, for which the host or another stream can wait, and which tell the time. */
#include "toolkit/cudart/launch/streams.h"

#include <unistd.h>

static bool are_event_flags(unsigned flags) {
    if (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming))
        return false;
    return flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    Call call;
    MinicuEvent *core = NULL;
    if (call_begin(&call, __func__) && call_require(&call, event && are_event_flags(flags)) &&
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

/* ---- In a stream. Under capture an event marks an edge of the graph, unless it is flagged as external. ---- */

void events_record(Call *call, cudaEvent_t event, cudaStream_t stream) {
    MinicuStream *core;
    if (!handle_check(call, event, HANDLE_EVENT) || !streams_find(call, stream, &core))
        return;
    if (event->handle.device != call->device) {
        call_mistake(call, cudaErrorInvalidResourceHandle, NULL,
                     "%s is given an event of device %d, and a stream of device %d", call->function,
                     event->handle.device->ordinal, call->device->ordinal);
    } else if (call_check(call, minicu_event_record(event->core, core))) {
        event->is_recorded = true;
        event->capture = NULL;
    }
}

void events_follow(Call *call, cudaEvent_t event, cudaStream_t stream) {
    MinicuStream *core;
    if (handle_check(call, event, HANDLE_EVENT) && streams_find(call, stream, &core) && event->is_recorded)
        call_check(call, minicu_stream_follow(call->device->core, core, event->core));
}

static void capture_external(Call *call, cudaStream_t stream, struct cudaGraphNodeParams work) {
    if (capture_is_on(call, &stream))
        capture_add(call, stream, &work);
    else
        call_refuse(call, cudaErrorIllegalState, "an event is external only to a capture");
}

static cudaError_t record_as(const char *function, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    Call call;
    if (!call_begin(&call, function) || !call_require(&call, flags <= cudaEventRecordExternal) ||
        !handle_check(&call, event, HANDLE_EVENT))
        return call_end(&call);
    if (flags == cudaEventRecordExternal)
        capture_external(&call, stream,
                         (struct cudaGraphNodeParams){cudaGraphNodeTypeEventRecord, .eventRecord = {event}});
    else if (capture_is_on(&call, &stream))
        capture_record(&call, event, stream);
    else
        events_record(&call, event, stream);
    return call_end(&call);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return record_as(__func__, event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return record_as(__func__, event, stream, flags);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    Call call;
    if (!call_begin(&call, __func__) || !call_require(&call, flags <= cudaEventWaitExternal) ||
        !streams_resolve(&call, &stream) || !handle_check(&call, event, HANDLE_EVENT))
        return call_end(&call);
    if (flags == cudaEventWaitExternal)
        capture_external(&call, stream, (struct cudaGraphNodeParams){cudaGraphNodeTypeWaitEvent, .eventWait = {event}});
    else if (event->capture || (stream && stream->capture))
        capture_follow(&call, event, stream);
    else
        events_follow(&call, event, stream ? stream : cudaStreamLegacy);
    return call_end(&call);
}

/* ---- On the host ---- */

static bool begin_waiting(Call *call, const char *function, cudaEvent_t event) {
    return begin_with_event(call, function, event) && capture_allows_event(call, event, true) &&
           capture_allows_unsafe_call(call);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    Call call;
    if (begin_waiting(&call, __func__, event))
        call_waited(&call, event->is_recorded ? minicu_event_wait(event->core) : MINICU_OK);
    return call_end(&call);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    Call call;
    bool is_done = false;
    if (begin_waiting(&call, __func__, event) && event->is_recorded)
        streams_answer_query(&call, minicu_event_is_done(event->core, &is_done), &is_done);
    return call_end(&call);
}

static bool has_time(Call *call, cudaEvent_t event) {
    bool is_done = false;
    if (!capture_allows_event(call, event, false))
        return false;
    if (!event->is_timed || !event->is_recorded)
        return call_mistake(call, cudaErrorInvalidResourceHandle, NULL, "%s is given an event that %s", call->function,
                            event->is_timed ? "cudaEventRecord has not recorded" : "has cudaEventDisableTiming");
    if (call->device->info->kind == MINICU_DEVICE_CPU) // to ask would count as a wait, which the program may lack
        return true;
    return call_check(call, minicu_event_is_done(event->core, &is_done)) &&
           (is_done || call_fail(call, cudaErrorNotReady));
}

/* The CPU ranks two kernels quite differently from a GPU, which a learner who times them should know. */
static void note_that_time_is_the_cpus(const Call *call) {
    static bool has_noted; // under the runtime's lock
    bool is_cpus = call->device->info->kind == MINICU_DEVICE_CPU && !minicu_options(call->runtime->context)->estimate;
    if (!is_cpus || has_noted || !isatty(STDERR_FILENO))
        return;
    has_noted = true;
    fflush(stdout);
    fputs(
        "minicu: note: this event's time is the CPU's, and says little of a GPU's; MINICU_ESTIMATE=1 estimates that\n",
        stderr);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    Call call;
    double elapsed = 0;
    if (begin_with_event(&call, __func__, start) && handle_check(&call, end, HANDLE_EVENT) &&
        call_require(&call, milliseconds) && has_time(&call, start) && has_time(&call, end) &&
        (end->handle.device == call.device || call_fail(&call, cudaErrorInvalidResourceHandle)) &&
        call_check(&call, minicu_event_elapsed(start->core, end->core, &elapsed))) {
        *milliseconds = (float)elapsed;
        note_that_time_is_the_cpus(&call);
    }
    return call_end(&call);
}
