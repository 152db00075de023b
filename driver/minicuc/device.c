/* The compiler's stages in order. Each takes what the one before it made:
 *
 *     source text --preprocess--> tokens --parse--> syntax tree --check--> typed tree --generate--> PTX
 *
 * A stage reports the user's mistakes as it meets them and goes on, so that one run shows many. Code is generated only
 * for a program that has none. */
#include "driver/minicuc/device.h"

#include "course/levels/level.h"
#include "driver/minicuc/fatbin.h"
#include "driver/minicuc/installation.h"
#include "driver/minicuc/ir.h"
#include "driver/minicuc/preview.h"
#include "driver/minicuc/view/view.h"
#include "parser/parser.h"
#include "sema/sema.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>

static ExitCode status_of(const DeviceUnit *unit) {
    return diag_error_count(&unit->compilation) > 0 ? EXIT_PROGRAM : EXIT_OK;
}

/* --level: a program with no mistake may still use more of the language than a course has reached. */
static ExitCode hold_to_level(DeviceUnit *unit) {
    unsigned level = unit->session->options->level;
    if (level > 0 && status_of(unit) == EXIT_OK)
        level_check(&unit->compilation, level, (LevelInput){unit->preprocessed, unit->tree, unit->program});
    return status_of(unit);
}

/* 17 for "c++17"; 0, the default, for NULL. */
static unsigned standard_year(const char *standard) {
    if (!standard)
        return 0;
    const char *digits = standard + strcspn(standard, "0123456789");
    return (unsigned)strtoul(digits, NULL, 10);
}

void device_begin(DeviceUnit *unit, Session *session, const Input *input) {
    const Options *options = session->options;
    *unit = (DeviceUnit){.session = session, .input = input};
    unit->compilation.arch = options->codegen.architecture;
    unit->compilation.has_unsigned_char = options->has_unsigned_char;
    unit->compilation.is_cxx20 = standard_year(options->standard) >= 20;
    unit->compilation.is_device_by_default = options->is_device_by_default;
    unit->compilation.may_name_kernels = options->name_expressions.count > 0;

    Diagnostics *diagnostics = &unit->compilation.diagnostics;
    diagnostics->is_silent = session->is_silent;
    diagnostics->no_warnings = options->no_warnings;
    diagnostics->warnings_are_errors = options->warnings_are_errors;
    memcpy(diagnostics->is_disabled, options->warning_off, sizeof diagnostics->is_disabled);
}

void device_release(DeviceUnit *unit) {
    if (!unit->compilation.diagnostics.is_silent)
        session_record_diagnostics(unit->session, &unit->compilation.diagnostics);
    arena_release(&unit->compilation.arena); // tokens, trees and types all go at once
}

/* ---- Stage 1: text to tokens, with each #include read and each macro expanded ---- */

static PreprocessOptions preprocess_options(DeviceUnit *unit) {
    const Options *options = unit->session->options;
    Arena *arena = &unit->compilation.arena;
    PreprocessOptions result = {
        .library_folder = arena_printf(arena, "%s" LIBRARY_FOLDER, installation_headers(arena)),
        .arch = options->codegen.architecture,
        .standard = standard_year(options->standard),
        .has_host_code = unit->input->kind == INPUT_CUDA,
        .keeps_pragmas = options->goal == GOAL_PREPROCESSED,
        .system_macros = unit->host.system_macros,
        .appended_text = unit->host.appended,
    };
    for (size_t i = 0; i < options->macros.count; i++) {
        MacroFlag flag = options->macros.items[i];
        VEC_PUSH(arena, &result.macros, (MacroOption){flag.text, flag.undefine});
    }
    VEC_APPEND(arena, &result.include_folders, &options->include_folders);
    VEC_APPEND(arena, &result.forced_includes, &options->forced_includes);
    VEC_APPEND(arena, &result.system_folders, &unit->host.system_folders);
    return result;
}

