/* Checking expressions, and making the typed tree's nodes. No function here returns NULL: a mistake gives a poison
 * node, which every later check accepts in silence. */
#ifndef MINICU_SEMA_EXPR_H
#define MINICU_SEMA_EXPR_H

#include "sema/scope.h"

/* A place or a value, just as written: nothing has been loaded from it or decayed yet. */
Expr *expr_check(Sema *s, const AstExpr *ast);

/* The same, for `sizeof` and `decltype`, which may name what device code cannot use. */
Expr *expr_check_unevaluated(Sema *s, const AstExpr *ast);

/* What the `symbols` that `name` was found to be mean as an expression. */
Expr *expr_of_symbols(Sema *s, const AstName *name, SymbolVec symbols);

/* `*this`, or NULL outside a method. */
Expr *expr_self(Sema *s, Span span);

#endif
