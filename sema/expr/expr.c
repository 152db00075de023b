/* Expressions: the dispatch on their kind, literals, names and `sizeof`.
 *
 * An expression is checked from its leaves upwards. A literal has a type of its own and a name has that of its
 * declaration; each operator then works out its type from those of its operands. What comes back is just what was
 * written: `x` is the place x, not the value in it. Only the operator above knows which it wants, as `x + 1` reads x
 * and `x = 1` does not, so it is the one to add the load (sema/expr/convert.c). */
#include "sema/expr/expr.h"

#include "sema/cuda/intrinsic.h"
#include "sema/cuda/launch.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/declarator.h"
#include "sema/decl/init.h"
#include "sema/expr/assign.h"
#include "sema/expr/call.h"
#include "sema/expr/cast.h"
#include "sema/expr/conditional.h"
#include "sema/expr/member.h"
#include "sema/expr/operator.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

enum { HOST_LONG_DOUBLE_SIZE = 16 };

/* ---- Literals ---- */

static uint64_t largest_value(const Type *integer) {
    uint64_t value_bits = 8 * type_size(integer);
    if (type_is_signed(integer))
        value_bits--;
    return UINT64_MAX >> (64 - value_bits);
}

/* A decimal literal is unsigned only if it says so. 0xffffffff may become so by itself. */
static bool literal_may_have(AstInteger literal, const Type *type) {
    if (type_is_signed(type))
        return !literal.is_unsigned;
    return literal.is_unsigned || !literal.is_decimal;
}

/* C11 6.4.4.1p5: the first type that the suffix allows and that holds the value. */
static const Type *type_of_literal(AstInteger literal) {
    static const TypeKind shortest_for_suffix[] = {TYPE_INT, TYPE_LONG, TYPE_LLONG}; // none, `l` and `ll`
    for (TypeKind kind = shortest_for_suffix[literal.long_count]; kind < TYPE_ULLONG; kind++) {
        const Type *type = type_basic(kind);
        if (literal_may_have(literal, type) && literal.value <= largest_value(type))
            return type;
    }
    return type_basic(TYPE_ULLONG);
}

static Expr *integer_literal(Sema *s, const AstExpr *ast) {
    Expr *e = node_integer(s, type_of_literal(ast->integer), ast->integer.value, ast->span);
    e->is_literal = true;
    return e;
}

static Expr *character_literal(Sema *s, const AstExpr *ast) {
    Expr *e = node_integer(s, type_of_keyword(s->c, TYPE_CHAR), ast->integer.value, ast->span);
    e->is_literal = true;
    return e;
}

static TypeKind floating_kind(AstFloating literal) {
    switch (literal.precision) {
    case AST_FLOAT: return TYPE_FLOAT;
    case AST_DOUBLE: return TYPE_DOUBLE;
    case AST_LONG_DOUBLE: return TYPE_LONG_DOUBLE;
    }
    UNREACHABLE();
}

static Expr *floating_literal(Sema *s, const AstExpr *ast) {
    const Type *type = type_basic(floating_kind(ast->floating));
    return node_floating(s, type, ast->floating.value, ast->span);
}

/* ---- Names ---- */

Expr *expr_self(Sema *s, Span span) {
    if (s->at.self)
        return node_dereference(s, node_stand_in(s, type_pointer(s->c, s->at.self), span), span);
    if (!s->at.body || !s->at.body->self)
        return NULL;
    if (s->at.body->is_lambda)
        return lambda_outer_self(s, span);
    Expr *pointer = node_load(s, node_variable(s, s->at.body->self, span));
    return node_dereference(s, pointer, span);
}

static Expr *check_this(Sema *s, Span span) {
    Expr *self = expr_self(s, span);
    if (!self)
        return node_error(s, span, "'this' can only be used in a method that is not static");
    return self->lhs;
}

/* Within a method, a field's name alone means `this->field`. */
static Expr *field_by_name(Sema *s, const AstName *name, const Symbol *symbol) {
    const Record *record = symbol->member.record;
    if (!record) // it is in a function's anonymous union
        return member_field(s, NULL, symbol, name->span);
    Expr *self = member_implicit_object(s, name);
    if (self && class_is_same_or_base(record, self->type))
        return member_field(s, self, symbol, name->span);
    if (!s->at.is_unevaluated)
        return node_error(s, name->span, "the field '%s' cannot be used without an object", symbol->name);

    Expr *any_object = node_stand_in(s, type_reference(s->c, record->type, false), name->span); // sizeof(Point::x)
    return member_field(s, any_object, symbol, name->span);
}

static Expr *variable_by_name(Sema *s, Variable *variable, Span span) {
    const Body *body = s->at.body;
    if (body && body->is_lambda && variable->space == SPACE_LOCAL && variable->function != body->function)
        return lambda_outer_variable(s, variable, span);
    return node_variable(s, variable, span);
}

