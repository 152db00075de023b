/* The operators that store: `=`, `+=` and its kin, `++` and `--`. Their left side stays a place, and is not loaded. */
#include "sema/expr/assign.h"

#include "sema/cxx/cxx.h"
#include "sema/decl/init.h"
#include "sema/expr/arithmetic.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/expr/operator.h"
#include "sema/node.h"

/* ---- What may be written ---- */

/* Why `place` is not what C11 6.3.2.1p1 calls a modifiable lvalue, or NULL if it is one. */
static const char *why_read_only(const Sema *s, const Expr *place) {
    if (place->kind == EXPR_SPECIAL)
        return "a built-in variable is read-only";
    if (!place->is_place)
        return "it is a value, not a variable";
    const Variable *root = node_root_variable(place);
    if (root && root->space == SPACE_CONSTANT)
        return "__constant__ memory is read-only in device code";
    if (place->type->kind == TYPE_ARRAY)
        return "it is an array; assign to its elements";
    if (!(place->type->qualifiers & QUALIFIER_CONST))
        return NULL;
    bool is_captured = root && root->space == SPACE_LOCAL && s->at.body && root->function != s->at.body->function;
    if (is_captured && !(type_qualifiers(root->type) & QUALIFIER_CONST))
        return "a lambda's copy is const; capture it with '&', or make the lambda 'mutable'";
    return "it is const";
}

/* C++ has `c ? s.a : s.b` and `s.a = 1` be bit-fields themselves. But one has no address that they could yield. */
static bool is_bit_field_in_passing(const Expr *e) {
    if (e->kind == EXPR_CONDITIONAL)
        return node_bit_field(e->lhs) || node_bit_field(e->rhs);
    bool stores = e->kind == EXPR_ASSIGN || (e->kind == EXPR_UPDATE && !e->update.yields_old);
    return stores && node_bit_field(e->lhs);
}

bool assign_check_writable(Sema *s, const Expr *place) {
    if (place->is_expiring && !place->type->record)
        sema_tolerate(s, place->span, "assigning to an rvalue");
    if (!place->is_place && is_bit_field_in_passing(place)) {
        sema_unsupported(s, place->span, "storing to a bit-field through '?:' or an assignment is not supported");
        return false;
    }
    const char *problem = why_read_only(s, place);
    if (!problem)
        return true;
    sema_error(s, place->span, "cannot assign to '%s': %s", sema_text(s, place->span), problem);
    const Variable *root = node_root_variable(place);
    if (root && root->name)
        sema_note(s, root->span, "'%s' is declared here", root->name);
    return false;
}

/* ---- What an assignment yields ---- */

/* Cuts `value` to what the bit-field holds, so that the assignment yields just that. Shifting the wanted bits to the
 * top and down again drops the rest, and fills their room with zeros or with the sign. */
static Expr *fit_bit_field(Sema *s, Expr *value, const Field *bits) {
    if (!bits || bits->type->kind == TYPE_BOOL || bits->bit_width == 8 * type_size(bits->type))
        return value;
    const Type *wide = type_basic(TYPE_ULONG);
    Binary shift_down = BINARY_UINT_SHIFT_RIGHT;
    if (type_is_signed(bits->type)) {
        wide = type_basic(TYPE_LONG);
        shift_down = BINARY_SINT_SHIFT_RIGHT;
    }
    Expr *spare = node_integer(s, type_basic(TYPE_UINT), 64 - bits->bit_width, value->span);
    Expr *raised = node_binary(s, BINARY_SHIFT_LEFT, wide, convert_scalar(s, value, wide), spare);
    Expr *lowered = node_binary(s, shift_down, wide, raised, node_copy(s, spare));
    return convert_scalar(s, lowered, value->type);
}

/* [expr.ass]: in C++ an assignment is the place that it stored to, so `(a = b)++` steps a. */
static Expr *as_place(Expr *assignment) {
    if (node_is_poison(assignment) || node_bit_field(assignment->lhs))
        return assignment;
    assignment->is_place = true;
    assignment->type = assignment->lhs->type;
    return assignment;
}

/* ---- `=` ---- */

/* A C struct is assigned by copying its bytes. Anything more takes an `operator=`, which may be an implicit one. */
static bool needs_operator(const Expr *place) {
    const Record *record = place->type->record;
    return record && type_is_complete(place->type) && (record->needs_assigning || !place->is_place);
}

