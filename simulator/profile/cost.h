/* What one warp's request costs in each memory, on GPUs from Volta on. */
#ifndef MINICU_SIMULATOR_PROFILE_COST_H
#define MINICU_SIMULATOR_PROFILE_COST_H

#include "simulator/cpu/lanes.h"

typedef struct Cost {
    uint32_t transactions, ideal_transactions;
    uint32_t distinct_addresses; // for atomics; of other requests, it may be left 0
} Cost;

/* Reads the request's memory, kind, size, lanes and offsets. */
Cost cost_of(const MinicuRequest *request);

/* Moving all lanes of a request by a multiple of this many bytes leaves its cost as it is. */
static inline uint32_t cost_period(MinicuTrafficKind memory) {
    return memory == MINICU_TRAFFIC_GLOBAL ? MINICU_SECTOR_BYTES : MINICU_BANK_BYTES;
}

#endif
