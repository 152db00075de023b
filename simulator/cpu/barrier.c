/* A block's 16 barriers. As on hardware they count warps, a warp arrives when all of its live lanes have, and threads
 * that have exited are not waited for. */
#include "simulator/cpu/faults/fault.h"

#include <string.h>

static uint32_t group_operand(const CpuWarp *warp, const CpuGroup *group, CpuBarrierOperand operand) {
    return cpu_exit_operand(warp, group->block, operand)[cpu_first_lane(group->lanes)];
}

static const PtxInstruction *group_instruction(const CpuWarp *warp, const CpuGroup *group) {
    return cpu_instruction_at(warp->launch, group->block->last->site);
}

static uint32_t users_site(const CpuWarp *warp, const CpuGroup *group) {
    return cpu_users_site(warp->launch, group->frame, group->block->last->site);
}

static uint32_t reduction(const CpuBarrier *barrier, PtxCombine combine) {
    if (combine == PTX_COMBINE_POPC)
        return barrier->votes;
    return (combine == PTX_COMBINE_AND ? barrier->votes == barrier->voters : barrier->votes != 0) ? CPU_TRUE : 0;
}

static void let_go(CpuWarp *warp, const CpuBarrier *barrier) {
    uint32_t count = warp->group_count;
    warp->group_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        CpuGroup group = warp->groups[i];
        if (barrier->voters && group_instruction(warp, &group)->mode == PTX_MODE_REDUCE) {
            uint32_t value = reduction(barrier, group_instruction(warp, &group)->combine);
            LaneU32 *result = cpu_exit_operand(warp, group.block, CPU_BARRIER_RESULT);
            CPU_EACH_OF(lane, group.lanes) {
                result[lane] = value;
            }
        }
        cpu_warp_park(warp, group.block->next, group.frame, group.lanes, CPU_GROUP_READY);
    }
}

static void release_if_complete(CpuWorker *worker, CpuBlock *block, uint32_t id) {
    const CpuBarrier *barrier = &block->barriers[id];
    bool has_all_live = barrier->waiting == block->live && barrier->expected <= worker->launch->warp_count;
    uint32_t expected = barrier->expected ? barrier->expected : CPU_MAX_WARPS + 1;
    if (block->has_faulted || !(has_all_live || barrier->arrivals >= expected))
        return;
    block->barriers_in_use &= ~(1U << id);
    CpuActor actor = {.block = block->number, .worker = worker->index, .slot = block->slot, .site = barrier->site};
    CPU_NOTIFY(&worker->launch->observers, barrier_release, &actor, id);
    CPU_EACH_OF(index, barrier->waiting & ~block->ganged) {
        CpuWarp *warp = block->warps[index];
        if (warp->group_count == 1 && !barrier->voters) {
            warp->groups->block = warp->groups->block->next;
            warp->groups->state = CPU_GROUP_READY;
        } else {
            let_go(warp, barrier);
        }
    }
    block->ready |= barrier->waiting;
}

void cpu_barrier_review(CpuWorker *worker, CpuBlock *block) {
    CPU_EACH_OF(id, block->barriers_in_use) {
        release_if_complete(worker, block, id);
    }
}

/* A compiler may copy a barrier, so two that have one place in the source are the same. */
static bool is_same_barrier(const CpuLaunch *launch, uint32_t a, uint32_t b) {
    MinicuPlace first = launch->event.sites[a].place, second = launch->event.sites[b].place;
    return first.line == second.line && first.column == second.column && strcmp(first.file, second.file) == 0;
}

/* The hardware lets threads meet at different __syncthreads() calls, but CUDA does not. */
static void check_same_barrier(CpuWarp *warp, const CpuGroup *group, const CpuBarrier *barrier) {
    const CpuLaunch *launch = warp->launch;
    uint32_t site = users_site(warp, group);
    if (barrier->expected || !(group_instruction(warp, group)->flags & PTX_FLAG_ALIGNED) ||
        !(cpu_instruction_at(launch, barrier->site)->flags & PTX_FLAG_ALIGNED) ||
        is_same_barrier(launch, site, barrier->users_site))
        return;
    // Under --check the block stops here, or all that follows would be called a race too.
    bool stops = minicu_options(launch->event.context)->check;
    warp->block->has_faulted |= stops;
    CpuWorker *worker = warp->worker;
    MinicuFinding *finding =
        cpu_record(worker, warp->block->number, stops ? MINICU_ERROR_FAULT : MINICU_OK, MINICU_FINDING_BARRIER,
                   launch->event.sites[barrier->users_site].place, cpu_count_lanes(group->lanes));
    if (!finding)
        return;
    Text message = {.arena = &worker->arena}, other = {.arena = &worker->arena};
    cpu_describe_thread(&other, &launch->event, warp->block->number,
                        warp->index * CPU_WARP_SIZE + cpu_first_lane(group->lanes));
    cpu_describe_thread(&message, &launch->event, warp->block->number, barrier->thread);
    text_printf(&message, " waits at this barrier, while %s waits at a different one", text_string(&other));
    text_add(&other, " waits here");
    MinicuNote note = {launch->event.sites[site].place, text_string(&other)};
    finding->message = text_string(&message);
    finding->help = "all threads of a block must reach the same __syncthreads(): move it out of the branch or loop "
                    "that only some of them take";
    finding->related = arena_copy(&worker->arena, &note, sizeof note);
    finding->related_count = 1;
}

