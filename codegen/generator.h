/* What the files of codegen/ share: the state of one translation, and the helpers that build instructions.
 *
 * Values: a `bool` is an i1 (and an i8 in memory), an integer an iN, a pointer a generic `ptr`. A record stays in
 * memory, except while it is returned, and SROA takes it apart. */
#ifndef MINICU_CODEGEN_GENERATOR_H
#define MINICU_CODEGEN_GENERATOR_H

#include "codegen/codegen.h"
#include "sema/program.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

/* NVPTX's address spaces. */
typedef enum AddressSpace {
    ADDRESS_GENERIC = 0,
    ADDRESS_GLOBAL = 1,
    ADDRESS_SHARED = 3,
    ADDRESS_CONSTANT = 4,
    ADDRESS_LOCAL = 5,
} AddressSpace;

typedef VEC(LLVMValueRef) ValueVec;

/* The state of the function that is being lowered. */
typedef struct Frame {
    const Function *function;
    LLVMValueRef value;
    LLVMValueRef last_slot;    // the entry block's last alloca, or NULL
    LLVMValueRef *locals;      // the address of each, by Variable.index
    LLVMBasicBlockRef *labels; // by Label.index; NULL until one is needed
    LLVMBasicBlockRef break_target, continue_target;
    LLVMBasicBlockRef unreachable;  // see build_leave()
    LLVMValueRef old, operand;      // within an update: EXPR_OLD and EXPR_OPERAND
    const struct Bound *bound;      // see lower/lifetime.c
    const Variable *dynamic_shared; // see variable_address()
    LLVMMetadataRef scope, file;    // for lines; NULL in the prelude
    Map subscripts;                 // for marks.c: the value of each EXPR_INDEX's
    ValueVec mortals;               // likewise: the locals that a pointer could outlive
} Frame;

/* An array that -G keeps in memory; see checks.h. */
typedef struct KeptArray {
    const Variable *variable;
    LLVMValueRef slot;
} KeptArray;

typedef struct Remark {
    Location location;
    const char *message, *pass;
    size_t number; // in the order in which they were made
} Remark;

typedef struct Generator {
    Compilation *c;
    const Program *program; // for lowering alone; NULL if the input is IR
    const CodegenOptions *options;
    const char *failure; // the first thing that went wrong, or NULL

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder; // at the end of the open block, with the line of the current expression
    LLVMTypeRef void_type, i1, i8, i16, i32, i64, f16, f32, f64, pointer;
    LLVMTargetMachineRef machine;
    unsigned machine_architecture, machine_ptx_version;

    LLVMValueRef *functions;               // by Function.index
    const struct AccessSummary *accesses;  // likewise
    LLVMValueRef *variables;               // by Variable.index
    const Variable *common_dynamic_shared; // see variable_address()
    Map strings;                           // the result of build_string(), by its bytes
    unsigned constant_count;               // of build_constant_data()
    VEC(KeptArray) kept_arrays;
    LLVMDIBuilderRef lines;
    Map files; // the LLVMMetadataRef of each path
    Frame frame;

    // Where the input is IR.
    const char *input_path; // of the file that was read last; NULL if the input is a typed tree
    uint32_t input_text;    // its number among the sources, or 0 for bitcode
    unsigned struct_count;  // see metadata_prepare_to_link()

    // While the passes run.
    const char *pass; // the name of the one that is running
    VEC(Remark) remarks;
    ListingVec *listings;       // or NULL
    unsigned named_value_count; // for those
} Generator;

static inline bool generator_optimizes(const Generator *g) {
    return g->options->optimization > 0 && !g->options->checks;
}

/* After a fault of minicu's, or a mistake in IR that was given to it. */
static inline bool generator_has_stopped(const Generator *g) {
    return g->failure || diag_error_count(g->c) > 0;
}

/* build.c */

/* Records a fault of minicu's own. The translation runs on, and its result is dropped. */
void generator_fail(Generator *g, const char *format, ...) PRINTF_LIKE(2, 3);

/* The type of a function that takes `arguments`. */
LLVMTypeRef build_call_type(Generator *g, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);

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

/* A generic pointer to the constant `data`, in a new global variable whose name starts with `name`. */
LLVMValueRef build_constant_data(Generator *g, const char *name, LLVMValueRef data, unsigned alignment);

/* A generic pointer to a constant copy of `length` bytes and a NUL, in global memory. */
LLVMValueRef build_string(Generator *g, const char *bytes, size_t length);

/* The low bits of `value`, as a constant of the integer `type`. */
LLVMValueRef build_integer(LLVMTypeRef type, uint64_t value);

