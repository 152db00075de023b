/* The state that all stages of one compilation share. */
#ifndef MINICU_SUPPORT_COMPILATION_H
#define MINICU_SUPPORT_COMPILATION_H

#include "support/arena.h"
#include "support/diag.h"
#include "support/map.h"
#include "support/source.h"

#include <string.h>

struct Compilation {
    Arena arena;   // everything that lives as long as the compilation
    Map names;     // every identifier, once
    unsigned arch; // of the GPU that the code is for: 75 for sm_75
    Sources sources;
    Diagnostics diagnostics;
};

/* Names are interned: two are the same name only if they are the same pointer. */
static inline const char *compilation_intern(Compilation *c, const char *name) {
    return map_intern(&c->arena, &c->names, name, strlen(name));
}

#endif
