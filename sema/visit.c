/* Walking the typed tree. */
#include "sema/program.h"

void program_visit_expr(Visitor *visitor, const Expr *expr) {
    if (expr && (!visitor->expression || visitor->expression(visitor, expr)))
        program_visit_operands(visitor, expr);
}

static void visit_arguments(Visitor *visitor, const Expr *call) {
    program_visit_expr(visitor, call->lhs);
    for (size_t i = 0; i < call->arguments.count; i++)
        program_visit_expr(visitor, call->arguments.items[i]);
}

void program_visit_operands(Visitor *visitor, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_SPECIAL:
    case EXPR_FUNCTION:
    case EXPR_BOUND:
    case EXPR_OLD:
    case EXPR_OPERAND: return;
    case EXPR_DEREFERENCE:
    case EXPR_FIELD:
    case EXPR_TEMPORARY:
    case EXPR_LOAD:
    case EXPR_ADDRESS:
    case EXPR_CONVERT:
    case EXPR_UNARY: program_visit_expr(visitor, expr->lhs); return;
    case EXPR_INDEX:
    case EXPR_BINARY:
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
    case EXPR_ASSIGN:
    case EXPR_COMMA:
    case EXPR_INITIALIZE:
    case EXPR_LET:
    case EXPR_REPEAT:
    case EXPR_CLEANUP:
    case EXPR_POISON:
        program_visit_expr(visitor, expr->lhs);
        program_visit_expr(visitor, expr->rhs);
        return;
    case EXPR_UPDATE:
        program_visit_expr(visitor, expr->lhs);
        program_visit_expr(visitor, expr->rhs);
        program_visit_expr(visitor, expr->update.result);
        return;
    case EXPR_CONDITIONAL:
        program_visit_expr(visitor, expr->condition);
        program_visit_expr(visitor, expr->lhs);
        program_visit_expr(visitor, expr->rhs);
        return;
    case EXPR_AGGREGATE:
        for (size_t i = 0; i < expr->aggregate.parts.count; i++)
            program_visit_expr(visitor, expr->aggregate.parts.items[i].value);
        return;
    case EXPR_CALL:
    case EXPR_CONSTRUCT:
    case EXPR_ASM:
    case EXPR_BUILTIN:
    case EXPR_PRINTF: visit_arguments(visitor, expr); return;
    }
}

void program_visit_stmt(Visitor *visitor, const Stmt *stmt) {
    if (stmt && (!visitor->statement || visitor->statement(visitor, stmt)))
        program_visit_parts(visitor, stmt);
}

void program_visit_parts(Visitor *visitor, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_LABEL:
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE: return;
    case STMT_EXPRESSION:
    case STMT_DECLARE:
    case STMT_RETURN: program_visit_expr(visitor, stmt->value); return;
    case STMT_IF:
    case STMT_SWITCH:
        program_visit_expr(visitor, stmt->value);
        program_visit_stmt(visitor, stmt->body);
        program_visit_stmt(visitor, stmt->otherwise);
        return;
    case STMT_LOOP:
        program_visit_expr(visitor, stmt->value);
        program_visit_stmt(visitor, stmt->body);
        program_visit_expr(visitor, stmt->step);
        return;
    case STMT_BLOCK:
        for (size_t i = 0; i < stmt->statements.count; i++)
            program_visit_stmt(visitor, stmt->statements.items[i]);
        return;
    }
}

static const Variable *local_that_holds(const Expr *place) {
    if (place->kind == EXPR_VARIABLE)
        return place->variable->space == SPACE_LOCAL ? place->variable : NULL;
    if (place->kind == EXPR_FIELD)
        return local_that_holds(place->lhs);
    if (place->kind == EXPR_INDEX || place->kind == EXPR_DEREFERENCE)
        return program_addressed_local(place->lhs);
    if (place->kind != EXPR_CONDITIONAL)
        return NULL;
    const Variable *first = local_that_holds(place->lhs);
    return first ? first : local_that_holds(place->rhs);
}

const Variable *program_addressed_local(const Expr *value) {
    if (value->is_place || !type_is_pointer(value->type))
        return NULL;
    if (value->kind == EXPR_ADDRESS)
        return local_that_holds(value->lhs);
    if (value->kind == EXPR_CONVERT || value->kind == EXPR_BINARY || value->kind == EXPR_CLEANUP)
        return program_addressed_local(value->lhs);
    if (value->kind != EXPR_CONDITIONAL)
        return NULL;
    const Variable *first = program_addressed_local(value->lhs);
    return first ? first : program_addressed_local(value->rhs);
}
