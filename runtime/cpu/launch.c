/* One launch, from its request to its findings. */
#include "runtime/cpu/fault.h"

#include <fenv.h>
#include <string.h>

/* The threads in flight may have this much beside max-memory, so that buffers which just fit can still be used. */
#define WORKING_MEMORY (INT64_C(64) << 20)

static void copy_parameters(CpuLaunch *launch) {
    const PtxFunction *kernel = launch->event.kernel;
    const DeviceLaunch *request = launch->event.request;
    launch->parameters = arena_alloc(&launch->arena, kernel->param_size + 1);
    for (uint32_t i = 0; i < kernel->param_count && i < request->info->parameter_count; i++) {
        uint64_t given = request->info->parameters[i]->size, wanted = kernel->params[i]->size;
        memcpy(launch->parameters + kernel->params[i]->offset, request->arguments[i], given < wanted ? given : wanted);
    }
}

static void lay_out_shared(CpuLaunch *launch) {
    const CpuProgram *program = launch->program;
    launch->shared_count = (uint32_t)program->shared.count;
    launch->shared = arena_copy(&launch->arena, program->shared.items, program->shared.count * sizeof(CpuRegion));
    CpuRegion *dynamic = &launch->shared[CPU_DYNAMIC_SLOT];
    dynamic->size = launch->event.request->dynamic_shared;
    launch->event.shared_size = (uint32_t)(dynamic->start + dynamic->size);
}

static void number_threads(CpuLaunch *launch) {
    MinicuDim3 block = launch->event.request->block;
    launch->thread_count = block.x * block.y * block.z;
    launch->warp_count = (launch->thread_count + CPU_WARP_SIZE - 1) / CPU_WARP_SIZE;
    for (unsigned axis = 0; axis < 3; axis++) {
        uintptr_t memory = (uintptr_t)arena_alloc(&launch->arena, launch->warp_count * CPU_ROW_SIZE + CPU_CACHE_LINE);
        launch->thread_index[axis] = (uint32_t *)(uintptr_t)align_up(memory, CPU_CACHE_LINE);
    }
    uint32_t thread = 0;
    for (uint32_t z = 0; z < block.z; z++) {
        for (uint32_t y = 0; y < block.y; y++) {
            for (uint32_t x = 0; x < block.x; x++, thread++) {
                launch->thread_index[0][thread] = x;
                launch->thread_index[1][thread] = y;
                launch->thread_index[2][thread] = z;
            }
        }
    }
}

static uint32_t count_workers(const CpuLaunch *launch) {
    for (uint32_t i = 0; i < launch->observers.count; i++)
        if (launch->observers.items[i]->is_ordered)
            return 1;
    uint32_t threads = launch->machine->thread_count;
    return launch->block_count < threads ? (uint32_t)launch->block_count : threads;
}

static int64_t at_most_half(uint64_t amount) {
    return amount < INT64_MAX / 2 ? (int64_t)amount : INT64_MAX / 2;
}

static void prepare(CpuLaunch *launch) {
    MinicuContext *context = launch->event.context;
    MinicuDim3 grid = launch->event.request->grid;
    copy_parameters(launch);
    lay_out_shared(launch);
    number_threads(launch);
    launch->block_count = (uint64_t)grid.x * grid.y * grid.z;
    launch->event.worker_count = count_workers(launch);
    launch->max_steps = context_steps_left(context);
    launch->memory_left = at_most_half(context_memory_left(context)) + WORKING_MEMORY;
    launch->output_left = at_most_half(minicu_options(context)->max_output) - (int64_t)launch->machine->output_size;
    launch->first_faulty_block = UINT64_MAX;
    launch->workers = arena_alloc_array(&launch->arena, launch->event.worker_count, sizeof *launch->workers);
    launch->workers[launch->worker_count++] = cpu_worker_create(launch, 0);
}

static void run_workers(CpuLaunch *launch) {
    // The caller may round differently or flush subnormals, and the other workers inherit this thread's settings.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    cpu_stop(launch, context_should_stop(launch->event.context));
    launch->start_time = cpu_seconds_now();
    cpu_worker_run(launch->workers[0]);
    for (uint32_t i = 1; i < launch->worker_count; i++)
        pthread_join(launch->workers[i]->thread, NULL);
    fesetenv(&callers);

    // Workers count steps in batches. This makes the verdict exact, and so the same on every run.
    if (launch->steps > launch->max_steps)
        cpu_stop(launch, MINICU_ERROR_TIMEOUT);
    if (launch->stop != MINICU_OK)
        cpu_fault_stopped(launch->workers[0], NULL);
}

MinicuStatus cpu_launch(MinicuDevice *device, const DeviceLaunch *request) {
    const CpuDevice *cpu = (CpuDevice *)device;
    CpuMachine *machine = cpu->machine;
    CpuLaunch launch = {.device = cpu, .machine = machine};
    if (request->is_observed)
        launch.observers = machine->observers;
    MinicuStatus status = cpu_kernel_program(request->kernel, launch.observers.count > 0, &launch.program);
    if (status != MINICU_OK)
        return status;
    launch.event = (CpuLaunchEvent){.context = device->context,
                                    .request = request,
                                    .ptx = request->kernel->module->ptx,
                                    .kernel = request->kernel->function,
                                    .sites = launch.program->sites.items,
                                    .site_count = (uint32_t)launch.program->sites.count};
    machine->launch_count++;
    prepare(&launch);

    CPU_NOTIFY(&launch.observers, launch_begin, &launch.event);
    run_workers(&launch);
    context_spend_steps(device->context, launch.steps);
    machine->output_size += cpu_flush_output(&launch);
    status = cpu_report_faults(&launch);
    CPU_NOTIFY(&launch.observers, launch_end, &launch.event);

    for (uint32_t i = 0; i < launch.worker_count; i++)
        arena_release(&launch.workers[i]->arena);
    arena_release(&launch.arena);
    return status;
}
