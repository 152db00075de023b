/* The temporaries of one full-expression. */
#ifndef MINICU_SEMA_CXX_OBJECT_TEMPORARY_H
#define MINICU_SEMA_CXX_OBJECT_TEMPORARY_H

#include "sema/state.h"

/* Each gives a copy of `e` that destroys its temporaries when it is done. `e` stays as it is, as it may be shared. */
Expr *temporary_end_value(Sema *s, const Expr *e);
Expr *temporary_end_discarded(Sema *s, const Expr *e);

/* The same for a variable's initializer, but a temporary that a reference is bound to lives as long as the variable.
 * `*extended` destroys those, and is NULL if there are none. */
Expr *temporary_end_initializer(Sema *s, const Expr *e, Expr **extended);

/* Evaluates `e`, and then `cleanup`. */
Expr *temporary_clean_up_after(Sema *s, Expr *e, Expr *cleanup);

#endif
