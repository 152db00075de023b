/* Assignment, compound assignment, `++` and `--`, and what may not be written. */
#include "sema/assign.h"

#include "sema/class.h"
#include "sema/convert.h"
#include "sema/expr.h"
#include "sema/init.h"
#include "sema/node.h"
#include "sema/operator.h"
#include "sema/overload.h"

#include <stdio.h>

static const Field *unassignable_field(const Type *type) {
    const Record *record = type_element(type)->record;
    for (size_t i = 0; record && i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        if (field->type->kind == TYPE_REFERENCE || (type_qualifiers(field->type) & QUALIFIER_CONST))
            return field;
    }
    return NULL;
}

static bool check_writable(Sema *s, const Expr *place) {
    const Variable *root = node_root_variable(place);
    const Field *field = unassignable_field(place->type);
    const char *problem = NULL;
    if (place->kind == EXPR_SPECIAL)
        problem = "a built-in variable is read-only";
    else if (!place->is_place)
        problem = "it is a value, not a variable";
    else if (root && root->space == SPACE_CONSTANT)
        problem = "__constant__ memory is read-only in device code";
    else if (place->type->kind == TYPE_ARRAY)
        problem = "it is an array; assign to its elements";
    else if (place->type->qualifiers & QUALIFIER_CONST)
        problem = "it is const";
    else if (field)
        problem = arena_printf(s->arena, "its member '%s' cannot change", field->name ? field->name : "");
    if (!problem)
        return true;
    sema_error(s, place->span, "cannot assign to '%s': %s", sema_text(s, place->span), problem);
    if (root && root->name)
        sema_note(s, root->span, "'%s' is declared here", root->name);
    return false;
}

/* Cuts `value` to what the bit-field holds, so that the assignment yields just that. */
static Expr *fit_bit_field(Sema *s, Expr *value, const Field *bits) {
    if (!bits || bits->type->kind == TYPE_BOOL || bits->bit_width == 8 * type_size(bits->type))
        return value;
    bool is_signed = type_is_signed(bits->type);
    const Type *wide = type_basic(is_signed ? TYPE_LONG : TYPE_ULONG);
    Expr *spare = node_integer(s, type_basic(TYPE_UINT), 64 - bits->bit_width, value->span);
    Expr *raised = node_binary(s, BINARY_SHIFT_LEFT, wide, convert_scalar(s, value, wide), spare);
    Binary lower = is_signed ? BINARY_SINT_SHIFT_RIGHT : BINARY_UINT_SHIFT_RIGHT;
    return convert_scalar(s, node_binary(s, lower, wide, raised, node_copy(s, spare)), value->type);
}

/* In C++ an assignment is the place that it stored to. */
static Expr *as_place(Expr *e) {
    if (!node_is_poison(e) && !node_bit_field(e->lhs)) {
        e->is_place = true;
        e->type = e->lhs->type;
    }
    return e;
}

Expr *assign_value(Sema *s, Expr *place, Expr *value, Span span) {
    if (node_is_poison(place) || node_is_poison(value))
        return node_poison(s, span);
    Expr *e = place->type->kind == TYPE_RECORD ? class_assign(s, place, value, span) : NULL;
    if (e)
        return e;
    if (!check_writable(s, place))
        return node_poison(s, span);
    bool is_plain_copy = value->is_place && value->type->record && value->type->record == place->type->record;
    value = is_plain_copy ? node_load(s, value) : convert_implicitly(s, value, place->type, "an assignment");
    return as_place(node_assign(s, place, fit_bit_field(s, value, node_bit_field(place)), span));
}

/* `place op= operand` is `place = place op operand` with the place evaluated once. */
static Expr *update(Sema *s, const AstExpr *ast, AstOperator op, Expr *place, Expr *operand) {
    if (node_is_poison(operand) || !check_writable(s, place))
        return node_poison(s, ast->span);
    const Type *type = type_unqualified(s->c, place->type);
    Expr *old = node_new(s, EXPR_OLD, type, place->span);
    old->field = node_bit_field(place);
    if (type_is_arithmetic(operand->type))
        operand = convert_promote(s, operand);
    bool is_literal = operand->kind == EXPR_INTEGER || operand->kind == EXPR_FLOATING;
    Expr *stand_in = is_literal ? node_copy(s, operand) : node_new(s, EXPR_OPERAND, operand->type, operand->span);
    Expr *result = operator_arithmetic(s, op, ast->op_span, old, stand_in);
    result = convert_implicitly(s, result, type, "an assignment");
    if (node_is_poison(result))
        return result;
    Expr *e = node_new(s, EXPR_UPDATE, type, ast->span);
    e->lhs = place;
    e->rhs = operand;
    e->update.result = fit_bit_field(s, result, old->field);
    e->update.yields_old = ast->op == OP_POST_INCREMENT || ast->op == OP_POST_DECREMENT;
    return e->update.yields_old ? e : as_place(e);
}

Expr *assign_step(Sema *s, const AstExpr *ast, Expr *place) {
    const Type *type = place->type;
    if (type->kind == TYPE_BOOL || type->kind == TYPE_ENUM || type->kind == TYPE_RECORD)
        return node_error(s, ast->op_span, "cannot apply '%s' to '%s'", ast_operator_spelling(ast->op),
                          sema_spell(s, type));
    AstOperator op = ast->op == OP_PRE_INCREMENT || ast->op == OP_POST_INCREMENT ? OP_ADD : OP_SUBTRACT;
    return update(s, ast, op, place, node_integer(s, type_basic(TYPE_INT), 1, ast->op_span));
}

Expr *assign_check(Sema *s, const AstExpr *ast) {
    Expr *place = expr_check(s, ast->lhs);
    if (ast->rhs->kind == AST_EXPR_BRACES && node_is_poison(place))
        return place;
    Expr *value = ast->rhs->kind == AST_EXPR_BRACES ? init_braces(s, type_unqualified(s->c, place->type), ast->rhs)
                                                    : expr_check(s, ast->rhs);
    if (ast->op == OP_NONE || node_is_poison(place) || node_is_poison(value))
        return assign_value(s, place, value, ast->span);
    char spelling[8];
    snprintf(spelling, sizeof spelling, "%s=", ast_operator_spelling(ast->op));
    Expr *e = overload_operator(s, spelling, ast->span, place, value);
    return e ? e : update(s, ast, ast->op, place, class_operand(s, value));
}
