/* From each site's demands to the launch's time. */
#include "simulator/timing/bounds.h"

#include "simulator/timing/copies.h"
#include "support/map.h"

#include <math.h>
#include <string.h>

static const double LAUNCH_MILLISECONDS = 0.0019;

enum {
    BLOCK_START_CYCLES = 158, // an SM begins no more than one block in this time, whatever its size
    BLOCK_OVERHEAD = 300,     // from the end of one block until the warps of the next one run,
    WARP_OVERHEAD = 16,       // and this much more for each of them
};

static MinicuBound bound_of(Unit unit) {
    switch (unit) {
    case UNIT_ISSUE: return MINICU_BOUND_ISSUE;
    case UNIT_FP32: return MINICU_BOUND_FP32;
    case UNIT_LOGIC:
    case UNIT_MULTIPLY:
    case UNIT_INTEGER: return MINICU_BOUND_INTEGER;
    case UNIT_FP64: return MINICU_BOUND_FP64;
    case UNIT_SPECIAL: return MINICU_BOUND_SPECIAL;
    case UNIT_TENSOR: return MINICU_BOUND_TENSOR;
    case UNIT_BARRIERS: return MINICU_BOUND_BARRIERS;
    case UNIT_L1: return MINICU_BOUND_L1;
    case UNIT_SHARED: return MINICU_BOUND_SHARED;
    case UNIT_CONSTANT: return MINICU_BOUND_CONSTANT;
    case UNIT_TEXTURE: return MINICU_BOUND_TEXTURE;
    case UNIT_READ_PORT:
    case UNIT_WRITE_PORT:
    case UNIT_L2_READ:
    case UNIT_L2_WRITE: return MINICU_BOUND_L2;
    case UNIT_DRAM: return MINICU_BOUND_DRAM;
    case UNIT_ATOMICS: return MINICU_BOUND_ATOMICS;
    case UNIT_PCIE_IN:
    case UNIT_PCIE_OUT: return MINICU_BOUND_PCIE;
    case UNIT_COUNT: break;
    }
    UNREACHABLE();
}

/* ---- Before the launch ---- */

static double *schedule_guess(Arena *arena, const MachineCode *code, const Speeds *speeds, Placement placement,
                              bool misses) {
    Wait *waits = arena_alloc_array(arena, code->step_count, sizeof *waits);
    for (uint32_t site = 0; site < code->step_count; site++)
        waits[site] = demand_guess(&code->steps[site], speeds, placement, misses);
    return schedule_warp(arena, code, speeds, waits);
}

static uint64_t ticks(double cycles) {
    return (uint64_t)(fmax(cycles, 0) * TICKS_PER_CYCLE + 0.5);
}

const CostBefore *bounds_guess_costs(Arena *arena, const MachineCode *code, const Speeds *speeds, Placement placement) {
    const double *hitting = schedule_guess(arena, code, speeds, placement, false);
    const double *missing = schedule_guess(arena, code, speeds, placement, true);
    CostBefore *costs = arena_alloc_array(arena, code->step_count + 1, sizeof *costs);
    for (uint32_t site = 0; site < code->step_count; site++) {
        costs[site + 1].path.running = costs[site].path.running + ticks(hitting[site]);
        costs[site + 1].path.waiting = costs[site].path.waiting + ticks(missing[site] - hitting[site]);
        const Step *step = &code->steps[site];
        costs[site + 1].work = costs[site].work + (step->polls ? 0 : ticks(selection_size(&step->selection)));
    }
    return costs;
}

/* ---- After it ---- */

typedef struct {
    Arena arena;
    const Observed *observed;
    uint32_t site_count;
    Demand *demands;
    double *stalls;                    // by site: the cycles of all warps that it takes
    double cycles[MINICU_BOUND_COUNT]; // that each resource would take alone
    Unit busiest[MINICU_BOUND_COUNT];  // the unit behind each, where it has any
    Verdict verdict;
} Bounding;

