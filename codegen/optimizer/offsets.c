/* A load holds a constant offset for free, so `tile[row + k]` and `tile[row + (k + 1)]` should share one address. But
 * LLVM may take the constant out of a sum only while it knows that the sum does not overflow, and it forgets that as
 * it regroups the terms. In shared memory there is another proof: it is small, so the sum is small, and so is the sum
 * less a small constant. Its addresses have 32 bits, so it is no matter how a subscript is widened.
 *
 *     tile[y + 1][a + (b + 1)]   becomes   (&tile[y][a + b])[WIDTH + 1] */
#include "codegen/optimizer/access.h"
#include "codegen/optimizer/pass.h"
#include "codegen/ptx/target.h"

#include <llvm-c/Target.h>

enum { DEEPEST_SUM = 4, DEEPEST_ADDRESS = 6, LARGEST_OFFSET = 1 << 16 };

static bool is_sum(LLVMValueRef value) {
    return LLVMIsABinaryOperator(value) && arithmetic_opcode(value) == LLVMAdd;
}

/* LLVM keeps constants on the right. */
static bool adds_small_constant(LLVMValueRef sum) {
    LLVMValueRef rhs = LLVMIsAConstantInt(LLVMGetOperand(sum, 1));
    return rhs && LLVMConstIntGetSExtValue(rhs) > -LARGEST_OFFSET && LLVMConstIntGetSExtValue(rhs) < LARGEST_OFFSET;
}

static bool has_constant(LLVMValueRef value, unsigned depth) {
    return is_sum(value) && depth < DEEPEST_SUM &&
           (adds_small_constant(value) || has_constant(LLVMGetOperand(value, 0), depth + 1) ||
            has_constant(LLVMGetOperand(value, 1), depth + 1));
}

/* Builds `value` without its constant terms, which it adds to `*offset`. */
static LLVMValueRef without_constants(Generator *g, LLVMValueRef value, int64_t *offset, unsigned depth) {
    if (!has_constant(value, depth))
        return value;
    LLVMValueRef lhs = without_constants(g, LLVMGetOperand(value, 0), offset, depth + 1);
    LLVMValueRef rhs = LLVMGetOperand(value, 1);
    if (!adds_small_constant(value))
        return LLVMBuildAdd(g->builder, lhs, without_constants(g, rhs, offset, depth + 1), "");
    *offset += LLVMConstIntGetSExtValue(rhs);
    return lhs;
}

static bool is_step(LLVMValueRef address) {
    return LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 2;
}

/* The subscript of 32 bits by which a step stays within its variable, or NULL. */
static LLVMValueRef subscript_of(Generator *g, LLVMValueRef step) {
    LLVMValueRef index = LLVMGetOperand(step, 1);
    if (!LLVMIsInBounds(step) || !(LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)))
        return NULL;
    return LLVMTypeOf(LLVMGetOperand(index, 0)) == g->i32 ? LLVMGetOperand(index, 0) : NULL;
}

/* The driver sees through a subscript of `k + 1` by itself. */
static bool hides_constant(Generator *g, LLVMValueRef address) {
    for (unsigned depth = 0; depth < DEEPEST_ADDRESS && is_step(address); depth++) {
        LLVMValueRef subscript = subscript_of(g, address);
        if (subscript && has_constant(subscript, 0) && !adds_small_constant(subscript))
            return true;
        address = LLVMGetOperand(address, 0);
    }
    return false;
}

/* Builds `address` without its constants, whose bytes it adds to `*bytes`. Each step is built where the old one is. */
static LLVMValueRef base_of(Generator *g, LLVMValueRef address, uint64_t *bytes, unsigned depth) {
    if (!is_step(address) || depth == DEEPEST_ADDRESS)
        return address;
    LLVMValueRef base = base_of(g, LLVMGetOperand(address, 0), bytes, depth + 1);
    LLVMTypeRef element = LLVMGetGEPSourceElementType(address);
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(g->module), element);
    LLVMValueRef index = LLVMGetOperand(address, 1);
    if (LLVMIsAConstantInt(index)) {
        *bytes += (uint64_t)LLVMConstIntGetSExtValue(index) * size;
        return base;
    }

    build_before(g, address);
    LLVMValueRef subscript = subscript_of(g, address);
    if (subscript) {
        int64_t offset = 0;
        index = LLVMBuildSExt(g->builder, without_constants(g, subscript, &offset, 0), g->i64, "");
        *bytes += (uint64_t)offset * size;
    }
    return LLVMBuildGEP2(g->builder, element, base, &index, 1, "");
}

static void split_offset(Generator *g, LLVMValueRef access) {
    uint64_t bytes = 0;
    LLVMValueRef base = base_of(g, access_address(access), &bytes, 0);
    LLVMValueRef offset = build_integer(g->i64, bytes);
    build_before(g, access);
    access_set_address(access, LLVMBuildGEP2(g->builder, g->i8, base, &offset, 1, ""));
}

static bool has_hidden_constant(Generator *g, LLVMValueRef function) {
    for (LLVMValueRef access = first_instruction(function); access; access = next_instruction(access))
        if (access_is_to(access, ADDRESS_SHARED) && hides_constant(g, access_address(access)))
            return true;
    return false;
}

/* All of a function's accesses get the one form, so that those of the same element are then seen to be so. */
void offsets_split_from_sums(Generator *g) {
    ValueVec changed = {0};
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        if (!has_hidden_constant(g, function))
            continue;
        VEC_PUSH(&g->c->arena, &changed, function);
        for (LLVMValueRef access = first_instruction(function); access; access = next_instruction(access))
            if (access_is_to(access, ADDRESS_SHARED))
                split_offset(g, access);
    }
    target_run_function_passes(g, changed, "early-cse<memssa>,adce");
}
