/* One worker's part of --check: it hands the events of a running kernel to each of the checks. */
#include "simulator/check/checker.h"
#include "simulator/check/values/division.h"

static Inspector *inspector_of(CpuObserver *observer, const CpuActor *actor) {
    return &checker_of(observer)->inspectors[actor->worker];
}

/* NULL once a limit has stopped the checks. */
static Block *block_of(Inspector *inspector, const CpuActor *actor) {
    CheckedLaunch *launch = &inspector->launch;
    if (launch->arena.total > launch->memory_limit)
        launch_allocate(launch, 1); // fails, and says why
    return launch->limit_reached ? NULL : inspector->blocks.items[actor->slot];
}

void inspector_start(const Checker *checker, uint32_t worker) {
    Inspector *inspector = &checker->inspectors[worker];
    CheckedLaunch *launch = &inspector->launch;
    launch_start(launch, checker->event);
    inspector->uninit_reads.launch = launch;
    inspector->unset_uses = (UnsetUses){.launch = launch, .suspects = checker->suspects};
    inspector->races = (Races){.launch = launch, .order = &inspector->order, .launch_number = checker->launch_count};
    if (checker->screen)
        inspector->sieve = screen_sieve(checker->screen, worker);
    else
        order_start(&inspector->order, launch);
}

bool inspector_has_findings(const Inspector *inspector) {
    return inspector->launch.findings.count > 0 || inspector->uninit_reads.found.count > 0 ||
           inspector->unset_uses.found.count > 0;
}

/* After a check that may have found something. The run is then of no use, and it may never end by itself. */
static void abandon_if_out_of_order(CpuObserver *self, const Inspector *inspector) {
    if (inspector_has_findings(inspector) && checker_is_out_of_order(checker_of(self)))
        cpu_launch_abandon(inspector->launch.event);
}

/* ---- Blocks ---- */

static void on_block_begin(CpuObserver *self, const CpuActor *actor) {
    Inspector *inspector = inspector_of(self, actor);
    if (!inspector->launch.event)
        inspector_start(checker_of(self), actor->worker);
    if (inspector->sieve)
        sieve_block_begin(inspector->sieve, actor);
    Arena *arena = &inspector->launch.arena;
    while (inspector->blocks.count <= actor->slot)
        VEC_PUSH(arena, &inspector->blocks, arena_alloc(arena, sizeof(Block)));
    Block *block = block_of(inspector, actor);
    if (!block)
        return;
    if (!inspector->sieve) {
        order_block_begin(&inspector->order, &block->order, actor->block);
        race_block_begin(&inspector->races, &block->races);
        copies_block_begin(&inspector->launch, &block->copies);
    }
    uninit_block_begin(&inspector->uninit_reads, &block->writes);
    absent_block_begin(&inspector->launch, &block->absence);
    unset_block_begin(&inspector->unset_uses, &block->taints);
    lifetime_block_begin(&inspector->launch, &block->lifetimes);
}

static void on_block_end(CpuObserver *self, const CpuActor *actor, bool is_finished) {
    (void)is_finished;
    Inspector *inspector = inspector_of(self, actor);
    if (!inspector->sieve)
        order_block_end(&inspector->order, &inspector->blocks.items[actor->slot]->order);
}

/* ---- Accesses ---- */

/* Threads cannot race on constant memory, but another stream's copy can. Most warps read one address of it. */
static void note_constant_read(Inspector *inspector, Block *block, CpuActor actor, AccessSite *site,
                               const CpuAccess *access) {
    unsigned first = lanes_first(actor.lanes);
    bool is_uniform = true;
    for (CpuLanes rest = actor.lanes; rest && is_uniform;)
        is_uniform = access->delta[lanes_take(&rest)] == access->delta[first];
    if (is_uniform)
        actor.lanes = lanes_only(first);
    race_access(&inspector->races, &block->races, &block->order, &actor, site, access);
}

/* Memory that other threads, or other streams, can reach. */
static bool is_common(const CpuRegion *region) {
    return region->space == PTX_SPACE_SHARED || (region->allocation && region->allocation->shadow);
}

static bool changes_contested_bytes(const CpuActor *actor, const CpuAccess *access) {
    const Allocation *allocation = access->region->allocation;
    return access->kind == CPU_STORE && allocation && allocation->shadow->is_contested &&
           streams_store_changes(actor, access);
}

