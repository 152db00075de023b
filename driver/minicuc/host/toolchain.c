/* Builds the host compiler's command lines, and reads its messages. */
#include "driver/minicuc/host/toolchain.h"

#include "driver/minicuc/host/scratch.h"
#include "driver/minicuc/installation.h"
#include "support/file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

ExitCode toolchain_find(Toolchain *toolchain, Session *session) {
    Arena *arena = session->arena;
    const char *compiler = session->options->host_compiler;
    if (compiler && is_folder(compiler)) // nvcc's -ccbin takes a folder too
        compiler = arena_printf(arena, "%s/c++", compiler);
    *toolchain = (Toolchain){
        .session = session,
        .compiler = compiler ? compiler : "c++",
        .headers = installation_headers(arena),
        .libraries = installation_libraries(arena),
    };
    const char *needed[] = {arena_printf(arena, "%scuda_runtime.h", toolchain->headers),
                            arena_printf(arena, "%s/libcudart_static.a", toolchain->libraries)};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (access(needed[i], R_OK) != 0)
            return session_fail(session, EXIT_ENVIRONMENT, "this installation of minicu lacks '%s'", needed[i]);
    return EXIT_OK;
}

/* ---- Command lines ---- */

typedef struct Command {
    Arena *arena;
    Words words;
} Command;

static void add(Command *command, const char *word) {
    VEC_PUSH(command->arena, &command->words, word);
}

static void add_pair(Command *command, const char *flag, const char *value) {
    add(command, flag);
    add(command, value);
}

static void add_all(Command *command, const Words *words) {
    for (size_t i = 0; i < words->count; i++)
        add(command, words->items[i]);
}

/* `words` are separated by single spaces. */
static void add_each(Command *command, const char *words) {
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] == ' '))
        add(command, arena_strndup(command->arena, words, length));
}

/* A name that starts with - or @ would be read as a flag, or as a file of flags. */
static void add_file(Command *command, const char *path) {
    add(command, path[0] == '-' || path[0] == '@' ? arena_printf(command->arena, "./%s", path) : path);
}

static Command start_command(const Toolchain *toolchain, const char *output) {
    const Options *options = toolchain->session->options;
    Command command = {.arena = toolchain->session->arena};
    add(&command, toolchain->compiler);
    add_pair(&command, "-o", output);
    if (excerpt_wants_color(stderr) && !options->diagnostics_json)
        add(&command, "-fdiagnostics-color=always");
    if (options->no_warnings)
        add(&command, "-w");
    return command;
}

static void add_compiling_flags(Command *command, const Options *options, bool is_c) {
    if (!is_c && options->standard)
        add(command, arena_printf(command->arena, "-std=%s", options->standard));
    if (options->optimization_given)
        add(command, arena_printf(command->arena, "-O%u", options->codegen.optimization));
    // Line tables cost next to nothing, and let the checker name the host's line that uses memory too early.
    add(command, options->host_debug ? "-g" : "-g1");
    if (options->is_shared)
        add(command, "-fPIC");
    add_all(command, &options->host_flags);
    add(command, "-fno-lto"); // the stubs are read back from real assembly
}

