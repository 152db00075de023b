/* The operators, on operands that have been checked. */
#ifndef MINICU_SEMA_OPERATOR_H
#define MINICU_SEMA_OPERATOR_H

#include "sema/state.h"

/* `ast` gives the operator and its place in the source. An overloaded operator is called if there is one. */
Expr *operator_unary(Sema *s, const AstExpr *ast, Expr *operand);
Expr *operator_binary(Sema *s, const AstExpr *ast, Expr *lhs, Expr *rhs);
Expr *operator_index(Sema *s, Span span, Expr *base, Expr *index);
Expr *operator_conditional(Sema *s, Span span, Expr *condition, Expr *lhs, Expr *rhs);

/* The built-in operator `op` on two values. Mistakes are reported at `op_span`. */
Expr *operator_arithmetic(Sema *s, AstOperator op, Span op_span, Expr *lhs, Expr *rhs);

#endif
