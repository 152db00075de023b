/* Statements. */
#ifndef MINICU_SEMA_STMT_H
#define MINICU_SEMA_STMT_H

#include "sema/state.h"

/* Adds the statements of a function's body to `out`. They share the current scope with its parameters. */
void stmt_check_body(Sema *s, const AstStmt *body, StmtVec *out);

/* Replaces the `auto` that the current function returns. */
void stmt_set_result(Sema *s, const Type *result);

#endif
