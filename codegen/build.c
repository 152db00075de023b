/* Small helpers over the LLVM-C API. */
#include "codegen/generator.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

void generator_fail(Generator *g, const char *format, ...) {
    if (g->failure)
        return;
    va_list args;
    va_start(args, format);
    g->failure = arena_vprintf(&g->c->arena, format, args);
    va_end(args);
}

LLVMTypeRef build_call_type(Generator *g, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef *types = arena_alloc_array(&g->c->arena, count, sizeof *types);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMFunctionType(result, types, count, false);
}

LLVMValueRef build_external_call(Generator *g, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                                 unsigned count) {
    LLVMTypeRef type = build_call_type(g, result, arguments, count);
    LLVMValueRef function = LLVMGetNamedFunction(g->module, name);
    if (!function)
        function = LLVMAddFunction(g->module, name, type);
    return LLVMBuildCall2(g->builder, type, function, arguments, count, "");
}

LLVMValueRef build_intrinsic(Generator *g, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                             unsigned count) {
    // A stale name would pass the verifier, and become a call of a function that does not exist.
    if (LLVMLookupIntrinsicID(name, strlen(name)) == 0)
        generator_fail(g, "LLVM %s has no intrinsic '%s'", codegen_llvm_version(), name);
    return build_external_call(g, name, result, arguments, count);
}

LLVMValueRef build_instruction(Generator *g, const char *ptx, const char *constraints, Effect effect,
                               LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    if (effect == EFFECT_MEMORY)
        constraints = arena_printf(&g->c->arena, "%s%s~{memory}", constraints, *constraints ? "," : "");
    LLVMTypeRef type = build_call_type(g, result, arguments, count);
    LLVMValueRef code = LLVMGetInlineAsm(type, ptx, strlen(ptx), constraints, strlen(constraints),
                                         effect == EFFECT_MEMORY, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(g->builder, type, code, arguments, count, "");

    LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    LLVMAddCallSiteAttribute(call, whole, build_attribute(g, "nounwind", 0));
    if (effect == EFFECT_MEMORY) {
        LLVMAddCallSiteAttribute(call, whole, build_attribute(g, "convergent", 0));
    } else {
        LLVMAddCallSiteAttribute(call, whole, build_attribute(g, "memory", 0)); // memory(none)
        LLVMAddCallSiteAttribute(call, whole, build_attribute(g, "willreturn", 0));
    }
    return call;
}

LLVMValueRef build_temporary(Generator *g, LLVMTypeRef type, unsigned alignment) {
    // Only an alloca in the entry block is part of the frame, and can become a register.
    LLVMBasicBlockRef open = LLVMGetInsertBlock(g->builder);
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(g->builder);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(g->frame.value);
    LLVMValueRef next =
        g->frame.last_slot ? LLVMGetNextInstruction(g->frame.last_slot) : LLVMGetFirstInstruction(entry);

    LLVMPositionBuilder(g->builder, entry, next);
    LLVMSetCurrentDebugLocation2(g->builder, NULL);
    g->frame.last_slot = LLVMBuildAlloca(g->builder, type, "");
    LLVMSetAlignment(g->frame.last_slot, alignment);

    LLVMPositionBuilderAtEnd(g->builder, open);
    LLVMSetCurrentDebugLocation2(g->builder, line);
    return g->frame.last_slot;
}

LLVMValueRef build_constant_data(Generator *g, const char *name, LLVMValueRef data, unsigned alignment) {
    // LLVM would tell equal names apart with a dot, which PTX does not allow. No name in the source starts with `$`.
    name = arena_printf(&g->c->arena, "$%s%u", name, g->constant_count++);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(g->module, LLVMTypeOf(data), name, ADDRESS_GLOBAL);
    LLVMSetInitializer(global, data);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetAlignment(global, alignment);
    return LLVMConstAddrSpaceCast(global, g->pointer);
}

LLVMValueRef build_string(Generator *g, const char *bytes, size_t length) {
    LLVMValueRef string = map_get_bytes(&g->strings, bytes, length);
    if (!string) {
        string = build_constant_data(g, "string", LLVMConstStringInContext2(g->context, bytes, length, false), 1);
        map_put_bytes(&g->c->arena, &g->strings, arena_copy(&g->c->arena, bytes, length), length, string);
    }
    return string;
}

LLVMValueRef build_integer(LLVMTypeRef type, uint64_t value) {
    unsigned width = LLVMGetIntTypeWidth(type);
    return LLVMConstInt(type, width < 64 ? value & ((UINT64_C(1) << width) - 1) : value, false);
}

LLVMValueRef build_offset(Generator *g, LLVMValueRef address, uint64_t offset) {
    if (offset == 0)
        return address;
    LLVMValueRef index = LLVMConstInt(g->i64, offset, false);
    return LLVMBuildInBoundsGEP2(g->builder, g->i8, address, &index, 1, "");
}

void build_before(Generator *g, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(g->builder, instruction);
    LLVMSetCurrentDebugLocation2(g->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMBasicBlockRef build_new_block(Generator *g, const char *name) {
    return LLVMCreateBasicBlockInContext(g->context, name);
}

bool build_is_unreachable(Generator *g) {
    LLVMBasicBlockRef open = LLVMGetInsertBlock(g->builder);
    return open == g->frame.unreachable && !LLVMGetFirstInstruction(open);
}

/* Ends the open block with a jump, or drops it if it is only the empty one that follows another jump. */
static void close_block(Generator *g, LLVMBasicBlockRef target) {
    LLVMBasicBlockRef open = LLVMGetInsertBlock(g->builder);
    if (build_is_unreachable(g)) {
        LLVMDeleteBasicBlock(open);
        g->frame.unreachable = NULL;
    } else if (!LLVMGetBasicBlockTerminator(open)) {
        LLVMBuildBr(g->builder, target);
    }
}

void build_enter_block(Generator *g, LLVMBasicBlockRef block) {
    build_jump_and_enter(g, block, block);
}

void build_jump_and_enter(Generator *g, LLVMBasicBlockRef target, LLVMBasicBlockRef block) {
    close_block(g, target);
    LLVMAppendExistingBasicBlock(g->frame.value, block);
    LLVMPositionBuilderAtEnd(g->builder, block);
}

void build_leave(Generator *g, LLVMBasicBlockRef target) {
    LLVMBasicBlockRef block = build_new_block(g, "unreachable");
    build_jump_and_enter(g, target, block);
    g->frame.unreachable = block;
}

LLVMAttributeRef build_attribute(Generator *g, const char *name, uint64_t value) {
    return LLVMCreateEnumAttribute(g->context, LLVMGetEnumAttributeKindForName(name, strlen(name)), value);
}

void build_function_attribute(Generator *g, LLVMValueRef function, const char *name) {
    LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, build_attribute(g, name, 0));
}

bool function_has_attribute(LLVMValueRef function, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, kind) != NULL;
}

void build_text_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, const char *value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAttributeRef attribute =
        LLVMCreateStringAttribute(context, name, (unsigned)strlen(name), value, (unsigned)strlen(value));
    LLVMAddAttributeAtIndex(function, index, attribute);
}

