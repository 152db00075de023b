/* Name lookup: outwards through the scopes, through `using namespace`, and last in the prelude. */
#include "sema/names/lookup.h"

#include "parser/errors/unsupported.h"
#include "sema/cuda/intrinsic.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/function.h"

/* One search for one identifier. */
typedef struct Search {
    Sema *s;
    const char *identifier;
    uint32_t horizon;
    bool wants_scope; // before a `::`, variables and functions do not count
    SymbolVec found;
    const Scope *left_class; // the last complete class that the search has come out of, or NULL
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
           (a->kind == SYMBOL_TEMPLATE_NAME && a->pattern == b->pattern) ||
           (a->kind == SYMBOL_NAMESPACE && a->scope == b->scope) ||
           (a->kind == SYMBOL_VARIABLE && a->variable == b->variable) ||
           (a->kind == SYMBOL_TYPE && type_equal(a->type, b->type));
}

static void add_found(Search *search, Symbol *symbol) {
    for (size_t i = 0; i < search->found.count; i++)
        if (same_entity(search->found.items[i], symbol))
            return;
    VEC_PUSH(search->s->arena, &search->found, symbol);
}

static SymbolVec only(Sema *s, Symbol symbol) {
    SymbolVec found = {0};
    VEC_PUSH(s->arena, &found, arena_copy(s->arena, &symbol, sizeof symbol));
    return found;
}

static bool may_have_members(const Symbol *symbol) {
    SymbolKind kind = symbol->kind;
    return kind == SYMBOL_TYPE || kind == SYMBOL_NAMESPACE || kind == SYMBOL_TEMPLATE_NAME || kind == SYMBOL_PACK ||
           kind <= SYMBOL_REFUSED;
}

/* Whether what has these numbers had been declared at the place that the search is for. */
static bool is_declared_yet(const Search *search, uint32_t order, uint32_t order_in_blocks) {
    if (search->left_class && order_in_blocks > search->left_class->block_horizon)
        return false;
    return order <= search->horizon;
}

static void search_scope(Search *search, const Scope *scope) {
    bool hides_tag = false;
    for (Symbol *symbol = map_get(&scope->names, search->identifier); symbol; symbol = symbol->next) {
        bool is_in_sight = is_declared_yet(search, symbol->order, symbol->order_in_blocks) && !symbol->is_hidden;
        if (is_in_sight && (may_have_members(symbol) || !search->wants_scope)) {
            add_found(search, symbol);
            hides_tag = true;
        }
    }
    Symbol *tag = hides_tag ? NULL : map_get(&scope->tags, search->identifier);
    if (tag && is_declared_yet(search, tag->order, tag->order_in_blocks))
        add_found(search, tag);

    // [class]p2: a class's own name is one of its members. That is how `Vec` alone means this instance.
    const Record *record = scope->record;
    if (!hides_tag && !tag && record && record->name && strcmp(record->name, search->identifier) == 0) {
        Symbol injected = {SYMBOL_TYPE, record->name, record->span, .type = record->type};
        injected.is_instantiated = scope->origin != NULL;
        add_found(search, only(search->s, injected).items[0]);
    }
}

/* A class's own member hides those of its bases. */
static void search_bases(Search *search, const Scope *scope, bool skips_dependent) {
    if (search->found.count > 0 || !scope->record || scope->record->bases.count == 0)
        return;
    SymbolVec inherited = class_lookup_in_bases(search->s, scope->record, search->identifier, skips_dependent);
    for (size_t i = 0; i < inherited.count; i++)
        if (may_have_members(inherited.items[i]) || !search->wants_scope)
            add_found(search, inherited.items[i]);
}

