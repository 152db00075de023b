/* --baseline: compares two JSON reports, of which one is this run's. */
#include "report/baseline.h"

#include "report/counts.h"
#include "report/estimate.h"
#include "report/json.h"
#include "report/profile.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>

enum { MAX_BASELINE_BYTES = 1 << 28 };

const char *report_read_baseline(Report *report, Arena *arena) {
    const char *path = minicu_options(report->context)->baseline;
    if (!path)
        return NULL;
    size_t size;
    const char *text = file_read(arena, path, MAX_BASELINE_BYTES, &size);
    if (!text)
        return arena_printf(arena, "cannot read the baseline '%s': %s", path, strerror(errno));

    json_error_t error;
    json_t *json = json_loadb(text, size, 0, &error);
    if (!json)
        return arena_printf(arena, "the baseline '%s' is not JSON: line %d: %s", path, error.line, error.text);
    bool has_kernels = json_array_size(json_object_get(json, "kernels")) > 0;
    json_decref(json);
    if (!has_kernels)
        return arena_printf(arena, "the baseline '%s' has no counts; write one with --estimate --json FILE", path);
    report->baseline = text;
    return NULL;
}

/* ---- Rows ---- */

typedef struct {
    Arena *arena;
    const json_t *before, *now; // either may be NULL
    BaselineTable table;
} Comparing;

typedef enum { SHOW_COUNT, SHOW_TIME } Showing;

static const char *show(Arena *arena, const json_t *value, Showing showing) {
    if (json_is_string(value))
        return arena_strdup(arena, json_string_value(value));
    if (showing == SHOW_COUNT && json_is_integer(value))
        return arena_printf(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    const double LONGEST = 1e15;
    if (showing == SHOW_TIME && json_number_value(value) > 0 && json_number_value(value) < LONGEST)
        return estimate_time(arena, json_number_value(value));
    return "-";
}

static const char *describe_change(Arena *arena, double before, double now, Showing showing) {
    const double NOISE = 1e-6; // JSON keeps seven digits
    const double SLIGHT = 0.01;
    const double LARGEST_RATIO = 1e15;
    if (before <= 0 || now <= 0 || now / before > LARGEST_RATIO || before / now > LARGEST_RATIO)
        return "";
    if (now > before * (1 - NOISE) && now < before * (1 + NOISE))
        return "same";
    if (now > before * (1 - SLIGHT) && now < before * (1 + SLIGHT))
        return "about the same";
    if (now < before)
        return arena_printf(arena, "%sx %s", estimate_number(arena, before / now),
                            showing == SHOW_TIME ? "faster" : "fewer");
    return arena_printf(arena, "%sx %s", estimate_number(arena, now / before),
                        showing == SHOW_TIME ? "slower" : "more");
}

static void add_values(Comparing *c, const char *label, const json_t *before, const json_t *now, Showing showing) {
    bool is_text = json_is_string(before) || json_is_string(now);
    if (!is_text && json_number_value(before) == 0 && json_number_value(now) == 0)
        return;
    BaselineRow row = {label, .before = show(c->arena, before, showing), .now = show(c->arena, now, showing)};
    row.change = describe_change(c->arena, json_number_value(before), json_number_value(now), showing);
    row.has_changed = strcmp(row.before, row.now) != 0;
    VEC_PUSH(c->arena, &c->table.rows, row);
}

static void add_row(Comparing *c, const char *label, const char *key, Showing showing) {
    add_values(c, label, json_object_get(c->before, key), json_object_get(c->now, key), showing);
}

static void add_inner_row(Comparing *c, const char *label, const char *outer, const char *key, Showing showing) {
    add_values(c, label, json_object_get(json_object_get(c->before, outer), key),
               json_object_get(json_object_get(c->now, outer), key), showing);
}

/* ---- Tables ---- */

static const char *name_of(const json_t *kernel) {
    const char *name = json_string_value(json_object_get(kernel, "kernel"));
    return name ? name : "?";
}

static const char *title_of(Arena *arena, const json_t *before, const json_t *now) {
    if (!before)
        return arena_printf(arena, "%s, which the baseline does not have", name_of(now));
    if (!now)
        return arena_printf(arena, "%s, which only the baseline has", name_of(before));
    if (strcmp(name_of(before), name_of(now)) == 0)
        return arena_strdup(arena, name_of(now));
    return arena_printf(arena, "%s, beside %s", name_of(now), name_of(before));
}

/* 0 for a key that it lacks, and for a number that no run could have written. */
static double amount_of(const json_t *kernel, const char *key) {
    const double SMALLEST = 1e-4;
    const double LARGEST = 1e15;
    double amount = json_number_value(json_object_get(kernel, key));
    return amount > SMALLEST && amount < LARGEST ? amount : 0;
}

static Workload workload_of(const json_t *kernel) {
    return (Workload){
        .flops = amount_of(kernel, "flops"),
        .l2_bytes = (amount_of(kernel, "l2_hits") + amount_of(kernel, "l2_misses")) * MINICU_SECTOR_BYTES,
        .dram_bytes = amount_of(kernel, "dram_bytes_read") + amount_of(kernel, "dram_bytes_written"),
        .milliseconds = amount_of(kernel, "estimated_ms"),
    };
}

static BaselineTable compare_kernels(Arena *arena, const json_t *before, const json_t *now) {
    Comparing c = {arena, before, now, {.title = title_of(arena, before, now), .earlier = workload_of(before)}};
    add_row(&c, "estimated time", "estimated_ms", SHOW_TIME);
    add_row(&c, "estimated for", "gpu_model", SHOW_COUNT);
    add_row(&c, "bound by", "bound_by", SHOW_COUNT);
    add_row(&c, "launches", "launches", SHOW_COUNT);
    add_row(&c, "registers", "registers", SHOW_COUNT);
    add_row(&c, "warps on an SM", "resident_warps", SHOW_COUNT);
    add_row(&c, "flops", "flops", SHOW_COUNT);
    for (const Column *column = counts_columns; column < counts_columns + COLUMN_COUNT; column++) {
        char *label = arena_strdup(arena, column->key);
        for (char *gap = label; (gap = strchr(gap, '_'));)
            *gap = ' ';
        add_row(&c, label, column->key, SHOW_COUNT);
    }
    return c.table;
}

static BaselineTable compare_programs(Arena *arena, const json_t *before, const json_t *now) {
    Comparing c = {arena, before, now, {.title = "the whole run"}};
    add_row(&c, "estimated time of kernels", "estimated_ms", SHOW_TIME);
    add_inner_row(&c, "until all work has ended", "estimate", "end_ms", SHOW_TIME);
    return c.table;
}

/* Removes the kernel of that name from the list. The caller owns the result, which may be NULL. */
static json_t *take_kernel(json_t *kernels, const char *name) {
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        json_t *kernel = json_array_get(kernels, i);
        if (!name || strcmp(name_of(kernel), name) == 0) {
            json_incref(kernel);
            json_array_remove(kernels, i);
            return kernel;
        }
    }
    return NULL;
}

