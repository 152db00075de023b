/* Seeing the host's own accesses, by taking away its right to some pages and catching the faults.
 *
 * A page is too coarse to tell a race. So after a harmless access, the page is opened for that one instruction, and
 * closed again at the trap that the processor raises after it. Only x86-64 lets a program step itself in this way.
 *
 * Signal handlers belong to the whole process, so one user at a time can have this. */
#ifndef MINICU_SIMULATOR_CHECK_STREAMS_GUARD_H
#define MINICU_SIMULATOR_CHECK_STREAMS_GUARD_H

#include "runtime/include/minicu.h"
#include "support/arena.h"

typedef enum HostAccessKind { HOST_READ, HOST_WRITE, HOST_ATOMIC, HOST_UNKNOWN } HostAccessKind;

typedef struct HostAccess {
    HostAccessKind kind;
    uintptr_t address;
    uint32_t size;         // 1 where it is not known
    uintptr_t instruction; // 0 likewise
    bool can_step;
} HostAccess;

typedef enum GuardVerdict {
    GUARD_NOT_OURS, // the handler that was there before gets the fault
    GUARD_RETRY,
    GUARD_STEP, // retry, and call `after_step` once the instruction is done
} GuardVerdict;

/* Both run in a signal handler, on the thread that made the access. */
typedef struct GuardHandlers {
    GuardVerdict (*on_fault)(void *user, const HostAccess *access);
    void (*after_step)(void *user, uintptr_t address);
    void *user;
} GuardHandlers;

/* False if another user has it. */
bool guard_start(GuardHandlers handlers);
void guard_stop(void);

/* ---- host_line.c ---- */

/* Within `on_fault`: the line of the program's own code that led to the access, if the program has line tables and
 * addr2line is installed; else an unknown place. */
MinicuPlace guard_find_line(Arena *arena, const HostAccess *access);

#endif
