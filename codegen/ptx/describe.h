/* The JSON of docs/ptx-metadata.md, from the typed tree. */
#ifndef MINICU_CODEGEN_PTX_DESCRIBE_H
#define MINICU_CODEGEN_PTX_DESCRIBE_H

#include "codegen/generator.h"

/* Start with `Describer describer = {.g = g};`. */
typedef struct Describer {
    Generator *g;
    Text *out;                   // the object in hand
    VEC(const Record *) records; // those that some object has named; a struct's id is its position
    Map ids;                     // a `size_t` for each of them
} Describer;

/* These have no "name", which is known for certain only when the PTX is written. */
const char *describe_kernel(Describer *w, const Function *kernel);
const char *describe_variable(Describer *w, const Variable *variable);

/* One of `records`, which may grow as its fields name more. */
const char *describe_record(Describer *w, size_t id);

#endif
