/* Statements: the dispatch on their kind, blocks, `if` and `return`. Loops and jumps are in sema/stmt/.
 *
 * A statement has no type, so there is little to check. The work is to open and close scopes in the right places, and
 * to boil the language's many forms down to the few of the typed tree. */
#include "sema/stmt.h"

#include "sema/constant/constant.h"
#include "sema/cuda/assembly.h"
#include "sema/cxx/cxx.h"
#include "sema/decl/body.h"
#include "sema/decl/decl.h"
#include "sema/decl/declarator.h"
#include "sema/decl/function.h"
#include "sema/decl/init.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"
#include "sema/stmt/jump.h"
#include "sema/stmt/loop.h"

Stmt *stmt_add(Sema *s, StmtVec *out, StmtKind kind, Span span, Expr *value) {
    Stmt *stmt = node_statement(s, kind, span, value);
    VEC_PUSH(s->arena, out, stmt);
    return stmt;
}

Expr *stmt_add_hidden(Sema *s, StmtVec *out, Expr *value) {
    Stmt *declaration = stmt_add(s, out, STMT_DECLARE, value->span, value);
    declaration->variable = body_add_local(s, NULL, value->type, value->span);
    return node_variable(s, declaration->variable, value->span);
}

/* ---- Blocks ---- */

/* What is between the braces, or the one statement that stands instead of them, in the current scope. */
static void check_contents(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (ast->kind != AST_STMT_BLOCK) {
        stmt_check(s, ast, out);
        return;
    }
    for (size_t i = 0; i < ast->statements.count; i++)
        stmt_check(s, ast->statements.items[i], out);
}

/* Scopes exist only here in sema. Once each name has been tied to its Variable, two `i`s are simply two variables. */
Stmt *stmt_check_block(Sema *s, const AstStmt *ast) {
    Stmt *block = node_statement(s, STMT_BLOCK, ast->span, NULL);
    scope_open(s);
    check_contents(s, ast, &block->statements);
    scope_close(s);
    return block;
}

static void add_block(Sema *s, const AstStmt *ast, StmtVec *out) {
    Stmt *block = stmt_check_block(s, ast);
    VEC_PUSH(s->arena, out, block);
}

/* ---- if ---- */

Expr *stmt_check_tested(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (!ast->decl)
        return expr_check(s, ast->value);

    // `if (int n = f())` is `int n = f(); if (n)`.
    decl_check(s, ast->decl, out);
    if (ast->decl->declarators.count == 0)
        return node_poison(s, ast->span);
    const AstName *name = ast_declarator_name(ast->decl->declarators.items[0].declarator);
    if (!name)
        return node_poison(s, ast->span);
    SymbolVec found = lookup_name(s, name);
    if (found.count == 0)
        return node_poison(s, ast->span);
    return expr_of_symbols(s, name, found);
}

/* [stmt.if]: the branch that is not taken is not even checked, so a template may have nonsense there. */
static void check_constexpr_if(Sema *s, const AstStmt *ast, Expr *condition, StmtVec *out) {
    const Expr *known = constant_require(s, condition, "the condition of 'if constexpr'");
    if (node_is_poison(known))
        return;
    if (known->integer)
        add_block(s, ast->body, out);
    else if (ast->otherwise)
        add_block(s, ast->otherwise, out);
}

static void check_if(Sema *s, const AstStmt *ast, StmtVec *out) {
    // C lets any scalar stand as a condition. In the typed tree it is always a bool: `if (n)` becomes `if (n != 0)`.
    Expr *tested = stmt_check_tested(s, ast, out);
    Expr *condition = convert_to_bool(s, tested);
    if (ast->is_constexpr) {
        check_constexpr_if(s, ast, condition, out);
        return;
    }
    Stmt *stmt = stmt_add(s, out, STMT_IF, ast->span, condition);
    stmt->body = stmt_check_block(s, ast->body);
    if (ast->otherwise)
        stmt->otherwise = stmt_check_block(s, ast->otherwise);
}

/* ---- return ---- */

void stmt_set_result(Sema *s, const Type *result) {
    Function *function = s->at.body->function;
    Type type = *function->type;
    type.base = result;
    function->type = type_make(s->c, type);
}

/* Whether the function's declaration says that it returns a value, and of which type. */
static bool is_known_value_type(const Type *result) {
    return result->kind != TYPE_VOID && !declarator_is_dependent(result);
}

/* A void function may still say `return f();`, if that is void too. */
static Expr *returned_void(Sema *s, Expr *value) {
    if (value->type->kind == TYPE_VOID || node_is_poison(value))
        return value;
    const Function *function = s->at.body->function;
    const char *what = function->is_kernel ? "the kernel" : "the void function";
    return node_error(s, value->span, "%s '%s' cannot return a value", what, function->source_name);
}

/* The variable that `value` names, if it is a record that ends when the function returns; or NULL. */
static Variable *local_record(Sema *s, const Expr *value) {
    if (!value || value->kind != EXPR_VARIABLE || value->type->kind != TYPE_RECORD)
        return NULL;
    Variable *variable = value->variable;
    bool is_own = variable->space == SPACE_LOCAL && variable->function == s->at.body->function;
    return is_own && !(variable->type->qualifiers & QUALIFIER_VOLATILE) ? variable : NULL;
}

