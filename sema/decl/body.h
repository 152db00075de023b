/* Checking a function's body. */
#ifndef MINICU_SEMA_DECL_BODY_H
#define MINICU_SEMA_DECL_BODY_H

#include "sema/state.h"

/* Checks the body of `function`, once, wherever sema stands. Returns whether it has a good one. A function that has
 * no definition yet is not reported. */
bool body_check(Sema *s, Function *function);

/* Checks the bodies in `s->waiting`. */
void body_check_waiting(Sema *s);

/* A new local variable of the current function, which no scope knows of. */
Variable *body_add_local(Sema *s, const char *name, const Type *type, Span span);

#endif
