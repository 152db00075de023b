/* LLVM's unroller counts the passes through an unrolled loop upwards, in a variable that has no other use. This makes
 * that variable count down:
 *
 *     before:  done = 0; do { ...; done += 4; } while (done != n);
 *     after:   left = n; do { ...; left -= 4; } while (left);
 *
 * The driver unrolls either form further. But for the first it keeps `n` as well, and adds a copy of the body to handle
 * an `n` of 0. Both forms wrap around in the same way, so they run equally often for any `n`. */
#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/pass.h"

/* Whether `increment` is `phi + constant`, for a phi of `block` that starts at 0 and serves only the loop's test. */
static bool only_counts(LLVMValueRef increment, LLVMBasicBlockRef block) {
    if (!is_in_block(increment, block) || LLVMGetInstructionOpcode(increment) != LLVMAdd)
        return false;
    LLVMValueRef phi = LLVMIsAPHINode(LLVMGetOperand(increment, 0));
    if (!phi || !is_in_block(phi, block) || LLVMCountIncoming(phi) != 2 || incoming_from(phi, block) != increment)
        return false;
    LLVMValueRef start = LLVMGetIncomingValue(phi, entry_edge(phi));
    bool is_simple = LLVMIsAConstantInt(start) && LLVMIsNull(start) && LLVMIsAConstantInt(LLVMGetOperand(increment, 1));
    return is_simple && count_uses(phi) == 1 && count_uses(increment) == 2;
}

static void count_down(Generator *g, LLVMBasicBlockRef block) {
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(block)));
    if (!test || (LLVMGetICmpPredicate(test) != LLVMIntEQ && LLVMGetICmpPredicate(test) != LLVMIntNE))
        return;
    LLVMValueRef increment = LLVMGetOperand(test, 0);
    LLVMValueRef total = LLVMGetOperand(test, 1);
    if (!only_counts(increment, block) || is_in_block(total, block) || LLVMIsConstant(total))
        return;

    // `total` is computed outside the loop and used within it, so it is there at the end of the block before.
    LLVMValueRef phi = LLVMGetOperand(increment, 0);
    LLVMSetOperand(phi, entry_edge(phi), total);
    LLVMSetOperand(increment, 1, LLVMBuildNeg(g->builder, LLVMGetOperand(increment, 1), ""));
    LLVMSetNSW(increment, false);
    LLVMSetNUW(increment, false);
    LLVMSetOperand(test, 1, LLVMConstNull(LLVMTypeOf(total)));
}

void countdown_reverse_counters(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
            if (loop_is_one_block(block))
                count_down(g, block);
}
