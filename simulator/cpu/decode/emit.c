/* Writes out a function's steps as instructions, and links its basic blocks.
 *
 * A handler writes all 32 lanes of its result. Where idle lanes may still need the old value, the result goes to a
 * spare row first:
 *
 *     add r1, r1, r2    becomes    add spare, r1, r2;  merge r1, spare */
#include "simulator/cpu/decode/decoder.h"

static uint32_t spare_row(Decoder *d, Width width, unsigned index) {
    if (!d->spare_rows[width][index])
        d->spare_rows[width][index] = rows_add(d, width);
    return d->spare_rows[width][index];
}

static bool needs_merge(const Step *step, unsigned index, bool is_partial) {
    const Value *result = step->values[index];
    if (!result || step->is_exit)
        return false;
    return (is_partial && result->is_lasting) || (step->is_guarded && result->kind == VALUE_REGISTER);
}

static CpuHandler *merge_handler(const Decoder *d, Width width) {
    return width == WIDTH_64 ? d->ops->rows->merge64 : d->ops->rows->merge32;
}

/* Returns the position after what it wrote. */
static CpuInstruction *emit_step(Decoder *d, const Step *step, bool is_partial, CpuInstruction *out) {
    CpuInstruction *instruction = out++;
    *instruction = step->instruction;
    for (unsigned i = 0; i < step->value_count; i++)
        instruction->operand[i] = step->values[i] ? step->values[i]->row : 0;

    bool is_move = instruction->run == d->ops->rows->move32 || instruction->run == d->ops->rows->move64;
    for (unsigned i = 0; i < step->result_count; i++) {
        if (!needs_merge(step, i, is_partial))
            continue;
        const Value *result = step->values[i];
        if (is_move) {
            instruction->run = merge_handler(d, result->width);
            break;
        }
        instruction->operand[i] = spare_row(d, result->width, i);
        *out++ = (CpuInstruction){.run = merge_handler(d, result->width),
                                  .operand = {result->row, instruction->operand[i]},
                                  .site = instruction->site};
    }
    return out;
}

static size_t count_merges(const DraftBlock *draft, bool is_partial) {
    size_t count = 0;
    for (size_t i = 0; i < draft->steps.count; i++)
        for (unsigned j = 0; j < draft->steps.items[i].result_count; j++)
            count += needs_merge(&draft->steps.items[i], j, is_partial);
    return count;
}

static void emit_code(Decoder *d, const DraftBlock *draft, bool is_partial, size_t merges) {
    CpuInstruction *out = arena_alloc_array(&d->program->arena, draft->steps.count + merges, sizeof *out);
    draft->block->code[is_partial] = out;
    for (size_t i = 0; i < draft->steps.count; i++) {
        Step *step = &draft->steps.items[i];
        // The code for whole warps is written first, and may serve for parts of them too.
        step->position[is_partial] = step->position[true] = (uint32_t)(out - draft->block->code[is_partial]);
        out = emit_step(d, step, is_partial, out);
    }
    draft->block->last = out - 1;
}

static void link_block(Decoder *d, const DraftBlock *draft) {
    CpuBasicBlock *block = draft->block;
    DraftBlock *const *successors = draft->successors.items;
    size_t count = draft->successors.count;
    if (block->exit != CPU_EXIT_SWITCH) {
        block->next = count > 0 ? successors[0]->block : NULL;
        block->taken = count > 1 ? successors[1]->block : NULL;
        return;
    }
    block->target_count = (uint32_t)count;
    block->targets = arena_alloc_array(&d->program->arena, count + 1, sizeof *block->targets);
    for (size_t i = 0; i < count; i++)
        block->targets[i] = successors[i]->block;
}

void emit_routine(Decoder *d, Draft *draft) {
    for (size_t rank = 0; rank < draft->blocks.count; rank++) {
        const DraftBlock *block = draft->blocks.items[rank];
        size_t whole_merges = count_merges(block, false), partial_merges = count_merges(block, true);
        emit_code(d, block, false, whole_merges);
        if (partial_merges == whole_merges)
            block->block->code[true] = block->block->code[false];
        else
            emit_code(d, block, true, partial_merges);
        link_block(d, block);
    }
    draft->routine->entry = draft->blocks.items[0]->block;
}