/* C11 6.8.6.4p3: the value is converted to the function's result, as if it were assigned to a variable of that type. */
static Expr *returned_value(Sema *s, const AstExpr *ast, Stmt *stmt) {
    const Type *result = s->at.body->function->type->base;
    Argument argument = is_known_value_type(result) ? argument_check_one(s, ast) : argument_of(expr_check(s, ast));
    bool is_deduced = declarator_is_dependent(result);
    if (is_deduced) { // the first `return` says what `auto` is
        result = deduce_auto(s, result, argument.value);
        stmt_set_result(s, result);
    }
    if (result->kind == TYPE_VOID)
        return returned_void(s, argument.value);

    Variable *local = local_record(s, argument.value);
    if (!is_deduced) // or else nvcc does not build it where the result goes
        stmt->returned = local;
    if (local && result->kind != TYPE_REFERENCE)
        return object_return_local(s, argument.value, result);
    return init_from_argument(s, result, argument, "a 'return'");
}

static void check_return(Sema *s, const AstStmt *ast, StmtVec *out) {
    const Function *function = s->at.body->function;
    const Type *result = function->type->base;
    Stmt *stmt = stmt_add(s, out, STMT_RETURN, ast->span, NULL);
    if (ast->value)
        stmt->value = returned_value(s, ast->value, stmt);
    else if (is_known_value_type(result) && !type_is_poison(result))
        sema_warning(s, WARNING_RETURN_TYPE, ast->span, "'%s' should return a value of type '%s' here",
                     function->source_name, sema_spell(s, result));
}

/* ---- Dispatch ---- */

typedef void StmtChecker(Sema *s, const AstStmt *ast, StmtVec *out);

/* A statement with parentheses is a scope of its own: the `i` of `for (int i = 0; ...)` ends with the loop. */
static void check_with_header(Sema *s, const AstStmt *ast, StmtVec *out, StmtChecker *check_rest) {
    StmtVec parts = {0};
    scope_open(s);
    if (ast->init)
        stmt_check(s, ast->init, &parts);
    check_rest(s, ast, &parts);
    scope_close(s);

    if (parts.count == 1 && parts.items[0]->kind != STMT_DECLARE)
        VEC_PUSH(s->arena, out, parts.items[0]);
    else
        stmt_add(s, out, STMT_BLOCK, ast->span, NULL)->statements = parts;
}

static void check_expression(Sema *s, const AstStmt *ast, StmtVec *out) {
    Expr *e = expr_check(s, ast->value);
    stmt_add(s, out, STMT_EXPRESSION, ast->span, e);
}

/* The parser has reported it. It may have held a label, so a `goto` to an unknown one is no news. */
static void check_unparsed(Sema *s) {
    s->at.body->has_unparsed = true;
    sema_fail_silently(s);
}

static void check_kind(Sema *s, const AstStmt *ast, StmtVec *out) {
    switch (ast->kind) {
    case AST_STMT_EMPTY: return;
    case AST_STMT_BLOCK: add_block(s, ast, out); return;
    case AST_STMT_EXPRESSION: check_expression(s, ast, out); return;
    case AST_STMT_DECLARATION: decl_check(s, ast->decl, out); return;
    case AST_STMT_IF: check_with_header(s, ast, out, check_if); return;
    case AST_STMT_SWITCH: check_with_header(s, ast, out, jump_check_switch); return;
    case AST_STMT_WHILE:
    case AST_STMT_DO:
    case AST_STMT_FOR: check_with_header(s, ast, out, loop_check); return;
    case AST_STMT_RANGE_FOR: check_with_header(s, ast, out, loop_check_range); return;
    case AST_STMT_UNROLL: loop_check_unroll(s, ast, out); return;
    case AST_STMT_CASE:
    case AST_STMT_DEFAULT: jump_check_case(s, ast, out); return;
    case AST_STMT_LABEL: jump_check_label(s, ast, out); return;
    case AST_STMT_GOTO: jump_check_goto(s, ast, out); return;
    case AST_STMT_BREAK: jump_check_break(s, ast, out); return;
    case AST_STMT_CONTINUE: jump_check_continue(s, ast, out); return;
    case AST_STMT_RETURN: check_return(s, ast, out); return;
    case AST_STMT_ASM: stmt_add(s, out, STMT_EXPRESSION, ast->span, assembly_check(s, ast)); return;
    case AST_STMT_ERROR: check_unparsed(s); return;
    }
}

void stmt_check(Sema *s, const AstStmt *ast, StmtVec *out) {
    if (!sema_nest(s, ast->span)) // sema recurses as the source nests, and its stack has an end
        return;
    check_kind(s, ast, out);
    s->nesting--;
}

void stmt_check_body(Sema *s, const AstStmt *body, StmtVec *out) {
    check_contents(s, body, out);
    jump_check_labels_defined(s);
}
