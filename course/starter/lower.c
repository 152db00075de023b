/* Lowering: from the checked tree to LLVM IR. Each LLVMBuild function adds one instruction at the end of the builder's
 * basic block, and returns its value. The last argument is a name for that, which only helps a reader. */
#include "tree.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static LLVMContextRef context;
static LLVMModuleRef module;
static LLVMBuilderRef builder;
static LLVMValueRef function; // the one that is being lowered

static LLVMValueRef lower_value(Node *node);

/* LLVM's integers have no sign. It is the instructions that have one. */
static LLVMTypeRef llvm_type(Type type) {
    switch (type.kind) {
    case TYPE_VOID: return LLVMVoidTypeInContext(context);
    case TYPE_BOOL:
    case TYPE_INTEGER: return LLVMIntTypeInContext(context, type.bits);
    case TYPE_FLOATING: return type.bits == 32 ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context);
    case TYPE_POINTER: return LLVMPointerTypeInContext(context, 0);
    }
    abort();
}

/* ---- Expressions ---- */

/* Where an lvalue is. A GEP only computes `pointer + index * size`, and touches no memory. */
static LLVMValueRef lower_address(Node *node) {
    if (node->kind == NODE_NAME)
        return node->declaration->address;
    LLVMValueRef pointer = lower_value(node->left);
    LLVMValueRef index = lower_value(node->right);
    return LLVMBuildGEP2(builder, llvm_type(node->type), pointer, &index, 1, "element");
}

/* threadIdx.x is the register %tid.x, which an intrinsic reads: a function that LLVM itself defines. */
static LLVMValueRef lower_special(const Node *node) {
    char name[64];
    snprintf(name, sizeof name, "llvm.nvvm.read.ptx.sreg.%s.%s", special_register(node->name), node->member);
    LLVMTypeRef type = LLVMFunctionType(llvm_type(node->type), NULL, 0, false);
    LLVMValueRef intrinsic = LLVMGetNamedFunction(module, name);
    if (!intrinsic)
        intrinsic = LLVMAddFunction(module, name, type);
    return LLVMBuildCall2(builder, type, intrinsic, NULL, 0, node->name);
}

/* The checker has given both operands one type. With a NaN, LLVM's "ordered" comparisons are false, as C wants. */
static LLVMValueRef build_binary(Operator op, Type type, LLVMValueRef a, LLVMValueRef b) {
    static const struct {
        int on_signed, on_unsigned, on_floating; // an opcode, or for a comparison a predicate
    } table[] = {
        [OP_ADD] = {LLVMAdd, LLVMAdd, LLVMFAdd},
        [OP_SUBTRACT] = {LLVMSub, LLVMSub, LLVMFSub},
        [OP_MULTIPLY] = {LLVMMul, LLVMMul, LLVMFMul},
        [OP_DIVIDE] = {LLVMSDiv, LLVMUDiv, LLVMFDiv},
        [OP_REMAINDER] = {LLVMSRem, LLVMURem, LLVMFRem},
        [OP_LESS] = {LLVMIntSLT, LLVMIntULT, LLVMRealOLT},
        [OP_LESS_EQUAL] = {LLVMIntSLE, LLVMIntULE, LLVMRealOLE},
        [OP_GREATER] = {LLVMIntSGT, LLVMIntUGT, LLVMRealOGT},
        [OP_GREATER_EQUAL] = {LLVMIntSGE, LLVMIntUGE, LLVMRealOGE},
        [OP_EQUAL] = {LLVMIntEQ, LLVMIntEQ, LLVMRealOEQ},
        [OP_NOT_EQUAL] = {LLVMIntNE, LLVMIntNE, LLVMRealUNE},
    };
    bool is_floating = type.kind == TYPE_FLOATING;
    int on_integers = type.is_signed ? table[op].on_signed : table[op].on_unsigned;
    if (op < OP_LESS)
        return LLVMBuildBinOp(builder, is_floating ? table[op].on_floating : on_integers, a, b, "");
    if (is_floating)
        return LLVMBuildFCmp(builder, table[op].on_floating, a, b, "");
    return LLVMBuildICmp(builder, on_integers, a, b, "");
}

/* To a bool is a comparison with zero. Otherwise LLVM can pick the instruction, once it knows the two signs. */
static LLVMValueRef build_conversion(LLVMValueRef value, Type from, Type to) {
    if (to.kind == TYPE_BOOL)
        return build_binary(OP_NOT_EQUAL, from, value, LLVMConstNull(llvm_type(from)));
    LLVMOpcode opcode = LLVMGetCastOpcode(value, from.is_signed, llvm_type(to), to.is_signed);
    return LLVMBuildCast(builder, opcode, value, llvm_type(to), "");
}

