/* The CPU device as core sees it: opening it, and its memory and textures. */
#define _GNU_SOURCE // for sched_getaffinity()

#include "runtime/include/minicu_profile.h"
#include "simulator/cpu/grid.h"
#include "simulator/cpu/heap/heap.h"
#include "simulator/cpu/program.h"
#include "simulator/cpu/vector/vector.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static CpuMachine *machine_of(MinicuDevice *device) {
    return ((CpuDevice *)device)->machine;
}

/* ---- Memory ---- */

static MinicuStatus allocate(MinicuDevice *device, Allocation *allocation) {
    CpuMachine *machine = machine_of(device);
    if (!cpu_space_allocate(&machine->space, allocation, ((CpuDevice *)device)->is_placing_constant))
        return context_fail(device->context, MINICU_ERROR_OUT_OF_MEMORY,
                            "the host has no room for %" PRIu64 " more bytes of device memory", allocation->size);
    CPU_NOTIFY(&machine->observers, allocate, allocation);
    return MINICU_OK;
}

static MinicuStatus release(MinicuDevice *device, Allocation *allocation) {
    CPU_NOTIFY(&machine_of(device)->observers, release, allocation);
    cpu_space_release(&machine_of(device)->space, allocation);
    return MINICU_OK;
}

unsigned char *cpu_span_row(const DeviceSpan *span, uint64_t row) {
    const Allocation *allocation = span->allocation;
    unsigned char *start =
        allocation ? allocation->host + (span->address - allocation->address) : (void *)(uintptr_t)span->address;
    return start + row * span->pitch;
}

static MinicuStatus copy(MinicuDevice *device, const DeviceTransfer *transfer) {
    CPU_NOTIFY(&machine_of(device)->observers, copy, transfer);
    for (uint64_t row = 0; row < transfer->rows; row++)
        memmove(cpu_span_row(&transfer->to, row), cpu_span_row(&transfer->from, row), transfer->size);
    return MINICU_OK;
}

static MinicuStatus fill(MinicuDevice *device, const DeviceTransfer *transfer, uint8_t value) {
    CPU_NOTIFY(&machine_of(device)->observers, fill, transfer);
    for (uint64_t row = 0; row < transfer->rows; row++)
        memset(cpu_span_row(&transfer->to, row), value, transfer->size);
    return MINICU_OK;
}

static MinicuStatus enable_peer(MinicuDevice *device, MinicuDevice *peer) {
    ((CpuDevice *)device)->peers |= cpu_device_bit(peer);
    return MINICU_OK;
}

/* ---- Textures ---- */

static MinicuStatus create_texture(MinicuDevice *device, const MinicuTextureSpec *spec, Allocation *allocation,
                                   MinicuTexture *texture) {
    (void)allocation; // it may be freed first, so each fetch finds it by its address
    CpuMachine *machine = machine_of(device);
    while (machine->textures.count && machine->textures.items[machine->textures.count - 1].channels == 0)
        machine->textures.count--;
    VEC_PUSH(&machine->arena, &machine->textures, *spec);
    *texture = machine->textures.count;
    return MINICU_OK;
}

static MinicuStatus destroy_texture(MinicuDevice *device, MinicuTexture texture) {
    machine_of(device)->textures.items[texture - 1].channels = 0;
    return MINICU_OK;
}

/* ---- Limits ---- */

static MinicuStatus get_limit(MinicuDevice *device, MinicuLimit limit, uint64_t *bytes) {
    *bytes = ((CpuDevice *)device)->limits[limit];
    return MINICU_OK;
}

/* Only the heap's has an effect: the stack and printf's buffer are far larger here than a GPU's. */
static MinicuStatus set_limit(MinicuDevice *device, MinicuLimit limit, uint64_t bytes) {
    CpuDevice *cpu = (CpuDevice *)device;
    if (limit == MINICU_LIMIT_HEAP && cpu->heap)
        return context_fail(device->context, MINICU_ERROR_ARGUMENT,
                            "the heap's size cannot change once a kernel that allocates has been launched");
    cpu->limits[limit] = bytes;
    return MINICU_OK;
}

static void reset(MinicuDevice *device) {
    CpuDevice *cpu = (CpuDevice *)device;
    cpu_heap_destroy(cpu->heap);
    cpu->heap = NULL;
    // CUDA's defaults.
    cpu->limits[MINICU_LIMIT_STACK] = 1024;
    cpu->limits[MINICU_LIMIT_PRINTF_BUFFER] = 132 << 16; // an H100 has 64 KiB for each multiprocessor
    cpu->limits[MINICU_LIMIT_HEAP] = 8 << 20;
}

/* ---- Streams ---- */

static void operation_begin(MinicuDevice *device, const Operation *operation) {
    CPU_NOTIFY(&machine_of(device)->observers, operation_begin, operation);
}

