/* What one warp's request costs: sectors of global and local memory, wavefronts over the banks of shared memory. */
#include "simulator/profile/cost.h"

enum { WAVEFRONT_BYTES = MINICU_BANKS * MINICU_BANK_BYTES, SLOT_BITS = 12 };

static uint32_t divide_up(uint32_t a, uint32_t b) {
    return (a + b - 1) / b;
}

static uint16_t slot_of(uint64_t value) {
    return (uint16_t)((value * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - SLOT_BITS));
}

/* One lane for each value, once shifted right. Each lane claims its value's slot; the last to do so stands for all of
 * that value, and lanes that lost it to another value try again. The table needs no clearing. */
static CpuLanes without_repeats(const uint64_t *values, CpuLanes lanes, unsigned shift) {
    uint8_t owners[1 << SLOT_BITS];
    uint16_t slots[MINICU_WARP_SIZE];
    CpuLanes kept = 0;
    while (lanes) {
        for (CpuLanes rest = lanes; rest;) {
            unsigned lane = lanes_take(&rest);
            slots[lane] = slot_of(values[lane] >> shift);
            owners[slots[lane]] = (uint8_t)lane;
        }
        CpuLanes winners = 0;
        for (CpuLanes rest = lanes; rest;)
            winners |= lanes_only(owners[slots[lanes_take(&rest)]]);
        kept |= winners;
        lanes &= ~winners;
        for (CpuLanes rest = lanes; rest;) {
            unsigned lane = lanes_take(&rest);
            if (values[owners[slots[lane]]] >> shift == values[lane] >> shift)
                lanes &= ~lanes_only(lane);
        }
    }
    return kept;
}

static uint32_t count_distinct(const uint64_t *values, CpuLanes lanes, unsigned unit) {
    return lanes_count(without_repeats(values, lanes, (unsigned)__builtin_ctz(unit)));
}

static Cost global_cost(const MinicuRequest *request) {
    uint32_t sectors = count_distinct(request->offsets, request->lanes, MINICU_SECTOR_BYTES);
    uint32_t addresses =
        sectors == lanes_count(request->lanes) ? sectors : count_distinct(request->offsets, request->lanes, 1);
    return (Cost){sectors, divide_up(addresses * request->size, MINICU_SECTOR_BYTES), addresses};
}

/* A bank serves one word in each wavefront, to all lanes that want it. Atomics on one word take turns. */
static uint32_t deepest_bank(const MinicuRequest *request, CpuLanes lanes) {
    if (request->kind != MINICU_REQUEST_ATOMIC)
        lanes = without_repeats(request->offsets, lanes, (unsigned)__builtin_ctz(MINICU_BANK_BYTES));
    // A wide access is aligned, so two of them share all of their banks or none, and the first bank stands for all.
    uint8_t depths[MINICU_BANKS] = {0};
    uint32_t deepest = 0;
    while (lanes) {
        uint32_t depth = ++depths[request->offsets[lanes_take(&lanes)] / MINICU_BANK_BYTES % MINICU_BANKS];
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

static bool each_lane_matches(const MinicuRequest *request, unsigned flip) {
    for (CpuLanes rest = request->lanes; rest;) {
        unsigned lane = lanes_take(&rest);
        if (lanes_have(request->lanes, lane ^ flip) && request->offsets[lane] != request->offsets[lane ^ flip])
            return false;
    }
    return true;
}

/* A wavefront carries 128 bytes to the lanes, so 8-byte accesses are served half a warp at a time, and 16-byte ones a
 * quarter. Twice as many lanes go together if, all through the warp, they read in pairs. */
static uint32_t lanes_served_together(const MinicuRequest *request) {
    if (request->size <= MINICU_BANK_BYTES)
        return MINICU_WARP_SIZE;
    bool in_pairs =
        request->kind == MINICU_REQUEST_READ && (each_lane_matches(request, 1) || each_lane_matches(request, 2));
    return WAVEFRONT_BYTES / request->size * (in_pairs ? 2 : 1);
}

static Cost shared_cost(const MinicuRequest *request) {
    Cost cost = {0};
    if (request->kind == MINICU_REQUEST_ATOMIC)
        cost.distinct_addresses = count_distinct(request->offsets, request->lanes, 1);
    uint32_t width = lanes_served_together(request);
    for (uint32_t first = 0; first < MINICU_WARP_SIZE; first += width) {
        CpuLanes lanes = request->lanes & (UINT32_MAX >> (MINICU_WARP_SIZE - width) << first);
        cost.transactions += deepest_bank(request, lanes);
        cost.ideal_transactions += lanes != 0;
    }
    return cost;
}

/* The lanes' stacks are interleaved word by word, so that a sector holds one word of each of eight lanes. */
static Cost local_cost(const MinicuRequest *request) {
    Cost cost = {.distinct_addresses = lanes_count(request->lanes)};
    enum { LANES_PER_SECTOR = MINICU_SECTOR_BYTES / MINICU_BANK_BYTES };
    uint32_t words = divide_up(request->size, MINICU_BANK_BYTES);
    for (uint32_t first = 0; first < MINICU_WARP_SIZE; first += LANES_PER_SECTOR) {
        CpuLanes lanes = request->lanes & ((lanes_only(LANES_PER_SECTOR) - 1) << first);
        cost.transactions += words * count_distinct(request->offsets, lanes, MINICU_BANK_BYTES);
        cost.ideal_transactions += lanes ? words : 0;
    }
    return cost;
}

Cost cost_of(const MinicuRequest *request) {
    switch (request->memory) {
    case MINICU_TRAFFIC_GLOBAL: return global_cost(request);
    case MINICU_TRAFFIC_SHARED: return shared_cost(request);
    case MINICU_TRAFFIC_CONSTANT:
        return (Cost){.transactions = count_distinct(request->offsets, request->lanes, 1), .ideal_transactions = 1};
    case MINICU_TRAFFIC_TEXTURE:
        return (Cost){.transactions = lanes_count(request->lanes), .ideal_transactions = lanes_count(request->lanes)};
    case MINICU_TRAFFIC_LOCAL: return local_cost(request);
    case MINICU_TRAFFIC_COUNT: break;
    }
    UNREACHABLE();
}
