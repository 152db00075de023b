/* The steps that end a gang's basic blocks. */
#include "simulator/cpu/execute/collective.h"
#include "simulator/cpu/gang/steps.h"

static StepOutcome jump(CpuGang *gang, const GangStep *step) {
    (void)gang, (void)step;
    return STEP_TO_NEXT;
}

static StepOutcome end_threads(CpuGang *gang, const GangStep *step) {
    (void)gang, (void)step;
    return STEP_AT_EXIT;
}

/* A gang waits only as a whole, at a __syncthreads() that leaves nothing to check. */
static StepOutcome barrier(CpuGang *gang, const GangStep *step) {
    bool may_wait = gang->group_count == 0 && cpu_barrier_admits_gang(gang->stand_in.block, gang->block);
    return may_wait ? STEP_AT_BARRIER : gang_refuse(gang, step);
}

/* ---- Branches ---- */

static inline StepOutcome outcome_of(CpuLanes any_taken, CpuLanes any_left) {
    if (!any_taken)
        return STEP_TO_NEXT;
    return any_left ? STEP_TO_BOTH : STEP_TO_TAKEN;
}

/* Defines a branch that looks at each lane, as those of vector/rows.c do. `detail` is all ones to invert the test. */
#define BRANCH_ON_ROWS(name, lanes_of_a_and_b)                                                                         \
    static NEVER_INLINE StepOutcome name(CpuGang *gang, const GangStep *step) {                                        \
        GangColumn column_a = gang_column(gang, OPERAND(0)), column_b = gang_column(gang, OPERAND(1));                 \
        const CpuLanes inversion = step->code->detail;                                                                 \
        CpuLanes any_taken = 0, any_left = 0;                                                                          \
        for (uint32_t warp = 0, count = gang->span_count; warp < count; warp++) {                                      \
            const LaneU32 *row_a = column_take(&column_a), *row_b = column_take(&column_b);                            \
            CpuLanes holds = inversion;                                                                                \
            EACH_VECTOR(lane) {                                                                                        \
                __attribute__((unused)) const Vector a = VECTOR_AT(row_a + lane), b = VECTOR_AT(row_b + lane);         \
                holds ^= (lanes_of_a_and_b) << lane;                                                                   \
            }                                                                                                          \
            gang->taken.of[warp] = holds;                                                                              \
            any_taken |= gang->lanes.of[warp] & holds;                                                                 \
            any_left |= gang->lanes.of[warp] & ~holds;                                                                 \
        }                                                                                                              \
        return outcome_of(any_taken, any_left);                                                                        \
    }

BRANCH_ON_ROWS(rows_true, vector_is_true(a))
BRANCH_ON_ROWS(rows_differ, vector_differs(a, b))
BRANCH_ON_ROWS(rows_less_u32, vector_exceeds(b, a))
BRANCH_ON_ROWS(rows_less_s32, vector_exceeds(b ^ 0x80000000U, a ^ 0x80000000U))
BRANCH_ON_ROWS(branch_less_f32, vector_is_less_f32(a, b))
BRANCH_ON_ROWS(branch_at_most_f32, vector_is_at_most_f32(a, b))

static StepOutcome branch(CpuGang *gang, const GangStep *step) {
    if (FORM(0)->kind != FORM_UNIFORM)
        return rows_true(gang, step);
    return FORM(0)->base & 1 ? STEP_TO_TAKEN : STEP_TO_NEXT;
}

/* The ranges of linear values mostly settle a comparison for all lanes. `orders` are those for which it is true. */
static ALWAYS_INLINE StepOutcome compare(CpuGang *gang, const GangStep *step, bool is_signed, unsigned orders,
                                         GangHandler *on_rows) {
    const unsigned possible = form_orders(FORM(0), FORM(1), is_signed);
    const bool may_hold = possible & orders;
    const bool may_fail = possible & ~orders;
    if (may_hold && may_fail)
        return on_rows(gang, step);
    const bool is_inverted = step->code->detail;
    return may_hold != is_inverted ? STEP_TO_TAKEN : STEP_TO_NEXT;
}

static StepOutcome branch_differs(CpuGang *gang, const GangStep *step) {
    return compare(gang, step, true, GANG_LESS | GANG_GREATER, rows_differ);
}

static StepOutcome branch_less_s32(CpuGang *gang, const GangStep *step) {
    return compare(gang, step, true, GANG_LESS, rows_less_s32);
}

static StepOutcome branch_less_u32(CpuGang *gang, const GangStep *step) {
    return compare(gang, step, false, GANG_LESS, rows_less_u32);
}

/* ---- Collectives, if no lane has to wait for another ---- */

static StepOutcome collective(CpuGang *gang, const GangStep *step) {
    if (!gang_has_all_members(gang, step))
        return gang_refuse(gang, step);
    gang_run_warps(gang, step);
    return STEP_TO_NEXT;
}

/* Mostly, each lane reads from the same lane in every warp. */
static StepOutcome shuffle(CpuGang *gang, const GangStep *step) {
    const Form *b = FORM(CPU_COLLECTIVE_LANE), *c = FORM(CPU_COLLECTIVE_CLAMP);
    const uint32_t result = OPERAND(CPU_COLLECTIVE_RESULT);
    if ((b->kind | c->kind) != FORM_UNIFORM || !result || OPERAND(CPU_COLLECTIVE_FLAG) ||
        !gang_has_all_members(gang, step))
        return collective(gang, step);
    const PtxMode mode = (PtxMode)step->code->detail;
    const uint32_t operand = (uint32_t)b->base, clamp = (uint32_t)c->base;
    _Alignas(CPU_CACHE_LINE) uint32_t sources[CPU_WARP_SIZE];
    CPU_EACH_LANE(lane) {
        sources[lane] = cpu_shuffle_source(mode, lane, operand, clamp).lane;
    }
    const GangColumn values = gang_column(gang, OPERAND(CPU_COLLECTIVE_VALUE));
    const GangColumn results = gang_own_result(gang, result);
    CPU_EACH_OF(warp, gang->active) {
        row_shuffle(column_row(results, warp), column_row(values, warp), sources, gang->lanes.of[warp]);
    }
    return STEP_TO_NEXT;
}

const GangHandlers CPU_VARIANT(cpu_gang_control_handlers) = {
    [GANG_BREAK_UP] = gang_refuse,
    [GANG_JUMP] = jump,
    [GANG_BRANCH] = branch,
    [GANG_BRANCH_DIFFERS] = branch_differs,
    [GANG_BRANCH_LESS_S32] = branch_less_s32,
    [GANG_BRANCH_LESS_U32] = branch_less_u32,
    [GANG_BRANCH_LESS_F32] = branch_less_f32,
    [GANG_BRANCH_AT_MOST_F32] = branch_at_most_f32,
    [GANG_COLLECTIVE] = collective,
    [GANG_SHUFFLE] = shuffle,
    [GANG_BARRIER] = barrier,
    [GANG_EXIT] = end_threads,
};
