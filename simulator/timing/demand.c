/* From a site's counts to the cycles that they take. Each figure here is from tests/bench/calibrate.cu or memories.cu.
 */
#include "simulator/timing/demand.h"

#include "simulator/timing/atomics.h"

#include <math.h>

/* Latencies, in cycles. */
enum {
    SHARED_LATENCY = 24,
    L1_LATENCY = 34,
    CONSTANT_LATENCY = 30,
    TEXTURE_LATENCY = 84,
    FENCE_LATENCY = 700,
    BARRIER_LATENCY = 12,
    BARRIER_CYCLES_PER_WARP = 2,
    DRAM_CYCLES_PER_LINE = 8, // a request waits for the slowest of its lines
};
enum { LONGEST_SLEEP = 1000000 }; // in nanoseconds

/* Throughputs, in an SM's cycles. */
enum { FENCE_CYCLES = 18, CONSTANT_ADDRESS_CYCLES = 2, TEXTURE_CYCLES = 4, WRITE_LINE_CYCLES = 2 };
static const double READ_SECTOR_CYCLES = 0.5;

/* Beside its bytes, each separate request costs. In the time of one, L2 could move this many sectors and DRAM this many
 * bytes. An atomic's pass over a sector takes as long as writing this many. */
static const double L2_READ_SECTORS_PER_LINE = 1.65;
static const double L2_WRITE_SECTORS_PER_LINE = 1.8;
static const double DRAM_BYTES_PER_LINE = 90;
static const double ATOMIC_SECTORS_PER_PASS = 1.42;
static const double DRAM_TURNAROUND = 0.2;         // the share that a write adds, as the bus changes direction
static const double SCATTERED_WRITE_PENALTY = 0.7; // the same for each separate request