/* The screen must see each store, even past a limit, or it could not be undone. */
static AccessSite *screen_access(Inspector *inspector, const CpuActor *actor, const CpuGangAccess *access) {
    AccessSite *site = launch_access_site(&inspector->launch, actor, access->kind);
    if (site)
        sieve_access(inspector->sieve, site, access);
    else if (access->kind == CPU_STORE || access->kind == CPU_ATOMIC)
        sieve_access(inspector->sieve, &(AccessSite){.kind = access->kind}, access);
    return site;
}

static void screen_warp_access(Inspector *inspector, const CpuActor *actor, const CpuAccess *access) {
    const CpuGangPart part = {access->origin, access->delta, actor->warp, actor->lanes};
    const CpuGangAccess alone = {access->kind, access->size, access->region, access->stride, &part, 1, NULL};
    const AccessSite *site = screen_access(inspector, actor, &alone);
    if (site && changes_contested_bytes(actor, access))
        sieve_note_change(site);
}

static void check_local_access(Inspector *inspector, Block *block, const CpuActor *actor, const AccessSite *site,
                               const CpuAccess *access) {
    if (lifetime_allows(&inspector->launch, &block->lifetimes, actor, access))
        uninit_access(&inspector->uninit_reads, &block->writes, actor, site, access);
}

static void on_access(CpuObserver *self, const CpuActor *actor, const CpuAccess *access) {
    Inspector *inspector = inspector_of(self, actor);
    const CpuRegion *region = access->region;
    if (!is_common(region) && region->space != PTX_SPACE_LOCAL)
        return;
    if (is_common(region) && inspector->sieve) {
        screen_warp_access(inspector, actor, access);
        return;
    }
    Block *block = block_of(inspector, actor);
    AccessSite *site = block ? launch_access_site(&inspector->launch, actor, access->kind) : NULL;
    if (!site)
        return;
    if (region->space == PTX_SPACE_LOCAL) {
        check_local_access(inspector, block, actor, site, access);
        abandon_if_out_of_order(self, inspector);
    } else if (region->space == PTX_SPACE_CONST) {
        note_constant_read(inspector, block, *actor, site, access);
    } else {
        uninit_access(&inspector->uninit_reads, &block->writes, actor, site, access);
        if (region->space == PTX_SPACE_SHARED &&
            !copies_access(&inspector->order, &block->order, &block->copies, actor, site, access))
            return; // it would be called a race again
        race_access(&inspector->races, &block->races, &block->order, actor, site, access);
        if (changes_contested_bytes(actor, access))
            region->allocation->shadow->is_changed = true;
    }
}

static void on_gang_access(CpuObserver *self, const CpuActor *first, const CpuGangAccess *access) {
    Inspector *inspector = inspector_of(self, first);
    if (is_common(access->region)) {
        screen_access(inspector, first, access);
        return;
    }
    Block *block = access->region->space == PTX_SPACE_LOCAL ? block_of(inspector, first) : NULL;
    if (!block)
        return;
    const bool is_alive = lifetime_is_alive(&block->lifetimes, access);
    *access->has_heard_enough = is_alive && uninit_is_all_written(&block->writes, access);
    if (*access->has_heard_enough || (is_alive && uninit_gang_access(&block->writes, access)))
        return;
    const AccessSite *site = launch_access_site(&inspector->launch, first, access->kind);
    if (!site)
        return;
    CpuActor actor = *first;
    CpuAccess own = {.kind = access->kind, .size = access->size, .region = access->region};
    for (uint32_t i = 0; i < access->part_count; i++) {
        const CpuGangPart *part = &access->parts[i];
        actor.warp = part->warp;
        actor.lanes = part->lanes;
        own.origin = part->origin;
        own.delta = part->delta;
        check_local_access(inspector, block, &actor, site, &own);
    }
    abandon_if_out_of_order(self, inspector);
}

/* ---- Values ---- */

/* A divisor that nothing has written is zero only by chance, and is reported where the quotient goes. */
static void check_division(Inspector *inspector, Block *block, const CpuActor *actor, const CpuOperands *operands) {
    CpuLanes failing = division_failing_lanes(inspector->launch.event->sites[actor->site].instruction, operands);
    CPU_EACH_OF(lane, failing) {
        if (unset_is_tainted(&inspector->unset_uses, &block->taints, actor, operands, DIVISOR, lane))
            failing &= ~lanes_only(lane);
    }
    if (failing)
        division_report(&inspector->launch, actor, operands, failing);
}

