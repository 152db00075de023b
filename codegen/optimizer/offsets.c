/* A load holds a constant offset for free, so `tile[row + k]` and `tile[row + (k + 1)]` should share one address. But
 * LLVM may take the constant out of a sum only while it knows that the sum does not overflow, and it forgets that as
 * it regroups the terms. In shared memory there is another proof: it is small, so the sum is small, and so is the sum
 * less a small constant.
 *
 *     tile[a + (b + 1)]   becomes   (&tile[a + b])[1] */
#include "codegen/optimizer/loops/loop.h"
#include "codegen/optimizer/pass.h"

enum { DEEPEST_SUM = 4, LARGEST_OFFSET = 1 << 16 };

static bool is_sum(LLVMValueRef value) {
    return LLVMIsABinaryOperator(value) && arithmetic_opcode(value) == LLVMAdd;
}

/* Builds `value` without its constant terms, which it adds to `*offset`. LLVM keeps constants on the right. */
static LLVMValueRef without_constants(Generator *g, LLVMValueRef value, int64_t *offset, unsigned depth) {
    if (!is_sum(value) || depth == DEEPEST_SUM)
        return value;
    LLVMValueRef lhs = without_constants(g, LLVMGetOperand(value, 0), offset, depth + 1);
    LLVMValueRef rhs = LLVMGetOperand(value, 1);
    int64_t term = LLVMIsAConstantInt(rhs) ? LLVMConstIntGetSExtValue(rhs) : LARGEST_OFFSET;
    if (term > -LARGEST_OFFSET && term < LARGEST_OFFSET) {
        *offset += term;
        return lhs;
    }
    rhs = without_constants(g, rhs, offset, depth + 1);
    bool is_unchanged = lhs == LLVMGetOperand(value, 0) && rhs == LLVMGetOperand(value, 1);
    return is_unchanged ? value : LLVMBuildAdd(g->builder, lhs, rhs, "");
}

/* The sum of 32 bits by which an access indexes shared memory, or NULL. The driver sees through `k + 1` by itself. */
static LLVMValueRef subscript_of(Generator *g, LLVMValueRef access) {
    if (!loop_is_access_to(access, ADDRESS_SHARED))
        return NULL;
    LLVMValueRef gep = LLVMIsAGetElementPtrInst(loop_address_of(access));
    if (!gep || LLVMGetNumOperands(gep) != 2 || !LLVMIsInBounds(gep))
        return NULL;
    LLVMValueRef index = LLVMGetOperand(gep, 1);
    LLVMValueRef sum = LLVMIsASExtInst(index) || LLVMIsAZExtInst(index) ? LLVMGetOperand(index, 0) : NULL;
    return sum && LLVMTypeOf(sum) == g->i32 && is_sum(sum) && !LLVMIsConstant(LLVMGetOperand(sum, 1)) ? sum : NULL;
}

static void split_offset(Generator *g, LLVMValueRef access, LLVMValueRef sum) {
    build_before(g, access);
    int64_t offset = 0;
    LLVMValueRef rest = without_constants(g, sum, &offset, 0);
    if (rest == sum)
        return;

    LLVMValueRef gep = loop_address_of(access);
    LLVMValueRef address = LLVMGetOperand(gep, 0);
    LLVMValueRef indices[] = {LLVMBuildSExt(g->builder, rest, g->i64, ""), build_integer(g->i64, (uint64_t)offset)};
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        address = LLVMBuildGEP2(g->builder, LLVMGetGEPSourceElementType(gep), address, &indices[i], 1, "");
    loop_set_address(access, address);
}

void offsets_split_from_sums(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        for (LLVMValueRef access = first_instruction(function); access; access = next_instruction(access)) {
            LLVMValueRef sum = subscript_of(g, access);
            if (sum)
                split_offset(g, access, sum);
        }
    }
}
