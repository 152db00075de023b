/* Joins a program's halves in the host compiler's assembly: reads which stubs it made, and adds the device half as
 * data (`struct __minicu_image` in cuda_stubs.h). Assembly is text, and names a static function as easily as any other,
 * so this needs no reader or writer of object files. */
#ifndef MINICU_DRIVER_MINICUC_HOST_IMAGE_H
#define MINICU_DRIVER_MINICUC_HOST_IMAGE_H

#include "driver/minicuc/host/rewriter/rewrite.h"
#include "driver/minicuc/host/sources.h"
#include "driver/minicuc/host/versions.h"
#include "sema/program.h"

typedef struct Layout {
    uint64_t size, alignment;
} Layout;

typedef struct Stub {
    const char *symbol;
    const HostKernel *kernel;
    const HostPlace *place; // for errors: the kernel's, or if that is a library's, the user's call
    VEC(Layout) parameters;
    const Function *function; // on the device, once matched
} Stub;

typedef VEC(Stub) Stubs;

Stubs image_read_stubs(const Rewrite *rewrite, const char *assembly);

/* For each stub of a template, a line such as `template __global__ void k<float, 16>(float *);`, at the
 * stub's place. These are for the device half to compile. An argument that has no name there is an error in
 * `rewrite`. */
const char *image_instantiations(Rewrite *rewrite, const Stubs *stubs);

/* Finds each stub's kernel in `program`, which was given those instantiations. Reports an error in `c` where the
 * halves disagree on a parameter, and one in `rewrite` where the device half has no such kernel. */
void image_match(Compilation *c, const Program *program, Rewrite *rewrite, Stubs *stubs);

typedef struct Image {
    const char *relocatable_id; // or NULL
    Versions versions;          // relocatable.h puts them elsewhere if they are bitcode
    Stubs stubs;
    UserSources sources;
} Image;

void image_add_to_assembly(const Image *image, Text *assembly);

/* Under the labels `__minicu_ptx_0`, and `__minicu_ptx_1` for the checked code. */
void image_add_ptx(Text *assembly, const Versions *versions);

/* A string in the assembler's quotes; and one with a NUL, as data under the label `__minicu_LABEL_NUMBER`. */
void image_add_quoted(Text *assembly, const char *string);
void image_add_string(Text *assembly, const char *label, size_t number, const char *string);

#endif
