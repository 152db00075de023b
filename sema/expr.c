/* Expressions: the dispatch on their kind, literals and names. */
#include "sema/expr.h"

#include "sema/assign.h"
#include "sema/call.h"
#include "sema/cast.h"
#include "sema/declarator.h"
#include "sema/init.h"
#include "sema/intrinsic.h"
#include "sema/lookup.h"
#include "sema/member.h"
#include "sema/node.h"
#include "sema/operator.h"

enum { HOST_LONG_DOUBLE_SIZE = 16 };

/* C11 6.4.4.1p5: the first type that the suffix allows and that holds the value. */
static Expr *integer_literal(Sema *s, const AstExpr *ast) {
    AstInteger literal = ast->integer;
    for (TypeKind kind = (TypeKind)(TYPE_INT + 2 * literal.long_count); kind < TYPE_ULLONG; kind++) {
        const Type *type = type_basic(kind);
        bool is_signed = type_is_signed(type);
        bool is_allowed = is_signed ? !literal.is_unsigned : literal.is_unsigned || !literal.is_decimal;
        if (is_allowed && literal.value <= UINT64_MAX >> (64 - 8 * type_size(type) + is_signed))
            return node_integer(s, type, literal.value, ast->span);
    }
    return node_integer(s, type_basic(TYPE_ULLONG), literal.value, ast->span);
}

static Expr *floating_literal(Sema *s, const AstExpr *ast) {
    static const TypeKind kinds[] = {
        [AST_FLOAT] = TYPE_FLOAT, [AST_DOUBLE] = TYPE_DOUBLE, [AST_LONG_DOUBLE] = TYPE_LONG_DOUBLE};
    return node_floating(s, type_basic(kinds[ast->floating.precision]), ast->floating.value, ast->span);
}

Expr *expr_self(Sema *s, Span span) {
    Variable *self = s->at.body ? s->at.body->self : NULL;
    return self ? node_dereference(s, node_load(s, node_variable(s, self, span)), span) : NULL;
}

static Expr *check_this(Sema *s, Span span) {
    Expr *self = expr_self(s, span);
    return self ? self->lhs : node_error(s, span, "'this' can only be used in a method that is not static");
}

static Expr *field_by_name(Sema *s, const Symbol *symbol, Span span) {
    const Record *record = symbol->member.record;
    Expr *self = expr_self(s, span);
    if (!record || (self && self->type->record == record))
        return member_field(s, self, symbol, span);
    if (s->at.is_unevaluated) { // sizeof(Point::x)
        Expr *nowhere = node_integer(s, type_pointer(s->c, record->type), 0, span);
        return member_field(s, node_dereference(s, nowhere, span), symbol, span);
    }
    if (s->at.scope == record->scope)
        sema_unsupported(s, span, "a default member initializer that uses the member '%s' is not supported with braces",
                         symbol->name);
    else
        sema_error(s, span, "the field '%s' cannot be used without an object", symbol->name);
    return node_poison(s, span);
}

Expr *expr_of_symbols(Sema *s, const AstName *name, SymbolVec symbols) {
    const Symbol *symbol = symbols.items[0];
    switch (symbol->kind) {
    case SYMBOL_POISON:
    case SYMBOL_REFUSED:
    case SYMBOL_UNBOUND: lookup_report_unusable(s, symbol, name->span); return node_poison(s, name->span);
    case SYMBOL_VARIABLE: return node_variable(s, symbol->variable, name->span);
    case SYMBOL_CONSTANT: {
        Expr *value = node_copy(s, symbol->value);
        value->span = name->span;
        return value;
    }
    case SYMBOL_SPECIAL: return intrinsic_special(s, symbol->special, name->span);
    case SYMBOL_FIELD: return field_by_name(s, symbol, name->span);
    case SYMBOL_TYPE: return node_error(s, name->span, "'%s' is a type; expected a value", symbol->name);
    case SYMBOL_NAMESPACE: return node_error(s, name->span, "'%s' is a namespace; expected a value", symbol->name);
    case SYMBOL_FUNCTION:
    case SYMBOL_TEMPLATE:
    case SYMBOL_REFUSED_OVERLOAD:
    case SYMBOL_HOST_FUNCTION: return call_function_address(s, name, symbols);
    }
    UNREACHABLE();
}

static Expr *check_name(Sema *s, const AstName *name) {
    SymbolVec symbols = lookup_name(s, name);
    if (symbols.count)
        return expr_of_symbols(s, name, symbols);
    Expr *predefined = intrinsic_function_name(s, name);
    if (predefined)
        return predefined;
    lookup_report_unknown(s, name, "name");
    return node_poison(s, name->span);
}

