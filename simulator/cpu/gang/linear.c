/* Integer arithmetic that keeps values linear (see form.h). Where a rule does not apply, the step works on rows. */
#include "simulator/cpu/gang/uniform.h"

static inline StepOutcome done_or_sweep(CpuGang *gang, const GangStep *step, bool is_done) {
    if (is_done)
        return gang_next(gang, step);
    return step->on_rows(gang, step);
}

/* ---- Moves ---- */

static StepOutcome run_move(CpuGang *gang, const GangStep *step) {
    gang_copy(gang, OPERAND(0), OPERAND(1));
    return gang_next(gang, step);
}

static StepOutcome run_select(CpuGang *gang, const GangStep *step) {
    const Form *predicate = FORM(3);
    if (predicate->kind != FORM_UNIFORM)
        return step->on_rows(gang, step);
    gang_copy(gang, OPERAND(0), predicate->base & 1 ? OPERAND(1) : OPERAND(2));
    return gang_next(gang, step);
}

static StepOutcome run_narrow(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1);
    if (!form_is_linear(a))
        return step->on_rows(gang, step);
    form_rebase(FORM(0), a, a->base);
    return gang_next(gang, step);
}

static StepOutcome run_widen(CpuGang *gang, const GangStep *step) {
    FormRange range;
    if (!form_range(FORM(1), step->is_signed, &range))
        return step->on_rows(gang, step);
    form_rebase(FORM(0), FORM(1), (uint64_t)range.base);
    return gang_next(gang, step);
}

/* ---- Sums and products ---- */

static StepOutcome run_add(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1), *b = FORM(2);
    return done_or_sweep(gang, step, forms_are_linear(a, b) && form_add(FORM(0), a, b));
}

static StepOutcome run_subtract(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1), *b = FORM(2);
    Form negated;
    bool is_done = forms_are_linear(a, b) && form_scale(&negated, b, b->base, -1) && form_add(FORM(0), a, &negated);
    return done_or_sweep(gang, step, is_done);
}

static StepOutcome run_negate(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1);
    return done_or_sweep(gang, step, form_is_linear(a) && form_scale(FORM(0), a, a->base, -1));
}

/* In two's complement, ~a is -(a + 1). */
static StepOutcome run_invert(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1);
    return done_or_sweep(gang, step, form_is_linear(a) && form_scale(FORM(0), a, a->base + 1, -1));
}

/* A product is linear if one factor is uniform. A wide one extends both first, and so neither may wrap. */
static ALWAYS_INLINE bool multiply(const CpuGang *gang, const GangStep *step, bool is_widening) {
    const bool is_first_uniform = FORM(1)->kind == FORM_UNIFORM;
    const Form *a = is_first_uniform ? FORM(2) : FORM(1);
    const Form *factor = is_first_uniform ? FORM(1) : FORM(2);
    const Form *addend = FORM(3);
    if (factor->kind != FORM_UNIFORM || !forms_are_linear(a, addend))
        return false;

    FormRange range = {.base = (int64_t)a->base};
    if (is_widening && !form_range(a, step->is_signed, &range))
        return false;
    Form product;
    return form_scale(&product, a, (uint64_t)range.base, form_number(factor, step->is_signed || !is_widening)) &&
           form_add(FORM(0), &product, addend);
}

static StepOutcome run_multiply(CpuGang *gang, const GangStep *step) {
    return done_or_sweep(gang, step, multiply(gang, step, false));
}

static StepOutcome run_multiply_wide(CpuGang *gang, const GangStep *step) {
    return done_or_sweep(gang, step, multiply(gang, step, true));
}

/* What a shift multiplies or divides by; 0 if its count is large, or not uniform. */
static inline int64_t shift_factor(const Form *count) {
    enum { LARGEST_COUNT = 31 };
    if (count->kind != FORM_UNIFORM || (uint32_t)count->base > LARGEST_COUNT)
        return 0;
    return INT64_C(1) << (uint32_t)count->base;
}

static StepOutcome run_shift_left(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1);
    const int64_t factor = shift_factor(FORM(2));
    return done_or_sweep(gang, step, form_is_linear(a) && factor && form_scale(FORM(0), a, a->base, factor));
}

/* ---- Quotients ---- */

