/* The observer behind --profile and --estimate. It counts the CPU device's events, worker by worker, and sums them up
 * after each launch. For an estimate, it also passes them on to the time model. */
#include "simulator/profile/totals.h"
#include "simulator/timing/estimator.h"
#include "support/map.h"

#include <stdlib.h>

typedef struct {
    CpuObserver observer;
    const MinicuOptions *options;
    Totals totals;
    Estimator *estimator; // NULL unless a GPU is modelled
    MinicuProfile result;
    Map codes; // by module and kernel

    Arena launch_arena;
    const MachineCode *code;
    uint32_t registers;
    Tally **tallies; // by worker, each made by its own
} Profiler;

static Profiler *profiler_of(CpuObserver *observer) {
    return (Profiler *)observer;
}

/* ---- Launches ---- */

/* A context never frees a module's record, so its address tells it from any module that is loaded later. */
static const MachineCode *code_of(Profiler *profiler, const CpuLaunchEvent *launch) {
    Arena *arena = &profiler->totals.arena;
    uintptr_t key[2] = {(uintptr_t)launch->request->module, launch->kernel->index};
    MachineCode *code = map_get_bytes(&profiler->codes, (const char *)key, sizeof key);
    if (!code) {
        code = assembler_foresee(arena, launch->sites, launch->site_count);
        map_put_bytes(arena, &profiler->codes, arena_copy(arena, key, sizeof key), sizeof key, code);
    }
    return code;
}

static bool wants_order(CpuObserver *self, const CpuLaunchEvent *launch) {
    return code_of(profiler_of(self), launch)->depends_on_order;
}

static void on_launch_begin(CpuObserver *self, const CpuLaunchEvent *launch) {
    Profiler *profiler = profiler_of(self);
    MinicuDim3 block = launch->request->block;
    profiler->code = code_of(profiler, launch);
    profiler->registers =
        occupancy_registers(profiler->options, profiler->code->registers, block.x * block.y * block.z);
    profiler->tallies = arena_alloc_array(&profiler->launch_arena, launch->worker_count, sizeof(Tally *));
    if (profiler->estimator)
        estimator_begin_launch(profiler->estimator, launch, profiler->code, profiler->registers);
}

static void on_launch_end(CpuObserver *self, const CpuLaunchEvent *launch) {
    Profiler *profiler = profiler_of(self);
    MinicuCounts *counts = totals_count_sites(&profiler->launch_arena, launch, profiler->tallies);
    CountedLaunch counted = {launch, profiler->tallies, counts, .registers = profiler->registers};
    if (profiler->estimator)
        counted.estimate = estimator_end_launch(profiler->estimator, counts);
    if (!profiler->options->estimate) // only the caches were wanted
        counted.estimate = NULL;
    totals_add_launch(&profiler->totals, &counted);

    for (uint32_t worker = 0; worker < launch->worker_count; worker++) {
        if (profiler->tallies[worker])
            tally_destroy(profiler->tallies[worker]);
    }
    arena_release(&profiler->launch_arena);
}

/* ---- What the workers do ---- */

static void on_block_begin(CpuObserver *self, const CpuActor *actor) {
    Profiler *profiler = profiler_of(self);
    if (!profiler->tallies[actor->worker])
        profiler->tallies[actor->worker] = tally_create(profiler->code);
    if (profiler->estimator)
        estimator_begin_block(profiler->estimator, actor);
}

static void on_instructions(CpuObserver *self, const CpuActor *actor, uint32_t count) {
    Profiler *profiler = profiler_of(self);
    tally_instructions(profiler->tallies[actor->worker], actor, count);
    if (profiler->estimator)
        estimator_instructions(profiler->estimator, actor, count);
}

static void on_branch(CpuObserver *self, const CpuActor *actor, CpuLanes taken) {
    bool is_divergent = taken != 0 && taken != actor->lanes;
    tally_branches(profiler_of(self)->tallies[actor->worker], actor->site, 1, is_divergent);
}

static void on_access(CpuObserver *self, const CpuActor *actor, const CpuAccess *access) {
    Profiler *profiler = profiler_of(self);
    Tally *tally = profiler->tallies[actor->worker];
    tally_access(tally, actor, access);
    if (profiler->estimator && estimator_follows(profiler->estimator, actor, access->region))
        estimator_access(profiler->estimator, actor, access, tally_extent(tally, actor, access));
}

static void on_repeat(CpuObserver *self, const CpuActor *actor, uint64_t count) {
    tally_repeat(profiler_of(self)->tallies[actor->worker], actor, count);
}

/* ---- The same for a gang, whose warps mostly do alike ---- */

/* Where the order of the blocks can show, so might that of the warps. */
static bool takes_gangs(CpuObserver *self, const CpuLaunchEvent *launch) {
    return !wants_order(self, launch);
}

static void on_gang_instructions(CpuObserver *self, const CpuActor *actor, const CpuGangLanes *warps, uint32_t count) {
    Profiler *profiler = profiler_of(self);
    tally_gang_instructions(profiler->tallies[actor->worker], actor->site, warps, count);
    if (profiler->estimator)
        estimator_gang_instructions(profiler->estimator, actor, warps, count);
}

