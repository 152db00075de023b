/* Constructors of what C++ says about objects: `new`, `delete`, calls of destructors, and structured bindings. */
#include "parser/build/build.h"
#include "parser/state.h"

AstName *build_destroyed_name(Parser *p, Span span, AstName *scope, AstName *type) {
    AstName *name = build_destructor_name(p, span, type);
    if (scope)
        name = build_qualified(p, span, scope, name);

    AstSpecifier specifier = {.kind = AST_SPEC_NAME, .span = type->span, .name = type};
    name->destroyed = build_type(p, type->span, build_first_specifier(p, specifier), NULL);
    return name;
}

/* `x.operator float()`. */
AstExpr *build_conversion_call(Parser *p, Span span, AstExprKind access, AstExpr *object, AstType *type) {
    AstName *name = build_conversion_name(p, type->span, type);
    AstExpr *callee = build_named(p, span, access, object, name);
    return build_list(p, span, AST_EXPR_CALL, callee, (AstExprVec){0});
}

/* The chain is that of an abstract declarator, so `float *[n][4]` is POINTER(ARRAY 4(ARRAY n)). A part goes after the
 * pointers, and before the arrays that are already there. */
AstType *build_new_part(Parser *p, Span span, AstType *type, AstDeclarator *part) {
    AstDeclarator **link = &type->declarator;
    while (*link && (*link)->kind != AST_DECLARATOR_ARRAY)
        link = &(*link)->inner;
    *link = build_derived(p, span, part, *link);
    type->span = span;
    return type;
}

/* Takes the first size of an array out of the type. It is the last part of the chain. */
static void split_length(Parser *p, AstNew *allocation) {
    AstDeclarator **link = &allocation->type->declarator;
    while (*link && (*link)->inner)
        link = &(*link)->inner;
    const AstDeclarator *array = *link;
    if (!array || array->kind != AST_DECLARATOR_ARRAY)
        return;

    if (!array->length)
        parser_unsupported(p, array->span, "'new' of an array with no size is not supported");
    allocation->length = array->length;
    *link = NULL;
}

AstExpr *build_new(Parser *p, Span span, bool is_global, const AstExprVec *placement, AstType *type,
                   AstExpr *initializer) {
    AstNew *allocation = arena_alloc(&p->c->arena, sizeof *allocation);
    *allocation = (AstNew){.is_global = is_global, .type = type, .initializer = initializer};
    if (placement)
        allocation->placement = build_list(p, span, AST_EXPR_PARENTHESES, NULL, *placement);
    split_length(p, allocation);

    AstExpr *e = build_expr(p, span, AST_EXPR_NEW, NULL, NULL);
    e->allocation = allocation;
    return e;
}

AstExpr *build_delete(Parser *p, Span span, AstDelete deletion, AstExpr *operand) {
    AstExpr *e = build_expr(p, span, AST_EXPR_DELETE, operand, NULL);
    e->deletion = deletion;
    return e;
}

AstNameVec build_add_name(Parser *p, AstNameVec list, AstName *last) {
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}

/* [dcl.struct.bind]: the names refer to the parts of one variable, which gets a name that no program can write. */
AstDeclarator *build_bindings(Parser *p, Span span, AstNameVec names) {
    Text whole = {.arena = &p->c->arena};
    for (size_t i = 0; i < names.count; i++) {
        const char *identifier = names.items[i]->parts.items[0].identifier;
        text_printf(&whole, "%s%s", i == 0 ? "[" : ", ", identifier);
        names_declare(p->unit, p->scope, identifier, (Binding){.kind = NAME_VALUE});
    }
    text_add(&whole, "]");

    AstName *name = build_name(p, span, compilation_intern(p->c, text_string(&whole)), NULL);
    AstDeclarator *declarator = build_name_declarator(p, name);
    declarator->bindings = names;
    return declarator;
}
