/* The members of a class template ([temp.class]) that are not simply checked with their instance: those that are
 * defined outside it, and those whose definitions wait until they are used. */
#include "sema/cxx/template/internal.h"
#include "sema/decl/decl.h"
#include "sema/decl/record.h"
#include "sema/decl/variable.h"
#include "sema/names/lookup.h"

/* ---- Outside the class ----
 *
 * With T bound to float, `template <class T> T Vec<T>::sum() {...}` is an ordinary definition of a method of
 * `Vec<float>`. So the text is kept with the class template, and checked again for each instance. */

/* How many parts of `name` it takes to reach the class that depends on the parameters; 0 if none does. */
static size_t length_of_owner(Sema *s, const AstName *name) {
    for (size_t count = 1; count < name->parts.count; count++)
        if (dependent_in_name(s, name, count))
            return count;
    return 0;
}

/* The primary template or the partial specialisation that the pattern `Vec<T, 4>` means. */
static Template *definition_named(Sema *s, const Type *owner) {
    if (!dependent_is(owner, DEPENDENT_SPECIALIZATION))
        return NULL;
    Template *primary = owner->dependent->pattern;
    const char *identity = arguments_identity(s, owner->dependent->arguments);
    for (size_t i = 0; i < primary->partials.count; i++)
        if (strcmp(identity, arguments_identity(s, primary->partials.items[i]->shape)) == 0)
            return primary->partials.items[i];
    return strcmp(identity, arguments_identity(s, primary->shape)) == 0 ? primary : NULL;
}

/* To define `Vec<T>::Cursor::next` must not complete Cursor, which may yet be specialised, and may never be needed. */
static bool waits_for_nested_class(Sema *s, const Instance *instance, TemplateText text) {
    const AstName *name = declared_name(text.decl);
    AstName prefix = {.span = name->span, .is_global = name->is_global, .parts = name->parts};
    for (prefix.parts.count = 2; prefix.parts.count < name->parts.count; prefix.parts.count++) {
        if (lookup_last_part(&prefix)->has_arguments)
            continue;
        SymbolVec found = lookup_name(s, &prefix);
        const Record *record =
            found.count > 0 && found.items[0]->kind == SYMBOL_TYPE ? found.items[0]->type->record : NULL;
        if (record && class_template_postpone(s, record, instance, text))
            return true;
    }
    return false;
}

void member_apply_outside(Sema *s, const Instance *instance, TemplateText text) {
    Visit visit;
    if (!visit_begin(s, &visit, FOR_DEFINITION, text, instance->record->spelling))
        return;
    s->instance_count--; // it is no instance of its own
    if (text.decl->is_on_demand)
        s->at.trap = &visit.trap; // it may be the host's
    s->at.scope->is_of_class = true;
    parameters_bind(s, text.parameters, instance->deduced);
    if (!waits_for_nested_class(s, instance, text))
        decl_check(s, text.decl, NULL);
    visit_end(s, &visit);
}

bool member_keep_outside(Sema *s, TemplateText text) {
    const AstName *name = declared_name(text.decl);
    if (!name || name->parts.count == 1)
        return false;

    Visit visit;
    visit_pattern(s, &visit, text);
    AstName owner = {.span = name->span, .is_global = name->is_global, .parts = name->parts};
    owner.parts.count = length_of_owner(s, name);
    SymbolVec found = owner.parts.count > 0 ? lookup_name(s, &owner) : (SymbolVec){0};
    const char *problem = visit_end(s, &visit);
    if (owner.parts.count == 0)
        return false;
    if (scope_home(s->at.scope)->record)
        return true; // only a friend can be qualified within a class, and it declares nothing new

    bool is_type = found.count > 0 && found.items[0]->kind == SYMBOL_TYPE;
    Template *pattern = is_type ? definition_named(s, found.items[0]->type) : NULL;
    if (!pattern) {
        if (found.count == 0)
            lookup_report_unknown(s, &owner, "template");
        else if (problem)
            sema_error(s, name->span, "%s", problem);
        else if (!lookup_report_unusable(s, found.items[0], name->span))
            sema_error(s, name->span, "'%s' is a member of no class template, and of no partial specialisation",
                       sema_text(s, name->span));
        return true;
    }

    VEC_PUSH(s->arena, &pattern->members, text);
    for (size_t i = 0; i < pattern->made.count; i++)
        member_apply_outside(s, pattern->made.items[i], text);
    return true;
}

