/* Reading PTX, and having minicuc compile source. */
#include "driver/minicurun/input.h"

#include "driver/minicurun/child.h"
#include "support/encoding.h"
#include "support/exit.h"
#include "support/file.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PTX_FILE_SIZE = 256 << 20, DEFAULT_TARGET = 75 };

static const char *path_of_input(const Run *run) {
    return strcmp(run->command.file, "-") == 0 ? "/dev/stdin" : run->command.file;
}

static bool refuse_input(Run *run, int cause) {
    return run_fail(run, REPORT_ENVIRONMENT, "cannot read '%s': %s", run->command.file, strerror(cause));
}

bool input_check(Run *run) {
    struct stat status;
    if (stat(path_of_input(run), &status) != 0 || access(path_of_input(run), R_OK) != 0)
        return refuse_input(run, errno);
    return !S_ISDIR(status.st_mode) || refuse_input(run, EISDIR);
}

/* ---- minicuc ---- */

static const char *string_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static bool has_string_at(const json_t *object, const char *key, const char *text) {
    return string_at(object, key) && strcmp(string_at(object, key), text) == 0;
}

static MinicuPlace place_of(const json_t *object) {
    return (MinicuPlace){string_at(object, "file"), (uint32_t)json_integer_value(json_object_get(object, "line")),
                         (uint32_t)json_integer_value(json_object_get(object, "column"))};
}

static void add_diagnostic(Run *run, const json_t *json) {
    const json_t *places = json_object_get(json, "related");
    MinicuNote *related = arena_alloc_array(&run->arena, json_array_size(places), sizeof *related);
    for (size_t i = 0; i < json_array_size(places); i++)
        related[i] = (MinicuNote){place_of(json_array_get(places, i)), string_at(json_array_get(places, i), "message")};
    MinicuFinding finding = {.kind = MINICU_FINDING_COMPILE,
                             .place = place_of(json),
                             .message = string_at(json, "message"),
                             .related = related,
                             .related_count = json_array_size(places)};
    if (has_string_at(json, "kind", "unsupported"))
        finding.kind = MINICU_FINDING_UNSUPPORTED;
    if (has_string_at(json, "kind", "limit"))
        finding.kind = MINICU_FINDING_LIMIT;
    if (has_string_at(json, "severity", "warning"))
        finding.severity = MINICU_SEVERITY_WARNING;
    minicu_add_finding(run->context, &finding);
}

/* minicuc has printed them, and the report needs them too. */
static void add_diagnostics(Run *run, const Text *text) {
    json_t *report = json_loadb(text_string(text), text->length, 0, NULL);
    const json_t *list = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(list); i++)
        add_diagnostic(run, json_array_get(list, i));
    json_decref(report);
    while (minicu_finding(run->context, run->findings_printed))
        run->findings_printed++;
}

static bool judge_compiler(Run *run, const Child *compiler) {
    if (compiler->was_stopped)
        return run_may_continue(run);
    int ending = compiler->signal;
    if (ending == SIGKILL || ending == SIGXCPU || ending == SIGXFSZ || ending == SIGTERM || ending == SIGHUP)
        return run_fail(run, REPORT_ENVIRONMENT,
                        "minicuc was stopped from outside, as by a limit on time or memory: %s", strsignal(ending));
    if (compiler->signal)
        return run_fail(run, REPORT_INTERNAL, "internal error: minicuc ended with '%s'; this is a bug in minicu",
                        strsignal(compiler->signal));
    if (compiler->exit_code == EXIT_OK)
        return true;
    // It has said what is wrong.
    run->report.status = compiler->exit_code == EXIT_PROGRAM       ? REPORT_COMPILE_ERROR
                         : compiler->exit_code == EXIT_ENVIRONMENT ? REPORT_ENVIRONMENT
                                                                   : REPORT_INTERNAL;
    if (!minicu_has_errors(run->context))
        run->report.message = arena_printf(&run->arena, "minicuc could not compile '%s'", run->command.file);
    if (!minicu_has_errors(run->context) && compiler->exit_code == EXIT_PROGRAM) { // the host's compiler or linker
        MinicuFinding finding = {
            .kind = MINICU_FINDING_COMPILE, .place = {.file = run->command.file}, .message = run->report.message};
        minicu_add_finding(run->context, &finding);
        run->findings_printed++;
    }
    return false;
}

