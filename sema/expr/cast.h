/* Explicit conversions. */
#ifndef MINICU_SEMA_EXPR_CAST_H
#define MINICU_SEMA_EXPR_CAST_H

#include "sema/state.h"

/* `(type)e`, or the named cast that `style` says. */
Expr *cast_apply(Sema *s, Expr *e, const Type *type, AstCast style, Span span);

#endif
