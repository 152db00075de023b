/* Declarations: working out what each one declares, and handing it to the file for that.
 *
 * C has one syntax for nearly all of them. `T x;` is a variable, a field, a function or a typedef, and only the type
 * that the declarator makes, the specifiers and the scope can tell which. So each goes through three steps:
 *
 *     specifiers.c   reads the words at the start, once for the whole declaration
 *     declarator.c   gives each declared name its type
 *     this file      passes it on to variable.c, function.c or record.c, which enter it in a scope */
#include "sema/decl/decl.h"

#include "sema/constant/constant.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/body.h"
#include "sema/decl/function.h"
#include "sema/decl/namespace.h"
#include "sema/decl/record.h"
#include "sema/decl/variable.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

/* ---- Typedefs ---- */

/* `typedef struct {...} Point;` gives the struct the name that messages call it by. */
static void name_unnamed_type(const Type *type, const char *name) {
    if (type->kind == TYPE_RECORD && !type->record->name) {
        type->record->name = name;
        type->record->scope->name = name;
    }
    if (type->kind == TYPE_ENUM && !type->enumeration->name)
        type->enumeration->name = name;
}

static void declare_typedef(Sema *s, Declared declared) {
    const char *name = declared.name;
    const Type *type = declared.type;

    // C11 6.7p3: a typedef may be repeated, for the same type.
    const Symbol *earlier = map_get(&s->at.scope->names, name);
    if (earlier && earlier->kind == SYMBOL_TYPE && type_equal(earlier->type, type))
        return;
    name_unnamed_type(type, name);

    Type named = *type;
    if (!named.alias)
        named.alias = name;
    Symbol symbol = {.kind = SYMBOL_TYPE, .name = name, .span = declared.span, .type = type_make(s->c, named)};
    symbol.is_independent = declared.is_independent;
    scope_declare(s, s->at.scope, symbol);
}

static void check_typedef(Sema *s, const Specifiers *specifiers, Declared declared) {
    // As in GCC, a typedef's alignment replaces that of its type, and may be the smaller.
    if (specifiers->alignment && !type_is_poison(declared.type)) {
        Type aligned = *declared.type;
        aligned.alignment = specifiers->alignment;
        declared.type = type_make(s->c, aligned);
    }
    declare_typedef(s, declared);
}

/* `using real = float;` is a typedef with the name in front. */
static void check_alias(Sema *s, const AstDecl *decl) {
    size_t dependent_uses = s->dependent_uses;
    Declared declared = {.name = lookup_last_part(decl->name)->identifier, .span = decl->name->span};
    declared.type = declarator_type_name(s, decl->type);
    declared.is_independent = s->dependent_uses == dependent_uses;
    declare_typedef(s, declared);
}

/* ---- Specifiers and declarators ---- */

Specifiers decl_specifiers_for(Sema *s, Specifiers shared, const AstInitDeclarator *ast) {
    specifiers_add(s, &shared, &ast->attributes);
    for (const AstDeclarator *part = ast->declarator; part; part = part->inner)
        specifiers_add(s, &shared, &part->qualifiers); // `float *__device__ f()`
    return shared;
}

typedef enum Entity { ENTITY_TYPEDEF, ENTITY_FUNCTION, ENTITY_FIELD, ENTITY_VARIABLE } Entity;

static Entity entity_declared(Sema *s, const Specifiers *specifiers, const Type *type) {
    if (specifiers_have(specifiers, AST_SPEC_TYPEDEF))
        return ENTITY_TYPEDEF;
    if (type->kind == TYPE_FUNCTION)
        return ENTITY_FUNCTION;
    if (s->at.scope->record && !specifiers_have(specifiers, AST_SPEC_STATIC))
        return ENTITY_FIELD;
    return ENTITY_VARIABLE;
}

static void check_variable(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast,
                           StmtVec *out) {
    Scope *written_in = s->at.scope;
    s->at.scope = declared.scope; // the initializer of `Point::origin` sees the members of Point
    if (declared.home->record && declared.home->origin)
        template_defer_variable(s, specifiers, declared, ast);
    else
        variable_declare(s, specifiers, declared, ast, out);
    s->at.scope = written_in;
}

