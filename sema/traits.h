/* The few class templates of the standard library that sema knows by heart: numeric_limits, is_same and the like. */
#ifndef MINICU_SEMA_TRAITS_H
#define MINICU_SEMA_TRAITS_H

#include "sema/scope.h"

/* If `part` names one of them, sets `*result` to what it stands for, which may be poison, and returns true. */
bool traits_apply(Sema *s, const AstNamePart *part, Symbol *result);

#endif
