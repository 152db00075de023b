/* `b[k * n + column]` costs a multiplication and a widening in each turn. This makes it `*p`, with `p += n`. The driver
 * then starts all the loads of an unrolled loop together, as it needs no registers for their subscripts.
 *
 * LLVM's own pass, loop-reduce, keeps 32-bit subscripts on this target. */
#include "codegen/optimizer/loops/induction.h"

#include "codegen/optimizer/access.h"
#include "codegen/optimizer/cfg.h"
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
    const Cfg *cfg;
    const NaturalLoop *natural;
    LLVMBasicBlockRef before, header, latch;
} Induction;

/* A value that is `first + turn * stride`. Both have 64 bits, since the source's narrower sum may overflow in a turn
 * that never makes the access. They are NULL for a value that moves in any other way. */
typedef struct Line {
    LLVMValueRef first, stride;
} Line;

/* How a value reaches the 64 bits of an address. Only arithmetic that does not wrap can be done after widening. */
typedef enum Widening { WIDE_ALREADY, WIDEN_SIGNED, WIDEN_UNSIGNED } Widening;

static bool varies(const Induction *loop, LLVMValueRef value) {
    return LLVMIsAInstruction(value) &&
           cfg_loop_contains(loop->natural, cfg_block(loop->cfg, LLVMGetInstructionParent(value)));
}

static bool survives(LLVMValueRef arithmetic, Widening widening) {
    return widening == WIDE_ALREADY || (widening == WIDEN_SIGNED ? LLVMGetNSW(arithmetic) : LLVMGetNUW(arithmetic));
}

static LLVMValueRef widen(Generator *g, LLVMValueRef value, Widening widening) {
    return widening == WIDE_ALREADY ? value
                                    : LLVMBuildIntCast2(g->builder, value, g->i64, widening == WIDEN_SIGNED, "");
}

static Line combine(Generator *g, LLVMOpcode opcode, Line lhs, Line rhs) {
    return (Line){LLVMBuildBinOp(g->builder, opcode, lhs.first, rhs.first, ""),
                  LLVMBuildBinOp(g->builder, opcode, lhs.stride, rhs.stride, "")};
}

static Line line_of(const Induction *loop, LLVMValueRef value, Widening widening, unsigned depth);

static Line line_of_phi(const Induction *loop, LLVMValueRef phi, Widening widening) {
    LLVMValueRef next = is_in_block(phi, loop->header) ? incoming_from(phi, loop->latch) : NULL;
    if (!next || !varies(loop, next) || LLVMGetInstructionOpcode(next) != LLVMAdd || !survives(next, widening))
        return (Line){0};
    unsigned own = LLVMGetOperand(next, 0) == phi ? 0 : 1;
    LLVMValueRef step = LLVMGetOperand(next, 1 - own);
    if (LLVMGetOperand(next, own) != phi || varies(loop, step))
        return (Line){0};
    return (Line){widen(loop->g, incoming_from(phi, loop->before), widening), widen(loop->g, step, widening)};
}

static Line line_of_sum(const Induction *loop, LLVMValueRef sum, Widening widening, unsigned depth) {
    Line lhs = line_of(loop, LLVMGetOperand(sum, 0), widening, depth);
    Line rhs = line_of(loop, LLVMGetOperand(sum, 1), widening, depth);
    if (!lhs.stride || !rhs.stride || !survives(sum, widening))
        return (Line){0};
    return combine(loop->g, LLVMGetInstructionOpcode(sum), lhs, rhs);
}

/* A product, or a shift to the left. */
static Line line_of_product(const Induction *loop, LLVMValueRef product, Widening widening, unsigned depth) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(product);
    unsigned moving = opcode == LLVMMul && !varies(loop, LLVMGetOperand(product, 0)) ? 1 : 0;
    LLVMValueRef factor = LLVMGetOperand(product, 1 - moving);
    Line line = line_of(loop, LLVMGetOperand(product, moving), widening, depth);
    if (!line.stride || varies(loop, factor) || !survives(product, widening))
        return (Line){0};
    factor = widen(loop->g, factor, widening);
    return combine(loop->g, opcode, line, (Line){factor, factor});
}

static Line line_of_extension(const Induction *loop, LLVMValueRef extension, unsigned depth) {
    LLVMValueRef narrow = LLVMGetOperand(extension, 0);
    if (LLVMIsASExtInst(extension))
        return line_of(loop, narrow, WIDEN_SIGNED, depth);
    Line line = LLVMGetNNeg(extension) ? line_of(loop, narrow, WIDEN_SIGNED, depth) : (Line){0};
    return line.stride ? line : line_of(loop, narrow, WIDEN_UNSIGNED, depth);
}

static Line line_of_address(const Induction *loop, LLVMValueRef gep, unsigned depth) {
    Generator *g = loop->g;
    if (LLVMGetNumOperands(gep) != 2 || LLVMTypeOf(LLVMGetOperand(gep, 1)) != g->i64)
        return (Line){0};
    Line base = line_of(loop, LLVMGetOperand(gep, 0), WIDE_ALREADY, depth);
    Line index = line_of(loop, LLVMGetOperand(gep, 1), WIDE_ALREADY, depth);
    if (!base.stride || !index.stride)
        return (Line){0};
    LLVMTypeRef element = LLVMGetGEPSourceElementType(gep);
    LLVMValueRef size = build_integer(g->i64, LLVMABISizeOfType(LLVMGetModuleDataLayout(g->module), element));
    return (Line){LLVMBuildGEP2(g->builder, element, base.first, &index.first, 1, ""),
                  LLVMBuildAdd(g->builder, base.stride, LLVMBuildMul(g->builder, index.stride, size, ""), "")};
}

