/* Traces and watches as text and as JSON. */
#include "report/history.h"

#include "report/json.h"
#include "support/excerpt.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_LINE = 100, DEEPEST_INDENT = 20 };

void history_add_thread(Text *out, const MinicuStep *step) {
    text_printf(out, "thread (%u,%u,%u) of block (%u,%u,%u)", step->thread.x, step->thread.y, step->thread.z,
                step->block.x, step->block.y, step->block.z);
}

static void add_values(Text *out, const MinicuStep *step) {
    for (size_t i = 0; i < step->value_count; i++)
        text_printf(out, "%s%s = %s", i > 0 ? ", " : "", step->values[i].name, step->values[i].value);
}

static const char *verb_of(MinicuStepKind kind) {
    switch (kind) {
    case MINICU_STEP_LINE: return "runs";
    case MINICU_STEP_START: return "starts with";
    case MINICU_STEP_READ: return "reads";
    case MINICU_STEP_WRITE: return "writes";
    case MINICU_STEP_UPDATE: return "atomically makes";
    }
    UNREACHABLE();
}

void history_add_access(Text *out, const MinicuStep *step) {
    if (step->kind == MINICU_STEP_START)
        text_printf(out, "kernel '%s'", step->kernel);
    else if (step->kernel)
        history_add_thread(out, step);
    else
        text_add(out, step->note ? step->note : "the host");
    text_printf(out, " %s ", verb_of(step->kind));
    add_values(out, step);
}

void history_add_outcome(Text *out, const MinicuStep *step) {
    add_values(out, step);
    if (step->note)
        text_printf(out, "%s%s", step->value_count > 0 ? "; " : "", step->note);
}

/* ---- Text ---- */

static void add_place(Text *out, MinicuPlace place) {
    if (place.file)
        text_printf(out, "%s:%u: ", place.file, place.line);
}

/* Without its indentation, and with nothing in it that a terminal would obey. */
static void add_source_line(Text *out, ReportSources *sources, MinicuPlace place) {
    const char *text = report_sources_text(sources, place.file);
    const char *line = text ? excerpt_find_line(text, place.line) : NULL;
    if (!line)
        return;
    line += strspn(line, " \t");
    size_t length = strcspn(line, "\n");
    size_t shown = length < LONGEST_LINE ? length : LONGEST_LINE;
    while (shown > 0 && (line[shown] & 0xc0) == 0x80)
        shown--;
    for (size_t i = 0; i < shown; i++)
        text_add_char(out, (unsigned char)line[i] < ' ' ? ' ' : line[i]);
    text_add(out, shown < length ? "..." : "");
}

static void add_trace_step(Text *out, ReportSources *sources, const MinicuStep *step, const MinicuStep *before) {
    if (!before || before->launch != step->launch) {
        text_add(out, "trace: ");
        history_add_thread(out, step);
        text_printf(out, " in kernel '%s', launch %" PRIu64 "\n", step->kernel, step->launch);
    }
    add_place(out, step->place);
    text_printf(out, "%*s", 2 * (int)(step->depth < DEEPEST_INDENT ? step->depth : DEEPEST_INDENT), "");
    add_source_line(out, sources, step->place);
    text_add(out, step->value_count > 0 || step->note ? "  => " : "");
    history_add_outcome(out, step);
}

static void add_watch_step(Text *out, ReportSources *sources, const MinicuStep *step, const MinicuStep *before) {
    (void)sources;
    if (step->kernel && (!before || !before->kernel || before->launch != step->launch))
        text_printf(out, "watch: kernel '%s', launch %" PRIu64 "\n", step->kernel, step->launch);
    add_place(out, step->place);
    history_add_access(out, step);
}

typedef struct Printer {
    const char *name;
    void (*add_step)(Text *out, ReportSources *sources, const MinicuStep *step, const MinicuStep *before);
    const MinicuHistory *history;
    HistoryCursor *cursor;
} Printer;

