/* runtime/report/profile.h: a run's profile as text, and the whole run as a page. */
#ifndef RUNTIME_REPORT_PROFILE_H
#define RUNTIME_REPORT_PROFILE_H

#include "runtime/report/report.h"

/* Prints each kernel's counts beside its source, and advice on its worst lines. Nothing without the option profile. */
void report_print_profile(FILE *out, ReportSources *sources, MinicuContext *context);

/* Writes one self-contained page, whole or not at all; "-" is the standard output. False, with errno set, if it could
 * not. */
bool report_write_html(const Report *report, const char *path);

/* Adds the keys "profile" and "kernels" to a Jansson object. Nothing without the option profile. */
struct json_t;
void report_add_profile_json(struct json_t *root, MinicuContext *context);

#endif
