/* minicuc: the compiler's command. */
#include "driver/flags/flags.h"
#include "driver/minicuc/device.h"
#include "driver/minicuc/host/host.h"
#include "driver/minicuc/installation.h"
#include "sema/sema.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void on_crash(int signal_number) {
    static const char message[] = "minicuc: internal error: the compiler crashed, or ran out of memory\n"
                                  "This is a bug in minicu, and not in your program.\n";
    (void)signal_number;
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(EXIT_INTERNAL);
}

/* LLVM aborts on some of its failures. A handler that a sanitizer has installed says more than ours, and stays. */
static void report_crashes(void *stack, size_t size) {
    static const int signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = size}, NULL);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK}, NULL);
    }
}

typedef struct Job {
    Session *session;
    ExitCode code;
} Job;

static void *run_job(void *argument) {
    enum { SIGNAL_STACK_BYTES = 64 << 10 };
    static char signal_stack[SIGNAL_STACK_BYTES];
    report_crashes(signal_stack, sizeof signal_stack);

    Job *job = argument;
    Session *session = job->session;
    job->code = goal_needs_host(session->options->goal) ? host_build(session) : device_build(session, host_query);
    return NULL;
}

/* The stages recurse as deep as the source nests. Only a new thread can be given a stack of the size that they need.
 * Its pages cost nothing until they are used, but a cap on the address space may leave room only for a smaller one. */
static ExitCode run_on_large_stack(Session *session) {
    enum { SMALLEST_STACK_BYTES = 16 << 20 };
    Job job = {.session = session};
    for (size_t size = SEMA_STACK_BYTES; size >= SMALLEST_STACK_BYTES; size /= 4) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, size);
        pthread_t thread;
        bool started = pthread_create(&thread, &attributes, run_job, &job) == 0;
        pthread_attr_destroy(&attributes);
        if (started) {
            pthread_join(thread, NULL);
            return job.code;
        }
    }
    run_job(&job);
    return job.code;
}

/* Even the smallest compile fills most of 2 MiB. One huge page, or failing that one request for all the small ones, is
 * cheaper than a fault for each. A huge page must be aligned, so the heap below the first such address is set aside. */
static void map_first_pages(void) {
#ifdef MADV_POPULATE_WRITE
    enum { HUGE_PAGE_BYTES = 2 << 20, HEAP_BYTES = 4 * HUGE_PAGE_BYTES, FILLED_BYTES = 1536 << 10 };
    static char *volatile set_aside;
    char *heap = malloc(HUGE_PAGE_BYTES + HEAP_BYTES);
    if (!heap)
        return;
    size_t gap = HUGE_PAGE_BYTES - (uintptr_t)heap % HUGE_PAGE_BYTES;
    madvise(heap + gap, HEAP_BYTES, MADV_HUGEPAGE);
    madvise(heap + gap, FILLED_BYTES, MADV_POPULATE_WRITE);
    set_aside = realloc(heap, gap);
    (void)set_aside;
#endif
}

/* LLVM frees and allocates large blocks in quick turns, and glibc would hand each back to the system and fault it in
 * again. It would also reserve a heap of its own for the stages' thread, which a cap on the address space may refuse.
 * This runs before LLVM's constructors, which allocate too. */
__attribute__((constructor(101))) static void tune_allocator(void) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 1 << 20);
#endif
    map_first_pages();
}

/* The goals that take no input. */
static ExitCode answer(Session *session) {
    const Options *options = session->options;
    Text out = {.arena = session->arena};
    if (options->goal == GOAL_VERSION)
        installation_describe_version(&out, options->poses_as_nvcc);
    else if (options->goal == GOAL_TOOLKIT)
        text_printf(&out, "%s\n", installation_toolkit(session->arena));
    else if (options->goal == GOAL_ENVIRONMENT)
        installation_describe_environment(&out);
    else if (options->goal == GOAL_CLANGD)
        installation_describe_clangd(&out);
    else if (options->goal == GOAL_VIRTUAL_ARCHITECTURES)
        installation_list_architectures(&out, "compute");
    else if (options->goal == GOAL_REAL_ARCHITECTURES)
        installation_list_architectures(&out, "sm");
    else if (options->goal == GOAL_PASSES)
        codegen_list_passes(&options->codegen, &out);
    else
        text_add(&out, flags_help);
    return session_write(session, "-", &out);
}

static ExitCode run(Arena *arena, int argc, char **argv) {
    Options options;
    Session session = {.arena = arena, .options = &options, .findings.arena = arena};
    if (!options_parse(arena, argc, argv, &options))
        return EXIT_ENVIRONMENT;
    if (!goal_takes_input(options.goal))
        return answer(&session);

    stopwatch_start(&session.watch);
    ExitCode code = session_finish(&session, run_on_large_stack(&session));
    return code == EXIT_OK && options.run && options.goal == GOAL_PROGRAM ? host_run(&session) : code;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    ExitCode code = run(&arena, argc, argv);
    arena_release(&arena);
    return (int)code;
}
