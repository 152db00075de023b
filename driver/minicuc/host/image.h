/* Joins a program's halves in the host compiler's assembly: reads which stubs it made, and adds the device half as
 * data (`struct __minicu_image` in cuda_stubs.h). Assembly is text, and names a static function as easily as any other,
 * so this needs no reader or writer of object files. */
#ifndef MINICU_DRIVER_MINICUC_HOST_IMAGE_H
#define MINICU_DRIVER_MINICUC_HOST_IMAGE_H

#include "driver/minicuc/host/rewrite.h"
#include "driver/minicuc/host/sources.h"
#include "sema/program.h"

typedef struct Layout {
    uint64_t size, alignment;
} Layout;

typedef struct Stub {
    const char *symbol;
    const HostKernel *kernel;
    VEC(Layout) parameters;
    const Function *function; // on the device, once matched
} Stub;

typedef VEC(Stub) Stubs;

Stubs image_read_stubs(const Rewrite *rewrite, const char *assembly);

/* For each stub of a template, a line such as `template __global__ void k<float, 16>(float *);`, placed at the
 * template's definition. These are for the device half to compile. */
const char *image_instantiations(Arena *arena, const Stubs *stubs);

/* Finds each stub's kernel in `program`, which was given those instantiations. Reports an error in `c` where the
 * halves disagree on a parameter, and one in `rewrite` where the device half has no such kernel. */
void image_match(Compilation *c, const Program *program, Rewrite *rewrite, Stubs *stubs);

typedef struct Image {
    Text ptx, checked_ptx;
    Stubs stubs;
    UserSources sources;
} Image;

void image_add_to_assembly(const Image *image, Text *assembly);

#endif
