/* What the host half of a .cu file calls once minicuc has rewritten it. Not for people to call. */
#ifndef MINICU_CUDA_STUBS_H
#define MINICU_CUDA_STUBS_H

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

/* The device half of one .cu file. minicuc writes it in assembly, so every member is one 64-bit word. */
struct __minicu_image {
    const char *ptx;
    const char *checked_ptx; /* built with -G, for MINICU_CHECK */
    const struct __minicu_kernel *kernels;
    size_t kernel_count;
    const struct __minicu_source *sources;
    size_t source_count;
};

/* Called before main. `shadow` is the host's stand-in for the device variable `name`. */
void __minicu_add_image(const struct __minicu_image *embedded);
void __minicu_add_variable(const struct __minicu_image *image, const void *shadow, size_t bytes, const char *name);
void *__minicu_managed_address(const struct __minicu_image *image, size_t bytes, const char *name);

/* Says where the next call of the runtime API stands. */
void __minicu_at(const char *file, int line);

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
#endif

#endif
