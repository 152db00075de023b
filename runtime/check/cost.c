/* What one warp's request costs: sectors of global and local memory, wavefronts over the banks of shared memory. */
#include "runtime/check/cost.h"

enum { WAVEFRONT_BYTES = MINICU_BANKS * MINICU_BANK_BYTES, SET_BITS = 7 };

static uint32_t divide_up(uint32_t a, uint32_t b) {
    return (a + b - 1) / b;
}

/* Of the lanes whose values, shifted right, are equal, only the lowest. */
static CpuLanes without_repeats(const uint64_t *values, CpuLanes lanes, unsigned shift) {
    uint8_t set[1 << SET_BITS] = {0}; // a lane plus 1, at or after its value's hash
    CpuLanes kept = 0;
    while (lanes) {
        unsigned lane = lanes_take(&lanes);
        uint64_t value = values[lane] >> shift;
        size_t slot = (value * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - SET_BITS);
        while (set[slot] && values[set[slot] - 1] >> shift != value)
            slot = (slot + 1) % sizeof set;
        if (!set[slot]) {
            set[slot] = (uint8_t)(lane + 1);
            kept |= lanes_only(lane);
        }
    }
    return kept;
}

static uint32_t count_distinct(const uint64_t *values, CpuLanes lanes, unsigned unit) {
    unsigned shift = (unsigned)__builtin_ctz(unit);
    if (lanes == UINT32_MAX) { // most requests run upwards, and then a count of the steps will do
        uint32_t steps = 0, falls = 0;
        for (unsigned lane = 1; lane < MINICU_WARP_SIZE; lane++) {
            steps += values[lane] >> shift != values[lane - 1] >> shift;
            falls += values[lane] < values[lane - 1];
        }
        if (falls == 0)
            return steps + 1;
    }
    return lanes_count(without_repeats(values, lanes, shift));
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

static Cost shared_cost(const MinicuRequest *request, Cost cost) {
    uint32_t width = lanes_served_together(request);
    for (uint32_t first = 0; first < MINICU_WARP_SIZE; first += width) {
        CpuLanes lanes = request->lanes & (UINT32_MAX >> (MINICU_WARP_SIZE - width) << first);
        cost.transactions += deepest_bank(request, lanes);
        cost.ideal_transactions += lanes != 0;
    }
    return cost;
}

/* The lanes' stacks are interleaved word by word, so that a sector holds one word of each of eight lanes. */
static Cost local_cost(const MinicuRequest *request, Cost cost) {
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
    Cost cost = {0};
    if (request->memory == MINICU_TRAFFIC_GLOBAL || request->memory == MINICU_TRAFFIC_CONSTANT ||
        request->kind == MINICU_REQUEST_ATOMIC)
        cost.distinct_addresses = count_distinct(request->offsets, request->lanes, 1);
    switch (request->memory) {
    case MINICU_TRAFFIC_GLOBAL:
        cost.transactions = count_distinct(request->offsets, request->lanes, MINICU_SECTOR_BYTES);
        cost.ideal_transactions = divide_up(cost.distinct_addresses * request->size, MINICU_SECTOR_BYTES);
        return cost;
    case MINICU_TRAFFIC_SHARED: return shared_cost(request, cost);
    case MINICU_TRAFFIC_CONSTANT:
        cost.transactions = cost.distinct_addresses;
        cost.ideal_transactions = 1;
        return cost;
    case MINICU_TRAFFIC_TEXTURE: cost.transactions = cost.ideal_transactions = lanes_count(request->lanes); return cost;
    case MINICU_TRAFFIC_LOCAL: return local_cost(request, cost);
    case MINICU_TRAFFIC_COUNT: break;
    }
    UNREACHABLE();
}
