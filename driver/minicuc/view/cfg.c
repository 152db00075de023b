/* The control-flow graph for Graphviz. Solid edges are jumps. A dashed one goes from a block's immediate dominator to
 * the block, so the dashed edges alone are the dominator tree. */
#include "driver/minicuc/view/view.h"

#include "support/outline.h"

/* `\l` ends a line that is set to the left. */
static void add_line(Text *out, const char *prefix, const char *text) {
    text_add(out, prefix);
    outline_escape_for_dot(out, text);
    text_add(out, "\\l");
}

static void draw_block(const Listing *listing, size_t function, size_t index, Text *out) {
    const ListedBlock *blocks = listing->functions.items[function].blocks.items;
    const ListedBlock *block = &blocks[index];
    text_printf(out, "        f%zub%zu [label=\"", function, index);
    add_line(out, "", arena_printf(out->arena, "%s:", block->name));
    if (block->dominator != NO_BLOCK)
        add_line(out, "; immediate dominator: ", blocks[block->dominator].name);
    if (block->loop_header != NO_BLOCK)
        add_line(out, "; in the loop of: ", blocks[block->loop_header].name);
    for (size_t i = 0; i < block->line_count; i++)
        add_line(out, "", listing->lines.items[block->first_line + i].text);
    text_add(out, "\"];\n");

    for (size_t i = 0; i < block->successors.count; i++)
        text_printf(out, "        f%zub%zu -> f%zub%d;\n", function, index, function, block->successors.items[i]);
    if (block->dominator != NO_BLOCK)
        text_printf(out, "        f%zub%d -> f%zub%zu [style=dashed, color=blue, constraint=false];\n", function,
                    block->dominator, function, index);
}

void view_draw_cfg(const Listing *listing, Text *out) {
    text_add(out, "digraph cfg {\n    node [shape=box, fontname=\"monospace\"];\n");
    for (size_t f = 0; f < listing->functions.count; f++) {
        const ListedFunction *function = &listing->functions.items[f];
        text_printf(out, "    subgraph cluster%zu {\n        label=\"", f);
        outline_escape_for_dot(out, function->name);
        text_add(out, "\";\n");
        for (size_t b = 0; b < function->blocks.count; b++)
            draw_block(listing, f, b, out);
        text_add(out, "    }\n");
    }
    text_add(out, "}\n");
}
