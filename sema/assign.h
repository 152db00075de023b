/* The operators that store. */
#ifndef MINICU_SEMA_ASSIGN_H
#define MINICU_SEMA_ASSIGN_H

#include "sema/state.h"

/* `=`, `+=` and their kin. */
Expr *assign_check(Sema *s, const AstExpr *ast);

/* The built-in `++` or `--` that `ast` is. */
Expr *assign_step(Sema *s, const AstExpr *ast, Expr *place);

/* `place = value`, by the type's own operator= if it has one. */
Expr *assign_value(Sema *s, Expr *place, Expr *value, Span span);

#endif
