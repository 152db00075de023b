/* Child processes, over posix_spawn. */
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static void redirect(Process *process, Redirection redirection) {
    assert(process->redirection_count < MAX_REDIRECTIONS);
    redirection.reading_end = -1;
    redirection.writing_end = -1;
    process->redirections[process->redirection_count++] = redirection;
}

void process_read_from(Process *process, int descriptor, const char *path) {
    redirect(process, (Redirection){.kind = REDIRECT_FROM_FILE, .descriptor = descriptor, .path = path});
}

void process_append_to(Process *process, int descriptor, const char *path) {
    redirect(process, (Redirection){.kind = REDIRECT_TO_FILE, .descriptor = descriptor, .path = path});
}

void process_capture(Process *process, int descriptor, Text *text) {
    redirect(process, (Redirection){.kind = REDIRECT_TO_TEXT, .descriptor = descriptor, .text = text});
}

static void close_end(int *end) {
    if (*end >= 0)
        close(*end);
    *end = -1;
}

static void close_reading_ends(Process *process) {
    for (size_t i = 0; i < process->redirection_count; i++)
        close_end(&process->redirections[i].reading_end);
}

/* ---- Starting. As posix_spawn does, these return 0 or the number of an error. ---- */

static int add_pipe(posix_spawn_file_actions_t *actions, Redirection *redirection) {
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    redirection->reading_end = ends[0];
    redirection->writing_end = ends[1];
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return posix_spawn_file_actions_adddup2(actions, ends[1], redirection->descriptor);
}

static int add_action(posix_spawn_file_actions_t *actions, Redirection *redirection) {
    int descriptor = redirection->descriptor;
    const char *path = redirection->path;
    switch (redirection->kind) {
    case REDIRECT_FROM_FILE: return posix_spawn_file_actions_addopen(actions, descriptor, path, O_RDONLY, 0);
    case REDIRECT_TO_FILE:
        return posix_spawn_file_actions_addopen(actions, descriptor, path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    case REDIRECT_TO_TEXT: return add_pipe(actions, redirection);
    }
    UNREACHABLE();
}

static int spawn(Process *process, const posix_spawn_file_actions_t *actions) {
    // We may ignore these so as to report a failed write, and a child would inherit that.
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGXFSZ);

    short flags = POSIX_SPAWN_SETSIGDEF;
    if (process->has_own_group)
        flags |= POSIX_SPAWN_SETPGROUP;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, flags);

    char **words = arena_alloc_array(process->arena, process->words.count + 1, sizeof *words); // ends in NULL
    for (size_t i = 0; i < process->words.count; i++)
        words[i] = arena_strdup(process->arena, process->words.items[i]);
    const char *program = process->program ? process->program : process->words.items[0];

    int error = posix_spawnp(&process->id, program, actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

bool process_start(Process *process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (size_t i = 0; i < process->redirection_count && !error; i++)
        error = add_action(&actions, &process->redirections[i]);
    if (!error)
        error = spawn(process, &actions);
    posix_spawn_file_actions_destroy(&actions);

    for (size_t i = 0; i < process->redirection_count; i++)
        close_end(&process->redirections[i].writing_end);
    if (error)
        close_reading_ends(process);
    errno = error;
    return !error;
}

/* ---- Waiting ---- */

static bool has_open_pipe(const Process *process) {
    for (size_t i = 0; i < process->redirection_count; i++)
        if (process->redirections[i].reading_end >= 0)
            return true;
    return false;
}

static void read_pipe(Redirection *redirection) {
    char bytes[4096]; // the checker comes here from a signal handler, whose stack may be small
    ssize_t size = read(redirection->reading_end, bytes, sizeof bytes);
    if (size > 0)
        text_add_bytes(redirection->text, bytes, (size_t)size);
    else if (size == 0 || errno != EINTR)
        close_end(&redirection->reading_end);
}

/* Waits that long for a pipe to have something, and returns whether one had. */
static bool collect(Process *process, int milliseconds) {
    struct pollfd watched[MAX_REDIRECTIONS];
    for (size_t i = 0; i < process->redirection_count; i++)
        watched[i] = (struct pollfd){.fd = process->redirections[i].reading_end, .events = POLLIN};
    if (poll(watched, process->redirection_count, milliseconds) <= 0)
        return false;
    for (size_t i = 0; i < process->redirection_count; i++)
        if (watched[i].revents)
            read_pipe(&process->redirections[i]);
    return true;
}

/* Whether it has ended. `options` are waitpid's. */
static bool reap(Process *process, int options) {
    int status = 0;
    pid_t ended = waitpid(process->id, &status, options);
    while (ended < 0 && errno == EINTR)
        ended = waitpid(process->id, &status, options);
    if (ended == 0)
        return false;

    process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    process->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    // Only what is there already: a process that it left behind may hold a pipe open for good.
    while (has_open_pipe(process) && collect(process, 0))
        continue;
    close_reading_ends(process);
    return true;
}

/* The pipes close a moment before a child can be waited for, so that moment is spent in short naps. */
static bool is_about_to_end(Process *process) {
    enum { NAPS = 20, NANOSECONDS_A_NAP = 100000 };
    for (int nap = 0; nap < NAPS; nap++) {
        if (reap(process, WNOHANG))
            return true;
        nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_A_NAP}, NULL);
    }
    return false;
}

bool process_poll(Process *process, int milliseconds) {
    bool had_open_pipe = has_open_pipe(process);
    collect(process, milliseconds);
    if (had_open_pipe && !has_open_pipe(process))
        return is_about_to_end(process);
    return reap(process, WNOHANG);
}

void process_wait(Process *process) {
    enum { MILLISECONDS_A_POLL = 20 };
    while (has_open_pipe(process))
        if (process_poll(process, MILLISECONDS_A_POLL))
            return;
    reap(process, 0);
}
