/* What each flag does to the options. Those that take more than a few lines are in options/. */
#include "driver/minicuc/options.h"

#include "course/levels/level.h"
#include "driver/minicuc/installation.h"
#include "driver/minicuc/options/reader.h"
#include "support/file.h"

#include <errno.h>

enum { MAX_OPTIONS_FILE_SIZE = 16 << 20, MAX_OPTIONS_FILE_DEPTH = 16 };

static void say(Reader *r, Severity severity, const char *message) {
    Text text = {.arena = r->arena};
    excerpt_heading(&text, excerpt_wants_color(stderr), "minicuc", 0, 0, severity, message);
    fputs(text_string(&text), stderr);
}

void reader_warn(Reader *r, const char *message) {
    say(r, SEVERITY_WARNING, message);
}

bool reader_refuse(Reader *r, const char *format, ...) {
    va_list args;
    va_start(args, format);
    say(r, SEVERITY_ERROR, arena_vprintf(r->arena, format, args));
    va_end(args);
    return false;
}

static bool set_goal(Reader *r, const Flag *flag, Goal goal) {
    const char *name = flag->value ? arena_printf(r->arena, "%s=%s", flag->name, flag->value) : flag->name;
    // Makefiles add -c to everything, and any goal that stops earlier wins over it.
    if (r->goal_flag && goal == GOAL_OBJECT)
        return true;
    if (r->goal_flag && r->options->goal != goal && r->options->goal != GOAL_OBJECT)
        return reader_refuse(r, "'%s' and '%s' ask for different outputs", r->goal_flag, name);
    r->goal_flag = name;
    r->options->goal = goal;
    return true;
}

static bool set_stage(Reader *r, const Flag *flag) {
    static const struct {
        const char *name;
        Goal goal;
    } stages[] = {
        {"tokens", GOAL_TOKENS},
        {"tokens-json", GOAL_TOKENS_JSON},
        {"parse-trace", GOAL_PARSE_TRACE},
        {"ast", GOAL_AST},
        {"ast-dot", GOAL_AST_DOT},
        {"ast-json", GOAL_AST_JSON},
        {"symbols", GOAL_SYMBOLS},
        {"typed", GOAL_TYPED},
        {"llvm", GOAL_LLVM},
        {"llvm-opt", GOAL_LLVM_OPTIMIZED},
        {"cfg-dot", GOAL_CFG_DOT},
        {"ptx", GOAL_PTX},
        {"html", GOAL_HTML},
    };
    r->prints = true;
    Text names = {.arena = r->arena};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (equal(flag->value, stages[i].name))
            return set_goal(r, flag, stages[i].goal);
        text_printf(&names, "%s%s", i > 0 ? ", " : "", stages[i].name);
    }
    return reader_refuse(r, "unknown stage '%s' for --emit; choose one of %s", flag->value, text_string(&names));
}

static bool set_level(Reader *r, const Flag *flag) {
    int level = flag->value[0] - '0';
    if (strlen(flag->value) != 1 || level < 1 || level > LAST_LEVEL)
        return reader_refuse(r, "unknown level '%s'; the course has 1 to %d", flag->value, LAST_LEVEL);
    r->options->level = (unsigned)level;
    return true;
}

static bool set_optimization(Reader *r, const Flag *flag) {
    if (strlen(flag->value) != 1 || !strchr("0123", flag->value[0]))
        return reader_refuse(r, "unknown optimisation level '-O%s'; choose -O0, -O1, -O2 or -O3", flag->value);
    r->options->codegen.optimization = (unsigned)(flag->value[0] - '0');
    r->options->optimization_given = true;
    return true;
}

/* Sets `*setting` to whether the flag's value is `meaning`. */
static bool set_boolean(Reader *r, const Flag *flag, const char *meaning, bool *setting) {
    if (!equal(flag->value, "true") && !equal(flag->value, "false"))
        return reader_refuse(r, "'%s' takes true or false, and not '%s'", flag->name, flag->value);
    *setting = equal(flag->value, meaning);
    return true;
}

static bool set_choice(Reader *r, const Flag *flag, Choice *choice) {
    bool is_true = false;
    if (!set_boolean(r, flag, "true", &is_true))
        return false;
    *choice = is_true ? CHOICE_TRUE : CHOICE_FALSE;
    return true;
}

