/* Recognising and copying counted loops. */
#include "codegen/optimizer/loops/loop.h"

#include "codegen/optimizer/access.h"
#include "codegen/optimizer/loops/convergent.h"

#include <llvm-c/DebugInfo.h>

enum { LARGEST_LOOP = 100 }; // instructions; a longer turn has enough work of its own to hide a load's latency

Member *loop_member(const Loop *loop, LLVMValueRef value) {
    return value_map_get(&loop->by_value, value);
}

bool loop_has_hint(Generator *g, LLVMValueRef branch, const char *name) {
    LLVMValueRef hints = instruction_metadata(g, branch, "llvm.loop");
    LLVMValueRef wanted = LLVMMetadataAsValue(g->context, build_metadata_string(g, name));
    for (unsigned i = 1; hints && i < LLVMGetMDNodeNumOperands(hints); i++) {
        LLVMValueRef hint = LLVMGetOperand(hints, i);
        bool is_list = hint && LLVMIsAMDNode(hint) && LLVMGetMDNodeNumOperands(hint) > 0; // in IR from anywhere
        if (is_list && LLVMGetOperand(hint, 0) == wanted)
            return true;
    }
    return false;
}

bool loop_may_copy(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return !LLVMGetVolatile(instruction);
    if (!LLVMIsACallInst(instruction))
        return true;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    if (LLVMIsAInlineAsm(callee))
        return !LLVMGetInlineAsmHasSideEffects(callee);
    return LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee) != 0 && !function_has_attribute(callee, "convergent");
}

static bool collect_members(Loop *loop) {
    Arena *arena = &loop->g->c->arena;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(loop->block);
    for (LLVMValueRef value = LLVMGetFirstInstruction(loop->block); value != end;
         value = LLVMGetNextInstruction(value)) {
        bool is_shuffle = convergent_is_shuffle_to_copy(loop->g, value);
        if (loop->members.count == LARGEST_LOOP || !(is_shuffle || loop_may_copy(value)))
            return false;
        loop->has_shuffle |= is_shuffle;
        Member member = {.original = value};
        if (LLVMIsAPHINode(value)) {
            if (LLVMCountIncoming(value) != 2)
                return false;
            unsigned entry = entry_edge(value);
            loop->before = LLVMGetIncomingBlock(value, entry);
            member.initial = LLVMGetIncomingValue(value, entry);
            member.next = LLVMGetIncomingValue(value, 1 - entry);
            loop->phi_count++;
        }
        VEC_PUSH(arena, &loop->members, member);
    }
    for (size_t i = 0; i < loop->members.count; i++)
        value_map_put(arena, &loop->by_value, loop->members.items[i].original, &loop->members.items[i]);
    return true;
}

LLVMValueRef loop_step_of(LLVMValueRef phi) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
    LLVMValueRef next = incoming_from(phi, block);
    if (!is_in_block(next, block) || LLVMGetInstructionOpcode(next) != LLVMAdd)
        return NULL;
    unsigned own = LLVMGetOperand(next, 0) == phi ? 0 : 1;
    LLVMValueRef step = LLVMGetOperand(next, 1 - own);
    return LLVMGetOperand(next, own) == phi && !is_in_block(step, block) ? step : NULL;
}

/* Finds the counter of which `tested` is the value, before or after its increment. */
static bool find_counter(Loop *loop, LLVMValueRef tested) {
    for (const Member *phi = loop->members.items; phi < loop->members.items + loop->phi_count; phi++) {
        if ((tested != phi->original && tested != phi->next) || !loop_member(loop, phi->next) ||
            LLVMGetInstructionOpcode(phi->next) != LLVMAdd)
            continue;
        loop->counter = phi->original;
        loop->increment = phi->next;
        loop->step = loop_step_of(phi->original);
        loop->tests_increment = tested == phi->next;
        return loop->step != NULL;
    }
    return false;
}

