/* What one worker counts during one launch. This is the profiler's hot path: most accesses find their cost cached. */
#include "simulator/profile/tally.h"

#include <string.h>

/* The lanes of the current instruction that have been counted, in case more follow in another region. */
typedef struct {
    CpuLanes lanes;
    uint64_t origin;
    uint32_t delta[MINICU_WARP_SIZE];
} FirstPart;

struct Tally {
    Arena arena;
    const Step *steps;
    SiteTally *sites;
    uint64_t last_pattern;
    MinicuTrafficKind first_memory;
    FirstPart first;
    MinicuRequest joined[MINICU_TRAFFIC_COUNT];
};

Tally *tally_create(const MachineCode *code) {
    Arena arena = {0};
    Tally *tally = arena_alloc(&arena, sizeof *tally);
    tally->steps = code->steps;
    tally->sites = arena_alloc_array(&arena, (size_t)code->step_count + 1, sizeof *tally->sites);
    tally->arena = arena;
    return tally;
}

void tally_destroy(Tally *tally) {
    Arena arena = tally->arena;
    arena_release(&arena);
}

const SiteTally *tally_site(const Tally *tally, uint32_t site) {
    return &tally->sites[site];
}

static void add_runs(SiteTally *first, uint32_t count, uint32_t warps, uint32_t lanes) {
    SiteTally *after = first + count;
    first->runs_begun += warps;
    first->lanes_begun += lanes;
    after->runs_begun -= warps;
    after->lanes_begun -= lanes;
}

void tally_instructions(Tally *tally, const CpuActor *actor, uint32_t count) {
    add_runs(&tally->sites[actor->site], count, 1, lanes_count(actor->lanes));
}

void tally_gang_instructions(Tally *tally, uint32_t site, const CpuGangLanes *warps, uint32_t count) {
    add_runs(&tally->sites[site], count, warps->warp_count, warps->lane_count);
}

void tally_branches(Tally *tally, uint32_t site, uint32_t warps, uint32_t divergent_warps) {
    tally->sites[site].branches += warps;
    tally->sites[site].divergent_branches += divergent_warps;
}

/* The device's patterns count up from 1, and these down. */
uint64_t tally_new_pattern(Tally *tally) {
    return --tally->last_pattern;
}

/* MINICU_TRAFFIC_COUNT for a kernel's parameters, which cost nothing. */
static MinicuTrafficKind memory_of(const CpuAccess *access) {
    if (access->kind == CPU_TEXTURE)
        return MINICU_TRAFFIC_TEXTURE;
    switch (access->region->space) {
    case PTX_SPACE_GLOBAL: return MINICU_TRAFFIC_GLOBAL;
    case PTX_SPACE_SHARED: return MINICU_TRAFFIC_SHARED;
    case PTX_SPACE_CONST: return MINICU_TRAFFIC_CONSTANT;
    case PTX_SPACE_LOCAL: return MINICU_TRAFFIC_LOCAL;
    case PTX_SPACE_PARAM: return MINICU_TRAFFIC_COUNT;
    case PTX_SPACE_GENERIC:
    case PTX_SPACE_REG: break; // no region lies there
    }
    UNREACHABLE();
}

static MinicuRequestKind request_kind(CpuAccessKind kind) {
    switch (kind) {
    case CPU_LOAD:
    case CPU_TEXTURE: return MINICU_REQUEST_READ;
    case CPU_STORE: return MINICU_REQUEST_WRITE;
    case CPU_ATOMIC: return MINICU_REQUEST_ATOMIC;
    }
    UNREACHABLE();
}

static void describe(MinicuRequest *request, const CpuActor *actor, const CpuAccess *access) {
    request->memory = memory_of(access);
    request->kind = request_kind(access->kind);
    request->size = access->size;
    request->lanes = actor->lanes;
    uint64_t origin = access->region->start + access->origin;
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
        request->offsets[lane] = origin + access->delta[lane];
}

