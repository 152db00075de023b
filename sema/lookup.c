/* Name lookup: outwards through the scopes, through `using namespace`, and last in the prelude. */
#include "sema/lookup.h"

#include "sema/builtins.h"
#include "sema/function.h"
#include "sema/intrinsic.h"
#include "sema/traits.h"

/* One search for one identifier. */
typedef struct Search {
    Sema *s;
    const char *identifier;
    uint32_t horizon;
    bool wants_scope; // before a `::`, variables and functions do not count
    SymbolVec found;
} Search;

const AstNamePart *lookup_last_part(const AstName *name) {
    return &name->parts.items[name->parts.count - 1];
}

bool lookup_is_qualified(const AstName *name) {
    return name->is_global || name->parts.count > 1;
}

static bool same_entity(const Symbol *a, const Symbol *b) {
    if (a == b || a->kind != b->kind)
        return a == b;
    return (a->kind == SYMBOL_FUNCTION && a->function == b->function) ||
           (a->kind == SYMBOL_TEMPLATE && a->pattern == b->pattern) ||
           (a->kind == SYMBOL_VARIABLE && a->variable == b->variable) ||
           (a->kind == SYMBOL_TYPE && type_equal(a->type, b->type));
}

static void add_found(Search *search, Symbol *symbol) {
    for (size_t i = 0; i < search->found.count; i++)
        if (same_entity(search->found.items[i], symbol))
            return;
    VEC_PUSH(search->s->arena, &search->found, symbol);
}

static void search_scope(Search *search, const Scope *scope) {
    bool is_hidden = false;
    for (Symbol *symbol = map_get(&scope->names, search->identifier); symbol; symbol = symbol->next) {
        bool is_scope =
            symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_NAMESPACE || symbol->kind <= SYMBOL_REFUSED;
        if (symbol->order <= search->horizon && (is_scope || !search->wants_scope)) {
            add_found(search, symbol);
            is_hidden = true;
        }
    }
    Symbol *tag = is_hidden ? NULL : map_get(&scope->tags, search->identifier);
    if (tag && tag->order <= search->horizon)
        add_found(search, tag);
}

/* Adds the namespaces that `scope` uses, and those that they use. */
static void add_nominated(Search *search, const Scope *scope, ScopeVec *nominated) {
    for (size_t i = 0; i < scope->directives.count; i++) {
        Directive directive = scope->directives.items[i];
        bool is_new = directive.order <= search->horizon;
        for (size_t j = 0; j < nominated->count; j++)
            is_new &= nominated->items[j] != directive.nominated;
        if (is_new) {
            VEC_PUSH(search->s->arena, nominated, directive.nominated);
            add_nominated(search, directive.nominated, nominated);
        }
    }
}

/* The prelude's functions overload the user's. Where both have the same parameters, the user's device function
 * replaces ours, and ours replaces a mere host prototype. Any other name of the user's hides the prelude's. */
static void search_prelude(Search *search) {
    SymbolVec *found = &search->found;
    if (found->count && !scope_is_overloadable(found->items[0]))
        return;
    intrinsic_declare(search->s, search->identifier);
    Search ours = {search->s, search->identifier, UINT32_MAX, search->wants_scope, {0}};
    search_scope(&ours, search->s->prelude);
    size_t user_count = found->count;
    for (size_t i = 0; i < ours.found.count; i++) {
        Symbol *symbol = ours.found.items[i];
        bool is_wanted = user_count == 0 || scope_is_overloadable(symbol);
        for (size_t j = 0; j < user_count && symbol->kind == SYMBOL_FUNCTION; j++) {
            const Symbol *other = found->items[j];
            if (other->kind != SYMBOL_FUNCTION || !type_equal_parameters(other->function->type, symbol->function->type))
                continue;
            is_wanted = false;
            if (!other->function->source->is_device || other->function->type->is_variadic)
                found->items[j] = symbol;
        }
        if (is_wanted)
            add_found(search, symbol);
    }
}

static void search_outwards(Search *search) {
    ScopeVec nominated = {0};
    for (const Scope *scope = search->s->at.scope; scope && !search->found.count; scope = scope->parent) {
        add_nominated(search, scope, &nominated);
        if (scope != search->s->prelude)
            search_scope(search, scope);
        // [namespace.udir]: a used namespace's names appear in the nearest namespace around both it and the `using`.
        for (size_t i = 0; scope->kind == SCOPE_NAMESPACE && i < nominated.count; i++)
            if (!scope->parent || scope_encloses(scope, nominated.items[i]))
                search_scope(search, nominated.items[i]);
        if (!scope->parent)
            search_prelude(search);
    }
}

