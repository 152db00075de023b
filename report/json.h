/* Values for the JSON report, for the files that build a part of it. */
#ifndef MINICU_REPORT_JSON_H
#define MINICU_REPORT_JSON_H

#include "report/report.h"

#include <jansson.h>

/* A string of any bytes, or null for NULL. A byte that is not part of valid UTF-8 becomes U+FFFD. */
json_t *report_json_string(const char *text);

json_t *report_json_count(uint64_t count);
json_t *report_json_dim3(MinicuDim3 sides);

/* The whole report, which the caller owns. */
json_t *report_json(const Report *report);

/* Writes `json` as report_write_json() does, and releases it. */
bool report_json_write(json_t *json, const char *path);

/* Adds the keys of --trace and --watch, if they were given. */
void history_add_json(json_t *report, MinicuContext *context);

#endif