static bool has_word(const Words *words, const char *prefix) {
    for (size_t i = 0; i < words->count; i++)
        if (strncmp(words->items[i], prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static const char *replace_extension(Arena *arena, const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    size_t length = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return arena_printf(arena, "%.*s%s", (int)length, path, extension);
}

const char *toolchain_object_path(const Toolchain *toolchain, const Input *input) {
    return options_output_for(toolchain->session->arena, toolchain->session->options, input, ".o");
}

static bool names_target(const Words *flags) {
    return has_word(flags, "-MT") || has_word(flags, "-MQ");
}

/* For -MD. Left to itself, the compiler would name the rule and its file after our scratch file. */
static void add_dependency_flags(Command *command, const Toolchain *toolchain, const Input *input) {
    const Options *options = toolchain->session->options;
    const Words *flags = &options->dependency_flags;
    if (!has_word(flags, "-MD") && !has_word(flags, "-MMD"))
        return;
    const char *object = toolchain_object_path(toolchain, input);
    const char *file = options->dependency_file;
    add_all(command, flags);
    add_pair(command, "-MF", file ? file : replace_extension(command->arena, object, ".d"));
    if (!names_target(flags))
        add_pair(command, "-MQ", object);
}

static void add_preprocessing_flags(Command *command, const Toolchain *toolchain, const Input *input) {
    const Options *options = toolchain->session->options;
    add_each(command, "-D__MINICU__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 "
                      "-D__CUDACC_VER_BUILD__=0");
    add_pair(command, "-isystem", toolchain->headers);
    if (input->kind == INPUT_CUDA) {
        add(command, "-D__CUDACC__");
        add_pair(command, "-include", arena_printf(command->arena, "%scuda_runtime.h", toolchain->headers));
    }
    for (size_t i = 0; i < options->macros.count; i++)
        add_pair(command, options->macros.items[i].undefine ? "-U" : "-D", options->macros.items[i].text);
    for (size_t i = 0; i < options->include_folders.count; i++)
        add_pair(command, "-I", options->include_folders.items[i]);
    for (size_t i = 0; i < options->forced_includes.count; i++)
        add_pair(command, "-include", options->forced_includes.items[i]);
}

Words toolchain_list_dependencies(const Toolchain *toolchain, const Input *input, const char *output) {
    Options options = *toolchain->session->options;
    Command command = start_command(toolchain, output);
    add_compiling_flags(&command, &options, false);
    add_preprocessing_flags(&command, toolchain, input);
    add_all(&command, &options.dependency_flags);
    options.output = NULL; // which names the list, and not the object
    if (!names_target(&options.dependency_flags))
        add_pair(&command, "-MQ", options_output_for(command.arena, &options, input, ".o"));
    add_each(&command, "-x c++");
    add_file(&command, input->path);
    return command.words;
}

Words toolchain_preprocess(const Toolchain *toolchain, const Input *input, const char *source, bool is_quick,
                           const char *output) {
    Command command = start_command(toolchain, output);
    add_compiling_flags(&command, toolchain->session->options, false);
    add_preprocessing_flags(&command, toolchain, input);
    add_dependency_flags(&command, toolchain, input);
    if (toolchain->needs_cxx17)
        add(&command, "-std=gnu++17");
    if (is_quick)
        add(&command, "-D__MINICU_QUICK__");
    if (source != input->path) {
        const char *slash = strrchr(input->path, '/');
        add_pair(&command, "-iquote",
                 slash ? arena_strndup(command.arena, input->path, (size_t)(slash - input->path) + 1) : ".");
    }
    add_each(&command, "-E -dD -x c++");
    add_file(&command, source);
    return command.words;
}

Words toolchain_compile(const Toolchain *toolchain, const char *preprocessed, const char *output) {
    Command command = start_command(toolchain, output);
    add_compiling_flags(&command, toolchain->session->options, false);
    if (toolchain->needs_cxx17)
        add(&command, "-std=gnu++17");
    add_each(&command,
             "-Wno-attributes -Wno-unused-parameter -Wno-psabi -S -x c++-cpp-output"); // each would be about our edits
    add(&command, preprocessed);
    return command.words;
}

Words toolchain_compile_c(const Toolchain *toolchain, const Input *input, const char *output) {
    Command command = start_command(toolchain, output);
    add_compiling_flags(&command, toolchain->session->options, true);
    add_preprocessing_flags(&command, toolchain, input);
    add_dependency_flags(&command, toolchain, input);
    add_each(&command, "-S -x c");
    add_file(&command, input->path);
    return command.words;
}

/* Clang warns of the line tables that it has itself made of preprocessed text, when it reads them back as assembly. */
static const char QUIET_ASSEMBLER[] = "-Wa,--no-warn";

Words toolchain_assemble(const Toolchain *toolchain, const char *assembly, const char *output) {
    Command command = start_command(toolchain, output);
    add(&command, QUIET_ASSEMBLER);
    add_pair(&command, "-c", assembly);
    return command.words;
}

Words toolchain_archive(const Toolchain *toolchain, const Words *objects, const char *output) {
    Command command = {.arena = toolchain->session->arena};
    add(&command, toolchain->session->options->archiver);
    add_pair(&command, "qcs", output);
    for (size_t i = 0; i < objects->count; i++)
        add_file(&command, objects->items[i]);
    return command.words;
}

static Words link_command(const Toolchain *toolchain, const Words *inputs, const char *output) {
    const Options *options = toolchain->session->options;
    Command command = start_command(toolchain, output);
    add(&command, arena_printf(command.arena, "-L%s", toolchain->libraries)); // before any other toolkit's
    add_all(&command, &options->host_flags);
    if (options->is_shared)
        add(&command, "-shared");
    for (size_t i = 0; i < inputs->count; i++) {
        if (file_has_extension(inputs->items[i], ".s"))
            add(&command, QUIET_ASSEMBLER);
        add_file(&command, inputs->items[i]);
    }
    add_all(&command, &options->link_flags);
    // NVRTC is a shared library. A user's own looks there too, for a runtime that can outlive its dlclose.
    if (options->is_shared || has_word(&options->link_flags, "-lnvrtc")) {
        add_pair(&command, "-Xlinker", "-rpath");
        add_pair(&command, "-Xlinker", toolchain->libraries);
    }
    add_each(&command, "-lcudart_static -pthread " MINICU_PROGRAM_LINK_FLAGS);
    if (!strstr(toolchain->compiler, "++")) // CMake's FindCUDA gives -ccbin the C compiler
        add(&command, "-lstdc++");
    return command.words;
}

/* ---- Messages ---- */

/* `line` is "file:12:5: error: message", with any of the place missing, or else is passed over. */
static bool record_error(Session *session, char *line) {
    static const char *const markers[] = {": fatal error: ", ": error: "};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        char *marker = strstr(line, markers[i]);
        if (!marker || line[0] == ' ') // an indented line quotes the source
            continue;
        *marker = '\0';
        uint32_t row = 0, column = 0;
        for (char *colon; !column && (colon = strrchr(line, ':')) && colon[1] >= '0' && colon[1] <= '9';
             *colon = '\0') {
            column = row;
            row = (uint32_t)strtoul(colon + 1, NULL, 10);
        }
        if (row > 0)
            session_record_error(session, DIAGNOSTIC_ERROR, (Location){line, row, column}, marker + strlen(markers[i]));
        return row > 0;
    }
    return false;
}

void toolchain_show(const Toolchain *toolchain, const Text *messages, bool has_failed) {
    Session *session = toolchain->session;
    fputs(text_string(messages), stderr);
    size_t recorded = 0;
    char *rest = arena_strdup(session->arena, text_string(messages));
    for (char *line; has_failed && recorded < MAX_ERRORS && (line = strsep(&rest, "\n"));)
        recorded += record_error(session, line);
    if (has_failed && recorded == 0)
        session_record_error(session, DIAGNOSTIC_ERROR, (Location){0}, text_string(messages));
}

ExitCode toolchain_run(const Toolchain *toolchain, Words command) {
    Text messages = {0};
    ExitCode code = scratch_start(toolchain->session, &command);
    if (code == EXIT_OK)
        code = scratch_finish(toolchain->session, &messages);
    if (code == EXIT_OK || code == EXIT_PROGRAM)
        toolchain_show(toolchain, &messages, code != EXIT_OK);
    return code;
}

/* The link is a third of a small program's build, and gold does it in two thirds of ld's time. The two differ in
 * corners, so gold gets only a program that is all source, built with the system's compiler and with no flags for it.
 */
static bool may_link_with_gold(const Toolchain *toolchain, const Words *inputs) {
    const Options *options = toolchain->session->options;
    if (options->host_compiler || options->is_shared || options->host_flags.count || options->link_flags.count)
        return false;
    for (size_t i = 0; i < inputs->count; i++)
        if (!file_has_extension(inputs->items[i], ".s"))
            return false;
    return !strstr(MINICU_PROGRAM_LINK_FLAGS, "sanitize") && access("/usr/bin/ld.gold", X_OK) == 0;
}

ExitCode toolchain_link(const Toolchain *toolchain, const Words *inputs, const char *output) {
    Session *session = toolchain->session;
    if (may_link_with_gold(toolchain, inputs)) {
        Words command = link_command(toolchain, inputs, output);
        VEC_PUSH(session->arena, &command, "-fuse-ld=gold");
        Text messages = {0};
        ExitCode code = scratch_start(session, &command);
        if (code == EXIT_OK)
            code = scratch_finish(session, &messages);
        bool has_complained = code == EXIT_PROGRAM || (code == EXIT_OK && *text_string(&messages));
        if (!has_complained) // or else the usual linker has the last word
            return code;
    }
    return toolchain_run(toolchain, link_command(toolchain, inputs, output));
}
