/* The NVPTX target machine.
 *
 * LLVM IR is almost the same for every processor. A target machine supplies the rest: to the passes, the sizes of types
 * and the costs of instructions, and at the end, instruction selection. A back end for a CPU would go on to allocate
 * registers and encode machine code. This one stops at PTX, an assembly language with as many registers as it likes,
 * and the GPU's driver finishes the job for whichever GPU it has.
 *
 * All that differs between LLVM 19 and 22 is here, but for the names of intrinsics. */
#include "codegen/ptx/target.h"

#include "codegen/ptx/assembly.h"
#include "codegen/ptx/reports.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <pthread.h>
#include <stdlib.h>

/* A target triple names a processor, a vendor and a system. */
static const char triple[] = "nvptx64-nvidia-cuda";

/* A generation of GPUs. */
typedef struct Architecture {
    unsigned number;      // its compute capability: 75 for sm_75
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
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        const Architecture *candidate = &architectures[i];
        bool is_known_to_llvm = candidate->oldest_llvm <= LLVM_VERSION_MAJOR;
        if (is_known_to_llvm && candidate->number <= number)
            best = candidate;
    }
    return best;
}

const char *codegen_llvm_version(void) {
    return LLVM_VERSION_STRING;
}

/* Settings that the C API reaches only through a command line. */
static const char *const llvm_options[] = {
    "minicuc",
    "-unroll-threshold-default=600",     // the size up to which loop-unroll<O2> unrolls a loop fully
    "-unroll-threshold-aggressive=4000", // and loop-unroll<O3>
    "-unroll-partial-threshold=400",     // for a count that is not a constant,
    "-unroll-max-count=4",               // where more would leave short loops all to the remainder
    "-unroll-remainder",
    "-scev-cheap-expansion-budget=8", // what counting the turns may cost: a thread's index alone takes the default
    "-unroll-runtime-epilog",         // the form of loop that the driver knows how to unroll further
    // The driver's compiler does both again, and does them better.
    "-disable-lsr",
    "-disable-block-placement",
    // These find nothing to do in a kernel, and take time to look.
    "-disable-constant-hoisting",
    "-disable-mergeicmps",
    "-disable-partial-libcall-inlining",
#if LLVM_VERSION_MAJOR >= 22
    // Straight-line strength reduction gets `&a[2 * i]` from `&a[i]`, and so hides from the driver that two
    // neighbouring accesses could be one.
    "-opt-disable=slsr",
#endif
    // Otherwise the reader of IR would run the verifier itself, and abort where we can say what is wrong.
    "-disable-auto-upgrade-debug-info",
};

/* LLVM knows only the targets that a program registers, each of which comes in four parts. */
static void start_llvm(void) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();

    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
}

static void create_machine(Generator *g, const Architecture *architecture, unsigned ptx_version) {
    LLVMTargetRef target = NULL;
    char *message = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) {
        generator_fail(g, "LLVM has no NVPTX target: %s", message);
        LLVMDisposeMessage(message);
        return;
    }
    // These two become the PTX's `.target` and `.version`.
    const char *cpu = arena_printf(&g->c->arena, "sm_%u", architecture->number);
    const char *features = arena_printf(&g->c->arena, "+ptx%u", ptx_version);

    LLVMCodeGenOptLevel level = generator_optimizes(g) ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone;
    g->machine = LLVMCreateTargetMachine(target, triple, cpu, features, level, LLVMRelocDefault, LLVMCodeModelDefault);
    g->machine_architecture = architecture->number;
    g->machine_ptx_version = ptx_version;
}

/* Parameters are laid out as the fields of a struct are. */
static uint64_t parameter_bytes(Generator *g, LLVMValueRef kernel) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(g->module);
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    unsigned align = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    uint64_t size = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMAttributeRef record = LLVMGetEnumAttributeAtIndex(kernel, i + 1, by_value);
        LLVMAttributeRef stated = LLVMGetEnumAttributeAtIndex(kernel, i + 1, align);
        LLVMTypeRef type = record ? LLVMGetTypeAttributeValue(record) : LLVMTypeOf(LLVMGetParam(kernel, i));
        uint64_t alignment = LLVMABIAlignmentOfType(layout, type);
        if (record && stated)
            alignment = LLVMGetEnumAttributeValue(stated);
        size = align_up(size, alignment) + LLVMABISizeOfType(layout, type);
    }
    return size;
}

