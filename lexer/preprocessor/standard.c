/* The macros of the platform, and of the standard and CUDA headers, which need no file. Their types and functions are
 * in the prelude. The values are those of a 64-bit Linux host, as device code sees it. */
#include "lexer/preprocessor/preprocessor.h"

/* Groups of macros that not every file sees. nvcc's own header brings in those of <math.h>, <limits.h>, <stdlib.h>,
 * <stddef.h>, <stdio.h>, <time.h> and <assert.h>, so they are always there. */
typedef enum StandardHeader {
    HEADER_FLOAT = 1 << 0,
    HEADER_STDINT = 1 << 1,
    HEADER_INTTYPES = 1 << 2,
    HEADER_MATH_CONSTANTS = 1 << 3,
    HEADER_CUDA = 1 << 4,
    HEADER_FP16 = 1 << 5,
    HEADER_BF16 = 1 << 6,
} StandardHeader;

// clang-format off
static const char *const platform_macros[] = {
    "__MINICU__ 1", "__CUDACC__ 1", "__NVCC__ 1", "__CUDACC_VER_MAJOR__ 13", "__CUDACC_VER_MINOR__ 0",
    "__CUDACC_VER_BUILD__ 0", "CUDART_VERSION 13000", "__CUDA_RUNTIME_H__", "__CUDA_RUNTIME_API_H__",
    "__DRIVER_TYPES_H__", "__grid_constant__", "__extension__", "__STDC__ 1", "__STDC_HOSTED__ 1",
    "__GNUC__ 12", "__GNUC_MINOR__ 0", "__GNUC_PATCHLEVEL__ 0", "__GNUG__ 12", "__LP64__ 1", "_LP64 1",
    "__SIZEOF_INT__ 4", "__SIZEOF_LONG__ 8", "__SIZEOF_LONG_LONG__ 8", "__SIZEOF_POINTER__ 8", "__SIZEOF_SIZE_T__ 8",
    "__ORDER_LITTLE_ENDIAN__ 1234", "__ORDER_BIG_ENDIAN__ 4321", "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__",
    "__LITTLE_ENDIAN 1234", "__BIG_ENDIAN 4321", "__BYTE_ORDER __LITTLE_ENDIAN",
    "__CHAR_BIT__ 8", "__WORDSIZE 64", "__SIZEOF_SHORT__ 2", "__SIZEOF_FLOAT__ 4", "__SIZEOF_DOUBLE__ 8",
    "__SIZE_TYPE__ long unsigned int", "__PTRDIFF_TYPE__ long int", "__INTPTR_TYPE__ long int",
    "__UINTPTR_TYPE__ long unsigned int",
#if defined(__APPLE__)
    "__APPLE__ 1", "__MACH__ 1",
#else
    "__linux__ 1", "__linux 1", "__gnu_linux__ 1", "__unix__ 1", "__unix 1", "_GNU_SOURCE 1",
#endif
#if defined(__aarch64__)
    "__aarch64__ 1",
#elif defined(__x86_64__)
    "__x86_64__ 1", "__x86_64 1", "__amd64__ 1",
#endif
    "__INT_MAX__ INT_MAX", "__FLT_MAX__ 0x1.fffffep127f", "__FLT_MIN__ 0x1p-126f", "__FLT_EPSILON__ 0x1p-23f",
    "__DBL_MAX__ 0x1.fffffffffffffp1023", "__DBL_MIN__ 0x1p-1022", "__DBL_EPSILON__ 0x1p-52",

    "NULL 0L", "offsetof(type, member) __builtin_offsetof(type, member)", "EOF (-1)", "EXIT_SUCCESS 0",
    "EXIT_FAILURE 1", "RAND_MAX 2147483647", "CLOCKS_PER_SEC 1000000L",

    "CHAR_BIT 8", "SCHAR_MIN (-128)", "SCHAR_MAX 127", "UCHAR_MAX 255", "CHAR_MIN (-128)", "CHAR_MAX 127",
    "SHRT_MIN (-32768)", "SHRT_MAX 32767", "USHRT_MAX 65535", "INT_MIN (-2147483647 - 1)", "INT_MAX 2147483647",
    "UINT_MAX 4294967295U", "LONG_MIN (-9223372036854775807L - 1)", "LONG_MAX 9223372036854775807L",
    "ULONG_MAX 18446744073709551615UL", "LLONG_MIN (-9223372036854775807LL - 1)", "LLONG_MAX 9223372036854775807LL",
    "ULLONG_MAX 18446744073709551615ULL", "__LONG_MAX__ LONG_MAX", "__LONG_LONG_MAX__ LLONG_MAX",

    "INFINITY __minicu_infinity", "NAN __minicu_nan", "HUGE_VALF __minicu_infinity",
    "HUGE_VAL ((double)__minicu_infinity)", "MAXFLOAT __FLT_MAX__",
    "FP_NAN 0", "FP_INFINITE 1", "FP_ZERO 2", "FP_SUBNORMAL 3", "FP_NORMAL 4",
    "M_E 2.71828182845904523536", "M_LOG2E 1.44269504088896340736", "M_LOG10E 0.43429448190325182765",
    "M_LN2 0.69314718055994530942", "M_LN10 2.30258509299404568402", "M_PI 3.14159265358979323846",
    "M_PI_2 1.57079632679489661923", "M_PI_4 0.78539816339744830962", "M_1_PI 0.31830988618379067154",
    "M_2_PI 0.63661977236758134308", "M_2_SQRTPI 1.12837916709551257390", "M_SQRT2 1.41421356237309504880",
    "M_SQRT1_2 0.70710678118654752440",
    "M_Ef ((float)M_E)", "M_LOG2Ef ((float)M_LOG2E)", "M_LOG10Ef ((float)M_LOG10E)", "M_LN2f ((float)M_LN2)",
    "M_LN10f ((float)M_LN10)", "M_PIf 3.14159265358979323846f", "M_PI_2f ((float)M_PI_2)", "M_PI_4f ((float)M_PI_4)",
    "M_1_PIf ((float)M_1_PI)", "M_2_PIf ((float)M_2_PI)", "M_2_SQRTPIf ((float)M_2_SQRTPI)",
    "M_SQRT2f ((float)M_SQRT2)", "M_SQRT1_2f ((float)M_SQRT1_2)", NULL,
};

