/* Checking expressions, and making the typed tree's nodes. No function here returns NULL: a mistake gives a poison
 * node, which every later check accepts in silence. */
#ifndef MINICU_SEMA_EXPR_EXPR_H
#define MINICU_SEMA_EXPR_EXPR_H

#include "sema/names/scope.h"

/* A place or a value, just as written: nothing has been loaded from it or decayed yet. */
Expr *expr_check(Sema *s, const AstExpr *ast);

/* The same, for `sizeof` and `decltype`, which may name what device code cannot use. */
Expr *expr_check_unevaluated(Sema *s, const AstExpr *ast);

/* What the `symbols` that `name` was found to be mean as an expression. */
Expr *expr_of_symbols(Sema *s, const AstName *name, SymbolVec symbols);

/* The same for whatever lookup_name found, which may be nothing. */
Expr *expr_of_name(Sema *s, const AstName *name, SymbolVec symbols);

/* The call, braces or parentheses `ast`, with each `item...` in it replaced by the items that it stands for. */
const AstExpr *expr_expand(Sema *s, const AstExpr *ast);

/* `*this`, or NULL outside a method. */
Expr *expr_self(Sema *s, Span span);

#endif
