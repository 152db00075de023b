/* Launching a module's kernel, and asking about it. */
#include "toolkit/driver/driver.h"

#include <stdlib.h>

/* For the work of a function that takes a kernel. */
#define WITH_KERNEL(function, work)                                                                                    \
    IN_CONTEXT(module_check_function(function) == cudaSuccess ? (work) : cudaErrorInvalidResourceHandle)

typedef struct Shape {
    dim3 grid, block;
    size_t shared_bytes;
    CUstream stream;
} Shape;

static cudaError_t launch(CUfunction function, Shape shape, void **arguments) {
    return cudaLaunchKernel(function, shape.grid, shape.block, arguments, shape.shared_bytes, shape.stream);
}

/* All the arguments in one buffer, each at its parameter's offset. */
typedef struct PackedArguments {
    char *bytes;
    size_t size;
} PackedArguments;

/* `extra` holds keys and values in turn. False if a key is not known. */
static bool read_extra(void **extra, PackedArguments *packed) {
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            packed->bytes = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1])
            packed->size = *(const size_t *)extra[1];
        else
            return false;
    }
    return packed->bytes || packed->size == 0;
}

/* The size is all that tells of an argument of the wrong type, such as NumPy's int64 for an `int`. CUDA refuses too
 * many bytes, but launches with too few. */
static cudaError_t check_packed_size(const MinicuKernelInfo *kernel, size_t size) {
    Call call;
    call_begin_query(&call, __func__);
    bool is_too_large = size > kernel->parameters_size;
    if (size != kernel->parameters_size)
        call_mistake(&call, is_too_large ? cudaErrorLaunchOutOfResources : cudaSuccess, NULL,
                     "%s is given %zu bytes of arguments, but the parameters of '%s' take %" PRIu32
                     "; each argument must have its parameter's type",
                     call.function, size, kernel->source_name, kernel->parameters_size);
    return call_end(&call);
}

static cudaError_t launch_packed(CUfunction function, Shape shape, void **extra) {
    const MinicuKernelInfo *kernel = function->info;
    PackedArguments packed = {0};
    if (!read_extra(extra, &packed))
        return cudaErrorInvalidValue;
    cudaError_t error = check_packed_size(kernel, packed.size);
    if (error != cudaSuccess)
        return error;

    // A pointer to each argument, and behind them a copy of the bytes, in which those that are missing are zero.
    size_t pointers_size = (kernel->parameter_count + 1) * sizeof(void *);
    void **arguments = calloc(1, pointers_size + kernel->parameters_size);
    if (!arguments)
        return cudaErrorMemoryAllocation;
    char *bytes = (char *)arguments + pointers_size;
    if (packed.size > 0)
        memcpy(bytes, packed.bytes, packed.size);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        arguments[i] = bytes + kernel->parameters[i]->offset;

    error = launch(function, shape, arguments);
    free(arguments);
    return error;
}

static cudaError_t launch_either_way(CUfunction function, Shape shape, void **arguments, void **extra) {
    if (arguments && extra)
        return cudaErrorInvalidValue;
    return extra ? launch_packed(function, shape, extra) : launch(function, shape, arguments);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream, void **arguments,
                        void **extra) {
    Shape shape = {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream};
    return WITH_KERNEL(function, launch_either_way(function, shape, arguments, extra));
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                   CUstream stream, void **arguments) {
    dim3 grid = {grid_x, grid_y, grid_z};
    dim3 block = {block_x, block_y, block_z};
    return WITH_KERNEL(function, cudaLaunchCooperativeKernel(function, grid, block, arguments, shared_bytes, stream));
}

/* ---- Attributes ---- */

/* The program may give any number as `attribute`. */
static bool read_attribute(const struct cudaFuncAttributes *all, CUfunction_attribute attribute, int *value) {
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = all->maxThreadsPerBlock; return true;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = (int)all->sharedSizeBytes; return true;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: *value = (int)all->constSizeBytes; return true;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *value = (int)all->localSizeBytes; return true;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: *value = all->numRegs; return true;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: *value = all->ptxVersion; return true;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: *value = all->binaryVersion; return true;
    case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA: *value = all->cacheModeCA; return true;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: *value = all->maxDynamicSharedSizeBytes; return true;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: *value = all->preferredShmemCarveout; return true;
    }
    return false;
}

static cudaError_t get_attribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    struct cudaFuncAttributes all;
    cudaError_t error = cudaFuncGetAttributes(&all, function);
    if (error != cudaSuccess)
        return error;
    return value && read_attribute(&all, attribute, value) ? cudaSuccess : cudaErrorInvalidValue;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    return WITH_KERNEL(function, get_attribute(value, attribute, function));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return WITH_KERNEL(function, cudaFuncSetAttribute(function, (enum cudaFuncAttribute)attribute, value));
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
    return WITH_KERNEL(function, cudaFuncSetCacheConfig(function, (enum cudaFuncCache)config));
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
    return WITH_KERNEL(function, cudaFuncSetSharedMemConfig(function, (enum cudaSharedMemConfig)config));
}

/* PyCUDA calls this before each launch. Only cuLaunchGrid, which is not supported, would use the shape. */
CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
    return WITH_KERNEL(function, x > 0 && y > 0 && z > 0 ? cudaSuccess : cudaErrorInvalidValue);
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function) {
    CUresult result = WITH_KERNEL(function, module ? cudaSuccess : cudaErrorInvalidValue);
    if (result == CUDA_SUCCESS && module)
        *module = function->module;
    return result;
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
    CUresult result = WITH_KERNEL(function, name ? cudaSuccess : cudaErrorInvalidValue);
    if (result == CUDA_SUCCESS && name)
        *name = function->info->name;
    return result;
}

static cudaError_t describe_parameter(const MinicuKernelInfo *kernel, size_t index, size_t *offset, size_t *bytes) {
    if (index >= kernel->parameter_count || !offset)
        return cudaErrorInvalidValue;
    *offset = kernel->parameters[index]->offset;
    if (bytes)
        *bytes = kernel->parameters[index]->size;
    return cudaSuccess;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes) {
    return WITH_KERNEL(function, describe_parameter(function->info, index, offset, bytes));
}

/* ---- Occupancy ---- */

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int block_size,
                                                     size_t shared_bytes) {
    return WITH_KERNEL(function,
                       cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size, shared_bytes));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function, int block_size,
                                                              size_t shared_bytes, unsigned flags) {
    return WITH_KERNEL(function, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size,
                                                                                        shared_bytes, flags));
}

typedef struct SharedNeed {
    CUoccupancyB2DSize of_block; // or NULL, for the same `bytes` at any size
    size_t bytes;
} SharedNeed;

static size_t shared_bytes_needed(void *need, int block_size) {
    const SharedNeed *shared = need;
    return shared->of_block ? shared->of_block(block_size) : shared->bytes;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *min_grid_size, int *block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes, int size_limit) {
    SharedNeed need = {shared_bytes_of, shared_bytes};
    return WITH_KERNEL(function, __minicu_best_block_size(min_grid_size, block_size, function, shared_bytes_needed,
                                                          &need, size_limit));
}
