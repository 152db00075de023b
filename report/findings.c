/* Findings as a compiler would print them: a heading, the source line with a caret, and notes. */
#include "report/report.h"
#include "support/excerpt.h"

#include <inttypes.h>

typedef struct Printer {
    Text text;
    ReportSources *sources;
    bool color;
} Printer;

static void add_heading(Printer *p, MinicuPlace place, Severity severity, const char *message) {
    excerpt_heading(&p->text, p->color, place.file ? place.file : "minicu", place.line, place.column, severity,
                    message);
}

static void add_source_line(Printer *p, MinicuPlace place) {
    const char *text = place.line ? report_sources_text(p->sources, place.file) : NULL;
    const char *line = text ? excerpt_find_line(text, place.line) : NULL;
    if (line)
        excerpt_line(&p->text, p->color, line, place.line, place.column, 1);
}

void report_print_finding(FILE *out, ReportSources *sources, const MinicuFinding *finding) {
    Arena arena = {0};
    Printer p = {.text = {.arena = &arena}, .sources = sources, .color = excerpt_wants_color(out)};
    add_heading(&p, finding->place, finding->severity == MINICU_SEVERITY_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING,
                arena_printf(&arena, "%s [%s]", finding->message, minicu_finding_kind_name(finding->kind)));
    add_source_line(&p, finding->place);
    for (size_t i = 0; i < finding->related_count; i++) {
        const MinicuNote *note = &finding->related[i];
        add_heading(&p, note->place, SEVERITY_NOTE, note->message ? note->message : "see also here");
        add_source_line(&p, note->place);
    }
    if (finding->count > 1)
        text_printf(&p.text, "  this happened %" PRIu64 " times\n", finding->count);
    if (finding->help)
        text_printf(&p.text, "  help: %s\n", finding->help);
    fwrite(p.text.bytes, 1, p.text.length, out);
    arena_release(&arena);
}

size_t report_print_findings(FILE *out, ReportSources *sources, MinicuContext *context, size_t first) {
    for (const MinicuFinding *finding; (finding = minicu_finding(context, first)); first++)
        report_print_finding(out, sources, finding);
    return first;
}

ReportTally report_tally_findings(MinicuContext *context) {
    size_t errors = 0;
    size_t warnings = 0;
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(context, i)); i++) {
        errors += finding->severity == MINICU_SEVERITY_ERROR;
        warnings += finding->severity == MINICU_SEVERITY_WARNING;
    }
    ReportTally tally;
    int length = snprintf(tally.text, sizeof tally.text, "%zu error%s, %zu warning%s", errors, errors == 1 ? "" : "s",
                          warnings, warnings == 1 ? "" : "s");
    size_t allowed = minicu_allowed_count(context);
    if (allowed > 0)
        snprintf(tally.text + length, sizeof tally.text - (size_t)length, ", %zu allowed by comments", allowed);
    return tally;
}
