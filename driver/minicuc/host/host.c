/* Takes each input of a program to assembly, and those to objects or through the linker. */
#include "driver/minicuc/host/host.h"

#include "driver/minicuc/host/compile.h"
#include "driver/minicuc/host/scratch.h"
#include "support/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *program_path(const Options *options) {
    return options->output ? options->output : "a.out";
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

static ExitCode build(const Toolchain *toolchain) {
    Session *session = toolchain->session;
    const Options *options = session->options;
    const char *made = scratch_path(session->arena, "output");
    Words linked = {0};
    ExitCode code = EXIT_OK;
    for (size_t i = 0; i < options->inputs.count && code == EXIT_OK; i++) {
        const Input *input = &options->inputs.items[i];
        const char *assembly = scratch_path(session->arena, arena_printf(session->arena, "input-%zu.s", i));
        VEC_PUSH(session->arena, &linked, input->kind == INPUT_LINKED ? input->path : assembly);
        if (input->kind == INPUT_LINKED)
            continue;
        code = compile_input(toolchain, input, assembly);
        if (code == EXIT_OK && options->goal == GOAL_OBJECT)
            code = toolchain_run(toolchain, toolchain_assemble(toolchain, assembly, made));
        if (code == EXIT_OK && options->goal == GOAL_OBJECT)
            code = deliver(session, made, toolchain_object_path(toolchain, input));
    }
    if (code != EXIT_OK || options->goal == GOAL_OBJECT)
        return code;
    code = toolchain_run(toolchain, toolchain_link(toolchain, &linked, made));
    return code == EXIT_OK ? deliver(session, made, program_path(options)) : code;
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
    const char *path = program_path(session->options);
    execl(path, path, (char *)NULL);
    return session_fail(session, EXIT_ENVIRONMENT, "cannot run '%s': %s", path, strerror(errno));
}
