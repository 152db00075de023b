/* The events of a gang, for the one observer that has taken gangs. See `takes_gangs` in events.h. */
#include "simulator/cpu/execute/collective.h"
#include "simulator/cpu/gang/plan.h"

static CpuObserver *observer_of(const CpuGang *gang) {
    return gang->stand_in.launch->observers.items[0];
}

/* A gang is never within a call, so a site is the user's own. */
static CpuActor actor_of(const CpuGang *gang, uint32_t warp, uint32_t site) {
    const CpuBlock *block = gang->stand_in.block;
    return (CpuActor){.block = block->number,
                      .worker = gang->stand_in.worker->index,
                      .slot = block->slot,
                      .warp = gang->first_warp + warp,
                      .lanes = gang->lanes.of[warp],
                      .site = site,
                      .users_site = site};
}

static CpuActor first_actor(const CpuGang *gang, uint32_t site) {
    return actor_of(gang, gang->first_thread / CPU_WARP_SIZE, site);
}

void gang_observe_outcome(CpuGang *gang, StepOutcome outcome) {
    CpuObserver *observer = observer_of(gang);
    const CpuBasicBlock *block = gang->block;
    if (outcome == STEP_AT_BARRIER && observer->barrier_arrive) {
        const CpuActor actor = first_actor(gang, block->last->site);
        observer->barrier_arrive(observer, &actor, 0);
    }
    CPU_EACH_OF(warp, outcome == STEP_AT_EXIT && observer->exit ? gang->active : 0) {
        const CpuActor actor = actor_of(gang, warp, block->last->site);
        observer->exit(observer, &actor);
    }
}

/* ---- Instructions ---- */

static void raise_branch(const CpuGang *gang, StepOutcome outcome, uint32_t warps) {
    uint32_t divergent = 0;
    CPU_EACH_OF(warp, outcome == STEP_TO_BOTH ? gang->active : 0) {
        const CpuLanes taken = gang->lanes.of[warp] & gang->taken.of[warp];
        divergent += taken && taken != gang->lanes.of[warp];
    }
    const CpuActor actor = first_actor(gang, gang->block->last->site);
    observer_of(gang)->gang_branch(observer_of(gang), &actor, warps, divergent);
}

StepOutcome gang_run_observed(CpuGang *gang) {
    const CpuBasicBlock *block = gang->block;
    CpuGangLanes running = {gang->active << gang->first_warp, cpu_count_lanes(gang->active), 0};
    for (uint32_t warp = 0; warp < CPU_GANG_WARPS; warp++)
        running.lane_count += cpu_count_lanes(gang->lanes.of[warp]);
    if (block->site_count) {
        const CpuActor actor = first_actor(gang, block->first_site);
        observer_of(gang)->gang_instructions(observer_of(gang), &actor, &running, block->site_count);
    }

    const StepOutcome outcome = block->gang_code->run(gang, block->gang_code);
    // The guard of any other instruction ends a block in the same way.
    if (block->exit == CPU_EXIT_BRANCH && outcome != STEP_REFUSED &&
        cpu_instruction_at(gang->stand_in.launch, block->last->site)->opcode == PTX_OP_BRA)
        raise_branch(gang, outcome, running.warp_count);
    return outcome;
}

/* ---- Accesses ---- */

/* Its bit of `quiet_locals`; 0 if it has none. */
static inline uint64_t bit_of_local(const CpuGang *gang, const CpuRegion *region) {
    const size_t slot = (size_t)(region - gang->stand_in.kernel_frame.routine->slots.items);
    return slot < 64 ? UINT64_C(1) << slot : 0;
}

static NEVER_INLINE void raise_access(CpuGang *gang, const GangStep *step, const GangPlan *plan) {
    const CpuInstruction *in = step->code;
    const bool is_linear = plan->shape < GANG_SHAPE_SCATTERED;
    uint64_t origin = (uint64_t)(plan->offset + in->displacement);

    // A stride may be negative and a delta may not, so the origin is moved down.
    _Alignas(CPU_CACHE_LINE) LaneU32 delta[CPU_WARP_SIZE];
    if (is_linear) {
        gang_plan_offsets(plan, 0, delta);
        EACH_VECTOR(lane) {
            VECTOR_AT(delta + lane) += (uint32_t)FORM_MAX_REACH;
        }
        origin -= FORM_MAX_REACH;
    }

    CpuGangPart parts[CPU_GANG_WARPS];
    CpuGangAccess access = {.kind = in->kind, .size = in->size, .region = plan->region, .parts = parts};
    CPU_EACH_OF(warp, gang->active) {
        CpuGangPart *part = &parts[access.part_count++];
        part->warp = gang->first_warp + warp;
        part->lanes = gang->lanes.of[warp];
        part->origin = is_linear ? origin + (uint64_t)plan->of_half[2 * warp] : origin;
        part->delta = is_linear ? delta : gang_own_row(gang, OPERAND(0), warp);
    }
    if (is_linear)
        access.stride = (const int32_t *)&plan->stride;
    bool has_heard_enough = false;
    if (plan->region->space == PTX_SPACE_LOCAL)
        access.has_heard_enough = &has_heard_enough;
    const CpuActor actor = first_actor(gang, in->site);
    cpu_observe_interrupt(gang->stand_in.worker, in->site);
    observer_of(gang)->gang_access(observer_of(gang), &actor, &access);
    if (has_heard_enough && gang->group_count == 0) // it has heard of all the warps
        gang->quiet_locals |= bit_of_local(gang, plan->region);
}

