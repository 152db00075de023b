/* The NVPTX target machine. All that differs between LLVM 19 and 22 is here, but for the names of intrinsics. */
#include "codegen/target.h"

#include "support/exit.h"

#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define STRING_OF(x) #x
#define EXPANDED_STRING_OF(x) STRING_OF(x)

static const char triple[] = "nvptx64-nvidia-cuda";

typedef struct Architecture {
    unsigned number;
    unsigned ptx_version; // the oldest that has it, but never below 6.4, where the `.sync` instructions are settled
    unsigned oldest_llvm;
} Architecture;

static const Architecture architectures[] = {
    {50, 64, 19}, {52, 64, 19},  {53, 64, 19},  {60, 64, 19},  {61, 64, 19},  {62, 64, 19},  {70, 64, 19},
    {72, 64, 19}, {75, 64, 19},  {80, 70, 19},  {86, 71, 19},  {87, 74, 19},  {88, 90, 22},  {89, 78, 19},
    {90, 78, 19}, {100, 86, 20}, {101, 86, 20}, {103, 88, 21}, {110, 90, 22}, {120, 87, 20}, {121, 88, 21},
};

bool codegen_knows_architecture(unsigned architecture) {
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i].number == architecture)
            return true;
    return false;
}

/* PTX runs on every later GPU, so for one that this LLVM does not know, the one before it serves. */
static const Architecture *find_architecture(unsigned number) {
    const Architecture *best = &architectures[0];
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i].number <= number && architectures[i].oldest_llvm <= LLVM_VERSION_MAJOR)
            best = &architectures[i];
    return best;
}

const char *codegen_llvm_version(void) {
    return EXPANDED_STRING_OF(LLVM_VERSION_MAJOR) "." EXPANDED_STRING_OF(LLVM_VERSION_MINOR) "." EXPANDED_STRING_OF(
        LLVM_VERSION_PATCH);
}

/* LLVM aborts if this returns. */
static void on_fatal_error(const char *reason) {
    fprintf(stderr, "minicuc: internal error: LLVM failed: %s\nThis is a bug in minicu, and not in your program.\n",
            reason);
    _Exit(EXIT_INTERNAL);
}

/* With a handler, the back end reports success after an error, and returns wrong PTX. */
static void on_diagnostic(LLVMDiagnosticInfoRef info, void *generator) {
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(info);
    generator_fail(generator, "LLVM failed: %s", message);
    LLVMDisposeMessage(message);
}

/* Settings that the C API reaches only through a command line. */
static const char *const llvm_options[] = {
    "minicuc",
    "-unroll-threshold-default=600",     // the size up to which loop-unroll<O2> unrolls a loop fully
    "-unroll-threshold-aggressive=2000", // and loop-unroll<O3>
    "-unroll-partial-threshold=200",     // for a count that is not a constant,
    "-unroll-max-count=4",               // where more would leave short loops all to the remainder
    "-unroll-remainder",
    "-unroll-runtime-epilog", // the form of loop that the driver knows how to unroll further
    // The driver's compiler does both again, and does them better.
    "-disable-lsr",
    "-disable-block-placement",
};

static void start_llvm(void) {
    LLVMInstallFatalErrorHandler(on_fatal_error);
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();

    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
}

/* Kernels were held to 4,096 bytes of parameters until PTX 8.1. */
static unsigned ptx_version_for_parameters(const Program *program) {
    for (size_t i = 0; i < program->functions.count && program->functions.items[i]->is_kernel; i++) {
        const VariableVec *parameters = &program->functions.items[i]->parameters;
        uint64_t size = 0;
        for (size_t j = 0; j < parameters->count; j++)
            size = align_up(size, type_alignment(parameters->items[j]->type)) + type_size(parameters->items[j]->type);
        if (size > 4096)
            return 81;
    }
    return 0;
}

static LLVMTargetMachineRef create_machine(Generator *g) {
    LLVMTargetRef target = NULL;
    char *message = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) {
        generator_fail(g, "LLVM has no NVPTX target: %s", message);
        LLVMDisposeMessage(message);
        return NULL;
    }
    const Architecture *architecture = find_architecture(g->options->architecture);
    const char *cpu = arena_printf(&g->c->arena, "sm_%u", architecture->number);
    unsigned version = ptx_version_for_parameters(g->program);
    if (version < architecture->ptx_version)
        version = architecture->ptx_version;
    const char *features = arena_printf(&g->c->arena, "+ptx%u", version);
    LLVMCodeGenOptLevel level = generator_optimizes(g) ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone;
    return LLVMCreateTargetMachine(target, triple, cpu, features, level, LLVMRelocDefault, LLVMCodeModelDefault);
}

void target_open(Generator *g) {
    static pthread_once_t once = PTHREAD_ONCE_INIT; // LLVM's registry and options belong to the process
    pthread_once(&once, start_llvm);

    LLVMContextRef context = g->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, g);
    g->module = LLVMModuleCreateWithNameInContext("minicu", context);
    g->builder = LLVMCreateBuilderInContext(context);
    g->void_type = LLVMVoidTypeInContext(context);
    g->i1 = LLVMInt1TypeInContext(context);
    g->i8 = LLVMInt8TypeInContext(context);
    g->i16 = LLVMInt16TypeInContext(context);
    g->i32 = LLVMInt32TypeInContext(context);
    g->i64 = LLVMInt64TypeInContext(context);
    g->f16 = LLVMHalfTypeInContext(context);
    g->f32 = LLVMFloatTypeInContext(context);
    g->f64 = LLVMDoubleTypeInContext(context);
    g->pointer = LLVMPointerTypeInContext(context, ADDRESS_GENERIC);

    g->machine = create_machine(g);
    if (!g->machine)
        return;
    LLVMSetTarget(g->module, triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(g->machine);
    LLVMSetModuleDataLayout(g->module, layout);
    LLVMDisposeTargetData(layout);
}

