/* The back end's steps, in order.
 *
 *     typed tree --lower--> LLVM IR --link the math library--> --optimise--> better IR --emit--> PTX
 *
 * Only the first step knows the language. It aims at IR that is plainly right, however slow, and leaves speed to the
 * passes. Those see nothing but IR, and so the IR may as well come from a file. LLVM's NVPTX back end then selects an
 * instruction of PTX for each one of IR. */
#include "codegen/codegen.h"

#include "codegen/input/input.h"
#include "codegen/lower/checks.h"
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"
#include "codegen/optimizer/passes.h"
#include "codegen/optimizer/twin.h"
#include "codegen/ptx/access.h"
#include "codegen/ptx/metadata.h"
#include "codegen/ptx/target.h"

#include <llvm-c/BitWriter.h>

static void lower(Generator *g) {
    g->accesses = access_analyze(&g->c->arena, g->program); // which buffers each kernel reads and writes
    checks_begin(g);                                        // for -G
    lines_begin(g);
    lower_program(g);
    twins_lower(g); // for -O3
    lines_end(g);
    metadata_attach(g); // the names and types for which LLVM IR and PTX have no place
    target_configure_functions(g);

    // The builder accepts almost anything, and a pass may crash on it much later. Sema has found the user's mistakes,
    // so what the verifier finds is ours.
    const char *problem = target_verify(g, g->module);
    if (problem)
        generator_fail(g, "the generated LLVM IR is malformed: %s", problem);
}

static void print_module(Generator *g, Text *out) {
    metadata_copy_to_assembly(g);
    char *text = LLVMPrintModuleToString(g->module);
    text_add(out, text);
    LLVMDisposeMessage(text);
}

static void write_bitcode(Generator *g, Text *out) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(g->module);
    text_add_bytes(out, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
}

/* From a module that verifies. Stops after the step that is asked for, or at the first failure. */
static void run_steps(Generator *g, CodegenOutput *output, Stopwatch *watch) {
    listing_record(g, NULL, NULL);
    if (output->stage == CODEGEN_LLVM) {
        print_module(g, output->text);
        return;
    }
    if (output->stage == CODEGEN_BITCODE) {
        write_bitcode(g, output->text);
        return;
    }

    mathlib_link(g);
    target_configure_functions(g);
    target_fit_machine(g);
    stopwatch_lap(watch, "link math library");
    if (generator_has_stopped(g))
        return;

    passes_run(g);
    stopwatch_lap(watch, "optimise");
    if (generator_has_stopped(g))
        return;
    if (output->stage == CODEGEN_LLVM_OPTIMIZED) {
        print_module(g, output->text);
        return;
    }

    metadata_write(g, output->text);
    target_emit(g, output->text);
    stopwatch_lap(watch, "emit PTX");
}

/* Names such as `%sum` are for people, and take time. */
static bool needs_value_names(const CodegenOptions *options, const CodegenOutput *output) {
    return output->stage != CODEGEN_PTX || output->listings || options->print_after || options->remarks;
}

const char *codegen_generate(Compilation *c, const Program *program, const CodegenOptions *options,
                             CodegenOutput *output, Stopwatch *watch) {
    Generator g = {.c = c, .program = program, .options = options, .listings = output->listings};
    target_open(&g);
    LLVMContextSetDiscardValueNames(g.context, !needs_value_names(options, output));
    stopwatch_lap(watch, "start LLVM");

    if (!g.failure)
        lower(&g);
    stopwatch_lap(watch, "lower to LLVM IR");
    if (!g.failure)
        run_steps(&g, output, watch);

    target_close(&g);
    stopwatch_lap(watch, "clean up");
    return g.failure;
}

const char *codegen_generate_from_ir(Compilation *c, const CodegenInput *input, const CodegenOptions *options,
                                     CodegenOutput *output, Stopwatch *watch) {
    CodegenOptions settled = *options;
    Generator g = {.c = c, .options = &settled, .listings = output->listings, .input_path = input->files[0].path};
    target_open(&g);
    stopwatch_lap(watch, "start LLVM");

    if (!g.failure)
        input_read(&g, input);
    stopwatch_lap(watch, "read LLVM IR");
    if (!generator_has_stopped(&g)) {
        if (!input->overrides_architecture)
            settled.architecture = target_architecture_of_module(&g);
        run_steps(&g, output, watch);
    }

    target_close(&g);
    stopwatch_lap(watch, "clean up");
    return g.failure;
}

const char *codegen_check_passes(Arena *arena, const CodegenOptions *options) {
    if (!options->passes && !options->print_after)
        return NULL;
    Compilation c = {0};
    Generator g = {.c = &c, .options = options};
    target_open(&g);
    const char *problem = g.failure ? g.failure : passes_check_options(&g);
    if (problem)
        problem = arena_strdup(arena, problem);
    target_close(&g);
    arena_release(&c.arena);
    return problem;
}
