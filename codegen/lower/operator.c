/* Lowering arithmetic, comparisons and conversions.
 *
 * In C the types choose the operation, and in LLVM IR the instruction says it: one `/` is `sdiv`, `udiv` or `fdiv`.
 * Sema has made that choice, so most of this file is a table from its operations to LLVM's.
 *
 * Where C leaves a result undefined, LLVM makes it poison and may delete the code that uses it. Learners' kernels rely
 * on what a GPU does with a wide shift or a float out of range, and so those get the hardware's meaning. */
#include "codegen/lower/lower.h"
#include "codegen/ptx/target.h"

static bool is_constant(LLVMValueRef value) {
    return LLVMIsAConstantInt(value) != NULL;
}

/* Lets the back end fuse a multiply and an add, as nvcc does by default. */
static LLVMValueRef fusible(Generator *g, LLVMValueRef value) {
    // The builder folds constants, so the value may be no instruction.
    if (!g->options->separate_multiply_add && LLVMIsAInstruction(value))
        LLVMSetFastMathFlags(value, LLVMFastMathAllowContract);
    return value;
}

/* A division that is rounded exactly takes a GPU many instructions, so --prec-div=false offers quicker ones. */
static LLVMValueRef divide_floats_roughly(Generator *g, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMValueRef operands[] = {lhs, rhs};
    bool flushes = g->options->flush_subnormals;
    if (g->options->fast_functions) {
        const char *name = flushes ? "llvm.nvvm.div.approx.ftz.f" : "llvm.nvvm.div.approx.f";
        return build_intrinsic(g, name, g->f32, operands, COUNT_OF(operands));
    }
    const char *ptx = flushes ? "div.full.ftz.f32 $0, $1, $2;" : "div.full.f32 $0, $1, $2;";
    return build_instruction(g, ptx, "=f,f,f", EFFECT_NONE, g->f32, operands, COUNT_OF(operands));
}

static LLVMValueRef divide_floats(Generator *g, LLVMValueRef lhs, LLVMValueRef rhs) {
    bool is_single = LLVMTypeOf(lhs) == g->f32;
    bool will_be_folded = LLVMIsConstant(lhs) && LLVMIsConstant(rhs);
    if (g->options->approximate_division && is_single && !will_be_folded)
        return divide_floats_roughly(g, lhs, rhs);
    return LLVMBuildFDiv(g->builder, lhs, rhs, "");
}

/* Signed and unsigned addition give the same bits. They differ in the flag `nsw`, "no signed wrap", which passes on
 * C's promise that a signed result fits. That lets LLVM widen an index, which matters for every loop. */
static LLVMValueRef signed_arithmetic(Generator *g, LLVMOpcode opcode, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMValueRef result = LLVMBuildBinOp(g->builder, opcode, lhs, rhs, "");
    // The builder folds two constants into one, which has wrapped if it must. With the flag it would be poison.
    if (LLVMIsAInstruction(result))
        LLVMSetNSW(result, true);
    return result;
}

/* A GPU does not trap on a division by zero: it gives all ones. */
static LLVMValueRef divide_integers(Generator *g, LLVMOpcode opcode, LLVMValueRef lhs, LLVMValueRef rhs) {
    if (is_constant(rhs) && LLVMIsNull(rhs))
        return LLVMConstAllOnes(LLVMTypeOf(lhs));
    return LLVMBuildBinOp(g->builder, opcode, lhs, rhs, "");
}

/* A shift by the width or more is poison in LLVM. PTX shifts all the bits out, which leaves zero, or for an arithmetic
 * shift copies of the sign. A constant count, which is the usual kind, folds the test away. */
static LLVMValueRef shift(Generator *g, LLVMOpcode opcode, LLVMValueRef value, LLVMValueRef count) {
    LLVMBuilderRef builder = g->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef last_bit = build_integer(g->i32, LLVMGetIntTypeWidth(type) - 1);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, count, last_bit, "");
    bool copies_sign = opcode == LLVMAShr;
    if (copies_sign)
        count = LLVMBuildSelect(builder, fits, count, last_bit, "");

    LLVMValueRef wide_count = LLVMBuildZExtOrBitCast(builder, count, type, ""); // both operands must have one type
    LLVMValueRef shifted = LLVMBuildBinOp(builder, opcode, value, wide_count, "");
    bool is_known_to_fit = is_constant(fits) && !LLVMIsNull(fits);
    if (copies_sign || is_known_to_fit)
        return shifted;
    return LLVMBuildSelect(builder, fits, shifted, LLVMConstNull(type), "");
}

/* `getelementptr` (GEP) only computes an address, `pointer + index * sizeof(element)`, and touches no memory.
 * `inbounds` passes on C's promise that the result is within the same array. */
