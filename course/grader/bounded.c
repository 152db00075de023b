/* The limits are watched from outside. A limit on the address space would stop Java, Go and any build with a sanitizer
 * from starting at all, since they reserve far more than they use. */
#include "course/grader/bounded.h"

#include "support/file.h"
#include "support/quantity.h"
#include "support/stopwatch.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_int caught_signal; // a handler has nowhere else to put it

static void on_signal(int number) {
    caught_signal = number;
}

void bounded_catch_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
}

int bounded_caught_signal(void) {
    return caught_signal;
}

static uint64_t size_of_file(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* The field of a line of /proc/PID/stat that proc(5) gives this number. The second is a name, which may hold spaces. */
static uint64_t stat_field(const char *line, int number) {
    const char *at = strrchr(line, ')');
    for (int field = 2; at && field < number; field++)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, NULL, 10) : 0;
}

/* The resident memory of all processes in a group; 0 on a system with no /proc. */
static uint64_t memory_of_group(pid_t group) {
    enum { GROUP_FIELD = 5, RESIDENT_PAGES_FIELD = 24, LONGEST_LINE = 4096 };
    DIR *processes = opendir("/proc");
    if (!processes)
        return 0;
    Arena arena = {0};
    uint64_t pages = 0;
    for (const struct dirent *entry = readdir(processes); entry; entry = readdir(processes)) {
        if (entry->d_name[0] < '1' || entry->d_name[0] > '9')
            continue;
        size_t size;
        const char *line = file_read(&arena, arena_printf(&arena, "/proc/%s/stat", entry->d_name), LONGEST_LINE, &size);
        if (line && stat_field(line, GROUP_FIELD) == (uint64_t)group)
            pages += stat_field(line, RESIDENT_PAGES_FIELD);
    }
    closedir(processes);
    arena_release(&arena);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

static const char *flood_of(Arena *arena, Bounded bounded) {
    if (size_of_file(bounded.log) > MAX_MESSAGES_SIZE)
        return arena_printf(arena, "printed more than %s", quantity_spell_size(MAX_MESSAGES_SIZE).text);
    if (size_of_file(bounded.output) > MAX_OUTPUT_SIZE)
        return arena_printf(arena, "wrote more than %s", quantity_spell_size(MAX_OUTPUT_SIZE).text);
    return NULL;
}

/* Waits until the process has ended, and returns NULL; or until it passes a limit, and says which. */
static const char *watch(Process *process, const Options *options, Bounded bounded) {
    enum { QUICK_POLLS = 50, SLOW_POLL_MILLISECONDS = 25 }; // most compiles are over before memory could matter
    Arena *arena = process->arena;
    double deadline = stopwatch_seconds_now() + options->timeout;
    for (unsigned polls = 0; !process_poll(process, polls < QUICK_POLLS ? 1 : SLOW_POLL_MILLISECONDS); polls++) {
        const char *flood = flood_of(arena, bounded);
        if (flood)
            return flood;
        if (caught_signal)
            return "was interrupted";
        if (stopwatch_seconds_now() > deadline)
            return arena_printf(arena, "did not end within %g seconds", options->timeout);
        if (polls >= QUICK_POLLS && memory_of_group(process->id) > options->max_memory)
            return arena_printf(arena, "used more than %s of memory", quantity_spell_size(options->max_memory).text);
    }
    return NULL;
}

/* A NUL would hide what comes after it. */
static const char *read_messages(Arena *arena, const char *log) {
    size_t size = 0;
    bool fits = size_of_file(log) <= MAX_MESSAGES_SIZE || truncate(log, MAX_MESSAGES_SIZE) == 0;
    char *text = fits ? file_read(arena, log, MAX_MESSAGES_SIZE, &size) : NULL;
    for (size_t i = 0; text && i < size; i++)
        if (text[i] == '\0')
            text[i] = '?';
    return text ? text : "";
}

Ending bounded_run(Arena *arena, const Options *options, Bounded bounded) {
    remove(bounded.log);
    Process process = {.arena = arena, .words = bounded.words, .has_own_group = true};
    process_read_from(&process, STDIN_FILENO, "/dev/null");
    process_append_to(&process, STDOUT_FILENO, bounded.log);
    process_append_to(&process, STDERR_FILENO, bounded.log);
    if (!process_start(&process)) {
        const char *problem = arena_printf(arena, "could not be started: %s", strerror(errno));
        return (Ending){.problem = problem, .did_not_start = true, .messages = ""};
    }

    const char *problem = watch(&process, options, bounded);
    kill(-process.id, SIGKILL);
    if (problem) {
        kill(process.id, SIGKILL); // it may have left its group
        process_wait(&process);
    } else if (process.signal) {
        problem = arena_printf(arena, "crashed: %s", strsignal(process.signal));
    } else {
        problem = flood_of(arena, bounded);
    }
    return (Ending){.problem = problem, .exit_code = process.exit_code, .messages = read_messages(arena, bounded.log)};
}