static void check_function(Sema *s, const AstDecl *decl, const Specifiers *specifiers, Declared declared) {
    if (declared.part->has_arguments && specifiers_have(specifiers, AST_SPEC_FRIEND))
        return; // `friend void print<T>(Vec);` names an instance, and declares nothing
    Function *function = function_describe(s, decl, specifiers, declared);
    if (function)
        function_declare(s, function, declared.is_qualified);
    else // so that its calls are no further mistakes
        scope_declare(s, declared.home, (Symbol){.kind = SYMBOL_POISON, .name = declared.name});
}

static void check_declarator(Sema *s, const AstDecl *decl, Specifiers shared, const AstInitDeclarator *ast,
                             StmtVec *out) {
    Specifiers specifiers = decl_specifiers_for(s, shared, ast);
    Declared declared = declarator_apply(s, &specifiers, ast->declarator);
    if (!declared.name && !ast->bit_width)
        return; // its qualifier has been reported
    if (!specifiers.type && declared.type->kind != TYPE_FUNCTION) {
        sema_error(s, declared.span, "'%s' needs a type", declared.name ? declared.name : "a bit-field");
        declared.type = type_basic(TYPE_POISON);
    }

    Entity entity = entity_declared(s, &specifiers, declared.type);
    if (ast->bit_width && entity != ENTITY_FIELD) {
        sema_error(s, ast->bit_width->span, "only a struct's field can be a bit-field");
        return;
    }
    switch (entity) {
    case ENTITY_TYPEDEF: check_typedef(s, &specifiers, declared); return;
    case ENTITY_FUNCTION: check_function(s, decl, &specifiers, declared); return;
    case ENTITY_FIELD: record_add_field(s, &specifiers, declared, ast); return;
    case ENTITY_VARIABLE: check_variable(s, &specifiers, declared, ast, out); return;
    }
}

/* C11 6.7.2.1p13: `union { int i; float f; };` has no name at all, and its members belong to the scope around it. */
static void check_anonymous_record(Sema *s, const AstDecl *decl, const Type *type, bool is_in_function) {
    const AstSpecifier *specifier = ast_find_specifier(decl, AST_SPEC_RECORD);
    if (!specifier || specifier->record->name || type->kind != TYPE_RECORD)
        return;

    if (s->at.scope->record) {
        record_add_anonymous(s, type, NULL);
    } else if (is_in_function) {
        Variable *holder = body_add_local(s, NULL, type, decl->span);
        record_add_anonymous(s, type, holder);
    }
}

/* Whether `decl` defines a class that is a member of an instance of a template, within it or outside it. */
static bool is_nested_in_instance(const Sema *s, const AstDecl *decl) {
    const AstSpecifier *specifier = ast_find_specifier(decl, AST_SPEC_RECORD);
    if (!specifier || !specifier->record->name || !specifier->record->has_body)
        return false;
    return s->at.scope->origin && !scope_enclosing(s->at.scope, SCOPE_BLOCK);
}

static void check_simple(Sema *s, const AstDecl *decl, StmtVec *out) {
    bool has_no_declarator = decl->declarators.count == 0;
    if (s->at.scope->record && ast_find_specifier(decl, AST_SPEC_FRIEND)) {
        template_note_friend(s, decl);
        if (has_no_declarator)
            return; // `friend struct Other;`
    }

    if (has_no_declarator && is_nested_in_instance(s, decl)) {
        template_defer_record(s, ast_find_specifier(decl, AST_SPEC_RECORD)->record);
        return;
    }

    // The specifiers are read only once, as they may define a type: `struct S {...} a, *b;`
    Specifiers specifiers = specifiers_check(s, &decl->specifiers, has_no_declarator);
    if (has_no_declarator)
        check_anonymous_record(s, decl, specifiers.type, out != NULL);
    for (size_t i = 0; i < decl->declarators.count; i++)
        check_declarator(s, decl, specifiers, &decl->declarators.items[i], out);
}

/* ---- The other kinds ---- */

