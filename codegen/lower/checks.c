/* The code that -G adds for the checker. */
#include "codegen/lower/checks.h"

#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"
#include "codegen/ptx/metadata.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>

/* The CPU device knows this name, and makes a finding of a call. docs/ptx-metadata.md has its parameters. */
static const char bad_subscript[] = "__minicu_bad_subscript";

/* On a GPU the function itself runs: it prints what happened, and stops the kernel. */
void checks_begin(Generator *g) {
    if (!g->options->checks)
        return;
    LLVMTypeRef parameters[] = {g->pointer, g->i64, g->i64, g->i32};
    LLVMValueRef function = LLVMAddFunction(g->module, bad_subscript,
                                            LLVMFunctionType(g->void_type, parameters, COUNT_OF(parameters), false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    build_function_attribute(g, function, "noinline");
    g->frame = (Frame){.value = function};
    LLVMPositionBuilderAtEnd(g->builder, LLVMAppendBasicBlockInContext(g->context, function, "entry"));

    static const char format[] = "out of bounds: a thread %s %s[%lld], and the array has %lld elements\n";
    LLVMValueRef name = LLVMGetParam(function, 0), index = LLVMGetParam(function, 1), bound = LLVMGetParam(function, 2);
    LLVMValueRef is_write = LLVMBuildIsNotNull(g->builder, LLVMGetParam(function, 3), "");
    LLVMValueRef verb = LLVMBuildSelect(g->builder, is_write, build_string(g, "writes", strlen("writes")),
                                        build_string(g, "reads", strlen("reads")), "");
    LLVMValueRef values[] = {verb, name, index, bound};
    build_printf(g, build_string(g, format, strlen(format)), values, COUNT_OF(values));
    build_intrinsic(g, "llvm.trap", g->void_type, NULL, 0);
    LLVMBuildRetVoid(g->builder);
}

/* The array as the source spells it, on one line. */
static LLVMValueRef array_name(Generator *g, Span span) {
    enum { LONGEST_NAME = 80 };
    Text name = {.arena = &g->c->arena};
    for (const char *byte = source_text(g->c, span); *byte && name.length < LONGEST_NAME; byte++) {
        bool is_space = (unsigned char)*byte <= ' ';
        if (!is_space || (name.length > 0 && name.bytes[name.length - 1] != ' '))
            text_add_char(&name, is_space ? ' ' : *byte);
    }
    return build_string(g, text_string(&name), name.length);
}

void checks_subscript(Generator *g, Subscript subscript, LLVMValueRef index, bool is_write) {
    if (!g->options->checks || subscript.bound == 0 || g->frame.function->is_library)
        return;
    LLVMValueRef bound = build_integer(g->i64, subscript.bound);
    LLVMValueRef is_within = LLVMBuildICmp(g->builder, LLVMIntULT, index, bound, ""); // a negative one is huge
    if (is_within == LLVMConstAllOnes(g->i1))
        return;

    LLVMBasicBlockRef bad = build_new_block(g, "subscript.bad"), good = build_new_block(g, "subscript.good");
    LLVMBuildCondBr(g->builder, is_within, good, bad);
    build_enter_block(g, bad);
    LLVMValueRef arguments[] = {array_name(g, subscript.array), index, bound, build_integer(g->i32, is_write)};
    build_external_call(g, bad_subscript, g->void_type, arguments, COUNT_OF(arguments));
    build_enter_block(g, good);
}

/* A guard is an empty piece of inline PTX. It leaves no instruction behind, but LLVM must assume that it uses `value`,
 * if there is one, and that it reads and writes all memory. */
static void build_guard(Generator *g, LLVMValueRef value) {
    if (!value) {
        build_instruction(g, "", "", EFFECT_MEMORY, g->void_type, NULL, 0);
        return;
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) { // IR from elsewhere may load one whole
        uint64_t count = kind == LLVMStructTypeKind ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength2(type);
        for (unsigned i = 0; i < count; i++)
            build_guard(g, LLVMBuildExtractValue(g->builder, value, i, ""));
        return;
    }
    if (kind == LLVMVectorTypeKind) {
        for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
            build_guard(g, LLVMBuildExtractElement(g->builder, value, build_integer(g->i32, i), ""));
        return;
    }

    // A constraint names a class of PTX register.
    const char *constraint = type == g->f32 ? "f" : type == g->f64 ? "d" : "l";
    if (type == g->f16)
        value = LLVMBuildBitCast(g->builder, value, g->i16, "");
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind) {
        unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(value));
        constraint = width <= 16 ? "h" : width <= 32 ? "r" : "l";
        value = LLVMBuildIntCast2(g->builder, value, width <= 16 ? g->i16 : width <= 32 ? g->i32 : g->i64, false, "");
    }
    build_instruction(g, "", constraint, EFFECT_MEMORY, g->void_type, &value, 1);
}

