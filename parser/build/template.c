/* Constructors of templates, their parameters, and folds. */
#include "parser/build/build.h"
#include "parser/state.h"

AstTemplateParameter build_type_parameter(Span span, const char *name, bool is_pack) {
    return (AstTemplateParameter){.kind = AST_PARAMETER_TYPE, .span = span, .name = name, .is_pack = is_pack};
}

AstTemplateParameter build_value_parameter(AstType *type, bool is_pack) {
    AstTemplateParameter parameter = {.kind = AST_PARAMETER_VALUE, .span = type->span, .type = type};
    parameter.is_pack = is_pack || build_parameter(type, NULL).is_pack;
    const AstName *name = ast_declarator_name(type->declarator);
    if (name)
        parameter.name = name->parts.items[0].identifier;
    return parameter;
}

AstTemplateParameter build_template_parameter(Parser *p, Span span, AstTemplateParameterVec own, const char *name,
                                              bool is_pack) {
    names_leave(p, p->scope); // that of its own parameters
    return (AstTemplateParameter){
        .kind = AST_PARAMETER_TEMPLATE, .span = span, .name = name, .is_pack = is_pack, .parameters = own};
}

static NameKind name_kind_of(AstTemplateParameterKind kind) {
    switch (kind) {
    case AST_PARAMETER_TYPE: return NAME_TYPE;
    case AST_PARAMETER_VALUE: return NAME_VALUE;
    case AST_PARAMETER_TEMPLATE: return NAME_TYPE_TEMPLATE;
    }
    UNREACHABLE();
}

AstTemplateParameterVec build_add_template_parameter(Parser *p, const AstTemplateParameterVec *list,
                                                     AstTemplateParameter last) {
    AstTemplateParameterVec longer = {0};
    if (list)
        longer = *list;
    VEC_PUSH(&p->c->arena, &longer, last);
    if (last.name)
        names_declare(p->unit, p->scope, last.name, (Binding){.kind = name_kind_of(last.kind)});
    return longer;
}

/* [temp]p1: a template declares one function, class, variable or alias, or is a member of another template. */
static bool can_be_template(const AstDecl *decl) {
    if (!decl)
        return false;
    if (decl->kind == AST_DECL_SIMPLE)
        return decl->declarators.count <= 1;
    return decl->kind == AST_DECL_FUNCTION || decl->kind == AST_DECL_ALIAS || decl->kind == AST_DECL_GUIDE ||
           decl->kind == AST_DECL_TEMPLATE;
}

static AstDecl *build_around(Parser *p, Span span, AstDeclKind kind, AstDecl *inner) {
    if (!can_be_template(inner)) {
        parser_error(p, span, "a template must declare one function, class, variable or alias");
        p->is_abandoned = true;
    }
    AstDecl *decl = build_decl(p, span, kind);
    decl->inner = inner;
    return decl;
}

AstDecl *build_template(Parser *p, Span span, AstTemplateParameterVec parameters, AstDecl *inner) {
    AstDecl *decl = build_around(p, span, AST_DECL_TEMPLATE, inner);
    decl->template_parameters = parameters;
    return decl;
}

AstDecl *build_instantiation(Parser *p, Span span, bool is_extern, AstDecl *inner) {
    AstDecl *decl = build_around(p, span, AST_DECL_INSTANTIATION, inner);
    if (is_extern)
        decl->specifiers = build_first_specifier(p, (AstSpecifier){.kind = AST_SPEC_EXTERN, .span = span});
    return decl;
}

AstDecl *build_guide(Parser *p, Span span, AstDecl *head, AstType *result) {
    build_trailing_result(p, head->declarators.items[0].declarator, result);
    head->kind = AST_DECL_GUIDE;
    head->span = span;
    return head;
}

AstName *build_decltype_scope(Parser *p, AstSpecifier type) {
    AstName *name = build_name(p, type.span, compilation_intern(p->c, "decltype"), NULL);
    name->parts.items[0].type = build_type(p, type.span, build_first_specifier(p, type), NULL);
    return name;
}

AstExpr *build_fold(Parser *p, Span span, AstExpr *lhs, FoldOperator op, AstExpr *rhs) {
    AstExpr *e = build_expr(p, span, AST_EXPR_FOLD, lhs, rhs);
    e->op = op.op;
    e->op_span = op.span;
    e->op_assigns = op.assigns;
    return e;
}
