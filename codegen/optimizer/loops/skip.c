/* Takes the test for a skipped turn out of most turns:
 *
 *     do {                                do {
 *         if (j != i)          becomes        if (j != i)
 *             body;                               do body; while (j + 1 < stop && ++j);
 *     } while (++j < n);                  } while (++j < n);
 *
 * `stop` is the start of the 32 turns that hold i, or after those n, or within them the very next turn. Where i is the
 * thread's index, all lanes of a warp then stop together, and go on reading the same element. */
#include "codegen/optimizer/loops/skip.h"

#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/remarks.h"

#include <llvm-c/DebugInfo.h>

enum { WARP_SIZE = 32 };

/* The header only tests for the skipped turn, and the latch only counts. */
typedef struct SkippingLoop {
    LLVMBasicBlockRef header, body, latch;
    LLVMValueRef counter, increment, skipped, bound;
    LLVMIntPredicate less;
} SkippingLoop;

static bool is_in_loop(const SkippingLoop *loop, LLVMValueRef value) {
    return is_in_block(value, loop->header) || is_in_block(value, loop->body) || is_in_block(value, loop->latch);
}

/* The branch that follows `test`, if it is the only use of that comparison. */
static LLVMValueRef branch_on(LLVMValueRef test) {
    if (!LLVMIsAICmpInst(test) || count_uses(test) != 1)
        return NULL;
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetNextInstruction(test));
    return branch && LLVMIsConditional(branch) && LLVMGetCondition(branch) == test ? branch : NULL;
}

static bool recognize_header(SkippingLoop *loop) {
    LLVMValueRef test = first_after_phis(loop->header), branch = branch_on(test);
    if (!branch || (LLVMGetICmpPredicate(test) != LLVMIntEQ && LLVMGetICmpPredicate(test) != LLVMIntNE))
        return false;
    unsigned skip_edge = LLVMGetICmpPredicate(test) == LLVMIntEQ ? 0 : 1;
    loop->latch = LLVMGetSuccessor(branch, skip_edge);
    loop->body = LLVMGetSuccessor(branch, 1 - skip_edge);
    unsigned own = is_in_block(LLVMGetOperand(test, 0), loop->header) ? 0 : 1;
    loop->counter = LLVMGetOperand(test, own);
    loop->skipped = LLVMGetOperand(test, 1 - own);

    LLVMValueRef end = LLVMGetBasicBlockTerminator(loop->body);
    return is_in_block(loop->counter, loop->header) && !is_in_loop(loop, loop->skipped) &&
           loop->latch != loop->header && LLVMIsABranchInst(end) && !LLVMIsConditional(end) &&
           LLVMGetSuccessor(end, 0) == loop->latch && count_uses(LLVMBasicBlockAsValue(loop->body)) == 1 &&
           count_uses(LLVMBasicBlockAsValue(loop->latch)) == 2;
}

static bool recognize_latch(Generator *g, SkippingLoop *loop) {
    LLVMValueRef increment = loop->increment = first_after_phis(loop->latch);
    if (incoming_from(loop->counter, loop->latch) != increment || LLVMGetInstructionOpcode(increment) != LLVMAdd ||
        LLVMGetIntTypeWidth(LLVMTypeOf(increment)) < 32 || LLVMGetOperand(increment, 0) != loop->counter ||
        LLVMGetOperand(increment, 1) != build_integer(LLVMTypeOf(increment), 1))
        return false;
    LLVMValueRef branch = branch_on(LLVMGetNextInstruction(increment));
    if (!branch || loop_has_hint(g, branch, HINT_NEVER_UNROLL) ||
        !loop_read_test(branch, loop->header, increment, &loop->less, &loop->bound))
        return false;
    return (loop->less == LLVMIntSLT || loop->less == LLVMIntULT) && !is_in_loop(loop, loop->bound);
}

/* Every other variable must reach the next turn through a phi of the latch, and be used nowhere but in the loop. */
static bool has_plain_variables(const SkippingLoop *loop) {
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef next = incoming_from(phi, loop->latch);
        if (phi != loop->counter && !(is_in_block(next, loop->latch) && LLVMIsAPHINode(next)))
            return false;
        for (LLVMUseRef use = LLVMGetFirstUse(phi); use; use = LLVMGetNextUse(use))
            if (!is_in_loop(loop, LLVMGetUser(use)) ||
                (is_in_block(LLVMGetUser(use), loop->header) && LLVMIsAPHINode(LLVMGetUser(use))))
                return false;
    }
    return true;
}

