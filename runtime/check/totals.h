/* The profile's sums by kernel and source line, over all workers and launches. */
#ifndef MINICU_CHECK_TOTALS_H
#define MINICU_CHECK_TOTALS_H

#include "runtime/check/tally.h"
#include "support/vec.h"

/* A zeroed Totals is empty. All that it makes lives in its arena, which the owner releases. */
typedef struct Totals {
    Arena arena;
    VEC(struct KernelTotals *) kernels;
    const MinicuProfile *profile; // NULL if a launch has come since it was made
} Totals;

/* `tallies` has one for each of the launch's workers, and NULL for those that had no work. */
void totals_add_launch(Totals *totals, const CpuLaunchEvent *launch, Tally *const *tallies);

const MinicuProfile *totals_profile(Totals *totals);

#endif
