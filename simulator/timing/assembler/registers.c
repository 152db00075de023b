/* How many registers a thread needs, from the values that are live at once.
 *
 * As in linear-scan allocation, a value is taken to live from its first mention to its last, and to the end of any loop
 * that reads it from outside. */
#include "simulator/timing/assembler/passes.h"

#include <math.h>

enum {
    MOST_REGISTERS = 255,
    REGISTERS_PER_SM = 65536,
    REGISTER_UNIT = 8,
    RESERVED = 6,        // the stack pointer, and the temporaries of what expands into several instructions
    FULL_OCCUPANCY = 32, // the most with which an SM holds all the threads that it can
    ROOM_FOR_A_CALL = 16,
};

typedef struct {
    bool is_mentioned;
    uint32_t first, last;
} Interval;

/* Predicates have registers of their own, and so have values that are the same for a whole warp. */
static uint32_t words_of(const Facts *facts) {
    if (facts->type == PTX_PRED || facts->is_constant)
        return 0;
    if (facts->origins == ORIGIN_SHARED) // such an address has 32 bits
        return 1;
    return ptx_type_size(facts->type) > 4 ? 2 : 1;
}

static void mention(Interval *intervals, Registers registers, uint32_t site) {
    for (uint32_t i = 0; i < registers.count; i++) {
        Interval *interval = &intervals[registers.items[i]];
        if (!interval->is_mentioned)
            *interval = (Interval){true, site, site};
        if (site > interval->last)
            interval->last = site;
    }
}

static void extend_over_loop(const MachineCode *code, Interval *intervals, uint32_t head) {
    uint32_t end = code->steps[head].loop_end;
    for (uint32_t site = head; site <= end; site++) {
        Registers reads = code->steps[site].reads;
        for (uint32_t i = 0; i < reads.count; i++) {
            Interval *interval = &intervals[reads.items[i]];
            if (interval->first < head && interval->last < end)
                interval->last = end;
        }
    }
}

/* An accumulator is read at the top of an unrolled loop and written again at its foot. In between, its value lives in
 * other virtual registers, and this one is dead. `changes` has, for each site, how the pressure changes there. */
static void cut_holes(const Assembler *as, int32_t *changes) {
    const MachineCode *code = as->code;
    uint32_t *last_mention = arena_alloc_array(as->scratch, code->virtual_registers + 1, sizeof *last_mention);
    uint32_t block_start = 1;
    for (uint32_t site = 0; site < code->step_count; site++) {
        const Step *step = &code->steps[site];
        if (step->is_target)
            block_start = site;
        for (uint32_t i = 0; i < step->reads.count; i++)
            last_mention[step->reads.items[i]] = site;
        for (uint32_t i = 0; i < step->writes.count; i++) {
            uint32_t reg = step->writes.items[i];
            if (!step->ptx->guard && last_mention[reg] >= block_start && last_mention[reg] > 0) {
                changes[last_mention[reg]] -= (int32_t)words_of(&as->facts[reg]);
                changes[site] += (int32_t)words_of(&as->facts[reg]);
            }
            last_mention[reg] = site;
        }
        if (step->ptx->opcode == PTX_OP_BRA)
            block_start = site + 1;
    }
}

static Interval *find_intervals(const Assembler *as) {
    const MachineCode *code = as->code;
    Interval *intervals = arena_alloc_array(as->scratch, code->virtual_registers + 1, sizeof *intervals);
    for (uint32_t site = 0; site < code->step_count; site++) {
        mention(intervals, code->steps[site].reads, site);
        mention(intervals, code->steps[site].writes, site);
    }
    for (uint32_t site = 0; site < code->step_count; site++) {
        if (code->steps[site].loop_end)
            extend_over_loop(code, intervals, site);
    }
    return intervals;
}

/* The register pressure after each site. */
static int32_t *find_pressure(const Assembler *as, const Interval *intervals) {
    const MachineCode *code = as->code;
    int32_t *pressure = arena_alloc_array(as->scratch, code->step_count + 1, sizeof *pressure);
    for (uint32_t reg = 0; reg < code->virtual_registers; reg++) {
        pressure[intervals[reg].first] += (int32_t)words_of(&as->facts[reg]);
        pressure[intervals[reg].last] -= (int32_t)words_of(&as->facts[reg]);
    }
    cut_holes(as, pressure);
    for (uint32_t site = 1; site < code->step_count; site++)
        pressure[site] += pressure[site - 1];
    return pressure;
}

static uint64_t volume(const uint32_t sides[3]) {
    return (uint64_t)sides[0] * sides[1] * sides[2];
}