void checks_keep_in_memory(Generator *g, const Variable *array, LLVMValueRef slot) {
    if (!g->options->checks || g->frame.function->is_library)
        return;
    build_guard(g, slot);
    VEC_PUSH(&g->c->arena, &g->kept_arrays, (KeptArray){array, slot}); // for its signature
}

/* The inliner marks where an alloca's life starts and ends, and nothing but an alloca may be so marked. */
static void erase_lifetime_marks(LLVMValueRef slot) {
    for (LLVMUseRef use = LLVMGetFirstUse(slot), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use);
        size_t length;
        if (LLVMIsAIntrinsicInst(user) && strstr(LLVMGetValueName2(LLVMGetCalledValue(user), &length), ".lifetime."))
            LLVMInstructionEraseFromParent(user);
    }
}

static void separate_array(Generator *g, LLVMValueRef slot, size_t number) {
    enum { LEAST_ALIGNMENT = 16 }; // kernels cast their arrays to float4
    Arena *arena = &g->c->arena;
    const char *name = arena_printf(arena, "__minicu_array%zu", number);
    metadata_name_array(g, slot, name);

    unsigned alignment = LLVMGetAlignment(slot) > LEAST_ALIGNMENT ? LLVMGetAlignment(slot) : LEAST_ALIGNMENT;
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(g->module), LLVMGetAllocatedType(slot));
    const char *ptx = arena_printf(arena, ".local .align %u .b8 %s[%" PRIu64 "];\n\tcvta.local.u64 $0, %s;", alignment,
                                   name, size, name);
    LLVMPositionBuilderBefore(g->builder, slot);
    erase_lifetime_marks(slot);
    LLVMReplaceAllUsesWith(slot, build_instruction(g, ptx, "=l", EFFECT_MEMORY, g->pointer, NULL, 0));
    LLVMInstructionEraseFromParent(slot);
}

/* LLVM would lay all of a function's arrays end to end in one nameless variable, where a pointer could run from one
 * into the next unseen. */
void checks_separate_arrays(Generator *g) {
    size_t count = 0;
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        for (LLVMValueRef slot = first_instruction(function), previous = NULL; slot;) {
            if (metadata_is_kept_array(g, slot))
                separate_array(g, slot, count++);
            else
                previous = slot;
            slot = previous ? next_instruction(previous) : first_instruction(function);
        }
    }
}

/* Even with no optimisation, instruction selection drops an unused load, merges two of one address, narrows a load to
 * the bytes that are used, and forwards a store. A guard after each access prevents them all. */
void checks_guard_accesses(Generator *g) {
    marks_absorb_loads(g);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function)) {
        for (LLVMValueRef instruction = first_instruction(function), next; instruction; instruction = next) {
            next = next_instruction(instruction);
            if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
                continue;
            LLVMPositionBuilderBefore(g->builder, next);
            LLVMSetCurrentDebugLocation2(g->builder, LLVMInstructionGetDebugLoc(instruction));
            build_guard(g, LLVMIsALoadInst(instruction));
        }
    }
}
