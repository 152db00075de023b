/* Constructors of declarations, which also enter the declared names into the parser's scopes. */
#include "parser/build/build.h"
#include "parser/state.h"

AstDecl *build_decl(Parser *p, Span span, AstDeclKind kind) {
    AstDecl *decl = arena_alloc(&p->c->arena, sizeof *decl);
    decl->kind = kind;
    decl->span = span;
    return decl;
}

AstDecl *build_simple(Parser *p, Span span, AstSpecifierVec specifiers) {
    AstDecl *decl = build_decl(p, span, AST_DECL_SIMPLE);
    decl->specifiers = specifiers;
    return decl;
}

AstDecl *build_opaque_enum(Parser *p, Span span, AstEnum *enumeration) {
    AstSpecifier specifier = {.kind = AST_SPEC_ENUM, .span = span, .enumeration = enumeration};
    return build_simple(p, span, build_first_specifier(p, specifier));
}

static void declare(Parser *p, const AstDecl *decl, AstDeclarator *declarator) {
    const AstName *name = ast_declarator_name(declarator);
    if (!name || name->is_global || name->parts.count != 1 || name->parts.items[0].has_arguments)
        return;
    const char *identifier = name->parts.items[0].identifier;
    NameScope *home = names_home(p->scope);
    Binding binding = {.kind = home == p->scope ? NAME_VALUE : NAME_FUNCTION_TEMPLATE};

    if (ast_find_specifier(decl, AST_SPEC_TYPEDEF)) {
        binding.kind = NAME_TYPE;
    } else if (ast_declarator_function(declarator)) {
        if (!p->declares_constructor)
            names_declare_function(p->unit, home, identifier, binding.kind);
        return;
    }
    binding.members = names_members_of(p, decl->specifiers);
    names_declare(p->unit, home, identifier, binding);
}

/* The `__device__` of `float *__device__ f()` belongs to the declaration, and not to the pointer. */
static void lift_cuda_qualifiers(Parser *p, AstDecl *decl, AstDeclarator *declarator) {
    for (; declarator; declarator = declarator->inner) {
        AstSpecifierVec written = declarator->qualifiers;
        declarator->qualifiers.count = 0;
        for (size_t i = 0; i < written.count; i++) {
            AstSpecifierVec *list =
                written.items[i].kind >= AST_SPEC_GLOBAL ? &decl->specifiers : &declarator->qualifiers;
            VEC_PUSH(&p->c->arena, list, written.items[i]);
        }
    }
}

AstDecl *build_declare(Parser *p, Span span, AstDecl *decl, AstInitDeclarator last) {
    decl->span = span;
    if (!decl->declarators.count)
        lift_cuda_qualifiers(p, decl, last.declarator);
    if (decl->declarators.count)
        VEC_PUSH(&p->c->arena, &decl->declarators, last);
    else
        decl->declarators = (AstInitDeclaratorVec){arena_copy(&p->c->arena, &last, sizeof last), 1, 1};
    declare(p, decl, last.declarator);
    return decl;
}

AstDecl *build_pure(Parser *p, Span span, AstDecl *head, const AstExpr *zero) {
    if (zero->kind != AST_EXPR_INTEGER || zero->integer.value != 0)
        parser_error(p, zero->span, "expected '0', 'default' or 'delete' after a function's '='");
    head->definition = AST_PURE;
    head->span = span;
    return head;
}

AstDecl *build_initializer(Parser *p, Span span, AstDecl *decl, bool has_equals, AstExpr *initializer) {
    AstInitDeclarator *last = &decl->declarators.items[decl->declarators.count - 1];
    if (has_equals && p->record_name && decl->declarators.count == 1 && ast_declarator_function(last->declarator))
        return build_pure(p, span, decl, initializer);
    last->has_equals = has_equals;
    last->initializer = initializer;
    decl->span = span;
    return decl;
}

AstDecl *build_bit_field(Span span, AstDecl *decl, AstExpr *width) {
    decl->declarators.items[decl->declarators.count - 1].bit_width = width;
    decl->span = span;
    return decl;
}

AstInitDeclarator build_trailing_result(Parser *p, AstDeclarator *declarator, AstType *result) {
    if (declarator->kind == AST_DECLARATOR_FUNCTION)
        declarator->trailing_result = result;
    else
        parser_error(p, result->span, "only a function can have a result type after '->'");
    return (AstInitDeclarator){.declarator = declarator};
}

