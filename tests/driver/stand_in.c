/* A stand-in for NVIDIA's driver, to show what a healthy machine never does. Its memory is the host's, and it runs no
 * PTX. Like the real one, it refuses work without a current context, and keeps failing after a fault.
 *
 *     STAND_IN_GPUS=N        how many there are; each has its own compute capability, from STAND_IN_SM upwards
 *     STAND_IN_VERSION=N     the driver's
 *     STAND_IN_FAIL=NAME:N   that function returns N
 *     STAND_IN_KERNEL=...    `fault:N`, `endless`, or `store:INDEX:BITS` into the words of its first argument
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, INVALID_VALUE = 1, NOT_INITIALIZED = 3, NO_DEVICE = 100, INVALID_CONTEXT = 201, NOT_READY = 600 };

static bool is_initialized, is_running;
static int sticky_error, contexts[8];
static _Thread_local int *current_context;

static const char *after(const char *variable, const char *start) {
    const char *value = getenv(variable);
    return value && strncmp(value, start, strlen(start)) == 0 ? value + strlen(start) : NULL;
}

static int number(const char *text, int otherwise) {
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static int outcome(const char *function) {
    const char *rest = after("STAND_IN_FAIL", function);
    return !is_initialized ? NOT_INITIALIZED : rest && *rest == ':' ? number(rest + 1, 0) : SUCCESS;
}

static int outcome_in_context(const char *function) {
    return !current_context ? INVALID_CONTEXT : sticky_error ? sticky_error : outcome(function);
}

/* Defines a function that does `work` if it succeeds. */
#define FUNCTION(judge, name, parameters, work)                                                                        \
    int name parameters;                                                                                               \
    int name parameters {                                                                                              \
        int result = judge(#name);                                                                                     \
        if (result == SUCCESS)                                                                                         \
            (void)(work);                                                                                              \
        return result;                                                                                                 \
    }

static int initialize(const char *function) {
    is_initialized = true;
    return number(getenv("STAND_IN_GPUS"), 1) == 0 ? NO_DEVICE : outcome(function);
}

static int always(const char *function) {
    (void)function;
    return SUCCESS;
}

static const char *error_name(int code) {
    switch (code) {
    case 2: return "CUDA_ERROR_OUT_OF_MEMORY";
    case NO_DEVICE: return "CUDA_ERROR_NO_DEVICE";
    case 218: return "CUDA_ERROR_INVALID_PTX";
    case 700: return "CUDA_ERROR_ILLEGAL_ADDRESS";
    default: return "CUDA_ERROR_UNKNOWN";
    }
}

static int attribute(int which, int device) {
    static const int values[128] = {[1] = 1024,  [2] = 1024,  [3] = 1024, [4] = 64,  [5] = INT32_MAX, [6] = 65535,
                                    [7] = 65535, [8] = 49152, [14] = 512, [16] = 40, [51] = 32};
    int capability = number(getenv("STAND_IN_SM"), 75) + device;
    return which == 75 ? capability / 10 : which == 76 ? capability % 10 : values[which];
}

static void run_kernel(void **arguments) {
    const char *store = after("STAND_IN_KERNEL", "store:");
    if (store) {
        char *bits;
        long index = strtol(store, &bits, 10);
        (*(uint32_t **)arguments[0])[index] = (uint32_t)strtoul(bits + 1, NULL, 16);
    }
    is_running = after("STAND_IN_KERNEL", "endless");
    sticky_error = number(after("STAND_IN_KERNEL", "fault:"), SUCCESS);
}

static int query(const char *function) {
    return is_running ? NOT_READY : outcome_in_context(function);
}

int cuModuleLoadDataEx(void **module, const char *ptx, unsigned count, const int *options, void **values);
int cuModuleLoadDataEx(void **module, const char *ptx, unsigned count, const int *options, void **values) {
    int result = outcome_in_context("cuModuleLoadDataEx");
    for (; *ptx; ptx++)
        result = *ptx & 0x80 ? INVALID_VALUE : result;
    if (result != SUCCESS && count == 2 && options[0] == 5 && options[1] == 6)
        snprintf(values[0], (size_t)values[1], "ptxas application ptx input, line 12; error   : the stand-in's log");
    *module = contexts;
    return result;
}

// Most parameters are there only to be passed over.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
FUNCTION(initialize, cuInit, (unsigned flags), 0)
FUNCTION(always, cuDriverGetVersion, (int *version), *version = number(getenv("STAND_IN_VERSION"), 12080))
FUNCTION(always, cuGetErrorName, (int code, const char **name), *name = error_name(code))
FUNCTION(outcome, cuDeviceGetCount, (int *count), *count = number(getenv("STAND_IN_GPUS"), 1))
FUNCTION(outcome, cuDeviceGet, (int *device, int index), *device = index)
FUNCTION(outcome, cuDeviceGetName, (char *name, int size, int device),
         snprintf(name, (size_t)size, "Stand-in %c", 'A' + device))
FUNCTION(outcome, cuDeviceGetAttribute, (int *value, int which, int device), *value = attribute(which, device))
FUNCTION(outcome, cuDeviceTotalMem_v2, (size_t *size, int device), *size = (size_t)1 << 30)
FUNCTION(outcome, cuDevicePrimaryCtxRetain, (int **context, int device), *context = &contexts[device])
FUNCTION(outcome, cuCtxGetCurrent, (int **context), *context = current_context)
FUNCTION(outcome, cuCtxSetCurrent, (int *context), current_context = context)
FUNCTION(outcome_in_context, cuCtxSynchronize, (void), 0)
FUNCTION(outcome_in_context, cuModuleGetFunction, (void **kernel, void *module, const char *name), *kernel = module)
FUNCTION(outcome_in_context, cuFuncGetAttribute, (int *value, int which, void *kernel), *value = which == 0 ? 512 : 0)
FUNCTION(outcome_in_context, cuMemAlloc_v2, (void **address, size_t size), *address = calloc(1, size))
FUNCTION(outcome_in_context, cuMemAllocManaged, (void **address, size_t size, unsigned flags), *address = calloc(1, size))
FUNCTION(outcome_in_context, cuMemPrefetchAsync, (void *address, size_t size, int device, void *stream), 0)
FUNCTION(always, cuMemFree_v2, (void *address), (free(address), 0))
FUNCTION(outcome_in_context, cuMemcpyHtoD_v2, (void *to, const void *from, size_t size), memcpy(to, from, size))
FUNCTION(outcome_in_context, cuMemcpyDtoH_v2, (void *to, const void *from, size_t size), memcpy(to, from, size))
FUNCTION(query, cuStreamQuery, (void *stream), 0)
FUNCTION(outcome_in_context, cuStreamSynchronize, (void *stream), 0)
FUNCTION(outcome_in_context, cuEventCreate, (void **event, unsigned flags), *event = contexts)
FUNCTION(outcome_in_context, cuEventDestroy_v2, (void *event), 0)
FUNCTION(outcome_in_context, cuEventRecord, (void *event, void *stream), 0)
FUNCTION(outcome_in_context, cuEventElapsedTime, (float *time, void *start, void *end), *time = 0.25f)
#ifndef WITHOUT_LAUNCH
FUNCTION(outcome_in_context, cuLaunchKernel,
         (void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
          unsigned block_z, unsigned shared, void *stream, void **arguments, void **extra), (run_kernel(arguments), 0))
#else
FUNCTION(outcome_in_context, cuLaunch, (void **arguments), (run_kernel(arguments), 0))
#endif
// clang-format on
// NOLINTEND(misc-unused-parameters)
