/* Occupancy: models of real GPUs, and how many blocks fit on one of their multiprocessors (SMs). */
#include "runtime/core/context.h"
#include "runtime/core/launch_limits.h"
#include "runtime/core/module/module.h"
#include "runtime/include/minicu_profile.h"

#include <string.h>

enum { KIB = 1024 };

// clang-format off
static const MinicuGpuModel models[] = {
    //                per SM:         block:   registers:                  shared memory:
    // name      SMs  threads blocks  threads  SM     thread  unit  parts  SM         block      unit  reserved
    {"G80",      16,  768,    8,      512,     8192,  124,    256,  0,     16 * KIB,  16 * KIB,  512,  0},
    {"T4",       40,  1024,   16,     1024,    65536, 255,    256,  4,     64 * KIB,  64 * KIB,  256,  0},
    {"RTX 3060", 28,  1536,   16,     1024,    65536, 255,    256,  4,     100 * KIB, 99 * KIB,  128,  KIB},
    {"RTX 4090", 128, 1536,   24,     1024,    65536, 255,    256,  4,     100 * KIB, 99 * KIB,  128,  KIB},
    {"A100",     108, 2048,   32,     1024,    65536, 255,    256,  4,     164 * KIB, 163 * KIB, 128,  KIB},
    {"H100",     132, 2048,   32,     1024,    65536, 255,    256,  4,     228 * KIB, 227 * KIB, 128,  KIB},
    {"H200",     132, 2048,   32,     1024,    65536, 255,    256,  4,     228 * KIB, 227 * KIB, 128,  KIB},
};
// clang-format on

const MinicuGpuModel *minicu_gpu_model_at(size_t index) {
    return index < COUNT_OF(models) ? &models[index] : NULL;
}

/* Not toupper, which obeys the locale of the program that we live in. */
static int upper(char letter) {
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

static bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " -_");
        b += strspn(b, " -_");
        if (upper(*a) != upper(*b))
            return false;
        if (*a == '\0')
            return true;
    }
}

const MinicuGpuModel *minicu_gpu_model_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (same_name(models[i].name, name))
            return &models[i];
    return NULL;
}

const MinicuGpuModel *minicu_gpu_model_chosen(const MinicuOptions *options) {
    const MinicuGpuModel *model = NULL;
    if (options->gpu_model)
        model = minicu_gpu_model_find(options->gpu_model);
    return model ? model : minicu_gpu_model_find("H100");
}

static uint64_t blocks_by_shared_memory(const MinicuGpuModel *model, uint64_t bytes) {
    if (bytes > model->shared_per_block)
        return 0;
    uint64_t taken = align_up(bytes + model->shared_reserved, model->shared_unit);
    return taken == 0 ? UINT64_MAX : model->shared_per_sm / taken;
}

static uint64_t blocks_by_registers(const MinicuGpuModel *model, uint64_t warps, uint64_t registers) {
    if (registers == 0)
        return UINT64_MAX;
    if (registers > model->registers_per_thread)
        return 0;
    uint64_t per_warp = registers * MINICU_WARP_SIZE;
    if (model->register_partitions == 0) // the first GPUs gave registers to a whole block, in pairs of warps
        return model->registers_per_sm / align_up(align_up(warps, 2) * per_warp, model->register_unit);
    uint64_t per_partition = model->registers_per_sm / model->register_partitions;
    return per_partition / align_up(per_warp, model->register_unit) * model->register_partitions / warps;
}

/* Each resource of an SM has room for so many blocks, and the scarcest decides. */
static void apply_limit(MinicuOccupancy *occupancy, MinicuOccupancyLimit limit, uint64_t blocks) {
    if (blocks >= occupancy->blocks_per_sm)
        return;
    occupancy->blocks_per_sm = (uint32_t)blocks;
    occupancy->limit = limit;
}

MinicuOccupancy minicu_occupancy(const MinicuGpuModel *model, uint32_t threads, uint64_t shared_bytes,
                                 uint32_t registers) {
    MinicuOccupancy result = {.max_warps_per_sm = model->threads_per_sm / MINICU_WARP_SIZE};
    if (threads == 0 || threads > model->threads_per_block)
        return result;

    uint32_t warps = (threads + MINICU_WARP_SIZE - 1) / MINICU_WARP_SIZE;
    result.blocks_per_sm = UINT32_MAX;
    apply_limit(&result, MINICU_LIMIT_THREADS, result.max_warps_per_sm / warps);
    apply_limit(&result, MINICU_LIMIT_BLOCKS, model->blocks_per_sm);
    apply_limit(&result, MINICU_LIMIT_SHARED, blocks_by_shared_memory(model, shared_bytes));
    apply_limit(&result, MINICU_LIMIT_REGISTERS, blocks_by_registers(model, warps, registers));
    result.warps_per_sm = result.blocks_per_sm * warps;
    return result;
}

uint32_t occupancy_registers(const MinicuOptions *options, uint32_t estimate, uint32_t threads) {
    if (options->registers)
        return options->registers;
    const MinicuGpuModel *model = minicu_gpu_model_chosen(options);
    uint32_t warps = (threads + MINICU_WARP_SIZE - 1) / MINICU_WARP_SIZE;
    while (estimate > 1 && blocks_by_registers(model, warps, estimate) == 0)
        estimate--;
    return estimate;
}

/* A device with no SMs of its own answers as the profile does. */
static int modelled_occupancy(const MinicuKernel *kernel, uint32_t threads, uint64_t dynamic_shared) {
    const MinicuDevice *device = kernel->module->device;
    const MinicuOptions *options = &device->context->options;
    const MinicuGpuModel *model = minicu_gpu_model_chosen(options);
    if (threads > kernel->resources.max_threads_per_block || dynamic_shared > model->shared_per_block)
        return 0;

    uint64_t shared_bytes = kernel->resources.static_shared_size + dynamic_shared;
    uint32_t registers = occupancy_registers(options, device->ops->estimate_registers(kernel->loaded), threads);
    return (int)minicu_occupancy(model, threads, shared_bytes, registers).blocks_per_sm;
}

MinicuStatus kernel_occupancy(MinicuKernel *kernel, uint32_t threads, uint64_t dynamic_shared, int *blocks) {
    MinicuDevice *device = kernel->module->device;
    if (threads == 0)
        return context_fail(device->context, MINICU_ERROR_ARGUMENT, "a block has at least one thread");
    MinicuStatus status = module_load_kernel(kernel);
    if (status != MINICU_OK)
        return status;

    *blocks = 0;
    uint64_t most_shared = device->info.max_shared_per_block;
    if (dynamic_shared > most_shared || kernel->resources.static_shared_size > most_shared - dynamic_shared)
        return MINICU_OK;
    if (device->ops->occupancy)
        return device->ops->occupancy(device, kernel->loaded, threads, dynamic_shared, blocks);
    *blocks = modelled_occupancy(kernel, threads, dynamic_shared);
    return MINICU_OK;
}

MinicuStatus minicu_kernel_occupancy(MinicuKernel *kernel, uint32_t threads, uint64_t dynamic_shared, int *blocks) {
    MinicuContext *context = kernel->module->device->context;
    context_lock(context);
    MinicuStatus status = kernel_occupancy(kernel, threads, dynamic_shared, blocks);
    return context_unlock(context, status);
}
