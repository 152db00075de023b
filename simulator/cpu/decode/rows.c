/* Gives each value a row. PTX has a new register for nearly every result, so without reuse a warp's registers would
 * not fit the first-level cache.
 *
 * Most values die in the basic block that computes them. Groups take turns only between blocks, so all such values of
 * all functions share a few rows. A lasting value holds its row from the first block that names it to the last, and
 * throughout any loop that this range touches. */
#include "simulator/cpu/decode/decoder.h"

typedef VEC(Value *) ValueVec;

static bool is_wait(const DraftBlock *block) {
    return block->block->exit == CPU_EXIT_BARRIER || block->block->exit == CPU_EXIT_COLLECTIVE;
}

static void see(Decoder *d, Value *value, uint32_t rank, uint32_t step, bool is_read, ValueVec *values) {
    if (!value->is_seen) {
        value->is_seen = true;
        value->first_rank = rank;
        value->is_lasting = value->is_read_first = is_read;
        VEC_PUSH(&d->scratch, values, value);
    }
    value->is_lasting |= rank != value->first_rank;
    value->last_rank = rank;
    value->last_step = step;
}

static ValueVec find_lifetimes(Decoder *d, const Draft *draft) {
    ValueVec values = {0};
    for (uint32_t rank = 0; rank < draft->blocks.count; rank++) {
        const DraftBlock *block = draft->blocks.items[rank];
        for (uint32_t i = 0; i < block->steps.count; i++) {
            const Step *step = &block->steps.items[i];
            for (unsigned j = step->value_count; j-- > 0;) { // sources before results
                Value *value = step->values[j];
                if (!value || value->kind == VALUE_PRESET)
                    continue;
                bool keeps_old_lanes = step->is_guarded && value->kind == VALUE_REGISTER;
                see(d, value, rank, i, j >= step->result_count || keeps_old_lanes, &values);
                // While lanes wait, other groups run.
                value->is_lasting |= is_wait(block) && i + 1 == block->steps.count;
            }
        }
    }
    return values;
}

/* For each rank, the ends of the run of overlapping loops that it lies in, or the rank itself. */
static void find_loop_spans(const Draft *draft, uint32_t *starts, uint32_t *ends) {
    uint32_t count = (uint32_t)draft->blocks.count;
    for (uint32_t rank = 0; rank < count; rank++) {
        const DraftBlock *block = draft->blocks.items[rank];
        ends[rank] = rank;
        for (size_t i = 0; i < block->successors.count; i++)
            if (block->successors.items[i]->block->rank < rank)
                ends[block->successors.items[i]->block->rank] = rank;
    }
    for (uint32_t start = 0, end; start < count; start = end + 1) {
        end = ends[start];
        for (uint32_t rank = start; rank <= end; rank++)
            end = ends[rank] > end ? ends[rank] : end;
        for (uint32_t rank = start; rank <= end; rank++) {
            starts[rank] = start;
            ends[rank] = end;
        }
    }
}

static void take_row(Decoder *d, RowVec *free_rows, Value *value) {
    RowVec *rows = &free_rows[value->width];
    value->row = rows->count ? rows->items[--rows->count] : rows_add(d, value->width);
    value->has_row = true;
}

static void assign_lasting(Decoder *d, const Draft *draft, const ValueVec *values) {
    size_t count = draft->blocks.count;
    uint32_t *starts = arena_alloc_array(&d->scratch, count, sizeof *starts);
    uint32_t *ends = arena_alloc_array(&d->scratch, count, sizeof *ends);
    Value **starting = arena_alloc_array(&d->scratch, count, sizeof *starting);
    Value **ending = arena_alloc_array(&d->scratch, count, sizeof *ending);
    find_loop_spans(draft, starts, ends);
    for (size_t i = 0; i < values->count; i++) {
        Value *value = values->items[i];
        if (value->is_lasting) {
            draft->routine->reads_unset_rows |= value->is_read_first;
            value->next_starting = starting[starts[value->first_rank]];
            starting[starts[value->first_rank]] = value;
            value->next_ending = ending[ends[value->last_rank]];
            ending[ends[value->last_rank]] = value;
        }
    }

    RowVec free_rows[WIDTH_COUNT] = {0};
    draft->routine->rows_start = d->program->rows_size;
    for (size_t rank = 0; rank < count; rank++) {
        for (Value *value = starting[rank]; value; value = value->next_starting) {
            uint32_t end = d->program->rows_size;
            take_row(d, free_rows, value);
            if (value->row == end && value->width == WIDTH_64)
                VEC_PUSH(&d->program->arena, &draft->routine->wide_rows, value->row);
        }
        for (Value *value = ending[rank]; value; value = value->next_ending)
            VEC_PUSH(&d->scratch, &free_rows[value->width], value->row);
    }
    draft->routine->rows_size = d->program->rows_size - draft->routine->rows_start;
}

static void release_dead(Decoder *d, const Step *step, uint32_t index, unsigned from, unsigned to) {
    for (unsigned j = from; j < to; j++) {
        Value *value = step->values[j];
        if (value && value->kind != VALUE_PRESET && !value->is_lasting && value->last_step == index) {
            value->last_step = UINT32_MAX;
            VEC_PUSH(&d->scratch, &d->free_rows[value->width], value->row);
        }
    }
}

static bool is_result_of(const Step *step, const Value *value) {
    for (unsigned j = 0; j < step->result_count; j++)
        if (step->values[j] == value)
            return true;
    return false;
}

static void assign_others(Decoder *d, const DraftBlock *block) {
    for (uint32_t i = 0; i < block->steps.count; i++) {
        const Step *step = &block->steps.items[i];
        for (unsigned j = step->result_count; j < step->value_count; j++) {
            Value *value = step->values[j];
            if (value && value->kind == VALUE_PRESET && !value->has_row) {
                value->row = value->preset.row = rows_add(d, value->width);
                value->has_row = true;
                VEC_PUSH(&d->program->arena, &d->program->presets, value->preset);
            }
            if (!is_result_of(step, value)) // a result may take the row of a source that dies here
                release_dead(d, step, i, j, j + 1);
        }
        for (unsigned j = 0; j < step->result_count; j++)
            if (step->values[j] && !step->values[j]->has_row)
                take_row(d, d->free_rows, step->values[j]);
        release_dead(d, step, i, 0, step->result_count);
    }
}

void rows_assign(Decoder *d, Draft *draft) {
    ValueVec values = find_lifetimes(d, draft);
    assign_lasting(d, draft, &values);
    for (size_t rank = 0; rank < draft->blocks.count; rank++)
        assign_others(d, draft->blocks.items[rank]);
}