static void operation_end(MinicuDevice *device, const Operation *operation) {
    CPU_NOTIFY(&machine_of(device)->observers, operation_end, operation);
    cpu_grid_end((CpuDevice *)device);
}

/* ---- The device ---- */

static const MinicuProfile *profile(MinicuDevice *device) {
    CpuObserver *profiler = machine_of(device)->profiler;
    return profiler ? profiler_result(profiler) : NULL;
}

static const MinicuHistory *history(MinicuDevice *device, DeviceHistory which) {
    const CpuMachine *machine = machine_of(device);
    switch (which) {
    case DEVICE_TRACE: return machine->tracer ? tracer_result(machine->tracer) : NULL;
    case DEVICE_WATCH: return machine->watcher ? watcher_result(machine->watcher) : NULL;
    }
    UNREACHABLE();
}

static uint32_t estimate_registers(DeviceKernel *kernel) {
    const CpuProgram *program = kernel->observed ? kernel->observed : kernel->plain;
    return profiler_estimate_registers(program->sites.items, (uint32_t)program->sites.count);
}

static void close_device(MinicuDevice *device) {
    CpuMachine *machine = machine_of(device);
    free(device);
    if (--machine->device_count > 0)
        return;
    for (uint32_t i = 0; i < machine->observers.count; i++)
        if (machine->observers.items[i]->destroy)
            machine->observers.items[i]->destroy(machine->observers.items[i]);
    cpu_space_destroy(&machine->space);
    Arena arena = machine->arena; // which holds the machine
    arena_release(&arena);
}

static const DeviceOps operations = {
    .close = close_device,
    .load_module = cpu_load_module,
    .unload_module = cpu_unload_module,
    .load_kernel = cpu_load_kernel,
    .variable_address = cpu_variable_address,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .fill = fill,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .launch = cpu_launch,
    .get_limit = get_limit,
    .set_limit = set_limit,
    .reset = reset,
    .operation_begin = operation_begin,
    .operation_end = operation_end,
    .estimate_registers = estimate_registers,
    .enable_peer = enable_peer,
    .profile = profile,
    .history = history,
};

static uint32_t count_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

static void subscribe(CpuMachine *machine, CpuObserver *observer) {
    if (observer)
        machine->observers.items[machine->observers.count++] = observer;
}

static CpuMachine *create_machine(MinicuContext *context) {
    const MinicuOptions *options = minicu_options(context);
    Arena arena = {0};
    CpuMachine *machine = arena_alloc(&arena, sizeof *machine);
    machine->arena = arena;
    machine->context = context;
    machine->thread_count = options->threads ? options->threads : count_cores();
    machine->ops = cpu_choose_vector_ops();
    machine->profiler = options->profile || options->estimate ? profiler_create(context) : NULL;
    machine->tracer = options->trace ? tracer_create(context) : NULL;
    machine->watcher = options->watch ? watcher_create(context) : NULL;
    subscribe(machine, machine->tracer);
    subscribe(machine, machine->watcher);
    subscribe(machine, options->record ? recorder_create(context) : NULL);
    subscribe(machine, options->check ? checker_create(context) : NULL);
    subscribe(machine, machine->profiler);
    return machine;
}

MinicuStatus cpu_device_create(MinicuContext *context, int index, MinicuDevice *sibling, MinicuDevice **device) {
    // Not from the machine's arena: a leak checker could not then tell that the machine is in use.
    CpuDevice *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return context_fail(context, MINICU_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    CpuMachine *machine = sibling ? machine_of(sibling) : create_machine(context);
    machine->device_count++;
    cpu->machine = machine;
    cpu->base.ops = &operations;
    cpu->base.context = context;
    // An H100's limits. Programs size their grids by the multiprocessors, so that number is the same on every host.
    cpu->base.info = (MinicuDeviceInfo){.kind = MINICU_DEVICE_CPU,
                                        .index = index,
                                        .name = "minicu CPU device",
                                        .compute_major = 9,
                                        .memory_size = minicu_options(context)->max_memory,
                                        .multiprocessors = 16,
                                        .max_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX},
                                        .max_block = {CPU_MAX_THREADS, CPU_MAX_THREADS, 64},
                                        .max_threads_per_block = CPU_MAX_THREADS,
                                        .max_shared_per_block = CPU_MAX_SHARED,
                                        .texture_alignment = 256,
                                        .texture_pitch_alignment = 32};
    if (minicu_options(context)->estimate) // such a grid must fill the GPU whose time is estimated
        cpu->base.info.multiprocessors = minicu_gpu_model_chosen(minicu_options(context))->sm_count;
    reset(&cpu->base);
    *device = &cpu->base;
    return MINICU_OK;
}