static LLVMValueRef lower_operation(Node *node) {
    LLVMValueRef left = lower_value(node->left);
    if (node->kind == NODE_CONVERT)
        return build_conversion(left, node->left->type, node->type);
    if (node->kind == NODE_BINARY)
        return build_binary(node->op, node->left->type, left, lower_value(node->right));
    return node->type.kind == TYPE_FLOATING ? LLVMBuildFNeg(builder, left, "") : LLVMBuildNeg(builder, left, "");
}

/* ---- Statements ---- */

static LLVMBasicBlockRef new_block(const char *name) {
    return LLVMAppendBasicBlockInContext(context, function, name);
}

/* A basic block must end in exactly one terminator, such as this jump. Nothing falls through to the next block. */
static void jump_and_continue_in(LLVMBasicBlockRef target, LLVMBasicBlockRef next) {
    LLVMBuildBr(builder, target);
    LLVMPositionBuilderAtEnd(builder, next);
}

/* An SSA value cannot change, so each variable lives in memory: in a stack slot, which the pass mem2reg later turns
 * into values. It does so only for the slots in the entry block, so a second builder puts them there. */
static void lower_variable(Node *variable) {
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(at_entry, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
    variable->address = LLVMBuildAlloca(at_entry, llvm_type(variable->type), variable->name);
    LLVMDisposeBuilder(at_entry);
    if (variable->left)
        LLVMBuildStore(builder, lower_value(variable->left), variable->address);
}

static void lower_list(Node *list) {
    for (Node *node = list; node; node = node->next)
        lower_value(node);
}

static void lower_if(Node *node) {
    LLVMBasicBlockRef then = new_block("then");
    LLVMBasicBlockRef otherwise = new_block("else");
    LLVMBasicBlockRef end = new_block("end");
    LLVMBuildCondBr(builder, lower_value(node->left), then, otherwise);
    LLVMPositionBuilderAtEnd(builder, then);
    lower_list(node->body);
    jump_and_continue_in(end, otherwise);
    lower_list(node->otherwise);
    jump_and_continue_in(end, end);
}

static void lower_kernel(Node *kernel) {
    LLVMTypeRef types[256];
    unsigned count = 0;
    for (Node *parameter = kernel->left; parameter; parameter = parameter->next) {
        if (count == sizeof types / sizeof types[0])
            fail(parameter->line, "there are more than %u parameters", count);
        types[count++] = llvm_type(parameter->type);
    }
    function = LLVMAddFunction(module, kernel->name, LLVMFunctionType(llvm_type(kernel->type), types, count, false));
    LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv); // this alone makes it a kernel

    LLVMPositionBuilderAtEnd(builder, new_block("slots"));
    LLVMBasicBlockRef start = new_block("start");
    jump_and_continue_in(start, start);
    unsigned position = 0;
    for (Node *parameter = kernel->left; parameter; parameter = parameter->next) {
        lower_variable(parameter); // a parameter is a variable that starts as its argument
        LLVMBuildStore(builder, LLVMGetParam(function, position++), parameter->address);
    }
    lower_list(kernel->body);
    LLVMBuildRetVoid(builder);
}

/* The value of an expression, or NULL for a statement. */
static LLVMValueRef lower_value(Node *node) {
    switch (node->kind) {
    case NODE_INTEGER: return LLVMConstInt(llvm_type(node->type), node->integer, false);
    case NODE_FLOATING: return LLVMConstReal(llvm_type(node->type), node->floating);
    case NODE_NAME:
    case NODE_INDEX: return LLVMBuildLoad2(builder, llvm_type(node->type), lower_address(node), "");
    case NODE_SPECIAL: return lower_special(node);
    case NODE_NEGATE:
    case NODE_BINARY:
    case NODE_CONVERT: return lower_operation(node);
    case NODE_ASSIGN: {
        LLVMValueRef value = lower_value(node->right); // the right side comes first
        LLVMBuildStore(builder, value, lower_address(node->left));
        break;
    }
    case NODE_VARIABLE: lower_variable(node); break;
    case NODE_BLOCK: lower_list(node->body); break;
    case NODE_IF: lower_if(node); break;
    case NODE_RETURN: // what follows it can never run, but still needs a block to go in
        LLVMBuildRetVoid(builder);
        LLVMPositionBuilderAtEnd(builder, new_block("unreachable"));
        break;
    case NODE_KERNEL: lower_kernel(node); break;
    }
    return NULL;
}

void lower(Node *kernels, LLVMModuleRef into) {
    module = into;
    context = LLVMGetModuleContext(module);
    builder = LLVMCreateBuilderInContext(context);
    lower_list(kernels);
}
