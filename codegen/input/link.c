/* The symbols of relocatable device code. */
#include "codegen/input/link.h"

#include "codegen/ptx/metadata.h"
#include "codegen/ptx/target.h"

/* Each is a text attached to a function or a variable: its name in the source, and its "file:line". */
static const char name_kind[] = "minicu.name";
static const char place_kind[] = "minicu.place";

void link_describe(Generator *g, LLVMValueRef global, Linkage linkage, const char *name, Span span) {
    switch (linkage) {
    case LINKAGE_INTERNAL: return;
    case LINKAGE_MERGED: LLVMSetLinkage(global, LLVMWeakODRLinkage); break;
    case LINKAGE_EXTERNAL:
    case LINKAGE_IMPORTED: LLVMSetLinkage(global, LLVMExternalLinkage); break;
    }
    Location place = source_locate(g->c, span);
    metadata_set_text(g, global, name_kind, name);
    metadata_set_text(g, global, place_kind,
                      arena_printf(&g->c->arena, "%s:%u", place.path ? place.path : "", place.line));
}

static ValueVec globals_of(Generator *g, LLVMModuleRef module) {
    ValueVec globals = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        VEC_PUSH(&g->c->arena, &globals, function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable))
        VEC_PUSH(&g->c->arena, &globals, variable);
    return globals;
}

static bool is_sole_definition(LLVMValueRef global) {
    return global && !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage;
}

/* What `g->module` has of that name, for other files to use; or NULL. */
static LLVMValueRef namesake_of(Generator *g, LLVMValueRef global) {
    LLVMValueRef other = LLVMGetNamedFunction(g->module, value_name(global));
    if (!other)
        other = LLVMGetNamedGlobal(g->module, value_name(global));
    return other && metadata_text(g, other, name_kind) ? other : NULL;
}

/* A function's name holds its parameters' types, but not its result's; and a variable's holds nothing. */
static bool are_alike(Generator *g, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef first = LLVMGlobalGetValueType(a), second = LLVMGlobalGetValueType(b);
    if (LLVMIsAFunction(a) || LLVMIsAFunction(b))
        return first == second;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(g->module);
    uint64_t first_size = LLVMABISizeOfType(layout, first), second_size = LLVMABISizeOfType(layout, second);
    bool may_be_same_size = first_size == second_size || first_size == 0 || second_size == 0;
    return may_be_same_size && LLVMTypeOf(a) == LLVMTypeOf(b); // whose address space is the variable's
}

static void report_pair(Generator *g, const char *problem, LLVMValueRef first, LLVMValueRef second) {
    diag_error(g->c, (Span){0}, "'%s' %s: at %s and at %s", metadata_text(g, first, name_kind), problem,
               metadata_text(g, first, place_kind), metadata_text(g, second, place_kind));
}

void link_check_definitions(Generator *g, LLVMModuleRef module, bool is_from_archive) {
    ValueVec globals = globals_of(g, module);
    for (size_t i = 0; i < globals.count; i++) {
        LLVMValueRef global = globals.items[i];
        LLVMValueRef other = metadata_text(g, global, name_kind) ? namesake_of(g, global) : NULL;
        if (is_from_archive && is_sole_definition(global) && metadata_text(g, global, name_kind))
            LLVMSetLinkage(global, LLVMWeakODRLinkage);
        bool are_both_defined = other && !LLVMIsDeclaration(other) && !LLVMIsDeclaration(global);
        if (is_sole_definition(global) && is_sole_definition(other))
            report_pair(g, "is defined twice", other, global);
        else if (other && !are_both_defined && !are_alike(g, other, global))
            report_pair(g, "is declared with different types", other, global);
    }
}

static bool is_shared_variable(LLVMValueRef global) {
    return LLVMIsAGlobalVariable(global) && LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == ADDRESS_SHARED;
}

/* All `extern __shared__` arrays start at one address, while LLVM holds that two globals never overlap. */
static void merge_dynamic_shared(Generator *g, const ValueVec *globals) {
    LLVMValueRef kept = NULL;
    for (size_t i = 0; i < globals->count; i++) {
        LLVMValueRef array = globals->items[i];
        if (!is_shared_variable(array) || !LLVMIsDeclaration(array) || metadata_text(g, array, name_kind))
            continue;
        if (!kept) {
            kept = array;
            continue;
        }
        if (LLVMGetAlignment(array) > LLVMGetAlignment(kept))
            LLVMSetAlignment(kept, LLVMGetAlignment(array));
        LLVMReplaceAllUsesWith(array, kept);
    }
}

/* No further file will come, so only the host needs names: those of kernels, and of variables that it can reach. */
static void hide_definitions(Generator *g, const ValueVec *globals) {
    for (size_t i = 0; i < globals->count; i++) {
        LLVMValueRef global = globals->items[i];
        if (LLVMIsDeclaration(global) || !metadata_text(g, global, name_kind))
            continue;
        bool is_for_host = LLVMIsAGlobalVariable(global) && !is_shared_variable(global);
        LLVMSetLinkage(global, is_for_host ? LLVMExternalLinkage : LLVMInternalLinkage);
    }
}

void link_finish(Generator *g) {
    ValueVec globals = globals_of(g, g->module);
    merge_dynamic_shared(g, &globals);
    hide_definitions(g, &globals);
    target_run_passes(g, "globaldce");

    globals = globals_of(g, g->module);
    for (size_t i = 0; i < globals.count; i++) {
        LLVMValueRef global = globals.items[i];
        const char *name = metadata_text(g, global, name_kind);
        if (name && LLVMIsDeclaration(global))
            diag_error(g->c, (Span){0},
                       "'%s' is used at %s, but no file that is linked defines it; each file with device code "
                       "that others use needs -dc or -rdc=true",
                       name, metadata_text(g, global, place_kind));
    }
}