static Line line_of(const Induction *loop, LLVMValueRef value, Widening widening, unsigned depth) {
    if (!varies(loop, value))
        return (Line){widen(loop->g, value, widening), build_integer(loop->g->i64, 0)};
    if (depth == DEEPEST_ADDRESS)
        return (Line){0};
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMPHI: return line_of_phi(loop, value, widening);
    case LLVMAdd:
    case LLVMSub: return line_of_sum(loop, value, widening, depth + 1);
    case LLVMMul:
    case LLVMShl: return line_of_product(loop, value, widening, depth + 1);
    case LLVMSExt:
    case LLVMZExt: return widening == WIDE_ALREADY ? line_of_extension(loop, value, depth + 1) : (Line){0};
    case LLVMGetElementPtr: return line_of_address(loop, value, depth + 1);
    default: return (Line){0}; // LLVM's opcodes are not ours to list, and this answer is safe for any
    }
}

static void reduce(const Induction *loop, LLVMValueRef address) {
    Generator *g = loop->g;
    LLVMPositionBuilderBefore(g->builder, LLVMGetBasicBlockTerminator(loop->before));
    LLVMSetCurrentDebugLocation2(g->builder, LLVMInstructionGetDebugLoc(address));
    Line line = line_of(loop, address, WIDE_ALREADY, 0);
    if (!line.stride)
        return;
    remark(g, address, "an address becomes a pointer that steps through its loop");
    LLVMPositionBuilder(g->builder, loop->header, LLVMGetFirstInstruction(loop->header));
    LLVMValueRef pointer = LLVMBuildPhi(g->builder, LLVMTypeOf(address), "pointer");
    LLVMPositionBuilderBefore(g->builder, LLVMGetBasicBlockTerminator(loop->latch));
    LLVMValueRef values[] = {line.first, LLVMBuildGEP2(g->builder, g->i8, pointer, &line.stride, 1, "")};
    LLVMBasicBlockRef blocks[] = {loop->before, loop->latch};
    LLVMAddIncoming(pointer, values, blocks, COUNT_OF(values));
    LLVMReplaceAllUsesWith(address, pointer);
}

/* The part of an access's address that moves. `a[k]` and `a[k + 1]` have the same. */
static LLVMValueRef moving_address(const Induction *loop, LLVMValueRef access) {
    if (!access_is_to(access, ADDRESS_GLOBAL))
        return NULL;
    LLVMValueRef address = access_address(access);
    while (LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
        address = LLVMGetOperand(address, 0);
    return LLVMIsAGetElementPtrInst(address) && varies(loop, address) ? address : NULL;
}

typedef struct Addresses {
    LLVMValueRef items[MOST_POINTERS];
    size_t count;
} Addresses;

/* False if they become too many. */
static bool add_addresses(const Induction *loop, LLVMBasicBlockRef block, Addresses *addresses) {
    for (LLVMValueRef access = LLVMGetFirstInstruction(block); access; access = LLVMGetNextInstruction(access)) {
        LLVMValueRef address = moving_address(loop, access);
        size_t position = 0;
        while (position < addresses->count && addresses->items[position] != address)
            position++;
        if (!address || position < addresses->count)
            continue;
        if (addresses->count == MOST_POINTERS)
            return false;
        addresses->items[addresses->count++] = address;
    }
    return true;
}

static void reduce_loop(const Induction *loop) {
    if (!cfg_loop_is_innermost(loop->natural)) // an inner loop needs the registers more
        return;
    Addresses addresses = {0};
    for (size_t i = 0; i < loop->natural->blocks.count; i++)
        if (!add_addresses(loop, loop->natural->blocks.items[i]->llvm, &addresses))
            return;
    for (size_t i = 0; i < addresses.count; i++)
        reduce(loop, addresses.items[i]);
}

void inductions_reduce(Generator *g, LLVMValueRef function) {
    Cfg cfg = cfg_build(&g->c->arena, function);
    for (size_t i = 0; i < cfg.loops.count; i++) {
        const NaturalLoop *natural = cfg.loops.items[i];
        LLVMValueRef phi = LLVMIsAPHINode(LLVMGetFirstInstruction(natural->header->llvm));
        if (!phi || LLVMCountIncoming(phi) != 2 || natural->latches.count != 1)
            continue;
        LLVMBasicBlockRef latch = natural->latches.items[0]->llvm;
        LLVMBasicBlockRef before = LLVMGetIncomingBlock(phi, LLVMGetIncomingBlock(phi, 0) == latch ? 1 : 0);
        Induction loop = {g, &cfg, natural, before, natural->header->llvm, latch};
        if (!loop_has_hint(g, LLVMGetBasicBlockTerminator(latch), HINT_LEAVE_TO_DRIVER))
            reduce_loop(&loop);
    }
}
