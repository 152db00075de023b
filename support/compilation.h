/* The state that all stages of one compilation share. */
#ifndef MINICU_SUPPORT_COMPILATION_H
#define MINICU_SUPPORT_COMPILATION_H

#include "support/arena.h"
#include "support/diag.h"
#include "support/map.h"
#include "support/source.h"

#include <string.h>

struct Compilation {
    Arena arena;                // everything that lives as long as the compilation
    Map names;                  // every identifier, once
    Map types;                  // every type, once (sema/type.c)
    unsigned arch;              // of the GPU that the code is for: 75 for sm_75
    bool is_cxx20;              // or later
    bool has_unsigned_char;     // plain `char` is, as on ARM
    bool knows_host_library;    // the host's half uses libstdc++, as sema/prelude/std_host.cuh describes it
    bool is_device_by_default;  // NVRTC's option: a function with no execution space is __device__
    bool may_name_kernels;      // for NVRTC's name expressions: an initializer may take a kernel's address
    const char *relocatable_id; // under -rdc, what tells this file's own symbols from other files'; otherwise NULL
    Sources sources;
    Diagnostics diagnostics;
};

/* Names are interned: two are the same name only if they are the same pointer. */
static inline const char *compilation_intern(Compilation *c, const char *name) {
    return map_intern(&c->arena, &c->names, name, strlen(name));
}

#endif
