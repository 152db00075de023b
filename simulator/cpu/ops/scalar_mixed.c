/* What conversions and comparisons give for one lane: the instructions that take integers and floats alike. */
#include "simulator/cpu/ops/scalar.h"

#include "support/base.h"

#include <math.h>

#define TF32_BITS 0xffffe000u

static uint64_t largest(PtxType type) {
    return low_bits(UINT64_MAX, 8 * ptx_type_size(type) - ptx_type_is_signed(type));
}

static int64_t smallest(PtxType type) {
    return ptx_type_is_signed(type) ? (int64_t)~largest(type) : 0;
}

static uint64_t integer_of_integer(const PtxInstruction *in, uint64_t a) {
    if (!(in->flags & PTX_FLAG_SAT))
        return extend_as(in->type, a);
    if (ptx_type_is_signed(in->source_type) && (int64_t)a < 0)
        return (int64_t)a < smallest(in->type) ? (uint64_t)smallest(in->type) : a;
    return a > largest(in->type) ? largest(in->type) : a;
}

static uint64_t integer_of_real(const PtxInstruction *in, double a) {
    unsigned width = 8 * ptx_type_size(in->type);
    if (isnan(a))
        return in->source_type == PTX_F64 || width == 64 ? extend_as(in->type, (uint64_t)1 << (width - 1)) : 0;
    if (a <= (double)smallest(in->type))
        return (uint64_t)smallest(in->type);
    if (a >= (double)largest(in->type))
        return largest(in->type);
    return a < 0 ? (uint64_t)(int64_t)a : (uint64_t)a;
}

/* Both halves are exact, so their sum is rounded once, in the host's mode, which is the instruction's. */
static double real_of_integer(const PtxInstruction *in, uint64_t a) {
    int64_t upper = ptx_type_is_signed(in->source_type) ? (int64_t)a >> 32 : (int64_t)(a >> 32);
    double high = (double)upper * 0x1p32, low = (double)(int64_t)low_bits(a, 32);
    return in->type == PTX_F64 || in->rounding != PTX_ROUND_RN ? high + low : add_to_odd(high, low);
}

static double round_to_whole(PtxRounding rounding, double a) {
    switch (rounding) {
    case PTX_ROUND_RNI: return rint(a);
    case PTX_ROUND_RZI: return trunc(a);
    case PTX_ROUND_RMI: return floor(a);
    case PTX_ROUND_RPI: return ceil(a);
    case PTX_ROUND_NONE:
    case PTX_ROUND_RN:
    case PTX_ROUND_RZ:
    case PTX_ROUND_RM:
    case PTX_ROUND_RP:
    case PTX_ROUND_RNA: return a;
    }
    UNREACHABLE();
}

static uint64_t convert(const PtxInstruction *in, PtxType to, uint64_t a) {
    if (!ptx_type_is_float(in->source_type))
        return ptx_type_is_float(to) ? cpu_write_real(in, to, real_of_integer(in, a)) : integer_of_integer(in, a);
    if (in->rounding == PTX_ROUND_RNA && isnan(f32_of_bits((uint32_t)a)))
        a &= TF32_BITS; // which can leave infinity
    double value = round_to_whole(in->rounding, cpu_read_real(in, in->source_type, a));
    return ptx_type_is_float(to) ? cpu_write_real(in, to, value) : integer_of_real(in, value);
}

uint64_t cpu_evaluate_cvt(const PtxInstruction *in, Lane *lane) {
    PtxType to = cpu_element_type(in->type);
    return to == in->type ? convert(in, to, lane->a) : convert(in, to, lane->a) << 16 | convert(in, to, lane->b);
}

