/* Lowering operands to values, and adding steps. */
#include "simulator/cpu/decode/lower.h"

#include "simulator/cpu/execute/special.h"

static Value *new_value(Lowering *l, ValueKind kind, Width width) {
    Value *value = arena_alloc(&l->d->scratch, sizeof *value);
    value->kind = kind;
    value->width = width;
    return value;
}

Value *lower_temporary(Lowering *l, Width width) {
    return new_value(l, VALUE_TEMPORARY, width);
}

Value *lower_register(Lowering *l, uint32_t reg) {
    Value **value = &l->registers[reg].value;
    if (!*value)
        *value = new_value(l, VALUE_REGISTER, width_of(l->function->registers[reg].type));
    return *value;
}

CpuInstruction *lower_step(Lowering *l, CpuHandler *run, unsigned result_count, unsigned value_count,
                           Value *const *values) {
    assert(value_count <= CPU_MAX_OPERANDS);
    Step step = {.instruction = {.run = run, .site = l->site},
                 .result_count = (uint8_t)result_count,
                 .value_count = (uint8_t)value_count,
                 .is_guarded = l->is_guarded};
    for (unsigned i = 0; i < value_count; i++)
        step.values[i] = values[i];
    for (unsigned i = 0; i < result_count; i++)
        for (unsigned plan = 0; plan < MAX_OPEN_PLANS; plan++)
            if (l->plans[plan].base == values[i])
                l->plans[plan].base = NULL;
    VEC_PUSH(&l->d->scratch, &l->block->steps, step);
    return &lower_last_step(l)->instruction;
}

Value *lower_resize(Lowering *l, Value *value, Width width) {
    if (value->width == width)
        return value;
    if (value_is_constant(value))
        return decoder_constant(l->d, width, value->preset.bits);
    Value *resized = lower_temporary(l, width);
    STEP(l, width == WIDTH_64 ? l->ops->widen : l->ops->narrow, 1, resized, value);
    return resized;
}

Value *lower_add64(Lowering *l, Value *value, uint64_t addend) {
    value = lower_resize(l, value, WIDTH_64);
    if (addend == 0)
        return value;
    if (value_is_constant(value))
        return decoder_constant(l->d, WIDTH_64, value->preset.bits + addend);
    Value *sum = lower_temporary(l, WIDTH_64);
    STEP(l, l->ops->add64, 1, sum, value, decoder_constant(l->d, WIDTH_64, addend));
    return sum;
}

uint32_t operand_elements(const PtxOperand *operand, const PtxOperand **elements) {
    bool has_elements =
        operand->kind == PTX_OPERAND_VECTOR || operand->kind == PTX_OPERAND_PAIR || operand->kind == PTX_OPERAND_LIST;
    *elements = has_elements ? operand->elements : operand;
    return has_elements ? operand->count : 1;
}

static Value *special_register(Lowering *l, PtxSpecial special, Width width) {
    if (cpu_special_is_preset(special))
        return decoder_preset(
            l->d, (CpuPreset){.kind = CPU_PRESET_SPECIAL, .bits = special, .width = width == WIDTH_64 ? 8 : 4});
    bool is_thread = special <= PTX_SREG_TID_Z, is_block = special >= PTX_SREG_CTAID_X && special <= PTX_SREG_CTAID_Z;
    Value *value = lower_temporary(l, is_thread || is_block ? WIDTH_32 : WIDTH_64);
    if (is_thread)
        STEP(l, l->ops->thread_index, 1, value)->detail = special - PTX_SREG_TID_X;
    else if (is_block)
        STEP(l, l->ops->block_index, 1, value)->detail = special - PTX_SREG_CTAID_X;
    else
        STEP(l, cpu_read_special, 1, value)->detail = special;
    return value;
}

static Value *source_of_any_width(Lowering *l, const PtxOperand *operand) {
    Width width = width_of(operand->type);
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER: return lower_register(l, operand->reg);
    case PTX_OPERAND_IMMEDIATE:
        return decoder_constant(l->d, width, operand->type == PTX_PRED && operand->bits ? CPU_TRUE : operand->bits);
    case PTX_OPERAND_SPECIAL: return special_register(l, operand->special, width);
    case PTX_OPERAND_VARIABLE: return lower_variable_address(l, operand->variable, operand->offset);
    case PTX_OPERAND_FUNCTION: return decoder_constant(l->d, width, CPU_FUNCTION_WINDOW + operand->function->index);
    case PTX_OPERAND_SINK: return decoder_constant(l->d, width, 0); // an element of a vector that is left undefined
    case PTX_OPERAND_LABEL:
    case PTX_OPERAND_ADDRESS:
    case PTX_OPERAND_VECTOR:
    case PTX_OPERAND_PAIR:
    case PTX_OPERAND_LIST: break;
    }
    UNREACHABLE();
}

Value *lower_source(Lowering *l, const PtxOperand *operand) {
    Value *value = lower_resize(l, source_of_any_width(l, operand), width_of(operand->type));
    if (!operand->negated)
        return value;
    Value *inverse = lower_temporary(l, WIDTH_32);
    STEP(l, l->ops->invert, 1, inverse, value);
    return inverse;
}

Value *lower_result(Lowering *l, const PtxOperand *operand) {
    Width width = width_of(operand->type);
    if (operand->kind == PTX_OPERAND_SINK)
        return lower_temporary(l, width);
    Value *value = lower_register(l, operand->reg);
    if (value->width == width)
        return value;
    assert(value->width == WIDTH_64);
    Value *narrow = lower_temporary(l, width);
    l->widenings[l->widening_count++] = (Widening){value, narrow, ptx_type_is_signed(operand->type)};
    return narrow;
}

void lower_finish_results(Lowering *l) {
    for (uint32_t i = 0; i < l->widening_count; i++) {
        const Widening *widening = &l->widenings[i];
        STEP(l, widening->is_signed ? l->ops->widen_signed : l->ops->widen, 1, widening->to, widening->from);
    }
    l->widening_count = 0;
}

/* The step that has just computed `value`, if that is a temporary and its only result. */
static Step *step_computing(const Lowering *l, const Value *value) {
    if (value->kind != VALUE_TEMPORARY || l->block->steps.count == 0)
        return NULL;
    Step *step = lower_last_step(l);
    return step->result_count == 1 && step->values[0] == value ? step : NULL;
}

void lower_assign(Lowering *l, const PtxOperand *result, Value *from) {
    if (result->kind == PTX_OPERAND_SINK)
        return;
    // A register that is only ever given one preset can be that preset: no read may rightly come before the write.
    Register *reg = &l->registers[result->reg];
    if (from->kind == VALUE_PRESET && reg->writes == 1 && !reg->value && !l->is_guarded &&
        width_of(l->function->registers[result->reg].type) == from->width) {
        reg->value = from;
        return;
    }
    Value *to = lower_result(l, result);
    const Step *computing = step_computing(l, from);
    if (computing) { // redo it, straight into the register
        Step step = *computing;
        l->block->steps.count--;
        step.values[0] = to;
        *lower_step(l, step.instruction.run, 1, step.value_count, step.values) = step.instruction;
    } else {
        STEP(l, to->width == WIDTH_64 ? l->ops->move64 : l->ops->move32, 1, to, from);
    }
}
