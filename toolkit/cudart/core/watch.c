/* Stopping a program from outside: MINICU_TIMEOUT, Ctrl-C, SIGTERM and SIGHUP.
 *
 * A kernel on the CPU device notices these by itself, and says where its threads are. Host code cannot, so a program
 * that owes a report has a thread that watches for them. Any other has none, and a signal ends it as it always would.
 */
#include "toolkit/cudart/cudart.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum {
    NANOSECONDS_A_LOOK = 20000000,
    LOOKS_OF_GRACE = 25,   // that a kernel has, after the timeout, to report it
    LOOKS_FOR_LOCK = 25,   // a thread that keeps the lock for longer is waiting for a GPU
    SECONDS_TO_REPORT = 5, // after a signal
};

static const struct timespec one_look = {.tv_nsec = NANOSECONDS_A_LOOK};

static struct {
    Runtime *runtime;
    pid_t process;
    atomic_int signal; // the first that came
    atomic_bool is_simulating, has_thread;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
} watch = {.lock = PTHREAD_MUTEX_INITIALIZER, .ended = PTHREAD_COND_INITIALIZER};

static void die_of(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}

void watch_pass_on_signal(void) {
    if (watch.signal)
        die_of(watch.signal);
}

static void on_signal(int number) {
    bool is_simulating = watch.is_simulating;
    if (getpid() != watch.process || !(watch.has_thread || is_simulating))
        die_of(number);
    int none = 0;
    if (!atomic_compare_exchange_strong(&watch.signal, &none, number))
        return;
    minicu_interrupt(watch.runtime->context);
    alarm(SECONDS_TO_REPORT);
    // The program must not go on meanwhile. But it may hold a lock that the report needs, so this wait has an end.
    if (!is_simulating && !call_in_progress())
        sleep(1);
}

static _Noreturn void stop_in_host_code(Runtime *runtime) {
    char message[128];
    if (watch.signal)
        snprintf(message, sizeof message, "interrupted in host code (%s)", strsignal(watch.signal));
    else
        snprintf(message, sizeof message, "the program is still in host code after the timeout of %g seconds",
                 minicu_options(runtime->context)->timeout);
    minicu_add_finding(runtime->context, &(MinicuFinding){.kind = MINICU_FINDING_TIMEOUT, .message = message});
    ending_flush_output(runtime);
    ending_report(runtime, REPORT_OK, NULL);
    watch_pass_on_signal();
    _exit(EXIT_PROGRAM); // with no flush of all streams, which would wait for a thread that is reading stdin
}

void watch_begin_simulating(void) {
    watch.is_simulating = true;
}

void watch_end_simulating(void) {
    watch.is_simulating = false;
    if (watch.signal) // it came too late for the kernel to notice
        stop_in_host_code(watch.runtime);
}

/* ---- The watching thread ---- */

/* False once the program has ended by itself. */
static bool wait_for_next_look(void) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + NANOSECONDS_A_LOOK;
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    pthread_mutex_lock(&watch.lock);
    if (watch.has_thread)
        pthread_cond_timedwait(&watch.ended, &watch.lock, &until);
    pthread_mutex_unlock(&watch.lock);
    return watch.has_thread;
}

static void try_to_lock(Runtime *runtime) {
    for (int looks = 0; pthread_mutex_trylock(&runtime->lock) != 0; looks++) {
        if (watch.signal && !watch.is_simulating && looks >= LOOKS_FOR_LOCK)
            return;
        nanosleep(&one_look, NULL);
    }
}

static void *keep_watch(void *unused) {
    (void)unused;
    Runtime *runtime = watch.runtime;
    for (int late_looks = 0; !watch.signal && late_looks < LOOKS_OF_GRACE;) {
        if (!wait_for_next_look() && !watch.signal)
            return NULL;
        late_looks += minicu_should_stop(runtime->context) == MINICU_ERROR_TIMEOUT;
    }
    try_to_lock(runtime);
    stop_in_host_code(runtime);
}

/* The thread takes none of the program's signals. */
static void start_thread(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    watch.has_thread = true;
    if (pthread_create(&watch.thread, NULL, keep_watch, NULL) != 0)
        watch.has_thread = false;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void watch_start(Runtime *runtime) {
    watch.runtime = runtime;
    watch.process = getpid();
    const MinicuOptions *options = minicu_options(runtime->context);
    if (options->timeout > 0 || options->json || options->html || minicu_wants_debug_code(options) || options->profile)
        start_thread();

    // One that is ignored, as under nohup, or that the program has taken, is left as it is.
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

void watch_stop(void) {
    pthread_mutex_lock(&watch.lock);
    bool had_thread = atomic_exchange(&watch.has_thread, false);
    pthread_cond_signal(&watch.ended);
    pthread_mutex_unlock(&watch.lock);
    if (had_thread)
        pthread_join(watch.thread, NULL);
}
