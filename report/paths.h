/* Where a run's reports go. That is settled as it starts, since a program may change its folder later. */
#ifndef MINICU_REPORT_PATHS_H
#define MINICU_REPORT_PATHS_H

#include "runtime/include/minicu.h"
#include "support/arena.h"

typedef struct ReportPaths {
    const char *json, *html; // absolute; NULL if that report is not wanted
    int standard_output;     // if a report has claimed it, the descriptor that it has moved to; or else 0
} ReportPaths;

/* A report to "-" has the standard output to itself: until report_paths_release(), all else that is written there goes
 * to the standard error. Gives NULL, or why the options cannot be met. */
const char *report_paths_claim(Arena *arena, const MinicuOptions *options, ReportPaths *paths);
void report_paths_release(ReportPaths *paths);

#endif
