/* Running a child process, and stopping it on time. */
#include "driver/minicurun/child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Users' programs do not expect a descriptor this high to be in use. */
enum { REPORT_DESCRIPTOR = 19 };
const char CHILD_REPORT_PATH[] = "/dev/fd/19";

/* A child that is told to stop gets a while to say where it was, and to remove its files. */
enum { MILLISECONDS_A_POLL = 20, POLLS_BEFORE_ASKING = 25, POLLS_BEFORE_KILLING = 100 };

static void await(Run *run, Child *child, Process *process) {
    int late_polls = 0;
    while (!process_poll(process, MILLISECONDS_A_POLL)) {
        MinicuStatus reason = minicu_should_stop(run->context);
        if (reason == MINICU_OK)
            continue;
        child->was_stopped = true;
        late_polls++;
        bool has_own_timer = child->has_own_timer && reason == MINICU_ERROR_TIMEOUT;
        if (late_polls == (has_own_timer ? POLLS_BEFORE_ASKING : 1))
            kill(process->id, SIGINT);
        if (late_polls == POLLS_BEFORE_KILLING)
            kill(process->id, SIGKILL);
    }
}

static void remove_with_folder(Run *run, const char *path) {
    unlink(path);
    rmdir(arena_strndup(&run->arena, path, (size_t)(strrchr(path, '/') - path)));
}

bool child_run(Run *run, Child *child) {
    Process process = {.arena = &run->arena, .words = child->words, .program = child->path};
    if (child->output)
        process_capture(&process, STDOUT_FILENO, child->output);
    if (child->report)
        process_capture(&process, REPORT_DESCRIPTOR, child->report);

    signal(SIGCHLD, SIG_DFL); // if it came to us ignored, there would be no status to wait for
    fflush(stdout);
    bool has_started = process_start(&process);
    int cause = errno;
    if (child->is_transient)
        remove_with_folder(run, child->path);
    if (!has_started)
        return run_fail(run, REPORT_ENVIRONMENT, "cannot run %s: %s", child->path, strerror(cause));

    await(run, child, &process);
    child->signal = process.signal;
    child->exit_code = process.exit_code;
    child->was_stopped |= child->signal && minicu_should_stop(run->context) != MINICU_OK;
    return true;
}