/* The more waste the worse; then the more lanes, which make the better picture. Never 0. */
static uint32_t rank_of(Cost cost, uint32_t lanes) {
    return (cost.transactions - cost.ideal_transactions) * (MINICU_WARP_SIZE + 1) + lanes;
}

static AccessTally *add_memory(Tally *tally, SiteTally *site, MinicuTrafficKind memory) {
    for (AccessTally *known = site->accesses; known; known = known->other_memory)
        if (known->memory == memory)
            return known;
    AccessTally *added = arena_alloc(&tally->arena, sizeof *added);
    *added = (AccessTally){.memory = memory, .other_memory = site->accesses};
    return site->accesses = added;
}

static void keep_as_worst(AccessTally *counts, const CpuActor *actor, const CpuAccess *access, Cost cost) {
    counts->worst_rank = rank_of(cost, lanes_count(counts->worst.lanes));
    counts->worst_block = actor->block;
    counts->worst_region = *access->region;
    counts->worst.transactions = cost.transactions;
    counts->worst.ideal_transactions = cost.ideal_transactions;
}

static void add_cost(AccessTally *counts, Cost cost) {
    counts->transactions += cost.transactions;
    counts->ideal_transactions += cost.ideal_transactions;
    counts->distinct_addresses += cost.distinct_addresses;
}

/* Lanes of one instruction in two variables are still one request, and share its wavefronts. */
static void continue_request(Tally *tally, AccessTally *counts, const CpuActor *actor, const CpuAccess *access) {
    if (tally->first.lanes) {
        for (int memory = 0; memory < MINICU_TRAFFIC_COUNT; memory++)
            tally->joined[memory].lanes = 0;
        MinicuRequest *first = &tally->joined[tally->first_memory];
        first->lanes = tally->first.lanes;
        for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
            first->offsets[lane] = tally->first.origin + tally->first.delta[lane];
        tally->first.lanes = 0;
    }

    MinicuRequest *joined = &tally->joined[counts->memory], before;
    describe(&before, actor, access);
    before.lanes = joined->lanes;
    for (CpuLanes rest = before.lanes; rest;) {
        unsigned lane = lanes_take(&rest);
        before.offsets[lane] = joined->offsets[lane];
    }
    *joined = before;
    joined->lanes |= actor->lanes;

    Cost counted = before.lanes ? cost_of(&before) : (Cost){0}, cost = cost_of(joined);
    add_cost(counts, cost);
    counts->transactions -= counted.transactions;
    counts->ideal_transactions -= counted.ideal_transactions;
    counts->distinct_addresses -= counted.distinct_addresses;
    counts->requests += !before.lanes;
    counts->lanes += lanes_count(actor->lanes);
    if (tally_is_worse(rank_of(cost, lanes_count(joined->lanes)), actor->block, counts)) {
        counts->worst = *joined;
        keep_as_worst(counts, actor, access, cost);
    }
}

static uint32_t find_stretches(ShapeCosts *shape, uint32_t size) {
    Stretch *last = shape->stretches;
    *last = (Stretch){0, size};
    for (CpuLanes rest = shape->lanes; rest;) {
        uint32_t distance = shape->distances[lanes_take(&rest)];
        if (distance > INT32_MAX) // it is below the first lane
            return 0;
        if (distance == last->end) {
            last->end += size;
        } else if (distance < last->start || distance > last->end) {
            if (++last == shape->stretches + MOST_STRETCHES)
                return 0;
            *last = (Stretch){distance, distance + size};
        }
    }
    return (uint32_t)(last - shape->stretches) + 1;
}

/* Written without a branch, so that the C compiler takes several lanes at a time. */
static bool has_shape(const ShapeCosts *shape, CpuLanes lanes, const uint32_t *delta) {
    uint32_t first = delta[shape->first_lane];
    uint32_t differences = lanes ^ shape->lanes;
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
        differences |= ((delta[lane] - first) & shape->masks[lane]) ^ shape->distances[lane];
    return differences == 0;
}