static const char *const float_macros[] = {
    "FLT_RADIX 2", "FLT_EVAL_METHOD 0", "FLT_MANT_DIG 24", "FLT_DIG 6", "FLT_DECIMAL_DIG 9", "FLT_MIN_EXP (-125)",
    "FLT_MAX_EXP 128", "FLT_MIN_10_EXP (-37)", "FLT_MAX_10_EXP 38", "FLT_MAX __FLT_MAX__", "FLT_MIN __FLT_MIN__",
    "FLT_EPSILON __FLT_EPSILON__", "FLT_TRUE_MIN 0x1p-149f",
    "DBL_MANT_DIG 53", "DBL_DIG 15", "DBL_DECIMAL_DIG 17", "DBL_MIN_EXP (-1021)", "DBL_MAX_EXP 1024",
    "DBL_MIN_10_EXP (-307)", "DBL_MAX_10_EXP 308", "DBL_MAX __DBL_MAX__", "DBL_MIN __DBL_MIN__",
    "DBL_EPSILON __DBL_EPSILON__", "DBL_TRUE_MIN 0x1p-1074", NULL,
};

static const char *const stdint_macros[] = {
    "INT8_MIN (-128)", "INT8_MAX 127", "UINT8_MAX 255", "INT16_MIN (-32768)", "INT16_MAX 32767", "UINT16_MAX 65535",
    "INT32_MIN INT_MIN", "INT32_MAX INT_MAX", "UINT32_MAX UINT_MAX", "INT64_MIN LONG_MIN", "INT64_MAX LONG_MAX",
    "UINT64_MAX ULONG_MAX", "INTPTR_MIN LONG_MIN", "INTPTR_MAX LONG_MAX", "UINTPTR_MAX ULONG_MAX",
    "INTMAX_MIN LONG_MIN", "INTMAX_MAX LONG_MAX", "UINTMAX_MAX ULONG_MAX", "PTRDIFF_MIN LONG_MIN",
    "PTRDIFF_MAX LONG_MAX", "SIZE_MAX ULONG_MAX",
    "INT8_C(n) n", "INT16_C(n) n", "INT32_C(n) n", "INT64_C(n) n##L", "INTMAX_C(n) n##L",
    "UINT8_C(n) n", "UINT16_C(n) n", "UINT32_C(n) n##U", "UINT64_C(n) n##UL", "UINTMAX_C(n) n##UL", NULL,
};

static const char *const inttypes_macros[] = {
    "PRId8 \"d\"", "PRIi8 \"i\"", "PRIu8 \"u\"", "PRIx8 \"x\"", "PRIX8 \"X\"",
    "PRId16 \"d\"", "PRIi16 \"i\"", "PRIu16 \"u\"", "PRIx16 \"x\"", "PRIX16 \"X\"",
    "PRId32 \"d\"", "PRIi32 \"i\"", "PRIu32 \"u\"", "PRIx32 \"x\"", "PRIX32 \"X\"",
    "PRId64 \"ld\"", "PRIi64 \"li\"", "PRIu64 \"lu\"", "PRIx64 \"lx\"", "PRIX64 \"lX\"",
    "PRIdPTR \"ld\"", "PRIuPTR \"lu\"", "PRIxPTR \"lx\"", NULL,
};

