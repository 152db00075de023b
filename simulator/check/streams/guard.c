/* The signal handlers behind the guards, and what they can learn of the instruction that faulted. */
#define _GNU_SOURCE // for the registers of a ucontext_t

#include "simulator/check/streams/guard.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_OPEN_PAGES = 32 }; // for one instruction: a gather can touch 16

static const int signals[] = {SIGSEGV, SIGBUS, SIGTRAP};

static struct {
    atomic_flag is_taken;
    GuardHandlers handlers;
    struct sigaction earlier[COUNT_OF(signals)];
} guard = {.is_taken = ATOMIC_FLAG_INIT};

/* The pages that are open for the instruction that this thread is stepping through. */
static _Thread_local struct {
    uintptr_t addresses[MAX_OPEN_PAGES];
    size_t count;
} step;

#if defined(__x86_64__) && defined(__linux__)

enum { TRAP_FLAG = 0x100, FAULT_IS_WRITE = 2 };

/* An instruction is prefixes, then perhaps REX, VEX or EVEX, then its opcode (Intel's manual, volume 2, chapter 2). */
typedef struct Encoding {
    bool is_locked, has_16_bits, is_scalar, has_64_bits, is_masked;
    unsigned map; // 0 for one-byte opcodes, and 1 for those after 0F
    uint32_t vector_size;
    unsigned char opcode;
} Encoding;

static const unsigned char *read_vector_prefix(const unsigned char *code, Encoding *encoding) {
    enum { VEX2 = 0xc5, VEX3 = 0xc4, EVEX = 0x62 };
    if (*code != VEX2 && *code != VEX3 && *code != EVEX)
        return code;
    unsigned char widths = code[*code == VEX2 ? 1 : 2];
    encoding->map = *code == VEX2 ? 1 : code[1] & 7;
    encoding->is_scalar = (widths & 3) >= 2; // stands for the prefix F3 or F2
    if (*code != EVEX) {
        encoding->vector_size = widths & 4 ? 32 : 16;
        return code + (*code == VEX2 ? 2 : 3);
    }
    encoding->vector_size = 16U << (code[3] >> 5 & 3);
    encoding->is_masked = code[3] & 7;
    return code + 4;
}

static Encoding decode(const unsigned char *code) {
    Encoding encoding = {.vector_size = 16};
    for (; *code && strchr("\xf0\xf2\xf3\x66\x67\x2e\x3e\x26\x36\x64\x65", *code); code++) {
        encoding.is_locked |= *code == 0xf0;
        encoding.has_16_bits |= *code == 0x66;
        encoding.is_scalar |= *code == 0xf2 || *code == 0xf3;
    }
    if ((*code & 0xf0) == 0x40)
        encoding.has_64_bits = *code++ & 8;
    code = read_vector_prefix(code, &encoding);
    if (encoding.map == 0 && *code == 0x0f) {
        encoding.map = 1;
        code++;
    }
    encoding.opcode = *code;
    return encoding;
}

/* Only plain moves are sized, as memcpy and compilers use them for several elements at once. Any other instruction
 * counts for its first byte, which can hide a race but never invents one. */
static uint32_t size_of(Encoding encoding) {
    const unsigned char opcode = encoding.opcode;
    if (encoding.map == 0 && (opcode == 0x89 || opcode == 0x8b || opcode == 0xc7))
        return encoding.has_64_bits ? 8 : encoding.has_16_bits ? 2 : 4;
    if (encoding.map != 1 || encoding.is_masked)
        return 1;
    bool moves_floats = opcode == 0x10 || opcode == 0x11 || opcode == 0x28 || opcode == 0x29;
    bool moves_integers = opcode == 0x6f || opcode == 0x7f || opcode == 0xe7;
    if (moves_floats && encoding.is_scalar)
        return 4;
    return moves_floats || moves_integers ? encoding.vector_size : 1;
}

static void describe(HostAccess *access, const ucontext_t *state) {
    const greg_t *registers = state->uc_mcontext.gregs;
    access->instruction = (uintptr_t)registers[REG_RIP];
    access->can_step = step.count < MAX_OPEN_PAGES;
    if (access->instruction == access->address) // a wild jump, which leaves nothing to decode
        return;
    Encoding encoding = decode((const unsigned char *)access->instruction);
    bool is_exchange = encoding.map == 0 && (encoding.opcode == 0x86 || encoding.opcode == 0x87);
    if (encoding.is_locked || is_exchange)
        access->kind = HOST_ATOMIC;
    else
        access->kind = registers[REG_ERR] & FAULT_IS_WRITE ? HOST_WRITE : HOST_READ;

    // At the start of a page, this may be only the second part of an access.
    enum { PAGE = 4096 };
    if (access->address % PAGE != 0)
        access->size = size_of(encoding);
}

static void set_stepping(ucontext_t *state, bool is_on) {
    greg_t *flags = &state->uc_mcontext.gregs[REG_EFL];
    *flags = is_on ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}

#else

static void describe(HostAccess *access, const void *state) {
    (void)access;
    (void)state;
}

static void set_stepping(void *state, bool is_on) {
    (void)state;
    (void)is_on;
}

#endif

static void pass_on(int number, siginfo_t *info, void *state) {
    size_t index = 0;
    while (signals[index] != number)
        index++;
    const struct sigaction *earlier = &guard.earlier[index];
    if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, state);
    } else if (earlier->sa_handler == SIG_DFL) {
        sigaction(number, earlier, NULL);
        raise(number);
    } else if (earlier->sa_handler != SIG_IGN) {
        earlier->sa_handler(number);
    }
}

static bool take_fault(const siginfo_t *info, void *state) {
    if (info->si_code <= 0 || info->si_code == SEGV_MAPERR) // sent by a program, or where there is no memory at all
        return false;
    HostAccess access = {.kind = HOST_UNKNOWN, .address = (uintptr_t)info->si_addr, .size = 1};
    describe(&access, state);
    GuardVerdict verdict = guard.handlers.on_fault(guard.handlers.user, &access);
    if (verdict == GUARD_STEP) {
        step.addresses[step.count++] = access.address;
        set_stepping(state, true);
    }
    return verdict != GUARD_NOT_OURS;
}

static bool take_trap(void *state) {
    if (step.count == 0)
        return false;
    while (step.count > 0)
        guard.handlers.after_step(guard.handlers.user, step.addresses[--step.count]);
    set_stepping(state, false);
    return true;
}

static void on_signal(int number, siginfo_t *info, void *state) {
    int saved_errno = errno;
    bool is_taken = number == SIGTRAP ? take_trap(state) : take_fault(info, state);
    if (!is_taken)
        pass_on(number, info, state);
    errno = saved_errno;
}

bool guard_start(GuardHandlers handlers) {
    if (atomic_flag_test_and_set(&guard.is_taken))
        return false;
    guard.handlers = handlers;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &guard.earlier[i]);
    return true;
}

void guard_stop(void) {
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &guard.earlier[i], NULL);
    atomic_flag_clear(&guard.is_taken);
}
