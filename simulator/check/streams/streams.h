/* Mistakes of order between streams, and between a stream and the host.
 *
 * The CPU device runs each piece of work at once, so the program always sees the result that it hoped for. But work
 * stays *in flight* here until the host has waited for it, and leaves a footprint on each allocation that it touched.
 * Later work that does not come after it must keep off those bytes, and so must the host.
 *
 *     schedule.c   what comes after what           work.c     each operation, and its footprint
 *     flight.c     the footprints in flight        host.c     the host's own reads and writes
 *     wording.c    the findings                    guard.c    the page faults that show those accesses */
#ifndef MINICU_SIMULATOR_CHECK_STREAMS_STREAMS_H
#define MINICU_SIMULATOR_CHECK_STREAMS_STREAMS_H

#include "simulator/check/race.h"
#include "simulator/check/streams/footprint.h"

typedef struct Streams Streams;

Streams *streams_create(MinicuContext *context);
void streams_destroy(Streams *streams);

/* The allocation has a shadow. */
void streams_allocate(Streams *streams, Allocation *allocation);
void streams_release(Streams *streams, Allocation *allocation);

void streams_operation_begin(Streams *streams, const Operation *operation);
void streams_operation_end(Streams *streams, const Operation *operation);

/* Whether some allocation `is_contested` by the launch that has begun. */
bool streams_is_contested(Streams *streams);

/* During a launch. The first need be asked only if the allocation `is_contested`, which then `is_changed`. */
bool streams_store_changes(const CpuActor *actor, const CpuAccess *access);
void streams_fence(Streams *streams, PtxScope scope);

/* At the end of a launch, whose footprint is read off the shadow memory of its races. */
void streams_launch_end(Streams *streams, const Races *races);

/* Or for each allocation of a launch that was only screened: what it loaded, stored and updated, in that order. This
 * takes over the footprints. */
void streams_launch_touches(Streams *streams, Allocation *allocation, const Footprint footprints[3]);

#endif
