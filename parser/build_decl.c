/* Constructors of declarations, which also enter the declared names into the parser's scopes. */
#include "parser/build.h"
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

static bool has_specifier(AstSpecifierVec specifiers, AstSpecifierKind kind) {
    for (size_t i = 0; i < specifiers.count; i++)
        if (specifiers.items[i].kind == kind)
            return true;
    return false;
}

/* Another name for a class leads to the same members. */
static Binding type_binding(Parser *p, AstSpecifierVec specifiers) {
    Binding binding = {.kind = NAME_TYPE};
    for (size_t i = 0; i < specifiers.count; i++) {
        const AstSpecifier *specifier = &specifiers.items[i];
        const AstName *name = specifier->kind == AST_SPEC_NAME     ? specifier->name
                              : specifier->kind == AST_SPEC_RECORD ? specifier->record->name
                                                                   : NULL;
        if (name)
            binding.members = names_resolve(p, name, name->parts.count).members;
        else if (specifier->kind == AST_SPEC_RECORD)
            binding.members = p->last_members;
    }
    return binding;
}

static void declare(Parser *p, const AstDecl *decl, AstDeclarator *declarator) {
    const AstName *name = ast_declarator_name(declarator);
    if (!name || name->is_global || name->parts.count != 1)
        return;
    const char *identifier = name->parts.items[0].identifier;
    NameScope *home = names_home(p->scope);
    if (has_specifier(decl->specifiers, AST_SPEC_TYPEDEF))
        names_declare(p->unit, home, identifier, type_binding(p, decl->specifiers));
    else if (!ast_declarator_function(declarator))
        names_declare(p->unit, home, identifier, (Binding){.kind = NAME_VALUE});
    else if (identifier != p->record_name)
        names_declare_function(p->unit, home, identifier, home == p->scope ? NAME_VALUE : NAME_FUNCTION_TEMPLATE);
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

AstDecl *build_initializer(Span span, AstDecl *decl, bool has_equals, AstExpr *initializer) {
    AstInitDeclarator *last = &decl->declarators.items[decl->declarators.count - 1];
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

AstInitDeclarator build_special_head(Parser *p, Span span, AstName *name, AstDeclarator *parameters) {
    return (AstInitDeclarator){.declarator = build_derived(p, span, parameters, build_name_declarator(p, name))};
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
    const AstName *name = function->inner->name;
    NameScope *owner = name->parts.count > 1 ? names_resolve(p, name, name->parts.count - 1).members : NULL;
    names_import(p->unit, names_enter(p), owner);
    NameScope *scope = names_enter(p);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const AstName *parameter = ast_declarator_name(function->parameters.items[i].type->declarator);
        if (parameter)
            names_declare(p->unit, scope, parameter->parts.items[0].identifier, (Binding){.kind = NAME_VALUE});
    }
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

AstMemberInitializerVec build_add_member(Parser *p, AstMemberInitializerVec list, AstName *name, AstExpr *initializer) {
    VEC_PUSH(&p->c->arena, &list, (AstMemberInitializer){name, initializer});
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
    names_declare(p->unit, names_home(p->scope), name->parts.items[0].identifier, type_binding(p, type->specifiers));
    return decl;
}

AstDecl *build_using_name(Parser *p, Span span, AstName *scope, const AstName *last) {
    AstName *name = build_qualified(p, source_join(p->c, scope->span, last->span), scope, last);
    Binding binding = names_resolve(p, name, name->parts.count);
    if (binding.kind == NAME_VALUE)
        names_declare_function(p->unit, p->scope, last->parts.items[0].identifier, NAME_VALUE);
    else if (binding.kind != NAME_UNDECLARED)
        names_declare(p->unit, p->scope, last->parts.items[0].identifier, binding);
    return build_named_decl(p, span, AST_DECL_USING_NAME, name);
}

AstDecl *build_using_namespace(Parser *p, Span span, AstName *name) {
    names_import(p->unit, p->scope, names_resolve(p, name, name->parts.count).members);
    return build_named_decl(p, span, AST_DECL_USING_NAMESPACE, name);
}

AstDecl *build_namespace_alias(Parser *p, Span span, AstName *name, AstName *target) {
    Binding binding = {NAME_NAMESPACE, names_resolve(p, target, target->parts.count).members};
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

/* ---- Templates ---- */

AstTemplateParameter build_value_parameter(AstType *type) {
    const AstName *name = ast_declarator_name(type->declarator);
    return (AstTemplateParameter){
        .span = type->span, .name = name ? name->parts.items[0].identifier : NULL, .type = type};
}

AstTemplateParameterVec build_add_template_parameter(Parser *p, const AstTemplateParameterVec *list,
                                                     AstTemplateParameter last) {
    AstTemplateParameterVec longer = list ? *list : (AstTemplateParameterVec){0};
    VEC_PUSH(&p->c->arena, &longer, last);
    if (last.name)
        names_declare(p->unit, p->scope, last.name, (Binding){.kind = last.type ? NAME_VALUE : NAME_TYPE});
    return longer;
}

static AstDecl *build_around_function(Parser *p, Span span, AstDeclKind kind, AstDecl *inner) {
    bool declares_one =
        inner && (inner->kind == AST_DECL_SIMPLE || inner->kind == AST_DECL_FUNCTION) && inner->declarators.count == 1;
    if (!declares_one || !ast_declarator_function(inner->declarators.items[0].declarator)) {
        parser_unsupported(p, inner ? inner->span : span, "a template of anything but a function is not supported");
        p->is_abandoned = true;
    }
    AstDecl *decl = build_decl(p, span, kind);
    decl->inner = inner;
    return decl;
}

AstDecl *build_template(Parser *p, Span span, AstTemplateParameterVec parameters, AstDecl *inner) {
    AstDecl *decl = build_around_function(p, span, AST_DECL_TEMPLATE, inner);
    decl->template_parameters = parameters;
    return decl;
}

AstDecl *build_instantiation(Parser *p, Span span, bool is_extern, AstDecl *inner) {
    AstDecl *decl = build_around_function(p, span, AST_DECL_INSTANTIATION, inner);
    if (is_extern)
        decl->specifiers = build_first_specifier(p, (AstSpecifier){.kind = AST_SPEC_EXTERN, .span = span});
    return decl;
}