static bool find_predicate(LLVMIntPredicate written, bool is_negated, bool is_swapped, LLVMIntPredicate *predicate) {
    static const struct {
        LLVMIntPredicate plain, negated, swapped, both, result;
    } forms[] = {
        {LLVMIntSLT, LLVMIntSGE, LLVMIntSGT, LLVMIntSLE, LLVMIntSLT},
        {LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntSLT, LLVMIntSLE},
        {LLVMIntULT, LLVMIntUGE, LLVMIntUGT, LLVMIntULE, LLVMIntULT},
        {LLVMIntULE, LLVMIntUGT, LLVMIntUGE, LLVMIntULT, LLVMIntULE},
        {LLVMIntNE, LLVMIntEQ, LLVMIntNE, LLVMIntEQ, LLVMIntSLT},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        LLVMIntPredicate form = is_negated ? (is_swapped ? forms[i].both : forms[i].negated)
                                           : (is_swapped ? forms[i].swapped : forms[i].plain);
        if (form == written) {
            *predicate = forms[i].result;
            return true;
        }
    }
    return false;
}

bool loop_read_test(LLVMValueRef branch, LLVMBasicBlockRef top, LLVMValueRef tested, LLVMIntPredicate *predicate,
                    LLVMValueRef *bound) {
    LLVMValueRef test = LLVMGetCondition(branch);
    bool is_negated = LLVMGetSuccessor(branch, 1) == top;
    bool is_swapped = LLVMGetOperand(test, 1) == tested;
    *bound = LLVMGetOperand(test, is_swapped ? 0 : 1);
    return is_negated != (LLVMGetSuccessor(branch, 0) == top) && is_swapped != (LLVMGetOperand(test, 0) == tested) &&
           find_predicate(LLVMGetICmpPredicate(test), is_negated, is_swapped, predicate);
}

static bool counts_upward(const Loop *loop) {
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(loop->step));
    return (width == 32 || width == 64) &&
           (!LLVMIsAConstantInt(loop->step) || LLVMConstIntGetSExtValue(loop->step) > 0);
}

bool loop_is_one_block(LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
           (LLVMGetSuccessor(branch, 0) == block || LLVMGetSuccessor(branch, 1) == block);
}

bool loop_recognize(Generator *g, LLVMBasicBlockRef block, Loop *loop) {
    if (!loop_is_one_block(block))
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    bool is_negated = LLVMGetSuccessor(branch, 1) == block;
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(branch));
    if (!test)
        return false;

    *loop =
        (Loop){.g = g, .predicate = LLVMIntSLT, .block = block, .after = LLVMGetSuccessor(branch, is_negated ? 0 : 1)};
    if (!collect_members(loop))
        return false;
    LLVMValueRef tested = LLVMGetOperand(test, loop_member(loop, LLVMGetOperand(test, 0)) ? 0 : 1);
    return loop_read_test(branch, block, tested, &loop->predicate, &loop->bound) && !loop_member(loop, loop->bound) &&
           find_counter(loop, tested) && counts_upward(loop);
}

static bool is_tagged(Generator *g, LLVMValueRef access) {
    return instruction_metadata(g, access, "noalias") || instruction_metadata(g, access, "alias.scope");
}

bool loop_access_is_free(const Loop *loop, LLVMValueRef access) {
    if (instruction_metadata(loop->g, access, "invariant.load"))
        return true;
    for (size_t i = loop->phi_count; i < loop->members.count; i++) {
        LLVMValueRef other = loop->members.items[i].original;
        bool writes = LLVMIsAStoreInst(other) || LLVMIsAAtomicRMWInst(other) || LLVMIsAAtomicCmpXchgInst(other);
        bool conflicts = writes || (LLVMIsALoadInst(other) && LLVMIsAStoreInst(access));
        if (other != access && conflicts &&
            (access_space(other) == access_space(access) || access_space(other) == ADDRESS_GENERIC) &&
            !(is_tagged(loop->g, access) && is_tagged(loop->g, other)))
            return false;
    }
    return true;
}

static bool is_used_after(const Loop *loop, LLVMValueRef value) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != loop->block)
            return true;
    return false;
}

static void use_line_of(Generator *g, LLVMValueRef instruction) {
    LLVMSetCurrentDebugLocation2(g->builder, LLVMInstructionGetDebugLoc(instruction));
}

