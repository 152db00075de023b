/* The operators that change nothing. Each picks the exact operation for its operands' types. */
#include "sema/operator.h"

#include "sema/assign.h"
#include "sema/class.h"
#include "sema/convert.h"
#include "sema/lint.h"
#include "sema/node.h"
#include "sema/overload.h"

typedef struct Operation {
    Binary on_signed, on_unsigned, on_floating;
    bool takes_floating, compares;
} Operation;

static const Operation operations[] = {
    [OP_ADD] = {BINARY_SINT_ADD, BINARY_UINT_ADD, BINARY_FLOAT_ADD, true, false},
    [OP_SUBTRACT] = {BINARY_SINT_SUBTRACT, BINARY_UINT_SUBTRACT, BINARY_FLOAT_SUBTRACT, true, false},
    [OP_MULTIPLY] = {BINARY_SINT_MULTIPLY, BINARY_UINT_MULTIPLY, BINARY_FLOAT_MULTIPLY, true, false},
    [OP_DIVIDE] = {BINARY_SINT_DIVIDE, BINARY_UINT_DIVIDE, BINARY_FLOAT_DIVIDE, true, false},
    [OP_REMAINDER] = {.on_signed = BINARY_SINT_REMAINDER, .on_unsigned = BINARY_UINT_REMAINDER},
    [OP_AND] = {.on_signed = BINARY_AND, .on_unsigned = BINARY_AND},
    [OP_OR] = {.on_signed = BINARY_OR, .on_unsigned = BINARY_OR},
    [OP_XOR] = {.on_signed = BINARY_XOR, .on_unsigned = BINARY_XOR},
    [OP_SHIFT_LEFT] = {.on_signed = BINARY_SHIFT_LEFT, .on_unsigned = BINARY_SHIFT_LEFT},
    [OP_SHIFT_RIGHT] = {.on_signed = BINARY_SINT_SHIFT_RIGHT, .on_unsigned = BINARY_UINT_SHIFT_RIGHT},
    [OP_EQUAL] = {BINARY_INT_EQUAL, BINARY_INT_EQUAL, BINARY_FLOAT_EQUAL, true, true},
    [OP_NOT_EQUAL] = {BINARY_INT_NOT_EQUAL, BINARY_INT_NOT_EQUAL, BINARY_FLOAT_NOT_EQUAL, true, true},
    [OP_LESS] = {BINARY_SINT_LESS, BINARY_UINT_LESS, BINARY_FLOAT_LESS, true, true},
    [OP_LESS_EQUAL] = {BINARY_SINT_LESS_EQUAL, BINARY_UINT_LESS_EQUAL, BINARY_FLOAT_LESS_EQUAL, true, true},
    [OP_GREATER] = {BINARY_SINT_GREATER, BINARY_UINT_GREATER, BINARY_FLOAT_GREATER, true, true},
    [OP_GREATER_EQUAL] = {BINARY_SINT_GREATER_EQUAL, BINARY_UINT_GREATER_EQUAL, BINARY_FLOAT_GREATER_EQUAL, true, true},
};

static bool is_integral(const Expr *e) {
    return type_is_arithmetic(e->type) && type_is_integer(e->type);
}

/* The operation on operands that have both been converted. */
static Expr *operate(Sema *s, AstOperator op, Expr *lhs, Expr *rhs) {
    const Operation *operation = &operations[op];
    Binary binary = type_is_floating(lhs->type) ? operation->on_floating
                    : type_is_signed(lhs->type) ? operation->on_signed
                                                : operation->on_unsigned;
    return node_binary(s, binary, operation->compares ? type_basic(TYPE_BOOL) : lhs->type, lhs, rhs);
}

static bool check_steps(Sema *s, const Expr *pointer, Span span) {
    if (!type_is_complete(pointer->type->base))
        sema_error(s, span, "cannot do arithmetic on '%s', as the size of what it points to is not known",
                   sema_spell(s, pointer->type));
    return type_is_complete(pointer->type->base);
}

