/* A piece of work starts when the host has issued it, its stream has come to it, and its engine is free. A GPU has one
 * engine for kernels, and one for copies in each direction, so work in different streams can overlap.
 *
 * The host's clock counts only its calls and its waits. What it computes between them would make the times depend on
 * the machine. */
#include "simulator/timing/timeline.h"

#include "support/map.h"
#include "support/vec.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In milliseconds, from tests/bench/calibrate.cu. */
static const double LAUNCH_CALL = 0.0036; // the host's time to issue a launch or a copy
static const double RECORD_CALL = 0.0013;
static const double WAKING = 0.0041;         // from the end of the work until a host that waits for it goes on
static const double COPY_SETUP = 0.0045;     // before a copy over the link moves its first byte
static const double FILL_SETUP = 0.0025;     // the same within the device
static const double MAPPING = 0.037;         // to allocate or free more than the driver keeps at hand
static const double FAULTS_SETUP = 0.25;     // before managed memory moves,
static const double FAULTS_BYTES_PER_NS = 8; // which on demand is no faster than this

/* The same, from tests/timing/programs. */
static const double SAVED_BY_GRAPH = 0.0012; // of a kernel's launch overhead, as its start was prepared beforehand
static const double CHILD_LATENCY = 0.007;   // until a kernel that another has launched can start
static const double CHILD_INTERVAL = 0.0005; // between the starts of any two such kernels

typedef enum { ENGINE_KERNELS, ENGINE_IN, ENGINE_OUT, ENGINE_COUNT } EngineKind;

typedef struct {
    double start, end;
} Interval;

/* When it is busy, in the order of time. */
typedef VEC(Interval) Engine;

typedef struct {
    Engine engines[ENGINE_COUNT];
    double default_end;  // when the default stream's work ends
    double blocking_end; // and that of all the streams that take turns with it
    double end;
} Device;

typedef VEC(double) Times; // by a stream's, an event's or a thread's number, or by a depth

struct Timeline {
    Arena *arena;
    TimedGpu gpu;
    VEC(Device) devices;
    Times streams, events, hosts;
    Times generations; // when the latest launch of each depth ends
    VEC(MinicuActivity) activities;
    VEC(MinicuActivityTotal *) totals;
    Map total_by_name;
    double unpaid; // time that the host has spent since its last operation
};

Timeline *timeline_create(Arena *arena, TimedGpu gpu) {
    Timeline *timeline = arena_alloc(arena, sizeof *timeline);
    timeline->arena = arena;
    timeline->gpu = gpu;
    return timeline;
}

static double *time_of(Timeline *timeline, Times *times, uint64_t number) {
    while (times->count <= number)
        VEC_PUSH(timeline->arena, times, 0);
    return &times->items[number];
}

static Device *device_of(Timeline *timeline, const Operation *operation) {
    size_t index = (size_t)operation->device->info.index;
    while (timeline->devices.count <= index)
        VEC_PUSH(timeline->arena, &timeline->devices, (Device){0});
    return &timeline->devices.items[index];
}

/* A new thread starts at the time of the one that made the first call. */
static double *host_clock(Timeline *timeline, const Operation *operation) {
    double first = *time_of(timeline, &timeline->hosts, 1);
    double *clock = time_of(timeline, &timeline->hosts, operation->thread);
    if (*clock == 0)
        *clock = first;
    *clock += timeline->unpaid;
    timeline->unpaid = 0;
    return clock;
}

/* Returns the host's time after the call. */
static double issue(Timeline *timeline, const Operation *operation, double call) {
    double *clock = host_clock(timeline, operation);
    if (operation->issuer.kind == MINICU_ISSUER_HOST)
        *clock += call;
    return *clock;
}

/* ---- Streams ---- */

/* When the work that is in the operation's stream ends, with all that the stream takes turns with. */
static double stream_end(Timeline *timeline, const Operation *operation) {
    const Device *device = device_of(timeline, operation);
    if (operation->stream == 0)
        return fmax(device->default_end, device->blocking_end);
    double end = *time_of(timeline, &timeline->streams, operation->stream);
    return operation->is_blocking ? fmax(end, device->default_end) : end;
}

