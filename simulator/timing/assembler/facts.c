/* Data-flow analysis: what can be known of each register without running the kernel. Each fact starts at its most
 * hopeful value and is weakened, pass after pass, until nothing changes. */
#include "simulator/timing/assembler/passes.h"

/* ---- Alignment ---- */

static const Congruence ANY_VALUE = {1, 0};

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static Congruence modulo(uint64_t value, uint32_t modulus) {
    modulus = smaller(modulus, WIDEST_ACCESS);
    return (Congruence){modulus, (uint32_t)(value % modulus)};
}

/* The largest power of two that is sure to divide the value. */
static uint32_t divisor(Congruence value) {
    if (value.residue == 0)
        return value.modulus;
    return value.residue & -value.residue;
}

static Congruence sum(Congruence a, Congruence b) {
    return modulo(a.residue + b.residue, smaller(a.modulus, b.modulus));
}

/* (r + m x)(s + n y) = r s + m s x + n r y + m n x y, and the last three terms have a common divisor. */
static Congruence product(Congruence a, Congruence b) {
    return modulo((uint64_t)a.residue * b.residue, smaller(a.modulus * divisor(b), b.modulus * divisor(a)));
}

/* What holds of a value that is one or the other. */
static Congruence meet(Congruence a, Congruence b) {
    if (a.modulus == 0)
        return b;
    uint32_t modulus = smaller(a.modulus, b.modulus);
    while (a.residue % modulus != b.residue % modulus)
        modulus /= 2;
    return modulo(a.residue, modulus);
}

/* The assembler lays shared memory out itself, so it knows more than a variable's .align says. Variables follow one
 * another, and dynamic shared memory is aligned for any access. */
static Congruence place_of(const PtxVariable *variable) {
    if (variable->space != PTX_SPACE_SHARED)
        return modulo(0, variable->align ? variable->align : 1);
    uint64_t place = 0;
    const PtxFunction *owner = variable->function;
    for (uint32_t i = 0; owner && i < owner->variable_count && owner->variables[i] != variable; i++) {
        const PtxVariable *earlier = owner->variables[i];
        if (earlier->space == PTX_SPACE_SHARED)
            place = align_up(place, earlier->align) + earlier->size;
    }
    return modulo(align_up(place, variable->align), WIDEST_ACCESS);
}

static Congruence congruence_of(const Assembler *as, uint32_t site, const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_IMMEDIATE)
        return modulo(operand->bits, WIDEST_ACCESS);
    if (operand->kind == PTX_OPERAND_VARIABLE)
        return sum(place_of(operand->variable), modulo((uint64_t)operand->offset, WIDEST_ACCESS));
    if (operand->kind == PTX_OPERAND_REGISTER)
        return assembler_facts(as, site, operand)->congruence;
    return ANY_VALUE;
}

/* `in` holds the first three sources. */
static Congruence compute(const PtxInstruction *instruction, const Congruence in[3]) {
    PtxOpcode opcode = instruction->opcode;
    if (opcode == PTX_OP_MOV || opcode == PTX_OP_CVTA)
        return in[0];
    if (ptx_type_is_float(instruction->type) || ptx_type_is_float(instruction->source_type) ||
        instruction->mode == PTX_MODE_HI)
        return ANY_VALUE;

    if (opcode == PTX_OP_CVT)
        return in[0];
    if (opcode == PTX_OP_ADD)
        return sum(in[0], in[1]);
    if (opcode == PTX_OP_SUB)
        return sum(in[0], modulo(WIDEST_ACCESS - in[1].residue, in[1].modulus));
    if (opcode == PTX_OP_MUL)
        return product(in[0], in[1]);
    if (opcode == PTX_OP_MAD)
        return sum(product(in[0], in[1]), in[2]);
    if (opcode == PTX_OP_SHL && instruction->operands[2].kind == PTX_OPERAND_IMMEDIATE) {
        uint32_t distance = smaller((uint32_t)instruction->operands[2].bits, WIDEST_ACCESS);
        return product(in[0], modulo(UINT64_C(1) << distance, WIDEST_ACCESS));
    }
    if (opcode == PTX_OP_AND)
        return modulo(0, divisor(in[0]) > divisor(in[1]) ? divisor(in[0]) : divisor(in[1]));
    if (opcode == PTX_OP_OR)
        return modulo(in[0].residue | in[1].residue, smaller(in[0].modulus, in[1].modulus));
    if (opcode == PTX_OP_XOR)
        return modulo(in[0].residue ^ in[1].residue, smaller(in[0].modulus, in[1].modulus));
    if (opcode == PTX_OP_SELP)
        return meet(in[0], in[1]);
    return ANY_VALUE;
}