/* The oldest version that will do, since a driver refuses any PTX that is newer than itself. */
static unsigned choose_ptx_version(Generator *g, const Architecture *architecture) {
    enum { OLD_PARAMETER_LIMIT = 4096, VERSION_THAT_RAISED_IT = 81 };
    if (architecture->ptx_version >= VERSION_THAT_RAISED_IT)
        return architecture->ptx_version;
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        if (function_is_kernel(function) && parameter_bytes(g, function) > OLD_PARAMETER_LIMIT)
            return VERSION_THAT_RAISED_IT;
    }
    return architecture->ptx_version;
}

void target_fit_machine(Generator *g) {
    const Architecture *architecture = find_architecture(g->options->architecture);
    unsigned ptx_version = choose_ptx_version(g, architecture);
    if (architecture->number == g->machine_architecture && ptx_version == g->machine_ptx_version)
        return;
    LLVMDisposeTargetMachine(g->machine);
    g->machine = NULL;
    create_machine(g, architecture, ptx_version);
}

unsigned target_architecture_of_module(Generator *g) {
    unsigned newest = 0;
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        const char *cpu = text_attribute(g, function, WHOLE_FUNCTION, "target-cpu");
        if (!cpu || strncmp(cpu, "sm_", strlen("sm_")) != 0)
            continue;
        unsigned number = (unsigned)strtoul(cpu + strlen("sm_"), NULL, 10);
        if (number > newest && codegen_knows_architecture(number))
            newest = number;
    }
    return newest > 0 ? newest : g->options->architecture;
}

/* A context keeps one copy of each type, so two types are the same if their pointers are. */
static void look_up_types(Generator *g) {
    g->void_type = LLVMVoidTypeInContext(g->context);
    g->i1 = LLVMInt1TypeInContext(g->context);
    g->i8 = LLVMInt8TypeInContext(g->context);
    g->i16 = LLVMInt16TypeInContext(g->context);
    g->i32 = LLVMInt32TypeInContext(g->context);
    g->i64 = LLVMInt64TypeInContext(g->context);
    g->f16 = LLVMHalfTypeInContext(g->context);
    g->f32 = LLVMFloatTypeInContext(g->context);
    g->f64 = LLVMDoubleTypeInContext(g->context);
    g->pointer = LLVMPointerTypeInContext(g->context, ADDRESS_GENERIC);
}

/* The data layout gives the passes the size and the alignment of each type on this machine. */
static void describe_target(Generator *g) {
    LLVMSetTarget(g->module, triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(g->machine);
    LLVMSetModuleDataLayout(g->module, layout);
    LLVMDisposeTargetData(layout);
}

/* The context owns all that LLVM allocates, as an arena does. The module holds the functions and variables of one
 * file, and the builder is a cursor, which says where the next instruction goes. */
void target_open(Generator *g) {
    static pthread_once_t once = PTHREAD_ONCE_INIT; // LLVM's registry and options belong to the process
    pthread_once(&once, start_llvm);

    g->context = LLVMContextCreate();
    reports_listen(g);
    g->module = LLVMModuleCreateWithNameInContext("minicu", g->context);
    g->builder = LLVMCreateBuilderInContext(g->context);
    look_up_types(g);

    const Architecture *architecture = find_architecture(g->options->architecture);
    create_machine(g, architecture, architecture->ptx_version);
    if (g->machine)
        describe_target(g);
}

void target_close(Generator *g) {
    LLVMDisposeBuilder(g->builder);
    LLVMContextDispose(g->context); // and its modules
    if (g->machine)
        LLVMDisposeTargetMachine(g->machine);
}

const char *target_verify(Generator *g, LLVMModuleRef module) {
    char *message = NULL;
    const char *problem = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        problem = arena_strdup(&g->c->arena, message);
    LLVMDisposeMessage(message);
    return problem;
}

LLVMModuleRef target_parse_ir(Generator *g, const char *text, size_t size, const char **problem) {
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, size, "ir", true);
    LLVMModuleRef module = NULL;
    char *message = NULL;
#if LLVM_VERSION_MAJOR >= 22
    LLVMParseIRInContext2(g->context, buffer, &module, &message);
    LLVMDisposeMemoryBuffer(buffer);
#else
    LLVMParseIRInContext(g->context, buffer, &module, &message); // it takes the buffer
#endif
    if (!module)
        *problem = arena_strdup(&g->c->arena, message);
    LLVMDisposeMessage(message);
    return module;
}

