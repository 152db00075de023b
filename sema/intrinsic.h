/* The names that exist without any declaration: threadIdx and its kin, printf, and the builtin table's rows. */
#ifndef MINICU_SEMA_INTRINSIC_H
#define MINICU_SEMA_INTRINSIC_H

#include "sema/scope.h"
#include "support/text.h"

typedef struct Intrinsic Intrinsic;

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

/* What replaces `call`, whose arguments have been converted. */
Expr *intrinsic_call(Sema *s, const Intrinsic *intrinsic, Expr *call);

#endif
