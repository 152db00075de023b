/* Variables: which of the memories each lives in, and what CUDA allows there. */
#include "sema/variable.h"

#include "sema/body.h"
#include "sema/constant.h"
#include "sema/convert.h"
#include "sema/deduce.h"
#include "sema/expr.h"
#include "sema/init.h"
#include "sema/lookup.h"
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
    Expr *checked; // the initializer, if it had to be checked before the variable could be declared
    const char *purpose;
} Declaring;

static Space choose_space(Sema *s, const Declaring *d) {
    const Specifiers *specifiers = d->specifiers;
    bool is_shared = specifiers_have(specifiers, AST_SPEC_SHARED);
    bool is_constant = specifiers_have(specifiers, AST_SPEC_CONSTANT);
    bool is_managed = specifiers_have(specifiers, AST_SPEC_MANAGED);
    bool is_device = is_constant || is_managed || specifiers_have(specifiers, AST_SPEC_DEVICE);
    bool in_function = d->declared.home->kind == SCOPE_BLOCK && s->at.body;
    bool is_static = specifiers_have(specifiers, AST_SPEC_STATIC);
    if (is_shared + is_constant + is_managed > 1)
        sema_error(s, d->declared.span, "'%s' can be in only one memory", d->declared.name);
    else if (in_function && is_device && !is_shared && !is_static)
        sema_error(s, d->declared.span, "a %s variable must be declared outside functions",
                   is_constant  ? "__constant__"
                   : is_managed ? "__managed__"
                                : "__device__");
    if (is_shared)
        return SPACE_SHARED;
    if (is_constant)
        return SPACE_CONSTANT;
    if (is_managed)
        return SPACE_MANAGED;
    if (is_device || (in_function && is_static))
        return SPACE_GLOBAL;
    return in_function ? SPACE_LOCAL : SPACE_HOST;
}

/* Replaces `auto` with what the initializer has. */
static const Type *deduce_type(Sema *s, Declaring *d) {
    const AstExpr *ast = d->initializer;
    bool is_list = ast && (ast->kind == AST_EXPR_PARENTHESES || ast->kind == AST_EXPR_BRACES);
    if (is_list && (ast->items.count != 1 || d->has_equals)) {
        sema_unsupported(s, ast->span, "'auto' with a list of values is not supported");
        return type_basic(TYPE_POISON);
    }
    if (ast)
        d->checked = expr_check(s, is_list ? ast->items.items[0] : ast);
    if (d->checked)
        return deduce_auto(s, d->declared.type, d->checked);
    sema_error(s, d->declared.span, "'%s' is 'auto', so it needs an initializer", d->declared.name);
    return type_basic(TYPE_POISON);
}

/* The variable that `extern` or a qualified name says this is again, or NULL. */
static Variable *find_earlier(const Declaring *d) {
    const Symbol *old = map_get(&d->declared.home->names, d->declared.name);
    if (!old || old->kind != SYMBOL_VARIABLE || old->variable->space == SPACE_LOCAL)
        return NULL;
    const Type *a = old->variable->type, *b = d->declared.type;
    bool lacks_length = a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY && (!a->length || !b->length);
    bool may_repeat =
        !old->variable->is_defined || d->declared.is_qualified || specifiers_have(d->specifiers, AST_SPEC_EXTERN);
    return may_repeat && (lacks_length ? type_equal(a->base, b->base) : type_equal(a, b)) ? old->variable : NULL;
}

static Variable *create(Sema *s, const Declaring *d, Space space) {
    Declared declared = d->declared;
    Variable *variable = find_earlier(d);
    if (variable) {
        variable->type = type_is_complete(declared.type) ? declared.type : variable->type;
        variable->space = space == SPACE_HOST ? variable->space : space;
        return variable;
    }
    if (space == SPACE_LOCAL) {
        variable = body_add_local(s, declared.name, declared.type, declared.span);
    } else {
        variable = arena_alloc(s->arena, sizeof *variable);
        *variable = (Variable){
            .name = declared.name,
            .source_name = scope_qualify(s, declared.home, declared.name),
            .type = declared.type,
            .span = declared.span,
            .space = space,
            .alignment = type_alignment(declared.type),
            .function = declared.home->kind == SCOPE_BLOCK && s->at.body ? s->at.body->function : NULL,
        };
        VEC_PUSH(s->arena, &s->variables, variable);
    }
    scope_declare(s, declared.home, (Symbol){SYMBOL_VARIABLE, declared.name, declared.span, .variable = variable});
    return variable;
}

