/* Hands a launch's events to the parts of the model, and gathers their results when it ends. */
#include "simulator/timing/estimator.h"

#include "simulator/timing/atomics.h"
#include "simulator/timing/bounds.h"
#include "simulator/timing/retries.h"
#include "simulator/timing/timeline.h"
#include "support/map.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { KIB = 1024, MIB = 1024 * KIB };

/* A block that a worker is running. */
typedef struct {
    RunningBlock clocks;
    BlockTrace *trace; // NULL outside L1's sample
    uint64_t wave;
    uint64_t atomic_wave; // half as long again, since blocks end while their atomics are still queued
} Slot;

/* The allocation that a site touched last. */
typedef struct {
    const Allocation *allocation;
    Buffer *buffer;
    bool may_miss;
} Recent;

/* What one worker gathers. Workers share nothing that changes. */
typedef struct {
    Arena arena;
    VEC(Slot) slots;
    L2Log *log;
    AtomicLoad *atomics;     // NULL until it does one
    uint64_t *atomic_passes; // by site, like the next
    Recent *recent;
} Worker;

struct Estimator {
    Arena arena;
    TimedGpu gpu;
    L2Cache *l2;
    Timeline *timeline;
    Map strings;     // that estimates point to, once each
    Verdict verdict; // of the last launch
    bool is_verdict_new;
    _Atomic uint64_t migrated_bytes; // of the managed memory that it was the first to touch

    Arena launch_arena;
    Observed observed;
    Blocks blocks;
    L1Sampler *l1;
    Worker **workers;
    Retries *retries; // NULL until a step retries, in which case there is only one worker
};

Estimator *estimator_create(const MinicuOptions *options) {
    Arena arena = {0};
    Estimator *estimator = arena_alloc(&arena, sizeof *estimator);
    estimator->arena = arena;
    estimator->gpu = gpu_for_estimates(options);
    estimator->l2 = l2_create(&estimator->arena, (uint64_t)estimator->gpu.speeds->l2_mib * MIB);
    estimator->timeline = timeline_create(&estimator->arena, estimator->gpu);
    return estimator;
}

void estimator_destroy(Estimator *estimator) {
    l2_destroy(estimator->l2);
    Arena arena = estimator->arena;
    arena_release(&arena);
}

/* ---- Between launches ---- */

void estimator_allocate(Estimator *estimator, const Allocation *allocation) {
    l2_allocate(estimator->l2, allocation);
    timeline_add_mapping(estimator->timeline, allocation);
}

void estimator_release(Estimator *estimator, const Allocation *allocation) {
    l2_release(estimator->l2, allocation);
    timeline_add_mapping(estimator->timeline, allocation);
}

void estimator_transfer(Estimator *estimator, const DeviceTransfer *transfer) {
    l2_transfer(estimator->l2, &transfer->from, transfer);
    l2_transfer(estimator->l2, &transfer->to, transfer);
}

void estimator_operation(Estimator *estimator, const Operation *operation) {
    if (operation->kind == OPERATION_PREFETCH && operation->transfer->to.allocation)
        l2_buffer(estimator->l2, operation->transfer->to.allocation)->is_on_host = operation->is_to_host;
    if (operation->kind == OPERATION_FILL && operation->issuer.kind == MINICU_ISSUER_KERNEL)
        l2_buffer(estimator->l2, operation->transfer->to.allocation)->is_launch_queue = true;

    if (operation->kind != OPERATION_LAUNCH) {
        timeline_add(estimator->timeline, operation);
    } else if (estimator->is_verdict_new) {
        const Verdict *verdict = &estimator->verdict;
        timeline_add_migration(estimator->timeline, operation, atomic_exchange(&estimator->migrated_bytes, 0));
        timeline_add_kernel(estimator->timeline, operation, verdict->estimate.milliseconds, verdict->gpu_share);
        *operation->estimate = verdict->estimate;
        estimator->is_verdict_new = false;
    }
}

const MinicuTimeline *estimator_timeline(Estimator *estimator) {
    return timeline_result(estimator->timeline);
}

/* ---- A launch's events ---- */

void estimator_begin_launch(Estimator *estimator, const CpuLaunchEvent *launch, const MachineCode *code,
                            uint32_t registers) {
    Arena *arena = &estimator->launch_arena;
    const MinicuGpuModel *model = estimator->gpu.model;
    MinicuDim3 grid = launch->request->grid;
    MinicuDim3 block = launch->request->block;
    uint32_t threads = block.x * block.y * block.z;
    MinicuOccupancy occupancy = minicu_occupancy(model, threads, launch->shared_size, registers);
    Placement placement = {
        .count = (uint64_t)grid.x * grid.y * grid.z,
        .warps = (threads + CPU_WARP_SIZE - 1) / CPU_WARP_SIZE,
        .sms = model->sm_count,
        .resident = occupancy.blocks_per_sm ? occupancy.blocks_per_sm : 1,
    };

    const CostBefore *costs = bounds_guess_costs(arena, code, estimator->gpu.speeds, placement);
    blocks_begin(&estimator->blocks, arena, placement, costs);
    estimator->l1 = l1_begin(arena, placement);
    estimator->retries = NULL;
    estimator->workers = arena_alloc_array(arena, launch->worker_count, sizeof(Worker *));
    estimator->observed =
        (Observed){estimator->gpu, launch, code, &estimator->blocks, registers, .occupancy = occupancy};
}

