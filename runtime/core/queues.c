/* minicu.h's streams and events. A device with no queue is always done, and its events are readings of the clock. */
#include "runtime/core/queues.h"

#include "runtime/core/context.h"
#include "support/stopwatch.h"

#include <stdlib.h>
#include <time.h>

static const double SECONDS_OF_SPINNING = 0.002; // most kernels end sooner than a sleep would
static const int H100_GREATEST_PRIORITY = -5;
static const struct timespec POLLING_PAUSE = {.tv_nsec = 200000};

struct MinicuStream {
    MinicuDevice *device;
    DeviceStream *own;
    uint64_t number;
    bool is_blocking;
    size_t position; // in the context's list
};

struct MinicuEvent {
    MinicuDevice *device;
    DeviceEvent *own;
    uint64_t number;
    bool is_recorded;
    double time;
    size_t position; // in the context's list
};

static MinicuStatus out_of_memory(MinicuContext *context) {
    return context_fail(context, MINICU_ERROR_OUT_OF_MEMORY, "the host is out of memory");
}

Operation queue_operation(OperationKind kind, MinicuDevice *device, const MinicuStream *stream) {
    if (!stream)
        return (Operation){.kind = kind, .device = device};
    return (Operation){.kind = kind, .device = device, .stream = stream->number, .is_blocking = stream->is_blocking};
}

static Operation event_operation(OperationKind kind, MinicuDevice *device, const MinicuStream *stream,
                                 const MinicuEvent *event) {
    Operation operation = queue_operation(kind, device, stream);
    operation.event = event->number;
    return operation;
}

/* For a caller that does not hold the lock. */
static void lock_and_announce(Operation operation) {
    context_lock(operation.device->context);
    announce(operation);
    context_unlock(operation.device->context, MINICU_OK);
}

/* ---- Streams ---- */

DeviceStream *queue_device_stream(const MinicuStream *stream) {
    return stream ? stream->own : NULL;
}

MinicuStatus minicu_stream_greatest_priority(MinicuDevice *device, int *priority) {
    const DeviceQueueOps *queue = device->ops->queue;
    *priority = H100_GREATEST_PRIORITY;
    context_lock(device->context);
    return context_unlock(device->context, queue ? queue->greatest_priority(device, priority) : MINICU_OK);
}

MinicuStatus minicu_stream_create_with_priority(MinicuDevice *device, bool waits_for_default, int priority,
                                                MinicuStream **stream) {
    MinicuContext *context = device->context;
    const DeviceQueueOps *queue = device->ops->queue;
    DeviceStream *own = NULL;
    *stream = NULL;
    context_lock(context);
    MinicuStatus status = queue ? queue->create_stream(device, waits_for_default, priority, &own) : MINICU_OK;
    if (status != MINICU_OK)
        return context_unlock(context, status);
    *stream = arena_alloc(&context->arena, sizeof **stream); // never freed, so that a stale one is recognised
    **stream = (MinicuStream){device, own, ++context->streams_made, waits_for_default, context->streams.count};
    announce(queue_operation(OPERATION_CREATE_STREAM, device, *stream));
    VEC_PUSH(&context->arena, &context->streams, *stream);
    return context_unlock(context, MINICU_OK);
}

MinicuStatus minicu_stream_create(MinicuDevice *device, bool waits_for_default, MinicuStream **stream) {
    return minicu_stream_create_with_priority(device, waits_for_default, 0, stream);
}

static MinicuStatus destroy_stream(MinicuContext *context, MinicuStream *stream) {
    MinicuStream *last = context->streams.items[--context->streams.count];
    last->position = stream->position;
    context->streams.items[last->position] = last;
    const DeviceQueueOps *queue = stream->device->ops->queue;
    MinicuStatus status = queue ? queue->destroy_stream(stream->device, stream->own) : MINICU_OK;
    announce(queue_operation(OPERATION_DESTROY_STREAM, stream->device, stream));
    return status;
}

MinicuStatus minicu_stream_destroy(MinicuDevice *device, MinicuStream *stream) {
    MinicuContext *context = device->context;
    context_lock(context);
    if (!stream || stream->position >= context->streams.count || context->streams.items[stream->position] != stream)
        return context_unlock(context, context_fail(context, MINICU_ERROR_ARGUMENT, "there is no such stream"));
    return context_unlock(context, destroy_stream(context, stream));
}

