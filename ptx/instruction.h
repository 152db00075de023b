/* One PTX instruction as the reader hands it on: validated, with every name resolved and every modifier decoded. */
#ifndef MINICU_PTX_INSTRUCTION_H
#define MINICU_PTX_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct PtxVariable PtxVariable;
typedef struct PtxFunction PtxFunction;
typedef struct PtxProduct PtxProduct;

/* A place in the PTX text. Lines and columns count from 1; columns, `offset` and `length` count bytes. */
typedef struct {
    uint32_t line, column;
    uint32_t offset, length;
} PtxSpan;

/* A place in the source that the PTX was compiled from, as a `.loc` gives it. */
typedef struct PtxLocation {
    const char *file;
    uint32_t line, column;                // 0 where the compiler did not know
    const struct PtxLocation *inlined_at; // the call that this code was inlined into, or NULL
} PtxLocation;

typedef enum {
    PTX_TYPE_NONE,
    PTX_PRED,
    PTX_B8,
    PTX_B16,
    PTX_B32,
    PTX_B64,
    PTX_U8,
    PTX_U16,
    PTX_U32,
    PTX_U64,
    PTX_S8,
    PTX_S16,
    PTX_S32,
    PTX_S64,
    PTX_F16,
    PTX_F16X2,
    PTX_F32,
    PTX_F64,
    PTX_BF16,
    PTX_BF16X2,
    PTX_TF32,
    PTX_U16X2,
    PTX_S16X2, // only in value instructions
    PTX_B128,  // only in declarations, or in unsupported instructions
    PTX_TYPE_COUNT
} PtxType;

/* The size in bytes; 1 for a predicate. */
unsigned ptx_type_size(PtxType type);
bool ptx_type_is_signed(PtxType type);   // .s8 to .s64
bool ptx_type_is_float(PtxType type);    // packed ones too
const char *ptx_type_name(PtxType type); // without the dot

typedef enum {
    PTX_SPACE_GENERIC, // no space was written
    PTX_SPACE_GLOBAL,
    PTX_SPACE_SHARED,
    PTX_SPACE_CONST,
    PTX_SPACE_LOCAL,
    PTX_SPACE_PARAM,
    PTX_SPACE_REG // only in declarations
} PtxSpace;

const char *ptx_space_name(PtxSpace space);

