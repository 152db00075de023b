/* The names that exist without any declaration: threadIdx and its kin, and the rows of the builtin table. */
#ifndef MINICU_SEMA_CUDA_INTRINSIC_H
#define MINICU_SEMA_CUDA_INTRINSIC_H

#include "sema/names/scope.h"
#include "support/text.h"

/* If `identifier` is one of those names, declares it in the prelude's scope, once. */
void intrinsic_declare(Sema *s, const char *identifier);

/* Offers all of those names, and the prelude's. */
void intrinsic_suggest(Suggestion *suggestion);

/* `threadIdx` as a whole. */
Expr *intrinsic_special(Sema *s, SpecialKind kind, Span span);

/* If the member access `ast` is `threadIdx.x` or the like, its value; else NULL. */
Expr *intrinsic_special_member(Sema *s, const AstExpr *ast);

/* If `name` is `__func__`, its value; else NULL. */
Expr *intrinsic_function_name(Sema *s, const AstName *name);

/* Finishes `call`, an EXPR_BUILTIN whose arguments have been converted. The few rows that sema itself answers for
 * become nodes of another kind. */
Expr *intrinsic_call(Sema *s, Expr *call);

#endif
