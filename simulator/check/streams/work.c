/* What each operation means for the order of streams, and which bytes it touches. */
#include "simulator/check/streams/flight.h"
#include "simulator/check/streams/guard.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 256 };

Streams *streams_create(MinicuContext *context) {
    Streams *streams = calloc(1, sizeof *streams);
    if (!streams)
        return NULL;
    pthread_mutex_init(&streams->lock, NULL);
    streams->context = context;
    schedule_start(&streams->schedule, &streams->arena);
    return streams;
}

void streams_destroy(Streams *streams) {
    if (streams->is_guarding)
        guard_stop();
    pthread_mutex_destroy(&streams->lock);
    arena_release(&streams->arena);
    free(streams);
}

void streams_allocate(Streams *streams, Allocation *allocation) {
    pthread_mutex_lock(&streams->lock);
    if (allocation->kind != MINICU_MEMORY_DEVICE)
        VEC_PUSH(&streams->arena, &streams->open_to_host, allocation);
    pthread_mutex_unlock(&streams->lock);
}

void streams_release(Streams *streams, Allocation *allocation) {
    pthread_mutex_lock(&streams->lock);
    flight_forget(streams, allocation);
    host_drop_guards(allocation);
    if (allocation->kind != MINICU_MEMORY_DEVICE)
        flight_remove(&streams->open_to_host, allocation);
    pthread_mutex_unlock(&streams->lock);
}

/* ---- Naming ---- */

static const char *name_stream(Streams *streams, const Operation *operation) {
    Arena *arena = &streams->arena;
    if (schedule_makes_branch(operation))
        return "a branch of a graph";
    if (operation->function && !strstr(operation->function, "StreamCreate")) // another call made it, at its first use
        return arena_printf(arena, "the per-thread stream of host thread %u", operation->thread);
    if (operation->place.line == 0)
        return arena_printf(arena, "stream %" PRIu64, operation->stream);
    return arena_printf(arena, "stream %" PRIu64 " (created at line %u)", operation->stream, operation->place.line);
}

static MinicuPlace keep_place(Streams *streams, MinicuPlace place) {
    place.file = flight_keep(streams, place.file);
    return place;
}

/* `name` serves if the caller has not given its own. */
static void start_work(Streams *streams, const Operation *operation, const char *name) {
    Stream *stream = schedule_stream_of(&streams->schedule, operation);
    streams->work = (Work){
        .stream = stream,
        .name = flight_keep(streams, operation->function ? operation->function : name),
        .place = keep_place(streams, operation->place),
        .thread = pthread_self(),
        .kind = operation->kind,
    };
    schedule_add_work(&streams->schedule, stream);
}

static void finish_work(Streams *streams) {
    Stream *stream = streams->work.stream;
    flight_take_off(streams, flight_keep_work(streams), stream->time, &stream->clock);
    schedule_follow(&streams->schedule, stream, NULL);
}

/* ---- Launches ---- */

static void start_launch(Streams *streams, const Operation *operation) {
    char name[MAX_NAME];
    const MinicuKernelInfo *kernel = operation->launch->info;
    snprintf(name, sizeof name, "kernel '%s'", kernel->source_name);
    start_work(streams, operation, name);
    streams->work.name = flight_keep(streams, name);
    streams->work.kernel = kernel->source_name;
    if (!operation->place.file)
        streams->work.place = kernel->place;

    for (size_t i = 0; i < streams->in_flight.count; i++) {
        Allocation *allocation = streams->in_flight.items[i];
        allocation->shadow->is_contested = flight_is_contested(streams, allocation, streams->work.stream->clock);
        allocation->shadow->is_changed = false;
    }
}

bool streams_is_contested(Streams *streams) {
    pthread_mutex_lock(&streams->lock);
    bool is_contested = false;
    for (size_t i = 0; i < streams->in_flight.count; i++)
        is_contested |= streams->in_flight.items[i]->shadow->is_contested;
    pthread_mutex_unlock(&streams->lock);
    return is_contested;
}

bool streams_store_changes(const CpuActor *actor, const CpuAccess *access) {
    CPU_EACH_OF(lane, actor->lanes) {
        const unsigned char *old = access->old + cpu_access_offset(access, lane);
        if (memcmp(old, access->data + (size_t)lane * access->size, access->size) != 0)
            return true;
    }
    return false;
}

void streams_fence(Streams *streams, PtxScope scope) {
    if (scope == PTX_SCOPE_NONE)
        scope = PTX_SCOPE_GPU;
    if (scope > streams->work.fence)
        streams->work.fence = scope;
}

static Touch touch_of(const AccessSite *site) {
    bool is_plain = site->strength == STRENGTH_PLAIN;
    switch (site->kind) {
    case CPU_TEXTURE:
    case CPU_LOAD: return is_plain ? TOUCH_READ : TOUCH_POLL;
    case CPU_STORE: return is_plain ? TOUCH_WRITE : TOUCH_FLAG;
    case CPU_ATOMIC: return site->instruction->scope == PTX_SCOPE_SYS ? TOUCH_SYSTEM_ATOMIC : TOUCH_ATOMIC;
    }
    UNREACHABLE();
}

