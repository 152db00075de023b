/* Lowering a function: its sites and basic blocks, and the instructions that only compute values. */
#include "simulator/cpu/decode/lower.h"

#include "simulator/cpu/execute/special.h"
#include "support/source.h"

#include <string.h>

/* Handlers call one another, so where the C compiler makes no tail calls a block's length is a depth of stack. */
enum { MAX_BLOCK_SITES = 256 };

/* ---- Sites ---- */

/* Whether `file` is one of nvcc's or clang's own headers, or of our libraries, where a finding would tell the user
 * nothing. */
static bool is_toolkit_file(const char *file) {
    if (strstr(file, "/" LIBRARY_FOLDER))
        return true;
    const char *include = strstr(file, "/include/");
    const char *cuda = strstr(file, "cuda"), *clang = strstr(file, "/clang/");
    const char *extension = strrchr(file, '.');
    bool is_header = extension && (strcmp(extension, ".h") == 0 || strcmp(extension, ".hpp") == 0);
    return include && is_header &&
           (strstr(file, "/targets/") || strstr(file, "/bin/../") || (clang && cuda) ||
            (cuda && (strncmp(file, "/usr/", 5) == 0 || strncmp(file, "/opt/", 5) == 0)));
}

/* NULL if the instruction has no line. */
static const PtxLocation *users_location(const PtxInstruction *instruction) {
    const PtxLocation *location = instruction->location;
    while (location && location->inlined_at && (location->line == 0 || is_toolkit_file(location->file)))
        location = location->inlined_at;
    return location && location->line ? location : NULL;
}

static const PtxLocation *first_location(const PtxFunction *function) {
    const PtxLocation *location = NULL;
    for (uint32_t i = 0; i < function->instruction_count && !location; i++)
        location = users_location(&function->instructions[i]);
    return location;
}

static void add_sites(Lowering *l) {
    CpuProgram *program = l->d->program;
    const char *module_name = minicu_module_info(l->d->module->module)->name;
    const PtxLocation *known = first_location(l->function); // code that has no line is put down to the one before
    // nvcc -G gives lines to all of the user's functions, and none to some helpers of its own.
    bool is_in_toolkit = known ? is_toolkit_file(known->file) : l->d->has_lines;
    l->d->has_lines |= known && l->function->is_kernel;
    for (uint32_t i = 0; i < l->function->instruction_count; i++) {
        const PtxInstruction *instruction = &l->function->instructions[i];
        bool has_moved = i > 0 && instruction->location != instruction[-1].location;
        const PtxLocation *location = has_moved ? users_location(instruction) : NULL;
        if (location && location->file != known->file)
            is_in_toolkit = is_toolkit_file(location->file);
        known = location ? location : known;
        MinicuPlace place = known ? (MinicuPlace){known->file, known->line, known->column}
                                  : (MinicuPlace){module_name, instruction->span.line, instruction->span.column};
        VEC_PUSH(&program->arena, &program->sites, (CpuSite){instruction, l->function, place, is_in_toolkit});
    }
}

/* ---- Registers and blocks ---- */

static void survey_operand(Lowering *l, const PtxOperand *operand, bool is_written) {
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER:
        l->registers[operand->reg].mentions++;
        l->registers[operand->reg].writes += is_written;
        break;
    case PTX_OPERAND_LABEL:
        if (!l->block_at[operand->target])
            l->block_at[operand->target] = decoder_new_block(l->d, &l->draft->blocks);
        break;
    case PTX_OPERAND_ADDRESS:
    case PTX_OPERAND_VECTOR:
    case PTX_OPERAND_PAIR:
    case PTX_OPERAND_LIST:
        for (uint32_t i = 0; i < operand->count; i++)
            survey_operand(l, &operand->elements[i], is_written);
        break;
    case PTX_OPERAND_IMMEDIATE:
    case PTX_OPERAND_SPECIAL:
    case PTX_OPERAND_VARIABLE:
    case PTX_OPERAND_FUNCTION:
    case PTX_OPERAND_SINK: break;
    }
}

