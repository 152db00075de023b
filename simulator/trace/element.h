/* From what --watch names, such as `c[17]`, `bodies[2].x` or `tile[3][4]@1`, to bytes of memory. */
#ifndef MINICU_SIMULATOR_TRACE_ELEMENT_H
#define MINICU_SIMULATOR_TRACE_ELEMENT_H

#include "simulator/cpu/events.h"
#include "support/vec.h"

/* One element of the option `watch`. */
typedef struct ElementPath {
    const char *text;    // without the block
    const char *unknown; // what to say if no launch has it
    bool has_block;
    uint32_t block[3];
} ElementPath;

typedef struct Element {
    Allocation *allocation;      // that holds it, or else
    const PtxVariable *variable; // the shared variable
    uint64_t offset, size;
    const MinicuType *type; // NULL if it is not known
} Element;

typedef VEC(ElementPath) ElementPaths;
typedef VEC(Allocation *) Allocations;

/* Takes a buffer that is being freed out of the list. */
void element_forget_buffer(Allocations *buffers, const Allocation *allocation);

/* Cuts the option at its semicolons. */
ElementPaths element_paths(Arena *arena, const char *option);

/* What the path means in this launch: a parameter, by name or position, or else a variable, or else one of `buffers`
 * by its label. If it is none, the element is empty. If it is one but the rest does not fit, `*problem` says why. */
Element element_find(Arena *arena, const CpuLaunchEvent *launch, const Allocations *buffers, const char *path,
                     const char **problem);

#endif