static void on_gang_branch(CpuObserver *self, const CpuActor *actor, uint32_t warps, uint32_t divergent_warps) {
    tally_branches(profiler_of(self)->tallies[actor->worker], actor->site, warps, divergent_warps);
}

/* Whether a warp's request is that of another, moved by so much that it costs the same. */
static bool costs_the_same(const CpuGangAccess *gang, const CpuGangPart *a, const CpuGangPart *b) {
    uint64_t period = gang->region->space == PTX_SPACE_GLOBAL ? MINICU_SECTOR_BYTES : MINICU_BANK_BYTES;
    return a->delta == b->delta && a->lanes == b->lanes && ((a->origin - b->origin) & (period - 1)) == 0;
}

static void on_gang_access(CpuObserver *self, const CpuActor *first, const CpuGangAccess *gang) {
    Profiler *profiler = profiler_of(self);
    Tally *tally = profiler->tallies[first->worker];
    bool is_followed = profiler->estimator && estimator_follows(profiler->estimator, first, gang->region);
    CpuActor actor = *first;
    CpuAccess access = {.kind = gang->kind, .size = gang->size, .region = gang->region};
    const CpuGangPart *end = gang->parts + gang->part_count;
    for (const CpuGangPart *part = gang->parts, *next; part < end; part = next) {
        for (next = part + 1; next < end && costs_the_same(gang, part, next);)
            next++;
        actor.lanes = part->lanes;
        access.origin = part->origin;
        access.delta = part->delta;
        access.pattern = tally_new_pattern(tally);
        tally_access(tally, &actor, &access);
        tally_repeat(tally, &actor, (uint64_t)(next - part - 1));

        for (; is_followed && part < next; part++) {
            actor.warp = part->warp;
            access.origin = part->origin;
            estimator_access(profiler->estimator, &actor, &access, tally_extent(tally, &actor, &access));
        }
    }
}

/* ---- What only the time model listens to ---- */

static void on_block_end(CpuObserver *self, const CpuActor *actor, bool is_finished) {
    (void)is_finished;
    estimator_end_block(profiler_of(self)->estimator, actor);
}

static void on_barrier_release(CpuObserver *self, const CpuActor *actor, uint32_t barrier) {
    (void)barrier;
    estimator_barrier(profiler_of(self)->estimator, actor);
}

static void on_allocate(CpuObserver *self, Allocation *allocation) {
    estimator_allocate(profiler_of(self)->estimator, allocation);
}

static void on_release(CpuObserver *self, Allocation *allocation) {
    estimator_release(profiler_of(self)->estimator, allocation);
}

static void on_transfer(CpuObserver *self, const DeviceTransfer *transfer) {
    estimator_transfer(profiler_of(self)->estimator, transfer);
}

static void on_operation_end(CpuObserver *self, const Operation *operation) {
    estimator_operation(profiler_of(self)->estimator, operation);
}

static void add_estimator(Profiler *profiler) {
    CpuObserver *observer = &profiler->observer;
    profiler->estimator = estimator_create(profiler->options);
    observer->needs_global_addresses = true;
    observer->block_end = on_block_end;
    observer->barrier_release = on_barrier_release;
    observer->allocate = on_allocate;
    observer->release = on_release;
    observer->copy = on_transfer;
    observer->fill = on_transfer;
    if (profiler->options->estimate)
        observer->operation_end = on_operation_end;
}

/* ---- The observer ---- */

static void destroy(CpuObserver *self) {
    Profiler *profiler = profiler_of(self);
    if (profiler->estimator)
        estimator_destroy(profiler->estimator);
    arena_release(&profiler->totals.arena);
    free(profiler);
}

CpuObserver *profiler_create(MinicuContext *context) {
    Profiler *profiler = calloc(1, sizeof *profiler);
    if (!profiler)
        return NULL;
    profiler->options = minicu_options(context);
    profiler->observer = (CpuObserver){
        .destroy = destroy,
        .wants_order = wants_order,
        .launch_begin = on_launch_begin,
        .launch_end = on_launch_end,
        .block_begin = on_block_begin,
        .instructions = on_instructions,
        .branch = on_branch,
        .access = on_access,
        .repeat = on_repeat,
        .takes_gangs = takes_gangs,
        .gang_instructions = on_gang_instructions,
        .gang_branch = on_gang_branch,
        .gang_access = on_gang_access,
    };
    if (profiler->options->estimate || profiler->options->gpu_model)
        add_estimator(profiler);
    return &profiler->observer;
}

const MinicuProfile *profiler_result(CpuObserver *observer) {
    Profiler *profiler = profiler_of(observer);
    profiler->result = *totals_profile(&profiler->totals);
    if (profiler->options->estimate)
        profiler->result.timeline = estimator_timeline(profiler->estimator);
    return &profiler->result;
}

uint32_t profiler_estimate_registers(const CpuSite *sites, uint32_t site_count) {
    Arena arena = {0};
    uint32_t registers = assembler_foresee(&arena, sites, site_count)->registers;
    arena_release(&arena);
    return registers;
}
