/* What one worker counts during one launch, for each site. Workers share nothing, and so take no locks. */
#ifndef MINICU_SIMULATOR_PROFILE_TALLY_H
#define MINICU_SIMULATOR_PROFILE_TALLY_H

#include "simulator/profile/cost.h"
#include "simulator/timing/assembler/assembler.h"
#include "simulator/timing/footprint.h"

/* A site's requests tend to keep one shape as they move through memory, so its costs are worked out once. */
typedef struct ShapeCosts {
    uint64_t pattern; // the last that was seen to have this shape
    CpuLanes lanes;
    uint32_t lane_count, first_lane;
    uint32_t masks[MINICU_WARP_SIZE];     // all ones for each of those lanes
    uint32_t distances[MINICU_WARP_SIZE]; // from the first lane; 0 for an idle one
    Stretch stretches[MOST_STRETCHES];
    uint32_t stretch_count;          // 0 if those cannot describe it
    uint32_t known;                  // a bit for each of `costs`
    Cost costs[MINICU_SECTOR_BYTES]; // by where in its period the first lane is
} ShapeCosts;

/* The traffic of one site in one memory. */
typedef struct AccessTally {
    MinicuTrafficKind memory;
    uint64_t requests, transactions, ideal_transactions, lanes, distinct_addresses;
    uint32_t worst_rank;
    uint64_t worst_block;
    struct AccessTally *other_memory; // a generic pointer may reach several
    ShapeCosts shape;
    CpuRegion worst_region;
    MinicuRequest worst; // its offsets are addresses
} AccessTally;

typedef struct SiteTally {
    uint64_t runs_begun, lanes_begun; // how many more run this site than the one before, modulo 2^64
    uint64_t branches, divergent_branches;
    AccessTally *accesses;
    AccessTally *latest; // where its latest request was counted
    Cost latest_cost;
} SiteTally;

typedef struct Tally Tally;

Tally *tally_create(const MachineCode *code);
void tally_destroy(Tally *tally);
const SiteTally *tally_site(const Tally *tally, uint32_t site);

void tally_instructions(Tally *tally, const CpuActor *actor, uint32_t count);
void tally_gang_instructions(Tally *tally, uint32_t site, const CpuGangLanes *warps, uint32_t count);
void tally_branches(Tally *tally, uint32_t site, uint32_t warps, uint32_t divergent_warps);
void tally_access(Tally *tally, const CpuActor *actor, const CpuAccess *access);

/* For an access that has no pattern of its own: one that no other has. */
uint64_t tally_new_pattern(Tally *tally);

/* Of the access that was just counted. */
Extent tally_extent(const Tally *tally, const CpuActor *actor, const CpuAccess *access);

void tally_repeat(Tally *tally, const CpuActor *actor, uint64_t count);

/* Whether `a` shows a worse request than `b`. Ties go to the lower block, so that the workers' shares do not matter. */
static inline bool tally_is_worse(uint32_t rank, uint64_t block, const AccessTally *than) {
    return rank > than->worst_rank || (rank == than->worst_rank && block < than->worst_block);
}

#endif
