/* The estimate on a terminal. */
#include "report/counts.h"
#include "report/estimate.h"
#include "report/profile.h"

#include <inttypes.h>

enum { BAR_WIDTH = 30, MOST_BOUNDS_SHOWN = 6 };

static void add_bounds(Text *out, const MinicuEstimate *estimate) {
    MinicuBound ranked[MINICU_BOUND_COUNT];
    size_t count = estimate_rank_bounds(estimate, ranked);
    text_add(out, "  each resource alone would take:\n");
    for (size_t i = 0; i < count && i < MOST_BOUNDS_SHOWN; i++) {
        unsigned percent = estimate_percent(estimate, ranked[i]);
        text_printf(out, "    %-19s %12s %4u%% ", estimate_bound_title(ranked[i]),
                    estimate_time(out->arena, estimate->alone[ranked[i]]), percent);
        for (unsigned filled = 0; filled * 100 < percent * BAR_WIDTH; filled++)
            text_add_char(out, '#');
        text_add_char(out, '\n');
    }
}

static void add_hit_rate(Text *out, const char *cache, uint64_t hits, uint64_t misses) {
    if (hits + misses > 0)
        text_printf(out, "%s hits %u%%, ", cache, estimate_hit_percent(hits, misses));
}

static void add_kernel(Text *out, const MinicuTimeline *timeline, const MinicuKernelProfile *kernel) {
    Arena *arena = out->arena;
    const MinicuEstimate *estimate = kernel->longest;
    text_add(out, "estimate for ");
    counts_add_clipped(out, kernel->name, SIZE_MAX);
    if (kernel->launches > 1)
        text_printf(out, ", the longest of %" PRIu64 " launches", kernel->launches);
    text_printf(out, ": %s\n", estimate_sentence(arena, timeline, estimate));
    if (estimate->place.file) {
        text_add(out, "  the line that costs most: ");
        counts_add_clipped(out, estimate->place.file, SIZE_MAX);
        text_printf(out, ":%u\n", estimate->place.line);
    }
    add_bounds(out, estimate);

    const MinicuCounts *counts = &kernel->counts;
    text_printf(out, "  about %u registers a thread; ", estimate->registers);
    add_hit_rate(out, "L1", counts->l1_hits, counts->l1_misses);
    add_hit_rate(out, "L2", counts->l2_hits, counts->l2_misses);
    text_printf(out, "DRAM reads %s and writes %s%s\n", estimate_bytes(arena, (double)counts->dram_bytes_read),
                estimate_bytes(arena, (double)counts->dram_bytes_written), kernel->launches > 1 ? " in all" : "");
}

static void add_table(Text *out, const MinicuTimeline *timeline) {
    Arena *arena = out->arena;
    double busy = 0;
    for (size_t i = 0; i < timeline->total_count; i++)
        busy += timeline->totals[i].milliseconds;
    text_printf(out, "estimated timeline on the %s: %s of kernels and copies, which end after %s\n",
                timeline->gpu->name, estimate_time(arena, busy), estimate_time(arena, timeline->milliseconds));

    text_printf(out, "  %5s %12s %8s %12s %10s  %s\n", "share", "time", "calls", "mean", "bytes", "name");
    for (size_t i = 0; i < timeline->total_count; i++) {
        const MinicuActivityTotal *total = &timeline->totals[i];
        text_printf(out, "  %4u%% %12s %8" PRIu64 " %12s %10s  ", (unsigned)(100 * total->milliseconds / busy + 0.5),
                    estimate_time(arena, total->milliseconds), total->count,
                    estimate_time(arena, total->milliseconds / (double)total->count),
                    total->bytes ? estimate_bytes(arena, (double)total->bytes) : "");
        counts_add_clipped(out, total->name, SIZE_MAX);
        text_add_char(out, '\n');
    }
}

void report_print_estimate(FILE *out, MinicuContext *context, bool shows_timeline) {
    const MinicuProfile *profile = minicu_profile(context);
    if (!profile || !profile->timeline)
        return;
    Arena arena = {0};
    Text text = {.arena = &arena};
    if (minicu_options(context)->profile)
        text_add_char(&text, '\n');
    for (size_t i = 0; i < profile->kernel_count; i++) {
        add_kernel(&text, profile->timeline, &profile->kernels[i]);
        if (shows_timeline)
            text_add_char(&text, '\n');
    }
    if (shows_timeline)
        add_table(&text, profile->timeline);
    text_printf(&text, "%s\n", estimate_caveat(&arena, profile->timeline));
    fputs(text_string(&text), out);
    arena_release(&arena);
}
