/* What each flag does to the options, and the checks on the command line as a whole. */
#include "driver/minicuc/options.h"

#include "driver/minicuc/architecture.h"
#include "driver/minicuc/flags.h"
#include "support/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Reader {
    Arena *arena;
    Options *options;
    Words paths;
    const char *goal_flag; // the flag that chose `options->goal`, or NULL
    bool prints;           // -E or --emit: the default output is stdout
    bool all_are_cuda;     // -x cu
    unsigned architecture; // the oldest one named so far, or 0
    const char *too_old;   // the name of one that is no longer supported
} Reader;

static void say(Reader *r, Severity severity, const char *message) {
    Text text = {.arena = r->arena};
    excerpt_heading(&text, excerpt_wants_color(stderr), "minicuc", 0, 0, severity, message);
    fputs(text_string(&text), stderr);
}

PRINTF_LIKE(2, 3) static bool refuse(Reader *r, const char *format, ...) {
    va_list args;
    va_start(args, format);
    say(r, SEVERITY_ERROR, arena_vprintf(r->arena, format, args));
    va_end(args);
    return false;
}

static bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static bool set_goal(Reader *r, const Flag *flag, Goal goal) {
    const char *name = flag->value ? arena_printf(r->arena, "%s=%s", flag->name, flag->value) : flag->name;
    // Makefiles add -c to everything, and any goal that stops earlier wins over it.
    if (r->goal_flag && goal == GOAL_OBJECT)
        return true;
    if (r->goal_flag && r->options->goal != goal && r->options->goal != GOAL_OBJECT)
        return refuse(r, "'%s' and '%s' ask for different outputs", r->goal_flag, name);
    r->goal_flag = name;
    r->options->goal = goal;
    return true;
}

static bool set_stage(Reader *r, const Flag *flag) {
    static const struct {
        const char *name;
        Goal goal;
    } stages[] = {{"tokens", GOAL_TOKENS}, {"ast", GOAL_AST},   {"ast-dot", GOAL_AST_DOT},
                  {"typed", GOAL_TYPED},   {"llvm", GOAL_LLVM}, {"llvm-opt", GOAL_LLVM_OPTIMIZED},
                  {"ptx", GOAL_PTX}};
    r->prints = true;
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (equal(flag->value, stages[i].name))
            return set_goal(r, flag, stages[i].goal);
    return refuse(r, "unknown stage '%s' for --emit; choose tokens, ast, ast-dot, typed, llvm, llvm-opt or ptx",
                  flag->value);
}

/* PTX for one GPU runs on every later one, so of several that are named, the oldest serves them all. */
static bool add_architecture(Reader *r, const char *name, bool replaces) {
    unsigned number = architecture_parse(name);
    if (equal(name, "native")) {
        number = architecture_of_this_machine(r->arena);
        if (number == 0)
            say(r, SEVERITY_WARNING, "-arch=native found no GPU, so the default, sm_75, is used");
        while (number > CODEGEN_OLDEST_ARCHITECTURE && !codegen_knows_architecture(number))
            number--;
    } else if (number >= 10 && number < CODEGEN_OLDEST_ARCHITECTURE) {
        r->too_old = arena_printf(r->arena, "sm_%u", number);
    } else if (!codegen_knows_architecture(number) && !equal(name, "all") && !equal(name, "all-major")) {
        return refuse(r, "unknown GPU architecture '%s'; expected one such as sm_75, sm_86 or sm_90, or native", name);
    }
    if (codegen_knows_architecture(number) && (replaces || r->architecture == 0 || number < r->architecture))
        r->architecture = number;
    return true;
}

static bool add_generated_code(Reader *r, const Flag *flag) {
    const char *architecture = strstr(flag->value, "arch=");
    if (!architecture)
        return refuse(r, "'%s' takes a value such as arch=compute_75,code=sm_75", flag->name);
    return add_architecture(r, architecture + strlen("arch="), false);
}

static bool set_optimization(Reader *r, const Flag *flag) {
    if (strlen(flag->value) != 1 || !strchr("0123", flag->value[0]))
        return refuse(r, "unknown optimisation level '-O%s'; choose -O0, -O1, -O2 or -O3", flag->value);
    r->options->codegen.optimization = (unsigned)(flag->value[0] - '0');
    r->options->optimization_given = true;
    return true;
}