static const CpuStop *on_operands(CpuObserver *self, const CpuActor *actor, const CpuOperands *operands) {
    Inspector *inspector = inspector_of(self, actor);
    const CpuSite *site = &inspector->launch.event->sites[actor->site];
    Block *block = block_of(inspector, actor);
    if (!block)
        return NULL;
    if (division_may_fail(site->instruction))
        check_division(inspector, block, actor, operands);
    if (copies_is_control(site->instruction))
        copies_control(&inspector->order, &block->order, &block->copies, actor, operands->passing);
    if (lifetime_is_mark(site->instruction))
        lifetime_mark(&inspector->launch, &block->lifetimes, actor, operands);
    const CpuStop *stop = NULL;
    if (suspects_concern(inspector->unset_uses.suspects, site->function, site->instruction))
        stop = unset_execute(&inspector->unset_uses, &block->taints, actor, operands);
    abandon_if_out_of_order(self, inspector);
    if (stop && checker_of(self)->method.has_gangs)
        cpu_launch_abandon(inspector->launch.event);
    return stop;
}

/* Most divisors are the same for all threads, as the width of an image is. */
static bool on_gang_operands(CpuObserver *self, const CpuActor *actor, const CpuGangOperands *operands) {
    const Checker *checker = checker_of(self);
    const CpuSite *site = &checker->event->sites[actor->site];
    return !division_is_safe(site->instruction, operands) ||
           suspects_concern(checker->suspects, site->function, site->instruction);
}

/* ---- Threads that meet, call and end ---- */

static void on_fence(CpuObserver *self, const CpuActor *actor) {
    Inspector *inspector = inspector_of(self, actor);
    PtxScope scope = inspector->launch.event->sites[actor->site].instruction->scope;
    streams_fence(checker_of(self)->streams, scope);
    Block *block = block_of(inspector, actor);
    if (!block)
        return;
    order_fence(&inspector->order, &block->order, actor, scope);
    race_end_wait(&block->races, actor);
}

static void on_warp_sync(CpuObserver *self, const CpuActor *actor, const CpuWarpSync *sync) {
    Inspector *inspector = inspector_of(self, actor);
    Block *block = block_of(inspector, actor);
    if (!block)
        return;
    if (!inspector->sieve) {
        order_warp_sync(&inspector->order, &block->order, actor, sync);
        race_end_wait(&block->races, actor);
    } else if (order_syncs_whole_warp(&inspector->launch, actor, sync)) {
        sieve_sync_warp(inspector->sieve, actor->warp);
    }
    if (sync->source)
        absent_shuffle(&inspector->launch, &block->absence, actor, sync);
    abandon_if_out_of_order(self, inspector);
}

static void on_barrier_arrive(CpuObserver *self, const CpuActor *actor, uint32_t barrier) {
    Inspector *inspector = inspector_of(self, actor);
    Block *block = block_of(inspector, actor);
    if (!block)
        return;
    if (!inspector->sieve) {
        order_barrier_arrive(&inspector->order, &block->order, actor, barrier);
        race_end_wait(&block->races, actor);
    }
    absent_barrier_arrive(&inspector->launch, &block->absence, actor, barrier);
}

static void on_barrier_release(CpuObserver *self, const CpuActor *actor, uint32_t barrier) {
    Inspector *inspector = inspector_of(self, actor);
    Block *block = block_of(inspector, actor);
    if (!block)
        return;
    if (inspector->sieve)
        sieve_barrier(inspector->sieve);
    else
        order_barrier_release(&inspector->order, &block->order, barrier);
    absent_barrier_release(&inspector->launch, &block->absence, actor, barrier);
    abandon_if_out_of_order(self, inspector);
}

static void on_frame(CpuObserver *self, const CpuActor *actor, uint64_t start, uint64_t size) {
    Block *block = block_of(inspector_of(self, actor), actor);
    if (!block)
        return;
    uninit_frame(&block->writes, actor, start, size);
    lifetime_frame(&block->lifetimes, actor, start, size);
}

static void on_exit_lanes(CpuObserver *self, const CpuActor *actor) {
    Block *block = block_of(inspector_of(self, actor), actor);
    if (block)
        absent_exit(&block->absence, actor);
}

void inspector_subscribe(CpuObserver *observer) {
    observer->block_begin = on_block_begin;
    observer->block_end = on_block_end;
    observer->operands = on_operands;
    observer->access = on_access;
    observer->fence = on_fence;
    observer->warp_sync = on_warp_sync;
    observer->barrier_arrive = on_barrier_arrive;
    observer->barrier_release = on_barrier_release;
    observer->frame = on_frame;
    observer->exit = on_exit_lanes;
    observer->gang_access = on_gang_access;
    observer->gang_operands = on_gang_operands;
}
