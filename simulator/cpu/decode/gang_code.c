/* Writes out the kernel's steps once more, for gangs (see gang/gang.h), and chooses the rule for each. */
#include "simulator/cpu/decode/decoder.h"

#include "simulator/cpu/execute/probe.h"
#include "simulator/cpu/execute/special.h"
#include "simulator/cpu/gang/gang.h"

#include <stdlib.h>
#include <string.h>

/* Past these, the rows of a gang would not stay in the cache. */
enum { MAX_ROWS_SIZE = 1 << 17, MAX_FRAME_SIZE = 1 << 10 };

/* ---- Value instructions ---- */

static unsigned orders_of(PtxCompare compare) {
    unsigned orders = 0;
    if (compare == PTX_CMP_LT || compare == PTX_CMP_LE || compare == PTX_CMP_NE)
        orders |= GANG_LESS;
    if (compare == PTX_CMP_GT || compare == PTX_CMP_GE || compare == PTX_CMP_NE)
        orders |= GANG_GREATER;
    if (compare == PTX_CMP_EQ || compare == PTX_CMP_LE || compare == PTX_CMP_GE)
        orders |= GANG_EQUAL;
    return orders;
}

/* An integer that fills its row's lanes. A narrower one has bits above it that mean nothing. */
static bool is_whole_integer(PtxType type) {
    return !ptx_type_is_float(type) && ptx_type_size(type) >= 4;
}

static GangRule conversion_rule(const PtxInstruction *instruction) {
    if (!is_whole_integer(instruction->type) || !is_whole_integer(instruction->source_type))
        return GANG_SWEEP;
    const unsigned to = ptx_type_size(instruction->type), from = ptx_type_size(instruction->source_type);
    if (to == from)
        return GANG_MOVE;
    return to > from ? GANG_WIDEN : GANG_NARROW;
}

static const struct {
    PtxOpcode opcode;
    PtxMode mode;
    GangRule rule;
    bool needs_whole_integers; /* since the upper bits of its sources can reach the lower bits of its result */
} integer_rules[] = {
    {PTX_OP_ADD, PTX_MODE_NONE, GANG_ADD, false},          {PTX_OP_SUB, PTX_MODE_NONE, GANG_SUBTRACT, false},
    {PTX_OP_NEG, PTX_MODE_NONE, GANG_NEGATE, false},       {PTX_OP_NOT, PTX_MODE_NONE, GANG_INVERT, false},
    {PTX_OP_MUL, PTX_MODE_LO, GANG_MULTIPLY, false},       {PTX_OP_MAD, PTX_MODE_LO, GANG_MULTIPLY, false},
    {PTX_OP_MUL, PTX_MODE_WIDE, GANG_MULTIPLY_WIDE, true}, {PTX_OP_MAD, PTX_MODE_WIDE, GANG_MULTIPLY_WIDE, true},
    {PTX_OP_SHL, PTX_MODE_NONE, GANG_SHIFT_LEFT, false},   {PTX_OP_SHR, PTX_MODE_NONE, GANG_SHIFT_RIGHT, true},
    {PTX_OP_DIV, PTX_MODE_NONE, GANG_DIVIDE, true},        {PTX_OP_REM, PTX_MODE_NONE, GANG_REMAINDER, true},
    {PTX_OP_AND, PTX_MODE_NONE, GANG_AND, false},          {PTX_OP_OR, PTX_MODE_NONE, GANG_OR, false},
    {PTX_OP_XOR, PTX_MODE_NONE, GANG_XOR, false},          {PTX_OP_SETP, PTX_MODE_NONE, GANG_COMPARE, true},
    {PTX_OP_MIN, PTX_MODE_NONE, GANG_EXTREME, true},       {PTX_OP_MAX, PTX_MODE_NONE, GANG_EXTREME, true},
    {PTX_OP_PRMT, PTX_MODE_NONE, GANG_PERMUTE, false},
};