/* NULL if `op` does not apply to these operands. */
static Expr *pointer_arithmetic(Sema *s, AstOperator op, Span op_span, Expr *lhs, Expr *rhs) {
    const Type *long_type = type_basic(TYPE_LONG), *common = convert_common_pointer(s, lhs, rhs);
    if (operations[op].compares)
        return common ? operate(s, op, convert_scalar(s, lhs, common), convert_scalar(s, rhs, common)) : NULL;
    Expr *pointer = type_is_pointer(lhs->type) ? lhs : rhs, *other = pointer == lhs ? rhs : lhs;
    bool is_difference =
        op == OP_SUBTRACT && type_is_pointer(other->type) && type_equal_unqualified(lhs->type->base, rhs->type->base);
    bool is_offset = is_integral(other) && (op == OP_ADD || (op == OP_SUBTRACT && pointer == lhs));
    if (!type_is_pointer(pointer->type) || (!is_difference && !is_offset))
        return NULL;
    if (pointer->type->base->kind == TYPE_VOID) { // nvcc steps by bytes, as GCC does
        const Type *bytes = type_pointer(s->c, type_basic(TYPE_CHAR));
        Expr *result = pointer_arithmetic(s, op, op_span, convert_scalar(s, pointer, bytes),
                                          is_difference ? convert_scalar(s, other, bytes) : other);
        return is_difference ? result : convert_scalar(s, result, pointer->type);
    }
    if (!check_steps(s, pointer, op_span))
        return node_poison(s, op_span);
    if (is_difference)
        return node_binary(s, BINARY_POINTER_DIFFERENCE, long_type, lhs, rhs);
    Expr *offset = convert_scalar(s, other, long_type);
    if (op == OP_SUBTRACT)
        offset = node_binary(s, BINARY_UINT_SUBTRACT, long_type, node_integer(s, long_type, 0, offset->span), offset);
    return node_binary(s, BINARY_POINTER_ADD, pointer->type, pointer, offset);
}

Expr *operator_arithmetic(Sema *s, AstOperator op, Span op_span, Expr *lhs, Expr *rhs) {
    if (node_is_poison(lhs) || node_is_poison(rhs))
        return node_poison(s, op_span);
    bool both_integral = is_integral(lhs) && is_integral(rhs);
    bool both_arithmetic = type_is_arithmetic(lhs->type) && type_is_arithmetic(rhs->type);
    // C11 6.5.7p3: a shift promotes each operand alone, so `1 << 2LL` is an int, unlike `1 + 2LL`.
    if (both_integral && (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT))
        return operate(s, op, convert_promote(s, lhs), convert_scalar(s, rhs, type_basic(TYPE_UINT)));
    bool same_enum = lhs->type->kind == TYPE_ENUM && type_equal_unqualified(lhs->type, rhs->type);
    if (both_integral || (both_arithmetic && operations[op].takes_floating) || (same_enum && operations[op].compares)) {
        const Type *common = convert_common_type(lhs, rhs);
        if (!operations[op].compares)
            lint_double_constant(s, lhs, rhs);
        return operate(s, op, convert_scalar(s, lhs, common), convert_scalar(s, rhs, common));
    }
    Expr *result = pointer_arithmetic(s, op, op_span, lhs, rhs);
    if (result)
        return result;
    return node_error(s, op_span, "cannot apply '%s' to '%s' and '%s'%s", ast_operator_spelling(op),
                      sema_spell(s, lhs->type), sema_spell(s, rhs->type),
                      both_arithmetic && op == OP_REMAINDER ? "; use fmodf or fmod"
                      : both_arithmetic && op == OP_XOR     ? "; for a power, use powf or pow"
                                                            : "");
}