/* False while a source has no value yet. */
static bool result_congruence(const Assembler *as, uint32_t site, Congruence *result) {
    const PtxInstruction *instruction = as->code->steps[site].ptx;
    Congruence sources[3] = {ANY_VALUE, ANY_VALUE, ANY_VALUE};
    for (uint32_t i = 1; i < instruction->operand_count && i <= COUNT_OF(sources); i++) {
        sources[i - 1] = congruence_of(as, site, &instruction->operands[i]);
        if (sources[i - 1].modulus == 0)
            return false;
    }
    *result = compute(instruction, sources);
    return true;
}

/* ---- Where pointers come from, and what differs between lanes ---- */

/* The kernel's parameter that a load reads, or NULL. */
static const PtxVariable *loaded_parameter(const PtxInstruction *instruction) {
    if (instruction->opcode != PTX_OP_LD || instruction->space != PTX_SPACE_PARAM)
        return NULL;
    const PtxOperand *base = &instruction->operands[1].elements[0];
    if (base->kind != PTX_OPERAND_VARIABLE || !base->variable->is_parameter || !base->variable->function->is_kernel)
        return NULL;
    return base->variable;
}

static Origins result_origins(const Assembler *as, const Step *step) {
    enum { POINTER_SIZE = 8, POINTER_BITS = 62 };
    const PtxInstruction *instruction = step->ptx;
    const PtxVariable *parameter = loaded_parameter(instruction);
    if (ptx_address_operand(instruction) || instruction->opcode == PTX_OP_CALL) {
        if (ptx_type_size(instruction->type) < POINTER_SIZE)
            return 0;
        if (!parameter || instruction->vector > 1)
            return ORIGIN_ANY;
        uint64_t offset = parameter->offset + (uint64_t)instruction->operands[1].offset;
        return UINT64_C(1) << offset / POINTER_SIZE % POINTER_BITS;
    }

    Origins origins = 0;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const PtxOperand *source = &instruction->operands[i];
        if (source->kind == PTX_OPERAND_VARIABLE)
            origins |= source->variable->space == PTX_SPACE_SHARED ? ORIGIN_SHARED : ORIGIN_VARIABLE;
    }
    for (uint32_t i = 0; i < step->reads.count; i++)
        origins |= as->facts[step->reads.items[i]].origins;
    return origins;
}

static bool is_launch_shape(const PtxOperand *operand) {
    if (operand->kind != PTX_OPERAND_SPECIAL)
        return false;
    PtxSpecial special = operand->special;
    return (special >= PTX_SREG_NTID_X && special <= PTX_SREG_NTID_Z) ||
           (special >= PTX_SREG_NCTAID_X && special <= PTX_SREG_NCTAID_Z);
}

static bool result_varies(const Assembler *as, const Step *step) {
    const PtxInstruction *instruction = step->ptx;
    if (instruction->opcode == PTX_OP_ATOM || instruction->opcode == PTX_OP_CALL)
        return true;
    if (instruction->opcode == PTX_OP_LD && instruction->space == PTX_SPACE_LOCAL)
        return true;
    if (instruction->opcode == PTX_OP_LD && instruction->space == PTX_SPACE_PARAM)
        return !loaded_parameter(instruction);
    if (instruction->operand_count > 1 && instruction->operands[1].kind == PTX_OPERAND_SPECIAL) {
        PtxSpecial special = instruction->operands[1].special;
        return special < PTX_SREG_NTID_X || special > PTX_SREG_NCTAID_Z;
    }
    for (uint32_t i = 0; i < step->reads.count; i++) {
        if (as->facts[step->reads.items[i]].varies)
            return true;
    }
    return false;
}

static bool result_is_constant(const Assembler *as, uint32_t site) {
    const Step *step = &as->code->steps[site];
    const PtxInstruction *instruction = step->ptx;
    if (instruction->opcode == PTX_OP_LD)
        return loaded_parameter(instruction) || (instruction->space == PTX_SPACE_CONST && step->reads.count == 0);
    if (instruction->opcode != PTX_OP_MOV && instruction->opcode != PTX_OP_CVTA)
        return false;
    const PtxOperand *source = &instruction->operands[1];
    if (source->kind == PTX_OPERAND_REGISTER)
        return assembler_facts(as, site, source)->is_constant;
    return source->kind == PTX_OPERAND_IMMEDIATE || source->kind == PTX_OPERAND_VARIABLE || is_launch_shape(source);
}

/* ---- Forwards, from sources to results ---- */