/* For an instruction that has a sweep, and so is of a plain form. */
static GangRule value_rule(const PtxInstruction *instruction) {
    if (instruction->opcode == PTX_OP_SELP)
        return GANG_SELECT;
    if (instruction->flags || ptx_type_is_float(instruction->type))
        return GANG_SWEEP;
    if (instruction->opcode == PTX_OP_CVT)
        return conversion_rule(instruction);
    for (size_t i = 0; i < COUNT_OF(integer_rules); i++)
        if (integer_rules[i].opcode == instruction->opcode && integer_rules[i].mode == instruction->mode &&
            (!integer_rules[i].needs_whole_integers || is_whole_integer(instruction->type)))
            return integer_rules[i].rule;
    return GANG_SWEEP;
}

static GangRule choose_for_value(const Step *step, GangStep *out) {
    const PtxInstruction *instruction = step->computes;
    const PtxOpcode opcode = instruction->opcode;
    out->is_signed = ptx_type_is_signed(opcode == PTX_OP_CVT ? instruction->source_type : instruction->type);
    if (opcode == PTX_OP_MIN)
        out->orders = GANG_LESS;
    else if (opcode == PTX_OP_MAX)
        out->orders = GANG_GREATER;
    else
        out->orders = (uint8_t)orders_of(instruction->compare);
    return step->sweep ? value_rule(instruction) : GANG_BY_WARP;
}

/* ---- Other steps, which are known by their handlers ---- */

typedef struct {
    CpuHandler *run;
    GangRule rule;
    bool is_signed;
} KnownStep;

/* A handler that is not here breaks the gang up. */
static KnownStep find_known(const CpuVectorOps *ops, CpuHandler *run) {
    const CpuRowOps *rows = ops->rows;
    const CpuResolveOps *resolves = ops->resolves;
    const CpuMemoryOps *memory = ops->memory;
    const KnownStep known[] = {
        {.run = rows->move32, .rule = GANG_MOVE},
        {.run = rows->move64, .rule = GANG_MOVE},
        {.run = rows->narrow, .rule = GANG_NARROW},
        {.run = rows->widen, .rule = GANG_WIDEN},
        {.run = rows->widen_signed, .rule = GANG_WIDEN, .is_signed = true},
        {.run = rows->invert, .rule = GANG_INVERT},
        {.run = rows->add64, .rule = GANG_ADD},
        {.run = rows->in_range, .rule = GANG_BY_WARP},
        {.run = rows->pack, .rule = GANG_BY_WARP},
        {.run = rows->unpack, .rule = GANG_BY_WARP},
        {.run = cpu_active_mask, .rule = GANG_BY_WARP},
        {.run = rows->thread_index, .rule = GANG_THREAD_INDEX},
        {.run = rows->block_index, .rule = GANG_BLOCK_INDEX},

        {.run = resolves->resolve32, .rule = GANG_RESOLVE},
        {.run = resolves->resolve64, .rule = GANG_RESOLVE},
        {.run = resolves->quick_shared32, .rule = GANG_RESOLVE},
        {.run = resolves->quick_shared64, .rule = GANG_RESOLVE},
        {.run = resolves->quick_global, .rule = GANG_RESOLVE},
        {.run = resolves->quick_constant, .rule = GANG_RESOLVE},
        {.run = resolves->quick_indexed, .rule = GANG_RESOLVE_INDEXED},
        {.run = resolves->quick_indexed_signed, .rule = GANG_RESOLVE_INDEXED, .is_signed = true},
        {.run = memory->load_u8, .rule = GANG_LOAD_U8},
        {.run = memory->load_s8, .rule = GANG_LOAD_S8},
        {.run = memory->load_u16, .rule = GANG_LOAD_U16},
        {.run = memory->load_s16, .rule = GANG_LOAD_S16},
        {.run = memory->load_u32, .rule = GANG_LOAD_U32},
        {.run = memory->load_u64, .rule = GANG_LOAD_U64},
        {.run = memory->store_u8, .rule = GANG_STORE_U8},
        {.run = memory->store_u16, .rule = GANG_STORE_U16},
        {.run = memory->store_u32, .rule = GANG_STORE_U32},
        {.run = memory->store_u64, .rule = GANG_STORE_U64},
        {.run = cpu_count, .rule = GANG_BY_WARP},
        {.run = cpu_observe_access, .rule = GANG_OBSERVE_ACCESS},
        {.run = cpu_probe, .rule = GANG_PROBE},

        {.run = rows->branch, .rule = GANG_BRANCH},
        {.run = rows->branch_differs, .rule = GANG_BRANCH_DIFFERS},
        {.run = rows->branch_less_s32, .rule = GANG_BRANCH_LESS_S32},
        {.run = rows->branch_less_u32, .rule = GANG_BRANCH_LESS_U32},
        {.run = rows->branch_less_f32, .rule = GANG_BRANCH_LESS_F32},
        {.run = rows->branch_at_most_f32, .rule = GANG_BRANCH_AT_MOST_F32},
        {.run = ops->together->shuffle, .rule = GANG_SHUFFLE},
        {.run = ops->together->vote, .rule = GANG_COLLECTIVE},
        {.run = ops->together->sync, .rule = GANG_COLLECTIVE},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].run == run)
            return known[i];
    return (KnownStep){.rule = GANG_BREAK_UP};
}

