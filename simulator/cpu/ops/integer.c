/* Fast handlers for integer arithmetic, logic, shifts and selection. Where the upper bits of the sources cannot reach
 * the lower bits of the result, a 16-bit type shares the 32-bit handler. */
#include "simulator/cpu/ops/fast.h"
#include "simulator/cpu/vector/simd.h"

// clang-format off
BINARY(add_32, LaneU32, a + b)
BINARY(add_64, LaneU64, a + b)
BINARY(sub_32, LaneU32, a - b)
BINARY(sub_64, LaneU64, a - b)
UNARY(neg_32, LaneU32, 0 - a)
UNARY(neg_64, LaneU64, 0 - a)
UNARY(abs_16, LaneU32, a & 0x8000 ? 0 - a : a)
UNARY(abs_32, LaneU32, a >> 31 ? 0 - a : a)
UNARY(abs_64, LaneU64, a >> 63 ? 0 - a : a)

BINARY(mul_32, LaneU32, a * b)
BINARY(mul_64, LaneU64, a * b)
BINARY(mul_hi_u16, LaneU32, (a & 0xffff) * (b & 0xffff) >> 16)
BINARY(mul_hi_s16, LaneS32, (int16_t)a * (int16_t)b >> 16)
BINARY(mul_hi_u32, LaneU32, (uint64_t)a * b >> 32)
BINARY(mul_hi_s32, LaneS32, (int64_t)a * b >> 32)
BINARY(mul_hi_u64, LaneU64, multiply_high_u64(a, b))
BINARY(mul_hi_s64, LaneU64, multiply_high_s64(a, b))
BINARY(mul_wide_u16, LaneU32, (a & 0xffff) * (b & 0xffff))
BINARY(mul_wide_s16, LaneS32, (int16_t)a * (int16_t)b)
CPU_BINARY(mul_wide_u32, LaneU64, LaneU32, LaneU32, (uint64_t)a * b)
CPU_BINARY(mul_wide_s32, LaneS64, LaneS32, LaneS32, (int64_t)a * b)
BINARY(mul_u24, LaneU32, (a & 0xffffff) * (b & 0xffffff))
BINARY(mul_s24, LaneU32, (uint32_t)((int32_t)(a << 8) >> 8) * (uint32_t)((int32_t)(b << 8) >> 8))
TERNARY(sad_u32, LaneU32, c + (a < b ? b - a : a - b))
TERNARY(sad_s32, LaneU32, c + ((int32_t)a < (int32_t)b ? b - a : a - b))
TERNARY(mad_32, LaneU32, a * b + c)
TERNARY(mad_64, LaneU64, a * b + c)
CPU_TERNARY(mad_wide_u32, LaneU64, LaneU32, LaneU32, LaneU64, (uint64_t)a * b + c)
CPU_TERNARY(mad_wide_s32, LaneU64, LaneS32, LaneS32, LaneU64, (uint64_t)((int64_t)a * b) + c)

/* No processor divides vectors of integers, but the quotient of two 32-bit values is exact enough in a double to
 * truncate. The divisors 0 and -1 are set aside, since their quotients may not convert back. */
static inline uint32_t quotient_u32(uint32_t a, uint32_t b) {
    return (uint32_t)((double)a / (double)(b ? b : 1));
}

static inline uint32_t quotient_s32(int32_t a, int32_t b) {
    uint32_t quotient = (uint32_t)(int32_t)((double)a / (double)((uint32_t)b + 1 > 1 ? b : 1));
    return b == -1 ? 0 - quotient : quotient;
}

