/* A run's findings, for people (annotated source) and for programs (JSON). */
#ifndef MINICU_REPORT_REPORT_H
#define MINICU_REPORT_REPORT_H

#include "runtime/include/minicu.h"

#include <stdio.h>

/* ---- The files that findings cite ---- */

typedef struct ReportSources ReportSources;

ReportSources *report_sources_create(void);
void report_sources_destroy(ReportSources *sources);

/* Gives the text of `file`, such as a copy embedded in a program. Both are copied. */
void report_sources_add(ReportSources *sources, const char *file, const char *text, size_t length);

/* Also looks for cited files in the folder that holds `path`. */
void report_sources_search_beside(ReportSources *sources, const char *path);

/* The text of `file` as UTF-8 with \n line ends and a last NUL: as added, or else from disk. NULL if there is none. */
const char *report_sources_text(ReportSources *sources, const char *file);

/* Has the context allow the findings whose lines say `// minicu: allow KIND`. */
void report_heed_comments(ReportSources *sources, MinicuContext *context);

/* ---- The run ---- */

/* The JSON report's `status`. */
typedef enum ReportStatus {
    REPORT_OK,
    REPORT_COMPILE_ERROR,
    REPORT_FINDING,
    REPORT_WRONG_RESULT,
    REPORT_TIMEOUT,
    REPORT_MISMATCH,
    REPORT_ENVIRONMENT,
    REPORT_INTERNAL,
} ReportStatus;

/* The outcome of one --expect, or of one buffer under --compare. */
typedef struct ReportComparison {
    const char *name;
    uint64_t length, wanted_length;
    uint64_t mismatches;
    uint64_t first; /* the first element that differs, if any does */
} ReportComparison;

typedef struct Report {
    MinicuContext *context; /* its launches, findings and profile */
    ReportSources *sources;
    const char *title; /* the file or program that was run */
    ReportStatus status;
    const char *message;            /* why the run failed, where no finding says so; or NULL */
    const MinicuDeviceInfo *device; /* NULL if none was opened */
    uint32_t repeats;               /* above 1, the run's one launch was timed so often, with this median */
    double median_milliseconds;
    const ReportComparison *expected, *compared;
    size_t expected_count, compared_count;
    bool is_program;      /* and not one launch of minicurun's, whose copies are none of the user's concern */
    const char *baseline; /* the text of an earlier JSON report, or NULL */
} Report;

const char *report_status_name(ReportStatus status);

/* What the context's findings of error rank amount to: REPORT_OK if there is none. */
ReportStatus report_status_of_findings(MinicuContext *context);

/* Prints a finding as a compiler prints an error, with the source lines. Colour is for a terminal without NO_COLOR. */
void report_print_finding(FILE *out, ReportSources *sources, const MinicuFinding *finding);

/* Prints the context's findings from position `first` on, and returns the position after the last. */
size_t report_print_findings(FILE *out, ReportSources *sources, MinicuContext *context, size_t first);

/* "1 error, 0 warnings", and how many findings comments have allowed. */
typedef struct ReportTally {
    char text[96];
} ReportTally;

ReportTally report_tally_findings(MinicuContext *context);

/* Writes the file whole or not at all. False, with errno set, if it could not. */
bool report_write_json(const Report *report, const char *path);

#endif