/* Each use of an enumerator gets a node of its own, so that messages point at the use. */
static Expr *named_constant(Sema *s, const Symbol *symbol, Span span) {
    Expr *value = node_plain_value(s, symbol->value);
    value->span = span;
    return value;
}

Expr *expr_of_symbols(Sema *s, const AstName *name, SymbolVec symbols) {
    const Symbol *symbol = symbols.items[0];
    switch (symbol->kind) {
    case SYMBOL_POISON:
    case SYMBOL_REFUSED:
    case SYMBOL_UNBOUND: lookup_report_unusable(s, symbol, name->span); return node_poison(s, name->span);
    case SYMBOL_VARIABLE: return variable_by_name(s, symbol->variable, name->span);
    case SYMBOL_CONSTANT: return named_constant(s, symbol, name->span);
    case SYMBOL_SPECIAL: return intrinsic_special(s, symbol->special, name->span);
    case SYMBOL_FIELD: return field_by_name(s, name, symbol);
    case SYMBOL_TYPE: return node_error(s, name->span, "'%s' is a type; expected a value", symbol->name);
    case SYMBOL_TEMPLATE_NAME:
        return node_error(s, name->span, "'%s' is a template, and needs its arguments here", symbol->name);
    case SYMBOL_PACK:
    case SYMBOL_DEFERRED: break; // lookup never gives these
    case SYMBOL_NAMESPACE: return node_error(s, name->span, "'%s' is a namespace; expected a value", symbol->name);
    case SYMBOL_FUNCTION:
    case SYMBOL_TEMPLATE:
    case SYMBOL_REFUSED_OVERLOAD:
    case SYMBOL_HOST_FUNCTION: return call_function_address(s, name, symbols);
    }
    UNREACHABLE();
}

Expr *expr_of_name(Sema *s, const AstName *name, SymbolVec symbols) {
    if (symbols.count > 0)
        return expr_of_symbols(s, name, symbols);
    Expr *predefined = intrinsic_function_name(s, name); // `__func__`
    if (predefined)
        return predefined;
    lookup_report_unknown(s, name, "name");
    return node_poison(s, name->span);
}

/* ---- sizeof and alignof ---- */

/* `operand` is NULL if a type was written. */
static uint64_t measure(const AstExpr *ast, const Type *type, const Expr *operand) {
    if (type->kind == TYPE_LONG_DOUBLE)
        return HOST_LONG_DOUBLE_SIZE;
    if (ast->kind == AST_EXPR_SIZEOF)
        return type_size(type);
    if (operand && operand->kind == EXPR_VARIABLE && operand->variable->alignment)
        return operand->variable->alignment; // it may have been declared with more than its type needs
    if (operand && operand->kind == EXPR_FIELD)
        return operand->field->alignment;
    return type_alignment(type);
}

/* The operand is checked for its type alone, and then thrown away: `sizeof(n++)` leaves n as it is. */
static Expr *check_measure(Sema *s, const AstExpr *ast) {
    const Expr *operand = NULL;
    const Type *type = NULL;
    if (ast->type) {
        type = declarator_type_name(s, ast->type);
    } else {
        operand = expr_check_unevaluated(s, ast->lhs);
        type = operand->is_designator ? operand->type->base : operand->type;
    }
    if (type->kind == TYPE_REFERENCE)
        type = type->base;
    if (type_is_poison(type) || type_element(type)->kind == TYPE_DEPENDENT)
        return node_poison(s, ast->span);

    if ((type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION) && sema_is_trying(s)) // as nvcc has it, after GCC's C
        return node_integer(s, type_basic(TYPE_ULONG), 1, ast->span);
    bool needs_only_element = ast->kind == AST_EXPR_ALIGNOF && type->kind == TYPE_ARRAY;
    if (!type_is_complete(type) && !needs_only_element)
        return node_error(s, ast->span, "the size of '%s' is not known", sema_spell(s, type));
    if (operand && operand->is_place && node_bit_field(operand))
        return node_error(s, ast->span, "a bit-field has no size in bytes");
    return node_integer(s, type_basic(TYPE_ULONG), measure(ast, type, operand), ast->span);
}

/* ---- Dispatch ----
 *
 * C leaves the order of a call's arguments open. So each operand is checked in a statement of its own, and messages
 * come from left to right whichever compiler built minicu. */

static Expr *check_unary(Sema *s, const AstExpr *ast) {
    Expr *operand = expr_check(s, ast->lhs);
    return operator_unary(s, ast, operand);
}

static Expr *check_binary(Sema *s, const AstExpr *ast) {
    Expr *lhs = expr_check(s, ast->lhs);
    Expr *rhs = expr_check(s, ast->rhs);
    return operator_binary(s, ast, lhs, rhs);
}

static Expr *check_index(Sema *s, const AstExpr *ast) {
    Expr *base = expr_check(s, ast->lhs);
    if (ast->rhs->kind == AST_EXPR_BRACES && base->type->kind == TYPE_RECORD) // `grid[{1, 2}]`
        return overload_operator_with(s, "operator[]", ast->span, base, argument_check_one(s, ast->rhs));
    Expr *index = expr_check(s, ast->rhs);
    return operator_index(s, ast->span, base, index);
}

