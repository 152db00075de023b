/* Links the math library: the part of libclc that mathlib.cmake cuts out and embeds as bitcode. */
#include "codegen/generator.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

extern const unsigned char mathlib_bitcode[];
extern const size_t mathlib_bitcode_size;

/* Besides LLVM's intrinsics and the driver's functions, a module declares only what the library defines. */
static bool is_missing_math(LLVMValueRef function) {
    size_t length = 0;
    return LLVMIsDeclaration(function) && strncmp(LLVMGetValueName2(function, &length), "_Z", 2) == 0;
}

static bool needs_math(LLVMModuleRef module) {
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (is_missing_math(f))
            return true;
    }
    return false;
}

/* The library's definitions are `linkonce_odr`, of which the linker reads and copies only those that are called. */
void mathlib_link(Generator *g) {
    if (!needs_math(g->module))
        return;

    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange((const char *)mathlib_bitcode, mathlib_bitcode_size, "mathlib", false);
    LLVMModuleRef library = NULL;
    if (LLVMGetBitcodeModuleInContext2(g->context, bitcode, &library)) {
        generator_fail(g, "cannot read the math library");
        return;
    }
    LLVMSetTarget(library, LLVMGetTarget(g->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(g->module));
    // In IR from elsewhere, a mangled name may be anything. input.c reports one that is still missing.
    if (LLVMLinkModules2(g->module, library) || (needs_math(g->module) && !g->input_path)) {
        generator_fail(g, "cannot link the math library");
        return;
    }
    for (LLVMValueRef f = LLVMGetFirstFunction(g->module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMGetLinkage(f) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(f, LLVMInternalLinkage);
    }
}
