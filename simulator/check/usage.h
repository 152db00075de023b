/* What a function does with the values that it loads, read off its PTX. It tells a copy from a computation and a
 * spin on a flag from an ordinary read, which look alike as events. */
#ifndef MINICU_SIMULATOR_CHECK_USAGE_H
#define MINICU_SIMULATOR_CHECK_USAGE_H

#include "simulator/cpu/events.h"
#include "support/arena.h"

typedef struct FunctionUsage FunctionUsage;

/* What becomes of the result of one load or atomic. */
typedef struct Usage {
    /* A bit for the first byte of each element whose value matters. The rest is dropped, or may be padding that is
     * copied along with its struct. */
    uint32_t needed_bytes;
    bool is_used;
    bool is_tested;      // it may decide what the thread does next
    bool is_only_tested; // and is good for nothing else
    bool is_awaited;     // it is tested in a loop that stores nothing
    bool is_polled;      // it reads a flag, rather than data
} Usage;

const FunctionUsage *usage_analyze(Arena *arena, const PtxFunction *function);

/* `users` is an instruction of that function: the access itself, or the call of a toolkit function that has it. The
 * access is one that reads. */
Usage usage_of(const FunctionUsage *usage, const PtxInstruction *users, const PtxInstruction *instruction);

/* Whether a shuffle's result counts, whatever lane it came from. */
typedef enum ShuffleUse {
    SHUFFLE_USED_IF,  // only under a condition, which may well be that its lane took part
    SHUFFLE_RETURNED, // the caller decides
    SHUFFLE_USED_ALWAYS
} ShuffleUse;

/* `users` is the shuffle, or likewise a call. */
ShuffleUse usage_of_shuffle(const PtxFunction *function, const PtxInstruction *users);

/* Whether a load's value goes, as it is, into a shuffle up: the start of a scan, where no lane hears of a higher one.
 */
bool usage_starts_scan(const PtxFunction *function, const PtxInstruction *load);

#endif
