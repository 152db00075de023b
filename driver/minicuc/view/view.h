/* Pictures of a compilation: --emit=cfg-dot and --emit=html. */
#ifndef MINICU_DRIVER_MINICUC_VIEW_VIEW_H
#define MINICU_DRIVER_MINICUC_VIEW_VIEW_H

#include "driver/minicuc/device.h"

/* Each function's basic blocks as a graph for Graphviz, with their dominators. */
void view_draw_cfg(const Listing *listing, Text *out);

/* One page with every stage of `unit`, which has come as far as `ptx` by way of `listings`. */
void view_write_page(DeviceUnit *unit, const ListingVec *listings, const char *ptx, Text *out);

/* page.html, page.css and page.js. */
extern const unsigned char view_body[], view_style[], view_script[];

#endif