/* Counts the uses of each register, and starts a block at each label and after each instruction that ends one. */
static void survey(Lowering *l) {
    const PtxFunction *function = l->function;
    uint32_t length = 0;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const PtxInstruction *instruction = &function->instructions[i];
        for (uint32_t j = 0; j < instruction->operand_count; j++)
            survey_operand(l, &instruction->operands[j], j == 0 && ptx_has_result(instruction));
        if (instruction->guard)
            survey_operand(l, instruction->guard, false);
        if (lower_ends_block(instruction) || ++length == MAX_BLOCK_SITES) {
            length = 0;
            if (i + 1 < function->instruction_count && !l->block_at[i + 1])
                l->block_at[i + 1] = decoder_new_block(l->d, &l->draft->blocks);
        }
    }
}

void lower_enter(Lowering *l, DraftBlock *block) {
    l->block = block;
    block->block->first_site = l->site;
    memset(l->plans, 0, sizeof l->plans);
}

/* ---- Instructions ---- */

static void lower_value(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    CpuValueOp op = l->d->ops->select_value(instruction);
    if (!op.run) {
        decoder_fail(l->d, PTX_ERROR_UNSUPPORTED, instruction->span, "'%s' is not supported", instruction->name);
        return;
    }
    Value *values[2 * CPU_MAX_OPERANDS];
    unsigned count = 0, result_count = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const PtxOperand *elements;
        uint32_t element_count = operand_elements(&instruction->operands[i], &elements);
        for (uint32_t j = 0; j < element_count; j++)
            values[count++] = i == 0 ? lower_result(l, &elements[j]) : lower_source(l, &elements[j]);
        if (i == 0 && op.writes_carry)
            values[count++] = l->carry;
        if (i == 0)
            result_count = count;
    }
    if (op.reads_carry)
        values[count++] = l->carry;
    lower_step(l, op.run, result_count, count, values)->detail = op.detail;
    lower_last_step(l)->computes = instruction;
    lower_last_step(l)->sweep = op.sweep;
}

static void lower_move(Lowering *l) {
    const PtxOperand *to, *from;
    uint32_t to_count = operand_elements(&l->instruction->operands[0], &to);
    uint32_t from_count = operand_elements(&l->instruction->operands[1], &from);
    if (to_count == 1 && from_count == 1) {
        lower_assign(l, to, lower_source(l, from));
        return;
    }
    Value *values[2 * 4];
    for (uint32_t i = 0; i < from_count; i++)
        values[to_count + i] = lower_source(l, &from[i]);
    if (to_count == from_count) { // through temporaries, since the vectors may overlap
        CpuHandler *move = values[to_count]->width == WIDTH_64 ? l->ops->move64 : l->ops->move32;
        for (uint32_t i = 0; i < to_count; i++) {
            values[i] = lower_temporary(l, values[to_count]->width);
            STEP(l, move, 1, values[i], values[to_count + i]);
        }
        for (uint32_t i = 0; i < to_count; i++)
            STEP(l, move, 1, lower_result(l, &to[i]), values[i]);
        return;
    }
    for (uint32_t i = 0; i < to_count; i++)
        values[i] = lower_result(l, &to[i]);
    CpuInstruction *step =
        lower_step(l, to_count == 1 ? l->ops->pack : l->ops->unpack, to_count, to_count + from_count, values);
    step->size = (uint8_t)ptx_type_size(l->instruction->type);
    step->detail = step->size / (to_count * from_count);
}

