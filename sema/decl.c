/* Declarations: the dispatch on their kind, typedefs and namespaces. */
#include "sema/decl.h"

#include "sema/body.h"
#include "sema/class.h"
#include "sema/constant.h"
#include "sema/function.h"
#include "sema/lookup.h"
#include "sema/node.h"
#include "sema/record.h"
#include "sema/template.h"
#include "sema/variable.h"

static void declare_typedef(Sema *s, const char *name, Span span, const Type *type) {
    const Symbol *earlier = map_get(&s->at.scope->names, name);
    if (earlier && earlier->kind == SYMBOL_TYPE && type_equal(earlier->type, type))
        return;
    if (type->kind == TYPE_RECORD && !type->record->name) // `typedef struct {...} Point;`
        type->record->name = type->record->scope->name = name;
    if (type->kind == TYPE_ENUM && !type->enumeration->name)
        type->enumeration->name = name;
    Type named = *type;
    if (!named.alias)
        named.alias = name;
    scope_declare(s, s->at.scope, (Symbol){SYMBOL_TYPE, name, span, .type = type_make(s->c, named)});
}

Specifiers decl_specifiers_for(Sema *s, Specifiers shared, const AstInitDeclarator *ast) {
    specifiers_add(s, &shared, &ast->attributes);
    for (const AstDeclarator *part = ast->declarator; part; part = part->inner)
        specifiers_add(s, &shared, &part->qualifiers); // `float *__device__ f()`
    return shared;
}

static void check_declarator(Sema *s, const AstDecl *decl, Specifiers shared, const AstInitDeclarator *ast,
                             StmtVec *out) {
    Specifiers specifiers = decl_specifiers_for(s, shared, ast);
    Declared declared = declarator_apply(s, &specifiers, ast->declarator);
    bool is_function = declared.type->kind == TYPE_FUNCTION;
    if (!declared.name && !ast->bit_width)
        return; // its qualifier has been reported
    if (!specifiers.type && !is_function) {
        sema_error(s, declared.span, "'%s' needs a type", declared.name ? declared.name : "a bit-field");
        declared.type = type_basic(TYPE_POISON);
    }
    if (ast->bit_width && (!s->at.scope->record || is_function || specifiers_have(&specifiers, AST_SPEC_STATIC) ||
                           specifiers_have(&specifiers, AST_SPEC_TYPEDEF))) {
        sema_error(s, ast->bit_width->span, "only a struct's field can be a bit-field");
    } else if (specifiers_have(&specifiers, AST_SPEC_TYPEDEF)) {
        if (specifiers.alignment && specifiers.alignment != type_alignment(declared.type))
            sema_unsupported(s, declared.span, "an alignment on a typedef is not supported; put it after 'struct'");
        declare_typedef(s, declared.name, declared.span, declared.type);
    } else if (is_function) {
        Function *function = function_describe(s, decl, &specifiers, declared);
        if (function)
            function_declare(s, function, declared.is_qualified);
        else
            scope_declare(s, declared.home, (Symbol){.kind = SYMBOL_POISON, .name = declared.name});
    } else if (s->at.scope->record && !specifiers_have(&specifiers, AST_SPEC_STATIC)) {
        record_add_field(s, &specifiers, declared, ast);
    } else {
        variable_declare(s, &specifiers, declared, ast, out);
    }
}

static bool defines_anonymous_record(const AstDecl *decl) {
    for (size_t i = 0; i < decl->specifiers.count && !decl->declarators.count; i++)
        if (decl->specifiers.items[i].kind == AST_SPEC_RECORD)
            return !decl->specifiers.items[i].record->name;
    return false;
}

static bool is_friend(const AstDecl *decl) {
    for (size_t i = 0; i < decl->specifiers.count; i++)
        if (decl->specifiers.items[i].kind == AST_SPEC_FRIEND)
            return true;
    return false;
}

