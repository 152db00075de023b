/* Warnings of what learners get wrong and nvcc lets by. */
#ifndef MINICU_SEMA_WARNINGS_LINT_H
#define MINICU_SEMA_WARNINGS_LINT_H

#include "sema/state.h"

/* For the two operands of `+`, `-`, `*` or `/`, before they are converted. */
void lint_double_constant(Sema *s, const Expr *lhs, const Expr *rhs);

/* The warnings that need whole functions. One that has had an error gets none. */
void lint_unit(Sema *s);

#endif