static bool set_standard(Reader *r, const Flag *flag) {
    static const char *const years[] = {"98", "03", "0x", "11", "1y", "14", "1z", "17", "2a", "20", "2b", "23"};
    for (size_t i = 0; i < COUNT_OF(years); i++) {
        if (equal(flag->value, arena_printf(r->arena, "c++%s", years[i])) ||
            equal(flag->value, arena_printf(r->arena, "gnu++%s", years[i]))) {
            r->options->standard = flag->value;
            return true;
        }
    }
    return reader_refuse(r, "unknown standard '%s'; expected one such as c++17", flag->value);
}

static bool set_language(Reader *r, const Flag *flag) {
    r->all_are_cuda = equal(flag->value, "cu") || equal(flag->value, "cuda");
    if (r->all_are_cuda || equal(flag->value, "c") || equal(flag->value, "c++"))
        return true;
    return reader_refuse(r, "unknown language '%s' for -x; choose cu, c or c++", flag->value);
}

static bool set_default_stream(Reader *r, const Flag *flag) {
    r->has_stream_per_thread = equal(flag->value, "per-thread");
    if (r->has_stream_per_thread || equal(flag->value, "legacy") || equal(flag->value, "null"))
        return true;
    return reader_refuse(r, "'%s' takes legacy or per-thread, and not '%s'", flag->name, flag->value);
}

static void add_each(Reader *r, Words *words, const char *prefix, Words added) {
    for (size_t i = 0; i < added.count; i++)
        VEC_PUSH(r->arena, words, arena_printf(r->arena, "%s%s", prefix, added.items[i]));
}

static void add_macros(Reader *r, const Flag *flag) {
    Words macros = list_of_macros(r->arena, flag->value);
    for (size_t i = 0; i < macros.count; i++)
        VEC_PUSH(r->arena, &r->options->macros, (MacroFlag){macros.items[i], flag->kind == FLAG_UNDEFINE});
}

static void add_include_folders(Reader *r, const Flag *flag) {
    Words folders = list_of_paths(r->arena, flag->value);
    for (size_t i = 0; i < folders.count; i++)
        host_flags_add_include_folder(r, folders.items[i]);
}

static void add_dependency_flag(Reader *r, const Flag *flag) {
    VEC_PUSH(r->arena, &r->options->dependency_flags, flag->usual_name);
    if (flag->value)
        VEC_PUSH(r->arena, &r->options->dependency_flags, flag->value);
}

static bool read_words(Reader *r, int count, char **words);

static bool read_options_file(Reader *r, const char *path) {
    if (r->file_depth == MAX_OPTIONS_FILE_DEPTH)
        return reader_refuse(r, "'%s' is past the limit of %d nested files of options", path, MAX_OPTIONS_FILE_DEPTH);
    size_t size;
    const char *text = file_read(r->arena, path, MAX_OPTIONS_FILE_SIZE, &size);
    if (!text)
        return reader_refuse(r, "cannot read '%s': %s", path, strerror(errno));

    Words words = list_of_arguments(r->arena, text);
    r->file_depth++;
    bool is_read = read_words(r, (int)words.count, (char **)words.items);
    r->file_depth--;
    return is_read;
}

static bool read_options_files(Reader *r, const Flag *flag) {
    Words paths = list_of_paths(r->arena, flag->value);
    for (size_t i = 0; i < paths.count; i++)
        if (!read_options_file(r, paths.items[i]))
            return false;
    return true;
}

