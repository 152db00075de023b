/* Finding a loop's streams, and showing LLVM's load-store vectorizer that their turns lie side by side. */
#include "codegen/optimizer/loops/stream.h"

#include "codegen/optimizer/access.h"

#include <llvm-c/Target.h>

/* How a value changes from one turn to the next. */
typedef struct Motion {
    bool is_steady; // by the same amount in every turn
    int64_t amount; // in bytes, for a pointer
    bool may_wrap;  // as a signed integer
    bool may_wrap_unsigned;
} Motion;

static const Motion unsteady = {.is_steady = false};

static Motion motion_of(Loop *loop, Streams *streams, LLVMValueRef value, unsigned depth);

static uint64_t size_of(const Loop *loop, LLVMTypeRef type) {
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(loop->g->module), type);
}

/* The first index counts whole elements of the GEP's type, and each later one the elements of an array within. */
static Motion motion_of_address(Loop *loop, Streams *streams, LLVMValueRef gep, unsigned depth) {
    Motion motion = motion_of(loop, streams, LLVMGetOperand(gep, 0), depth);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(gep); i++) {
        if (i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
            return unsteady;
        if (i > 1)
            type = LLVMGetElementType(type);
        LLVMValueRef index = LLVMGetOperand(gep, i);
        Motion of_index = motion_of(loop, streams, index, depth);
        bool is_extended = LLVMTypeOf(index) != loop->g->i64 && of_index.may_wrap;
        if (!of_index.is_steady || is_extended || size_of(loop, type) > INT32_MAX)
            return unsteady;
        motion.amount += of_index.amount * (int64_t)size_of(loop, type);
    }
    return motion;
}

/* An index that is extended to 64 bits moves steadily only while it does not wrap. */
static Motion motion_of_extension(Loop *loop, Streams *streams, LLVMValueRef extension, unsigned depth) {
    LLVMValueRef index = LLVMGetOperand(extension, 0);
    Motion motion = motion_of(loop, streams, index, depth);
    bool is_signed = LLVMGetInstructionOpcode(extension) == LLVMSExt;
    bool may_wrap =
        is_signed ? motion.may_wrap : motion.may_wrap_unsigned && (motion.may_wrap || !LLVMGetNNeg(extension));
    if (!motion.is_steady || LLVMTypeOf(index) != loop->g->i32 || (may_wrap && motion.amount != 1))
        return unsteady;
    if (may_wrap)
        VEC_PUSH(&loop->g->c->arena, &streams->wrapping_indices, index);
    return (Motion){.is_steady = true, .amount = motion.amount};
}

static Motion motion_of_sum(Loop *loop, Streams *streams, LLVMValueRef sum, unsigned depth) {
    Motion lhs = motion_of(loop, streams, LLVMGetOperand(sum, 0), depth);
    Motion rhs = motion_of(loop, streams, LLVMGetOperand(sum, 1), depth);
    return (Motion){
        .is_steady = lhs.is_steady && rhs.is_steady,
        .amount = LLVMGetInstructionOpcode(sum) == LLVMAdd ? lhs.amount + rhs.amount : lhs.amount - rhs.amount,
        .may_wrap = lhs.may_wrap || rhs.may_wrap || !LLVMGetNSW(sum),
        .may_wrap_unsigned = lhs.may_wrap_unsigned || rhs.may_wrap_unsigned || !LLVMGetNUW(sum),
    };
}

/* `k = phi(start, k + 1)`, or `p = phi(start, p + 4 bytes)`. */
static Motion motion_of_phi(Loop *loop, const Member *phi) {
    LLVMValueRef next = phi->next;
    if (!loop_member(loop, next) || LLVMGetNumOperands(next) != 2 || LLVMGetOperand(next, 0) != phi->original ||
        !LLVMIsAConstantInt(LLVMGetOperand(next, 1)) || LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(next, 1))) > 64)
        return unsteady;
    int64_t step = LLVMConstIntGetSExtValue(LLVMGetOperand(next, 1));
    if (step < 1 || step > 8)
        return unsteady;
    if (LLVMIsAGetElementPtrInst(next))
        return (Motion){.is_steady = true, .amount = step * (int64_t)size_of(loop, LLVMGetGEPSourceElementType(next))};
    if (LLVMGetInstructionOpcode(next) != LLVMAdd)
        return unsteady;
    return (Motion){true, step, !LLVMGetNSW(next), !LLVMGetNUW(next)};
}

