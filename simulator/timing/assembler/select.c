/* Instruction selection: the machine instructions that each PTX instruction becomes. The counts were read from the
 * disassembly of ptxas 13's code for sm_90, and the latencies measured by tests/bench/calibrate.cu. */
#include "simulator/timing/assembler/passes.h"
#include "simulator/timing/gpus.h"

enum { SIMPLE_LATENCY = 4, FP64_LATENCY = 8, SPECIAL_LATENCY = 17, SHUFFLE_LATENCY = 26 };

static const Selection NOTHING = {{0}, 0, false};

/* A GPU has no divider. It takes an approximate reciprocal or root, refines it, and tests for the hard cases. */
static const Selection FP32_DIVISION = {{[PIPE_FP32] = 5, [PIPE_SPECIAL] = 2, [PIPE_OTHER] = 3}, 50, true};
static const Selection FP32_ROOT = {
    {[PIPE_FP32] = 4, [PIPE_LOGIC] = 2, [PIPE_SPECIAL] = 1, [PIPE_OTHER] = 3}, 50, true};
static const Selection FP64_DIVISION = {
    {[PIPE_FP64] = 8, [PIPE_FP32] = 1, [PIPE_LOGIC] = 2, [PIPE_ADD] = 2, [PIPE_SPECIAL] = 1, [PIPE_OTHER] = 3},
    115,
    true};
static const Selection INTEGER_RECIPROCAL = {{[PIPE_MULTIPLY] = 3, [PIPE_ADD] = 3, [PIPE_SPECIAL] = 3}, 70, false};
static const Selection INTEGER_DIVISION = {{[PIPE_MULTIPLY] = 3, [PIPE_LOGIC] = 3, [PIPE_ADD] = 3}, 50, false};
static const Selection WIDE_DIVISION = {
    {[PIPE_MULTIPLY] = 28, [PIPE_LOGIC] = 18, [PIPE_ADD] = 22, [PIPE_SPECIAL] = 3, [PIPE_OTHER] = 4}, 280, true};

float selection_size(const Selection *selection) {
    float size = 0;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        size += selection->instructions[pipe];
    return size;
}

static Selection on(Pipe pipe, float count) {
    Selection selection = {.latency = SIMPLE_LATENCY};
    selection.instructions[pipe] = count;
    if (pipe == PIPE_FP64)
        selection.latency = FP64_LATENCY;
    if (pipe == PIPE_SPECIAL)
        selection.latency = SPECIAL_LATENCY;
    return selection;
}

static Selection then(Selection first, Selection second) {
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        first.instructions[pipe] += second.instructions[pipe];
    first.latency += second.latency;
    return first;
}

/* Registers have 32 bits, so an operation on 64 takes two instructions. */
static float words(const PtxInstruction *instruction) {
    return ptx_type_size(instruction->type) == 8 ? 2 : 1;
}

/* Halves go through only some of the FP32 units. A pair takes as long as one. */
static Selection select_float_arithmetic(const PtxInstruction *instruction) {
    PtxType type = instruction->type;
    if (type == PTX_F64 || type == PTX_F32)
        return on(type == PTX_F64 ? PIPE_FP64 : PIPE_FP32, 1);
    return (Selection){{[PIPE_FP32] = 1.5F}, 2 * SIMPLE_LATENCY, false};
}

/* ---- Each kind of instruction by itself ---- */

static Selection select_multiply(const PtxInstruction *instruction) {
    if (ptx_type_is_float(instruction->type))
        return select_float_arithmetic(instruction);
    if (ptx_type_size(instruction->type) < 8)
        return on(PIPE_MULTIPLY, 1);
    return then(on(PIPE_MULTIPLY, instruction->mode == PTX_MODE_HI ? 8 : 4), on(PIPE_ADD, 1));
}

/* Without .ftz, the argument is scaled so that a subnormal survives. */
static Selection select_approximation(const PtxInstruction *instruction) {
    if (instruction->flags & PTX_FLAG_FTZ)
        return on(PIPE_SPECIAL, 1);
    Selection scaled = then(on(PIPE_LOGIC, 1), then(on(PIPE_SPECIAL, 1), on(PIPE_FP32, 2)));
    scaled.latency += 3 * SIMPLE_LATENCY;
    return scaled;
}

