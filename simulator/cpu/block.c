/* Runs a block: gives each of its warps or gangs a turn, round and round. */
#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/gang/gang.h"
#include "simulator/cpu/vector/vector.h"

#include <string.h>

static size_t shared_offset(void) {
    return align_up(sizeof(CpuBlock), CPU_CACHE_LINE);
}

static size_t block_size(const CpuLaunch *launch) {
    return shared_offset() + launch->event.shared_size;
}

static CpuActor block_actor(const CpuWorker *worker, const CpuBlock *block) {
    return (CpuActor){.block = block->number, .worker = worker->index, .slot = block->slot};
}

static CpuBlock *make_block(CpuWorker *worker) {
    CpuBlock *block = cpu_worker_allocate(worker, block_size(worker->launch));
    if (block)
        *block = (CpuBlock){.slot = worker->slot_count++, .shared = (unsigned char *)block + shared_offset()};
    return block;
}

static void set_index(CpuBlock *block, MinicuDim3 grid, uint64_t number) {
    const uint64_t distance = number - block->number;
    if (number >= block->number && distance < grid.x - block->index[0]) { // the usual case needs no division
        block->index[0] += (uint32_t)distance;
    } else {
        block->index[0] = (uint32_t)(number % grid.x);
        block->index[1] = (uint32_t)(number / grid.x % grid.y);
        block->index[2] = (uint32_t)(number / grid.x / grid.y);
    }
    block->number = number;
}

static void observe_begin(const CpuWorker *worker, const CpuBlock *block) {
    const CpuLaunch *launch = worker->launch;
    const CpuRoutine *kernel = launch->program->kernel;
    CpuActor actor = block_actor(worker, block);
    CPU_NOTIFY(&launch->observers, block_begin, &actor);
    actor.site = actor.users_site = kernel->entry->first_site;
    for (; kernel->locals_size && actor.warp < launch->warp_count; actor.warp++) {
        actor.lanes = cpu_lanes_of_warp(launch, actor.warp);
        CPU_NOTIFY(&launch->observers, frame, &actor, 0, kernel->locals_size);
    }
}

/* What a block loads for all of its threads, such as the start of a row, is not uniform in a convoy, and scatters the
 * addresses that follow from it. Blocks go alone while there has been much of that; a longer convoy can bear more. */
static bool do_convoys_pay(const CpuWorker *worker) {
    enum { SETBACK_COST = 8 };
    return SETBACK_COST * worker->convoy_setbacks <= worker->blocks_done * (worker->launch->convoy_size - 1);
}

/* A convoy lies within one row of the grid. */
static bool may_lead_convoy(const CpuWorker *worker, const CpuBlock *block, uint64_t available) {
    const CpuLaunch *launch = worker->launch;
    const uint32_t size = launch->convoy_size;
    return size > 1 && available >= size && launch->event.request->grid.x - block->index[0] >= size &&
           do_convoys_pay(worker) && cpu_is_block_wanted(launch, block->number + size - 1);
}

CpuBlock *cpu_block_begin(CpuWorker *worker, uint64_t number, uint64_t available) {
    const CpuLaunch *launch = worker->launch;
    CpuBlock *block = worker->spare_blocks ? worker->spare_blocks : make_block(worker);
    if (!block) {
        cpu_fault_memory(worker, number);
        return NULL;
    }
    worker->spare_blocks = block->next;
    block->next = NULL;
    set_index(block, launch->event.request->grid, number);
    block->convoy = may_lead_convoy(worker, block, available) ? launch->convoy_size : 1;
    block->live = block->ready = UINT32_MAX >> (CPU_MAX_WARPS - block->convoy * launch->warp_count);
    block->ganged = launch->gang_size && block->live != 1 ? block->live : 0; // a lone warp is quicker plain
    block->barriers_in_use = 0;
    block->has_faulted = false;
    if (launch->event.shared_size)
        memset(block->shared, 0, launch->event.shared_size);
    if (launch->observers.count)
        observe_begin(worker, block);
    return block;
}