static void search_within(Search *search, const Scope *scope) {
    if (scope != search->s->prelude)
        search_scope(search, scope);
    ScopeVec nominated = {0};
    if (!search->found.count)
        add_nominated(search, scope, &nominated);
    for (size_t i = 0; i < nominated.count; i++)
        search_scope(search, nominated.items[i]);
    if (!scope->parent || (scope == search->s->std && !search->found.count)) // std::sqrt is our sqrt
        search_prelude(search);
}

static SymbolVec only(Sema *s, Symbol symbol) {
    SymbolVec found = {0};
    VEC_PUSH(s->arena, &found, arena_copy(s->arena, &symbol, sizeof symbol));
    return found;
}

static SymbolVec find(Sema *s, const Scope *within, const char *identifier, bool wants_scope) {
    Search search = {s, identifier, s->at.horizon, wants_scope, {0}};
    if (within)
        search_within(&search, within);
    else
        search_outwards(&search);
    return search.found;
}

SymbolVec lookup_identifier(Sema *s, const char *identifier) {
    return find(s, NULL, identifier, false);
}

SymbolVec lookup_within(Sema *s, Scope *scope, const char *identifier) {
    return find(s, scope, identifier, false);
}

static SymbolVec find_part(Sema *s, const Scope *within, const AstNamePart *part, bool wants_scope) {
    SymbolVec found = find(s, within, part->identifier, wants_scope);
    Symbol trait;
    if (!found.count && part->has_arguments && (!within || within == s->std) && traits_apply(s, part, &trait))
        return only(s, trait);
    for (size_t i = 0; found.count > 1 && i < found.count; i++) {
        if (scope_is_overloadable(found.items[i]))
            continue;
        sema_error(s, part->span, "'%s' is ambiguous: more than one namespace in use declares it", part->identifier);
        for (size_t j = 0; j < found.count; j++)
            sema_note(s, found.items[j]->span, "it could be this one");
        return only(s, (Symbol){.kind = SYMBOL_POISON});
    }
    return found;
}

static Scope *scope_of(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_NAMESPACE)
        return symbol->scope;
    if (symbol->type->kind == TYPE_RECORD)
        return symbol->type->record->scope;
    return symbol->type->kind == TYPE_ENUM ? symbol->type->enumeration->scope : NULL;
}

Scope *lookup_qualifier(Sema *s, const AstName *name) {
    Scope *scope = NULL;
    if (name->is_global)
        scope = scope_encloses(s->prelude, s->at.scope) ? s->prelude : s->global;
    for (size_t i = 0; i + 1 < name->parts.count; i++) {
        const AstNamePart *part = &name->parts.items[i];
        SymbolVec found = find_part(s, scope, part, true);
        if (!found.count) {
            AstName prefix = *name;
            prefix.parts.count = i + 1;
            lookup_report_unknown(s, &prefix, "namespace or struct");
            return NULL;
        }
        if (lookup_report_unusable(s, found.items[0], part->span))
            return NULL;
        scope = scope_of(found.items[0]);
        if (!scope) {
            sema_error(s, part->span, "'%s' is not a namespace, a struct or an enum", part->identifier);
            return NULL;
        }
    }
    return scope;
}

SymbolVec lookup_name(Sema *s, const AstName *name) {
    Scope *within = lookup_qualifier(s, name);
    if (!within && lookup_is_qualified(name))
        return only(s, (Symbol){.kind = SYMBOL_POISON});
    return find_part(s, within, lookup_last_part(name), false);
}

const Type *lookup_tag(Sema *s, const AstName *name) {
    SymbolVec found = find(s, lookup_qualifier(s, name), lookup_last_part(name)->identifier, true);
    if (found.count && lookup_report_unusable(s, found.items[0], name->span))
        return type_basic(TYPE_POISON);
    const Type *type = found.count && found.items[0]->kind == SYMBOL_TYPE ? found.items[0]->type : NULL;
    return type && (type->kind == TYPE_RECORD || type->kind == TYPE_ENUM) ? type : NULL;
}

void lookup_beside_type(Sema *s, const Type *type, const char *identifier, SymbolVec *found) {
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->base;
    if (type->kind != TYPE_RECORD && type->kind != TYPE_ENUM)
        return;
    Scope *home = scope_enclosing(type->record ? type->record->scope : type->enumeration->scope, SCOPE_NAMESPACE);
    Search search = {s, identifier, UINT32_MAX, false, {0}};
    search_within(&search, home == s->prelude ? s->global : home);
    Search merged = {.s = s, .found = *found};
    for (size_t i = 0; i < search.found.count; i++)
        if (scope_is_overloadable(search.found.items[i]))
            add_found(&merged, search.found.items[i]);
    *found = merged.found;
}

