/* Looks for a comma expression that drops a value, on its way into a dim3. The rewriter does the same for host code. */
#include "sema/warnings/comma.h"

typedef struct Finder {
    Visitor visitor;
    Sema *s;
} Finder;

static bool is_dim3(const Type *type) {
    return type->kind == TYPE_RECORD && type->record->name && strcmp(type->record->name, "dim3") == 0;
}

static bool has_effect(const Expr *e) {
    while (e->kind == EXPR_CONVERT)
        e = e->lhs;
    return e->kind == EXPR_ASSIGN || e->kind == EXPR_UPDATE || e->kind == EXPR_CALL || e->type->kind == TYPE_VOID;
}

static bool check_expression(Visitor *visitor, const Expr *e) {
    if (e->kind != EXPR_CONSTRUCT || !is_dim3(e->type) || e->arguments.count == 0)
        return true;
    const Expr *first = e->arguments.items[0];
    while (first->kind == EXPR_CONVERT || first->kind == EXPR_LOAD)
        first = first->lhs;
    Sema *s = ((Finder *)visitor)->s;
    if (first->kind == EXPR_COMMA && !has_effect(first->lhs))
        sema_warning(s, WARNING_COMMA, first->span,
                     "this is a comma expression, so the dim3 gets only its last value; write 'dim3(...)' or braces");
    return true;
}

void comma_check(Sema *s, const Function *function) {
    Finder finder = {{NULL, check_expression}, s};
    program_visit_stmt(&finder.visitor, function->body);
}
