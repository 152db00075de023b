/* The conditional operator. */
#ifndef MINICU_SEMA_EXPR_CONDITIONAL_H
#define MINICU_SEMA_EXPR_CONDITIONAL_H

#include "sema/state.h"

/* `condition ? lhs : rhs`. */
Expr *conditional_check(Sema *s, const AstExpr *ast);

#endif
