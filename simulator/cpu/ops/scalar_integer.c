/* What each integer and bit instruction gives for one lane (PTX ISA, "Integer Arithmetic Instructions" and "Logic and
 * Shift Instructions"). Only the result's low bits matter, as many as its type has. */
#include "simulator/cpu/ops/scalar.h"

#include "support/base.h"

/* The part of an integer type that the operations care about. */
typedef struct {
    unsigned width;
    bool is_signed;
} Integer;

static bool is_less(Integer type, uint64_t a, uint64_t b) {
    return type.is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t at_most(uint64_t value, uint64_t limit) {
    return value < limit ? value : limit;
}

static uint64_t saturate_s32(uint64_t value) {
    int64_t v = (int64_t)value;
    return (uint64_t)(v < INT32_MIN ? INT32_MIN : v > INT32_MAX ? INT32_MAX : v);
}

static uint64_t add(const PtxInstruction *in, Integer type, uint64_t a, uint64_t b, bool *carry) {
    if (in->flags & PTX_FLAG_SAT)
        return saturate_s32(a + b);
    uint64_t sum = a + b + *carry, low_sum = low_bits(sum, type.width), low_a = low_bits(a, type.width);
    *carry = *carry ? low_sum <= low_a : low_sum < low_a;
    return sum;
}

/* As on the hardware, a - b is a + ~b + 1, and so the flag is set when there is no borrow. */
static uint64_t subtract(const PtxInstruction *in, Integer type, uint64_t a, uint64_t b, bool *carry) {
    if (in->flags & PTX_FLAG_SAT)
        return saturate_s32(a - b);
    *carry |= in->opcode == PTX_OP_SUB;
    return add(in, type, a, ~b, carry);
}

static uint64_t multiply(PtxMode mode, Integer type, uint64_t a, uint64_t b) {
    if (mode != PTX_MODE_HI)
        return a * b;
    if (type.width == 64)
        return type.is_signed ? multiply_high_s64(a, b) : multiply_high_u64(a, b);
    return type.is_signed ? (uint64_t)((int64_t)(a * b) >> type.width) : a * b >> type.width;
}

/* The product of two 24-bit values has 48 bits, and .hi is the upper 32 of those. */
static uint64_t multiply_24(PtxMode mode, Integer type, uint64_t a, uint64_t b) {
    uint64_t product = type.is_signed ? sign_extend(a, 24) * sign_extend(b, 24) : low_bits(a, 24) * low_bits(b, 24);
    return mode == PTX_MODE_HI ? (uint64_t)((int64_t)product >> 16) : product;
}

/* The ISA leaves division by zero open. A GPU gives all ones. */
static uint64_t divide(Integer type, uint64_t a, uint64_t b, bool wants_remainder) {
    if (b == 0)
        return UINT64_MAX;
    if (!type.is_signed)
        return wants_remainder ? a % b : a / b;
    if (b == UINT64_MAX)
        return wants_remainder ? 0 : 0 - a;
    return (uint64_t)(wants_remainder ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b);
}

static uint64_t extremum(const PtxInstruction *in, Integer type, uint64_t a, uint64_t b) {
    uint64_t result = is_less(type, a, b) == (in->opcode == PTX_OP_MIN) ? a : b;
    return in->flags & PTX_FLAG_RELU && (int64_t)result < 0 ? 0 : result;
}

static uint64_t field(uint64_t value, unsigned index, unsigned width, bool is_signed) {
    return is_signed ? sign_extend(value >> index * width, width) : low_bits(value >> index * width, width);
}

static uint64_t dot_product(const PtxInstruction *in, Integer type, const Lane *lane) {
    unsigned count = in->opcode == PTX_OP_DP4A ? 4 : 2, first_byte = in->mode == PTX_MODE_HI ? 2 : 0;
    uint64_t sum = lane->c;
    for (unsigned i = 0; i < count; i++)
        sum += field(lane->a, i, 32 / count, type.is_signed) *
               field(lane->b, first_byte + i, 8, ptx_type_is_signed(in->source_type));
    return sum;
}

static uint64_t look_up_bits(const Lane *lane) {
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (lane->d >> row & 1)
            result |= (row & 4 ? lane->a : ~lane->a) & (row & 2 ? lane->b : ~lane->b) & (row & 1 ? lane->c : ~lane->c);
    return result;
}

static uint64_t shift_left(uint64_t value, uint64_t count) {
    return count < 64 ? value << count : 0;
}

static uint64_t shift_right(Integer type, uint64_t value, uint64_t count) {
    if (type.is_signed)
        return (uint64_t)((int64_t)value >> at_most(count, 63));
    return count < 64 ? value >> count : 0;
}

static uint64_t clamp_or_wrap(const PtxInstruction *in, uint64_t count) {
    return in->flags & PTX_FLAG_CLAMP ? at_most(count, 32) : count & 31;
}

static uint64_t funnel_shift(const PtxInstruction *in, const Lane *lane) {
    uint64_t both = lane->b << 32 | lane->a, count = clamp_or_wrap(in, lane->c);
    return in->mode == PTX_MODE_LEFT ? both << count >> 32 : both >> count;
}

static uint64_t find_top_bit(const PtxInstruction *in, Integer type, uint64_t a) {
    if (type.is_signed && (int64_t)a < 0)
        a = ~a;
    if (a == 0)
        return UINT32_MAX;
    unsigned position = 63 - (unsigned)__builtin_clzll(a);
    return in->flags & PTX_FLAG_SHIFTAMT ? type.width - 1 - position : position;
}

static uint64_t find_nth_set(uint64_t mask, uint64_t base, int32_t offset) {
    if (offset == 0)
        return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    int64_t left = offset < 0 ? -(int64_t)offset : offset;
    for (uint64_t position = base; position < 32; position += offset < 0 ? UINT64_MAX : 1)
        if (mask >> position & 1 && --left == 0)
            return position;
    return UINT32_MAX;
}

/* A field's position or length. The ISA says that only its low byte counts, but for 64 bits a GPU takes all of it. */
static uint64_t field_bound(Integer type, uint64_t value) {
    return type.width == 64 ? value : value & 0xff;
}

static uint64_t extract(Integer type, uint64_t a, uint64_t position, uint64_t length) {
    uint64_t shifted = shift_right(type, a, position);
    return type.is_signed && length > 0 ? sign_extend(shifted, at_most(length, 64)) : low_bits(shifted, length);
}

static uint64_t insert(uint64_t a, uint64_t b, uint64_t position, uint64_t length) {
    uint64_t mask = shift_left(low_bits(UINT64_MAX, length), position);
    return (shift_left(a, position) & mask) | (b & ~mask);
}

/* Each named mode of prmt is a choice among four plain selectors. */
static uint64_t permute_by_mode(PtxMode mode, const Lane *lane) {
    static const uint16_t selectors[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, // f4e
        {0x5670, 0x6701, 0x7012, 0x0123}, // b4e
        {0x0000, 0x1111, 0x2222, 0x3333}, // rc8
        {0x3210, 0x3211, 0x3222, 0x3333}, // ecl
        {0x0000, 0x1110, 0x2210, 0x3210}, // ecr
        {0x1010, 0x3232, 0x1010, 0x3232}, // rc16
    };
    uint32_t selector = mode == PTX_MODE_NONE ? (uint32_t)lane->c : selectors[mode - PTX_MODE_F4E][lane->c & 3];
    return permute((uint32_t)lane->a, (uint32_t)lane->b, selector);
}

static uint64_t evaluate(const PtxInstruction *in, Integer type, Lane *lane) {
    uint64_t a = lane->a, b = lane->b, c = lane->c;
    // clang-format off
    switch (in->opcode) {
    case PTX_OP_ADD:
    case PTX_OP_ADDC: return add(in, type, a, b, &lane->carry);
    case PTX_OP_SUB:
    case PTX_OP_SUBC: return subtract(in, type, a, b, &lane->carry);
    case PTX_OP_MUL: return multiply(in->mode, type, a, b);
    case PTX_OP_MAD:
    case PTX_OP_MADC: return add(in, type, multiply(in->mode, type, a, b), c, &lane->carry);
    case PTX_OP_MUL24: return multiply_24(in->mode, type, a, b);
    case PTX_OP_MAD24: return add(in, type, multiply_24(in->mode, type, a, b), c, &lane->carry);
    case PTX_OP_SAD: return c + (is_less(type, a, b) ? b - a : a - b);
    case PTX_OP_DIV: return divide(type, a, b, false);
    case PTX_OP_REM: return divide(type, a, b, true);
    case PTX_OP_ABS: return (int64_t)a < 0 ? 0 - a : a;
    case PTX_OP_NEG: return 0 - a;
    case PTX_OP_MIN:
    case PTX_OP_MAX: return extremum(in, type, a, b);
    case PTX_OP_DP2A:
    case PTX_OP_DP4A: return dot_product(in, type, lane);
    case PTX_OP_AND: return a & b;
    case PTX_OP_OR: return a | b;
    case PTX_OP_XOR: return a ^ b;
    case PTX_OP_NOT: return ~a;
    case PTX_OP_CNOT: return !a;
    case PTX_OP_LOP3: return look_up_bits(lane);
    case PTX_OP_SHL: return shift_left(a, b);
    case PTX_OP_SHR: return shift_right(type, a, b);
    case PTX_OP_SHF: return funnel_shift(in, lane);
    case PTX_OP_POPC: return (uint64_t)__builtin_popcountll(a);
    case PTX_OP_CLZ: return a ? (uint64_t)__builtin_clzll(a) - (64 - type.width) : type.width;
    case PTX_OP_BFIND: return find_top_bit(in, type, a);
    case PTX_OP_FNS: return find_nth_set(a, b, (int32_t)c);
    case PTX_OP_BREV: return reverse_bits(a, type.width);
    case PTX_OP_BFE: return extract(type, a, field_bound(type, b), field_bound(type, c));
    case PTX_OP_BFI: return insert(a, b, field_bound(type, c), field_bound(type, lane->d));
    case PTX_OP_SZEXT: return extract(type, a, 0, clamp_or_wrap(in, b));
    case PTX_OP_BMSK: return insert(UINT64_MAX, 0, clamp_or_wrap(in, a), clamp_or_wrap(in, b));
    case PTX_OP_PRMT: return permute_by_mode(in->mode, lane);
    case PTX_OP_COPYSIGN: case PTX_OP_COS: case PTX_OP_CVT: case PTX_OP_EX2: case PTX_OP_FMA: case PTX_OP_LG2:
    case PTX_OP_RCP: case PTX_OP_RSQRT: case PTX_OP_SELP: case PTX_OP_SET: case PTX_OP_SETP: case PTX_OP_SIN:
    case PTX_OP_SLCT: case PTX_OP_SQRT: case PTX_OP_TANH: case PTX_OP_TESTP: case PTX_ANY_OTHER_OPCODE:
        break;
    }
    // clang-format on
    UNREACHABLE();
}

uint64_t cpu_evaluate_integer(const PtxInstruction *in, Lane *lane) {
    PtxType element = cpu_element_type(in->type);
    Integer type = {.width = 8 * ptx_type_size(element), .is_signed = ptx_type_is_signed(element)};
    if (element == in->type)
        return evaluate(in, type, lane);
    Lane low = {.a = extend_as(element, lane->a), .b = extend_as(element, lane->b)};
    Lane high = {.a = extend_as(element, lane->a >> 16), .b = extend_as(element, lane->b >> 16)};
    return low_bits(evaluate(in, type, &low), 16) | evaluate(in, type, &high) << 16;
}
