/* PTX has no `atom.local` and no `st.const`. If the back end learnt where such a write goes, it would give up, print
 * an instruction that does not exist, or quietly make a plain update of an atomic. */
#include "codegen/optimizer/pass.h"

typedef struct Search {
    Arena *arena;
    Map seen;
    ValueVec pending;
} Search;

static void visit(Search *search, LLVMValueRef pointer) {
    if (value_map_get(&search->seen, pointer))
        return;
    value_map_put(search->arena, &search->seen, pointer, pointer);
    VEC_PUSH(search->arena, &search->pending, pointer);
}

static bool is_forbidden(LLVMValueRef pointer, bool is_atomic) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    bool is_local = space == ADDRESS_LOCAL || LLVMIsAAllocaInst(pointer);
    if (is_atomic && LLVMIsAArgument(pointer)) { // a struct that is passed by value is copied to local memory
        LLVMValueRef function = LLVMGetParamParent(pointer);
        unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            is_local |= LLVMGetParam(function, i) == pointer && LLVMGetEnumAttributeAtIndex(function, i + 1, by_value);
    }
    return space == ADDRESS_CONSTANT || (is_atomic && is_local);
}

/* Follows `address` back through all that LLVM sees through: offsets, casts and choices. */
static bool may_be_forbidden(Arena *arena, LLVMValueRef address, bool is_atomic) {
    Search search = {.arena = arena};
    visit(&search, address);
    for (size_t i = 0; i < search.pending.count; i++) {
        LLVMValueRef pointer = search.pending.items[i];
        if (is_forbidden(pointer, is_atomic))
            return true;
        bool is_derived = LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer) ||
                          LLVMIsAConstantExpr(pointer) || LLVMIsASelectInst(pointer) || LLVMIsAPHINode(pointer);
        for (int j = 0; is_derived && j < LLVMGetNumOperands(pointer); j++) {
            LLVMValueRef operand = LLVMGetOperand(pointer, (unsigned)j);
            if (LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind)
                visit(&search, operand);
        }
    }
    return false;
}

/* The same address, as a generic one whose origin LLVM cannot tell. */
static LLVMValueRef hide(Generator *g, LLVMValueRef write, LLVMValueRef address) {
    LLVMPositionBuilderBefore(g->builder, write);
    LLVMValueRef generic = LLVMBuildPointerCast(g->builder, address, g->pointer, "");
    return build_instruction(g, "mov.u64 $0, $1;", "=l,l", EFFECT_NONE, g->pointer, &generic, 1);
}

/* A memset or a memcpy names its address spaces, so it is built anew. */
static void hide_block_write(Generator *g, LLVMValueRef call) {
    LLVMValueRef to = hide(g, call, LLVMGetOperand(call, 0));
    LLVMValueRef from = LLVMGetOperand(call, 1), size = LLVMGetOperand(call, 2);
    if (LLVMIsAMemSetInst(call))
        LLVMBuildMemSet(g->builder, to, from, size, 1);
    else
        LLVMBuildMemMove(g->builder, to, 1, from, 1, size);
    LLVMInstructionEraseFromParent(call);
}

static void hide_if_forbidden(Generator *g, LLVMValueRef write, bool has_constants) {
    bool is_atomic = LLVMIsAAtomicRMWInst(write) || LLVMIsAAtomicCmpXchgInst(write);
    if (!is_atomic && !(has_constants && (LLVMIsAStoreInst(write) || LLVMIsAMemIntrinsic(write))))
        return;
    unsigned position = LLVMIsAStoreInst(write) ? 1 : 0;
    LLVMValueRef address = LLVMGetOperand(write, position);
    if (!may_be_forbidden(&g->c->arena, address, is_atomic))
        return;
    if (LLVMIsAMemIntrinsic(write))
        hide_block_write(g, write);
    else
        LLVMSetOperand(write, position, hide(g, write, address));
}

/* Makes each such write go through a generic address, where it faults if a thread reaches it, as in nvcc's build. */
void spaces_hide_forbidden_writes(Generator *g) {
    bool has_constants = false;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(g->module); variable; variable = LLVMGetNextGlobal(variable))
        has_constants |= LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == ADDRESS_CONSTANT;
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function)) {
        for (LLVMValueRef instruction = first_instruction(function), next; instruction; instruction = next) {
            next = next_instruction(instruction);
            hide_if_forbidden(g, instruction, has_constants);
        }
    }
}
