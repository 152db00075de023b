/* minicugrade: runs the course's tests on any compiler, several at a time. */
#include "course/grader/report.h"
#include "support/exit.h"
#include "support/file.h"

#include <errno.h>
#include <ftw.h>
#include <jansson.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

extern char **environ;

typedef struct Grading {
    const Options *options;
    const char *minicuc, *minicurun;
    const char *scratch;
    TestVec tests;
    FILE *text; // where the results are printed

    pthread_mutex_t lock; // for all below, and for the arena
    Arena *arena;
    Result *results;
    bool *is_done;
    size_t started, printed;
    const char *obstacle; // why nothing can be graded, or NULL
} Grading;

/* ---- The workers ---- */

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(const char *path) {
    enum { MOST_OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* False once there is no more to do. */
static bool take_test(Grading *grading, size_t *index) {
    pthread_mutex_lock(&grading->lock);
    *index = grading->started++;
    bool is_taken = *index < grading->tests.count && !grading->obstacle && !bounded_caught_signal();
    pthread_mutex_unlock(&grading->lock);
    return is_taken;
}

/* Results are printed in the order of the tests, each as soon as all before it are in. */
static void hand_in(Grading *grading, size_t index, Result result) {
    pthread_mutex_lock(&grading->lock);
    result.message = result.message ? arena_strdup(grading->arena, result.message) : NULL;
    result.repeat = result.repeat ? arena_strdup(grading->arena, result.repeat) : NULL;
    grading->results[index] = result;
    grading->is_done[index] = true;
    if (result.verdict == VERDICT_NOT_GRADED && !grading->obstacle)
        grading->obstacle = arena_printf(grading->arena, "%s: %s", grading->tests.items[index].name, result.message);

    bool is_stopping = grading->obstacle || bounded_caught_signal();
    while (!is_stopping && grading->printed < grading->tests.count && grading->is_done[grading->printed]) {
        report_test(grading->text, &grading->tests.items[grading->printed], &grading->results[grading->printed]);
        grading->printed++;
    }
    pthread_mutex_unlock(&grading->lock);
}

static void *work(void *argument) {
    Grading *grading = argument;
    size_t index;
    while (take_test(grading, &index)) {
        Arena arena = {0};
        Trial trial = {
            .arena = &arena,
            .options = grading->options,
            .minicuc = grading->minicuc,
            .minicurun = grading->minicurun,
            .test = &grading->tests.items[index],
            .scratch = arena_printf(&arena, "%s/%zu", grading->scratch, index),
        };
        if (mkdir(trial.scratch, S_IRWXU) == 0)
            trial_run(&trial);
        else
            trial_fail(&trial, VERDICT_NOT_GRADED, "cannot make '%s': %s", trial.scratch, strerror(errno));
        remove_folder(trial.scratch);
        hand_in(grading, index, trial.result);
        arena_release(&arena);
    }
    return NULL;
}

static void run_workers(Grading *grading) {
    size_t helpers = grading->options->jobs - 1; // this thread is one too
    pthread_t *threads = arena_alloc_array(grading->arena, helpers, sizeof *threads);
    size_t count = 0;
    while (count < helpers && pthread_create(&threads[count], NULL, work, grading) == 0)
        count++;
    work(grading);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

/* ---- Setting up ---- */

/* A grade must not depend on what the shell has set for minicurun, nor should 200 crashes leave 200 core files. */
static void clean_environment(Arena *arena) {
    Words names = {0};
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "MINICU_", strlen("MINICU_")) == 0)
            VEC_PUSH(arena, &names, arena_strndup(arena, *entry, strcspn(*entry, "=")));
    for (size_t i = 0; i < names.count; i++)
        unsetenv(names.items[i]);

    struct rlimit cores;
    if (getrlimit(RLIMIT_CORE, &cores) == 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){.rlim_cur = 0, .rlim_max = cores.rlim_max});
}