/* `address` + `offset` bytes. */
LLVMValueRef build_offset(Generator *g, LLVMValueRef address, uint64_t offset);

/* What is built next goes before `instruction`, and has its source line. */
void build_before(Generator *g, LLVMValueRef instruction);

/* A block that is not yet part of a function. */
LLVMBasicBlockRef build_new_block(Generator *g, const char *name);

/* Ends the open block, if it has no end yet, with a jump to `block`; then appends `block` and opens it. */
void build_enter_block(Generator *g, LLVMBasicBlockRef block);

/* The same, but the jump is to `target`. */
void build_jump_and_enter(Generator *g, LLVMBasicBlockRef target, LLVMBasicBlockRef block);

/* Jumps to `target`, or if that is NULL follows the `ret` or `switch` just built. What comes next cannot be reached
 * but through a label, and gets a block of its own, so that there is always an open one. */
void build_leave(Generator *g, LLVMBasicBlockRef target);

/* Whether nothing has been built since build_leave(). */
bool build_is_unreachable(Generator *g);

/* Attributes by LLVM's names for them, such as "convergent". */
LLVMAttributeRef build_attribute(Generator *g, const char *name, uint64_t value);
void build_function_attribute(Generator *g, LLVMValueRef function, const char *name);
bool function_has_attribute(LLVMValueRef function, const char *name);

/* Attributes that are any text, for the back end or for ourselves. `index` is a parameter's position + 1, or else
 * WHOLE_FUNCTION. One that is absent is NULL. */
#define WHOLE_FUNCTION ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)
void build_text_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, const char *value);
const char *text_attribute(Generator *g, LLVMValueRef function, LLVMAttributeIndex index, const char *name);

bool function_is_kernel(LLVMValueRef function);
const char *value_name(LLVMValueRef value); // good until it is renamed or deleted

LLVMMetadataRef build_metadata_string(Generator *g, const char *text);
void build_set_metadata(Generator *g, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node);
LLVMValueRef instruction_metadata(Generator *g, LLVMValueRef instruction, const char *kind); // NULL if it has none

/* LLVM's hints on a loop. Only the first reaches the PTX, as `.pragma "nounroll"`. */
#define HINT_NEVER_UNROLL "llvm.loop.unroll.disable"
#define HINT_UNROLL "llvm.loop.unroll.enable" // fully, if the count is a constant
#define HINT_UNROLL_BY_COUNT "llvm.loop.unroll.count"
#define HINT_UNROLL_ONLY_FULLY "llvm.loop.unroll.runtime.disable"
#define HINT_LEAVE_TO_DRIVER "llvm.loop.disable_nonforced"
/* LLVM gives the first hint to each loop that it has unrolled. This mark tells those where it was asked for. */
#define HINT_IS_FINAL "minicu.final"
/* This one goes with HINT_UNROLL, and stays when LLVM has settled for less. */
#define HINT_WANTS_NO_LOOP "minicu.unroll.fully"

/* Gives a hint to the loop that `branch` closes. Only a count has a `value`. */
void build_loop_hint(Generator *g, LLVMValueRef branch, const char *name, LLVMValueRef value);

/* Visits every function that has a body: for (f = first_definition(g); f; f = next_definition(f)). */
LLVMValueRef first_definition(Generator *g);
LLVMValueRef next_definition(LLVMValueRef function);

/* Visits every instruction of `function`: for (i = first_instruction(f); i; i = next_instruction(i)). */
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);

LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block); // NULL if `block` does not lead to `phi`
bool is_in_block(LLVMValueRef value, LLVMBasicBlockRef block);
bool is_call_to(LLVMValueRef value, const char *name);
size_t count_uses(LLVMValueRef value);

/* Its opcode, but LLVMAdd for the `or` that LLVM writes for a sum whose terms have no bit in common. */
LLVMOpcode arithmetic_opcode(LLVMValueRef instruction);

/* For a phi in a loop of one block: which of its two edges comes from before the loop. */
unsigned entry_edge(LLVMValueRef phi);

/* Maps whose keys are LLVM values. */
void *value_map_get(const Map *map, LLVMValueRef value);
void value_map_put(Arena *arena, Map *map, LLVMValueRef value, void *data);

/* builtins.c */

/* The result of `call`, a call of a builtin whose arguments have been evaluated; NULL if it is void. */
LLVMValueRef builtins_lower_call(Generator *g, const Expr *call, LLVMValueRef *arguments, unsigned count);

/* mathlib.c */

/* Gives an internal body to each math function that the module declares, and does nothing if there is none. It runs
 * before any pass. */
void mathlib_link(Generator *g);

#endif
