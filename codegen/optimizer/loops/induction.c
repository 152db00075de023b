/* `b[k * n + column]` costs a multiplication and a widening in each turn. This makes it `*p`, with `p += n`. The driver
 * then starts all the loads of an unrolled loop together, as it needs no registers for their subscripts.
 *
 * LLVM's own pass, loop-reduce, keeps 32-bit subscripts on this target. */
#include "codegen/optimizer/loops/induction.h"

#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/remarks.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

enum {
    DEEPEST_ADDRESS = 8,
    MOST_POINTERS = 6, // each takes two registers for the whole loop
};

typedef struct Induction {
    Generator *g;
    LLVMBasicBlockRef block, before;
} Induction;

/* How a value reaches the 64 bits of an address. Only arithmetic that does not wrap can be done after widening. */
typedef enum Widening { WIDE_ALREADY, WIDEN_SIGNED, WIDEN_UNSIGNED } Widening;

static bool varies(const Induction *loop, LLVMValueRef value) {
    return is_in_block(value, loop->block);
}

static bool survives(LLVMValueRef arithmetic, Widening widening) {
    return widening == WIDE_ALREADY || (widening == WIDEN_SIGNED ? LLVMGetNSW(arithmetic) : LLVMGetNUW(arithmetic));
}

static LLVMValueRef widen(Generator *g, LLVMValueRef value, Widening widening) {
    return LLVMBuildIntCast2(g->builder, value, g->i64, widening == WIDEN_SIGNED, "");
}

static LLVMValueRef stride_of(const Induction *loop, LLVMValueRef value, Widening widening, unsigned depth);

static LLVMValueRef stride_of_phi(const Induction *loop, LLVMValueRef phi, Widening widening) {
    LLVMValueRef step = loop_step_of(phi);
    return step && survives(incoming_from(phi, loop->block), widening) ? widen(loop->g, step, widening) : NULL;
}

static LLVMValueRef stride_of_sum(const Induction *loop, LLVMValueRef sum, Widening widening, unsigned depth) {
    LLVMValueRef lhs = stride_of(loop, LLVMGetOperand(sum, 0), widening, depth);
    LLVMValueRef rhs = stride_of(loop, LLVMGetOperand(sum, 1), widening, depth);
    if (!lhs || !rhs || !survives(sum, widening))
        return NULL;
    return LLVMBuildBinOp(loop->g->builder, LLVMGetInstructionOpcode(sum), lhs, rhs, "");
}

/* A product, or a shift to the left. */
static LLVMValueRef stride_of_product(const Induction *loop, LLVMValueRef product, Widening widening, unsigned depth) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(product);
    unsigned moving = opcode == LLVMMul && !varies(loop, LLVMGetOperand(product, 0)) ? 1 : 0;
    LLVMValueRef factor = LLVMGetOperand(product, 1 - moving);
    LLVMValueRef stride = stride_of(loop, LLVMGetOperand(product, moving), widening, depth);
    if (!stride || varies(loop, factor) || !survives(product, widening))
        return NULL;
    return LLVMBuildBinOp(loop->g->builder, opcode, stride, widen(loop->g, factor, widening), "");
}

static LLVMValueRef stride_of_extension(const Induction *loop, LLVMValueRef extension, unsigned depth) {
    LLVMValueRef narrow = LLVMGetOperand(extension, 0);
    if (LLVMIsASExtInst(extension))
        return stride_of(loop, narrow, WIDEN_SIGNED, depth);
    LLVMValueRef stride = LLVMGetNNeg(extension) ? stride_of(loop, narrow, WIDEN_SIGNED, depth) : NULL;
    return stride ? stride : stride_of(loop, narrow, WIDEN_UNSIGNED, depth);
}

static LLVMValueRef stride_of_address(const Induction *loop, LLVMValueRef gep, unsigned depth) {
    Generator *g = loop->g;
    if (LLVMGetNumOperands(gep) != 2 || LLVMTypeOf(LLVMGetOperand(gep, 1)) != g->i64)
        return NULL;
    LLVMValueRef of_base = stride_of(loop, LLVMGetOperand(gep, 0), WIDE_ALREADY, depth);
    LLVMValueRef of_index = stride_of(loop, LLVMGetOperand(gep, 1), WIDE_ALREADY, depth);
    if (!of_base || !of_index)
        return NULL;
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(g->module), LLVMGetGEPSourceElementType(gep));
    return LLVMBuildAdd(g->builder, of_base, LLVMBuildMul(g->builder, of_index, build_integer(g->i64, size), ""), "");
}

