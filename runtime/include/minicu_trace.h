/* The part of minicu's C API that tells what one thread did, under the option `trace`, and who touched an element,
 * under the option `watch`. Both are the same on every run. */
#ifndef MINICU_TRACE_H
#define MINICU_TRACE_H

#include "minicu.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum MinicuStepKind {
    MINICU_STEP_LINE,  /* of a trace; the others are of a watch */
    MINICU_STEP_START, /* the value that an element has when a kernel first names it */
    MINICU_STEP_READ,
    MINICU_STEP_WRITE,
    MINICU_STEP_UPDATE /* by an atomic */
} MinicuStepKind;

typedef struct MinicuValue {
    const char *name, *value; /* "c[17]" and "2.5" */
} MinicuValue;

typedef struct MinicuStep {
    MinicuStepKind kind;
    uint64_t launch;    /* counts from 1 */
    const char *kernel; /* NULL for the host's copy or fill, whose function is in `note` */
    MinicuDim3 thread, block;
    MinicuPlace place;
    uint32_t depth; /* of calls */
    const MinicuValue *values;
    size_t value_count;
    const char *note; /* or NULL */
} MinicuStep;

typedef struct MinicuHistory {
    const MinicuStep *const *steps;
    size_t step_count;
    bool is_cut;                  /* later steps were dropped, at the option max-output */
    const char *problem;          /* why no launch so far has had that thread or element; or NULL */
    const MinicuStep *last_write; /* of a watch, by a thread, even past the cut; or NULL */
} MinicuHistory;

/* NULL without the option. What they return lasts until the next launch, copy or fill. */
const MinicuHistory *minicu_trace(MinicuContext *context);
const MinicuHistory *minicu_watch(MinicuContext *context);

/* Whether the options speak of the code as it was written, which is then best compiled with -G. */
bool minicu_wants_debug_code(const MinicuOptions *options);

#ifdef __cplusplus
}
#endif

#endif
