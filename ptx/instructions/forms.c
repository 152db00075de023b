/* Every form of every instruction that the CPU device runs (PTX ISA, "Instruction Set"). */
#include "ptx/instructions/forms.h"

// clang-format off
enum {
    PRED = TYPE_BIT(PTX_PRED),
    B8 = TYPE_BIT(PTX_B8), B16 = TYPE_BIT(PTX_B16), B32 = TYPE_BIT(PTX_B32), B64 = TYPE_BIT(PTX_B64),
    U8 = TYPE_BIT(PTX_U8), U16 = TYPE_BIT(PTX_U16), U32 = TYPE_BIT(PTX_U32), U64 = TYPE_BIT(PTX_U64),
    S8 = TYPE_BIT(PTX_S8), S16 = TYPE_BIT(PTX_S16), S32 = TYPE_BIT(PTX_S32), S64 = TYPE_BIT(PTX_S64),
    F16 = TYPE_BIT(PTX_F16), F16X2 = TYPE_BIT(PTX_F16X2), F32 = TYPE_BIT(PTX_F32), F64 = TYPE_BIT(PTX_F64),
    BF16 = TYPE_BIT(PTX_BF16), BF16X2 = TYPE_BIT(PTX_BF16X2), TF32 = TYPE_BIT(PTX_TF32),
    U16X2 = TYPE_BIT(PTX_U16X2), S16X2 = TYPE_BIT(PTX_S16X2),

    BITS = B16 | B32 | B64, UNSIGNED = U16 | U32 | U64, SIGNED = S16 | S32 | S64, INTEGER = UNSIGNED | SIGNED,
    I16 = U16 | S16, I32 = U32 | S32, I64 = U64 | S64, ANY_INTEGER = INTEGER | U8 | S8,
    HALF = F16 | F16X2, BHALF = BF16 | BF16X2,
    SCALAR = BITS | INTEGER | F32 | F64, STORABLE = SCALAR | B8 | U8 | S8,
};

#define D ROLE_D
#define A ROLE_A
#define S ROLE_S
#define N ROLE_U32
#define P ROLE_PRED
#define AT ROLE_ADDRESS
#define F ROLE_FRAGMENT

#define ROUND "rn|rz|rm|rp"
#define ROUND_INT "rni|rzi|rmi|rpi"
#define BOOLEAN "and|or|xor"
#define CMP_BITS "eq|ne"
#define CMP_SIGNED CMP_BITS "|lt|le|gt|ge"
#define CMP_UNSIGNED CMP_SIGNED "|lo|ls|hi|hs"
#define CMP_FLOAT CMP_SIGNED "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define SHARED "shared|shared::cta"
#define SCOPE "cta|cluster|gpu|sys"
#define EVICT "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"
#define PREFETCH " [L2::64B|L2::128B|L2::256B]"
#define WORDS (B32 | I32 | F32)
#define VECTOR " [v2|v4]"
#define ATOM " [relaxed|acquire|release|acq_rel] [" SCOPE "] [global|" SHARED "]"
#define RED " [relaxed|release] [" SCOPE "] [global|" SHARED "]"

/* A comparison comes with and without a last predicate to combine its result with. */
#define SETP(modifiers, types, ...) \
    {"setp", PTX_OP_SETP, modifiers, types, 0, {ROLE_PREDS_D, A, A}, __VA_ARGS__}, \
    {"setp", PTX_OP_SETP, modifiers " " BOOLEAN, types, 0, {ROLE_PREDS_D, A, A, P}, __VA_ARGS__}
#define SET(modifiers, types, source_types, ...) \
    {"set", PTX_OP_SET, modifiers, types, source_types, {D, S, S}, __VA_ARGS__}, \
    {"set", PTX_OP_SET, modifiers " " BOOLEAN, types, source_types, {D, S, S, P}, __VA_ARGS__}
#define CVT(modifiers, types, source_types, ...) \
    {"cvt", PTX_OP_CVT, modifiers, types, source_types, {ROLE_CVT_D, ROLE_CVT_S}, __VA_ARGS__}
/* `red` is `atom` without the result. */
#define ATOMIC(modifiers, types, ...) \
    {"atom", PTX_OP_ATOM, modifiers ATOM, types, 0, {ROLE_OLD_D, AT, A}, __VA_ARGS__}, \
    {"red", PTX_OP_RED, modifiers RED, types, 0, {AT, A}, __VA_ARGS__}
