/* Walking the AST, parents first and from left to right. */
#include "parser/visit.h"

static void visit_decl(AstVisitor *v, const AstDecl *decl);

static void detail(AstVisitor *v, const char *word, uint64_t number) {
    if (v->detail)
        v->detail(v, word, number);
}

static bool skips(const AstVisitor *v, bool is_expansion) {
    return is_expansion && v->skips_expansions;
}

static void visit_arguments(AstVisitor *v, const AstName *name) {
    for (size_t i = 0; i < name->parts.count; i++) {
        const AstNamePart *part = &name->parts.items[i];
        ast_visit_type(v, part->type);
        for (size_t n = 0; n < part->arguments.count; n++) {
            AstTemplateArgument argument = part->arguments.items[n];
            if (skips(v, argument.is_expansion))
                continue;
            detail(v, "argument", n);
            ast_visit_type(v, argument.type);
            ast_visit_expr(v, argument.value);
        }
    }
    ast_visit_type(v, name->conversion);
    ast_visit_type(v, name->destroyed);
}

void ast_visit_name(AstVisitor *v, const AstName *name) {
    if (!name)
        return;
    v->name(v, name);
    visit_arguments(v, name);
}

static void visit_member_name(AstVisitor *v, const AstName *name) {
    if (name->parts.count > 1) { // `x.Base::f`
        ast_visit_name(v, name);
        return;
    }
    detail(v, name->parts.items[0].identifier, 0);
    visit_arguments(v, name);
}

static void visit_list(AstVisitor *v, AstExprVec items) {
    detail(v, "list", items.count);
    for (size_t i = 0; i < items.count; i++)
        ast_visit_expr(v, items.items[i]);
}

static void visit_lambda(AstVisitor *v, const AstLambda *lambda) {
    for (size_t i = 0; i < lambda->captures.count; i++) {
        const AstCapture *capture = &lambda->captures.items[i];
        if (capture->initializer)
            ast_visit_expr(v, capture->initializer);
        else if (!skips(v, capture->is_expansion))
            ast_visit_name(v, capture->name);
    }
    visit_decl(v, lambda->call);
}

/* What the node holds besides `lhs` and `rhs`. */
static void visit_own_parts(AstVisitor *v, const AstExpr *e) {
    switch (e->kind) {
    case AST_EXPR_INTEGER:
    case AST_EXPR_CHARACTER:
    case AST_EXPR_BOOLEAN: detail(v, "value", e->integer.value); return;
    case AST_EXPR_STRING: detail(v, e->string.bytes, e->string.length); return;
    case AST_EXPR_NAME:
    case AST_EXPR_PACK_SIZE: ast_visit_name(v, e->name); return;
    case AST_EXPR_MEMBER:
    case AST_EXPR_ARROW:
    case AST_EXPR_DESIGNATED: visit_member_name(v, e->name); return;
    case AST_EXPR_UNARY:
    case AST_EXPR_BINARY:
    case AST_EXPR_ASSIGN:
    case AST_EXPR_FOLD: detail(v, "operator", e->op); return;
    case AST_EXPR_CONDITIONAL: ast_visit_expr(v, e->condition); return;
    case AST_EXPR_CALL:
    case AST_EXPR_LAUNCH:
    case AST_EXPR_BRACES:
    case AST_EXPR_PARENTHESES: visit_list(v, e->items); return;
    case AST_EXPR_CAST:
    case AST_EXPR_CONSTRUCT:
    case AST_EXPR_SIZEOF:
    case AST_EXPR_ALIGNOF:
    case AST_EXPR_OFFSETOF: ast_visit_type(v, e->type); return;
    case AST_EXPR_NEW:
        ast_visit_expr(v, e->allocation->placement);
        ast_visit_type(v, e->allocation->type);
        ast_visit_expr(v, e->allocation->length);
        ast_visit_expr(v, e->allocation->initializer);
        return;
    case AST_EXPR_LAMBDA: visit_lambda(v, e->lambda); return;
    case AST_EXPR_FLOATING:
    case AST_EXPR_NULLPTR:
    case AST_EXPR_THIS:
    case AST_EXPR_INDEX:
    case AST_EXPR_DELETE:
    case AST_EXPR_EXPANSION:
    case AST_EXPR_CHECKED:
    case AST_EXPR_UNSUPPORTED:
    case AST_EXPR_ERROR: return;
    }
}

