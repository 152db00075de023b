/* Runs a warp: chooses among its groups of lanes, and takes one through basic blocks until it must let another run.
 *
 * The group that is deepest in calls, and then lowest in rank, goes first, so that groups join where their paths meet
 * (see decode/order.c). But as on Volta and later, every lane makes progress: a group that spins, or has looped for
 * long, yields to all of the others, even those that are only waiting for it to catch up. */
#include "simulator/cpu/faults/fault.h"

static bool is_runnable(CpuGroupState state) {
    return state <= CPU_GROUP_YIELDED;
}

void cpu_warp_park(CpuWarp *warp, const CpuBasicBlock *block, CpuFrame *frame, CpuLanes lanes, CpuGroupState state) {
    if (!lanes)
        return;
    for (CpuGroup *other = warp->groups; other < warp->groups + warp->group_count; other++) {
        if (other->block == block && other->frame == frame &&
            (other->state == state || (is_runnable(other->state) && is_runnable(state)))) {
            other->lanes |= lanes;
            other->state = state < other->state ? state : other->state;
            return;
        }
    }
    warp->groups[warp->group_count++] = (CpuGroup){block, frame, lanes, state};
}

static bool goes_before(const CpuGroup *a, const CpuGroup *b) {
    return a->frame->depth != b->frame->depth ? a->frame->depth > b->frame->depth : a->block->rank < b->block->rank;
}

/* Takes out the ready group that goes first, and finds the rank at which it would catch up with another. */
static bool take_group(CpuWarp *warp, CpuGroup *group, uint32_t *meeting_rank) {
    *meeting_rank = UINT32_MAX;
    if (warp->group_count == 1 && warp->groups->state == CPU_GROUP_READY) {
        *group = warp->groups[--warp->group_count];
        return true;
    }
    CpuGroup *best = NULL, *end = warp->groups + warp->group_count;
    for (CpuGroup *other = warp->groups; other < end; other++)
        if (other->state == CPU_GROUP_READY && (!best || goes_before(other, best)))
            best = other;
    if (!best)
        return false;
    *group = *best;
    if (best != --end)
        *best = *end;
    warp->group_count--;
    for (const CpuGroup *other = warp->groups; other < end; other++)
        if (other->state == CPU_GROUP_READY && other->frame == group->frame && other->block->rank < *meeting_rank)
            *meeting_rank = other->block->rank;
    return true;
}

/* ---- Leaving a basic block ---- */

static uint32_t last_site(const CpuBasicBlock *block) {
    return block->last->site;
}

static void observe_branch(CpuWarp *warp, const CpuBasicBlock *block, CpuLanes lanes, CpuLanes taken) {
    const PtxInstruction *instruction = cpu_instruction_at(warp->launch, last_site(block));
    if (block->exit == CPU_EXIT_BRANCH && instruction->opcode != PTX_OP_BRA)
        return; // only the guard of some other instruction
    if (block->exit == CPU_EXIT_BRANCH && instruction->guard->negated)
        taken = lanes & ~taken;
    CpuActor actor = cpu_actor(warp, lanes, last_site(block));
    CPU_NOTIFY(&warp->launch->observers, branch, &actor, taken);
}

/* At a backward branch: whether this turn of the loop has polled, and seen just what the last one saw. */
static bool is_spinning(CpuWarp *warp) {
    if (!warp->has_polled)
        return false;
    bool is_unchanged = warp->polled == warp->polled_before;
    warp->polled_before = warp->polled;
    warp->polled = 0;
    warp->has_polled = false;
    warp->worker->has_spun |= is_unchanged;
    return is_unchanged;
}

/* The state in which lanes go from `from` to `to`. */
static CpuGroupState state_after(CpuWarp *warp, const CpuBasicBlock *from, const CpuBasicBlock *to) {
    if (to->rank > from->rank)
        return CPU_GROUP_READY;
    bool is_overdue = warp->fuel < 0 && (++warp->slices % CPU_SLICES_BEFORE_YIELD == 0 || warp->launch->program->polls);
    return is_spinning(warp) || is_overdue ? CPU_GROUP_YIELDED : CPU_GROUP_READY;
}

static void go_to(CpuWarp *warp, const CpuGroup *group, const CpuBasicBlock *to, CpuLanes lanes) {
    if (lanes)
        cpu_warp_park(warp, to, group->frame, lanes, state_after(warp, group->block, to));
}

static void take_switch(CpuWarp *warp, const CpuGroup *group) {
    const CpuBasicBlock *block = group->block;
    const LaneU32 *index = cpu_exit_operand(warp, block, 0);
    CPU_EACH_OF(lane, group->lanes) {
        if (index[lane] >= block->target_count) {
            cpu_fault_printf(warp, last_site(block), 1U << lane, MINICU_FINDING_OUT_OF_BOUNDS,
                             " takes entry %u of a branch table that has %u", index[lane], block->target_count);
            return;
        }
    }
    for (CpuLanes left = group->lanes, alike; left; left &= ~alike) {
        const CpuBasicBlock *target = block->targets[index[cpu_first_lane(left)]];
        alike = 0;
        CPU_EACH_OF(lane, left) {
            alike |= (CpuLanes)(block->targets[index[lane]] == target) << lane;
        }
        if (left == group->lanes && warp->launch->observers.count)
            observe_branch(warp, block, group->lanes, alike);
        go_to(warp, group, target, alike);
    }
}

