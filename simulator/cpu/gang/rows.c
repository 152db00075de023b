/* A gang's values in rows: writing linear ones out, copying and merging, and the steps that work on rows. */
#include "simulator/cpu/gang/steps.h"

/* ---- Writing out ---- */

/* A linear value, as its distances from the base. */
typedef struct {
    _Alignas(CPU_CACHE_LINE) LaneS32 of_lane[CPU_HALF_WARP];
    LaneS32 of_half[CPU_HALF_WARP];
} Distances;

static inline void find_distances(const Form *form, Distances *distances) {
    sum_strides(&form->stride, 0, (LaneU32 *)distances->of_lane);
    sum_strides(&form->stride, 4, (LaneU32 *)distances->of_half);
}

static inline void write_linear_row(uint64_t base, bool is_wide, const Distances *distances, uint32_t warp, void *to) {
    for (unsigned half = 0; half < 2; half++) {
        const uint64_t first = base + (uint64_t)distances->of_half[2 * warp + half];
        if (is_wide) {
            LaneU64 *values = (LaneU64 *)to + half * CPU_HALF_WARP;
            CPU_EACH_BELOW(lane, CPU_HALF_WARP) {
                values[lane] = first + (uint64_t)distances->of_lane[lane];
            }
        } else {
            LaneU32 *values = (LaneU32 *)to + half * CPU_HALF_WARP;
            EACH_VECTOR_OF_HALF(lane) {
                VECTOR_AT(values + lane) = VECTOR_AT(distances->of_lane + lane) + (uint32_t)first;
            }
        }
    }
}

static inline void write_uniform_row(const Form *form, void *to) {
    const uint64_t value = form->base;
    if (form->is_wide) {
        CPU_EACH_LANE(lane) {
            ((LaneU64 *)to)[lane] = value;
        }
    } else {
        EACH_VECTOR(lane) {
            VECTOR_AT((LaneU32 *)to + lane) = vector_splat((uint32_t)value);
        }
    }
}

static NEVER_INLINE void write_linear(CpuGang *gang, Form *form, uint32_t row) {
    form->is_in_own_rows = !form_is_common(form);
    GangColumn column = form->is_in_own_rows ? own_column(&gang->rows, row) : common_column(&gang->rows, row);
    form->row = column.row;
    form->pitch = (int32_t)column.pitch;

    const uint32_t count = form->is_in_own_rows ? gang->capacity : 1;
    const uint64_t base = form->base;
    const bool is_wide = form->is_wide;
    Distances distances;
    find_distances(form, &distances);
    for (uint32_t warp = 0; warp < count; warp++)
        write_linear_row(base, is_wide, &distances, warp, column_take(&column));
}

static inline void write_out(CpuGang *gang, Form *form, uint32_t row) {
    if (form->kind != FORM_UNIFORM) {
        write_linear(gang, form, row);
        return;
    }
    const GangColumn column = common_column(&gang->rows, row);
    form->row = column.row;
    form->pitch = 0;
    write_uniform_row(form, column_row(column, 0));
}

void gang_write_out(CpuGang *gang, uint32_t row) {
    write_out(gang, gang_form(gang, row), row);
}

void gang_fill_own_rows(CpuGang *gang, uint32_t row) {
    const GangColumn from = gang_column(gang, row);
    Form *form = gang_form(gang, row);
    if (form->is_in_own_rows)
        return;
    form->is_in_own_rows = true;
    GangColumn to = own_column(&gang->rows, row);
    const bool is_wide = form->is_wide;
    for (uint32_t left = gang->capacity; left > 0; left--)
        row_copy_any(column_take(&to), from.row, is_wide);
}

/* ---- Copying ---- */

void gang_copy(CpuGang *gang, uint32_t to, uint32_t from) {
    const Form *source = gang_form(gang, from);
    if (form_is_linear(source)) {
        form_rebase(gang_form(gang, to), source, source->base);
        return;
    }
    GangColumn values = form_column(source);
    const bool is_wide = source->is_wide;
    if (values.pitch == 0) {
        row_copy_any(gang_common_result(gang, to), values.row, is_wide);
        return;
    }
    GangColumn result = gang_own_result(gang, to);
    for (const unsigned char *end = result.row + gang->rows.span; result.row < end;)
        row_copy_any(column_take(&result), column_take(&values), is_wide);
}

void gang_merge(CpuGang *gang, uint32_t to, uint32_t from) {
    if (!gang_form(gang, to)->is_in_own_rows)
        gang_fill_own_rows(gang, to);
    GangColumn values = gang_column(gang, from);
    GangColumn result = gang_own_result(gang, to);
    const bool is_wide = gang_form(gang, to)->is_wide;
    const LaneU32 *lanes = (const LaneU32 *)&gang->lanes;
    for (const unsigned char *end = result.row + gang->rows.span; result.row < end; lanes++) {
        if (is_wide)
            row_merge_wide(column_take(&result), column_take(&values), *lanes);
        else
            row_merge(column_take(&result), column_take(&values), *lanes);
    }
}

/* ---- Steps ---- */

void gang_run_warps(CpuGang *gang, const GangStep *step) {
    for (unsigned i = step->result_count; i < step->operand_count; i++)
        if (!FORM(i)->is_in_own_rows)
            gang_fill_own_rows(gang, OPERAND(i));
    CPU_EACH_OF(warp, gang->active) {
        CpuWarp *stand_in = gang_play(gang, warp);
        step->code->run(step->code, stand_in->rows, stand_in);
    }
    for (unsigned i = 0; i < step->result_count; i++)
        if (OPERAND(i))
            gang_own_result(gang, OPERAND(i));
}

StepOutcome gang_by_warp(CpuGang *gang, const GangStep *step) {
    gang_run_warps(gang, step);
    return gang_next(gang, step);
}

/* If the sources are the same row in all warps, so is the result: the handler of one warp computes it. */
StepOutcome CPU_VARIANT(gang_prepare_sweep)(CpuGang *gang, const GangStep *step) {
    int32_t pitches = 0;
    unsigned kinds = FORM_UNIFORM;
    for (unsigned i = 1; i < step->operand_count; i++) {
        Form *source = FORM(i);
        if (source->pitch == FORM_UNWRITTEN)
            write_out(gang, source, OPERAND(i));
        pitches |= source->pitch;
        kinds |= source->kind;
    }
    if (pitches)
        return step->on_rows(gang, step);

    step->code->run(step->code, gang->rows.common, &gang->stand_in);
    const void *row = gang_common_result(gang, OPERAND(0));
    if (kinds == FORM_UNIFORM) {
        Form *result = FORM(0);
        form_set_uniform(result, cpu_lane_value(row, 0, result->is_wide ? 8 : 4));
        result->pitch = 0;
    }
    return gang_next(gang, step);
}
