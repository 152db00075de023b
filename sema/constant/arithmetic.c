/* The constant machine's arithmetic. What C leaves undefined is not a constant, and is left to the GPU. */
#include "sema/constant/machine.h"

#include <math.h>

static Value integer(const Type *type, uint64_t bits) {
    return (Value){.bits = type_wrap(type, bits)};
}

static Value truth(bool holds) {
    return (Value){.bits = holds};
}

/* A double is so much wider than a float that rounding twice does no harm to + - * and /. */
static Value real(const Type *type, double value) {
    return (Value){.real = type->kind == TYPE_FLOAT ? (double)(float)value : value};
}

static bool is_address(Value value) {
    return value.object || value.function;
}

static Value truncate_real(Machine *m, const Expr *e, double value) {
    bool is_signed = type_is_signed(e->type);
    double bound = ldexp(1, (int)(8 * type_size(e->type)) - is_signed), whole = trunc(value);
    if (!(whole < bound && whole >= (is_signed ? -bound : 0)))
        return machine_fail(m, e->span, "'%s' does not fit its type");
    return integer(e->type, is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole);
}

Value machine_convert(Machine *m, const Expr *e, Value operand) {
    const Type *type = e->type;
    bool is_float = type->kind == TYPE_FLOAT;
    switch (e->conversion) {
    case CONVERT_TO_VOID: return (Value){0};
    case CONVERT_NOTHING: return type_is_integer(type) ? integer(type, operand.bits) : operand;
    case CONVERT_TRUNCATE:
    case CONVERT_SIGN_EXTEND:
    case CONVERT_ZERO_EXTEND:
    case CONVERT_INT_TO_POINTER: return integer(type, operand.bits);
    case CONVERT_INT_TO_BOOL:
    case CONVERT_POINTER_TO_BOOL: return truth(operand.bits || is_address(operand));
    case CONVERT_FLOAT_TO_BOOL: return truth(operand.real != 0);
    case CONVERT_SINT_TO_FLOAT:
        return real(type, is_float ? (double)(float)(int64_t)operand.bits : (double)(int64_t)operand.bits);
    case CONVERT_UINT_TO_FLOAT: return real(type, is_float ? (double)(float)operand.bits : (double)operand.bits);
    case CONVERT_FLOAT_TO_SINT:
    case CONVERT_FLOAT_TO_UINT: return truncate_real(m, e, operand.real);
    case CONVERT_FLOAT_EXTEND:
    case CONVERT_FLOAT_TRUNCATE: return real(type, operand.real);
    case CONVERT_POINTER_TO_INT:
        return is_address(operand) ? machine_fail(m, e->span, "the address in '%s' is not known until run time")
                                   : operand;
    }
    UNREACHABLE();
}

Value machine_unary(const Expr *e, Value operand) {
    switch (e->unary) {
    case UNARY_NEGATE: return integer(e->type, 0 - operand.bits);
    case UNARY_FLOAT_NEGATE: return real(e->type, -operand.real);
    case UNARY_COMPLEMENT: return integer(e->type, ~operand.bits);
    case UNARY_NOT: return truth(!operand.bits);
    }
    UNREACHABLE();
}

static Value divide(Machine *m, const Expr *e, uint64_t a, uint64_t b, bool wants_remainder) {
    if (b == 0)
        return machine_fail(m, e->span, "'%s' divides by zero");
    if (!type_is_signed(e->type))
        return integer(e->type, wants_remainder ? a % b : a / b);
    if ((int64_t)b == -1) // the host would trap on the most negative number
        return integer(e->type, wants_remainder ? 0 : 0 - a);
    return integer(e->type, (uint64_t)(wants_remainder ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b));
}

static Value shift(Machine *m, const Expr *e, uint64_t a, uint64_t count) {
    if (count >= 8 * type_size(e->type))
        return machine_fail(m, e->span, "'%s' shifts by more than the width of its type");
    return integer(e->type, e->binary == BINARY_SHIFT_LEFT         ? a << count
                            : e->binary == BINARY_SINT_SHIFT_RIGHT ? (uint64_t)((int64_t)a >> count)
                                                                   : a >> count);
}

