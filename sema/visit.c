/* Walking the typed tree. */
#include "sema/program.h"

void program_visit_expr(Visitor *visitor, const Expr *expr) {
    if (expr && (!visitor->expression || visitor->expression(visitor, expr)))
        program_visit_operands(visitor, expr);
}

void program_visit_operands(Visitor *visitor, const Expr *expr) {
    if (expr->kind == EXPR_CONDITIONAL)
        program_visit_expr(visitor, expr->condition);
    program_visit_expr(visitor, expr->lhs);
    program_visit_expr(visitor, expr->rhs);
    if (expr->kind == EXPR_UPDATE)
        program_visit_expr(visitor, expr->update.result);
    if (expr->kind == EXPR_AGGREGATE)
        for (size_t i = 0; i < expr->aggregate.parts.count; i++)
            program_visit_expr(visitor, expr->aggregate.parts.items[i].value);
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_BUILTIN ||
        expr->kind == EXPR_PRINTF)
        for (size_t i = 0; i < expr->arguments.count; i++)
            program_visit_expr(visitor, expr->arguments.items[i]);
}

void program_visit_stmt(Visitor *visitor, const Stmt *stmt) {
    if (stmt && (!visitor->statement || visitor->statement(visitor, stmt)))
        program_visit_parts(visitor, stmt);
}

void program_visit_parts(Visitor *visitor, const Stmt *stmt) {
    program_visit_expr(visitor, stmt->value);
    program_visit_stmt(visitor, stmt->body);
    program_visit_stmt(visitor, stmt->otherwise);
    if (stmt->kind == STMT_LOOP)
        program_visit_expr(visitor, stmt->step);
    if (stmt->kind == STMT_BLOCK)
        for (size_t i = 0; i < stmt->statements.count; i++)
            program_visit_stmt(visitor, stmt->statements.items[i]);
}
