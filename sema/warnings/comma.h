/* The warning of `dim3 block = (16, 16);`, which is a comma expression, and so a block of 16 by 1. */
#ifndef MINICU_SEMA_WARNINGS_COMMA_H
#define MINICU_SEMA_WARNINGS_COMMA_H

#include "sema/state.h"

void comma_check(Sema *s, const Function *function);

#endif
