/* What a program says as it goes and when it ends: findings, kernels' output, the profile, reports, the exit code. */
#include "toolkit/cudart/cudart.h"

#include "report/paths.h"
#include "report/profile.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static struct {
    Runtime *runtime;
    pid_t process; // a child that the program forks reports nothing
    atomic_flag has_reported;
    const char *baseline;
    ReportPaths paths;
} ending = {.has_reported = ATOMIC_FLAG_INIT};

void ending_show_findings(Runtime *runtime) {
    history_print(stderr, runtime->sources, runtime->context, &runtime->history_shown);
    if (!minicu_finding(runtime->context, runtime->findings_shown))
        return;
    fflush(stdout);
    runtime->findings_shown =
        report_print_findings(stderr, runtime->sources, runtime->context, runtime->findings_shown);
}

void ending_flush_output(Runtime *runtime) {
    if (runtime->output.length == 0)
        return;
    fwrite(runtime->output.bytes, 1, runtime->output.length, stdout);
    fflush(stdout);
    runtime->output.length = 0;
}

/* Each finding was shown when it first came up. This adds what the later launches made of it. */
static void show_summary(const Runtime *runtime) {
    fprintf(stderr, "minicu: checked %" PRIu64 " launch%s: %s\n", runtime->launches, runtime->launches == 1 ? "" : "es",
            report_tally_findings(runtime->context).text);
    const MinicuFinding *finding;
    for (size_t i = 0; runtime->launches > 1 && (finding = minicu_finding(runtime->context, i)); i++)
        if (finding->count > 1 && finding->place.file)
            fprintf(stderr, "  [%s] at line %u of %s: %" PRIu64 " times in all\n",
                    minicu_finding_kind_name(finding->kind), finding->place.line, finding->place.file, finding->count);
}

static bool was_written(bool is_written, const char *path) {
    if (!is_written)
        fprintf(stderr, "minicu: error: cannot write '%s': %s\n", path, strerror(errno));
    return is_written;
}

bool ending_report(Runtime *runtime, ReportStatus status, const char *message) {
    if (getpid() != ending.process || atomic_flag_test_and_set(&ending.has_reported))
        return true;
    const MinicuOptions *options = minicu_options(runtime->context);
    fflush(stdout);
    launch_report_unread(runtime);
    ending_show_findings(runtime);
    if (message)
        fprintf(stderr, "minicu: %s: %s\n", status == REPORT_INTERNAL ? "internal error (a bug in minicu)" : "error",
                message);
    Report report = {
        .context = runtime->context,
        .sources = runtime->sources,
        .title = runtime->images.count > 0 ? runtime->images.items[0]->name : "program",
        .status = status == REPORT_OK ? report_status_of_findings(runtime->context) : status,
        .message = message,
        .device = runtime->devices[0].info,
        .is_program = true,
        .baseline = ending.baseline,
    };
    if (!message) {
        report_print_profile(stderr, runtime->sources, runtime->context);
        report_print_estimate(stderr, runtime->context, true);
        report_print_baseline(stderr, &report);
    }
    if (options->check && !message)
        show_summary(runtime);
    bool has_json = !ending.paths.json || was_written(report_write_json(&report, ending.paths.json), options->json);
    bool has_html = !ending.paths.html || was_written(report_write_html(&report, ending.paths.html), options->html);
    return has_json && has_html;
}

void ending_stop(Runtime *runtime, ExitCode code, const char *message) {
    ending_flush_output(runtime);
    ending_report(runtime,
                  code == EXIT_INTERNAL      ? REPORT_INTERNAL
                  : code == EXIT_ENVIRONMENT ? REPORT_ENVIRONMENT
                                             : REPORT_OK,
                  message);
    watch_pass_on_signal();
    fflush(NULL);
    _exit((int)code);
}

/* ---- A normal exit ---- */

/* CUDA drops what kernels printed after the last wait, and so do we, but not in silence. */
static void warn_of_lost_output(Runtime *runtime) {
    MinicuFinding finding = {
        .kind = MINICU_FINDING_API,
        .severity = MINICU_SEVERITY_WARNING,
        .place = runtime->output_launch,
        .message = "what this kernel printed is lost, as on a GPU, since the program ends without waiting for it",
        .help = "call cudaDeviceSynchronize() after the launch",
    };
    minicu_add_finding(runtime->context, &finding);
}

/* A GPU's fault becomes a finding only when it is asked. To wait for it would print its kernels' output, which CUDA
 * drops, and might take for ever; so this asks for a while. */
static void look_for_last_fault(Runtime *runtime, Device *device) {
    enum { TRIES = 1000, PAUSE_NANOSECONDS = 1000000 };
    bool is_done = !device->is_busy;
    for (int i = 0; i < TRIES && !is_done; i++) {
        MinicuStatus status = minicu_stream_is_done(device->core, NULL, &is_done);
        if (status == MINICU_ERROR_FAULT)
            call_note_fault(&(Call){.runtime = runtime, .device = device});
        if (status != MINICU_OK)
            return;
        if (!is_done)
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
}

/* The exit code that the program should have in place of `status`. */
static int finish(int status) {
    if (getpid() != ending.process)
        return status;
    watch_stop();
    Runtime *runtime = runtime_lock();
    for (int i = 0; i < runtime->device_count; i++)
        look_for_last_fault(runtime, &runtime->devices[i]);
    if (runtime->output.length > 0)
        warn_of_lost_output(runtime);
    const char *problem = history_problem(runtime->context);
    bool has_reports = ending_report(runtime, problem ? REPORT_ENVIRONMENT : REPORT_OK, problem);
    if (status == 0)
        status = !has_reports || problem               ? EXIT_ENVIRONMENT
                 : minicu_has_errors(runtime->context) ? EXIT_PROGRAM
                                                       : EXIT_OK;
    runtime_unlock(runtime);
    return status;
}

#ifdef __GLIBC__
/* glibc tells a handler the status, and lets it call exit again to change that. */
static void on_program_exit(int status, void *unused) {
    (void)unused;
    int wanted = finish(status);
    if (wanted != status)
        exit(wanted);
}
#else
static void on_program_exit(void) {
    int wanted = finish(0);
    fflush(NULL);
    if (wanted != 0)
        _exit(wanted);
}
#endif

/* ---- The start ---- */

static void read_baseline(Runtime *runtime) {
    Report report = {.context = runtime->context};
    const char *error = report_read_baseline(&report, &runtime->arena);
    if (error)
        ending_stop(runtime, EXIT_ENVIRONMENT, error);
    ending.baseline = report.baseline;
}

void ending_prepare(Runtime *runtime) {
    ending.runtime = runtime;
    ending.process = getpid();
#ifdef __GLIBC__
    on_exit(on_program_exit, NULL);
#else
    atexit(on_program_exit);
#endif
    const char *error = report_paths_claim(&runtime->arena, minicu_options(runtime->context), &ending.paths);
    if (error)
        ending_stop(runtime, EXIT_ENVIRONMENT, error);
    read_baseline(runtime);
    watch_start(runtime);
}
