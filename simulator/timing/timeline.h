/* When each launch and copy of a program would happen on a GPU: what events read, and what a profiler would draw. */
#ifndef MINICU_SIMULATOR_TIMING_TIMELINE_H
#define MINICU_SIMULATOR_TIMING_TIMELINE_H

#include "simulator/cpu/events.h"
#include "simulator/timing/gpus.h"

typedef struct Timeline Timeline;

/* It lives in `arena`, and so does each result. */
Timeline *timeline_create(Arena *arena, TimedGpu gpu);

/* `share` is the part of the GPU in which the kernel leaves no room for another. */
void timeline_add_kernel(Timeline *timeline, const Operation *launch, double milliseconds, double share);

/* Managed memory that the launch will fetch from the host, page fault by page fault. */
void timeline_add_migration(Timeline *timeline, const Operation *launch, uint64_t bytes);

/* Any operation but a launch. It gives OPERATION_ELAPSED its answer. */
void timeline_add(Timeline *timeline, const Operation *operation);

/* The host allocates or frees memory. */
void timeline_add_mapping(Timeline *timeline, const Allocation *allocation);

const MinicuTimeline *timeline_result(Timeline *timeline);

#endif