MinicuStatus minicu_stream_is_done(MinicuDevice *device, MinicuStream *stream, bool *is_done) {
    const DeviceQueueOps *queue = device->ops->queue;
    *is_done = true;
    context_lock(device->context);
    MinicuStatus status = queue ? queue->stream_is_done(device, queue_device_stream(stream), is_done) : MINICU_OK;
    if (*is_done)
        announce(queue_operation(OPERATION_WAIT_STREAM, device, stream));
    return context_unlock(device->context, status);
}

MinicuStatus minicu_stream_follow(MinicuDevice *device, MinicuStream *stream, MinicuEvent *event) {
    const DeviceQueueOps *queue = device->ops->queue;
    context_lock(device->context);
    MinicuStatus status = MINICU_OK;
    if (queue && event->own)
        status = queue->follow(device, queue_device_stream(stream), event->own);
    announce(event_operation(OPERATION_FOLLOW, device, stream, event));
    return context_unlock(device->context, status);
}

MinicuStatus minicu_stream_enter_host(MinicuDevice *device, MinicuStream *stream) {
    MinicuStatus status = device->ops->queue ? minicu_stream_wait(device, stream) : MINICU_OK;
    lock_and_announce(queue_operation(OPERATION_ENTER_HOST, device, stream));
    return status;
}

void minicu_stream_leave_host(MinicuDevice *device) {
    lock_and_announce(queue_operation(OPERATION_LEAVE_HOST, device, NULL));
}

/* ---- Events ---- */

MinicuStatus minicu_event_create(MinicuDevice *device, MinicuEvent **event) {
    MinicuContext *context = device->context;
    const DeviceQueueOps *queue = device->ops->queue;
    DeviceEvent *own = NULL;
    *event = NULL;
    context_lock(context);
    MinicuStatus status = queue ? queue->create_event(device, &own) : MINICU_OK;
    if (status != MINICU_OK)
        return context_unlock(context, status);
    if (!(*event = malloc(sizeof **event)))
        return context_unlock(context, out_of_memory(context));
    **event = (MinicuEvent){
        .device = device, .own = own, .number = ++context->events_made, .position = context->events.count};
    VEC_PUSH(&context->arena, &context->events, *event);
    return context_unlock(context, MINICU_OK);
}

static MinicuStatus destroy_event(MinicuContext *context, MinicuEvent *event) {
    MinicuEvent *last = context->events.items[--context->events.count];
    last->position = event->position;
    context->events.items[last->position] = last;
    const DeviceQueueOps *queue = event->device->ops->queue;
    MinicuStatus status = queue ? queue->destroy_event(event->device, event->own) : MINICU_OK;
    announce(event_operation(OPERATION_DESTROY_EVENT, event->device, NULL, event));
    free(event);
    return status;
}

MinicuStatus minicu_event_destroy(MinicuEvent *event) {
    MinicuContext *context = event->device->context;
    context_lock(context);
    return context_unlock(context, destroy_event(context, event));
}

MinicuStatus minicu_event_record(MinicuEvent *event, MinicuStream *stream) {
    MinicuDevice *device = event->device;
    const DeviceQueueOps *queue = device->ops->queue;
    context_lock(device->context);
    event->is_recorded = true;
    event->time = stopwatch_seconds_now();
    announce(event_operation(OPERATION_RECORD, device, stream, event));
    MinicuStatus status = queue ? queue->record(device, event->own, queue_device_stream(stream)) : MINICU_OK;
    return context_unlock(device->context, status);
}

MinicuStatus minicu_event_is_done(MinicuEvent *event, bool *is_done) {
    MinicuDevice *device = event->device;
    const DeviceQueueOps *queue = device->ops->queue;
    *is_done = true;
    context_lock(device->context);
    MinicuStatus status = queue ? queue->event_is_done(device, event->own, is_done) : MINICU_OK;
    if (*is_done)
        announce(event_operation(OPERATION_WAIT_EVENT, device, NULL, event));
    return context_unlock(device->context, status);
}

MinicuStatus minicu_event_elapsed(MinicuEvent *start, MinicuEvent *end, double *milliseconds) {
    MinicuDevice *device = start->device;
    const DeviceQueueOps *queue = device->ops->queue;
    if (end->device != device || !start->is_recorded || !end->is_recorded)
        return context_fail(device->context, MINICU_ERROR_ARGUMENT, "both events must be recorded, on one device");
    context_lock(device->context);
    *milliseconds = 1000 * (end->time - start->time);
    MinicuStatus status = queue ? queue->elapsed(device, start->own, end->own, milliseconds) : MINICU_OK;
    Operation operation = event_operation(OPERATION_ELAPSED, device, NULL, end);
    operation.start_event = start->number;
    operation.milliseconds = milliseconds;
    announce(operation);
    return context_unlock(device->context, status);
}

