/* The names that functions and variables have in the PTX. */
#ifndef MINICU_SEMA_NAMES_MANGLE_H
#define MINICU_SEMA_NAMES_MANGLE_H

#include "sema/state.h"

/* Sets `link_name` throughout `s->program`. */
void mangle_program(Sema *s);

/* The name that `kernel` will have, unless another takes it first. */
const char *mangle_kernel(Sema *s, const Function *kernel);

#endif
