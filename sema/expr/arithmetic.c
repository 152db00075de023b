/* The operators that compute with two values.
 *
 * The source has one `/`, and a processor has three: for signed integers, for unsigned ones and for floats. None of
 * them takes operands of two types. So sema converts both operands to one type, and then picks the operation for it:
 *
 *     f / 2    becomes    FLOAT_DIVIDE(LOAD(f), SINT_TO_FLOAT(2))
 */
#include "sema/expr/arithmetic.h"

#include "sema/constant/constant.h"
#include "sema/expr/convert.h"
#include "sema/node.h"
#include "sema/warnings/lint.h"

typedef enum Family {
    FAMILY_ARITHMETIC, // on any numbers
    FAMILY_INTEGER,    // on integers alone
    FAMILY_SHIFT,      // on integers, which need not have one type
    FAMILY_COMPARISON, // on numbers or pointers, and gives a bool
} Family;

typedef struct Operation {
    Family family;
    Binary on_signed, on_unsigned;
    Binary on_floating; // in the families that take floats
} Operation;

static Operation arithmetic(Binary on_signed, Binary on_unsigned, Binary on_floating) {
    return (Operation){FAMILY_ARITHMETIC, on_signed, on_unsigned, on_floating};
}

static Operation integer(Binary on_signed, Binary on_unsigned) {
    return (Operation){.family = FAMILY_INTEGER, .on_signed = on_signed, .on_unsigned = on_unsigned};
}

static Operation shift(Binary on_signed, Binary on_unsigned) {
    return (Operation){.family = FAMILY_SHIFT, .on_signed = on_signed, .on_unsigned = on_unsigned};
}

static Operation comparison(Binary on_signed, Binary on_unsigned, Binary on_floating) {
    return (Operation){FAMILY_COMPARISON, on_signed, on_unsigned, on_floating};
}

/* A table, but written as a switch: the C compiler reports a missing case, and would fill a missing row with zeros. */
static Operation operation_of(AstOperator op) {
    switch (op) {
    case OP_ADD: return arithmetic(BINARY_SINT_ADD, BINARY_UINT_ADD, BINARY_FLOAT_ADD);
    case OP_SUBTRACT: return arithmetic(BINARY_SINT_SUBTRACT, BINARY_UINT_SUBTRACT, BINARY_FLOAT_SUBTRACT);
    case OP_MULTIPLY: return arithmetic(BINARY_SINT_MULTIPLY, BINARY_UINT_MULTIPLY, BINARY_FLOAT_MULTIPLY);
    case OP_DIVIDE: return arithmetic(BINARY_SINT_DIVIDE, BINARY_UINT_DIVIDE, BINARY_FLOAT_DIVIDE);
    case OP_REMAINDER: return integer(BINARY_SINT_REMAINDER, BINARY_UINT_REMAINDER);
    case OP_AND: return integer(BINARY_AND, BINARY_AND);
    case OP_OR: return integer(BINARY_OR, BINARY_OR);
    case OP_XOR: return integer(BINARY_XOR, BINARY_XOR);
    case OP_SHIFT_LEFT: return shift(BINARY_SHIFT_LEFT, BINARY_SHIFT_LEFT);
    case OP_SHIFT_RIGHT: return shift(BINARY_SINT_SHIFT_RIGHT, BINARY_UINT_SHIFT_RIGHT);
    case OP_EQUAL: return comparison(BINARY_INT_EQUAL, BINARY_INT_EQUAL, BINARY_FLOAT_EQUAL);
    case OP_NOT_EQUAL: return comparison(BINARY_INT_NOT_EQUAL, BINARY_INT_NOT_EQUAL, BINARY_FLOAT_NOT_EQUAL);
    case OP_LESS: return comparison(BINARY_SINT_LESS, BINARY_UINT_LESS, BINARY_FLOAT_LESS);
    case OP_LESS_EQUAL: return comparison(BINARY_SINT_LESS_EQUAL, BINARY_UINT_LESS_EQUAL, BINARY_FLOAT_LESS_EQUAL);
    case OP_GREATER: return comparison(BINARY_SINT_GREATER, BINARY_UINT_GREATER, BINARY_FLOAT_GREATER);
    case OP_GREATER_EQUAL:
        return comparison(BINARY_SINT_GREATER_EQUAL, BINARY_UINT_GREATER_EQUAL, BINARY_FLOAT_GREATER_EQUAL);
    case OP_NONE: // the rest do not compute with two values, and sema/expr/operator.c never sends them here
    case OP_LOGICAL_AND:
    case OP_LOGICAL_OR:
    case OP_COMMA:
    case OP_PLUS:
    case OP_NEGATE:
    case OP_COMPLEMENT:
    case OP_NOT:
    case OP_DEREFERENCE:
    case OP_ADDRESS:
    case OP_PRE_INCREMENT:
    case OP_PRE_DECREMENT:
    case OP_POST_INCREMENT:
    case OP_POST_DECREMENT: break;
    }
    UNREACHABLE();
}

