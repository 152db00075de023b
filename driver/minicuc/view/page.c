/* The page is its style, its script, and one block of JSON, from which the script draws only the rows that are in
 * sight.
 *
 * Every pane is a list of rows, and a row is four numbers: its text, as a place in one table of strings; the row of the
 * source pane that it came from, counted from 1, or 0; a column of that; and how far it is indented. */
#include "driver/minicuc/view/view.h"

#include "parser/parser.h"
#include "sema/sema.h"
#include "support/json.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct Page {
    Compilation *c;
    Text json;
    Map string_ids; // a `size_t` for each of `strings`
    VEC(const char *) strings;
    Map first_rows; // by a file's path: a `uint32_t`, the source pane's rows before its first line
    bool needs_comma;
} Page;

/* A place in the source pane. */
typedef struct Origin {
    uint32_t row, column;
} Origin;

static size_t id_of(Page *page, const char *text) {
    Arena *arena = &page->c->arena;
    size_t *id = map_get(&page->string_ids, text);
    if (!id) {
        id = arena_copy(arena, &page->strings.count, sizeof *id);
        map_put(arena, &page->string_ids, text, id);
        VEC_PUSH(arena, &page->strings, text);
    }
    return *id;
}

static void begin_rows(Page *page, const char *key) {
    text_printf(&page->json, "\"%s\":[", key);
    page->needs_comma = false;
}

static void add_row(Page *page, const char *text, Origin origin, unsigned depth) {
    text_printf(&page->json, "%s%zu,%u,%u,%u", page->needs_comma ? "," : "", id_of(page, text), origin.row,
                origin.column, depth);
    page->needs_comma = true;
}

static void end_rows(Page *page) {
    text_add(&page->json, "],\n");
}

/* ---- Origins ---- */

static Origin origin_of_span(Page *page, Span span) {
    span = source_outermost(page->c, span);
    const uint32_t *first = span.file ? map_get(&page->first_rows, source_file(page->c, span.file)->path) : NULL;
    if (!first)
        return (Origin){0};
    return (Origin){*first + source_physical_line(page->c, span), source_locate(page->c, span).column};
}

static bool has_line_directives(const Compilation *c) {
    for (size_t i = 0; i < c->sources.files.count; i++)
        if (c->sources.files.items[i]->line_marks.count > 0)
            return true;
    return false;
}

static Origin origin_of_location(Page *page, Location location) {
    if (!location.path || location.line == 0)
        return (Origin){0};
    if (has_line_directives(page->c)) // slow, but then a line's number does not say where it is
        return origin_of_span(page, source_find(page->c, location));
    const uint32_t *first = map_get(&page->first_rows, location.path);
    return first ? (Origin){*first + location.line, location.column} : (Origin){0};
}

/* ---- The front end ---- */

/* Returns how many there were. In the source pane alone, the last number of a row is that of its line. */
static uint32_t add_source_lines(Page *page, const char *text) {
    uint32_t count = 0;
    while (*text) {
        size_t length = strcspn(text, "\n");
        count++;
        add_row(page, arena_strndup(&page->c->arena, text, length), (Origin){0}, count);
        text += length + (text[length] == '\n');
    }
    return count;
}

/* The file itself, and then its headers, each under its name. */
static void add_sources(Page *page) {
    Compilation *c = page->c;
    uint32_t rows = 0;
    begin_rows(page, "source");
    for (size_t i = 0; i < c->sources.files.count; i++) {
        const SourceFile *file = c->sources.files.items[i];
        if (!file->is_on_disk || file->is_library || map_get(&page->first_rows, file->path))
            continue;
        if (page->first_rows.count > 0) {
            add_row(page, arena_printf(&c->arena, "// ---- %s ----", file->path), (Origin){0}, 0);
            rows++;
        }
        map_put(&c->arena, &page->first_rows, file->path, arena_copy(&c->arena, &rows, sizeof rows));
        rows += add_source_lines(page, file->text);
    }
    end_rows(page);
}

static void add_tokens(Page *page, const Preprocessed *preprocessed) {
    begin_rows(page, "tokens");
    for (const Token *token = preprocessed->tokens.items; token->kind != TOKEN_END; token++) {
        const char *text = arena_printf(&page->c->arena, "%-10s %s", preprocess_token_class(token->kind), token->text);
        add_row(page, text, origin_of_span(page, token->span), 0);
    }
    end_rows(page);
}

/* A node with no place of its own is a part of its parent. */
static void add_nodes(Page *page, const Outline *node, Origin parents, unsigned depth) {
    Origin origin = node->span.file ? origin_of_span(page, node->span) : parents;
    if (node->label) {
        const char *text = node->role ? arena_printf(&page->c->arena, "%s: %s", node->role, node->label) : node->label;
        add_row(page, text, origin, depth++);
    }
    for (size_t i = 0; i < node->children.count; i++)
        add_nodes(page, node->children.items[i], origin, depth);
}

static void add_tree(Page *page, const char *key, Outline root) {
    begin_rows(page, key);
    add_nodes(page, &root, (Origin){0}, 0);
    end_rows(page);
}

/* ---- The IR ---- */

static bool are_alike(const Listing *a, const Listing *b) {
    if (a->lines.count != b->lines.count)
        return false;
    for (size_t i = 0; i < a->lines.count; i++)
        if (strcmp(a->lines.items[i].text, b->lines.items[i].text) != 0)
            return false;
    return true;
}

