/* A run beside an earlier one, as rows for the terminal and the page. */
#ifndef MINICU_REPORT_BASELINE_H
#define MINICU_REPORT_BASELINE_H

#include "report/estimate.h"
#include "report/report.h"
#include "support/vec.h"

typedef struct {
    const char *label;
    const char *before, *now; // "-" where a run does not have it
    const char *change;       // "4.00x fewer", "same", or empty
    bool has_changed;
} BaselineRow;

typedef struct {
    const char *title; // the kernel's name, or both names
    VEC(BaselineRow) rows;
    Workload earlier; // zeros for what the baseline does not say
} BaselineTable;

typedef VEC(BaselineTable) BaselineTables;

/* A table for each of this run's kernels, in their order; then for those that only the baseline has; and last, for the
 * whole of a program. */
BaselineTables baseline_compare(Arena *arena, const Report *report);

#endif