/* Operands stand in the order in which they are written. The comments give it where the ISA has several forms. */
typedef enum {
    /* Value instructions: they read registers and immediates, write operand 0, and do nothing else. */
    PTX_OP_ABS,
    PTX_OP_ADD,
    PTX_OP_ADDC,
    PTX_OP_AND,
    PTX_OP_BFE,
    PTX_OP_BFI,
    PTX_OP_BFIND,
    PTX_OP_BMSK,
    PTX_OP_BREV,
    PTX_OP_CLZ,
    PTX_OP_CNOT,
    PTX_OP_COPYSIGN,
    PTX_OP_COS,
    PTX_OP_CVT,
    PTX_OP_DIV,
    PTX_OP_DP2A,
    PTX_OP_DP4A,
    PTX_OP_EX2,
    PTX_OP_FMA,
    PTX_OP_FNS,
    PTX_OP_LG2,
    PTX_OP_LOP3,
    PTX_OP_MAD,
    PTX_OP_MAD24,
    PTX_OP_MADC,
    PTX_OP_MAX,
    PTX_OP_MIN,
    PTX_OP_MUL,
    PTX_OP_MUL24,
    PTX_OP_NEG,
    PTX_OP_NOT,
    PTX_OP_OR,
    PTX_OP_POPC,
    PTX_OP_PRMT,
    PTX_OP_RCP,
    PTX_OP_REM,
    PTX_OP_RSQRT,
    PTX_OP_SAD,
    PTX_OP_SELP,
    PTX_OP_SET,
    PTX_OP_SETP,
    PTX_OP_SHF,
    PTX_OP_SHL,
    PTX_OP_SHR,
    PTX_OP_SIN,
    PTX_OP_SLCT,
    PTX_OP_SQRT,
    PTX_OP_SUB,
    PTX_OP_SUBC,
    PTX_OP_SZEXT,
    PTX_OP_TANH,
    PTX_OP_TESTP,
    PTX_OP_XOR,

    /* Data movement. */
    PTX_OP_MOV,      // d, a: `a` may be a special register, a variable or a function; with vectors it packs or unpacks
    PTX_OP_CVTA,     // d, a: from `space` to generic, or back with PTX_FLAG_TO; `a` may be a variable
    PTX_OP_ISSPACEP, // p, a
    PTX_OP_LD,       // d, [a]; `ldu` too
    PTX_OP_ST,       // [a], b
    PTX_OP_ATOM,     // d, [a], b and, for cas, c; d may be a sink
    PTX_OP_RED,      // [a], b
    PTX_OP_TEX,      // d, [texture, {coordinates}]: d is a vector of 4 of `type`, coordinates are of `source_type`

    /* Warps and blocks. */
    PTX_OP_ACTIVEMASK,
    PTX_OP_SHFL,     // d or d|p, a, b, c and, with PTX_FLAG_SYNC, the member mask
    PTX_OP_VOTE,     // d, {!}a and, with PTX_FLAG_SYNC, the member mask
    PTX_OP_MATCH,    // d or d|p, a, member mask
    PTX_OP_REDUX,    // d, a, member mask
    PTX_OP_BAR,      // `barrier` too. SYNC: a {, count}; ARRIVE: a, count; REDUCE: d, a {, count}, {!}c
    PTX_OP_BAR_WARP, // bar.warp.sync: the member mask
    PTX_OP_FENCE,    // `membar` too

    /* Tensor cores: all of a warp's lanes execute these together. A fragment is always a vector. See matrix.h. */
    PTX_OP_MMA,        // d, a, b, c; `wmma.mma` too
    PTX_OP_WMMA_LOAD,  // fragment, [p] {, stride}
    PTX_OP_WMMA_STORE, // [p], fragment {, stride}
    PTX_OP_LDMATRIX,   // fragment, [p]: `vector` matrices of 8 by 8, a register for each
    PTX_OP_STMATRIX,   // [p], fragment
    PTX_OP_MOVMATRIX,  // d, a

    /* Asynchronous copies. */
    PTX_OP_CP_ASYNC,  // [shared], [global], size {, how many of those bytes to read, or a predicate for none}
    PTX_OP_CP_COMMIT, // cp.async.commit_group
    PTX_OP_CP_WAIT,   // cp.async.wait_group, with the number of groups that may stay; or wait_all, with no operand

    /* Control. */
    PTX_OP_BRA,  // label
    PTX_OP_BRX,  // index, list of labels
    PTX_OP_CALL, // always three: the list of results, a function or a register, the list of arguments
    PTX_OP_RET,
    PTX_OP_EXIT,
    PTX_OP_TRAP,        // `brkpt` too
    PTX_OP_NANOSLEEP,   // t
    PTX_OP_NOP,         // hints with no effect on results: prefetch, pmevent, ...
    PTX_OP_UNSUPPORTED, // no operands; its function's `unsupported` is set
    PTX_OP_COUNT
} PtxOpcode;

/* `case PTX_ANY_VALUE_OPCODE:` stands for all the value instructions, and `case PTX_ANY_OTHER_OPCODE:` for the rest. A
 * switch over one half thus needs no `default`, and the C compiler points at each that a new opcode is missing from. */
// clang-format off
#define PTX_ANY_VALUE_OPCODE \
    PTX_OP_ABS: case PTX_OP_ADD: case PTX_OP_ADDC: case PTX_OP_AND: case PTX_OP_BFE: case PTX_OP_BFI: \
    case PTX_OP_BFIND: case PTX_OP_BMSK: case PTX_OP_BREV: case PTX_OP_CLZ: case PTX_OP_CNOT: \
    case PTX_OP_COPYSIGN: case PTX_OP_COS: case PTX_OP_CVT: case PTX_OP_DIV: case PTX_OP_DP2A: case PTX_OP_DP4A: \
    case PTX_OP_EX2: case PTX_OP_FMA: case PTX_OP_FNS: case PTX_OP_LG2: case PTX_OP_LOP3: case PTX_OP_MAD: \
    case PTX_OP_MAD24: case PTX_OP_MADC: case PTX_OP_MAX: case PTX_OP_MIN: case PTX_OP_MUL: case PTX_OP_MUL24: \
    case PTX_OP_NEG: case PTX_OP_NOT: case PTX_OP_OR: case PTX_OP_POPC: case PTX_OP_PRMT: case PTX_OP_RCP: \
    case PTX_OP_REM: case PTX_OP_RSQRT: case PTX_OP_SAD: case PTX_OP_SELP: case PTX_OP_SET: case PTX_OP_SETP: \
    case PTX_OP_SHF: case PTX_OP_SHL: case PTX_OP_SHR: case PTX_OP_SIN: case PTX_OP_SLCT: case PTX_OP_SQRT: \
    case PTX_OP_SUB: case PTX_OP_SUBC: case PTX_OP_SZEXT: case PTX_OP_TANH: case PTX_OP_TESTP: case PTX_OP_XOR
