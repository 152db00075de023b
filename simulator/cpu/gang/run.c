/* Runs a gang. As in a warp, the group of lowest rank goes first, until it catches up with another (see warp.c). */
#include "simulator/cpu/gang/steps.h"

/* ---- Groups ---- */

/* The warps that have any of the lanes. */
static inline uint32_t warps_of(const GangLanes *lanes) {
    enum { ALL_WARPS = (1 << CPU_GANG_WARPS) - 1 };
    uint32_t warps = 0;
    for (unsigned first = 0; first < CPU_GANG_WARPS; first += VECTOR_LANES)
        warps |= vector_differs(vector_load_some((const LaneU32 *)lanes + first, ALL_WARPS), vector_splat(0)) << first;
    return warps;
}

static void start_running(CpuGang *gang, const CpuBasicBlock *block, const GangLanes *lanes) {
    const uint32_t active = warps_of(lanes);
    const uint32_t first = cpu_first_lane(active);
    gang->lanes = *lanes;
    gang->active = active;
    gang->first_thread = first * CPU_WARP_SIZE + cpu_first_lane(lanes->of[first]);
    gang->span_count = 32 - (uint32_t)__builtin_clz(active);
    gang->rows.span = (size_t)gang->span_count * (size_t)gang->rows.pitch;
    gang->block = block;
    gang->meeting_rank = gang->group_count ? gang->groups[gang->group_count - 1].block->rank : UINT32_MAX;
}

static void run_next_group(CpuGang *gang) {
    const GangGroup *group = &gang->groups[--gang->group_count];
    start_running(gang, group->block, &group->lanes);
}

static inline void park(CpuGang *gang, const CpuBasicBlock *block, const GangLanes *lanes) {
    uint32_t place = gang->group_count;
    while (place > 0 && gang->groups[place - 1].block->rank < block->rank)
        place--;
    if (place > 0 && gang->groups[place - 1].block == block) {
        gang->groups[place - 1].lanes.of |= lanes->of;
        return;
    }
    for (uint32_t later = gang->group_count++; later > place; later--)
        gang->groups[later] = gang->groups[later - 1];
    gang->groups[place].block = block;
    gang->groups[place].lanes = *lanes;
}

static void go_both_ways(CpuGang *gang) {
    const GangLanes taken = {gang->lanes.of & gang->taken.of};
    const GangLanes others = {gang->lanes.of & ~gang->taken.of};
    park(gang, gang->block->next, &others);
    park(gang, gang->block->taken, &taken);
}

static void end_threads(CpuGang *gang) {
    CpuBlock *block = gang->stand_in.block;
    const bool are_last = gang->group_count == 0;
    uint32_t ended = are_last ? gang->active : 0;
    for (uint32_t warp = 0; warp < CPU_GANG_WARPS && !are_last; warp++) {
        gang->live.of[warp] &= ~gang->lanes.of[warp];
        ended |= (uint32_t)(gang->lanes.of[warp] && !gang->live.of[warp]) << warp;
    }
    block->live &= ~(ended << gang->first_warp);
    block->ready &= block->live;
    gang->stand_in.worker->has_progressed = true;
}

static void wait_at_barrier(CpuGang *gang) {
    CpuBlock *block = gang->stand_in.block;
    const uint32_t warps = block->live & cpu_gang_members(gang->stand_in.launch, gang->first_warp);
    gang->barrier = gang->block;
    gang->block = gang->block->next;
    cpu_barrier_arrive_gang(block, gang->barrier, warps, gang->first_warp * CPU_WARP_SIZE + gang->first_thread);
}

/* ---- Results that waiting lanes may need ---- */

static StepOutcome stop(CpuGang *gang, const GangStep *step) {
    (void)gang, (void)step;
    return STEP_TO_NEXT;
}

/* The new results go to spare rows first, as in decode/emit.c. */
static NEVER_INLINE StepOutcome run_aside_and_merge(CpuGang *gang, const GangStep *step) {
    GangStep aside[2];
    aside[0] = *step;
    aside[1].run = stop;
    uint32_t *spares = aside->code->operand;
    for (unsigned i = 0; i < step->result_count; i++) {
        if (OPERAND(i)) {
            spares[i] = gang->spares + i * GANG_SPARE_SIZE;
            gang_form(gang, spares[i])->is_wide = FORM(i)->is_wide;
        }
    }
    if (step->by_rule(gang, aside) == STEP_REFUSED)
        return gang_refuse(gang, step);
    for (unsigned i = 0; i < step->result_count; i++)
        if (OPERAND(i))
            gang_merge(gang, OPERAND(i), spares[i]);
    return STEP_TO_NEXT;
}

static NEVER_INLINE StepOutcome merge_and_go_on(CpuGang *gang, const GangStep *step) {
    if (run_aside_and_merge(gang, step) == STEP_REFUSED)
        return STEP_REFUSED;
    return gang_next(gang, step);
}

static StepOutcome keeping(CpuGang *gang, const GangStep *step) {
    if (step->needed_until < gang->meeting_rank)
        return step->by_rule(gang, step);
    return merge_and_go_on(gang, step);
}