/* The one function that `decl` declares. NULL, with the piece abandoned, if it declares anything else. */
static AstDeclarator *sole_function(Parser *p, const AstDecl *decl) {
    AstDeclarator *function = ast_declarator_function(decl->declarators.items[0].declarator);
    if (function && decl->declarators.count == 1)
        return function;
    parser_error(p, source_end_of(decl->span), "expected ';': only a function, declared on its own, can have a body");
    p->is_abandoned = true;
    return NULL;
}

AstDecl *build_function_head(Parser *p, AstDecl *decl) {
    const AstDeclarator *function = sole_function(p, decl);
    if (!function)
        return decl;
    names_enter(p);
    names_declare_parameters(p, function);
    return decl;
}

AstDecl *build_function(Span span, AstDecl *head, AstStmt *body) {
    head->kind = AST_DECL_FUNCTION;
    head->span = span;
    head->body = body;
    return head;
}

AstDecl *build_constructor(Span span, AstDecl *head, AstMemberInitializerVec initializers, AstStmt *body) {
    head->member_initializers = initializers;
    return build_function(span, head, body);
}

AstDecl *build_defaulted(Parser *p, Span span, AstDecl *head, AstDefinition definition) {
    sole_function(p, head);
    head->definition = definition;
    return build_function(span, head, NULL);
}

AstMemberInitializerVec build_add_member(Parser *p, AstMemberInitializerVec list, AstMemberInitializer last) {
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}

AstDecl *build_linkage(Parser *p, Span span, const Token *language, AstDecl *inner) {
    if (!inner || strcmp(language->text, "\"C++\"") == 0)
        return inner;
    if (strcmp(language->text, "\"C\"") != 0)
        parser_error(p, language->span, "expected \"C\" or \"C++\" after 'extern'");
    AstDecl *decl = build_decl(p, span, AST_DECL_EXTERN_C);
    VEC_PUSH(&p->c->arena, &decl->members, inner);
    return decl;
}

static AstDecl *build_named_decl(Parser *p, Span span, AstDeclKind kind, AstName *name) {
    AstDecl *decl = build_decl(p, span, kind);
    decl->name = name;
    return decl;
}

AstDecl *build_alias(Parser *p, Span span, AstName *name, AstType *type) {
    AstDecl *decl = build_named_decl(p, span, AST_DECL_ALIAS, name);
    decl->type = type;
    NameScope *home = names_home(p->scope);
    Binding binding = {.kind = home == p->scope ? NAME_TYPE : NAME_TYPE_TEMPLATE};
    binding.members = names_members_of(p, type->specifiers);
    names_declare(p->unit, home, name->parts.items[0].identifier, binding);
    return decl;
}

AstDecl *build_using_name(Parser *p, Span span, AstName *scope, const AstName *last) {
    AstName *name = build_qualified(p, source_join(p->c, scope->span, last->span), scope, last);
    Binding binding = names_resolve(p, name, name->parts.count);
    if (binding.is_function)
        names_declare_function(p->unit, p->scope, last->parts.items[0].identifier, binding.kind);
    else if (binding.kind != NAME_UNDECLARED)
        names_declare(p->unit, p->scope, last->parts.items[0].identifier, binding);
    return build_named_decl(p, span, AST_DECL_USING_NAME, name);
}

/* `using typename Base::size_type;`, where the base may not be known yet. */
AstDecl *build_using_type(Parser *p, Span span, AstName *scope, const AstName *last) {
    names_declare(p->unit, p->scope, last->parts.items[0].identifier, (Binding){.kind = NAME_TYPE});
    return build_using_name(p, span, scope, last);
}

AstDecl *build_using_namespace(Parser *p, Span span, AstName *name) {
    names_import(p->unit, p->scope, names_resolve(p, name, name->parts.count).members);
    return build_named_decl(p, span, AST_DECL_USING_NAMESPACE, name);
}

AstDecl *build_namespace_alias(Parser *p, Span span, AstName *name, AstName *target) {
    Binding binding = {.kind = NAME_NAMESPACE, .members = names_resolve(p, target, target->parts.count).members};
    names_declare(p->unit, p->scope, name->parts.items[0].identifier, binding);
    AstDecl *decl = build_named_decl(p, span, AST_DECL_NAMESPACE_ALIAS, name);
    decl->target = target;
    return decl;
}

AstDecl *build_static_assert(Parser *p, Span span, AstExpr *condition, const AstExpr *message) {
    AstDecl *decl = build_decl(p, span, AST_DECL_STATIC_ASSERT);
    decl->condition = condition;
    decl->message = message ? message->string.bytes : NULL;
    return decl;
}
