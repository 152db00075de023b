/* Vector clocks: sparse maps from a key to the time up to which its owner's accesses are known to have happened.
 *
 * A lock hands one ever longer clock from thread to thread, so clocks are immutable and share their unchanged parts:
 * a join costs about as much as the two clocks differ. NULL is the empty clock. */
#ifndef MINICU_SIMULATOR_CHECK_CLOCK_H
#define MINICU_SIMULATOR_CHECK_CLOCK_H

#include "support/arena.h"

typedef struct Clock Clock;

typedef struct ClockJoin {
    Clock *a, *b, *result;
} ClockJoin;

enum { REMEMBERED_JOINS = 8 };

/* Start with `ClockPool pool = {.arena = arena};`. */
typedef struct ClockPool {
    Arena *arena;
    Clock *unused;
    ClockJoin joins[REMEMBERED_JOINS]; // a block's threads, and a loop that polls, ask for the same few again and again
    size_t join_count;
} ClockPool;

/* 0 for a key that the clock lacks. */
uint64_t clock_time(const Clock *clock, uint64_t key);

/* Each of these replaces the clock that `*holder` holds a reference to. To let go of one, set it to NULL. */
void clock_set(ClockPool *pool, Clock **holder, Clock *value);
void clock_join(ClockPool *pool, Clock **holder, Clock *other);
void clock_advance(ClockPool *pool, Clock **holder, uint64_t key, uint64_t time);

#endif