/* Adds the namespaces that `scope` uses, and those that they use. */
static void add_nominated(Search *search, const Scope *scope, bool only_inline, ScopeVec *nominated) {
    for (size_t i = 0; i < scope->directives.count; i++) {
        Directive directive = scope->directives.items[i];
        bool is_new = is_declared_yet(search, directive.order, directive.order_in_blocks);
        is_new &= directive.is_inline || !only_inline;
        for (size_t j = 0; j < nominated->count; j++)
            is_new &= nominated->items[j] != directive.nominated;
        if (is_new) {
            VEC_PUSH(search->s->arena, nominated, directive.nominated);
            add_nominated(search, directive.nominated, only_inline, nominated);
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
    Search ours = {search->s, search->identifier, UINT32_MAX, search->wants_scope, {0}, NULL};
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

/* Under nvcc a name of `std` is there only if its header is included, and we cannot know that. So the user's wins. */
static void prefer_users(Search *search) {
    SymbolVec users = {0};
    bool has_clash = false;
    for (size_t i = 0; search->found.count > 1 && i < search->found.count; i++) {
        Symbol *symbol = search->found.items[i];
        has_clash |= !scope_is_overloadable(symbol);
        if (!source_is_prelude(search->s->c, symbol->span))
            VEC_PUSH(search->s->arena, &users, symbol);
    }
    if (has_clash && users.count > 0)
        search->found = users;
}

static void search_outwards(Search *search) {
    ScopeVec nominated = {0};
    bool has_reentered = false, is_for_all_instances = false;
    for (const Scope *scope = search->s->at.scope; scope && !search->found.count; scope = scope->parent) {
        if (has_reentered && scope->kind == SCOPE_TEMPLATE && !scope->is_reentered)
            continue; // a definition outside its class has its own names for the class's parameters
        has_reentered |= scope->is_reentered;
        is_for_all_instances |= scope->is_of_class;
        if (scope->is_of_class && scope->is_reentered && scope->parent->record) // [temp.local]p7: a member comes first
            search_scope(search, scope->parent);
        if (search->found.count > 0)
            break;
        if (scope->record && scope->record->is_complete)
            search->left_class = scope;
        if (scope->record && scope->record->closure)
            continue; // [expr.prim.lambda.closure]p12: a lambda's body does not see the closure's members

        add_nominated(search, scope, false, &nominated);
        if (scope != search->s->prelude)
            search_scope(search, scope);
        search_bases(search, scope, !has_reentered || is_for_all_instances); // after `template <>` no base is dependent
        // [namespace.udir]: a used namespace's names appear in the nearest namespace around both it and the `using`.
        for (size_t i = 0; scope->kind == SCOPE_NAMESPACE && i < nominated.count; i++)
            if (!scope->parent || scope_encloses(scope, nominated.items[i]))
                search_scope(search, nominated.items[i]);
        prefer_users(search);
        if (!scope->parent)
            search_prelude(search);
    }
}

/* Ours, or the user's part of it. */
static bool is_std(const Sema *s, const Scope *scope) {
    return scope && scope->name == s->std->name && scope->kind == SCOPE_NAMESPACE && !scope->parent->parent;
}

static void search_nominated(Search *search, const Scope *scope, bool only_inline) {
    ScopeVec nominated = {0};
    add_nominated(search, scope, only_inline, &nominated);
    for (size_t i = 0; i < nominated.count; i++)
        search_scope(search, nominated.items[i]);
}

/* A class of sema/prelude/std_host.cuh, of which only the size is known. */
static bool is_host_object(const Record *record) {
    const Record *base = record->bases.count == 1 ? record->bases.items[0].type->record : NULL;
    return base && base->instance && strcmp(base->name, "__host_object") == 0;
}

static void refuse_member(Search *search, const Record *record) {
    Sema *s = search->s;
    Symbol refused = {.kind = SYMBOL_REFUSED, .name = record->name, .span = s->at.position};
    refused.message = arena_printf(s->arena, "'std::%s' is not supported in device code", record->name);
    refused.is_computed = true; // the member may be a typedef, such as `size_type`
    search->found = only(s, refused);
}

/* [namespace.qual]: the namespaces that `scope` uses count only if it has nothing of that name itself. */
static void search_within(Search *search, const Scope *scope) {
    if (scope->record)
        type_is_complete(scope->record->type); // an instance has no members until it is defined
    if (scope->record && is_host_object(scope->record)) {
        refuse_member(search, scope->record);
        return;
    }
    if (scope != search->s->prelude)
        search_scope(search, scope);
    search_bases(search, scope, false);
    search_nominated(search, scope, true);
    if (!search->found.count)
        search_nominated(search, scope, false);
    prefer_users(search);
    if (!scope->parent || (is_std(search->s, scope) && !search->found.count)) // std::sqrt is our sqrt
        search_prelude(search);
}

Symbol *lookup_peek(Sema *s, const char *identifier) {
    Search search = {s, identifier, s->at.horizon, false, {0}, NULL};
    search_outwards(&search);
    return search.found.count ? search.found.items[0] : NULL;
}

/* Only fields and methods have their access checked everywhere. For the others it matters only if a template asks. */
static void check_asked_about(Sema *s, const Scope *within, const Symbol *symbol) {
    if (within->record && symbol->owner && symbol->kind != SYMBOL_FIELD && !scope_is_overloadable(symbol)) {
        MemberUse use = {within->record, symbol->owner, symbol->access, symbol->name, symbol->name};
        class_check_access(s, use, s->at.position);
    }
}

static SymbolVec find(Sema *s, const Scope *within, const char *identifier, bool wants_scope) {
    Search search = {s, identifier, s->at.horizon, wants_scope, {0}, NULL};
    if (within)
        search_within(&search, within);
    else
        search_outwards(&search);

    SymbolVec found = search.found;
    if (found.count > 0 && found.items[0]->is_instantiated && !found.items[0]->is_independent)
        s->dependent_uses++;
    if (found.count > 0 && found.items[0]->kind == SYMBOL_DEFERRED)
        found.items[0] = template_resolve_deferred(s, found.items[0]);
    if (found.count > 0 && within && sema_is_trying(s))
        check_asked_about(s, within, found.items[0]);
    return found;
}

SymbolVec lookup_identifier(Sema *s, const char *identifier) {
    return find(s, NULL, identifier, false);
}

SymbolVec lookup_within(Sema *s, Scope *scope, const char *identifier) {
    return find(s, scope, identifier, false);
}

static bool report_ambiguous(Sema *s, SymbolVec found, const AstNamePart *part) {
    for (size_t i = 0; found.count > 1 && i < found.count; i++) {
        if (scope_is_overloadable(found.items[i]))
            continue;
        sema_error(s, part->span, "'%s' is ambiguous: more than one namespace in use, or base class, declares it",
                   part->identifier);
        for (size_t j = 0; j < found.count; j++)
            sema_note(s, found.items[j]->span, "it could be this one");
        return true;
    }
    return false;
}

/* [temp.local]p4: the bases `Leaf<1>` and `Leaf<2>` both have a member `Leaf`, but `Leaf<N>` is not ambiguous. */
static bool name_one_template(SymbolVec found) {
    const Template *first = template_named(found.items[0]);
    for (size_t i = 1; i < found.count; i++)
        if (template_named(found.items[i]) != first)
            return false;
    return first != NULL;
}

/* Template arguments after a function's name are left for the call, which may deduce more. */
static SymbolVec find_part(Sema *s, const Scope *within, const AstNamePart *part, bool wants_scope) {
    s->at.position = part->span;
    if (part->type) // `decltype(x)::`
        return only(s,
                    (Symbol){SYMBOL_TYPE, part->identifier, part->span, .type = declarator_type_name(s, part->type)});

    SymbolVec found = find(s, within, part->identifier, wants_scope);
    if (found.count == 0)
        return found;
    if (part->has_arguments && name_one_template(found))
        found.count = 1;
    if (report_ambiguous(s, found, part))
        return only(s, (Symbol){.kind = SYMBOL_POISON});
    if (found.items[0]->kind == SYMBOL_PACK) {
        sema_error(s, part->span, "'%s' is a parameter pack, and must be expanded with '...'", part->identifier);
        return only(s, (Symbol){.kind = SYMBOL_POISON});
    }
    if (part->has_arguments && !scope_is_overloadable(found.items[0]))
        return only(s, template_apply(s, found.items[0], part));
    return found;
}

static Scope *scope_of(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_NAMESPACE)
        return symbol->scope;
    if (symbol->kind != SYMBOL_TYPE)
        return NULL;
    if (symbol->type->kind == TYPE_RECORD)
        return symbol->type->record->scope;
    return symbol->type->kind == TYPE_ENUM ? symbol->type->enumeration->scope : NULL;
}

static void report_no_members(Sema *s, const Symbol *symbol, const AstNamePart *part) {
    if (symbol->kind == SYMBOL_TEMPLATE_NAME)
        sema_error(s, part->span, "'%s' is a template, and needs its arguments before '::'", part->identifier);
    else if (symbol->kind == SYMBOL_TYPE && symbol->is_instantiated)
        sema_error(s, part->span, "'%s' is '%s' here, which has no members", part->identifier,
                   sema_spell(s, symbol->type));
    else
        sema_error(s, part->span, "'%s' is not a namespace, a struct or an enum", part->identifier);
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
            report_no_members(s, found.items[0], part);
            return NULL;
        }
    }
    return scope;
}