static void take_shape(ShapeCosts *shape, CpuLanes lanes, const CpuAccess *access) {
    shape->pattern = access->pattern;
    if (has_shape(shape, lanes, access->delta))
        return;
    for (unsigned lane = 0; lanes != shape->lanes && lane < MINICU_WARP_SIZE; lane++)
        shape->masks[lane] = lanes_have(lanes, lane) ? UINT32_MAX : 0;
    shape->lanes = lanes;
    shape->lane_count = lanes_count(lanes);
    shape->first_lane = lanes_first(lanes);

    uint32_t first = access->delta[shape->first_lane];
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
        shape->distances[lane] = (access->delta[lane] - first) & shape->masks[lane];
    shape->known = 0;
    shape->stretch_count = find_stretches(shape, access->size);
}

static Cost cost_by_shape(AccessTally *counts, const CpuActor *actor, const CpuAccess *access) {
    ShapeCosts *shape = &counts->shape;
    if (shape->pattern != access->pattern || !shape->known)
        take_shape(shape, actor->lanes, access);
    uint64_t phase =
        (access->region->start + cpu_access_offset(access, shape->first_lane)) & (cost_period(counts->memory) - 1);
    if (!(shape->known >> phase & 1)) {
        MinicuRequest request;
        describe(&request, actor, access);
        shape->costs[phase] = cost_of(&request);
        shape->known |= 1U << phase;
    }
    return shape->costs[phase];
}

static void count_access(Tally *tally, const CpuActor *actor, const CpuAccess *access) {
    MinicuTrafficKind memory = memory_of(access);
    SiteTally *site = &tally->sites[actor->site];
    site->latest = NULL;
    if (memory == MINICU_TRAFFIC_COUNT)
        return;
    AccessTally *counts =
        site->accesses && site->accesses->memory == memory ? site->accesses : add_memory(tally, site, memory);
    if (access->is_continuation) {
        continue_request(tally, counts, actor, access);
        return;
    }

    Cost cost = cost_by_shape(counts, actor, access);
    site->latest = counts;
    site->latest_cost = cost;
    counts->requests++;
    counts->lanes += counts->shape.lane_count;
    add_cost(counts, cost);
    if (tally_is_worse(rank_of(cost, counts->shape.lane_count), actor->block, counts)) {
        describe(&counts->worst, actor, access);
        keep_as_worst(counts, actor, access, cost);
    }
    if (actor->lanes != UINT32_MAX) {
        tally->first_memory = memory;
        tally->first.lanes = actor->lanes;
        tally->first.origin = access->region->start + access->origin;
        memcpy(tally->first.delta, access->delta, sizeof tally->first.delta);
    }
}

/* Accesses are counted as the GPU makes them, after its assembler has merged neighbours into one. */
void tally_access(Tally *tally, const CpuActor *actor, const CpuAccess *access) {
    const Step *step = &tally->steps[actor->site];
    if (step->is_merged_away)
        return;
    if (step->merged_size == 0) {
        count_access(tally, actor, access);
        return;
    }
    CpuAccess merged = *access;
    merged.size = step->merged_size;
    merged.origin -= step->merged_lead;
    count_access(tally, actor, &merged);
}

Extent tally_extent(const Tally *tally, const CpuActor *actor, const CpuAccess *access) {
    const AccessTally *counts = tally->sites[actor->site].latest;
    if (!counts)
        return (Extent){0};
    const ShapeCosts *shape = &counts->shape;
    return (Extent){cpu_access_offset(access, shape->first_lane), shape->stretches, shape->stretch_count};
}

void tally_repeat(Tally *tally, const CpuActor *actor, uint64_t count) {
    const SiteTally *site = &tally->sites[actor->site];
    AccessTally *counts = site->latest;
    if (!counts)
        return;
    counts->requests += count;
    counts->lanes += count * counts->shape.lane_count;
    counts->transactions += count * site->latest_cost.transactions;
    counts->ideal_transactions += count * site->latest_cost.ideal_transactions;
    counts->distinct_addresses += count * site->latest_cost.distinct_addresses;
}