/* The ISA leaves division by zero open. A GPU gives all ones. */
BINARY(div_u16, LaneU32, quotient_s32(a & 0xffff, b & 0xffff) | (b & 0xffff ? 0 : UINT32_MAX))
BINARY(rem_u16, LaneU32, (a - quotient_s32(a & 0xffff, b & 0xffff) * b) | (b & 0xffff ? 0 : UINT32_MAX))
BINARY(div_u32, LaneU32, quotient_u32(a, b) | (b ? 0 : UINT32_MAX))
BINARY(rem_u32, LaneU32, (a - quotient_u32(a, b) * b) | (b ? 0 : UINT32_MAX))
BINARY(div_s32, LaneS32, quotient_s32(a, b) | (b ? 0 : UINT32_MAX))
BINARY(rem_s32, LaneS32, ((uint32_t)a - quotient_s32(a, b) * (uint32_t)b) | (b ? 0 : UINT32_MAX))
BINARY(div_u64, LaneU64, b ? a / b : UINT64_MAX)
BINARY(rem_u64, LaneU64, b ? a % b : UINT64_MAX)
BINARY(div_s64, LaneS64, b == 0 ? -1 : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b)
BINARY(rem_s64, LaneS64, b == 0 ? -1 : b == -1 ? 0 : a % b)

BINARY(min_u16, LaneU32, (a & 0xffff) < (b & 0xffff) ? a : b)
BINARY(max_u16, LaneU32, (a & 0xffff) > (b & 0xffff) ? a : b)
BINARY(min_s16, LaneU32, (int32_t)(a << 16) < (int32_t)(b << 16) ? a : b)
BINARY(max_s16, LaneU32, (int32_t)(a << 16) > (int32_t)(b << 16) ? a : b)
BINARY(min_u32, LaneU32, a < b ? a : b)
BINARY(max_u32, LaneU32, a > b ? a : b)
BINARY(min_s32, LaneS32, a < b ? a : b)
BINARY(max_s32, LaneS32, a > b ? a : b)
BINARY(min_u64, LaneU64, a < b ? a : b)
BINARY(max_u64, LaneU64, a > b ? a : b)
BINARY(min_s64, LaneS64, a < b ? a : b)
BINARY(max_s64, LaneS64, a > b ? a : b)

BINARY(and_32, LaneU32, a & b)
BINARY(and_64, LaneU64, a & b)
BINARY(or_32, LaneU32, a | b)
BINARY(or_64, LaneU64, a | b)
BINARY(xor_32, LaneU32, a ^ b)
BINARY(xor_64, LaneU64, a ^ b)
UNARY(not_32, LaneU32, ~a)
UNARY(not_64, LaneU64, ~a)
TERNARY(selp_32, LaneU32, (a & c) | (b & ~c))
CPU_TERNARY(selp_64, LaneU64, LaneU64, LaneU64, LaneS32, b ^ ((a ^ b) & (uint64_t)(int64_t)c))

/* A count past the width shifts everything out: it does not wrap as the host's does. */
BINARY(shl_32, LaneU32, b < 32 ? a << (b & 31) : 0)
BINARY(shr_u16, LaneU32, b < 16 ? (a & 0xffff) >> (b & 31) : 0)
BINARY(shr_u32, LaneU32, b < 32 ? a >> (b & 31) : 0)
CPU_BINARY(shr_s16, LaneS32, LaneS32, LaneU32, (int16_t)a >> (b < 31 ? b : 31))
CPU_BINARY(shr_s32, LaneS32, LaneS32, LaneU32, a >> (b < 31 ? b : 31))
CPU_BINARY(shl_64, LaneU64, LaneU64, LaneU32, b < 64 ? a << (b & 63) : 0)
CPU_BINARY(shr_u64, LaneU64, LaneU64, LaneU32, b < 64 ? a >> (b & 63) : 0)
CPU_BINARY(shr_s64, LaneS64, LaneS64, LaneU32, a >> (b < 63 ? b : 63))
TERNARY(shf_left, LaneU32, b << (c & 31) | a >> 1 >> (~c & 31))
TERNARY(shf_right, LaneU32, a >> (c & 31) | b << 1 << (~c & 31))
// clang-format on

/* All ones in each byte whose lowest bit is set. */
static inline Vector fill_bytes(Vector bits) {
    const Vector lowest = bits & 0x01010101;
    return (lowest << 8) - lowest;
}

