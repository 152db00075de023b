/* Choosing the handler of a value instruction: a fast one if there is one, and else the scalar one. */
#include "simulator/cpu/ops/fast.h"
#include "simulator/cpu/ops/scalar.h"
#include "simulator/cpu/value.h"
#include "support/base.h"

static bool matches(const FastForm *form, const PtxInstruction *in) {
    PtxRounding rounding = in->rounding == PTX_ROUND_RN ? PTX_ROUND_NONE : in->rounding;
    return form->opcode == in->opcode && form->types >> in->type & 1 &&
           (!in->source_type || form->source_types >> in->source_type & 1) && form->mode == in->mode &&
           form->compare == in->compare && form->rounding == rounding &&
           form->flags == (in->flags & ~(uint32_t)form->ignored_flags);
}

static const FastForm *find_fast(const PtxInstruction *in) {
    static const FastForm *const tables[] = {
        CPU_VARIANT(cpu_integer_forms), CPU_VARIANT(cpu_float_forms),       CPU_VARIANT(cpu_compare_forms),
        CPU_VARIANT(cpu_convert_forms), CPU_VARIANT(cpu_approximate_forms), CPU_VARIANT(cpu_half_forms),
    };
    if (in->combine != PTX_COMBINE_NONE || in->operands[0].kind == PTX_OPERAND_PAIR)
        return NULL;
    if ((in->opcode == PTX_OP_MIN || in->opcode == PTX_OP_MAX) && in->operand_count > 3) // of three values
        return NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const FastForm *form = tables[i]; form->run; form++)
            if (matches(form, in))
                return form;
    return NULL;
}

CpuValueOp CPU_VARIANT(cpu_select_value)(const PtxInstruction *instruction) {
    const FastForm *fast = find_fast(instruction);
    return (CpuValueOp){.run = fast ? fast->run : cpu_run_scalar,
                        .sweep = fast ? fast->sweep : NULL,
                        .reads_carry = cpu_reads_carry(instruction),
                        .writes_carry = cpu_writes_carry(instruction)};
}