#define PTX_ANY_MATRIX_OPCODE \
    PTX_OP_MMA: case PTX_OP_WMMA_LOAD: case PTX_OP_WMMA_STORE: case PTX_OP_LDMATRIX: case PTX_OP_STMATRIX: \
    case PTX_OP_MOVMATRIX
#define PTX_ANY_ASYNC_OPCODE PTX_OP_CP_ASYNC: case PTX_OP_CP_COMMIT: case PTX_OP_CP_WAIT
#define PTX_ANY_OTHER_OPCODE \
    PTX_OP_MOV: case PTX_OP_CVTA: case PTX_OP_ISSPACEP: case PTX_OP_LD: case PTX_OP_ST: case PTX_OP_ATOM: \
    case PTX_OP_RED: case PTX_OP_TEX: case PTX_OP_ACTIVEMASK: case PTX_OP_SHFL: case PTX_OP_VOTE: \
    case PTX_OP_MATCH: case PTX_OP_REDUX: case PTX_OP_BAR: case PTX_OP_BAR_WARP: case PTX_OP_FENCE: \
    case PTX_OP_BRA: case PTX_OP_BRX: case PTX_OP_CALL: case PTX_OP_RET: case PTX_OP_EXIT: case PTX_OP_TRAP: \
    case PTX_OP_NANOSLEEP: case PTX_OP_NOP: case PTX_OP_UNSUPPORTED: case PTX_OP_COUNT: \
    case PTX_ANY_MATRIX_OPCODE: case PTX_ANY_ASYNC_OPCODE
// clang-format on

static inline bool ptx_is_value_opcode(PtxOpcode opcode) {
    return opcode <= PTX_OP_XOR;
}

static inline bool ptx_is_atomic_opcode(PtxOpcode opcode) {
    return opcode == PTX_OP_ATOM || opcode == PTX_OP_RED;
}

static inline bool ptx_is_matrix_opcode(PtxOpcode opcode) {
    return opcode >= PTX_OP_MMA && opcode <= PTX_OP_MOVMATRIX;
}

typedef enum {
    PTX_ROUND_NONE,
    PTX_ROUND_RN,
    PTX_ROUND_RZ,
    PTX_ROUND_RM,
    PTX_ROUND_RP,
    PTX_ROUND_RNA,
    PTX_ROUND_RNI,
    PTX_ROUND_RZI,
    PTX_ROUND_RMI,
    PTX_ROUND_RPI
} PtxRounding;

/* The unsigned spellings lo, ls, hi and hs arrive as LT, LE, GT and GE. */
typedef enum {
    PTX_CMP_NONE,
    PTX_CMP_EQ,
    PTX_CMP_NE,
    PTX_CMP_LT,
    PTX_CMP_LE,
    PTX_CMP_GT,
    PTX_CMP_GE,
    PTX_CMP_EQU,
    PTX_CMP_NEU,
    PTX_CMP_LTU,
    PTX_CMP_LEU,
    PTX_CMP_GTU,
    PTX_CMP_GEU,
    PTX_CMP_NUM,
    PTX_CMP_NAN
} PtxCompare;

/* How atom, red, redux and bar.red combine values, and how set and setp combine their last predicate. */
typedef enum {
    PTX_COMBINE_NONE,
    PTX_COMBINE_AND,
    PTX_COMBINE_OR,
    PTX_COMBINE_XOR,
    PTX_COMBINE_ADD,
    PTX_COMBINE_MIN,
    PTX_COMBINE_MAX,
    PTX_COMBINE_INC,
    PTX_COMBINE_DEC,
    PTX_COMBINE_EXCH,
    PTX_COMBINE_CAS,
    PTX_COMBINE_POPC,
    /* To the rest of minicu, `mbarrier` is a 64-bit `st` that sets it up, and atomics of these kinds. */
    PTX_COMBINE_ARRIVE,
    PTX_COMBINE_DROP,
    PTX_COMBINE_TEST // changes nothing, and its result is a predicate
} PtxCombine;

