/* Loops. The language has four kinds, and the typed tree has one: a test, a body and a step. */
#include "sema/stmt/loop.h"

#include "sema/constant/constant.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/variable.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/node.h"
#include "sema/stmt.h"

void loop_check_body(Sema *s, Stmt *loop, StmtVec first, const AstStmt *ast) {
    bool was_in_loop = s->at.body->in_loop;
    s->at.body->in_loop = true; // `break` and `continue` now have somewhere to go
    Stmt *written = stmt_check_block(s, ast);
    s->at.body->in_loop = was_in_loop;

    if (first.count == 0) {
        loop->body = written;
        return;
    }
    VEC_PUSH(s->arena, &first, written);
    loop->body = node_statement(s, STMT_BLOCK, ast->span, NULL);
    loop->body->statements = first;
}

/* A variable in the test is made anew for each turn, so the test moves into the body:
 *
 *     while (int n = f()) body    becomes    for (;;) { int n = f(); if (n) {} else break; body }
 */
static void check_test(Sema *s, const AstStmt *ast, Stmt *loop, StmtVec *first) {
    Expr *tested = stmt_check_tested(s, ast, first);
    Expr *condition = convert_to_bool(s, tested);
    if (!ast->decl) {
        loop->value = condition;
        return;
    }
    if (ast->step && type_needs_destruction(tested->type)) // it would have to outlive the body, to the step's end
        sema_unsupported(s, ast->decl->span, "a variable with a destructor in the test of a 'for' is not supported");
    Stmt *test = stmt_add(s, first, STMT_IF, ast->decl->span, condition);
    test->body = node_statement(s, STMT_BLOCK, test->span, NULL);
    test->otherwise = node_statement(s, STMT_BREAK, test->span, NULL);
}

/* The parts are checked in the order in which they are written, so that messages come in that order too. */
void loop_check(Sema *s, const AstStmt *ast, StmtVec *out) {
    Stmt *loop = stmt_add(s, out, STMT_LOOP, ast->span, NULL);
    StmtVec first = {0};
    loop->tests_last = ast->kind == AST_STMT_DO;
    if (loop->tests_last)
        loop_check_body(s, loop, first, ast->body);
    if (ast->value || ast->decl)
        check_test(s, ast, loop, &first);
    if (ast->step)
        loop->step = expr_check(s, ast->step);
    if (!loop->tests_last)
        loop_check_body(s, loop, first, ast->body);
}

/* ---- Range for ---- */

/* The array or the record that a range `for` goes through, or poison. */
static Expr *check_range(Sema *s, const AstExpr *ast, StmtVec *out) {
    if (ast->kind == AST_EXPR_BRACES)
        return object_hold_range(s, ast, NULL, out);
    Expr *range = expr_check(s, ast);
    if (node_is_poison(range))
        return range;
    if (!type_is_aggregate(range->type) || !type_is_complete(range->type))
        return node_error(s, ast->span, "a range 'for' needs a class or an array of known size, not '%s'",
                          sema_spell(s, range->type));
    if (range->type->kind == TYPE_ARRAY && range->kind == EXPR_VARIABLE)
        return range;
    return object_hold_range(s, ast, range, out);
}

/* Makes `loop` count through `array`, and returns the element of each turn:
 *
 *     for (T x : a) body    becomes    E *p = a; for (long i = 0; i < N; i = i + 1) { T x = p[i]; body }
 */
static Expr *count_through(Sema *s, Expr *array, Stmt *loop, StmtVec *out) {
    const Type *counter = type_basic(TYPE_LONG);
    Span span = array->span;
    Expr *pointer = stmt_add_hidden(s, out, convert_to_value(s, array));
    Expr *index = stmt_add_hidden(s, out, node_integer(s, counter, 0, span));

    Expr *length = node_integer(s, counter, array->type->length, span);
    loop->value = node_binary(s, BINARY_SINT_LESS, type_basic(TYPE_BOOL), node_load(s, index), length);

    Expr *one = node_integer(s, counter, 1, span);
    Expr *next = node_binary(s, BINARY_SINT_ADD, counter, node_load(s, index), one);
    loop->step = node_assign(s, index, next, span);

    return node_index(s, node_load(s, pointer), node_load(s, index), span);
}

void loop_check_range(Sema *s, const AstStmt *ast, StmtVec *out) {
    Stmt *loop = node_statement(s, STMT_LOOP, ast->span, NULL);
    Expr *range = check_range(s, ast->value, out);
    Expr *element = range;
    if (range->type->kind == TYPE_ARRAY)
        element = count_through(s, range, loop, out);
    else if (range->type->kind == TYPE_RECORD)
        element = object_iterate(s, range, loop, out);
    VEC_PUSH(s->arena, out, loop);

    StmtVec first = {0};
    if (ast->decl->declarators.count)
        variable_declare_from(s, ast->decl, element, &first);
    loop_check_body(s, loop, first, ast->body);
}

/* ---- #pragma unroll ---- */

/* 0 if the count makes no sense. As under nvcc, that is no error: the pragma is ignored. */
static uint32_t unroll_count(Sema *s, const AstExpr *ast) {
    Trap trap = {0};
    Trap *outer = s->at.trap;
    s->at.trap = &trap;
    const Expr *count = constant_integer(s, ast, "the count");
    s->at.trap = outer;
    if (trap.message || count->integer > INT32_MAX)
        return 0;
    return (uint32_t)count->integer;
}

void loop_check_unroll(Sema *s, const AstStmt *ast, StmtVec *out) {
    uint32_t count = 0;
    if (ast->value)
        count = unroll_count(s, ast->value);

    size_t count_before = out->count;
    stmt_check(s, ast->body, out);
    if (out->count == count_before)
        return;
    Stmt *loop = out->items[out->count - 1];
    if (ast->body->kind != AST_STMT_BLOCK && loop->kind == STMT_BLOCK && loop->statements.count > 0)
        loop = loop->statements.items[loop->statements.count - 1]; // after the `int i = 0;` of a `for`
    if (loop->kind != STMT_LOOP)
        return;

    if (!ast->value) {
        loop->unrolling = UNROLL_FULLY;
    } else if (count > 0) {
        loop->unrolling = UNROLL_BY_COUNT;
        loop->unroll_count = count;
    }
}
