/* Constructors of lambdas. [expr.prim.lambda.closure] defines a lambda by the method that it stands for, so that method
 * is built here, and sema can declare it as it would any other. */
#include "parser/build/build.h"
#include "parser/state.h"

/* Whether the parser is in the parentheses of a `sizeof` or its kin, within the innermost braces. */
static bool is_unevaluated(const Parser *p) {
    for (size_t i = p->brackets.count; i-- > 0;) {
        const Token *open = p->brackets.items[i].open;
        if (open->kind == TOKEN_LBRACE || open == p->piece->tokens.begin)
            break;
        if (open[-1].kind == TOKEN_SIZEOF || open[-1].kind == TOKEN_ALIGNOF || open[-1].kind == TOKEN_DECLTYPE)
            return true;
    }
    return false;
}

/* A generic lambda must capture before its body can be checked, so sema has to be told what the body names. */
AstExpr *build_use(Parser *p, AstExpr *use) {
    if (!p->has_lambda || is_unevaluated(p))
        return use;
    const char *identifier = use->kind == AST_EXPR_NAME ? use->name->parts.items[0].identifier : "this";
    for (NameScope *scope = p->scope; scope && !map_get(&scope->bindings, identifier); scope = scope->outer)
        if (scope->lambda)
            VEC_PUSH(&p->c->arena, &scope->lambda->outer_uses, use);
    return use;
}

AstCapture build_capture(AstName *name, AstExpr *initializer, bool has_equals) {
    return (AstCapture){.kind = AST_CAPTURE_NAME, .name = name, .initializer = initializer, .has_equals = has_equals};
}

AstCaptureVec build_add_capture(Parser *p, AstCaptureVec list, Span span, AstCapture last) {
    last.span = span;
    if (last.initializer)
        names_declare(p->unit, p->scope, last.name->parts.items[0].identifier, (Binding){.kind = NAME_VALUE});
    else if (last.kind == AST_CAPTURE_NAME)
        build_use(p, build_named(p, span, AST_EXPR_NAME, NULL, last.name));
    else if (last.kind == AST_CAPTURE_THIS)
        build_use(p, build_expr(p, span, AST_EXPR_THIS, NULL, NULL));
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}

AstDeclarator *build_lambda_parameters(Parser *p, Span span, AstSpecifierVec before, AstDeclarator *list,
                                       AstSpecifierVec after) {
    if (!list)
        list = build_parameters(p, span, (AstParameterVec){0}, false);
    list->qualifiers = before;
    VEC_APPEND(&p->c->arena, &list->qualifiers, &after);
    names_declare_parameters(p, list);
    p->scope->lambda = arena_alloc(&p->c->arena, sizeof *p->scope->lambda);
    p->has_lambda = true;
    return list;
}

/* Replaces the `auto` of each parameter with a template parameter, and returns those. */
static AstTemplateParameterVec invent_template_parameters(Parser *p, AstParameterVec parameters) {
    AstTemplateParameterVec invented = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        AstSpecifierVec specifiers = parameters.items[i].type->specifiers;
        for (size_t n = 0; n < specifiers.count; n++) {
            AstSpecifier *specifier = &specifiers.items[n];
            if (specifier->kind != AST_SPEC_AUTO)
                continue;
            const char *name = compilation_intern(p->c, arena_printf(&p->c->arena, "auto:%zu", invented.count + 1));
            specifier->kind = AST_SPEC_NAME;
            specifier->name = build_name(p, specifier->span, name, NULL);
            VEC_PUSH(&p->c->arena, &invented, build_type_parameter(specifier->span, name, parameters.items[i].is_pack));
        }
    }
    return invented;
}

/* Moves the specifiers from the parameter list to the method, which is const unless one of them is `mutable`. */
static void move_specifiers(Parser *p, AstLambda *lambda, AstDeclarator *list) {
    AstSpecifierVec written = list->qualifiers;
    for (size_t i = 0; i < written.count; i++) {
        if (written.items[i].kind == AST_SPEC_MUTABLE)
            lambda->is_mutable = true;
        else
            VEC_PUSH(&p->c->arena, &lambda->call->specifiers, written.items[i]);
    }
    list->qualifiers = (AstSpecifierVec){0};
    if (!lambda->is_mutable)
        list->qualifiers = build_first_specifier(p, (AstSpecifier){.kind = AST_SPEC_CONST, .span = list->span});
}

AstExpr *build_lambda(Parser *p, Span span, AstCaptureVec captures, AstDeclarator *list, AstType *result,
                      AstStmt *body) {
    AstName *name = build_name(p, span, compilation_intern(p->c, "operator()"), NULL);
    list->trailing_result = result;
    AstInitDeclarator head = {.declarator = build_derived(p, span, list, build_name_declarator(p, name))};
    AstSpecifier deduced = {.kind = AST_SPEC_AUTO, .span = span};

    const NameScope *scope = p->scope;
    while (!scope->lambda) // a syntax error in the body may have left scopes open
        scope = scope->outer;
    AstLambda *lambda = scope->lambda;
    lambda->captures = captures;
    lambda->call = build_function(span, build_simple(p, span, build_first_specifier(p, deduced)), body);
    VEC_PUSH(&p->c->arena, &lambda->call->declarators, head);
    move_specifiers(p, lambda, list);

    AstTemplateParameterVec invented = invent_template_parameters(p, list->parameters);
    if (invented.count > 0)
        lambda->call = build_template(p, span, invented, lambda->call);

    AstExpr *e = build_expr(p, span, AST_EXPR_LAMBDA, NULL, NULL);
    e->lambda = lambda;
    return e;
}
