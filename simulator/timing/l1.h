/* L1, simulated on a few SMs that stand for all. Their blocks' requests are recorded as they run, and replayed after
 * the launch in the order in which an SM would interleave them. */
#ifndef MINICU_SIMULATOR_TIMING_L1_H
#define MINICU_SIMULATOR_TIMING_L1_H

#include "simulator/timing/blocks.h"
#include "simulator/timing/footprint.h"

/* What the sampled requests of one site did. */
typedef struct {
    uint64_t requests, sectors, wavefronts;
    uint64_t missed_lines, missed_sectors; // that went on to L2
    uint64_t late_requests;                // that missed, or hit a sector that was still on its way
} L1Sample;

typedef struct BlockTrace BlockTrace;
typedef struct L1Sampler L1Sampler;

L1Sampler *l1_begin(Arena *arena, Placement placement);

/* NULL if the block is not in the sample. Any worker may ask for those that it runs. */
BlockTrace *l1_trace_of(const L1Sampler *sampler, uint64_t block);

/* `first_line` numbers the region's first line among all lines of global memory. */
void l1_record(BlockTrace *trace, const CpuActor *actor, const CpuAccess *access, uint64_t first_line,
               bool bypasses_l1);

/* The warp begins another stretch of code, before which the SM's other warps have their turns. */
void l1_end_turn(BlockTrace *trace, uint32_t warp);

/* Adds to `samples`, by site, and frees the traces. */
void l1_replay(L1Sampler *sampler, uint64_t cache_bytes, L1Sample *samples);

#endif
