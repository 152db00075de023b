/* What the checks of one launch share: its memory, what is known of each access in its code, and its findings. */
#ifndef MINICU_SIMULATOR_CHECK_LAUNCH_H
#define MINICU_SIMULATOR_CHECK_LAUNCH_H

#include "simulator/check/buffer.h"
#include "simulator/check/usage.h"
#include "simulator/cpu/events.h"
#include "simulator/cpu/lanes.h"
#include "support/vec.h"

/* How an access stands to others at the same address (PTX ISA, "Morally strong operations"). */
typedef enum Strength {
    STRENGTH_PLAIN,    // races with any other
    STRENGTH_VOLATILE, // races with its own kind, as in the old warp reduction, but is safe beside an atomic
    STRENGTH_ATOMIC,   // also a volatile read of a flag
} Strength;

/* What follows a plain load of a word, in the same thread. */
typedef enum FollowUp { FOLLOWED_BY_NOTHING, FOLLOWED_BY_ATOMIC, FOLLOWED_BY_SWAP } FollowUp;

enum { ACCESS_SITE_BITS = 18, MAX_ACCESS_SITES = 1 << ACCESS_SITE_BITS };

/* A load, store or atomic in the code. One in a function of the toolkit counts anew for each call of the user's. */
typedef struct AccessSite {
    uint32_t index; // in CheckedLaunch.access_sites
    const PtxInstruction *instruction;
    uint32_t users_site;
    MinicuPlace place; // of that
    CpuAccessKind kind;
    Strength strength;
    Usage usage;
    FollowUp follow_up;
    struct AccessSite *other_call;    // the same instruction, reached from elsewhere
    const CpuRegion *screened_region; // that it touched last, under the screen
    struct Table *table;              // of that region
} AccessSite;

typedef struct CheckedLaunch {
    Arena arena; // released when the launch ends
    const CpuLaunchEvent *event;
    uint32_t thread_count, warp_count; // of a block
    uint64_t memory_limit;             // for the arena
    const char *limit_reached;         // what stopped the checks, or NULL

    VEC(AccessSite *) access_sites;
    AccessSite **access_site_at;    // by site, once it has run
    const FunctionUsage **usage_of; // by function, once one of its accesses has run
    VEC(MinicuFinding) findings;
} CheckedLaunch;

void launch_start(CheckedLaunch *launch, const CpuLaunchEvent *event);

/* Hands the findings to the context in the order of their lines, and releases the arena. */
void launch_finish(CheckedLaunch *launch);

/* Zeroed memory whose amount the kernel decides. NULL, with `limit_reached` set, if max-memory leaves too little. */
void *launch_allocate(CheckedLaunch *launch, uint64_t size);

/* The access that the actor makes. NULL, with `limit_reached` set, if there are too many. */
AccessSite *launch_access_site(CheckedLaunch *launch, const CpuActor *actor, CpuAccessKind kind);

/* The lanes that warp number `warp` starts with. */
CpuLanes launch_lanes_of_warp(const CheckedLaunch *launch, uint32_t warp);

/* Texts in the launch's arena: "thread (7,0,0) of block (31,0,0)", and "tile[3][4]". */
const char *launch_name_thread(CheckedLaunch *launch, uint64_t block, uint32_t thread);
const char *launch_name_element(CheckedLaunch *launch, const CpuRegion *region, uint64_t offset, uint32_t size);

/* Keeps a finding, whose strings and notes must live in the launch's arena. */
void launch_add_finding(CheckedLaunch *launch, MinicuFinding finding);

/* Adds to the count of a finding of that kind that is kept for the line. False if there is none. */
bool launch_count_again(CheckedLaunch *launch, MinicuFindingKind kind, MinicuPlace place, uint64_t count);

/* Orders places by file and line, as strcmp does strings. Columns are ignored. */
int place_compare_lines(MinicuPlace a, MinicuPlace b);

static inline bool region_same(const CpuRegion *a, const CpuRegion *b) {
    return a->space == b->space && a->start == b->start;
}

#endif
