/* IR from outside has not been through sema. LLVM would abort on much of what can be wrong with it, or write PTX that
 * no driver takes, so that is looked for here. */
#include "codegen/input/input.h"

#include "codegen/input/link.h"
#include "codegen/ptx/metadata.h"
#include "codegen/ptx/target.h"

#include <ctype.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

/* ---- Messages ---- */

static Span find_landmark(Generator *g, const char *landmark) {
    if (!g->input_text || !landmark || !*landmark)
        return (Span){0};
    const char *text = source_file(g->c, g->input_text)->text;
    const char *found = strstr(text, landmark);
    if (!found)
        return (Span){0};
    uint32_t begin = (uint32_t)(found - text);
    return (Span){.file = g->input_text, .begin = begin, .end = begin + (uint32_t)strlen(landmark)};
}

void input_error(Generator *g, const char *landmark, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(&g->c->arena, format, args);
    va_end(args);

    Span span = find_landmark(g, landmark);
    if (span.file)
        diag_error(g->c, span, "%s", message);
    else
        diag_error(g->c, span, "in '%s': %s", g->input_path, message);
}

/* LLVM's parser says "ir:LINE:COLUMN: error: message", and then quotes the line. */
static void report_syntax_error(Generator *g, const char *description) {
    char *end;
    Location location = {.path = g->input_path};
    location.line = (uint32_t)strtoul(description + strcspn(description, "0123456789"), &end, 10);
    location.column = (uint32_t)strtoul(end + strspn(end, ":"), &end, 10);
    const char *message = strstr(end, "error: ");
    message = message ? message + strlen("error: ") : description;
    diag_error(g->c, source_find(g->c, location), "%.*s", (int)strcspn(message, "\n"), message);
}

/* The verifier names a rule, and then prints each value that is involved on a line of its own. The last is the one that
 * breaks the rule. It is printed in full, and the file may leave out what follows its operands. */
static void report_malformed(Generator *g, const char *problem) {
    Arena *arena = &g->c->arena;
    int rule_length = (int)strcspn(problem, "\n");
    const char *culprit = NULL;
    const char *line = problem + rule_length;
    while (line[0] == '\n' && (line[1] == ' ' || strncmp(line + 1, "label ", strlen("label ")) == 0)) {
        line += strspn(line, "\n ");
        size_t length = strcspn(line, "\n");
        char *value = arena_strndup(arena, line, length);
        while (find_landmark(g, value).file == 0 && strrchr(value, ','))
            *strrchr(value, ',') = '\0';
        if (!culprit || find_landmark(g, value).file != 0)
            culprit = value;
        line += length;
    }
    const char *quoted = culprit ? arena_printf(arena, " (%s)", culprit) : "";
    input_error(g, culprit, "the IR does not verify: %.*s%s", rule_length, problem, quoted);
}

/* ---- Reading ---- */

static bool is_bitcode(const IrFile *file) {
    static const char magic[] = "BC\xC0\xDE";
    return file->size >= strlen(magic) && memcmp(file->bytes, magic, strlen(magic)) == 0;
}

static LLVMModuleRef parse_bitcode(Generator *g, const IrFile *file) {
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(file->bytes, file->size, "", false);
    LLVMModuleRef module = NULL;
    LLVMParseBitcodeInContext2(g->context, buffer, &module); // it reports through the context's handler
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

static LLVMModuleRef parse_text(Generator *g, const IrFile *file) {
    g->input_text = source_add(g->c, file->path, file->bytes, file->size);
    const SourceFile *source = source_file(g->c, g->input_text);
    const char *problem = NULL;
    LLVMModuleRef module = target_parse_ir(g, source->text, source->size, &problem);
    if (!module)
        report_syntax_error(g, problem);
    return module;
}

/* A module that names no target, as LLVM's C API makes by default, is taken to be for ours. */
static bool adopt_target(Generator *g, LLVMModuleRef module) {
    const char *triple = LLVMGetTarget(module);
    if (*triple && strncmp(triple, "nvptx64", strlen("nvptx64")) != 0) {
        input_error(g, "target triple", "the IR is for '%s'; expected '%s'", triple, LLVMGetTarget(g->module));
        return false;
    }
    LLVMSetTarget(module, LLVMGetTarget(g->module));
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(g->module));
    return true;
}

