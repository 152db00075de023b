/* The loops that LLVM's unroller is told to leave, since copies of them would gain nothing and crowd the instruction
 * cache. A loop that has a hint already, such as a `#pragma unroll`, keeps it. */
#include "codegen/optimizer/loops/spare.h"

#include "codegen/optimizer/access.h"
#include "codegen/optimizer/cfg.h"
#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/loops/weight.h"

enum {
    LONG_INNER_TURN = 60,      // in machine instructions
    LONG_BRANCHING_TURN = 120, // the driver overlaps no work across a branch, so only the loop's test would be saved
    PLENTY_OF_LOADS = 24,      // to have under way at once; twice as many would only take registers
};

static void give_hint(Generator *g, const NaturalLoop *loop, const char *hint) {
    for (size_t i = 0; i < loop->latches.count; i++) {
        const Block *latch = loop->latches.items[i];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch->llvm);
        if (latch->loop == loop && !instruction_metadata(g, branch, "llvm.loop"))
            build_loop_hint(g, branch, hint, NULL);
    }
}

/* Whether a value has more in it than constants and counters. A wrong guess costs only time. */
static bool is_from_run_time(LLVMValueRef value, unsigned depth) {
    enum { DEEPEST_TEST = 6 };
    if (LLVMIsConstant(value) || depth == DEEPEST_TEST)
        return false;
    if (LLVMIsAPHINode(value))
        return is_from_run_time(LLVMGetIncomingValue(value, 0), depth + 1);
    if (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value) && !LLVMIsACmpInst(value))
        return true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        if (is_from_run_time(LLVMGetOperand(value, i), depth + 1))
            return true;
    return false;
}

/* Until it is rotated, a loop has its test in its header. */
static bool has_run_time_count(const NaturalLoop *loop) {
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->header->llvm));
    return branch && LLVMIsConditional(branch) && is_from_run_time(LLVMGetCondition(branch), 0);
}

void spare_nests(Generator *g, LLVMValueRef function) {
    Cfg cfg = cfg_build(&g->c->arena, function);
    for (size_t i = 0; i < cfg.loops.count; i++) {
        const NaturalLoop *inner = cfg.loops.items[i];
        if (!inner->parent || !has_run_time_count(inner) || weight_of_turn(inner) <= LONG_INNER_TURN)
            continue;
        for (const NaturalLoop *outer = inner->parent; outer; outer = outer->parent)
            give_hint(g, outer, HINT_LEAVE_TO_DRIVER);
    }
}

static bool has_long_turn(const NaturalLoop *loop) {
    if (loop->blocks.count > 1)
        return weight_of_turn(loop) > LONG_BRANCHING_TURN;
    return access_count_loads(loop->header->llvm, ADDRESS_GLOBAL) >= PLENTY_OF_LOADS;
}

void spare_outer_and_long_loops(Generator *g, LLVMValueRef function) {
    Cfg cfg = cfg_build(&g->c->arena, function);
    for (size_t i = 0; i < cfg.loops.count; i++) {
        const NaturalLoop *loop = cfg.loops.items[i];
        if (loop->parent)
            give_hint(g, loop->parent, HINT_UNROLL_ONLY_FULLY);
    }
    for (size_t i = 0; i < cfg.loops.count; i++) {
        const NaturalLoop *loop = cfg.loops.items[i];
        if (has_long_turn(loop))
            give_hint(g, loop, HINT_LEAVE_TO_DRIVER);
    }
}