static void check_members(Sema *s, const AstDecl *decl) {
    if (!sema_nest(s, decl->span))
        return;
    for (size_t i = 0; i < decl->members.count; i++)
        decl_check(s, decl->members.items[i], NULL);
    s->nesting--;
}

static void check_namespace(Sema *s, const AstDecl *decl) {
    Scope *outer = s->at.scope;
    s->at.scope = namespace_open(s, decl);
    check_members(s, decl);
    s->at.scope = outer;
}

/* The braces of `extern "C" {...}` open no scope. They only ask that kernels keep their plain names. */
static void check_extern_c(Sema *s, const AstDecl *decl) {
    bool was_extern_c = s->is_extern_c;
    s->is_extern_c = true;
    check_members(s, decl);
    s->is_extern_c = was_extern_c;
}

/* In a class it may name a base's constructors, which are not found by lookup. */
static void check_using_one_name(Sema *s, const AstDecl *decl) {
    Record *record = scope_home(s->at.scope)->record;
    if (!record || !class_add_using(s, record, decl->name))
        namespace_check_using(s, decl);
}

static void check_static_assert(Sema *s, const AstDecl *decl) {
    const Expr *condition = constant_condition(s, decl->condition, "the condition of a static_assert");
    if (node_is_poison(condition) || condition->integer != 0)
        return;

    const char *message = decl->message;
    if (!message)
        message = sema_text(s, decl->condition->span);
    sema_error(s, decl->condition->span, "static assertion failed: %s", message);
}

/* Of a declaration that the parser skipped, only the names are known. Each gets a symbol of `kind`, so that a use of
 * it is told the real reason, and not "undeclared name". */
static void declare_unparsed(Sema *s, const AstDecl *decl, SymbolKind kind) {
    Record *record = s->at.scope->record;
    for (size_t i = 0; i < decl->names.count; i++) {
        Symbol symbol = {.kind = kind, .name = decl->names.items[i], .span = decl->span, .message = decl->message};
        symbol.is_computed = decl->is_computed;
        bool is_constructor = record && symbol.name == record->name;
        if (is_constructor) {
            symbol.name = compilation_intern(s->c, CONSTRUCTOR_NAME);
            record->has_constructor = true;
            record->needs_construction = true;
            record->copies_on_host |= decl->is_copy;
        }

        const Symbol *earlier = map_get(&s->at.scope->names, symbol.name);
        bool may_overload = earlier && kind != SYMBOL_POISON && scope_is_overloadable(earlier);
        if (!earlier || may_overload)
            scope_declare(s, s->at.scope, symbol);
    }
}

static void check_unsupported(Sema *s, const AstDecl *decl) {
    if (decl->is_specialization)
        template_note_unread(s, decl->names.items[0], (Trap){.message = decl->message, .span = decl->span});
    declare_unparsed(s, decl, SYMBOL_REFUSED);
}

static void check_using_name(Sema *s, const AstDecl *decl) {
    if (!decl->is_expansion) {
        check_using_one_name(s, decl);
        return;
    }
    for (PackWalk walk = pack_expand(s, decl->name, NULL, decl->name->span); pack_next(s, &walk);)
        check_using_one_name(s, decl);
}

static void check_kind(Sema *s, const AstDecl *decl, StmtVec *out) {
    switch (decl->kind) {
    case AST_DECL_SIMPLE:
    case AST_DECL_FUNCTION: check_simple(s, decl, out); return;
    case AST_DECL_TEMPLATE: template_declare(s, decl); return;
    case AST_DECL_INSTANTIATION: template_instantiate_explicitly(s, decl); return;
    case AST_DECL_GUIDE: template_declare_guide(s, decl); return;
    case AST_DECL_NAMESPACE: check_namespace(s, decl); return;
    case AST_DECL_NAMESPACE_ALIAS: namespace_check_alias(s, decl); return;
    case AST_DECL_EXTERN_C: check_extern_c(s, decl); return;
    case AST_DECL_USING_NAMESPACE: namespace_check_using(s, decl); return;
    case AST_DECL_USING_NAME: check_using_name(s, decl); return;
    case AST_DECL_ALIAS: check_alias(s, decl); return;
    case AST_DECL_STATIC_ASSERT: check_static_assert(s, decl); return;
    case AST_DECL_PUBLIC: s->access = ACCESS_PUBLIC; return;
    case AST_DECL_PROTECTED: s->access = ACCESS_PROTECTED; return;
    case AST_DECL_PRIVATE: s->access = ACCESS_PRIVATE; return;
    case AST_DECL_HOST_FUNCTION: declare_unparsed(s, decl, SYMBOL_HOST_FUNCTION); return;
    case AST_DECL_UNSUPPORTED: check_unsupported(s, decl); return;
    case AST_DECL_ERROR:
        s->failures++; // the parser has reported it, so no trap is to keep it for later
        declare_unparsed(s, decl, SYMBOL_POISON);
        return;
    }
}

