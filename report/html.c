/* The HTML report: its frame, its findings and its kernels. */
#include "report/html.h"

#include "report/charts/charts.h"
#include "report/counts.h"
#include "report/profile.h"
#include "support/file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

void html_add_bytes(Page *page, const char *bytes, size_t length) {
    for (const char *at = bytes; at < bytes + length; at++) {
        if (*at && strchr("&<>\"'", *at))
            text_printf(&page->out, "&#%d;", *at);
        else if ((unsigned char)*at < ' ' && *at != '\t' && *at != '\n')
            text_add(&page->out, "&#xfffd;");
        else
            text_add_char(&page->out, *at);
    }
}

void html_add_text(Page *page, const char *text) {
    html_add_bytes(page, text, strlen(text));
}

static void add_element(Page *page, const char *tag, const char *class, const char *text) {
    text_printf(&page->out, "<%s class=\"%s\">", tag, class);
    html_add_text(page, text);
    text_printf(&page->out, "</%s>\n", tag);
}

void html_add_link(Page *page, MinicuPlace place, Mark mark) {
    const MarkedFile *file = html_mark(page, place, mark);
    if (!file)
        return;
    text_printf(&page->out, "<a class=\"place\" href=\"#f%zu-%u\">", file->index, place.line);
    html_add_text(page, place.file);
    text_printf(&page->out, ":%u</a> ", place.line);
}

