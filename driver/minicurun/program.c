/* `minicurun prog.cu`: building a whole program in a temporary folder, and running it under the run's options. */
#include "driver/minicurun/child.h"
#include "driver/minicurun/input.h"
#include "driver/minicurun/launch/recorded.h"
#include "report/json.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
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
    if (options->watch) // all of them together
        export_option(run, "watch", options->watch);
    if (options->json)
        export_option(run, "json", CHILD_REPORT_PATH);
    if (options->html)
        export_option(run, "html", run->paths.html);
    if (options->timeout > 0) // the build has had its share
        export_option(run, "timeout", arena_printf(&run->arena, "%.3f", minicu_seconds_left(run->context) + 0.001));
}

/* What --expect has made of the program. A wrong result is the least of the reasons that a run can have. */
static void add_expectations(const Run *run, json_t *report, const json_t *ours) {
    json_object_set(report, "expect", json_object_get(ours, "expect"));
    const char *status = json_string_value(json_object_get(report, "status"));
    bool was_ok = status && strcmp(status, report_status_name(REPORT_OK)) == 0;
    if (run->report.message && (was_ok || run->report.status != REPORT_WRONG_RESULT)) {
        json_object_set(report, "status", json_object_get(ours, "status"));
        json_object_set(report, "message", json_object_get(ours, "message"));
    }
}

/* Passes on the program's own report, with the compiler's warnings in front of its findings. */
static bool pass_on_report(Run *run, const Text *text) {
    json_t *report = json_loadb(text_string(text), text->length, 0, NULL);
    if (!json_is_object(report)) {
        json_decref(report);
        return true;
    }
    run->report.expected = run->expected.items;
    run->report.expected_count = run->expected.count;
    json_t *ours = report_json(&run->report), *findings = json_object_get(ours, "findings");
    json_array_extend(findings, json_object_get(report, "findings"));
    json_object_set(report, "findings", findings);
    add_expectations(run, report, ours);
    json_decref(ours);
    run->has_json = true;
    const char *path = minicu_options(run->context)->json;
    return report_json_write(report, run->paths.json) ||
           run_fail(run, REPORT_ENVIRONMENT, "cannot write '%s': %s", path, strerror(errno));
}

/* All zeros if there is no such file. */
static struct stat status_of(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? status : (struct stat){0};
}

/* A report replaces its file with a new one, or adds to a log. Of a pipe there is no telling. */
static bool has_been_written(const char *path, struct stat before) {
    struct stat now = status_of(path);
    return now.st_ino != before.st_ino || now.st_size != before.st_size || (now.st_mode && !S_ISREG(now.st_mode));
}

/* `recordings` is the folder for --expect, or NULL. */
static bool run_program(Run *run, const char *path, const char *recordings) {
    Text report = {.arena = &run->arena};
    const Command *command = &run->command;
    Child program = {.path = path, .report = &report, .has_own_timer = true, .is_transient = !command->is_built};
    size_t name_length = strlen(command->file) - (command->is_built ? 0 : strlen(".cu"));
    VEC_PUSH(&run->arena, &program.words, arena_strndup(&run->arena, command->file, name_length));
    for (size_t i = 0; i < run->command.program_arguments.count; i++)
        VEC_PUSH(&run->arena, &program.words, run->command.program_arguments.items[i]);
    export_options(run);
    if (recordings)
        export_option(run, "record", recordings);
    struct stat old_html = status_of(run->paths.html);
    if (!child_run(run, &program))
        return false;
    if (program.signal == SIGINT && program.was_stopped) { // it has said where it was, in its own reports too
        run->has_html = has_been_written(run->paths.html, old_html);
        return pass_on_report(run, &report) && run_may_continue(run);
    }
    if (program.signal && program.was_stopped)
        return run_may_continue(run);
    if (program.signal)
        return run_stop(run, MINICU_FINDING_TRAP,
                        arena_printf(&run->arena, "the program was ended by a signal: %s", strsignal(program.signal)));
    run->has_html = has_been_written(run->paths.html, old_html);
    run->program_exit_code = program.exit_code;
    bool is_checked = !recordings || recorded_check(run, recordings);
    return pass_on_report(run, &report) && is_checked;
}

/* Its absolute path, since a program may change its own folder; or NULL. */
static const char *make_folder(Run *run) {
    const char *parent = getenv("TMPDIR");
    char *folder = arena_printf(&run->arena, "%s/minicurun-XXXXXX", parent && *parent ? parent : "/tmp");
    char absolute[PATH_MAX];
    if (mkdtemp(folder) && realpath(folder, absolute))
        return arena_strdup(&run->arena, absolute);
    run_fail(run, REPORT_ENVIRONMENT, "cannot make the folder %s: %s", folder, strerror(errno));
    return NULL;
}

static bool build_and_run(Run *run, const char *recordings) {
    if (run->command.is_built)
        return run_program(run, run->command.file, recordings);
    const char *folder = make_folder(run);
    if (!folder)
        return false;
    const char *path = arena_printf(&run->arena, "%s/program", folder);
    if (input_build_program(run, path))
        return run_program(run, path, recordings);
    unlink(path);
    rmdir(folder);
    return false;
}

bool program_build_and_run(Run *run) {
    MinicuDevice *device;
    // A GPU that was asked for and is not there is the call's fault, which a program would take for its own.
    if (minicu_options(run->context)->device == MINICU_DEVICE_GPU &&
        !run_check(run, minicu_device_open(run->context, MINICU_DEVICE_AUTO, 0, &device)))
        return false;
    if (run->command.expectations.count == 0)
        return build_and_run(run, NULL);
    const char *recordings = make_folder(run);
    if (!recordings)
        return false;
    bool ok = recorded_ask(run, recordings) && build_and_run(run, recordings);
    recorded_remove(run, recordings);
    return ok;
}