/* Builds the distance that `value` moves from one turn to the next. NULL if that is not the same in every turn. */
static LLVMValueRef stride_of(const Induction *loop, LLVMValueRef value, Widening widening, unsigned depth) {
    if (!varies(loop, value))
        return build_integer(loop->g->i64, 0);
    if (depth == DEEPEST_ADDRESS)
        return NULL;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMPHI: return stride_of_phi(loop, value, widening);
    case LLVMAdd:
    case LLVMSub: return stride_of_sum(loop, value, widening, depth + 1);
    case LLVMMul:
    case LLVMShl: return stride_of_product(loop, value, widening, depth + 1);
    case LLVMSExt:
    case LLVMZExt: return widening == WIDE_ALREADY ? stride_of_extension(loop, value, depth + 1) : NULL;
    case LLVMGetElementPtr: return stride_of_address(loop, value, depth + 1);
    default: return NULL; // LLVM's opcodes are not ours to list, and this answer is safe for any
    }
}

/* Builds what a value that has a stride is in the first turn. */
static LLVMValueRef first_value(const Induction *loop, LLVMValueRef value) {
    if (!varies(loop, value))
        return value;
    if (LLVMIsAPHINode(value))
        return incoming_from(value, loop->before);
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, i, first_value(loop, LLVMGetOperand(value, i)));
    LLVMInsertIntoBuilder(loop->g->builder, copy);
    return copy;
}

/* An access is made in every turn, so its address is never the result of an overflow. */
static void reduce(const Induction *loop, LLVMValueRef address) {
    Generator *g = loop->g;
    LLVMPositionBuilderBefore(g->builder, LLVMGetBasicBlockTerminator(loop->before));
    LLVMSetCurrentDebugLocation2(g->builder, LLVMInstructionGetDebugLoc(address));
    LLVMValueRef stride = stride_of(loop, address, WIDE_ALREADY, 0);
    if (!stride)
        return;
    remark(g, address, "an address becomes a pointer that steps through its loop");
    LLVMValueRef first = first_value(loop, address);
    LLVMPositionBuilder(g->builder, loop->block, LLVMGetFirstInstruction(loop->block));
    LLVMValueRef pointer = LLVMBuildPhi(g->builder, LLVMTypeOf(address), "pointer");
    LLVMPositionBuilderBefore(g->builder, LLVMGetBasicBlockTerminator(loop->block));
    LLVMValueRef values[] = {first, LLVMBuildGEP2(g->builder, g->i8, pointer, &stride, 1, "")};
    LLVMBasicBlockRef blocks[] = {loop->before, loop->block};
    LLVMAddIncoming(pointer, values, blocks, COUNT_OF(values));
    LLVMReplaceAllUsesWith(address, pointer);
}

/* The part of an access's address that moves. `a[k]` and `a[k + 1]` have the same. */
static LLVMValueRef moving_address(const Induction *loop, LLVMValueRef access) {
    if (!loop_is_access_to(access, ADDRESS_GLOBAL))
        return NULL;
    LLVMValueRef address = loop_address_of(access);
    while (LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAGetElementPtrInst(address) && varies(loop, address) ? address : NULL;
}

static void reduce_loop(const Induction *loop) {
    LLVMValueRef addresses[MOST_POINTERS];
    size_t count = 0;
    for (LLVMValueRef access = LLVMGetFirstInstruction(loop->block); access; access = LLVMGetNextInstruction(access)) {
        LLVMValueRef address = moving_address(loop, access);
        size_t position = 0;
        while (position < count && addresses[position] != address)
            position++;
        if (!address || position < count)
            continue;
        if (count == MOST_POINTERS)
            return;
        addresses[count++] = address;
    }
    for (size_t i = 0; i < count; i++)
        reduce(loop, addresses[i]);
}

void inductions_reduce(Generator *g, LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef phi = LLVMIsAPHINode(LLVMGetFirstInstruction(block));
        if (!phi || LLVMCountIncoming(phi) != 2 || !loop_is_one_block(block))
            continue;
        Induction loop = {g, block, LLVMGetIncomingBlock(phi, entry_edge(phi))};
        if (loop.before != block && !loop_has_hint(g, LLVMGetBasicBlockTerminator(block), HINT_LEAVE_TO_DRIVER))
            reduce_loop(&loop);
    }
}