/* From LLVM 20 on, the reader has done this. */
void target_read_annotations(Generator *g) {
    unsigned count = LLVMGetNamedMetadataNumOperands(g->module, "nvvm.annotations");
    LLVMValueRef *nodes = arena_alloc_array(&g->c->arena, count, sizeof *nodes);
    LLVMGetNamedMetadataOperands(g->module, "nvvm.annotations", nodes);
    LLVMValueRef key = LLVMMetadataAsValue(g->context, build_metadata_string(g, "kernel"));
    for (unsigned i = 0; i < count; i++) {
        bool names_kernel = LLVMGetMDNodeNumOperands(nodes[i]) >= 2 && LLVMGetOperand(nodes[i], 1) == key;
        if (names_kernel && LLVMIsAFunction(LLVMGetOperand(nodes[i], 0)))
            LLVMSetFunctionCallConv(LLVMGetOperand(nodes[i], 0), LLVMPTXKernelCallConv);
    }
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
    if (value == 0)
        return;
    if (LLVM_VERSION_MAJOR < 21)
        target_annotate(g, kernel, annotation, value);
    else
        build_text_attribute(kernel, WHOLE_FUNCTION, attribute, arena_printf(&g->c->arena, "%u", value));
}

void target_set_launch_bounds(Generator *g, LLVMValueRef kernel, LaunchBounds bounds) {
    set_bound(g, kernel, "maxntidx", "nvvm.maxntid", bounds.max_threads);
    set_bound(g, kernel, "minctasm", "nvvm.minctasm", bounds.min_blocks);
    if (bounds.max_threads == 0)
        set_bound(g, kernel, "maxnreg", "nvvm.maxnreg", g->options->max_registers);
}

/* As "llvm.nvvm.f2ui.rz": from a float to an unsigned int, rounding toward zero. */
static LLVMValueRef convert_by_intrinsic(Generator *g, LLVMValueRef value, LLVMTypeRef type, bool is_signed) {
    const char *from = LLVMTypeOf(value) == g->f64 ? "d" : "f";
    const char *sign = is_signed ? "" : "u";
    const char *to = type == g->i64 ? "ll" : "i";
    const char *name = arena_printf(&g->c->arena, "llvm.nvvm.%s2%s%s.rz", from, sign, to);
    return build_intrinsic(g, name, type, &value, 1);
}

/* The same as inline PTX: "cvt.rzi.u32.f32". */
static LLVMValueRef convert_by_instruction(Generator *g, LLVMValueRef value, LLVMTypeRef type, bool is_signed) {
    bool is_double = LLVMTypeOf(value) == g->f64;
    char sign = is_signed ? 's' : 'u';
    const char *from = is_double ? "f64" : "f32";
    const char *ptx = arena_printf(&g->c->arena, "cvt.rzi.%c%u.%s $0, $1;", sign, LLVMGetIntTypeWidth(type), from);

    char result_register = type == g->i64 ? 'l' : 'r';
    char operand_register = is_double ? 'd' : 'f';
    const char *constraints = arena_printf(&g->c->arena, "=%c,%c", result_register, operand_register);
    return build_instruction(g, ptx, constraints, EFFECT_NONE, type, &value, 1);
}

LLVMValueRef target_saturating_conversion(Generator *g, LLVMValueRef value, LLVMTypeRef type, bool is_signed) {
    // LLVM 19 turns the intrinsics into its own conversions, for which a value out of range is poison.
    if (LLVM_VERSION_MAJOR < 20)
        return convert_by_instruction(g, value, type, is_signed);
    return convert_by_intrinsic(g, value, type, is_signed);
}

static const char subnormal_mode[] = "denormal-fp-math-f32";
static const char flushing[] = "preserve-sign,preserve-sign";

/* IR that was made under --ftz=true says so itself, and the math library that it is given must follow. */
static bool all_kernels_flush(Generator *g) {
    size_t count = 0;
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        if (!function_is_kernel(function))
            continue;
        const char *mode = text_attribute(g, function, WHOLE_FUNCTION, subnormal_mode);
        if (!mode || strcmp(mode, flushing) != 0)
            return false;
        count++;
    }
    return count > 0;
}

void target_configure_functions(Generator *g) {
    bool flushes = g->options->flush_subnormals || all_kernels_flush(g);
    const char *cpu = arena_printf(&g->c->arena, "sm_%u", find_architecture(g->options->architecture)->number);
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        build_text_attribute(function, WHOLE_FUNCTION, "target-cpu", cpu);        // for whoever reads this IR later
        build_text_attribute(function, WHOLE_FUNCTION, "no-jump-tables", "true"); // the driver makes its own
        if (flushes)
            build_text_attribute(function, WHOLE_FUNCTION, subnormal_mode, flushing);
    }
}