static void bound_by_throughput(Bounding *b) {
    double busiest_share = blocks_busiest_share(b->observed->blocks, &b->arena);
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        double cycles = 0;
        for (uint32_t site = 0; site < b->site_count; site++)
            cycles += b->demands[site].cycles[unit];
        if (!unit_is_shared(unit))
            cycles *= busiest_share;
        if (cycles > b->cycles[bound_of(unit)]) {
            b->cycles[bound_of(unit)] = cycles;
            b->busiest[bound_of(unit)] = unit;
        }
    }

    // L1 and shared memory are one piece of hardware. The larger user is blamed for both.
    double *l1 = &b->cycles[MINICU_BOUND_L1];
    double *shared = &b->cycles[MINICU_BOUND_SHARED];
    if (*l1 > *shared)
        *l1 += *shared;
    else
        *shared += *l1;

    double hottest = b->observed->hottest_atomic_cycles;
    if (hottest > 0)
        b->verdict.atomic_hot_share = hottest / (hottest + b->cycles[MINICU_BOUND_ATOMICS]);
    b->cycles[MINICU_BOUND_ATOMICS] = fmax(b->cycles[MINICU_BOUND_ATOMICS], fmax(hottest, b->observed->retry_cycles));

    Placement placement = b->observed->blocks->placement;
    b->cycles[MINICU_BOUND_BLOCK_STARTS] = floor((double)placement.count / placement.sms) * BLOCK_START_CYCLES;
}

typedef enum { UP_TO_L1, UP_TO_L2, UP_TO_DRAM } Reach;

/* The cycles of all warps together, if no load went further than `reach`. Leaves each site's in `stalls`. */
static double warp_cycles(Bounding *b, Reach reach) {
    const Observed *observed = b->observed;
    Wait *waits = arena_alloc_array(&b->arena, b->site_count, sizeof *waits);
    for (uint32_t site = 0; site < b->site_count; site++) {
        const Demand *demand = &b->demands[site];
        waits[site] = demand->wait;
        if (reach == UP_TO_L1)
            waits[site].latency -= demand->miss_latency;
        if (reach == UP_TO_L2)
            waits[site].latency -= demand->dram_latency;
    }

    b->stalls = schedule_warp(&b->arena, observed->code, observed->gpu.speeds, waits);
    for (uint32_t site = 0; site < b->site_count; site++)
        b->stalls[site] *= (double)observed->counts[site].instructions;
    copies_add_waits(observed, waits, b->stalls);

    double total = 0;
    for (uint32_t site = 0; site < b->site_count; site++)
        total += b->stalls[site];
    return total;
}

/* The blocks' paths were measured with a guess at each wait. Now that the waits are known, they are scaled to fit. */
static void bound_by_latency(Bounding *b) {
    const Observed *observed = b->observed;
    const Blocks *blocks = observed->blocks;
    double guessed_running = 0;
    double guessed_waiting = 0;
    for (uint32_t site = 0; site < b->site_count; site++) {
        double runs = (double)observed->counts[site].instructions;
        guessed_running += runs * (double)(blocks->costs[site + 1].path.running - blocks->costs[site].path.running);
        guessed_waiting += runs * (double)(blocks->costs[site + 1].path.waiting - blocks->costs[site].path.waiting);
    }

    double running = warp_cycles(b, UP_TO_L1);
    double with_l2 = warp_cycles(b, UP_TO_L2);
    double all = fmax(warp_cycles(b, UP_TO_DRAM), 1);
    PathWeights weights = {
        .running = running / fmax(guessed_running, 1),
        .waiting = (all - running) / fmax(guessed_waiting, 1),
        .overhead = BLOCK_OVERHEAD + WARP_OVERHEAD * blocks->placement.warps,
    };
    b->cycles[MINICU_BOUND_LATENCY] = blocks_makespan(blocks, &b->arena, weights);

    b->verdict.dram_wait_share = (all - with_l2) / all;
    b->verdict.l2_wait_share = (with_l2 - running) / all;
    for (uint32_t site = 0; site < b->site_count; site++) {
        const Step *step = &observed->code->steps[site];
        if (step->ptx->opcode == PTX_OP_FENCE || step->follows_polling)
            b->verdict.fence_share += b->stalls[site] / all;
        if (step->ptx->opcode == PTX_OP_BAR)
            b->verdict.barrier_share += b->stalls[site] / all;
    }
    double all_paths = fmax((double)(blocks->running + blocks->waiting), 1);
    b->verdict.imbalance = (double)blocks->longest * (double)blocks->placement.count / all_paths;
}