/* Sets `*setting` to whether the flag's value is `meaning`. */
static bool set_boolean(Reader *r, const Flag *flag, const char *meaning, bool *setting) {
    if (!equal(flag->value, "true") && !equal(flag->value, "false"))
        return refuse(r, "'%s' takes true or false, and not '%s'", flag->name, flag->value);
    *setting = equal(flag->value, meaning);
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
    return refuse(r, "unknown standard '%s'; expected one such as c++17", flag->value);
}

/* A warning that is not minicu's is the host compiler's. -Wl,... is for the linker. */
static void add_warning(Reader *r, const char *name) {
    Options *options = r->options;
    bool turns_off = strncmp(name, "no-", strlen("no-")) == 0;
    Warning warning;
    if (diag_find_warning(turns_off ? name + strlen("no-") : name, &warning))
        options->warning_off[warning] = turns_off;
    else if (equal(name, "no-error"))
        options->warnings_are_errors = false;
    else if (strncmp(name, "l,", strlen("l,")) == 0)
        VEC_PUSH(r->arena, &options->link_flags, arena_printf(r->arena, "-W%s", name));
    else
        VEC_PUSH(r->arena, &options->host_flags, arena_printf(r->arena, "-W%s", name));
}

/* Adds each word of one of nvcc's lists, after `prefix`. Commas and spaces part them, but for `\,` and within -Wl,. */
static void add_list(Reader *r, Words *words, const char *prefix, const char *list) {
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        const char *separators = strncmp(list, "-Wl,", strlen("-Wl,")) == 0 ? " " : ", ";
        Text word = {.arena = r->arena};
        text_add(&word, prefix);
        for (; *list && !strchr(separators, *list); list++) {
            if (list[0] == '\\' && list[1] == ',')
                list++;
            if (*list != '"')
                text_add_char(&word, *list);
        }
        VEC_PUSH(r->arena, words, text_string(&word));
    }
}

/* Makefiles name the toolkit's headers and libraries, and minicu has its own in their place. */
static void add_include_folder(Reader *r, const char *folder) {
    if (access(arena_printf(r->arena, "%s/crt/host_defines.h", folder), F_OK) != 0)
        VEC_PUSH(r->arena, &r->options->include_folders, folder);
}

static void add_libraries(Reader *r, const char *list) {
    static const char *const replaced[] = {"-lcuda", "-lcudart", "-lcudart_static", "-lcudadevrt", "-lnvToolsExt"};
    Words flags = {0};
    add_list(r, &flags, "-l", list);
    for (size_t i = 0; i < flags.count; i++) {
        bool is_replaced = false;
        for (size_t j = 0; j < COUNT_OF(replaced); j++)
            is_replaced |= equal(flags.items[i], replaced[j]);
        if (!is_replaced)
            VEC_PUSH(r->arena, &r->options->link_flags, flags.items[i]);
    }
}

static void use_fast_math(CodegenOptions *codegen) {
    codegen->flush_subnormals = true;
    codegen->approximate_division = true;
    codegen->approximate_sqrt = true;
    codegen->fast_functions = true;
}

