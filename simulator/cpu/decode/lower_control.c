/* Lowering the instructions that end a basic block: branches, calls, and those at which lanes may wait. */
#include "simulator/cpu/decode/lower.h"

#include "simulator/cpu/execute/collective.h"

#include <string.h>

bool lower_ends_block(const PtxInstruction *instruction) {
    // clang-format off
    switch (instruction->opcode) {
    case PTX_OP_SHFL:
    case PTX_OP_VOTE:
    case PTX_OP_MATCH:
    case PTX_OP_REDUX:
    case PTX_ANY_MATRIX_OPCODE:
    case PTX_OP_BAR:
    case PTX_OP_BAR_WARP:
    case PTX_OP_BRA:
    case PTX_OP_BRX:
    case PTX_OP_CALL:
    case PTX_OP_RET:
    case PTX_OP_EXIT:
    case PTX_OP_TRAP: return true;
    case PTX_ANY_VALUE_OPCODE: case PTX_OP_MOV: case PTX_OP_CVTA: case PTX_OP_ISSPACEP: case PTX_OP_LD:
    case PTX_OP_ST: case PTX_OP_ATOM: case PTX_OP_RED: case PTX_OP_TEX: case PTX_OP_ACTIVEMASK: case PTX_OP_FENCE:
    case PTX_OP_NANOSLEEP: case PTX_OP_NOP: case PTX_OP_UNSUPPORTED: case PTX_OP_COUNT:
    case PTX_ANY_ASYNC_OPCODE:
        return false;
    }
    // clang-format on
    UNREACHABLE();
}

static void add_successor(Lowering *l, DraftBlock *successor) {
    VEC_PUSH(&l->d->scratch, &l->block->successors, successor);
}

static void end_block(Lowering *l, CpuExit exit, unsigned result_count, unsigned value_count, Value *const *values) {
    l->block->block->exit = exit;
    lower_step(l, l->ops->end, result_count, value_count, values);
    lower_last_step(l)->is_exit = true;
}

void lower_jump(Lowering *l, DraftBlock *to) {
    end_block(l, CPU_EXIT_JUMP, 0, 0, NULL);
    add_successor(l, to);
}

/* Lanes that pass the instruction's guard go to `target`. */
static void lower_branch(Lowering *l, DraftBlock *target, DraftBlock *next) {
    const PtxOperand *guard = l->instruction->guard;
    l->block->block->exit = CPU_EXIT_BRANCH;
    STEP(l, l->ops->branch, 0, lower_register(l, guard->reg));
    add_successor(l, guard->negated ? target : next);
    add_successor(l, guard->negated ? next : target);
}

static void lower_switch(Lowering *l) {
    const PtxOperand *operands = l->instruction->operands;
    Value *index = lower_source(l, &operands[0]);
    end_block(l, CPU_EXIT_SWITCH, 0, 1, &index);
    for (uint32_t i = 0; i < operands[1].count; i++)
        add_successor(l, l->block_at[operands[1].elements[i].target]);
}

/* ---- Waiting for other lanes ---- */

static void lower_barrier(Lowering *l, DraftBlock *next) {
    const PtxInstruction *instruction = l->instruction;
    const PtxOperand *operand = instruction->operands, *end = operand + instruction->operand_count;
    Value *values[CPU_BARRIER_VOTE + 1] = {0};
    if (instruction->mode == PTX_MODE_REDUCE) {
        values[CPU_BARRIER_RESULT] = lower_result(l, operand++);
        values[CPU_BARRIER_VOTE] = lower_source(l, --end);
    }
    values[CPU_BARRIER_ID] = lower_source(l, operand++);
    if (operand < end)
        values[CPU_BARRIER_COUNT] = lower_source(l, operand);
    l->block->block->is_plain_barrier = instruction->mode == PTX_MODE_SYNC && !values[CPU_BARRIER_COUNT] &&
                                        values[CPU_BARRIER_ID] == decoder_constant(l->d, WIDTH_32, 0);
    end_block(l, CPU_EXIT_BARRIER, 1, COUNT_OF(values), values);
    add_successor(l, next);
}

static bool is_sync_observed(const Lowering *l) {
    const CpuObservers *observers = &l->d->module->device->machine->observers;
    for (uint32_t i = 0; i < observers->count && l->d->is_observed; i++)
        if (observers->items[i]->warp_sync)
            return true;
    return false;
}

/* NULL if the instruction has none. */
static CpuHandler *short_cut(const Lowering *l) {
    const PtxOpcode opcode = l->instruction->opcode;
    if (opcode == PTX_OP_SHFL)
        return l->d->ops->together->shuffle;
    if (opcode == PTX_OP_VOTE)
        return l->d->ops->together->vote;
    if (cpu_collective_only_waits(opcode))
        return l->d->ops->together->sync;
    return NULL;
}