static const char *const math_constants_macros[] = {
    "CUDART_INF_F INFINITY", "CUDART_NAN_F __int_as_float(0x7fffffff)", "CUDART_MAX_NORMAL_F __FLT_MAX__",
    "CUDART_MIN_DENORM_F 0x1p-149f", "CUDART_ZERO_F 0.0f", "CUDART_NEG_ZERO_F (-0.0f)", "CUDART_ONE_F 1.0f",
    "CUDART_PI_F M_PIf", "CUDART_PIO2_F M_PI_2f", "CUDART_PIO4_F M_PI_4f", "CUDART_2_OVER_PI_F M_2_PIf",
    "CUDART_SQRT_TWO_F M_SQRT2f", "CUDART_SQRT_HALF_F M_SQRT1_2f", "CUDART_L2E_F M_LOG2Ef", "CUDART_LN2_F M_LN2f",
    "CUDART_LNT_F M_LN10f", "CUDART_LGE_F M_LOG10Ef",
    "CUDART_INF HUGE_VAL", "CUDART_NAN __longlong_as_double(0xfff8000000000000ULL)", "CUDART_MIN_DENORM 0x1p-1074",
    "CUDART_ZERO 0.0", "CUDART_NEG_ZERO (-0.0)", "CUDART_ONE 1.0", "CUDART_PI M_PI", "CUDART_PIO2 M_PI_2",
    "CUDART_PIO4 M_PI_4", "CUDART_2_OVER_PI M_2_PI", "CUDART_SQRT_TWO M_SQRT2", "CUDART_SQRT_HALF M_SQRT1_2",
    "CUDART_L2E M_LOG2E", "CUDART_LN2 M_LN2", "CUDART_LNT M_LN10", "CUDART_LGE M_LOG10E", NULL,
};

/* An #if would take these for 0 if they were missing. Code may have the names for its own things. */
static const char *const condition_macros[] = {
    "LITTLE_ENDIAN 1234", "BIG_ENDIAN 4321", "BYTE_ORDER 1234", "SSIZE_MAX LONG_MAX",
    "LONG_LONG_MIN LLONG_MIN", "LONG_LONG_MAX LLONG_MAX", "ULONG_LONG_MAX ULLONG_MAX", NULL,
};

static const char *const fp16_macros[] = {
    "CUDART_ZERO_FP16 __ushort_as_half(0x0000)", "CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)",
    "CUDART_ONE_FP16 __ushort_as_half(0x3c00)", "CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)",
    "CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)", "CUDART_INF_FP16 __ushort_as_half(0x7c00)",
    "CUDART_NAN_FP16 __ushort_as_half(0x7fff)", NULL,
};

static const char *const bf16_macros[] = {
    "CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)", "CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)",
    "CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)", "CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)",
    "CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)", "CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)",
    "CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)", NULL,
};

static const char *const cuda_macros[] = {"CUDA_VERSION CUDART_VERSION", NULL};

static const struct {
    StandardHeader header;
    const char *const *macros;
} groups[] = {
    {HEADER_FLOAT, float_macros}, {HEADER_STDINT, stdint_macros}, {HEADER_INTTYPES, inttypes_macros},
    {HEADER_MATH_CONSTANTS, math_constants_macros}, {HEADER_CUDA, cuda_macros},
    {HEADER_FP16, fp16_macros}, {HEADER_BF16, bf16_macros},
};

typedef struct KnownHeader {
    const char *name;
    unsigned groups;
} KnownHeader;

