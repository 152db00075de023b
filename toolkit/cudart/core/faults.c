/* Explains the host's own faults, such as a device pointer that it follows.
 *
 * The handler calls functions that are not safe in signal handlers in general. But these signals come from the
 * instruction that the thread is at, which is nearly always the program's own. Where it is within malloc or the
 * runtime and a lock is held, an alarm ends the wait. */
#include "toolkit/cudart/cudart.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum { MAX_MESSAGE = 512, HANDLER_STACK_SIZE = 1 << 18, HANDLER_SECONDS = 5 };

static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
static struct sigaction earlier_actions[COUNT_OF(signals)];

/* The system reads the byte for us, and may put it back. It says EFAULT where we would have crashed. */
static bool can_reach(MinicuAddress address, bool writes) {
    int ends[2];
    if (pipe(ends) != 0)
        return true;
    bool can = write(ends[1], pointer_to(address), 1) == 1;
    if (can && writes)
        can = read(ends[0], pointer_to(address), 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return can;
}

bool faults_is_readable(MinicuAddress address) {
    return can_reach(address, false);
}

bool faults_is_writable(MinicuAddress address) {
    return can_reach(address, true);
}

/* ---- The handler ---- */

static _Noreturn void stop_at_bad_pointer(Runtime *runtime, const MinicuAllocationInfo *allocation, const char *message,
                                          const char *help) {
    MinicuNote notes[2];
    size_t count = memory_notes(allocation, notes), own = allocation->label.allocated_at.file != NULL;
    MinicuFinding finding = {
        .kind = MINICU_FINDING_API,
        .place = allocation->label.allocated_at,
        .message = message,
        .help = help,
        .related = notes + own,
        .related_count = count - own,
    };
    minicu_add_finding(runtime->context, &finding);
    ending_stop(runtime, EXIT_PROGRAM, NULL);
}

/* The core may hold its lock, so this finding is only printed. */
static void explain_fault_in_call(const Call *call, MinicuAddress address) {
    char message[MAX_MESSAGE];
    snprintf(message, sizeof message, "%s crashes at the host address 0x%" PRIx64, call->function, address);
    MinicuFinding finding = {
        .kind = MINICU_FINDING_API,
        .place = call->place,
        .message = message,
        .help = "check each host pointer that it is given, and that the size is not more than was allocated",
        .count = 1,
    };
    report_print_finding(stderr, call->runtime->sources, &finding);
}

/* Ends the program if the address tells what it did wrong. */
static void blame_pointer(Runtime *runtime, MinicuAddress address) {
    enum { MALLOC_HEADER_SIZE = 16 }; // free begins by reading this, just below the pointer
    MinicuAllocationInfo allocation;
    if (!minicu_find_allocation(runtime->context, address, &allocation)) {
        if (minicu_find_allocation(runtime->context, align_up(address + 1, MALLOC_HEADER_SIZE), &allocation))
            stop_at_bad_pointer(runtime, &allocation, "the host reads just before this memory, as free or delete would",
                                "what CUDA allocated goes back with cudaFree or cudaFreeHost");
    } else if (allocation.kind == MINICU_MEMORY_DEVICE) {
        char message[MAX_MESSAGE];
        snprintf(message, sizeof message,
                 "the host follows a device pointer, to byte %" PRIu64 " of these %" PRIu64 " bytes of device memory",
                 address - allocation.address, allocation.size);
        stop_at_bad_pointer(runtime, &allocation, message,
                            "only kernels can use it; copy it with cudaMemcpy, or allocate it with cudaMallocManaged");
    } else if (allocation.is_freed) {
        stop_at_bad_pointer(runtime, &allocation, "the host uses this memory after it was freed", NULL);
    }
}

static void report_host_fault(int number, MinicuAddress address) {
    Runtime *runtime = runtime_lock();
    if (number == SIGSEGV || number == SIGBUS)
        blame_pointer(runtime, address);
    char message[MAX_MESSAGE];
    snprintf(message, sizeof message, "host code has crashed: %s", strsignal(number));
    launch_report_unread(runtime); // often the first cause
    minicu_add_finding(runtime->context, &(MinicuFinding){.kind = MINICU_FINDING_TRAP, .message = message});
    ending_report(runtime, REPORT_OK, NULL);
    runtime_unlock(runtime);
}

static void on_signal(int number, siginfo_t *info, void *machine_state) {
    (void)machine_state;
    int saved_errno = errno;
    unsigned earlier_alarm = alarm(HANDLER_SECONDS);
    const Call *call = call_in_progress();
    if (call && number != SIGABRT)
        explain_fault_in_call(call, address_of(info->si_addr));
    if (!call)
        report_host_fault(number, address_of(info->si_addr));
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &earlier_actions[i], NULL);
    if (number == SIGABRT || info->si_code <= 0) // a true fault comes again by itself
        raise(number);
    alarm(earlier_alarm);
    errno = saved_errno;
}

void faults_prepare(void) {
    static char stack[HANDLER_STACK_SIZE]; // for a host that has run out of its own, with a large local array
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &earlier_actions[i]);
}
