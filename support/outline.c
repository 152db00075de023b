/* Building outlines, and drawing them. */
#include "support/outline.h"

#include "support/compilation.h"

Outline *outline_add(Compilation *c, Outline *parent, const char *role, Span span, const char *format, ...) {
    Outline *node = arena_alloc(&c->arena, sizeof *node);
    va_list args;
    va_start(args, format);
    *node = (Outline){.role = role, .label = arena_vprintf(&c->arena, format, args), .span = span};
    va_end(args);
    VEC_PUSH(&c->arena, &parent->children, node);
    return node;
}

void outline_extend(Compilation *c, Outline *node, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *more = arena_vprintf(&c->arena, format, args);
    va_end(args);
    node->label = arena_printf(&c->arena, "%s%s", node->label, more);
}

static void draw_line(Compilation *c, const Outline *node, int depth, bool shows_places, Text *out) {
    enum { DEEPEST_INDENT = 100 };
    text_printf(out, "%*s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (node->role)
        text_printf(out, "%s: ", node->role);
    text_add(out, node->label);
    Location at = source_locate(c, node->span);
    if (shows_places && at.line)
        text_printf(out, "  <%u:%u>", at.line, at.column);
    text_add_char(out, '\n');
}

static void draw_text(Compilation *c, const Outline *node, int depth, bool shows_places, Text *out) {
    if (node->label)
        draw_line(c, node, depth++, shows_places, out);
    for (size_t i = 0; i < node->children.count; i++)
        draw_text(c, node->children.items[i], depth, shows_places, out);
}

void outline_draw_text(Compilation *c, const Outline *root, bool shows_places, Text *out) {
    draw_text(c, root, 0, shows_places, out);
}

void outline_escape_for_dot(Text *out, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            text_add_char(out, '\\');
        text_add_char(out, *text);
    }
}

static void draw_dot(const Outline *node, size_t *count, Text *out) {
    size_t id = (*count)++;
    text_printf(out, "    n%zu [label=\"", id);
    outline_escape_for_dot(out, node->label);
    text_add(out, "\"];\n");
    for (size_t i = 0; i < node->children.count; i++) {
        const Outline *child = node->children.items[i];
        text_printf(out, "    n%zu -> n%zu", id, *count);
        if (child->role)
            text_printf(out, " [label=\"%s\"]", child->role);
        text_add(out, ";\n");
        draw_dot(child, count, out);
    }
}

void outline_draw_dot(const Outline *root, const char *name, Text *out) {
    size_t count = 0;
    text_printf(out, "digraph %s {\n    ordering=out;\n    node [shape=box, fontname=\"monospace\"];\n", name);
    draw_dot(root, &count, out);
    text_add(out, "}\n");
}