/* The variant of an opcode that has several. */
typedef enum {
    PTX_MODE_NONE,
    PTX_MODE_LO,
    PTX_MODE_HI,
    PTX_MODE_WIDE, // mul, mad and their kin; dp2a
    PTX_MODE_LEFT,
    PTX_MODE_RIGHT, // shf
    PTX_MODE_UP,
    PTX_MODE_DOWN,
    PTX_MODE_BFLY,
    PTX_MODE_IDX, // shfl
    PTX_MODE_ALL,
    PTX_MODE_ANY,
    PTX_MODE_UNI,
    PTX_MODE_BALLOT, // vote; match has the first two
    PTX_MODE_SYNC,
    PTX_MODE_ARRIVE,
    PTX_MODE_REDUCE, // bar
    PTX_MODE_1D,
    PTX_MODE_2D, // tex
    PTX_MODE_F4E,
    PTX_MODE_B4E,
    PTX_MODE_RC8,
    PTX_MODE_ECL,
    PTX_MODE_ECR,
    PTX_MODE_RC16, // prmt
    PTX_MODE_FINITE,
    PTX_MODE_INFINITE,
    PTX_MODE_NUMBER,
    PTX_MODE_NOTANUMBER,
    PTX_MODE_NORMAL,
    PTX_MODE_SUBNORMAL // testp
} PtxMode;

/* Memory ordering. NONE is the opcode's default: weak for ld and st, relaxed for atom and red, acq_rel for fence.
 * `membar` arrives as SC. */
typedef enum {
    PTX_ORDER_NONE,
    PTX_ORDER_VOLATILE,
    PTX_ORDER_RELAXED,
    PTX_ORDER_ACQUIRE,
    PTX_ORDER_RELEASE,
    PTX_ORDER_ACQ_REL,
    PTX_ORDER_SC
} PtxOrder;

/* NONE on an atomic means the GPU. With no clusters, a cluster is one block and arrives as CTA. */
typedef enum { PTX_SCOPE_NONE, PTX_SCOPE_CTA, PTX_SCOPE_GPU, PTX_SCOPE_SYS } PtxScope;

/* Modifiers that are either there or not. Cache hints are checked and dropped. */
typedef enum {
    PTX_FLAG_FTZ = 1 << 0,
    PTX_FLAG_SAT = 1 << 1,
    PTX_FLAG_APPROX = 1 << 2,
    PTX_FLAG_FULL = 1 << 3,
    PTX_FLAG_CC = 1 << 4, // writes the carry flag
    PTX_FLAG_NAN = 1 << 5,
    PTX_FLAG_XORSIGN = 1 << 6,
    PTX_FLAG_ABS = 1 << 7,
    PTX_FLAG_RELU = 1 << 8,
    PTX_FLAG_SATFINITE = 1 << 9,
    PTX_FLAG_SHIFTAMT = 1 << 10,
    PTX_FLAG_CLAMP = 1 << 11, // as opposed to .wrap
    PTX_FLAG_TO = 1 << 12,
    PTX_FLAG_NC = 1 << 13,
    PTX_FLAG_SYNC = 1 << 14,    // shfl, vote, match, redux
    PTX_FLAG_ALIGNED = 1 << 15, // `bar`, or `barrier.aligned`: the whole warp must execute the same instruction
    PTX_FLAG_UNI = 1 << 16,     // bra, brx, call, ret
    PTX_FLAG_TRANSPOSE = 1 << 17,
    PTX_FLAG_PARITY = 1 << 18,      // a test of an mbarrier names a phase by that, and not by what an arrival gave
    PTX_FLAG_AFTER_COPIES = 1 << 19 // cp.async.mbarrier.arrive: it waits for the thread's copies
} PtxFlag;

typedef enum {
    PTX_SREG_TID_X,
    PTX_SREG_TID_Y,
    PTX_SREG_TID_Z,
    PTX_SREG_NTID_X,
    PTX_SREG_NTID_Y,
    PTX_SREG_NTID_Z,
    PTX_SREG_CTAID_X,
    PTX_SREG_CTAID_Y,
    PTX_SREG_CTAID_Z,
    PTX_SREG_NCTAID_X,
    PTX_SREG_NCTAID_Y,
    PTX_SREG_NCTAID_Z,
    PTX_SREG_LANEID,
    PTX_SREG_WARPID,
    PTX_SREG_NWARPID,
    PTX_SREG_SMID,
    PTX_SREG_NSMID,
    PTX_SREG_GRIDID,
    PTX_SREG_LANEMASK_EQ,
    PTX_SREG_LANEMASK_LE,
    PTX_SREG_LANEMASK_LT,
    PTX_SREG_LANEMASK_GE,
    PTX_SREG_LANEMASK_GT,
    PTX_SREG_CLOCK,
    PTX_SREG_CLOCK_HI,
    PTX_SREG_CLOCK64,
    PTX_SREG_GLOBALTIMER,
    PTX_SREG_GLOBALTIMER_LO,
    PTX_SREG_GLOBALTIMER_HI,
    PTX_SREG_TOTAL_SMEM_SIZE,
    PTX_SREG_DYNAMIC_SMEM_SIZE,
    PTX_SREG_ENVREG1, // the high and the low half of an address that the driver gives a cooperative launch
    PTX_SREG_ENVREG2
} PtxSpecial;

