/* What a kernel does with the memory behind each of its pointers, worked out from the typed tree, so that the answer
 * is the same at every level of optimisation. It errs on the side of more use. */
#ifndef MINICU_CODEGEN_PTX_ACCESS_H
#define MINICU_CODEGEN_PTX_ACCESS_H

#include "sema/program.h"

typedef enum BufferAccess {
    BUFFER_UNUSED,
    BUFFER_READ,
    BUFFER_WRITE,
    BUFFER_ACCUMULATE, // updated in place, by `+=` and its kin or by atomics, and otherwise at most written
    BUFFER_READ_WRITE,
} BufferAccess;

/* A set of the places that a pointer may have come from: a bit for each of the first parameters, and two more. */
typedef uint64_t Origins;
enum { ACCESS_TRACKED_PARAMETERS = 62 };

/* Of one function, with all that it calls. */
typedef struct AccessSummary {
    Origins read, written, accumulated;
    Origins returned;
    bool communicates; // it has atomic or volatile accesses, by which it may hear from another running kernel
} AccessSummary;

/* A summary for each function, by Function.index. */
const AccessSummary *access_analyze(Arena *arena, const Program *program);

BufferAccess access_of_parameter(const AccessSummary *summary, size_t index);

/* Whether it uses a pointer that is neither a parameter nor a variable's address: one from memory, say. */
bool access_has_foreign_pointers(const AccessSummary *summary);

/* Whether it may change a `__device__` or `__managed__` variable. */
bool access_writes_variables(const AccessSummary *summary);

#endif
