/* The results, as text and as JSON. `results` has one for each test. */
#ifndef MINICU_COURSE_GRADER_REPORT_H
#define MINICU_COURSE_GRADER_REPORT_H

#include "course/grader/trial.h"

#include <stdio.h>

static inline bool report_is_failure(Verdict verdict) {
    return verdict != VERDICT_PASSED && verdict != VERDICT_SKIPPED;
}

/* A failure, or a score; nothing for a test that has simply passed. */
void report_test(FILE *out, const Test *test, const Result *result);

/* A line for each level. */
void report_levels(FILE *out, TestVec tests, const Result *results);

void report_json(Text *out, const Options *options, TestVec tests, const Result *results);

#endif
