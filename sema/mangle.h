/* The names that functions and variables have in the PTX. */
#ifndef MINICU_SEMA_MANGLE_H
#define MINICU_SEMA_MANGLE_H

#include "sema/state.h"

/* Sets `link_name` throughout `s->program`. */
void mangle_program(Sema *s);

#endif
