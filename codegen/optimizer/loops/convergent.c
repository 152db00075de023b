/* LLVM calls a barrier or a shuffle "convergent", and makes no second loop for the turns that unrolling leaves over,
 * since threads with different counts would then wait at different copies of it. In two cases that does no harm:
 *
 * - a barrier, where all of a block's threads run as many turns, and reach it in each;
 * - a shuffle from sm_70 on, whose lanes find each other at any copy. That is slow, but rare where the whole warp takes
 *   part, as its lanes then run as many turns, but for those that exit.
 *
 * There the unroller is shown a call to a function of which it knows nothing. */
#include "codegen/optimizer/loops/convergent.h"

#include "codegen/optimizer/cfg.h"
#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/loops/weight.h"

enum {
    DEEPEST_TEST = 8,
    // In machine instructions. No work overlaps across a barrier, so its copies save only the loop's test.
    HEAVIEST_TURN_WITH_BARRIER = 40,
    HEAVIEST_TURN_WITH_SHUFFLE = 80,
};

static bool calls_one_of(LLVMValueRef value, const char *prefix) {
    return LLVMIsACallInst(value) && text_starts_with(value_name(LLVMGetCalledValue(value)), prefix);
}

/* Whether all of a block's threads have the same `value`, in the same turn of the loop. A wrong yes is a miscompile. */
static bool is_uniform(const NaturalLoop *loop, LLVMValueRef value, LLVMValueRef counter, unsigned depth) {
    if (LLVMIsAConstantInt(value) || value == counter)
        return true;
    if (LLVMIsAArgument(value))
        return function_is_kernel(LLVMGetParamParent(value));
    if (calls_one_of(value, "llvm.nvvm.read.ptx.sreg.ntid.") || calls_one_of(value, "llvm.nvvm.read.ptx.sreg.ctaid.") ||
        calls_one_of(value, "llvm.nvvm.read.ptx.sreg.nctaid."))
        return true;

    bool is_variable = LLVMIsAPHINode(value) && is_in_block(value, loop->header->llvm) && LLVMCountIncoming(value) == 2;
    bool is_extreme = calls_one_of(value, "llvm.smin.") || calls_one_of(value, "llvm.smax.") ||
                      calls_one_of(value, "llvm.umin.") || calls_one_of(value, "llvm.umax.");
    bool is_arithmetic =
        LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) || LLVMIsASelectInst(value);
    if (depth == DEEPEST_TEST || !(is_variable || is_extreme || is_arithmetic))
        return false;
    unsigned count = is_extreme ? LLVMGetNumArgOperands(value) : (unsigned)LLVMGetNumOperands(value);
    for (unsigned i = 0; i < count; i++)
        if (!is_uniform(loop, LLVMGetOperand(value, i), is_variable ? value : counter, depth + 1))
            return false;
    return true;
}

static bool leaves(const NaturalLoop *loop, const Block *block) {
    for (size_t i = 0; i < block->successors.count; i++)
        if (!cfg_loop_contains(loop, block->successors.items[i]))
            return true;
    return false;
}

static bool has_uniform_count(const NaturalLoop *loop) {
    const Block *latch = loop->latches.items[0];
    for (size_t i = 0; i < loop->blocks.count; i++)
        if (leaves(loop, loop->blocks.items[i]) != (loop->blocks.items[i] == latch))
            return false;
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(latch->llvm));
    return branch && loop->latches.count == 1 && is_uniform(loop, LLVMGetCondition(branch), NULL, 0);
}

/* Another front end's IR may have a "convergencectrl" bundle. */
static bool is_tied_to_its_loop(LLVMValueRef call) {
    return LLVMGetNumOperandBundles(call) > 0;
}

bool convergent_is_shuffle_to_copy(Generator *g, LLVMValueRef instruction) {
    if (!calls_one_of(instruction, "llvm.nvvm.shfl.sync.") || is_tied_to_its_loop(instruction) ||
        g->options->architecture < 70)
        return false;
    LLVMValueRef mask = LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
    return mask && LLVMConstIntGetSExtValue(mask) == -1;
}

/* What is hidden from one loop is hidden from those around it too, so the unroller must be kept from them. */
static bool are_outer_loops_spared(Generator *g, const NaturalLoop *loop) {
    for (const NaturalLoop *outer = loop->parent; outer; outer = outer->parent) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(outer->latches.items[0]->llvm);
        bool is_spared = loop_has_hint(g, branch, HINT_UNROLL_ONLY_FULLY) ||
                         loop_has_hint(g, branch, HINT_LEAVE_TO_DRIVER) || loop_has_hint(g, branch, HINT_NEVER_UNROLL);
        if (outer->latches.count != 1 || !is_spared)
            return false;
    }
    return true;
}

static bool is_short_and_innermost(const NaturalLoop *loop, size_t heaviest) {
    return cfg_loop_is_innermost(loop) && weight_of_turn(loop) <= heaviest;
}

static bool may_copy(Generator *g, const Block *block, LLVMValueRef instruction) {
    const NaturalLoop *loop = block->loop;
    if (convergent_is_shuffle_to_copy(g, instruction))
        return is_short_and_innermost(loop, HEAVIEST_TURN_WITH_SHUFFLE);
    bool is_barrier = is_call_to(instruction, "llvm.nvvm.barrier0") || // its name before LLVM 21
                      is_call_to(instruction, "llvm.nvvm.barrier.cta.sync.aligned.all");
    return is_barrier && !is_tied_to_its_loop(instruction) &&
           is_short_and_innermost(loop, HEAVIEST_TURN_WITH_BARRIER) && has_uniform_count(loop) &&
           cfg_dominates(block, loop->latches.items[0]) && are_outer_loops_spared(g, loop);
}

static void hide(Generator *g, LLVMValueRef call, StandInVec *stand_ins) {
    StandIn stand_in = {LLVMAddFunction(g->module, "stand.in", LLVMGetCalledFunctionType(call)),
                        LLVMGetCalledValue(call)};
    build_function_attribute(g, stand_in.declaration, "nounwind");
    build_function_attribute(g, stand_in.declaration, "willreturn");
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), stand_in.declaration);
    VEC_PUSH(&g->c->arena, stand_ins, stand_in);
}

StandInVec convergent_hide_calls(Generator *g) {
    StandInVec stand_ins = {0};
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        Cfg cfg = cfg_build(&g->c->arena, function);
        for (size_t i = 0; i < cfg.blocks.count; i++) {
            const Block *block = cfg.blocks.items[i];
            for (LLVMValueRef call = LLVMGetFirstInstruction(block->llvm); block->loop && call;
                 call = LLVMGetNextInstruction(call))
                if (may_copy(g, block, call))
                    hide(g, call, &stand_ins);
        }
    }
    return stand_ins;
}

void convergent_restore_calls(StandInVec stand_ins) {
    for (size_t i = 0; i < stand_ins.count; i++) {
        LLVMReplaceAllUsesWith(stand_ins.items[i].declaration, stand_ins.items[i].intrinsic);
        LLVMDeleteFunction(stand_ins.items[i].declaration);
    }
}