typedef enum {
    PTX_OPERAND_REGISTER,  // `reg`; a predicate may be `negated`
    PTX_OPERAND_IMMEDIATE, // `bits`: the value as a `type`, zero-extended; a predicate is 0 or 1
    PTX_OPERAND_SPECIAL,   // `special`: only as the source of mov and of an integer cvt
    PTX_OPERAND_VARIABLE,  // the address of `variable` in its own space, plus `offset`; in a call, a .param variable
    PTX_OPERAND_FUNCTION,  // `function`: the callee, or in a mov its address
    PTX_OPERAND_LABEL,     // `target`: an index into the function's instructions
    PTX_OPERAND_SINK,      // `_`: a result that is thrown away
    PTX_OPERAND_ADDRESS,   // [elements[0] + offset]: a register of any width, a variable or an immediate. For tex,
                           // elements[1] is the vector of coordinates, even if there is only one.
    PTX_OPERAND_VECTOR,    // {elements}. A `.reg .v4` arrives as a vector of four plain registers.
    PTX_OPERAND_PAIR,      // elements[0]|elements[1]
    PTX_OPERAND_LIST       // (elements): a call's results or arguments, or the labels of a brx.idx
} PtxOperandKind;

typedef struct PtxOperand {
    PtxOperandKind kind;
    /* The type as which the instruction reads or writes the operand; a vector has its elements' type. In ld, st and cvt
     * the register may be wider: a source is then truncated, and a result extended according to this type's sign. */
    PtxType type;
    bool negated;
    uint32_t count; // of `elements`
    union {
        uint32_t reg; // an index into the function's registers
        uint64_t bits;
        PtxSpecial special;
        const PtxVariable *variable;
        const PtxFunction *function;
        uint32_t target;
        const struct PtxOperand *elements;
    };
    int64_t offset;
} PtxOperand;

/* What a compiler's comment says of the source at a point of the code. See mark.c. */
typedef enum {
    PTX_MARK_STEP,   // a statement starts
    PTX_MARK_SET,    // NAME = VALUE
    PTX_MARK_CALL,   // a function starts, perhaps inlined; its name
    PTX_MARK_RETURN, // and ends
    PTX_MARK_LIVE,   // the address of a local variable whose function starts
    PTX_MARK_DEAD,   // or ends
    PTX_MARK_UNSET,  // the name of a variable that has no initializer, and the register that stands for its garbage
    PTX_MARK_BLOCK,  // the next atomic is only for its block; it arrives as that atomic's scope
} PtxMarkKind;

enum { PTX_MAX_MARK_OPERANDS = 5 };

typedef struct PtxMark {
    PtxMarkKind kind;
    const char *text; // in which each `{TYPE REGISTER}` stands for the next operand
} PtxMark;

typedef struct PtxInstruction {
    PtxOpcode opcode;
    PtxType type;        // the first type suffix
    PtxType source_type; // the second: cvt, set, slct, tex, dp2a, dp4a
    PtxMode mode;
    PtxRounding rounding;
    PtxCompare compare;
    PtxCombine combine;
    PtxSpace space;
    PtxOrder order;
    PtxScope scope;
    uint32_t flags;      // PtxFlag
    uint32_t vector;     // 1, or 2 or 4 for .v2 and .v4
    bool is_kept_rolled; // it follows `.pragma "nounroll"`, at the head of a loop

    const PtxProduct *product; // of `mma` and `wmma`; else NULL

    const PtxOperand *guard; // @p or @!p, or NULL
    const PtxOperand *operands;
    uint32_t operand_count;

    const char *name;            // as written, such as "ld.global.f32"
    PtxSpan span;                // of the name
    const PtxLocation *location; // from the last .loc in the function, or NULL
    const PtxMark *mark;         // of a PTX_OP_NOP, or NULL
} PtxInstruction;

static inline bool ptx_may_be_global(const PtxInstruction *instruction) {
    return instruction->space == PTX_SPACE_GLOBAL || instruction->space == PTX_SPACE_GENERIC;
}

/* The [address] of an access, or NULL. */
static inline const PtxOperand *ptx_address_operand(const PtxInstruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == PTX_OPERAND_ADDRESS)
            return &instruction->operands[i];
    return NULL;
}

/* Whether the instruction writes its first operand, if it has one. */
bool ptx_has_result(const PtxInstruction *instruction);

#endif