static Expr *logical(Sema *s, const AstExpr *ast, Expr *lhs, Expr *rhs) {
    Expr *e =
        node_new(s, ast->op == OP_LOGICAL_AND ? EXPR_LOGICAL_AND : EXPR_LOGICAL_OR, type_basic(TYPE_BOOL), ast->span);
    e->lhs = convert_to_bool(s, lhs);
    e->rhs = convert_to_bool(s, rhs);
    return node_is_poison(e->lhs) || node_is_poison(e->rhs) ? node_poison(s, ast->span) : e;
}

Expr *operator_binary(Sema *s, const AstExpr *ast, Expr *lhs, Expr *rhs) {
    if (node_is_poison(lhs) || node_is_poison(rhs))
        return node_poison(s, ast->span);
    Expr *e = overload_operator(s, ast_operator_spelling(ast->op), ast->span, lhs, rhs);
    if (e)
        return e;
    if (ast->op == OP_COMMA)
        return node_comma(s, lhs, node_bit_field(rhs) ? convert_to_value(s, rhs) : rhs);
    if (ast->op == OP_LOGICAL_AND || ast->op == OP_LOGICAL_OR)
        return logical(s, ast, lhs, rhs);
    lhs = class_operand(s, lhs);
    e = operator_arithmetic(s, ast->op, ast->op_span, lhs, class_operand(s, rhs));
    e->span = ast->span;
    return e;
}

static Expr *address_of(Sema *s, Span span, Expr *operand) {
    if (operand->kind == EXPR_FUNCTION)
        return operand;
    if (!operand->is_place || operand->is_expiring)
        return node_error(s, span, "cannot take the address of '%s', which is not a variable or an element of one",
                          sema_text(s, operand->span));
    if (node_bit_field(operand))
        return node_error(s, span, "cannot take the address of the bit-field '%s'", operand->field->name);
    Expr *address = node_address(s, operand);
    address->span = span;
    return address;
}

static Expr *dereference(Sema *s, Span span, Expr *pointer) {
    if (!type_is_pointer(pointer->type) || pointer->type->base->kind == TYPE_VOID)
        return node_error(s, span, "cannot dereference '%s'; expected a pointer%s", sema_spell(s, pointer->type),
                          type_is_pointer(pointer->type) ? " to something other than void" : "");
    return pointer->type->base->kind == TYPE_FUNCTION ? pointer : node_dereference(s, pointer, span);
}

static Expr *with_unary(Sema *s, Unary unary, Span span, Expr *operand) {
    Expr *e = node_new(s, EXPR_UNARY, operand->type, span);
    e->unary = unary;
    e->lhs = operand;
    return e;
}

Expr *operator_unary(Sema *s, const AstExpr *ast, Expr *operand) {
    if (node_is_poison(operand))
        return operand;
    AstOperator op = ast->op;
    bool is_postfix = op == OP_POST_INCREMENT || op == OP_POST_DECREMENT;
    Expr *dummy = is_postfix ? node_integer(s, type_basic(TYPE_INT), 0, ast->op_span) : NULL; // operator++(int)
    Expr *e = overload_operator(s, ast_operator_spelling(op), ast->span, operand, dummy);
    if (e)
        return e;
    if (is_postfix || op == OP_PRE_INCREMENT || op == OP_PRE_DECREMENT)
        return assign_step(s, ast, operand);
    if (op == OP_ADDRESS)
        return address_of(s, ast->span, operand);
    if (op == OP_NOT)
        return with_unary(s, UNARY_NOT, ast->span, convert_to_bool(s, operand));
    e = class_operand(s, operand);
    if (node_is_poison(e) || (op == OP_PLUS && type_is_pointer(e->type)))
        return e;
    if (op == OP_DEREFERENCE)
        return dereference(s, ast->span, e);
    if (op == OP_COMPLEMENT ? !is_integral(e) : !type_is_arithmetic(e->type))
        return node_error(s, ast->op_span, "cannot apply '%s' to '%s'", ast_operator_spelling(op),
                          sema_spell(s, e->type));
    e = convert_promote(s, e);
    if (op == OP_PLUS)
        return e;
    if (op == OP_COMPLEMENT)
        return with_unary(s, UNARY_COMPLEMENT, ast->span, e);
    if (type_is_integer(e->type) && !type_is_signed(e->type)) // wraps, where a signed negation may not overflow
        return operate(s, OP_SUBTRACT, node_integer(s, e->type, 0, ast->op_span), e);
    return with_unary(s, type_is_floating(e->type) ? UNARY_FLOAT_NEGATE : UNARY_NEGATE, ast->span, e);
}

