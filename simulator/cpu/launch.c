/* One launch, from its request to its findings. */
#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/grid.h"
#include "simulator/cpu/heap/heap.h"
#include "support/stopwatch.h"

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

static bool may_have_gangs(const CpuLaunch *launch) {
    if (launch->observers.count == 0)
        return true;
    CpuObserver *observer = launch->observers.items[0];
    return launch->event.may_repeat && observer->takes_gangs && observer->takes_gangs(observer, &launch->event);
}

/* Warps in one gang never get ahead of one another, which would hide a missing __syncthreads(). So a block that has
 * shared memory is more than one gang. */
static uint32_t choose_gang_size(const CpuLaunch *launch) {
    if (!launch->program->gang_rows_size || launch->warp_count == 1 || !may_have_gangs(launch))
        return 0;
    uint32_t size = CPU_GANG_WARPS;
    while (launch->event.shared_size && size >= launch->warp_count)
        size /= 2;
    return size > 1 ? size : 0;
}

/* Small blocks that share nothing fill a gang together, unless that would leave a worker short of work. The number of
 * their threads must be a power of two, so that a thread's and its block's indices are linear (see gang/form.h). */
static uint32_t choose_convoy_size(const CpuLaunch *launch) {
    enum { GANG_THREADS = CPU_GANG_WARPS * CPU_WARP_SIZE, FEWEST_FOR_WORKER = 4, FEWEST_IN_RAGGED_ROW = 4 };
    if (!launch->program->suits_convoys || launch->observers.count || launch->event.shared_size ||
        launch->thread_count < CPU_WARP_SIZE || GANG_THREADS % launch->thread_count != 0)
        return 1;
    const uint32_t size = GANG_THREADS / launch->thread_count, width = launch->event.request->grid.x;
    const bool fits_rows = width % size == 0 || width / size >= FEWEST_IN_RAGGED_ROW;
    return fits_rows && launch->block_count / size / launch->event.worker_count >= FEWEST_FOR_WORKER ? size : 1;
}

static uint32_t count_workers(const CpuLaunch *launch) {
    for (uint32_t i = 0; i < launch->observers.count; i++) {
        CpuObserver *observer = launch->observers.items[i];
        if (observer->is_ordered || (observer->wants_order && observer->wants_order(observer, &launch->event)))
            return 1;
    }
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
    launch->convoy_size = choose_convoy_size(launch);
    launch->gang_size = launch->convoy_size > 1 ? CPU_GANG_WARPS : choose_gang_size(launch);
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
    launch->start_time = stopwatch_seconds_now();
    cpu_worker_run(launch->workers[0]);
    for (uint32_t i = 1; i < launch->worker_count; i++)
        pthread_join(launch->workers[i]->thread, NULL);
    fesetenv(&callers);
    context_progress(launch->event.context, launch->block_count, launch->block_count);

    // Workers count steps in batches. This makes the verdict exact, and so the same on every run.
    if (launch->steps > launch->max_steps)
        cpu_stop(launch, MINICU_ERROR_TIMEOUT);
    if (launch->stop != MINICU_OK)
        cpu_fault_stopped(launch->workers[0], NULL);
}

/* As on a GPU, the heap's size is settled by the first kernel that may use it. */
static MinicuStatus provide_heap(CpuDevice *cpu) {
    if (!cpu->heap)
        cpu->heap = cpu_heap_create(cpu, cpu->limits[MINICU_LIMIT_HEAP]);
    if (!cpu->heap)
        return context_fail(cpu->base.context, MINICU_ERROR_OUT_OF_MEMORY, "the host has no room for a heap");
    return MINICU_OK;
}

/* A library's kernel, such as one of Thrust's, has no caller in device code. So what lies in the library takes the line
 * of the host's call, for findings and for the profile. */
static const CpuSite *sites_for(CpuLaunch *launch, MinicuPlace caller) {
    const CpuSite *decoded = launch->program->sites.items;
    size_t count = launch->program->sites.count;
    if (!caller.file || count == 0 || !decoded[0].is_in_toolkit)
        return decoded;
    CpuSite *sites = arena_copy(&launch->arena, decoded, count * sizeof *sites);
    for (size_t i = 0; i < count; i++)
        if (sites[i].is_in_toolkit)
            sites[i].place = caller;
    return sites;
}

void cpu_launch_abandon(const CpuLaunchEvent *launch) {
    cpu_stop((CpuLaunch *)launch, MINICU_ERROR_INTERRUPTED);
}

static bool is_to_repeat(const CpuLaunch *launch) {
    CpuObserver *observer = launch->observers.items[0];
    if (!launch->event.may_repeat || !observer->wants_repeat)
        return false;
    bool has_faults = false;
    for (uint32_t i = 0; i < launch->worker_count; i++)
        has_faults |= launch->workers[i]->faults.count > 0;
    return observer->wants_repeat(observer, has_faults);
}

static MinicuStatus conclude(CpuLaunch *launch, CpuMachine *machine) {
    context_spend_steps(launch->event.context, launch->steps);
    machine->output_size += cpu_flush_output(launch);
    MinicuStatus status = cpu_report_faults(launch);
    CPU_NOTIFY(&launch->observers, launch_end, &launch->event);
    return status;
}

/* False if an observer wants the launch to run again. */
static bool run_once(const CpuLaunch *fresh, CpuMachine *machine, MinicuStatus *status) {
    CpuLaunch launch = *fresh;
    launch.event.sites = sites_for(&launch, launch.event.request->caller);
    prepare(&launch);
    CPU_NOTIFY(&launch.observers, launch_begin, &launch.event);
    run_workers(&launch);
    bool is_final = !is_to_repeat(&launch);
    if (is_final)
        *status = conclude(&launch, machine);

    for (uint32_t i = 0; i < launch.worker_count; i++)
        arena_release(&launch.workers[i]->arena);
    arena_release(&launch.arena);
    return is_final;
}

MinicuStatus cpu_launch(MinicuDevice *device, const DeviceLaunch *request) {
    CpuDevice *cpu = (CpuDevice *)device;
    CpuMachine *machine = cpu->machine;
    CpuLaunch launch = {.device = cpu, .machine = machine};
    if (request->is_observed)
        launch.observers = machine->observers;
    MinicuStatus status = cpu_kernel_program(request->kernel, launch.observers.count > 0, &launch.program);
    if (status == MINICU_OK && launch.program->allocates)
        status = provide_heap(cpu);
    if (status == MINICU_OK)
        status = cpu_grid_begin(cpu, request);
    if (status != MINICU_OK)
        return status;
    const bool changes_heap = launch.program->allocates || launch.program->frees;
    launch.event = (CpuLaunchEvent){.context = device->context,
                                    .request = request,
                                    .ptx = request->kernel->module->ptx,
                                    .kernel = request->kernel->function,
                                    .site_count = (uint32_t)launch.program->sites.count,
                                    .may_repeat = launch.observers.count == 1 && !changes_heap};
    machine->launch_count++;
    while (!run_once(&launch, machine, &status))
        continue;
    return status;
}
