/* What the profile's three forms have in common: its columns, and its sentences. */
#ifndef RUNTIME_REPORT_COUNTS_H
#define RUNTIME_REPORT_COUNTS_H

#include "runtime/include/minicu_profile.h"
#include "support/text.h"

/* One count of MinicuCounts. */
typedef struct Column {
    const char *key;           /* in JSON */
    const char *group, *title; /* "global" and "sectors" */
    size_t offset;
} Column;

enum { COLUMN_COUNT = 24, FIRST_CACHE_COLUMN = 18 };
extern const Column counts_columns[];

uint64_t counts_value(const MinicuCounts *counts, const Column *column);

/* Whether a table of lines that sum to `total` should have the column: not if its whole group is zero. */
bool counts_is_shown(const MinicuCounts *total, const Column *column);

/* A line's entry in a column. It is empty where the line has nothing in the column's group. */
const char *counts_cell(Arena *arena, const MinicuCounts *counts, const Column *column);

/* "global", and "sectors". */
const char *counts_memory_name(MinicuTrafficKind memory);
const char *counts_transaction_name(MinicuTrafficKind memory);

/* Adds the start of `string`, up to a newline, with control characters made harmless. */
void counts_add_clipped(Text *out, const char *string, size_t limit);

/* How a kernel's largest launch spreads over a GPU. */
typedef struct Spread {
    const MinicuGpuModel *model;
    uint32_t threads, registers;
    bool are_registers_estimated;
    MinicuOccupancy occupancy;
    const char *limit; /* "threads", "blocks", "shared memory" or "registers" */
    uint64_t blocks;
    uint64_t most_per_sm;  /* over the whole launch */
    uint64_t waves;        /* of as many blocks as the GPU holds at once; 0 if it holds none */
    uint32_t active_warps; /* on the fullest SM */
} Spread;

/* False without the option gpu-model or estimate. */
bool counts_spread(const MinicuKernelProfile *kernel, const MinicuOptions *options, Spread *spread);

/* Sentences on the kernel as a whole, each ended by a newline: its launches, arithmetic and occupancy. */
const char *counts_summary(Arena *arena, const MinicuKernelProfile *kernel, const MinicuOptions *options);

/* A piece of advice, and its line. */
typedef struct RankedAdvice {
    const MinicuLineProfile *line;
    const MinicuAdvice *advice;
} RankedAdvice;

enum { MAX_RANKED_ADVICE = 5 };

/* The kernel's advice that would save the most, from the top. Returns how many. */
size_t counts_rank_advice(const MinicuKernelProfile *kernel, RankedAdvice ranked[MAX_RANKED_ADVICE]);

#endif
