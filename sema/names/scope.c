/* The symbol table: declaring names in scopes.
 *
 * A scope is a hash map from names to symbols, with a link to the scope around it. lookup.c follows those links
 * outwards and stops at the first match, so an inner declaration hides an outer one with no more ado. Leaving a block
 * deletes nothing. The block's scope is just no longer on the chain that starts at the current one. */
#include "sema/names/scope.h"

Scope *scope_new(Sema *s, ScopeKind kind, Scope *parent) {
    Scope *scope = arena_alloc(s->arena, sizeof *scope);
    scope->kind = kind;
    scope->parent = parent;
    if (parent) {
        scope->origin = parent->origin;
        scope->previous_sibling = parent->last_child;
        parent->last_child = scope;
    }
    return scope;
}

void scope_open(Sema *s) {
    s->at.scope = scope_new(s, SCOPE_BLOCK, s->at.scope);
}

void scope_close(Sema *s) {
    s->at.scope = s->at.scope->parent;
}

uint32_t scope_horizon(const Sema *s) {
    return s->at.horizon < s->symbol_count ? s->at.horizon : s->symbol_count;
}

bool scope_is_overloadable(const Symbol *symbol) {
    return symbol->kind >= SYMBOL_FUNCTION;
}

/* A name can be used only after its declaration. But a body may be checked long after it was written, as a template's
 * is. So the symbols of namespaces are numbered, and a body sees only those up to its horizon (see Context).
 * The number 0 is always in sight: it is for a function's own names, for members, and for all of the prelude. */
static uint32_t next_order(Sema *s, const Scope *scope) {
    if (scope->kind != SCOPE_NAMESPACE || scope_encloses(s->prelude, scope))
        return 0;
    s->symbol_count++;
    return s->symbol_count;
}

/* Within a function it is the same for the methods of a local class, and for a generic lambda. They have a count of
 * their own, since a body adds to its blocks long after its horizon was set. */
static uint32_t next_order_in_blocks(Sema *s, const Scope *scope) {
    if (scope->kind != SCOPE_BLOCK)
        return 0;
    s->block_symbol_count++;
    return s->block_symbol_count;
}

static void note_place(Sema *s, const Scope *scope, Symbol *symbol) {
    symbol->order_in_blocks = next_order_in_blocks(s, scope);
    symbol->is_instantiated = scope->origin != NULL;
    symbol->owner = scope->record;
    symbol->access = s->access;
}

static void put(Sema *s, Scope *scope, Map *map, Symbol *symbol) {
    map_put(s->arena, map, symbol->name, symbol);

    // If the declaration that is being tried turns out to be wrong, its names have to be found again and marked.
    bool outlives_trap = scope->kind == SCOPE_NAMESPACE && scope != s->prelude;
    if (s->at.trap && outlives_trap)
        VEC_PUSH(s->arena, &s->at.trap->declared, symbol);
}

/* A symbol that only holds the place of a declaration which could not be used. */
static bool is_placeholder(const Symbol *symbol) {
    return symbol->kind == SYMBOL_POISON || symbol->kind == SYMBOL_REFUSED;
}

/* Functions of one name form an overload set, which is a list from the newest to the oldest. Links `newer` to `older`
 * if both can be in one, and returns whether they could. A refused declaration beside a function is taken for one. */
static bool join_overload_set(Symbol *newer, Symbol *older) {
    if (older->kind == SYMBOL_REFUSED && scope_is_overloadable(newer))
        older->kind = SYMBOL_REFUSED_OVERLOAD;
    if (newer->kind == SYMBOL_REFUSED && scope_is_overloadable(older))
        newer->kind = SYMBOL_REFUSED_OVERLOAD;
    if (!scope_is_overloadable(newer) || !scope_is_overloadable(older))
        return false;
    newer->next = older;
    return true;
}

Symbol *scope_declare(Sema *s, Scope *scope, Symbol symbol) {
    Symbol *added = arena_copy(s->arena, &symbol, sizeof symbol);
    added->order = next_order(s, scope);
    added->next = NULL;
    note_place(s, scope, added);

    // Only this scope is searched: to hide a name of an outer one is no mistake.
    Symbol *old = map_get(&scope->names, added->name);
    if (old && !join_overload_set(added, old)) {
        if (is_placeholder(added))
            return added; // what is known of the name is worth more
        if (!is_placeholder(old)) {
            sema_error(s, added->span, "'%s' is already declared in this scope", added->name);
            sema_note(s, old->span, "the earlier declaration of '%s' is here", added->name);
        }
    }
    put(s, scope, &scope->names, added);
    return added;
}

/* A tag is the `S` of `struct S`. C11 6.2.3 gives tags a name space of their own, so `struct S S;` is valid. */
void scope_declare_tag(Sema *s, Scope *scope, const char *name, Span span, const Type *type) {
    Symbol tag = {.kind = SYMBOL_TYPE, .name = name, .span = span, .order = next_order(s, scope), .type = type};
    note_place(s, scope, &tag);
    put(s, scope, &scope->tags, arena_copy(s->arena, &tag, sizeof tag));
}

void scope_use_namespace(Sema *s, Scope *scope, Scope *nominated, bool is_inline) {
    for (size_t i = 0; i < scope->directives.count; i++)
        if (scope->directives.items[i].nominated == nominated)
            return;
    Directive directive = {.nominated = nominated, .order = next_order(s, scope), .is_inline = is_inline};
    directive.order_in_blocks = next_order_in_blocks(s, scope);
    VEC_PUSH(s->arena, &scope->directives, directive);
}

/* [namespace.memdef]p3: a friend is a member of the namespace, but is hidden there until it is declared there too. */
void scope_note_declaration(Sema *s, Symbol *symbol, const Record *record) {
    if (record) {
        VEC_PUSH(s->arena, &symbol->befriended_by, record);
    } else if (symbol->is_hidden) {
        symbol->is_hidden = false;
        symbol->order = next_order(s, scope_enclosing(s->at.scope, SCOPE_NAMESPACE));
    }
}

uint32_t scope_horizon_after_next(const Sema *s) {
    if (s->at.horizon <= s->symbol_count)
        return s->at.horizon;
    return s->symbol_count + 1;
}

Scope *scope_home(Scope *scope) {
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->parent;
    return scope;
}

static Scope *copy_parameters(Sema *s, Scope *home, const Scope *parameters) {
    if (parameters->kind != SCOPE_TEMPLATE)
        return home;
    Scope *copy = scope_new(s, SCOPE_TEMPLATE, copy_parameters(s, home, parameters->parent));
    copy->names = parameters->names;
    copy->is_reentered = true;
    copy->is_of_class = parameters->is_of_class;
    if (parameters->origin)
        copy->origin = parameters->origin;
    return copy;
}

Scope *scope_reenter(Sema *s, Scope *home, Scope *written_in) {
    // The user's own names must stay in sight of a specialisation of something in `std`.
    bool is_library = home->kind == SCOPE_NAMESPACE && scope_encloses(s->prelude, home);
    if (is_library || scope_home(written_in) == home)
        return written_in;
    if (written_in->kind == SCOPE_TEMPLATE)
        return copy_parameters(s, home, written_in);
    if (!home->origin)
        return home;

    Scope *no_parameters = scope_new(s, SCOPE_TEMPLATE, home); // after `template <>`
    no_parameters->is_reentered = true;
    return no_parameters;
}

Symbol *scope_find(const Scope *scope, const char *name) {
    Symbol *symbol = map_get(&scope->names, name);
    if (symbol)
        return symbol;
    return map_get(&scope->tags, name);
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
