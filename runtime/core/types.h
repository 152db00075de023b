/* The types that have no parts, under the names that the PTX's comments and minicurun's TYPE use. */
#ifndef MINICU_RUNTIME_CORE_TYPES_H
#define MINICU_RUNTIME_CORE_TYPES_H

#include "runtime/include/minicu.h"

/* Spelled as its short name, such as "f32". `kind` is not POINTER, ARRAY or STRUCT. */
const MinicuType *types_scalar(MinicuTypeKind kind);

/* By that name; NULL if there is none. */
const MinicuType *types_scalar_named(const char *name);

#endif