static void lower_operation(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    // clang-format off
    switch (instruction->opcode) {
    case PTX_OP_MOV: lower_move(l); break;
    case PTX_OP_CVTA: lower_cvta(l); break;
    case PTX_OP_ISSPACEP: lower_isspacep(l); break;
    case PTX_OP_LD: lower_load(l); break;
    case PTX_OP_ST: lower_store(l); break;
    case PTX_OP_ATOM:
    case PTX_OP_RED: lower_atomic(l); break;
    case PTX_OP_TEX: lower_texture(l); break;
    case PTX_OP_ACTIVEMASK: STEP(l, cpu_active_mask, 1, lower_result(l, &instruction->operands[0])); break;
    case PTX_OP_FENCE: lower_step(l, cpu_fence, 0, 0, NULL)->detail = true; break;
    case PTX_OP_NANOSLEEP: STEP(l, cpu_nanosleep, 0, lower_source(l, &instruction->operands[0])); break;
    case PTX_OP_CP_ASYNC: lower_async_copy(l); break;
    case PTX_OP_CP_COMMIT:
    case PTX_OP_CP_WAIT:
    case PTX_OP_NOP: break;
    case PTX_ANY_VALUE_OPCODE: lower_value(l); break;
    case PTX_OP_SHFL: case PTX_OP_VOTE: case PTX_OP_MATCH: case PTX_OP_REDUX: case PTX_ANY_MATRIX_OPCODE:
    case PTX_OP_BAR: case PTX_OP_BAR_WARP: case PTX_OP_BRA: case PTX_OP_BRX: case PTX_OP_CALL: case PTX_OP_RET:
    case PTX_OP_EXIT: case PTX_OP_TRAP: case PTX_OP_UNSUPPORTED: case PTX_OP_COUNT:
        decoder_fail(l->d, PTX_ERROR_UNSUPPORTED, instruction->span, "'%s' is not supported", instruction->name);
    }
    // clang-format on
    lower_finish_results(l);
}

static void lower_guarded(Lowering *l) {
    const PtxOperand *guard = l->instruction->guard;
    STEP(l, l->ops->guard, 0, lower_register(l, guard->reg))->detail = guard->negated;
    l->is_guarded = true;
    lower_operation(l);
    l->is_guarded = false;
    lower_step(l, l->ops->unguard, 0, 0, NULL);
}

/* Parameters that the PTX declares as registers are passed in the frame like the others. */
static void receive_register_parameters(Lowering *l) {
    for (uint32_t i = 0; i < l->routine->parameters.count; i++) {
        const PtxVariable *param = l->function->params[i];
        if (param->space == PTX_SPACE_REG) {
            CpuSlice slice = l->routine->parameters.items[i];
            l->registers[param->reg].writes++;
            lower_frame_get(l, lower_register(l, param->reg), slice.offset, slice.size, param->type == PTX_PRED);
        }
    }
}

void lower_function(Decoder *d, Draft *draft) {
    const PtxFunction *function = draft->routine->function;
    Lowering l = {.d = d, .draft = draft, .routine = draft->routine, .function = function, .ops = d->ops->rows};
    l.registers = arena_alloc_array(&d->scratch, function->register_count + 1, sizeof *l.registers);
    l.block_at = arena_alloc_array(&d->scratch, function->instruction_count + 1, sizeof *l.block_at);
    l.carry = lower_temporary(&l, WIDTH_32);
    l.carry->kind = VALUE_REGISTER;
    l.site = (uint32_t)d->program->sites.count;
    l.instruction = function->instructions;
    add_sites(&l);
    lower_lay_out_frame(&l);
    lower_enter(&l, decoder_new_block(d, &draft->blocks));
    survey(&l);
    receive_register_parameters(&l);

    for (uint32_t i = 0; i < function->instruction_count && !d->has_failed; i++, l.site++, l.instruction++) {
        if (l.block_at[i]) {
            if (l.block)
                lower_jump(&l, l.block_at[i]);
            lower_enter(&l, l.block_at[i]);
        }
        l.block->block->site_count++;
        lower_probe(&l);
        if (lower_ends_block(l.instruction)) {
            lower_control(&l, l.block_at[i + 1]);
            l.block = NULL;
            continue;
        }
        if (l.instruction->guard)
            lower_guarded(&l);
        else
            lower_operation(&l);
        lower_probe_result(&l);
    }
}
