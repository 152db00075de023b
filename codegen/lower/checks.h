/* What -G adds: subscript checks, and guards that keep each access as the source has it.
 * Without -G, none of these does anything. */
#ifndef MINICU_CODEGEN_LOWER_CHECKS_H
#define MINICU_CODEGEN_LOWER_CHECKS_H

#include "codegen/generator.h"

/* Declares what a failed check calls, before any function is lowered. */
void checks_begin(Generator *g);

/* Holds the 64-bit `index` against the array's bound, if that is known. */
void checks_subscript(Generator *g, Subscript subscript, LLVMValueRef index, bool is_write);

/* Stops a local array from being moved into registers, where the checker could not see it. */
void checks_keep_in_memory(Generator *g, const Variable *array, LLVMValueRef slot);

/* Makes a `.local` variable of each such array, once calls are inlined. */
void checks_separate_arrays(Generator *g);

/* Stops the back end from merging, moving or removing any load or store that the module now has. */
void checks_guard_accesses(Generator *g);

#endif
