/* Namespaces: scopes with a name, which can be opened again, and whose names `using` brings into sight. */
#include "sema/decl/namespace.h"

#include "sema/names/lookup.h"

/* `name` is "" for an unnamed namespace. */
static Scope *open_within(Sema *s, Scope *outer, const char *name, Span span) {
    const Symbol *earlier = map_get(&outer->names, name);
    if (earlier && earlier->kind == SYMBOL_NAMESPACE)
        return earlier->scope;

    Scope *scope = scope_new(s, SCOPE_NAMESPACE, outer);
    scope->is_library = source_is_library(s->c, span);
    scope_declare(s, outer, (Symbol){SYMBOL_NAMESPACE, name, span, .scope = scope});
    if (name[0] == '\0')
        scope_use_namespace(s, outer, scope, false); // [namespace.unnamed]: as if a `using namespace` followed
    else
        scope->name = name;

    // What the user adds to `std` must see the user's other names. So it is a scope of its own, joined to ours.
    if (outer == s->global && name == s->std->name) {
        scope_use_namespace(s, scope, s->std, true);
        scope_use_namespace(s, s->std, scope, true);
    }
    return scope;
}

Scope *namespace_open(Sema *s, const AstDecl *decl) {
    Scope *scope = s->at.scope;
    if (!decl->name)
        return open_within(s, scope, "", decl->span);
    for (size_t i = 0; i < decl->name->parts.count; i++)
        scope = open_within(s, scope, decl->name->parts.items[i].identifier, decl->name->span);
    if (decl->is_inline) {
        scope->is_inline = true;
        scope_use_namespace(s, scope->parent, scope, true);
    }
    return scope;
}

/* The namespace that `name` stands for. NULL if it reported an error. */
static Scope *find_namespace(Sema *s, const AstName *name) {
    SymbolVec found = lookup_name(s, name);
    if (found.count == 0) {
        lookup_report_unknown(s, name, "namespace");
        return NULL;
    }

    const Symbol *symbol = found.items[0];
    if (symbol->kind == SYMBOL_NAMESPACE)
        return symbol->scope;
    if (!lookup_report_unusable(s, symbol, name->span))
        sema_error(s, name->span, "'%s' is not a namespace", symbol->name);
    return NULL;
}

void namespace_check_alias(Sema *s, const AstDecl *decl) {
    Symbol alias = {.name = lookup_last_part(decl->name)->identifier, .span = decl->name->span};
    alias.scope = find_namespace(s, decl->target);
    alias.kind = alias.scope ? SYMBOL_NAMESPACE : SYMBOL_POISON;

    const Symbol *earlier = map_get(&s->at.scope->names, alias.name);
    bool is_repeated = earlier && earlier->kind == SYMBOL_NAMESPACE && earlier->scope == alias.scope;
    if (!is_repeated)
        scope_declare(s, s->at.scope, alias);
}

/* [namespace.udir]: a using-directive declares nothing. It tells lookup to search that namespace too. */
static void check_using_directive(Sema *s, const AstName *name) {
    Scope *nominated = find_namespace(s, name);
    if (nominated)
        scope_use_namespace(s, s->at.scope, nominated, false);
}

/* [namespace.udecl]: a using-declaration declares here all that the name stands for there. */
static void check_using_declaration(Sema *s, const AstName *name, Scope *here) {
    SymbolVec found = lookup_name(s, name);
    if (found.count == 0) {
        lookup_report_unknown(s, name, "name");
        return;
    }

    // A second `using` of a name adds nothing.
    bool is_declared = map_get(&here->names, lookup_last_part(name)->identifier);
    if (is_declared && here->kind == SCOPE_NAMESPACE && !scope_is_overloadable(found.items[0]))
        return;
    for (size_t i = 0; i < found.count && found.items[i]->name; i++)
        scope_declare(s, here, *found.items[i]);
}

void namespace_check_using(Sema *s, const AstDecl *decl) {
    // Outside functions, a .cu file may use the names of headers that only the host compiler reads.
    Trap trap = {0};
    Trap *outer_trap = s->at.trap;
    if (!s->at.body && s->unit->is_whole_program)
        s->at.trap = &trap;

    if (decl->kind == AST_DECL_USING_NAMESPACE)
        check_using_directive(s, decl->name);
    else
        check_using_declaration(s, decl->name, scope_home(s->at.scope));
    s->at.trap = outer_trap;
}
