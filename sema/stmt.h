/* Statements. One of the AST may give several of the typed tree, or none, so each function adds to a list, `out`. */
#ifndef MINICU_SEMA_STMT_H
#define MINICU_SEMA_STMT_H

#include "sema/state.h"

/* Adds the statements of a function's body to `out`. They share the current scope with its parameters. */
void stmt_check_body(Sema *s, const AstStmt *body, StmtVec *out);

/* Replaces the `auto` that the current function returns. */
void stmt_set_result(Sema *s, const Type *result);

/* ---- For the files of sema/stmt/ ---- */

void stmt_check(Sema *s, const AstStmt *ast, StmtVec *out);

/* A block, or the body of an `if` or a loop, which has a scope of its own even without braces. */
Stmt *stmt_check_block(Sema *s, const AstStmt *ast);

/* What an `if`, a loop or a `switch` tests: an expression, or the variable of `if (int n = f())`. */
Expr *stmt_check_tested(Sema *s, const AstStmt *ast, StmtVec *out);

/* Adds a new statement to `out`, and returns it. */
Stmt *stmt_add(Sema *s, StmtVec *out, StmtKind kind, Span span, Expr *value);

/* Declares a variable that has no name and starts as `value`. Returns its place. */
Expr *stmt_add_hidden(Sema *s, StmtVec *out, Expr *value);

#endif
