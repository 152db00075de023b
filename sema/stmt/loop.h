/* Loops. Each function adds the typed tree's statements for `ast` to `out`. */
#ifndef MINICU_SEMA_STMT_LOOP_H
#define MINICU_SEMA_STMT_LOOP_H

#include "sema/state.h"

/* `while`, `do` or `for`. What stands before a `for`'s first `;` has been checked. */
void loop_check(Sema *s, const AstStmt *ast, StmtVec *out);

/* `for (float x : range)`. */
void loop_check_range(Sema *s, const AstStmt *ast, StmtVec *out);

/* `#pragma unroll`, and the statement after it. */
void loop_check_unroll(Sema *s, const AstStmt *ast, StmtVec *out);

/* Gives `loop` its body: the statements `first`, and then what `ast` says. */
void loop_check_body(Sema *s, Stmt *loop, StmtVec first, const AstStmt *ast);

#endif
