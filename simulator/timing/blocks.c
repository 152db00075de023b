/* Blocks on SMs. A GPU starts blocks in order, each wherever there is room first: that is list scheduling. */
#include "simulator/timing/blocks.h"

#include <math.h>
#include <stdatomic.h>

enum { MOST_BLOCKS_KEPT = 1 << 16 };

void blocks_begin(Blocks *blocks, Arena *arena, Placement placement, const CostBefore *costs) {
    *blocks = (Blocks){.placement = placement, .costs = costs};
    if (placement.count <= MOST_BLOCKS_KEPT)
        blocks->each = arena_alloc_array(arena, placement.count, sizeof *blocks->each);
}

void blocks_pass_barrier(const Blocks *blocks, RunningBlock *block) {
    Path slowest = {0};
    for (Path *warp = block->warps; warp < block->warps + blocks->placement.warps; warp++) {
        if (path_length(*warp) > path_length(slowest))
            slowest = *warp;
        *warp = (Path){0};
    }
    block->cost.path.running += slowest.running;
    block->cost.path.waiting += slowest.waiting;
}

void blocks_finish(Blocks *blocks, RunningBlock *block, uint64_t number) {
    blocks_pass_barrier(blocks, block);
    BlockCost cost = block->cost;
    block->cost = (BlockCost){0};
    if (blocks->each)
        blocks->each[number] = cost;

    atomic_fetch_add_explicit(&blocks->running, cost.path.running, memory_order_relaxed);
    atomic_fetch_add_explicit(&blocks->waiting, cost.path.waiting, memory_order_relaxed);
    atomic_fetch_add_explicit(&blocks->work, cost.work, memory_order_relaxed);
    uint64_t longest = atomic_load_explicit(&blocks->longest, memory_order_relaxed);
    while (path_length(cost.path) > longest &&
           !atomic_compare_exchange_weak(&blocks->longest, &longest, path_length(cost.path)))
        continue;
}

/* ---- Places that each take one job after another ---- */

/* A binary heap of the times at which they are free, with the earliest on top. */
typedef struct {
    double *free_at;
    size_t count;
} Places;

static Places make_places(Arena *arena, size_t count) {
    return (Places){arena_alloc_array(arena, count, sizeof(double)), count};
}

static void sift_down(Places *places, size_t at) {
    double *heap = places->free_at;
    double time = heap[at];
    for (size_t child = 2 * at + 1; child < places->count; child = 2 * at + 1) {
        if (child + 1 < places->count && heap[child + 1] < heap[child])
            child++;
        if (heap[child] >= time)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = time;
}

static void give_to_earliest(Places *places, double duration) {
    places->free_at[0] += duration;
    sift_down(places, 0);
}

static double latest(const Places *places) {
    double time = 0;
    for (size_t i = 0; i < places->count; i++)
        time = fmax(time, places->free_at[i]);
    return time;
}

/* ---- The launch ---- */

double blocks_busiest_share(const Blocks *blocks, Arena *scratch) {
    Placement placement = blocks->placement;
    if (!blocks->each || blocks->work == 0)
        return 1.0 / placement.sms;

    // The first wave is dealt out before anything is known of it.
    Places sms = make_places(scratch, placement.sms);
    uint64_t number = 0;
    for (; number < placement.count && number < (uint64_t)placement.sms * placement.resident; number++)
        sms.free_at[number % placement.sms] += (double)blocks->each[number].work;
    for (size_t sm = placement.sms; sm-- > 0;)
        sift_down(&sms, sm);

    for (; number < placement.count; number++)
        give_to_earliest(&sms, (double)blocks->each[number].work);
    return latest(&sms) / (double)blocks->work;
}

static double weigh(Path path, PathWeights weights) {
    return (double)path.running * weights.running + (double)path.waiting * weights.waiting;
}

double blocks_mean_cycles(const Blocks *blocks, PathWeights weights) {
    Path total = {blocks->running, blocks->waiting};
    return weigh(total, weights) / (double)blocks->placement.count + weights.overhead;
}

double blocks_makespan(const Blocks *blocks, Arena *scratch, PathWeights weights) {
    Placement placement = blocks->placement;
    uint64_t at_once = (uint64_t)placement.sms * placement.resident;
    if (!blocks->each) {
        Path total = {blocks->running, blocks->waiting};
        double longest = weigh(total, weights) * (double)blocks->longest / fmax((double)path_length(total), 1);
        return fmax(longest, blocks_mean_cycles(blocks, weights) * (double)placement.count / (double)at_once);
    }

    Places slots = make_places(scratch, at_once < placement.count ? at_once : placement.count);
    for (uint64_t number = 0; number < placement.count; number++)
        give_to_earliest(&slots, weigh(blocks->each[number].path, weights) + weights.overhead);
    return latest(&slots);
}
