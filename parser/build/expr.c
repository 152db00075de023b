/* Constructors of names and expressions, which the grammar's actions call.
 *
 * The parser works bottom-up, so a node's children exist before it does. Nothing here looks at types or at what a name
 * means. Only a literal can be wrong already: `09`, or `'ab'`. */
#include "lexer/literal.h"
#include "parser/build/build.h"
#include "parser/state.h"

/* ---- Names ---- */

/* Most names have one part, for which a vector's usual first step would be four. */
AstName *build_name(Parser *p, Span span, const char *identifier, const AstTemplateArgumentVec *arguments) {
    AstNamePart *part = arena_alloc(&p->c->arena, sizeof *part);
    part->span = span;
    part->identifier = identifier;
    if (arguments) {
        part->has_arguments = true;
        part->arguments = *arguments;
    }

    AstName *name = arena_alloc(&p->c->arena, sizeof *name);
    name->span = span;
    name->parts.items = part;
    name->parts.count = 1;
    name->parts.capacity = 1;
    return name;
}

AstName *build_global_scope(Parser *p, Span span) {
    AstName *name = arena_alloc(&p->c->arena, sizeof *name);
    *name = (AstName){.span = span, .is_global = true};
    return name;
}

/* `a::b::c` grows from the left: `scope` is `a::b`, and takes the one part of `last`. */
AstName *build_qualified(Parser *p, Span span, AstName *scope, const AstName *last) {
    VEC_PUSH(&p->c->arena, &scope->parts, last->parts.items[0]);
    scope->span = span;
    scope->conversion = last->conversion;
    return scope;
}

AstName *build_destructor_name(Parser *p, Span span, const AstName *type) {
    const char *spelling = arena_printf(&p->c->arena, "~%s", type->parts.items[0].identifier);
    return build_name(p, span, compilation_intern(p->c, spelling), NULL);
}

AstName *build_conversion_name(Parser *p, Span span, AstType *type) {
    AstName *name = build_name(p, span, compilation_intern(p->c, "operator"), NULL);
    name->conversion = type;
    return name;
}

AstTemplateArgumentVec build_add_template_argument(Parser *p, const AstTemplateArgumentVec *list,
                                                   AstTemplateArgument last, bool is_expansion) {
    last.is_expansion = is_expansion;
    AstTemplateArgumentVec longer = {0};
    if (list)
        longer = *list;
    VEC_PUSH(&p->c->arena, &longer, last);
    return longer;
}

/* ---- Expressions ---- */

/* Makes `e` higher than `child`. Later stages walk the tree by recursion, one call for each level, so a bound on its
 * height here is a bound on their stacks. `a + a + a + ...` nests deeply without a single bracket. */
static void grow_over(Parser *p, AstExpr *e, const AstExpr *child) {
    if (child && child->height >= e->height)
        e->height = child->height + 1;
    if (e->height > MAX_EXPRESSION_HEIGHT)
        parser_stop_at_limit(p, e->span, "the expression has too many operators within one another",
                             MAX_EXPRESSION_HEIGHT);
}

AstExpr *build_expr(Parser *p, Span span, AstExprKind kind, AstExpr *lhs, AstExpr *rhs) {
    AstExpr *e = arena_alloc(&p->c->arena, sizeof *e);
    *e = (AstExpr){.kind = kind, .span = span, .height = 1, .lhs = lhs, .rhs = rhs};
    grow_over(p, e, lhs);
    grow_over(p, e, rhs);
    return e;
}

/* ---- Literals ---- */

/* A node of `kind` for a sound literal. A faulty one is reported here, and leaves an error node, which later stages
 * pass over in silence: one mistake gets one message. */
static AstExpr *build_literal(Parser *p, const Token *token, AstExprKind kind, LiteralProblem problem) {
    if (!problem.message)
        return build_expr(p, token->span, kind, NULL, NULL);

    if (problem.is_unsupported)
        parser_unsupported(p, token->span, "%s", problem.message);
    else
        parser_error(p, token->span, "%s", problem.message);
    return build_expr(p, token->span, AST_EXPR_ERROR, NULL, NULL);
}

/* `1.0f` is a float, `1.0L` a long double, and `1.0` a double. */
static AstPrecision precision_of(const LiteralNumber *number) {
    if (number->has_f)
        return AST_FLOAT;
    if (number->l_count > 0)
        return AST_LONG_DOUBLE;
    return AST_DOUBLE;
}

/* The scanner has only found where the number ends. Its digits and its suffix are read now. */
AstExpr *build_number(Parser *p, const Token *token) {
    LiteralNumber number;
    LiteralProblem problem = literal_number(&p->c->arena, token->text, &number);

    if (number.is_floating) {
        AstExpr *e = build_literal(p, token, AST_EXPR_FLOATING, problem);
        e->floating.value = number.floating;
        e->floating.precision = precision_of(&number);
        return e;
    }

    AstExpr *e = build_literal(p, token, AST_EXPR_INTEGER, problem);
    e->integer.value = number.integer;
    e->integer.is_decimal = number.is_decimal;
    e->integer.is_unsigned = number.has_u;
    e->integer.long_count = number.l_count;
    return e;
}