static Selection select_float_division(const PtxInstruction *instruction) {
    bool is_approximate = instruction->flags & (PTX_FLAG_APPROX | PTX_FLAG_FULL);
    if (instruction->type == PTX_F64 && !(is_approximate && instruction->flags & PTX_FLAG_FTZ))
        return FP64_DIVISION;
    if (is_approximate)
        return select_approximation(instruction);
    return instruction->opcode == PTX_OP_DIV ? FP32_DIVISION : FP32_ROOT;
}

/* Whether an earlier division has worked out the reciprocal of this one's divisor. */
static bool has_divided_by(const Assembler *as, uint32_t site) {
    const Facts *divisor = assembler_facts(as, site, &as->code->steps[site].ptx->operands[2]);
    return divisor->write_count == 1 && divisor->first_division < site;
}

static Selection select_integer_division(const Assembler *as, uint32_t site, bool is_in_loop) {
    const PtxInstruction *instruction = as->code->steps[site].ptx;
    const Facts *divisor = assembler_facts(as, site, &instruction->operands[2]);
    if (!divisor) // by a constant, which becomes a multiplication
        return then(on(PIPE_MULTIPLY, 2 * words(instruction)), on(PIPE_LOGIC, 2 * words(instruction)));
    if (ptx_type_size(instruction->type) == 8)
        return WIDE_DIVISION;

    Selection selection = INTEGER_DIVISION;
    if (ptx_type_is_signed(instruction->type))
        selection = then(selection, on(PIPE_LOGIC, 4));
    bool is_hoisted = is_in_loop && divisor->is_constant;
    if (is_hoisted || has_divided_by(as, site))
        return selection;
    return then(INTEGER_RECIPROCAL, selection);
}

static Selection select_conversion(const PtxInstruction *instruction) {
    PtxType to = instruction->type;
    PtxType from = instruction->source_type;
    if (!ptx_type_is_float(to) && !ptx_type_is_float(from)) {
        bool extends_sign = ptx_type_is_signed(from) && ptx_type_size(to) > ptx_type_size(from);
        return extends_sign ? on(PIPE_LOGIC, 0.5F) : NOTHING;
    }
    bool is_wide = ptx_type_size(to) == 8 || ptx_type_size(from) == 8;
    bool rounds_to_integer = instruction->rounding >= PTX_ROUND_RNI;
    bool is_from_narrow_integer = !ptx_type_is_float(from) && ptx_type_size(from) < 4;
    if (is_wide || rounds_to_integer || is_from_narrow_integer)
        return on(PIPE_SPECIAL, 1);
    return on(to == from ? PIPE_FP32 : PIPE_LOGIC, 1);
}

static Selection select_move(const PtxInstruction *instruction) {
    const PtxOperand *source = &instruction->operands[1];
    if (source->kind == PTX_OPERAND_SPECIAL)
        return (Selection){{[PIPE_OTHER] = 1}, SHUFFLE_LATENCY, false};
    if (source->kind == PTX_OPERAND_IMMEDIATE)
        return on(PIPE_ADD, 1);
    return (Selection){{[PIPE_ADD] = 0.25F}, 0, false}; // the register allocator removes most copies
}

/* A product of doubles is about as fast as the FP64 units would be. */
static Selection select_product(const PtxProduct *product) {
    enum { TENSOR_LATENCY = 29 };
    uint32_t products = product->m * product->n * product->k;
    uint32_t size = ptx_type_size(product->types[PTX_MATRIX_A]);
    Selection selection = {.latency = TENSOR_LATENCY};
    if (size == sizeof(double))
        selection.instructions[PIPE_FP64] = (float)products / CPU_WARP_SIZE;
    else
        selection.instructions[PIPE_TENSOR] = (float)(products * size) / (TENSOR_PRODUCTS * TENSOR_ELEMENT_BYTES);
    return selection;
}

/* Halves come from shared memory by one `ldmatrix`, and anything else a register at a time. */
static Selection select_fragment_move(const PtxInstruction *instruction) {
    bool is_one = instruction->space == PTX_SPACE_SHARED && ptx_type_size(instruction->type) == 2;
    uint32_t count = is_one ? 1 : ptx_fragment_registers(instruction->product, instruction->product->moved);
    return (Selection){{[PIPE_OTHER] = (float)count, [PIPE_ADD] = 1}, 0, false};
}

