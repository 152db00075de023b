/* What the files of codegen/ share: the state of one translation, and the helpers that build instructions.
 *
 * Values: a `bool` is an i1 (and an i8 in memory), an integer an iN, a pointer a generic `ptr`. A struct never becomes
 * an LLVM value: it stays in memory, and SROA takes it apart. */
#ifndef MINICU_CODEGEN_GENERATOR_H
#define MINICU_CODEGEN_GENERATOR_H

#include "codegen/codegen.h"
#include "support/vec.h"

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>

/* NVPTX's address spaces. */
typedef enum AddressSpace {
    ADDRESS_GENERIC = 0,
    ADDRESS_GLOBAL = 1,
    ADDRESS_SHARED = 3,
    ADDRESS_CONSTANT = 4
} AddressSpace;

typedef struct Generator {
    Compilation *c;
    const Program *program;
    const CodegenOptions *options;
    const char *failure; // the first thing that went wrong, or NULL

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder; // at the end of the open block, with the line of the current expression
    LLVMTypeRef void_type, i1, i8, i16, i32, i64, f16, f32, f64, pointer;
} Generator;

/* build.c */

/* Records a fault of minicu's own. The translation runs on, and its result is dropped. */
void generator_fail(Generator *g, const char *format, ...) PRINTF_LIKE(2, 3);

/* Calls the intrinsic of this full name, such as "llvm.sqrt.f32", whose type follows from `result` and `arguments`.
 * A name that this LLVM does not know is a failure. */
LLVMValueRef build_intrinsic(Generator *g, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                             unsigned count);

/* Calls the function `name`, and declares it if the module lacks it: vprintf, or one that the math library brings. */
LLVMValueRef build_external_call(Generator *g, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                                 unsigned count);

/* What an instruction does besides computing its result. */
typedef enum Effect {
    EFFECT_NONE,   // it may be merged, moved or dropped
    EFFECT_MEMORY, // it stays where it is, and no access crosses it
} Effect;

/* One PTX instruction that LLVM has no intrinsic for: ("ex2.approx.f32 $0, $1;", "=f,f"). */
LLVMValueRef build_instruction(Generator *g, const char *ptx, const char *constraints, Effect effect,
                               LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);

/* Room for a value of `type` in the current function's frame. */
LLVMValueRef build_temporary(Generator *g, LLVMTypeRef type, unsigned alignment);

/* A generic pointer to a constant copy of `length` bytes and a NUL, in global memory. */
LLVMValueRef build_string(Generator *g, const char *bytes, size_t length);

/* builtins.c */

typedef struct Expr Expr;

/* The result of `call`, a call of a builtin whose arguments have been evaluated; NULL if it is void. */
LLVMValueRef builtins_lower_call(Generator *g, const Expr *call, LLVMValueRef *arguments, unsigned count);

/* mathlib.c */

/* Gives an internal body to each math function that the module declares, and does nothing if there is none. It runs
 * once, before any pass. */
void mathlib_link(Generator *g);

#endif