static bool apply(Reader *r, const Flag *flag) {
    Arena *arena = r->arena;
    Options *options = r->options;
    CodegenOptions *codegen = &options->codegen;
    switch (flag->kind) {
    case FLAG_HELP: options->goal = GOAL_HELP; break;
    case FLAG_VERSION: options->goal = GOAL_VERSION; break;
    case FLAG_OUTPUT: options->output = flag->value; break;
    case FLAG_EMIT: return set_stage(r, flag);
    case FLAG_PREPROCESS: r->prints = true; return set_goal(r, flag, GOAL_PREPROCESSED);
    case FLAG_SYNTAX_ONLY: return set_goal(r, flag, GOAL_NOTHING);
    case FLAG_PTX: return set_goal(r, flag, GOAL_PTX);
    case FLAG_COMPILE: return set_goal(r, flag, GOAL_OBJECT);
    case FLAG_RUN: options->run = true; break;
    case FLAG_LANGUAGE:
        r->all_are_cuda = equal(flag->value, "cu") || equal(flag->value, "cuda");
        if (!r->all_are_cuda && !equal(flag->value, "c") && !equal(flag->value, "c++"))
            return refuse(r, "unknown language '%s' for -x; choose cu, c or c++", flag->value);
        break;
    case FLAG_DEFINE: VEC_PUSH(arena, &options->macros, (MacroFlag){flag->value, false}); break;
    case FLAG_UNDEFINE: VEC_PUSH(arena, &options->macros, (MacroFlag){flag->value, true}); break;
    case FLAG_INCLUDE_FOLDER: add_include_folder(r, flag->value); break;
    case FLAG_FORCED_INCLUDE: VEC_PUSH(arena, &options->forced_includes, flag->value); break;
    case FLAG_STANDARD: return set_standard(r, flag);
    case FLAG_ARCHITECTURE: return add_architecture(r, flag->value, true);
    case FLAG_GENERATE_CODE: return add_generated_code(r, flag);
    case FLAG_OPTIMIZE: return set_optimization(r, flag);
    case FLAG_CHECKS: codegen->checks = true; break;
    case FLAG_FAST_MATH: use_fast_math(codegen); break;
    case FLAG_FUSE: return set_boolean(r, flag, "false", &codegen->separate_multiply_add);
    case FLAG_FLUSH: return set_boolean(r, flag, "true", &codegen->flush_subnormals);
    case FLAG_PRECISE_DIVISION: return set_boolean(r, flag, "false", &codegen->approximate_division);
    case FLAG_PRECISE_SQRT: return set_boolean(r, flag, "false", &codegen->approximate_sqrt);
    case FLAG_NO_WARNINGS: options->no_warnings = true; break;
    case FLAG_WARNINGS_ARE_ERRORS:
        options->warnings_are_errors |= !flag->value || strstr(flag->value, "all-warnings");
        break;
    case FLAG_WARNING: add_warning(r, flag->value); break;
    case FLAG_TIME_REPORT: options->time_report = true; break;
    case FLAG_DIAGNOSTICS_JSON: options->diagnostics_json = flag->value; break;
    case FLAG_VERBOSE: options->verbose = true; break;
    case FLAG_HOST_COMPILER: options->host_compiler = flag->value; break;
    case FLAG_HOST_DEBUG: options->host_debug = true; break;
    case FLAG_HOST_WORDS: add_list(r, &options->host_flags, "", flag->value); break;
    case FLAG_HOST: VEC_PUSH(arena, &options->host_flags, flag->name); break;
    case FLAG_LIBRARY: add_libraries(r, flag->value); break;
    case FLAG_LIBRARY_FOLDER: VEC_PUSH(arena, &options->link_flags, arena_printf(arena, "-L%s", flag->value)); break;
    case FLAG_LINKER_WORDS: add_list(r, &options->link_flags, "-Wl,", flag->value); break;
    case FLAG_SHARED: VEC_PUSH(arena, &options->link_flags, "-shared"); break;
    case FLAG_DEPENDENCIES:
        VEC_PUSH(arena, &options->dependency_flags, flag->name);
        if (flag->value)
            VEC_PUSH(arena, &options->dependency_flags, flag->value);
        break;
    case FLAG_IGNORED: break;
    case FLAG_UNSUPPORTED:
        return refuse(r, "nvcc's '%s' is not supported; minicuc makes PTX, object files and programs", flag->name);
    }
    return true;
}

static bool read_flag(Reader *r, int argc, char **argv, int *index) {
    const char *word = argv[*index];
    Flag flag;
    switch (flags_read(argc, argv, index, &flag)) {
    case FLAG_READ: return apply(r, &flag);
    case FLAG_LACKS_VALUE: return refuse(r, "'%s' needs a value", flag.name);
    case FLAG_HAS_STRAY_VALUE: return refuse(r, "'%s' takes no value such as '%s'", flag.name, flag.value);
    case FLAG_UNKNOWN: break;
    }
    const char *meant = flags_suggest(word);
    if (meant)
        return refuse(r, "unknown flag '%s'; did you mean '%s'?", word, meant);
    return refuse(r, "unknown flag '%s'; see 'minicuc --help'", word);
}

static bool has_any_extension(const char *path, const char *const *extensions) {
    for (; *extensions; extensions++)
        if (file_has_extension(path, *extensions))
            return true;
    return false;
}