/* The node for operands that have both been converted. */
static Expr *operate(Sema *s, Operation operation, Expr *lhs, Expr *rhs) {
    Binary binary = operation.on_unsigned; // for pointers too
    if (type_is_floating(lhs->type))
        binary = operation.on_floating;
    else if (type_is_signed(lhs->type))
        binary = operation.on_signed;

    const Type *result = lhs->type;
    if (operation.family == FAMILY_COMPARISON)
        result = type_basic(TYPE_BOOL);
    return node_binary(s, binary, result, lhs, rhs);
}

static Expr *operate_in(Sema *s, Operation operation, const Type *common, Expr *lhs, Expr *rhs) {
    lhs = convert_standard(s, lhs, common);
    rhs = convert_standard(s, rhs, common);
    return operate(s, operation, lhs, rhs);
}

/* ---- Numbers ---- */

bool arithmetic_is_integral(const Expr *e) {
    return type_is_arithmetic(e->type) && type_is_integer(e->type);
}

static bool are_arithmetic(const Expr *lhs, const Expr *rhs) {
    return type_is_arithmetic(lhs->type) && type_is_arithmetic(rhs->type);
}

static bool takes_as_numbers(Family family, const Expr *lhs, const Expr *rhs) {
    bool are_one_enum = lhs->type->kind == TYPE_ENUM && type_equal_unqualified(lhs->type, rhs->type);
    switch (family) {
    case FAMILY_ARITHMETIC: return are_arithmetic(lhs, rhs);
    case FAMILY_INTEGER:
    case FAMILY_SHIFT: return arithmetic_is_integral(lhs) && arithmetic_is_integral(rhs);
    case FAMILY_COMPARISON: return are_arithmetic(lhs, rhs) || are_one_enum;
    }
    UNREACHABLE();
}

/* Whether the constant has so few digits that nothing was lost when it was rounded to a double. */
static bool is_short_constant(Sema *s, const Expr *e) {
    const Expr *value = constant_fold(s, e);
    return value && (value->kind != EXPR_FLOATING || (double)(float)value->floating == value->floating);
}

/* At run time a `long double` is a double on the device. But nvcc works out constants with all the host's 80 bits. */
static Expr *check_long_double(Sema *s, Expr *e) {
    if (e->kind != EXPR_BINARY || e->lhs->type->kind != TYPE_LONG_DOUBLE || !constant_fold(s, e))
        return e;
    if (is_short_constant(s, e->lhs) && is_short_constant(s, e->rhs))
        return e;
    sema_unsupported(s, e->span, "arithmetic on 'long double' constants is not supported; leave out the 'L'");
    return node_poison(s, e->span);
}

static Expr *on_numbers(Sema *s, Operation operation, Expr *lhs, Expr *rhs) {
    if (operation.family == FAMILY_SHIFT) {
        // C11 6.5.7p3: a shift promotes each operand alone, so `1 << 2LL` is an int, unlike `1 + 2LL`.
        Expr *shifted = convert_promote(s, lhs);
        Expr *count = convert_scalar(s, rhs, type_basic(TYPE_UINT));
        return operate(s, operation, shifted, count);
    }
    if (operation.family != FAMILY_COMPARISON)
        lint_double_constant(s, lhs, rhs);
    Expr *result = operate_in(s, operation, convert_common_type(lhs, rhs), lhs, rhs);
    return check_long_double(s, result);
}

/* ---- Pointers ----
 *
 * C11 6.5.6p8: pointer arithmetic counts elements, not bytes. So it needs the element's size. */

bool arithmetic_can_step(Sema *s, const Expr *pointer, Span span) {
    if (type_is_complete(pointer->type->base))
        return true;
    sema_error(s, span, "cannot do arithmetic on '%s', as the size of what it points to is not known",
               sema_spell(s, pointer->type));
    return false;
}

