/* Happens-before: how barriers, __syncwarp, fences and atomics pass order from thread to thread. */
#include "simulator/check/order.h"

#include <string.h>

/* A clock has keys for single threads, for whole warps and for whole blocks, which keeps it short. */
enum {
    UNIT_WARP = 1 << STAMP_THREAD_BITS,
    UNIT_BLOCK = UNIT_WARP + MINICU_WARP_SIZE,
    UNIT_BITS = STAMP_THREAD_BITS + 1
};

#define MAX_TIME (UINT64_C(1) << (64 - STAMP_TIME_SHIFT))

static uint64_t key_of(uint64_t block, uint32_t unit) {
    return block << UNIT_BITS | unit;
}

void order_start(Order *order, CheckedLaunch *launch) {
    *order = (Order){.launch = launch, .clocks = {.arena = &launch->arena}};
    VEC_PUSH(&launch->arena, &order->chunk_owners, UINT64_MAX); // no block has time 0, so that no access is stamp 0
}

static void take_chunk(Order *order, BlockOrder *block) {
    block->now = order->chunk_owners.count * TIME_CHUNK;
    VEC_PUSH(&order->launch->arena, &order->chunk_owners, block->id);
    if (block->now + TIME_CHUNK >= MAX_TIME)
        order->launch->limit_reached = "it has too many blocks and barriers to number";
}

/* Returns a time that is later than all of the block's accesses so far, and than none of those to come. */
static uint64_t tick(Order *order, BlockOrder *block) {
    if (++block->now % TIME_CHUNK == 0)
        take_chunk(order, block);
    return block->now;
}

/* Times only grow, so those that an earlier block left in `warps` order nothing here, and need no clearing. */
void order_block_begin(Order *order, BlockOrder *block, uint64_t id) {
    if (!block->warps)
        block->warps = arena_alloc_array(&order->launch->arena, order->launch->warp_count, sizeof *block->warps);
    block->id = id;
    take_chunk(order, block);
    block->started_at = block->synced_at = block->now;
}

static void clear_clocks(Order *order, ThreadClocks *clocks) {
    for (int kind = 0; kind < CLOCK_KIND_COUNT; kind++)
        clock_set(&order->clocks, &clocks->of[kind], NULL);
}

static void join_clocks(Order *order, ThreadClocks *into, const ThreadClocks *from) {
    for (int kind = 0; kind < CLOCK_KIND_COUNT; kind++)
        clock_join(&order->clocks, &into->of[kind], from->of[kind]);
}

static ThreadClocks *clocks_of(Order *order, BlockOrder *block, uint32_t thread) {
    if (!block->threads)
        block->threads = arena_alloc_array(&order->launch->arena, order->launch->thread_count, sizeof *block->threads);
    block->has_clocks = true;
    return &block->threads[thread];
}

void order_block_end(Order *order, BlockOrder *block) {
    if (!block->has_clocks)
        return;
    for (uint32_t thread = 0; thread < order->launch->thread_count; thread++)
        clear_clocks(order, &block->threads[thread]);
    for (int barrier = 0; barrier < BARRIERS_PER_BLOCK; barrier++)
        clear_clocks(order, &block->arrived[barrier]);
    for (uint32_t warp = 0; warp < order->launch->warp_count; warp++)
        memset(block->warps[warp].waiting, 0, sizeof block->warps[warp].waiting);
    for (size_t i = 0; i < block->released.capacity; i++)
        if (block->released.entries[i].key)
            clock_set(&order->clocks, block->released.entries[i].value, NULL);
    block->released = (Map){0};
    arena_release(&block->released_arena);
    block->has_clocks = false;
}

/* ---- Threads that meet ---- */

static void gather_clocks(Order *order, BlockOrder *block, uint32_t warp, CpuLanes lanes, ThreadClocks *into) {
    while (lanes)
        join_clocks(order, into, &block->threads[warp * MINICU_WARP_SIZE + lanes_take(&lanes)]);
}

