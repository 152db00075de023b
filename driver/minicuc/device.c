/* The compiler's stages in order: preprocess, parse, check, generate. */
#include "driver/minicuc/device.h"

#include "parser/parser.h"
#include "sema/sema.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>

static ExitCode status_of(const DeviceUnit *unit) {
    return diag_error_count(&unit->compilation) > 0 ? EXIT_PROGRAM : EXIT_OK;
}

static void begin(DeviceUnit *unit, Session *session) {
    *unit = (DeviceUnit){.session = session};
    unit->compilation.arch = session->options->codegen.architecture;
    Diagnostics *diagnostics = &unit->compilation.diagnostics;
    diagnostics->no_warnings = session->options->no_warnings;
    diagnostics->warnings_are_errors = session->options->warnings_are_errors;
    memcpy(diagnostics->is_disabled, session->options->warning_off, sizeof diagnostics->is_disabled);
}

static PreprocessOptions preprocess_options(DeviceUnit *unit, const Input *input, const HostFacts *host) {
    const Options *options = unit->session->options;
    Arena *arena = &unit->compilation.arena;
    PreprocessOptions result = {
        .arch = options->codegen.architecture,
        .has_host_code = input->kind == INPUT_CUDA,
        .keeps_pragmas = options->goal == GOAL_PREPROCESSED,
    };
    if (host) {
        result.system_macros = host->system_macros;
        result.appended_text = host->appended;
        for (size_t i = 0; i < host->system_folders.count; i++)
            VEC_PUSH(arena, &result.system_folders, host->system_folders.items[i]);
    }
    if (options->standard)
        result.standard = (unsigned)strtoul(options->standard + strcspn(options->standard, "0123456789"), NULL, 10);
    for (size_t i = 0; i < options->macros.count; i++)
        VEC_PUSH(arena, &result.macros,
                 (MacroOption){options->macros.items[i].text, options->macros.items[i].undefine});
    for (size_t i = 0; i < options->include_folders.count; i++)
        VEC_PUSH(arena, &result.include_folders, options->include_folders.items[i]);
    for (size_t i = 0; i < options->forced_includes.count; i++)
        VEC_PUSH(arena, &result.forced_includes, options->forced_includes.items[i]);
    return result;
}

static ExitCode preprocess(DeviceUnit *unit, const Input *input, const HostFacts *host) {
    Session *session = unit->session;
    uint32_t file = source_open(&unit->compilation, input->path);
    if (file == 0 && errno == EFBIG) {
        diag_limit(&unit->compilation, (Span){0}, "'%s' is larger than the limit of %d MiB for a source file",
                   input->path, MAX_SOURCE_SIZE >> 20);
        return EXIT_PROGRAM;
    }
    if (file == 0)
        return session_fail(session, EXIT_ENVIRONMENT, "cannot read '%s': %s", input->path, strerror(errno));

    PreprocessOptions options = preprocess_options(unit, input, host);
    unit->preprocessed = preprocess_file(&unit->compilation, file, &options);
    stopwatch_lap(&session->watch, "preprocess");

    const Sources *sources = &unit->compilation.sources;
    const char *output = session->options->output;
    for (size_t i = 0; output && i < sources->files.count; i++)
        if (sources->files.items[i]->is_on_disk && file_same(output, sources->files.items[i]->path))
            return session_fail(session, EXIT_ENVIRONMENT, "the output '%s' would overwrite a source file", output);
    return EXIT_OK;
}

static const AstUnit *parse(DeviceUnit *unit, const Input *input) {
    const AstUnit *tree = parser_parse(&unit->compilation, unit->preprocessed, input->kind == INPUT_CUDA);
    stopwatch_lap(&unit->session->watch, "parse");
    return tree;
}

ExitCode device_analyze(DeviceUnit *unit, Session *session, const Input *input, const HostFacts *host) {
    begin(unit, session);
    ExitCode code = preprocess(unit, input, host);
    if (code != EXIT_OK)
        return code;
    const AstUnit *tree = parse(unit, input);
    if (!tree)
        return EXIT_PROGRAM;
    unit->program = sema_check(&unit->compilation, tree);
    stopwatch_lap(&session->watch, "check");
    return unit->program ? EXIT_OK : EXIT_PROGRAM;
}

static ExitCode generate(DeviceUnit *unit, const CodegenOptions *options, CodegenStage stage, Text *out) {
    const char *failure =
        codegen_generate(&unit->compilation, unit->program, options, stage, out, &unit->session->watch);
    if (!failure)
        return EXIT_OK;
    return session_fail(unit->session, EXIT_INTERNAL,
                        "internal error: %s\nThis is a bug in minicu, and not in your program.", failure);
}

ExitCode device_generate(DeviceUnit *unit, const CodegenOptions *options, Text *ptx) {
    return generate(unit, options, CODEGEN_PTX, ptx);
}

