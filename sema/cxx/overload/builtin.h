/* The built-in operators as candidates of overload resolution. */
#ifndef MINICU_SEMA_CXX_OVERLOAD_BUILTIN_H
#define MINICU_SEMA_CXX_OVERLOAD_BUILTIN_H

#include "sema/cxx/overload/internal.h"

/* Adds the forms of the operator `spelling` that are viable for the call's one or two operands. */
void builtin_add_candidates(Sema *s, const Call *call, const char *spelling, Resolution *r);

/* Whether `spelling` is `=`, `+=` or one of their kin. */
bool builtin_is_assignment(const char *spelling);

#endif
