/* The math library, for IR that only declares what it calls.
 *
 * Most of that library is source, in sema/prelude/. So for `declare float @expf(float)`, this file writes
 *
 *     __device__ float __minicu_math(float a0) { return expf(a0); }
 *
 * has the front end compile it, and puts it in the place of the declaration. libdevice's `__nv_expf` and LLVM's
 * `llvm.exp.f32`, which its back end has no instruction for, mean the same. */
#include "codegen/input/input.h"

#include "codegen/lower/lower.h"

#include <ctype.h>

/* "expf" for "llvm.exp.f32", and NULL for an intrinsic that the back end can deal with. */
static const char *name_for_intrinsic(Arena *arena, const char *intrinsic) {
    static const char *const names[] = {"sin",  "cos", "tan",  "asin",  "acos", "atan", "atan2", "sinh", "cosh",
                                        "tanh", "exp", "exp2", "exp10", "log",  "log2", "log10", "pow",  "ldexp"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_starts_with(intrinsic, arena_printf(arena, "llvm.%s.f32", names[i])))
            return arena_printf(arena, "%sf", names[i]);
        if (text_starts_with(intrinsic, arena_printf(arena, "llvm.%s.f64", names[i])))
            return names[i];
    }
    return NULL;
}

/* What the source would call `function`, or NULL if it could be nothing of the library's. */
static const char *source_name_of(Arena *arena, LLVMValueRef function) {
    const char *name = value_name(function);
    if (text_starts_with(name, "llvm."))
        return name_for_intrinsic(arena, name);
    if (text_starts_with(name, "__nv_fast_"))
        name = arena_printf(arena, "__%s", name + strlen("__nv_fast_"));
    else if (text_starts_with(name, "__nv_"))
        name += strlen("__nv_");

    bool is_the_drivers = strcmp(name, "malloc") == 0 || strcmp(name, "free") == 0;
    if (is_the_drivers || text_starts_with(name, "_Z"))
        return NULL;
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            return NULL;
    return name;
}

/* NULL for a type that no math function has. */
static const char *spell_scalar(Generator *g, LLVMTypeRef type) {
    if (type == g->f32)
        return "float";
    if (type == g->f64)
        return "double";
    if (type == g->i32)
        return "int";
    if (type == g->i64)
        return "long long";
    return type == g->void_type ? "void" : NULL;
}

/* A pointer is for a second result: an exponent or a quotient, or else a number like the first argument. */
static const char *spell_parameter(Generator *g, LLVMValueRef function, const char *name, unsigned index) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));
    if (type != g->pointer)
        return spell_scalar(g, type);
    if (text_starts_with(name, "frexp") || text_starts_with(name, "remquo"))
        return "int *";
    const char *first = spell_scalar(g, LLVMTypeOf(LLVMGetParam(function, 0)));
    return first ? arena_printf(&g->c->arena, "%s *", first) : NULL;
}

static const char wrapper_name[] = "__minicu_math";
static const char user_name[] = "__minicu_uses_math";

/* The wrapper, and a kernel that uses it, since sema drops what no kernel reaches. NULL if there can be none.
 * In two pairs of parentheses, the name of a type cannot pass for a function, as in `half(x)`. */
static const char *write_wrapper(Generator *g, LLVMValueRef function, const char *name) {
    Text parameters = {.arena = &g->c->arena};
    Text arguments = {.arena = &g->c->arena};
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        const char *type = spell_parameter(g, function, name, i);
        if (!type)
            return NULL;
        const char *comma = i > 0 ? ", " : "";
        text_printf(&parameters, "%s%s a%u", comma, type, i);
        text_printf(&arguments, "%sa%u", comma, i);
    }
    const char *result = spell_scalar(g, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    if (!result)
        return NULL;
    return arena_printf(&g->c->arena,
                        "__device__ %s %s(%s) { return ((%s))(%s); }\n"
                        "__global__ void %s(void **out) { *out = (void *)%s; }\n",
                        result, wrapper_name, text_string(&parameters), name, text_string(&arguments), user_name,
                        wrapper_name);
}

/* Lowers `program` into the module, with no lines: once inlined, its code takes the place of the call. */
static void replace_with_wrapper(Generator *g, LLVMValueRef declaration, const Program *program) {
    g->program = program;
    lower_program(g);
    g->program = NULL;

    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        if (function->is_kernel) {
            LLVMDeleteFunction(g->functions[i]);
        } else if (strcmp(function->name, wrapper_name) == 0) {
            build_function_attribute(g, g->functions[i], "alwaysinline");
            LLVMReplaceAllUsesWith(declaration, g->functions[i]);
        }
    }
    LLVMDeleteFunction(declaration);
}

/* libdevice drops the underscores of CUDA's intrinsics: its `__nv_popc` is `__popc`. NULL if there is neither. */
static const Program *compile_wrapper(Generator *g, SourceCompiler *compile, LLVMValueRef function, const char *name) {
    const char *source = write_wrapper(g, function, name);
    const Program *program = source ? compile(g->c, source) : NULL;
    if (program || !source || !text_starts_with(value_name(function), "__nv_"))
        return program;
    return compile(g->c, write_wrapper(g, function, arena_printf(&g->c->arena, "__%s", name)));
}

void input_define_math(Generator *g, SourceCompiler *compile) {
    ValueVec declarations = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function))
            VEC_PUSH(&g->c->arena, &declarations, function);

    for (size_t i = 0; i < declarations.count; i++) {
        LLVMValueRef declaration = declarations.items[i];
        const char *name = source_name_of(&g->c->arena, declaration);
        const Program *program = name ? compile_wrapper(g, compile, declaration, name) : NULL;
        if (program)
            replace_with_wrapper(g, declaration, program);
    }
}
