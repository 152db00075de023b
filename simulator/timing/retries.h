/* Loops around a compare-and-swap in global memory: locks, and updates that are tried again until no other comes
 * between.
 *
 * The CPU device runs few warps at a time, so they seldom have to try again. On a GPU all of them try at once, one
 * wins, and the rest queue up for another turn. So what counts is how many turns each word must see. */
#ifndef MINICU_SIMULATOR_TIMING_RETRIES_H
#define MINICU_SIMULATOR_TIMING_RETRIES_H

#include "simulator/timing/assembler/assembler.h"
#include "simulator/timing/blocks.h"

typedef struct Retries Retries;

Retries *retries_create(Arena *arena);

/* A request of a step that `is_retried`. These must come in one fixed order, and from one worker. */
void retries_note(Retries *retries, const Step *step, CpuLanes lanes, const CpuAccess *access, uint64_t first_line);

/* The cycles until the busiest word has seen all of its turns. */
double retries_cycles(const Retries *retries, Placement placement);

#endif
