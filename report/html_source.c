/* The HTML report's listings: source lines with their counts, findings and accesses. */
#include "report/counts.h"
#include "report/html.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A listing shows the lines within this many of a mark, and so all of a file that has little else but its kernels. */
enum { CONTEXT_LINES = 20, MAX_LINE_BYTES = 400 };

const MarkedFile *html_mark(Page *page, MinicuPlace place, Mark mark) {
    if (!place.file || place.line == 0)
        return NULL;
    Arena *arena = page->out.arena;
    MarkedFile *file = map_get(&page->file_by_name, place.file);
    if (!file) {
        file = arena_alloc(arena, sizeof *file);
        *file = (MarkedFile){.name = place.file, .index = page->files.count};
        map_put(arena, &page->file_by_name, file->name, file);
        VEC_PUSH(arena, &page->files, file);
    }
    mark.line = place.line;
    mark.order = (uint32_t)file->marks.count;
    VEC_PUSH(arena, &file->marks, mark);
    return file;
}

static int compare_marks(const void *left, const void *right) {
    const Mark *a = left, *b = right;
    return a->line != b->line ? (a->line < b->line ? -1 : 1) : (a->order > b->order) - (a->order < b->order);
}

/* Marks from `first` to before `end`. */
typedef struct {
    const Mark *first, *end;
} Marks;

/* Over all kernels, for a line of a function that several call. */
static MinicuCounts sum_counts(Marks marks) {
    MinicuCounts sum = {0};
    for (const Mark *mark = marks.first; mark < marks.end; mark++)
        for (const Column *column = counts_columns; mark->profile && column < counts_columns + COLUMN_COUNT; column++) {
            uint64_t value = counts_value(&sum, column) + counts_value(&mark->profile->counts, column);
            memcpy((char *)&sum + column->offset, &value, sizeof value);
        }
    return sum;
}

static void add_headings(Page *page, const MinicuCounts *total) {
    text_add(&page->out, "<thead><tr><th><th class=\"code\">");
    for (const Column *column = counts_columns; column < counts_columns + COLUMN_COUNT; column++)
        if (counts_is_shown(total, column))
            text_printf(
                &page->out,
                "<th data-key=\"%s\"><button title=\"Shade the lines by this count\"><small>%s</small>%s</button>",
                column->key, column->group, column->title);
    text_add(&page->out, "</thead>\n");
}

static const char *request_kind_name(MinicuRequestKind kind) {
    switch (kind) {
    case MINICU_REQUEST_READ: return "read";
    case MINICU_REQUEST_WRITE: return "write";
    case MINICU_REQUEST_ATOMIC: return "atomic";
    }
    UNREACHABLE();
}

/* page.js draws the request from the button's data. An idle lane has no offset. */
static void add_request(Page *page, const MinicuRequest *request) {
    text_printf(&page->out,
                "<button class=\"access%s\" data-memory=\"%s\" data-size=\"%u\" data-cost=\"%u\" data-ideal=\"%u\" "
                "data-offsets=\"",
                request->transactions > request->ideal_transactions ? " wasteful" : "",
                counts_memory_name(request->memory), request->size, request->transactions, request->ideal_transactions);
    for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++) {
        text_add(&page->out, lane > 0 ? "," : "");
        if (request->lanes >> lane & 1)
            text_printf(&page->out, "%" PRIu64, request->offsets[lane]);
    }
    text_printf(&page->out, "\">%s ", request_kind_name(request->kind));
    html_add_text(page, request->variable);
    text_add(&page->out, "</button>");
}