static void extend_stream(Timeline *timeline, const Operation *operation, double end) {
    Device *device = device_of(timeline, operation);
    device->end = fmax(device->end, end);
    if (operation->stream == 0) {
        device->default_end = end;
        return;
    }
    *time_of(timeline, &timeline->streams, operation->stream) = end;
    if (operation->is_blocking)
        device->blocking_end = fmax(device->blocking_end, end);
}

static void wait_until(Timeline *timeline, const Operation *operation, double time) {
    double *clock = host_clock(timeline, operation);
    if (time > *clock)
        *clock = time + WAKING;
}

/* ---- Engines ---- */

/* Takes the first gap from `ready` on that is long enough, and returns its start. Work that was issued later may so go
 * ahead of work that has to wait. */
static double reserve(Arena *arena, Engine *engine, double ready, double duration) {
    size_t at = engine->count;
    while (at > 0 && engine->items[at - 1].end > ready)
        at--;
    double start = ready;
    for (; at < engine->count && engine->items[at].start < start + duration; at++)
        start = fmax(start, engine->items[at].end);

    if (at > 0 && engine->items[at - 1].end == start) {
        engine->items[at - 1].end = start + duration;
        return start;
    }
    VEC_PUSH(arena, engine, (Interval){0});
    memmove(&engine->items[at + 1], &engine->items[at], (engine->count - 1 - at) * sizeof(Interval));
    engine->items[at] = (Interval){start, start + duration};
    return start;
}

static void note_activity(Timeline *timeline, MinicuActivity activity) {
    MinicuActivityTotal *total = map_get(&timeline->total_by_name, activity.name);
    if (!total) {
        total = arena_alloc(timeline->arena, sizeof *total);
        total->kind = activity.kind;
        total->name = arena_strdup(timeline->arena, activity.name);
        map_put(timeline->arena, &timeline->total_by_name, total->name, total);
        VEC_PUSH(timeline->arena, &timeline->totals, total);
    }
    total->count++;
    total->bytes += activity.bytes;
    total->milliseconds += activity.milliseconds;

    activity.name = total->name;
    if (timeline->activities.count < MINICU_MAX_LAUNCH_RECORDS)
        VEC_PUSH(timeline->arena, &timeline->activities, activity);
}

/* The CPU device runs a kernel's children one by one, and a GPU side by side. */
static double child_ready(Timeline *timeline, MinicuIssuer issuer) {
    double ready = issuer.depth > 0 ? *time_of(timeline, &timeline->generations, issuer.depth - 1) : 0;
    if (issuer.follows_sibling)
        ready = fmax(ready, *time_of(timeline, &timeline->generations, issuer.depth));
    return ready + CHILD_LATENCY;
}

/* Work that fills only a share of its engine holds it for only that share of its time. Returns when it ends. */
static double run(Timeline *timeline, const Operation *operation, MinicuActivity activity, EngineKind engine,
                  double share) {
    double ready = fmax(issue(timeline, operation, LAUNCH_CALL), stream_end(timeline, operation));
    double held = activity.milliseconds * share;
    if (operation->issuer.kind == MINICU_ISSUER_KERNEL) {
        ready = child_ready(timeline, operation->issuer);
        held = fmax(held, CHILD_INTERVAL);
    }
    Device *device = device_of(timeline, operation);
    activity.start_milliseconds = reserve(timeline->arena, &device->engines[engine], ready, held);
    activity.device = operation->device->info.index;
    activity.stream = operation->stream;
    note_activity(timeline, activity);

    double end = activity.start_milliseconds + activity.milliseconds;
    extend_stream(timeline, operation, fmax(end, stream_end(timeline, operation)));
    return end;
}

/* ---- Work ---- */

void timeline_add_kernel(Timeline *timeline, const Operation *launch, double milliseconds, double share) {
    MinicuActivity activity = {MINICU_ACTIVITY_KERNEL, launch->launch->info->source_name, .milliseconds = milliseconds};
    if (launch->issuer.kind == MINICU_ISSUER_GRAPH)
        activity.milliseconds -= SAVED_BY_GRAPH;
    double end = run(timeline, launch, activity, ENGINE_KERNELS, share);
    *time_of(timeline, &timeline->generations, launch->issuer.depth) = end;
}

static double milliseconds_for(uint64_t bytes, double bytes_per_ns) {
    return (double)bytes / bytes_per_ns / 1e6;
}

