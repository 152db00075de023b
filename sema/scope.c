/* Declaring names in scopes. */
#include "sema/scope.h"

Scope *scope_new(Sema *s, ScopeKind kind, Scope *parent) {
    Scope *scope = arena_alloc(s->arena, sizeof *scope);
    scope->kind = kind;
    scope->parent = parent;
    return scope;
}

void scope_open(Sema *s) {
    s->at.scope = scope_new(s, SCOPE_BLOCK, s->at.scope);
}

void scope_close(Sema *s) {
    s->at.scope = s->at.scope->parent;
}

bool scope_is_overloadable(const Symbol *symbol) {
    return symbol->kind >= SYMBOL_FUNCTION;
}

/* What a function's own body declares is always in sight there, however long ago the function was written. So is all of
 * the prelude. */
static uint32_t next_order(Sema *s, const Scope *scope) {
    return scope->kind == SCOPE_NAMESPACE && !scope_encloses(s->prelude, scope) ? ++s->symbol_count : 0;
}

static void put(Sema *s, Scope *scope, Map *map, Symbol *symbol) {
    map_put(s->arena, map, symbol->name, symbol);
    if (s->at.trap && scope->kind == SCOPE_NAMESPACE && scope != s->prelude)
        VEC_PUSH(s->arena, &s->at.trap->declared, symbol);
}

Symbol *scope_declare(Sema *s, Scope *scope, Symbol symbol) {
    Symbol *old = map_get(&scope->names, symbol.name);
    symbol.order = next_order(s, scope);
    if (old && old->kind == SYMBOL_REFUSED && scope_is_overloadable(&symbol))
        old->kind = SYMBOL_REFUSED_OVERLOAD;
    if (old && symbol.kind == SYMBOL_REFUSED && scope_is_overloadable(old))
        symbol.kind = SYMBOL_REFUSED_OVERLOAD;
    symbol.next = old && scope_is_overloadable(old) && scope_is_overloadable(&symbol) ? old : NULL;
    Symbol *added = arena_copy(s->arena, &symbol, sizeof symbol);
    if (old && symbol.kind <= SYMBOL_REFUSED)
        return added; // what is known of the name is worth more
    if (old && !symbol.next && old->kind > SYMBOL_REFUSED) {
        sema_error(s, symbol.span, "'%s' is already declared in this scope", symbol.name);
        sema_note(s, old->span, "the earlier declaration of '%s' is here", symbol.name);
    }
    put(s, scope, &scope->names, added);
    return added;
}

void scope_declare_tag(Sema *s, Scope *scope, const char *name, Span span, const Type *type) {
    Symbol tag = {.kind = SYMBOL_TYPE, .name = name, .span = span, .order = next_order(s, scope), .type = type};
    put(s, scope, &scope->tags, arena_copy(s->arena, &tag, sizeof tag));
}

void scope_use_namespace(Sema *s, Scope *scope, Scope *nominated) {
    for (size_t i = 0; i < scope->directives.count; i++)
        if (scope->directives.items[i].nominated == nominated)
            return;
    VEC_PUSH(s->arena, &scope->directives, (Directive){nominated, next_order(s, scope)});
}

Symbol *scope_find(const Scope *scope, const char *name) {
    Symbol *symbol = map_get(&scope->names, name);
    return symbol ? symbol : map_get(&scope->tags, name);
}

Scope *scope_enclosing(Scope *scope, ScopeKind kind) {
    while (scope && scope->kind != kind)
        scope = scope->parent;
    return scope;
}

bool scope_encloses(const Scope *outer, const Scope *inner) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

const char *scope_qualify(Sema *s, const Scope *scope, const char *name) {
    for (; scope && scope->kind != SCOPE_BLOCK; scope = scope->parent)
        if (scope->name)
            name = arena_printf(s->arena, "%s::%s", scope->name, name);
    return name;
}
