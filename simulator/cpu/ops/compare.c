/* Fast handlers for setp with one result. */
#include "simulator/cpu/ops/fast.h"

// clang-format off
#define TEST(name, Lane, condition) CPU_BINARY(name, LaneU32, Lane, Lane, (condition) ? CPU_TRUE : 0)
#define TEST_ROW(name, comparison, type_set, flag_set) \
    {FAST(name, SETP, type_set), .compare = comparison, .flags = flag_set}

/* Each of these makes the handlers of one type, which compare the expressions `x` and `y` of the sources a and b. */
#define EQUALITY(suffix, Lane, x, y) \
    TEST(eq_##suffix, Lane, x == y) TEST(ne_##suffix, Lane, x != y)
#define ORDER(suffix, Lane, x, y) \
    TEST(lt_##suffix, Lane, x < y) TEST(le_##suffix, Lane, x <= y) \
    TEST(gt_##suffix, Lane, x > y) TEST(ge_##suffix, Lane, x >= y)

/* A comparison with NaN is false, unless its name ends in `u`, for unordered. */
#define FLOATING(suffix, Lane, x, y) \
    ORDER(suffix, Lane, x, y) \
    TEST(eq_##suffix, Lane, x == y)               TEST(neu_##suffix, Lane, x != y) \
    TEST(ne_##suffix, Lane, (x < y) | (x > y))    TEST(equ_##suffix, Lane, !((x < y) | (x > y))) \
    TEST(ltu_##suffix, Lane, !(x >= y))           TEST(leu_##suffix, Lane, !(x > y)) \
    TEST(gtu_##suffix, Lane, !(x <= y))           TEST(geu_##suffix, Lane, !(x < y)) \
    TEST(num_##suffix, Lane, (a == a) & (b == b)) TEST(nan_##suffix, Lane, (a != a) | (b != b))

#define EQUALITY_ROWS(suffix, types, flags) \
    TEST_ROW(eq_##suffix, PTX_CMP_EQ, types, flags), TEST_ROW(ne_##suffix, PTX_CMP_NE, types, flags)
#define ORDER_ROWS(suffix, types, flags) \
    TEST_ROW(lt_##suffix, PTX_CMP_LT, types, flags), TEST_ROW(le_##suffix, PTX_CMP_LE, types, flags), \
    TEST_ROW(gt_##suffix, PTX_CMP_GT, types, flags), TEST_ROW(ge_##suffix, PTX_CMP_GE, types, flags)
#define FLOATING_ROWS(suffix, types, flags) \
    EQUALITY_ROWS(suffix, types, flags), ORDER_ROWS(suffix, types, flags), \
    TEST_ROW(equ_##suffix, PTX_CMP_EQU, types, flags), TEST_ROW(neu_##suffix, PTX_CMP_NEU, types, flags), \
    TEST_ROW(ltu_##suffix, PTX_CMP_LTU, types, flags), TEST_ROW(leu_##suffix, PTX_CMP_LEU, types, flags), \
    TEST_ROW(gtu_##suffix, PTX_CMP_GTU, types, flags), TEST_ROW(geu_##suffix, PTX_CMP_GEU, types, flags), \
    TEST_ROW(num_##suffix, PTX_CMP_NUM, types, flags), TEST_ROW(nan_##suffix, PTX_CMP_NAN, types, flags)

/* Shifting 16-bit values to the top drops the meaningless bits, and keeps their order. */
EQUALITY(16, LaneU32, a << 16, b << 16)
EQUALITY(32, LaneU32, a, b)
EQUALITY(64, LaneU64, a, b)
ORDER(u16, LaneU32, a << 16, b << 16)
ORDER(s16, LaneU32, (int32_t)(a << 16), (int32_t)(b << 16))
ORDER(u32, LaneU32, a, b)
ORDER(s32, LaneS32, a, b)
ORDER(u64, LaneU64, a, b)
ORDER(s64, LaneS64, a, b)
FLOATING(f32, LaneF32, a, b)
FLOATING(ftz, LaneF32, flush(a), flush(b))
FLOATING(f64, LaneF64, a, b)

const FastForm CPU_VARIANT(cpu_compare_forms)[] = {
    EQUALITY_ROWS(32, I32, 0),  ORDER_ROWS(s32, S32, 0),    ORDER_ROWS(u32, U32, 0),
    EQUALITY_ROWS(64, I64, 0),  ORDER_ROWS(s64, S64, 0),    ORDER_ROWS(u64, U64, 0),
    EQUALITY_ROWS(16, I16, 0),  ORDER_ROWS(s16, S16, 0),    ORDER_ROWS(u16, U16, 0),
    FLOATING_ROWS(f32, F32, 0), FLOATING_ROWS(f64, F64, 0), FLOATING_ROWS(ftz, F32, FTZ),
    {0},
};
// clang-format on