/* 0 if it is not uniform. */
static inline int64_t divisor_of(const CpuGang *gang, const GangStep *step) {
    return FORM(2)->kind == FORM_UNIFORM ? form_number(FORM(2), step->is_signed) : 0;
}

static StepOutcome run_divide(CpuGang *gang, const GangStep *step) {
    Form unused;
    if (form_divide(FORM(0), &unused, FORM(1), step->is_signed, divisor_of(gang, step)))
        return gang_next(gang, step);
    return CPU_VARIANT(gang_divide_rows)(gang, step);
}

static StepOutcome run_remainder(CpuGang *gang, const GangStep *step) {
    Form unused;
    if (form_divide(&unused, FORM(0), FORM(1), step->is_signed, divisor_of(gang, step)))
        return gang_next(gang, step);
    return CPU_VARIANT(gang_take_remainders)(gang, step);
}

/* ---- Bits ---- */

/* Whether the base and each stride have bits of their own, so that adding them never carries. `high` then has all the
 * strides' bits, and a bitwise operation can be done to each part alone. A thread's index in the grid is mostly so. */
static inline bool has_disjoint_parts(const Form *form) {
    if (form->kind != FORM_LINEAR)
        return form->kind == FORM_UNIFORM;
    return form->low == 0 && form->high == form_stride_bits(form) && !(form->base & (uint32_t)form->high);
}

static StepOutcome run_shift_right(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1);
    const int64_t divisor = shift_factor(FORM(2));
    if (!divisor || !form_is_linear(a))
        return step->on_rows(gang, step);
    Form *result = FORM(0), unused;
    if (!has_disjoint_parts(a))
        return done_or_sweep(gang, step, form_divide(result, &unused, a, step->is_signed, divisor));

    const int count = __builtin_ctzll((uint64_t)divisor);
    const int64_t base = form_number(a, step->is_signed);
    result->stride = a->stride >> count;
    form_finish(result, step->is_signed ? (uint64_t)(base >> count) : (uint64_t)base >> count, 0, a->high >> count);
    return gang_next(gang, step);
}

/* The sources of an and, or or xor, where one is uniform and the other is linear. */
typedef struct {
    const Form *value;
    uint64_t mask;
} Masking;

static inline bool find_masking(const CpuGang *gang, const GangStep *step, Masking *masking) {
    const bool is_mask_second = FORM(2)->kind == FORM_UNIFORM;
    const Form *mask = is_mask_second ? FORM(2) : FORM(1);
    masking->value = is_mask_second ? FORM(1) : FORM(2);
    masking->mask = (uint64_t)form_number(mask, false);
    return mask->kind == FORM_UNIFORM && form_is_linear(masking->value);
}

static StepOutcome run_and(CpuGang *gang, const GangStep *step) {
    Masking m;
    if (!find_masking(gang, step, &m))
        return step->on_rows(gang, step);
    Form *result = FORM(0), unused;
    if (has_disjoint_parts(m.value)) {
        result->stride = m.value->stride & (int32_t)m.mask;
        form_finish(result, m.value->base & m.mask, 0, m.value->high & (int32_t)m.mask);
        return gang_next(gang, step);
    }
    const bool is_remainder = !(m.mask & (m.mask + 1)); // as `i & 255` is
    return done_or_sweep(gang, step,
                         is_remainder && form_divide(&unused, result, m.value, false, (int64_t)(m.mask + 1)));
}

/* A set of bits outside which no thread's value has any. */
static inline uint64_t possible_bits(const Form *form) {
    const uint64_t bits = (uint64_t)form_number(form, false) | (uint64_t)(int64_t)form_stride_bits(form);
    return has_disjoint_parts(form) ? bits : bits | -bits; // a carry goes only upwards
}

/* Compilers write `2 * i + 1` as `2 * i | 1`, since no bit is in both. */
static NEVER_INLINE StepOutcome add_if_disjoint(CpuGang *gang, const GangStep *step) {
    const Form *a = FORM(1), *b = FORM(2);
    bool is_sum = forms_are_linear(a, b) && !(possible_bits(a) & possible_bits(b));
    return done_or_sweep(gang, step, is_sum && form_add(FORM(0), a, b));
}

