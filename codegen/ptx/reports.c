/* If LLVM fails on IR that we made, with passes that we chose, the fault is ours. Otherwise it may well be the user's.
 */
#include "codegen/ptx/reports.h"

#include "codegen/input/input.h"
#include "codegen/optimizer/remarks.h"
#include "support/exit.h"

#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* LLVM aborts if one of these three returns, and tells them nothing but the reason. */
static void blame_minicu(const char *reason) {
    fprintf(stderr, "minicuc: internal error: LLVM failed: %s\nThis is a bug in minicu, and not in your program.\n",
            reason);
    _Exit(EXIT_INTERNAL);
}

static void blame_input(const char *reason) {
    fprintf(stderr, "minicuc: error: LLVM cannot make PTX of this IR: %s\n", reason);
    _Exit(EXIT_PROGRAM);
}

static void blame_passes(const char *reason) {
    fprintf(stderr, "minicuc: error: LLVM failed under these --passes: %s\n", reason);
    _Exit(EXIT_ENVIRONMENT);
}

/* With a handler, the back end reports success after an error, and returns wrong PTX. So the error must be kept. */
static void on_diagnostic(LLVMDiagnosticInfoRef info, void *generator) {
    Generator *g = generator;
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(info);
    bool is_wanted_remark = severity == LLVMDSRemark && g->options->remarks;
    if (severity != LLVMDSError && !is_wanted_remark)
        return;

    char *message = LLVMGetDiagInfoDescription(info);
    if (is_wanted_remark)
        remarks_add_llvms(g, message);
    else if (g->input_path)
        input_error(g, NULL, "%.*s", (int)strcspn(message, "\n"), message);
    else
        generator_fail(g, "LLVM failed: %s", message);
    LLVMDisposeMessage(message);
}

/* A pass makes its remarks only if LLVM's command line asks for them. */
static void ask_for_remarks(void) {
    static const char *const words[] = {"minicuc", "-pass-remarks=loop-unroll|loop-delete|licm",
                                        "-pass-remarks-missed=licm"};
    LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);
}

void reports_listen(Generator *g) {
    LLVMResetFatalErrorHandler();
    if (g->input_path)
        LLVMInstallFatalErrorHandler(blame_input);
    else if (g->options->passes)
        LLVMInstallFatalErrorHandler(blame_passes);
    else
        LLVMInstallFatalErrorHandler(blame_minicu);
    LLVMContextSetDiagnosticHandler(g->context, on_diagnostic, g);

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (g->options->remarks)
        pthread_once(&once, ask_for_remarks);
}
