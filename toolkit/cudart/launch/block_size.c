/* The occupancy calculator's advice on a block size. */
#include "toolkit/cudart/cudart.h"

enum { WARP_SIZE = 32 };

/* The one flag is about a cache that no GPU has turned off since compute capability 5.2. */
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel, int block_size,
                                                                   size_t shared_bytes, unsigned flags) {
    bool is_valid = flags <= cudaOccupancyDisableCachingOverride;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(is_valid ? blocks : NULL, kernel, block_size, shared_bytes);
}

cudaError_t __minicu_best_block_size(int *min_grid_size, int *block_size, const void *kernel,
                                     __minicu_shared_need shared_bytes, void *data, int size_limit) {
    struct cudaFuncAttributes attributes;
    cudaError_t error = cudaFuncGetAttributes(min_grid_size && block_size ? &attributes : NULL, kernel);
    if (error != cudaSuccess || !min_grid_size || !block_size)
        return error;
    int device = 0, processors = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    if (size_limit <= 0 || size_limit > attributes.maxThreadsPerBlock)
        size_limit = attributes.maxThreadsPerBlock;

    int most_threads = 0;
    *min_grid_size = *block_size = 0;
    for (int size = size_limit; size > 0 && error == cudaSuccess; size = (size - 1) / WARP_SIZE * WARP_SIZE) {
        int blocks = 0;
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, shared_bytes(data, size));
        if (blocks * size > most_threads) {
            most_threads = blocks * size;
            *block_size = size;
            *min_grid_size = blocks * processors;
        }
    }
    return error;
}
