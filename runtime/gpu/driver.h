/* The part of the CUDA Driver API that minicu calls, declared from NVIDIA's documentation. */
#ifndef MINICU_RUNTIME_GPU_DRIVER_H
#define MINICU_RUNTIME_GPU_DRIVER_H

#include "runtime/gpu/gpu.h"

#include <stdatomic.h>

/* The driver's handles are pointers to what only it knows. So core's DeviceModule, DeviceKernel, DeviceStream and
 * DeviceEvent serve as they are for its CUmodule, CUfunction, CUstream and CUevent. */
typedef struct CuContext CuContext;
typedef uint64_t CuAddress;
typedef int CuResult;

enum {
    CU_SUCCESS = 0,
    CU_INVALID_VALUE = 1,
    CU_OUT_OF_MEMORY = 2,
    CU_STUB_LIBRARY = 34,
    CU_NO_DEVICE = 100,
    CU_NO_BINARY_FOR_GPU = 209,
    CU_INVALID_PTX = 218,
    CU_UNSUPPORTED_PTX_VERSION = 222,
    CU_NOT_READY = 600,
    CU_ILLEGAL_ADDRESS = 700,
    CU_LAUNCH_TIMEOUT = 702,
    CU_ASSERT = 710,
    CU_HARDWARE_STACK_ERROR = 714,
    CU_ILLEGAL_INSTRUCTION = 715,
    CU_MISALIGNED_ADDRESS = 716,
    CU_INVALID_ADDRESS_SPACE = 717,
    CU_INVALID_PC = 718,
    CU_LAUNCH_FAILED = 719,
    CU_MISSING_FUNCTION = -1, // ours: the library lacks the function
};

typedef enum CuMemoryType { CU_MEMORY_HOST = 1, CU_MEMORY_DEVICE = 2 } CuMemoryType;

typedef struct CuCopySide {
    size_t x, y;
    CuMemoryType type;
    void *host;
    CuAddress device;
    void *array;
    size_t pitch;
} CuCopySide;

typedef struct CuCopy2D {
    CuCopySide from, to;
    size_t width, height;
} CuCopy2D;

typedef struct CuResourceSpec {
    enum { CU_RESOURCE_LINEAR = 2, CU_RESOURCE_PITCHED = 3 } type;
    CuAddress address;
    int format;
    unsigned channels;
    size_t width; // in bytes if linear, else in texels
    size_t height, pitch;
    int reserved[24];
} CuResourceSpec;

typedef struct CuTextureSpec {
    int address_mode[3];
    int filter_mode;
    unsigned flags;
    int mipmap_settings[5];
    float border[4];
    int reserved[12];
} CuTextureSpec;

_Static_assert(sizeof(CuCopy2D) == 128 && sizeof(CuResourceSpec) == 144 && sizeof(CuTextureSpec) == 104,
               "the driver reads these structs");

/* Each function's exact symbol, whether a GPU is of no use without it, and its parameters. A name without `_v2` may
 * exist too, but is the old 32-bit form. */
