/* Variables: which of the GPU's memories each lives in, and how it gets its first value there.
 *
 *     local       a function's plain variable. Each thread has its own, and a statement initialises it each time
 *     shared      one for each block. It is never initialised
 *     global      `__device__`, or a static local: one for the whole program. It is filled when the module is loaded,
 *     constant    and no code runs then, so sema works the initializer out to bytes. `__constant__` is the same,
 *                 but kernels can only read it
 *     host        any other variable outside functions. Device code may use its value only if that is a constant */
#include "sema/decl/variable.h"

#include "sema/constant/constant.h"
#include "sema/cuda/linkage.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/body.h"
#include "sema/decl/init.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

enum {
    DYNAMIC_SHARED_ALIGNMENT = 16, // as under nvcc, so that programs may cast it to float4
    MAX_LOCAL_BYTES = 512 * 1024,
};

/* A declaration while it is being checked. */
typedef struct Declaring {
    const Specifiers *specifiers;
    Declared declared;
    const AstExpr *initializer; // or NULL
    bool has_equals;
    Expr *checked;       // the initializer, if it had to be checked before the variable could be declared
    AstNameVec bindings; // of `auto [a, b]`
    const char *purpose; // for messages: "the initializer of 'x'"
} Declaring;

static bool has(const Declaring *d, AstSpecifierKind kind) {
    return specifiers_have(d->specifiers, kind);
}

static bool is_in_function(const Sema *s, const Declaring *d) {
    return d->declared.home->kind == SCOPE_BLOCK && s->at.body;
}

/* ---- Declaring: the memory, the type and the name ---- */

static Space choose_space(const Sema *s, const Declaring *d) {
    if (has(d, AST_SPEC_SHARED))
        return SPACE_SHARED;
    if (has(d, AST_SPEC_CONSTANT))
        return SPACE_CONSTANT;
    if (has(d, AST_SPEC_MANAGED))
        return SPACE_MANAGED;
    if (has(d, AST_SPEC_DEVICE))
        return SPACE_GLOBAL;
    if (!is_in_function(s, d))
        return SPACE_HOST;
    if (has(d, AST_SPEC_STATIC))
        return SPACE_GLOBAL;
    return SPACE_LOCAL;
}

static void check_space(Sema *s, const Declaring *d) {
    int memory_count = has(d, AST_SPEC_SHARED) + has(d, AST_SPEC_CONSTANT) + has(d, AST_SPEC_MANAGED);
    if (memory_count > 1) {
        sema_error(s, d->declared.span, "'%s' can be in only one memory", d->declared.name);
        return;
    }
    if (!is_in_function(s, d) || has(d, AST_SPEC_SHARED) || has(d, AST_SPEC_STATIC))
        return;

    static const AstSpecifierKind outlive_calls[] = {AST_SPEC_CONSTANT, AST_SPEC_MANAGED, AST_SPEC_DEVICE};
    for (size_t i = 0; i < COUNT_OF(outlive_calls); i++) {
        if (has(d, outlive_calls[i])) {
            const char *keyword = ast_specifier_spelling(outlive_calls[i]);
            sema_error(s, d->declared.span, "a %s variable must be declared outside functions", keyword);
            return;
        }
    }
}

/* Replaces `auto` with the initializer's type. This is the one case in which an initializer is checked before its
 * variable exists. */
static const Type *deduce_type(Sema *s, Declaring *d) {
    if (deduce_is_class_placeholder(d->declared.type) && !d->checked) // `Pair p(1, 2);`
        return deduce_class(s, d->declared.type, &d->initializer, d->declared.span);

    const AstExpr *ast = d->initializer ? expr_expand(s, d->initializer) : NULL;
    if (ast && (ast->kind == AST_EXPR_PARENTHESES || ast->kind == AST_EXPR_BRACES)) {
        if (ast->items.count != 1 || d->has_equals) {
            sema_unsupported(s, ast->span, "'auto' with a list of values is not supported");
            return type_basic(TYPE_POISON);
        }
        ast = ast->items.items[0];
    }
    if (ast)
        d->checked = expr_check(s, ast);

    if (!d->checked) {
        sema_error(s, d->declared.span, "'%s' is 'auto', so it needs an initializer", d->declared.name);
        return type_basic(TYPE_POISON);
    }
    bool copies_array = d->bindings.count > 0 && d->checked->type->kind == TYPE_ARRAY;
    if (copies_array && d->declared.type->kind != TYPE_REFERENCE) // [dcl.struct.bind]p1: it does not decay
        return type_qualified(s->c, d->checked->type, d->declared.type->qualifiers);
    return deduce_auto(s, d->declared.type, d->checked);
}

