/* The operators that store. */
#ifndef MINICU_SEMA_EXPR_ASSIGN_H
#define MINICU_SEMA_EXPR_ASSIGN_H

#include "sema/state.h"

/* `=`, `+=` and their kin. */
Expr *assign_check(Sema *s, const AstExpr *ast);

/* The built-in `++` or `--` that `ast` is. */
Expr *assign_step(Sema *s, const AstExpr *ast, Expr *place);

/* Whether `place` may be stored to. If not, that is reported. */
bool assign_check_writable(Sema *s, const Expr *place);

#endif