/* Each 4 bits of a selector give a byte: two say which, one of which source, and one asks for its sign instead. */
static inline void prmt_row(LaneU32 *result, const LaneU32 *a, const LaneU32 *b, const LaneU32 *c) {
    EACH_VECTOR(lane) {
        Vector selectors = VECTOR_AT(c + lane);
        selectors = (selectors & 0xff) | (selectors & 0xff00) << 8;
        selectors |= selectors << 4; // each is now at the bottom of its byte
        const Vector places = selectors & 0x03030303;
        const Vector of_a = vector_pick_bytes(VECTOR_AT(a + lane), places);
        const Vector of_b = vector_pick_bytes(VECTOR_AT(b + lane), places);
        const Vector bytes = of_a ^ ((of_a ^ of_b) & fill_bytes(selectors >> 2));
        VECTOR_AT(result + lane) = bytes ^ ((bytes ^ fill_bytes(bytes >> 7)) & fill_bytes(selectors >> 3));
    }
}

CPU_ROWWISE(prmt, 3, LaneU32, LaneU32, LaneU32, LaneU32)

static inline uint32_t extract_u32(uint32_t a, uint32_t position, uint32_t length) {
    uint32_t shifted = position < 32 ? a >> (position & 31) : 0;
    return length < 32 ? shifted & ~(UINT32_MAX << (length & 31)) : shifted;
}

static inline uint32_t extract_s32(int32_t a, uint32_t position, uint32_t length) {
    uint32_t shifted = (uint32_t)(a >> (position < 31 ? position : 31)), spare = length < 32 ? (32 - length) & 31 : 0;
    return length ? (uint32_t)((int32_t)(shifted << spare) >> spare) : 0;
}

CPU_HANDLER(bfi_32) {
    LaneU32 *result = CPU_ROW(LaneU32, 0);
    const LaneU32 *fields = CPU_ROW(LaneU32, 1), *bases = CPU_ROW(LaneU32, 2);
    const LaneU32 *positions = CPU_ROW(LaneU32, 3), *lengths = CPU_ROW(LaneU32, 4);
    CPU_EACH_LANE(lane) {
        uint32_t position = positions[lane] & 0xff, ones = extract_u32(UINT32_MAX, 0, lengths[lane] & 0xff);
        uint32_t mask = position < 32 ? ones << (position & 31) : 0;
        result[lane] = (fields[lane] << (position & 31) & mask) | (bases[lane] & ~mask);
    }
    return cpu_next(in, rows, warp);
}