SymbolVec lookup_name(Sema *s, const AstName *name) {
    const Type *dependent = s->at.is_pattern ? template_dependent_name(s, name) : NULL;
    if (dependent)
        return only(s, (Symbol){SYMBOL_TYPE, lookup_last_part(name)->identifier, name->span, .type = dependent});

    Scope *within = lookup_qualifier(s, name);
    if (!within && lookup_is_qualified(name))
        return only(s, (Symbol){.kind = SYMBOL_POISON});
    return find_part(s, within, lookup_last_part(name), false);
}

const Type *lookup_tag(Sema *s, const AstName *name) {
    SymbolVec found = find_part(s, lookup_qualifier(s, name), lookup_last_part(name), true);
    if (found.count && lookup_report_unusable(s, found.items[0], name->span))
        return type_basic(TYPE_POISON);
    const Type *type = found.count && found.items[0]->kind == SYMBOL_TYPE ? found.items[0]->type : NULL;
    return type && (type->kind == TYPE_RECORD || type->kind == TYPE_ENUM) ? type : NULL;
}

/* ---- Argument-dependent lookup ([basic.lookup.argdep]) ---- */

/* The namespaces and the classes that belong to an argument's type. */
typedef struct Associated {
    ScopeVec scopes;
    TypeVec seen;
} Associated;