static Motion motion_of(Loop *loop, Streams *streams, LLVMValueRef value, unsigned depth) {
    enum { DEEPEST_ADDRESS = 8 };
    const Member *member = loop_member(loop, value);
    if (!member)
        return (Motion){.is_steady = true};
    if (depth == DEEPEST_ADDRESS)
        return unsteady;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMPHI: return motion_of_phi(loop, member);
    case LLVMGetElementPtr: return motion_of_address(loop, streams, value, depth + 1);
    case LLVMSExt:
    case LLVMZExt: return motion_of_extension(loop, streams, value, depth + 1);
    case LLVMAdd:
    case LLVMSub: return motion_of_sum(loop, streams, value, depth + 1);
    default: return unsteady; // LLVM's opcodes are not ours to list, and this answer is safe for any
    }
}

static void consider(Loop *loop, Streams *streams, LLVMValueRef access) {
    Generator *g = loop->g;
    bool is_store = LLVMIsAStoreInst(access) != NULL;
    LLVMValueRef address = access_address(access);
    LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access);
    unsigned space = access_space(access);
    bool is_number =
        type == g->f32 || type == g->f64 || type == g->i8 || type == g->i16 || type == g->i32 || type == g->i64;
    if (!is_number || space == ADDRESS_CONSTANT || space == ADDRESS_LOCAL ||
        LLVMGetAlignment(access) < size_of(loop, type))
        return;

    size_t index_count = streams->wrapping_indices.count;
    Motion motion = motion_of(loop, streams, address, 0);
    if (motion.is_steady && motion.amount == (int64_t)size_of(loop, type))
        VEC_PUSH(&g->c->arena, &streams->list,
                 (Stream){.access = access, .address = address, .size = size_of(loop, type)});
    else
        streams->wrapping_indices.count = index_count;
}

/* Whether threadIdx.x is a plain term of an address or a sum. A wrong guess costs only time. */
static bool adds_lane(LLVMValueRef value, unsigned depth) {
    enum { DEEPEST_SUM = 10 };
    if (!LLVMIsAInstruction(value) || depth == DEEPEST_SUM)
        return false;
    if (is_call_to(value, "llvm.nvvm.read.ptx.sreg.tid.x"))
        return true;
    if (is_call_to(value, "llvm.smax.i32") || is_call_to(value, "llvm.smin.i32")) // a window that is cut off at an edge
        return adds_lane(LLVMGetOperand(value, 0), depth + 1) || adds_lane(LLVMGetOperand(value, 1), depth + 1);
    if (LLVMIsAPHINode(value)) // what it starts as
        return adds_lane(LLVMGetIncomingValue(value, entry_edge(value)), depth + 1);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool is_sum = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr;
    if (!is_sum && opcode != LLVMSExt && opcode != LLVMZExt)
        return false;
    // An address may count whole rows, as in `rows[threadIdx.x][k]`.
    bool counts_rows =
        opcode == LLVMGetElementPtr && LLVMGetTypeKind(LLVMGetGEPSourceElementType(value)) == LLVMArrayTypeKind;
    unsigned count = counts_rows ? 1 : (unsigned)LLVMGetNumOperands(value);
    for (unsigned i = 0; i < count; i++)
        if (adds_lane(LLVMGetOperand(value, i), depth + 1))
            return true;
    return false;
}

/* In `in[x + k]`, the lanes of a warp read side by side already, and no two neighbours are aligned alike. */
static bool slides_window(const Streams *streams) {
    for (size_t i = 0; i < streams->list.count; i++)
        if (adds_lane(streams->list.items[i].address, 0))
            return true;
    return false;
}