/* What the variable starts as, or NULL. An array with no size gets that of its initializer. */
static Expr *initial_value(Sema *s, const Declaring *d, Variable *variable) {
    const Type *type = variable->type;
    if (!type_is_complete(type) && !(type->kind == TYPE_ARRAY && d->initializer)) {
        variable->type = type_basic(TYPE_POISON);
        if (type->kind == TYPE_ARRAY)
            return node_error(s, variable->span, "the array '%s' needs a size%s", variable->name,
                              variable->space == SPACE_SHARED ? ", or 'extern' for one chosen at launch" : "");
        return node_error(s, variable->span, "'%s' has the incomplete type '%s'", variable->name, sema_spell(s, type));
    }
    if (d->checked)
        return convert_implicitly(s, d->checked, type, d->purpose);
    if (!d->initializer) // nvcc runs no constructor in shared memory
        return variable->space == SPACE_SHARED ? NULL : init_default(s, type, variable->span);
    Expr *value = init_declared(s, type, d->initializer, d->has_equals, d->purpose);
    if (!type_is_complete(type))
        variable->type = type_qualified(s->c, value->type, type_qualifiers(type));
    return value;
}

/* `const int N = 4;` and anything `constexpr` may stand in constant expressions. */
static void remember_constant(Sema *s, Variable *variable, const Expr *value) {
    const Type *type = variable->type;
    bool is_const_scalar =
        type_is_scalar(type) && (type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST;
    if (variable->is_constexpr)
        variable->constant = constant_data(s, value, arena_printf(s->arena, "the constexpr '%s'", variable->name));
    else if (is_const_scalar)
        variable->constant = constant_data(s, value, NULL);
    if (variable->is_constexpr && !variable->constant)
        variable->type = type_basic(TYPE_POISON);
}

static void define_local(Sema *s, Variable *variable, Expr *value, StmtVec *out) {
    const Type *type = variable->type;
    if (!value && (type->kind == TYPE_REFERENCE || (type_qualifiers(type) & QUALIFIER_CONST)))
        sema_error(s, variable->span, "'%s' is %s, so it needs an initializer", variable->name,
                   type->kind == TYPE_REFERENCE ? "a reference" : "const");
    if (type_size(type) > MAX_LOCAL_BYTES)
        sema_limit(s, variable->span, "'%s' takes %llu bytes, over a thread's limit of 512 KiB of local memory",
                   variable->name, (unsigned long long)type_size(type));
    Expr *folded = value && variable->constant && type_is_scalar(type) ? constant_fold(s, value) : NULL;
    Stmt *stmt = node_statement(s, STMT_DECLARE, variable->span, folded ? folded : value);
    stmt->variable = variable;
    VEC_PUSH(s->arena, out, stmt);
}

static void define_static(Sema *s, Variable *variable, const Expr *value) {
    if (variable->type->kind == TYPE_LONG_DOUBLE)
        sema_unsupported(s, variable->span, "'long double' in memory is not supported; use 'double'");
    bool is_internal = variable->function || source_is_prelude(s->c, variable->span);
    variable->is_exported = !is_internal && variable->space != SPACE_SHARED;
    variable->is_read_only = is_internal && variable->space == SPACE_GLOBAL &&
                             (type_qualifiers(variable->type) & QUALIFIER_CONST) &&
                             type_element(variable->type)->kind != TYPE_RECORD; // a record may have mutable fields
    if (value && !node_is_poison(value) && !type_is_poison(variable->type) && !constant_is_large_and_zero(s, value))
        variable->data = constant_data(s, value, arena_printf(s->arena, "the initializer of '%s'", variable->name));
}

/* Device code can use only a host variable's type and, if it is a constant, its value. */
static void define_host(Sema *s, const Declaring *d, Variable *variable) {
    bool is_const = type_qualifiers(variable->type) & QUALIFIER_CONST;
    if ((!d->initializer && !variable->is_constexpr) || (!is_const && type_is_complete(variable->type)))
        return;
    Trap trap = {0}, *outer = s->at.trap;
    if (!variable->is_constexpr && s->unit->is_whole_program)
        s->at.trap = &trap; // `const int n = atoi(getenv("N"));` is the host's affair
    const Type *declared = variable->type;
    Expr *value = initial_value(s, d, variable);
    if (value && !node_is_poison(value))
        remember_constant(s, variable, value);
    else if (value)
        variable->type = trap.message ? declared : value->type;
    s->at.trap = outer;
}

static void define(Sema *s, const Declaring *d, Variable *variable, StmtVec *out) {
    bool is_extern = specifiers_have(d->specifiers, AST_SPEC_EXTERN) && !d->initializer;
    variable->is_constexpr |= specifiers_have(d->specifiers, AST_SPEC_CONSTEXPR);
    variable->is_defined |= !is_extern;
    if (d->specifiers->alignment > variable->alignment)
        variable->alignment = d->specifiers->alignment;
    if (variable->space == SPACE_HOST) {
        define_host(s, d, variable);
    } else if (variable->space == SPACE_SHARED && d->initializer) {
        sema_error(s, d->initializer->span,
                   "a __shared__ variable cannot have an initializer; have threads store to "
                   "it, then call __syncthreads()");
    } else if (is_extern && variable->type->kind == TYPE_ARRAY && !variable->type->length) {
        variable->is_dynamic = variable->space == SPACE_SHARED;
        if (variable->alignment < DYNAMIC_SHARED_ALIGNMENT)
            variable->alignment = DYNAMIC_SHARED_ALIGNMENT;
    } else {
        Expr *value = initial_value(s, d, variable);
        if (value && !node_is_poison(value))
            remember_constant(s, variable, value);
        else if (value && (variable->type->qualifiers & QUALIFIER_CONST))
            variable->type = value->type; // or each use as a constant would be a second error
        if (variable->space == SPACE_LOCAL)
            define_local(s, variable, value, out);
        else
            define_static(s, variable, value);
    }
}

/* `extern int n;` within a function names the variable outside it. */
static bool refer_outwards(Sema *s, const Declaring *d) {
    if (d->declared.home->kind != SCOPE_BLOCK || !specifiers_have(d->specifiers, AST_SPEC_EXTERN) ||
        specifiers_have(d->specifiers, AST_SPEC_SHARED))
        return false;
    const Symbol *outer = scope_find(scope_enclosing(s->at.scope, SCOPE_NAMESPACE), d->declared.name);
    bool is_found = outer && outer->kind == SYMBOL_VARIABLE;
    if (!is_found)
        sema_unsupported(s, d->declared.span, "an 'extern' variable that this file has not defined is not supported");
    scope_declare(s, s->at.scope, is_found ? *outer : (Symbol){.kind = SYMBOL_POISON, .name = d->declared.name});
    return true;
}

static void declare(Sema *s, Declaring *d, StmtVec *out) {
    if (refer_outwards(s, d))
        return;
    d->purpose = arena_printf(s->arena, "the initializer of '%s'", d->declared.name);
    if (declarator_is_dependent(d->declared.type))
        d->declared.type = deduce_type(s, d);
    if (specifiers_have(d->specifiers, AST_SPEC_CONSTEXPR))
        d->declared.type = type_qualified(s->c, d->declared.type, QUALIFIER_CONST);
    // The name is in scope within its own initializer.
    Variable *variable = create(s, d, choose_space(s, d));
    if (type_is_poison(variable->type))
        sema_fail_silently(s);
    else
        define(s, d, variable, out);
}

void variable_declare(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast,
                      StmtVec *out) {
    Declaring d = {specifiers, declared, ast->initializer, ast->has_equals, NULL, NULL};
    declare(s, &d, out);
}

void variable_declare_from(Sema *s, const AstDecl *decl, Expr *value, StmtVec *out) {
    Specifiers specifiers = specifiers_check(s, &decl->specifiers, false);
    Declaring d = {.specifiers = &specifiers, .checked = value};
    d.declared = declarator_apply(s, &specifiers, decl->declarators.items[0].declarator);
    if (d.declared.name)
        declare(s, &d, out);
}
