/* Takes each input of a program to assembly, and those to objects or through the linker. */
#include "driver/minicuc/host/host.h"

#include "driver/minicuc/host/compile.h"
#include "driver/minicuc/host/device_link.h"
#include "driver/minicuc/host/scratch.h"
#include "support/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *output_path(const Session *session, const char *default_name) {
    const Options *options = session->options;
    if (options->output)
        return options->output;
    if (options->output_folder)
        return arena_printf(session->arena, "%s/%s", options->output_folder, default_name);
    return default_name;
}

/* Tools write in the scratch folder, so that the user's own path never holds half a file. */
static ExitCode deliver(Session *session, const char *made, const char *path) {
    Text bytes = {0};
    struct stat made_status, status;
    ExitCode code = scratch_read(session, made, &bytes);
    if (code == EXIT_OK)
        code = session_write(session, path, &bytes);
    bool is_file = code == EXIT_OK && strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_file && stat(made, &made_status) == 0)
        chmod(path, made_status.st_mode); // a file system with no modes, such as FAT, may refuse
    return code;
}

static ExitCode compile_input(const Toolchain *toolchain, const Input *input, const char *assembly) {
    if (input->kind == INPUT_KERNELS)
        return session_fail(toolchain->session, EXIT_ENVIRONMENT,
                            "'%s' holds device code alone and gives PTX; to use it in a program, #include it in a .cu "
                            "file",
                            input->path);
    size_t length = strlen(input->path);
    if (input->kind == INPUT_HOST && length > 2 && strcmp(input->path + length - 2, ".c") == 0)
        return toolchain_run(toolchain, toolchain_compile_c(toolchain, input, assembly));
    return compile_to_assembly(toolchain, input, assembly);
}

/* ---- -M ---- */

/* nvcc's rule has a space before its colon, and a line for each file. Build systems read it by that form. */
static void add_rule_as_nvcc(Text *out, const char *rule) {
    bool has_colon = false;
    for (const char *at = rule; *at; at++) {
        if (at[0] == '\\' && at[1] == '\n') {
            at += 1 + strspn(at + 2, " ");
        } else if (at[0] == '\\' && at[1]) {
            text_add_bytes(out, at++, 2);
        } else if (at[0] == ':' && at[1] == ' ' && !has_colon) {
            text_add(out, " : ");
            has_colon = true;
            at++;
        } else if (at[0] == ' ' && has_colon) {
            text_add(out, " \\\n    ");
        } else {
            text_add_char(out, *at);
        }
    }
}

static ExitCode list_dependencies(const Toolchain *toolchain) {
    Session *session = toolchain->session;
    const Options *options = session->options;
    const char *made = scratch_path(session->arena, "rule");
    Text rules = {.arena = session->arena};
    for (size_t i = 0; i < options->inputs.count; i++) {
        Text rule = {0};
        ExitCode code =
            toolchain_run(toolchain, toolchain_list_dependencies(toolchain, &options->inputs.items[i], made));
        if (code == EXIT_OK)
            code = scratch_read(session, made, &rule);
        if (code != EXIT_OK)
            return code;
        add_rule_as_nvcc(&rules, text_string(&rule));
    }
    const char *path = options->dependency_file ? options->dependency_file : options->output;
    return session_write(session, path ? path : "-", &rules);
}

/* ---- Objects, libraries and programs ---- */

static const char *scratch_file(Session *session, size_t number, const char *extension) {
    return scratch_path(session->arena, arena_printf(session->arena, "input-%zu%s", number, extension));
}

/* Takes the input with this number to assembly, unless it is compiled already. `*path` is the result. */
static ExitCode make_linkable(const Toolchain *toolchain, size_t number, const char **path) {
    const Input *input = &toolchain->session->options->inputs.items[number];
    if (input->kind == INPUT_LINKED) {
        *path = input->path;
        return EXIT_OK;
    }
    *path = scratch_file(toolchain->session, number, ".s");
    return compile_input(toolchain, input, *path);
}

/* The same, to an object. */
static ExitCode make_object(const Toolchain *toolchain, size_t number, const char **path) {
    const char *assembly;
    ExitCode code = make_linkable(toolchain, number, &assembly);
    *path = assembly;
    if (code != EXIT_OK || toolchain->session->options->inputs.items[number].kind == INPUT_LINKED)
        return code;
    *path = scratch_file(toolchain->session, number, ".o");
    return toolchain_run(toolchain, toolchain_assemble(toolchain, assembly, *path));
}

typedef ExitCode InputMaker(const Toolchain *toolchain, size_t number, const char **path);

