/* The scratch folder and its commands, over POSIX. */
#include "driver/minicuc/host/scratch.h"

#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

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

static int wait_for(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) // NOLINT(bugprone-signal-handler): errno is safe
        continue;
    return status;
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

ExitCode scratch_start(Session *session, const Words *command) {
    char **words = arena_alloc_array(session->arena, command->count + 1, sizeof *words);
    for (size_t i = 0; i < command->count; i++) {
        words[i] = arena_strdup(session->arena, command->items[i]);
        if (session->options->verbose)
            fprintf(stderr, "%s%c", words[i], i + 1 < command->count ? ' ' : '\n');
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, scratch_path(session->arena, "messages"),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes; // a group of its own, so that the compiler's own children can be stopped with it
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    pid_t process = 0;
    int cause = posix_spawnp(&process, words[0], &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (cause != 0)
        return session_fail(session, EXIT_ENVIRONMENT,
                            "cannot run the C++ compiler '%s': %s; host code needs one (install g++, or give -ccbin)",
                            words[0], strerror(cause));
    scratch.command = process;
    return EXIT_OK;
}

ExitCode scratch_finish(Session *session, Text *messages) {
    int status = wait_for(scratch.command);
    while (scratch.is_ending)
        pause();
    scratch.command = 0;
    ExitCode code = scratch_read(session, scratch_path(session->arena, "messages"), messages);
    if (code == EXIT_OK && WIFSIGNALED(status))
        return session_fail(session, EXIT_ENVIRONMENT, "the C++ compiler was killed: %s", strsignal(WTERMSIG(status)));
    if (code == EXIT_OK && status != 0 && strstr(text_string(messages), strerror(ENOSPC)))
        return session_fail(session, EXIT_ENVIRONMENT, "cannot write in '%s': %s", scratch.folder, strerror(ENOSPC));
    return code == EXIT_OK && status != 0 ? EXIT_PROGRAM : code;
}
