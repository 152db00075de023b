/* Shadow memory: its pages, and the splitting of their cells. */
#include "simulator/check/shadow.h"

enum { WIDEST_CELL = 32 };

struct Shadow {
    uint64_t page_count;
    uint32_t page_size;
    ShadowPage *pages[];
};

Shadow *shadow_create(CheckedLaunch *launch, uint64_t size) {
    uint64_t page_count = size / SHADOW_PAGE_SIZE + 1;
    Shadow *shadow = launch_allocate(launch, sizeof *shadow + page_count * sizeof(ShadowPage *));
    if (!shadow)
        return NULL;
    shadow->page_count = page_count;
    shadow->page_size = page_count == 1 ? (uint32_t)align_up(size, WIDEST_CELL) : SHADOW_PAGE_SIZE;
    return shadow;
}

static Stamp *allocate_plane(CheckedLaunch *launch, const ShadowPage *page) {
    return launch_allocate(launch, (page->size >> page->cell_shift) * sizeof(Stamp));
}

/* Each narrower cell starts with the history of the one that it was part of. */
static bool split_cells(CheckedLaunch *launch, ShadowPage *page, uint32_t cell_shift) {
    ShadowPage split = {.size = page->size, .cell_shift = cell_shift};
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        if (!page->planes[plane])
            continue;
        split.planes[plane] = allocate_plane(launch, &split);
        if (!split.planes[plane])
            return false;
        for (uint32_t cell = 0; cell < split.size >> cell_shift; cell++)
            split.planes[plane][cell] = page->planes[plane][cell >> (page->cell_shift - cell_shift)];
    }
    *page = split;
    return true;
}

ShadowPage *shadow_page(CheckedLaunch *launch, Shadow *shadow, uint64_t offset, uint32_t size) {
    assert(offset / SHADOW_PAGE_SIZE < shadow->page_count);
    ShadowPage **page = &shadow->pages[offset / SHADOW_PAGE_SIZE];
    uint32_t cell_shift = (uint32_t)__builtin_ctz(size);
    if (!*page) {
        *page = launch_allocate(launch, sizeof **page);
        if (*page)
            **page = (ShadowPage){.size = shadow->page_size, .cell_shift = cell_shift};
    } else if (cell_shift < (*page)->cell_shift && !split_cells(launch, *page, cell_shift)) {
        return NULL;
    }
    return *page;
}

uint64_t shadow_page_count(const Shadow *shadow) {
    return shadow->page_count;
}

const ShadowPage *shadow_page_at(const Shadow *shadow, uint64_t number) {
    return shadow->pages[number];
}

Stamp *shadow_add_plane(CheckedLaunch *launch, ShadowPage *page, Plane plane) {
    page->planes[plane] = allocate_plane(launch, page);
    return page->planes[plane];
}