static void spread_clocks(Order *order, BlockOrder *block, uint32_t warp, CpuLanes lanes, const ThreadClocks *from) {
    while (lanes)
        join_clocks(order, &block->threads[warp * MINICU_WARP_SIZE + lanes_take(&lanes)], from);
}

/* Adds to `*clock` all that `lanes` have done and know of: their own clocks, and what order_precedes() reads from the
 * block and the warp. */
static void add_past(Order *order, BlockOrder *block, uint32_t warp_index, CpuLanes lanes, Clock **clock) {
    ClockPool *pool = &order->clocks;
    const WarpOrder *warp = &block->warps[warp_index];
    uint32_t first = warp_index * MINICU_WARP_SIZE;
    bool is_whole = lanes == launch_lanes_of_warp(order->launch, warp_index);
    uint64_t warp_time = is_whole ? block->now : warp->synced_at;

    for (CpuLanes rest = lanes; rest;)
        clock_join(pool, clock, clocks_of(order, block, first + lanes_take(&rest))->of[CLOCK_KNOWN]);
    if (block->synced_at > block->started_at)
        clock_advance(pool, clock, key_of(block->id, UNIT_BLOCK), block->synced_at);
    if (warp_time > block->synced_at)
        clock_advance(pool, clock, key_of(block->id, UNIT_WARP + warp_index), warp_time);
    for (CpuLanes rest = is_whole ? 0 : lanes; rest;) {
        unsigned lane = lanes_take(&rest);
        clock_advance(pool, clock, key_of(block->id, first + lane), block->now);
        for (unsigned other = 0; warp->lane_synced_at && other < MINICU_WARP_SIZE; other++)
            if (warp->lane_synced_at[lane][other] > block->synced_at)
                clock_advance(pool, clock, key_of(block->id, first + other), warp->lane_synced_at[lane][other]);
    }
}

bool order_barrier_has_count(const PtxInstruction *barrier) {
    return barrier->operand_count > (barrier->mode == PTX_MODE_REDUCE ? 3U : 1U);
}

void order_barrier_arrive(Order *order, BlockOrder *block, const CpuActor *actor, uint32_t barrier) {
    const PtxInstruction *instruction = order->launch->event->sites[actor->site].instruction;
    if (!order_barrier_has_count(instruction))
        return;
    tick(order, block);
    add_past(order, block, actor->warp, actor->lanes, &block->arrived[barrier].of[CLOCK_KNOWN]);
    gather_clocks(order, block, actor->warp, actor->lanes, &block->arrived[barrier]);
    if (instruction->mode != PTX_MODE_ARRIVE)
        block->warps[actor->warp].waiting[barrier] |= actor->lanes;
}

void order_barrier_release(Order *order, BlockOrder *block, uint32_t barrier) {
    ThreadClocks *arrived = &block->arrived[barrier];
    bool is_whole_block = arrived->of[CLOCK_KNOWN] == NULL;
    if (is_whole_block)
        block->synced_at = tick(order, block);
    if (!block->has_clocks)
        return;

    uint32_t warp_count = order->launch->warp_count;
    for (uint32_t warp = 0; is_whole_block && warp < warp_count; warp++) {
        block->warps[warp].waiting[barrier] = launch_lanes_of_warp(order->launch, warp);
        gather_clocks(order, block, warp, block->warps[warp].waiting[barrier], arrived);
    }
    for (uint32_t warp = 0; warp < warp_count; warp++) {
        spread_clocks(order, block, warp, block->warps[warp].waiting[barrier], arrived);
        block->warps[warp].waiting[barrier] = 0;
    }
    clear_clocks(order, arrived);
}