void target_close(Generator *g) {
    LLVMDisposeBuilder(g->builder);
    LLVMContextDispose(g->context); // and its modules
    if (g->machine)
        LLVMDisposeTargetMachine(g->machine);
}

static void set_option(LLVMValueRef function, const char *name, const char *value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(
        function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(context, name, (unsigned)strlen(name), value, (unsigned)strlen(value)));
}

void target_annotate(Generator *g, LLVMValueRef global, const char *key, uint32_t value) {
    LLVMMetadataRef members[] = {LLVMValueAsMetadata(global), build_metadata_string(g, key),
                                 LLVMValueAsMetadata(build_integer(g->i32, value))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(g->context, members, COUNT_OF(members));
    LLVMAddNamedMetadataOperand(g->module, "nvvm.annotations", LLVMMetadataAsValue(g->context, node));
}

/* LLVM 21 moved a kernel's annotations into attributes. */
static void set_bound(Generator *g, LLVMValueRef kernel, const char *annotation, const char *attribute,
                      uint32_t value) {
    if (value > 0 && LLVM_VERSION_MAJOR < 21)
        target_annotate(g, kernel, annotation, value);
    else if (value > 0)
        set_option(kernel, attribute, arena_printf(&g->c->arena, "%u", value));
}

void target_set_launch_bounds(Generator *g, LLVMValueRef kernel, LaunchBounds bounds) {
    set_bound(g, kernel, "maxntidx", "nvvm.maxntid", bounds.max_threads);
    set_bound(g, kernel, "minctasm", "nvvm.minctasm", bounds.min_blocks);
}

LLVMValueRef target_saturating_conversion(Generator *g, LLVMValueRef value, LLVMTypeRef type, bool is_signed) {
    Arena *arena = &g->c->arena;
    bool is_double = LLVMTypeOf(value) == g->f64, is_wide = type == g->i64;
    if (LLVM_VERSION_MAJOR >= 20) {
        const char *name = arena_printf(arena, "llvm.nvvm.%s2%s%s.rz", is_double ? "d" : "f", is_signed ? "" : "u",
                                        is_wide ? "ll" : "i");
        return build_intrinsic(g, name, type, &value, 1);
    }
    // LLVM 19 turns those intrinsics into its own conversions, for which a value out of range is poison.
    const char *ptx =
        arena_printf(arena, "cvt.rzi.%c%d.f%d $0, $1;", is_signed ? 's' : 'u', is_wide ? 64 : 32, is_double ? 64 : 32);
    const char *constraints = arena_printf(arena, "=%c,%c", is_wide ? 'l' : 'r', is_double ? 'd' : 'f');
    return build_instruction(g, ptx, constraints, EFFECT_NONE, type, &value, 1);
}

void target_configure_functions(Generator *g) {
    for (LLVMValueRef function = LLVMGetFirstFunction(g->module); function; function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        set_option(function, "no-jump-tables", "true"); // the driver makes its own, where they pay
        if (g->options->flush_subnormals)
            set_option(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    }
}

static void check_passes(Generator *g, LLVMErrorRef error) {
    if (!error)
        return;
    char *message = LLVMGetErrorMessage(error);
    generator_fail(g, "LLVM cannot run its passes: %s", message);
    LLVMDisposeErrorMessage(message);
}

void target_run_passes(Generator *g, const char *pipeline) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    check_passes(g, LLVMRunPasses(g->module, pipeline, g->machine, options));
    LLVMDisposePassBuilderOptions(options);
}

void target_run_function_passes(Generator *g, ValueVec functions, const char *pipeline) {
#if LLVM_VERSION_MAJOR >= 20
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    for (size_t i = 0; i < functions.count; i++)
        check_passes(g, LLVMRunPassesOnFunction(functions.items[i], pipeline, g->machine, options));
    LLVMDisposePassBuilderOptions(options);
#else
    if (functions.count > 0)
        target_run_passes(g, pipeline);
#endif
}

/* Lines that would only be in a reader's way: labels that no debug section refers to, and the marks around inline PTX,
 * of which -G leaves a pair after every access. */
static bool is_clutter(const char *line) {
    static const char *const starts[] = {"$L__tmp", "$L__func_", "\t// begin inline asm", "\t// end inline asm",
                                         "\t.section\t.debug_macinfo\t{\t}"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(line, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

void target_emit(Generator *g, Text *out) {
    char *message = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(g->machine, g->module, LLVMAssemblyFile, &message, &buffer)) {
        generator_fail(g, "LLVM cannot write PTX: %s", message);
        LLVMDisposeMessage(message);
        return;
    }
    const char *line = LLVMGetBufferStart(buffer), *end = line + LLVMGetBufferSize(buffer);
    for (const char *next; line < end; line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        next = newline ? newline + 1 : end;
        if (!is_clutter(line)) // the buffer ends in a NUL
            text_add_bytes(out, line, (size_t)(next - line));
    }
    if (out->bytes[out->length - 1] != '\n')
        text_add_char(out, '\n');
    LLVMDisposeMemoryBuffer(buffer);
}