static void check_simple(Sema *s, const AstDecl *decl, StmtVec *out) {
    if (s->at.scope->record && is_friend(decl)) {
        s->at.scope->record->has_friends = true;
        if (!decl->declarators.count)
            return;
    }
    Specifiers specifiers = specifiers_check(s, &decl->specifiers, decl->declarators.count == 0);
    if (defines_anonymous_record(decl) && specifiers.type->kind == TYPE_RECORD) {
        if (s->at.scope->record)
            record_add_anonymous(s, specifiers.type, NULL);
        else if (out)
            record_add_anonymous(s, specifiers.type, body_add_local(s, NULL, specifiers.type, decl->span));
    }
    for (size_t i = 0; i < decl->declarators.count; i++)
        check_declarator(s, decl, specifiers, &decl->declarators.items[i], out);
}

static void check_members(Sema *s, const AstDecl *decl) {
    if (!sema_nest(s, decl->span))
        return;
    for (size_t i = 0; i < decl->members.count; i++)
        decl_check(s, decl->members.items[i], NULL);
    s->nesting--;
}

static Scope *open_namespace(Sema *s, const char *name, Span span) {
    Scope *outer = s->at.scope;
    const Symbol *earlier = map_get(&outer->names, name);
    if (earlier && earlier->kind == SYMBOL_NAMESPACE)
        return earlier->scope;
    if (outer == s->global && name == s->std->name)
        return s->std;
    Scope *scope = scope_new(s, SCOPE_NAMESPACE, outer);
    scope->name = *name ? name : NULL;
    scope_declare(s, outer, (Symbol){SYMBOL_NAMESPACE, name, span, .scope = scope});
    if (!scope->name)
        scope_use_namespace(s, outer, scope);
    return scope;
}

static void check_namespace(Sema *s, const AstDecl *decl) {
    Scope *outer = s->at.scope;
    if (!decl->name)
        s->at.scope = open_namespace(s, "", decl->span);
    for (size_t i = 0; decl->name && i < decl->name->parts.count; i++)
        s->at.scope = open_namespace(s, decl->name->parts.items[i].identifier, decl->name->span);
    check_members(s, decl);
    s->at.scope = outer;
}

static void check_namespace_alias(Sema *s, const AstDecl *decl) {
    SymbolVec found = lookup_name(s, decl->target);
    Symbol alias = {.kind = SYMBOL_POISON, .name = lookup_last_part(decl->name)->identifier, .span = decl->name->span};
    if (!found.count) {
        lookup_report_unknown(s, decl->target, "namespace");
    } else if (found.items[0]->kind == SYMBOL_NAMESPACE) {
        alias.kind = SYMBOL_NAMESPACE;
        alias.scope = found.items[0]->scope;
    } else if (!lookup_report_unusable(s, found.items[0], decl->target->span)) {
        sema_error(s, decl->target->span, "'%s' is not a namespace", found.items[0]->name);
    }
    const Symbol *earlier = map_get(&s->at.scope->names, alias.name);
    if (!earlier || earlier->kind != SYMBOL_NAMESPACE || earlier->scope != alias.scope) // it may be repeated
        scope_declare(s, s->at.scope, alias);
}

static void check_using(Sema *s, const AstDecl *decl) {
    // Outside functions, a .cu file may use the names of headers that only the host compiler reads.
    Trap trap = {0}, *outer = s->at.trap;
    if (!s->at.body && s->unit->is_whole_program)
        s->at.trap = &trap;
    SymbolVec found = lookup_name(s, decl->name);
    if (!found.count) {
        lookup_report_unknown(s, decl->name, decl->kind == AST_DECL_USING_NAME ? "name" : "namespace");
    } else if (decl->kind == AST_DECL_USING_NAME) {
        // The prelude is always in sight, and a second `using` of a name adds nothing.
        bool is_known = s->at.scope->kind == SCOPE_NAMESPACE && !scope_is_overloadable(found.items[0]) &&
                        map_get(&s->at.scope->names, lookup_last_part(decl->name)->identifier);
        for (size_t i = 0; i < found.count && !is_known && found.items[i]->name; i++)
            scope_declare(s, s->at.scope, *found.items[i]);
    } else if (found.items[0]->kind == SYMBOL_NAMESPACE) {
        scope_use_namespace(s, s->at.scope, found.items[0]->scope);
    } else if (!lookup_report_unusable(s, found.items[0], decl->name->span)) {
        sema_error(s, decl->name->span, "'%s' is not a namespace", found.items[0]->name);
    }
    s->at.trap = outer;
}