static ExitCode make_each(const Toolchain *toolchain, InputMaker *make, Words *paths) {
    Session *session = toolchain->session;
    for (size_t i = 0; i < session->options->inputs.count; i++) {
        const char *path;
        ExitCode code = make(toolchain, i, &path);
        if (code != EXIT_OK)
            return code;
        VEC_PUSH(session->arena, paths, path);
    }
    return EXIT_OK;
}

static ExitCode build_objects(const Toolchain *toolchain) {
    const Options *options = toolchain->session->options;
    ExitCode code = EXIT_OK;
    for (size_t i = 0; i < options->inputs.count && code == EXIT_OK; i++) {
        const Input *input = &options->inputs.items[i];
        const char *object;
        code = make_object(toolchain, i, &object);
        if (code == EXIT_OK && input->kind != INPUT_LINKED)
            code = deliver(toolchain->session, object, toolchain_object_path(toolchain, input));
    }
    return code;
}

static ExitCode build_archive(const Toolchain *toolchain, const char *made) {
    Words objects = {0};
    ExitCode code = make_each(toolchain, make_object, &objects);
    if (code == EXIT_OK)
        code = toolchain_run(toolchain, toolchain_archive(toolchain, &objects, made));
    if (code != EXIT_OK)
        return code;
    return deliver(toolchain->session, made, output_path(toolchain->session, "a.a"));
}

static ExitCode build_device_link(const Toolchain *toolchain, const char *made) {
    Session *session = toolchain->session;
    const char *assembly = scratch_path(session->arena, "device-link.s");
    Words inputs = {0};
    ExitCode code = make_each(toolchain, make_object, &inputs);
    if (code == EXIT_OK)
        code = device_link(session, &inputs, assembly, &(bool){false});
    if (code == EXIT_OK)
        code = toolchain_run(toolchain, toolchain_assemble(toolchain, assembly, made));
    if (code != EXIT_OK)
        return code;
    return deliver(session, made, output_path(session, "a_dlink.o"));
}

static ExitCode build_program(const Toolchain *toolchain, const char *made) {
    Session *session = toolchain->session;
    const char *linked_code = scratch_path(session->arena, "device-link.s");
    Words inputs = {0};
    bool has_linked = false;
    ExitCode code = make_each(toolchain, session->options->is_relocatable ? make_object : make_linkable, &inputs);
    if (code == EXIT_OK)
        code = device_link(session, &inputs, linked_code, &has_linked);
    if (has_linked)
        VEC_PUSH(session->arena, &inputs, linked_code);
    if (code == EXIT_OK)
        code = toolchain_link(toolchain, &inputs, made);
    if (code != EXIT_OK)
        return code;
    return deliver(toolchain->session, made, output_path(toolchain->session, "a.out"));
}

static ExitCode build(const Toolchain *toolchain) {
    const char *made = scratch_path(toolchain->session->arena, "output");
    Goal goal = toolchain->session->options->goal;
    if (goal == GOAL_DEPENDENCIES)
        return list_dependencies(toolchain);
    if (goal == GOAL_OBJECT)
        return build_objects(toolchain);
    if (goal == GOAL_DEVICE_LINK)
        return build_device_link(toolchain, made);
    if (goal == GOAL_ARCHIVE)
        return build_archive(toolchain, made);
    assert(goal == GOAL_PROGRAM);
    return build_program(toolchain, made);
}

static ExitCode prepare(Toolchain *toolchain, Session *session) {
    ExitCode code = toolchain_find(toolchain, session);
    return code == EXIT_OK ? scratch_open(session) : code;
}

ExitCode host_build(Session *session) {
    Toolchain toolchain;
    ExitCode code = prepare(&toolchain, session);
    if (code == EXIT_OK)
        code = build(&toolchain);
    scratch_close();
    return code;
}

ExitCode host_query(Session *session, const Input *input, HostFacts *facts) {
    Toolchain toolchain;
    ExitCode code = prepare(&toolchain, session);
    if (code == EXIT_OK)
        code = compile_for_facts(&toolchain, input, facts);
    scratch_close();
    return code;
}

ExitCode host_run(Session *session) {
    const char *path = output_path(session, "a.out");
    Words words = {0};
    VEC_PUSH(session->arena, &words, path);
    VEC_APPEND(session->arena, &words, &session->options->run_arguments);
    VEC_PUSH(session->arena, &words, NULL);
    execv(path, (char *const *)words.items);
    return session_fail(session, EXIT_ENVIRONMENT, "cannot run '%s': %s", path, strerror(errno));
}
