/* What a program says as it goes and when it ends: findings, kernels' output, the profile, reports, the exit code. */
#include "runtime/cudart/cudart.h"

#include "runtime/report/profile.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A kernel that passes MINICU_TIMEOUT reports where its threads are. The watchdog leaves it the time for that. */
static const double WATCHDOG_GRACE_SECONDS = 0.5;

static struct {
    Runtime *runtime;
    pid_t process; // a child that the program forks reports nothing
    atomic_flag has_reported;
} ending = {.has_reported = ATOMIC_FLAG_INIT};

void ending_show_findings(Runtime *runtime) {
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
    size_t errors = 0, warnings = 0;
    const MinicuFinding *finding;
    for (size_t i = 0; (finding = minicu_finding(runtime->context, i)); i++)
        *(finding->severity == MINICU_SEVERITY_ERROR ? &errors : &warnings) += 1;
    fprintf(stderr, "minicu: checked %" PRIu64 " launch%s: %zu error%s, %zu warning%s\n", runtime->launches,
            runtime->launches == 1 ? "" : "es", errors, errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s");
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
        .title = runtime->images.count > 0 && runtime->images.items[0]->embedded->source_count > 0
                     ? runtime->images.items[0]->embedded->sources[0].name
                     : "program",
        .status = status == REPORT_OK ? report_status_of_findings(runtime->context) : status,
        .message = message,
        .device = runtime->devices[0].info,
    };
    if (options->profile && !message)
        report_print_profile(stderr, runtime->sources, runtime->context);
    if (options->check && !message)
        show_summary(runtime);
    bool has_json = !options->json || was_written(report_write_json(&report, options->json), options->json);
    bool has_html = !options->html || was_written(report_write_html(&report, options->html), options->html);
    return has_json && has_html;
}

void ending_stop(Runtime *runtime, ExitCode code, const char *message) {
    ending_flush_output(runtime);
    ending_report(runtime,
                  code == EXIT_INTERNAL      ? REPORT_INTERNAL
                  : code == EXIT_ENVIRONMENT ? REPORT_ENVIRONMENT
                                             : REPORT_OK,
                  message);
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
    Runtime *runtime = runtime_lock();
    faults_set_guards(runtime, false);
    runtime->guards.count = 0;
    for (int i = 0; i < runtime->device_count; i++)
        look_for_last_fault(runtime, &runtime->devices[i]);
    if (runtime->output.length > 0)
        warn_of_lost_output(runtime);
    bool has_reports = ending_report(runtime, REPORT_OK, NULL);
    if (status == 0)
        status = !has_reports ? EXIT_ENVIRONMENT : minicu_has_errors(runtime->context) ? EXIT_PROGRAM : EXIT_OK;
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

/* ---- MINICU_TIMEOUT, for a program that hangs outside a kernel ---- */

static void *watch(void *unused) {
    (void)unused;
    Runtime *runtime = ending.runtime;
    double timeout = minicu_options(runtime->context)->timeout, seconds = timeout + WATCHDOG_GRACE_SECONDS;
    struct timespec left = {.tv_sec = seconds < INT32_MAX ? (time_t)seconds : INT32_MAX};
    left.tv_nsec = seconds < INT32_MAX ? (long)((seconds - (double)left.tv_sec) * 1e9) : 0;
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;

    runtime_lock();
    char message[128];
    snprintf(message, sizeof message, "the program is still in host code after the timeout of %g seconds", timeout);
    minicu_add_finding(runtime->context, &(MinicuFinding){.kind = MINICU_FINDING_TIMEOUT, .message = message});
    ending_flush_output(runtime);
    ending_report(runtime, REPORT_OK, NULL);
    _exit(EXIT_PROGRAM); // with no flush of all streams, which would wait for a thread that is reading stdin
}

void ending_prepare(Runtime *runtime) {
    ending.runtime = runtime;
    ending.process = getpid();
#ifdef __GLIBC__
    on_exit(on_program_exit, NULL);
#else
    atexit(on_program_exit);
#endif
    const MinicuOptions *options = minicu_options(runtime->context);
    pthread_t watchdog;
    if (options->timeout > 0 && pthread_create(&watchdog, NULL, watch, NULL) == 0)
        pthread_detach(watchdog);
}