void timeline_add_migration(Timeline *timeline, const Operation *launch, uint64_t bytes) {
    if (bytes == 0)
        return;
    MinicuActivity activity = {MINICU_ACTIVITY_COPY_IN, "page faults of managed memory", .bytes = bytes};
    double speed = fmin(FAULTS_BYTES_PER_NS, timeline->gpu.speeds->bytes_per_ns.pinned);
    activity.milliseconds = FAULTS_SETUP + milliseconds_for(bytes, speed);
    run(timeline, launch, activity, ENGINE_IN, 1);
}

static double mapping_time(const Timeline *timeline, uint64_t bytes) {
    enum { AT_HAND = 1 << 20 };
    bool has_started = timeline->hosts.count > 0;
    return has_started && bytes > AT_HAND ? MAPPING : 0;
}

void timeline_add_mapping(Timeline *timeline, const Allocation *allocation) {
    timeline->unpaid += mapping_time(timeline, allocation->size);
}

/* The GPU can reach only pinned memory. The driver copies any other through a pinned buffer, while the caller waits. */
static void copy_over_link(Timeline *timeline, const Operation *operation, uint64_t bytes) {
    const DeviceTransfer *transfer = operation->transfer;
    const Speeds *speeds = timeline->gpu.speeds;
    bool is_in = span_is_on_host(&transfer->from);
    bool is_pinned = transfer->from.allocation && transfer->to.allocation;

    MinicuActivity activity = {.kind = is_in ? MINICU_ACTIVITY_COPY_IN : MINICU_ACTIVITY_COPY_OUT, .bytes = bytes};
    double speed = speeds->bytes_per_ns.pinned;
    if (is_pinned) {
        activity.name = is_in ? "copy to device, pinned" : "copy to host, pinned";
    } else {
        activity.name = is_in ? "copy to device, pageable" : "copy to host, pageable";
        speed = is_in ? speeds->bytes_per_ns.pageable_in : speeds->bytes_per_ns.pageable_out;
    }
    activity.milliseconds = COPY_SETUP + milliseconds_for(bytes, speed);

    double end = run(timeline, operation, activity, is_in ? ENGINE_IN : ENGINE_OUT, 1);
    if (operation->issuer.kind == MINICU_ISSUER_HOST && (!is_pinned || !transfer->is_async))
        *host_clock(timeline, operation) = end;
}

/* A copy or a fill within a device is a kernel of the driver's. */
static void move_within(Timeline *timeline, const Operation *operation, MinicuActivity activity, uint64_t traffic) {
    activity.milliseconds = FILL_SETUP + milliseconds_for(traffic, timeline->gpu.speeds->bytes_per_ns.dram);
    run(timeline, operation, activity, ENGINE_KERNELS, 1);
}

static void copy(Timeline *timeline, const Operation *operation) {
    const DeviceTransfer *transfer = operation->transfer;
    uint64_t bytes = transfer->size * transfer->rows;
    if (span_is_on_host(&transfer->from) != span_is_on_host(&transfer->to)) {
        copy_over_link(timeline, operation, bytes);
    } else if (!span_is_on_host(&transfer->to)) {
        MinicuActivity activity = {MINICU_ACTIVITY_COPY_WITHIN, "copy within device", .bytes = bytes};
        move_within(timeline, operation, activity, 2 * bytes);
    }
}

static void fill(Timeline *timeline, const Operation *operation) {
    uint64_t bytes = operation->transfer->size * operation->transfer->rows;
    move_within(timeline, operation, (MinicuActivity){MINICU_ACTIVITY_FILL, "fill of memory", .bytes = bytes}, bytes);
}

static void prefetch(Timeline *timeline, const Operation *operation) {
    uint64_t bytes = operation->transfer->size;
    MinicuActivity activity = {MINICU_ACTIVITY_COPY_IN, "prefetch to device", .bytes = bytes};
    if (operation->is_to_host)
        activity = (MinicuActivity){MINICU_ACTIVITY_COPY_OUT, "prefetch to host", .bytes = bytes};
    activity.milliseconds = FAULTS_SETUP + milliseconds_for(bytes, timeline->gpu.speeds->bytes_per_ns.pinned);
    run(timeline, operation, activity, operation->is_to_host ? ENGINE_OUT : ENGINE_IN, 1);
}

