/* --profile: the observer that counts the CPU device's events, worker by worker, and sums them up after each launch. */
#include "runtime/check/totals.h"

#include <stdlib.h>

typedef struct {
    CpuObserver observer;
    Totals totals;

    Arena launch_arena;
    uint32_t site_count;
    Tally **tallies; // by worker, each made by its own
} Profiler;

static Profiler *profiler_of(CpuObserver *observer) {
    return (Profiler *)observer;
}

static void on_launch_begin(CpuObserver *self, const CpuLaunchEvent *launch) {
    Profiler *profiler = profiler_of(self);
    profiler->site_count = launch->site_count;
    profiler->tallies = arena_alloc_array(&profiler->launch_arena, launch->worker_count, sizeof(Tally *));
}

static void on_launch_end(CpuObserver *self, const CpuLaunchEvent *launch) {
    Profiler *profiler = profiler_of(self);
    totals_add_launch(&profiler->totals, launch, profiler->tallies);
    for (uint32_t worker = 0; worker < launch->worker_count; worker++)
        if (profiler->tallies[worker])
            tally_destroy(profiler->tallies[worker]);
    arena_release(&profiler->launch_arena);
}

static void on_block_begin(CpuObserver *self, const CpuActor *actor) {
    Profiler *profiler = profiler_of(self);
    if (!profiler->tallies[actor->worker])
        profiler->tallies[actor->worker] = tally_create(profiler->site_count);
}

static void on_instructions(CpuObserver *self, const CpuActor *actor, uint32_t count) {
    tally_instructions(profiler_of(self)->tallies[actor->worker], actor, count);
}

static void on_branch(CpuObserver *self, const CpuActor *actor, CpuLanes taken) {
    tally_branch(profiler_of(self)->tallies[actor->worker], actor, taken);
}

static void on_access(CpuObserver *self, const CpuActor *actor, const CpuAccess *access) {
    tally_access(profiler_of(self)->tallies[actor->worker], actor, access);
}

static void on_repeat(CpuObserver *self, const CpuActor *actor, uint64_t count) {
    tally_repeat(profiler_of(self)->tallies[actor->worker], actor, count);
}

static void destroy(CpuObserver *self) {
    arena_release(&profiler_of(self)->totals.arena);
    free(profiler_of(self));
}

CpuObserver *profiler_create(MinicuContext *context) {
    (void)context;
    Profiler *profiler = calloc(1, sizeof *profiler);
    if (!profiler)
        return NULL;
    profiler->observer = (CpuObserver){
        .destroy = destroy,
        .launch_begin = on_launch_begin,
        .launch_end = on_launch_end,
        .block_begin = on_block_begin,
        .instructions = on_instructions,
        .branch = on_branch,
        .access = on_access,
        .repeat = on_repeat,
    };
    return &profiler->observer;
}

const MinicuProfile *profiler_result(CpuObserver *profiler) {
    return totals_profile(&profiler_of(profiler)->totals);
}