#define DRIVER_FUNCTIONS(X)                                                                                            \
    X(cuInit, true, (unsigned flags))                                                                                  \
    X(cuDriverGetVersion, false, (int *version))                                                                       \
    X(cuGetErrorName, false, (CuResult result, const char **name))                                                     \
    X(cuGetErrorString, false, (CuResult result, const char **text))                                                   \
    X(cuDeviceGetCount, true, (int *count))                                                                            \
    X(cuDeviceGet, true, (int *device, int index))                                                                     \
    X(cuDeviceGetName, true, (char *name, int size, int device))                                                       \
    X(cuDeviceGetAttribute, true, (int *value, int attribute, int device))                                             \
    X(cuDeviceTotalMem_v2, true, (size_t *size, int device))                                                           \
    X(cuDevicePrimaryCtxRetain, true, (CuContext * *context, int device))                                              \
    X(cuDevicePrimaryCtxRelease_v2, false, (int device))                                                               \
    X(cuCtxGetCurrent, false, (CuContext * *context))                                                                  \
    X(cuCtxSetCurrent, true, (CuContext * context))                                                                    \
    X(cuCtxSynchronize, true, (void))                                                                                  \
    X(cuCtxGetLimit, false, (size_t *bytes, int limit))                                                                \
    X(cuCtxSetLimit, false, (int limit, size_t bytes))                                                                 \
    X(cuCtxEnablePeerAccess, false, (CuContext * peer, unsigned flags))                                                \
    X(cuModuleLoadDataEx, true,                                                                                        \
      (DeviceModule * *module, const void *ptx, unsigned count, int *options, void **values))                          \
    X(cuModuleUnload, false, (DeviceModule * module))                                                                  \
    X(cuModuleGetFunction, true, (DeviceKernel * *kernel, DeviceModule * module, const char *name))                    \
    X(cuModuleGetGlobal_v2, false, (CuAddress * address, size_t *size, DeviceModule *module, const char *name))        \
    X(cuFuncGetAttribute, true, (int *value, int attribute, DeviceKernel *kernel))                                     \
    X(cuFuncSetAttribute, false, (DeviceKernel * kernel, int attribute, int value))                                    \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, false,                                                              \
      (int *blocks, DeviceKernel *kernel, int threads, size_t shared))                                                 \
    X(cuLaunchKernel, true,                                                                                            \
      (DeviceKernel * kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,   \
       unsigned block_z, unsigned shared, DeviceStream *stream, void *const *arguments, void **extra))                 \
    X(cuLaunchCooperativeKernel, false,                                                                                \
      (DeviceKernel * kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,   \
       unsigned block_z, unsigned shared, DeviceStream *stream, void *const *arguments))                               \
    X(cuMemGetInfo_v2, false, (size_t *available, size_t *total))                                                      \
    X(cuMemAlloc_v2, true, (CuAddress * address, size_t size))                                                         \
    X(cuMemAllocManaged, false, (CuAddress * address, size_t size, unsigned flags))                                    \
    X(cuMemFree_v2, true, (CuAddress address))                                                                         \
    X(cuMemHostAlloc, false, (void **memory, size_t size, unsigned flags))                                             \
    X(cuMemFreeHost, false, (void *memory))                                                                            \
    X(cuMemHostRegister_v2, false, (void *memory, size_t size, unsigned flags))                                        \
    X(cuMemHostUnregister, false, (void *memory))                                                                      \
    X(cuMemPrefetchAsync, false, (CuAddress address, size_t size, int device, DeviceStream *stream))                   \
    X(cuMemcpyHtoD_v2, true, (CuAddress to, const void *from, size_t size))                                            \
    X(cuMemcpyDtoH_v2, true, (void *to, CuAddress from, size_t size))                                                  \
    X(cuMemcpy, false, (CuAddress to, CuAddress from, size_t size))                                                    \
    X(cuMemcpyAsync, false, (CuAddress to, CuAddress from, size_t size, DeviceStream *stream))                         \
    X(cuMemcpy2DUnaligned_v2, false, (const CuCopy2D *copy))                                                           \
    X(cuMemcpy2DAsync_v2, false, (const CuCopy2D *copy, DeviceStream *stream))                                         \
    X(cuMemsetD8Async, false, (CuAddress to, unsigned char value, size_t size, DeviceStream *stream))                  \
    X(cuMemsetD2D8Async, false,                                                                                        \
      (CuAddress to, size_t pitch, unsigned char value, size_t width, size_t height, DeviceStream *stream))            \
    X(cuTexObjectCreate, false,                                                                                        \
      (MinicuTexture * texture, const CuResourceSpec *resource, const CuTextureSpec *spec, const void *view))          \
    X(cuTexObjectDestroy, false, (MinicuTexture texture))                                                              \
    X(cuCtxGetStreamPriorityRange, false, (int *least, int *greatest))                                                 \
    X(cuStreamCreateWithPriority, false, (DeviceStream * *stream, unsigned flags, int priority))                       \
    X(cuStreamDestroy_v2, false, (DeviceStream * stream))                                                              \
    X(cuStreamQuery, true, (DeviceStream * stream))                                                                    \
    X(cuStreamSynchronize, true, (DeviceStream * stream))                                                              \
    X(cuStreamWaitEvent, false, (DeviceStream * stream, DeviceEvent * event, unsigned flags))                          \
    X(cuEventCreate, true, (DeviceEvent * *event, unsigned flags))                                                     \
    X(cuEventDestroy_v2, true, (DeviceEvent * event))                                                                  \
    X(cuEventRecord, true, (DeviceEvent * event, DeviceStream * stream))                                               \
    X(cuEventQuery, false, (DeviceEvent * event))                                                                      \
    X(cuEventSynchronize, false, (DeviceEvent * event))                                                                \
    X(cuEventElapsedTime, true, (float *milliseconds, DeviceEvent *start, DeviceEvent *end))

struct GpuDriver {
    int version, device_count;
#define DECLARE_FUNCTION(name, is_essential, parameters) CuResult(*name) parameters;
    DRIVER_FUNCTIONS(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION
};

typedef struct Gpu {
    MinicuDevice device;
    const GpuDriver *driver;
    int handle;
    char name[256];
    _Atomic(CuContext *) context;                  // NULL until the GPU is first used
    _Atomic(const MinicuKernelInfo *) last_kernel; // which a fault is blamed on
    atomic_bool has_faulted;
} Gpu;

static inline Gpu *gpu_of(MinicuDevice *device) {
    return (Gpu *)device;
}

/* The driver's name for `result`, such as "CUDA_ERROR_OUT_OF_MEMORY". */
const char *gpu_error_name(const GpuDriver *driver, CuResult result);

/* Makes a status, a message and, for a kernel's fault, a finding of what the driver's `function` returned. */
MinicuStatus gpu_check(Gpu *gpu, const char *function, CuResult result);

/* Makes the GPU's context the current one of this thread. */
CuResult gpu_enter(Gpu *gpu);

/* GPU_TRY(gpu, cuMemFree_v2, (address)) calls the driver within the GPU's context, and gives its CuResult.
 * GPU_CALL does the same, and gives a MinicuStatus. */
#define GPU_TRY(gpu, function, arguments)                                                                              \
    (!(gpu)->driver->function       ? CU_MISSING_FUNCTION                                                              \
     : gpu_enter(gpu) == CU_SUCCESS ? (gpu)->driver->function arguments                                                \
                                    : gpu_enter(gpu))
#define GPU_CALL(gpu, function, arguments) gpu_check(gpu, #function, GPU_TRY(gpu, function, arguments))

#endif