static void associate_scope(Sema *s, Associated *associated, Scope *scope) {
    if (scope == s->prelude)
        scope = s->global;
    for (size_t i = 0; i < associated->scopes.count; i++)
        if (associated->scopes.items[i] == scope)
            return;
    VEC_PUSH(s->arena, &associated->scopes, scope);
    if (scope->is_inline)
        associate_scope(s, associated, scope->parent);
}

/* The scope of a class or an enum, the class that it is a member of, and the namespace that it is in. */
static void associate_homes(Sema *s, Associated *associated, Scope *scope) {
    associate_scope(s, associated, scope);
    if (scope_home(scope->parent)->record)
        associate_scope(s, associated, scope_home(scope->parent));
    associate_scope(s, associated, scope_enclosing(scope, SCOPE_NAMESPACE));
}

static void associate_class(Sema *s, Associated *associated, const Record *record) {
    type_is_complete(record->type); // an instance declares its friends when it is defined
    associate_homes(s, associated, record->scope);
    for (size_t i = 0; i < record->bases.count; i++)
        associate_class(s, associated, record->bases.items[i].type->record);
}

static void associate_type(Sema *s, Associated *associated, const Type *type, bool is_argument);

static void associate_arguments(Sema *s, Associated *associated, TemplateArgumentVec arguments) {
    for (size_t i = 0; i < arguments.count; i++) {
        const TemplateArgument *argument = &arguments.items[i];
        if (argument->kind == ARGUMENT_IS_TYPE)
            associate_type(s, associated, argument->type, true);
        else if (argument->kind == ARGUMENT_IS_TEMPLATE)
            associate_scope(s, associated, scope_enclosing(argument->pattern->home, SCOPE_NAMESPACE));
        associate_arguments(s, associated, argument->items);
    }
}

