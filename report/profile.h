/* A run's profile as text, and the whole run as a page. */
#ifndef RUNTIME_REPORT_PROFILE_H
#define RUNTIME_REPORT_PROFILE_H

#include "report/report.h"
#include "support/arena.h"

/* Prints each kernel's counts beside its source, and advice on its worst lines. Nothing without the option profile. */
void report_print_profile(FILE *out, ReportSources *sources, MinicuContext *context);

/* Prints each kernel's estimate, and then a table of all kernels and copies. Nothing without the option estimate. */
void report_print_estimate(FILE *out, MinicuContext *context, bool shows_timeline);

/* Reads the file of the option baseline, if that is set, into `arena`. Call it before the run, which may write the same
 * file. Returns NULL, or why the file will not do. */
const char *report_read_baseline(Report *report, Arena *arena);

/* Prints the run's counts and estimates beside the baseline's. Nothing if it has none. */
void report_print_baseline(FILE *out, const Report *report);

/* Writes one self-contained page, whole or not at all. False, with errno set, if it could
 * not. */
bool report_write_html(const Report *report, const char *path);

/* Adds the keys "profile" and "kernels" to a Jansson object. Nothing without the option profile or estimate. */
struct json_t;
void report_add_profile_json(struct json_t *root, MinicuContext *context);

#endif