void lookup_report_refused(Sema *s, const Symbol *symbol, Span use) {
    sema_unsupported(s, symbol->span, "%s", symbol->message);
    sema_note(s, use, "device code needs '%s' here", symbol->name);
}

bool lookup_report_unusable(Sema *s, const Symbol *symbol, Span use) {
    if (symbol->kind == SYMBOL_REFUSED) {
        lookup_report_refused(s, symbol, use);
        return true;
    }
    if (symbol->kind == SYMBOL_POISON || symbol->kind == SYMBOL_UNBOUND ||
        (symbol->kind == SYMBOL_TYPE && type_is_poison(symbol->type))) {
        sema_fail_silently(s);
        return true;
    }
    return false;
}

void lookup_suggest_within(const Scope *scope, Suggestion *suggestion) {
    const Map *maps[] = {&scope->names, &scope->tags};
    for (size_t m = 0; m < COUNT_OF(maps); m++)
        for (size_t i = 0; i < maps[m]->capacity; i++)
            if (maps[m]->entries[i].key && ((const Symbol *)maps[m]->entries[i].value)->kind != SYMBOL_POISON)
                text_suggest(suggestion, maps[m]->entries[i].key);
}

static const char *name_meant(Sema *s, const Scope *within, const char *identifier) {
    Suggestion suggestion = {.written = identifier};
    if (within && within != s->std && within->parent) {
        lookup_suggest_within(within, &suggestion);
        return suggestion.best;
    }
    for (const Scope *scope = s->at.scope; scope; scope = scope->parent)
        lookup_suggest_within(scope, &suggestion);
    intrinsic_suggest(&suggestion);
    return suggestion.best;
}

/* The header that defines a macro of this name, for those that CUDA does not include by itself; or NULL. */
static const char *header_of(const char *identifier) {
    static const struct {
        const char *prefix, *header;
    } macros[] = {
        {"FLT_", "float.h"},     {"DBL_", "float.h"},     {"INT8_", "stdint.h"},    {"INT16_", "stdint.h"},
        {"INT32_", "stdint.h"},  {"INT64_", "stdint.h"},  {"UINT8_", "stdint.h"},   {"UINT16_", "stdint.h"},
        {"UINT32_", "stdint.h"}, {"UINT64_", "stdint.h"}, {"SIZE_MAX", "stdint.h"}, {"CUDART_", "math_constants.h"},
    };
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (strncmp(identifier, macros[i].prefix, strlen(macros[i].prefix)) == 0)
            return macros[i].header;
    return NULL;
}

void lookup_report_unknown(Sema *s, const AstName *name, const char *what) {
    const AstNamePart *part = lookup_last_part(name);
    Scope *within = lookup_qualifier(s, name);
    const char *refusal = builtin_refusal(s->arena, part->identifier);
    const Symbol *later = within ? NULL : scope_find(s->global, part->identifier);
    const char *meant = refusal || later || s->at.trap ? NULL : name_meant(s, within, part->identifier);
    const char *hint = meant ? arena_printf(s->arena, "; did you mean '%s'?", meant) : "";
    if (header_of(part->identifier))
        hint = arena_printf(s->arena, "; is '#include <%s>' missing?", header_of(part->identifier));
    if (refusal)
        sema_unsupported(s, part->span, "%s", refusal);
    else if (within == s->std)
        sema_unsupported(s, part->span, "'std::%s' is not supported in device code%s", part->identifier, hint);
    else if (within && within->name)
        sema_error(s, part->span, "'%s' has no member named '%s'%s", within->name, part->identifier, hint);
    else if (later && later->order > s->at.horizon)
        sema_error(s, part->span, "'%s' is used before it is declared", part->identifier);
    else
        sema_error(s, part->span, "%s %s '%s'%s", strcmp(what, "name") == 0 ? "undeclared" : "unknown", what,
                   part->identifier, hint);
    if (!within && !s->at.trap && s->at.body) { // one message for each function, however often the name is used
        Scope *outermost = s->at.scope;
        while (outermost->parent && outermost->parent->kind == SCOPE_BLOCK)
            outermost = outermost->parent;
        if (outermost->kind == SCOPE_BLOCK)
            scope_declare(s, outermost, (Symbol){.kind = SYMBOL_POISON, .name = part->identifier});
    }
}