static bool is_arrival_observed(const CpuObservers *observers) {
    for (uint32_t i = 0; i < observers->count; i++)
        if (observers->items[i]->barrier_arrive)
            return true;
    return false;
}

/* False if the operands are bad, which is a fault. */
static bool open_barrier(CpuWarp *warp, const CpuGroup *group, uint32_t id) {
    CpuBlock *block = warp->block;
    uint32_t site = group->block->last->site, threads = group_operand(warp, group, CPU_BARRIER_COUNT);
    if (id >= CPU_BARRIERS || threads % CPU_WARP_SIZE != 0) {
        if (id >= CPU_BARRIERS)
            cpu_fault_printf(warp, site, group->lanes, MINICU_FINDING_BARRIER,
                             " uses barrier %u, but a block's barriers are 0 to %d", id, CPU_BARRIERS - 1);
        else
            cpu_fault_printf(warp, site, group->lanes, MINICU_FINDING_BARRIER,
                             " waits for %u threads, which is not a multiple of the warp size", threads);
        block->has_faulted = true;
        return false;
    }
    if (!(block->barriers_in_use >> id & 1)) {
        bool is_plain = group->block->is_plain_barrier && !is_arrival_observed(&warp->launch->observers);
        block->barriers_in_use |= 1U << id;
        block->barriers[id] = (CpuBarrier){.plain_block = is_plain ? group->block : NULL,
                                           .expected = threads / CPU_WARP_SIZE,
                                           .site = site,
                                           .users_site = users_site(warp, group),
                                           .thread = warp->index * CPU_WARP_SIZE + cpu_first_lane(group->lanes)};
    }
    return true;
}

static void count_votes(const CpuWarp *warp, const CpuGroup *group, CpuBarrier *barrier) {
    const LaneU32 *votes = cpu_exit_operand(warp, group->block, CPU_BARRIER_VOTE);
    CPU_EACH_OF(lane, group->lanes) {
        barrier->votes += votes[lane] & 1;
        barrier->voters++;
    }
}

static NEVER_INLINE void arrive(CpuWarp *warp) {
    const CpuGroup *groups = warp->groups, *end = groups + warp->group_count;
    uint32_t id = group_operand(warp, groups, CPU_BARRIER_ID);
    for (const CpuGroup *group = groups; group < end; group++)
        if (group->state != CPU_GROUP_AT_BARRIER || group_operand(warp, group, CPU_BARRIER_ID) != id)
            return; // the warp is stuck, which shows once the rest of its block is
    warp->frame = groups->frame;
    if (!open_barrier(warp, groups, id))
        return;

    CpuBarrier *barrier = &warp->block->barriers[id];
    bool waits = false;
    for (const CpuGroup *group = groups; group < end; group++) {
        warp->frame = group->frame;
        PtxMode mode = group_instruction(warp, group)->mode;
        waits |= mode != PTX_MODE_ARRIVE;
        if (mode == PTX_MODE_REDUCE)
            count_votes(warp, group, barrier);
        if (users_site(warp, group) != barrier->users_site)
            check_same_barrier(warp, group, barrier);
        if (warp->launch->observers.count) {
            CpuActor actor = cpu_actor(warp, group->lanes, group->block->last->site);
            CPU_NOTIFY(&warp->launch->observers, barrier_arrive, &actor, id);
        }
    }
    barrier->arrivals++;
    if (waits) {
        barrier->waiting |= 1U << warp->index;
    } else {
        let_go(warp, barrier);
        warp->block->ready |= 1U << warp->index;
    }
    release_if_complete(warp->worker, warp->block, id);
}

void cpu_barrier_arrive(CpuWarp *warp) {
    // Mostly, a whole warp joins others at the kernel's own __syncthreads().
    CpuBlock *block = warp->block;
    CpuBarrier *barrier = &block->barriers[0];
    const CpuGroup *group = warp->groups;
    if (!(block->barriers_in_use & 1) || warp->group_count != 1 || group->block != barrier->plain_block ||
        group->frame->caller) {
        arrive(warp);
        return;
    }
    barrier->arrivals++;
    barrier->waiting |= 1U << warp->index;
    if (barrier->waiting == block->live)
        release_if_complete(warp->worker, block, 0);
}

void cpu_barrier_arrive_gang(CpuBlock *block, const CpuBasicBlock *code, uint32_t warps, uint32_t thread) {
    CpuBarrier *barrier = &block->barriers[0];
    const uint32_t site = code->last->site;
    if (!(block->barriers_in_use & 1))
        *barrier = (CpuBarrier){.plain_block = code, .site = site, .users_site = site, .thread = thread};
    block->barriers_in_use |= 1;
    barrier->arrivals += cpu_count_lanes(warps);
    barrier->waiting |= warps;
    block->ready &= ~warps;
}