ExitCode device_refuse_input(DeviceUnit *unit, int cause) {
    const char *path = unit->input->path;
    if (cause != EFBIG)
        return session_fail(unit->session, EXIT_ENVIRONMENT, "cannot read '%s': %s", path, strerror(cause));
    diag_limit(&unit->compilation, (Span){0}, "'%s' is larger than the limit of %d MiB for a source file", path,
               MAX_SOURCE_SIZE >> 20);
    return EXIT_PROGRAM;
}

/* Only the preprocessor knows which headers a file reads, so this cannot be checked with the flags. */
static ExitCode protect_sources(DeviceUnit *unit) {
    const char *output = unit->session->options->output;
    const Sources *sources = &unit->compilation.sources;
    for (size_t i = 0; output && i < sources->files.count; i++) {
        const SourceFile *file = sources->files.items[i];
        if (file->is_on_disk && file_same(output, file->path))
            return session_fail(unit->session, EXIT_ENVIRONMENT, "the output '%s' would overwrite a source file",
                                output);
    }
    return EXIT_OK;
}

ExitCode device_preprocess(DeviceUnit *unit) {
    uint32_t file = source_open(&unit->compilation, unit->input->path);
    if (file == 0)
        return device_refuse_input(unit, errno);

    PreprocessOptions options = preprocess_options(unit);
    unit->preprocessed = preprocess_file(&unit->compilation, file, &options);
    stopwatch_lap(&unit->session->watch, "preprocess");
    return protect_sources(unit);
}

/* ---- Stage 2: tokens to a syntax tree, which records how the program was written ---- */

static ExitCode parse(DeviceUnit *unit) {
    ExitCode code = device_preprocess(unit);
    if (code != EXIT_OK)
        return code;

    bool has_host_code = unit->input->kind == INPUT_CUDA;
    unit->tree = parser_parse_tracing(&unit->compilation, unit->preprocessed, has_host_code, unit->trace);
    stopwatch_lap(&unit->session->watch, "parse");
    return unit->tree ? EXIT_OK : EXIT_PROGRAM;
}

/* ---- Stage 3: semantic analysis, whose typed tree records what the program means ---- */

static ExitCode check(DeviceUnit *unit) {
    ExitCode code = parse(unit);
    if (code != EXIT_OK)
        return code;

    unit->program = sema_check(&unit->compilation, unit->tree);
    stopwatch_lap(&unit->session->watch, "check");
    if (!unit->program && unit->compilation.is_cxx20)
        diag_note(&unit->compilation, (Span){0},
                  "device code is C++17 with designators; the rest of C++20 is not supported");
    return unit->program ? hold_to_level(unit) : EXIT_PROGRAM;
}

ExitCode device_analyze(DeviceUnit *unit, Session *session, const Input *input, const HostFacts *host) {
    device_begin(unit, session, input);
    if (host) {
        unit->host = *host;
        unit->compilation.has_unsigned_char = host->has_unsigned_char;
        unit->compilation.knows_host_library = host->knows_host_library;
        unit->compilation.relocatable_id = host->relocatable_id;
    }
    return check(unit);
}

/* ---- Stage 4: the typed tree to LLVM's IR, through the optimiser, to PTX ---- */

ExitCode device_judge(DeviceUnit *unit, const char *failure) {
    if (!failure)
        return status_of(unit);
    return session_fail(unit->session, EXIT_INTERNAL,
                        "internal error: %s\nThis is a bug in minicu, and not in your program.", failure);
}

/* Sema has refused every wrong program by now, so a failure here is ours. */
static ExitCode generate(DeviceUnit *unit, const CodegenOptions *options, CodegenOutput *output) {
    const char *failure = codegen_generate(&unit->compilation, unit->program, options, output, &unit->session->watch);
    return device_judge(unit, failure);
}

ExitCode device_generate(DeviceUnit *unit, const CodegenOptions *options, CodegenStage stage, Text *out) {
    return generate(unit, options, &(CodegenOutput){.stage = stage, .text = out});
}

/* ---- Goals: each runs the stages that it needs, and prints what the last one made ---- */

typedef void TokenPrinter(Compilation *c, const Preprocessed *preprocessed, Text *out);
typedef void TreePrinter(Compilation *c, const AstUnit *tree, Text *out);
typedef void ProgramPrinter(Compilation *c, const Program *program, Text *out);