static Expr *check_cast(Sema *s, const AstExpr *ast) {
    const Type *type = declarator_type_name(s, ast->type);
    Argument operand = argument_check_one(s, ast->lhs);
    if (!operand.value) // the cast says which of several functions is meant
        return node_follow(s, init_from_argument(s, type, operand, "a cast"), type);
    return cast_apply(s, operand.value, type, ast->cast, ast->span);
}

/* `Point(1, 2)` or `Point{1, 2}`. */
static Expr *check_construct(Sema *s, const AstExpr *ast) {
    const Type *type = declarator_type_name(s, ast->type);
    const AstExpr *list = expr_expand(s, ast->lhs);
    if (deduce_is_class_placeholder(type))
        type = deduce_class(s, type, &list, ast->span);
    return init_temporary(s, type, list, ast->span);
}

static Expr *check_kind(Sema *s, const AstExpr *ast) {
    switch (ast->kind) {
    case AST_EXPR_INTEGER: return integer_literal(s, ast);
    case AST_EXPR_FLOATING: return floating_literal(s, ast);
    case AST_EXPR_CHARACTER: return character_literal(s, ast);
    case AST_EXPR_BOOLEAN: return node_integer(s, type_basic(TYPE_BOOL), ast->integer.value, ast->span);
    case AST_EXPR_STRING: return node_string(s, ast->string.bytes, ast->string.length, ast->span);
    case AST_EXPR_NULLPTR: return node_integer(s, type_basic(TYPE_NULLPTR), 0, ast->span);
    case AST_EXPR_THIS: return check_this(s, ast->span);
    case AST_EXPR_NAME: return expr_of_name(s, ast->name, lookup_name(s, ast->name));
    case AST_EXPR_UNARY: return check_unary(s, ast);
    case AST_EXPR_BINARY: return check_binary(s, ast);
    case AST_EXPR_ASSIGN: return assign_check(s, ast);
    case AST_EXPR_CONDITIONAL: return conditional_check(s, ast);
    case AST_EXPR_CALL: return call_check(s, ast);
    case AST_EXPR_LAUNCH: return launch_check(s, ast);
    case AST_EXPR_INDEX: return check_index(s, ast);
    case AST_EXPR_MEMBER:
    case AST_EXPR_ARROW: return member_check(s, ast);
    case AST_EXPR_CAST: return check_cast(s, ast);
    case AST_EXPR_CONSTRUCT: return check_construct(s, ast);
    case AST_EXPR_SIZEOF:
    case AST_EXPR_ALIGNOF: return check_measure(s, ast);
    case AST_EXPR_OFFSETOF: return member_offset(s, ast);
    case AST_EXPR_BRACES:
    case AST_EXPR_PARENTHESES:
    case AST_EXPR_DESIGNATED: return node_error(s, ast->span, "expected one value here, not a list");
    case AST_EXPR_NEW: return object_new(s, ast);
    case AST_EXPR_DELETE: return object_delete(s, ast);
    case AST_EXPR_LAMBDA: return lambda_check(s, ast);
    case AST_EXPR_EXPANSION:
    case AST_EXPR_PACK_SIZE:
    case AST_EXPR_FOLD: return pack_check_expression(s, ast);
    case AST_EXPR_CHECKED: return ast->checked;
    case AST_EXPR_UNSUPPORTED: sema_unsupported(s, ast->span, "%s", ast->message); return node_poison(s, ast->span);
    case AST_EXPR_ERROR: return node_poison(s, ast->span);
    }
    UNREACHABLE();
}

const AstExpr *expr_expand(Sema *s, const AstExpr *ast) {
    if (!ast->has_expansion)
        return ast;
    return pack_expand_items(s, ast);
}

Expr *expr_check(Sema *s, const AstExpr *ast) {
    if (!sema_nest(s, ast->span)) // sema recurses as the source nests, and its stack has an end
        return node_poison(s, ast->span);
    size_t dependent_uses = s->dependent_uses;
    Expr *e = check_kind(s, expr_expand(s, ast));
    if (ast->kind == AST_EXPR_THIS || ast->kind == AST_EXPR_CHECKED || ast->kind == AST_EXPR_LAMBDA)
        s->dependent_uses++;
    e->is_independent = s->dependent_uses == dependent_uses;
    // `&f` and `+n` may reuse the node of their operand, and are no names all the same.
    bool is_name = ast->kind == AST_EXPR_NAME || ast->kind == AST_EXPR_MEMBER || ast->kind == AST_EXPR_ARROW;
    if (ast->kind != AST_EXPR_CHECKED && ast->kind != AST_EXPR_FOLD) // a fold of one name is that name
        e->is_name = is_name && !ast->is_parenthesized;
    if (e->type->kind == TYPE_RECORD && !s->at.is_unevaluated)
        type_is_complete(e->type); // whatever is done with an instance of a class template will need its definition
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