/* Adds each run of cells that one access in the code has touched. `origin` is the offset of the page. */
static void add_plane(const CheckedLaunch *launch, Use *use, const ShadowPage *page, Plane plane, uint64_t origin) {
    const Stamp *cells = page->planes[plane];
    const uint32_t shift = page->cell_shift;
    const uint32_t count = page->size >> shift;
    for (uint32_t first = 0, end; first < count; first = end) {
        end = first + 1;
        if (!cells[first])
            continue;
        while (end < count && cells[end] && (cells[end] ^ cells[first]) % MAX_ACCESS_SITES == 0)
            end++;
        Touch touch = touch_of(stamp_site(launch, cells[first]));
        footprint_append(&use->touches[touch], origin + (first << shift), origin + (end << shift));
    }
}

static Use *use_by_launch(Streams *streams, Allocation *allocation) {
    Use *use = flight_use(streams, allocation);
    use->changes_nothing = allocation->shadow->is_contested && !allocation->shadow->is_changed;
    return use;
}

static void add_shadow(Streams *streams, const CheckedLaunch *launch, Allocation *allocation) {
    static const Plane planes[] = {PLANE_WRITE, PLANE_READ, PLANE_ATOMIC};
    const struct AllocationShadow *shadow = allocation->shadow;
    Use *use = use_by_launch(streams, allocation);
    for (uint64_t number = 0; shadow->races && number < shadow_page_count(shadow->races); number++) {
        const ShadowPage *page = shadow_page_at(shadow->races, number);
        uint64_t origin = number * SHADOW_PAGE_SIZE - race_shadow_start(allocation->region);
        for (size_t i = 0; page && i < COUNT_OF(planes); i++)
            if (page->planes[planes[i]])
                add_plane(launch, use, page, planes[i], origin);
    }
}

void streams_launch_end(Streams *streams, const Races *races) {
    const CheckedLaunch *launch = races->launch;
    pthread_mutex_lock(&streams->lock);
    for (size_t i = 0; i < launch->access_sites.count; i++) {
        const PtxInstruction *instruction = launch->access_sites.items[i]->instruction;
        if (instruction->order == PTX_ORDER_RELEASE || instruction->order == PTX_ORDER_ACQ_REL)
            streams_fence(streams, instruction->scope);
    }
    for (size_t i = 0; i < races->touched.count; i++)
        add_shadow(streams, launch, races->touched.items[i]);
    pthread_mutex_unlock(&streams->lock);
}

void streams_launch_touches(Streams *streams, Allocation *allocation, const Footprint footprints[3]) {
    pthread_mutex_lock(&streams->lock);
    Use *use = use_by_launch(streams, allocation);
    use->touches[TOUCH_READ] = footprints[CPU_LOAD];
    use->touches[TOUCH_WRITE] = footprints[CPU_STORE];
    use->touches[TOUCH_ATOMIC] = footprints[CPU_ATOMIC];
    pthread_mutex_unlock(&streams->lock);
}

/* ---- Copies and fills ---- */

static Use *use_span(Streams *streams, const DeviceTransfer *transfer, const DeviceSpan *span, Touch touch) {
    if (!span->allocation || !span->allocation->shadow)
        return NULL;
    Use *use = flight_use(streams, span->allocation);
    for (uint64_t row = 0; row < transfer->rows; row++) {
        uint64_t start = span_row_offset(span, row);
        footprint_append(&use->touches[touch], start, start + transfer->size);
    }
    return use;
}

static bool copy_changes_nothing(const DeviceTransfer *transfer) {
    for (uint64_t row = 0; row < transfer->rows; row++)
        if (memcmp(cpu_span_row(&transfer->to, row), cpu_span_row(&transfer->from, row), transfer->size) != 0)
            return false;
    return true;
}

static bool is_of_kind(const DeviceSpan *span, MinicuMemoryKind kind) {
    return span->allocation && span->allocation->kind == kind;
}

/* Whether the call waits for the copy, whatever its name says (CUDA's "API synchronization behavior"). An Async copy
 * from ordinary memory does not, but it has read its source when it returns, and that has no footprint. */
static bool host_waits_for(const DeviceTransfer *copy) {
    if (copy->is_async)
        return !copy->to.allocation || (span_is_on_host(&copy->to) && span_is_on_host(&copy->from));
    return !is_of_kind(&copy->to, MINICU_MEMORY_DEVICE) || !is_of_kind(&copy->from, MINICU_MEMORY_DEVICE);
}