static StepOutcome keeping_at_end(CpuGang *gang, const GangStep *step) {
    if (step->needed_until < gang->meeting_rank)
        return step->by_rule(gang, step);
    return run_aside_and_merge(gang, step);
}

static StepOutcome keeping_move(CpuGang *gang, const GangStep *step) {
    if (step->needed_until < gang->meeting_rank)
        return step->by_rule(gang, step);
    gang_merge(gang, OPERAND(0), OPERAND(1));
    return gang_next(gang, step);
}

/* ---- Turns ---- */

/* Runs basic blocks for as long as the lanes go one way, meet no others, and have fuel. If it stops between two
 * blocks it returns STEP_TO_NEXT, with the lanes at the second. */
static inline StepOutcome run_together(CpuWorker *worker, CpuGang *gang, int64_t *fuel) {
    const CpuBasicBlock *block = gang->block;
    const CpuObservers *observers = &worker->launch->observers;
    const bool is_counted = observers->count && observers->items[0]->gang_instructions;
    int64_t left = *fuel;
    StepOutcome outcome;
    for (;;) {
        left -= block->site_count;
        outcome = is_counted ? gang_run_observed(gang) : block->gang_code->run(gang, block->gang_code);
        if (outcome > STEP_TO_TAKEN)
            break;
        // The hint asks for a jump, which is predicted, and not a conditional move, which waits for the comparison.
        if (__builtin_expect(outcome == STEP_TO_TAKEN, 0))
            gang->block = block = block->taken;
        else
            gang->block = block = block->next;
        if (block->rank >= gang->meeting_rank || left < 0) {
            outcome = STEP_TO_NEXT;
            break;
        }
    }
    worker->steps += (uint64_t)(*fuel - left) * cpu_count_lanes(gang->active);
    *fuel = left;
    return outcome;
}

/* Lanes that wait get no turn in a gang. If they have work to do and have waited long, plain warps will see to it. */
static bool is_starving_lanes(CpuGang *gang) {
    if (gang->group_count == 0)
        return false;
    const CpuBasicBlock *waiting = gang->groups[0].block;
    bool will_only_exit = gang->group_count == 1 && waiting->exit == CPU_EXIT_THREAD && waiting->site_count == 1;
    return !will_only_exit && ++gang->slices % CPU_SLICES_BEFORE_YIELD == 0;
}

/* True if it has only yielded. */
static bool take_turn(CpuWorker *worker, CpuGang *gang) {
    for (int64_t fuel = CPU_SLICE_STEPS; fuel >= 0;) {
        const StepOutcome outcome = run_together(worker, gang, &fuel);
        if (worker->launch->observers.count)
            gang_observe_outcome(gang, outcome);
        if (outcome == STEP_AT_BARRIER) {
            wait_at_barrier(gang);
            return false;
        }
        if (outcome == STEP_REFUSED) {
            gang_break_up(gang, gang->refused);
            return false;
        }
        if (outcome == STEP_AT_EXIT) {
            end_threads(gang);
        } else if (outcome == STEP_TO_BOTH) {
            go_both_ways(gang);
        } else {
            park(gang, gang->block, &gang->lanes);
        }
        if (gang->group_count == 0) {
            cpu_gang_end(gang);
            return false;
        }
        run_next_group(gang);
        if (gang->group_count + 2 > GANG_MAX_GROUPS) {
            gang_break_up(gang, NULL);
            return false;
        }
    }
    if (is_starving_lanes(gang))
        gang_break_up(gang, NULL);
    return true;
}

static bool run(CpuWorker *worker, CpuBlock *block, uint32_t warp) {
    CpuGang *gang = block->gangs[cpu_gang_number(worker->launch, warp)];
    if (!gang) {
        gang = gang_begin(worker, block, warp);
        if (!gang)
            return true;
        start_running(gang, worker->launch->program->kernel->entry, &gang->live);
    }
    bool has_yielded = take_turn(worker, gang);
    if (block->barriers_in_use) // its warps may have been the last to arrive, or to end
        cpu_barrier_review(worker, block);
    return has_yielded;
}

static void break_up(CpuGang *gang) {
    gang_break_up(gang, NULL);
}

static GangHandler *handler_of(GangRule rule) {
    static const GangHandlers *const tables[] = {
        &CPU_VARIANT(cpu_gang_linear_handlers),  &CPU_VARIANT(cpu_gang_plan_handlers),
        &CPU_VARIANT(cpu_gang_load_handlers),    &CPU_VARIANT(cpu_gang_store_handlers),
        &CPU_VARIANT(cpu_gang_control_handlers), &CPU_VARIANT(cpu_gang_observe_handlers)};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if ((*tables[i])[rule])
            return (*tables[i])[rule];
    UNREACHABLE();
}

static void equip(GangStep *step, GangRule rule) {
    if (!step->on_rows)
        step->on_rows = gang_by_warp;
    step->by_rule = rule == GANG_SWEEP ? step->on_rows : handler_of(rule);
    if (!step->needed_until)
        step->run = step->by_rule;
    else if (rule == GANG_MOVE)
        step->run = keeping_move;
    else
        step->run = rule >= GANG_JUMP ? keeping_at_end : keeping;
}

const CpuGangOps CPU_VARIANT(cpu_gang_ops) = {.equip = equip, .run = run, .break_up = break_up};
