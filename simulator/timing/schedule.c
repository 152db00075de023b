/* One warp against a scoreboard, which says when each register will be ready.
 *
 * A GPU issues a warp's instructions in order, and stalls at the first whose operand is late. But the assembler has
 * moved instructions up to where their operands are ready, loads most of all. So here an instruction may start early:
 * within a window, never above a branch or a barrier, and a load never above a store that it might depend on. */
#include "simulator/timing/schedule.h"

#include <math.h>

enum {
    ARITHMETIC_WINDOW = 36, // how far an instruction moves up, in machine instructions
    SHARED_WINDOW = 80,     // the same for a load from shared memory
    LOAD_WINDOW = 128,      // and for one from global memory, and for what makes its address
    LOADS_IN_FLIGHT = 16,   // each holds registers while it waits
    PREDICATE_LATENCY = 9,  // beyond that of the comparison, before a branch can use it
    BRANCH_CYCLES = 12,
    CALL_CYCLES = 48,          // with its return
    POINTER_CALL_CYCLES = 120, // which must first see whether the lanes agree
    LOOKAHEAD = 64,            // in sites
    LONG_AGO = 10000,
};

/* The latest stores to one memory. Those with one base cannot touch what a load finds at another distance from it. */
typedef struct {
    BasedAddress address;
    double latest, latest_with_other_base;
} Stores;

typedef struct {
    const MachineCode *code;
    const Speeds *speeds;
    const Wait *waits;
    double *cycles; // by site: the result
    double *ready;  // by register

    double clock;       // when the last instruction issued
    double fence;       // nothing starts before this
    double guard_ready; // nor, up to the site `guarded_until`, before this
    uint32_t guarded_until;
    double loads_free, others_free; // the path to memory; global loads have moved up, and queue apart from the rest
    Stores global_stores, shared_stores;

    double issued[LOAD_WINDOW]; // a ring of the latest instructions' clocks
    uint64_t issue_count;
    double arrivals[LOADS_IN_FLIGHT]; // and one of the latest loads'
    uint64_t load_count;
} Warp;

static double operands_ready(const Warp *warp, Registers registers) {
    double ready = 0;
    for (uint32_t i = 0; i < registers.count; i++)
        ready = fmax(ready, warp->ready[registers.items[i]]);
    return ready;
}

static void advance(Warp *warp, uint32_t site, double until, double share) {
    if (until <= warp->clock)
        return;
    warp->cycles[site] += (until - warp->clock) * share;
    warp->clock = until;
}

/* A warp has one of the SM's schedulers, and so that share of each pipe. */
static double issue_cycles(const Speeds *speeds, const Step *step) {
    const float *count = step->selection.instructions;
    double cycles = (selection_size(&step->selection) + 2 * step->spills) * speeds->cycles.issue;
    cycles = fmax(cycles, count[PIPE_FP32] * speeds->cycles.fp32);
    cycles = fmax(cycles, (count[PIPE_LOGIC] + count[PIPE_MULTIPLY]) * speeds->cycles.integer);
    cycles = fmax(cycles, count[PIPE_FP64] * speeds->cycles.fp64);
    cycles = fmax(cycles, count[PIPE_TENSOR] * speeds->cycles.tensor);
    return cycles * SCHEDULERS_PER_SM;
}

/* ---- Memory ---- */

static bool is_global_load(const PtxInstruction *instruction) {
    if (instruction->opcode == PTX_OP_TEX)
        return true;
    return assembler_is_load(instruction) && ptx_may_be_global(instruction);
}

static bool writes_memory(const PtxInstruction *instruction) {
    PtxOpcode opcode = instruction->opcode;
    return (assembler_is_store(instruction) || ptx_is_atomic_opcode(opcode)) && instruction->space != PTX_SPACE_PARAM &&
           instruction->space != PTX_SPACE_LOCAL;
}