void loop_begin_replacement(Loop *loop) {
    Generator *g = loop->g;
    g->frame = (Frame){.value = LLVMGetBasicBlockParent(loop->block)};
    loop->start = LLVMAppendBasicBlockInContext(g->context, g->frame.value, "loop.start");
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(loop->before);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(entry); i++)
        if (LLVMGetSuccessor(entry, i) == loop->block)
            LLVMSetSuccessor(entry, i, loop->start);

    LLVMPositionBuilderAtEnd(g->builder, loop->start);
    use_line_of(g, LLVMGetBasicBlockTerminator(loop->block));
    for (Member *member = loop->members.items; member < loop->members.items + loop->members.count; member++) {
        if (member->initial) {
            member->variable = build_temporary(g, LLVMTypeOf(member->original), 16);
            LLVMBuildStore(g->builder, member->initial, member->variable);
        }
        if (is_used_after(loop, member->original))
            member->result = build_temporary(g, LLVMTypeOf(member->original), 16);
    }
}

/* The old block stays, emptied, since the phis after the loop name it. */
void loop_end_replacement(Loop *loop) {
    Generator *g = loop->g;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop->block));
    LLVMPositionBuilderAtEnd(g->builder, loop->block);
    for (Member *member = loop->members.items; member < loop->members.items + loop->members.count; member++) {
        LLVMTypeRef type = LLVMTypeOf(member->original);
        if (LLVMGetFirstUse(member->original))
            LLVMReplaceAllUsesWith(member->original, member->result
                                                         ? LLVMBuildLoad2(g->builder, type, member->result, "")
                                                         : LLVMGetPoison(type));
        LLVMInstructionEraseFromParent(member->original);
    }
    LLVMBuildBr(g->builder, loop->after);

    // The new blocks were added last, and belong where the loop was.
    for (LLVMBasicBlockRef block = loop->start, next; block; block = next) {
        next = LLVMGetNextBasicBlock(block);
        LLVMMoveBasicBlockBefore(block, loop->block);
    }
}

static void start_turn(Loop *loop) {
    for (Member *member = loop->members.items; member < loop->members.items + loop->members.count; member++)
        member->copy = member->carried;
}

void loop_load_variables(Loop *loop) {
    for (Member *phi = loop->members.items; phi < loop->members.items + loop->phi_count; phi++)
        phi->carried = LLVMBuildLoad2(loop->g->builder, LLVMTypeOf(phi->original), phi->variable, "");
    start_turn(loop);
}

LLVMValueRef loop_value(Loop *loop, LLVMValueRef value) {
    Member *member = loop_member(loop, value);
    if (!member)
        return value;
    if (!member->copy) {
        LLVMValueRef copy = LLVMInstructionClone(value);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
            LLVMSetOperand(copy, i, loop_value(loop, LLVMGetOperand(value, i)));
        LLVMInsertIntoBuilder(loop->g->builder, copy);
        LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(value));
        member->copy = copy;
    }
    return member->copy;
}

void loop_copy_turn(Loop *loop) {
    for (size_t i = loop->phi_count; i < loop->members.count; i++)
        loop_value(loop, loop->members.items[i].original);
}

void loop_next_turn(Loop *loop) {
    for (Member *phi = loop->members.items; phi < loop->members.items + loop->phi_count; phi++)
        phi->carried = loop_value(loop, phi->next);
    start_turn(loop);
}

LLVMValueRef loop_goes_on(Loop *loop) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->block);
    LLVMValueRef test = loop_value(loop, LLVMGetCondition(branch));
    return LLVMGetSuccessor(branch, 0) == loop->block ? test : LLVMBuildNot(loop->g->builder, test, "");
}

LLVMValueRef loop_store_variables(Loop *loop) {
    LLVMBuilderRef builder = loop->g->builder;
    for (const Member *member = loop->members.items; member < loop->members.items + loop->members.count; member++) {
        if (member->variable)
            LLVMBuildStore(builder, loop_value(loop, member->next), member->variable);
        if (member->result)
            LLVMBuildStore(builder, member->copy, member->result);
    }
    return loop_goes_on(loop);
}

LLVMValueRef loop_build_turns(Loop *loop) {
    LLVMBasicBlockRef top = build_new_block(loop->g, "turns");
    build_enter_block(loop->g, top);
    loop_load_variables(loop);
    loop_copy_turn(loop);
    return LLVMBuildCondBr(loop->g->builder, loop_store_variables(loop), top, loop->block);
}

void loop_continue_if(Loop *loop, LLVMValueRef condition, const char *name, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef block = build_new_block(loop->g, name);
    LLVMBuildCondBr(loop->g->builder, condition, block, otherwise);
    build_enter_block(loop->g, block);
}
