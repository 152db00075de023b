/* What each floating-point instruction gives for one lane (PTX ISA, "Floating-Point Instructions" and "Half Precision
 * Floating-Point Instructions").
 *
 * Every type is computed as a double, with the host in the instruction's rounding mode, and then rounded again. That
 * is as good as rounding once: two roundings in one direction agree with one, and to nearest a double has digits enough
 * for everything but a fused multiply-add. */
#include "simulator/cpu/ops/scalar.h"

#include "support/base.h"

#include <math.h>

static double fuse(const PtxInstruction *in, double a, double b, double c) {
    return in->type == PTX_F64 || in->rounding != PTX_ROUND_RN ? fma(a, b, c) : add_to_odd(a * b, c);
}

static double extremum(const PtxInstruction *in, double a, double b) {
    if (isnan(a) || isnan(b))
        return in->flags & PTX_FLAG_NAN ? NAN : isnan(a) ? b : a;
    bool is_less = a < b || (a == b && signbit(a));
    return is_less == (in->opcode == PTX_OP_MIN) ? a : b;
}

static double evaluate(const PtxInstruction *in, double a, double b, double c) {
    // clang-format off
    switch (in->opcode) {
    case PTX_OP_ADD: return a + b;
    case PTX_OP_SUB: return a - b;
    case PTX_OP_MUL: return a * b;
    case PTX_OP_FMA: return fuse(in, a, b, c);
    case PTX_OP_DIV: return a / b;
    case PTX_OP_RCP: return 1 / a;
    case PTX_OP_SQRT: return sqrt(a);
    case PTX_OP_ABS: return fabs(a);
    case PTX_OP_NEG: return -a;
    case PTX_OP_MIN:
    case PTX_OP_MAX:
        if (in->flags & PTX_FLAG_XORSIGN)
            return copysign(extremum(in, fabs(a), fabs(b)), !signbit(a) == !signbit(b) ? 1 : -1);
        if (in->flags & PTX_FLAG_ABS) // with no .xorsign, only the form with three values has it
            return extremum(in, extremum(in, fabs(a), fabs(b)), fabs(c));
        return in->operand_count > 3 ? extremum(in, extremum(in, a, b), c) : extremum(in, a, b);
    case PTX_OP_EX2: return exp2(a);
    case PTX_OP_TANH: return tanh(a);
    case PTX_OP_ADDC: case PTX_OP_AND: case PTX_OP_BFE: case PTX_OP_BFI: case PTX_OP_BFIND: case PTX_OP_BMSK:
    case PTX_OP_BREV: case PTX_OP_CLZ: case PTX_OP_CNOT: case PTX_OP_COPYSIGN: case PTX_OP_COS: case PTX_OP_CVT:
    case PTX_OP_DP2A: case PTX_OP_DP4A: case PTX_OP_FNS: case PTX_OP_LG2: case PTX_OP_LOP3: case PTX_OP_MAD:
    case PTX_OP_MAD24: case PTX_OP_MADC: case PTX_OP_MUL24: case PTX_OP_NOT: case PTX_OP_OR: case PTX_OP_POPC:
    case PTX_OP_PRMT: case PTX_OP_REM: case PTX_OP_RSQRT: case PTX_OP_SAD: case PTX_OP_SELP: case PTX_OP_SET:
    case PTX_OP_SETP: case PTX_OP_SHF: case PTX_OP_SHL: case PTX_OP_SHR: case PTX_OP_SIN: case PTX_OP_SLCT:
    case PTX_OP_SUBC: case PTX_OP_SZEXT: case PTX_OP_TESTP: case PTX_OP_XOR: case PTX_ANY_OTHER_OPCODE:
        break; // copysign and the other .approx forms always have a fast handler
    }
    // clang-format on
    UNREACHABLE();
}

static uint64_t evaluate_element(const PtxInstruction *in, PtxType type, const Lane *lane, unsigned shift) {
    double a = cpu_read_real(in, type, lane->a >> shift), b = cpu_read_real(in, type, lane->b >> shift);
    double c = cpu_read_real(in, type, lane->c >> shift);
    return cpu_write_real(in, type, evaluate(in, a, b, c)) << shift;
}

uint64_t cpu_evaluate_float(const PtxInstruction *in, Lane *lane) {
    PtxType type = cpu_element_type(in->type);
    uint64_t low = evaluate_element(in, type, lane, 0);
    return type == in->type ? low : low | evaluate_element(in, type, lane, 16);
}
