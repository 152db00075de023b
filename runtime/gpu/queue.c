/* A GPU's streams and events. */
#include "runtime/gpu/operations.h"

enum { STREAM_NON_BLOCKING = 1 };

static MinicuStatus greatest_priority(MinicuDevice *device, int *priority) {
    return GPU_CALL(gpu_of(device), cuCtxGetStreamPriorityRange, (NULL, priority));
}

static MinicuStatus create_stream(MinicuDevice *device, bool waits_for_default, int priority, DeviceStream **stream) {
    unsigned flags = waits_for_default ? 0 : STREAM_NON_BLOCKING;
    return GPU_CALL(gpu_of(device), cuStreamCreateWithPriority, (stream, flags, priority));
}

static MinicuStatus destroy_stream(MinicuDevice *device, DeviceStream *stream) {
    return GPU_CALL(gpu_of(device), cuStreamDestroy_v2, (stream));
}

static MinicuStatus answer_query(Gpu *gpu, const char *function, CuResult result, bool *is_done) {
    *is_done = result != CU_NOT_READY;
    return *is_done ? gpu_check(gpu, function, result) : MINICU_OK;
}

static MinicuStatus stream_is_done(MinicuDevice *device, DeviceStream *stream, bool *is_done) {
    Gpu *gpu = gpu_of(device);
    return answer_query(gpu, "cuStreamQuery", GPU_TRY(gpu, cuStreamQuery, (stream)), is_done);
}

static MinicuStatus follow(MinicuDevice *device, DeviceStream *stream, DeviceEvent *event) {
    return GPU_CALL(gpu_of(device), cuStreamWaitEvent, (stream, event, 0));
}

static MinicuStatus create_event(MinicuDevice *device, DeviceEvent **event) {
    return GPU_CALL(gpu_of(device), cuEventCreate, (event, 0));
}

static MinicuStatus destroy_event(MinicuDevice *device, DeviceEvent *event) {
    return GPU_CALL(gpu_of(device), cuEventDestroy_v2, (event));
}

static MinicuStatus record(MinicuDevice *device, DeviceEvent *event, DeviceStream *stream) {
    return GPU_CALL(gpu_of(device), cuEventRecord, (event, stream));
}

static MinicuStatus event_is_done(MinicuDevice *device, DeviceEvent *event, bool *is_done) {
    Gpu *gpu = gpu_of(device);
    return answer_query(gpu, "cuEventQuery", GPU_TRY(gpu, cuEventQuery, (event)), is_done);
}

static MinicuStatus elapsed(MinicuDevice *device, DeviceEvent *start, DeviceEvent *end, double *milliseconds) {
    float time = 0;
    MinicuStatus status = GPU_CALL(gpu_of(device), cuEventElapsedTime, (&time, start, end));
    *milliseconds = time;
    return status;
}

static MinicuStatus wait_stream(MinicuDevice *device, DeviceStream *stream) {
    return GPU_CALL(gpu_of(device), cuStreamSynchronize, (stream));
}

static MinicuStatus wait_event(MinicuDevice *device, DeviceEvent *event) {
    return GPU_CALL(gpu_of(device), cuEventSynchronize, (event));
}

static MinicuStatus wait_all(MinicuDevice *device) {
    Gpu *gpu = gpu_of(device);
    if (!atomic_load(&gpu->context))
        return MINICU_OK; // it has had no work, and starting it would be slow
    return GPU_CALL(gpu, cuCtxSynchronize, ());
}

const DeviceQueueOps gpu_queue = {
    .greatest_priority = greatest_priority,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .stream_is_done = stream_is_done,
    .follow = follow,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record = record,
    .event_is_done = event_is_done,
    .elapsed = elapsed,
    .wait_stream = wait_stream,
    .wait_event = wait_event,
    .wait_all = wait_all,
};
