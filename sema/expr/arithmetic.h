/* The built-in operators that compute with two values: arithmetic, bits and comparisons. */
#ifndef MINICU_SEMA_EXPR_ARITHMETIC_H
#define MINICU_SEMA_EXPR_ARITHMETIC_H

#include "sema/state.h"

/* `lhs op rhs`, on two values. Mistakes are reported at `op_span`. */
Expr *arithmetic_apply(Sema *s, AstOperator op, Span op_span, Expr *lhs, Expr *rhs);

/* Whether `e` is an integer that operators take, which an `enum class` is not. */
bool arithmetic_is_integral(const Expr *e);

/* Whether the size of what `pointer` points to is known; if not, it reports that. */
bool arithmetic_can_step(Sema *s, const Expr *pointer, Span span);

#endif