#define BARRIERS(name, modifiers, ...) \
    {name, PTX_OP_BAR, "sync " modifiers, 0, 0, {N}, __VA_ARGS__}, \
    {name, PTX_OP_BAR, "sync " modifiers, 0, 0, {N, N}, __VA_ARGS__}, \
    {name, PTX_OP_BAR, "arrive " modifiers, 0, 0, {N, N}, __VA_ARGS__}, \
    {name, PTX_OP_BAR, "red popc " modifiers, U32, 0, {D, N, P}, __VA_ARGS__}, \
    {name, PTX_OP_BAR, "red popc " modifiers, U32, 0, {D, N, N, P}, __VA_ARGS__}, \
    {name, PTX_OP_BAR, "red and|or " modifiers, PRED, 0, {D, N, P}, __VA_ARGS__}, \
    {name, PTX_OP_BAR, "red and|or " modifiers, PRED, 0, {D, N, N, P}, __VA_ARGS__}
#define ADDITION(name, opcode) \
    {name, opcode, "", INTEGER, 0, {D, A, A}, ALWAYS}, \
    {name, opcode, "sat", S32, 0, {D, A, A}, ALWAYS}, \
    {name, opcode, "cc", I32, 0, {D, A, A}, ALWAYS}, \
    {name, opcode, "cc", I64, 0, {D, A, A}, 0, 43}, \
    FLOAT_ARITHMETIC(name, opcode)
#define FLOAT_ARITHMETIC(name, opcode) \
    {name, opcode, "[" ROUND "] [ftz] [sat]", F32, 0, {D, A, A}, ALWAYS}, \
    {name, opcode, "[" ROUND "]", F64, 0, {D, A, A}, ALWAYS}, \
    {name, opcode, "[rn] [ftz] [sat]", HALF, 0, {D, A, A}, 53, 42}, \
    {name, opcode, "[rn]", BHALF, 0, {D, A, A}, 90, 78}
#define EXTREMUM(name, opcode) \
    {name, opcode, "", INTEGER | F64, 0, {D, A, A}, ALWAYS}, \
    {name, opcode, "", U16X2, 0, {D, A, A}, 90, 80}, \
    {name, opcode, "[relu]", S16X2 | S32, 0, {D, A, A}, 90, 80}, \
    {name, opcode, "[ftz] [NaN]", F32, 0, {D, A, A}, ALWAYS}, \
    {name, opcode, "[ftz] [NaN] [abs]", F32, 0, {D, A, A, A}, 100, 88}, \
    {name, opcode, "[ftz] [NaN]", HALF, 0, {D, A, A}, 80, 70}, \
    {name, opcode, "[NaN]", BHALF, 0, {D, A, A}, 80, 70}, \
    {name, opcode, "[ftz] [NaN] xorsign abs", F32 | HALF, 0, {D, A, A}, 86, 72}, \
    {name, opcode, "[NaN] xorsign abs", BHALF, 0, {D, A, A}, 86, 72}

/* Which shapes go with which types is in matrix.c. */
#define MMA_SHAPE " m8n8k4|m8n8k16|m16n8k4|m16n8k8|m16n8k16|m16n8k32"
#define WMMA_SHAPE " m16n16k16|m32n8k16|m8n32k16|m16n16k8|m8n8k4"
#define WMMA_MOVE(opcode, modifiers, types, ...) \
    {"wmma", opcode, modifiers " sync aligned row|col [global|" SHARED "]" WMMA_SHAPE, types, 0, {__VA_ARGS__}, 70, 63}, \
    {"wmma", opcode, modifiers " sync aligned row|col [global|" SHARED "]" WMMA_SHAPE, types, 0, {__VA_ARGS__, N}, 70, 63}
#define ROWS "sync aligned m8n8 x1|x2|x4 [trans] [" SHARED "]"
#define ARRIVAL "arrive|arrive_drop [noComplete] [release|relaxed] [cta|cluster] [" SHARED "]"
#define PHASE_TEST(modifiers, ...) \
    {"mbarrier", PTX_OP_ATOM, modifiers " [acquire|relaxed] [cta|cluster] [" SHARED "]", B64, 0, \
     {ROLE_PRED_D, AT, __VA_ARGS__}, 80, 70}
