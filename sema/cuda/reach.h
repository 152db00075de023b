/* Gathering the program: the kernels, and all that they reach. */
#ifndef MINICU_SEMA_CUDA_REACH_H
#define MINICU_SEMA_CUDA_REACH_H

#include "sema/state.h"

/* Fills in `s->program`. Checks the bodies that only now turn out to be needed, and the limits on memory. */
void reach_program(Sema *s);

#endif
