/* A host thread's part of a launch: it claims blocks from the grid, and runs each to its end.
 *
 * A block that waits for another must not hold up the one it waits for. So a worker whose blocks have stalled begins
 * more, and takes turns among them, until as many are resident as a large GPU would hold. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for the processors that a thread may use
#include "simulator/cpu/execute/counting.h"
#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/grid.h"
#include "support/stopwatch.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>

enum {
    MAX_RESIDENT_THREADS = 132 * 2048, /* an H100's */
    MAX_RESIDENT_BLOCKS = 132 * 32,
    STALL_STEPS = 1 << 24, /* for each resident block, with none finishing, before more begin */
    SPIN_WEIGHT = 1 << 14, /* a step counts this many times if all that the blocks did was spin */
    CLAIM_STEPS = 1 << 14, /* the work to claim at once, so that workers seldom meet at the counter */
    REPORT_STEPS = 1 << 12,
    MEMORY_DRAW = 1 << 20,
};

/* A launch that ends sooner than this is not worth starting threads for. */
#define SOLO_SECONDS 100e-6

void *cpu_worker_allocate(CpuWorker *worker, size_t size) {
    size = align_up(size, CPU_CACHE_LINE);
    if (size > worker->memory_left) {
        int64_t draw = (int64_t)(size + MEMORY_DRAW);
        if (atomic_fetch_sub(&worker->launch->memory_left, draw) < (int64_t)size)
            return NULL;
        worker->memory_left += (uint64_t)draw;
    }
    // Aligned by hand, as aligned_alloc() is several times slower than malloc() and calls make many frames.
    unsigned char *memory = malloc(size + CPU_CACHE_LINE);
    if (!memory)
        return NULL;
    worker->memory_left -= size;
    size_t shift = CPU_CACHE_LINE - (uintptr_t)memory % CPU_CACHE_LINE;
    memory[shift - 1] = (unsigned char)shift;
    return memory + shift;
}

void cpu_worker_free(CpuWorker *worker, void *memory, size_t size) {
    unsigned char *aligned = memory;
    worker->memory_left += align_up(size, CPU_CACHE_LINE);
    free(aligned - aligned[-1]);
}

CpuWorker *cpu_worker_create(CpuLaunch *launch, uint32_t index) {
    unsigned char *memory = arena_alloc(&launch->arena, sizeof(CpuWorker) + 2 * CPU_CACHE_LINE);
    CpuWorker *worker = (CpuWorker *)(memory + CPU_CACHE_LINE); // shares no cache line with a neighbour
    worker->launch = launch;
    worker->index = index;
    worker->output.arena = worker->format.arena = worker->string.arena = &worker->arena;
    return worker;
}

/* ---- The other workers ---- */

static void *run_helper(void *worker) {
    cpu_worker_run(worker);
    return NULL;
}

/* Linux often queues a new thread behind its creator, and takes milliseconds to move it to an idle processor: as long
 * as a short launch. To bar it from this one for a moment moves it at once. */
static void move_to_another_processor(pthread_t thread) {
#ifdef __linux__
    cpu_set_t allowed;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    pthread_setaffinity_np(thread, sizeof others, &others);
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
}

