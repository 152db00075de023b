/* Races: two accesses to one byte, at least one of which writes, and neither of which happens before the other. */
#ifndef MINICU_SIMULATOR_CHECK_RACE_H
#define MINICU_SIMULATOR_CHECK_RACE_H

#include "simulator/check/shadow.h"

/* One of a race's two accesses. */
typedef struct RaceSide {
    const AccessSite *site;
    uint64_t block;
    uint32_t thread;
} RaceSide;

/* How far apart two threads are, and so what it takes to order them. */
typedef enum Distance { DISTANCE_LANES, DISTANCE_WARPS, DISTANCE_BLOCKS } Distance;

typedef enum Flavor {
    FLAVOR_PLAIN,
    FLAVOR_SAME_VALUE,   // no order of the accesses would change what is stored or read
    FLAVOR_BLOCK_ATOMIC, // both are atomic, but one of them only within its block
    FLAVOR_UNFENCED,     // a read that a wait for a flag orders, but that no fence keeps after the wait
} Flavor;

/* All races between two accesses in the code, with the first as their example. */
typedef struct Race {
    struct RaceKey {
        uint32_t earlier_site, later_site;
        uint32_t flavor;
        uint32_t distance;
    } key;
    RaceSide earlier, later; // as they happened to run
    const CpuRegion *region;
    uint64_t offset;
    uint32_t size;
    const AccessSite *handover; // an atomic or flag that the later thread may have counted on for order, or NULL
    uint64_t count;
} Race;

enum { REMEMBERED_STORES = 4 };

typedef struct WarpRaces {
    /* The latest stores that met an equal one. Reading back what one has stored oneself is then harmless too. */
    struct EqualStore {
        uint64_t addresses[MINICU_WARP_SIZE];
        uint64_t time;
        CpuLanes lanes;
    } equal_stores[REMEMBERED_STORES];
    uint32_t equal_store_count;
    CpuLanes handover_lanes; // that have tested an atomic or a flag
    CpuLanes waited_lanes;   // that have spun on an atomic, and have had no fence or barrier since
    const AccessSite *wait;
} WarpRaces;

typedef struct BlockRaces {
    Shadow *shared; // kept for the next block, which knows the stamps in it by their age
    WarpRaces *warps;
    const AccessSite *handover; // the latest atomic or flag that one of its threads tested
} BlockRaces;

typedef struct Races {
    CheckedLaunch *launch;
    Order *order;
    uint64_t launch_number;
    Map by_key;
    VEC(Race *) found;
    Race *latest;
    bool has_block_atomics;
    VEC(Allocation *) touched; // those that have shadow memory
} Races;

/* `block` is zeroed, or has ended. */
void race_block_begin(Races *races, BlockRaces *block);

/* Where a region's first byte lies in its shadow memory. */
uint64_t race_shadow_start(const CpuRegion *region);

/* For an allocation that a kernel frees. */
void race_forget(Races *races, const Allocation *allocation);

/* Checks and records an access to global, constant or shared memory. */
void race_access(Races *races, BlockRaces *block, BlockOrder *order, const CpuActor *actor, AccessSite *site,
                 const CpuAccess *access);

/* The lanes pass a fence or a barrier, which no compiler moves a read across. */
void race_end_wait(BlockRaces *block, const CpuActor *actor);

/* Adds one finding for each mistake behind the races found. */
void race_report(const Races *races);

/* Whether a race of error rank touches the region. */
bool race_has_error_in(const Races *races, const CpuRegion *region);

#endif
