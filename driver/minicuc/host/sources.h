/* The user's own files in a host unit: their text, and what the device half must know to read them as the host
 * compiler did. */
#ifndef MINICU_DRIVER_MINICUC_HOST_SOURCES_H
#define MINICU_DRIVER_MINICUC_HOST_SOURCES_H

#include "driver/minicuc/host/rewriter/unit.h"
#include "driver/minicuc/options.h"

typedef struct UserSource {
    const char *path;
    const char *text; // normalized
    bool is_utf16;    // on disk
} UserSource;

typedef VEC(UserSource) UserSources;

/* `text` is NULL if the file cannot be read. */
UserSource sources_read_one(Arena *arena, const char *path);

/* Each of the user's files that the unit names, and that can be read. */
UserSources sources_read(const HostUnit *unit);

/* Directives for minicu's preprocessor, which skips system headers. They define the macros of those headers and of
 * the host compiler that the sources mention, and undefine the names that they test and the host lacked. With them,
 * both halves decide every conditional alike, but for those on __CUDA_ARCH__. */
const char *sources_system_macros(const HostUnit *unit, const UserSources *sources);

/* The folders in which the host compiler found system headers, for `__has_include`. */
Words sources_system_folders(const HostUnit *unit);

#endif
