/* Shadow memory: the latest accesses to each byte of an allocation, or of a block's shared memory.
 *
 * It is made page by page as it is touched, and a page has only the planes that it needs: a buffer that is read once
 * costs one stamp for each element. A cell is as wide as the narrowest access that its page has seen. */
#ifndef MINICU_SIMULATOR_CHECK_SHADOW_H
#define MINICU_SIMULATOR_CHECK_SHADOW_H

#include "simulator/check/order.h"

enum { SHADOW_PAGE_SIZE = 4096 };

/* Reads do not race with each other, nor do atomics, so a cell keeps two of each that lie far apart. */
typedef enum Plane { PLANE_WRITE, PLANE_READ, PLANE_OTHER_READ, PLANE_ATOMIC, PLANE_OTHER_ATOMIC, PLANE_COUNT } Plane;

typedef struct ShadowPage {
    Stamp *planes[PLANE_COUNT]; // each is NULL until it is needed
    uint32_t size;              // less than SHADOW_PAGE_SIZE in a small allocation, of which a heap may have very many
    uint32_t cell_shift;        // a cell is 1 << cell_shift bytes
} ShadowPage;

typedef struct Shadow Shadow;

/* These fail, with NULL, as launch_allocate() does. */
Shadow *shadow_create(CheckedLaunch *launch, uint64_t size);

/* The page that holds `offset`, with cells no wider than `size`. */
ShadowPage *shadow_page(CheckedLaunch *launch, Shadow *shadow, uint64_t offset, uint32_t size);

/* For going through all of it. A page that nothing has touched is NULL. */
uint64_t shadow_page_count(const Shadow *shadow);
const ShadowPage *shadow_page_at(const Shadow *shadow, uint64_t number);

/* Makes a plane that the page lacks. */
Stamp *shadow_add_plane(CheckedLaunch *launch, ShadowPage *page, Plane plane);

#endif