void device_release(DeviceUnit *unit) {
    session_record_diagnostics(unit->session, &unit->compilation.diagnostics);
    arena_release(&unit->compilation.arena);
}

ExitCode device_check_limits(Session *session, const Input *input) {
    DeviceUnit unit;
    begin(&unit, session);
    const Diagnostics *diagnostics = &unit.compilation.diagnostics;
    unit.compilation.diagnostics.is_silent = true;
    ExitCode code = preprocess(&unit, input, NULL);
    bool is_past_limit = false;
    for (size_t i = 0; i < diagnostics->list.count; i++)
        is_past_limit |= diagnostics->list.items[i].kind == DIAGNOSTIC_LIMIT;
    arena_release(&unit.compilation.arena);
    if (is_past_limit) { // once more, aloud
        begin(&unit, session);
        preprocess(&unit, input, NULL);
        device_release(&unit);
    }
    return is_past_limit ? EXIT_PROGRAM : code;
}

/* The goals that come before sema. */
static ExitCode print_syntax(DeviceUnit *unit, Session *session, const Input *input, Text *out) {
    Compilation *c = &unit->compilation;
    Goal goal = session->options->goal;
    begin(unit, session);
    ExitCode code = preprocess(unit, input, NULL);
    if (code != EXIT_OK)
        return code;

    if (goal == GOAL_PREPROCESSED || goal == GOAL_TOKENS) {
        (goal == GOAL_TOKENS ? preprocess_print_tokens : preprocess_print_text)(c, unit->preprocessed, out);
        return status_of(unit);
    }
    const AstUnit *tree = parse(unit, input);
    if (status_of(unit) == EXIT_OK)
        (goal == GOAL_AST ? parser_print_ast : parser_print_ast_dot)(c, tree, out);
    return status_of(unit);
}

/* Whether the file has a kernel template, and a launch or a `main`. */
static bool host_may_instantiate(Session *session, const Input *input) {
    DeviceUnit unit;
    begin(&unit, session);
    unit.compilation.diagnostics.is_silent = true;
    uint32_t file = source_open(&unit.compilation, input->path);
    PreprocessOptions options = preprocess_options(&unit, input, NULL);
    TokenVec tokens = file ? preprocess_file(&unit.compilation, file, &options)->tokens : (TokenVec){0};
    bool in_template = false, has_kernel_template = false, has_host_code = false;
    for (size_t i = 0; i + 1 < tokens.count; i++) {
        TokenKind kind = tokens.items[i].kind, next = tokens.items[i + 1].kind;
        in_template = (in_template || kind == TOKEN_TEMPLATE) && kind != TOKEN_LBRACE && kind != TOKEN_SEMICOLON;
        has_kernel_template |= in_template && kind == TOKEN_GLOBAL;
        has_host_code |= (kind == TOKEN_SHL && next == TOKEN_LESS) ||
                         (kind == TOKEN_NAME && strcmp(tokens.items[i].text, "main") == 0);
    }
    arena_release(&unit.compilation.arena);
    return has_kernel_template && has_host_code;
}

static ExitCode make_goal(DeviceUnit *unit, Session *session, const Input *input, HostQuery *ask_host, Text *out) {
    Goal goal = session->options->goal;
    if (goal <= GOAL_AST_DOT)
        return print_syntax(unit, session, input, out);

    HostFacts facts = {0};
    bool needs_host = input->kind == INPUT_CUDA && host_may_instantiate(session, input);
    begin(unit, session);
    ExitCode code = needs_host ? ask_host(session, input, &facts) : EXIT_OK;
    if (code == EXIT_OK)
        code = device_analyze(unit, session, input, &facts);
    if (code != EXIT_OK || goal == GOAL_NOTHING)
        return code;
    if (goal == GOAL_TYPED) {
        sema_print(&unit->compilation, unit->program, out);
        return EXIT_OK;
    }
    CodegenStage stage = goal == GOAL_LLVM ? CODEGEN_LLVM : goal == GOAL_PTX ? CODEGEN_PTX : CODEGEN_LLVM_OPTIMIZED;
    return generate(unit, &session->options->codegen, stage, out);
}

ExitCode device_build(Session *session, HostQuery *ask_host) {
    const Options *options = session->options;
    ExitCode worst = EXIT_OK;
    for (size_t i = 0; i < options->inputs.count; i++) {
        const Input *input = &options->inputs.items[i];
        DeviceUnit unit;
        Text out = {.arena = &unit.compilation.arena};
        ExitCode code = make_goal(&unit, session, input, ask_host, &out);
        if (code == EXIT_OK && options->goal != GOAL_NOTHING) {
            const char *path =
                options->output ? options->output : options_default_output(session->arena, input, ".ptx");
            code = session_write(session, path, &out);
            stopwatch_lap(&session->watch, "write");
        }
        device_release(&unit);
        worst = code > worst ? code : worst;
    }
    return worst;
}
