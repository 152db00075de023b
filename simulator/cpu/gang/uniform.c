/* See uniform.h. */
#include "simulator/cpu/gang/uniform.h"

/* A product with the reciprocal is several times quicker than a division. The reciprocal is made a little too large, so
 * that a whole quotient is not rounded down to the one below. Any other is at least 2^-32 of itself from the next. */
static ALWAYS_INLINE void divide_rows(CpuGang *gang, const GangStep *step, bool is_signed, bool wants_remainder) {
    const uint32_t divisor = (uint32_t)FORM(2)->base;
    const double reciprocal = (1 + 0x1p-40) / divisor;
    GangColumn dividends = gang_column(gang, OPERAND(1));
    GangColumn results = gang_own_result(gang, OPERAND(0));
    for (uint32_t left = gang->span_count; left > 0; left--) {
        const LaneU32 *from = column_take(&dividends);
        LaneU32 *to = column_take(&results);
        CPU_EACH_LANE(lane) {
            const uint32_t a = from[lane];
            const uint32_t whole =
                is_signed ? (uint32_t)(int32_t)((int32_t)a * reciprocal) : (uint32_t)(a * reciprocal);
            to[lane] = wants_remainder ? a - whole * divisor : whole;
        }
    }
}

static ALWAYS_INLINE StepOutcome divide(CpuGang *gang, const GangStep *step, bool wants_remainder) {
    const Form *divisor = FORM(2);
    const bool is_suited = divisor->kind == FORM_UNIFORM && !divisor->is_wide && form_number(divisor, true) > 0;
    if (!is_suited || gang_column(gang, OPERAND(1)).pitch == 0) // a common row is better done once
        return step->on_rows(gang, step);
    if (step->is_signed)
        divide_rows(gang, step, true, wants_remainder);
    else
        divide_rows(gang, step, false, wants_remainder);
    return gang_next(gang, step);
}

StepOutcome CPU_VARIANT(gang_divide_rows)(CpuGang *gang, const GangStep *step) {
    return divide(gang, step, false);
}

StepOutcome CPU_VARIANT(gang_take_remainders)(CpuGang *gang, const GangStep *step) {
    return divide(gang, step, true);
}

/* prmt is how code takes the bytes of a uchar4 apart and puts them together. See prmt_row() in ops/integer.c. */
StepOutcome CPU_VARIANT(gang_permute)(CpuGang *gang, const GangStep *step) {
    enum { SIGN_BITS = 0x8888 };
    const uint32_t selectors = (uint32_t)FORM(3)->base;
    GangColumn a = gang_column(gang, OPERAND(1)), b = gang_column(gang, OPERAND(2));
    if (FORM(3)->kind != FORM_UNIFORM || selectors & SIGN_BITS || !(a.pitch | b.pitch))
        return step->on_rows(gang, step);
    uint32_t places = 0, of_b = 0;
    for (unsigned byte = 0; byte < 4; byte++) {
        places |= (selectors >> 4 * byte & 3) << 8 * byte;
        of_b |= selectors >> 4 * byte & 4 ? 0xffU << 8 * byte : 0;
    }
    GangColumn results = gang_own_result(gang, OPERAND(0));
    for (uint32_t left = gang->span_count; left > 0; left--) {
        const LaneU32 *row_a = column_take(&a), *row_b = column_take(&b);
        LaneU32 *to = column_take(&results);
        EACH_VECTOR(lane) {
            VECTOR_AT(to + lane) = (vector_pick_bytes(VECTOR_AT(row_a + lane), vector_splat(places)) & ~of_b) |
                                   (vector_pick_bytes(VECTOR_AT(row_b + lane), vector_splat(places)) & of_b);
        }
    }
    return gang_next(gang, step);
}