static void end_with_collective(Lowering *l, Value *const values[CPU_COLLECTIVE_CLAMP + 1], DraftBlock *next) {
    end_block(l, CPU_EXIT_COLLECTIVE, 2, CPU_COLLECTIVE_CLAMP + 1, values);
    add_successor(l, next);
    add_successor(l, next); // as `taken`, for the short cut
    CpuHandler *run = values[CPU_COLLECTIVE_MEMBERS] ? short_cut(l) : NULL;
    if (!run)
        return;
    Step *step = lower_last_step(l);
    step->instruction.detail = l->instruction->mode;
    if (is_sync_observed(l))
        step->short_cut = run;
    else
        step->instruction.run = run;
}

static void lower_collective(Lowering *l, DraftBlock *next) {
    const PtxInstruction *instruction = l->instruction;
    const PtxOperand *operand = instruction->operands, *end = operand + instruction->operand_count;
    Value *values[CPU_COLLECTIVE_CLAMP + 1] = {0};
    if (instruction->opcode == PTX_OP_BAR_WARP || instruction->flags & PTX_FLAG_SYNC)
        values[CPU_COLLECTIVE_MEMBERS] = lower_source(l, --end);
    if (instruction->opcode != PTX_OP_BAR_WARP) {
        const PtxOperand *results;
        uint32_t count = operand_elements(operand++, &results);
        for (uint32_t i = 0; i < count; i++) // all have 32 bits, even that of match.b64
            if (results[i].kind == PTX_OPERAND_REGISTER)
                values[CPU_COLLECTIVE_RESULT + i] = lower_register(l, results[i].reg);
    }
    for (unsigned i = CPU_COLLECTIVE_VALUE; operand < end; i++)
        values[i] = lower_source(l, operand++);
    end_with_collective(l, values, next);
}

/* A tensor core's instruction waits for the whole warp, as __syncwarp() does, and then works like any other. */
static void lower_meeting(Lowering *l, DraftBlock *next) {
    Value *values[CPU_COLLECTIVE_CLAMP + 1] = {0};
    values[CPU_COLLECTIVE_MEMBERS] = decoder_constant(l->d, WIDTH_32, CPU_ALL_LANES);
    DraftBlock *together = decoder_new_block(l->d, &l->draft->blocks);
    end_with_collective(l, values, together);
    lower_enter(l, together);
    lower_matrix(l);
    lower_jump(l, next);
}

/* ---- Calls ---- */

/* The functions that the device supplies, with the number of their parameters. */
static const struct {
    const char *name;
    CpuCallKind kind;
    uint32_t param_count;
} supplied_functions[] = {
    {"vprintf", CPU_CALL_PRINTF, 2},
    {"malloc", CPU_CALL_MALLOC, 1},
    {"free", CPU_CALL_FREE, 1},
    {"__assertfail", CPU_CALL_ASSERT, 5},
    {"__minicu_bad_subscript", CPU_CALL_SUBSCRIPT, 4}, // its own body is for a GPU
};

static void find_callee(Lowering *l, const PtxFunction *function, CpuCall *call) {
    for (size_t i = 0; i < COUNT_OF(supplied_functions); i++) {
        if (strcmp(function->name, supplied_functions[i].name) == 0 &&
            call->arguments.count == supplied_functions[i].param_count &&
            (!function->is_defined || supplied_functions[i].kind == CPU_CALL_SUBSCRIPT)) {
            call->kind = supplied_functions[i].kind;
            l->d->program->allocates |= call->kind == CPU_CALL_MALLOC;
            l->d->program->frees |= call->kind == CPU_CALL_FREE;
            return;
        }
    }
    if (function->is_defined && !function->is_kernel)
        call->callee = decoder_routine(l->d, function);
    else
        decoder_fail(l->d, PTX_ERROR_UNSUPPORTED, l->instruction->span, "calling '%s' is not supported",
                     function->name);
}

static void reach_indirect_callees(Decoder *d) {
    const PtxModule *ptx = d->module->ptx;
    for (uint32_t i = 0; i < ptx->function_count && !d->calls_indirectly; i++)
        if (ptx->functions[i]->is_address_taken && ptx->functions[i]->is_defined && !ptx->functions[i]->is_kernel)
            decoder_routine(d, ptx->functions[i]);
    d->calls_indirectly = true;
}

