/* Turns the host half of a CUDA file into plain C++, by editing its tokens. The compiler's own splitter finds the
 * declarations, so the two halves agree on where device code starts and ends.
 *
 *     __global__ void k(int *a) { ... }    a stub, whose body hands its arguments to the runtime
 *     __device__ int f() { ... }           an empty shell, which host code may not call
 *     __constant__ float table[9];         a stand-in, whose address names the variable to the runtime
 *     [=] __device__ (int i) { ... }       a closure whose type tells the device half what it captures
 *     k<<<g, b>>>(x)                       three calls; see cuda_stubs.h
 *     cudaFree(p)                          (__minicu_at("a.cu", 12), cudaFree(p)), for the line of a finding
 *     thrust::sort(a, b)                   likewise, but the line lasts for all that the library does
 */
#ifndef MINICU_DRIVER_MINICUC_HOST_REWRITER_REWRITE_H
#define MINICU_DRIVER_MINICUC_HOST_REWRITER_REWRITE_H

#include "driver/minicuc/host/rewriter/edit.h"
#include "parser/pieces/split.h"

/* The assembler's names under which a stub leaves its number, and each parameter's size and alignment.
 * cuda_stubs.h writes the last two. */
#define STUB_MARK "__minicu_stub"
#define STUB_SIZE_MARK "__minicu_size"
#define STUB_ALIGNMENT_MARK "__minicu_alignment"

/* The definition of a kernel, or of a template of kernels. */
typedef struct HostKernel {
    const char *qualified_name; // "ns::k"
    const HostPlace *place;
    bool is_template;
} HostKernel;

typedef struct HostError {
    const HostPlace *place;
    const char *message;
    bool is_unsupported; // nvcc would accept it
} HostError;

typedef struct Rewrite {
    HostUnit *unit;
    VEC(HostKernel) kernels; // a stub's number is its index here
    VEC(HostError) errors;
    VEC(const HostPlace *) comma_shapes; // see shapes.c
    size_t lambda_count;
    bool has_kernel_templates;
    bool is_cuda;
    bool is_relocatable;   // -rdc: a device variable may be shared with other files
    Map kernel_names;      // unqualified
    Map library_functions; // those for host code, by qualified name: "thrust::sort", "cub::DeviceScan::ExclusiveSum"
    Map extern_variables;  // device variables that were declared `extern`, by qualified name
} Rewrite;

/* Edits `unit`. Code that it cannot make sense of is left as it is, for the compilers to report. In a plain C++
 * file, without `is_cuda`, only calls of the API are touched. */
Rewrite *rewrite_unit(HostUnit *unit, bool is_cuda, bool is_relocatable);

/* After the host compiler has failed with `messages`: adds an error if that was for want of a name of CUDA's. */
void rewrite_blame_missing_feature(Rewrite *r, const char *messages);

void rewrite_error(Rewrite *r, const HostPlace *place, bool is_unsupported, const char *format, ...) PRINTF_LIKE(4, 5);

/* The rest is for the rewriter's own files. `scope` is the enclosing namespaces: "" or "a::b::". */

static inline const HostPlace *rewrite_place(const Rewrite *r, const Token *token) {
    return &unit_notes(r->unit, token)->place;
}

/* Puts `statements` in place of all that is between the braces of the function's body. */
void rewrite_body(Rewrite *r, const Piece *function, const char *statements);

/* A word that ends an expression or a type: after it, `f(` declares f, and `::` or `(` continue it. */
bool rewrite_is_operand_word(const Token *token);

/* `"a.cu", 12`: where the token is, as two arguments for the runtime. */
const char *rewrite_spell_place(const Rewrite *r, const Token *token);

/* device.c */
void rewrite_device_function(Rewrite *r, const Piece *function);
void rewrite_device_variables(Rewrite *r, const Piece *declaration, const char *scope);

/* lambda.c: those in `piece`, which is one of `file`. */
void rewrite_lambdas(Rewrite *r, PieceVec file, const Piece *piece);

/* stub.c */
void rewrite_kernel(Rewrite *r, const Piece *kernel, const char *scope);

/* These look at the host code that is left once the device code is gone. */

/* calls.c: launches, and calls of the API. */
void rewrite_calls(Rewrite *r);

/* shapes.c: `(16, 16)` where a dim3 is meant. */
void rewrite_find_comma_shapes(Rewrite *r);

/* mistakes.c: what the host compiler would let by, or explain badly. */
void rewrite_report_mistakes(Rewrite *r);

#endif
