/* Atomic adds that a worker holds back, so that workers do not fight over a histogram's cache lines.
 *
 * An integer add whose result is unused may reach memory late, as long as nothing could tell. So a worker sums such
 * adds by address, and applies them before any fence, poll or other atomic, and at intervals. It holds back none for
 * an allocation that it also loads from or stores to. */
#ifndef MINICU_SIMULATOR_CPU_EXECUTE_COUNTING_H
#define MINICU_SIMULATOR_CPU_EXECUTE_COUNTING_H

#include "simulator/cpu/engine.h"

enum { CPU_COUNTERS = 4096 };

typedef struct CpuCounter {
    LaneU32 *word; /* NULL if it is not in use */
    uint32_t sum;
} CpuCounter;

typedef struct CpuCounters {
    CpuCounter items[CPU_COUNTERS]; /* by the word's address */
    uint16_t used[CPU_COUNTERS];
    uint32_t used_count;
} CpuCounters;

/* Adds the lanes' `addends` to the words at `origin + delta[lane]`, sooner or later. */
void cpu_count_later(CpuWorker *worker, unsigned char *origin, const uint32_t *delta, const LaneU32 *addends,
                     CpuLanes lanes);

void cpu_counting_flush(CpuWorker *worker);

/* A site has just found its allocation, and put it in `recent`. */
void cpu_counting_note(CpuWorker *worker, CpuRecent *recent);

#endif
