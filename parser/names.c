/* Declaring and looking up names, as far as parsing needs. */
#include "parser/names.h"

#include "parser/state.h"

static const Binding undeclared = {.kind = NAME_UNDECLARED};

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
    global->is_namespace = true;
    std->is_namespace = true;
    names_import(unit, std, global); // `std::sqrt` and `std::size_t` are the global ones
    names_declare(unit, global, "std", (Binding){.kind = NAME_NAMESPACE, .members = std});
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

void names_enter_owner(Parser *p, const AstName *name) {
    NameScope *owner = names_resolve(p, name, name->parts.count - 1).members;
    NameScope *scope = names_enter(p);
    scope->holds_template_parameters = scope->outer->holds_template_parameters; // what is declared stays a template
    names_import(p->unit, scope, owner);
    if (!p->record_members)
        p->record_members = owner;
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
        names_declare(unit, scope, name, (Binding){.kind = kind, .is_function = true});
}

Binding names_declare_tag(Parser *p, const char *name, bool is_definition) {
    NameScope *home = names_home(p->scope);
    bool is_template = home != p->scope && p->brackets.count == 0 && !p->piece->parameters;
    Binding in_sight = names_find(p->unit, p->scope, name);
    if (!is_definition && !is_template && in_sight.kind != NAME_UNDECLARED)
        return in_sight;
    if (p->piece->is_friend && in_sight.kind != NAME_UNDECLARED)
        return in_sight;

    const Binding *old = map_get(&home->bindings, name);
    Binding binding = {.kind = is_template ? NAME_TYPE_TEMPLATE : NAME_TYPE};
    if (old && old->kind == binding.kind && old->members)
        return *old;
    binding.members = names_new_scope(p->unit, NULL);
    binding.members->joins_definitions = true;
    if (!old || old->kind != NAME_VALUE)
        names_declare(p->unit, home, name, binding);
    return binding;
}

void names_declare_parameters(Parser *p, const AstDeclarator *function) {
    for (size_t i = 0; i < function->parameters.count; i++) {
        const AstType *type = function->parameters.items[i].type;
        const AstName *name = ast_declarator_name(type->declarator);
        if (!name)
            continue;
        Binding binding = {.kind = NAME_VALUE, .members = names_members_of(p, type->specifiers)};
        names_declare(p->unit, p->scope, name->parts.items[0].identifier, binding);
    }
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

static bool is_plain_function(const Binding *binding) {
    return binding->is_function && binding->kind == NAME_VALUE;
}

static const Binding *search(NameScope *scope, const char *name, unsigned mark, unsigned depth);

/* A name that is a type in one specialisation and a value in another is not known, and goes by how it is used. */
static const Binding *search_definitions(NameScope *scope, const char *name, unsigned mark, unsigned depth) {
    const Binding *first = NULL;
    for (size_t i = 0; i < scope->imports.count; i++) {
        const Binding *binding = search(scope->imports.items[i], name, mark, depth + 1);
        if (first && binding && first->kind != binding->kind)
            return &undeclared;
        if (!first)
            first = binding;
    }
    return first;
}

/* Imports may run in a circle, so each search marks the scopes that it has been in. */
static const Binding *search(NameScope *scope, const char *name, unsigned mark, unsigned depth) {
    if (scope->last_search == mark || depth > MAX_NESTING)
        return NULL;
    scope->last_search = mark;
    if (scope->joins_definitions)
        return search_definitions(scope, name, mark, depth);
    const Binding *binding = map_get(&scope->bindings, name);
    for (size_t i = 0; i < scope->imports.count && (!binding || is_plain_function(binding)); i++) {
        const Binding *imported = search(scope->imports.items[i], name, mark, depth + 1);
        if (!binding ||
            (imported && imported->is_function && !is_plain_function(imported))) // they may overload each other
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
    Binding binding = {.kind = NAME_NAMESPACE, .members = p->unit->global_scope};
    for (size_t i = 0; i < count; i++) {
        const char *identifier = name->parts.items[i].identifier;
        binding = i || name->is_global ? names_find_member(p->unit, binding.members, identifier)
                                       : names_find(p->unit, p->scope, identifier);
    }
    return binding;
}

NameScope *names_members_of(Parser *p, AstSpecifierVec specifiers) {
    for (size_t i = 0; i < specifiers.count; i++) {
        const AstSpecifier *specifier = &specifiers.items[i];
        if (specifier->kind == AST_SPEC_NAME)
            return names_resolve(p, specifier->name, specifier->name->parts.count).members;
        if (specifier->kind != AST_SPEC_RECORD)
            continue;
        const AstName *tag = specifier->record->name;
        if (!tag)
            return p->last_members;
        return names_resolve(p, tag, tag->parts.count).members;
    }
    return NULL;
}