#define COPY "async ca|cg " SHARED " global" PREFETCH

#define ALWAYS 0, 0

const Form ptx_forms[] = {
    /* Arithmetic */
    ADDITION("add", PTX_OP_ADD),
    {"add", PTX_OP_ADD, "", U16X2 | S16X2, 0, {D, A, A}, 90, 80},
    ADDITION("sub", PTX_OP_SUB),
    {"addc", PTX_OP_ADDC, "[cc]", I32 | I64, 0, {D, A, A}, ALWAYS},
    {"subc", PTX_OP_SUBC, "[cc]", I32 | I64, 0, {D, A, A}, ALWAYS},
    {"mul", PTX_OP_MUL, "lo|hi", INTEGER, 0, {D, A, A}, ALWAYS},
    {"mul", PTX_OP_MUL, "wide", I16 | I32, 0, {ROLE_WIDE_D, A, A}, ALWAYS},
    FLOAT_ARITHMETIC("mul", PTX_OP_MUL),
    {"mad", PTX_OP_MAD, "lo|hi", INTEGER, 0, {D, A, A, A}, ALWAYS},
    {"mad", PTX_OP_MAD, "wide", I16 | I32, 0, {ROLE_WIDE_D, A, A, ROLE_WIDE_A}, ALWAYS},
    {"mad", PTX_OP_MAD, "hi sat", S32, 0, {D, A, A, A}, ALWAYS},
    {"mad", PTX_OP_MAD, "lo|hi cc", I32 | I64, 0, {D, A, A, A}, ALWAYS},
    {"mad", PTX_OP_FMA, ROUND " [ftz] [sat]", F32, 0, {D, A, A, A}, ALWAYS},
    {"mad", PTX_OP_FMA, ROUND, F64, 0, {D, A, A, A}, ALWAYS},
    {"madc", PTX_OP_MADC, "lo|hi [cc]", I32 | I64, 0, {D, A, A, A}, ALWAYS},
    {"mul24", PTX_OP_MUL24, "lo|hi", I32, 0, {D, A, A}, ALWAYS},
    {"mad24", PTX_OP_MAD24, "lo|hi", I32, 0, {D, A, A, A}, ALWAYS},
    {"mad24", PTX_OP_MAD24, "hi sat", S32, 0, {D, A, A, A}, ALWAYS},
    {"fma", PTX_OP_FMA, ROUND " [ftz] [sat]", F32, 0, {D, A, A, A}, ALWAYS},
    {"fma", PTX_OP_FMA, ROUND, F64, 0, {D, A, A, A}, ALWAYS},
    {"fma", PTX_OP_FMA, "rn [ftz] [sat]", HALF, 0, {D, A, A, A}, 53, 42},
    {"fma", PTX_OP_FMA, "rn [ftz] relu", HALF, 0, {D, A, A, A}, 80, 70},
    {"fma", PTX_OP_FMA, "rn [relu]", BHALF, 0, {D, A, A, A}, 80, 70},
    {"sad", PTX_OP_SAD, "", INTEGER, 0, {D, A, A, A}, ALWAYS},
    {"div", PTX_OP_DIV, "", INTEGER, 0, {D, A, A}, ALWAYS},
    {"div", PTX_OP_DIV, ROUND "|approx|full [ftz]", F32, 0, {D, A, A}, ALWAYS},
    {"div", PTX_OP_DIV, ROUND, F64, 0, {D, A, A}, ALWAYS},
    {"rem", PTX_OP_REM, "", INTEGER, 0, {D, A, A}, ALWAYS},
    {"abs", PTX_OP_ABS, "", SIGNED | F64, 0, {D, A}, ALWAYS},
    {"abs", PTX_OP_ABS, "[ftz]", F32, 0, {D, A}, ALWAYS},
    {"abs", PTX_OP_ABS, "[ftz]", HALF, 0, {D, A}, 53, 65},
    {"abs", PTX_OP_ABS, "", BHALF, 0, {D, A}, 80, 70},
    {"neg", PTX_OP_NEG, "", SIGNED | F64, 0, {D, A}, ALWAYS},
    {"neg", PTX_OP_NEG, "[ftz]", F32, 0, {D, A}, ALWAYS},
    {"neg", PTX_OP_NEG, "[ftz]", HALF, 0, {D, A}, 53, 60},
    {"neg", PTX_OP_NEG, "", BHALF, 0, {D, A}, 80, 70},
    EXTREMUM("min", PTX_OP_MIN),
    EXTREMUM("max", PTX_OP_MAX),
    {"dp4a", PTX_OP_DP4A, "", I32, I32, {D, A, S, N}, 61, 50},
    {"dp2a", PTX_OP_DP2A, "lo|hi", I32, I32, {D, A, S, N}, 61, 50},
    {"copysign", PTX_OP_COPYSIGN, "", F32 | F64, 0, {D, A, A}, ALWAYS},

    /* Roots and transcendentals */
    {"rcp", PTX_OP_RCP, ROUND "|approx [ftz]", F32, 0, {D, A}, ALWAYS},
    {"rcp", PTX_OP_RCP, ROUND, F64, 0, {D, A}, ALWAYS},
    {"rcp", PTX_OP_RCP, "approx ftz", F64, 0, {D, A}, ALWAYS},
    {"sqrt", PTX_OP_SQRT, ROUND "|approx [ftz]", F32, 0, {D, A}, ALWAYS},
    {"sqrt", PTX_OP_SQRT, ROUND, F64, 0, {D, A}, ALWAYS},
    {"rsqrt", PTX_OP_RSQRT, "approx [ftz]", F32 | F64, 0, {D, A}, ALWAYS},
    {"sin", PTX_OP_SIN, "approx [ftz]", F32, 0, {D, A}, ALWAYS},
    {"cos", PTX_OP_COS, "approx [ftz]", F32, 0, {D, A}, ALWAYS},
    {"lg2", PTX_OP_LG2, "approx [ftz]", F32, 0, {D, A}, ALWAYS},
    {"ex2", PTX_OP_EX2, "approx [ftz]", F32, 0, {D, A}, ALWAYS},
    {"ex2", PTX_OP_EX2, "approx", HALF, 0, {D, A}, 75, 70},
    {"ex2", PTX_OP_EX2, "approx ftz", BHALF, 0, {D, A}, 90, 78},
    {"tanh", PTX_OP_TANH, "approx", F32 | HALF, 0, {D, A}, 75, 70},
    {"tanh", PTX_OP_TANH, "approx", BHALF, 0, {D, A}, 90, 78},

    /* Bits */
    {"and", PTX_OP_AND, "", PRED | BITS, 0, {D, A, A}, ALWAYS},
    {"or", PTX_OP_OR, "", PRED | BITS, 0, {D, A, A}, ALWAYS},
    {"xor", PTX_OP_XOR, "", PRED | BITS, 0, {D, A, A}, ALWAYS},
    {"not", PTX_OP_NOT, "", PRED | BITS, 0, {D, A}, ALWAYS},
    {"cnot", PTX_OP_CNOT, "", BITS, 0, {D, A}, ALWAYS},
    {"lop3", PTX_OP_LOP3, "", B32, 0, {D, A, A, A, ROLE_CONSTANT}, 50, 43},
    {"shl", PTX_OP_SHL, "", BITS, 0, {D, A, N}, ALWAYS},
    {"shr", PTX_OP_SHR, "", BITS | INTEGER, 0, {D, A, N}, ALWAYS},
    {"shf", PTX_OP_SHF, "l|r clamp|wrap", B32, 0, {D, A, A, N}, 32, 31},
    {"popc", PTX_OP_POPC, "", B32 | B64, 0, {ROLE_U32_D, A}, ALWAYS},
    {"clz", PTX_OP_CLZ, "", B32 | B64, 0, {ROLE_U32_D, A}, ALWAYS},
    {"bfind", PTX_OP_BFIND, "[shiftamt]", I32 | I64, 0, {ROLE_U32_D, A}, ALWAYS},
    {"fns", PTX_OP_FNS, "", B32, 0, {D, A, N, N}, 30, 60},
    {"brev", PTX_OP_BREV, "", B32 | B64, 0, {D, A}, ALWAYS},
    {"bfe", PTX_OP_BFE, "", I32 | I64, 0, {D, A, N, N}, ALWAYS},
    {"bfi", PTX_OP_BFI, "", B32 | B64, 0, {D, A, A, N, N}, ALWAYS},
    {"szext", PTX_OP_SZEXT, "clamp|wrap", I32, 0, {D, A, N}, 70, 76},
    {"bmsk", PTX_OP_BMSK, "clamp|wrap", B32, 0, {D, A, A}, 70, 76},
    {"prmt", PTX_OP_PRMT, "[f4e|b4e|rc8|ecl|ecr|rc16]", B32, 0, {D, A, A, A}, ALWAYS},

    /* Comparison and selection */
    SETP(CMP_BITS, BITS, ALWAYS),
    SETP(CMP_SIGNED, SIGNED, ALWAYS),
    SETP(CMP_UNSIGNED, UNSIGNED, ALWAYS),
    SETP(CMP_FLOAT " [ftz]", F32, ALWAYS),
    SETP(CMP_FLOAT, F64, ALWAYS),
    SETP(CMP_FLOAT " [ftz]", HALF, 53, 42),
    SETP(CMP_FLOAT, BHALF, 90, 78),
    SET(CMP_BITS, I32 | F32, BITS, ALWAYS),
    SET(CMP_SIGNED, I32 | F32, SIGNED, ALWAYS),
    SET(CMP_UNSIGNED, I32 | F32, UNSIGNED, ALWAYS),
    SET(CMP_FLOAT " [ftz]", I32 | F32, F32, ALWAYS),
    SET(CMP_FLOAT, I32 | F32, F64, ALWAYS),
    SET(CMP_BITS, F16, BITS, 53, 42),
    SET(CMP_SIGNED, F16, SIGNED, 53, 42),
    SET(CMP_UNSIGNED, F16, UNSIGNED, 53, 42),
    SET(CMP_FLOAT " [ftz]", F16, F16 | F32, 53, 42),
    SET(CMP_FLOAT, F16, F64, 53, 42),
    SET(CMP_FLOAT " [ftz]", F16X2, F16X2, 53, 42),
    SET(CMP_FLOAT " [ftz]", I16 | I32, F16, 53, 65),
    SET(CMP_FLOAT " [ftz]", I32, F16X2, 53, 65),
    SET(CMP_BITS, BF16, BITS, 90, 78),
    SET(CMP_SIGNED, BF16, SIGNED, 90, 78),
    SET(CMP_UNSIGNED, BF16, UNSIGNED, 90, 78),
    SET(CMP_FLOAT, BF16, F16 | BF16 | F32 | F64, 90, 78),
    SET(CMP_FLOAT, I16 | I32, BF16, 90, 78),
    SET(CMP_FLOAT, BF16X2 | I32, BF16X2, 90, 78),
    {"selp", PTX_OP_SELP, "", SCALAR, 0, {D, A, A, P}, ALWAYS},
    {"slct", PTX_OP_SLCT, "", SCALAR, S32, {D, A, A, S}, ALWAYS},
    {"slct", PTX_OP_SLCT, "[ftz]", SCALAR, F32, {D, A, A, S}, ALWAYS},
    {"testp", PTX_OP_TESTP, "finite|infinite|number|notanumber|normal|subnormal",
     F32 | F64, 0, {ROLE_PRED_D, A}, ALWAYS},

    /* Conversion */
    CVT("[sat]", ANY_INTEGER, ANY_INTEGER, ALWAYS),
    CVT(ROUND " [ftz] [sat]", F32, ANY_INTEGER | F64, ALWAYS),
    CVT(ROUND " [sat]", F16 | F64, ANY_INTEGER, ALWAYS),
    CVT(ROUND_INT " [ftz] [sat]", ANY_INTEGER, F32, ALWAYS),
    CVT(ROUND_INT " [sat]", ANY_INTEGER, F16 | F64, ALWAYS),
    CVT("[" ROUND_INT "] [sat]", F16, F16, ALWAYS),
    CVT("[" ROUND_INT "] [ftz] [sat]", F32, F32, ALWAYS),
    CVT("[" ROUND_INT "] [sat]", F64, F64, ALWAYS),
    CVT("[ftz] [sat]", F32, F16, ALWAYS),
    CVT("[ftz] [sat]", F64, F32, ALWAYS),
    CVT("[sat]", F64, F16, ALWAYS),
    CVT(ROUND " [ftz] [sat]", F16, F32, ALWAYS),
    CVT(ROUND " [sat]", F16, F64, ALWAYS),
    CVT("rn|rz satfinite", F16, F32, 70, 81),
    CVT("rn|rz [relu] [satfinite]", F16 | BF16, F32, 80, 70),
    CVT("rna [satfinite]", TF32, F32, 80, 70),
    CVT("rn|rz [relu]", TF32, F32, 90, 78),
    CVT("", F32, BF16, 80, 71),
    CVT("ftz", F32, BF16, 90, 78),
    CVT("", F64, BF16, 90, 78),
    CVT(ROUND " [ftz]", BF16, F32, 80, 70),
    CVT(ROUND, BF16, ANY_INTEGER | F64, 90, 78),
    CVT("[" ROUND "]", BF16, F16, 90, 78),
    CVT("[" ROUND "]", F16, BF16, 90, 78),
    CVT("[" ROUND_INT "]", BF16, BF16, 90, 78),
    CVT(ROUND_INT, ANY_INTEGER, BF16, 90, 78),
    {"cvt", PTX_OP_CVT, "rn|rz [relu] [satfinite]", F16X2 | BF16X2, F32, {D, S, S}, 80, 70},

    /* Data movement */
    {"mov", PTX_OP_MOV, "", PRED, 0, {D, A}, ALWAYS},
    {"mov", PTX_OP_MOV, VECTOR, SCALAR, 0, {ROLE_MOV_D, ROLE_MOV_A}, ALWAYS},
    {"cvta", PTX_OP_CVTA, "const|global|local|param|" SHARED, U64, 0, {D, ROLE_POINTER}, ALWAYS},
    {"cvta", PTX_OP_CVTA, "to const|global|local|param|" SHARED, U64, 0, {D, A}, ALWAYS},
    {"isspacep", PTX_OP_ISSPACEP, "const|global|local|param|" SHARED, 0, 0, {ROLE_PRED_D, ROLE_POINTER}, ALWAYS},
    {"ld", PTX_OP_LD, "[weak] [const|global|local|param|param::entry|param::func|" SHARED "] [ca|cg|cs|lu|cv]" VECTOR,
     STORABLE, 0, {ROLE_LOADED, AT}, ALWAYS},
    {"ld", PTX_OP_LD, "[weak] [global] [ca|cg|cs|lu|cv|" EVICT "]" PREFETCH VECTOR,
     STORABLE, 0, {ROLE_LOADED, AT}, ALWAYS},
    {"ld", PTX_OP_LD, "global nc [ca|cg|cs|" EVICT "]" PREFETCH VECTOR, STORABLE, 0, {ROLE_LOADED, AT}, 32, 31},
    {"ld", PTX_OP_LD, "volatile " SHARED VECTOR, STORABLE, 0, {ROLE_LOADED, AT}, ALWAYS},
    {"ld", PTX_OP_LD, "volatile [global]" PREFETCH VECTOR, STORABLE, 0, {ROLE_LOADED, AT}, ALWAYS},
    {"ld", PTX_OP_LD, "relaxed|acquire " SCOPE " " SHARED VECTOR, STORABLE, 0, {ROLE_LOADED, AT}, 70, 60},
    {"ld", PTX_OP_LD, "relaxed|acquire " SCOPE " [global] [" EVICT "]" PREFETCH VECTOR,
     STORABLE, 0, {ROLE_LOADED, AT}, 70, 60},
    {"ld", PTX_OP_LD, "[weak|volatile] [global] [nc] [ca|cg|cs|lu|cv|" EVICT "]" PREFETCH " v8", WORDS, 0,
     {ROLE_LOADED, AT}, 100, 88},
    {"ld", PTX_OP_LD, "mmio relaxed sys [global]", STORABLE, 0, {ROLE_LOADED, AT}, 70, 82},
    {"ldu", PTX_OP_LD, "[global]" VECTOR, STORABLE, 0, {ROLE_LOADED, AT}, ALWAYS},
    {"st", PTX_OP_ST, "[weak] [global|local|param|param::func|" SHARED "] [wb|cg|cs|wt]" VECTOR,
     STORABLE, 0, {AT, ROLE_STORED}, ALWAYS},
    {"st", PTX_OP_ST, "[weak] [global] " EVICT VECTOR, STORABLE, 0, {AT, ROLE_STORED}, ALWAYS},
    {"st", PTX_OP_ST, "volatile [global|" SHARED "]" VECTOR, STORABLE, 0, {AT, ROLE_STORED}, ALWAYS},
    {"st", PTX_OP_ST, "relaxed|release " SCOPE " " SHARED VECTOR, STORABLE, 0, {AT, ROLE_STORED}, 70, 60},
    {"st", PTX_OP_ST, "relaxed|release " SCOPE " [global] [" EVICT "]" VECTOR, STORABLE, 0, {AT, ROLE_STORED}, 70, 60},
    {"st", PTX_OP_ST, "[weak|volatile] [global] [wb|cg|cs|wt|" EVICT "] v8", WORDS, 0, {AT, ROLE_STORED}, 100, 88},
    {"st", PTX_OP_ST, "mmio relaxed sys [global]", STORABLE, 0, {AT, ROLE_STORED}, 70, 82},
    {"prefetch", PTX_OP_NOP, "[global|local] L1|L2", 0, 0, {AT}, ALWAYS},
    {"prefetch", PTX_OP_NOP, "[global] L2::evict_last|L2::evict_normal", 0, 0, {AT}, 80, 74},
    {"prefetchu", PTX_OP_NOP, "L1", 0, 0, {AT}, ALWAYS},
    {"tex", PTX_OP_TEX, "1d|2d v4", I32 | F32, S32 | F32, {ROLE_LOADED, ROLE_TEXTURE}, ALWAYS},

    /* Atomics and fences */
    ATOMIC(BOOLEAN, B32 | B64, ALWAYS),
    ATOMIC("add", I32 | U64 | F32, ALWAYS),
    ATOMIC("add", F64, 60, 50),
    ATOMIC("add noftz", F16X2, 60, 62),
    ATOMIC("add noftz", F16, 70, 63),
    ATOMIC("inc|dec", U32, ALWAYS),
    ATOMIC("min|max", I32 | I64, ALWAYS),
    {"atom", PTX_OP_ATOM, "exch" ATOM, B32 | B64, 0, {ROLE_OLD_D, AT, A}, ALWAYS},
    {"atom", PTX_OP_ATOM, "cas" ATOM, B32 | B64, 0, {ROLE_OLD_D, AT, A, A}, ALWAYS},
    {"atom", PTX_OP_ATOM, "cas" ATOM, B16, 0, {ROLE_OLD_D, AT, A, A}, 70, 63},
    {"membar", PTX_OP_FENCE, "cta|gl|sys", 0, 0, {ROLE_END}, ALWAYS},
    {"fence", PTX_OP_FENCE, "[sc|acq_rel|acquire|release] " SCOPE, 0, 0, {ROLE_END}, 70, 60},

    /* Warps and blocks */
    BARRIERS("bar", "[cta]", ALWAYS),
    BARRIERS("barrier", "[cta] [aligned]", 30, 60),
    {"bar", PTX_OP_BAR_WARP, "warp sync", 0, 0, {N}, 30, 60},
    {"activemask", PTX_OP_ACTIVEMASK, "", B32, 0, {D}, 30, 62},
    {"shfl", PTX_OP_SHFL, "sync up|down|bfly|idx", B32, 0, {ROLE_VALID_D, A, A, A, N}, 30, 60},
    {"shfl", PTX_OP_SHFL, "up|down|bfly|idx", B32, 0, {ROLE_VALID_D, A, A, A}, 30, 30},
    {"vote", PTX_OP_VOTE, "sync all|any|uni", PRED, 0, {D, P, N}, 30, 60},
    {"vote", PTX_OP_VOTE, "sync ballot", B32, 0, {D, P, N}, 30, 60},
    {"vote", PTX_OP_VOTE, "all|any|uni", PRED, 0, {D, P}, ALWAYS},
    {"vote", PTX_OP_VOTE, "ballot", B32, 0, {D, P}, ALWAYS},
    {"match", PTX_OP_MATCH, "any sync", B32 | B64, 0, {ROLE_U32_D, A, N}, 70, 60},
    {"match", PTX_OP_MATCH, "all sync", B32 | B64, 0, {ROLE_MASK_D, A, N}, 70, 60},
    {"redux", PTX_OP_REDUX, "sync add|min|max", I32, 0, {D, A, N}, 80, 70},
    {"redux", PTX_OP_REDUX, "sync " BOOLEAN, B32, 0, {D, A, N}, 80, 70},

    /* Tensor cores */
    {"mma", PTX_OP_MMA, "sync aligned row|col row|col [satfinite] [rn]" MMA_SHAPE, SEVERAL_TYPES, 0, {F, F, F, F}, 70, 64},
    {"wmma", PTX_OP_MMA, "mma sync aligned row|col row|col [satfinite] [rn]" WMMA_SHAPE,
     SEVERAL_TYPES, 0, {F, F, F, F}, 70, 63},
    WMMA_MOVE(PTX_OP_WMMA_LOAD, "load a|b|c", F16 | BF16 | TF32 | F32 | F64 | S8 | U8 | S32, F, AT),
    WMMA_MOVE(PTX_OP_WMMA_STORE, "store d", F16 | F32 | F64 | S32, AT, F),
    {"ldmatrix", PTX_OP_LDMATRIX, ROWS, B16, 0, {F, AT}, 75, 65},
    {"stmatrix", PTX_OP_STMATRIX, ROWS, B16, 0, {AT, F}, 90, 78},
    {"movmatrix", PTX_OP_MOVMATRIX, "sync aligned m8n8 trans", B16, 0, {ROLE_U32_D, N}, 75, 78},

    /* Asynchronous copies */
    {"cp", PTX_OP_CP_ASYNC, COPY, 0, 0, {AT, ROLE_COPIED, ROLE_CONSTANT}, 80, 70},
    {"cp", PTX_OP_CP_ASYNC, COPY, 0, 0, {AT, ROLE_COPIED, ROLE_CONSTANT, ROLE_COUNT}, 80, 70},
    {"cp", PTX_OP_RED, "async mbarrier arrive [noinc] [" SHARED "]", B64, 0, {AT}, 80, 70},
    {"cp", PTX_OP_CP_COMMIT, "async commit_group", 0, 0, {ROLE_END}, 80, 70},
    {"cp", PTX_OP_CP_WAIT, "async wait_group", 0, 0, {ROLE_CONSTANT}, 80, 70},
    {"cp", PTX_OP_CP_WAIT, "async wait_all", 0, 0, {ROLE_END}, 80, 70},

    /* Barriers in shared memory */
    {"mbarrier", PTX_OP_ST, "init [" SHARED "]", B64, 0, {AT, N}, 80, 70},
    {"mbarrier", PTX_OP_NOP, "inval [" SHARED "]", B64, 0, {AT}, 80, 70},
    {"mbarrier", PTX_OP_ATOM, ARRIVAL, B64, 0, {ROLE_OLD_D, AT}, 80, 70},
    {"mbarrier", PTX_OP_ATOM, ARRIVAL, B64, 0, {ROLE_OLD_D, AT, N}, 80, 70},
    PHASE_TEST("test_wait|try_wait", A),
    PHASE_TEST("test_wait|try_wait parity", N),
    PHASE_TEST("try_wait", A, N),
    PHASE_TEST("try_wait parity", N, N),

    /* Control */
    {"bra", PTX_OP_BRA, "[uni]", 0, 0, {ROLE_LABEL}, ALWAYS},
    {"brx", PTX_OP_BRX, "idx [uni]", 0, 0, {N, ROLE_TARGETS}, 30, 60},
    {"call", PTX_OP_CALL, "[uni]", 0, 0, {ROLE_CALL}, ALWAYS},
    {"ret", PTX_OP_RET, "[uni]", 0, 0, {ROLE_END}, ALWAYS},
    {"exit", PTX_OP_EXIT, "", 0, 0, {ROLE_END}, ALWAYS},
    {"trap", PTX_OP_TRAP, "", 0, 0, {ROLE_END}, ALWAYS},
    {"brkpt", PTX_OP_TRAP, "", 0, 0, {ROLE_END}, ALWAYS},
    {"nanosleep", PTX_OP_NANOSLEEP, "", U32, 0, {A}, 70, 62},
    {"pmevent", PTX_OP_NOP, "[mask]", 0, 0, {ROLE_CONSTANT}, ALWAYS},
};
// clang-format on

const size_t ptx_form_count = COUNT_OF(ptx_forms);
