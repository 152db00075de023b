/* Threads that are missing where others meet. */
#include "simulator/check/absent.h"

#include <string.h>

void absent_block_begin(CheckedLaunch *launch, BlockAbsence *block) {
    if (!block->warps)
        block->warps = arena_alloc_array(&launch->arena, launch->warp_count, sizeof *block->warps);
    memset(block->warps, 0, launch->warp_count * sizeof *block->warps);
    block->has_exits = false;
}

void absent_exit(BlockAbsence *block, const CpuActor *actor) {
    block->warps[actor->warp].exited |= actor->lanes;
    block->has_exits = true;
}

/* Threads that leave early miss every later barrier, and lanes every later shuffle: a launch has one finding of each
 * sort, told apart by their `help`. True if it is there already. */
static bool count_again(CheckedLaunch *launch, const char *help) {
    for (size_t i = 0; i < launch->findings.count; i++)
        if (launch->findings.items[i].help == help) {
            launch->findings.items[i].count++;
            return true;
        }
    return false;
}

/* ---- Barriers ---- */

void absent_barrier_arrive(CheckedLaunch *launch, BlockAbsence *block, const CpuActor *actor, uint32_t barrier) {
    block->is_counted[barrier] = order_barrier_has_count(launch->event->sites[actor->site].instruction);
    block->barrier_places[barrier] = launch->event->sites[actor->users_site].place;
}

void absent_barrier_release(CheckedLaunch *launch, const BlockAbsence *block, const CpuActor *actor, uint32_t barrier) {
    static const char help[] = "today's GPUs do not wait for such threads, but CUDA wants all of a block to reach "
                               "each barrier: put the work under an `if`, and the barrier outside it";
    if (!block->has_exits || block->is_counted[barrier] || count_again(launch, help))
        return;
    uint32_t first = 0, others = 0;
    for (uint32_t warp = launch->warp_count; warp-- > 0;)
        if (block->warps[warp].exited) {
            first = warp * MINICU_WARP_SIZE + lanes_first(block->warps[warp].exited);
            others += lanes_count(block->warps[warp].exited);
        }
    others--;

    Text message = {.arena = &launch->arena};
    cpu_describe_thread(&message, launch->event, actor->block, first);
    if (others > 0)
        text_printf(&message, " and %u other%s", others, others == 1 ? "" : "s");
    text_add(&message, " returned without reaching this barrier");
    launch_add_finding(launch, (MinicuFinding){
                                   .kind = MINICU_FINDING_BARRIER,
                                   .severity = MINICU_SEVERITY_WARNING,
                                   .place = block->barrier_places[barrier],
                                   .message = text_string(&message),
                                   .help = help,
                                   .count = 1,
                               });
}

/* ---- Shuffles ---- */

static void report_shuffle(CheckedLaunch *launch, const CpuActor *actor, const CpuWarpSync *sync, unsigned lane,
                           bool is_direct, unsigned absent) {
    static const char help[] = "a lane that takes no part gives an undefined value: keep all lanes that are read in "
                               "the shuffle and in its mask, with a neutral value such as 0 where they have no data";
    const CpuSite *users = &launch->event->sites[actor->users_site];
    ShuffleUse use = usage_of_shuffle(users->function, users->instruction);
    if (use == SHUFFLE_USED_IF || count_again(launch, help))
        return;
    const char *why = "has returned";
    if (!lanes_have(launch_lanes_of_warp(launch, actor->warp), absent))
        why = "the block does not have";
    else if (!lanes_have(sync->members, absent))
        why = arena_printf(&launch->arena, "is missing from the mask 0x%08x", sync->members);
    const char *who = launch_name_thread(launch, actor->block, actor->warp * MINICU_WARP_SIZE + lane);
    launch_add_finding(launch,
                       (MinicuFinding){
                           .kind = MINICU_FINDING_BARRIER,
                           .severity = use == SHUFFLE_USED_ALWAYS ? MINICU_SEVERITY_ERROR : MINICU_SEVERITY_WARNING,
                           .place = users->place,
                           .message = arena_printf(&launch->arena, "%s shuffles in a value %s lane %u, which %s", who,
                                                   is_direct ? "from" : "that came from", absent, why),
                           .help = help,
                           .count = 1,
                       });
}

/* In a reduction over some lanes, the upper ones read lanes that take no part, and nobody wants their sums. So garbage
 * is followed from step to step, and is a mistake only once it reaches the lowest lane, which gathers the result. */
void absent_shuffle(CheckedLaunch *launch, BlockAbsence *block, const CpuActor *actor, const CpuWarpSync *sync) {
    WarpAbsence *warp = &block->warps[actor->warp];
    if (actor->lanes == UINT32_MAX) {
        warp->distance = 0;
        return;
    }
    unsigned lowest = lanes_first(actor->lanes), source = sync->source[lowest];
    PtxMode mode = launch->event->sites[actor->site].instruction->mode;
    uint32_t distance = (mode == PTX_MODE_DOWN || mode == PTX_MODE_BFLY) && source > lowest ? source - lowest : 0;
    if (distance != warp->distance) // else the same step, for another variable
        warp->spoiled_before = warp->spoiled_after = distance * 2 == warp->distance ? warp->spoiled_after : 0;
    warp->distance = distance;

    for (CpuLanes rest = distance ? actor->lanes : 0; rest;) {
        unsigned lane = lanes_take(&rest);
        if (!lanes_have(actor->lanes, sync->source[lane]) && !warp->spoiled_after)
            warp->first_absent = sync->source[lane];
        if (!lanes_have(actor->lanes & ~warp->spoiled_before, sync->source[lane]))
            warp->spoiled_after |= lanes_only(lane);
    }

    if (!lanes_have(actor->lanes, source) && mode != PTX_MODE_UP)
        report_shuffle(launch, actor, sync, lowest, true, source);
    else if (distance && lanes_have(warp->spoiled_before, source))
        report_shuffle(launch, actor, sync, lowest, false, warp->first_absent);
}