static bool is_array_without_length(const Type *type) {
    return type->kind == TYPE_ARRAY && type->length == 0;
}

/* C11 6.7.6.2p6: `extern int a[];` and `int a[4];` agree. */
static bool are_compatible(const Type *a, const Type *b) {
    bool are_arrays = a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY;
    if (are_arrays && (is_array_without_length(a) || is_array_without_length(b)))
        return type_equal(a->base, b->base);
    return type_equal(a, b);
}

/* A variable may be declared many times, but defined only once. The one that this declares again, or NULL. */
static Variable *find_earlier(const Declaring *d) {
    const Symbol *symbol = map_get(&d->declared.home->names, d->declared.name);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return NULL;

    Variable *earlier = symbol->variable;
    if (earlier->space == SPACE_LOCAL || !are_compatible(earlier->type, d->declared.type))
        return NULL;
    bool is_second_definition = earlier->is_defined && !d->declared.is_qualified && !has(d, AST_SPEC_EXTERN);
    if (is_second_definition)
        return NULL; // scope_declare will report it
    return earlier;
}

/* A variable that outlives any call. */
static Variable *new_static_variable(Sema *s, const Declaring *d, Space space) {
    Declared declared = d->declared;
    Variable *variable = arena_alloc(s->arena, sizeof *variable);
    *variable = (Variable){
        .name = declared.name,
        .source_name = scope_qualify(s, declared.home, declared.name),
        .type = declared.type,
        .span = declared.span,
        .space = space,
        .linkage = linkage_of_variable(s, d->specifiers, declared),
        .alignment = type_alignment(declared.type),
    };
    if (is_in_function(s, d))
        variable->function = s->at.body->function;
    VEC_PUSH(s->arena, &s->variables, variable);
    return variable;
}

static Variable *find_or_create(Sema *s, const Declaring *d, Space space) {
    Declared declared = d->declared;
    Variable *variable = find_earlier(d);
    if (variable) { // the new declaration may say more
        if (type_is_complete(declared.type))
            variable->type = declared.type;
        if (space != SPACE_HOST)
            variable->space = space;
        return variable;
    }

    if (space == SPACE_LOCAL)
        variable = body_add_local(s, declared.name, declared.type, declared.span);
    else
        variable = new_static_variable(s, d, space);
    scope_declare(s, declared.home, declarator_symbol(declared, variable));
    return variable;
}

/* ---- Defining: the first value ---- */

static Expr *report_incomplete(Sema *s, Variable *variable) {
    const Type *type = variable->type;
    variable->type = type_basic(TYPE_POISON);
    if (type->kind != TYPE_ARRAY)
        return node_error(s, variable->span, "'%s' has the incomplete type '%s'", variable->name, sema_spell(s, type));

    const char *hint = variable->space == SPACE_SHARED ? ", or 'extern' for one chosen at launch" : "";
    return node_error(s, variable->span, "the array '%s' needs a size%s", variable->name, hint);
}

/* What the variable starts as, or NULL if it is left as it is. */
static Expr *initial_value(Sema *s, const Declaring *d, Variable *variable) {
    const Type *type = variable->type;
    bool gets_length = is_array_without_length(type) && d->initializer; // `int a[] = {1, 2, 3};`
    if (!type_is_complete(type) && !gets_length)
        return report_incomplete(s, variable);

    if (type_element(type)->record && !class_check_concrete(s, type, variable->span))
        return node_poison(s, variable->span);

    bool is_direct = d->initializer && !d->has_equals;
    if (d->checked && (is_direct || type->kind == TYPE_ARRAY))
        return init_from_expr(s, type, d->checked, is_direct);
    if (d->checked)
        return convert_implicitly(s, d->checked, type, d->purpose);
    if (!d->initializer && variable->space == SPACE_SHARED)
        return NULL; // nvcc runs no constructor in shared memory
    if (!d->initializer)
        return init_default(s, type, variable->span);

    Expr *value = init_declared(s, type, d->initializer, d->has_equals, d->purpose);
    if (gets_length)
        variable->type = type_qualified(s->c, value->type, type_qualifiers(type));
    return value;
}

