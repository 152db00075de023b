/* Relocatable device code: the device half of a file that was compiled with -dc, as it waits in the object file for
 * the device link. It is LLVM bitcode that has not been optimised, so that calls between files can still be inlined.
 *
 * It lies in a section that the host's linker drops, and starts with a mark. To find it is to search a file's bytes
 * for that, which works alike for an object and for an archive of them, with no reader for either format. */
#ifndef MINICU_DRIVER_MINICUC_HOST_RELOCATABLE_H
#define MINICU_DRIVER_MINICUC_HOST_RELOCATABLE_H

#include "driver/minicuc/host/versions.h"

typedef struct Relocatable {
    const char *id; // tells the file from every other; see relocatable_id()
    const char *source_path;
    CodegenOptions options; // only those that matter after lowering are kept
    Versions bitcode;       // empty in the note that a device link leaves.
} Relocatable;

typedef VEC(Relocatable) Relocatables;

/* Hexadecimal digits that depend on the source's path, the output's, and the macros. */
const char *relocatable_id(Arena *arena, const Options *options, const Input *input);

/* The assembler's name of the `struct __minicu_linked` that a device link will define for the file with this id. */
const char *relocatable_symbol(Arena *arena, const char *id);

/* Adds `code` to `assembly`, by way of a file in the scratch folder. */
ExitCode relocatable_add_to_assembly(Session *session, const Relocatable *code, Text *assembly);

/* Adds to `found` all that the file at `path` holds. */
ExitCode relocatable_find(Session *session, const char *path, Relocatables *found);

#endif