/* The rows of a square window are short. It shows in the next test after the loop, which is that of the loop around it
 * and has the same bound. A wrong guess costs only time. */
static bool reads_square(const Loop *loop) {
    for (size_t i = 0; i < loop->members.count; i++)
        if (LLVMIsAStoreInst(loop->members.items[i].original))
            return false;
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->after));
    if (branch && !LLVMIsConditional(branch))
        branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, 0)));
    LLVMValueRef test = branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    return test && !LLVMIsConstant(loop->bound) && LLVMGetOperand(test, 1) == loop->bound;
}

static bool are_all_shared(const Streams *streams) {
    for (size_t i = 0; i < streams->list.count; i++)
        if (access_space(streams->list.items[i].access) != ADDRESS_SHARED)
            return false;
    return true;
}

Streams streams_find(Loop *loop) {
    Streams streams = {0};
    size_t access_count = 0;
    for (size_t i = loop->phi_count; i < loop->members.count; i++) {
        LLVMValueRef access = loop->members.items[i].original;
        if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
            continue;
        access_count++;
        if (loop_access_is_free(loop, access))
            consider(loop, &streams, access);
    }
    streams.has_other_accesses = access_count > streams.list.count;

    // Beside other accesses, all lanes must start aligned. Rows whose starts are read from memory never do.
    bool is_ragged = LLVMIsALoadInst(loop_member(loop, loop->counter)->initial) != NULL;
    // And vectors from shared memory gain less than those other accesses lose by not stepping as pointers.
    if (slides_window(&streams) || reads_square(loop) ||
        (streams.has_other_accesses && (is_ragged || are_all_shared(&streams))))
        return (Streams){0};
    return streams;
}

static LLVMValueRef within_vector(Generator *g, LLVMValueRef position) {
    return LLVMBuildAnd(g->builder, position, build_integer(g->i32, STREAM_WIDTH - 1), "");
}

static LLVMValueRef phase_of(Loop *loop, const Stream *stream) {
    Generator *g = loop->g;
    LLVMValueRef bits = LLVMBuildPtrToInt(g->builder, loop_value(loop, stream->address), g->i32, "");
    return within_vector(g, LLVMBuildUDiv(g->builder, bits, build_integer(g->i32, stream->size), ""));
}

LLVMValueRef streams_phase(Loop *loop, const Streams *streams) {
    return phase_of(loop, &streams->list.items[0]);
}

LLVMValueRef streams_are_in_step(Loop *loop, const Streams *streams) {
    Generator *g = loop->g;
    LLVMValueRef first = streams_phase(loop, streams);
    LLVMValueRef all = LLVMConstAllOnes(g->i1);
    size_t count = streams->list.count;
    for (size_t i = 1; i < count + streams->wrapping_indices.count; i++) {
        LLVMValueRef phase = i < count ? phase_of(loop, &streams->list.items[i])
                                       : within_vector(g, loop_value(loop, streams->wrapping_indices.items[i - count]));
        all = LLVMBuildAnd(g->builder, all, LLVMBuildICmp(g->builder, LLVMIntEQ, phase, first, ""), "");
    }
    return all;
}

void streams_align(Loop *loop, Streams *streams, unsigned turn) {
    Generator *g = loop->g;
    for (Stream *stream = streams->list.items; stream < streams->list.items + streams->list.count; stream++) {
        LLVMValueRef access = loop_value(loop, stream->access);
        if (turn == 0) {
            stream->start = loop_value(loop, stream->address);
        } else {
            LLVMBasicBlockRef open = LLVMGetInsertBlock(g->builder);
            LLVMPositionBuilderBefore(g->builder, access);
            access_set_address(access, build_offset(g, stream->start, turn * stream->size));
            LLVMPositionBuilderAtEnd(g->builder, open);
        }
        LLVMSetAlignment(access, (unsigned)stream->size * (turn == 0 ? STREAM_WIDTH : turn == 2 ? 2 : 1));
    }
}
