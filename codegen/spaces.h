/* Writes that their address space does not allow: an atomic on local memory, and any write to constant memory. */
#ifndef MINICU_CODEGEN_SPACES_H
#define MINICU_CODEGEN_SPACES_H

#include "codegen/generator.h"

/* Makes each such write go through a generic address, where it faults if a thread reaches it, as in nvcc's build.
 * It runs after the last pass. */
void spaces_hide_forbidden_writes(Generator *g);

#endif
