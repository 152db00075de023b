/* minicuc puts a call of this before each call of either API, so that a finding can name its line. */
#ifndef MINICU_CUDA_PLACE_H
#define MINICU_CUDA_PLACE_H

#ifdef __cplusplus
extern "C" {
#endif

void __minicu_at(const char *file, int line);

/* Between these, a call that has no place of its own takes this one. The outermost pair counts. */
void __minicu_enter_library(const char *file, int line);
void __minicu_leave_library(void);

#ifdef __cplusplus
}

/* And one of these before each call of a library, such as thrust::sort. It lives to the end of the expression. */
struct __minicu_library_call {
    /* A real call leaves the user's line in optimised assembly too, where minicuc looks for it. */
    __attribute__((noinline)) __minicu_library_call(const char *file, int line) {
        __minicu_enter_library(file, line);
    }
    ~__minicu_library_call() {
        __minicu_leave_library();
    }
};
#endif

#endif