void ast_visit_expr(AstVisitor *v, const AstExpr *e) {
    if (!e || skips(v, e->kind == AST_EXPR_EXPANSION || e->kind == AST_EXPR_FOLD || e->kind == AST_EXPR_PACK_SIZE))
        return;
    detail(v, "expression", e->kind);
    visit_own_parts(v, e);
    ast_visit_expr(v, e->lhs);
    ast_visit_expr(v, e->rhs);
}

static void visit_record(AstVisitor *v, const AstRecord *record) {
    if (!record->has_body)
        ast_visit_name(v, record->name);
    for (size_t i = 0; i < record->bases.count; i++)
        if (!skips(v, record->bases.items[i].is_expansion))
            ast_visit_type(v, record->bases.items[i].type);
    for (size_t i = 0; i < record->members.count; i++)
        visit_decl(v, record->members.items[i]);
}

static void visit_specifiers(AstVisitor *v, AstSpecifierVec specifiers) {
    for (size_t i = 0; i < specifiers.count; i++) {
        const AstSpecifier *specifier = &specifiers.items[i];
        AstSpecifierKind kind = specifier->kind;
        detail(v, "specifier", kind);
        if (kind == AST_SPEC_NAME)
            ast_visit_name(v, specifier->name);
        else if (kind == AST_SPEC_RECORD)
            visit_record(v, specifier->record);
        else if (kind == AST_SPEC_DECLTYPE || kind == AST_SPEC_ALIGN || kind == AST_SPEC_LAUNCH_BOUNDS)
            visit_list(v, specifier->arguments);
    }
}

static void visit_declarator(AstVisitor *v, const AstDeclarator *declarator) {
    for (const AstDeclarator *part = declarator; part; part = part->inner) {
        detail(v, "declarator", part->kind);
        visit_specifiers(v, part->qualifiers);
        ast_visit_expr(v, part->length);
        for (size_t i = 0; i < part->parameters.count; i++)
            if (!skips(v, part->parameters.items[i].is_pack))
                ast_visit_type(v, part->parameters.items[i].type);
        ast_visit_type(v, part->trailing_result);
    }
}

void ast_visit_type(AstVisitor *v, const AstType *type) {
    if (!type)
        return;
    visit_specifiers(v, type->specifiers);
    visit_declarator(v, type->declarator);
}

/* ---- Statements and declarations, which an expression holds only within a lambda ---- */

static void visit_asm_operands(AstVisitor *v, AstAsmOperandVec operands) {
    for (size_t i = 0; i < operands.count; i++)
        ast_visit_expr(v, operands.items[i].value);
}

static void visit_stmt(AstVisitor *v, const AstStmt *stmt) {
    if (!stmt)
        return;
    visit_stmt(v, stmt->init);
    visit_decl(v, stmt->decl);
    ast_visit_expr(v, stmt->value);
    ast_visit_expr(v, stmt->step);
    visit_stmt(v, stmt->body);
    visit_stmt(v, stmt->otherwise);
    for (size_t i = 0; i < stmt->statements.count; i++)
        visit_stmt(v, stmt->statements.items[i]);
    if (stmt->assembly) {
        visit_asm_operands(v, stmt->assembly->outputs);
        visit_asm_operands(v, stmt->assembly->inputs);
    }
}

static void visit_decl(AstVisitor *v, const AstDecl *decl) {
    if (!decl)
        return;
    visit_specifiers(v, decl->specifiers);
    for (size_t i = 0; i < decl->declarators.count; i++) {
        visit_declarator(v, decl->declarators.items[i].declarator);
        ast_visit_expr(v, decl->declarators.items[i].initializer);
    }
    ast_visit_type(v, decl->type);
    ast_visit_expr(v, decl->condition);
    visit_stmt(v, decl->body);
    visit_decl(v, decl->inner);
}
