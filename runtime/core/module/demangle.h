/* The source's names for the mangled ones in PTX that has no signature comments. */
#ifndef MINICU_RUNTIME_CORE_MODULE_DEMANGLE_H
#define MINICU_RUNTIME_CORE_MODULE_DEMANGLE_H

#include "support/arena.h"

/* "_ZN2ns6matmulILi16EEEvPf" gives "ns::matmul<16>", with no parameters. Template arguments other than numbers and
 * plain types are left out. Anything else gives `name` itself. */
const char *demangle(Arena *arena, const char *name);

#endif
