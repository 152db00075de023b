/* Only the plain cases: `return a;`, `return &x;`, and `*out = &x;` as a function's last act. --check finds the rest.
 */
#include "sema/warnings/dangling.h"

typedef struct Finder {
    Visitor visitor;
    Sema *s;
    const Function *function;
} Finder;

static void check_value(const Finder *finder, const Expr *value, const char *verb) {
    const Variable *local = program_addressed_local(value);
    if (local && local->name)
        sema_warning(finder->s, WARNING_RETURN_LOCAL_ADDR, value->span,
                     "'%s' %s the address of its local variable '%s', which ends when the function returns",
                     finder->function->source_name, verb, local->name);
}

static bool check_statement(Visitor *visitor, const Stmt *stmt) {
    if (stmt->kind == STMT_RETURN && stmt->value)
        check_value((Finder *)visitor, stmt->value, "returns");
    return true;
}

/* Whether the place lies behind one of the function's pointer or reference parameters. */
static bool is_callers(const Function *function, const Expr *place) {
    while (place->kind == EXPR_FIELD)
        place = place->lhs;
    if (place->kind != EXPR_DEREFERENCE && place->kind != EXPR_INDEX)
        return false;
    const Expr *pointer = place->lhs;
    return pointer->kind == EXPR_LOAD && pointer->lhs->kind == EXPR_VARIABLE &&
           pointer->lhs->variable->space == SPACE_LOCAL && pointer->lhs->variable->index < function->parameters.count;
}

static const Stmt *last_statement(const Stmt *stmt) {
    while (stmt->kind == STMT_BLOCK && stmt->statements.count > 0)
        stmt = stmt->statements.items[stmt->statements.count - 1];
    return stmt;
}

void dangling_check(Sema *s, const Function *function) {
    Finder finder = {{check_statement, NULL}, s, function};
    program_visit_stmt(&finder.visitor, function->body);

    const Stmt *last = last_statement(function->body);
    const Expr *effect = last->kind == STMT_EXPRESSION ? last->value : NULL;
    if (effect && effect->kind == EXPR_ASSIGN && is_callers(function, effect->lhs))
        check_value(&finder, effect->rhs, "leaves its caller");
}