/* A `void *` has no elements. nvcc steps it by bytes, as GCC does. */
static Expr *steppable(Sema *s, Expr *pointer) {
    if (pointer->type->base->kind != TYPE_VOID)
        return pointer;
    return convert_scalar(s, pointer, type_pointer(s->c, type_basic(TYPE_CHAR)));
}

/* `pointer + count` or `pointer - count`. */
static Expr *pointer_offset(Sema *s, AstOperator op, Span op_span, Expr *pointer, Expr *count) {
    const Type *long_type = type_basic(TYPE_LONG);
    Expr *start = steppable(s, pointer);
    if (!arithmetic_can_step(s, start, op_span))
        return node_poison(s, op_span);

    Expr *offset = convert_scalar(s, count, long_type);
    if (op == OP_SUBTRACT) {
        Expr *zero = node_integer(s, long_type, 0, offset->span);
        offset = node_binary(s, BINARY_UINT_SUBTRACT, long_type, zero, offset);
    }
    Expr *moved = node_binary(s, BINARY_POINTER_ADD, start->type, start, offset);
    return convert_scalar(s, moved, pointer->type);
}

/* `count + pointer`, which is still evaluated from left to right. */
static Expr *reversed_offset(Sema *s, Span op_span, Expr *count, Expr *pointer) {
    if (count->kind == EXPR_INTEGER)
        return pointer_offset(s, OP_ADD, op_span, pointer, count);
    const Binding *first = node_binding(s, count->type);
    Expr *sum = pointer_offset(s, OP_ADD, op_span, pointer, node_bound(s, first, count->span));
    return node_let(s, first, count, sum);
}

static Expr *pointer_difference(Sema *s, Span op_span, Expr *lhs, Expr *rhs) {
    lhs = steppable(s, lhs);
    rhs = steppable(s, rhs);
    if (!arithmetic_can_step(s, lhs, op_span))
        return node_poison(s, op_span);
    return node_binary(s, BINARY_POINTER_DIFFERENCE, type_basic(TYPE_LONG), lhs, rhs);
}

/* NULL if `op` does not apply to these operands. */
static Expr *on_pointers(Sema *s, AstOperator op, Span op_span, Expr *lhs, Expr *rhs) {
    Operation operation = operation_of(op);
    if (operation.family == FAMILY_COMPARISON) {
        const Type *common = convert_common_pointer(s, lhs, rhs);
        if (!common)
            return NULL;
        return operate_in(s, operation, common, lhs, rhs);
    }

    bool left_is_pointer = type_is_pointer(lhs->type);
    bool right_is_pointer = type_is_pointer(rhs->type);
    if ((op == OP_ADD || op == OP_SUBTRACT) && left_is_pointer && arithmetic_is_integral(rhs))
        return pointer_offset(s, op, op_span, lhs, rhs);
    if (op == OP_ADD && right_is_pointer && arithmetic_is_integral(lhs))
        return reversed_offset(s, op_span, lhs, rhs);

    bool have_one_element =
        left_is_pointer && right_is_pointer && type_equal_unqualified(lhs->type->base, rhs->type->base);
    if (op == OP_SUBTRACT && have_one_element)
        return pointer_difference(s, op_span, lhs, rhs);
    return NULL;
}

/* ---- Either ---- */

/* The end of the message for operands that `op` does not take. */
static const char *advice(AstOperator op, const Expr *lhs, const Expr *rhs) {
    if (are_arithmetic(lhs, rhs) && op == OP_REMAINDER)
        return "; use fmodf or fmod";
    if (are_arithmetic(lhs, rhs) && op == OP_XOR)
        return "; for a power, use powf or pow";
    return "";
}

Expr *arithmetic_apply(Sema *s, AstOperator op, Span op_span, Expr *lhs, Expr *rhs) {
    if (node_is_poison(lhs) || node_is_poison(rhs))
        return node_poison(s, op_span);

    Operation operation = operation_of(op);
    if (takes_as_numbers(operation.family, lhs, rhs))
        return on_numbers(s, operation, lhs, rhs);

    Expr *result = on_pointers(s, op, op_span, lhs, rhs);
    if (result)
        return result;
    return node_error(s, op_span, "cannot apply '%s' to '%s' and '%s'%s", ast_operator_spelling(op),
                      sema_spell(s, lhs->type), sema_spell(s, rhs->type), advice(op, lhs, rhs));
}