/* Sums neighbouring fields of 1, 2 and 4 bits, and then the four bytes. */
static inline uint32_t count_ones(uint32_t a) {
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    return ((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// clang-format off
TERNARY(bfe_u32, LaneU32, extract_u32(a, b & 0xff, c & 0xff))
TERNARY(bfe_s32, LaneU32, extract_s32((int32_t)a, b & 0xff, c & 0xff))
UNARY(popc_32, LaneU32, count_ones(a))
CPU_UNARY(popc_64, LaneU32, LaneU64, __builtin_popcountll(a))
UNARY(clz_32, LaneU32, a ? __builtin_clz(a) : 32)
CPU_UNARY(clz_64, LaneU32, LaneU64, a ? __builtin_clzll(a) : 64)
UNARY(shift_amount, LaneU32, a ? __builtin_clz(a) : -1)
UNARY(brev_32, LaneU32, reverse_bits(a, 32))

#define LO .mode = PTX_MODE_LO
#define HI .mode = PTX_MODE_HI
#define WIDE .mode = PTX_MODE_WIDE

const FastForm CPU_VARIANT(cpu_integer_forms)[] = {
    {FAST(add_32, ADD, I16 | I32)},        {FAST(add_64, ADD, I64)},
    {FAST(sub_32, SUB, I16 | I32)},        {FAST(sub_64, SUB, I64)},
    {FAST(neg_32, NEG, S16 | S32)},        {FAST(neg_64, NEG, S64)},
    {FAST(abs_32, ABS, S32)},              {FAST(abs_64, ABS, S64)},
    {FAST(abs_16, ABS, S16)},
    {FAST(mul_32, MUL, I16 | I32), LO},    {FAST(mul_64, MUL, I64), LO},
    {FAST(mul_hi_u16, MUL, U16), HI},      {FAST(mul_hi_s16, MUL, S16), HI},
    {FAST(mul_hi_u32, MUL, U32), HI},      {FAST(mul_hi_s32, MUL, S32), HI},
    {FAST(mul_hi_u64, MUL, U64), HI},      {FAST(mul_hi_s64, MUL, S64), HI},
    {FAST(mul_wide_u16, MUL, U16), WIDE},  {FAST(mul_wide_s16, MUL, S16), WIDE},
    {FAST(mul_wide_u32, MUL, U32), WIDE},  {FAST(mul_wide_s32, MUL, S32), WIDE},
    {FAST(mul_u24, MUL24, U32), LO},       {FAST(mul_s24, MUL24, S32), LO},
    {FAST(sad_u32, SAD, U32)},             {FAST(sad_s32, SAD, S32)},
    {FAST(mad_32, MAD, I16 | I32), LO},    {FAST(mad_64, MAD, I64), LO},
    {FAST(mad_wide_u32, MAD, U32), WIDE},  {FAST(mad_wide_s32, MAD, S32), WIDE},
    {FAST(div_u16, DIV, U16)},             {FAST(rem_u16, REM, U16)},
    {FAST(div_u32, DIV, U32)},             {FAST(div_s32, DIV, S32)},
    {FAST(div_u64, DIV, U64)},             {FAST(div_s64, DIV, S64)},
    {FAST(rem_u32, REM, U32)},             {FAST(rem_s32, REM, S32)},
    {FAST(rem_u64, REM, U64)},             {FAST(rem_s64, REM, S64)},
    {FAST(min_u16, MIN, U16)},             {FAST(max_u16, MAX, U16)},
    {FAST(min_s16, MIN, S16)},             {FAST(max_s16, MAX, S16)},
    {FAST(min_u32, MIN, U32)},             {FAST(max_u32, MAX, U32)},
    {FAST(min_s32, MIN, S32)},             {FAST(max_s32, MAX, S32)},
    {FAST(min_u64, MIN, U64)},             {FAST(max_u64, MAX, U64)},
    {FAST(min_s64, MIN, S64)},             {FAST(max_s64, MAX, S64)},
    {FAST(and_32, AND, PRED | B16 | B32)}, {FAST(and_64, AND, B64)},
    {FAST(or_32, OR, PRED | B16 | B32)},   {FAST(or_64, OR, B64)},
    {FAST(xor_32, XOR, PRED | B16 | B32)}, {FAST(xor_64, XOR, B64)},
    {FAST(not_32, NOT, PRED | B16 | B32)}, {FAST(not_64, NOT, B64)},
    {FAST(selp_32, SELP, I16 | I32 | F32)}, {FAST(selp_64, SELP, I64 | F64)},
    {FAST(shl_32, SHL, B16 | B32)},        {FAST(shl_64, SHL, B64)},
    {FAST(shr_u16, SHR, B16 | U16)},       {FAST(shr_s16, SHR, S16)},
    {FAST(shr_u32, SHR, B32 | U32)},       {FAST(shr_s32, SHR, S32)},
    {FAST(shr_u64, SHR, B64 | U64)},       {FAST(shr_s64, SHR, S64)},
    {FAST(bfe_u32, BFE, U32)},             {FAST(bfe_s32, BFE, S32)},
    {FAST(popc_32, POPC, B32)},            {FAST(clz_32, CLZ, B32)},
    {FAST(popc_64, POPC, B64)},            {FAST(clz_64, CLZ, B64)},
    {FAST(brev_32, BREV, B32)},            {.run = bfi_32, .opcode = PTX_OP_BFI, .types = B32},
    {FAST(shift_amount, BFIND, U32), .flags = PTX_FLAG_SHIFTAMT},
    {FAST(shf_left, SHF, B32), .mode = PTX_MODE_LEFT},
    {FAST(shf_right, SHF, B32), .mode = PTX_MODE_RIGHT},
    {FAST(prmt, PRMT, B32)},
    {0},
};
// clang-format on
