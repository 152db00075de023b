/* Constant expressions: array sizes, case labels, template arguments, `constexpr`, and the initializers of variables
 * that exist before any kernel runs. */
#ifndef MINICU_SEMA_CONSTANT_CONSTANT_H
#define MINICU_SEMA_CONSTANT_CONSTANT_H

#include "sema/state.h"

/* A literal with the value of the scalar `e`, or NULL if it is not a constant. */
Expr *constant_fold(Sema *s, const Expr *e);

/* The same, but what is not a constant is reported, as `what`, and gives poison. */
Expr *constant_require(Sema *s, const Expr *e, const char *what);
Expr *constant_integer(Sema *s, const AstExpr *ast, const char *what);
Expr *constant_condition(Sema *s, const AstExpr *ast, const char *what);

/* The bytes of the value `e`. NULL if it is not a constant, which is reported unless `what` is NULL. */
const StaticData *constant_data(Sema *s, const Expr *e, const char *what);

/* Whether `e` is `{0}` or the like for an array so large that its bytes are better not spelled out. */
bool constant_is_large_and_zero(Sema *s, const Expr *e);

#endif
