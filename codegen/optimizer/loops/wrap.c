/* `threadIdx.x` is unsigned, and so is a subscript that has it as a term. C lets that wrap around, so in
 * `b[k * n + threadIdx.x]` the address need not move steadily, and cannot become a pointer that steps. Yet it wraps
 * only in an array of billions of elements, and one test before the loop can tell:
 *
 *     if (the last subscript, computed in 64 bits, fits in 32)
 *         the loop, with a subscript of 64 bits that steps;
 *     else
 *         the loop as it was; */
#include "codegen/optimizer/loops/wrap.h"

#include "codegen/optimizer/access.h"
#include "codegen/optimizer/cfg.h"
#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/remarks.h"

enum { DEEPEST_SUBSCRIPT = 8, MOST_SUBSCRIPTS = 6 };

typedef struct WideIndex {
    LLVMValueRef extension; // from the 32 bits that may wrap to those of an address
    LLVMValueRef stride;    // from one turn to the next, in 64 bits
    LLVMValueRef variable;  // the memory where the new loop keeps it
} WideIndex;

typedef VEC(WideIndex) IndexVec;

/* ---- Finding them ---- */

/* The overflows that LLVM knows not to happen anywhere in a subscript. */
typedef struct Exactness {
    bool as_signed, as_unsigned;
} Exactness;

/* Whether `value` changes by the same amount in each turn, if only modulo 2^32. */
static bool is_steady(const Loop *loop, LLVMValueRef value, Exactness *exact, unsigned depth) {
    if (!loop_member(loop, value))
        return true;
    LLVMValueRef arithmetic = LLVMIsAPHINode(value) ? loop_member(loop, value)->next : value;
    if (depth == DEEPEST_SUBSCRIPT || (LLVMIsAPHINode(value) && !loop_step_of(value)))
        return false;
    LLVMOpcode opcode = arithmetic_opcode(arithmetic);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl)
        return false;
    if (LLVMGetInstructionOpcode(arithmetic) != LLVMOr) {
        exact->as_signed &= LLVMGetNSW(arithmetic) != 0;
        exact->as_unsigned &= LLVMGetNUW(arithmetic) != 0;
    }
    if (LLVMIsAPHINode(value))
        return true;

    LLVMValueRef lhs = LLVMGetOperand(value, 0), rhs = LLVMGetOperand(value, 1);
    bool is_curved = loop_member(loop, rhs) && (opcode == LLVMShl || (opcode == LLVMMul && loop_member(loop, lhs)));
    return !is_curved && is_steady(loop, lhs, exact, depth + 1) && is_steady(loop, rhs, exact, depth + 1);
}

/* The extension in the address of an access to global memory, or NULL. */
static LLVMValueRef extension_in(const Loop *loop, LLVMValueRef access) {
    if (!access_is_to(access, ADDRESS_GLOBAL))
        return NULL;
    LLVMValueRef address = access_address(access);
    for (; LLVMIsAGetElementPtrInst(address) && loop_member(loop, address); address = LLVMGetOperand(address, 0)) {
        LLVMValueRef index = LLVMGetNumOperands(address) == 2 ? LLVMGetOperand(address, 1) : address;
        if ((LLVMIsAZExtInst(index) || LLVMIsASExtInst(index)) && loop_member(loop, index))
            return index;
    }
    return NULL;
}

static bool may_wrap(const Loop *loop, LLVMValueRef extension) {
    LLVMValueRef narrow = LLVMGetOperand(extension, 0);
    Exactness exact = {true, true};
    if (LLVMTypeOf(narrow) != loop->g->i32 || LLVMTypeOf(extension) != loop->g->i64 ||
        !is_steady(loop, narrow, &exact, 0))
        return false;
    if (LLVMIsASExtInst(extension))
        return !exact.as_signed;
    return !exact.as_unsigned && !(exact.as_signed && LLVMGetNNeg(extension));
}

static IndexVec find_subscripts(const Loop *loop) {
    IndexVec found = {0};
    for (size_t i = loop->phi_count; i < loop->members.count; i++) {
        LLVMValueRef extension = extension_in(loop, loop->members.items[i].original);
        size_t position = 0;
        while (position < found.count && found.items[position].extension != extension)
            position++;
        if (extension && position == found.count && may_wrap(loop, extension))
            VEC_PUSH(&loop->g->c->arena, &found, ((WideIndex){.extension = extension}));
    }
    return found;
}

/* `for (k = start; k < bound; k++)`, in 32 bits. */
static bool has_plain_count(const Loop *loop) {
    bool is_exclusive = loop->predicate == LLVMIntSLT || loop->predicate == LLVMIntULT;
    return is_exclusive && loop->tests_increment && loop->step == build_integer(loop->g->i32, 1);
}

/* ---- Building the two versions ---- */

