/* Starting a child process, collecting what it writes, and stopping it on time. */
#include "driver/minicurun/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

/* Users' programs do not expect a descriptor this high to be in use. */
enum { REPORT_DESCRIPTOR = 19, PIPE_COUNT = 2 };
const char CHILD_REPORT_PATH[] = "/dev/fd/19";

/* A child that is told to stop gets a while to say where it was, and to remove its files. */
enum { MILLISECONDS_A_POLL = 20, POLLS_BEFORE_ASKING = 25, POLLS_BEFORE_KILLING = 100 };

typedef struct Pipe {
    int child_descriptor;
    Text *text;
    int ends[2];
} Pipe;

static int spawn(Run *run, Child *child, Pipe pipes[PIPE_COUNT], pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (Pipe *p = pipes; p < pipes + PIPE_COUNT && !error; p++) {
        if (!p->text)
            continue;
        if (pipe(p->ends) != 0 || fcntl(p->ends[0], F_SETFD, FD_CLOEXEC) != 0 ||
            fcntl(p->ends[1], F_SETFD, FD_CLOEXEC) != 0)
            error = errno;
        else
            error = posix_spawn_file_actions_adddup2(&actions, p->ends[1], p->child_descriptor);
    }
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    VEC_PUSH(&run->arena, &child->words, NULL);
    fflush(stdout);
    if (!error)
        error = posix_spawn(id, child->path, &actions, &attributes, (char *const *)child->words.items, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void close_end(Pipe *p, int end) {
    if (p->ends[end] >= 0)
        close(p->ends[end]);
    p->ends[end] = -1;
}

/* Waits that long for the pipes, and returns whether it read anything. */
static bool collect(Pipe pipes[PIPE_COUNT], int milliseconds) {
    struct pollfd watched[PIPE_COUNT];
    for (size_t i = 0; i < PIPE_COUNT; i++)
        watched[i] = (struct pollfd){.fd = pipes[i].ends[0], .events = POLLIN};
    if (poll(watched, PIPE_COUNT, milliseconds) <= 0)
        return false;
    for (size_t i = 0; i < PIPE_COUNT; i++) {
        char bytes[65536];
        ssize_t size = watched[i].revents ? read(watched[i].fd, bytes, sizeof bytes) : -1;
        if (size > 0)
            text_add_bytes(pipes[i].text, bytes, (size_t)size);
        else if (watched[i].revents && (size == 0 || errno != EINTR))
            close_end(&pipes[i], 0);
    }
    return true;
}

static int await(Run *run, Child *child, Pipe pipes[PIPE_COUNT], pid_t id) {
    int status = 0;
    for (int late_polls = 0, idle_polls = 0; waitpid(id, &status, WNOHANG) == 0;) {
        // The pipes close a moment before the child can be waited for.
        bool is_ending = pipes[0].ends[0] < 0 && pipes[1].ends[0] < 0 && idle_polls++ < 20;
        if (is_ending)
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        else
            collect(pipes, MILLISECONDS_A_POLL);
        MinicuStatus reason = minicu_should_stop(run->context);
        if (reason == MINICU_OK)
            continue;
        child->was_stopped = true;
        if (++late_polls == (child->is_transient && reason == MINICU_ERROR_TIMEOUT ? POLLS_BEFORE_ASKING : 1))
            kill(id, SIGINT);
        if (late_polls == POLLS_BEFORE_KILLING)
            kill(id, SIGKILL);
    }
    while (collect(pipes, 0))
        continue;
    return status;
}

static void remove_with_folder(Run *run, const char *path) {
    unlink(path);
    rmdir(arena_strndup(&run->arena, path, (size_t)(strrchr(path, '/') - path)));
}

bool child_run(Run *run, Child *child) {
    Pipe pipes[PIPE_COUNT] = {{STDOUT_FILENO, child->output, {-1, -1}}, {REPORT_DESCRIPTOR, child->report, {-1, -1}}};
    pid_t id = 0;
    signal(SIGCHLD, SIG_DFL); // if it came to us ignored, there would be no status to wait for
    int error = spawn(run, child, pipes, &id);
    if (child->is_transient)
        remove_with_folder(run, child->path);
    for (size_t i = 0; i < PIPE_COUNT; i++)
        close_end(&pipes[i], 1);
    int status = error ? 0 : await(run, child, pipes, id);
    for (size_t i = 0; i < PIPE_COUNT; i++)
        close_end(&pipes[i], 0);
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    child->was_stopped |= child->signal && minicu_should_stop(run->context) != MINICU_OK;
    return !error || run_fail(run, REPORT_ENVIRONMENT, "cannot run %s: %s", child->path, strerror(error));
}