static void record(Timeline *timeline, const Operation *operation) {
    double time = fmax(issue(timeline, operation, RECORD_CALL), stream_end(timeline, operation));
    *time_of(timeline, &timeline->events, operation->event) = time;
    extend_stream(timeline, operation, time);
}

static double event_time(Timeline *timeline, uint64_t event) {
    return *time_of(timeline, &timeline->events, event);
}

void timeline_add(Timeline *timeline, const Operation *operation) {
    // A kernel asks only for launches. The rest is how minicu passes them on, which a GPU does in its own way.
    if (operation->issuer.kind == MINICU_ISSUER_KERNEL)
        return;
    switch (operation->kind) {
    case OPERATION_COPY: copy(timeline, operation); break;
    case OPERATION_FILL: fill(timeline, operation); break;
    case OPERATION_PREFETCH: prefetch(timeline, operation); break;
    case OPERATION_RECORD: record(timeline, operation); break;
    case OPERATION_FOLLOW:
        extend_stream(timeline, operation,
                      fmax(stream_end(timeline, operation), event_time(timeline, operation->event)));
        break;
    case OPERATION_WAIT_STREAM: wait_until(timeline, operation, stream_end(timeline, operation)); break;
    case OPERATION_WAIT_EVENT: wait_until(timeline, operation, event_time(timeline, operation->event)); break;
    case OPERATION_WAIT_DEVICE: wait_until(timeline, operation, device_of(timeline, operation)->end); break;
    case OPERATION_ELAPSED:
        *operation->milliseconds =
            event_time(timeline, operation->event) - event_time(timeline, operation->start_event);
        break;
    case OPERATION_ALLOCATE: // a stream's memory comes from a pool and goes back there, so no mapping is paid for
    case OPERATION_FREE: timeline->unpaid -= mapping_time(timeline, operation->transfer->size); break;
    case OPERATION_LAUNCH: // see timeline_add_kernel()
    case OPERATION_ENTER_HOST:
    case OPERATION_LEAVE_HOST:
    case OPERATION_CREATE_STREAM:
    case OPERATION_DESTROY_STREAM:
    case OPERATION_DESTROY_EVENT: break;
    }
}

/* ---- The result ---- */

static int compare_totals(const void *left, const void *right) {
    const MinicuActivityTotal *a = left;
    const MinicuActivityTotal *b = right;
    if (a->milliseconds != b->milliseconds)
        return a->milliseconds > b->milliseconds ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Each lane of a fused multiply-add is two operations. */
static double flops_per_ns(TimedGpu gpu, double cycles_per_warp) {
    return 2.0 * MINICU_WARP_SIZE / cycles_per_warp * gpu.model->sm_count * gpu.speeds->megahertz / 1000;
}

const MinicuTimeline *timeline_result(Timeline *timeline) {
    MinicuActivityTotal *totals = arena_alloc_array(timeline->arena, timeline->totals.count + 1, sizeof *totals);
    for (size_t i = 0; i < timeline->totals.count; i++)
        totals[i] = *timeline->totals.items[i];
    qsort(totals, timeline->totals.count, sizeof *totals, compare_totals);

    const Speeds *speeds = timeline->gpu.speeds;
    MinicuTimeline result = {
        .gpu = timeline->gpu.model,
        .accuracy = speeds->accuracy,
        .fp32_flops_per_ns = flops_per_ns(timeline->gpu, speeds->cycles.fp32),
        .fp64_flops_per_ns = flops_per_ns(timeline->gpu, speeds->cycles.fp64),
        .tensor_flops_per_ns = flops_per_ns(timeline->gpu, speeds->cycles.tensor * MINICU_WARP_SIZE / TENSOR_PRODUCTS),
        .l2_bytes_per_ns = speeds->bytes_per_ns.l2_read,
        .dram_bytes_per_ns = speeds->bytes_per_ns.dram,
        .activities = timeline->activities.items,
        .activity_count = timeline->activities.count,
        .totals = totals,
        .total_count = timeline->totals.count,
    };
    for (size_t i = 0; i < timeline->devices.count; i++)
        result.milliseconds = fmax(result.milliseconds, timeline->devices.items[i].end);
    return arena_copy(timeline->arena, &result, sizeof result);
}