static void add_header(Page *page) {
    const Report *report = page->report;
    const char *title = report->title ? report->title : "minicu";
    text_add(&page->out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    html_add_text(page, title);
    text_printf(&page->out, " - minicu report</title>\n<style>\n%s</style>\n</head>\n<body>\n<header>\n",
                (const char *)html_style);
    add_element(page, "h1", "title", title);
    add_element(page, "span", report->status == REPORT_OK ? "status ok" : "status bad",
                report_status_name(report->status));
    if (report->device)
        add_element(page, "span", "quiet",
                    arena_printf(page->out.arena, "on %s (%s)", report->device->id, report->device->name));
    text_add(&page->out, "</header>\n");
    if (report->message)
        add_element(page, "p", "card error message", report->message);
}

static void add_comparisons(Page *page, const char *against, const ReportComparison *comparisons, size_t count) {
    Arena *arena = page->out.arena;
    for (const ReportComparison *c = comparisons; count > 0; c++, count--) {
        const char *outcome = arena_printf(arena, "%s agrees with %s", c->name, against);
        if (c->length != c->wanted_length)
            outcome = arena_printf(arena, "%s has %" PRIu64 " elements, but %s has %" PRIu64, c->name, c->length,
                                   against, c->wanted_length);
        else if (c->mismatches > 0)
            outcome = arena_printf(arena,
                                   "%s differs from %s in %" PRIu64 " of %" PRIu64 " elements, first at index %" PRIu64,
                                   c->name, against, c->mismatches, c->length, c->first);
        add_element(page, "p", c->length == c->wanted_length && c->mismatches == 0 ? "card ok" : "card error", outcome);
    }
}

static void add_finding(Page *page, const MinicuFinding *finding, size_t index) {
    const char *severity = finding->severity == MINICU_SEVERITY_ERROR ? "error" : "warning";
    text_printf(&page->out, "<div class=\"card finding %s\" id=\"finding-%zu\">\n<p>", severity, index);
    html_add_link(page, finding->place, (Mark){.finding = finding, .finding_index = index});
    text_printf(&page->out, "<b>%s: %s</b>", severity, minicu_finding_kind_name(finding->kind));
    if (finding->count > 1)
        text_printf(&page->out, " <span class=\"quiet\">%" PRIu64 " times</span>", finding->count);
    text_add(&page->out, "</p>\n");
    add_element(page, "p", "message", finding->message);
    for (size_t i = 0; i < finding->related_count; i++) {
        const MinicuNote *note = &finding->related[i];
        text_add(&page->out, "<p class=\"quiet\">");
        html_add_link(page, note->place, (Mark){.finding = finding, .finding_index = index, .note = note});
        html_add_text(page, note->message ? note->message : "");
        text_add(&page->out, "</p>\n");
    }
    if (finding->help)
        add_element(page, "p", "help", finding->help);
    text_add(&page->out, "</div>\n");
}

static void add_findings(Page *page) {
    MinicuContext *context = page->report->context;
    if (minicu_finding(context, 0))
        text_add(&page->out, "<h2>Findings</h2>\n");
    else if (page->report->status == REPORT_OK)
        add_element(page, "p", "card ok",
                    minicu_options(context)->check
                        ? "No findings."
                        : "No findings. Races and uninitialised reads are looked for only under --check.");
    for (size_t i = 0; minicu_finding(context, i); i++)
        add_finding(page, minicu_finding(context, i), i);
}

static void add_traffic(Page *page, const MinicuCounts *counts) {
    text_add(&page->out, "<table class=\"traffic\">\n<tr><th>memory<th>requests<th>bytes read<th>bytes written"
                         "<th colspan=\"2\">served as<th>ideal\n");
    for (MinicuTrafficKind memory = 0; memory < MINICU_TRAFFIC_COUNT; memory++) {
        const MinicuTraffic *traffic = &counts->traffic[memory];
        text_printf(&page->out,
                    "<tr%s><th>%s<td>%" PRIu64 "<td>%" PRIu64 "<td>%" PRIu64 "<td>%" PRIu64
                    "<td class=\"unit\">%s<td>%" PRIu64 "\n",
                    traffic->requests ? "" : " class=\"quiet\"", counts_memory_name(memory), traffic->requests,
                    traffic->bytes_read, traffic->bytes_written, traffic->transactions, counts_transaction_name(memory),
                    traffic->ideal_transactions);
    }
    text_add(&page->out, "</table>\n");
}

static void add_kernel(Page *page, const MinicuKernelProfile *kernel) {
    add_element(page, "h2", "kernel", arena_printf(page->out.arena, "Profile of %s", kernel->name));
    charts_add_kernel(page, kernel);
    text_add(&page->out, "<div class=\"card totals\">\n<ul>\n");
    const char *summary = counts_summary(page->out.arena, kernel, minicu_options(page->report->context));
    for (const char *end; (end = strchr(summary, '\n')); summary = end + 1) {
        text_add(&page->out, "<li>");
        html_add_bytes(page, summary, (size_t)(end + 1 - summary));
    }
    text_add(&page->out, "</ul>\n");
    add_traffic(page, &kernel->counts);
    text_add(&page->out, "</div>\n");
    for (const MinicuLineProfile *line = kernel->lines; line < kernel->lines + kernel->line_count; line++)
        html_mark(page, (MinicuPlace){line->file, line->line, 0}, (Mark){.profile = line});

    RankedAdvice ranked[MAX_RANKED_ADVICE];
    size_t count = counts_rank_advice(kernel, ranked);
    for (size_t i = 0; i < count; i++) {
        text_add(&page->out, "<p class=\"card advice\">");
        html_add_link(page, (MinicuPlace){ranked[i].line->file, ranked[i].line->line, 0}, (Mark){0});
        html_add_text(page, ranked[i].advice->message);
        text_add(&page->out, "</p>\n");
    }
}

bool report_write_html(const Report *report, const char *path) {
    Arena arena = {0};
    Page page = {.out = {.arena = &arena}, .report = report, .profile = minicu_profile(report->context)};
    add_header(&page);
    add_comparisons(&page, "what was expected", report->expected, report->expected_count);
    add_comparisons(&page, "the other device's", report->compared, report->compared_count);
    add_findings(&page);
    if (report->is_program) // a single kernel's estimate comes before the charts that explain it
        charts_add_run(&page);
    for (size_t i = 0; page.profile && i < page.profile->kernel_count; i++)
        add_kernel(&page, &page.profile->kernels[i]);
    if (!report->is_program)
        charts_add_run(&page);
    html_add_history(&page);
    html_add_sources(&page);
    text_printf(&page.out, "<script>\n%s</script>\n</body>\n</html>\n", (const char *)html_script);

    bool is_written = file_write(path, page.out.bytes, page.out.length);
    int error = errno;
    arena_release(&arena);
    errno = error;
    return is_written;
}
