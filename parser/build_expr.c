/* Constructors of names and expressions. */
#include "lexer/literal.h"
#include "parser/build.h"
#include "parser/state.h"

/* Most names have one part, for which a vector's usual first step would be four. */
AstName *build_name(Parser *p, Span span, const char *identifier, const AstTemplateArgumentVec *arguments) {
    AstNamePart part = {.span = span, .identifier = identifier, .has_arguments = arguments};
    if (arguments)
        part.arguments = *arguments;
    AstName *name = arena_alloc(&p->c->arena, sizeof *name);
    *name = (AstName){.span = span, .parts = {arena_copy(&p->c->arena, &part, sizeof part), 1, 1}};
    return name;
}

AstName *build_global_scope(Parser *p, Span span) {
    AstName *name = arena_alloc(&p->c->arena, sizeof *name);
    *name = (AstName){.span = span, .is_global = true};
    return name;
}

AstName *build_qualified(Parser *p, Span span, AstName *scope, const AstName *last) {
    VEC_PUSH(&p->c->arena, &scope->parts, last->parts.items[0]);
    scope->span = span;
    scope->conversion = last->conversion;
    return scope;
}

AstName *build_destructor_name(Parser *p, Span span, const Token *name) {
    return build_name(p, span, compilation_intern(p->c, arena_printf(&p->c->arena, "~%s", name->text)), NULL);
}

AstName *build_conversion_name(Parser *p, Span span, AstType *type) {
    AstName *name = build_name(p, span, compilation_intern(p->c, "operator"), NULL);
    name->conversion = type;
    return name;
}

AstTemplateArgumentVec build_add_template_argument(Parser *p, const AstTemplateArgumentVec *list,
                                                   AstTemplateArgument last) {
    AstTemplateArgumentVec longer = list ? *list : (AstTemplateArgumentVec){0};
    VEC_PUSH(&p->c->arena, &longer, last);
    return longer;
}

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

/* A node of `kind` for a sound literal, and an error node for any other. */
static AstExpr *build_literal(Parser *p, const Token *token, AstExprKind kind, LiteralProblem problem) {
    if (problem.is_unsupported)
        parser_unsupported(p, token->span, "%s", problem.message);
    else if (problem.message)
        parser_error(p, token->span, "%s", problem.message);
    return build_expr(p, token->span, problem.message ? AST_EXPR_ERROR : kind, NULL, NULL);
}

AstExpr *build_number(Parser *p, const Token *token) {
    LiteralNumber n;
    LiteralProblem problem = literal_number(&p->c->arena, token->text, &n);
    AstExpr *e = build_literal(p, token, n.is_floating ? AST_EXPR_FLOATING : AST_EXPR_INTEGER, problem);
    if (n.is_floating)
        e->floating = (AstFloating){n.floating, n.has_f ? AST_FLOAT : n.l_count ? AST_LONG_DOUBLE : AST_DOUBLE};
    else
        e->integer = (AstInteger){
            .value = n.integer, .is_decimal = n.is_decimal, .is_unsigned = n.has_u, .long_count = n.l_count};
    return e;
}

AstExpr *build_character(Parser *p, const Token *token) {
    unsigned char value;
    AstExpr *e = build_literal(p, token, AST_EXPR_CHARACTER, literal_character(&p->c->arena, token->text, &value));
    e->integer.value = value;
    return e;
}

AstExpr *build_boolean(Parser *p, Span span, bool value) {
    AstExpr *e = build_expr(p, span, AST_EXPR_BOOLEAN, NULL, NULL);
    e->integer.value = value;
    return e;
}

/* Adjacent literals are joined in `p->string`, which is not copied for each of them. */
AstExpr *build_string_literal(Parser *p, Span span, AstExpr *first, const Token *token) {
    if (!first)
        p->string = (Text){.arena = &p->c->arena};
    AstExpr *e =
        build_literal(p, token, first ? first->kind : AST_EXPR_STRING, literal_string(token->text, &p->string));
    e->span = span;
    e->string = (AstString){text_string(&p->string), p->string.length};
    return e;
}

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

AstExpr *build_list(Parser *p, Span span, AstExprKind kind, AstExpr *lhs, AstExprVec items) {
    AstExpr *e = build_expr(p, span, kind, lhs, NULL);
    e->items = items;
    for (size_t i = 0; i < items.count; i++)
        grow_over(p, e, items.items[i]);
    return e;
}

AstExpr *build_binary(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *lhs, AstExpr *rhs) {
    AstExpr *e = build_expr(p, span, AST_EXPR_BINARY, lhs, rhs);
    e->op = op;
    e->op_span = op_span;
    return e;
}

AstExpr *build_unary(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *operand) {
    AstExpr *e = build_binary(p, span, op, op_span, operand, NULL);
    e->kind = AST_EXPR_UNARY;
    return e;
}

AstExpr *build_assign(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *lhs, AstExpr *rhs) {
    AstExpr *e = build_binary(p, span, op, op_span, lhs, rhs);
    e->kind = AST_EXPR_ASSIGN;
    return e;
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

AstExpr *build_construct(Parser *p, Span span, AstSpecifier type, AstExpr *arguments) {
    return build_typed(p, span, AST_EXPR_CONSTRUCT, build_type(p, type.span, build_first_specifier(p, type), NULL),
                       arguments);
}

AstExprVec build_add_expr(Parser *p, AstExprVec list, AstExpr *last) {
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}
