/* How long one warp takes when it has an SM to itself: the latency that other warps must hide. */
#ifndef MINICU_SIMULATOR_TIMING_SCHEDULE_H
#define MINICU_SIMULATOR_TIMING_SCHEDULE_H

#include "simulator/timing/assembler/assembler.h"
#include "simulator/timing/gpus.h"

/* What an instruction waits for outside the arithmetic pipes, in cycles. */
typedef struct {
    double occupancy; // of the path to L1 and shared memory, which serves a warp's requests one after another
    double latency;   // from then until its result is there
} Wait;

/* Gives each site the cycles by which one execution of it delays its warp. A stall is put down to the instruction that
 * needs the late value. `waits` is by site, like the result, which is made in `arena`. */
double *schedule_warp(Arena *arena, const MachineCode *code, const Speeds *speeds, const Wait *waits);

#endif
