/* What the files of the Driver API share. It is a thin layer over the runtime API, where NVIDIA has it the other way
 * round, so the two check the same mistakes and share their memory, streams and events. A function has this shape:
 *
 *     CUresult cuMemFree(CUdeviceptr address) {
 *         return IN_CONTEXT(cudaFree(pointer_to(address)));
 *     }
 *
 * The work gives a cudaError_t, whose numbers are CUresult's. Findings name the function that the program called. */
#ifndef MINICU_TOOLKIT_DRIVER_DRIVER_H
#define MINICU_TOOLKIT_DRIVER_DRIVER_H

#include "toolkit/cudart/cudart.h"
#include "toolkit/include/cuda.h"

/* What a function needs before it can work. */
typedef enum DriverNeed { NEEDS_NOTHING, NEEDS_INITIALIZATION, NEEDS_CONTEXT } DriverNeed;

#define DRIVER_CALL(need, work) driver_end(driver_begin(__func__, need) ? (work) : driver_refusal())
#define IN_DRIVER(work) DRIVER_CALL(NEEDS_INITIALIZATION, work)
#define IN_CONTEXT(work) DRIVER_CALL(NEEDS_CONTEXT, work)

/* ---- driver.c ---- */

/* These hold the runtime's lock between them. If the need is not met, driver_refusal() says so in CUDA's terms. */
bool driver_begin(const char *function, DriverNeed need);
cudaError_t driver_refusal(void);
CUresult driver_end(cudaError_t error);

/* The runtime that is locked. */
Runtime *driver_runtime(void);

/* Reports that the function in progress cannot do `what`, and gives the error for that. */
cudaError_t driver_unsupported(const char *what);

/* ---- context.c ---- */

/* The calling thread's context, or NULL. It may have been destroyed. */
CUcontext context_current(void);

/* cudaSuccess if `context` is a live one. */
cudaError_t context_check(CUcontext context);

/* Its device's number, or cudaInvalidDeviceId if it is not a live one. */
int context_device(CUcontext context);

/* The thread has used the runtime API on this device, which makes its primary context current unless another is. */
void context_follow_runtime(int device);

/* The current context owns the allocation at `address`, and frees it when it is destroyed. */
void context_own(MinicuAddress address);
void context_disown(MinicuAddress address);

/* That which owns the allocation, or else the primary one of `device`. */
CUcontext context_owner(MinicuAddress address, int device);

/* ---- module.c ---- */

/* The runtime API knows a kernel by its host stub's address, and this one by its own. */
struct CUfunc_st {
    Handle handle;
    CUmodule module;
    const MinicuKernelInfo *info;
};

/* cudaSuccess if `function` is a kernel of a module that is still loaded. */
cudaError_t module_check_function(CUfunction function);

/* ---- jit.c ---- */

/* The options that a program gives for compiling PTX, through which it also gets the logs. */
typedef struct JitOptions {
    unsigned count;
    const CUjit_option *keys;
    void **values;
} JitOptions;

/* Fills in the error log with `errors`, and the other outputs with nothing. */
void jit_answer(JitOptions options, const char *errors);

/* The contents of the file, with a NUL after them. */
cudaError_t jit_read_file(Arena *arena, const char *path, const char **image);

#endif
