/* The unary operators, the binary ones and `[]`. Each says whether it wants a place or a value of its operands, and
 * which it gives: `&` takes a place to a value, `*` and `[]` take values to a place, and most want and give values. */
#include "sema/expr/operator.h"

#include "sema/cxx/cxx.h"
#include "sema/expr/arithmetic.h"
#include "sema/expr/assign.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

static bool has_own_type(const Expr *e) {
    return e && (e->type->kind == TYPE_RECORD || e->type->kind == TYPE_ENUM);
}

Expr *operator_overloaded(Sema *s, const char *spelling, Span span, Expr **lhs, Expr **rhs) {
    // [over.match.oper]: nobody can change what an operator does to numbers and pointers.
    if (!has_own_type(*lhs) && !has_own_type(*rhs))
        return NULL;
    Expr *call = overload_operator(s, spelling, span, lhs, rhs);
    if (node_is_poison(*lhs) || (*rhs && node_is_poison(*rhs)))
        return node_poison(s, span);
    return call;
}

/* ---- Two operands ---- */

/* `&&` and `||` may skip their right side. That makes them control flow, with node kinds of their own. */
static Expr *logical(Sema *s, ExprKind kind, Span span, Expr *lhs, Expr *rhs) {
    Expr *e = node_new(s, kind, type_basic(TYPE_BOOL), span);
    e->lhs = convert_to_bool(s, lhs);
    e->rhs = convert_to_bool(s, rhs);
    if (node_is_poison(e->lhs) || node_is_poison(e->rhs))
        return node_poison(s, span);
    return e;
}

static Expr *comma(Sema *s, Expr *lhs, Expr *rhs) {
    if (node_bit_field(rhs)) // it has no address to pass on
        rhs = convert_to_value(s, rhs);
    return node_comma(s, lhs, rhs);
}

Expr *operator_binary(Sema *s, const AstExpr *ast, Expr *lhs, Expr *rhs) {
    if (node_is_poison(lhs) || node_is_poison(rhs))
        return node_poison(s, ast->span);
    Expr *overloaded = operator_overloaded(s, ast_operator_spelling(ast->op), ast->span, &lhs, &rhs);
    if (overloaded)
        return overloaded;

    if (ast->op == OP_COMMA)
        return comma(s, lhs, rhs);
    if (ast->op == OP_LOGICAL_AND)
        return logical(s, EXPR_LOGICAL_AND, ast->span, lhs, rhs);
    if (ast->op == OP_LOGICAL_OR)
        return logical(s, EXPR_LOGICAL_OR, ast->span, lhs, rhs);

    lhs = convert_to_operand(s, lhs);
    rhs = convert_to_operand(s, rhs);
    Expr *result = arithmetic_apply(s, ast->op, ast->op_span, lhs, rhs);
    result->span = ast->span;
    return result;
}

static Expr *subscript(Sema *s, Span span, Expr *pointer, Expr *offset) {
    if (!type_is_pointer(pointer->type))
        return node_error(s, pointer->span, "cannot index '%s'; expected a pointer or an array",
                          sema_spell(s, pointer->type));
    if (!arithmetic_is_integral(offset))
        return node_error(s, offset->span, "an index must be an integer, not '%s'", sema_spell(s, offset->type));
    if (!arithmetic_can_step(s, pointer, span))
        return node_poison(s, span);
    offset = convert_scalar(s, offset, type_basic(TYPE_LONG)); // as wide as an address
    return node_index(s, pointer, offset, span);
}

/* `+` commutes, so `2[a]` is `a[2]`. But what is written first is evaluated first. */
static Expr *reversed_subscript(Sema *s, Span span, Expr *offset, Expr *pointer) {
    if (offset->kind == EXPR_INTEGER)
        return subscript(s, span, pointer, offset);
    const Binding *first = node_binding(s, offset->type);
    return node_let(s, first, offset, subscript(s, span, pointer, node_bound(s, first, offset->span)));
}

/* C11 6.5.2.1p2: `a[i]` is `*(a + i)`. So an array decays to a pointer first, and the result is a place. */
Expr *operator_index(Sema *s, Span span, Expr *base, Expr *index) {
    if (node_is_poison(base) || node_is_poison(index))
        return node_poison(s, span);
    Expr *overloaded = operator_overloaded(s, "[]", span, &base, &index);
    if (overloaded)
        return overloaded;

    Expr *first = convert_to_operand(s, base);
    Expr *second = convert_to_operand(s, index);
    if (node_is_poison(first) || node_is_poison(second))
        return node_poison(s, span);
    if (arithmetic_is_integral(first) && type_is_pointer(second->type))
        return reversed_subscript(s, span, first, second);
    return subscript(s, span, first, second);
}

/* ---- One operand ---- */

