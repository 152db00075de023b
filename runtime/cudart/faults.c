/* Explains the host's own faults: a device pointer that it follows, and managed memory that it touches too early.
 *
 * The handler calls functions that are not safe in signal handlers in general. But these signals come from the
 * instruction that the thread is at, which is nearly always the program's own. Where it is within malloc or the
 * runtime and a lock is held, an alarm ends the wait. */
#include "runtime/cudart/cudart.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_MESSAGE = 512, HANDLER_STACK_SIZE = 1 << 18, HANDLER_SECONDS = 5 };

static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
static struct sigaction earlier_actions[COUNT_OF(signals)];

bool faults_is_readable(MinicuAddress address) {
    int ends[2]; // the system reads the byte for us, and says EFAULT where we would have crashed
    if (pipe(ends) != 0)
        return true;
    bool is_readable = write(ends[1], pointer_to(address), 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return is_readable;
}

/* ---- Guards ---- */

static void protect(const Guard *guard, bool is_on) {
    int protection = !is_on ? PROT_READ | PROT_WRITE : guard->is_written ? PROT_NONE : PROT_READ;
    mprotect(pointer_to(guard->allocation.address), guard->allocation.size, protection);
}

void faults_set_guards(Runtime *runtime, bool is_on) {
    for (size_t i = 0; i < runtime->guards.count; i++)
        protect(&runtime->guards.items[i], is_on);
}

void faults_add_guard(Runtime *runtime, Guard guard) {
    for (size_t i = 0; i < runtime->guards.count; i++) {
        Guard *known = &runtime->guards.items[i];
        if (known->allocation.address == guard.allocation.address) {
            *known = guard.is_written || !known->is_written ? guard : *known;
            return;
        }
    }
    VEC_PUSH(&runtime->arena, &runtime->guards, guard);
}

/* Reports a touch of guarded memory, and lets the program go on. */
static bool trip_guard(Runtime *runtime, MinicuAddress address) {
    for (size_t i = 0; i < runtime->guards.count; i++) {
        Guard guard = runtime->guards.items[i];
        if (address - guard.allocation.address >= guard.allocation.size)
            continue;
        char message[MAX_MESSAGE];
        snprintf(message, sizeof message,
                 "the host %s the managed memory '%s' before the synchronisation, while '%s' may still be %s it",
                 guard.is_written ? "uses" : "writes", guard.name, guard.kernel,
                 guard.is_written ? "writing" : "reading");
        MinicuNote notes[2];
        MinicuFinding finding = {
            .kind = MINICU_FINDING_API,
            .kernel = guard.kernel,
            .place = guard.launch,
            .message = message,
            .help = "a launch returns at once; call cudaDeviceSynchronize() after it",
            .related = notes,
            .related_count = memory_notes(&guard.allocation, notes),
        };
        minicu_add_finding(runtime->context, &finding);
        protect(&guard, false);
        runtime->guards.items[i] = runtime->guards.items[--runtime->guards.count];
        ending_show_findings(runtime);
        return true;
    }
    return false;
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

/* Another thread may have tripped a guard while this one waited for the lock. */
static bool was_guarded(Runtime *runtime, MinicuAddress address) {
    MinicuAllocationInfo allocation;
    return minicu_options(runtime->context)->check && minicu_find_allocation(runtime->context, address, &allocation) &&
           allocation.kind == MINICU_MEMORY_MANAGED && !allocation.is_freed && faults_is_readable(address);
}

/* Whether the program can go on. */
static bool handle_host_fault(int number, MinicuAddress address) {
    Runtime *runtime = runtime_lock();
    bool is_access = number == SIGSEGV || number == SIGBUS;
    bool is_mended = is_access && (trip_guard(runtime, address) || was_guarded(runtime, address));
    if (is_access && !is_mended)
        blame_pointer(runtime, address);
    if (!is_mended) {
        char message[MAX_MESSAGE];
        snprintf(message, sizeof message, "host code has crashed: %s", strsignal(number));
        launch_report_unread(runtime); // often the first cause
        minicu_add_finding(runtime->context, &(MinicuFinding){.kind = MINICU_FINDING_TRAP, .message = message});
        ending_report(runtime, REPORT_OK, NULL);
    }
    runtime_unlock(runtime);
    return is_mended;
}

static void on_signal(int number, siginfo_t *info, void *machine_state) {
    (void)machine_state;
    int saved_errno = errno;
    unsigned earlier_alarm = alarm(HANDLER_SECONDS);
    const Call *call = call_in_progress();
    if (call && number != SIGABRT)
        explain_fault_in_call(call, address_of(info->si_addr));
    if (call || !handle_host_fault(number, address_of(info->si_addr))) {
        for (size_t i = 0; i < COUNT_OF(signals); i++)
            sigaction(signals[i], &earlier_actions[i], NULL);
        if (number == SIGABRT || info->si_code <= 0) // a true fault comes again by itself
            raise(number);
    }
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
