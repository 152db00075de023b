/* The profile on a terminal, as annotated source. */
#include "report/counts.h"
#include "report/profile.h"
#include "support/excerpt.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 72 };

/* The lines of one file, visited in rising order. */
typedef struct {
    const char *text; /* where line `line` starts; NULL past the end, or with no source */
    uint32_t line;
} LineCursor;

static const char *seek_line(LineCursor *cursor, uint32_t line) {
    if (line < cursor->line)
        return NULL;
    if (cursor->text)
        cursor->text = excerpt_find_line(cursor->text, line - cursor->line + 1);
    cursor->line = line;
    return cursor->text;
}

static void add_traffic(Text *out, const MinicuCounts *counts) {
    text_printf(out, "\n  %-8s %12s %14s %14s %23s %12s\n", "memory", "requests", "bytes read", "bytes written",
                "served as", "ideal");
    for (MinicuTrafficKind memory = 0; memory < MINICU_TRAFFIC_COUNT; memory++) {
        const MinicuTraffic *traffic = &counts->traffic[memory];
        text_printf(out, "  %-8s %12" PRIu64 " %14" PRIu64 " %14" PRIu64 " %12" PRIu64 " %-10s %12" PRIu64 "\n",
                    counts_memory_name(memory), traffic->requests, traffic->bytes_read, traffic->bytes_written,
                    traffic->transactions, counts_transaction_name(memory), traffic->ideal_transactions);
    }
}

/* The width of each column, or 0 to leave it out. No line's count is longer than the total. */
static void measure_columns(Arena *arena, const MinicuCounts *total, int widths[COLUMN_COUNT]) {
    for (int i = 0; i < COLUMN_COUNT; i++) {
        const Column *column = &counts_columns[i];
        size_t cell = strlen(counts_cell(arena, total, column)), title = strlen(column->title);
        widths[i] = counts_is_shown(total, column) ? (int)(cell > title ? cell : title) : 0;
    }
}

static bool starts_group(int column) {
    return column == 0 || strcmp(counts_columns[column].group, counts_columns[column - 1].group) != 0;
}

static const char *gap_before(int column) {
    return starts_group(column) ? "  " : " ";
}

static void add_headings(Text *out, const int widths[COLUMN_COUNT]) {
    size_t start = out->length, at = 0;
    for (int i = 0; i < COLUMN_COUNT; i++) {
        if (widths[i] == 0)
            continue;
        at += strlen(gap_before(i));
        if (starts_group(i))
            text_printf(out, "%*s%s", (int)(at - (out->length - start)), "", counts_columns[i].group);
        at += (size_t)widths[i];
    }
    text_add(out, "\n");
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (widths[i] > 0)
            text_printf(out, "%s%*s", gap_before(i), widths[i], counts_columns[i].title);
    text_add(out, "   line | ");
}

static void add_lines(Text *out, ReportSources *sources, const MinicuKernelProfile *kernel) {
    int widths[COLUMN_COUNT];
    measure_columns(out->arena, &kernel->counts, widths);
    LineCursor cursor = {0};
    for (const MinicuLineProfile *line = kernel->lines; line < kernel->lines + kernel->line_count; line++) {
        if (line == kernel->lines || strcmp(line->file, line[-1].file) != 0) {
            cursor = (LineCursor){report_sources_text(sources, line->file), 1};
            text_add(out, "\n");
            add_headings(out, widths);
            counts_add_clipped(out, line->file, SIZE_MAX);
            text_add(out, "\n");
        }
        for (int i = 0; i < COLUMN_COUNT; i++)
            if (widths[i] > 0)
                text_printf(out, "%s%*s", gap_before(i), widths[i],
                            counts_cell(out->arena, &line->counts, &counts_columns[i]));
        text_printf(out, " %6u | ", line->line);
        const char *source = seek_line(&cursor, line->line);
        counts_add_clipped(out, source ? source : "", MAX_SOURCE_BYTES);
        text_add(out, "\n");
    }
}

static void add_advice(Text *out, bool color, ReportSources *sources, const MinicuKernelProfile *kernel) {
    RankedAdvice ranked[MAX_RANKED_ADVICE];
    size_t count = counts_rank_advice(kernel, ranked);
    if (count > 0)
        text_add(out, "\n");
    for (size_t i = 0; i < count; i++) {
        const MinicuLineProfile *line = ranked[i].line;
        const MinicuAdvice *advice = ranked[i].advice;
        excerpt_heading(out, color, line->file, line->line, advice->column, SEVERITY_NOTE,
                        arena_printf(out->arena, "%s [%s]", advice->message, advice->topic));
        const char *source = seek_line(&(LineCursor){report_sources_text(sources, line->file), 1}, line->line);
        if (source)
            excerpt_line(out, color, source, line->line, advice->column, 1);
    }
}

void report_print_profile(FILE *out, ReportSources *sources, MinicuContext *context) {
    if (!minicu_options(context)->profile)
        return;
    const MinicuProfile *profile = minicu_profile(context);
    for (size_t i = 0; profile && i < profile->kernel_count; i++) {
        const MinicuKernelProfile *kernel = &profile->kernels[i];
        Arena arena = {0};
        Text text = {.arena = &arena};
        text_add(&text, i > 0 ? "\nprofile of " : "profile of ");
        counts_add_clipped(&text, kernel->name, SIZE_MAX);
        text_add(&text, "\n");
        for (const char *line = counts_summary(&arena, kernel, minicu_options(context)); *line;
             line = strchr(line, '\n') + 1)
            text_printf(&text, "  %.*s\n", (int)strcspn(line, "\n"), line);
        add_traffic(&text, &kernel->counts);
        add_lines(&text, sources, kernel);
        add_advice(&text, excerpt_wants_color(out), sources, kernel);
        fputs(text_string(&text), out);
        arena_release(&arena);
    }
}
