/* A hash or a random number generator takes steps of the form `x = x * A + B`. LLVM's back end multiplies them out, so
 * that the second step is `x * (A * A) + (A * B + B)` and need not wait for the first. That suits a CPU. A GPU has
 * other warps to run meanwhile, and its instructions hold one constant each, so every new pair costs an instruction
 * more. This pass writes the later products as inline PTX, which the back end leaves as it is. */
#include "codegen/optimizer/pass.h"

/* The other operand, if `value` is this operation with a constant. LLVM keeps constants on the right. */
static LLVMValueRef operand_beside_constant(LLVMValueRef value, LLVMOpcode opcode) {
    if (!value || !LLVMIsABinaryOperator(value) || LLVMGetInstructionOpcode(value) != opcode)
        return NULL;
    return LLVMIsAConstantInt(LLVMGetOperand(value, 1)) ? LLVMGetOperand(value, 0) : NULL;
}

/* Whether `product` multiplies the result of a step, which has to be computed in any case. A product that is known not
 * to overflow is more likely a subscript, of which the back end should see the terms. */
static bool continues_chain(LLVMValueRef product) {
    LLVMValueRef step = operand_beside_constant(product, LLVMMul);
    LLVMValueRef earlier = operand_beside_constant(step, LLVMAdd);
    return operand_beside_constant(earlier, LLVMMul) && count_uses(step) > 1 && !LLVMGetNSW(product);
}

static void hide_product(Generator *g, LLVMValueRef product) {
    bool is_wide = LLVMTypeOf(product) == g->i64;
    const char *ptx = is_wide ? "mul.lo.s64 $0, $1, $2;" : "mul.lo.s32 $0, $1, $2;";
    const char *constraints = is_wide ? "=l,l,n" : "=r,r,n";
    LLVMValueRef factors[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1)};

    build_before(g, product);
    LLVMValueRef hidden = build_instruction(g, ptx, constraints, EFFECT_NONE, LLVMTypeOf(product), factors, 2);
    LLVMReplaceAllUsesWith(product, hidden);
    LLVMInstructionEraseFromParent(product);
}

void chains_keep_steps(Generator *g) {
    ValueVec products = {0};
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        for (LLVMValueRef value = first_instruction(function); value; value = next_instruction(value)) {
            bool is_word = LLVMTypeOf(value) == g->i32 || LLVMTypeOf(value) == g->i64;
            if (is_word && continues_chain(value))
                VEC_PUSH(&g->c->arena, &products, value);
        }
    }
    for (size_t i = 0; i < products.count; i++)
        hide_product(g, products.items[i]);
}