static bool check_readable(Reader *r, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return refuse(r, "cannot read '%s': %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return refuse(r, "cannot read '%s': %s", path, strerror(EISDIR));
    const char *output = r->options->output;
    if (output && !equal(output, "-") && S_ISREG(status.st_mode) && file_same(path, output))
        return refuse(r, "the output '%s' would overwrite an input file", output);
    return true;
}

static bool add_input(Reader *r, const char *path, bool wants_device_code) {
    static const char *const host[] = {".c", ".cc", ".cpp", ".cxx", ".c++", NULL};
    static const char *const linked[] = {".o", ".obj", ".a", ".so", ".dylib", NULL};
    if (!check_readable(r, path))
        return false;
    if (file_has_extension(path, ".ptx"))
        return refuse(r, "'%s' is PTX already; minicurun runs it", path);

    Input input = {.path = path, .kind = INPUT_KERNELS};
    if (has_any_extension(path, linked) || strstr(path, ".so."))
        input.kind = INPUT_LINKED;
    else if (file_has_extension(path, ".cu") || r->all_are_cuda)
        input.kind = INPUT_CUDA;
    else if (has_any_extension(path, host))
        input.kind = INPUT_HOST;
    else if (file_has_extension(path, ".cuh") && wants_device_code)
        input.kind = INPUT_CUDA;
    else if (!file_has_extension(path, ".mcu") && !wants_device_code)
        return refuse(r, "cannot tell what '%s' is from its name; expected a .mcu, .cu, .cpp or .o file", path);
    VEC_PUSH(r->arena, &r->options->inputs, input);
    return true;
}

/* With no flag that says otherwise, .mcu files give PTX and .cu files a program. */
static bool choose_goal(Reader *r) {
    Options *options = r->options;
    bool names_ptx = options->output && file_has_extension(options->output, ".ptx");
    if (!r->goal_flag || options->goal == GOAL_OBJECT)
        options->goal = names_ptx ? GOAL_PTX : options->goal;
    for (size_t i = 0; i < r->paths.count; i++)
        if (!add_input(r, r->paths.items[i], options->goal < GOAL_OBJECT))
            return false;

    const Input *kernels = NULL, *other = NULL, *without_device_code = NULL;
    for (const Input *input = options->inputs.items; input < options->inputs.items + options->inputs.count; input++) {
        *(input->kind == INPUT_KERNELS ? &kernels : &other) = input;
        if (input->kind == INPUT_HOST || input->kind == INPUT_LINKED)
            without_device_code = input;
    }
    if (options->goal >= GOAL_OBJECT && kernels && other)
        return refuse(r, "'%s' gives PTX, and cannot be part of a program with '%s'", kernels->path, other->path);
    if (options->goal >= GOAL_OBJECT && kernels)
        options->goal = GOAL_PTX;
    if (options->goal < GOAL_OBJECT && without_device_code)
        return refuse(r, "'%s' has no device code; if it is CUDA source, add '-x cu'", without_device_code->path);
    return true;
}

static bool finish(Reader *r) {
    Options *options = r->options;
    if (r->paths.count == 0)
        return refuse(r, "no input file; see 'minicuc --help'");
    if (!choose_goal(r))
        return false;
    if (options->output && options->inputs.count > 1 && options->goal != GOAL_PROGRAM &&
        options->goal != GOAL_NOTHING && !equal(options->output, "-"))
        return refuse(r, "-o names one file, but each of the %zu inputs gives its own", options->inputs.count);
    if (r->prints && !options->output)
        options->output = "-";

    if (r->architecture > 0)
        options->codegen.architecture = r->architecture;
    else if (r->too_old && !options->no_warnings)
        say(r, SEVERITY_WARNING, arena_printf(r->arena, "%s is too old, so the default, sm_75, is used", r->too_old));
    return true;
}

bool options_parse(Arena *arena, int argc, char **argv, Options *options) {
    *options = (Options){
        .goal = GOAL_PROGRAM,
        .codegen = {.architecture = CODEGEN_DEFAULT_ARCHITECTURE, .optimization = CODEGEN_DEFAULT_OPTIMIZATION},
    };
    Reader reader = {.arena = arena, .options = options};
    bool flags_ended = false;
    for (int i = 1; i < argc; i++) {
        if (flags_ended || argv[i][0] != '-')
            VEC_PUSH(arena, &reader.paths, argv[i]);
        else if (equal(argv[i], "--"))
            flags_ended = true;
        else if (!read_flag(&reader, argc, argv, &i))
            return false;
        if (options->goal == GOAL_HELP || options->goal == GOAL_VERSION)
            return true;
    }
    return finish(&reader);
}

const char *options_default_output(Arena *arena, const Input *input, const char *extension) {
    const char *slash = strrchr(input->path, '/');
    const char *name = slash ? slash + 1 : input->path;
    const char *dot = strrchr(name, '.');
    return arena_printf(arena, "%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name, extension);
}