/* Kernels go together by name. A tuned kernel often has a new one, so the rest go together in their order. */
static void compare_lists(Arena *arena, json_t *earlier, const json_t *current, BaselineTables *tables) {
    size_t count = json_array_size(current);
    json_t **partners = arena_alloc_array(arena, count + 1, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        partners[i] = take_kernel(earlier, name_of(json_array_get(current, i)));
    for (size_t i = 0; i < count; i++) {
        json_t *partner = partners[i] ? partners[i] : take_kernel(earlier, NULL);
        BaselineTable table = compare_kernels(arena, partner, json_array_get(current, i));
        VEC_PUSH(arena, tables, table);
        json_decref(partner);
    }
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        BaselineTable table = compare_kernels(arena, json_array_get(earlier, i), NULL);
        VEC_PUSH(arena, tables, table);
    }
}

BaselineTables baseline_compare(Arena *arena, const Report *report) {
    BaselineTables tables = {0};
    if (!report->baseline)
        return tables;
    json_t *before = json_loads(report->baseline, 0, NULL);
    json_t *now = json_object();
    report_add_profile_json(now, report->context);

    compare_lists(arena, json_object_get(before, "kernels"), json_object_get(now, "kernels"), &tables);
    BaselineTable whole = compare_programs(arena, before, now);
    if (report->is_program && whole.rows.count > 0)
        VEC_PUSH(arena, &tables, whole);
    json_decref(before);
    json_decref(now);
    return tables;
}

static void add_cell(Text *out, const char *value) {
    enum { WIDTH = 14 };
    size_t length = strlen(value);
    text_printf(out, " %*s", length < WIDTH ? (int)(WIDTH - length) : 0, "");
    counts_add_clipped(out, value, WIDTH);
}

void report_print_baseline(FILE *out, const Report *report) {
    Arena arena = {0};
    Text text = {.arena = &arena};
    BaselineTables tables = baseline_compare(&arena, report);
    for (size_t t = 0; t < tables.count; t++) {
        const BaselineTable *table = &tables.items[t];
        text_add(&text, "\nchanges in ");
        counts_add_clipped(&text, table->title, SIZE_MAX);
        text_printf(&text, "\n  %-26s %14s %14s\n", "", "baseline", "now");
        for (size_t i = 0; i < table->rows.count; i++) {
            const BaselineRow *row = &table->rows.items[i];
            text_printf(&text, "  %-26s", row->label);
            add_cell(&text, row->before);
            add_cell(&text, row->now);
            text_printf(&text, "%s%s\n", *row->change ? "  " : "", row->change);
        }
    }
    fputs(text_string(&text), out);
    arena_release(&arena);
}
