/* A subscript is summed as an int and then extended to 64 bits. LLVM may take the extension apart only while it knows
 * that the sum does not overflow, and its own passes forget that as they regroup the terms. So it is done first:
 *
 *     p[row * n + k + 1]   becomes   (p + (long)(row * n) + 1L)[k]
 *
 * The first part then leaves the loop, and the unrolled turns differ only by a constant in the load instruction. */
#include "codegen/optimizer/loops/subscript.h"

enum { MOST_TERMS = 8 };

typedef struct Term {
    LLVMValueRef value;
    bool is_negated;
} Term;

typedef struct Terms {
    Term counters[MOST_TERMS], others[MOST_TERMS];
    size_t counter_count, other_count;
} Terms;

static bool is_exact_sum(LLVMValueRef value) {
    if (!LLVMIsABinaryOperator(value))
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return (opcode == LLVMAdd || opcode == LLVMSub) && LLVMGetNSW(value);
}

/* `k = phi(start, k + constant)`. */
static bool is_counter(LLVMValueRef value) {
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(value, i);
        if (is_exact_sum(next) && LLVMGetOperand(next, 0) == value && LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
            return true;
    }
    return false;
}

static bool has_counter(LLVMValueRef value, unsigned depth) {
    if (!is_exact_sum(value))
        return is_counter(value);
    return depth > 1 &&
           (has_counter(LLVMGetOperand(value, 0), depth - 1) || has_counter(LLVMGetOperand(value, 1), depth - 1));
}

/* A part of the sum that has no counter stays whole. False if there are too many terms. */
static bool collect(Terms *terms, LLVMValueRef value, bool is_negated) {
    if (is_exact_sum(value) && has_counter(value, MOST_TERMS)) {
        bool subtracts = LLVMGetInstructionOpcode(value) == LLVMSub;
        return collect(terms, LLVMGetOperand(value, 0), is_negated) &&
               collect(terms, LLVMGetOperand(value, 1), is_negated != subtracts);
    }
    if (terms->counter_count + terms->other_count == MOST_TERMS)
        return false;
    Term *term = is_counter(value) ? &terms->counters[terms->counter_count++] : &terms->others[terms->other_count++];
    *term = (Term){value, is_negated};
    return true;
}

/* The addresses on the way may lie outside the array, so these steps are not `inbounds`. */
static LLVMValueRef add_terms(Generator *g, LLVMTypeRef element, LLVMValueRef address, const Term *terms,
                              size_t count) {
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef index = LLVMBuildSExt(g->builder, terms[i].value, g->i64, "");
        if (terms[i].is_negated)
            index = LLVMBuildNeg(g->builder, index, "");
        address = LLVMBuildGEP2(g->builder, element, address, &index, 1, "");
    }
    return address;
}

static void split(Generator *g, LLVMValueRef gep) {
    LLVMValueRef extension = LLVMIsASExtInst(LLVMGetOperand(gep, 1));
    Terms terms = {.counter_count = 0};
    if (!extension || !is_exact_sum(LLVMGetOperand(extension, 0)) ||
        !collect(&terms, LLVMGetOperand(extension, 0), false) || terms.counter_count == 0)
        return;

    build_before(g, gep);
    LLVMTypeRef element = LLVMGetGEPSourceElementType(gep);
    LLVMValueRef address = add_terms(g, element, LLVMGetOperand(gep, 0), terms.others, terms.other_count);
    LLVMReplaceAllUsesWith(gep, add_terms(g, element, address, terms.counters, terms.counter_count));
}

/* The driver computes the addresses of the other spaces in 32 bits, and so they would gain nothing. */
static bool is_wide_subscript(LLVMValueRef value) {
    if (!LLVMIsAGetElementPtrInst(value) || LLVMGetNumOperands(value) != 2)
        return false;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(value));
    return space == ADDRESS_GLOBAL || space == ADDRESS_GENERIC;
}

void subscripts_split(Generator *g, LLVMValueRef function) {
    for (LLVMValueRef gep = first_instruction(function); gep; gep = next_instruction(gep))
        if (is_wide_subscript(gep))
            split(g, gep);
}