static ExitCode make_tokens(DeviceUnit *unit, TokenPrinter *print, Text *out) {
    ExitCode code = device_preprocess(unit);
    if (code != EXIT_OK)
        return code;
    if (unit->session->options->goal != GOAL_PREPROCESSED) // -E, like any preprocessor, takes what is not C
        preprocess_check_tokens(&unit->compilation, unit->preprocessed, unit->input->kind == INPUT_CUDA);
    print(&unit->compilation, unit->preprocessed, out);
    return hold_to_level(unit);
}

/* The steps that led to a syntax error are the ones most worth seeing, so they go to stdout even then. */
static ExitCode make_trace(DeviceUnit *unit, Text *out) {
    unit->trace = out;
    ExitCode code = parse(unit);
    if (code == EXIT_OK)
        code = hold_to_level(unit);
    if (code == EXIT_PROGRAM && strcmp(unit->session->options->output, "-") == 0)
        session_write(unit->session, "-", out);
    return code;
}

static ExitCode make_tree(DeviceUnit *unit, TreePrinter *print, Text *out) {
    ExitCode code = parse(unit);
    if (code == EXIT_OK)
        code = hold_to_level(unit); // or the parser has recovered from a mistake, and left a tree with holes
    if (code == EXIT_OK)
        print(&unit->compilation, unit->tree, out);
    return code;
}

/* A kernel template has no code until something instantiates it, and in a .cu file that is usually a launch in host
 * code. Only the host's compiler can say which instances those are. */
static ExitCode check_with_host(DeviceUnit *unit, HostQuery *ask_host) {
    bool needs_host = unit->input->kind == INPUT_CUDA && preview_host_may_instantiate(unit->session, unit->input);
    if (needs_host) {
        ExitCode code = ask_host(unit->session, unit->input, &unit->host);
        if (code != EXIT_OK)
            return code;
    }
    return check(unit);
}

static ExitCode make_typed_tree(DeviceUnit *unit, HostQuery *ask_host, ProgramPrinter *print, Text *out) {
    ExitCode code = check_with_host(unit, ask_host);
    if (code == EXIT_OK)
        print(&unit->compilation, unit->program, out);
    return code;
}

static ExitCode run_all_stages(DeviceUnit *unit, HostQuery *ask_host, CodegenOutput output) {
    if (unit->input->kind == INPUT_IR)
        return ir_generate(unit, &output);
    ExitCode code = check_with_host(unit, ask_host);
    if (code != EXIT_OK)
        return code;
    return generate(unit, &unit->session->options->codegen, &output);
}

static ExitCode make_code(DeviceUnit *unit, HostQuery *ask_host, CodegenStage stage, Text *out) {
    return run_all_stages(unit, ask_host, (CodegenOutput){.stage = stage, .text = out});
}

static ExitCode make_nothing(DeviceUnit *unit, HostQuery *ask_host, Text *out) {
    if (unit->input->kind == INPUT_IR)
        return make_code(unit, ask_host, CODEGEN_BITCODE, out);
    return check_with_host(unit, ask_host);
}

/* The graph has the shape of the source, unless the flags ask for some passes. */
static ExitCode make_graph(DeviceUnit *unit, HostQuery *ask_host, Text *out) {
    const Options *options = unit->session->options;
    bool wants_passes = options->optimization_given || options->codegen.passes;
    Text unused = {.arena = out->arena};
    ListingVec listings = {0};
    CodegenOutput output = {wants_passes ? CODEGEN_LLVM_OPTIMIZED : CODEGEN_LLVM, &unused, &listings};
    ExitCode code = run_all_stages(unit, ask_host, output);
    if (code == EXIT_OK)
        view_draw_cfg(&listings.items[listings.count - 1], out);
    return code;
}

static ExitCode make_page(DeviceUnit *unit, HostQuery *ask_host, Text *out) {
    Text ptx = {.arena = out->arena};
    ListingVec listings = {0};
    ExitCode code = run_all_stages(unit, ask_host, (CodegenOutput){CODEGEN_PTX, &ptx, &listings});
    if (code == EXIT_OK)
        view_write_page(unit, &listings, text_string(&ptx), out);
    return code;
}