void cpu_block_split_convoy(CpuWorker *worker, CpuBlock *first) {
    CpuLaunch *launch = worker->launch;
    const uint32_t count = first->convoy, live = first->live, own = (1U << launch->warp_count) - 1;
    first->convoy = 1;
    first->live = first->ready = live & own;
    CpuBlock *last = first; // of the resident blocks too, as only a kernel that polls begins one beside another
    for (uint32_t i = 1; i < count; i++) {
        CpuBlock *block = cpu_block_begin(worker, first->number + i, 1);
        if (!block)
            return;
        block->live = block->ready = live >> i * launch->warp_count & own;
        block->ganged = 0;
        last->next = block;
        last = block;
        worker->resident_count++;
        atomic_fetch_add(&launch->extra_blocks, 1);
    }
}

/* False if the launch must stop. */
static bool run_warp(CpuWorker *worker, CpuBlock *block, uint32_t index) {
    if (!block->warps[index])
        block->warps[index] = cpu_warp_begin(worker, block, index);
    CpuWarp *warp = block->warps[index];
    uint32_t bit = 1U << index;
    CpuWarpOutcome outcome = warp ? cpu_warp_run(warp) : CPU_WARP_FAULTED;
    switch (outcome) {
    case CPU_WARP_YIELDED: return cpu_worker_may_go_on(worker);
    case CPU_WARP_WAITING:
        block->ready &= ~bit;
        cpu_barrier_arrive(warp);
        break;
    case CPU_WARP_FAULTED:
        block->ready &= ~bit;
        block->has_faulted = true;
        if (warp) // so that a block does not hold the frames of 32 runaway recursions
            cpu_free_frames(warp);
        break;
    case CPU_WARP_DONE:
        block->ready &= ~bit;
        block->live &= ~bit;
        block->warps[index] = NULL;
        cpu_warp_end(warp);
        if (block->barriers_in_use)
            cpu_barrier_review(worker, block);
        break;
    }
    return true;
}

/* Gives a turn to each warp that is ready, in order. False if the launch must stop. */
static bool run_round(CpuWorker *worker, CpuBlock *block) {
    const CpuLaunch *launch = worker->launch;
    for (uint32_t turns = block->ready; turns;) {
        const uint32_t index = cpu_first_lane(turns);
        if (!(block->ganged >> index & 1)) {
            turns &= turns - 1;
            if (!run_warp(worker, block, index))
                return false;
            continue;
        }
        if (launch->machine->ops->gangs->run(worker, block, index) && !cpu_worker_may_go_on(worker))
            return false;
        // If the gang has broken up, its warps finish the turn.
        const uint32_t plain = block->ready & ~block->ganged;
        turns &= ~cpu_gang_members(launch, index) | plain;
    }
    return true;
}

void cpu_block_break_up_gangs(const CpuWorker *worker, CpuBlock *block) {
    for (unsigned i = 0; i < CPU_MAX_GANGS; i++)
        if (block->gangs[i])
            worker->launch->machine->ops->gangs->break_up(block->gangs[i]);
}

bool cpu_block_run(CpuWorker *worker, CpuBlock *block) {
    uint64_t last_step = worker->steps + CPU_SLICE_STEPS;
    worker->has_spun = false;
    do {
        if (!run_round(worker, block))
            return true;
    } while (block->ready && worker->steps < last_step && !worker->has_spun && !block->has_faulted);

    if (block->has_faulted) // each warp has had its chance to make the same mistake
        return false;
    if (!block->ready && block->live)
        cpu_fault_deadlock(worker, block);
    return block->ready != 0;
}

void cpu_block_end(CpuWorker *worker, CpuBlock *block) {
    CpuActor actor = block_actor(worker, block);
    CPU_NOTIFY(&worker->launch->observers, block_end, &actor, block->live == 0);
    CPU_EACH_OF(index, block->live) {
        if (block->warps[index])
            cpu_warp_end(block->warps[index]);
        block->warps[index] = NULL;
    }
    for (unsigned i = 0; i < CPU_MAX_GANGS; i++)
        if (block->gangs[i])
            cpu_gang_end(block->gangs[i]);
    block->next = worker->spare_blocks;
    worker->spare_blocks = block;
}

void cpu_block_free_spares(CpuWorker *worker) {
    while (worker->spare_gangs) {
        CpuGang *gang = worker->spare_gangs;
        worker->spare_gangs = gang->next_spare;
        cpu_worker_free(worker, gang, gang->size);
    }
    while (worker->spare_blocks) {
        CpuBlock *block = worker->spare_blocks;
        worker->spare_blocks = block->next;
        cpu_worker_free(worker, block, block_size(worker->launch));
    }
}
