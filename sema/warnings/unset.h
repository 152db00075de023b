/* The warning for a local variable that is read before anything sets it. */
#ifndef MINICU_SEMA_WARNINGS_UNSET_H
#define MINICU_SEMA_WARNINGS_UNSET_H

#include "sema/state.h"

void unset_check(Sema *s, const Function *function);

#endif