static ExitCode make_fatbin(DeviceUnit *unit, HostQuery *ask_host, Text *out) {
    if (unit->compilation.may_name_kernels)
        unit->host.appended =
            fatbin_spell_name_expressions(unit->session->arena, &unit->session->options->name_expressions);
    ExitCode code = check_with_host(unit, ask_host);
    if (code != EXIT_OK)
        return code;
    return fatbin_generate(unit, out);
}

static ExitCode make_goal(DeviceUnit *unit, HostQuery *ask_host, Text *out) {
    switch (unit->session->options->goal) {
    case GOAL_PREPROCESSED: return make_tokens(unit, preprocess_print_text, out);
    case GOAL_TOKENS: return make_tokens(unit, preprocess_print_tokens, out);
    case GOAL_TOKENS_JSON: return make_tokens(unit, preprocess_print_tokens_json, out);
    case GOAL_PARSE_TRACE: return make_trace(unit, out);
    case GOAL_AST: return make_tree(unit, parser_print_ast, out);
    case GOAL_AST_DOT: return make_tree(unit, parser_print_ast_dot, out);
    case GOAL_AST_JSON: return make_tree(unit, parser_print_ast_json, out);
    case GOAL_NOTHING: return make_nothing(unit, ask_host, out);
    case GOAL_SYMBOLS: return make_typed_tree(unit, ask_host, sema_print_symbols, out);
    case GOAL_TYPED: return make_typed_tree(unit, ask_host, sema_print, out);
    case GOAL_HTML: return make_page(unit, ask_host, out);
    case GOAL_CFG_DOT: return make_graph(unit, ask_host, out);
    case GOAL_LLVM: return make_code(unit, ask_host, CODEGEN_LLVM, out);
    case GOAL_LLVM_OPTIMIZED: return make_code(unit, ask_host, CODEGEN_LLVM_OPTIMIZED, out);
    case GOAL_PTX: return make_code(unit, ask_host, CODEGEN_PTX, out);
    case GOAL_CUBIN:
    case GOAL_FATBIN: return make_fatbin(unit, ask_host, out);
    case GOAL_HELP:
    case GOAL_VERSION:
    case GOAL_TOOLKIT:
    case GOAL_ENVIRONMENT:
    case GOAL_CLANGD:
    case GOAL_VIRTUAL_ARCHITECTURES:
    case GOAL_REAL_ARCHITECTURES:
    case GOAL_PASSES:
    case GOAL_OBJECT:
    case GOAL_DEPENDENCIES:
    case GOAL_DEVICE_LINK:
    case GOAL_ARCHIVE:
    case GOAL_PROGRAM: break; // not made from device code alone
    }
    UNREACHABLE();
}

static const char *extension_of(Goal goal) {
    if (goal == GOAL_CUBIN)
        return ".cubin";
    if (goal == GOAL_FATBIN)
        return ".fatbin";
    return ".ptx";
}

static ExitCode write_output(Session *session, const Input *input, const Text *out) {
    const Options *options = session->options;
    const char *path = options_output_for(session->arena, options, input, extension_of(options->goal));
    ExitCode code = session_write(session, path, out);
    stopwatch_lap(&session->watch, "write");
    return code;
}

/* The output is gathered in memory, so that a compilation that fails leaves no half of a file. */
static ExitCode build_input(Session *session, const Input *input, HostQuery *ask_host) {
    DeviceUnit unit;
    device_begin(&unit, session, input);
    Text out = {.arena = &unit.compilation.arena};
    ExitCode code = make_goal(&unit, ask_host, &out);
    if (code == EXIT_OK && session->options->goal != GOAL_NOTHING)
        code = write_output(session, input, &out);
    device_release(&unit);
    return code;
}

ExitCode device_build(Session *session, HostQuery *ask_host) {
    const Options *options = session->options;
    ExitCode worst = EXIT_OK;
    for (size_t i = 0; i < options->inputs.count; i++) {
        ExitCode code = build_input(session, &options->inputs.items[i], ask_host);
        if (code > worst)
            worst = code;
    }
    return worst;
}