/* A kernel that does little but wait for its clock takes as long as it has read there. On the CPU device, each
 * instruction and each reading moves that clock on. */
static void bound_by_clock(Bounding *b) {
    enum { LONGEST_WAITING_LOOP = 12 };
    const Observed *observed = b->observed;
    uint64_t readings = 0;
    for (uint32_t site = 0; site < b->site_count; site++) {
        if (observed->code->steps[site].watches_clock)
            readings += observed->counts[site].instructions;
    }
    uint64_t instructions = b->verdict.total.instructions;
    Placement placement = observed->blocks->placement;
    b->verdict.waits_for_clock = readings > 0 && readings * LONGEST_WAITING_LOOP >= instructions;
    if (!b->verdict.waits_for_clock)
        return;
    double for_a_block = (double)(instructions + readings) * CPU_CLOCKS_PER_STEP / (double)placement.count;
    memset(b->cycles, 0, sizeof b->cycles);
    b->cycles[MINICU_BOUND_LATENCY] = for_a_block * (double)placement_waves(placement);
}

/* Resources work at the same time, but never in perfect step: two that are equally busy take longer than either. The
 * p-norm says so, and is the maximum in the limit. */
static double overlap(double a, double b, double p) {
    return pow(pow(a, p) + pow(b, p), 1 / p);
}

/* Barriers keep a block's warps in step, so that they all wait at once. Only other blocks can fill that time. */
static double latency_exponent(const Bounding *b) {
    if (b->verdict.barrier_share == 0)
        return 2;
    uint32_t blocks = b->verdict.estimate.resident_warps / b->observed->blocks->placement.warps;
    return 2 - 0.6 / blocks;
}

/* The exponents were fitted to the kernels of tests/timing/ladders. */
static double combine(const Bounding *b) {
    const double *cycles = b->cycles;
    const double AMONG_THROUGHPUTS = 3;
    double throughput = 0;
    for (MinicuBound bound = MINICU_BOUND_ISSUE; bound < MINICU_BOUND_COUNT; bound++) {
        // FP32 arithmetic is a part of what is issued, and the smaller of L1 and shared memory a part of the larger.
        if (bound == MINICU_BOUND_FP32 || bound == MINICU_BOUND_SHARED)
            continue;
        double busy = cycles[bound];
        if (bound == MINICU_BOUND_ISSUE)
            busy = fmax(busy, cycles[MINICU_BOUND_FP32]);
        if (bound == MINICU_BOUND_L1)
            busy = fmax(busy, cycles[MINICU_BOUND_SHARED]);
        throughput = overlap(throughput, busy, AMONG_THROUGHPUTS);
    }
    return fmax(overlap(throughput, cycles[MINICU_BOUND_LATENCY], latency_exponent(b)),
                cycles[MINICU_BOUND_BLOCK_STARTS]);
}

/* ---- What to blame ---- */

static MinicuBound largest(const double alone[MINICU_BOUND_COUNT]) {
    MinicuBound bound = MINICU_BOUND_LAUNCH;
    for (MinicuBound other = 0; other < MINICU_BOUND_COUNT; other++) {
        if (alone[other] > alone[bound])
            bound = other;
    }
    // The FP32 pipe is as fast as instructions issue, so it is never quite the larger. But it is the better name.
    const double MOST_OF_THEM = 0.75;
    if (bound == MINICU_BOUND_ISSUE && alone[MINICU_BOUND_FP32] >= MOST_OF_THEM * alone[bound])
        return MINICU_BOUND_FP32;
    return bound;
}

