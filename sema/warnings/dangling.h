/* The warning of a function that hands back the address of one of its own locals. */
#ifndef MINICU_SEMA_WARNINGS_DANGLING_H
#define MINICU_SEMA_WARNINGS_DANGLING_H

#include "sema/state.h"

void dangling_check(Sema *s, const Function *function);

#endif
