/* minicu_occupancy against the toolkit's own calculator, for each model that the toolkit still knows. */
#include <stdio.h>

#if __has_include(<cuda_occupancy.h>)
#include "runtime/include/minicu_profile.h"

#include <cuda_occupancy.h>

/* From the CUDA programming guide's table of compute capabilities, and not from minicu's own. */
typedef struct {
    const char *name;
    int major, minor, threads_per_sm;
    size_t shared_kib, reserved_kib;
} Gpu;

static const Gpu gpus[] = {
    {"T4", 7, 5, 1024, 64, 0},    {"RTX 3060", 8, 6, 1536, 100, 1}, {"RTX 4090", 8, 9, 1536, 100, 1},
    {"A100", 8, 0, 2048, 164, 1}, {"H100", 9, 0, 2048, 228, 1},
};

static int toolkit_blocks(const Gpu *gpu, int threads, size_t shared, int registers) {
    cudaOccDeviceProp device = {
        .computeMajor = gpu->major,
        .computeMinor = gpu->minor,
        .maxThreadsPerBlock = 1024,
        .maxThreadsPerMultiprocessor = gpu->threads_per_sm,
        .regsPerBlock = 65536,
        .regsPerMultiprocessor = 65536,
        .warpSize = 32,
        .sharedMemPerBlock = (size_t)48 * 1024,
        .sharedMemPerMultiprocessor = gpu->shared_kib * 1024,
        .numSms = 1,
        .sharedMemPerBlockOptin = (gpu->shared_kib - gpu->reserved_kib) * 1024,
        .reservedSharedMemPerBlock = gpu->reserved_kib * 1024,
    };
    cudaOccFuncAttributes kernel = {
        .maxThreadsPerBlock = 1024,
        .numRegs = registers,
        .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
        .maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin,
        .numBlockBarriers = 1,
    };
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared) != CUDA_OCC_SUCCESS)
        return -1;
    return result.activeBlocksPerMultiprocessor;
}

static int agrees(const Gpu *gpu) {
    const MinicuGpuModel *model = minicu_gpu_model_find(gpu->name);
    for (int threads = 1; threads <= 1056; threads += 31)
        for (size_t shared = 0; shared < 240000; shared += 1 + shared / 16)
            for (int registers = 0; registers <= 255; registers += 5) {
                int ours = (int)minicu_occupancy(model, threads, shared, registers).blocks_per_sm;
                int theirs = toolkit_blocks(gpu, threads, shared, registers);
                if (ours != theirs) {
                    printf("%s, %d threads, %zu bytes, %d registers: %d blocks, not %d\n", gpu->name, threads, shared,
                           registers, ours, theirs);
                    return 0;
                }
            }
    return 1;
}

int main(void) {
    int failures = 0;
    for (size_t i = 0; i < sizeof gpus / sizeof *gpus; i++)
        failures += !agrees(&gpus[i]);
    return failures > 0;
}
#else
int main(void) {
    puts("skipped: no cuda_occupancy.h");
    return 77;
}
#endif
