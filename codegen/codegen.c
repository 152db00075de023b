/* The back end's steps, in order. */
#include "codegen/codegen.h"

#include "codegen/access.h"
#include "codegen/checks.h"
#include "codegen/lines.h"
#include "codegen/lower.h"
#include "codegen/metadata.h"
#include "codegen/optimizer/passes.h"
#include "codegen/optimizer/twin.h"
#include "codegen/target.h"

#include <llvm-c/Analysis.h>

static void verify(Generator *g) {
    char *message = NULL;
    if (LLVMVerifyModule(g->module, LLVMReturnStatusAction, &message))
        generator_fail(g, "the generated LLVM IR is malformed: %s", message);
    LLVMDisposeMessage(message);
}

static void lower(Generator *g) {
    g->accesses = access_analyze(&g->c->arena, g->program);
    checks_begin(g);
    lines_begin(g);
    lower_program(g);
    twins_lower(g);
    lines_end(g);
    verify(g);
}

static void print_module(Generator *g, Text *out) {
    char *text = LLVMPrintModuleToString(g->module);
    text_add(out, text);
    LLVMDisposeMessage(text);
}

static void run_steps(Generator *g, CodegenStage stage, Text *out, Stopwatch *watch) {
    lower(g);
    stopwatch_lap(watch, "lower to LLVM IR");
    if (g->failure || stage == CODEGEN_LLVM) {
        print_module(g, out);
        return;
    }

    mathlib_link(g);
    target_configure_functions(g);
    stopwatch_lap(watch, "link math library");
    if (g->failure)
        return;

    passes_run(g);
    stopwatch_lap(watch, "optimise");
    if (g->failure || stage == CODEGEN_LLVM_OPTIMIZED) {
        print_module(g, out);
        return;
    }

    metadata_write(g, out);
    target_emit(g, out);
    stopwatch_lap(watch, "emit PTX");
}

const char *codegen_generate(Compilation *c, const Program *program, const CodegenOptions *options, CodegenStage stage,
                             Text *out, Stopwatch *watch) {
    Generator g = {.c = c, .program = program, .options = options};
    target_open(&g);
    LLVMContextSetDiscardValueNames(g.context, stage == CODEGEN_PTX); // they are for people, and take time
    stopwatch_lap(watch, "start LLVM");
    if (!g.failure)
        run_steps(&g, stage, out, watch);
    target_close(&g);
    stopwatch_lap(watch, "clean up");
    return g.failure;
}
