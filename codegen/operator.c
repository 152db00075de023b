/* Lowering arithmetic, comparisons and conversions.
 *
 * Where C leaves a result undefined, LLVM makes it poison and may delete the code that uses it. Learners' kernels rely
 * on what a GPU does with a wide shift or a float out of range, and so those get the hardware's meaning. */
#include "codegen/lower.h"
#include "codegen/target.h"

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

static LLVMValueRef divide_floats(Generator *g, LLVMValueRef lhs, LLVMValueRef rhs) {
    const CodegenOptions *options = g->options;
    if (!options->approximate_division || LLVMTypeOf(lhs) != g->f32 || (LLVMIsConstant(lhs) && LLVMIsConstant(rhs)))
        return LLVMBuildFDiv(g->builder, lhs, rhs, "");

    LLVMValueRef operands[] = {lhs, rhs};
    if (options->fast_functions) {
        const char *name = options->flush_subnormals ? "llvm.nvvm.div.approx.ftz.f" : "llvm.nvvm.div.approx.f";
        return build_intrinsic(g, name, g->f32, operands, 2);
    }
    const char *ptx = options->flush_subnormals ? "div.full.ftz.f32 $0, $1, $2;" : "div.full.f32 $0, $1, $2;";
    return build_instruction(g, ptx, "=f,f,f", EFFECT_NONE, g->f32, operands, 2);
}

/* A GPU does not trap on a division by zero: it gives all ones. */
static LLVMValueRef divide_integers(Generator *g, LLVMOpcode opcode, LLVMValueRef lhs, LLVMValueRef rhs) {
    if (is_constant(rhs) && LLVMIsNull(rhs))
        return LLVMConstAllOnes(LLVMTypeOf(lhs));
    return LLVMBuildBinOp(g->builder, opcode, lhs, rhs, "");
}

/* PTX clamps a shift's count to the width, so that all bits are shifted out. */
static LLVMValueRef shift(Generator *g, LLVMOpcode opcode, LLVMValueRef value, LLVMValueRef count) {
    LLVMBuilderRef builder = g->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef last_bit = build_integer(g->i32, LLVMGetIntTypeWidth(type) - 1);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, count, last_bit, "");
    if (opcode == LLVMAShr)
        count = LLVMBuildSelect(builder, fits, count, last_bit, "");

    LLVMValueRef shifted = LLVMBuildBinOp(builder, opcode, value, LLVMBuildZExtOrBitCast(builder, count, type, ""), "");
    if (opcode == LLVMAShr || (is_constant(fits) && !LLVMIsNull(fits)))
        return shifted;
    return LLVMBuildSelect(builder, fits, shifted, LLVMConstNull(type), "");
}

LLVMValueRef lower_pointer_add(Generator *g, const Type *type, LLVMValueRef pointer, LLVMValueRef index) {
    LLVMTypeRef element = type->kind == TYPE_VOID ? g->i8 : lower_memory_type(g, type);
    // Under -G a pointer that leaves its array must stay a pointer, for the checker to see.
    if (g->options->checks)
        return LLVMBuildGEP2(g->builder, element, pointer, &index, 1, "");
    return LLVMBuildInBoundsGEP2(g->builder, element, pointer, &index, 1, "");
}

static LLVMValueRef pointer_difference(Generator *g, const Type *element, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMValueRef end = LLVMBuildPtrToInt(g->builder, lhs, g->i64, "");
    LLVMValueRef start = LLVMBuildPtrToInt(g->builder, rhs, g->i64, "");
    LLVMValueRef bytes = LLVMBuildSub(g->builder, end, start, "");
    uint64_t size = type_size(element);
    return size > 1 ? LLVMBuildExactSDiv(g->builder, bytes, build_integer(g->i64, size), "") : bytes;
}

LLVMValueRef lower_binary(Generator *g, const Expr *expr, LLVMValueRef lhs, LLVMValueRef rhs) {
    LLVMBuilderRef builder = g->builder;
    // `nsw` lets LLVM widen an index, which matters for every loop. But it would fold an overflow of two constants into
    // poison, so those wrap.
    bool wraps = is_constant(lhs) && is_constant(rhs);
    switch (expr->binary) {
    case BINARY_SINT_ADD: return (wraps ? LLVMBuildAdd : LLVMBuildNSWAdd)(builder, lhs, rhs, "");
    case BINARY_SINT_SUBTRACT: return (wraps ? LLVMBuildSub : LLVMBuildNSWSub)(builder, lhs, rhs, "");
    case BINARY_SINT_MULTIPLY: return (wraps ? LLVMBuildMul : LLVMBuildNSWMul)(builder, lhs, rhs, "");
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
    case UNARY_COMPLEMENT:
    case UNARY_NOT: return LLVMBuildNot(g->builder, operand, "");
    }
    UNREACHABLE();
}

/* As under nvcc, a char or a short is cut from a 32-bit result. */
static LLVMValueRef float_to_integer(Generator *g, LLVMValueRef operand, LLVMTypeRef type, bool is_signed) {
    LLVMValueRef result = target_saturating_conversion(g, operand, type == g->i64 ? g->i64 : g->i32, is_signed);
    return LLVMBuildTruncOrBitCast(g->builder, result, type, "");
}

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