static bool flow_forwards(Assembler *as, uint32_t site) {
    const Step *step = &as->code->steps[site];
    if (step->writes.count == 0)
        return false;
    Congruence congruence = ANY_VALUE;
    bool has_congruence = result_congruence(as, site, &congruence);
    Origins origins = result_origins(as, step);
    bool varies = result_varies(as, step);

    bool has_changed = false;
    for (uint32_t i = 0; i < step->writes.count; i++) {
        Facts *facts = &as->facts[step->writes.items[i]];
        Facts before = *facts;
        if (has_congruence)
            facts->congruence = meet(facts->congruence, step->writes.count == 1 ? congruence : ANY_VALUE);
        if (facts->type != PTX_PRED)
            facts->origins |= origins;
        facts->varies |= varies;
        facts->is_constant = facts->write_count == 1 && result_is_constant(as, site);
        has_changed |= facts->congruence.modulus != before.congruence.modulus || facts->origins != before.origins ||
                       facts->varies != before.varies;
    }
    return has_changed;
}

/* ---- Backwards, from results to sources ---- */

static bool mark(Facts *facts, bool steers, bool feeds_address) {
    bool has_changed = (steers && !facts->steers) || (feeds_address && !facts->feeds_address);
    facts->steers |= steers;
    facts->feeds_address |= feeds_address;
    return has_changed;
}

static bool flow_backwards(Assembler *as, uint32_t site) {
    Step *step = &as->code->steps[site];
    bool steers = step->ptx->opcode == PTX_OP_BRX;
    for (uint32_t i = 0; i < step->writes.count; i++) {
        steers |= as->facts[step->writes.items[i]].steers;
        step->feeds_address |= as->facts[step->writes.items[i]].feeds_address;
    }
    bool has_changed = false;
    for (uint32_t i = 0; i < step->reads.count; i++)
        has_changed |= mark(&as->facts[step->reads.items[i]], steers, step->feeds_address);
    return has_changed;
}

/* ---- What each instruction says by itself ---- */

static void survey(Assembler *as, uint32_t site) {
    const Step *step = &as->code->steps[site];
    const PtxInstruction *instruction = step->ptx;
    Facts *own = &as->facts[as->first_register[site]];
    const PtxFunction *function = as->sites[site].function;
    for (uint32_t reg = 0; step->starts_function && reg < function->register_count; reg++)
        own[reg].type = function->registers[reg].type;

    for (uint32_t i = 0; i < step->writes.count; i++) {
        as->facts[step->writes.items[i]].write_count++;
        as->facts[step->writes.items[i]].writer = site;
    }
    for (uint32_t i = 0; i < step->reads.count; i++) {
        Facts *facts = &as->facts[step->reads.items[i]];
        facts->read_count++;
        facts->reads_by_adds += instruction->opcode == PTX_OP_ADD || instruction->opcode == PTX_OP_SUB;
    }

    bool divides = instruction->opcode == PTX_OP_DIV || instruction->opcode == PTX_OP_REM;
    if (divides && instruction->operands[2].kind == PTX_OPERAND_REGISTER) {
        Facts *divisor = &own[instruction->operands[2].reg];
        if (divisor->first_division == 0)
            divisor->first_division = site;
    }

    if (instruction->guard)
        own[instruction->guard->reg].steers = true;
    const PtxOperand *address = ptx_address_operand(instruction);
    if (address && address->elements[0].kind == PTX_OPERAND_REGISTER) {
        Facts *base = &own[address->elements[0].reg];
        base->reads_as_address++;
        mark(base, true, assembler_is_load(instruction) && ptx_may_be_global(instruction));
    }
}

void facts_find(Assembler *as) {
    const MachineCode *code = as->code;
    as->facts = arena_alloc_array(as->scratch, code->virtual_registers + 1, sizeof *as->facts);
    for (uint32_t site = 0; site < code->step_count; site++)
        survey(as, site);

    // A function's parameter in a register has no writer, and may be anything.
    for (Facts *facts = as->facts; facts < as->facts + code->virtual_registers; facts++) {
        if (facts->write_count == 0) {
            facts->congruence = ANY_VALUE;
            facts->origins = ORIGIN_ANY;
            facts->varies = true;
        }
    }

    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t site = 0; site < code->step_count; site++)
            has_changed |= flow_forwards(as, site);
        for (uint32_t site = code->step_count; site-- > 0;)
            has_changed |= flow_backwards(as, site);
    }
}

Congruence facts_of_address(const Assembler *as, uint32_t site, const PtxOperand *address) {
    Congruence base = congruence_of(as, site, &address->elements[0]);
    if (base.modulus == 0)
        return ANY_VALUE;
    return sum(base, modulo((uint64_t)address->offset, WIDEST_ACCESS));
}