static void print_new_steps(FILE *out, ReportSources *sources, uint64_t limit, Printer printer) {
    const MinicuHistory *history = printer.history;
    HistoryCursor *cursor = printer.cursor;
    if (!history || cursor->is_finished || (cursor->steps == history->step_count && !history->is_cut))
        return;
    Arena arena = {0};
    Text text = {.arena = &arena};
    size_t length = 0; // of the steps that fit
    for (; cursor->steps < history->step_count && !cursor->is_finished; cursor->steps++) {
        const MinicuStep *before = cursor->steps > 0 ? history->steps[cursor->steps - 1] : NULL;
        printer.add_step(&text, sources, history->steps[cursor->steps], before);
        text_add_char(&text, '\n');
        cursor->is_finished = cursor->bytes + text.length > limit;
        if (!cursor->is_finished)
            length = text.length;
    }
    cursor->bytes += length;
    cursor->is_finished |= history->is_cut;
    fflush(stdout);
    fwrite(text_string(&text), 1, length, out);
    if (cursor->is_finished)
        fprintf(out, "%s: the rest is left out, past the limit of --max-output (%" PRIu64 " bytes)\n", printer.name,
                limit);
    arena_release(&arena);
}

void history_print(FILE *out, ReportSources *sources, MinicuContext *context, HistoryCursors *cursors) {
    const MinicuOptions *options = minicu_options(context);
    if (options->trace)
        print_new_steps(out, sources, options->max_output,
                        (Printer){"trace", add_trace_step, minicu_trace(context), &cursors->trace});
    if (options->watch)
        print_new_steps(out, sources, options->max_output,
                        (Printer){"watch", add_watch_step, minicu_watch(context), &cursors->watch});
}

const char *history_problem(MinicuContext *context) {
    const MinicuHistory *trace = minicu_trace(context);
    const MinicuHistory *watch = minicu_watch(context);
    if (trace && trace->problem)
        return trace->problem;
    return watch ? watch->problem : NULL;
}

/* ---- JSON ---- */

static const char *key_of(MinicuStepKind kind) {
    switch (kind) {
    case MINICU_STEP_LINE: return "line";
    case MINICU_STEP_START: return "start";
    case MINICU_STEP_READ: return "read";
    case MINICU_STEP_WRITE: return "write";
    case MINICU_STEP_UPDATE: return "atomic";
    }
    UNREACHABLE();
}

static json_t *step_as_json(const MinicuStep *step) {
    json_t *values = json_array();
    for (size_t i = 0; i < step->value_count; i++)
        json_array_append_new(values, json_pack("{soso}", "name", report_json_string(step->values[i].name), "value",
                                                report_json_string(step->values[i].value)));
    json_t *json = json_object();
    json_object_set_new(json, "kind", json_string(key_of(step->kind)));
    json_object_set_new(json, "launch", report_json_count(step->launch));
    json_object_set_new(json, "kernel", report_json_string(step->kernel));
    if (step->kernel && step->kind != MINICU_STEP_START) {
        json_object_set_new(json, "thread", report_json_dim3(step->thread));
        json_object_set_new(json, "block", report_json_dim3(step->block));
    }
    json_object_set_new(json, "file", report_json_string(step->place.file ? step->place.file : ""));
    json_object_set_new(json, "line", report_json_count(step->place.line));
    if (step->kind == MINICU_STEP_LINE)
        json_object_set_new(json, "depth", report_json_count(step->depth));
    json_object_set_new(json, "values", values);
    if (step->note)
        json_object_set_new(json, "note", report_json_string(step->note));
    return json;
}

static void set_history(json_t *report, const char *key, const char *cut_key, const MinicuHistory *history) {
    if (!history)
        return;
    json_t *steps = json_array();
    for (size_t i = 0; i < history->step_count; i++)
        json_array_append_new(steps, step_as_json(history->steps[i]));
    json_object_set_new(report, key, steps);
    json_object_set_new(report, cut_key, json_boolean(history->is_cut));
}

void history_add_json(json_t *report, MinicuContext *context) {
    set_history(report, "trace", "trace_truncated", minicu_trace(context));
    set_history(report, "watch", "watch_truncated", minicu_watch(context));
}
