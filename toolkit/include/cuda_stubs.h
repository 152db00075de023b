/* What the host half of a .cu file calls once minicuc has rewritten it. Not for people to call. */
#ifndef MINICU_CUDA_STUBS_H
#define MINICU_CUDA_STUBS_H

#include "cuda_lambdas.h"
#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

struct __minicu_kernel {
    const void *stub;
    const char *name; /* in the PTX */
};

struct __minicu_source {
    const char *name, *text;
};

/* What a device link makes of the relocatable device code of several files. */
struct __minicu_linked {
    const char *ptx, *checked_ptx;
};

/* The device half of one .cu file. minicuc writes it in assembly, so every member is one 64-bit word.
 * PTX that has two versions is three strings in a row: an architecture such as "80", the PTX for that and later GPUs,
 * and the PTX for older ones. */
struct __minicu_image {
    const char *ptx;
    const char *checked_ptx; /* built with -G, for MINICU_CHECK */
    const struct __minicu_kernel *kernels;
    size_t kernel_count;
    const struct __minicu_source *sources;
    size_t source_count;
    /* These are there only if `ptx` is NULL, as it is under -rdc. */
    const struct __minicu_linked *linked;
    const char *id; /* which ends the PTX names of what is this file's own */
};

/* Called before main. `shadow` is the host's stand-in for the device variable `name`. */
void __minicu_add_image(const struct __minicu_image *embedded);
void __minicu_add_variable(const struct __minicu_image *image, const void *shadow, size_t bytes, const char *name);
void *__minicu_managed_address(const struct __minicu_image *image, size_t bytes, const char *name);

/* Called when the image's library is unloaded. */
void __minicu_remove_image(const struct __minicu_image *embedded);

/* Reports that this function of the Driver API is not supported, and returns the code for that. */
int __minicu_refuse(const char *function);

/* Says whether stream 0 is the calling thread's own from now on, and returns whether it was. */
int __minicu_use_thread_stream(int is_on);

/* k<<<g, b>>>(x) becomes (__minicu_begin_launch(file, line, g, b), k(x), __minicu_end_launch()), and the body of k
 * becomes a call of __minicu_launch. */
#ifdef __cplusplus
void __minicu_begin_launch(const char *file, int line, dim3 grid, dim3 block, size_t shared_bytes = 0,
                           cudaStream_t stream = 0);
#else
void __minicu_begin_launch(const char *file, int line, dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);
#endif
void __minicu_launch(const void *stub, void **arguments);
void __minicu_end_launch(void);

#ifdef __cplusplus
extern const struct __minicu_image __minicu_this_image __asm__("__minicu_this_image")
    __attribute__((visibility("hidden")));
}

/* A parameter's type as its function's type has it. In a template, GCC fails to drop the __restrict__ by itself. */
template <class T> struct __minicu_parameter {
    typedef T type;
};
template <class T> struct __minicu_parameter<T *__restrict__> : __minicu_parameter<T *> {};
template <class T> struct __minicu_parameter<T *const __restrict__> : __minicu_parameter<T *> {};
template <class T> struct __minicu_parameter<T *volatile __restrict__> : __minicu_parameter<T *> {};
template <class T> struct __minicu_parameter<T *const volatile __restrict__> : __minicu_parameter<T *> {};
template <class T> struct __minicu_parameter<T &__restrict__> : __minicu_parameter<T &> {};

/* The address of a stub's parameter. Its size and alignment go into the stub's assembly, where minicuc reads them. */
template <class T> struct __minicu_by_value {};
template <class T> struct __minicu_by_value<T &> {
    static_assert(sizeof(T) == 0, "a kernel whose parameter is a reference only by its template is not supported");
};
template <class Declared, size_t Alignment, class T>
__attribute__((always_inline)) inline void *__minicu_argument(T &parameter) {
    (void)sizeof(__minicu_by_value<Declared>);
    __asm__ __volatile__(".set __minicu_size, %c0" : : "i"(sizeof(T)));
    __asm__ __volatile__(".set __minicu_alignment, %c0" : : "i"(Alignment));
    return (void *)__builtin_addressof(parameter);
}
#endif

#endif
