/* Atomics on global memory are done in L2, one pass over a sector at a time. So what matters is how many passes the
 * busiest sector gets, and the busiest slice of L2, among the blocks that run at the same time. */
#ifndef MINICU_SIMULATOR_TIMING_ATOMICS_H
#define MINICU_SIMULATOR_TIMING_ATOMICS_H

#include "simulator/timing/assembler/assembler.h"
#include "simulator/timing/footprint.h"

/* Sectors that are this far apart share a counter. So many are spread over all of L2 anyway. */
enum { ATOMICS_SECTORS = 1 << 13, ATOMICS_SLICES = ATOMICS_SECTORS / 16 };

/* The slice of L2 that serves one of them. */
uint32_t atomics_slice_of(uint32_t sector);

typedef struct AtomicLoad AtomicLoad;

AtomicLoad *atomics_create(Arena *arena, uint64_t waves);

/* Later requests are those of a block of this wave. */
void atomics_enter_wave(AtomicLoad *load, uint64_t wave);

/* Whether the assembler combines a warp's operations, so that one lane does the atomic for all. */
bool atomics_are_aggregated(const Step *step);

/* Returns the passes that the request takes. `first_line` numbers the first line of its region. */
uint32_t atomics_note(AtomicLoad *load, const Step *step, CpuLanes lanes, const CpuAccess *access, uint64_t first_line);

void atomics_merge(AtomicLoad *load, const AtomicLoad *other);

/* The cycles for which the busiest place of each wave is busy. */
double atomics_hottest_cycles(const AtomicLoad *load);

#endif