static void read_file(Generator *g, const IrFile *file, bool is_first) {
    g->input_path = file->path;
    g->input_text = 0;
    LLVMModuleRef module = is_bitcode(file) ? parse_bitcode(g, file) : parse_text(g, file);
    if (!module || !adopt_target(g, module))
        return;
    const char *problem = target_verify(g, module);
    if (problem) {
        report_malformed(g, problem);
        return;
    }
    link_check_definitions(g, module, file->is_from_archive);
    if (generator_has_stopped(g))
        return;
    metadata_remove_from_assembly(g, module);
    metadata_prepare_to_link(g, module);
    if (is_first)
        g->module = module; // to link it into the empty one would change the order of its functions
    else
        LLVMLinkModules2(g->module, module); // it too reports through the handler
}

/* ---- What PTX needs ---- */

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

static bool is_ptx_name(const char *name) {
    for (const char *at = name; *at; at++)
        if (!is_name_character(*at))
            return false;
    return isalpha((unsigned char)name[0]) || ((name[0] == '_' || name[0] == '$') && name[1] != '\0');
}

static bool is_llvms_own(const char *name) {
    return strncmp(name, "llvm.", strlen("llvm.")) == 0;
}

static const char *landmark_of(Generator *g, LLVMValueRef global) {
    const char *after = LLVMIsAFunction(global) ? "(" : " =";
    return arena_printf(&g->c->arena, "@%s%s", value_name(global), after);
}

/* No one outside can tell that an internal symbol has been renamed. */
static void check_name(Generator *g, LLVMValueRef global) {
    const char *name = value_name(global);
    if (is_ptx_name(name) || is_llvms_own(name))
        return;
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage) {
        input_error(g, landmark_of(g, global), "'%s' is not a name that PTX allows", name);
        return;
    }
    char *renamed = arena_printf(&g->c->arena, "$%s$%u", name, g->constant_count++);
    for (char *at = renamed; *at; at++)
        if (!is_name_character(*at))
            *at = '_';
    LLVMSetValueName2(global, renamed, strlen(renamed));
}

static bool comes_with_the_driver(const char *name) {
    static const char *const names[] = {"vprintf", "__assertfail", "malloc", "free"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static void check_declaration(Generator *g, LLVMValueRef function) {
    const char *name = value_name(function);
    if (!LLVMGetFirstUse(function) || LLVMGetIntrinsicID(function) != 0 || comes_with_the_driver(name))
        return;
    if (is_llvms_own(name))
        input_error(g, landmark_of(g, function), "LLVM %s has no intrinsic '%s'", codegen_llvm_version(), name);
    else
        input_error(g, landmark_of(g, function), "'%s' has no definition, and is not in the math library", name);
}

static void check_definition(Generator *g, LLVMValueRef function) {
    check_name(g, function);
    // Any function may hold a barrier. Without this, a pass may copy a call of it into the branches before it.
    build_function_attribute(g, function, "convergent");
    bool has_result = LLVMGetReturnType(LLVMGlobalGetValueType(function)) != g->void_type;
    if (function_is_kernel(function) && has_result)
        input_error(g, landmark_of(g, function), "the kernel '%s' must return void", value_name(function));
}

static void check_variable(Generator *g, LLVMValueRef variable) {
    check_name(g, variable);
    bool is_shared = LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == ADDRESS_SHARED;
    LLVMValueRef initial = LLVMGetInitializer(variable);
    const char *name = value_name(variable);
    if (!initial && !is_shared && LLVMGetFirstUse(variable))
        input_error(g, landmark_of(g, variable), "the variable '%s' has no definition", name);
    if (initial && is_shared && !LLVMIsUndef(initial))
        input_error(g, landmark_of(g, variable), "'%s' is in shared memory, so its initializer must be undef", name);
}

static void check_module(Generator *g) {
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            check_declaration(g, function);
        else
            check_definition(g, function);
    }
    for (LLVMValueRef variable = LLVMGetFirstGlobal(g->module); variable; variable = LLVMGetNextGlobal(variable))
        check_variable(g, variable);
}

static bool has_kernel(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        if (function_is_kernel(function))
            return true;
    return false;
}

void input_read(Generator *g, const CodegenInput *input) {
    for (size_t i = 0; i < input->file_count && !generator_has_stopped(g); i++)
        read_file(g, &input->files[i], i == 0);
    if (input->is_device_link && !generator_has_stopped(g))
        link_finish(g);
    if (generator_has_stopped(g))
        return;

    target_read_annotations(g);
    if (!input->is_device_link && !has_kernel(g)) {
        input_error(g, "define ", "the IR has no kernel; a kernel is a function defined as 'define ptx_kernel void'");
        return;
    }
    input_define_math(g, input->compile);
    mathlib_link(g);
    check_module(g);
}