/* [expr.const]: unlike C, C++ lets `const int N = 4;` stand in constant expressions, such as an array's size. A
 * `constexpr` variable must be such a constant. A plain `const` one is, if its initializer happens to be. */
static void remember_constant(Sema *s, Variable *variable, const Expr *value) {
    if (variable->is_constexpr) {
        const char *purpose = arena_printf(s->arena, "the constexpr '%s'", variable->name);
        variable->constant = constant_data(s, value, purpose);
        if (!variable->constant)
            variable->type = type_basic(TYPE_POISON);
        return;
    }

    unsigned qualifiers = variable->type->qualifiers;
    bool never_changes = (qualifiers & QUALIFIER_CONST) && !(qualifiers & QUALIFIER_VOLATILE);
    if (never_changes && type_is_scalar(variable->type))
        variable->constant = constant_data(s, value, NULL);
}

/* A local variable becomes a statement, which runs each time that control reaches it. */
static void define_local(Sema *s, Variable *variable, Expr *value, StmtVec *out) {
    const Type *type = variable->type;
    if (!value && type->kind == TYPE_REFERENCE)
        sema_error(s, variable->span, "'%s' is a reference, so it needs an initializer", variable->name);
    else if (!value && (type_qualifiers(type) & QUALIFIER_CONST))
        sema_error(s, variable->span, "'%s' is const, so it needs an initializer", variable->name);
    if (type_size(type) > MAX_LOCAL_BYTES)
        sema_limit(s, variable->span, "'%s' takes %llu bytes, over a thread's limit of 512 KiB of local memory",
                   variable->name, (unsigned long long)type_size(type));

    // A constant has been worked out already, and need not be again at run time.
    if (value && variable->constant && type_is_scalar(type)) {
        Expr *folded = constant_fold(s, value);
        if (folded)
            value = folded;
    }

    Stmt *stmt = node_statement(s, STMT_DECLARE, variable->span, value);
    stmt->variable = variable;
    VEC_PUSH(s->arena, out, stmt);
}

/* Any other variable becomes data in the module. */
static void define_static(Sema *s, const Declaring *d, Variable *variable, const Expr *value) {
    const Type *type = variable->type;
    if (type->kind == TYPE_LONG_DOUBLE)
        sema_unsupported(s, variable->span, "'long double' in memory is not supported; use 'double'");

    // The host can write to any variable that it can name, even to a const one. And a record may have mutable fields.
    bool waits_for_host = variable->space == SPACE_CONSTANT && !value;
    bool is_internal = variable->function || (source_is_library(s->c, variable->span) && !waits_for_host);
    bool is_const = (type_qualifiers(type) & QUALIFIER_CONST) && type_element(type)->kind != TYPE_RECORD;
    variable->is_exported = !is_internal && variable->space != SPACE_SHARED;
    variable->is_read_only = is_internal && is_const && variable->space == SPACE_GLOBAL;

    if (!value || node_is_poison(value) || type_is_poison(type))
        return;
    if (!constant_is_large_and_zero(s, value)) // with no data, it starts as zeros anyway
        variable->data = constant_data(s, value, d->purpose);
}

/* Device code can use only a host variable's type and, if it is a constant, its value. */
static void define_host(Sema *s, const Declaring *d, Variable *variable) {
    const Type *declared_type = variable->type;
    bool has_value = d->initializer || variable->is_constexpr;
    bool value_matters = (type_qualifiers(declared_type) & QUALIFIER_CONST) || !type_is_complete(declared_type);
    if (!has_value || !value_matters)
        return;

    // `const int n = atoi(getenv("N"));` is the host's affair, and no mistake.
    Trap trap = {0};
    Trap *outer_trap = s->at.trap;
    if (!variable->is_constexpr && s->unit->is_whole_program)
        s->at.trap = &trap;

    Expr *value = initial_value(s, d, variable);
    if (value && !node_is_poison(value))
        remember_constant(s, variable, value);
    else if (value)
        variable->type = trap.message ? declared_type : value->type;
    s->at.trap = outer_trap;
}

/* `extern __shared__ float a[];` names the shared memory whose size each launch chooses. */
static void define_unsized(Variable *variable) {
    variable->is_dynamic = variable->space == SPACE_SHARED;
    if (variable->alignment < DYNAMIC_SHARED_ALIGNMENT)
        variable->alignment = DYNAMIC_SHARED_ALIGNMENT;
}

