/* Constructors of statements. */
#include "parser/build/build.h"
#include "parser/state.h"

AstStmt *build_statement(Parser *p, Span span, AstStmtKind kind, AstExpr *value, AstStmt *body) {
    AstStmt *stmt = arena_alloc(&p->c->arena, sizeof *stmt);
    *stmt = (AstStmt){.kind = kind, .span = span, .value = value, .body = body};
    return stmt;
}

AstStmt *build_declaration_statement(Parser *p, AstDecl *decl) {
    AstStmt *stmt = build_statement(p, decl->span, AST_STMT_DECLARATION, NULL, NULL);
    stmt->decl = decl;
    return stmt;
}

AstStmt *build_block(Parser *p, Span span, AstStmtVec statements) {
    AstStmt *stmt = build_statement(p, span, AST_STMT_BLOCK, NULL, NULL);
    stmt->statements = statements;
    return stmt;
}

AstStmt *build_labeled(Parser *p, Span span, AstStmtKind kind, const Token *label, AstStmt *body) {
    AstStmt *stmt = build_statement(p, span, kind, NULL, body);
    stmt->label = label->text;
    return stmt;
}

AstStmt *build_for(AstStmt *init, AstStmt *condition, AstExpr *step) {
    condition->kind = AST_STMT_FOR;
    condition->init = init;
    condition->step = step;
    return condition;
}

AstStmt *build_range_for(Parser *p, Span span, AstDecl *variable, AstExpr *range) {
    if (variable->declarators.count > 1)
        parser_error(p, variable->span, "a 'for' over a range declares one variable");
    AstStmt *stmt = build_statement(p, span, AST_STMT_RANGE_FOR, range, NULL);
    stmt->decl = variable;
    return stmt;
}

AstStmtVec build_add_statement(Parser *p, AstStmtVec list, AstStmt *last) {
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}

/* A condition that declares must be `T x = value`, and that of a `do` cannot declare at all. */
static void check_condition(Parser *p, AstStmt *stmt) {
    const AstDecl *decl = stmt->decl;
    if (!decl || stmt->kind == AST_STMT_RANGE_FOR)
        return;
    if (stmt->kind != AST_STMT_DO && decl->declarators.count == 1 && decl->declarators.items[0].initializer)
        return;
    parser_error(p, decl->span, "expected a condition, not a declaration");
    stmt->value = build_expr(p, decl->span, AST_EXPR_ERROR, NULL, NULL);
    stmt->init = stmt->init ? stmt->init : build_declaration_statement(p, stmt->decl);
    stmt->decl = NULL;
}

AstStmt *build_control(Parser *p, Span span, AstStmtKind kind, NameScope *scope, AstStmt *head, AstStmt *body) {
    names_leave(p, scope);
    head->kind = kind;
    head->span = span;
    head->body = body;
    check_condition(p, head);
    return head;
}

AstStmt *build_if(Parser *p, Span span, NameScope *scope, bool is_constexpr, AstStmt *head, AstStmt *yes, AstStmt *no) {
    head->is_constexpr = is_constexpr;
    head->otherwise = no;
    return build_control(p, span, AST_STMT_IF, scope, head, yes);
}

AstStmt *build_skipped_statement(Parser *p, AstDecl *names) {
    return names->names.count ? build_declaration_statement(p, names)
                              : build_statement(p, names->span, AST_STMT_ERROR, NULL, NULL);
}

AstStmt *build_skipped_head(Parser *p, AstDecl *names) {
    AstStmt *head =
        build_statement(p, names->span, AST_STMT_FOR, build_expr(p, names->span, AST_EXPR_ERROR, NULL, NULL), NULL);
    head->init = names->names.count ? build_declaration_statement(p, names) : NULL;
    return head;
}

/* ---- Inline PTX ---- */

enum { ASM_OUTPUTS = 1, ASM_INPUTS, ASM_CLOBBERS }; // by the number of colons before each

AstStmt *build_asm(Parser *p, Span span, bool is_volatile, AstExpr *text) {
    AstStmt *stmt = build_statement(p, span, text->kind == AST_EXPR_STRING ? AST_STMT_ASM : AST_STMT_ERROR, text, NULL);
    stmt->assembly = arena_alloc(&p->c->arena, sizeof *stmt->assembly);
    stmt->assembly->is_volatile = is_volatile;
    return stmt;
}

AstAsmOperandVec build_add_asm_operand(Parser *p, AstAsmOperandVec list, AstAsmOperand last) {
    VEC_PUSH(&p->c->arena, &list, last);
    return list;
}

static bool add_to_section(Parser *p, AstAsm *assembly, AstAsmOperand operand) {
    bool is_clobber = assembly->colon_count == ASM_CLOBBERS;
    if (operand.constraint->kind != AST_EXPR_STRING)
        return false;
    if (is_clobber == (operand.value != NULL)) {
        parser_error(p, operand.constraint->span, "%s",
                     is_clobber ? "only clobbers, such as \"memory\", follow the third ':'"
                                : "expected an operand in parentheses after this constraint");
        return false;
    }
    if (is_clobber)
        VEC_PUSH(&p->c->arena, &assembly->clobbers, operand.constraint);
    else if (assembly->colon_count == ASM_INPUTS)
        VEC_PUSH(&p->c->arena, &assembly->inputs, operand);
    else
        VEC_PUSH(&p->c->arena, &assembly->outputs, operand);
    return true;
}

AstStmt *build_asm_section(Parser *p, Span span, AstStmt *stmt, unsigned colon_count, AstAsmOperandVec operands) {
    stmt->assembly->colon_count += colon_count;
    if (stmt->kind == AST_STMT_ASM && stmt->assembly->colon_count > ASM_CLOBBERS) {
        parser_error(p, span, "an 'asm' has at most three ':'");
        stmt->kind = AST_STMT_ERROR;
    }
    for (size_t i = 0; i < operands.count && stmt->kind == AST_STMT_ASM; i++)
        if (!add_to_section(p, stmt->assembly, operands.items[i]))
            stmt->kind = AST_STMT_ERROR;
    return stmt;
}