/* What __launch_bounds__ and -maxrregcount leave to a thread. */
static uint32_t register_limit(const PtxFunction *kernel) {
    uint64_t limit = kernel->max_registers ? kernel->max_registers : MOST_REGISTERS;
    uint64_t threads = volume(kernel->required_threads);
    if (threads == 0)
        threads = volume(kernel->max_threads);
    if (threads > 0) {
        uint64_t blocks = kernel->min_blocks ? kernel->min_blocks : 1;
        uint64_t share = REGISTERS_PER_SM / align_up(threads, CPU_WARP_SIZE) / blocks / REGISTER_UNIT * REGISTER_UNIT;
        if (share < limit)
            limit = share;
    }
    if (limit < ROOM_FOR_A_CALL) // the assembler ignores a bound that it cannot meet
        return MOST_REGISTERS;
    return limit < MOST_REGISTERS ? (uint32_t)limit : MOST_REGISTERS;
}

/* The assembler takes more than it needs, to start loads early, but not so as to lose full occupancy. */
static uint32_t registers_taken(uint32_t needed) {
    uint32_t wanted = needed + needed / 3;
    if (needed <= FULL_OCCUPANCY + RESERVED / 2 && wanted > FULL_OCCUPANCY)
        return FULL_OCCUPANCY;
    return wanted;
}

/* The part of the pressure that is of values which live long and are seldom used, such as a loop's base addresses. */
static int32_t *find_idle(const Assembler *as, const Interval *intervals) {
    enum { SITES_PER_READ = 200 };
    const MachineCode *code = as->code;
    int32_t *idle = arena_alloc_array(as->scratch, code->step_count + 1, sizeof *idle);
    for (uint32_t reg = 0; reg < code->virtual_registers; reg++) {
        const Facts *facts = &as->facts[reg];
        uint32_t length = intervals[reg].last - intervals[reg].first;
        if (facts->write_count == 1 && length / SITES_PER_READ >= facts->read_count) {
            idle[intervals[reg].first] += (int32_t)words_of(facts);
            idle[intervals[reg].last] -= (int32_t)words_of(facts);
        }
    }
    for (uint32_t site = 1; site < code->step_count; site++)
        idle[site] += idle[site - 1];
    return idle;
}

/* The assembler first spills most of the idle values, which costs next to nothing. Where more are live than fit even
 * so, that share of an instruction's operands is in local memory, and half as many again while they are being moved. */
static void spill(MachineCode *code, const int32_t *pressure, const int32_t *idle, uint32_t limit) {
    for (uint32_t site = 0; site < code->step_count; site++) {
        Step *step = &code->steps[site];
        int32_t busy = pressure[site] - 3 * idle[site] / 5;
        int32_t excess = busy + RESERVED - (int32_t)limit;
        if (excess > 0)
            step->spills = 1.5F * (float)step->writes.count * (float)excess / (float)(busy + RESERVED);
    }
}

/* A function that calls itself starts by saving on its stack what must outlive that call. */
static void save_for_recursion(const Assembler *as, const int32_t *pressure) {
    enum { BESIDE_VALUES = 4 }; // the return address, and where the lanes meet again
    Step *entry = as->code->steps;
    for (uint32_t site = 0; site < as->code->step_count; site++) {
        Step *step = &as->code->steps[site];
        if (step->starts_function)
            entry = step;
        if (step->ptx->opcode == PTX_OP_CALL && assembler_callee(step->ptx) == as->sites[site].function)
            entry->spills = fmaxf(entry->spills, (float)(pressure[site] + BESIDE_VALUES));
    }
}

void registers_estimate(Assembler *as) {
    MachineCode *code = as->code;
    const Interval *intervals = find_intervals(as);
    const int32_t *pressure = find_pressure(as, intervals);

    // A callee's values are live beside those of its caller.
    uint32_t in_kernel = 0;
    uint32_t at_calls = 0;
    uint32_t in_callees = 0;
    for (uint32_t site = 0; site < code->step_count; site++) {
        uint32_t live = (uint32_t)pressure[site];
        uint32_t *peak = as->sites[site].function->is_kernel ? &in_kernel : &in_callees;
        if (live > *peak)
            *peak = live;
        if (code->steps[site].ptx->opcode == PTX_OP_CALL && live > at_calls)
            at_calls = live;
    }
    uint32_t needed = RESERVED + (in_kernel > at_calls + in_callees ? in_kernel : at_calls + in_callees);

    uint32_t limit = register_limit(as->sites[0].function);
    code->registers = registers_taken(needed);
    if (code->registers > limit)
        code->registers = limit;
    if (needed > limit) {
        code->spilled_registers = needed - limit;
        spill(code, pressure, find_idle(as, intervals), limit);
    }
    save_for_recursion(as, pressure);
}