/* [name, first row, rows, immediate dominator, loop header, successors...] */
static void add_block(Page *page, const ListedBlock *block) {
    text_printf(&page->json, "[%zu,%zu,%zu,%d,%d", id_of(page, block->name), block->first_line, block->line_count,
                block->dominator, block->loop_header);
    for (size_t i = 0; i < block->successors.count; i++)
        text_printf(&page->json, ",%d", block->successors.items[i]);
    text_add(&page->json, "]");
}

static void add_code(Page *page, const Listing *listing) {
    begin_rows(page, "rows");
    for (size_t i = 0; i < listing->lines.count; i++)
        add_row(page, listing->lines.items[i].text, origin_of_location(page, listing->lines.items[i].location), 0);
    end_rows(page);

    text_add(&page->json, "\"functions\":[");
    for (size_t f = 0; f < listing->functions.count; f++) {
        const ListedFunction *function = &listing->functions.items[f];
        text_printf(&page->json, "%s{\"name\":%zu,\"blocks\":[", f > 0 ? "," : "", id_of(page, function->name));
        for (size_t b = 0; b < function->blocks.count; b++) {
            text_add(&page->json, b > 0 ? "," : "");
            add_block(page, &function->blocks.items[b]);
        }
        text_add(&page->json, "]}");
    }
    text_add(&page->json, "],");
}

/* A pass that has changed nothing has only its name. */
static void add_listings(Page *page, const ListingVec *listings) {
    text_add(&page->json, "\"stages\":[");
    for (size_t i = 0; i < listings->count; i++) {
        const Listing *listing = &listings->items[i];
        text_add(&page->json, i > 0 ? ",{" : "{");
        if (i == 0 || !are_alike(listing, listing - 1))
            add_code(page, listing);
        text_printf(&page->json, "\"pass\":%zu,\"sentence\":%zu}", id_of(page, listing->pass ? listing->pass : ""),
                    id_of(page, listing->sentence ? listing->sentence : ""));
    }
    text_add(&page->json, "],\n");
}

/* ---- PTX ---- */

/* The path in `.file NUMBER "PATH"`, where `%XX` is a byte; NULL if there is no such line. */
static const char *path_of_ptx_file(Page *page, const char *ptx, unsigned long number) {
    const char *start = arena_printf(&page->c->arena, "\t.file\t%lu \"", number);
    const char *at = strstr(ptx, start);
    if (!at)
        return NULL;
    Text path = {.arena = &page->c->arena};
    for (at += strlen(start); *at && *at != '"'; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtoul((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        text_add_char(&path, byte);
    }
    return text_string(&path);
}

/* A `.loc FILE LINE COLUMN` holds for the instructions after it, to the end of the function. */
static void add_ptx(Page *page, const char *ptx) {
    static const char directive[] = "\t.loc\t";
    Location location = {0};
    unsigned long file = 0;
    Origin origin = {0};
    begin_rows(page, "ptx");
    for (const char *rest = ptx; *rest; rest += strcspn(rest, "\n") + 1) {
        char *line = arena_strndup(&page->c->arena, rest, strcspn(rest, "\n"));
        if (strncmp(line, directive, strlen(directive)) == 0) {
            char *end;
            unsigned long named = strtoul(line + strlen(directive), &end, 10);
            if (named != file)
                location.path = path_of_ptx_file(page, ptx, named);
            file = named;
            location.line = (uint32_t)strtoul(end, &end, 10);
            location.column = (uint32_t)strtoul(end, &end, 10);
            origin = origin_of_location(page, location);
        } else if (line[0] == '}') {
            origin = (Origin){0};
        }
        bool is_instruction = line[0] == '\t' && line[1] != '.';
        add_row(page, line, is_instruction ? origin : (Origin){0}, 0);
    }
    end_rows(page);
}

/* ---- The page ---- */

static void add_strings(Page *page) {
    text_add(&page->json, "\"strings\":[");
    for (size_t i = 0; i < page->strings.count; i++) {
        text_add(&page->json, i > 0 ? ",\n" : "");
        json_add_string(&page->json, page->strings.items[i]);
    }
    text_add(&page->json, "]");
}

/* Within a <script>, only a `<` could end it early. In JSON that stands only within a string, which may escape it. */
static void add_as_script_data(Text *out, const char *json) {
    for (; *json; json++) {
        if (*json == '<')
            text_add(out, "\\u003c");
        else
            text_add_char(out, *json);
    }
}

void view_write_page(DeviceUnit *unit, const ListingVec *listings, const char *ptx, Text *out) {
    Compilation *c = &unit->compilation;
    Page page = {.c = c, .json.arena = &c->arena};
    text_printf(&page.json, "{\"file\":%zu,\n", id_of(&page, unit->input->path));
    add_sources(&page);
    add_tokens(&page, unit->preprocessed);
    add_tree(&page, "ast", parser_outline(c, unit->tree));
    add_tree(&page, "typed", sema_outline(c, unit->program));
    add_listings(&page, listings);
    add_ptx(&page, ptx);
    add_strings(&page);
    text_add(&page.json, "}");

    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>minicuc</title>\n");
    text_printf(out, "<style>\n%s</style>\n%s", (const char *)view_style, (const char *)view_body);
    text_add(out, "<script id=\"data\" type=\"application/json\">");
    add_as_script_data(out, text_string(&page.json));
    text_printf(out, "</script>\n<script>\n%s</script>\n</html>\n", (const char *)view_script);
}