static GangRule exit_rule(const CpuBasicBlock *block) {
    if (block->exit == CPU_EXIT_JUMP)
        return GANG_JUMP;
    if (block->exit == CPU_EXIT_THREAD)
        return GANG_EXIT;
    return block->is_plain_barrier ? GANG_BARRIER : GANG_BREAK_UP;
}

/* The order of the warps shows in a sum of floats, and in any result. A gang keeps it only if each does one atomic. */
static bool may_do_atomic(const Decoder *d, const DraftBlock *block, const Step *step) {
    const PtxInstruction *atomic = d->program->sites.items[step->instruction.site].instruction;
    const bool is_in_loop = block->header || block->is_header;
    if (d->atomic_count == 1 && !is_in_loop && d->drafts.count == 1)
        return true;
    return !step->values[0] && !ptx_type_is_float(atomic->type) && atomic->combine != PTX_COMBINE_EXCH &&
           atomic->combine != PTX_COMBINE_CAS;
}

static GangRule choose_for_other(const Decoder *d, const DraftBlock *block, const Step *step, GangStep *out) {
    const CpuInstruction *in = &step->instruction;
    if (step->short_cut) {
        out->code->run = step->short_cut;
        return GANG_OBSERVE_COLLECTIVE;
    }
    if (in->run == d->ops->rows->end)
        return exit_rule(block->block);
    if (in->run == cpu_atomic && may_do_atomic(d, block, step))
        return GANG_BY_WARP;
    const KnownStep known = find_known(d->ops, in->run);
    out->is_signed = known.is_signed;
    if (known.rule == GANG_RESOLVE && step->values[0]->needs_whole_plan)
        return GANG_RESOLVE_BY_WARP;
    return known.rule;
}

/* ---- Several words at once ---- */

/* The short cut that goes before step `index`, if that begins to store a vector of words; else GANG_BREAK_UP. */
static GangRule vector_rule(const Decoder *d, const DraftBlock *block, size_t index) {
    const CpuInstruction *first = &block->steps.items[index].instruction;
    const size_t count = first->size / sizeof(uint32_t);
    if (first->run != d->ops->memory->store_u32 || (count != 2 && count != 4))
        return GANG_BREAK_UP;
    for (size_t i = 0; i < count; i++) { // the last step of a block is no access, so this stops in time
        const CpuInstruction *in = &block->steps.items[index + i].instruction;
        if (in->run != first->run || in->site != first->site || in->element != i * sizeof(uint32_t))
            return GANG_BREAK_UP;
    }
    return count == 2 ? GANG_STORE_PAIRS : GANG_STORE_QUADS;
}

/* Marks `first` and the next three loads by its plan, if they take consecutive words, and nothing between them could
 * write those. A step that is no access has the kind of a load. */
