/* What one worker counts during one launch. This is the profiler's hot path: most accesses find their cost cached. */
#include "runtime/check/tally.h"

#include <string.h>

/* The lanes of the current instruction that have been counted, in case more follow in another region. */
typedef struct {
    CpuLanes lanes;
    uint64_t origin;
    uint32_t delta[MINICU_WARP_SIZE];
} FirstPart;

struct Tally {
    Arena arena;
    SiteTally *sites;
    MinicuTrafficKind first_memory;
    FirstPart first;
    MinicuRequest joined[MINICU_TRAFFIC_COUNT];
};

Tally *tally_create(uint32_t site_count) {
    Arena arena = {0};
    Tally *tally = arena_alloc(&arena, sizeof *tally);
    tally->sites = arena_alloc_array(&arena, (size_t)site_count + 1, sizeof *tally->sites);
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

void tally_instructions(Tally *tally, const CpuActor *actor, uint32_t count) {
    SiteTally *first = &tally->sites[actor->site], *after = first + count;
    unsigned lanes = lanes_count(actor->lanes);
    first->runs_begun++;
    first->lanes_begun += lanes;
    after->runs_begun--;
    after->lanes_begun -= lanes;
}

void tally_branch(Tally *tally, const CpuActor *actor, CpuLanes taken) {
    SiteTally *site = &tally->sites[actor->site];
    site->branches++;
    site->divergent_branches += taken != 0 && taken != actor->lanes;
}

/* MINICU_TRAFFIC_COUNT for a kernel's parameters, which cost nothing. */
static MinicuTrafficKind memory_of(const CpuAccess *access) {
    static const MinicuTrafficKind memories[] = {
        [PTX_SPACE_GLOBAL] = MINICU_TRAFFIC_GLOBAL,  [PTX_SPACE_SHARED] = MINICU_TRAFFIC_SHARED,
        [PTX_SPACE_CONST] = MINICU_TRAFFIC_CONSTANT, [PTX_SPACE_LOCAL] = MINICU_TRAFFIC_LOCAL,
        [PTX_SPACE_PARAM] = MINICU_TRAFFIC_COUNT,
    };
    return access->kind == CPU_TEXTURE ? MINICU_TRAFFIC_TEXTURE : memories[access->region->space];
}

static void describe(MinicuRequest *request, const CpuActor *actor, const CpuAccess *access) {
    request->memory = memory_of(access);
    request->kind = access->kind == CPU_ATOMIC  ? MINICU_REQUEST_ATOMIC
                    : access->kind == CPU_STORE ? MINICU_REQUEST_WRITE
                                                : MINICU_REQUEST_READ;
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

static void take_shape(ShapeCosts *shape, CpuLanes lanes, const CpuAccess *access) {
    uint32_t distances[MINICU_WARP_SIZE], first = access->delta[lanes_first(lanes)];
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
        distances[lane] = access->delta[lane] - first;
    for (CpuLanes idle = ~lanes; idle;)
        distances[lanes_take(&idle)] = 0;
    shape->pattern = access->pattern;
    if (lanes == shape->lanes && memcmp(distances, shape->distances, sizeof distances) == 0)
        return;
    memcpy(shape->distances, distances, sizeof distances);
    shape->lanes = lanes;
    shape->lane_count = lanes_count(lanes);
    shape->first_lane = lanes_first(lanes);
    shape->known = 0;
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

void tally_access(Tally *tally, const CpuActor *actor, const CpuAccess *access) {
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
