/* The time model, as the profiler drives it. docs/estimates.md describes the model. */
#ifndef MINICU_SIMULATOR_TIMING_ESTIMATOR_H
#define MINICU_SIMULATOR_TIMING_ESTIMATOR_H

#include "simulator/timing/assembler/assembler.h"
#include "simulator/timing/footprint.h"

typedef struct Estimator Estimator;

Estimator *estimator_create(const MinicuOptions *options);
void estimator_destroy(Estimator *estimator);

/* ---- Between launches ---- */

void estimator_allocate(Estimator *estimator, const Allocation *allocation);
void estimator_release(Estimator *estimator, const Allocation *allocation);
void estimator_transfer(Estimator *estimator, const DeviceTransfer *transfer);

/* After each call that concerns a stream, and so after its launch has ended. */
void estimator_operation(Estimator *estimator, const Operation *operation);

/* It lasts as long as the estimator. */
const MinicuTimeline *estimator_timeline(Estimator *estimator);

/* ---- A launch. The events between its ends come from any worker. ---- */

void estimator_begin_launch(Estimator *estimator, const CpuLaunchEvent *launch, const MachineCode *code,
                            uint32_t registers);

void estimator_begin_block(Estimator *estimator, const CpuActor *actor);
void estimator_instructions(Estimator *estimator, const CpuActor *actor, uint32_t count);
void estimator_gang_instructions(Estimator *estimator, const CpuActor *actor, const CpuGangLanes *warps,
                                 uint32_t count);

/* To be asked before each access, or once for those of a gang: whether the model wants it. Most cannot miss L2, and
 * are outside L1's sample. */
bool estimator_follows(Estimator *estimator, const CpuActor *actor, const CpuRegion *region);
void estimator_access(Estimator *estimator, const CpuActor *actor, const CpuAccess *access, Extent extent);

void estimator_barrier(Estimator *estimator, const CpuActor *actor);
void estimator_end_block(Estimator *estimator, const CpuActor *actor);

/* Adds the caches' part to `counts`, which are by site. The result lasts until the next launch ends. */
const MinicuEstimate *estimator_end_launch(Estimator *estimator, MinicuCounts *counts);

#endif
