/* The memory hierarchy as boxes, with the bytes that pass between them.
 *
 *     threads -+- L1 -- L2 -- DRAM
 *              +- shared memory
 *              +- constant memory */
#include "report/charts/charts.h"

enum { BOX_WIDTH = 126, BOX_HEIGHT = 58, LINK_WIDTH = 112, ROW_GAP = 10, COLUMNS = 4, ROWS = 3, TEXT_LINE = 16 };

/* A memory, and the link on its left. */
typedef struct {
    MinicuBound bound;
    int column, row;
    uint64_t read, written; // bytes
    uint64_t hits, misses;  // of a cache
} Level;

static void add_label(Page *page, const char *class, int x, int y, const char *text) {
    text_printf(&page->out, "<text class=\"%s\" x=\"%d\" y=\"%d\">%s</text>", class, x, y, text);
}

/* What is read flows left, above what is written. */
static void add_flow(Page *page, int right, int middle, uint64_t bytes, bool is_read) {
    enum { APART = 5, HEAD = 7, TEXT_APART = 16 };
    int left = right - LINK_WIDTH;
    int side = is_read ? -1 : 1;
    int y = middle + side * APART;
    int tail = is_read ? right : left;
    int tip = is_read ? left : right;
    text_printf(&page->out, "<path class=\"flow%s\" d=\"M%d %dH%dl%d %d\"/>", bytes ? "" : " idle", tail, y, tip,
                -side * HEAD, side * (HEAD - 2));

    Arena *arena = page->out.arena;
    const char *text = arena_printf(arena, "%s %s", estimate_bytes(arena, (double)bytes), is_read ? "read" : "written");
    add_label(page, bytes ? "" : "idle", left + LINK_WIDTH / 2, middle + side * TEXT_APART, text);
}

/* The box fills up as far as the memory is busy. */
static void add_level(Page *page, const MinicuEstimate *estimate, Level level) {
    Arena *arena = page->out.arena;
    int x = level.column * (BOX_WIDTH + LINK_WIDTH);
    int y = level.row * (BOX_HEIGHT + ROW_GAP);
    int middle = y + BOX_HEIGHT / 2;
    unsigned busy = estimate_percent(estimate, level.bound);
    text_printf(&page->out, "<g class=\"%s%s\">", minicu_bound_name(level.bound),
                level.bound == estimate->bound ? " bound" : "");
    add_flow(page, x, middle, level.read, true);
    if (level.bound != MINICU_BOUND_CONSTANT)
        add_flow(page, x, middle, level.written, false);

    const char *box = arena_printf(arena, "x=\"%d\" y=\"%d\" height=\"%d\"", x, y, BOX_HEIGHT);
    text_printf(&page->out, "<rect class=\"busy\" %s width=\"%u\"/>", box, BOX_WIDTH * busy / 100);
    text_printf(&page->out, "<rect %s width=\"%d\"/>", box, BOX_WIDTH);

    int centre = x + BOX_WIDTH / 2;
    add_label(page, "name", centre, middle - TEXT_LINE, estimate_bound_title(level.bound));
    add_label(page, "", centre, middle, arena_printf(arena, "%u%% busy", busy));
    if (level.hits + level.misses > 0)
        add_label(page, "", centre, middle + TEXT_LINE,
                  arena_printf(arena, "%u%% hits", estimate_hit_percent(level.hits, level.misses)));
    text_add(&page->out, "</g>\n");
}

void charts_add_hierarchy(Page *page, const MinicuKernelProfile *kernel) {
    const MinicuCounts *counts = &kernel->counts;
    const MinicuTraffic *global = &counts->traffic[MINICU_TRAFFIC_GLOBAL];
    const MinicuTraffic *local = &counts->traffic[MINICU_TRAFFIC_LOCAL];
    const MinicuTraffic *texture = &counts->traffic[MINICU_TRAFFIC_TEXTURE];
    const MinicuTraffic *shared = &counts->traffic[MINICU_TRAFFIC_SHARED];
    const MinicuTraffic *constant = &counts->traffic[MINICU_TRAFFIC_CONSTANT];
    uint64_t l2_read = counts->l1_misses * MINICU_SECTOR_BYTES;
    const Level levels[] = {
        {MINICU_BOUND_L1, 1, 0, global->bytes_read + local->bytes_read + texture->bytes_read,
         global->bytes_written + local->bytes_written, counts->l1_hits, counts->l1_misses},
        {MINICU_BOUND_L2, 2, 0, l2_read, estimate_l2_bytes(counts) - l2_read, counts->l2_hits, counts->l2_misses},
        {MINICU_BOUND_DRAM, 3, 0, counts->dram_bytes_read, counts->dram_bytes_written, 0, 0},
        {MINICU_BOUND_SHARED, 1, 1, shared->bytes_read, shared->bytes_written, 0, 0},
        {MINICU_BOUND_CONSTANT, 1, 2, constant->bytes_read, 0, 0, 0},
    };

    int width = COLUMNS * (BOX_WIDTH + LINK_WIDTH) - LINK_WIDTH;
    int height = ROWS * (BOX_HEIGHT + ROW_GAP) - ROW_GAP;
    text_printf(&page->out, "<figure class=\"hierarchy\"><figcaption>The memory hierarchy%s</figcaption>\n",
                kernel->launches > 1 ? ", with the traffic of all launches" : "");
    text_printf(&page->out, "<svg class=\"chart\" viewBox=\"-1 -1 %d %d\"><rect width=\"%d\" height=\"%d\"/>",
                width + 2, height + 2, BOX_WIDTH, height);
    add_label(page, "name", BOX_WIDTH / 2, height / 2, "threads");
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        add_level(page, kernel->longest, levels[i]);
    text_add(&page->out, "</svg></figure>\n");
}
