/* Outlines: any tree, as people are shown it. The AST, the typed tree and the scopes are each turned into one, which is
 * then drawn as text, as a graph or on a page. */
#ifndef MINICU_SUPPORT_OUTLINE_H
#define MINICU_SUPPORT_OUTLINE_H

#include "support/source.h"
#include "support/text.h"

typedef struct Outline Outline;
struct Outline {
    const char *role; // what it is to its parent, where the order does not say: "else", "step"
    const char *label;
    Span span; // may be zeroed
    VEC(Outline *) children;
};

/* Adds a child after the others, and returns it. `role` may be NULL. */
Outline *outline_add(Compilation *c, Outline *parent, const char *role, Span span, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* Makes the label longer. */
void outline_extend(Compilation *c, Outline *node, const char *format, ...) PRINTF_LIKE(3, 4);

/* A node to a line, indented by its depth, and with `shows_places` followed by its line and column. A root with no
 * label is left out. */
void outline_draw_text(Compilation *c, const Outline *root, bool shows_places, Text *out);

/* As a graph for Graphviz. */
void outline_draw_dot(const Outline *root, const char *name, Text *out);

/* Adds `text` as the inside of one of Graphviz's strings. */
void outline_escape_for_dot(Text *out, const char *text);

#endif