/* NULL if there is no error. */
static const char *take_error(Generator *g, LLVMErrorRef error) {
    if (!error)
        return NULL;
    char *message = LLVMGetErrorMessage(error);
    const char *copy = arena_strdup(&g->c->arena, message);
    LLVMDisposeErrorMessage(message);
    return copy;
}

static void check_passes(Generator *g, const char *problem) {
    if (problem)
        generator_fail(g, "LLVM cannot run its passes: %s", problem);
}

const char *target_try_passes(Generator *g, const char *pipeline) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    const char *problem = take_error(g, LLVMRunPasses(g->module, pipeline, g->machine, options));
    LLVMDisposePassBuilderOptions(options);
    return problem;
}

void target_run_passes(Generator *g, const char *pipeline) {
    check_passes(g, target_try_passes(g, pipeline));
}

void target_run_function_passes(Generator *g, ValueVec functions, const char *pipeline) {
#if LLVM_VERSION_MAJOR >= 20
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    for (size_t i = 0; i < functions.count; i++)
        check_passes(g, take_error(g, LLVMRunPassesOnFunction(functions.items[i], pipeline, g->machine, options)));
    LLVMDisposePassBuilderOptions(options);
#else
    if (functions.count > 0)
        target_run_passes(g, pipeline);
#endif
}

static const char inline_begin[] = "\t// begin inline asm", inline_end[] = "\t// end inline asm";

/* Lines that would only be in a reader's way: labels that no debug section refers to, and the marks around inline PTX,
 * of which -G leaves a pair after every access. */
static bool is_clutter(const char *line) {
    static const char *const starts[] = {"$L__tmp", "$L__func_", inline_begin, inline_end,
                                         "\t.section\t.debug_macinfo\t{\t}"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(line, starts[i]))
            return true;
    return false;
}

/* `ptx` ends in a NUL. */
static void add_without_clutter(Text *out, const char *ptx) {
    const char *line = ptx;
    while (*line) {
        size_t length = strcspn(line, "\n");
        if (!is_clutter(line)) {
            text_add_bytes(out, line, length);
            text_add_char(out, '\n');
        }
        line += length;
        if (*line == '\n')
            line++;
    }
}

/* LLVM writes `==` and `!=` with no sign, which the driver reads as unsigned. Where that ends a loop that it unrolls,
 * it then adds a copy of the body for a count of 0. The signed spelling means the same, and has no such cost. */
static void sign_comparisons(char *ptx) {
    bool is_inline = false; // a user's `.b32` may compare floats
    for (char *end = strchr(ptx, '\n'); end; end = strchr(end + 1, '\n')) {
        char *line = end + 1;
        if (text_starts_with(line, inline_begin))
            is_inline = true;
        else if (text_starts_with(line, inline_end))
            is_inline = false;
        else if (!is_inline && (text_starts_with(line, "\tsetp.ne.b32 ") || text_starts_with(line, "\tsetp.eq.b32 ")))
            line[strlen("\tsetp.ne.")] = 's';
    }
}

/* The whole of LLVM's back end runs within this one call. To it, PTX is the target's assembly language. */
void target_emit(Generator *g, Text *out) {
    char *message = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(g->machine, g->module, LLVMAssemblyFile, &message, &buffer)) {
        generator_fail(g, "LLVM cannot write PTX: %s", message);
        LLVMDisposeMessage(message);
        return;
    }
    char *ptx = arena_strndup(&g->c->arena, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    sign_comparisons(ptx);
    assembly_check_ptx(g, ptx);
    add_without_clutter(out, ptx);
}

/* A cast cancels the one that made the pointer generic. But LLVM 19 does not fold a test of a pointer's space,
 * so a cast from global to shared may stay in the branch that is never taken, and the back end refuses it. */
LLVMValueRef target_address_in(Generator *g, LLVMValueRef pointer, unsigned space) {
    if (LLVM_VERSION_MAJOR < 20 && space == ADDRESS_SHARED)
        return build_instruction(g, "cvta.to.shared.u64 $0, $1;", "=l,l", EFFECT_NONE, g->i64, &pointer, 1);
    LLVMValueRef cast = LLVMBuildAddrSpaceCast(g->builder, pointer, LLVMPointerTypeInContext(g->context, space), "");
    return LLVMBuildPtrToInt(g->builder, cast, g->i64, "");
}
