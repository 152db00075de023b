/* Footprints: which bytes of one allocation some work touches, and for each byte the latest work that did. */
#ifndef MINICU_SIMULATOR_CHECK_STREAMS_FOOTPRINT_H
#define MINICU_SIMULATOR_CHECK_STREAMS_FOOTPRINT_H

#include "support/base.h"

/* The bytes from `start` to before `end`. */
typedef struct Stretch {
    uint64_t start, end;
    uint64_t time; // of the work, in its stream
    const struct Work *work;
} Stretch;

/* Stretches in order, no two of which overlap. A zeroed one is empty. If the host runs out of memory, it loses some. */
typedef struct Footprint {
    Stretch *items;
    size_t count, capacity;
} Footprint;

/* Adds bytes that lie after all those so far. They have no time or work yet. */
void footprint_append(Footprint *footprint, uint64_t start, uint64_t end);

/* Gives all bytes of `newer` to this work, whichever had them before. */
void footprint_overlay(Footprint *footprint, const Footprint *newer, uint64_t time, const struct Work *work);

/* The first bytes that both have, among those that `older` got after `time`; its `work` is NULL if there are none. */
Stretch footprint_overlap(const Footprint *older, uint64_t time, const Footprint *newer);

void footprint_free(Footprint *footprint);

#endif