/* Of a steady value, modulo 2^32. */
static LLVMValueRef build_stride(const Loop *loop, LLVMValueRef value) {
    if (!loop_member(loop, value))
        return build_integer(loop->g->i32, 0);
    if (LLVMIsAPHINode(value))
        return loop_step_of(value);
    LLVMOpcode opcode = arithmetic_opcode(value);
    LLVMValueRef lhs = LLVMGetOperand(value, 0), rhs = LLVMGetOperand(value, 1);
    if (opcode == LLVMAdd || opcode == LLVMSub) {
        lhs = build_stride(loop, lhs);
        rhs = build_stride(loop, rhs);
    } else if (loop_member(loop, rhs)) { // a product, of which at most one factor moves
        rhs = build_stride(loop, rhs);
    } else {
        lhs = build_stride(loop, lhs);
    }
    return LLVMBuildBinOp(loop->g->builder, opcode, lhs, rhs, "");
}

/* Starts its variable, and gives whether it stays within 32 bits for `steps` more turns. Both factors are below 2^32
 * and one is below 2^31, so nothing here overflows. */
static LLVMValueRef start_subscript(Loop *loop, WideIndex *subscript, LLVMValueRef steps) {
    Generator *g = loop->g;
    LLVMValueRef first = loop_value(loop, subscript->extension);
    subscript->variable = build_temporary(g, g->i64, sizeof(uint64_t));
    LLVMBuildStore(g->builder, first, subscript->variable);

    // A loop of one turn never takes its step, which may then be poison.
    LLVMValueRef stride = LLVMBuildFreeze(g->builder, build_stride(loop, LLVMGetOperand(subscript->extension, 0)), "");
    subscript->stride = LLVMBuildSExt(g->builder, stride, g->i64, "");
    LLVMValueRef last = LLVMBuildAdd(g->builder, first, LLVMBuildMul(g->builder, subscript->stride, steps, ""), "");
    LLVMValueRef cut = LLVMBuildTrunc(g->builder, last, g->i32, "");
    LLVMValueRef wrapped =
        LLVMBuildIntCast2(g->builder, cut, g->i64, LLVMIsASExtInst(subscript->extension) != NULL, "");
    return LLVMBuildICmp(g->builder, LLVMIntEQ, last, wrapped, "");
}

static void build_stepping_turns(Loop *loop, IndexVec subscripts) {
    Generator *g = loop->g;
    LLVMBasicBlockRef top = build_new_block(g, "unwrapped");
    build_enter_block(g, top);
    loop_load_variables(loop);
    for (const WideIndex *subscript = subscripts.items; subscript < subscripts.items + subscripts.count; subscript++) {
        LLVMValueRef index = LLVMBuildLoad2(g->builder, g->i64, subscript->variable, "");
        loop_member(loop, subscript->extension)->copy = index;
        LLVMBuildStore(g->builder, LLVMBuildAdd(g->builder, index, subscript->stride, ""), subscript->variable);
    }
    loop_copy_turn(loop);
    LLVMBuildCondBr(g->builder, loop_store_variables(loop), top, loop->block);
}

static void build_versions(Loop *loop, IndexVec subscripts) {
    Generator *g = loop->g;
    loop_begin_replacement(loop);
    loop_load_variables(loop);
    LLVMValueRef start = loop_value(loop, loop->counter);
    LLVMValueRef fits = LLVMBuildICmp(g->builder, loop->predicate, start, loop->bound, "");
    LLVMValueRef turns = LLVMBuildSub(g->builder, loop->bound, start, "");
    LLVMValueRef steps = LLVMBuildZExt(g->builder, LLVMBuildSub(g->builder, turns, loop->step, ""), g->i64, "");
    for (size_t i = 0; i < subscripts.count; i++)
        fits = LLVMBuildAnd(g->builder, fits, start_subscript(loop, &subscripts.items[i], steps), "");

    LLVMBasicBlockRef wrapping = build_new_block(g, "wrapping");
    loop_continue_if(loop, fits, "unwrapped.start", wrapping);
    build_stepping_turns(loop, subscripts);
    build_enter_block(g, wrapping);
    build_loop_hint(g, loop_build_turns(loop), HINT_NEVER_UNROLL, NULL);
    loop_end_replacement(loop);
}

bool wraps_rule_out(Generator *g, LLVMValueRef function) {
    bool has_changed = false;
    Cfg cfg = cfg_build(&g->c->arena, function);
    for (size_t i = 0; i < cfg.loops.count; i++) {
        LLVMBasicBlockRef block = cfg.loops.items[i]->header->llvm;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        Loop loop;
        bool may_be_short = cfg.loops.items[i]->parent != NULL; // too short to pay for the test
        if (may_be_short || instruction_metadata(g, branch, "llvm.loop") || !loop_recognize(g, block, &loop) ||
            loop.has_shuffle || !has_plain_count(&loop))
            continue;
        IndexVec subscripts = find_subscripts(&loop);
        if (subscripts.count == 0 || subscripts.count > MOST_SUBSCRIPTS)
            continue;
        remark(g, branch, "a loop has a faster version, for when its unsigned subscripts do not wrap around");
        build_versions(&loop, subscripts);
        has_changed = true;
    }
    return has_changed;
}