static uint64_t resident_blocks(Placement placement) {
    uint64_t room = (uint64_t)placement.sms * placement.resident;
    return placement.count < room ? placement.count : room;
}

static Worker *create_worker(const Estimator *estimator) {
    Placement placement = estimator->blocks.placement;
    uint32_t site_count = estimator->observed.code->step_count;
    Arena arena = {0};
    Worker *worker = arena_alloc(&arena, sizeof *worker);
    worker->arena = arena;
    worker->log = l2_log_create(estimator->l2, &worker->arena, resident_blocks(placement) * placement.warps);
    worker->atomic_passes = arena_alloc_array(&worker->arena, site_count, sizeof *worker->atomic_passes);
    worker->recent = arena_alloc_array(&worker->arena, site_count, sizeof *worker->recent);
    return worker;
}

static Slot *slot_of(const Estimator *estimator, const CpuActor *actor) {
    return &estimator->workers[actor->worker]->slots.items[actor->slot];
}

void estimator_begin_block(Estimator *estimator, const CpuActor *actor) {
    if (!estimator->workers[actor->worker])
        estimator->workers[actor->worker] = create_worker(estimator);
    Worker *worker = estimator->workers[actor->worker];
    while (worker->slots.count <= actor->slot)
        VEC_PUSH(&worker->arena, &worker->slots, (Slot){0});

    Slot *slot = slot_of(estimator, actor);
    slot->trace = l1_trace_of(estimator->l1, actor->block);
    slot->wave = actor->block / resident_blocks(estimator->blocks.placement);
    slot->atomic_wave = actor->block / (3 * resident_blocks(estimator->blocks.placement) / 2);
}

void estimator_instructions(Estimator *estimator, const CpuActor *actor, uint32_t count) {
    Slot *slot = slot_of(estimator, actor);
    blocks_run(&estimator->blocks, &slot->clocks, lanes_only(actor->warp), actor->site, count);
    if (slot->trace)
        l1_end_turn(slot->trace, actor->warp);
}

void estimator_gang_instructions(Estimator *estimator, const CpuActor *actor, const CpuGangLanes *warps,
                                 uint32_t count) {
    Slot *slot = slot_of(estimator, actor);
    blocks_run(&estimator->blocks, &slot->clocks, warps->warps, actor->site, count);
    for (uint32_t rest = warps->warps; slot->trace && rest;)
        l1_end_turn(slot->trace, lanes_take(&rest));
}

static void note_atomic(Estimator *estimator, const CpuActor *actor, const CpuAccess *access, const Buffer *buffer) {
    Worker *worker = estimator->workers[actor->worker];
    const Step *step = &estimator->observed.code->steps[actor->site];
    if (!worker->atomics)
        worker->atomics = atomics_create(&worker->arena, placement_waves(estimator->blocks.placement));
    atomics_enter_wave(worker->atomics, slot_of(estimator, actor)->atomic_wave);
    worker->atomic_passes[actor->site] += atomics_note(worker->atomics, step, actor->lanes, access, buffer->first_line);
    if (!step->is_retried)
        return;
    if (!estimator->retries)
        estimator->retries = retries_create(&estimator->launch_arena);
    retries_note(estimator->retries, step, actor->lanes, access, buffer->first_line);
}

static Recent meet_buffer(Estimator *estimator, const Worker *worker, const Allocation *allocation) {
    Buffer *buffer = l2_buffer(estimator->l2, allocation);
    if (!buffer || buffer->is_launch_queue) // a piece of the device's heap has none
        return (Recent){allocation, NULL, false};
    if (buffer->is_on_host && atomic_exchange(&buffer->is_on_host, false))
        estimator->migrated_bytes += allocation->size;
    return (Recent){allocation, buffer, l2_may_miss(worker->log, buffer)};
}

bool estimator_follows(Estimator *estimator, const CpuActor *actor, const CpuRegion *region) {
    if (region->space != PTX_SPACE_GLOBAL)
        return region->space == PTX_SPACE_LOCAL && slot_of(estimator, actor)->trace;

    Worker *worker = estimator->workers[actor->worker];
    Recent *recent = &worker->recent[actor->site];
    if (recent->allocation != region->allocation)
        *recent = meet_buffer(estimator, worker, region->allocation);
    PtxOpcode opcode = estimator->observed.code->steps[actor->site].ptx->opcode;
    bool is_atomic = ptx_is_atomic_opcode(opcode);
    return recent->buffer && (recent->may_miss || is_atomic || slot_of(estimator, actor)->trace);
}

