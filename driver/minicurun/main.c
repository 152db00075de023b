/* minicurun: runs a kernel or a whole program, and reports on it. */
#include "driver/minicurun/input.h"
#include "driver/minicurun/terminal.h"
#include "report/profile.h"
#include "runtime/include/minicu_profile.h"
#include "support/exit.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>

static ExitCode exit_code_of(ReportStatus status) {
    switch (status) {
    case REPORT_OK: return EXIT_OK;
    case REPORT_COMPILE_ERROR:
    case REPORT_FINDING:
    case REPORT_WRONG_RESULT:
    case REPORT_TIMEOUT: return EXIT_PROGRAM;
    case REPORT_MISMATCH:
    case REPORT_ENVIRONMENT: return EXIT_ENVIRONMENT;
    case REPORT_INTERNAL: return EXIT_INTERNAL;
    }
    UNREACHABLE();
}

static bool check_gpu_model(Run *run) {
    const char *name = minicu_options(run->context)->gpu_model;
    if (!name || minicu_gpu_model_find(name))
        return true;
    Text known = {.arena = &run->arena};
    for (size_t i = 0; minicu_gpu_model_at(i); i++)
        text_printf(&known, "%s%s", i ? ", " : "", minicu_gpu_model_at(i)->name);
    return run_fail(run, REPORT_ENVIRONMENT, "there is no GPU model '%s'; there are %s", name, text_string(&known));
}

static bool check_report_path(Run *run, const char *path) {
    if (!path || !run->command.file || !file_same(path, run->command.file))
        return true;
    return run_fail(run, REPORT_ENVIRONMENT, "the report would overwrite '%s', the file being run", path);
}

static bool prepare_for_file(Run *run) {
    if (!check_gpu_model(run) || !input_check(run))
        return false;
    const char *error = report_read_baseline(&run->report, &run->arena);
    if (error)
        return run_fail(run, REPORT_ENVIRONMENT, "%s", error);
    report_sources_search_beside(run->report.sources, run->command.file);
    return true;
}

static bool pursue_goal(Run *run) {
    switch (run->command.goal) {
    case GOAL_LAUNCH: return prepare_for_file(run) && launch_kernel(run);
    case GOAL_PROGRAM: return prepare_for_file(run) && program_build_and_run(run);
    case GOAL_LIST_KERNELS: return prepare_for_file(run) && list_kernels(run);
    case GOAL_LIST_DEVICES: return list_devices(run);
    case GOAL_HELP:
    case GOAL_VERSION: break; // these have no report, and so never come here
    }
    UNREACHABLE();
}

/* A reader that has gone, as `head` does, has had all that it wanted. */
static void flush_results(Run *run) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        run_fail(run, REPORT_ENVIRONMENT, "cannot write the results: %s", strerror(errno));
}

/* `name` is as the user wrote it. */
static void write_report(Run *run, const char *path, const char *name,
                         bool (*write)(const Report *report, const char *path)) {
    if (!path || write(&run->report, path))
        return;
    run->report.status = REPORT_OK; // a grader must not take an old report for this run's
    run_fail(run, REPORT_ENVIRONMENT, "cannot write '%s': %s", name, strerror(errno));
}

static void run_and_report(Run *run) {
    const MinicuOptions *options = minicu_options(run->context);
    MinicuStatus environment = minicu_read_environment(run->context);
    if (!check_report_path(run, options->json) || !check_report_path(run, options->html))
        return;
    const char *error = report_paths_claim(&run->arena, options, &run->paths);
    if (error) {
        run_fail(run, REPORT_ENVIRONMENT, "%s", error);
        return;
    }
    run->command.is_quiet |= run->paths.standard_output != 0;
    terminal_attach(run);
    if (run_check(run, environment))
        pursue_goal(run);
    run_print_findings(run);
    flush_results(run);

    run->report.title = run->command.file ? run->command.file : "minicurun";
    run->report.expected = run->expected.items;
    run->report.expected_count = run->expected.count;
    run->report.compared = run->compared.items;
    run->report.compared_count = run->compared.count;
    write_report(run, run->has_html ? NULL : run->paths.html, options->html, report_write_html);
    write_report(run, run->has_json ? NULL : run->paths.json, options->json, report_write_json);
    terminal_detach();
    report_paths_release(&run->paths);
}

int main(int argc, char **argv) {
    Run run = {.context = minicu_create()};
    if (!run.context) {
        fputs("minicurun: error: out of memory\n", stderr);
        return EXIT_ENVIRONMENT;
    }
    run.report = (Report){.context = run.context, .sources = report_sources_create()};
    report_heed_comments(run.report.sources, run.context);
    const char *error = command_parse(&run.arena, argc, argv, run.context, &run.command);
    if (error)
        run_fail(&run, REPORT_ENVIRONMENT, "%s", error);
    else if (run.command.goal == GOAL_HELP)
        command_print_help(stdout);
    else if (run.command.goal == GOAL_VERSION)
        printf("minicurun %s\n", minicu_version());
    else
        run_and_report(&run);

    int exit_code = run.report.status == REPORT_OK ? run.program_exit_code : (int)exit_code_of(run.report.status);
    report_sources_destroy(run.report.sources);
    minicu_destroy(run.context);
    arena_release(&run.arena);
    return exit_code;
}
