/* The values of -arch and -gencode. */
#ifndef MINICU_DRIVER_MINICUC_ARCHITECTURE_H
#define MINICU_DRIVER_MINICUC_ARCHITECTURE_H

#include "support/arena.h"

/* 75 for "sm_75" or "compute_75", which a letter or a comma may follow; 0 for anything else. */
unsigned architecture_parse(const char *name);

/* That of this machine's first GPU; 0 if there is none. It asks the minicurun beside this program, since the compiler
 * itself never loads the driver. */
unsigned architecture_of_this_machine(Arena *arena);

#endif
