/* The fast handlers: one for each common form of an instruction, with a lane loop that becomes vector code. Each file
 * lists its own in a table. A form that no table has takes the scalar path (scalar.h), which knows them all. */
#ifndef MINICU_SIMULATOR_CPU_OPS_FAST_H
#define MINICU_SIMULATOR_CPU_OPS_FAST_H

#include "ptx/instruction.h"
#include "simulator/cpu/ops/bits.h"
#include "simulator/cpu/ops/lanewise.h"

/* Sets of types. */
// clang-format off
enum {
    PRED = 1 << PTX_PRED,
    B16 = 1 << PTX_B16, B32 = 1 << PTX_B32, B64 = 1 << PTX_B64,
    U8 = 1 << PTX_U8, U16 = 1 << PTX_U16, U32 = 1 << PTX_U32, U64 = 1 << PTX_U64,
    S8 = 1 << PTX_S8, S16 = 1 << PTX_S16, S32 = 1 << PTX_S32, S64 = 1 << PTX_S64,
    F16 = 1 << PTX_F16, F16X2 = 1 << PTX_F16X2, F32 = 1 << PTX_F32, F64 = 1 << PTX_F64,
    I16 = B16 | U16 | S16, I32 = B32 | U32 | S32, I64 = B64 | U64 | S64,
    FTZ = PTX_FLAG_FTZ, APPROX = PTX_FLAG_APPROX,
};
// clang-format on

/* An instruction takes the first row that it matches in every field. */
typedef struct {
    CpuHandler *run;    // NULL ends a table
    GangHandler *sweep; // or NULL
    PtxOpcode opcode;
    uint32_t types;
    uint32_t source_types; // 0 where there is no second type
    uint16_t flags;
    uint16_t ignored_flags; // those that cannot change the result
    uint8_t mode, compare;
    uint8_t rounding; // PTX_ROUND_NONE stands for .rn too
} FastForm;

/* How a row begins: `{FAST(add_f32_ftz, ADD, F32), .flags = FTZ}`. */
#define FAST(handler, op, type_set) .run = handler, .sweep = handler##_sweep, .opcode = PTX_OP_##op, .types = type_set

extern const FastForm CPU_VARIANT(cpu_integer_forms)[];
extern const FastForm CPU_VARIANT(cpu_float_forms)[];
extern const FastForm CPU_VARIANT(cpu_compare_forms)[];
extern const FastForm CPU_VARIANT(cpu_convert_forms)[];
extern const FastForm CPU_VARIANT(cpu_approximate_forms)[];
extern const FastForm CPU_VARIANT(cpu_half_forms)[];

/* Shorthands for handlers whose result and sources all have one type. */
#define UNARY(name, Lane, expression) CPU_UNARY(name, Lane, Lane, expression)
#define BINARY(name, Lane, expression) CPU_BINARY(name, Lane, Lane, Lane, expression)
#define TERNARY(name, Lane, expression) CPU_TERNARY(name, Lane, Lane, Lane, Lane, expression)

#endif