static void find_quad(const Decoder *d, GangStep *first, const GangStep *end) {
    enum { WORDS = 4 };
    const CpuInstruction *load = first->code;
    if (load->run != d->ops->memory->load_u32 || first->quad_word)
        return;
    GangStep *steps[WORDS] = {first};
    unsigned count = 1;
    for (GangStep *step = first + 1; step < end && count < WORDS; step++) {
        const CpuInstruction *in = step->code;
        const bool ends_plan = step->result_count && in->operand[0] == load->operand[1];
        if (in->kind != CPU_LOAD || ends_plan)
            return;
        if (in->run != load->run || in->operand[1] != load->operand[1])
            continue;
        if (in->displacement != load->displacement + (int32_t)(count * sizeof(uint32_t)))
            return;
        steps[count++] = step;
    }
    for (unsigned i = 0; count == WORDS && i < WORDS; i++)
        steps[i]->quad_word = (uint8_t)(i + 1);
}

/* ---- The pass ---- */

static GangStep make_step(Decoder *d, const DraftBlock *block, const Step *step) {
    GangStep out = {.on_rows = step->sweep,
                    .result_count = step->result_count,
                    .operand_count = step->value_count,
                    .position = {step->position[false], step->position[true]},
                    .code = {step->instruction, {.run = d->ops->rows->end}}};
    for (unsigned i = 0; i < step->value_count; i++) {
        const Value *value = step->values[i];
        out.code->operand[i] = value ? value->row : 0;
        if (value && i < step->result_count && value->needed_until > out.needed_until)
            out.needed_until = value->needed_until;
    }
    const GangRule rule = step->computes ? choose_for_value(step, &out) : choose_for_other(d, block, step, &out);
    if (rule == GANG_BREAK_UP || rule == GANG_BARRIER)
        d->program->suits_convoys = false;
    d->ops->gangs->equip(&out, rule);
    return out;
}

/* Notes the rows that a gang must hand over if it breaks up. */
static void list_rows(Decoder *d, const Step *step, bool *is_listed) {
    for (unsigned i = 0; i < step->value_count; i++) {
        const Value *value = step->values[i];
        if (value && value->kind != VALUE_PRESET && !is_listed[value->row / CPU_ROW_SIZE]) {
            is_listed[value->row / CPU_ROW_SIZE] = true;
            VEC_PUSH(&d->program->arena, &d->program->gang_rows, (GangRow){value->row, width_bytes(value->width)});
        }
    }
}

static const GangStep *make_code(Decoder *d, const DraftBlock *block) {
    size_t count = block->steps.count;
    for (size_t i = 0; i < block->steps.count; i++)
        count += vector_rule(d, block, i) != GANG_BREAK_UP;
    GangStep *code = arena_alloc_array(&d->program->arena, count, sizeof *code);
    GangStep *out = code;
    for (size_t i = 0; i < block->steps.count; i++) {
        const GangRule short_cut = vector_rule(d, block, i);
        if (short_cut != GANG_BREAK_UP)
            d->ops->gangs->equip(out++, short_cut);
        *out++ = make_step(d, block, &block->steps.items[i]);
    }
    for (GangStep *step = code; step < out; step++)
        find_quad(d, step, out);
    return code;
}

static bool are_gangs_off(void) {
    const char *setting = getenv("MINICU_CPU_GANGS");
    return setting && strcmp(setting, "0") == 0;
}

void emit_gang_code(Decoder *d, Draft *kernel) {
    CpuProgram *program = d->program;
    if (are_gangs_off())
        return;
    if (program->rows_size > MAX_ROWS_SIZE || kernel->routine->frame_size > MAX_FRAME_SIZE || !find_liveness(d, kernel))
        return;
    program->gang_rows_size = program->rows_size;
    program->suits_convoys = !program->polls && d->atomic_count == 0; // unless make_step() finds otherwise
    bool *is_listed = arena_alloc_array(&d->scratch, program->rows_size / CPU_ROW_SIZE, sizeof *is_listed);
    for (size_t rank = 0; rank < kernel->blocks.count; rank++) {
        const DraftBlock *block = kernel->blocks.items[rank];
        block->block->gang_code = make_code(d, block);
        for (size_t i = 0; i < block->steps.count; i++)
            list_rows(d, &block->steps.items[i], is_listed);
    }
}