/* A row of its own under the line, in which page.js also draws. */
static void add_remarks(Page *page, Marks marks) {
    text_printf(&page->out, "<tr class=\"remarks\"><th><td colspan=\"%d\">", COLUMN_COUNT + 1);
    for (const Mark *mark = marks.first; mark < marks.end; mark++) {
        if (mark->finding) {
            const char *severity = mark->finding->severity == MINICU_SEVERITY_ERROR ? "error" : "warning";
            const char *message = mark->note ? mark->note->message : mark->finding->message;
            text_printf(&page->out, "<a class=\"remark %s\" href=\"#finding-%zu\">", mark->note ? "note" : severity,
                        mark->finding_index);
            html_add_text(page, message ? message : "see the finding");
            text_add(&page->out, "</a>");
        }
        for (size_t i = 0; mark->profile && i < mark->profile->advice_count; i++) {
            text_add(&page->out, "<span class=\"remark advice\">");
            html_add_text(page, mark->profile->advice[i].message);
            text_add(&page->out, "</span>");
        }
    }
}

/* What is needed to list one file. */
typedef struct {
    Page *page;
    const MarkedFile *file;
    MinicuCounts total;
} Listing;

static void add_marks(const Listing *listing, Marks marks) {
    Page *page = listing->page;
    for (const Mark *mark = marks.first; mark < marks.end; mark++)
        for (size_t i = 0; mark->profile && i < mark->profile->request_count; i++)
            add_request(page, &mark->profile->requests[i]);

    MinicuCounts counts = sum_counts(marks);
    for (const Column *column = counts_columns; column < counts_columns + COLUMN_COUNT; column++)
        if (counts_is_shown(&listing->total, column))
            text_printf(&page->out, "<td>%s", counts_cell(page->out.arena, &counts, column));
    add_remarks(page, marks);
}

static void add_row(const Listing *listing, uint32_t line, const char *source, Marks marks) {
    Page *page = listing->page;
    size_t length = strcspn(source, "\n"), shown = length < MAX_LINE_BYTES ? length : MAX_LINE_BYTES;
    while (shown > 0 && (source[shown] & 0xc0) == 0x80)
        shown--;
    bool is_bare = marks.first == marks.end; // it has no counts, and so may take their room
    text_printf(&page->out, "<tr id=\"f%zu-%u\"><th>%u<td class=\"code\" colspan=\"%d\"><code>", listing->file->index,
                line, line, is_bare ? COLUMN_COUNT + 1 : 1);
    html_add_bytes(page, source, shown);
    text_add(&page->out, shown < length ? "&#8230;</code>" : "</code>");
    if (!is_bare)
        add_marks(listing, marks);
    text_add(&page->out, "\n");
}

static void add_rows(const Listing *listing, Marks all) {
    const char *source = report_sources_text(listing->page->report->sources, listing->file->name);
    uint64_t shown_until = 0, last_shown = 0;
    Marks here = {all.first, all.first};
    for (uint64_t line = 1; here.end < all.end || line <= shown_until; line++) {
        if (!source || !*source) { // the rest of the marks go beside empty lines
            if (here.end == all.end)
                break;
            line = here.end->line;
            source = "";
        }
        for (here.first = here.end; here.end < all.end && here.end->line == line; here.end++)
            shown_until = line + CONTEXT_LINES;
        if (line <= shown_until || (here.end < all.end && line + CONTEXT_LINES >= here.end->line)) {
            if (line > last_shown + 1)
                text_add(&listing->page->out, "<tr class=\"gap\"><th>&#8942;\n");
            add_row(listing, (uint32_t)line, source, here);
            last_shown = line;
        }
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
}

void html_add_sources(Page *page) {
    for (size_t i = 0; i < page->files.count; i++) {
        MarkedFile *file = page->files.items[i];
        qsort(file->marks.items, file->marks.count, sizeof(Mark), compare_marks);
        Marks all = {file->marks.items, file->marks.items + file->marks.count};
        Listing listing = {page, file, sum_counts(all)};
        text_add(&page->out, "<h2>");
        html_add_text(page, file->name);
        text_add(&page->out, "</h2>\n<div class=\"listing\"><table>\n");
        add_headings(page, &listing.total);
        text_add(&page->out, "<tbody>\n");
        add_rows(&listing, all);
        text_add(&page->out, "</tbody></table></div>\n");
    }
}