static bool same_target(Value a, Value b) {
    bool same_variable = a.object && b.object && a.object->variable && a.object->variable == b.object->variable;
    return a.function == b.function && (a.object == b.object || same_variable);
}

Value machine_binary(Machine *m, const Expr *e, Value a, Value b) {
    const Type *type = e->type;
    int64_t x = (int64_t)a.bits, y = (int64_t)b.bits;
    bool may_differ =
        e->binary == BINARY_POINTER_ADD || e->binary == BINARY_INT_EQUAL || e->binary == BINARY_INT_NOT_EQUAL;
    if (!may_differ && !same_target(a, b))
        return machine_fail(m, e->span, "'%s' depends on addresses that are not known until run time");
    switch (e->binary) {
    case BINARY_SINT_ADD:
    case BINARY_UINT_ADD: return integer(type, a.bits + b.bits);
    case BINARY_SINT_SUBTRACT:
    case BINARY_UINT_SUBTRACT: return integer(type, a.bits - b.bits);
    case BINARY_SINT_MULTIPLY:
    case BINARY_UINT_MULTIPLY: return integer(type, a.bits * b.bits);
    case BINARY_SINT_DIVIDE:
    case BINARY_UINT_DIVIDE: return divide(m, e, a.bits, b.bits, false);
    case BINARY_SINT_REMAINDER:
    case BINARY_UINT_REMAINDER: return divide(m, e, a.bits, b.bits, true);
    case BINARY_FLOAT_ADD: return real(type, a.real + b.real);
    case BINARY_FLOAT_SUBTRACT: return real(type, a.real - b.real);
    case BINARY_FLOAT_MULTIPLY: return real(type, a.real * b.real);
    case BINARY_FLOAT_DIVIDE: return real(type, a.real / b.real);
    case BINARY_AND: return integer(type, a.bits & b.bits);
    case BINARY_OR: return integer(type, a.bits | b.bits);
    case BINARY_XOR: return integer(type, a.bits ^ b.bits);
    case BINARY_SHIFT_LEFT:
    case BINARY_SINT_SHIFT_RIGHT:
    case BINARY_UINT_SHIFT_RIGHT: return shift(m, e, a.bits, b.bits);
    case BINARY_POINTER_ADD: a.bits += b.bits * type_size(type->base); return a;
    case BINARY_POINTER_DIFFERENCE: return divide(m, e, a.bits - b.bits, type_size(e->lhs->type->base), false);
    case BINARY_INT_EQUAL: return truth(x == y && same_target(a, b));
    case BINARY_INT_NOT_EQUAL: return truth(x != y || !same_target(a, b));
    case BINARY_SINT_LESS: return truth(x < y);
    case BINARY_SINT_LESS_EQUAL: return truth(x <= y);
    case BINARY_SINT_GREATER: return truth(x > y);
    case BINARY_SINT_GREATER_EQUAL: return truth(x >= y);
    case BINARY_UINT_LESS: return truth(a.bits < b.bits);
    case BINARY_UINT_LESS_EQUAL: return truth(a.bits <= b.bits);
    case BINARY_UINT_GREATER: return truth(a.bits > b.bits);
    case BINARY_UINT_GREATER_EQUAL: return truth(a.bits >= b.bits);
    case BINARY_FLOAT_EQUAL: return truth(a.real == b.real);
    case BINARY_FLOAT_NOT_EQUAL: return truth(a.real != b.real);
    case BINARY_FLOAT_LESS: return truth(a.real < b.real);
    case BINARY_FLOAT_LESS_EQUAL: return truth(a.real <= b.real);
    case BINARY_FLOAT_GREATER: return truth(a.real > b.real);
    case BINARY_FLOAT_GREATER_EQUAL: return truth(a.real >= b.real);
    }
    UNREACHABLE();
}
