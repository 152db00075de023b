/* How work, events and waits move the clocks of streams and of the host. */
#include "simulator/check/streams/schedule.h"

#include <string.h>

typedef struct DeviceOrder {
    Stream default_stream;
    Clock *blocking_work; // of the streams that take turns with the default one
    Clock *all_work;
} DeviceOrder;

void schedule_start(Schedule *schedule, Arena *arena) {
    *schedule = (Schedule){.arena = arena, .clocks = {.arena = arena}};
}

static DeviceOrder *device_of(Schedule *schedule, const Operation *operation) {
    size_t index = (size_t)operation->device->info.index;
    while (schedule->devices.count <= index) {
        DeviceOrder *device = arena_alloc(schedule->arena, sizeof *device);
        const char *name = "the default stream";
        if (schedule->devices.count > 0)
            name = arena_printf(schedule->arena, "the default stream of device %zu", schedule->devices.count);
        device->default_stream =
            (Stream){.key = schedule->keys_given++, .name = name, .device = device, .is_default = true};
        VEC_PUSH(schedule->arena, &schedule->devices, device);
    }
    return schedule->devices.items[index];
}

bool schedule_makes_branch(const Operation *creation) {
    return creation->function && strstr(creation->function, "GraphInstantiate");
}

void schedule_create_stream(Schedule *schedule, const Operation *operation, const char *name) {
    Stream *stream = arena_alloc(schedule->arena, sizeof *stream);
    stream->device = device_of(schedule, operation);
    stream->key = schedule->keys_given++;
    stream->name = name;
    stream->is_blocking = operation->is_blocking;
    stream->is_branch = schedule_makes_branch(operation);
    while (schedule->streams.count <= operation->stream)
        VEC_PUSH(schedule->arena, &schedule->streams, NULL);
    schedule->streams.items[operation->stream] = stream;
}

Stream *schedule_stream_of(Schedule *schedule, const Operation *operation) {
    bool is_known = operation->stream < schedule->streams.count && schedule->streams.items[operation->stream];
    if (is_known)
        return schedule->streams.items[operation->stream];
    return &device_of(schedule, operation)->default_stream;
}

EventRecord *schedule_event(Schedule *schedule, uint64_t number) {
    while (schedule->events.count <= number)
        VEC_PUSH(schedule->arena, &schedule->events, (EventRecord){0});
    return &schedule->events.items[number];
}

/* ---- Streams ---- */

/* The default stream waits for all blocking streams of its device, and each of them waits for it. */
static Clock *awaited_by(const Stream *stream) {
    if (stream->is_default)
        return stream->device->blocking_work;
    return stream->is_blocking ? stream->device->default_stream.clock : NULL;
}

void schedule_follow(Schedule *schedule, Stream *stream, Clock *clock) {
    clock_join(&schedule->clocks, &stream->clock, clock);
    clock_join(&schedule->clocks, &stream->device->all_work, stream->clock);
    if (stream->is_blocking)
        clock_join(&schedule->clocks, &stream->device->blocking_work, stream->clock);
}

void schedule_add_work(Schedule *schedule, Stream *stream) {
    clock_advance(&schedule->clocks, &stream->clock, stream->key, ++stream->time);
    schedule_follow(schedule, stream, awaited_by(stream));
}

void schedule_record(Schedule *schedule, Stream *stream, EventRecord *event, MinicuPlace place) {
    schedule_add_work(schedule, stream);
    event->stream = stream;
    event->time = stream->time;
    event->place = place;
    clock_set(&schedule->clocks, &event->clock, stream->clock);
}

void schedule_forget_event(Schedule *schedule, EventRecord *event) {
    clock_set(&schedule->clocks, &event->clock, NULL);
}

/* ---- The host ---- */

void schedule_wait(Schedule *schedule, Clock *clock) {
    clock_join(&schedule->clocks, &schedule->host, clock);
}

void schedule_wait_stream(Schedule *schedule, Stream *stream) {
    schedule_wait(schedule, stream->clock);
    schedule_wait(schedule, awaited_by(stream));
}

void schedule_wait_device(Schedule *schedule, const Stream *any_of_its_streams) {
    schedule_wait(schedule, any_of_its_streams->device->all_work);
}

uint64_t schedule_done(const Schedule *schedule, const Clock *clock, const Stream *stream) {
    uint64_t for_host = clock_time(schedule->host, stream->key);
    uint64_t for_clock = clock_time(clock, stream->key);
    return for_host > for_clock ? for_host : for_clock;
}