static Expr *address_of(Sema *s, Span span, Expr *operand) {
    if (operand->is_designator) // a function's name is its address already
        return node_plain_value(s, operand);
    if (!node_is_lvalue(operand))
        return node_error(s, span, "cannot take the address of '%s', which is not a variable or an element of one",
                          sema_text(s, operand->span));
    const Field *bit_field = node_bit_field(operand);
    if (bit_field)
        return node_error(s, span, "cannot take the address of the bit-field '%s'", bit_field->name);
    Expr *address = node_address(s, operand);
    address->span = span;
    return address;
}

/* `*p` reads nothing through p. It only names the place, which the operator above may then load from or store to. */
static Expr *dereference(Sema *s, Span span, Expr *operand) {
    Expr *pointer = convert_to_operand(s, operand);
    if (node_is_poison(pointer))
        return pointer;
    const Type *type = pointer->type;
    if (!type_is_pointer(type))
        return node_error(s, span, "cannot dereference '%s'; expected a pointer", sema_spell(s, type));
    if (type->base->kind == TYPE_VOID)
        return node_error(s, span, "cannot dereference '%s'; expected a pointer to something other than void",
                          sema_spell(s, type));
    if (type->base->kind == TYPE_FUNCTION) // `(*f)(x)` is `f(x)`
        return node_follow(s, pointer, type_reference(s->c, type->base, false));
    return node_dereference(s, pointer, span);
}

static Expr *with_unary(Sema *s, Unary unary, Span span, Expr *operand) {
    Expr *e = node_new(s, EXPR_UNARY, operand->type, span);
    e->unary = unary;
    e->lhs = operand;
    return e;
}

/* The operand of `+`, `-` or `~` after the integer promotions, or poison. */
static Expr *promoted_operand(Sema *s, const AstExpr *ast, Expr *operand) {
    Expr *value = convert_to_operand(s, operand);
    if (node_is_poison(value))
        return value;
    if (ast->op == OP_PLUS && type_is_pointer(value->type))
        return node_plain_value(s, value);
    bool is_taken = ast->op == OP_COMPLEMENT ? arithmetic_is_integral(value) : type_is_arithmetic(value->type);
    if (!is_taken)
        return node_error(s, ast->op_span, "cannot apply '%s' to '%s'", ast_operator_spelling(ast->op),
                          sema_spell(s, value->type));
    return node_plain_value(s, convert_promote(s, value));
}

static Expr *negate(Sema *s, const AstExpr *ast, Expr *value) {
    if (type_is_floating(value->type))
        return with_unary(s, UNARY_FLOAT_NEGATE, ast->span, value);
    if (type_is_signed(value->type) || node_is_poison(value))
        return with_unary(s, UNARY_NEGATE, ast->span, value);
    // A signed negation may not overflow, but an unsigned one wraps, just as `0 - value` does.
    Expr *zero = node_integer(s, value->type, 0, ast->op_span);
    return node_binary(s, BINARY_UINT_SUBTRACT, value->type, zero, value);
}

static Expr *builtin_unary(Sema *s, const AstExpr *ast, Expr *operand) {
    switch (ast->op) {
    case OP_PLUS: return promoted_operand(s, ast, operand);
    case OP_NEGATE: return negate(s, ast, promoted_operand(s, ast, operand));
    case OP_COMPLEMENT: return with_unary(s, UNARY_COMPLEMENT, ast->span, promoted_operand(s, ast, operand));
    case OP_NOT: return with_unary(s, UNARY_NOT, ast->span, convert_to_bool(s, operand));
    case OP_DEREFERENCE: return dereference(s, ast->span, operand);
    case OP_ADDRESS: return address_of(s, ast->span, operand);
    case OP_PRE_INCREMENT:
    case OP_PRE_DECREMENT:
    case OP_POST_INCREMENT:
    case OP_POST_DECREMENT: return assign_step(s, ast, operand);
    case OP_NONE: // the rest have two operands
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_REMAINDER:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_EQUAL:
    case OP_NOT_EQUAL:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_GREATER:
    case OP_GREATER_EQUAL:
    case OP_LOGICAL_AND:
    case OP_LOGICAL_OR:
    case OP_COMMA: break;
    }
    UNREACHABLE();
}

Expr *operator_unary(Sema *s, const AstExpr *ast, Expr *operand) {
    if (node_is_poison(operand))
        return operand;

    // [over.inc]: `x++` is told from `++x` by a second operand that means nothing: `operator++(int)`.
    Expr *postfix_mark = NULL;
    if (ast->op == OP_POST_INCREMENT || ast->op == OP_POST_DECREMENT)
        postfix_mark = node_integer(s, type_basic(TYPE_INT), 0, ast->op_span);
    Expr *overloaded = operator_overloaded(s, ast_operator_spelling(ast->op), ast->span, &operand, &postfix_mark);
    if (overloaded)
        return overloaded;
    return builtin_unary(s, ast, operand);
}
