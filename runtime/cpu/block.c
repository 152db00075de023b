/* Runs a block: gives each of its warps a turn, round and round. */
#include "runtime/cpu/fault.h"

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
    if (number == block->number + 1 && block->index[0] + 1 < grid.x) { // the usual case needs no division
        block->index[0]++;
    } else {
        block->index[0] = (uint32_t)(number % grid.x);
        block->index[1] = (uint32_t)(number / grid.x % grid.y);
        block->index[2] = (uint32_t)(number / grid.x / grid.y);
    }
    block->number = number;
}

CpuBlock *cpu_block_begin(CpuWorker *worker, uint64_t number) {
    const CpuLaunch *launch = worker->launch;
    CpuBlock *block = worker->spare_blocks ? worker->spare_blocks : make_block(worker);
    if (!block) {
        cpu_fault_memory(worker, number);
        return NULL;
    }
    worker->spare_blocks = block->next;
    block->next = NULL;
    set_index(block, launch->event.request->grid, number);
    block->live = block->ready = UINT32_MAX >> (CPU_MAX_WARPS - launch->warp_count);
    block->barriers_in_use = 0;
    block->has_faulted = false;
    if (launch->event.shared_size)
        memset(block->shared, 0, launch->event.shared_size);
    CpuActor actor = block_actor(worker, block);
    CPU_NOTIFY(&launch->observers, block_begin, &actor);
    return block;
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

bool cpu_block_run(CpuWorker *worker, CpuBlock *block) {
    uint64_t last_step = worker->steps + CPU_SLICE_STEPS;
    worker->has_spun = false;
    do {
        CPU_EACH_OF(index, block->ready) {
            if (!run_warp(worker, block, index))
                return true;
        }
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
    block->next = worker->spare_blocks;
    worker->spare_blocks = block;
}

void cpu_block_free_spares(CpuWorker *worker) {
    while (worker->spare_blocks) {
        CpuBlock *block = worker->spare_blocks;
        worker->spare_blocks = block->next;
        cpu_worker_free(worker, block, block_size(worker->launch));
    }
}