AstExpr *build_character(Parser *p, const Token *token) {
    unsigned char value;
    LiteralProblem problem = literal_character(&p->c->arena, token->text, &value);
    AstExpr *e = build_literal(p, token, AST_EXPR_CHARACTER, problem);
    e->integer.value = value;
    return e;
}

AstExpr *build_boolean(Parser *p, Span span, bool value) {
    AstExpr *e = build_expr(p, span, AST_EXPR_BOOLEAN, NULL, NULL);
    e->integer.value = value;
    return e;
}

/* C11 6.4.5p5: adjacent literals are one, so `"ab" "c"` is `"abc"`. `first` is those before `token`, or NULL. They are
 * joined in `p->string`, which is not copied for each of them. */
AstExpr *build_string_literal(Parser *p, Span span, AstExpr *first, const Token *token) {
    AstExprKind kind = AST_EXPR_STRING;
    if (first)
        kind = first->kind; // one faulty part spoils the whole
    else
        p->string = (Text){.arena = &p->c->arena};

    LiteralProblem problem = literal_string(token->text, &p->string);
    AstExpr *e = build_literal(p, token, kind, problem);
    e->span = span;
    e->string.bytes = text_string(&p->string);
    e->string.length = p->string.length;
    return e;
}

/* ---- Operators ---- */

AstExpr *build_named(Parser *p, Span span, AstExprKind kind, AstExpr *lhs, AstName *name) {
    AstExpr *e = build_expr(p, span, kind, lhs, NULL);
    e->name = name;
    return e;
}

AstExpr *build_typed(Parser *p, Span span, AstExprKind kind, AstType *type, AstExpr *lhs) {
    AstExpr *e = build_expr(p, span, kind, lhs, NULL);
    e->type = type;
    return e;
}

static bool expands_within_list(const AstExpr *item) {
    if (item->kind == AST_EXPR_DESIGNATED)
        item = item->lhs;
    return item->kind == AST_EXPR_EXPANSION || (item->kind == AST_EXPR_BRACES && item->has_expansion);
}

AstExpr *build_list(Parser *p, Span span, AstExprKind kind, AstExpr *lhs, AstExprVec items) {
    AstExpr *e = build_expr(p, span, kind, lhs, NULL);
    e->items = items;
    for (size_t i = 0; i < items.count; i++) {
        grow_over(p, e, items.items[i]);
        if (expands_within_list(items.items[i]))
            e->has_expansion = true;
    }
    return e;
}

/* The operator has a span of its own, for a message to point at. */
static AstExpr *with_operator(AstExpr *e, AstOperator op, Span op_span) {
    e->op = op;
    e->op_span = op_span;
    return e;
}

AstExpr *build_binary(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *lhs, AstExpr *rhs) {
    AstExpr *e = build_expr(p, span, AST_EXPR_BINARY, lhs, rhs);
    return with_operator(e, op, op_span);
}

AstExpr *build_unary(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *operand) {
    AstExpr *e = build_expr(p, span, AST_EXPR_UNARY, operand, NULL);
    return with_operator(e, op, op_span);
}

/* `a += b` is not rewritten as `a = a + b`, which would evaluate `a` twice. */
AstExpr *build_assign(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *lhs, AstExpr *rhs) {
    AstExpr *e = build_expr(p, span, AST_EXPR_ASSIGN, lhs, rhs);
    return with_operator(e, op, op_span);
}

AstExpr *build_conditional(Parser *p, Span span, AstExpr *condition, AstExpr *yes, AstExpr *no) {
    AstExpr *e = build_expr(p, span, AST_EXPR_CONDITIONAL, yes, no);
    e->condition = condition;
    grow_over(p, e, condition);
    return e;
}

AstExpr *build_cast(Parser *p, Span span, AstCast cast, AstType *type, AstExpr *operand) {
    AstExpr *e = build_typed(p, span, AST_EXPR_CAST, type, operand);
    e->cast = cast;
    return e;
}

/* `float(n)` and `Point{1, 2}`, where the type is a single word. */
AstExpr *build_construct(Parser *p, Span span, AstSpecifier type, AstExpr *arguments) {
    AstSpecifierVec specifiers = build_first_specifier(p, type);
    AstType *whole = build_type(p, type.span, specifiers, NULL);
    return build_typed(p, span, AST_EXPR_CONSTRUCT, whole, arguments);
}

AstExprVec build_add_expr(Parser *p, AstExprVec list, AstExpr *last) {
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}