LLVMValueRef lower_pointer_add(Generator *g, const Type *type, LLVMValueRef pointer, LLVMValueRef index) {
    LLVMTypeRef element = g->i8; // as in GCC, a `void *` steps by bytes
    if (type->kind != TYPE_VOID)
        element = lower_memory_type(g, type);
    // Under -G a pointer that leaves its array must stay a pointer, for the checker to see.
    if (g->options->checks)
        return LLVMBuildGEP2(g->builder, element, pointer, &index, 1, "");
    return LLVMBuildInBoundsGEP2(g->builder, element, pointer, &index, 1, "");
}

/* `p - q` counts elements. The division is exact, which lets LLVM make it a shift. */
static LLVMValueRef pointer_difference(Generator *g, const Type *element, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMValueRef end = LLVMBuildPtrToInt(g->builder, lhs, g->i64, "");
    LLVMValueRef start = LLVMBuildPtrToInt(g->builder, rhs, g->i64, "");
    LLVMValueRef bytes = LLVMBuildSub(g->builder, end, start, "");
    uint64_t size = type_size(element);
    if (size <= 1)
        return bytes;
    return LLVMBuildExactSDiv(g->builder, bytes, build_integer(g->i64, size), "");
}

LLVMValueRef lower_binary(Generator *g, const Expr *expr, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMBuilderRef builder = g->builder;
    switch (expr->binary) {
    case BINARY_SINT_ADD: return signed_arithmetic(g, LLVMAdd, lhs, rhs);
    case BINARY_SINT_SUBTRACT: return signed_arithmetic(g, LLVMSub, lhs, rhs);
    case BINARY_SINT_MULTIPLY: return signed_arithmetic(g, LLVMMul, lhs, rhs);
    case BINARY_SINT_DIVIDE: return divide_integers(g, LLVMSDiv, lhs, rhs);
    case BINARY_SINT_REMAINDER: return divide_integers(g, LLVMSRem, lhs, rhs);
    case BINARY_UINT_ADD: return LLVMBuildAdd(builder, lhs, rhs, "");
    case BINARY_UINT_SUBTRACT: return LLVMBuildSub(builder, lhs, rhs, "");
    case BINARY_UINT_MULTIPLY: return LLVMBuildMul(builder, lhs, rhs, "");
    case BINARY_UINT_DIVIDE: return divide_integers(g, LLVMUDiv, lhs, rhs);
    case BINARY_UINT_REMAINDER: return divide_integers(g, LLVMURem, lhs, rhs);
    case BINARY_FLOAT_ADD: return fusible(g, LLVMBuildFAdd(builder, lhs, rhs, ""));
    case BINARY_FLOAT_SUBTRACT: return fusible(g, LLVMBuildFSub(builder, lhs, rhs, ""));
    case BINARY_FLOAT_MULTIPLY: return fusible(g, LLVMBuildFMul(builder, lhs, rhs, ""));
    case BINARY_FLOAT_DIVIDE: return divide_floats(g, lhs, rhs);
    case BINARY_AND: return LLVMBuildAnd(builder, lhs, rhs, "");
    case BINARY_OR: return LLVMBuildOr(builder, lhs, rhs, "");
    case BINARY_XOR: return LLVMBuildXor(builder, lhs, rhs, "");
    case BINARY_SHIFT_LEFT: return shift(g, LLVMShl, lhs, rhs);
    case BINARY_SINT_SHIFT_RIGHT: return shift(g, LLVMAShr, lhs, rhs);
    case BINARY_UINT_SHIFT_RIGHT: return shift(g, LLVMLShr, lhs, rhs);
    case BINARY_POINTER_ADD: return lower_pointer_add(g, expr->lhs->type->base, lhs, rhs);
    case BINARY_POINTER_DIFFERENCE: return pointer_difference(g, expr->lhs->type->base, lhs, rhs);
    case BINARY_INT_EQUAL: return LLVMBuildICmp(builder, LLVMIntEQ, lhs, rhs, "");
    case BINARY_INT_NOT_EQUAL: return LLVMBuildICmp(builder, LLVMIntNE, lhs, rhs, "");
    case BINARY_SINT_LESS: return LLVMBuildICmp(builder, LLVMIntSLT, lhs, rhs, "");
    case BINARY_SINT_LESS_EQUAL: return LLVMBuildICmp(builder, LLVMIntSLE, lhs, rhs, "");
    case BINARY_SINT_GREATER: return LLVMBuildICmp(builder, LLVMIntSGT, lhs, rhs, "");
    case BINARY_SINT_GREATER_EQUAL: return LLVMBuildICmp(builder, LLVMIntSGE, lhs, rhs, "");
    case BINARY_UINT_LESS: return LLVMBuildICmp(builder, LLVMIntULT, lhs, rhs, "");
    case BINARY_UINT_LESS_EQUAL: return LLVMBuildICmp(builder, LLVMIntULE, lhs, rhs, "");
    case BINARY_UINT_GREATER: return LLVMBuildICmp(builder, LLVMIntUGT, lhs, rhs, "");
    case BINARY_UINT_GREATER_EQUAL: return LLVMBuildICmp(builder, LLVMIntUGE, lhs, rhs, "");
    // With a NaN, an "ordered" comparison (O) is false and an "unordered" one (U) is true. C wants that of != alone.
    case BINARY_FLOAT_EQUAL: return LLVMBuildFCmp(builder, LLVMRealOEQ, lhs, rhs, "");
    case BINARY_FLOAT_NOT_EQUAL: return LLVMBuildFCmp(builder, LLVMRealUNE, lhs, rhs, "");
    case BINARY_FLOAT_LESS: return LLVMBuildFCmp(builder, LLVMRealOLT, lhs, rhs, "");
    case BINARY_FLOAT_LESS_EQUAL: return LLVMBuildFCmp(builder, LLVMRealOLE, lhs, rhs, "");
    case BINARY_FLOAT_GREATER: return LLVMBuildFCmp(builder, LLVMRealOGT, lhs, rhs, "");
    case BINARY_FLOAT_GREATER_EQUAL: return LLVMBuildFCmp(builder, LLVMRealOGE, lhs, rhs, "");
    }
    UNREACHABLE();
}