/* Leaves the mistake in `trap` with a symbol whose declaration has failed. */
static void refuse_symbol(Symbol *symbol, const Trap *trap) {
    bool is_class = symbol->kind == SYMBOL_TYPE && symbol->type->record; // which is no other type, whatever it holds
    bool is_constexpr = symbol->kind == SYMBOL_FUNCTION && symbol->function->source->is_constexpr;
    symbol->is_computed = trap->is_computed && !is_class;
    if (!scope_is_overloadable(symbol))
        symbol->kind = SYMBOL_REFUSED;
    else if (is_constexpr && symbol->is_computed)
        symbol->kind = SYMBOL_REFUSED_OVERLOAD; // it may be the one that device code calls
    else
        symbol->kind = SYMBOL_HOST_FUNCTION;
    symbol->message = trap->message;
    symbol->span = trap->span;
}

/* Host code that is here only because device code has a name in common with it. Whatever stops us from reading it
 * matters only if device code does use it. So its first mistake is trapped, and left with the names that it declared.
 */
static void check_on_demand(Sema *s, const AstDecl *decl) {
    Trap trap = {.span = decl->span};
    s->at.trap = &trap;
    s->deferral = &trap;
    check_kind(s, decl, NULL);
    s->at.trap = NULL;
    s->deferral = NULL;
    if (!trap.message)
        return;

    if (decl->kind == AST_DECL_TEMPLATE)
        template_note_failure(s, decl, &trap);
    for (size_t i = 0; i < trap.declared.count; i++)
        refuse_symbol(trap.declared.items[i], &trap);
}

/* The newest one in the current class. */
static Symbol *member_named(Sema *s, const char *name) {
    return map_get(&s->at.scope->names, name == s->at.scope->record->name ? CONSTRUCTOR_NAME : name);
}

/* Likewise, a class may be of use to device code even if a typedef, a static member or a host method of it is not. */
static void check_member_on_demand(Sema *s, const AstDecl *decl) {
    Trap trap = {.span = decl->span};
    Trap *outer_trap = s->at.trap;
    Trap *outer_deferral = s->deferral;
    const Symbol *overload = member_named(s, decl->names.items[0]);
    s->at.trap = &trap;
    s->deferral = &trap;
    check_kind(s, decl, NULL);
    s->at.trap = outer_trap;
    s->deferral = outer_deferral;

    for (size_t i = 0; trap.message && i < decl->names.count; i++) {
        Symbol *symbol = member_named(s, decl->names.items[i]);
        if (symbol && symbol != overload)
            refuse_symbol(symbol, &trap);
    }
}

void decl_check(Sema *s, const AstDecl *decl, StmtVec *out) {
    bool is_outermost = s->at.scope->kind == SCOPE_NAMESPACE && !s->at.trap;
    bool is_container = decl->kind == AST_DECL_NAMESPACE || decl->kind == AST_DECL_EXTERN_C;
    bool may_be_unused = decl->is_on_demand && !is_container && !scope_encloses(s->prelude, s->at.scope);
    if (is_outermost && may_be_unused)
        check_on_demand(s, decl);
    else if (s->at.scope->record && may_be_unused && decl->names.count > 0)
        check_member_on_demand(s, decl);
    else
        check_kind(s, decl, out);

    // Bodies wait until the declaration around them ends, as a method may use members that are declared after it.
    if (is_outermost)
        body_check_waiting(s);
}