static void start_helpers(CpuLaunch *launch) {
    // The program's signal handlers expect its own threads.
    sigset_t asynchronous, before;
    sigfillset(&asynchronous);
    sigdelset(&asynchronous, SIGSEGV);
    sigdelset(&asynchronous, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &asynchronous, &before);
    launch->is_parallel = true;
    while (launch->worker_count < launch->event.worker_count) {
        CpuWorker *helper = cpu_worker_create(launch, launch->worker_count);
        if (pthread_create(&helper->thread, NULL, run_helper, helper) != 0)
            break; // those that did start do all the work
        launch->workers[launch->worker_count++] = helper;
        move_to_another_processor(helper->thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Adds the worker's counts to the launch's, and looks for a reason to stop. */
static void report(CpuWorker *worker) {
    CpuLaunch *launch = worker->launch;
    uint64_t steps = worker->steps - worker->steps_reported, blocks = worker->blocks_done - worker->blocks_reported;
    worker->steps_reported = worker->steps;
    worker->blocks_reported = worker->blocks_done;
    steps += atomic_fetch_add(&launch->steps, steps);
    blocks += atomic_fetch_add(&launch->blocks_done, blocks);

    MinicuStatus reason = steps > launch->max_steps ? MINICU_ERROR_TIMEOUT : context_should_stop(launch->event.context);
    if (reason != MINICU_OK)
        cpu_stop(launch, reason);
    context_progress(launch->event.context, blocks, launch->block_count);
}

static bool is_stopped(const CpuLaunch *launch) {
    return atomic_load_explicit(&launch->stop, memory_order_relaxed) != MINICU_OK;
}

bool cpu_worker_may_go_on(CpuWorker *worker) {
    CpuLaunch *launch = worker->launch;
    bool may_start_helpers = !launch->is_parallel && launch->event.worker_count > 1;
    uint64_t work = worker->steps - worker->steps_reported + worker->effort;
    if (work >= (may_start_helpers ? REPORT_STEPS : CPU_SLICE_STEPS)) {
        worker->effort = 0;
        cpu_counting_flush(worker);
        report(worker);
        if (may_start_helpers && atomic_load(&launch->next_block) < launch->block_count &&
            stopwatch_seconds_now() - launch->start_time > SOLO_SECONDS)
            start_helpers(launch);
    }
    return !is_stopped(launch);
}

/* ---- Resident blocks ---- */

/* Blocks that may wait for one another must begin in order, and so are claimed one at a time. */
static uint64_t blocks_to_claim(const CpuWorker *worker) {
    const CpuLaunch *launch = worker->launch;
    if (launch->program->polls || worker->blocks_done == 0)
        return launch->convoy_size;
    uint64_t count = CLAIM_STEPS / (worker->steps / worker->blocks_done + 1) + 1;
    uint64_t share = (launch->block_count - worker->end_block) / (2 * (uint64_t)launch->event.worker_count) + 1;
    return align_up(count < share ? count : share, launch->convoy_size);
}

/* Returns the link after the new block, or NULL if there is none to begin. */
static CpuBlock **begin_block(CpuWorker *worker, CpuBlock **link) {
    if (worker->next_block == worker->end_block) {
        uint64_t count = blocks_to_claim(worker);
        worker->next_block = atomic_fetch_add(&worker->launch->next_block, count);
        worker->end_block = worker->next_block + count;
    }
    if (!cpu_is_block_wanted(worker->launch, worker->next_block))
        return NULL;
    CpuBlock *block = cpu_block_begin(worker, worker->next_block, worker->end_block - worker->next_block);
    if (!block)
        return NULL;
    worker->next_block += block->convoy;
    worker->resident_count++;
    *link = block;
    return &block->next;
}

static void double_resident_blocks(CpuWorker *worker) {
    CpuLaunch *launch = worker->launch;
    uint32_t most = MAX_RESIDENT_THREADS / (launch->warp_count * CPU_WARP_SIZE);
    most = most < MAX_RESIDENT_BLOCKS ? most : MAX_RESIDENT_BLOCKS;
    CpuBlock **link = &worker->resident;
    while (*link)
        link = &(*link)->next;
    for (uint32_t count = worker->resident_count; count > 0 && link; count--) {
        link = atomic_fetch_add(&launch->extra_blocks, 1) < most ? begin_block(worker, link) : NULL;
        if (!link)
            atomic_fetch_sub(&launch->extra_blocks, 1);
    }
}

static void end_block(CpuWorker *worker, CpuBlock **link) {
    CpuBlock *block = *link;
    *link = block->next;
    cpu_block_end(worker, block);
    if (--worker->resident_count > 0)
        atomic_fetch_sub(&worker->launch->extra_blocks, 1);
}

/* After a fault, a block that spins may be waiting for the threads that died. */
static bool is_abandoned(const CpuWorker *worker, const CpuBlock *block) {
    const CpuLaunch *launch = worker->launch;
    return !cpu_is_block_wanted(launch, block->number) ||
           (worker->has_spun && atomic_load_explicit(&launch->first_faulty_block, memory_order_relaxed) != UINT64_MAX);
}

/* Gives each resident block a turn. Returns how much longer they seem to have been stalled, or 0 if one has ended. */
static uint64_t run_resident_blocks(CpuWorker *worker) {
    uint64_t steps_before = worker->steps, done_before = worker->blocks_done;
    bool have_all_spun = true;
    worker->has_progressed = false;
    for (CpuBlock **link = &worker->resident; *link && cpu_worker_may_go_on(worker);) {
        if (cpu_block_run(worker, *link) && !is_abandoned(worker, *link)) {
            have_all_spun &= worker->has_spun;
            link = &(*link)->next;
        } else {
            worker->blocks_done += (*link)->convoy;
            end_block(worker, link);
        }
    }
    if (worker->blocks_done != done_before)
        return 0;
    return (worker->steps - steps_before) * (have_all_spun && !worker->has_progressed ? SPIN_WEIGHT : 1);
}

void cpu_worker_run(CpuWorker *worker) {
    CpuLaunch *launch = worker->launch;
    uint64_t stall = 0;
    cpu_observe_begin(worker);
    while (!is_stopped(launch) && (worker->resident || begin_block(worker, &worker->resident))) {
        uint64_t more = run_resident_blocks(worker);
        stall = more ? stall + more : 0;
        if (launch->program->polls && stall > (uint64_t)STALL_STEPS * worker->resident_count) {
            if (worker->resident && worker->has_spun && cpu_grid_is_deadlocked(launch))
                cpu_fault_grid_deadlock(worker, worker->resident);
            double_resident_blocks(worker);
            stall = 0;
        }
    }
    if (worker->resident)
        cpu_fault_stopped(worker, worker->resident);
    while (worker->resident)
        end_block(worker, &worker->resident);
    atomic_fetch_add(&launch->steps, worker->steps - worker->steps_reported);
    atomic_fetch_add(&launch->blocks_done, worker->blocks_done - worker->blocks_reported);
    cpu_counting_flush(worker);
    cpu_observe_end(worker);
    cpu_warp_free_spares(worker);
    cpu_block_free_spares(worker);
}
