/* Reads a kernel into steps, with the registers that each reads and writes and the loops among them, and runs the
 * passes. */
#include "simulator/timing/assembler/passes.h"
#include "support/vec.h"

typedef VEC(uint32_t) RegisterVec;

const PtxFunction *assembler_callee(const PtxInstruction *call) {
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (call->operands[i].kind == PTX_OPERAND_FUNCTION)
            return call->operands[i].function;
    }
    return NULL;
}

static void collect(Arena *arena, const PtxOperand *operand, uint32_t first_register, RegisterVec *found) {
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER: VEC_PUSH(arena, found, first_register + operand->reg); break;
    case PTX_OPERAND_ADDRESS:
    case PTX_OPERAND_VECTOR:
    case PTX_OPERAND_PAIR:
    case PTX_OPERAND_LIST:
        for (uint32_t i = 0; i < operand->count; i++)
            collect(arena, &operand->elements[i], first_register, found);
        break;
    case PTX_OPERAND_IMMEDIATE:
    case PTX_OPERAND_SPECIAL:
    case PTX_OPERAND_VARIABLE:
    case PTX_OPERAND_FUNCTION:
    case PTX_OPERAND_LABEL:
    case PTX_OPERAND_SINK: break;
    }
}

/* The PTX of a `wmma` of halves names twice the registers that its A and B need, and the spare ones cost nothing. */
static PtxOperand without_spare_registers(const PtxInstruction *instruction, uint32_t position) {
    PtxOperand operand = instruction->operands[position];
    const PtxProduct *product = instruction->product;
    if (instruction->opcode == PTX_OP_WMMA_LOAD && position == 0)
        operand.count = ptx_fragment_registers(product, product->moved);
    if (instruction->opcode == PTX_OP_MMA && position > 0)
        operand.count = ptx_fragment_registers(product, (PtxMatrix)(position - 1));
    return operand;
}

static void read_operands(Arena *arena, Step *step, uint32_t first_register) {
    const PtxInstruction *instruction = step->ptx;
    RegisterVec reads = {0};
    RegisterVec writes = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        bool is_result = i == 0 && ptx_has_result(instruction);
        PtxOperand operand = without_spare_registers(instruction, i);
        collect(arena, &operand, first_register, is_result ? &writes : &reads);
    }
    if (instruction->guard)
        collect(arena, instruction->guard, first_register, &reads);
    step->reads = (Registers){reads.items, (uint32_t)reads.count};
    step->writes = (Registers){writes.items, (uint32_t)writes.count};
}

static void note_branch(MachineCode *code, uint32_t site, uint32_t function_start) {
    Step *step = &code->steps[site];
    if (step->ptx->opcode == PTX_OP_BRX) {
        const PtxOperand *labels = &step->ptx->operands[1];
        for (uint32_t i = 0; i < labels->count; i++)
            code->steps[function_start + labels->elements[i].target].is_target = true;
    }
    if (step->ptx->opcode != PTX_OP_BRA)
        return;
    step->target = function_start + step->ptx->operands[0].target;
    code->steps[step->target].is_target = true;
    if (step->target <= site)
        code->steps[step->target].loop_end = site;
}

static void read_steps(Arena *arena, Assembler *as) {
    MachineCode *code = as->code;
    uint32_t function_start = 0;
    uint32_t first_register = 0;
    for (uint32_t site = 0; site < code->step_count; site++) {
        Step *step = &code->steps[site];
        const PtxFunction *function = as->sites[site].function;
        step->ptx = as->sites[site].instruction;
        step->starts_function = step->ptx == function->instructions;
        if (step->starts_function) {
            function_start = site;
            first_register = code->virtual_registers;
            code->virtual_registers += function->register_count;
        }
        as->first_register[site] = first_register;
        read_operands(arena, step, first_register);
        note_branch(code, site, function_start);
    }
}

MachineCode *assembler_foresee(Arena *arena, const CpuSite *sites, uint32_t site_count) {
    MachineCode *code = arena_alloc(arena, sizeof *code);
    code->step_count = site_count;
    code->steps = arena_alloc_array(arena, site_count, sizeof *code->steps);

    Arena scratch = {0};
    Assembler as = {.scratch = &scratch, .sites = sites, .code = code};
    as.first_register = arena_alloc_array(&scratch, site_count, sizeof *as.first_register);
    read_steps(arena, &as);

    facts_find(&as);
    order_find_dependence(&as);
    order_find_waits(&as);
    merge_accesses(&as);
    select_instructions(&as);
    branches_simplify(&as);
    registers_estimate(&as);

    arena_release(&scratch);
    return code;
}
