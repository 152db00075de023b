/* The estimate's numbers and sentences. */
#include "report/estimate.h"

#include <inttypes.h>
#include <string.h>

/* Not by %g, which obeys the locale of the program that we live in. */
const char *estimate_number(Arena *arena, double number) {
    enum { MOST_DECIMALS = 9 };
    const double THREE_DIGITS = 99.95;
    int decimals = 0;
    uint64_t scale = 1;
    for (; number > 0 && number * (double)scale < THREE_DIGITS && decimals < MOST_DECIMALS; decimals++)
        scale *= 10;
    uint64_t scaled = (uint64_t)(number * (double)scale + 0.5);
    if (decimals == 0)
        return arena_printf(arena, "%" PRIu64, scaled);
    return arena_printf(arena, "%" PRIu64 ".%0*" PRIu64, scaled / scale, decimals, scaled % scale);
}

const char *estimate_time(Arena *arena, double milliseconds) {
    return arena_printf(arena, "%s ms", estimate_number(arena, milliseconds));
}

const char *estimate_bytes(Arena *arena, double bytes) {
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    if (bytes < 1000)
        return arena_printf(arena, "%u B", (unsigned)bytes);
    size_t unit = 0;
    for (bytes /= 1000; bytes >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    return arena_printf(arena, "%s %s", estimate_number(arena, bytes), units[unit]);
}

const char *estimate_bound_title(MinicuBound bound) {
    switch (bound) {
    case MINICU_BOUND_LAUNCH: return "launch overhead";
    case MINICU_BOUND_BLOCK_STARTS: return "starting blocks";
    case MINICU_BOUND_LATENCY: return "latency";
    case MINICU_BOUND_ISSUE: return "instruction issue";
    case MINICU_BOUND_FP32: return "FP32 arithmetic";
    case MINICU_BOUND_INTEGER: return "integer arithmetic";
    case MINICU_BOUND_FP64: return "FP64 arithmetic";
    case MINICU_BOUND_SPECIAL: return "special functions";
    case MINICU_BOUND_L1: return "L1";
    case MINICU_BOUND_SHARED: return "shared memory";
    case MINICU_BOUND_CONSTANT: return "constant memory";
    case MINICU_BOUND_TEXTURE: return "texture fetches";
    case MINICU_BOUND_L2: return "L2";
    case MINICU_BOUND_DRAM: return "DRAM";
    case MINICU_BOUND_ATOMICS: return "atomics";
    case MINICU_BOUND_PCIE: return "PCIe";
    case MINICU_BOUND_BARRIERS: return "barriers and fences";
    case MINICU_BOUND_TENSOR: return "tensor cores";
    case MINICU_BOUND_COUNT: break;
    }
    UNREACHABLE();
}

const char *estimate_activity_kind_name(MinicuActivityKind kind) {
    switch (kind) {
    case MINICU_ACTIVITY_KERNEL: return "kernel";
    case MINICU_ACTIVITY_COPY_IN: return "copy-in";
    case MINICU_ACTIVITY_COPY_OUT: return "copy-out";
    case MINICU_ACTIVITY_COPY_WITHIN: return "copy-within";
    case MINICU_ACTIVITY_FILL: return "fill";
    }
    UNREACHABLE();
}

/* A GPU's name is read letter by letter: "an H100", "a T4". */
static const char *article_of(const char *name) {
    return strchr("AEFHILMNORSX", name[0]) ? "an" : "a";
}

const char *estimate_sentence(Arena *arena, const MinicuTimeline *timeline, const MinicuEstimate *estimate) {
    const char *gpu = timeline->gpu->name;
    return arena_printf(arena, "%s on %s %s, bound by %s: %s", estimate_time(arena, estimate->milliseconds),
                        article_of(gpu), gpu, estimate_bound_title(estimate->bound), estimate->explanation);
}

const char *estimate_caveat(Arena *arena, const MinicuTimeline *timeline) {
    return arena_printf(arena, "An estimate is not a measurement. The model of the %s is %s.", timeline->gpu->name,
                        timeline->accuracy);
}

unsigned estimate_percent(const MinicuEstimate *estimate, MinicuBound bound) {
    return (unsigned)(100 * estimate->alone[bound] / estimate->milliseconds + 0.5);
}

unsigned estimate_hit_percent(uint64_t hits, uint64_t misses) {
    return (unsigned)(100 * (double)hits / (double)(hits + misses) + 0.5);
}

uint64_t estimate_l2_bytes(const MinicuCounts *counts) {
    return (counts->l2_hits + counts->l2_misses) * MINICU_SECTOR_BYTES;
}

Workload estimate_workload(const MinicuKernelProfile *kernel) {
    const MinicuCounts *counts = &kernel->counts;
    return (Workload){
        .flops = (double)counts->flops,
        .l2_bytes = (double)estimate_l2_bytes(counts),
        .dram_bytes = (double)(counts->dram_bytes_read + counts->dram_bytes_written),
        .milliseconds = kernel->estimated_milliseconds,
    };
}

size_t estimate_rank_bounds(const MinicuEstimate *estimate, MinicuBound ranked[MINICU_BOUND_COUNT]) {
    size_t count = 0;
    ranked[count++] = estimate->bound;
    for (MinicuBound bound = 0; bound < MINICU_BOUND_COUNT; bound++) {
        if (bound == estimate->bound || estimate_percent(estimate, bound) == 0)
            continue;
        size_t at = count++;
        for (; at > 1 && estimate->alone[ranked[at - 1]] < estimate->alone[bound]; at--)
            ranked[at] = ranked[at - 1];
        ranked[at] = bound;
    }
    return count;
}
