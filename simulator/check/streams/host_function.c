/* Host functions, which are work of a stream that host code does.
 *
 * The guards hold their accesses against earlier work. For later work, their footprint is the bytes that they change,
 * found by comparing: to guard all pages would make a callback's fread or fwrite fail. */
#include "simulator/check/streams/flight.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SNAPSHOT_BYTES = 4 << 20 }; // for one function

typedef struct Snapshot {
    MinicuAddress address;
    uint64_t size;
    struct Snapshot *next;
    unsigned char bytes[];
} Snapshot;

static Snapshot *take_snapshots(const Streams *streams) {
    Snapshot *all = NULL;
    uint64_t room = MAX_SNAPSHOT_BYTES;
    for (size_t i = 0; i < streams->open_to_host.count; i++) {
        const Allocation *allocation = streams->open_to_host.items[i];
        Snapshot *snapshot = allocation->size <= room ? malloc(sizeof *snapshot + allocation->size) : NULL;
        if (!snapshot)
            continue;
        *snapshot = (Snapshot){allocation->address, allocation->size, all};
        memcpy(snapshot->bytes, allocation->host, allocation->size);
        room -= allocation->size;
        all = snapshot;
    }
    return all;
}

void host_enter_function(Streams *streams) {
    HostFunction *function = calloc(1, sizeof *function);
    if (!function)
        return;
    Stream *stream = streams->work.stream;
    function->work = flight_keep_work(streams);
    function->time = stream->time;
    function->snapshots = take_snapshots(streams);
    function->next = streams->host_functions;
    streams->host_functions = function;
    clock_set(&streams->schedule.clocks, &function->clock, stream->clock);
    clock_join(&streams->schedule.clocks, &streams->before_host_functions, stream->clock);
}

static void use_changes(Streams *streams, const Snapshot *snapshot) {
    Allocation *allocation = allocation_at(streams->context, snapshot->address);
    bool is_still_there = allocation && allocation->shadow && allocation->address == snapshot->address &&
                          allocation->size == snapshot->size;
    if (!is_still_there || memcmp(allocation->host, snapshot->bytes, snapshot->size) == 0)
        return;
    Use *use = flight_use(streams, allocation);
    for (uint64_t i = 0; i < snapshot->size; i++)
        if (allocation->host[i] != snapshot->bytes[i])
            footprint_append(&use->touches[TOUCH_WRITE], i, i + 1);
}

void host_leave_function(Streams *streams) {
    HostFunction **link = &streams->host_functions;
    while (*link && !pthread_equal((*link)->work->thread, pthread_self()))
        link = &(*link)->next;
    HostFunction *function = *link;
    if (!function)
        return;
    *link = function->next;

    while (function->snapshots) {
        Snapshot *snapshot = function->snapshots;
        if (!streams->has_several_threads) // or the changes may be another's
            use_changes(streams, snapshot);
        function->snapshots = snapshot->next;
        free(snapshot);
    }
    flight_take_off(streams, function->work, function->time, &function->clock);
    schedule_follow(&streams->schedule, function->work->stream, function->clock);
    clock_set(&streams->schedule.clocks, &function->clock, NULL);
    free(function);
}
