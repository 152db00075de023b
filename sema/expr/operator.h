/* The operators, on operands that have been checked. */
#ifndef MINICU_SEMA_EXPR_OPERATOR_H
#define MINICU_SEMA_EXPR_OPERATOR_H

#include "sema/state.h"

/* `ast` gives the operator and its place in the source. An overloaded operator is called if there is one. */
Expr *operator_unary(Sema *s, const AstExpr *ast, Expr *operand);
Expr *operator_binary(Sema *s, const AstExpr *ast, Expr *lhs, Expr *rhs);
Expr *operator_index(Sema *s, Span span, Expr *base, Expr *index);

/* A call of the user's `operator` + `spelling`. Or NULL if the built-in one applies, and then a record among the
 * operands has been converted for it. `*rhs` is NULL for a unary one. */
Expr *operator_overloaded(Sema *s, const char *spelling, Span span, Expr **lhs, Expr **rhs);

#endif