const char *text_attribute(Generator *g, LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, index, name, (unsigned)strlen(name));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return length > 0 ? arena_strndup(&g->c->arena, value, length) : "";
}

bool function_is_kernel(LLVMValueRef function) {
    return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
}

const char *value_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length > 0 ? name : "";
}

LLVMMetadataRef build_metadata_string(Generator *g, const char *text) {
    return LLVMMDStringInContext2(g->context, text, strlen(text));
}

void build_set_metadata(Generator *g, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node) {
    unsigned id = LLVMGetMDKindIDInContext(g->context, kind, (unsigned)strlen(kind));
    LLVMSetMetadata(instruction, id, LLVMMetadataAsValue(g->context, node));
}

LLVMValueRef instruction_metadata(Generator *g, LLVMValueRef instruction, const char *kind) {
    return LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(g->context, kind, (unsigned)strlen(kind)));
}

static LLVMMetadataRef hint_node(Generator *g, const char *name, LLVMValueRef value) {
    LLVMMetadataRef members[] = {build_metadata_string(g, name), value ? LLVMValueAsMetadata(value) : NULL};
    return LLVMMDNodeInContext2(g->context, members, value ? 2 : 1);
}

void build_loop_hint(Generator *g, LLVMValueRef branch, const char *name, LLVMValueRef value) {
    // A loop's node starts with itself, which keeps it apart from every other loop's.
    LLVMMetadataRef self = LLVMTemporaryMDNode(g->context, NULL, 0);
    LLVMMetadataRef members[4] = {self, hint_node(g, name, value)};
    size_t count = 2;

    bool asks_for_all = strcmp(name, HINT_UNROLL) == 0;
    if (asks_for_all)
        members[count++] = hint_node(g, HINT_WANTS_NO_LOOP, NULL);
    else if (value || strcmp(name, HINT_NEVER_UNROLL) == 0)
        members[count++] = hint_node(g, HINT_IS_FINAL, NULL);

    // A request says where its loop was written, for the warning if it is not obeyed.
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(branch);
    if (location && (asks_for_all || value))
        members[count++] = location;

    LLVMMetadataRef node = LLVMMDNodeInContext2(g->context, members, count);
    LLVMMetadataReplaceAllUsesWith(self, node);
    build_set_metadata(g, branch, "llvm.loop", node);
}

static LLVMValueRef definition_from(LLVMValueRef function) {
    while (function && LLVMIsDeclaration(function))
        function = LLVMGetNextFunction(function);
    return function;
}

LLVMValueRef first_definition(Generator *g) {
    return definition_from(LLVMGetFirstFunction(g->module));
}

LLVMValueRef next_definition(LLVMValueRef function) {
    return definition_from(LLVMGetNextFunction(function));
}

LLVMValueRef first_instruction(LLVMValueRef function) {
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

unsigned entry_edge(LLVMValueRef phi) {
    bool is_first_from_loop = LLVMGetIncomingBlock(phi, 0) == LLVMGetInstructionParent(phi);
    return is_first_from_loop ? 1 : 0;
}

bool is_call_to(LLVMValueRef value, const char *name) {
    return LLVMIsACallInst(value) && strcmp(value_name(LLVMGetCalledValue(value)), name) == 0;
}

LLVMOpcode arithmetic_opcode(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMOr && LLVMGetIsDisjoint(instruction) ? LLVMAdd : opcode;
}

size_t count_uses(LLVMValueRef value) {
    size_t count = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        count++;
    return count;
}

bool is_in_block(LLVMValueRef value, LLVMBasicBlockRef block) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block;
}

static const char *key_of(const LLVMValueRef *value) {
    return (const char *)value;
}

void *value_map_get(const Map *map, LLVMValueRef value) {
    return map_get_bytes(map, key_of(&value), sizeof value);
}

void value_map_put(Arena *arena, Map *map, LLVMValueRef value, void *data) {
    map_put_bytes(arena, map, key_of(arena_copy(arena, &value, sizeof value)), sizeof value, data);
}