Expr *operator_index(Sema *s, Span span, Expr *base, Expr *index) {
    if (node_is_poison(base) || node_is_poison(index))
        return node_poison(s, span);
    Expr *overloaded = overload_operator(s, "[]", span, base, index);
    if (overloaded)
        return overloaded;
    Expr *first = class_operand(s, base), *second = class_operand(s, index);
    if (node_is_poison(first) || node_is_poison(second))
        return node_poison(s, span);
    bool is_reversed = type_is_pointer(second->type) && is_integral(first); // `2[a]` is `a[2]`
    Expr *pointer = is_reversed ? second : first, *offset = is_reversed ? first : second;
    if (!type_is_pointer(pointer->type))
        return node_error(s, pointer->span, "cannot index '%s'; expected a pointer or an array",
                          sema_spell(s, pointer->type));
    if (!is_integral(offset))
        return node_error(s, offset->span, "an index must be an integer, not '%s'", sema_spell(s, offset->type));
    if (!check_steps(s, pointer, span))
        return node_poison(s, span);
    return node_index(s, pointer, convert_scalar(s, offset, type_basic(TYPE_LONG)), span);
}

/* The type that the two arms of `?:` meet in as values, or NULL. */
static const Type *meeting_type(Sema *s, Expr *lhs, Expr *rhs) {
    if (type_equal_unqualified(lhs->type, rhs->type))
        return lhs->type;
    if (type_is_arithmetic(lhs->type) && type_is_arithmetic(rhs->type))
        return convert_common_type(lhs, rhs);
    if (lhs->type->kind != TYPE_RECORD && rhs->type->kind != TYPE_RECORD)
        return convert_common_pointer(s, lhs, rhs);
    bool to_right = convert_match(s, lhs, rhs->type, true).rank != RANK_NONE;
    bool to_left = convert_match(s, rhs, lhs->type, true).rank != RANK_NONE;
    return to_right == to_left ? NULL : to_right ? rhs->type : lhs->type;
}

Expr *operator_conditional(Sema *s, Span span, Expr *condition, Expr *lhs, Expr *rhs) {
    condition = convert_to_bool(s, condition);
    bool is_place = lhs->is_place && rhs->is_place && !lhs->is_expiring && !rhs->is_expiring &&
                    type_equal_unqualified(lhs->type, rhs->type) && !node_bit_field(lhs) && !node_bit_field(rhs);
    if (!is_place) {
        lhs = convert_to_value(s, lhs);
        rhs = convert_to_value(s, rhs);
    }
    if (node_is_poison(condition) || node_is_poison(lhs) || node_is_poison(rhs))
        return node_poison(s, span);
    const Type *type =
        is_place ? type_qualified(s->c, lhs->type, type_qualifiers(rhs->type)) : meeting_type(s, lhs, rhs);
    if (!type)
        return node_error(s, span, "the two sides of '?:' have the incompatible types '%s' and '%s'",
                          sema_spell(s, lhs->type), sema_spell(s, rhs->type));
    bool converts = !is_place && type->kind != TYPE_VOID;
    Expr *e = node_new(s, EXPR_CONDITIONAL, type, span);
    e->is_place = is_place;
    e->condition = condition;
    e->lhs = converts ? convert_implicitly(s, lhs, type, "'?:'") : lhs;
    e->rhs = converts ? convert_implicitly(s, rhs, type, "'?:'") : rhs;
    return e;
}
