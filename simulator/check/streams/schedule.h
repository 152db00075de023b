/* Happens-before between streams and the host, by CUDA's rules.
 *
 * Each stream numbers its work, and has a vector clock: for each stream, the latest work that its own next piece is
 * sure to come after. The host has one too, for what it has waited for. All of the host's threads share that clock,
 * since the locks, joins and atomics by which they pass on what they know cannot be seen from here. */
#ifndef MINICU_SIMULATOR_CHECK_STREAMS_SCHEDULE_H
#define MINICU_SIMULATOR_CHECK_STREAMS_SCHEDULE_H

#include "simulator/check/clock.h"
#include "simulator/cpu/events.h"
#include "support/vec.h"

typedef struct Stream {
    uint64_t key; // in clocks
    const char *name;
    struct DeviceOrder *device;
    bool is_default, is_blocking;
    bool is_branch; // of a graph
    uint64_t time;  // of its latest work
    Clock *clock;
} Stream;

/* Where an event was last recorded. */
typedef struct EventRecord {
    Stream *stream; // NULL if it never was
    uint64_t time;
    Clock *clock;
    MinicuPlace place;
} EventRecord;

/* Start with schedule_start(). */
typedef struct Schedule {
    Arena *arena;
    ClockPool clocks;
    Clock *host;
    uint64_t keys_given;
    VEC(struct DeviceOrder *) devices; // these three by number
    VEC(Stream *) streams;
    VEC(EventRecord) events;
} Schedule;

void schedule_start(Schedule *schedule, Arena *arena);

bool schedule_makes_branch(const Operation *creation);
void schedule_create_stream(Schedule *schedule, const Operation *operation, const char *name);
Stream *schedule_stream_of(Schedule *schedule, const Operation *operation);
EventRecord *schedule_event(Schedule *schedule, uint64_t number);

/* Adds a piece of work to the stream, whose `time` it then has. */
void schedule_add_work(Schedule *schedule, Stream *stream);

void schedule_record(Schedule *schedule, Stream *stream, EventRecord *event, MinicuPlace place);
void schedule_forget_event(Schedule *schedule, EventRecord *event);

/* The stream's latest work, and so all to come, waits for what `clock` knows of. */
void schedule_follow(Schedule *schedule, Stream *stream, Clock *clock);

/* The host waits. */
void schedule_wait(Schedule *schedule, Clock *clock);
void schedule_wait_stream(Schedule *schedule, Stream *stream);
void schedule_wait_device(Schedule *schedule, const Stream *any_of_its_streams);

/* The latest work of `stream` that is over for someone who knows `clock`, and what the host does. */
uint64_t schedule_done(const Schedule *schedule, const Clock *clock, const Stream *stream);

#endif
