/* What the decoder asks of ops/: the handler for an instruction that only computes registers from registers.
 *
 * The handler's operands are the instruction's, flattened in the order written: each result (`p|q` and `{a, b}` count
 * as two, and `_` gets a spare row), then the carry if it is written; each source, then the carry if it is read. The
 * carry is a 32-bit row of 0 or 1. An operand has a 64-bit row exactly if the instruction takes it as a 64-bit type:
 * the decoder converts where the register is wider than that, and it negates a source written `!p`. A `cvt` to an 8- or
 * 16-bit integer extends its result to 32 bits, by the sign of the result's type. */
#ifndef MINICU_SIMULATOR_CPU_VALUE_H
#define MINICU_SIMULATOR_CPU_VALUE_H

#include <stdbool.h>

#include "simulator/cpu/gang/code.h"

struct PtxInstruction;

typedef struct {
    CpuHandler *run;    /* NULL if the CPU device lacks this form */
    GangHandler *sweep; /* the same for a gang, or NULL */
    uint32_t detail;    /* becomes CpuInstruction.detail */
    bool reads_carry;
    bool writes_carry;
} CpuValueOp;

/* Not asked about a `mov` between scalars, `cvta` or `isspacep`, which the decoder handles itself. */
typedef CpuValueOp CpuValueSelector(const struct PtxInstruction *instruction);
CpuValueSelector cpu_select_value_portable, cpu_select_value_avx2, cpu_select_value_avx512;

#endif