/* ---- Nested classes ---- */

void template_defer_record(Sema *s, const AstRecord *ast) {
    AstRecord head = {.kind = ast->kind, .span = ast->span, .name = ast->name};
    Record *record = record_check(s, &head, true)->record;
    if (record && !record->is_being_defined && !record->is_complete)
        class_template_defer(s, record, ast, scope_reenter(s, scope_home(record->scope->parent), s->at.scope));
}

/* ---- Static variables ---- */

typedef struct VariableText {
    Specifiers specifiers;
    Declared declared;
    const AstInitDeclarator *ast;
    uint32_t horizon;
    Access access;
} VariableText;

struct Deferred {
    VEC(VariableText) texts; // the declaration in the class, and then any definition outside it
    Scope *holder;           // where the variable is declared, once that has begun
    bool is_specialized;
};

void template_defer_variable(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast) {
    Symbol *symbol = scope_find(declared.home, declared.name);
    if (symbol && symbol->kind != SYMBOL_DEFERRED) { // it has been used already
        variable_declare(s, specifiers, declared, ast, NULL);
        return;
    }
    if (!symbol) {
        Symbol added = {.kind = SYMBOL_DEFERRED, .name = declared.name, .span = declared.span};
        added.deferred = arena_alloc(s->arena, sizeof *added.deferred);
        symbol = scope_declare(s, declared.home, added);
    }
    VariableText text = {*specifiers, declared, ast, s->at.horizon, s->access};
    if (!symbol->deferred->is_specialized)
        VEC_PUSH(s->arena, &symbol->deferred->texts, text);
}

void member_specialize_variable(Sema *s, const AstDecl *decl) {
    const AstName *name = declared_name(decl);
    if (!lookup_is_qualified(name))
        sema_error(s, name->span, "a specialisation needs its arguments, between '<' and '>' after its name");
    Scope *home = lookup_qualifier(s, name);
    if (!home)
        return;
    if (home->record)
        type_is_complete(home->record->type);
    Symbol *symbol = scope_find(home, lookup_last_part(name)->identifier);
    if (!symbol || symbol->kind != SYMBOL_DEFERRED) {
        sema_error(s, name->span, "'%s' is no static member of an instance, or has been used already",
                   sema_text(s, name->span));
        return;
    }
    symbol->deferred->texts.count = 1;
    decl_check(s, decl, NULL);
    symbol->deferred->is_specialized = true;
}

/* The variable is declared in a scope of its own, as its name in the class is taken by the symbol that waits for it. */
static const char *define_variable(Sema *s, Scope *holder, VariableText text, Span *mistake) {
    TemplateText place = {.scope = text.declared.scope, .horizon = text.horizon};
    Visit visit;
    if (!visit_begin(s, &visit, FOR_DEFINITION, place, scope_qualify(s, holder, text.declared.name)))
        return NULL;
    s->instance_count--; // it is no instance of its own
    s->access = text.access;
    text.declared.home = holder;
    variable_declare(s, &text.specifiers, text.declared, text.ast, NULL);
    *mistake = visit.trap.span;
    return visit_end(s, &visit);
}

Symbol *template_resolve_deferred(Sema *s, Symbol *symbol) {
    Deferred *deferred = symbol->deferred;
    bool is_in_own_initializer = deferred->holder != NULL;
    Symbol result = {.kind = SYMBOL_POISON, .name = symbol->name, .span = symbol->span};
    if (!is_in_own_initializer) {
        deferred->holder = scope_new(s, SCOPE_TEMPLATE, deferred->texts.items[0].declared.home);
        for (size_t i = 0; i < deferred->texts.count && !result.message; i++)
            result.message = define_variable(s, deferred->holder, deferred->texts.items[i], &result.span);
    }

    Symbol *variable = scope_find(deferred->holder, symbol->name);
    if (result.message)
        result.kind = SYMBOL_REFUSED;
    else if (variable)
        result = *variable;
    else if (is_in_own_initializer)
        sema_error(s, s->at.position, "'%s' is used before its 'auto' type is known", symbol->name);

    if (is_in_own_initializer)
        return arena_copy(s->arena, &result, sizeof result);
    result.owner = symbol->owner;
    result.access = symbol->access;
    *symbol = result;
    return symbol;
}