LLVMValueRef lower_unary(Generator *g, const Expr *expr, LLVMValueRef operand) {
    switch (expr->unary) {
    case UNARY_NEGATE: return LLVMBuildNeg(g->builder, operand, "");
    case UNARY_FLOAT_NEGATE: return LLVMBuildFNeg(g->builder, operand, "");
    case UNARY_COMPLEMENT: // a bool has one bit, so `!` flips all of them too
    case UNARY_NOT: return LLVMBuildNot(g->builder, operand, "");
    }
    UNREACHABLE();
}

/* As under nvcc, a char or a short is cut from a 32-bit result. */
static LLVMValueRef float_to_integer(Generator *g, LLVMValueRef operand, LLVMTypeRef type, bool is_signed) {
    LLVMTypeRef wide = type == g->i64 ? g->i64 : g->i32;
    LLVMValueRef result = target_saturating_conversion(g, operand, wide, is_signed);
    return LLVMBuildTruncOrBitCast(g->builder, result, type, "");
}

/* It is the sign of the *operand* that decides how an integer is widened. A conversion to bool is a comparison with
 * zero, and not a truncation: `(bool)2` is true. */
LLVMValueRef lower_conversion(Generator *g, const Expr *expr, LLVMValueRef operand) {
    LLVMBuilderRef builder = g->builder;
    LLVMTypeRef type = lower_value_type(g, expr->type);
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(operand));
    switch (expr->conversion) {
    case CONVERT_NOTHING: return operand;
    case CONVERT_TO_VOID: return NULL;
    case CONVERT_TRUNCATE: return LLVMBuildTrunc(builder, operand, type, "");
    case CONVERT_SIGN_EXTEND: return LLVMBuildSExt(builder, operand, type, "");
    case CONVERT_ZERO_EXTEND: return LLVMBuildZExt(builder, operand, type, "");
    case CONVERT_INT_TO_BOOL:
    case CONVERT_POINTER_TO_BOOL: return LLVMBuildICmp(builder, LLVMIntNE, operand, zero, "");
    case CONVERT_FLOAT_TO_BOOL: return LLVMBuildFCmp(builder, LLVMRealUNE, operand, zero, "");
    case CONVERT_SINT_TO_FLOAT: return LLVMBuildSIToFP(builder, operand, type, "");
    case CONVERT_UINT_TO_FLOAT: return LLVMBuildUIToFP(builder, operand, type, "");
    case CONVERT_FLOAT_TO_SINT: return float_to_integer(g, operand, type, true);
    case CONVERT_FLOAT_TO_UINT: return float_to_integer(g, operand, type, false);
    case CONVERT_FLOAT_EXTEND: return LLVMBuildFPExt(builder, operand, type, "");
    case CONVERT_FLOAT_TRUNCATE: return LLVMBuildFPTrunc(builder, operand, type, "");
    case CONVERT_POINTER_TO_INT: return LLVMBuildPtrToInt(builder, operand, type, "");
    case CONVERT_INT_TO_POINTER: return LLVMBuildIntToPtr(builder, operand, type, "");
    }
    UNREACHABLE();
}