static Expr *assign_plainly(Sema *s, Expr *place, Argument argument, Span span) {
    if (!assign_check_writable(s, place))
        return node_poison(s, span);

    // C11 6.5.16.1p2: the value is converted to the type of the place.
    Expr *value = init_from_argument(s, type_unqualified(s->c, place->type), argument, "an assignment");
    value = fit_bit_field(s, value, node_bit_field(place));
    return as_place(node_assign(s, place, value, span));
}

static Expr *check_simple(Sema *s, const AstExpr *ast, Expr *place) {
    Argument argument = argument_check_one(s, ast->rhs);
    if (node_is_poison(place) || (argument.value && node_is_poison(argument.value)))
        return node_poison(s, ast->span);
    if (needs_operator(place))
        return overload_operator_with(s, "operator=", ast->span, place, argument);
    return assign_plainly(s, place, argument, ast->span);
}

/* ---- `+=`, `++` and their kin ---- */

/* What stands for the operand in an update's result. A literal stands for itself, so that warnings can see it. */
static Expr *stand_in_for(Sema *s, const Expr *operand) {
    if (operand->kind == EXPR_INTEGER || operand->kind == EXPR_FLOATING)
        return node_copy(s, operand);
    return node_new(s, EXPR_OPERAND, operand->type, operand->span);
}

/* C11 6.5.16.2p3: `place op= operand` is `place = place op operand`, but `a[i++] += 1` steps i only once. So the place
 * appears once in the tree, and the sum is written in terms of EXPR_OLD, the value that it held. */
static Expr *update(Sema *s, const AstExpr *ast, AstOperator op, Expr *place, Expr *operand) {
    if (node_is_poison(operand) || !assign_check_writable(s, place))
        return node_poison(s, ast->span);
    if (type_is_arithmetic(operand->type))
        operand = convert_promote(s, operand);

    const Type *type = type_unqualified(s->c, place->type);
    Expr *old = node_new(s, EXPR_OLD, type, place->span);
    old->field = node_bit_field(place);
    Expr *computed = arithmetic_apply(s, op, ast->op_span, old, stand_in_for(s, operand));
    Expr *result = convert_implicitly(s, computed, type, "an assignment");
    if (node_is_poison(result))
        return result;

    Expr *e = node_new(s, EXPR_UPDATE, type, ast->span);
    e->lhs = place;
    e->rhs = operand;
    e->update.result = fit_bit_field(s, result, old->field);
    e->update.yields_old = ast->op == OP_POST_INCREMENT || ast->op == OP_POST_DECREMENT;
    if (e->update.yields_old)
        return e;
    return as_place(e);
}

/* `++x` is `x += 1`. `x++` is too, but yields what x was. */
Expr *assign_step(Sema *s, const AstExpr *ast, Expr *place) {
    const Type *type = place->type;
    bool increments = ast->op == OP_PRE_INCREMENT || ast->op == OP_POST_INCREMENT;
    bool refuses_bool = !increments || !sema_is_trying(s); // nvcc tells a template that `b++` is valid
    if ((type->kind == TYPE_BOOL && refuses_bool) || type->kind == TYPE_ENUM || type->kind == TYPE_RECORD)
        return node_error(s, ast->op_span, "cannot apply '%s' to '%s'", ast_operator_spelling(ast->op),
                          sema_spell(s, type));
    Expr *one = node_integer(s, type_basic(TYPE_INT), 1, ast->op_span);
    return update(s, ast, increments ? OP_ADD : OP_SUBTRACT, place, one);
}

static Expr *check_compound(Sema *s, const AstExpr *ast, Expr *place, Expr *value) {
    if (node_is_poison(place) || node_is_poison(value))
        return node_poison(s, ast->span);
    const char *spelling = arena_printf(s->arena, "%s=", ast_operator_spelling(ast->op));
    Expr *overloaded = operator_overloaded(s, spelling, ast->span, &place, &value);
    if (overloaded)
        return overloaded;
    return update(s, ast, ast->op, place, convert_to_operand(s, value));
}

Expr *assign_check(Sema *s, const AstExpr *ast) {
    Expr *place = expr_check(s, ast->lhs);
    if (ast->op == OP_NONE)
        return check_simple(s, ast, place);
    if (ast->rhs->kind == AST_EXPR_BRACES && place->type->kind == TYPE_RECORD) { // `v += {1, 2}`
        const char *name = arena_printf(s->arena, "operator%s=", ast_operator_spelling(ast->op));
        return overload_operator_with(s, name, ast->span, place, argument_check_one(s, ast->rhs));
    }
    Expr *value = expr_check(s, ast->rhs);
    return check_compound(s, ast, place, value);
}