static void associate_type(Sema *s, Associated *associated, const Type *type, bool is_argument) {
    for (size_t i = 0; is_argument && i < associated->seen.count; i++)
        if (type_equal(associated->seen.items[i], type))
            return; // `Pair<T, T>` would double the work at each level
    if (is_argument)
        VEC_PUSH(s->arena, &associated->seen, type);

    if (type->kind == TYPE_ENUM)
        associate_homes(s, associated, type->enumeration->scope);
    else if (type->kind == TYPE_RECORD)
        associate_class(s, associated, type->record);
    else if (type->base)
        associate_type(s, associated, type->base, is_argument);
    for (size_t i = 0; i < type->parameters.count; i++)
        associate_type(s, associated, type->parameters.items[i], true);
    if (type->record && type->record->instance)
        associate_arguments(s, associated, type->record->instance->arguments);
}

static void search_friends(Search *search, const Scope *home, const Record *record) {
    for (Symbol *symbol = map_get(&home->names, search->identifier); symbol; symbol = symbol->next)
        for (size_t i = 0; i < symbol->befriended_by.count; i++)
            if (symbol->befriended_by.items[i] == record)
                add_found(search, symbol);
}

/* [temp.dep.candidate]: in a template, this finds what is declared after it too. A `using namespace` never counts. */
static void search_associated(Search *search, Scope *scope) {
    if (scope->record)
        search_friends(search, scope_enclosing(scope, SCOPE_NAMESPACE), scope->record);
    if (scope->kind != SCOPE_NAMESPACE)
        return;
    search_scope(search, scope);
    search_nominated(search, scope, true);
    if (!scope->parent)
        search_prelude(search);
}

void lookup_beside_type(Sema *s, const Type *type, const char *identifier, SymbolVec *found) {
    Associated associated = {0};
    associate_type(s, &associated, type, false);

    Search merged = {.s = s, .found = *found};
    for (size_t i = 0; i < associated.scopes.count; i++) {
        Search search = {s, identifier, s->at.scope->origin ? UINT32_MAX : s->at.horizon, false, {0}, NULL};
        search_associated(&search, associated.scopes.items[i]);
        for (size_t n = 0; n < search.found.count; n++) {
            Symbol *symbol = search.found.items[n];
            if (symbol->kind == SYMBOL_REFUSED && symbol->is_computed) { // it may be the best of them
                symbol = arena_copy(s->arena, symbol, sizeof *symbol);
                symbol->kind = SYMBOL_REFUSED_OVERLOAD;
            }
            if (scope_is_overloadable(symbol))
                add_found(&merged, symbol);
        }
    }
    *found = merged.found;
}

/* ---- Messages ---- */

void lookup_report_refused(Sema *s, const Symbol *symbol, Span use) {
    if (s->at.trap && symbol->is_computed)
        s->at.trap->is_computed = true;
    sema_unsupported(s, symbol->span, "%s", symbol->message);
    if (use.file != symbol->span.file || use.begin > symbol->span.end || use.end < symbol->span.begin)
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
    if (diag_error_count(s->c) >= MAX_ERRORS) // the search is slow, and its message would not be shown
        return NULL;
    Suggestion suggestion = {.written = identifier};
    if (within && !is_std(s, within) && within->parent) {
        lookup_suggest_within(within, &suggestion);
        return suggestion.best;
    }
    for (const Scope *scope = s->at.scope; scope; scope = scope->parent)
        lookup_suggest_within(scope, &suggestion);
    intrinsic_suggest(&suggestion);
    return suggestion.best;
}

