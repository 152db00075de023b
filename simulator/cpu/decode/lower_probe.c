/* Lowering the probes that observers ask for. A run with no observer has none. */
#include "simulator/cpu/decode/lower.h"
#include "simulator/cpu/execute/probe.h"

static bool is_wanted(const Lowering *l) {
    const DeviceModule *module = l->d->module;
    const CpuObservers *observers = &module->device->machine->observers;
    for (uint32_t i = 0; i < observers->count; i++) {
        CpuObserver *observer = observers->items[i];
        if (observer->wants_operands && observer->wants_operands(observer, module->ptx, l->function, l->instruction))
            return true;
    }
    return false;
}

/* NULL for an operand that is no plain value. */
static Value *probed_value(Lowering *l, const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_ADDRESS)
        operand = &operand->elements[0];
    if (operand->kind == PTX_OPERAND_REGISTER)
        return lower_register(l, operand->reg);
    if (operand->kind == PTX_OPERAND_IMMEDIATE)
        return decoder_constant(l->d, WIDTH_64, operand->bits);
    return NULL;
}

void lower_probe(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    if (!l->d->is_observed || !is_wanted(l))
        return;
    Value *values[CPU_PROBE_GUARD + 1] = {0};
    uint32_t wide = 0;
    for (unsigned i = ptx_has_result(instruction); i < instruction->operand_count && i < CPU_MAX_PROBED; i++) {
        values[i] = probed_value(l, &instruction->operands[i]);
        if (values[i] && values[i]->width == WIDTH_64)
            wide |= 1U << i;
    }
    if (instruction->guard)
        values[CPU_PROBE_GUARD] = lower_register(l, instruction->guard->reg);
    lower_step(l, cpu_probe, 0, COUNT_OF(values), values)->detail = wide;
}

static bool are_results_wanted(const DeviceModule *module) {
    const CpuObservers *observers = &module->device->machine->observers;
    for (uint32_t i = 0; i < observers->count; i++) {
        CpuObserver *observer = observers->items[i];
        if (observer->wants_results && observer->wants_results(observer, module->ptx))
            return true;
    }
    return false;
}

void lower_probe_result(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    if (!l->d->is_observed || !are_results_wanted(l->d->module))
        return;
    bool has_result = instruction->operand_count > 0 && ptx_has_result(instruction);
    if (!has_result || !lower_is_used(l, instruction->operands))
        return;
    Value *values[CPU_PROBE_GUARD + 1] = {lower_register(l, instruction->operands[0].reg)};
    if (instruction->guard)
        values[CPU_PROBE_GUARD] = lower_register(l, instruction->guard->reg);
    lower_step(l, cpu_probe_result, 0, COUNT_OF(values), values)->detail = values[0]->width == WIDTH_64;
}