static Selection select_alone(const Assembler *as, uint32_t site, bool is_in_loop) {
    const Step *step = &as->code->steps[site];
    const PtxInstruction *instruction = step->ptx;
    bool is_float = ptx_type_is_float(instruction->type);
    // clang-format off
    switch (instruction->opcode) {
    case PTX_OP_ABS: case PTX_OP_NEG: // of a float, a flag on the operand that uses it
        return is_float ? NOTHING : on(PIPE_ADD, words(instruction));
    case PTX_OP_ADD: case PTX_OP_ADDC: case PTX_OP_SUB: case PTX_OP_SUBC:
        return is_float ? select_float_arithmetic(instruction) : on(PIPE_ADD, words(instruction));
    case PTX_OP_FMA: case PTX_OP_MAD: case PTX_OP_MAD24: case PTX_OP_MADC: case PTX_OP_MUL: case PTX_OP_MUL24:
    case PTX_OP_DP2A: case PTX_OP_DP4A:
        return select_multiply(instruction);
    case PTX_OP_SHL:
        return on(PIPE_ADD, words(instruction));
    case PTX_OP_MAX: case PTX_OP_MIN: case PTX_OP_SET: case PTX_OP_SETP: case PTX_OP_TESTP:
        return instruction->type == PTX_F64 ? on(PIPE_FP64, 1) : on(PIPE_LOGIC, words(instruction));
    case PTX_OP_AND: case PTX_OP_OR: case PTX_OP_XOR: case PTX_OP_NOT: // on predicates, mostly part of a comparison
        return on(PIPE_LOGIC, instruction->type == PTX_PRED ? 0.1F : words(instruction));
    case PTX_OP_BMSK: case PTX_OP_CNOT: case PTX_OP_COPYSIGN: case PTX_OP_LOP3: case PTX_OP_PRMT: case PTX_OP_SAD:
    case PTX_OP_SHF: case PTX_OP_SHR: case PTX_OP_SLCT: case PTX_OP_SZEXT: case PTX_OP_ISSPACEP:
    case PTX_OP_ACTIVEMASK: case PTX_OP_VOTE:
        return on(PIPE_LOGIC, words(instruction));
    case PTX_OP_SELP: // often a move or an addition with a guard
        return on(PIPE_ADD, words(instruction));
    case PTX_OP_BFE: case PTX_OP_BFI:
        return on(PIPE_LOGIC, 2 * words(instruction));
    case PTX_OP_BFIND: case PTX_OP_BREV: case PTX_OP_CLZ: case PTX_OP_POPC: case PTX_OP_FNS: case PTX_OP_TANH:
        return on(PIPE_SPECIAL, words(instruction));
    case PTX_OP_COS: case PTX_OP_SIN:
        return then(on(PIPE_FP32, 1), on(PIPE_SPECIAL, 1));
    case PTX_OP_EX2: case PTX_OP_LG2:
        return select_approximation(instruction);
    case PTX_OP_DIV: case PTX_OP_REM: case PTX_OP_RCP: case PTX_OP_RSQRT: case PTX_OP_SQRT:
        return is_float ? select_float_division(instruction) : select_integer_division(as, site, is_in_loop);
    case PTX_OP_CVT:
        return select_conversion(instruction);
    case PTX_OP_MOV:
        return select_move(instruction);
    case PTX_OP_LD: case PTX_OP_ST: // a call's arguments travel in registers
        if (instruction->space == PTX_SPACE_PARAM)
            return (Selection){{[PIPE_ADD] = 0.5F}, 0, false};
        return (Selection){{[PIPE_OTHER] = step->is_merged_away ? 0 : 1}, 0, false};
    case PTX_OP_SHFL: case PTX_OP_MATCH: case PTX_OP_REDUX: case PTX_OP_MOVMATRIX:
        return (Selection){{[PIPE_OTHER] = 1}, SHUFFLE_LATENCY, false};
    case PTX_OP_ATOM: case PTX_OP_RED: case PTX_OP_TEX: case PTX_OP_BAR: case PTX_OP_BAR_WARP: case PTX_OP_FENCE:
    case PTX_OP_BRA: case PTX_OP_BRX: case PTX_OP_CALL: case PTX_OP_RET: case PTX_OP_EXIT: case PTX_OP_TRAP:
    case PTX_OP_NANOSLEEP: case PTX_OP_LDMATRIX: case PTX_OP_STMATRIX: case PTX_ANY_ASYNC_OPCODE:
        return (Selection){{[PIPE_OTHER] = 1}, 0, false};
    case PTX_OP_MMA:
        return select_product(instruction->product);
    case PTX_OP_WMMA_LOAD: case PTX_OP_WMMA_STORE:
        return select_fragment_move(instruction);
    case PTX_OP_CVTA: case PTX_OP_NOP: case PTX_OP_UNSUPPORTED:
        return NOTHING;
    case PTX_OP_COUNT: break;
    }
    // clang-format on
    UNREACHABLE();
}

