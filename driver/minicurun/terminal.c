/* Signals, the kernel's printf, and progress on a terminal. */
#include "driver/minicurun/terminal.h"

#include "report/progress.h"
#include "support/exit.h"
#include "support/file.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SECONDS_TO_STOP = 5 };

/* A signal handler has no other way to find the run. */
static _Atomic(Run *) attached_run;

static void on_interrupt(int number) {
    (void)number;
    Run *run = attached_run;
    if (run)
        minicu_interrupt(run->context);
    unsigned pending = alarm(0);
    alarm(pending ? pending : SECONDS_TO_STOP); // ends a run that is stuck where it cannot look, as on a pipe
}

static void on_crash(int number) {
    (void)number;
    static const char message[] =
        "minicurun: internal error: it crashed; this is a bug in minicu, not in your program\n";
    static const char report[] = "{\"version\": 1, \"status\": \"internal\", \"device\": null, \"time_ms\": 0, "
                                 "\"launches\": [], \"expect\": [], \"findings\": [], \"profile\": []}\n";
    Run *run = attached_run;
    const char *path = run ? run->paths.json : NULL;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    if (path)
        file_write(path, report, sizeof report - 1);
    _exit(EXIT_INTERNAL);
}

/* A signal that is ignored, as under nohup, or that a sanitizer has taken, is left as it is. But a script starts
 * its background jobs with SIGINT ignored, and may still want to send it. */
static void handle(int number, void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, before;
    if (sigaction(number, &action, &before) == 0 && before.sa_handler != SIG_DFL && number != SIGINT)
        sigaction(number, &before, NULL);
}

static void print_output(void *unused, const char *text, size_t length) {
    (void)unused;
    fwrite(text, 1, length, stdout);
}

void terminal_attach(Run *run) {
    attached_run = run;
    handle(SIGINT, on_interrupt, SA_RESTART);
    handle(SIGTERM, on_interrupt, SA_RESTART);
    handle(SIGHUP, on_interrupt, SA_RESTART);
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        handle(crashes[i], on_crash, (int)SA_RESETHAND);
    // A failed write then gives an error, and the report is still written.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    minicu_on_output(run->context, print_output, NULL);
    if (!run->command.is_quiet)
        progress_attach(&run->arena, run->context);
}

void terminal_detach(void) {
    attached_run = NULL;
}