/* The header that defines this name, for those that CUDA does not include by itself; or NULL. */
static const char *header_of(const char *identifier) {
    static const struct {
        const char *prefix, *header;
    } names[] = {
        {"FLT_", "float.h"},           {"DBL_", "float.h"},      {"INT8_", "stdint.h"},
        {"INT16_", "stdint.h"},        {"INT32_", "stdint.h"},   {"INT64_", "stdint.h"},
        {"UINT8_", "stdint.h"},        {"UINT16_", "stdint.h"},  {"UINT32_", "stdint.h"},
        {"UINT64_", "stdint.h"},       {"SIZE_MAX", "stdint.h"}, {"CUDART_", "math_constants.h"},
        {"curand", "curand_kernel.h"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strncmp(identifier, names[i].prefix, strlen(names[i].prefix)) == 0)
            return names[i].header;
    return NULL;
}

static const char *describe_unknown(Sema *s, const char *what) {
    if (strcmp(what, "name") == 0 || strcmp(what, "function") == 0)
        return "undeclared name";
    return arena_printf(s->arena, "unknown %s", what);
}

/* [temp.res]p10: a plain name in a template must be declared, whatever the arguments are. So under nvcc it is, by a
 * header that we do not read. Only the name of a function that is called can wait for its arguments. */
static bool escapes_substitution(Sema *s, const AstNamePart *part, const char *what) {
    bool is_called = strcmp(what, "function") == 0;
    return s->at.trap && s->at.trap->needs_every_name && !is_called && !source_is_library(s->c, part->span);
}

/* A header that we do not read may declare an unknown name as a typedef or a constant. */
static bool may_stand_for_anything(Sema *s, const Scope *within, const AstNamePart *part) {
    return !part->has_arguments && unsupported_may_be_typedef(part->identifier, is_std(s, within));
}

void lookup_report_unknown(Sema *s, const AstName *name, const char *what) {
    const AstNamePart *part = lookup_last_part(name);
    Scope *within = lookup_qualifier(s, name);
    const char *refusal = unsupported_name(s->arena, part->identifier);
    const Symbol *later = within ? NULL : scope_find(s->global, part->identifier);
    const char *meant = refusal || later || s->at.trap ? NULL : name_meant(s, within, part->identifier);
    const char *hint = meant ? arena_printf(s->arena, "; did you mean '%s'?", meant) : "";
    if (header_of(part->identifier))
        hint = arena_printf(s->arena, "; is '#include <%s>' missing?", header_of(part->identifier));
    if (s->at.trap && may_stand_for_anything(s, within, part))
        s->at.trap->is_computed = true;
    if (within && within->record && within->record->instance && within->record->instance->has_failed)
        sema_fail_silently(s);
    else if (refusal)
        sema_unsupported(s, part->span, "%s", refusal);
    else if (is_std(s, within))
        sema_unsupported(s, part->span, "'std::%s' is not supported in device code%s", part->identifier, hint);
    else if (within && within->is_library)
        sema_unsupported(s, part->span, "'%s' is not supported in device code%s",
                         scope_qualify(s, within, part->identifier), hint);
    else if (within && within->record && !within->record->is_being_defined && !within->record->is_complete)
        sema_error(s, part->span, "'%s' is declared but not defined, so it has no member '%s'", within->name,
                   part->identifier);
    else if (within && within->record && within->record->instance && strcmp(within->record->name, "enable_if") == 0)
        sema_error(s, part->span, "the condition of its enable_if is false");
    else if (within && within->name)
        sema_error(s, part->span, "'%s' has no member named '%s'%s", within->name, part->identifier, hint);
    else if (later && later->order > s->at.horizon)
        sema_error(s, part->span, "'%s' is used before it is declared", part->identifier);
    else if (!within && escapes_substitution(s, part, what))
        sema_unsupported(s, part->span, "%s '%s'%s", describe_unknown(s, what), part->identifier, hint);
    else
        sema_error(s, part->span, "%s '%s'%s", describe_unknown(s, what), part->identifier, hint);
    if (!within && !s->at.trap && s->at.body) { // one message for each function, however often the name is used
        Scope *outermost = s->at.scope;
        while (outermost->parent && outermost->parent->kind == SCOPE_BLOCK)
            outermost = outermost->parent;
        if (outermost->kind == SCOPE_BLOCK)
            scope_declare(s, outermost, (Symbol){.kind = SYMBOL_POISON, .name = part->identifier});
    }
}
