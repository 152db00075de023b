/* --check: the observer that hands the CPU device's events to each of the checks. It asks for one worker, so that
 * they need no locks and find the same things on every run. */
#include "runtime/check/absent.h"
#include "runtime/check/race.h"
#include "runtime/check/uninit.h"

#include <stdlib.h>

/* What the checks keep for a running block. The next block in its slot takes it over. */
typedef struct {
    BlockOrder order;
    BlockRaces races;
    BlockWrites writes;
    BlockAbsence absence;
} Block;

typedef struct {
    CpuObserver observer;
    uint64_t launch_count;

    CheckedLaunch launch;
    VEC(Block *) blocks; // by slot
    Order order;
    Races races;
    UninitReads uninit_reads;
} Checker;

static Checker *checker_of(CpuObserver *observer) {
    return (Checker *)observer;
}

/* NULL once a limit has stopped the checks. */
static Block *block_of(Checker *checker, const CpuActor *actor) {
    CheckedLaunch *launch = &checker->launch;
    if (launch->arena.total > launch->memory_limit)
        launch_allocate(launch, 1); // fails, and says why
    return launch->limit_reached ? NULL : checker->blocks.items[actor->slot];
}

/* ---- The host ---- */

static void on_allocate(CpuObserver *self, Allocation *allocation) {
    (void)self;
    allocation->shadow = calloc(1, sizeof *allocation->shadow);
    if (allocation->shadow)
        uninit_allocate(allocation);
}

static void on_release(CpuObserver *self, Allocation *allocation) {
    (void)self;
    if (allocation->shadow)
        uninit_release(allocation);
    free(allocation->shadow);
    allocation->shadow = NULL;
}

static void on_copy(CpuObserver *self, const DeviceTransfer *transfer) {
    (void)self;
    uninit_copy(transfer);
}

static void on_fill(CpuObserver *self, const DeviceTransfer *transfer) {
    (void)self;
    uninit_fill(transfer);
}

static void on_launch_begin(CpuObserver *self, const CpuLaunchEvent *event) {
    Checker *checker = checker_of(self);
    *checker = (Checker){.observer = *self, .launch_count = checker->launch_count + 1};
    launch_start(&checker->launch, event);
    order_start(&checker->order, &checker->launch);
    checker->races =
        (Races){.launch = &checker->launch, .order = &checker->order, .launch_number = checker->launch_count};
    checker->uninit_reads.launch = &checker->launch;
}

static void on_launch_end(CpuObserver *self, const CpuLaunchEvent *event) {
    Checker *checker = checker_of(self);
    checker->launch.event = event;
    race_report(&checker->races);
    uninit_report(&checker->uninit_reads, &checker->races);
    launch_finish(&checker->launch);
}

/* ---- The kernel ---- */

static void on_block_begin(CpuObserver *self, const CpuActor *actor) {
    Checker *checker = checker_of(self);
    Arena *arena = &checker->launch.arena;
    while (checker->blocks.count <= actor->slot)
        VEC_PUSH(arena, &checker->blocks, arena_alloc(arena, sizeof(Block)));
    Block *block = block_of(checker, actor);
    if (!block)
        return;
    order_block_begin(&checker->order, &block->order, actor->block);
    race_block_begin(&checker->races, &block->races);
    uninit_block_begin(&checker->uninit_reads, &block->writes);
    absent_block_begin(&checker->launch, &block->absence);
}

static void on_block_end(CpuObserver *self, const CpuActor *actor, bool is_finished) {
    (void)is_finished;
    Checker *checker = checker_of(self);
    order_block_end(&checker->order, &checker->blocks.items[actor->slot]->order);
}

static void on_access(CpuObserver *self, const CpuActor *actor, const CpuAccess *access) {
    Checker *checker = checker_of(self);
    const CpuRegion *region = access->region;
    bool is_common =
        region->space == PTX_SPACE_SHARED || (region->space == PTX_SPACE_GLOBAL && region->allocation->shadow);
    Block *block = block_of(checker, actor);
    if (!block || (!is_common && region->space != PTX_SPACE_LOCAL))
        return;
    AccessSite *site = launch_access_site(&checker->launch, actor, access->kind);
    if (!site)
        return;
    uninit_access(&checker->uninit_reads, &block->writes, actor, site, access);
    if (is_common)
        race_access(&checker->races, &block->races, &block->order, actor, site, access);
}

static void on_fence(CpuObserver *self, const CpuActor *actor) {
    Checker *checker = checker_of(self);
    Block *block = block_of(checker, actor);
    if (block)
        order_fence(&checker->order, &block->order, actor,
                    checker->launch.event->sites[actor->site].instruction->scope);
}

static void on_warp_sync(CpuObserver *self, const CpuActor *actor, const CpuWarpSync *sync) {
    Checker *checker = checker_of(self);
    Block *block = block_of(checker, actor);
    if (!block)
        return;
    order_warp_sync(&checker->order, &block->order, actor, sync);
    if (sync->source)
        absent_shuffle(&checker->launch, &block->absence, actor, sync);
}

static void on_barrier_arrive(CpuObserver *self, const CpuActor *actor, uint32_t barrier) {
    Checker *checker = checker_of(self);
    Block *block = block_of(checker, actor);
    if (!block)
        return;
    order_barrier_arrive(&checker->order, &block->order, actor, barrier);
    absent_barrier_arrive(&checker->launch, &block->absence, actor, barrier);
}

static void on_barrier_release(CpuObserver *self, const CpuActor *actor, uint32_t barrier) {
    Checker *checker = checker_of(self);
    Block *block = block_of(checker, actor);
    if (!block)
        return;
    order_barrier_release(&checker->order, &block->order, barrier);
    absent_barrier_release(&checker->launch, &block->absence, actor, barrier);
}

static void on_frame(CpuObserver *self, const CpuActor *actor, uint64_t start, uint64_t size) {
    Block *block = block_of(checker_of(self), actor);
    if (block)
        uninit_frame(&block->writes, actor, start, size);
}

static void on_exit_lanes(CpuObserver *self, const CpuActor *actor) {
    Block *block = block_of(checker_of(self), actor);
    if (block)
        absent_exit(&block->absence, actor);
}

static void destroy(CpuObserver *self) {
    free(checker_of(self));
}

CpuObserver *checker_create(MinicuContext *context) {
    (void)context;
    Checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return NULL;
    checker->observer = (CpuObserver){
        .is_ordered = true,
        .destroy = destroy,
        .allocate = on_allocate,
        .release = on_release,
        .copy = on_copy,
        .fill = on_fill,
        .launch_begin = on_launch_begin,
        .launch_end = on_launch_end,
        .block_begin = on_block_begin,
        .block_end = on_block_end,
        .access = on_access,
        .fence = on_fence,
        .warp_sync = on_warp_sync,
        .barrier_arrive = on_barrier_arrive,
        .barrier_release = on_barrier_release,
        .frame = on_frame,
        .exit = on_exit_lanes,
    };
    return &checker->observer;
}