void queues_release(MinicuDevice *device) {
    MinicuContext *context = device->context;
    for (size_t i = context->events.count; i-- > 0;)
        if (context->events.items[i]->device == device)
            destroy_event(context, context->events.items[i]);
    for (size_t i = context->streams.count; i-- > 0;)
        if (context->streams.items[i]->device == device)
            destroy_stream(context, context->streams.items[i]);
}

/* ---- Waiting, which leaves the context's lock free so that other threads can feed other devices ---- */

static MinicuStatus give_up(MinicuContext *context, MinicuStatus reason, const MinicuKernelInfo *kernel) {
    atomic_store(&context->has_runaway_kernel, true);
    MinicuFinding finding = {.kind = MINICU_FINDING_TIMEOUT,
                             .message = reason == MINICU_ERROR_TIMEOUT
                                            ? "the time ran out with a kernel still on the GPU"
                                            : "interrupted with a kernel still on the GPU",
                             .help = "the CPU device (--device cpu) says where the threads are"};
    if (kernel) {
        finding.kernel = kernel->source_name;
        finding.place = kernel->place;
    }
    return context_stop(context, reason, &finding);
}

/* Waits for `event`, or if that is NULL for `stream`. */
static MinicuStatus poll_until_done(MinicuDevice *device, MinicuStream *stream, MinicuEvent *event,
                                    const MinicuKernelInfo *kernel) {
    for (double start = stopwatch_seconds_now();;) {
        bool is_done;
        MinicuStatus status =
            event ? minicu_event_is_done(event, &is_done) : minicu_stream_is_done(device, stream, &is_done);
        if (status != MINICU_OK || is_done)
            return status;
        status = context_should_stop(device->context);
        if (status != MINICU_OK)
            return give_up(device->context, status, kernel);
        if (stopwatch_seconds_now() - start > SECONDS_OF_SPINNING)
            nanosleep(&POLLING_PAUSE, NULL);
    }
}

static bool needs_polling(const MinicuDevice *device) {
    const MinicuContext *context = device->context;
    return device->ops->queue && (context->options.timeout > 0 || atomic_load(&context->has_runaway_kernel));
}

MinicuStatus queue_poll(MinicuDevice *device, MinicuStream *stream, const MinicuKernelInfo *kernel) {
    return poll_until_done(device, stream, NULL, kernel);
}

MinicuStatus queue_keep_timeout(MinicuDevice *device, MinicuStream *stream) {
    return needs_polling(device) ? queue_poll(device, stream, NULL) : MINICU_OK;
}

MinicuStatus minicu_stream_wait(MinicuDevice *device, MinicuStream *stream) {
    const DeviceQueueOps *queue = device->ops->queue;
    MinicuStatus status = queue_keep_timeout(device, stream);
    lock_and_announce(queue_operation(OPERATION_WAIT_STREAM, device, stream));
    return status == MINICU_OK && queue ? queue->wait_stream(device, queue_device_stream(stream)) : status;
}

MinicuStatus minicu_event_wait(MinicuEvent *event) {
    MinicuDevice *device = event->device;
    const DeviceQueueOps *queue = device->ops->queue;
    MinicuStatus status = needs_polling(device) ? poll_until_done(device, NULL, event, NULL) : MINICU_OK;
    lock_and_announce(event_operation(OPERATION_WAIT_EVENT, device, NULL, event));
    return status == MINICU_OK && queue ? queue->wait_event(device, event->own) : status;
}

static MinicuStream *stream_at(MinicuContext *context, size_t position) {
    context_lock(context);
    MinicuStream *stream = position < context->streams.count ? context->streams.items[position] : NULL;
    context_unlock(context, MINICU_OK);
    return stream;
}

MinicuStatus minicu_device_wait(MinicuDevice *device) {
    const DeviceQueueOps *queue = device->ops->queue;
    MinicuStatus status = queue_keep_timeout(device, NULL);
    MinicuStream *stream;
    for (size_t i = 0; status == MINICU_OK && needs_polling(device) && (stream = stream_at(device->context, i)); i++)
        if (stream->device == device)
            status = queue_poll(device, stream, NULL);
    lock_and_announce(queue_operation(OPERATION_WAIT_DEVICE, device, NULL));
    return status == MINICU_OK && queue ? queue->wait_all(device) : status;
}