static bool recognize(Generator *g, LLVMBasicBlockRef header, SkippingLoop *loop) {
    *loop = (SkippingLoop){.header = header, .less = LLVMIntSLT};
    if (!recognize_header(loop) || !recognize_latch(g, loop) || !has_plain_variables(loop))
        return false;
    for (LLVMValueRef value = LLVMGetFirstInstruction(loop->body); value; value = LLVMGetNextInstruction(value))
        if (LLVMIsAPHINode(value) || !loop_may_copy(value))
            return false;
    return true;
}

static LLVMValueRef build_stop(Generator *g, const SkippingLoop *loop) {
    LLVMBuilderRef builder = g->builder;
    LLVMTypeRef type = LLVMTypeOf(loop->counter);
    LLVMValueRef first = LLVMBuildAnd(builder, loop->skipped, build_integer(type, ~(uint64_t)(WARP_SIZE - 1)), "");
    LLVMValueRef last = LLVMBuildOr(builder, loop->skipped, build_integer(type, WARP_SIZE - 1), "");
    LLVMValueRef early_stop =
        LLVMBuildSelect(builder, LLVMBuildICmp(builder, loop->less, first, loop->bound, ""), first, loop->bound, "");

    LLVMValueRef is_after = LLVMBuildICmp(builder, loop->less, last, loop->counter, "");
    LLVMValueRef stop = LLVMBuildSelect(builder, is_after, loop->bound, early_stop, "");
    LLVMValueRef is_ahead = LLVMBuildICmp(builder, loop->less, loop->counter, stop, "");
    return LLVMBuildSelect(builder, is_ahead, stop, LLVMBuildAdd(builder, loop->counter, build_integer(type, 1), ""),
                           "");
}

/* Makes the body, and the values that it hands to the latch, use `inner` in place of `outer`. */
static void use_in_body(const SkippingLoop *loop, LLVMValueRef outer, LLVMValueRef inner) {
    for (LLVMValueRef user = first_after_phis(loop->body); user; user = LLVMGetNextInstruction(user))
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == outer)
                LLVMSetOperand(user, i, inner);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->latch); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            if (LLVMGetIncomingBlock(phi, i) == loop->body && LLVMGetOperand(phi, i) == outer)
                LLVMSetOperand(phi, i, inner);
}

static LLVMValueRef new_phi(Generator *g, const SkippingLoop *loop, LLVMBasicBlockRef block, LLVMValueRef from_header) {
    LLVMPositionBuilderBefore(g->builder, first_after_phis(block));
    LLVMValueRef phi = LLVMBuildPhi(g->builder, LLVMTypeOf(from_header), "");
    LLVMBasicBlockRef header = loop->header;
    LLVMAddIncoming(phi, &from_header, &header, 1);
    return phi;
}

static void split(Generator *g, SkippingLoop *loop) {
    LLVMSetCurrentDebugLocation2(g->builder, LLVMInstructionGetDebugLoc(loop->increment));
    LLVMValueRef counter = NULL;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef inner = new_phi(g, loop, loop->body, phi);
        use_in_body(loop, phi, inner);
        counter = phi == loop->counter ? inner : counter;
    }
    LLVMPositionBuilderBefore(g->builder, LLVMGetBasicBlockTerminator(loop->header));
    LLVMValueRef stop = build_stop(g, loop);

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop->body));
    LLVMPositionBuilderAtEnd(g->builder, loop->body);
    LLVMValueRef increment = LLVMInstructionClone(loop->increment);
    LLVMSetOperand(increment, 0, counter);
    LLVMInsertIntoBuilder(g->builder, increment);
    LLVMBuildCondBr(g->builder, LLVMBuildICmp(g->builder, loop->less, increment, stop, ""), loop->body, loop->latch);
    for (LLVMValueRef inner = LLVMGetFirstInstruction(loop->body); LLVMIsAPHINode(inner);
         inner = LLVMGetNextInstruction(inner)) {
        LLVMValueRef outer = LLVMGetIncomingValue(inner, 0);
        LLVMValueRef next = inner == counter ? increment : incoming_from(incoming_from(outer, loop->latch), loop->body);
        LLVMAddIncoming(inner, &next, &loop->body, 1);
    }

    LLVMValueRef last_turn = new_phi(g, loop, loop->latch, loop->counter);
    LLVMAddIncoming(last_turn, &counter, &loop->body, 1);
    LLVMSetOperand(loop->increment, 0, last_turn);
    build_loop_hint(g, LLVMGetBasicBlockTerminator(loop->latch), HINT_NEVER_UNROLL, NULL);
}

bool skips_split_loops(Generator *g, LLVMValueRef function) {
    bool has_split = false;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        SkippingLoop loop;
        if (recognize(g, block, &loop)) {
            remark(g, loop.increment, "a loop runs the turns before and after the one that it skips with no test");
            split(g, &loop);
            has_split = true;
        }
    }
    return has_split;
}