/* Each of `lanes` learns all that any of them knows of the warp's other lanes. */
static void sync_some_lanes(Order *order, WarpOrder *warp, CpuLanes lanes, uint64_t now) {
    uint64_t known[MINICU_WARP_SIZE] = {0};
    if (!warp->lane_synced_at)
        warp->lane_synced_at = arena_alloc_array(&order->launch->arena, MINICU_WARP_SIZE, sizeof known);
    for (CpuLanes rest = lanes; rest;) {
        unsigned lane = lanes_take(&rest);
        for (unsigned other = 0; other < MINICU_WARP_SIZE; other++)
            if (warp->lane_synced_at[lane][other] > known[other])
                known[other] = warp->lane_synced_at[lane][other];
        known[lane] = now;
    }
    for (CpuLanes rest = lanes; rest;)
        memcpy(warp->lane_synced_at[lanes_take(&rest)], known, sizeof known);
}

/* A warp loads or stores a matrix only once all of its lanes have arrived, with what they stored before. */
static bool orders_memory(PtxOpcode opcode) {
    return opcode == PTX_OP_BAR_WARP || opcode == PTX_OP_WMMA_LOAD || opcode == PTX_OP_WMMA_STORE ||
           opcode == PTX_OP_LDMATRIX || opcode == PTX_OP_STMATRIX;
}

static bool names_whole_warp(const CheckedLaunch *launch, const CpuActor *actor, const CpuWarpSync *sync) {
    return (launch_lanes_of_warp(launch, actor->warp) & ~sync->members) == 0;
}

bool order_syncs_whole_warp(const CheckedLaunch *launch, const CpuActor *actor, const CpuWarpSync *sync) {
    return orders_memory(launch->event->sites[actor->site].instruction->opcode) &&
           names_whole_warp(launch, actor, sync);
}

void order_warp_sync(Order *order, BlockOrder *block, const CpuActor *actor, const CpuWarpSync *sync) {
    WarpOrder *warp = &block->warps[actor->warp];
    uint64_t now = tick(order, block);
    bool is_whole = names_whole_warp(order->launch, actor, sync);
    if (orders_memory(order->launch->event->sites[actor->site].instruction->opcode)) {
        if (is_whole)
            warp->synced_at = now;
        else
            sync_some_lanes(order, warp, actor->lanes, now);
    } else if (is_whole) {
        warp->met_at = now;
    } else {
        for (CpuLanes rest = actor->lanes; rest;) {
            unsigned lane = lanes_take(&rest);
            warp->lane_met_at[lane] = now;
            warp->lane_met[lane] = actor->lanes;
        }
    }

    // A shuffle passes clocks on as well: one lane takes a ticket, and tells the others that the data is there.
    if (block->has_clocks) {
        ThreadClocks all = {0};
        gather_clocks(order, block, actor->warp, actor->lanes, &all);
        spread_clocks(order, block, actor->warp, actor->lanes, &all);
        clear_clocks(order, &all);
    }
}

/* ---- Fences and atomics ---- */

void order_fence(Order *order, BlockOrder *block, const CpuActor *actor, PtxScope scope) {
    tick(order, block);
    // A whole warp that fences as one shares one clock, or a fence in every thread would cost a key for each.
    bool is_whole = actor->lanes == launch_lanes_of_warp(order->launch, actor->warp);
    for (CpuLanes rest = actor->lanes; rest;) {
        CpuLanes lanes = is_whole ? rest : lanes_only(lanes_first(rest));
        rest &= ~lanes;
        ThreadClocks flushed = {0};
        add_past(order, block, actor->warp, lanes, &flushed.of[CLOCK_FLUSHED_TO_BLOCK]);
        if (scope != PTX_SCOPE_CTA)
            clock_set(&order->clocks, &flushed.of[CLOCK_FLUSHED_TO_DEVICE], flushed.of[CLOCK_FLUSHED_TO_BLOCK]);
        spread_clocks(order, block, actor->warp, lanes, &flushed);
        clear_clocks(order, &flushed);
    }
}

