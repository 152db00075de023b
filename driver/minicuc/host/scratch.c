/* The scratch folder and its commands, over POSIX. */
#include "driver/minicuc/host/scratch.h"

#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_INTERMEDIATE_SIZE = 1 << 30 };

/* The folder is removed by a janitor: a process that waits on a pipe until minicuc and every command that it started
 * are gone. So the cleaning need not fit in a signal handler, and follows a crash too. */
static struct {
    char folder[PATH_MAX];
    int lifeline; // the pipe's writing end
    pid_t janitor;
    volatile pid_t command;          // also its process group
    volatile sig_atomic_t is_ending; // a handler is at work, perhaps in another thread
} scratch;

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static void remove_folder(void) {
    DIR *folder = opendir(scratch.folder);
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
    }
    rmdir(scratch.folder);
}

static _Noreturn void run_janitor(int lifeline) {
    char byte;
    setpgid(0, 0);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (stream != lifeline)
            close(stream);
    while (read(lifeline, &byte, 1) < 0 && errno == EINTR)
        continue;
    remove_folder();
    _exit(0);
}

static Process wait_for(pid_t id) {
    Process process = {.id = id};
    process_wait(&process); // NOLINT(bugprone-signal-handler): it captures nothing
    return process;
}

void scratch_stop(void) {
    if (scratch.command > 0) {
        kill(-scratch.command, SIGTERM);
        wait_for(scratch.command);
        scratch.command = 0;
    }
}

void scratch_close(void) {
    scratch_stop();
    pid_t janitor = scratch.janitor;
    scratch.janitor = 0;
    if (janitor > 0) {
        // A byte, since a compiler cache may have left a server behind that holds the pipe open.
        ssize_t written = write(scratch.lifeline, "", 1);
        close(scratch.lifeline);
        if (written == 1)
            wait_for(janitor);
    }
}

static void on_fatal_signal(int number) {
    scratch.is_ending = true;
    scratch_close();
    signal(number, SIG_DFL);
    raise(number);
}

ExitCode scratch_open(Session *session) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    snprintf(scratch.folder, sizeof scratch.folder, "%s%s/minicuc-XXXXXX", parent[0] == '/' ? "" : "./", parent);

    sigset_t held, before; // the janitor keeps them blocked for good
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaddset(&held, fatal_signals[i]);
    sigprocmask(SIG_BLOCK, &held, &before);
    int ends[2];
    bool has_folder = mkdtemp(scratch.folder) != NULL;
    scratch.janitor = has_folder && pipe(ends) == 0 ? fork() : -1;
    int cause = errno;
    if (scratch.janitor == 0) {
        close(ends[1]);
        run_janitor(ends[0]);
    } else if (scratch.janitor > 0) {
        close(ends[0]);
        scratch.lifeline = ends[1];
        for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
            if (signal(fatal_signals[i], on_fatal_signal) == SIG_IGN)
                signal(fatal_signals[i], SIG_IGN);
    } else if (has_folder) {
        remove_folder();
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (scratch.janitor < 0)
        return session_fail(session, EXIT_ENVIRONMENT, "cannot make a temporary folder in '%s': %s", parent,
                            strerror(cause));
    return EXIT_OK;
}

const char *scratch_path(Arena *arena, const char *name) {
    return arena_printf(arena, "%s/%s", scratch.folder, name);
}

ExitCode scratch_write(Session *session, const char *path, const Text *text) {
    if (file_write(path, text_string(text), text->length))
        return EXIT_OK;
    return session_fail(session, EXIT_ENVIRONMENT, "cannot write '%s': %s", path, strerror(errno));
}

ExitCode scratch_read(Session *session, const char *path, Text *text) {
    size_t size = 0;
    char *bytes = file_read(session->arena, path, MAX_INTERMEDIATE_SIZE, &size);
    if (!bytes)
        return session_fail(session, EXIT_ENVIRONMENT, "cannot read '%s': %s", path, strerror(errno));
    *text = (Text){.arena = session->arena, .bytes = bytes, .length = size, .capacity = size + 1};
    return EXIT_OK;
}

static void show_command(Session *session, const Words *command) {
    if (session->options->poses_as_nvcc)
        fputs("#$ ", stderr);
    for (size_t i = 0; i < command->count; i++)
        fprintf(stderr, "%s%c", text_quote_for_shell(session->arena, command->items[i]),
                i + 1 < command->count ? ' ' : '\n');
}

static ExitCode refuse_command(Session *session, const char *program, int cause) {
    if (program == session->options->archiver)
        return session_fail(session, EXIT_ENVIRONMENT, "cannot run the archiver '%s': %s", program, strerror(cause));
    return session_fail(session, EXIT_ENVIRONMENT,
                        "cannot run the C++ compiler '%s': %s; host code needs one (install g++, or give -ccbin)",
                        program, strerror(cause));
}

/* GCC and Clang outlive the passes that they start, and say so when one has been killed, as by `ulimit -t`. */
static const char *limit_that_killed_pass(const char *messages) {
    static const int signals[] = {SIGKILL, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        char by_gcc[128], by_clang[128];
        snprintf(by_gcc, sizeof by_gcc, "%s signal terminated program", strsignal(signals[i]));
        snprintf(by_clang, sizeof by_clang, "unable to execute command: %s", strsignal(signals[i]));
        if (strstr(messages, by_gcc) || strstr(messages, by_clang))
            return strsignal(signals[i]);
    }
    return NULL;
}

ExitCode scratch_start(Session *session, const Words *command) {
    if (session->options->verbose)
        show_command(session, command);

    // A file and not a pipe, which would fill while the device half keeps us busy.
    const char *messages = scratch_path(session->arena, "messages");
    unlink(messages);
    Process process = {.arena = session->arena, .words = *command, .has_own_group = true};
    process_read_from(&process, STDIN_FILENO, "/dev/null");
    process_append_to(&process, STDOUT_FILENO, messages);
    process_append_to(&process, STDERR_FILENO, messages);
    if (!process_start(&process))
        return refuse_command(session, command->items[0], errno);
    scratch.command = process.id;
    return EXIT_OK;
}

ExitCode scratch_finish(Session *session, Text *messages) {
    Process process = wait_for(scratch.command);
    while (scratch.is_ending)
        pause();
    scratch.command = 0;

    ExitCode code = scratch_read(session, scratch_path(session->arena, "messages"), messages);
    if (code != EXIT_OK)
        return code;
    if (process.signal == 0 && process.exit_code == 0)
        return EXIT_OK;
    const char *killer = process.signal ? strsignal(process.signal) : limit_that_killed_pass(text_string(messages));
    if (killer)
        return session_fail(session, EXIT_ENVIRONMENT, "the C++ compiler was killed: %s", killer);
    if (strstr(text_string(messages), strerror(ENOSPC)))
        return session_fail(session, EXIT_ENVIRONMENT, "cannot write in '%s': %s", scratch.folder, strerror(ENOSPC));
    return EXIT_PROGRAM;
}
