/* Makes a function's steps fewer and cheaper. Each rule looks only within one basic block:
 *
 *     setp p, a, b;  branch p                               becomes    branch_less a, b
 *     mul.wide x, i, 4;  add y, base, x;  resolve plan, y   becomes    quick_indexed plan, i, base, 4
 *
 * Steps whose results are then read by nothing are dropped. */
#include "simulator/cpu/decode/decoder.h"

/* For each step of a block and each of its sources, the earlier step that computed it, or NULL. */
typedef const Step *Origins[CPU_MAX_OPERANDS];

typedef struct {
    Decoder *d;
    DraftBlock *block;
    Origins *origins;
} Simplifier;

/* The value instruction whose only result is operand `index` of `step`, or NULL. */
static const Step *origin_of(const Simplifier *s, const Step *step, unsigned index) {
    const Step *origin = s->origins[step - s->block->steps.items][index];
    return origin && origin->computes && !origin->is_guarded && origin->result_count == 1 ? origin : NULL;
}

/* Whether nothing has written operand `index` of an earlier step since that step read it. */
static bool is_unchanged(const Simplifier *s, const Step *step, unsigned index) {
    const Value *value = step->values[index];
    return value->written_in != s->block || value->written_at < step - s->block->steps.items;
}

static void set_sources(Step *step, unsigned count, Value *const *sources) {
    for (unsigned i = step->result_count; i < step->value_count; i++)
        step->values[i]->reads--;
    step->value_count = (uint8_t)(step->result_count + count);
    for (unsigned i = 0; i < count; i++) {
        step->values[step->result_count + i] = sources[i];
        sources[i]->reads++;
    }
}

/* ---- Branches ---- */

/* Each comparison as one of a few, perhaps with its operands swapped and its result inverted. */
typedef struct {
    PtxCompare base;
    bool is_swapped, is_inverted;
} Comparison;

static Comparison integer_comparison(PtxCompare compare) {
    if (compare == PTX_CMP_EQ || compare == PTX_CMP_NE)
        return (Comparison){PTX_CMP_NE, false, compare == PTX_CMP_EQ};
    return (Comparison){PTX_CMP_LT, compare == PTX_CMP_GT || compare == PTX_CMP_LE,
                        compare == PTX_CMP_GE || compare == PTX_CMP_LE};
}

static Comparison float_comparison(PtxCompare compare) {
    switch (compare) {
    case PTX_CMP_LT: return (Comparison){PTX_CMP_LT, false, false};
    case PTX_CMP_GT: return (Comparison){PTX_CMP_LT, true, false};
    case PTX_CMP_GEU: return (Comparison){PTX_CMP_LT, false, true};
    case PTX_CMP_LEU: return (Comparison){PTX_CMP_LT, true, true};
    case PTX_CMP_LE: return (Comparison){PTX_CMP_LE, false, false};
    case PTX_CMP_GE: return (Comparison){PTX_CMP_LE, true, false};
    case PTX_CMP_GTU: return (Comparison){PTX_CMP_LE, false, true};
    case PTX_CMP_LTU: return (Comparison){PTX_CMP_LE, true, true};
    case PTX_CMP_NONE:
    case PTX_CMP_EQ:
    case PTX_CMP_NE:
    case PTX_CMP_EQU:
    case PTX_CMP_NEU:
    case PTX_CMP_NUM:
    case PTX_CMP_NAN: return (Comparison){PTX_CMP_NONE, false, false};
    }
    UNREACHABLE();
}

static void fuse_branch(const Simplifier *s, Step *branch) {
    const Step *setp = origin_of(s, branch, 0);
    if (!setp || setp->computes->opcode != PTX_OP_SETP || setp->computes->combine != PTX_COMBINE_NONE ||
        setp->computes->flags || !is_unchanged(s, setp, 1) || !is_unchanged(s, setp, 2))
        return;
    PtxType type = setp->computes->type;
    Comparison comparison = {PTX_CMP_NONE, false, false};
    if (type == PTX_F32)
        comparison = float_comparison(setp->computes->compare);
    else if (type == PTX_B32 || type == PTX_U32 || type == PTX_S32)
        comparison = integer_comparison(setp->computes->compare);
    if (comparison.base == PTX_CMP_NONE)
        return;

    const CpuRowOps *ops = s->d->ops->rows;
    branch->instruction.run = comparison.base == PTX_CMP_NE   ? ops->branch_differs
                              : comparison.base == PTX_CMP_LE ? ops->branch_at_most_f32
                              : type == PTX_F32               ? ops->branch_less_f32
                              : type == PTX_S32               ? ops->branch_less_s32
                                                              : ops->branch_less_u32;
    branch->instruction.detail = comparison.is_inverted ? CPU_ALL_LANES : 0;
    set_sources(branch, 2,
                (Value *[]){setp->values[1 + comparison.is_swapped], setp->values[2 - comparison.is_swapped]});
}

/* ---- Addresses ---- */

enum { MAX_SCALE_BITS = 16 };

/* The 32-bit operand 1 of `step`, extended and multiplied. */
typedef struct {
    const Step *step;
    bool is_signed;
    uint32_t scale;
} Scaled;

static bool is_small_constant(const Value *value, uint64_t limit) {
    return value_is_constant(value) && value->preset.bits < limit;
}

static Scaled scaled_by_product(const Step *step) {
    const PtxInstruction *instruction = step->computes;
    if (instruction->mode != PTX_MODE_WIDE || ptx_type_size(instruction->type) != 4 ||
        !is_small_constant(step->values[2], 1 << MAX_SCALE_BITS))
        return (Scaled){0};
    return (Scaled){step, instruction->type == PTX_S32, (uint32_t)step->values[2]->preset.bits};
}

