/* The warning for a printf format that does not fit its arguments. */
#ifndef MINICU_SEMA_WARNINGS_FORMAT_H
#define MINICU_SEMA_WARNINGS_FORMAT_H

#include "sema/state.h"

/* Gives at most one warning, and none unless the format is a string literal. */
void format_check(Sema *s, const Expr *call);

#endif
