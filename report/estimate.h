/* What the estimate's three forms have in common. All texts are made in `arena`. */
#ifndef MINICU_REPORT_ESTIMATE_H
#define MINICU_REPORT_ESTIMATE_H

#include "runtime/include/minicu_estimate.h"
#include "support/text.h"

/* "0.0531 ms", "12.6 MB" and "2.35": three significant digits, whatever the program's locale. */
const char *estimate_time(Arena *arena, double milliseconds);
const char *estimate_bytes(Arena *arena, double bytes);
const char *estimate_number(Arena *arena, double number);

/* "shared memory" */
const char *estimate_bound_title(MinicuBound bound);

/* "0.78 ms on an H100, bound by latency: ..." */
const char *estimate_sentence(Arena *arena, const MinicuTimeline *timeline, const MinicuEstimate *estimate);

/* "This is an estimate, ..." */
const char *estimate_caveat(Arena *arena, const MinicuTimeline *timeline);

/* The resources that the launch uses at all, from its bound down. Returns how many. */
size_t estimate_rank_bounds(const MinicuEstimate *estimate, MinicuBound ranked[MINICU_BOUND_COUNT]);

/* The time that a resource alone would take, as a percentage of the whole. */
unsigned estimate_percent(const MinicuEstimate *estimate, MinicuBound bound);

unsigned estimate_hit_percent(uint64_t hits, uint64_t misses);

/* Between the SMs and L2, both ways. */
uint64_t estimate_l2_bytes(const MinicuCounts *counts);

/* What places a kernel on a roofline. */
typedef struct {
    double flops, l2_bytes, dram_bytes, milliseconds;
} Workload;

Workload estimate_workload(const MinicuKernelProfile *kernel);

const char *estimate_activity_kind_name(MinicuActivityKind kind);

/* ---- estimate_json.c: each adds keys to a Jansson object ---- */

struct json_t;
void estimate_add_json(struct json_t *object, const MinicuEstimate *estimate);
void estimate_add_timeline_json(struct json_t *root, const MinicuTimeline *timeline);

#endif
