/* `minicurun prog.cu`: building a whole program in a temporary folder, and running it under the run's options. */
#include "driver/minicurun/child.h"
#include "driver/minicurun/input.h"
#include "runtime/report/json.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* "max-steps" is MINICU_MAX_STEPS. */
static void export_option(Run *run, const char *name, const char *value) {
    char *variable = arena_printf(&run->arena, "MINICU_%s", name);
    for (char *letter = variable; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    setenv(variable, value, 1);
}

static void export_options(Run *run) {
    const AssignmentVec *given = &run->command.options;
    for (size_t i = 0; i < given->count; i++)
        export_option(run, given->items[i].name, given->items[i].text);
    const MinicuOptions *options = minicu_options(run->context);
    if (options->json)
        export_option(run, "json", CHILD_REPORT_PATH);
    if (options->timeout > 0) // the build has had its share
        export_option(run, "timeout", arena_printf(&run->arena, "%.3f", minicu_seconds_left(run->context) + 0.001));
}

/* Passes on the program's own report, with the compiler's warnings in front of its findings. */
static bool pass_on_report(Run *run, const Text *text) {
    json_t *report = json_loadb(text_string(text), text->length, 0, NULL);
    if (!json_is_object(report)) {
        json_decref(report);
        return true;
    }
    json_t *ours = report_json(&run->report), *findings = json_object_get(ours, "findings");
    json_array_extend(findings, json_object_get(report, "findings"));
    json_object_set(report, "findings", findings);
    json_decref(ours);
    run->has_json = true;
    const char *path = minicu_options(run->context)->json;
    return report_json_write(report, path) ||
           run_fail(run, REPORT_ENVIRONMENT, "cannot write '%s': %s", path, strerror(errno));
}

/* A report replaces its file with a new one, so this changes when one is written. 0 if there is no file. */
static ino_t identity_of(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_ino : 0;
}

static bool run_program(Run *run, const char *path) {
    Text report = {.arena = &run->arena};
    Child program = {.path = path, .report = &report, .is_transient = true};
    VEC_PUSH(&run->arena, &program.words,
             arena_strndup(&run->arena, run->command.file, strlen(run->command.file) - strlen(".cu")));
    for (size_t i = 0; i < run->command.program_arguments.count; i++)
        VEC_PUSH(&run->arena, &program.words, run->command.program_arguments.items[i]);
    export_options(run);
    const char *html = minicu_options(run->context)->html;
    ino_t old_html = identity_of(html);
    if (!child_run(run, &program))
        return false;
    if (program.signal && program.was_stopped)
        return run_may_continue(run);
    if (program.signal)
        return run_stop(run, MINICU_FINDING_TRAP,
                        arena_printf(&run->arena, "the program was ended by a signal: %s", strsignal(program.signal)));
    run->has_html = html && (strcmp(html, "-") == 0 || identity_of(html) != old_html);
    run->program_exit_code = program.exit_code;
    return pass_on_report(run, &report);
}

bool program_build_and_run(Run *run) {
    MinicuDevice *device;
    // A GPU that was asked for and is not there is the call's fault, which a program would take for its own.
    if (minicu_options(run->context)->device == MINICU_DEVICE_GPU &&
        !run_check(run, minicu_device_open(run->context, MINICU_DEVICE_AUTO, 0, &device)))
        return false;
    const char *parent = getenv("TMPDIR");
    char *folder = arena_printf(&run->arena, "%s/minicurun-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder))
        return run_fail(run, REPORT_ENVIRONMENT, "cannot make the folder %s: %s", folder, strerror(errno));
    const char *path = arena_printf(&run->arena, "%s/program", folder);
    if (input_build_program(run, path))
        return run_program(run, path);
    unlink(path);
    rmdir(folder);
    return false;
}
