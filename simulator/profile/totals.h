/* The profile's sums by kernel and source line, over all workers and launches. */
#ifndef MINICU_SIMULATOR_PROFILE_TOTALS_H
#define MINICU_SIMULATOR_PROFILE_TOTALS_H

#include "simulator/profile/tally.h"
#include "support/vec.h"

/* A zeroed Totals is empty. All that it makes lives in its arena, which the owner releases. */
typedef struct Totals {
    Arena arena;
    VEC(struct KernelTotals *) kernels;
    const MinicuProfile *profile; // NULL if a launch has come since it was made
} Totals;

typedef struct {
    const CpuLaunchEvent *launch;
    Tally *const *tallies;      // one for each of the launch's workers, and NULL for those that had no work
    const MinicuCounts *counts; // by site
    uint32_t registers;
    const MinicuEstimate *estimate; // or NULL
} CountedLaunch;

void totals_add_launch(Totals *totals, const CountedLaunch *counted);

/* sums.c. The first gives the counts by site. The second takes a NULL `tally` too, and gives NULL if there were none.
 */
MinicuCounts *totals_count_sites(Arena *arena, const CpuLaunchEvent *launch, Tally *const *tallies);
const AccessTally *totals_accesses_of(const Tally *tally, uint32_t site, MinicuTrafficKind memory);

const MinicuProfile *totals_profile(Totals *totals);

#endif