/* `words` ends in NULL, and says what to make. */
static bool compile(Run *run, const char *const *words, Text *output) {
    Arena *arena = &run->arena;
    const Command *command = &run->command;
    const char *folder = file_program_folder(arena);
    if (!folder)
        return run_fail(run, REPORT_ENVIRONMENT, "cannot find the folder of minicurun, where minicuc should be");
    Text diagnostics = {.arena = arena};
    Child compiler = {.path = arena_printf(arena, "%s/minicuc", folder), .output = output, .report = &diagnostics};
    VEC_PUSH(arena, &compiler.words, "minicuc");
    VEC_PUSH(arena, &compiler.words, command->file);
    for (size_t i = 0; i < command->more_files.count; i++)
        VEC_PUSH(arena, &compiler.words, command->more_files.items[i]);
    for (size_t i = 0; i < command->compiler_flags.count; i++)
        VEC_PUSH(arena, &compiler.words, command->compiler_flags.items[i]);
    VEC_PUSH(arena, &compiler.words, arena_printf(arena, "--diagnostics-json=%s", CHILD_REPORT_PATH));
    for (; *words; words++)
        VEC_PUSH(arena, &compiler.words, *words);
    if (!child_run(run, &compiler))
        return false;
    add_diagnostics(run, &diagnostics);
    return judge_compiler(run, &compiler);
}

bool input_build_program(Run *run, const char *output) {
    return compile(run, (const char *[]){"-o", output, NULL}, NULL);
}

static bool compile_to_ptx(Run *run, const MinicuDeviceInfo *device) {
    const char *words[6] = {"-ptx", "-o", "-"}, **next = words + 3;
    if (minicu_wants_debug_code(minicu_options(run->context)))
        *next++ = "-G";
    int capability = device->compute_major * 10 + device->compute_minor;
    if (device->kind == MINICU_DEVICE_GPU && capability < DEFAULT_TARGET && !run->command.has_arch)
        *next++ = arena_printf(&run->arena, "-arch=sm_%d", capability);
    Text ptx = {.arena = &run->arena};
    if (!compile(run, words, &ptx))
        return false;
    run->ptx = text_string(&ptx);
    run->ptx_size = ptx.length;
    run->ptx_name = arena_printf(&run->arena, "%s.ptx", run->command.file);
    return true;
}

/* ---- PTX ---- */

static bool read_ptx(Run *run) {
    const char *bytes = file_read(&run->arena, path_of_input(run), MAX_PTX_FILE_SIZE, &run->ptx_size);
    if (!bytes && errno == EFBIG)
        return run_stop(run, MINICU_FINDING_LIMIT,
                        arena_printf(&run->arena, "the file is past the limit of %d MiB", MAX_PTX_FILE_SIZE >> 20));
    if (!bytes)
        return refuse_input(run, errno);
    run->ptx = encoding_normalize(&run->arena, bytes, &run->ptx_size);
    run->ptx_name = run->command.file;
    if (strstr(run->ptx, "__global__") && !strstr(run->ptx, ".version") && !file_has_extension(run->ptx_name, ".ptx"))
        return run_fail(run, REPORT_ENVIRONMENT, "'%s' looks like source, whose name must end in .mcu or .cu",
                        run->ptx_name);
    return true;
}

bool input_read_ptx(Run *run, const MinicuDeviceInfo *device) {
    const char *file = run->command.file;
    bool is_source = file_has_extension(file, ".mcu") || file_has_extension(file, ".cu") ||
                     file_has_extension(file, ".ll") || file_has_extension(file, ".bc");
    if (is_source ? !compile_to_ptx(run, device) : !read_ptx(run))
        return false;
    report_sources_add(run->report.sources, run->ptx_name, run->ptx, run->ptx_size);
    return true;
}
