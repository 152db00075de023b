/* The scalar path: one handler for every value instruction that has no fast one. It takes the lanes one at a time and
 * reads the modifiers as it goes, so it is slow, but it is also the plainest statement of what each instruction does.
 */
#ifndef MINICU_SIMULATOR_CPU_OPS_SCALAR_H
#define MINICU_SIMULATOR_CPU_OPS_SCALAR_H

#include "ptx/instruction.h"
#include "simulator/cpu/handler.h"
#include "simulator/cpu/ops/bits.h"

CpuHandler cpu_run_scalar;

static inline bool cpu_reads_carry(const PtxInstruction *in) {
    return in->opcode == PTX_OP_ADDC || in->opcode == PTX_OP_SUBC || in->opcode == PTX_OP_MADC;
}

static inline bool cpu_writes_carry(const PtxInstruction *in) {
    return in->flags & PTX_FLAG_CC;
}

/* One lane's operands. Each source is extended to 64 bits as its type says. */
typedef struct {
    uint64_t a, b, c, d;
    uint64_t second; // setp's second result
    bool carry;      // going in, and coming out
} Lane;

/* Each gives the instruction's first result for one lane. */
typedef uint64_t Evaluator(const PtxInstruction *in, Lane *lane);
Evaluator cpu_evaluate_integer, cpu_evaluate_float, cpu_evaluate_cvt, cpu_evaluate_comparison;

static inline uint64_t low_bits(uint64_t value, uint64_t count) {
    return count >= 64 ? value : value & ~(UINT64_MAX << count);
}

/* `count` is from 1 to 64. */
static inline uint64_t sign_extend(uint64_t value, uint64_t count) {
    return (uint64_t)((int64_t)(value << (64 - count)) >> (64 - count));
}

static inline uint64_t extend_as(PtxType type, uint64_t value) {
    unsigned width = 8 * ptx_type_size(type);
    return ptx_type_is_signed(type) ? sign_extend(value, width) : low_bits(value, width);
}

/* The type of one half of a packed type; any other type is itself. */
PtxType cpu_element_type(PtxType type);

/* scalar_real.c. A double holds every value of every floating-point type. */

/* The value of the low `bits` as a `type`, after .ftz if the instruction has it and it applies to that type. */
double cpu_read_real(const PtxInstruction *in, PtxType type, uint64_t bits);

/* The bits of `value` as a `type`: rounded, flushed and clamped as the instruction says. */
uint64_t cpu_write_real(const PtxInstruction *in, PtxType type, double value);

#endif
