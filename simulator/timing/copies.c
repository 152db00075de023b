/* A copy writes no register, so the scoreboard of schedule.c does not see it. And in a pipeline, a turn waits for the
 * copy of an earlier turn:
 *
 *     loop: copy; commit; wait until N groups are left; compute
 *
 * From a copy's start to the end of the computation on its data is then N + 1 turns, which bounds a turn from below. */
#include "simulator/timing/copies.h"

#include <math.h>

enum { FARTHEST = 4096 }; // in sites, from a wait to its loop's ends or to its copy

/* From `first` to `last`, inclusive. */
typedef struct {
    uint32_t first, last;
} Sites;

/* The last of them that made a copy, or 0, where no copy can be. */
static uint32_t last_copy(const Observed *observed, Sites sites) {
    for (uint32_t site = sites.last; site > sites.first; site--) {
        if (observed->code->steps[site].ptx->opcode == PTX_OP_CP_ASYNC && observed->counts[site].instructions > 0)
            return site;
    }
    return observed->code->steps[sites.first].ptx->opcode == PTX_OP_CP_ASYNC ? sites.first : 0;
}

static double sum(const double *stalls, Sites sites) {
    double cycles = 0;
    for (uint32_t site = sites.first; site <= sites.last; site++)
        cycles += stalls[site];
    return cycles;
}

/* The innermost one that holds both the wait and a copy. False if there is none. */
static bool find_loop(const Observed *observed, uint32_t wait, Sites *loop) {
    for (uint32_t head = wait; head > 0 && wait - head < FARTHEST; head--) {
        *loop = (Sites){head, observed->code->steps[head].loop_end};
        if (loop->last > wait && loop->last - wait < FARTHEST && last_copy(observed, *loop))
            return true;
    }
    return false;
}

/* The code does not say how far ahead of its mbarrier a pipeline runs. Most have two stages. */
static double groups_left(const PtxInstruction *wait) {
    if (wait->opcode != PTX_OP_CP_WAIT)
        return 1;
    return wait->operand_count > 0 ? (double)wait->operands[0].bits : 0;
}

static double cycles_of_wait(const Observed *observed, const Wait *waits, const double *stalls, uint32_t wait) {
    double turns = groups_left(observed->code->steps[wait].ptx) + 1;
    double runs = (double)observed->counts[wait].instructions;
    Sites loop;
    if (!find_loop(observed, wait, &loop)) {
        uint32_t copy = last_copy(observed, (Sites){wait > FARTHEST ? wait - FARTHEST : 0, wait});
        return copy ? fmax(0, runs * waits[copy].latency / turns - sum(stalls, (Sites){copy, wait})) : 0;
    }

    double span = runs * waits[last_copy(observed, loop)].latency;
    if (last_copy(observed, (Sites){loop.first, wait})) // else the next copy starts before the computation
        span += sum(stalls, (Sites){wait, loop.last});
    return fmax(0, span / turns - sum(stalls, loop));
}

void copies_add_waits(const Observed *observed, const Wait *waits, double *stalls) {
    for (uint32_t site = 0; site < observed->code->step_count; site++) {
        if (assembler_awaits_copies(observed->code->steps[site].ptx) && observed->counts[site].instructions > 0)
            stalls[site] += cycles_of_wait(observed, waits, stalls, site);
    }
}