static void end_threads(CpuWarp *warp, const CpuGroup *group) {
    if (warp->launch->observers.count) {
        CpuActor actor = cpu_actor(warp, group->lanes, last_site(group->block));
        CPU_NOTIFY(&warp->launch->observers, exit, &actor);
    }
    if (group->frame->caller)
        cpu_unwind(warp, group);
    warp->live &= ~group->lanes;
    warp->worker->has_progressed = true;
    if (warp->group_count)
        cpu_collective_review(warp); // they may have been all that others waited for
}

static void wait_at(CpuWarp *warp, const CpuGroup *group, CpuGroupState state) {
    cpu_warp_park(warp, group->block, group->frame, group->lanes, state);
}

/* Parks the group's lanes wherever its block sends them. */
static void leave_block(CpuWarp *warp, const CpuGroup *group, CpuLanes taken) {
    const CpuBasicBlock *block = group->block;
    switch (block->exit) {
    case CPU_EXIT_JUMP:
    case CPU_EXIT_BRANCH:
        go_to(warp, group, block->next, group->lanes & ~taken);
        go_to(warp, group, block->taken, taken);
        break;
    case CPU_EXIT_SWITCH: take_switch(warp, group); break;
    case CPU_EXIT_CALL: cpu_call(warp, group); break;
    case CPU_EXIT_RETURN: cpu_return(warp, group); break;
    case CPU_EXIT_THREAD: end_threads(warp, group); break;
    case CPU_EXIT_TRAP: cpu_fault_trap(warp, group); break;
    case CPU_EXIT_BARRIER: wait_at(warp, group, CPU_GROUP_AT_BARRIER); break;
    case CPU_EXIT_COLLECTIVE:
        if (taken || cpu_collective_try(warp, group)) {
            go_to(warp, group, block->next, group->lanes);
        } else if (!warp->has_faulted) {
            wait_at(warp, group, CPU_GROUP_AT_COLLECTIVE);
            cpu_collective_review(warp);
        }
        break;
    }
}

/* ---- The interpreter's main loop ---- */

/* Runs the group for as long as its lanes go the same way and nothing else needs a turn. Returns the lanes that take
 * the branch of the last block that it ran, which it leaves in `group`. */
static ALWAYS_INLINE CpuLanes run_together(CpuWarp *warp, CpuGroup *group, uint32_t meeting_rank, bool is_observed) {
    const CpuLanes lanes = group->lanes;
    const bool is_partial = lanes != warp->live;
    unsigned char *const rows = warp->rows;
    int32_t fuel = warp->fuel;
    CpuActor actor = is_observed ? cpu_actor(warp, lanes, 0) : (CpuActor){0};
    const CpuBasicBlock *block = group->block;
    CpuLanes taken;
    for (;;) {
        fuel -= (int32_t)block->site_count;
        if (is_observed && block->site_count) {
            actor.site = block->first_site;
            CPU_NOTIFY(&warp->launch->observers, instructions, &actor, block->site_count);
        }
        const CpuInstruction *code = block->code[is_partial];
        taken = code->run(code, rows, warp) & lanes;
        if ((block->exit > CPU_EXIT_BRANCH && !taken) || warp->has_faulted)
            break;
        if (is_observed && block->exit == CPU_EXIT_BRANCH)
            observe_branch(warp, block, lanes, taken);
        // The hint asks for a jump, which is predicted, and not a conditional move, which waits for the comparison.
        const CpuBasicBlock *next = block->next;
        if (__builtin_expect(taken == lanes, 0))
            next = block->taken;
        else if (taken)
            break;
        if (next->rank <= block->rank ? fuel < 0 || warp->has_polled : next->rank >= meeting_rank)
            break;
        block = next;
    }
    warp->worker->steps += (uint64_t)(warp->fuel - fuel);
    warp->fuel = fuel;
    group->block = block;
    return taken;
}

/* Makes the groups that have yielded ready again. False if there are none. */
static bool wake_yielded(CpuWarp *warp) {
    bool has_any = false;
    for (uint32_t i = 0; i < warp->group_count; i++) {
        if (warp->groups[i].state == CPU_GROUP_YIELDED) {
            warp->groups[i].state = CPU_GROUP_READY;
            has_any = true;
        }
    }
    return has_any;
}

CpuWarpOutcome cpu_warp_run(CpuWarp *warp) {
    CpuGroup group;
    uint32_t meeting_rank;
    while (take_group(warp, &group, &meeting_rank)) {
        warp->lanes = group.lanes;
        warp->frame = group.frame;
        CpuLanes taken = warp->launch->observers.count ? run_together(warp, &group, meeting_rank, true)
                                                       : run_together(warp, &group, meeting_rank, false);
        if (warp->has_faulted)
            return CPU_WARP_FAULTED;
        if (warp->group_count == 0 && group.block->exit == CPU_EXIT_BARRIER) { // a short cut for the commonest wait
            warp->groups[warp->group_count++] = (CpuGroup){group.block, group.frame, group.lanes, CPU_GROUP_AT_BARRIER};
            return CPU_WARP_WAITING;
        }
        uint32_t slices = warp->slices;
        leave_block(warp, &group, taken);
        if (warp->has_faulted)
            return CPU_WARP_FAULTED;
        // Whatever runs for ever passes a backward branch or a call again and again.
        if (warp->fuel < 0 && (warp->slices != slices || group.block->exit == CPU_EXIT_CALL)) {
            warp->fuel = CPU_SLICE_STEPS;
            return CPU_WARP_YIELDED;
        }
    }
    if (wake_yielded(warp))
        return CPU_WARP_YIELDED;
    return warp->live ? CPU_WARP_WAITING : CPU_WARP_DONE;
}
