/* The estimate's sentences and tables, and the order of the charts. */
#include "report/charts/charts.h"

static void add_cell(Page *page, const char *text) {
    text_add(&page->out, "<td>");
    html_add_text(page, text);
}

static void add_changes(Page *page, const BaselineTable *table) {
    text_add(&page->out, "<div class=\"card\"><table class=\"figures changes\">\n<caption>");
    html_add_text(page, table->title);
    text_add(&page->out, "</caption>\n<tr><th><th>baseline<th>now<th>\n");
    for (size_t i = 0; i < table->rows.count; i++) {
        const BaselineRow *row = &table->rows.items[i];
        text_printf(&page->out, "<tr class=\"%s\"><th>%s", row->has_changed ? "changed" : "quiet", row->label);
        add_cell(page, row->before);
        add_cell(page, row->now);
        add_cell(page, row->change);
        text_add_char(&page->out, '\n');
    }
    text_add(&page->out, "</table></div>\n");
}

void charts_add_run(Page *page) {
    if (!page->profile || !page->profile->timeline)
        return;
    Arena *arena = page->out.arena;
    text_printf(&page->out, "<style>\n%s</style>\n", (const char *)charts_style);
    text_printf(&page->out, "<p class=\"quiet\">%s</p>\n", estimate_caveat(arena, page->profile->timeline));

    BaselineTables baseline = baseline_compare(arena, page->report);
    text_add(&page->out, "<div class=\"abreast\">\n");
    charts_add_roofline(page, baseline);
    if (baseline.count > 0) {
        text_add(&page->out, "<section id=\"baseline\"><h2>Beside the baseline</h2>\n");
        for (size_t i = 0; i < baseline.count; i++)
            add_changes(page, &baseline.items[i]);
        text_add(&page->out, "</section>\n");
    }
    charts_add_timeline(page);
    text_add(&page->out, "</div>\n");
}

static void add_bounds(Page *page, const MinicuEstimate *estimate) {
    MinicuBound ranked[MINICU_BOUND_COUNT];
    size_t count = estimate_rank_bounds(estimate, ranked);
    text_add(&page->out, "<table class=\"figures bounds\">\n<caption>Each resource alone would take</caption>\n");
    for (size_t i = 0; i < count; i++) {
        unsigned percent = estimate_percent(estimate, ranked[i]);
        text_printf(&page->out, "<tr><th>%s<td>%s<td>%u%%<td><div class=\"bar%s\" style=\"width:%u%%\"></div>\n",
                    estimate_bound_title(ranked[i]), estimate_time(page->out.arena, estimate->alone[ranked[i]]),
                    percent, i == 0 ? " bound" : "", percent);
    }
    text_add(&page->out, "</table>\n");
}

void charts_add_kernel(Page *page, const MinicuKernelProfile *kernel) {
    const MinicuEstimate *estimate = kernel->longest;
    if (!estimate)
        return;
    text_printf(&page->out, "<div class=\"card advice estimate\"><p><b>Estimate%s:</b> ",
                kernel->launches > 1 ? " for its longest launch" : "");
    html_add_text(page, estimate_sentence(page->out.arena, page->profile->timeline, estimate));
    text_add(&page->out, "</p>\n");
    if (estimate->place.file) {
        text_add(&page->out, "<p class=\"quiet\">The line that costs most: ");
        html_add_link(page, estimate->place, (Mark){0});
        text_add(&page->out, "</p>\n");
    }
    text_add(&page->out, "<div class=\"abreast\">\n");
    add_bounds(page, estimate);
    charts_add_hierarchy(page, kernel);
    text_add(&page->out, "</div></div>\n");
}