static void define_on_device(Sema *s, const Declaring *d, Variable *variable, StmtVec *out) {
    Expr *value = initial_value(s, d, variable);
    if (value && !node_is_poison(value))
        remember_constant(s, variable, value);
    else if (value && (variable->type->qualifiers & QUALIFIER_CONST))
        variable->type = type_basic(TYPE_POISON); // or each use as a constant would be a second error

    if (variable->space == SPACE_LOCAL)
        define_local(s, variable, value, out);
    else
        define_static(s, d, variable, value);
}

static void define(Sema *s, const Declaring *d, Variable *variable, StmtVec *out) {
    bool only_declares = has(d, AST_SPEC_EXTERN) && !d->initializer;
    if (!only_declares)
        variable->is_defined = true;
    if (has(d, AST_SPEC_CONSTEXPR))
        variable->is_constexpr = true;
    if (d->specifiers->alignment > variable->alignment)
        variable->alignment = d->specifiers->alignment;

    if (variable->space == SPACE_HOST)
        define_host(s, d, variable);
    else if (variable->space == SPACE_SHARED && d->initializer)
        sema_error(s, d->initializer->span,
                   "a __shared__ variable cannot have an initializer; have threads store to "
                   "it, then call __syncthreads()");
    else if (only_declares && is_array_without_length(variable->type))
        define_unsized(variable);
    else if (!only_declares || variable->linkage == LINKAGE_INTERNAL) // or else another file may define it
        define_on_device(s, d, variable, out);
}

/* ---- A whole declaration ---- */

/* `extern int n;` within a function makes no variable. It names the one outside. */
static void refer_to_outer_variable(Sema *s, const Declaring *d) {
    const Scope *outside = scope_enclosing(s->at.scope, SCOPE_NAMESPACE);
    const Symbol *outer = scope_find(outside, d->declared.name);
    if (outer && outer->kind == SYMBOL_VARIABLE) {
        scope_declare(s, s->at.scope, *outer);
        return;
    }
    sema_unsupported(s, d->declared.span, "an 'extern' variable that this file has not defined is not supported");
    scope_declare(s, s->at.scope, (Symbol){.kind = SYMBOL_POISON, .name = d->declared.name});
}

static void declare(Sema *s, Declaring *d, StmtVec *out) {
    if (d->declared.home->kind == SCOPE_BLOCK && has(d, AST_SPEC_EXTERN) && !has(d, AST_SPEC_SHARED)) {
        refer_to_outer_variable(s, d);
        return;
    }

    d->purpose = arena_printf(s->arena, "the initializer of '%s'", d->declared.name);
    if (declarator_is_dependent(d->declared.type))
        d->declared.type = deduce_type(s, d);
    if (has(d, AST_SPEC_CONSTEXPR))
        d->declared.type = type_qualified(s->c, d->declared.type, QUALIFIER_CONST);
    check_space(s, d);

    // C11 6.2.1p7: the name is in scope within its own initializer, as in `void *p = &p;`. So it is declared first.
    Variable *variable = find_or_create(s, d, choose_space(s, d));
    if (type_is_poison(variable->type))
        sema_fail_silently(s);
    else
        define(s, d, variable, out);
    if (d->bindings.count > 0)
        object_declare_bindings(s, variable, d->bindings, out);
}

static AstNameVec bindings_of(const AstDeclarator *declarator) {
    while (declarator && declarator->inner)
        declarator = declarator->inner;
    return declarator ? declarator->bindings : (AstNameVec){0};
}

void variable_declare(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast,
                      StmtVec *out) {
    Declaring d = {
        .specifiers = specifiers,
        .declared = declared,
        .initializer = ast->initializer,
        .has_equals = ast->has_equals,
        .bindings = bindings_of(ast->declarator),
    };
    declare(s, &d, out);
}

void variable_declare_from(Sema *s, const AstDecl *decl, Expr *value, StmtVec *out) {
    Specifiers specifiers = specifiers_check(s, &decl->specifiers, false);
    Declaring d = {.specifiers = &specifiers, .checked = value};
    d.declared = declarator_apply(s, &specifiers, decl->declarators.items[0].declarator);
    d.bindings = bindings_of(decl->declarators.items[0].declarator);
    if (d.declared.name)
        declare(s, &d, out);
}