static Expr *measure(Sema *s, const AstExpr *ast) {
    const Expr *operand = ast->type ? NULL : expr_check_unevaluated(s, ast->lhs);
    const Type *type = operand ? operand->type : declarator_type_name(s, ast->type);
    if (type->kind == TYPE_REFERENCE)
        type = type->base;
    if (type_is_poison(type) || type_element(type)->kind == TYPE_DEPENDENT)
        return node_poison(s, ast->span);
    if (!type_is_complete(type) && !(ast->kind == AST_EXPR_ALIGNOF && type->kind == TYPE_ARRAY))
        return node_error(s, ast->span, "the size of '%s' is not known", sema_spell(s, type));
    if (operand && operand->is_place && node_bit_field(operand))
        return node_error(s, ast->span, "a bit-field has no size in bytes");
    uint64_t bytes = type->kind == TYPE_LONG_DOUBLE                                   ? HOST_LONG_DOUBLE_SIZE
                     : ast->kind == AST_EXPR_SIZEOF                                   ? type_size(type)
                     : !operand || !operand->is_place                                 ? type_alignment(type)
                     : operand->kind == EXPR_VARIABLE && operand->variable->alignment ? operand->variable->alignment
                                                                                      : type_alignment(type);
    return node_integer(s, type_basic(TYPE_ULONG), bytes, ast->span);
}

static Expr *check_kind(Sema *s, const AstExpr *ast) {
    switch (ast->kind) {
    case AST_EXPR_INTEGER: return integer_literal(s, ast);
    case AST_EXPR_FLOATING: return floating_literal(s, ast);
    case AST_EXPR_CHARACTER: return node_integer(s, type_basic(TYPE_CHAR), ast->integer.value, ast->span);
    case AST_EXPR_BOOLEAN: return node_integer(s, type_basic(TYPE_BOOL), ast->integer.value, ast->span);
    case AST_EXPR_STRING: return node_string(s, ast->string.bytes, ast->string.length, ast->span);
    case AST_EXPR_NULLPTR: return node_integer(s, type_basic(TYPE_NULLPTR), 0, ast->span);
    case AST_EXPR_THIS: return check_this(s, ast->span);
    case AST_EXPR_NAME: return check_name(s, ast->name);
    case AST_EXPR_UNARY: return operator_unary(s, ast, expr_check(s, ast->lhs));
    case AST_EXPR_BINARY: {
        Expr *lhs = expr_check(s, ast->lhs);
        return operator_binary(s, ast, lhs, expr_check(s, ast->rhs));
    }
    case AST_EXPR_ASSIGN: return assign_check(s, ast);
    case AST_EXPR_CONDITIONAL: {
        Expr *condition = expr_check(s, ast->condition);
        Expr *lhs = expr_check(s, ast->lhs);
        return operator_conditional(s, ast->span, condition, lhs, expr_check(s, ast->rhs));
    }
    case AST_EXPR_CALL: return call_check(s, ast);
    case AST_EXPR_INDEX: {
        Expr *base = expr_check(s, ast->lhs);
        return operator_index(s, ast->span, base, expr_check(s, ast->rhs));
    }
    case AST_EXPR_MEMBER:
    case AST_EXPR_ARROW: return member_check(s, ast);
    case AST_EXPR_CAST: {
        const Type *type = declarator_type_name(s, ast->type);
        return cast_apply(s, expr_check(s, ast->lhs), type, ast->cast, ast->span);
    }
    case AST_EXPR_CONSTRUCT: return init_temporary(s, declarator_type_name(s, ast->type), ast->lhs, ast->span);
    case AST_EXPR_SIZEOF:
    case AST_EXPR_ALIGNOF: return measure(s, ast);
    case AST_EXPR_OFFSETOF: return member_offset(s, ast);
    case AST_EXPR_BRACES:
    case AST_EXPR_PARENTHESES:
    case AST_EXPR_DESIGNATED: return node_error(s, ast->span, "expected one value here, not a list");
    case AST_EXPR_UNSUPPORTED: sema_unsupported(s, ast->span, "%s", ast->message); return node_poison(s, ast->span);
    case AST_EXPR_ERROR: return node_poison(s, ast->span);
    }
    UNREACHABLE();
}

Expr *expr_check(Sema *s, const AstExpr *ast) {
    if (!sema_nest(s, ast->span))
        return node_poison(s, ast->span);
    Expr *e = check_kind(s, ast);
    s->nesting--;
    return e;
}

Expr *expr_check_unevaluated(Sema *s, const AstExpr *ast) {
    bool was_unevaluated = s->at.is_unevaluated;
    s->at.is_unevaluated = true;
    Expr *e = expr_check(s, ast);
    s->at.is_unevaluated = was_unevaluated;
    return e;
}
