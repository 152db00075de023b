/* The timeline: a lane for each stream, a bar for each kernel and copy, and a table of their sums. */
#include "report/charts/charts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A bar's start and length are in these parts of the whole. */
enum { PARTS = 10000000 };

/* By lane, and then by time. */
static int compare_activities(const void *left, const void *right) {
    const MinicuActivity *a = left;
    const MinicuActivity *b = right;
    if (a->device != b->device)
        return a->device - b->device;
    if (a->stream != b->stream)
        return a->stream < b->stream ? -1 : 1;
    return (a->start_milliseconds > b->start_milliseconds) - (a->start_milliseconds < b->start_milliseconds);
}

/* A kernel has the colour that it has in the roofline. */
static const char *class_of(Page *page, MinicuActivityKind kind, const char *name) {
    for (size_t i = 0; kind == MINICU_ACTIVITY_KERNEL && i < page->profile->kernel_count; i++) {
        if (strcmp(page->profile->kernels[i].name, name) == 0)
            return arena_printf(page->out.arena, "c%zu", i % CHARTS_COLOURS);
    }
    return estimate_activity_kind_name(kind);
}

static void open_lane(Page *page, const MinicuActivity *first) {
    text_add(&page->out, "<div class=\"stream\"><span>");
    if (first->device > 0)
        text_printf(&page->out, "device %d, ", first->device);
    if (first->stream == 0)
        text_add(&page->out, "default stream");
    else
        text_printf(&page->out, "stream %" PRIu64, first->stream);
    text_add(&page->out, "</span><div>\n");
}

static void add_bar(Page *page, const MinicuActivity *activity, double end) {
    Text *out = &page->out;
    text_printf(out, "<i class=\"%s\" style=\"--start:%ld;--length:%ld\" title=\"",
                class_of(page, activity->kind, activity->name), lround(activity->start_milliseconds / end * PARTS),
                lround(activity->milliseconds / end * PARTS));
    html_add_text(page, activity->name);
    if (activity->bytes > 0)
        text_printf(out, ", %s", estimate_bytes(out->arena, (double)activity->bytes));
    text_printf(out, ": %s, from %s\"></i>\n", estimate_time(out->arena, activity->milliseconds),
                estimate_time(out->arena, activity->start_milliseconds));
}

static void add_lanes(Page *page, const MinicuTimeline *timeline) {
    size_t count = timeline->activity_count;
    MinicuActivity *sorted = arena_copy(page->out.arena, timeline->activities, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_activities);
    double end = 0;
    for (size_t i = 0; i < count; i++)
        end = fmax(end, sorted[i].start_milliseconds + sorted[i].milliseconds);

    text_printf(&page->out, "<div class=\"scroller\" tabindex=\"0\"><div class=\"streams\" data-ns=\"%lld\">\n",
                llround(end * 1e6));
    for (size_t i = 0; i < count;) {
        const MinicuActivity *first = &sorted[i];
        open_lane(page, first);
        for (; i < count && sorted[i].device == first->device && sorted[i].stream == first->stream; i++)
            add_bar(page, &sorted[i], end);
        text_add(&page->out, "</div></div>\n");
    }
    text_add(&page->out, "<div class=\"stream ticks\"><span>ms</span><div></div></div></div></div>\n");
}

static void add_totals(Page *page, const MinicuTimeline *timeline) {
    Text *out = &page->out;
    text_add(out, "<table class=\"figures legend\">\n<tr><th><th>time<th>calls<th>mean<th>bytes\n");
    for (size_t i = 0; i < timeline->total_count; i++) {
        const MinicuActivityTotal *total = &timeline->totals[i];
        text_printf(out, "<tr><th class=\"%s\">", class_of(page, total->kind, total->name));
        html_add_text(page, total->name);
        text_printf(out, "<td>%s<td>%" PRIu64 "<td>%s<td>%s\n", estimate_time(out->arena, total->milliseconds),
                    total->count, estimate_time(out->arena, total->milliseconds / (double)total->count),
                    total->bytes ? estimate_bytes(out->arena, (double)total->bytes) : "");
    }
    text_add(out, "</table>\n");
}

void charts_add_timeline(Page *page) {
    const MinicuTimeline *timeline = page->profile->timeline;
    if (timeline->activity_count == 0)
        return;
    Text *out = &page->out;
    text_printf(out, "<section id=\"timeline\"><h2>Estimated timeline of streams: %s</h2>\n",
                estimate_time(out->arena, timeline->milliseconds));
    if (!page->report->is_program)
        text_add(out, "<p class=\"quiet\">The copies and fills are minicurun's, of the kernel's arguments.</p>\n");
    if (timeline->activity_count == MINICU_MAX_LAUNCH_RECORDS)
        text_printf(out, "<p class=\"quiet\">Only the first %d are drawn.</p>\n", MINICU_MAX_LAUNCH_RECORDS);
    text_add(out, "<label class=\"quiet\">Zoom <input type=\"range\" min=\"0\" max=\"12\" value=\"0\"></label>\n");
    add_lanes(page, timeline);
    add_totals(page, timeline);
    text_printf(out, "<script>\n%s</script></section>\n", (const char *)charts_timeline_script);
}