static double use_by(const Bounding *b, uint32_t site, MinicuBound bound) {
    if (bound == MINICU_BOUND_LAUNCH || bound == MINICU_BOUND_BLOCK_STARTS)
        return 0;
    if (bound == MINICU_BOUND_LATENCY)
        return b->stalls[site];
    return b->demands[site].cycles[b->busiest[bound]];
}

static MinicuPlace busiest_line(Bounding *b, MinicuBound bound) {
    Map sums = {0};
    MinicuPlace busiest = {0};
    double most = 0;
    for (uint32_t site = 0; site < b->site_count; site++) {
        double use = use_by(b, site, bound);
        if (use == 0)
            continue;
        MinicuPlace place = b->observed->launch->sites[site].place;
        uintptr_t key[2] = {(uintptr_t)place.file, place.line};
        double *sum = map_get_bytes(&sums, (const char *)key, sizeof key);
        if (!sum) {
            sum = arena_alloc(&b->arena, sizeof *sum);
            map_put_bytes(&b->arena, &sums, arena_copy(&b->arena, key, sizeof key), sizeof key, sum);
        }
        *sum += use;
        if (*sum > most) {
            most = *sum;
            busiest = (MinicuPlace){place.file, place.line, 0};
        }
    }
    return busiest;
}

static void describe_launch(Bounding *b) {
    const Observed *observed = b->observed;
    Placement placement = observed->blocks->placement;
    Verdict *verdict = &b->verdict;
    double most_blocks = fmin(ceil((double)placement.count / placement.sms), placement.resident);
    verdict->busy_sms = (uint32_t)fmin((double)placement.count, placement.sms);
    verdict->estimate.resident_warps = (uint32_t)most_blocks * placement.warps;
    verdict->estimate.registers = observed->registers;
    verdict->estimate.spilled_registers = observed->code->spilled_registers;

    double spills = 0;
    for (uint32_t site = 0; site < b->site_count; site++) {
        minicu_counts_add(&verdict->total, &observed->counts[site]);
        spills += 2 * (double)observed->counts[site].instructions * observed->code->steps[site].spills;
    }
    verdict->spill_share = spills / fmax(spills + (double)verdict->total.instructions, 1);
}

/* Another kernel can run beside this one in the room that its blocks leave, and with the throughput that it leaves. */
static double share_of_gpu(const Bounding *b, double cycles) {
    Placement placement = b->observed->blocks->placement;
    double share = (double)placement.count / ((double)placement.sms * placement.resident);
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        double used = 0;
        for (uint32_t site = 0; site < b->site_count; site++)
            used += b->demands[site].cycles[unit];
        share = fmax(share, used / cycles / (unit_is_shared(unit) ? 1 : placement.sms));
    }
    return fmin(share, 1);
}

Verdict bounds_find(const Observed *observed) {
    Bounding b = {.observed = observed, .site_count = observed->code->step_count};
    b.demands = arena_alloc_array(&b.arena, b.site_count, sizeof *b.demands);
    for (uint32_t site = 0; site < b.site_count; site++)
        b.demands[site] = demand_of(observed, site);
    bound_by_throughput(&b);
    bound_by_latency(&b);
    describe_launch(&b);
    bound_by_clock(&b);

    MinicuEstimate *estimate = &b.verdict.estimate;
    double cycles = combine(&b);
    double cycles_per_millisecond = observed->gpu.speeds->megahertz * 1000;
    for (MinicuBound bound = 0; bound < MINICU_BOUND_COUNT; bound++)
        estimate->alone[bound] = b.cycles[bound] / cycles_per_millisecond;
    estimate->alone[MINICU_BOUND_LAUNCH] = LAUNCH_MILLISECONDS;
    estimate->milliseconds = LAUNCH_MILLISECONDS + cycles / cycles_per_millisecond;
    estimate->bound = largest(estimate->alone);
    estimate->place = busiest_line(&b, estimate->bound);
    b.verdict.gpu_share = share_of_gpu(&b, cycles);

    arena_release(&b.arena);
    return b.verdict;
}
