/* Each block's share of the work, and the path of its slowest warps; and from those, how the blocks fill a GPU. */
#ifndef MINICU_SIMULATOR_TIMING_BLOCKS_H
#define MINICU_SIMULATOR_TIMING_BLOCKS_H

#include "simulator/cpu/lanes.h"
#include "support/vec.h"

/* Times are whole ticks, so that their sums do not depend on which worker ran which block. */
enum { TICKS_PER_CYCLE = 16 };

/* Which loads miss is known only after the launch. So a stretch of code has two times, which are weighed then. */
typedef struct {
    uint64_t running; // if every load hit in L1
    uint64_t waiting; // how much longer, if every load went to DRAM
} Path;

/* Of all sites before one. The difference of two is the cost of the sites between. */
typedef struct {
    Path path;
    uint64_t work; // for an SM, however many other warps it has
} CostBefore;

typedef struct {
    Path path; // of the slowest warp from each barrier to the next
    uint64_t work;
} BlockCost;

typedef struct {
    BlockCost cost;                    // up to the last barrier
    Path warps[CPU_WARP_SIZE];         // since then
    uint32_t next_site[CPU_WARP_SIZE]; // up to which each warp's path has been counted
} RunningBlock;

/* Where the blocks go: `resident` at a time to each SM, dealt out like cards. Such a round is a wave. */
typedef struct {
    uint64_t count;
    uint32_t warps; // in each
    uint32_t sms, resident;
} Placement;

static inline uint64_t placement_waves(Placement placement) {
    uint64_t at_once = (uint64_t)placement.sms * placement.resident;
    return (placement.count + at_once - 1) / at_once;
}

/* A launch's blocks. Each worker adds its own, and needs no lock. */
typedef struct {
    Placement placement;
    const CostBefore *costs; // by site, and one more
    BlockCost *each;         // NULL if there are so many blocks that they even out
    _Atomic uint64_t running, waiting, work, longest;
} Blocks;

void blocks_begin(Blocks *blocks, Arena *arena, Placement placement, const CostBefore *costs);

/* `warps` has a bit for each of the block's warps that runs these `count` sites. */
static inline void blocks_run(const Blocks *blocks, RunningBlock *block, uint32_t warps, uint32_t site,
                              uint32_t count) {
    const CostBefore *first = &blocks->costs[site];
    const CostBefore *end = first + count;
    Path path = {end->path.running - first->path.running, end->path.waiting - first->path.waiting};
    uint64_t work = end->work - first->work;
    while (warps) {
        unsigned warp = lanes_take(&warps);
        block->warps[warp].running += path.running;
        block->warps[warp].waiting += path.waiting;
        block->cost.work += work;
        block->next_site[warp] = site + count;
    }
}

static inline uint64_t path_length(Path path) {
    return path.running + path.waiting;
}

/* The cycles since its block began at which a warp reaches a site of the stretch that it is running. */
static inline uint64_t blocks_clock(const Blocks *blocks, const RunningBlock *block, const CpuActor *actor) {
    uint64_t end = path_length(block->cost.path) + path_length(block->warps[actor->warp]);
    uint64_t ahead =
        path_length(blocks->costs[block->next_site[actor->warp]].path) - path_length(blocks->costs[actor->site].path);
    return (end - ahead) / TICKS_PER_CYCLE;
}

void blocks_pass_barrier(const Blocks *blocks, RunningBlock *block);

/* Leaves `block` ready for another. */
void blocks_finish(Blocks *blocks, RunningBlock *block, uint64_t number);

/* The share of all work that falls to the busiest SM. */
double blocks_busiest_share(const Blocks *blocks, Arena *scratch);

/* What a tick of each part of a path really takes, and what each block takes beside its path, in cycles. */
typedef struct {
    double running, waiting, overhead;
} PathWeights;

/* The cycles until the last block ends, if blocks never had to wait for one another's use of anything. */
double blocks_makespan(const Blocks *blocks, Arena *scratch, PathWeights weights);

/* The cycles of the mean block. */
double blocks_mean_cycles(const Blocks *blocks, PathWeights weights);

#endif
