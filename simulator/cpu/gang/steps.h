/* What the files that run a gang share. They are compiled for each instruction set, as those of vector/ are. */
#ifndef MINICU_SIMULATOR_CPU_GANG_STEPS_H
#define MINICU_SIMULATOR_CPU_GANG_STEPS_H

#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/gang/gang.h"
#include "simulator/cpu/vector/simd.h"

/* Each file has a table, by rule, of the handlers that it defines. */
typedef GangHandler *GangHandlers[GANG_RULE_COUNT];
extern const GangHandlers CPU_VARIANT(cpu_gang_linear_handlers), CPU_VARIANT(cpu_gang_plan_handlers);
extern const GangHandlers CPU_VARIANT(cpu_gang_load_handlers), CPU_VARIANT(cpu_gang_store_handlers);
extern const GangHandlers CPU_VARIANT(cpu_gang_control_handlers), CPU_VARIANT(cpu_gang_observe_handlers);

/* Within a handler: where operand `index` is in a warp's rows, and its form. */
#define OPERAND(index) (step->code->operand[index])
#define FORM(index) gang_form(gang, OPERAND(index))

static inline Form *gang_form(const CpuGang *gang, uint32_t row) {
    return rows_form(&gang->rows, row);
}

static inline void *gang_own_row(const CpuGang *gang, uint32_t row, uint32_t warp) {
    return column_row(own_column(&gang->rows, row), warp);
}

/* These note that a result is about to be written, and say where. */
static inline GangColumn gang_own_result(CpuGang *gang, uint32_t row) {
    const GangColumn column = own_column(&gang->rows, row);
    form_set_rows(gang_form(gang, row), column.row, column.pitch, true);
    return column;
}

static inline void *gang_common_result(CpuGang *gang, uint32_t row) {
    const GangColumn column = common_column(&gang->rows, row);
    form_set_rows(gang_form(gang, row), column.row, column.pitch, false);
    return column_row(column, 0);
}

static inline StepOutcome gang_refuse(CpuGang *gang, const GangStep *step) {
    gang->refused = step;
    return STEP_REFUSED;
}

/* For each number below 16, the sum of those of four strides whose bits it has. With the first four strides, that is
 * how far each lane is from the first of its half warp; with the last four, how far each half warp is from the base. */
static inline void sum_strides(const Strides *strides, unsigned first_bit, LaneU32 sums[CPU_HALF_WARP]) {
    EACH_VECTOR_OF_HALF(lane) {
        Vector sum = vector_splat(0);
        for (unsigned bit = 0; bit < 4; bit++) {
            Vector has_bit = -((vector_lane_numbers() + lane) >> bit & 1);
            sum += has_bit & (uint32_t)(*strides)[first_bit + bit];
        }
        VECTOR_AT(sums + lane) = sum;
    }
}

/* Sets the stand-in up as one of the warps. */
static inline CpuWarp *gang_play(CpuGang *gang, uint32_t warp) {
    CpuWarp *stand_in = &gang->stand_in;
    stand_in->lanes = gang->lanes.of[warp];
    stand_in->live = gang->live.of[warp];
    stand_in->index = gang->first_warp + warp;
    stand_in->rows = gang_own_row(gang, 0, warp);
    stand_in->kernel_frame.memory = stand_in->rows + gang->frame;
    return stand_in;
}

/* Whether a collective has all of its members among the running lanes, so that none has to wait for another. */
static inline bool gang_has_all_members(const CpuGang *gang, const GangStep *step) {
    const Form *members = FORM(CPU_COLLECTIVE_MEMBERS);
    if (members->kind != FORM_UNIFORM)
        return false;
    CPU_EACH_OF(warp, gang->active) {
        if (((CpuLanes)members->base & gang->live.of[warp]) != gang->lanes.of[warp])
            return false;
    }
    return true;
}

/* Each instruction set has its own copy of these. */
#define gang_write_out CPU_VARIANT(gang_write_out)
#define gang_fill_own_rows CPU_VARIANT(gang_fill_own_rows)
#define gang_copy CPU_VARIANT(gang_copy)
#define gang_merge CPU_VARIANT(gang_merge)
#define gang_run_warps CPU_VARIANT(gang_run_warps)
#define gang_by_warp CPU_VARIANT(gang_by_warp)
#define gang_begin CPU_VARIANT(gang_begin)
#define gang_break_up CPU_VARIANT(gang_break_up)
#define gang_run_observed CPU_VARIANT(gang_run_observed)
#define gang_observe_outcome CPU_VARIANT(gang_observe_outcome)

/* ---- rows.c ---- */

/* Gives a linear value a column. */
void gang_write_out(CpuGang *gang, uint32_t row);

/* Where a value can be read. */
static inline GangColumn gang_column(CpuGang *gang, uint32_t row) {
    if (gang_form(gang, row)->pitch == FORM_UNWRITTEN)
        gang_write_out(gang, row);
    return form_column(gang_form(gang, row));
}

/* Puts a value in each warp's own rows, where the handlers of single warps look for it. */
void gang_fill_own_rows(CpuGang *gang, uint32_t row);

void gang_copy(CpuGang *gang, uint32_t to, uint32_t from);

/* Copies for the running lanes alone. */
void gang_merge(CpuGang *gang, uint32_t to, uint32_t from);

/* Runs the warps' own handler, for each in turn. The second is that, and then the next step. */
void gang_run_warps(CpuGang *gang, const GangStep *step);
GangHandler gang_by_warp;

/* ---- state.c ---- */

/* Starts the gang that has this warp. NULL, with a finding, if there is no memory for it. */
CpuGang *gang_begin(CpuWorker *worker, CpuBlock *block, uint32_t warp);

/* The running lanes go on from `step` of their block. With NULL they are between two blocks. */
void gang_break_up(CpuGang *gang, const GangStep *step);

/* ---- observe.c ---- */

/* Runs the gang's basic block, for an observer that counts instructions. */
StepOutcome gang_run_observed(CpuGang *gang);

/* For an observed gang whose running lanes have just ended their block in that way. */
void gang_observe_outcome(CpuGang *gang, StepOutcome outcome);

#endif