static void check_static_assert(Sema *s, const AstDecl *decl) {
    const Expr *holds = constant_condition(s, decl->condition, "the condition of a static_assert");
    if (!node_is_poison(holds) && !holds->integer)
        sema_error(s, decl->condition->span, "static assertion failed: %s",
                   decl->message ? decl->message : sema_text(s, decl->condition->span));
}

static void declare_unparsed(Sema *s, const AstDecl *decl, SymbolKind kind) {
    for (size_t i = 0; i < decl->names.count; i++) {
        Symbol symbol = {kind, decl->names.items[i], decl->span, .message = decl->message};
        Record *record = s->at.scope->record;
        if (kind == SYMBOL_HOST_FUNCTION && record && symbol.name == record->name) {
            symbol.name = compilation_intern(s->c, CONSTRUCTOR_NAME);
            record->has_constructor = record->needs_construction = true;
        }
        const Symbol *earlier = map_get(&s->at.scope->names, symbol.name);
        if (!earlier || (kind != SYMBOL_POISON && scope_is_overloadable(earlier)))
            scope_declare(s, s->at.scope, symbol);
    }
}

static void check_kind(Sema *s, const AstDecl *decl, StmtVec *out) {
    switch (decl->kind) {
    case AST_DECL_SIMPLE:
    case AST_DECL_FUNCTION: check_simple(s, decl, out); return;
    case AST_DECL_TEMPLATE: template_declare(s, decl); return;
    case AST_DECL_INSTANTIATION: template_instantiate_explicitly(s, decl); return;
    case AST_DECL_NAMESPACE: check_namespace(s, decl); return;
    case AST_DECL_NAMESPACE_ALIAS: check_namespace_alias(s, decl); return;
    case AST_DECL_EXTERN_C: {
        bool outer = s->is_extern_c;
        s->is_extern_c = true;
        check_members(s, decl);
        s->is_extern_c = outer;
        return;
    }
    case AST_DECL_USING_NAMESPACE:
    case AST_DECL_USING_NAME: check_using(s, decl); return;
    case AST_DECL_ALIAS:
        declare_typedef(s, lookup_last_part(decl->name)->identifier, decl->name->span,
                        declarator_type_name(s, decl->type));
        return;
    case AST_DECL_STATIC_ASSERT: check_static_assert(s, decl); return;
    case AST_DECL_PUBLIC: s->access = ACCESS_PUBLIC; return;
    case AST_DECL_PROTECTED: s->access = ACCESS_PROTECTED; return;
    case AST_DECL_PRIVATE: s->access = ACCESS_PRIVATE; return;
    case AST_DECL_HOST_FUNCTION: declare_unparsed(s, decl, SYMBOL_HOST_FUNCTION); return;
    case AST_DECL_UNSUPPORTED: declare_unparsed(s, decl, SYMBOL_REFUSED); return;
    case AST_DECL_ERROR:
        sema_fail_silently(s);
        declare_unparsed(s, decl, SYMBOL_POISON);
        return;
    }
}

/* Host code that is here only because device code has a name in common with it. Whatever stops us from reading it
 * matters only if device code does use it. */
static void check_on_demand(Sema *s, const AstDecl *decl) {
    Trap trap = {.span = decl->span};
    s->at.trap = &trap;
    check_kind(s, decl, NULL);
    s->at.trap = NULL;
    for (size_t i = 0; trap.message && i < trap.declared.count; i++) {
        Symbol *symbol = trap.declared.items[i];
        symbol->kind = scope_is_overloadable(symbol) ? SYMBOL_HOST_FUNCTION : SYMBOL_REFUSED;
        symbol->message = trap.message;
        symbol->span = trap.span;
    }
}

void decl_check(Sema *s, const AstDecl *decl, StmtVec *out) {
    bool is_outermost = s->at.scope->kind == SCOPE_NAMESPACE && !s->at.trap;
    bool is_container = decl->kind == AST_DECL_NAMESPACE || decl->kind == AST_DECL_EXTERN_C;
    if (is_outermost && decl->is_on_demand && !is_container && !scope_encloses(s->prelude, s->at.scope))
        check_on_demand(s, decl);
    else
        check_kind(s, decl, out);
    if (is_outermost) // methods have waited until their record was complete
        body_check_waiting(s);
}
