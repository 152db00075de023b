/* A warp's memory: its state, then its rows, then the kernel's frame, in one allocation that later warps reuse. */
#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/execute/special.h"
#include "simulator/cpu/faults/fault.h"

#include <string.h>

static size_t rows_offset(void) {
    return align_up(sizeof(CpuWarp), CPU_CACHE_LINE);
}

static size_t warp_size(const CpuProgram *program) {
    return rows_offset() + program->rows_size + (size_t)program->kernel->frame_size * CPU_WARP_SIZE;
}

static uint64_t parameter_value(const CpuLaunch *launch, const CpuPreset *preset) {
    uint64_t bits = 0;
    unsigned size = ptx_type_size(preset->type);
    memcpy(&bits, launch->parameters + preset->bits, size);
    uint64_t sign = ptx_type_is_signed(preset->type) ? UINT64_C(1) << (8 * size - 1) : 0;
    return (bits ^ sign) - sign;
}

uint64_t cpu_preset_value(const CpuLaunch *launch, const CpuPreset *preset, unsigned lane) {
    switch (preset->kind) {
    case CPU_PRESET_BITS: return preset->bits;
    case CPU_PRESET_PARAMETER: return parameter_value(launch, preset);
    case CPU_PRESET_SPECIAL: return cpu_preset_special(launch, (PtxSpecial)preset->bits, lane);
    }
    UNREACHABLE();
}

void cpu_fill_preset(const CpuLaunch *launch, const CpuPreset *preset, unsigned char *row) {
    uint64_t bits = cpu_preset_value(launch, preset, 0);
    for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) {
        if (preset->kind == CPU_PRESET_SPECIAL)
            bits = cpu_preset_value(launch, preset, lane);
        cpu_set_loaded(row, lane, bits, preset->width);
    }
}

static CpuWarp *make_warp(CpuWorker *worker) {
    const CpuLaunch *launch = worker->launch;
    const CpuProgram *program = launch->program;
    CpuWarp *warp = cpu_worker_allocate(worker, warp_size(program));
    if (!warp)
        return NULL;
    memset(warp, 0, warp_size(program)); // no kernel may see what the host left there
    warp->worker = worker;
    warp->launch = launch;
    warp->rows = (unsigned char *)warp + rows_offset();
    warp->kernel_frame = (CpuFrame){.routine = program->kernel, .memory = warp->rows + program->rows_size};
    for (size_t i = 0; i < program->presets.count; i++)
        cpu_fill_preset(launch, &program->presets.items[i], warp->rows + program->presets.items[i].row);
    return warp;
}

CpuWarp *cpu_warp_begin(CpuWorker *worker, CpuBlock *block, uint32_t index) {
    const CpuLaunch *launch = worker->launch;
    const CpuRoutine *kernel = launch->program->kernel;
    CpuWarp *warp = worker->spare_warps ? worker->spare_warps : make_warp(worker);
    if (!warp) {
        cpu_fault_memory(worker, block->number);
        return NULL;
    }
    worker->spare_warps = warp->next_spare;

    warp->live = cpu_lanes_of_warp(launch, index);
    warp->index = index;
    warp->block = block;
    warp->frame = &warp->kernel_frame;
    warp->has_faulted = warp->has_polled = false;
    warp->polled = warp->polled_before = 0;
    warp->fuel = CPU_SLICE_STEPS;
    warp->slices = 0;
    warp->group_count = 1;
    warp->groups[0] = (CpuGroup){kernel->entry, &warp->kernel_frame, warp->live, CPU_GROUP_READY};

    // What a kernel reads before writing it must not depend on which warp ran here last.
    if (kernel->reads_unset_rows)
        memset(warp->rows + kernel->rows_start, 0, kernel->rows_size);
    if (kernel->locals_size) {
        memset(warp->kernel_frame.memory, 0, (size_t)kernel->locals_size * CPU_WARP_SIZE);
        worker->effort += kernel->locals_size / 4;
    }
    return warp;
}

void cpu_warp_end(CpuWarp *warp) {
    if (warp->newest_frame)
        cpu_free_frames(warp);
    warp->next_spare = warp->worker->spare_warps;
    warp->worker->spare_warps = warp;
}

void cpu_warp_free_spares(CpuWorker *worker) {
    while (worker->spare_warps) {
        CpuWarp *warp = worker->spare_warps;
        worker->spare_warps = warp->next_spare;
        cpu_worker_free(worker, warp, warp_size(worker->launch->program));
    }
}
