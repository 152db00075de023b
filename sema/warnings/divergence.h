/* The warning for a barrier that only some threads of a block may reach. */
#ifndef MINICU_SEMA_WARNINGS_DIVERGENCE_H
#define MINICU_SEMA_WARNINGS_DIVERGENCE_H

#include "sema/state.h"

void divergence_check(Sema *s, Function *function);

#endif