static bool apply(Reader *r, const Flag *flag) {
    Arena *arena = r->arena;
    Options *options = r->options;
    CodegenOptions *codegen = &options->codegen;
    const char *value = flag->value;
    switch (flag->kind) {
    case FLAG_HELP: options->goal = GOAL_HELP; break;
    case FLAG_VERSION: options->goal = GOAL_VERSION; break;
    case FLAG_TOOLKIT: options->goal = GOAL_TOOLKIT; break;
    case FLAG_ENVIRONMENT: options->goal = GOAL_ENVIRONMENT; break;
    case FLAG_CLANGD: options->goal = GOAL_CLANGD; break;
    case FLAG_LIST_ARCHITECTURES:
        options->goal =
            equal(flag->usual_name, "--list-gpu-arch") ? GOAL_VIRTUAL_ARCHITECTURES : GOAL_REAL_ARCHITECTURES;
        break;
    case FLAG_LIST_PASSES: r->lists_passes = true; break;
    case FLAG_OUTPUT: options->output = value; break;
    case FLAG_OUTPUT_FOLDER: options->output_folder = value; break;
    case FLAG_EMIT: return set_stage(r, flag);
    case FLAG_PREPROCESS: r->prints = true; return set_goal(r, flag, GOAL_PREPROCESSED);
    case FLAG_SYNTAX_ONLY: return set_goal(r, flag, GOAL_NOTHING);
    case FLAG_PTX: return set_goal(r, flag, GOAL_PTX);
    case FLAG_FATBIN: return set_goal(r, flag, equal(flag->usual_name, "-cubin") ? GOAL_CUBIN : GOAL_FATBIN);
    case FLAG_LIST_DEPENDENCIES: add_dependency_flag(r, flag); return set_goal(r, flag, GOAL_DEPENDENCIES);
    case FLAG_COMPILE: return set_goal(r, flag, GOAL_OBJECT);
    case FLAG_COMPILE_RELOCATABLE: options->is_relocatable = true; return set_goal(r, flag, GOAL_OBJECT);
    case FLAG_DEVICE_LINK: return set_goal(r, flag, GOAL_DEVICE_LINK);
    case FLAG_ARCHIVE: return set_goal(r, flag, GOAL_ARCHIVE);
    case FLAG_SHARED: options->is_shared = true; break;
    case FLAG_RUN: options->run = true; break;
    case FLAG_RUN_ARGUMENTS: add_each(r, &options->run_arguments, "", list_of_flags(arena, value)); break;
    case FLAG_DIAGNOSTICS_JSON: options->diagnostics_json = value; break;
    case FLAG_UNSUPPORTED: return reader_refuse(r, "nvcc's '%s' is not supported", flag->name);

    case FLAG_OPTIONS_FILE: return read_options_files(r, flag);
    case FLAG_LANGUAGE: return set_language(r, flag);
    case FLAG_DEFINE:
    case FLAG_UNDEFINE: add_macros(r, flag); break;
    case FLAG_INCLUDE_FOLDER: add_include_folders(r, flag); break;
    case FLAG_FORCED_INCLUDE: add_each(r, &options->forced_includes, "", list_of_paths(arena, value)); break;
    case FLAG_STANDARD: return set_standard(r, flag);

    case FLAG_ARCHITECTURE: return target_add_architecture(r, value, true);
    case FLAG_GENERATE_CODE: return target_add_generated_code(r, flag);
    case FLAG_OPTIMIZE: return set_optimization(r, flag);
    case FLAG_CHECKS: codegen->checks = true; break;
    case FLAG_PASSES: codegen->passes = value; break;
    case FLAG_PRINT_AFTER: codegen->print_after = value; break;
    case FLAG_REMARKS: codegen->remarks = true; break;
    case FLAG_LEVEL: return set_level(r, flag);
    case FLAG_FAST_MATH: codegen->fast_functions = true; break;
    case FLAG_FUSE: return set_boolean(r, flag, "false", &codegen->separate_multiply_add);
    case FLAG_FLUSH: return set_choice(r, flag, &r->flushes);
    case FLAG_PRECISE_DIVISION: return set_choice(r, flag, &r->divides_precisely);
    case FLAG_PRECISE_SQRT: return set_choice(r, flag, &r->roots_precisely);
    case FLAG_RELOCATABLE: return set_boolean(r, flag, "true", &options->is_relocatable);
    case FLAG_MAX_REGISTERS: return target_limit_registers(r, value);
    case FLAG_ASSEMBLER_WORDS: return target_read_assembler_flags(r, value);
    case FLAG_DEFAULT_STREAM: return set_default_stream(r, flag);
    case FLAG_EXTENDED_LAMBDA: r->has_extended_lambdas = true; break;
    case FLAG_RELAXED_CONSTEXPR: r->has_relaxed_constexpr = true; break;
    case FLAG_DEVICE_BY_DEFAULT: options->is_device_by_default = true; break;
    case FLAG_NAME_EXPRESSION: VEC_PUSH(arena, &options->name_expressions, value); break;
    case FLAG_MACHINE: return equal(value, "64") || reader_refuse(r, "'%s %s' is not supported", flag->name, value);

    case FLAG_NO_WARNINGS: options->no_warnings = true; break;
    case FLAG_WARNINGS_ARE_ERRORS: options->warnings_are_errors |= !value || strstr(value, "all-warnings"); break;
    case FLAG_WARNING: host_flags_add_warning(r, value); break;
    case FLAG_TIME_REPORT: options->time_report = true; break;
    case FLAG_VERBOSE: options->verbose = true; break;

    case FLAG_HOST_COMPILER: options->host_compiler = value; break;
    case FLAG_ARCHIVER: options->archiver = value; break;
    case FLAG_FORWARD_UNKNOWN: r->forwards_unknown_flags = true; break;
    case FLAG_HOST_DEBUG: options->host_debug = true; break;
    case FLAG_HOST_WORDS: add_each(r, &options->host_flags, "", list_of_flags(arena, value)); break;
    case FLAG_HOST: VEC_PUSH(arena, &options->host_flags, flag->usual_name); break;
    case FLAG_LIBRARY: host_flags_add_libraries(r, value); break;
    case FLAG_LIBRARY_FOLDER: add_each(r, &options->link_flags, "-L", list_of_paths(arena, value)); break;
    case FLAG_LINKER_WORDS: add_each(r, &options->link_flags, "-Wl,", list_of_flags(arena, value)); break;
    case FLAG_DEPENDENCIES: add_dependency_flag(r, flag); break;
    case FLAG_DEPENDENCY_FILE: options->dependency_file = value; break;
    case FLAG_IGNORED: break;
    }
    return true;
}

