/* The page's table of watched accesses, and its trace, which stepper.js steps through beside the source. */
#include "report/history.h"
#include "report/html.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_STEPS_ON_PAGE = 20000, CONTEXT_LINES = 12 };

static size_t steps_shown(const MinicuHistory *history) {
    return history->step_count < MAX_STEPS_ON_PAGE ? history->step_count : MAX_STEPS_ON_PAGE;
}

static void add_remarks(Page *page, const MinicuHistory *history) {
    if (history->is_cut || steps_shown(history) < history->step_count)
        text_printf(&page->out, "<p class=\"quiet\">Only the first %zu steps are here.</p>\n", steps_shown(history));
    if (history->problem) {
        text_add(&page->out, "<p class=\"card warning\">");
        html_add_text(page, history->problem);
        text_add(&page->out, "</p>\n");
    }
}

static void add_watch(Page *page, const MinicuHistory *watch) {
    text_add(&page->out, "<h2>Watch</h2>\n<div class=\"card\" id=\"watch\"><table>\n");
    for (size_t i = 0; i < steps_shown(watch); i++) {
        const MinicuStep *step = watch->steps[i];
        const MarkedFile *file = html_mark(page, step->place, (Mark){0});
        text_printf(&page->out, "<tr%s><td class=\"quiet\">launch %" PRIu64 "<td>",
                    step->kind == MINICU_STEP_WRITE || step->kind == MINICU_STEP_UPDATE ? " class=\"write\"" : "",
                    step->launch);
        if (file) {
            text_printf(&page->out, "<a class=\"place\" href=\"#f%zu-%u\">", file->index, step->place.line);
            html_add_text(page, step->place.file);
            text_printf(&page->out, ":%u</a>", step->place.line);
        }
        Text access = {.arena = page->out.arena};
        history_add_access(&access, step);
        text_add(&page->out, "<td>");
        html_add_text(page, text_string(&access));
        text_add(&page->out, "\n");
    }
    text_add(&page->out, "</table></div>\n");
    add_remarks(page, watch);
}

/* ---- The trace ---- */

/* The lines of one file that the thread passes. */
typedef struct TracedFile {
    const char *name;
    size_t index;
    uint32_t first, last;
} TracedFile;

typedef VEC(TracedFile) TracedFiles;

static TracedFile *file_of(Arena *arena, TracedFiles *files, MinicuPlace place) {
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].name, place.file) == 0)
            return &files->items[i];
    TracedFile file = {place.file, files->count, place.line, place.line};
    VEC_PUSH(arena, files, file);
    return &files->items[files->count - 1];
}

static void add_step(Page *page, const MinicuStep *step, size_t file, bool starts_launch) {
    text_printf(&page->out, "<li data-at=\"t%zu-%u\" data-depth=\"%u\"", file, step->place.line, step->depth);
    if (starts_launch) {
        Text title = {.arena = page->out.arena};
        history_add_thread(&title, step);
        text_printf(&title, " in kernel '%s', launch %" PRIu64, step->kernel, step->launch);
        text_add(&page->out, " data-launch=\"");
        html_add_text(page, text_string(&title));
        text_add(&page->out, "\"");
    }
    text_printf(&page->out, "><small>%u</small>", step->place.line);
    for (size_t i = 0; i < step->value_count; i++) {
        text_add(&page->out, "<span><var>");
        html_add_text(page, step->values[i].name);
        text_add(&page->out, "</var> = <samp>");
        html_add_text(page, step->values[i].value);
        text_add(&page->out, "</samp></span>");
    }
    if (step->note) {
        text_add(&page->out, "<em>");
        html_add_text(page, step->note);
        text_add(&page->out, "</em>");
    }
    text_add(&page->out, "\n");
}

static void add_source(Page *page, const TracedFile *file) {
    const char *line = report_sources_text(page->report->sources, file->name);
    text_add(&page->out, "<table><caption>");
    html_add_text(page, file->name);
    text_add(&page->out, "</caption>\n");
    for (uint64_t number = 1; line && *line && number <= (uint64_t)file->last + CONTEXT_LINES; number++) {
        size_t length = strcspn(line, "\n");
        if (number + CONTEXT_LINES >= file->first) {
            text_printf(&page->out, "<tr id=\"t%zu-%" PRIu64 "\"><th>%" PRIu64 "<td><code>", file->index, number,
                        number);
            html_add_bytes(page, line, length);
            text_add(&page->out, "</code>\n");
        }
        line += length + (line[length] == '\n');
    }
    text_add(&page->out, "</table>\n");
}

static void add_trace(Page *page, const MinicuHistory *trace) {
    text_add(&page->out, "<h2>Trace</h2>\n");
    add_remarks(page, trace);
    if (trace->step_count == 0)
        return;
    text_add(&page->out, "<div id=\"trace\" tabindex=\"0\">\n<nav><button id=\"trace-back\">&#8592; Back</button>"
                         "<button id=\"trace-forward\">Forward &#8594;</button>"
                         "<input type=\"range\" id=\"trace-slider\" min=\"0\" value=\"0\" aria-label=\"step\">"
                         "<output id=\"trace-status\"></output></nav>\n<ol id=\"trace-steps\">\n");
    TracedFiles files = {0};
    for (size_t i = 0; i < steps_shown(trace); i++) {
        const MinicuStep *step = trace->steps[i];
        TracedFile *file = file_of(page->out.arena, &files, step->place);
        if (step->place.line < file->first)
            file->first = step->place.line;
        if (step->place.line > file->last)
            file->last = step->place.line;
        add_step(page, step, file->index, i == 0 || trace->steps[i - 1]->launch != step->launch);
    }
    text_add(&page->out, "</ol>\n<div id=\"trace-source\">\n");
    for (size_t i = 0; i < files.count; i++)
        add_source(page, &files.items[i]);
    text_printf(&page->out, "</div>\n<table id=\"trace-values\"></table>\n</div>\n<script>\n%s</script>\n",
                (const char *)html_stepper_script);
}

void html_add_history(Page *page) {
    const MinicuHistory *trace = minicu_trace(page->report->context);
    const MinicuHistory *watch = minicu_watch(page->report->context);
    if (trace || watch)
        text_printf(&page->out, "<style>\n%s</style>\n", (const char *)html_stepper_style);
    if (trace)
        add_trace(page, trace);
    if (watch)
        add_watch(page, watch);
}