/* Where each of the list's values lies in the frame. One that the PTX has in a register is given room there. */
static CpuSlices frame_slices(Lowering *l, const PtxOperand *list) {
    CpuSlice *slices = arena_alloc_array(&l->d->program->arena, list->count + 1, sizeof *slices);
    for (uint32_t i = 0; i < list->count; i++) {
        const PtxOperand *operand = &list->elements[i];
        if (operand->kind == PTX_OPERAND_VARIABLE && lower_is_in_frame(l, operand->variable))
            slices[i] = lower_frame_slice(l, operand->variable);
        else if (operand->kind == PTX_OPERAND_VARIABLE)
            decoder_fail(l->d, PTX_ERROR_UNSUPPORTED, l->instruction->span, "passing '%s' to a call is not supported",
                         operand->variable->name);
        else
            slices[i] = lower_frame_room(l, ptx_type_size(operand->type));
    }
    return (CpuSlices){slices, list->count};
}

static void lower_call(Lowering *l, DraftBlock *next) {
    const PtxOperand *results = &l->instruction->operands[0], *callee = results + 1, *arguments = results + 2;
    CpuCall *call = arena_alloc(&l->d->program->arena, sizeof *call);
    call->arguments = frame_slices(l, arguments);
    call->results = frame_slices(l, results);
    for (uint32_t i = 0; i < arguments->count; i++)
        if (arguments->elements[i].kind != PTX_OPERAND_VARIABLE)
            lower_frame_put(l, lower_source(l, &arguments->elements[i]), call->arguments.items[i].offset,
                            call->arguments.items[i].size);

    Value *address = NULL;
    if (callee->kind == PTX_OPERAND_FUNCTION) {
        find_callee(l, callee->function, call);
    } else {
        call->kind = CPU_CALL_INDIRECT;
        address = lower_resize(l, lower_register(l, callee->reg), WIDTH_64);
        reach_indirect_callees(l->d);
    }
    l->block->block->call = call;
    end_block(l, CPU_EXIT_CALL, 0, 1, &address);

    DraftBlock *after = decoder_new_block(l->d, &l->draft->blocks);
    add_successor(l, after);
    lower_enter(l, after);
    for (uint32_t i = 0; i < results->count; i++) {
        const PtxOperand *result = &results->elements[i];
        if (result->kind == PTX_OPERAND_REGISTER)
            lower_frame_get(l, lower_result(l, result), call->results.items[i].offset, call->results.items[i].size,
                            ptx_type_is_signed(result->type) || result->type == PTX_PRED);
        lower_finish_results(l);
    }
    lower_jump(l, next);
}

static void lower_return(Lowering *l) {
    for (uint32_t i = 0; i < l->routine->results.count; i++) {
        const PtxVariable *result = l->function->results[i];
        CpuSlice slice = l->routine->results.items[i];
        if (result->space == PTX_SPACE_REG)
            lower_frame_put(l, lower_register(l, result->reg), slice.offset, slice.size);
    }
    end_block(l, l->function->is_kernel ? CPU_EXIT_THREAD : CPU_EXIT_RETURN, 0, 0, NULL);
}

void lower_control(Lowering *l, DraftBlock *next) {
    const PtxInstruction *instruction = l->instruction;
    if (instruction->opcode == PTX_OP_BRA) {
        DraftBlock *target = l->block_at[instruction->operands[0].target];
        if (instruction->guard)
            lower_branch(l, target, next);
        else
            lower_jump(l, target);
        return;
    }
    if (instruction->guard) { // the lanes that fail it branch around the instruction
        DraftBlock *passed = decoder_new_block(l->d, &l->draft->blocks);
        lower_branch(l, passed, next);
        lower_enter(l, passed);
    }
    // clang-format off
    switch (instruction->opcode) {
    case PTX_OP_BRX: lower_switch(l); break;
    case PTX_OP_CALL: lower_call(l, next); break;
    case PTX_OP_RET: lower_return(l); break;
    case PTX_OP_EXIT: end_block(l, CPU_EXIT_THREAD, 0, 0, NULL); break;
    case PTX_OP_TRAP: end_block(l, CPU_EXIT_TRAP, 0, 0, NULL); break;
    case PTX_OP_BAR: lower_barrier(l, next); break;
    case PTX_OP_SHFL:
    case PTX_OP_VOTE:
    case PTX_OP_MATCH:
    case PTX_OP_REDUX:
    case PTX_OP_BAR_WARP: lower_collective(l, next); break;
    case PTX_ANY_MATRIX_OPCODE: lower_meeting(l, next); break;
    case PTX_ANY_VALUE_OPCODE: case PTX_OP_MOV: case PTX_OP_CVTA: case PTX_OP_ISSPACEP: case PTX_OP_LD:
    case PTX_OP_ST: case PTX_OP_ATOM: case PTX_OP_RED: case PTX_OP_TEX: case PTX_OP_ACTIVEMASK: case PTX_OP_FENCE:
    case PTX_OP_BRA: case PTX_OP_NANOSLEEP: case PTX_OP_NOP: case PTX_OP_UNSUPPORTED: case PTX_OP_COUNT:
    case PTX_ANY_ASYNC_OPCODE:
        UNREACHABLE();
    }
    // clang-format on
}