void estimator_access(Estimator *estimator, const CpuActor *actor, const CpuAccess *access, Extent extent) {
    Worker *worker = estimator->workers[actor->worker];
    Slot *slot = slot_of(estimator, actor);
    if (access->region->space == PTX_SPACE_LOCAL) {
        l1_record(slot->trace, actor, access, 0, false);
        return;
    }

    const Recent *recent = &worker->recent[actor->site];
    const Step *step = &estimator->observed.code->steps[actor->site];
    if (access->kind == CPU_ATOMIC)
        note_atomic(estimator, actor, access, recent->buffer);
    if (slot->trace) {
        // Other SMs must be able to see these, and L1 is not kept coherent.
        bool bypasses_l1 = access->kind == CPU_ATOMIC || step->ptx->order != PTX_ORDER_NONE;
        l1_record(slot->trace, actor, access, recent->buffer->first_line, bypasses_l1);
    }
    if (recent->may_miss) {
        Moment moment = {slot->wave, blocks_clock(&estimator->blocks, &slot->clocks, actor)};
        l2_note(worker->log, recent->buffer, actor, access, extent, moment);
    }
}

void estimator_barrier(Estimator *estimator, const CpuActor *actor) {
    blocks_pass_barrier(&estimator->blocks, &slot_of(estimator, actor)->clocks);
}

void estimator_end_block(Estimator *estimator, const CpuActor *actor) {
    blocks_finish(&estimator->blocks, &slot_of(estimator, actor)->clocks, actor->block);
}

/* ---- Its end ---- */

/* Into one new worker. The others are destroyed. */
static Worker *merge_workers(const Estimator *estimator) {
    Worker *all = create_worker(estimator);
    for (uint32_t i = 0; i < estimator->observed.launch->worker_count; i++) {
        const Worker *worker = estimator->workers[i];
        if (!worker)
            continue;
        l2_log_merge(all->log, worker->log);
        if (worker->atomics && !all->atomics)
            all->atomics = atomics_create(&all->arena, placement_waves(estimator->blocks.placement));
        if (worker->atomics)
            atomics_merge(all->atomics, worker->atomics);
        for (uint32_t site = 0; site < estimator->observed.code->step_count; site++)
            all->atomic_passes[site] += worker->atomic_passes[site];
        Arena arena = worker->arena;
        arena_release(&arena);
    }
    return all;
}

/* What the resident blocks' shared memory leaves. */
static uint64_t l1_bytes(const Estimator *estimator) {
    uint64_t whole = (uint64_t)estimator->gpu.speeds->l1_kib * KIB;
    if (estimator->gpu.speeds->l2_mib == 0) // the first GPUs had no caches
        return 0;
    uint64_t per_block = estimator->observed.launch->shared_size + estimator->gpu.model->shared_reserved;
    uint64_t taken = per_block * estimator->blocks.placement.resident;
    return taken < whole ? whole - taken : 0;
}

static double local_dram_share(const Estimator *estimator) {
    const PtxFunction *kernel = estimator->observed.launch->kernel;
    uint64_t frame = 0;
    for (uint32_t i = 0; i < kernel->variable_count; i++) {
        if (kernel->variables[i]->space == PTX_SPACE_LOCAL)
            frame += kernel->variables[i]->size;
    }
    Placement placement = estimator->blocks.placement;
    double stacks = (double)frame * (double)resident_blocks(placement) * placement.warps * CPU_WARP_SIZE;
    return fmax(0, 1 - (double)estimator->gpu.speeds->l2_mib * MIB / fmax(stacks, 1));
}

static const char *keep(Estimator *estimator, const char *text) {
    return text ? map_intern(&estimator->arena, &estimator->strings, text, strlen(text)) : NULL;
}

const MinicuEstimate *estimator_end_launch(Estimator *estimator, MinicuCounts *counts) {
    Arena *arena = &estimator->launch_arena;
    Observed *observed = &estimator->observed;
    Worker *all = merge_workers(estimator);
    L1Sample *samples = arena_alloc_array(arena, observed->code->step_count, sizeof *samples);
    L2Misses *misses = arena_alloc_array(arena, observed->code->step_count, sizeof *misses);
    l1_replay(estimator->l1, l1_bytes(estimator), samples);
    l2_log_replay(all->log, estimator->l2, misses);

    observed->counts = counts;
    observed->l1 = samples;
    observed->l2 = misses;
    observed->atomic_passes = all->atomic_passes;
    observed->hottest_atomic_cycles = all->atomics ? atomics_hottest_cycles(all->atomics) : 0;
    if (estimator->retries)
        observed->retry_cycles = retries_cycles(estimator->retries, estimator->blocks.placement);
    observed->local_dram_share = local_dram_share(estimator);
    estimator->verdict = bounds_find(observed);
    estimator->is_verdict_new = true;

    MinicuEstimate *estimate = &estimator->verdict.estimate;
    estimate->explanation = keep(estimator, explain_verdict(arena, observed, &estimator->verdict));
    estimate->place.file = keep(estimator, estimate->place.file);
    Arena merged = all->arena;
    arena_release(&merged);
    arena_release(arena);
    return estimate;
}