static Scaled scaled_by_extension(const Step *step, uint32_t scale) {
    const PtxInstruction *instruction = step ? step->computes : NULL;
    if (!instruction || instruction->opcode != PTX_OP_CVT || instruction->flags ||
        (instruction->type != PTX_S64 && instruction->type != PTX_U64) ||
        (instruction->source_type != PTX_S32 && instruction->source_type != PTX_U32))
        return (Scaled){0};
    return (Scaled){step, instruction->source_type == PTX_S32, scale};
}

static Scaled find_scaled(const Simplifier *s, const Step *step) {
    if (step && step->computes->opcode == PTX_OP_MUL)
        return scaled_by_product(step);
    if (step && step->computes->opcode == PTX_OP_SHL && is_small_constant(step->values[2], MAX_SCALE_BITS))
        return scaled_by_extension(origin_of(s, step, 1), 1U << step->values[2]->preset.bits);
    return scaled_by_extension(step, 1);
}

/* Whether all lanes have the same value. */
static bool is_uniform(const Value *value) {
    return value->kind == VALUE_PRESET && value->preset.kind != CPU_PRESET_SPECIAL;
}

static void fuse_indexing(const Simplifier *s, Step *resolve) {
    const Step *sum = origin_of(s, resolve, 1);
    if (!sum || sum->computes->flags || ptx_type_is_float(sum->computes->type))
        return;
    Value *base = NULL;
    Scaled scaled = {0};
    if (sum->computes->opcode == PTX_OP_MAD) {
        base = sum->values[3];
        scaled = scaled_by_product(sum);
    } else if (sum->computes->opcode == PTX_OP_ADD) {
        bool is_base_first = is_uniform(sum->values[1]);
        base = sum->values[is_base_first ? 1 : 2];
        scaled = find_scaled(s, origin_of(s, sum, is_base_first ? 2 : 1));
    }
    if (!scaled.step || !is_uniform(base) || !is_unchanged(s, scaled.step, 1))
        return;
    const CpuResolveOps *ops = s->d->ops->resolves;
    resolve->instruction.run = scaled.is_signed ? ops->quick_indexed_signed : ops->quick_indexed;
    set_sources(resolve, 3, (Value *[]){scaled.step->values[1], base, decoder_constant(s->d, WIDTH_32, scaled.scale)});
}

static void quicken_resolve(const Simplifier *s, Step *resolve) {
    const CpuResolveOps *ops = s->d->ops->resolves;
    bool is_wide = resolve->values[1]->width == WIDTH_64;
    PtxSpace space = resolve->instruction.space;
    if (resolve->values[0]->needs_whole_plan || s->d->is_observed)
        return;
    if (space == PTX_SPACE_SHARED) {
        resolve->instruction.run = is_wide ? ops->quick_shared64 : ops->quick_shared32;
    } else if (is_wide && space == PTX_SPACE_CONST) {
        resolve->instruction.run = ops->quick_constant;
    } else if (is_wide && (space == PTX_SPACE_GLOBAL || space == PTX_SPACE_GENERIC)) {
        resolve->instruction.run = ops->quick_global;
        fuse_indexing(s, resolve);
    }
}

/* ---- The pass ---- */

static void fuse_steps(Decoder *d, DraftBlock *block) {
    Simplifier s = {d, block, arena_alloc_array(&d->scratch, block->steps.count, sizeof(Origins))};
    for (uint32_t i = 0; i < block->steps.count; i++) {
        Step *step = &block->steps.items[i];
        for (unsigned j = step->result_count; j < step->value_count; j++)
            if (step->values[j] && step->values[j]->written_in == block)
                s.origins[i][j] = &block->steps.items[step->values[j]->written_at];

        CpuHandler *run = step->instruction.run;
        if (run == d->ops->rows->branch)
            fuse_branch(&s, step);
        else if (run == d->ops->resolves->resolve32 || run == d->ops->resolves->resolve64)
            quicken_resolve(&s, step);

        for (unsigned j = 0; j < step->result_count; j++) {
            if (step->values[j]) {
                step->values[j]->written_in = block;
                step->values[j]->written_at = i;
            }
        }
    }
}

static bool is_dead(const Step *step) {
    bool is_read = false;
    for (unsigned i = 0; i < step->result_count; i++)
        is_read |= step->values[i] && step->values[i]->reads > 0;
    return step->computes && !is_read;
}

static void drop_dead_steps(DraftBlock *block) {
    size_t first_kept = block->steps.count;
    for (size_t i = block->steps.count; i-- > 0;) {
        Step *step = &block->steps.items[i];
        if (is_dead(step))
            set_sources(step, 0, NULL);
        else
            block->steps.items[--first_kept] = *step;
    }
    block->steps.items += first_kept;
    block->steps.count -= first_kept;
}

static void count_reads(const DraftBlock *block) {
    for (const Step *step = block->steps.items; step < block->steps.items + block->steps.count; step++)
        for (unsigned i = step->result_count; i < step->value_count; i++)
            if (step->values[i])
                step->values[i]->reads++;
}

void simplify_steps(Decoder *d, Draft *draft) {
    for (size_t i = 0; i < draft->blocks.count; i++)
        count_reads(draft->blocks.items[i]);
    for (size_t i = 0; i < draft->blocks.count; i++)
        fuse_steps(d, draft->blocks.items[i]);
    for (size_t i = draft->blocks.count; i-- > 0;)
        drop_dead_steps(draft->blocks.items[i]);
}