static StepOutcome observe_access(CpuGang *gang, const GangStep *step) {
    const GangPlan *plan = gang_plan(gang, OPERAND(0));
    if (plan->shape == GANG_SHAPE_BY_WARP)
        return gang_by_warp(gang, step);
    // As for a warp, the parameters and results of calls raise no event.
    const CpuRegion *region = plan->region;
    if (region->space != PTX_SPACE_LOCAL ||
        (!(gang->quiet_locals & bit_of_local(gang, region)) && region->variable->space == PTX_SPACE_LOCAL))
        raise_access(gang, step, plan);
    return gang_next(gang, step);
}

/* ---- Operands ---- */

static NEVER_INLINE bool needs_each_warp(const CpuGang *gang, const GangStep *step) {
    CpuGangOperands operands = {0};
    for (unsigned i = 0; i < CPU_MAX_PROBED; i++) {
        if (OPERAND(i) && FORM(i)->kind == FORM_UNIFORM) {
            operands.uniform |= 1U << i;
            operands.values[i] = (uint64_t)form_number(FORM(i), false);
        }
    }
    const CpuActor actor = first_actor(gang, step->code->site);
    return observer_of(gang)->gang_operands(observer_of(gang), &actor, &operands);
}

/* A warp that the observer stops has a fault, but the gang goes on. So the observer must abandon the launch. */
static StepOutcome probe(CpuGang *gang, const GangStep *step) {
    if (needs_each_warp(gang, step)) {
        gang->quiet_locals = 0;
        gang_run_warps(gang, step);
    }
    return gang_next(gang, step);
}

/* ---- Collectives ---- */

static void find_sources(PtxMode mode, const LaneU32 *b, const LaneU32 *c, uint8_t source[CPU_WARP_SIZE]) {
    CPU_EACH_LANE(lane) {
        source[lane] = (uint8_t)cpu_shuffle_source(mode, lane, b[lane], c[lane]).lane;
    }
}

static NEVER_INLINE void raise_syncs(CpuGang *gang, const GangStep *step, bool is_shuffle) {
    const GangColumn b = gang_column(gang, OPERAND(CPU_COLLECTIVE_LANE));
    const GangColumn c = gang_column(gang, OPERAND(CPU_COLLECTIVE_CLAMP));
    uint8_t source[CPU_WARP_SIZE];
    CpuWarpSync sync = {.members = (CpuLanes)FORM(CPU_COLLECTIVE_MEMBERS)->base};
    CPU_EACH_OF(warp, gang->active) {
        if (is_shuffle && (!sync.source || b.pitch || c.pitch)) {
            find_sources((PtxMode)step->code->detail, column_row(b, warp), column_row(c, warp), source);
            sync.source = source;
        }
        const CpuActor actor = actor_of(gang, warp, step->code->site);
        observer_of(gang)->warp_sync(observer_of(gang), &actor, &sync);
    }
}

static StepOutcome observe_collective(CpuGang *gang, const GangStep *step) {
    if (!gang_has_all_members(gang, step))
        return gang_refuse(gang, step);
    const bool is_shuffle = cpu_instruction_at(gang->stand_in.launch, step->code->site)->opcode == PTX_OP_SHFL;
    raise_syncs(gang, step, is_shuffle);
    return CPU_VARIANT(cpu_gang_control_handlers)[is_shuffle ? GANG_SHUFFLE : GANG_COLLECTIVE](gang, step);
}

const GangHandlers CPU_VARIANT(cpu_gang_observe_handlers) = {
    [GANG_OBSERVE_ACCESS] = observe_access,
    [GANG_PROBE] = probe,
    [GANG_OBSERVE_COLLECTIVE] = observe_collective,
};