/* Its name alone if the PATH leads to it, which keeps the commands that repeat a test short. */
static const char *program_in(Arena *arena, const char *folder, const char *name) {
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : ""; *at; at += strspn(at, ":")) {
        size_t length = strcspn(at, ":");
        const char *found = arena_printf(arena, "%.*s/%s", (int)length, at, name);
        if (access(found, X_OK) == 0)
            return file_same(found, path) ? name : path;
        at += length;
    }
    return path;
}

static const char *own_tests(Arena *arena, const char *folder) {
    const char *path = arena_printf(arena, "%s/../share/minicu/course/tests", folder);
    char *resolved = realpath(path, NULL);
    if (resolved)
        path = arena_strdup(arena, resolved);
    free(resolved);
    return path;
}

static ExitCode write_json(Grading *grading) {
    const char *path = grading->options->json;
    Text json = {.arena = grading->arena};
    report_json(&json, grading->options, grading->tests, grading->results);
    bool is_written = strcmp(path, "-") == 0 ? fputs(text_string(&json), stdout) >= 0 && fflush(stdout) == 0
                                             : file_write(path, text_string(&json), json.length);
    if (!is_written)
        options_refuse("cannot write '%s': %s", path, strerror(errno));
    return is_written ? EXIT_OK : EXIT_ENVIRONMENT;
}

static ExitCode conclude(Grading *grading) {
    int interruption = bounded_caught_signal();
    if (interruption) { // all is cleaned up, and the shell should still learn how this ended
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    if (grading->obstacle) {
        options_refuse("%s", grading->obstacle);
        return EXIT_ENVIRONMENT;
    }
    report_levels(grading->text, grading->tests, grading->results);
    if (grading->options->json && write_json(grading) != EXIT_OK)
        return EXIT_ENVIRONMENT;
    for (size_t i = 0; i < grading->tests.count; i++)
        if (report_is_failure(grading->results[i].verdict))
            return EXIT_PROGRAM;
    return EXIT_OK;
}

static ExitCode grade(Arena *arena, const Options *options, const char *folder, TestVec tests) {
    const char *temporary = getenv("TMPDIR");
    char *scratch = arena_printf(arena, "%s/minicugrade-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    bounded_catch_signals();
    if (!mkdtemp(scratch)) {
        options_refuse("cannot make a folder for the compiler's output, '%s': %s", scratch, strerror(errno));
        return EXIT_ENVIRONMENT;
    }
    clean_environment(arena);
    json_object_seed(0); // before there are threads

    bool has_json_on_stdout = options->json && strcmp(options->json, "-") == 0;
    Grading grading = {
        .options = options,
        .minicuc = program_in(arena, folder, "minicuc"),
        .minicurun = program_in(arena, folder, "minicurun"),
        .scratch = scratch,
        .tests = tests,
        .text = has_json_on_stdout ? stderr : stdout,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .arena = arena,
        .results = arena_alloc_array(arena, tests.count, sizeof(Result)),
        .is_done = arena_alloc_array(arena, tests.count, sizeof(bool)),
    };
    run_workers(&grading);
    remove_folder(scratch);
    return conclude(&grading);
}

static ExitCode run(Arena *arena, int argc, char **argv) {
    Options options;
    if (!options_parse(arena, argc, argv, &options))
        return EXIT_ENVIRONMENT;
    if (options.wants_help || options.wants_version) {
        fputs(options.wants_help ? options_help : "minicugrade " MINICU_VERSION "\n", stdout);
        return EXIT_OK;
    }
    const char *folder = file_program_folder(arena);
    if (!folder) {
        options_refuse("cannot find the folder of minicugrade, where minicuc and minicurun should be");
        return EXIT_ENVIRONMENT;
    }

    TestVec tests = {0};
    if (!suite_load(arena, &options, own_tests(arena, folder), &tests))
        return EXIT_ENVIRONMENT;
    if (!options.wants_list)
        return grade(arena, &options, folder, tests);
    for (size_t i = 0; i < tests.count; i++)
        puts(tests.items[i].path);
    return EXIT_OK;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    ExitCode code = run(&arena, argc, argv);
    arena_release(&arena);
    return (int)code;
}