/* Two values stand in exactly one of these relations, and a comparison is the set of those that it accepts. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static unsigned accepted_by(PtxCompare compare) {
    switch (compare) {
    case PTX_CMP_EQ: return EQUAL;
    case PTX_CMP_NE: return LESS | GREATER;
    case PTX_CMP_LT: return LESS;
    case PTX_CMP_LE: return LESS | EQUAL;
    case PTX_CMP_GT: return GREATER;
    case PTX_CMP_GE: return GREATER | EQUAL;
    case PTX_CMP_EQU: return UNORDERED | EQUAL;
    case PTX_CMP_NEU: return UNORDERED | LESS | GREATER;
    case PTX_CMP_LTU: return UNORDERED | LESS;
    case PTX_CMP_LEU: return UNORDERED | LESS | EQUAL;
    case PTX_CMP_GTU: return UNORDERED | GREATER;
    case PTX_CMP_GEU: return UNORDERED | GREATER | EQUAL;
    case PTX_CMP_NUM: return LESS | EQUAL | GREATER;
    case PTX_CMP_NAN: return UNORDERED;
    case PTX_CMP_NONE: break;
    }
    UNREACHABLE();
}

static unsigned relation(const PtxInstruction *in, PtxType type, uint64_t a, uint64_t b) {
    if (!ptx_type_is_float(type))
        return a == b ? EQUAL : (ptx_type_is_signed(type) ? (int64_t)a < (int64_t)b : a < b) ? LESS : GREATER;
    double x = cpu_read_real(in, type, a), y = cpu_read_real(in, type, b);
    return x < y ? LESS : x == y ? EQUAL : x > y ? GREATER : UNORDERED;
}

static bool combine(const PtxInstruction *in, bool a, bool b) {
    switch (in->combine) {
    case PTX_COMBINE_AND: return a && b;
    case PTX_COMBINE_OR: return a || b;
    case PTX_COMBINE_XOR: return a != b;
    case PTX_COMBINE_NONE: return a;
    case PTX_COMBINE_ADD:
    case PTX_COMBINE_MIN:
    case PTX_COMBINE_MAX:
    case PTX_COMBINE_INC:
    case PTX_COMBINE_DEC:
    case PTX_COMBINE_EXCH:
    case PTX_COMBINE_CAS:
    case PTX_COMBINE_ARRIVE:
    case PTX_COMBINE_DROP:
    case PTX_COMBINE_TEST:
    case PTX_COMBINE_POPC: break;
    }
    UNREACHABLE();
}

/* The second result is the comparison of the upper halves of a packed type, and else the opposite of the first. */
static bool compare(const PtxInstruction *in, PtxType sources, Lane *lane) {
    PtxType type = cpu_element_type(sources);
    bool first = accepted_by(in->compare) & relation(in, type, lane->a, lane->b);
    bool second =
        type == sources ? !first : accepted_by(in->compare) & relation(in, type, lane->a >> 16, lane->b >> 16);
    lane->second = combine(in, second, lane->c);
    return combine(in, first, lane->c);
}

/* `set` gives 1.0 or all ones for true. */
static uint64_t set(const PtxInstruction *in, Lane *lane) {
    uint64_t truth = ptx_type_is_float(in->type) ? cpu_write_real(in, cpu_element_type(in->type), 1) : UINT64_MAX;
    uint64_t first = compare(in, in->source_type, lane) ? truth : 0;
    if (cpu_element_type(in->source_type) == in->source_type)
        return first;
    return low_bits(first, 16) | (lane->second ? truth << 16 : 0);
}

static bool test_property(const PtxInstruction *in, uint64_t bits) {
    double a = cpu_read_real(in, in->type, bits);
    bool is_subnormal = a != 0 && fabs(a) < (in->type == PTX_F32 ? 0x1p-126 : 0x1p-1022);
    // clang-format off
    switch (in->mode) {
    case PTX_MODE_FINITE: return isfinite(a);
    case PTX_MODE_INFINITE: return isinf(a);
    case PTX_MODE_NUMBER: return !isnan(a);
    case PTX_MODE_NOTANUMBER: return isnan(a);
    case PTX_MODE_NORMAL: return isfinite(a) && !is_subnormal; // zero counts as normal
    case PTX_MODE_SUBNORMAL: return is_subnormal;
    case PTX_MODE_NONE: case PTX_MODE_LO: case PTX_MODE_HI: case PTX_MODE_WIDE: case PTX_MODE_LEFT:
    case PTX_MODE_RIGHT: case PTX_MODE_UP: case PTX_MODE_DOWN: case PTX_MODE_BFLY: case PTX_MODE_IDX:
    case PTX_MODE_ALL: case PTX_MODE_ANY: case PTX_MODE_UNI: case PTX_MODE_BALLOT: case PTX_MODE_SYNC:
    case PTX_MODE_ARRIVE: case PTX_MODE_REDUCE: case PTX_MODE_1D: case PTX_MODE_2D: case PTX_MODE_F4E:
    case PTX_MODE_B4E: case PTX_MODE_RC8: case PTX_MODE_ECL: case PTX_MODE_ECR: case PTX_MODE_RC16:
        break;
    }
    // clang-format on
    UNREACHABLE();
}

uint64_t cpu_evaluate_comparison(const PtxInstruction *in, Lane *lane) {
    if (in->opcode == PTX_OP_SET)
        return set(in, lane);
    if (in->opcode == PTX_OP_SETP)
        return compare(in, in->type, lane);
    if (in->opcode == PTX_OP_TESTP)
        return test_property(in, lane->a);
    assert(in->opcode == PTX_OP_SLCT);
    return relation(in, in->source_type, lane->c, 0) & (EQUAL | GREATER) ? lane->a : lane->b;
}