static StepOutcome run_or(CpuGang *gang, const GangStep *step) {
    Masking m;
    if (!find_masking(gang, step, &m) || !has_disjoint_parts(m.value))
        return add_if_disjoint(gang, step);
    Form *result = FORM(0);
    result->stride = m.value->stride & ~(int32_t)m.mask;
    form_finish(result, m.value->base | m.mask, 0, m.value->high & ~(int32_t)m.mask);
    return gang_next(gang, step);
}

/* The mask's bits are set in the new base, so a thread that had one of them now has that much less. */
static StepOutcome run_xor(CpuGang *gang, const GangStep *step) {
    Masking m;
    if (!find_masking(gang, step, &m) || !has_disjoint_parts(m.value))
        return add_if_disjoint(gang, step);
    const int32_t flipped = (int32_t)m.mask;
    Form *result = FORM(0);
    result->stride = (m.value->stride & ~flipped) - (m.value->stride & flipped);
    form_finish(result, m.value->base ^ m.mask, -(m.value->high & flipped), m.value->high & ~flipped);
    return gang_next(gang, step);
}

/* ---- Comparisons ---- */

static StepOutcome run_compare(CpuGang *gang, const GangStep *step) {
    const unsigned possible = form_orders(FORM(1), FORM(2), step->is_signed);
    const bool may_hold = possible & step->orders;
    const bool may_fail = possible & ~step->orders;
    if (may_hold && may_fail)
        return step->on_rows(gang, step);
    form_set_uniform(FORM(0), may_hold ? CPU_TRUE : 0);
    return gang_next(gang, step);
}

/* An index that is clamped to an array stays linear in all gangs but those at its edges. */
static StepOutcome run_extreme(CpuGang *gang, const GangStep *step) {
    const unsigned possible = form_orders(FORM(1), FORM(2), step->is_signed) & ~(unsigned)GANG_EQUAL;
    const bool may_be_first = possible & step->orders;
    const bool may_be_second = possible & ~step->orders;
    if (may_be_first && may_be_second)
        return step->on_rows(gang, step);
    const Form *chosen = may_be_first ? FORM(1) : FORM(2);
    form_rebase(FORM(0), chosen, chosen->base);
    return gang_next(gang, step);
}

/* ---- Where a thread is ---- */

static StepOutcome run_thread_index(CpuGang *gang, const GangStep *step) {
    const Form *index = &gang->thread_index[gang->number][step->code->detail];
    if (!form_is_linear(index))
        return gang_by_warp(gang, step);
    form_rebase(FORM(0), index, index->base);
    return gang_next(gang, step);
}

static StepOutcome run_block_index(CpuGang *gang, const GangStep *step) {
    const CpuBlock *block = gang->stand_in.block;
    const uint32_t axis = step->code->detail;
    if (axis == 0 && block->convoy > 1)
        form_rebase(FORM(0), &gang->place_in_convoy, block->index[0]);
    else
        form_set_uniform(FORM(0), block->index[axis]);
    return gang_next(gang, step);
}

const GangHandlers CPU_VARIANT(cpu_gang_linear_handlers) = {
    [GANG_BY_WARP] = gang_by_warp,
    [GANG_MOVE] = run_move,
    [GANG_NARROW] = run_narrow,
    [GANG_WIDEN] = run_widen,
    [GANG_ADD] = run_add,
    [GANG_SUBTRACT] = run_subtract,
    [GANG_NEGATE] = run_negate,
    [GANG_INVERT] = run_invert,
    [GANG_MULTIPLY] = run_multiply,
    [GANG_MULTIPLY_WIDE] = run_multiply_wide,
    [GANG_SHIFT_LEFT] = run_shift_left,
    [GANG_SHIFT_RIGHT] = run_shift_right,
    [GANG_DIVIDE] = run_divide,
    [GANG_REMAINDER] = run_remainder,
    [GANG_AND] = run_and,
    [GANG_OR] = run_or,
    [GANG_XOR] = run_xor,
    [GANG_COMPARE] = run_compare,
    [GANG_EXTREME] = run_extreme,
    [GANG_SELECT] = run_select,
    [GANG_PERMUTE] = CPU_VARIANT(gang_permute),
    [GANG_THREAD_INDEX] = run_thread_index,
    [GANG_BLOCK_INDEX] = run_block_index,
};
