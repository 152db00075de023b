/* The punctuation of JSON, and the file as a whole. */
#include "parser/json/writer.h"

#include "support/json.h"

enum { AST_JSON_VERSION = 1 };

void write_literally(Writer *w, const char *key, const char *json) {
    if (w->needs_comma)
        text_add_char(w->out, ',');
    if (key)
        text_printf(w->out, "\"%s\":", key);
    text_add(w->out, json);
    w->needs_comma = true;
}

void write_string(Writer *w, const char *key, const char *value) {
    write_literally(w, key, "");
    json_add_string(w->out, value);
}

void write_open(Writer *w, const char *key, const char *kind, Span span) {
    write_literally(w, key, "{");
    text_printf(w->out, "\"kind\":\"%s\"", kind);
    Location at = source_locate(w->c, span);
    if (at.line)
        text_printf(w->out, ",\"line\":%u,\"column\":%u", at.line, at.column);
}

void write_close(Writer *w) {
    text_add_char(w->out, '}');
    w->needs_comma = true;
}

void write_open_list(Writer *w, const char *key) {
    write_literally(w, key, "[");
    w->needs_comma = false;
}

void write_close_list(Writer *w) {
    text_add_char(w->out, ']');
    w->needs_comma = true;
}

void write_name(Writer *w, const char *key, const AstName *name) {
    if (!name)
        return;
    const AstNamePart *first = &name->parts.items[0];
    bool is_plain =
        name->parts.count == 1 && !name->is_global && !first->has_arguments && !name->conversion && !name->destroyed;
    write_string(w, key, is_plain ? first->identifier : source_text(w->c, name->span));
}

void write_other(Writer *w, const char *key, Span span) {
    write_open(w, key, "other", span);
    write_string(w, "text", source_text(w->c, span));
    write_close(w);
}

void parser_print_ast_json(Compilation *c, const AstUnit *unit, Text *out) {
    Writer w = {.c = c, .out = out};
    text_printf(out, "{\"version\":%d,\"declarations\":[\n", AST_JSON_VERSION);
    for (size_t i = 0; i < unit->decls.count; i++) {
        const AstDecl *decl = unit->decls.items[i];
        if (source_is_library(c, decl->span))
            continue;
        write_decl(&w, NULL, decl);
        text_add_char(out, '\n');
    }
    text_add(out, "]}\n");
}