static double cycles_for_bytes(const Speeds *speeds, double bytes, double bytes_per_ns) {
    return bytes / bytes_per_ns * speeds->megahertz / 1000;
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

/* ---- Arithmetic ---- */

static void add_instructions(Demand *demand, const Speeds *speeds, const Step *step, double runs) {
    const float *count = step->selection.instructions;
    double integers = count[PIPE_LOGIC] + count[PIPE_MULTIPLY] + count[PIPE_ADD];
    demand->cycles[UNIT_ISSUE] = runs * (selection_size(&step->selection) + 2 * step->spills) * speeds->cycles.issue;
    demand->cycles[UNIT_FP32] = runs * count[PIPE_FP32] * speeds->cycles.fp32;
    demand->cycles[UNIT_LOGIC] = runs * count[PIPE_LOGIC] * speeds->cycles.integer;
    demand->cycles[UNIT_MULTIPLY] = runs * count[PIPE_MULTIPLY] * speeds->cycles.integer;
    demand->cycles[UNIT_INTEGER] = runs * integers * speeds->cycles.integer / 2;
    demand->cycles[UNIT_FP64] = runs * count[PIPE_FP64] * speeds->cycles.fp64;
    demand->cycles[UNIT_SPECIAL] = runs * count[PIPE_SPECIAL] * speeds->cycles.special;
    demand->cycles[UNIT_TENSOR] = runs * count[PIPE_TENSOR] * speeds->cycles.tensor;
}

/* ---- Shared and constant memory ---- */

/* The hardware adds integers in shared memory, and counts all lanes that add 1 to one word at once. Anything else is a
 * loop around a compare-and-swap, which turns the more often the more lanes want one word. */
static double shared_atomic_wavefronts(const Step *step, const MinicuCounts *counts) {
    enum { LOOP_WAVEFRONTS = 5, CONTENDED_WAVEFRONTS = 8 };
    const PtxInstruction *instruction = step->ptx;
    const MinicuTraffic *traffic = &counts->traffic[MINICU_TRAFFIC_SHARED];
    double contended = ratio(counts->contended_atomics, counts->atomics);
    if (instruction->combine >= PTX_COMBINE_ARRIVE) // an mbarrier counts its lanes at once too
        return (double)traffic->requests;
    if (ptx_type_is_float(instruction->type) || ptx_type_size(instruction->type) > WORD_BYTES)
        return (double)traffic->transactions * (LOOP_WAVEFRONTS + CONTENDED_WAVEFRONTS * contended);

    const PtxOperand *amount = &instruction->operands[instruction->operand_count - 1];
    bool adds_one =
        instruction->combine == PTX_COMBINE_ADD && amount->kind == PTX_OPERAND_IMMEDIATE && amount->bits == 1;
    if (adds_one || atomics_are_aggregated(step))
        return fmax((double)traffic->requests, (double)traffic->transactions * (1 - contended));
    return (double)traffic->transactions;
}

static void add_shared(Demand *demand, const Speeds *speeds, const Step *step, const MinicuCounts *counts) {
    const MinicuTraffic *traffic = &counts->traffic[MINICU_TRAFFIC_SHARED];
    PtxOpcode opcode = step->ptx->opcode;
    double wavefronts = (double)traffic->transactions;
    if (opcode == PTX_OP_SHFL || opcode == PTX_OP_MATCH || opcode == PTX_OP_REDUX) // they cross the same switch
        wavefronts = (double)counts->instructions;
    else if (counts->atomics)
        wavefronts = shared_atomic_wavefronts(step, counts);

    demand->cycles[UNIT_SHARED] = wavefronts * speeds->cycles.wavefront;
    if (traffic->requests || step->is_merged_away)
        demand->wait.latency = SHARED_LATENCY;
}

static void add_constant(Demand *demand, const Step *step, const MinicuCounts *counts) {
    const MinicuTraffic *traffic = &counts->traffic[MINICU_TRAFFIC_CONSTANT];
    if (traffic->requests == 0 || step->is_operand)
        return;
    double cycles = (double)traffic->transactions * CONSTANT_ADDRESS_CYCLES;
    demand->wait.latency = CONSTANT_LATENCY + cycles / (double)traffic->requests;
    demand->cycles[UNIT_CONSTANT] = step->is_uniform ? cycles / 4 : cycles; // each scheduler can fetch such a value
}

/* ---- Through L1 ---- */

/* A site's requests to global and local memory and to textures, as the sampled SMs saw them, scaled up to all. */
typedef struct {
    double requests, sectors, wavefronts;
    double l2_sectors, l2_lines;
    double late_share; // of the requests
} Flow;

static Flow flow_of(const MinicuCounts *counts, const L1Sample *sample) {
    const MinicuTraffic *global = &counts->traffic[MINICU_TRAFFIC_GLOBAL];
    const MinicuTraffic *local = &counts->traffic[MINICU_TRAFFIC_LOCAL];
    const MinicuTraffic *texture = &counts->traffic[MINICU_TRAFFIC_TEXTURE];
    Flow flow = {.requests = (double)(global->requests + local->requests + texture->requests),
                 .sectors = (double)(global->transactions + local->transactions)};
    if (texture->requests)
        flow.sectors = flow.requests * (sample->requests ? ratio(sample->sectors, sample->requests) : SECTORS_PER_LINE);

    if (sample->requests == 0) { // the sample never came here: all that is known is how much of each sector is used
        uint64_t wasted = global->transactions - global->ideal_transactions;
        flow.l2_sectors = flow.sectors;
        flow.l2_lines = fmax(fmax(flow.requests, flow.sectors / SECTORS_PER_LINE), (double)wasted);
        flow.wavefronts = flow.l2_lines;
        flow.late_share = 1;
        return flow;
    }

    double scale = flow.sectors / (double)sample->sectors;
    flow.wavefronts = flow.requests * ratio(sample->wavefronts, sample->requests);
    flow.l2_sectors = scale * (double)sample->missed_sectors;
    flow.l2_lines = scale * (double)sample->missed_lines;
    flow.late_share = ratio(sample->late_requests, sample->requests);
    return flow;
}

static void count_caches(MinicuCounts *counts, const Flow *flow, const L2Misses *misses, bool is_load) {
    uint64_t l2_sectors = (uint64_t)llround(flow->l2_sectors);
    uint64_t all_sectors = (uint64_t)llround(flow->sectors);
    // The two caches are sampled in different ways. What missed L2 must have missed L1.
    counts->l2_misses = misses->missed_sectors < all_sectors ? misses->missed_sectors : all_sectors;
    if (l2_sectors < counts->l2_misses)
        l2_sectors = counts->l2_misses;
    counts->l2_hits = l2_sectors - counts->l2_misses;
    if (is_load) {
        counts->l1_misses = l2_sectors;
        counts->l1_hits = all_sectors - l2_sectors;
    }
    counts->dram_bytes_read = misses->dram_bytes_read;
    counts->dram_bytes_written = misses->dram_bytes_written;
}

static void add_reads(Demand *demand, const Speeds *speeds, double sectors, double lines) {
    double bytes = fmax(sectors, lines * L2_READ_SECTORS_PER_LINE) * MINICU_SECTOR_BYTES;
    demand->cycles[UNIT_READ_PORT] += fmax(sectors * READ_SECTOR_CYCLES, lines);
    demand->cycles[UNIT_L2_READ] += cycles_for_bytes(speeds, bytes, speeds->bytes_per_ns.l2_read);
}

static void add_writes(Demand *demand, const Speeds *speeds, double sectors, double lines) {
    double bytes = fmax(sectors, lines * L2_WRITE_SECTORS_PER_LINE) * MINICU_SECTOR_BYTES;
    demand->cycles[UNIT_WRITE_PORT] += fmax(sectors, lines * WRITE_LINE_CYCLES);
    demand->cycles[UNIT_L2_WRITE] += cycles_for_bytes(speeds, bytes, speeds->bytes_per_ns.l2_write);
}

static void add_atomics(Demand *demand, const Speeds *speeds, double passes) {
    double bytes = passes * ATOMIC_SECTORS_PER_PASS * MINICU_SECTOR_BYTES;
    demand->cycles[UNIT_ATOMICS] = cycles_for_bytes(speeds, bytes, speeds->bytes_per_ns.l2_write);
    demand->cycles[UNIT_WRITE_PORT] += passes * WRITE_LINE_CYCLES;
}

static void add_dram(Demand *demand, const Speeds *speeds, const L2Misses *misses) {
    double written = (double)misses->dram_bytes_written;
    double bytes = (double)misses->dram_bytes_read + written;
    double line_cost = DRAM_BYTES_PER_LINE * (1 + SCATTERED_WRITE_PENALTY * written / fmax(bytes, 1));
    double cost = fmax(bytes + DRAM_TURNAROUND * written, (double)misses->dram_lines * line_cost);
    demand->cycles[UNIT_DRAM] = cycles_for_bytes(speeds, cost, speeds->bytes_per_ns.dram);
    double link = speeds->bytes_per_ns.pinned;
    demand->cycles[UNIT_PCIE_IN] = cycles_for_bytes(speeds, (double)misses->host_bytes_read, link);
    demand->cycles[UNIT_PCIE_OUT] = cycles_for_bytes(speeds, (double)misses->host_bytes_written, link);
}

static void add_miss_latency(Demand *demand, const Speeds *speeds, const Step *step, const Flow *flow,
                             const MinicuCounts *counts) {
    if (flow->late_share == 0)
        return;
    // A request goes to DRAM if any of its lines does.
    double lines = fmax(1, flow->l2_lines / (flow->requests * flow->late_share));
    double dram_share = 1 - pow(1 - ratio(counts->l2_misses, counts->l2_hits + counts->l2_misses), lines);
    double beyond_l2 = speeds->latency.dram - speeds->latency.l2 + (lines - 1) * DRAM_CYCLES_PER_LINE;
    // And loads that start together are as late as the latest.
    double late_share = step->is_batched ? 1 - pow(1 - flow->late_share, UNROLL_FACTOR) : flow->late_share;
    if (step->ptx->opcode == PTX_OP_WMMA_LOAD)
        late_share = fmin(1, flow->late_share * flow->requests / (double)counts->instructions);
    demand->dram_latency = late_share * dram_share * beyond_l2;
    demand->miss_latency = late_share * (speeds->latency.l2 - L1_LATENCY + lines) + demand->dram_latency;
}

/* The threads' stacks are not in the simulated L2. If together they outgrow it, that share of their traffic misses. */
static L2Misses misses_of(const Observed *observed, uint32_t site, const Flow *flow, bool is_load) {
    L2Misses misses = observed->l2[site];
    if (observed->counts[site].traffic[MINICU_TRAFFIC_LOCAL].requests == 0)
        return misses;
    uint64_t sectors = (uint64_t)(flow->l2_sectors * observed->local_dram_share);
    misses.missed_sectors += sectors;
    if (is_load)
        misses.dram_bytes_read += sectors * MINICU_SECTOR_BYTES;
    else
        misses.dram_bytes_written += sectors * MINICU_SECTOR_BYTES;
    return misses;
}

static void add_cached(Demand *demand, const Observed *observed, uint32_t site) {
    const Speeds *speeds = observed->gpu.speeds;
    MinicuCounts *counts = &observed->counts[site];
    const PtxInstruction *instruction = observed->code->steps[site].ptx;
    PtxOpcode opcode = instruction->opcode;
    bool is_load = assembler_is_load(instruction) || opcode == PTX_OP_TEX || opcode == PTX_OP_CP_ASYNC;
    Flow flow = flow_of(counts, &observed->l1[site]);
    if (flow.requests == 0)
        return;
    if (counts->atomics) {
        flow.l2_sectors = (double)observed->atomic_passes[site];
        flow.sectors = fmax(flow.sectors, flow.l2_sectors);
    }
    L2Misses misses = misses_of(observed, site, &flow, is_load);
    count_caches(counts, &flow, &misses, is_load);

    if (opcode == PTX_OP_TEX)
        demand->cycles[UNIT_TEXTURE] = fmax(flow.requests * TEXTURE_CYCLES, flow.wavefronts);
    else
        demand->cycles[UNIT_L1] = flow.wavefronts * speeds->cycles.wavefront;
    if (is_load)
        add_reads(demand, speeds, flow.l2_sectors, flow.l2_lines);
    else if (counts->atomics)
        add_atomics(demand, speeds, flow.l2_sectors);
    else
        add_writes(demand, speeds, flow.l2_sectors, flow.l2_lines);
    add_dram(demand, speeds, &misses);

    if (!assembler_is_store(instruction))
        add_miss_latency(demand, speeds, &observed->code->steps[site], &flow, counts);
    demand->wait.latency = (opcode == PTX_OP_TEX ? TEXTURE_LATENCY : L1_LATENCY) + demand->miss_latency;
}

/* A spill is a store and a load of one word by each lane. The load is taken to hit in L1. */
static void add_spills(Demand *demand, const Speeds *speeds, MinicuCounts *counts, double spills) {
    counts->l1_hits += (uint64_t)spills * SECTORS_PER_LINE;
    counts->l2_hits += (uint64_t)spills * SECTORS_PER_LINE;
    demand->cycles[UNIT_L1] += 2 * spills * speeds->cycles.wavefront;
    add_writes(demand, speeds, spills * SECTORS_PER_LINE, spills);
}

/* ---- A site ---- */

static double synchronization_cycles(const PtxInstruction *instruction) {
    if (instruction->opcode == PTX_OP_FENCE && instruction->scope != PTX_SCOPE_CTA)
        return FENCE_CYCLES;
    return instruction->opcode == PTX_OP_BAR ? BARRIER_CYCLES_PER_WARP : 0;
}

static double synchronization_latency(const Step *step, const Speeds *speeds, Placement placement) {
    const double OVERSLEEPING = 1.5; // PTX allows up to 2
    const PtxInstruction *instruction = step->ptx;
    if (instruction->opcode == PTX_OP_NANOSLEEP && step->literal)
        return OVERSLEEPING * fmin((double)step->literal->bits, LONGEST_SLEEP) * speeds->megahertz / 1000;
    if (instruction->opcode == PTX_OP_BAR)
        return BARRIER_LATENCY + BARRIER_CYCLES_PER_WARP * placement.warps;
    if (instruction->opcode == PTX_OP_FENCE)
        return instruction->scope == PTX_SCOPE_CTA ? L1_LATENCY : fmax(FENCE_LATENCY, speeds->latency.l2);
    return 0;
}

Demand demand_of(const Observed *observed, uint32_t site) {
    const Speeds *speeds = observed->gpu.speeds;
    const Step *step = &observed->code->steps[site];
    const MinicuCounts *counts = &observed->counts[site];
    Demand demand = {0};
    if (counts->instructions == 0)
        return demand;

    double runs = (double)counts->instructions;
    demand.wait.latency = synchronization_latency(step, speeds, observed->blocks->placement);
    demand.cycles[UNIT_BARRIERS] = runs * synchronization_cycles(step->ptx);
    add_instructions(&demand, speeds, step, runs);
    add_shared(&demand, speeds, step, counts);
    add_constant(&demand, step, counts);
    add_cached(&demand, observed, site);
    add_spills(&demand, speeds, &observed->counts[site], runs * step->spills);

    if (step->polls)
        return (Demand){0};

    double path = demand.cycles[UNIT_L1] + demand.cycles[UNIT_SHARED] + demand.cycles[UNIT_TEXTURE];
    demand.wait.occupancy = fmax(path, demand.cycles[UNIT_WRITE_PORT]) / runs;
    return demand;
}

Wait demand_guess(const Step *step, const Speeds *speeds, Placement placement, bool misses) {
    const PtxInstruction *instruction = step->ptx;
    PtxOpcode opcode = instruction->opcode;
    if (assembler_awaits_copies(instruction))
        return (Wait){0, misses ? speeds->latency.dram : 0};
    bool is_access = (opcode >= PTX_OP_LD && opcode <= PTX_OP_TEX) || assembler_is_load(instruction);
    if (!is_access || instruction->space == PTX_SPACE_PARAM)
        return (Wait){0, synchronization_latency(step, speeds, placement)};
    if (instruction->space == PTX_SPACE_SHARED || instruction->space == PTX_SPACE_CONST)
        return (Wait){1, SHARED_LATENCY};
    return (Wait){1, misses ? speeds->latency.dram : L1_LATENCY};
}