/* ---- Fusing an instruction into the one that uses its result ---- */

static bool has_constant_operand(const PtxInstruction *instruction) {
    return instruction->operands[2].kind == PTX_OPERAND_IMMEDIATE;
}

static bool is_bitwise(const PtxInstruction *instruction) {
    PtxOpcode opcode = instruction->opcode;
    return opcode == PTX_OP_AND || opcode == PTX_OP_OR || opcode == PTX_OP_XOR || opcode == PTX_OP_NOT;
}

/* An index times an element's size, as in &a[i]. IMAD.WIDE scales and adds in one. */
static bool is_scaling(const PtxInstruction *instruction) {
    if (instruction->opcode == PTX_OP_SHL)
        return has_constant_operand(instruction);
    return instruction->opcode == PTX_OP_MUL && !ptx_type_is_float(instruction->type) &&
           ptx_type_size(instruction->type) < 8 && instruction->mode != PTX_MODE_HI;
}

/* The machine has a multiply-add, an addition of three, and any bitwise function of three. */
static bool can_absorb(const PtxInstruction *user, const PtxInstruction *producer) {
    if (is_bitwise(user))
        return is_bitwise(producer);
    if (user->opcode != PTX_OP_ADD && user->opcode != PTX_OP_SUB)
        return false;
    if (ptx_type_is_float(user->type))
        return producer->opcode == PTX_OP_MUL && producer->rounding == PTX_ROUND_NONE &&
               user->rounding == PTX_ROUND_NONE;
    return producer->opcode == PTX_OP_ADD;
}

static void fuse(const Assembler *as, uint32_t site, bool *has_absorbed) {
    Step *step = &as->code->steps[site];
    const PtxInstruction *instruction = step->ptx;
    for (uint32_t i = 1; i < instruction->operand_count && !has_absorbed[site]; i++) {
        Step *producer = assembler_producer(as, site, &instruction->operands[i]);
        if (!producer)
            continue;
        const Facts *value = assembler_facts(as, site, &instruction->operands[i]);
        if (instruction->opcode == PTX_OP_ADD && is_scaling(producer->ptx)) {
            step->selection = on(PIPE_ADD, 1);
            has_absorbed[site] = true;
            if (value->reads_by_adds == value->read_count)
                producer->selection = NOTHING;
        } else if (value->read_count == 1 && !has_absorbed[value->writer] && can_absorb(instruction, producer->ptx)) {
            producer->selection = NOTHING;
            has_absorbed[site] = true;
        }
    }
}

/* A constant is an operand of those that use it, and so is an address's constant distance. */
static bool is_operand(const Assembler *as, const Step *step) {
    if (step->writes.count == 0)
        return false;
    const Facts *result = &as->facts[step->writes.items[0]];
    if (result->is_constant)
        return true;
    return step->ptx->opcode == PTX_OP_ADD && has_constant_operand(step->ptx) && result->write_count == 1 &&
           result->reads_as_address == result->read_count;
}

/* An instruction has room for only the high half of a double. Any other constant takes two moves. */
static float moves_for_constants(const Assembler *as, uint32_t site) {
    const PtxInstruction *instruction = as->code->steps[site].ptx;
    float moves = 0;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const PtxOperand *literal = assembler_literal(as, site, &instruction->operands[i]);
        if (literal && (uint32_t)literal->bits != 0)
            moves += 2;
    }
    return moves;
}

void select_instructions(Assembler *as) {
    // A stack pointer, and descriptors for the memories.
    static const Selection PROLOGUE = {{[PIPE_OTHER] = 6}, 0, false};
    MachineCode *code = as->code;
    bool *has_absorbed = arena_alloc_array(as->scratch, code->step_count, sizeof *has_absorbed);
    uint32_t loop_end = 0;
    for (uint32_t site = 0; site < code->step_count; site++) {
        Step *step = &code->steps[site];
        if (step->loop_end > loop_end)
            loop_end = step->loop_end;
        if (is_operand(as, step)) {
            step->is_operand = true;
            continue;
        }
        step->selection = select_alone(as, site, site < loop_end);
        if (step->selection.instructions[PIPE_FP64] > 0)
            step->selection.instructions[PIPE_OTHER] += moves_for_constants(as, site);
        fuse(as, site, has_absorbed);
    }
    code->steps[0].selection = then(PROLOGUE, code->steps[0].selection);
}
