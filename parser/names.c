/* Declaring and looking up names, as far as parsing needs. */
#include "parser/names.h"

#include "parser/state.h"

static const Binding undeclared = {NAME_UNDECLARED, NULL};

NameScope *names_new_scope(Unit *unit, NameScope *outer) {
    NameScope *scope = arena_alloc(&unit->c->arena, sizeof *scope);
    scope->outer = outer;
    return scope;
}

void names_import(Unit *unit, NameScope *scope, NameScope *imported) {
    for (size_t i = 0; i < scope->imports.count; i++)
        if (scope->imports.items[i] == imported)
            return;
    if (imported)
        VEC_PUSH(&unit->c->arena, &scope->imports, imported);
}

NameScope *names_new_global(Unit *unit) {
    static const char *const variables[] = {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"};
    NameScope *global = names_new_scope(unit, NULL), *std = names_new_scope(unit, global);
    names_import(unit, std, global); // `std::sqrt` and `std::size_t` are the global ones
    names_declare(unit, global, "std", (Binding){NAME_NAMESPACE, std});
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        names_declare(unit, global, variables[i], (Binding){.kind = NAME_VALUE});
    return global;
}

NameScope *names_enter(Parser *p) {
    return p->scope = names_new_scope(p->unit, p->scope);
}

void names_enter_template(Parser *p) {
    names_enter(p)->holds_template_parameters = true;
}

void names_leave(Parser *p, NameScope *scope) {
    p->scope = scope->outer;
}

NameScope *names_home(NameScope *scope) {
    while (scope->holds_template_parameters)
        scope = scope->outer;
    return scope;
}

void names_declare(Unit *unit, NameScope *scope, const char *name, Binding binding) {
    map_put(&unit->c->arena, &scope->bindings, name, arena_copy(&unit->c->arena, &binding, sizeof binding));
}

void names_declare_function(Unit *unit, NameScope *scope, const char *name, NameKind kind) {
    const Binding *old = map_get(&scope->bindings, name);
    if (!old || old->kind != NAME_FUNCTION_TEMPLATE)
        names_declare(unit, scope, name, (Binding){.kind = kind});
}

void names_declare_tag(Parser *p, const char *name, NameScope *members) {
    NameScope *home = names_home(p->scope);
    const Binding *old = map_get(&home->bindings, name);
    bool is_known = !members && names_find(p->unit, p->scope, name).kind != NAME_UNDECLARED;
    if (!is_known && !(old && old->kind == NAME_VALUE))
        names_declare(p->unit, home, name, (Binding){NAME_TYPE, members});
}

void names_declare_piece(Unit *unit, NameScope *scope, const Piece *piece) {
    for (size_t i = 0; i < piece->names.count; i++) {
        DeclaredName name = piece->names.items[i];
        if (name.is_qualified || name.token->kind != TOKEN_NAME || name.kind == NAME_IMPORTED)
            continue;
        if (piece->kind == PIECE_FUNCTION)
            names_declare_function(unit, scope, name.token->text, name.kind);
        else
            names_declare(unit, scope, name.token->text, (Binding){.kind = name.kind});
    }
}

/* Imports may run in a circle, so each search marks the scopes that it has been in. */
static const Binding *search(NameScope *scope, const char *name, unsigned mark, unsigned depth) {
    if (scope->last_search == mark || depth > MAX_NESTING)
        return NULL;
    scope->last_search = mark;
    const Binding *binding = map_get(&scope->bindings, name);
    for (size_t i = 0; i < scope->imports.count && (!binding || binding->kind == NAME_VALUE); i++) {
        const Binding *imported = search(scope->imports.items[i], name, mark, depth + 1);
        if (!binding || (imported && imported->kind == NAME_FUNCTION_TEMPLATE)) // they may overload each other
            binding = imported;
    }
    return binding;
}

Binding names_find_member(Unit *unit, NameScope *scope, const char *name) {
    const Binding *binding = scope ? search(scope, name, ++unit->search_count, 0) : NULL;
    return binding ? *binding : undeclared;
}

Binding names_find(Unit *unit, NameScope *scope, const char *name) {
    unsigned mark = ++unit->search_count;
    for (; scope; scope = scope->outer) {
        const Binding *binding = search(scope, name, mark, 0);
        if (binding)
            return *binding;
    }
    return undeclared;
}

Binding names_resolve(Parser *p, const AstName *name, size_t count) {
    Binding binding = {NAME_NAMESPACE, p->unit->global_scope};
    for (size_t i = 0; i < count; i++) {
        const char *identifier = name->parts.items[i].identifier;
        binding = i || name->is_global ? names_find_member(p->unit, binding.members, identifier)
                                       : names_find(p->unit, p->scope, identifier);
    }
    return binding;
}