static bool read_flag(Reader *r, int count, char **words, int *index) {
    Flag flag;
    switch (flags_read(count, words, index, &flag)) {
    case FLAG_READ: return apply(r, &flag);
    case FLAG_LACKS_VALUE: return reader_refuse(r, "'%s' needs a value", flag.name);
    case FLAG_HAS_STRAY_VALUE:
    case FLAG_UNKNOWN: VEC_PUSH(r->arena, &r->unknown_flags, words[*index]); return true;
    }
    UNREACHABLE();
}

static bool read_words(Reader *r, int count, char **words) {
    bool flags_ended = false;
    for (int i = 0; i < count && goal_takes_input(r->options->goal); i++) {
        if (flags_ended || words[i][0] != '-')
            VEC_PUSH(r->arena, &r->paths, words[i]);
        else if (equal(words[i], "--"))
            flags_ended = true;
        else if (!read_flag(r, count, words, &i))
            return false;
    }
    return true;
}

static bool refuse_unknown_flag(Reader *r, const char *word) {
    Flag flag;
    if (flags_read(1, (char **)&word, &(int){0}, &flag) == FLAG_HAS_STRAY_VALUE)
        return reader_refuse(r, "'%s' takes no value such as '%s'", flag.name, flag.value);
    const char *meant = flags_suggest(word);
    if (meant)
        return reader_refuse(r, "unknown flag '%s'; did you mean '%s'?", word, meant);
    return reader_refuse(r, "unknown flag '%s'; see 'minicuc --help'", word);
}

static bool finish(Reader *r) {
    if (r->unknown_flags.count > 0 && !r->forwards_unknown_flags)
        return refuse_unknown_flag(r, r->unknown_flags.items[0]);
    VEC_APPEND(r->arena, &r->options->host_flags, &r->unknown_flags);
    if (!host_flags_share(r))
        return false;
    target_finish(r);
    const char *problem = codegen_check_passes(r->arena, &r->options->codegen);
    if (problem)
        return reader_refuse(r, "%s", problem);
    if (r->lists_passes) {
        r->options->goal = GOAL_PASSES;
        return true;
    }
    if (r->options->poses_as_nvcc && r->options->verbose) // before any complaint, as CMake asks with no real input
        installation_print_settings(r->arena, r->options->codegen.architecture);
    return files_settle(r);
}

bool options_parse(Arena *arena, int argc, char **argv, Options *options) {
    const char *command = argc > 0 ? argv[0] : "";
    *options = (Options){
        .goal = GOAL_PROGRAM,
        .poses_as_nvcc = equal(command, "nvcc") || file_has_extension(command, "/nvcc"),
        .archiver = "ar",
        .codegen = {.optimization = CODEGEN_DEFAULT_OPTIMIZATION},
    };
    Reader reader = {.arena = arena, .options = options};
    if (!read_words(&reader, argc - 1, argv + 1))
        return false;
    return !goal_takes_input(options->goal) || finish(&reader);
}
