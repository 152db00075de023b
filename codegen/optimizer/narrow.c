/* C computes with a char or a short as an int. LLVM's peepholes narrow that again where the result is the same, which
 * suits a CPU's vectors. A GPU's registers all have 32 bits, and the driver must mask and merge to pretend otherwise.
 * So, once the peepholes are done, this widens it again:
 *
 *     c = xor i8 a, b     becomes     c = trunc (xor i32 (wide a), (wide b))
 *
 * The wide form of such a `trunc` is its operand, whose upper bits are garbage that most operations never look at. */
#include "codegen/optimizer/pass.h"

/* What an operation needs in the upper bits of an operand. */
typedef enum Upper { UPPER_ANY, UPPER_ZEROS, UPPER_SIGN } Upper;

static bool is_narrow(Generator *g, LLVMValueRef value) {
    return LLVMTypeOf(value) == g->i8 || LLVMTypeOf(value) == g->i16;
}

static LLVMValueRef widen(Generator *g, LLVMValueRef value, Upper upper) {
    if (upper == UPPER_ANY && LLVMIsATruncInst(value) && LLVMTypeOf(LLVMGetOperand(value, 0)) == g->i32)
        return LLVMGetOperand(value, 0);
    return LLVMBuildIntCast2(g->builder, value, g->i32, upper == UPPER_SIGN, "");
}

static LLVMValueRef widen_binary(Generator *g, LLVMValueRef operation, Upper of_lhs, Upper of_rhs) {
    LLVMValueRef lhs = widen(g, LLVMGetOperand(operation, 0), of_lhs);
    LLVMValueRef rhs = widen(g, LLVMGetOperand(operation, 1), of_rhs);
    return LLVMBuildBinOp(g->builder, LLVMGetInstructionOpcode(operation), lhs, rhs, "");
}

/* NULL for an operation that stays narrow. The driver does well with a comparison, and with a choice by one. */
static LLVMValueRef widen_operation(Generator *g, LLVMValueRef operation) {
    switch (LLVMGetInstructionOpcode(operation)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return widen_binary(g, operation, UPPER_ANY, UPPER_ANY);
    case LLVMShl: return widen_binary(g, operation, UPPER_ANY, UPPER_ZEROS);
    case LLVMLShr: return widen_binary(g, operation, UPPER_ZEROS, UPPER_ZEROS);
    case LLVMAShr: return widen_binary(g, operation, UPPER_SIGN, UPPER_ZEROS);
    case LLVMPHI: return LLVMBuildPhi(g->builder, g->i32, "");
    default: return NULL; // LLVM's opcodes are not ours to list, and this answer is safe for any
    }
}

/* A phi's operands may come later in the function, so they are widened last. */
typedef struct PhiPair {
    LLVMValueRef narrow, wide;
} PhiPair;

static void fill_phi(Generator *g, PhiPair phi) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi.narrow); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi.narrow, i);
        build_before(g, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef value = incoming_from(phi.wide, from); // two cases of a switch must bring the same one
        if (!value)
            value = widen(g, LLVMGetIncomingValue(phi.narrow, i), UPPER_ANY);
        LLVMAddIncoming(phi.wide, &value, &from, 1);
    }
    LLVMInstructionEraseFromParent(phi.narrow);
}

static void widen_function(Generator *g, LLVMValueRef function) {
    ValueVec operations = {0};
    Cfg cfg = cfg_build(&g->c->arena, function); // for its order: an operand comes before its use
    for (size_t i = 0; i < cfg.blocks.count; i++) {
        LLVMValueRef value = LLVMGetFirstInstruction(cfg.blocks.items[i]->llvm);
        for (; value; value = LLVMGetNextInstruction(value))
            if (is_narrow(g, value))
                VEC_PUSH(&g->c->arena, &operations, value);
    }

    VEC(PhiPair) phis = {0};
    for (size_t i = 0; i < operations.count; i++) {
        LLVMValueRef narrow = operations.items[i];
        build_before(g, narrow);
        LLVMValueRef wide = widen_operation(g, narrow);
        if (!wide)
            continue;
        if (LLVMIsAPHINode(narrow))
            build_before(g, first_after_phis(LLVMGetInstructionParent(narrow)));
        LLVMReplaceAllUsesWith(narrow, LLVMBuildTrunc(g->builder, wide, LLVMTypeOf(narrow), ""));
        if (LLVMIsAPHINode(narrow))
            VEC_PUSH(&g->c->arena, &phis, ((PhiPair){narrow, wide}));
        else
            LLVMInstructionEraseFromParent(narrow);
    }
    for (size_t i = 0; i < phis.count; i++)
        fill_phi(g, phis.items[i]);
}

void narrow_widen_arithmetic(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        widen_function(g, function);
}
