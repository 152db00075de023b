/* What --trace and --watch have seen, as text, as JSON and on the HTML page. */
#ifndef MINICU_REPORT_HISTORY_H
#define MINICU_REPORT_HISTORY_H

#include "report/report.h"
#include "runtime/include/minicu_trace.h"
#include "support/text.h"

/* How much of each history has been printed. Start with zeros. */
typedef struct HistoryCursor {
    size_t steps;
    uint64_t bytes;
    bool is_finished;
} HistoryCursor;

typedef struct HistoryCursors {
    HistoryCursor trace, watch;
} HistoryCursors;

/* Prints the steps that are new. */
void history_print(FILE *out, ReportSources *sources, MinicuContext *context, HistoryCursors *cursors);

/* Why a thread or an element that was asked for has not been found; or NULL. */
const char *history_problem(MinicuContext *context);

/* Adds "thread (1,0,0) of block (2,0,0)". */
void history_add_thread(Text *out, const MinicuStep *step);

/* Adds what a step of the watch says, but for its place; or of a trace, but for its line. */
void history_add_access(Text *out, const MinicuStep *step);
void history_add_outcome(Text *out, const MinicuStep *step);

#endif
