/* --emit=symbols: the symbol table, as the tree of scopes that sema has left behind. */
#include "sema/names/scope.h"
#include "sema/sema.h"

#include <stdlib.h>

static bool is_users(Compilation *c, const Symbol *symbol) {
    return symbol->span.file != 0 && !source_is_library(c, symbol->span);
}

static bool is_parameter(const Variable *variable) {
    return variable->space == SPACE_LOCAL && variable->function &&
           variable->index < variable->function->parameters.count;
}

static const char *describe_variable(Compilation *c, const Variable *variable) {
    const char *what = is_parameter(variable) ? "parameter" : "variable";
    return arena_printf(&c->arena, "%s %s : %s", sema_space_name(variable->space), what, type_spell(c, variable->type));
}

static const char *describe_field(Compilation *c, Member member) {
    if (!member.record || member.inner)
        return "member of an anonymous struct or union";
    const Field *field = &member.record->fields.items[member.index];
    return arena_printf(&c->arena, "field at %llu : %s", (unsigned long long)field->offset, type_spell(c, field->type));
}

static const char *describe_constant(Compilation *c, const Expr *value) {
    const char *type = type_spell(c, value->type);
    if (value->kind != EXPR_INTEGER)
        return arena_printf(&c->arena, "constant : %s", type);
    return arena_printf(&c->arena, "constant %lld : %s", (long long)value->integer, type);
}

/* No switch: a kind with nothing to say here is still a name in its scope. */
static const char *describe(Compilation *c, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_VARIABLE)
        return describe_variable(c, symbol->variable);
    if (symbol->kind == SYMBOL_FUNCTION)
        return arena_printf(&c->arena, "%s : %s", symbol->function->is_kernel ? "kernel" : "function",
                            type_spell(c, symbol->function->type));
    if (symbol->kind == SYMBOL_TYPE)
        return arena_printf(&c->arena, "type : %s", type_spell(c, symbol->type));
    if (symbol->kind == SYMBOL_FIELD)
        return describe_field(c, symbol->member);
    if (symbol->kind == SYMBOL_CONSTANT)
        return describe_constant(c, symbol->value);
    if (symbol->kind == SYMBOL_NAMESPACE)
        return "namespace";
    if (symbol->kind == SYMBOL_TEMPLATE)
        return "template";
    if (symbol->kind == SYMBOL_HOST_FUNCTION)
        return "host function";
    return "name";
}

static bool comes_before(Span a, Span b) {
    return a.file == b.file ? a.begin < b.begin : a.file < b.file;
}

/* The declaration in a scope further out that `symbol` puts out of sight, or NULL. */
static const Symbol *hidden_by(Compilation *c, const Scope *scope, const Symbol *symbol) {
    for (const Scope *outer = scope->parent; outer; outer = outer->parent) {
        const Symbol *other = scope_find(outer, symbol->name);
        if (other && is_users(c, other) && comes_before(other->span, symbol->span))
            return other;
    }
    return NULL;
}

static void add_symbol(Compilation *c, Outline *parent, const Scope *scope, const Symbol *symbol) {
    Outline *node = outline_add(c, parent, NULL, symbol->span, "%s: %s", symbol->name, describe(c, symbol));
    const Symbol *hidden = hidden_by(c, scope, symbol);
    if (hidden) {
        Location at = source_locate(c, hidden->span);
        outline_extend(c, node, ", hides the one at %u:%u", at.line, at.column);
    }
}

static void add_symbols(Compilation *c, Outline *parent, const Scope *scope, const Map *symbols) {
    for (size_t i = 0; i < symbols->capacity; i++) {
        const Symbol *newest = symbols->entries[i].key ? symbols->entries[i].value : NULL;
        for (const Symbol *symbol = newest; symbol; symbol = symbol->next) // a name's overloads
            if (is_users(c, symbol))
                add_symbol(c, parent, scope, symbol);
    }
}

/* The function whose parameters are in `scope`, or NULL. */
static const Function *owner_of(const Scope *scope) {
    for (size_t i = 0; i < scope->names.capacity; i++) {
        const Symbol *symbol = scope->names.entries[i].key ? scope->names.entries[i].value : NULL;
        if (symbol && symbol->kind == SYMBOL_VARIABLE && is_parameter(symbol->variable))
            return symbol->variable->function;
    }
    return NULL;
}

static const char *title_of(Compilation *c, const Scope *scope) {
    const Function *function = owner_of(scope);
    const char *name = function ? function->source_name : scope->name;
    if (name)
        return arena_printf(&c->arena, "scope of %s", name);
    return scope->kind == SCOPE_TEMPLATE ? "scope of a template's arguments" : "scope";
}

/* A scope stands where the first thing in it does. */
static Span start_of(const Outline *node) {
    while (node->span.file == 0 && node->children.count > 0)
        node = node->children.items[0];
    return node->span;
}

static int compare_places(const void *first, const void *second) {
    const Outline *a = *(const Outline *const *)first;
    const Outline *b = *(const Outline *const *)second;
    int order = comes_before(start_of(b), start_of(a)) - comes_before(start_of(a), start_of(b));
    return order != 0 ? order : strcmp(a->label, b->label);
}

/* A scope that declares nothing is left out, and the scopes within it move up. */
static void fill(Compilation *c, Outline *node, const Scope *scope) {
    for (const Scope *inner = scope->last_child; inner; inner = inner->previous_sibling) {
        Outline child = {.label = title_of(c, inner)};
        add_symbols(c, &child, inner, &inner->names);
        add_symbols(c, &child, inner, &inner->tags);
        if (child.children.count == 0) {
            fill(c, node, inner);
        } else {
            fill(c, &child, inner);
            VEC_PUSH(&c->arena, &node->children, arena_copy(&c->arena, &child, sizeof child));
        }
    }
    if (node->children.count > 0)
        qsort((void *)node->children.items, node->children.count, sizeof(Outline *), compare_places);
}

void sema_print_symbols(Compilation *c, const Program *program, Text *out) {
    const Scope *file = program->file_scope;
    Outline root = {.label = "scope of the file"};
    add_symbols(c, &root, file, &file->names);
    add_symbols(c, &root, file, &file->tags);
    fill(c, &root, file);
    outline_draw_text(c, &root, true, out);
}