static Stores *stores_beside(Warp *warp, const PtxInstruction *instruction) {
    return instruction->space == PTX_SPACE_SHARED ? &warp->shared_stores : &warp->global_stores;
}

static double stores_passed(Warp *warp, const Step *load) {
    const PtxInstruction *instruction = load->ptx;
    bool may_alias = is_global_load(instruction) || instruction->space == PTX_SPACE_SHARED;
    if (!assembler_is_load(instruction) || !may_alias || instruction->flags & PTX_FLAG_NC)
        return 0;
    const Stores *stores = stores_beside(warp, instruction);
    if (stores->address.base == load->address.base && stores->address.offset != load->address.offset)
        return stores->latest_with_other_base;
    return stores->latest;
}

static void note_store(Warp *warp, const Step *store) {
    Stores *stores = stores_beside(warp, store->ptx);
    if (stores->address.base != store->address.base)
        stores->latest_with_other_base = stores->latest;
    stores->address = store->address;
    stores->latest = warp->clock;
}

/* ---- One instruction ---- */

static bool is_control(const Step *step) {
    PtxOpcode opcode = step->ptx->opcode;
    return !step->is_predicated && opcode >= PTX_OP_BRA && opcode <= PTX_OP_EXIT;
}

static double control_cycles(const PtxInstruction *instruction) {
    if (instruction->opcode != PTX_OP_CALL)
        return BRANCH_CYCLES;
    return assembler_callee(instruction) ? CALL_CYCLES : POINTER_CALL_CYCLES;
}

/* Whether the warp does nothing else from its start to its end. */
static bool stands_alone(const Step *step) {
    PtxOpcode opcode = step->ptx->opcode;
    return opcode == PTX_OP_BAR || opcode == PTX_OP_FENCE || opcode == PTX_OP_NANOSLEEP ||
           assembler_awaits_copies(step->ptx) || step->selection.branches;
}

static double earliest_start(Warp *warp, uint32_t site) {
    const Step *step = &warp->code->steps[site];
    double start = operands_ready(warp, step->reads);
    if (is_control(step) && step->ptx->guard)
        start += PREDICATE_LATENCY;
    if (site < warp->guarded_until)
        start = fmax(start, warp->guard_ready);
    if (is_control(step) || stands_alone(step) || writes_memory(step->ptx))
        return fmax(start, warp->clock);

    uint64_t window = ARITHMETIC_WINDOW;
    if (assembler_is_load(step->ptx))
        window = SHARED_WINDOW;
    if (step->feeds_address || is_global_load(step->ptx))
        window = LOAD_WINDOW;
    start = fmax(start, warp->issued[(warp->issue_count + LOAD_WINDOW - window) % LOAD_WINDOW]);
    if (is_global_load(step->ptx))
        start = fmax(start, warp->arrivals[warp->load_count % LOADS_IN_FLIGHT]);
    return fmax(start, fmax(warp->fence, stores_passed(warp, step)));
}

/* When the result of an instruction that starts at `start` is there. */
static double finish_of(Warp *warp, uint32_t site, double start) {
    const Step *step = &warp->code->steps[site];
    const Wait *wait = &warp->waits[site];
    if (wait->occupancy > 0) {
        double *free_at = is_global_load(step->ptx) ? &warp->loads_free : &warp->others_free;
        *free_at = fmax(*free_at, start) + wait->occupancy;
        start = *free_at;
    }
    double finish = start + wait->latency + step->selection.latency;

    // Each two registers in flight count as one more load.
    for (uint32_t i = 0; is_global_load(step->ptx) && i < step->writes.count; i += 2)
        warp->arrivals[warp->load_count++ % LOADS_IN_FLIGHT] = finish;
    return finish;
}