static void start_copy(Streams *streams, const Operation *operation) {
    const DeviceTransfer *copy = operation->transfer;
    bool is_staged = !copy->is_async && !copy->from.allocation && is_of_kind(&copy->to, MINICU_MEMORY_DEVICE);
    if (is_staged) // it waits for what came before, but not for itself
        schedule_wait_stream(&streams->schedule, schedule_stream_of(&streams->schedule, operation));
    start_work(streams, operation, "a copy");
    streams->work.is_staged = is_staged;

    use_span(streams, copy, &copy->from, TOUCH_READ);
    Use *target = use_span(streams, copy, &copy->to, TOUCH_WRITE);
    if (target && flight_is_contested(streams, target->allocation, streams->work.stream->clock))
        target->changes_nothing = copy_changes_nothing(copy);
}

static void finish_copy(Streams *streams, const Operation *operation) {
    finish_work(streams);
    bool waits = host_waits_for(operation->transfer);
    if (waits && !streams->work.is_staged)
        schedule_wait(&streams->schedule, streams->work.stream->clock);
    if (waits)
        flight_land(streams);
}

static void start_writing(Streams *streams, const Operation *operation, const char *name) {
    start_work(streams, operation, name);
    use_span(streams, operation->transfer, &operation->transfer->to, TOUCH_WRITE);
}

/* ---- Events ---- */

static void check_elapsed(Streams *streams, const Operation *operation) {
    Schedule *schedule = &streams->schedule;
    const uint64_t numbers[] = {operation->event, operation->start_event};
    bool is_reported = false;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const EventRecord *event = schedule_event(schedule, numbers[i]);
        if (!is_reported && event->stream && event->time > schedule_done(schedule, NULL, event->stream)) {
            wording_early_time(streams, operation, event);
            is_reported = true;
        }
        schedule_wait(schedule, event->clock);
    }
}

/* ---- Each operation ---- */

static void begin(Streams *streams, const Operation *operation) {
    Schedule *schedule = &streams->schedule;
    Stream *stream = schedule_stream_of(schedule, operation);
    EventRecord *event = schedule_event(schedule, operation->event);
    switch (operation->kind) {
    case OPERATION_LAUNCH: start_launch(streams, operation); break;
    case OPERATION_COPY: start_copy(streams, operation); break;
    case OPERATION_FILL: start_writing(streams, operation, "a fill"); break;
    case OPERATION_ALLOCATE: start_writing(streams, operation, "an allocation"); break;
    case OPERATION_FREE: start_writing(streams, operation, "a free"); break;
    case OPERATION_PREFETCH: schedule_add_work(schedule, stream); break;
    case OPERATION_RECORD: schedule_record(schedule, stream, event, keep_place(streams, operation->place)); break;
    case OPERATION_FOLLOW:
        schedule_add_work(schedule, stream);
        schedule_follow(schedule, stream, event->clock);
        break;
    case OPERATION_ENTER_HOST:
        start_work(streams, operation, NULL);
        streams->work.name = "the host function";
        host_enter_function(streams);
        break;
    case OPERATION_LEAVE_HOST: host_leave_function(streams); break;
    case OPERATION_WAIT_STREAM: schedule_wait_stream(schedule, stream); break;
    case OPERATION_WAIT_EVENT: schedule_wait(schedule, event->clock); break;
    case OPERATION_WAIT_DEVICE: schedule_wait_device(schedule, stream); break;
    case OPERATION_ELAPSED: check_elapsed(streams, operation); break;
    case OPERATION_CREATE_STREAM: schedule_create_stream(schedule, operation, name_stream(streams, operation)); break;
    case OPERATION_DESTROY_STREAM: break; // its work goes on
    case OPERATION_DESTROY_EVENT: schedule_forget_event(schedule, event); break;
    }
}

static void end(Streams *streams, const Operation *operation) {
    switch (operation->kind) {
    case OPERATION_COPY: finish_copy(streams, operation); break;
    case OPERATION_LAUNCH:
    case OPERATION_FILL:
    case OPERATION_ALLOCATE:
    case OPERATION_FREE: finish_work(streams); break;
    case OPERATION_ENTER_HOST:
    case OPERATION_LEAVE_HOST:
    case OPERATION_WAIT_STREAM:
    case OPERATION_WAIT_EVENT:
    case OPERATION_WAIT_DEVICE:
    case OPERATION_ELAPSED: flight_land(streams); break;
    case OPERATION_PREFETCH:
    case OPERATION_RECORD:
    case OPERATION_FOLLOW:
    case OPERATION_CREATE_STREAM:
    case OPERATION_DESTROY_STREAM:
    case OPERATION_DESTROY_EVENT: break;
    }
}

void streams_operation_begin(Streams *streams, const Operation *operation) {
    pthread_mutex_lock(&streams->lock);
    if (errno == EFAULT)
        wording_refused_call(streams, operation);
    streams->has_several_threads |= operation->thread > 1;
    host_lift_guards(streams);
    begin(streams, operation);
    pthread_mutex_unlock(&streams->lock);
}

void streams_operation_end(Streams *streams, const Operation *operation) {
    pthread_mutex_lock(&streams->lock);
    end(streams, operation);
    host_set_guards(streams);
    pthread_mutex_unlock(&streams->lock);
}
