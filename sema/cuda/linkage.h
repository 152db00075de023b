/* Linkage: which functions and variables one file shares with others, when it is compiled as relocatable device code.
 * Otherwise a file's device code stands alone, and nothing here has any effect. */
#ifndef MINICU_SEMA_CUDA_LINKAGE_H
#define MINICU_SEMA_CUDA_LINKAGE_H

#include "sema/decl/declarator.h"

/* What the first declaration of a variable outside functions gives it. It becomes imported if no definition follows. */
Linkage linkage_of_variable(Sema *s, const Specifiers *specifiers, Declared declared);

/* Likewise, once all of the function's declarations have been seen. */
Linkage linkage_of_function(Sema *s, const Function *function);

/* For a function that is used and not defined. If another file may define it, gives it parameters, and returns true. */
bool linkage_import(Sema *s, Function *function);

#endif
