/* Happens-before: which earlier accesses a thread is sure to come after, however the hardware schedules it.
 *
 * Each block has a logical time, which ticks whenever some of its threads synchronise. A barrier then costs one
 * number: all that the block did before that time is ordered. A __syncwarp costs one more. Only threads that pass
 * order along through fences and atomics, or through barriers for a part of the block, have vector clocks. */
#ifndef MINICU_SIMULATOR_CHECK_ORDER_H
#define MINICU_SIMULATOR_CHECK_ORDER_H

#include "simulator/check/clock.h"
#include "simulator/check/launch.h"
#include "support/map.h"

/* An access in 64 bits: from the top, its time, its thread within the block, and its AccessSite. 0 is none.
 * Blocks take their times in chunks from one counter, so the time also tells the block. */
typedef uint64_t Stamp;

enum { STAMP_THREAD_BITS = 10, STAMP_TIME_SHIFT = ACCESS_SITE_BITS + STAMP_THREAD_BITS, TIME_CHUNK = 256 };
enum { BARRIERS_PER_BLOCK = 16 };

static inline Stamp stamp_make(uint64_t time, uint32_t thread, const AccessSite *site) {
    return time << STAMP_TIME_SHIFT | (uint64_t)thread << ACCESS_SITE_BITS | site->index;
}

static inline uint64_t stamp_time(Stamp stamp) {
    return stamp >> STAMP_TIME_SHIFT;
}

static inline uint32_t stamp_thread(Stamp stamp) {
    return (stamp >> ACCESS_SITE_BITS) & ((1U << STAMP_THREAD_BITS) - 1);
}

static inline AccessSite *stamp_site(const CheckedLaunch *launch, Stamp stamp) {
    return launch->access_sites.items[stamp & (MAX_ACCESS_SITES - 1)];
}

/* A write is visible to another thread only once a fence has flushed it, and an atomic or a flag has told of that. */
typedef enum ClockKind {
    CLOCK_KNOWN,             // what the thread comes after, beyond its block's barriers and its warp's __syncwarps
    CLOCK_FLUSHED_TO_BLOCK,  // what an atomic of the thread passes on to its own block
    CLOCK_FLUSHED_TO_DEVICE, // and to any other
    CLOCK_KIND_COUNT
} ClockKind;

typedef struct ThreadClocks {
    Clock *of[CLOCK_KIND_COUNT];
} ThreadClocks;

typedef struct WarpOrder {
    uint64_t synced_at; // the last __syncwarp of the whole warp
    /* [a][b]: up to when lane a knows lane b, from __syncwarps of some lanes. NULL until there is one. */
    uint64_t (*lane_synced_at)[MINICU_WARP_SIZE];
    uint64_t met_at; // the last shuffle or vote of the whole warp
    uint64_t lane_met_at[MINICU_WARP_SIZE];
    CpuLanes lane_met[MINICU_WARP_SIZE];  // each lane's last shuffle or vote with only some lanes
    CpuLanes waiting[BARRIERS_PER_BLOCK]; // at a barrier that has a thread count
} WarpOrder;

typedef struct BlockOrder {
    uint64_t id;
    uint64_t started_at, synced_at, now;
    WarpOrder *warps;
    bool has_clocks; // if not, all of `threads` are empty
    ThreadClocks *threads;
    Map released;         // the clocks that atomics pass on within the block, by address
    Arena released_arena; // for that map
    ThreadClocks arrived[BARRIERS_PER_BLOCK];
} BlockOrder;

typedef struct Order {
    CheckedLaunch *launch;
    VEC(uint64_t) chunk_owners; // the block that has each chunk of time
    ClockPool clocks;
    Map released; // the clocks that atomics pass on between blocks, by address
} Order;

void order_start(Order *order, CheckedLaunch *launch);

/* `block` is zeroed, or has ended. */
void order_block_begin(Order *order, BlockOrder *block, uint64_t id);
void order_block_end(Order *order, BlockOrder *block);

/* Whether a `bar` waits for a given number of threads, and not for the whole block. */
bool order_barrier_has_count(const PtxInstruction *barrier);

/* Whether lanes that meet thereby order all of their warp's accesses. */
bool order_syncs_whole_warp(const CheckedLaunch *launch, const CpuActor *actor, const CpuWarpSync *sync);

void order_barrier_arrive(Order *order, BlockOrder *block, const CpuActor *actor, uint32_t barrier);
void order_barrier_release(Order *order, BlockOrder *block, uint32_t barrier);
void order_warp_sync(Order *order, BlockOrder *block, const CpuActor *actor, const CpuWarpSync *sync);
void order_fence(Order *order, BlockOrder *block, const CpuActor *actor, PtxScope scope);

/* The two halves of an atomic or volatile access to the byte at `offset`. Reading needs no fence of its own, as in the
 * CUDA programming guide's sum by the last block. */
void order_acquire(Order *order, BlockOrder *block, uint32_t thread, const CpuRegion *region, uint64_t offset);
void order_release(Order *order, BlockOrder *block, uint32_t thread, const CpuRegion *region, uint64_t offset);

static inline uint64_t order_block_of(const Order *order, Stamp stamp) {
    return order->chunk_owners.items[stamp_time(stamp) / TIME_CHUNK];
}

/* Whether the access `stamp` happens before all that `thread` does from now on. */
bool order_precedes(const Order *order, const BlockOrder *block, uint32_t thread, Stamp stamp);

/* All that a warp needs to answer that question, so long as it has only met whole warps and whole blocks. */
typedef struct WarpView {
    const uint64_t *chunk_owners;
    uint64_t block;
    Stamp block_synced, warp_synced;
    bool is_enough;
} WarpView;

static inline WarpView order_view(const Order *order, const BlockOrder *block, uint32_t warp) {
    return (WarpView){order->chunk_owners.items, block->id, block->synced_at << STAMP_TIME_SHIFT,
                      block->warps[warp].synced_at << STAMP_TIME_SHIFT,
                      .is_enough = !block->has_clocks && !block->warps[warp].lane_synced_at};
}

static inline bool view_precedes(const WarpView *view, uint32_t thread, Stamp stamp) {
    uint32_t other = stamp_thread(stamp);
    return view->chunk_owners[stamp_time(stamp) / TIME_CHUNK] == view->block &&
           (stamp < view->block_synced || other == thread ||
            (stamp < view->warp_synced && other / MINICU_WARP_SIZE == thread / MINICU_WARP_SIZE));
}

/* Whether `thread` has met the lane of `stamp` at a shuffle or vote since. That flushes no write, but it does show that
 * a read is over. */
bool order_has_met(const Order *order, const BlockOrder *block, uint32_t thread, Stamp stamp);

#endif
