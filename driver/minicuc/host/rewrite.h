/* Turns the host half of a CUDA file into plain C++, by editing its tokens.
 *
 *     __global__ void k(int *a) { ... }    a stub, whose body hands its arguments to the runtime
 *     __device__ int f() { ... }           an empty shell, which host code may not call
 *     __constant__ float table[9];         a stand-in, whose address names the variable to the runtime
 *     k<<<g, b>>>(x)                       three calls; see cuda_stubs.h
 *     cudaFree(p)                          (__minicu_at("a.cu", 12), cudaFree(p)), for the line of a finding
 */
#ifndef MINICU_DRIVER_MINICUC_HOST_REWRITE_H
#define MINICU_DRIVER_MINICUC_HOST_REWRITE_H

#include "driver/minicuc/host/declarator.h"

/* The assembler's names under which a stub leaves its number, and each parameter's size and alignment. */
#define STUB_MARK "__minicu_stub"
#define STUB_SIZE_MARK "__minicu_size"
#define STUB_ALIGNMENT_MARK "__minicu_alignment"

/* The definition of a kernel, or of a template of kernels. */
typedef struct HostKernel {
    const char *qualified_name; // "ns::k"
    const HostToken *place;
    bool is_template;
} HostKernel;

typedef struct HostError {
    const HostToken *place;
    const char *message;
    bool is_unsupported; // nvcc would accept it
} HostError;

typedef struct Rewrite {
    HostUnit *unit;
    VEC(HostKernel) kernels; // a stub's number is its index here
    VEC(HostError) errors;
    bool has_kernel_templates;
    bool is_cuda;
    Map kernel_names;     // -> the token of its first declaration
    Map extern_variables; // device variables that were declared `extern`, by qualified name
} Rewrite;

/* Edits `unit`. Code that it cannot make sense of is left as it is, for the compilers to report. In a plain C++
 * file, without `is_cuda`, only calls of the API are touched. */
Rewrite *rewrite_unit(HostUnit *unit, bool is_cuda);

/* After the host compiler has failed with `messages`: adds an error if that was for want of a MissingFeature. */
void rewrite_blame_missing_feature(Rewrite *r, const char *messages);

/* The rest is for the rewriter's own files. `scope` is the enclosing namespaces: "" or "a::b::". */

void rewrite_error(Rewrite *r, size_t token, bool is_unsupported, const char *format, ...) PRINTF_LIKE(4, 5);

/* stub.c */
void rewrite_kernel(Rewrite *r, const Declaration *kernel, const char *scope);

/* calls.c: launches and calls of the API, once the device code is gone. */
void rewrite_calls(Rewrite *r);

#endif