/* `share` is the part of the site's cycles that this pass over it stands for. */
static void issue(Warp *warp, uint32_t site, double share) {
    const Step *step = &warp->code->steps[site];
    if (step->is_operand || step->polls)
        return;
    if (step->follows_polling) { // the last look at the word, and half of the one before
        advance(warp, site, warp->clock + 1.5 * warp->speeds->latency.l2, share);
        warp->fence = warp->clock;
    }
    double start = earliest_start(warp, site);
    double finish = finish_of(warp, site, start);
    for (uint32_t i = 0; i < step->writes.count; i++)
        warp->ready[step->writes.items[i]] = finish;

    if (step->is_predicated) {
        warp->guard_ready = start;
        warp->guarded_until = step->target;
    }
    advance(warp, site, fmax(warp->clock, start) + issue_cycles(warp->speeds, step), share);
    if (stands_alone(step))
        advance(warp, site, finish, share);
    if (is_control(step))
        advance(warp, site, warp->clock + control_cycles(step->ptx), share);

    if (is_control(step) || stands_alone(step))
        warp->fence = warp->clock;
    if (writes_memory(step->ptx))
        note_store(warp, step);
    long machine_instructions = (long)ceilf(selection_size(&step->selection) - 0.5F); // a half counts as none
    for (long i = 0; i < machine_instructions; i++)
        warp->issued[warp->issue_count++ % LOAD_WINDOW] = warp->clock;
}

/* ---- Where paths part and meet ----
 *
 * The sites are scheduled once, in the order of the text, and each runs a different number of times. So a wait must be
 * put down to a site that runs as often as the load does, and not to a use on the other side of a branch. */

static void wait_for_reads(Warp *warp, uint32_t site, uint32_t first, uint32_t end, double share) {
    for (uint32_t user = first; user < end && user < warp->code->step_count; user++)
        advance(warp, site, operands_ready(warp, warp->code->steps[user].reads), share);
}

/* A value that is still on its way, and that the loop does not read, has come by the time that the loop ends. */
static void end_turn(Warp *warp, uint32_t site, double share) {
    uint32_t head = warp->code->steps[site].target;
    wait_for_reads(warp, site, head, site, share);
    warp->clock += LONG_AGO;
    warp->fence = warp->clock;
}

static void schedule_unrolled_loop(Warp *warp, uint32_t head) {
    const double share = 1.0 / UNROLL_FACTOR;
    uint32_t end = warp->code->steps[head].loop_end;
    for (int turn = 0; turn < UNROLL_FACTOR; turn++) {
        for (uint32_t site = head; site < end; site++)
            issue(warp, site, share);
    }
    issue(warp, end, share);
    end_turn(warp, end, share);
}

static void enter(Warp *warp, uint32_t site) {
    const Step *step = &warp->code->steps[site];
    if (step->starts_function) {
        warp->clock += LONG_AGO;
        warp->fence = warp->clock;
    } else if (step->loop_end || (step->is_target && site != warp->guarded_until)) {
        uint32_t end = step->loop_end ? step->loop_end + 1 : site + LOOKAHEAD;
        wait_for_reads(warp, site - 1, site, end, 1);
        warp->fence = warp->clock;
    }
}

double *schedule_warp(Arena *arena, const MachineCode *code, const Speeds *speeds, const Wait *waits) {
    Warp warp = {.code = code, .speeds = speeds, .waits = waits};
    warp.cycles = arena_alloc_array(arena, code->step_count, sizeof *warp.cycles);
    warp.ready = arena_alloc_array(arena, code->virtual_registers + 1, sizeof *warp.ready);

    for (uint32_t site = 0; site < code->step_count; site++) {
        const Step *step = &code->steps[site];
        enter(&warp, site);
        if (step->is_unrolled) {
            schedule_unrolled_loop(&warp, site);
            site = step->loop_end;
            continue;
        }
        issue(&warp, site, 1);
        if (step->ptx->opcode != PTX_OP_BRA || step->is_predicated)
            continue;
        if (step->target <= site) {
            end_turn(&warp, site, 1);
        } else {
            wait_for_reads(&warp, site, site + 1, site + LOOKAHEAD, 1);
            warp.fence = warp.clock;
        }
    }
    return warp.cycles;
}
