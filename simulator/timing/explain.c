/* Why a launch is bound as it is, in a sentence that ends in what to try. Numbers are whole, since %f would obey the
 * locale of the program that we live in. */
#include "simulator/timing/bounds.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    Text text;
    const Observed *observed;
    const Verdict *verdict;
    const MinicuCounts *total;
    Placement placement;
} Explaining;

static unsigned percent(double part, double whole) {
    return whole > 0 ? (unsigned)lround(100 * part / whole) : 0;
}

static void add_count(Explaining *e, uint64_t count, const char *noun) {
    text_printf(&e->text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_megabytes(Explaining *e, uint64_t bytes) {
    enum { KB = 1000, MB = 1000 * KB };
    if (bytes >= 10 * (uint64_t)MB)
        text_printf(&e->text, "%" PRIu64 " MB", (bytes + MB / 2) / MB);
    else
        text_printf(&e->text, "%" PRIu64 " kB", (bytes + KB / 2) / KB);
}

/* How many times the transactions that would do, if that is at least one and a half; else 0. */
static unsigned waste_of(const MinicuTraffic *traffic) {
    if (traffic->ideal_transactions == 0 || 2 * traffic->transactions < 3 * traffic->ideal_transactions)
        return 0;
    return (unsigned)lround((double)traffic->transactions / (double)traffic->ideal_transactions);
}

/* ---- Causes that several bounds have. Each says whether it applies. ---- */

static bool blame_idle_sms(Explaining *e) {
    if (2 * e->verdict->busy_sms > e->placement.sms)
        return false;
    text_printf(&e->text, "only %u of the %u SMs %s a block; launch more blocks, smaller ones if need be",
                e->verdict->busy_sms, e->placement.sms, e->verdict->busy_sms == 1 ? "has" : "have");
    return true;
}

static bool blame_spills(Explaining *e) {
    const double NOTABLE = 0.1;
    if (e->verdict->spill_share < NOTABLE)
        return false;
    if (e->verdict->estimate.spilled_registers == 0) {
        text_add(&e->text, "each recursive call saves registers in local memory; use a loop instead");
        return true;
    }
    text_printf(&e->text,
                "about %u values do not fit in a thread's %u registers, and spill to local memory; keep fewer "
                "alive at once, or loosen __launch_bounds__",
                e->verdict->estimate.spilled_registers, e->verdict->estimate.registers);
    return true;
}

static bool blame_local_memory(Explaining *e) {
    const MinicuTraffic *traffic = e->total->traffic;
    if (traffic[MINICU_TRAFFIC_LOCAL].transactions <= traffic[MINICU_TRAFFIC_GLOBAL].transactions)
        return false;
    text_add(&e->text, "most of the traffic is to local memory; index a thread's arrays with constants, so that they "
                       "stay in registers, or move them to shared memory");
    return true;
}

static bool blame_scattering(Explaining *e) {
    unsigned waste = waste_of(&e->total->traffic[MINICU_TRAFFIC_GLOBAL]);
    if (waste == 0)
        return false;
    text_printf(&e->text,
                "warps touch %u times the sectors that their data would fill; let neighbouring threads use "
                "neighbouring elements",
                waste);
    return true;
}

static bool blame_divergence(Explaining *e) {
    enum { FEW_LANES = 20 };
    uint64_t lanes = e->total->active_lanes / (e->total->instructions ? e->total->instructions : 1);
    if (lanes > FEW_LANES)
        return false;
    text_printf(&e->text, "an instruction has only %" PRIu64 " of its 32 lanes active, on average; ", lanes);
    MinicuDim3 block = e->observed->launch->request->block;
    if (block.x * block.y * block.z <= FEW_LANES)
        text_add(&e->text, "give a block at least 32 threads");
    else
        text_add(&e->text, "let the threads of a warp take the same branches");
    return true;
}

/* ---- Latency ---- */

static void add_what_is_waited_for(Explaining *e) {
    const double NOTABLE = 0.4;
    const Verdict *verdict = e->verdict;
    const Speeds *speeds = e->observed->gpu.speeds;
    bool waits_for_memory = verdict->dram_wait_share + verdict->l2_wait_share > NOTABLE;
    if (waits_for_memory && verdict->dram_wait_share > verdict->l2_wait_share)
        text_printf(&e->text, "DRAM's %u cycles", (unsigned)speeds->latency.dram);
    else if (waits_for_memory)
        text_printf(&e->text, "L2's %u cycles", (unsigned)speeds->latency.l2);
    else if (verdict->barrier_share > NOTABLE)
        text_add(&e->text, "the waits at barriers");
    else
        text_add(&e->text, "the wait of each instruction for the one before");
}

static void add_way_to_more_warps(Explaining *e) {
    MinicuOccupancy occupancy = e->observed->occupancy;
    uint32_t warps = e->verdict->estimate.resident_warps;
    if (warps < occupancy.warps_per_sm || e->verdict->busy_sms < e->placement.sms) {
        text_add(&e->text, "launch more threads");
        return;
    }
    if (4 * warps >= 3 * occupancy.max_warps_per_sm) {
        text_add(&e->text, "the SMs are full, so give each thread several independent elements, and load them first");
        return;
    }
    switch (occupancy.limit) {
    case MINICU_LIMIT_THREADS: text_add(&e->text, "choose a size of block that divides an SM's threads"); break;
    case MINICU_LIMIT_BLOCKS: text_add(&e->text, "use larger blocks, as an SM holds only so many"); break;
    case MINICU_LIMIT_SHARED: text_add(&e->text, "use less shared memory in a block, so that more fit"); break;
    case MINICU_LIMIT_REGISTERS:
        text_printf(&e->text, "use fewer than about %u registers a thread, so that more fit",
                    e->verdict->estimate.registers);
        break;
    }
}

static void explain_latency(Explaining *e) {
    const double UNEVEN = 3;
    const double NOTABLE_FENCES = 0.15; // one warp of a block waits at them, and the others then wait for it
    if (e->verdict->waits_for_clock) {
        text_add(&e->text, "the kernel waits for its clock");
        return;
    }
    if (e->verdict->fence_share > NOTABLE_FENCES) {
        text_add(&e->text,
                 "each fence, and each wait for other blocks, is a trip to L2 and back; do more between them");
        return;
    }
    double waves = (double)placement_waves(e->placement);
    if (e->verdict->imbalance > UNEVEN && e->verdict->imbalance > waves) {
        text_printf(&e->text,
                    "the longest block takes %ld times the mean one, and the GPU waits for it; split the work "
                    "more evenly",
                    lround(e->verdict->imbalance));
        return;
    }
    add_count(e, e->verdict->estimate.resident_warps, "warp");
    if (e->verdict->busy_sms == e->placement.sms)
        text_add(&e->text, " on each SM");
    else if (e->verdict->busy_sms == 1)
        text_printf(&e->text, " on 1 of the %u SMs", e->placement.sms);
    else
        text_printf(&e->text, " on each of %u of the %u SMs", e->verdict->busy_sms, e->placement.sms);
    text_add(&e->text, " cannot hide ");
    add_what_is_waited_for(e);
    text_add(&e->text, "; ");
    add_way_to_more_warps(e);
}

/* ---- Throughputs ---- */

static void explain_issue(Explaining *e) {
    if (blame_idle_sms(e) || blame_spills(e) || blame_divergence(e))
        return;
    const double *alone = e->verdict->estimate.alone;
    text_printf(&e->text,
                "the SMs start instructions as fast as they can, and %u%% are FP32 arithmetic; spend fewer on "
                "indices and loops, by doing more in each thread",
                percent(alone[MINICU_BOUND_FP32], alone[MINICU_BOUND_ISSUE] * e->observed->gpu.speeds->cycles.fp32 /
                                                      e->observed->gpu.speeds->cycles.issue));
}

static void explain_pipe(Explaining *e, const char *sentence) {
    if (!blame_idle_sms(e) && !blame_divergence(e))
        text_add(&e->text, sentence);
}

static void explain_l1(Explaining *e) {
    if (blame_spills(e) || blame_local_memory(e) || blame_scattering(e) || blame_idle_sms(e))
        return;
    text_add(&e->text, "an SM serves only one warp's load or store at a time, even from its cache; load each value "
                       "once, and use it several times from a register");
}

static void explain_shared(Explaining *e) {
    unsigned waste = waste_of(&e->total->traffic[MINICU_TRAFFIC_SHARED]);
    if (2 * e->total->contended_atomics > e->total->atomics)
        text_add(&e->text,
                 "the lanes' atomics take turns at the same words; combine a warp's values by shuffles first");
    else if (waste > 0)
        text_printf(&e->text,
                    "bank conflicts make it take %u times the wavefronts that would do; pad the array, or let "
                    "neighbouring threads use neighbouring words",
                    waste);
    else if (!blame_idle_sms(e))
        text_add(&e->text, "an SM reads only 128 bytes of it in a cycle; let each thread compute several results, so "
                           "that a value is read once and used from a register");
}

static void explain_l2(Explaining *e) {
    if (blame_spills(e) || blame_local_memory(e) || blame_scattering(e) || blame_idle_sms(e))
        return;
    add_megabytes(e, (e->total->l2_hits + e->total->l2_misses) * MINICU_SECTOR_BYTES);
    text_add(&e->text,
             " pass between the SMs and L2; if a block reads any of it twice, keep that in registers or shared memory");
}

static void explain_dram(Explaining *e) {
    if (blame_local_memory(e) || blame_scattering(e))
        return;
    add_megabytes(e, e->total->dram_bytes_read + e->total->dram_bytes_written);
    text_printf(&e->text,
                " move at up to %u GB/s; only fewer bytes would be faster, from smaller types or from fusing "
                "this kernel with the next",
                (unsigned)e->observed->gpu.speeds->bytes_per_ns.dram);
}

static void explain_atomics(Explaining *e) {
    const double MOSTLY = 0.6;
    if (e->observed->retry_cycles > e->observed->hottest_atomic_cycles)
        text_add(&e->text,
                 "threads take turns at a compare-and-swap, and all but one must try again; use an atomic that "
                 "does the whole update, or combine values first");
    else if (e->verdict->atomic_hot_share > MOSTLY)
        text_add(&e->text, "L2 does those at neighbouring addresses one after another, and many threads want the same "
                           "few; combine values first, by shuffles or in shared memory");
    else
        text_add(&e->text, "each is a trip to L2; combine values in registers or shared memory first");
}

static void explain_bound(Explaining *e) {
    switch (e->verdict->estimate.bound) {
    case MINICU_BOUND_LAUNCH:
        text_add(&e->text, "any launch takes about 2 microseconds, and this one has less work than that; give it more, "
                           "or fuse it with the next");
        return;
    case MINICU_BOUND_BLOCK_STARTS:
        add_count(e, e->placement.count, "block");
        text_add(&e->text,
                 " end sooner than the GPU can start others; give each more threads, or each thread more work");
        return;
    case MINICU_BOUND_LATENCY: explain_latency(e); return;
    case MINICU_BOUND_ISSUE: explain_issue(e); return;
    case MINICU_BOUND_FP32:
        explain_pipe(e, "the SMs compute at close to their peak; only less arithmetic would be faster");
        return;
    case MINICU_BOUND_INTEGER:
        explain_pipe(e, "integer operations and comparisons are slower than FP32, and a division takes many; divide by "
                        "constants, and move index arithmetic out of loops");
        return;
    case MINICU_BOUND_FP64:
        explain_pipe(e,
                     "doubles are slower than floats; use floats where they will do, and write 0.5f rather than 0.5");
        return;
    case MINICU_BOUND_TENSOR:
        explain_pipe(e, "they multiply as fast as mma and wmma let them; only fewer products, or narrower types, would "
                        "be faster");
        return;
    case MINICU_BOUND_SPECIAL:
        explain_pipe(e, "roots, exponentials, sines, divisions and conversions share a slow unit; compute each once, "
                        "and multiply by a reciprocal");
        return;
    case MINICU_BOUND_L1: explain_l1(e); return;
    case MINICU_BOUND_SHARED: explain_shared(e); return;
    case MINICU_BOUND_CONSTANT:
        text_add(&e->text, "it serves a warp one address at a time; keep a table in which lanes look up different "
                           "elements in shared memory");
        return;
    case MINICU_BOUND_TEXTURE:
        explain_pipe(e, "an SM fetches for one warp in four cycles; fetch wider texels, or use plain loads");
        return;
    case MINICU_BOUND_L2: explain_l2(e); return;
    case MINICU_BOUND_DRAM: explain_dram(e); return;
    case MINICU_BOUND_ATOMICS: explain_atomics(e); return;
    case MINICU_BOUND_PCIE:
        text_add(&e->text, "the kernel uses mapped memory, which stays in the host; copy it to the device first");
        return;
    case MINICU_BOUND_BARRIERS:
        text_add(&e->text, "an SM lets one warp through a barrier at a time; do more between barriers, or exchange "
                           "values by shuffles");
        return;
    case MINICU_BOUND_COUNT: break;
    }
    UNREACHABLE();
}

const char *explain_verdict(Arena *arena, const Observed *observed, const Verdict *verdict) {
    Explaining e = {{.arena = arena}, observed, verdict, &verdict->total, observed->blocks->placement};
    if (observed->occupancy.blocks_per_sm == 0)
        text_printf(&e.text, "the %s cannot launch so large a block, and this is as if one fitted on each SM",
                    observed->gpu.model->name);
    else
        explain_bound(&e);
    return text_string(&e.text);
}