/* The clock that waits at an address for whoever reads it. */
typedef struct {
    Clock *clock; // first, so that a map's value is also the holder of its clock
    uint64_t address;
} Released;

/* Shared memory's addresses are far below those of any allocation. */
static uint64_t address_of(const CpuRegion *region, uint64_t offset) {
    return region->start + offset;
}

static Clock *released_at(const Map *map, uint64_t address) {
    const Released *released = map->count ? map_get_bytes(map, (const char *)&address, sizeof address) : NULL;
    return released ? released->clock : NULL;
}

static void release_at(Order *order, Arena *arena, Map *map, uint64_t address, Clock *clock) {
    Released *released = map_get_bytes(map, (const char *)&address, sizeof address);
    if (!released) {
        released = arena_alloc(arena, sizeof *released);
        released->address = address;
        map_put_bytes(arena, map, (const char *)&released->address, sizeof address, released);
    }
    clock_join(&order->clocks, &released->clock, clock);
}

void order_acquire(Order *order, BlockOrder *block, uint32_t thread, const CpuRegion *region, uint64_t offset) {
    Clock *from_block = released_at(&block->released, address_of(region, offset));
    Clock *from_device = released_at(&order->released, address_of(region, offset));
    if (from_block)
        join_clocks(order, clocks_of(order, block, thread), &(ThreadClocks){{from_block, from_block, NULL}});
    if (from_device)
        join_clocks(order, clocks_of(order, block, thread), &(ThreadClocks){{from_device, from_device, from_device}});
}

void order_release(Order *order, BlockOrder *block, uint32_t thread, const CpuRegion *region, uint64_t offset) {
    if (!block->has_clocks)
        return;
    Clock *to_block = block->threads[thread].of[CLOCK_FLUSHED_TO_BLOCK];
    Clock *to_device = region->space == PTX_SPACE_SHARED ? NULL : block->threads[thread].of[CLOCK_FLUSHED_TO_DEVICE];
    if (to_device)
        release_at(order, &order->launch->arena, &order->released, address_of(region, offset), to_device);
    if (to_block != to_device)
        release_at(order, &block->released_arena, &block->released, address_of(region, offset), to_block);
}

/* ---- Questions ---- */

bool order_precedes(const Order *order, const BlockOrder *block, uint32_t thread, Stamp stamp) {
    uint64_t other_block = order_block_of(order, stamp), time = stamp_time(stamp);
    uint32_t other = stamp_thread(stamp), warp_index = thread / MINICU_WARP_SIZE;
    WarpView view = order_view(order, block, warp_index);
    if (view_precedes(&view, thread, stamp))
        return true;
    const WarpOrder *warp = &block->warps[warp_index];
    if (warp->lane_synced_at && other_block == block->id && other / MINICU_WARP_SIZE == warp_index &&
        time < warp->lane_synced_at[thread % MINICU_WARP_SIZE][other % MINICU_WARP_SIZE])
        return true;
    const Clock *known = block->has_clocks ? block->threads[thread].of[CLOCK_KNOWN] : NULL;
    return known && (time < clock_time(known, key_of(other_block, UNIT_BLOCK)) ||
                     time < clock_time(known, key_of(other_block, UNIT_WARP + other / MINICU_WARP_SIZE)) ||
                     time < clock_time(known, key_of(other_block, other)));
}

bool order_has_met(const Order *order, const BlockOrder *block, uint32_t thread, Stamp stamp) {
    uint32_t other = stamp_thread(stamp), lane = thread % MINICU_WARP_SIZE;
    if (order_block_of(order, stamp) != block->id || other / MINICU_WARP_SIZE != thread / MINICU_WARP_SIZE)
        return false;
    const WarpOrder *warp = &block->warps[thread / MINICU_WARP_SIZE];
    return stamp_time(stamp) < warp->met_at ||
           (stamp_time(stamp) < warp->lane_met_at[lane] && lanes_have(warp->lane_met[lane], other % MINICU_WARP_SIZE));
}