static const KnownHeader known_headers[] = {
    {"assert.h", 0}, {"cassert", 0}, {"float.h", HEADER_FLOAT}, {"cfloat", HEADER_FLOAT},
    {"inttypes.h", HEADER_STDINT | HEADER_INTTYPES}, {"cinttypes", HEADER_STDINT | HEADER_INTTYPES},
    {"limits.h", 0}, {"climits", 0}, {"math.h", 0}, {"cmath", 0}, {"stdalign.h", 0}, {"stdbool.h", 0},
    {"stddef.h", 0}, {"cstddef", 0}, {"stdint.h", HEADER_STDINT}, {"cstdint", HEADER_STDINT},
    {"stdio.h", 0}, {"cstdio", 0}, {"stdlib.h", 0}, {"cstdlib", 0}, {"string.h", 0}, {"cstring", 0},
    {"time.h", 0}, {"ctime", 0}, {"sys/types.h", 0},
    {"algorithm", 0}, {"limits", 0}, {"type_traits", 0}, {"utility", 0}, {"array", 0}, {"initializer_list", 0},
    {"new", 0},
    {"iostream", HEADER_STDINT}, {"string", HEADER_STDINT}, {"vector", 0}, {"chrono", HEADER_STDINT},
    {"random", HEADER_STDINT}, {"fstream", HEADER_STDINT}, {"sstream", HEADER_STDINT}, {"iomanip", HEADER_STDINT},
    {"memory", HEADER_STDINT}, {"bits/stdc++.h", HEADER_FLOAT | HEADER_STDINT | HEADER_INTTYPES},
    {"cuda.h", HEADER_CUDA | HEADER_STDINT}, {"cuda_runtime.h", 0}, {"cuda_runtime_api.h", 0},
    {"cuda_device_runtime_api.h", 0}, {"cuda_profiler_api.h", 0}, {"builtin_types.h", 0},
    {"device_launch_parameters.h", 0}, {"device_functions.h", 0}, {"device_atomic_functions.h", 0},
    {"device_types.h", 0}, {"driver_types.h", 0}, {"driver_functions.h", 0}, {"host_defines.h", 0},
    {"math_constants.h", HEADER_MATH_CONSTANTS}, {"math_functions.h", 0}, {"vector_types.h", 0},
    {"vector_functions.h", 0}, {"texture_types.h", 0}, {"cuda_texture_types.h", 0}, {"texture_fetch_functions.h", 0},
    {"texture_indirect_functions.h", 0}, {"channel_descriptor.h", 0}, {"sm_20_atomic_functions.h", 0},
    {"sm_60_atomic_functions.h", 0}, {"sm_30_intrinsics.h", 0}, {"cuComplex.h", 0},
    {"cuda_fp16.h", HEADER_FP16}, {"cuda_bf16.h", HEADER_FP16 | HEADER_BF16},
};
// clang-format on

static void define_all(Preprocessor *pp, const char *const *definitions) {
    for (; *definitions; definitions++)
        macro_define_lazily(pp, *definitions);
}

/* C11 7.2p1: each inclusion of <assert.h> looks at NDEBUG anew. */
void standard_define_assert(Preprocessor *pp) {
    macro_define_lazily(pp, map_get(&pp->macros, "NDEBUG")
                                ? "assert(...) ((void)0)"
                                : "assert(...) ((__VA_ARGS__) ? (void)0 : "
                                  "__assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))");
}

static const char *cplusplus_value(unsigned standard) {
    return standard == 11 ? "201103L" : standard == 14 ? "201402L" : standard == 20 ? "202002L" : "201703L";
}

void standard_define_platform(Preprocessor *pp) {
    Arena *arena = &pp->c->arena;
    define_all(pp, platform_macros);
    for (const char *const *definition = condition_macros; *definition; definition++)
        macro_define_lazily(pp, *definition)->is_for_conditions = true;
    macro_define_lazily(pp, arena_printf(arena, "__cplusplus %s", cplusplus_value(pp->options->standard)));
    if (pp->c->has_unsigned_char)
        define_all(pp, (const char *const[]){"__CHAR_UNSIGNED__ 1", "CHAR_MIN 0", "CHAR_MAX 255", NULL});
    if (pp->options->arch)
        macro_define_lazily(pp, arena_printf(arena, "__CUDA_ARCH__ %u0", pp->options->arch));
    macro_define_lazily(pp, "__FILE__")->kind = MACRO_FILE;
    macro_define_lazily(pp, "__LINE__")->kind = MACRO_LINE;
    macro_define_lazily(pp, "__COUNTER__")->kind = MACRO_COUNTER;
    macro_define_lazily(pp, "__DATE__")->kind = MACRO_DATE;
    macro_define_lazily(pp, "__TIME__")->kind = MACRO_TIME;
}

static const KnownHeader *find_header(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_headers); i++)
        if (strcmp(known_headers[i].name, name) == 0)
            return &known_headers[i];
    return NULL;
}

bool standard_is_header(const char *name) {
    return find_header(name);
}

bool standard_include(Preprocessor *pp, const char *name) {
    const KnownHeader *header = find_header(name);
    if (!header)
        return false;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (header->groups & ~pp->header_set & groups[i].header)
            define_all(pp, groups[i].macros);
    pp->header_set |= header->groups;
    if (strstr(name, "assert"))
        standard_define_assert(pp);
    return true;
}
