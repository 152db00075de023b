/* Findings that say where a block's threads are: in a deadlock, and when a launch is stopped from outside. */
#include "simulator/cpu/faults/fault.h"

#include <inttypes.h>

enum { MAX_CROWDS = 8 }; /* more places than this would not be read */

/* The threads that are at one site. */
typedef struct {
    uint32_t site;
    CpuGroupState state;
    const CpuWarp *warp; /* of the first */
    const CpuGroup *group;
    uint32_t first, last, count;
} Crowd;

typedef struct {
    Crowd items[MAX_CROWDS];
    uint32_t count;
} Crowds;

static bool is_waiting(CpuGroupState state) {
    return state == CPU_GROUP_AT_BARRIER || state == CPU_GROUP_AT_COLLECTIVE;
}

static void add_group(Crowds *crowds, const CpuWarp *warp, const CpuGroup *group) {
    uint32_t site = is_waiting(group->state) ? group->block->last->site : group->block->first_site;
    Crowd *crowd = crowds->items, *end = crowds->items + crowds->count;
    while (crowd < end && (crowd->site != site || is_waiting(crowd->state) != is_waiting(group->state)))
        crowd++;
    if (crowd == crowds->items + MAX_CROWDS)
        return;
    if (crowd == end) {
        *crowd = (Crowd){site, group->state, warp, group, UINT32_MAX, 0, 0};
        crowds->count++;
    }
    CPU_EACH_OF(lane, group->lanes) {
        uint32_t thread = warp->index * CPU_WARP_SIZE + lane;
        crowd->first = thread < crowd->first ? thread : crowd->first;
        crowd->last = thread > crowd->last ? thread : crowd->last;
        crowd->count++;
    }
}

/* The likeliest cause comes first: threads that run before those that wait for them, and a warp's wait before the
 * block's. Of those that run, the ones that others are waiting to join are lowest in rank. */
static bool is_likelier(const Crowd *a, const Crowd *b) {
    if (is_waiting(a->state) || is_waiting(b->state))
        return !is_waiting(a->state) || (is_waiting(b->state) && a->state > b->state);
    const CpuFrame *x = a->group->frame, *y = b->group->frame;
    return x->depth != y->depth ? x->depth > y->depth : a->group->block->rank < b->group->block->rank;
}

static Crowds find_crowds(const CpuWorker *worker, CpuBlock *block) {
    Crowds crowds = {0};
    cpu_block_break_up_gangs(worker, block);
    CPU_EACH_OF(index, block->live) {
        const CpuWarp *warp = block->warps[index];
        for (uint32_t i = 0; warp && i < warp->group_count; i++)
            add_group(&crowds, warp, &warp->groups[i]);
    }
    for (uint32_t i = 1; i < crowds.count; i++) {
        if (is_likelier(&crowds.items[i], &crowds.items[0])) {
            Crowd likelier = crowds.items[i];
            crowds.items[i] = crowds.items[0];
            crowds.items[0] = likelier;
        }
    }
    return crowds;
}

static MinicuPlace crowd_place(const Crowd *crowd) {
    return cpu_fault_place(crowd->warp->launch, crowd->group->frame, crowd->site);
}

/* Adds "32 threads, from thread (0,0,0) on, wait at this barrier". */
static void describe_crowd(Text *out, const Crowd *crowd) {
    const CpuLaunch *launch = crowd->warp->launch;
    bool is_one = crowd->count == 1;
    cpu_describe_thread(out, &launch->event, crowd->warp->block->number, crowd->first);
    if (!is_one)
        text_printf(out, " and %s%u other%s", crowd->last - crowd->first + 1 == crowd->count ? "the next " : "",
                    crowd->count - 1, crowd->count == 2 ? "" : "s");
    if (!is_waiting(crowd->state)) {
        text_add(out, is_one ? " is here" : " are here");
        return;
    }
    text_add(out, is_one ? " waits" : " wait");
    const CpuBasicBlock *block = crowd->group->block;
    unsigned lane = cpu_first_lane(crowd->group->lanes);
    if (crowd->state == CPU_GROUP_AT_COLLECTIVE) {
        text_printf(out, " here for the other lanes of mask 0x%08x",
                    cpu_exit_operand(crowd->warp, block, CPU_COLLECTIVE_MEMBERS)[lane]);
        return;
    }
    uint32_t id = cpu_exit_operand(crowd->warp, block, CPU_BARRIER_ID)[lane];
    uint32_t threads = cpu_exit_operand(crowd->warp, block, CPU_BARRIER_COUNT)[lane];
    text_add(out, " at this barrier");
    if (id || threads)
        text_printf(out, " (number %u)", id);
    if (threads)
        text_printf(out, " for %u threads", threads);
}

static void relate_other_crowds(Arena *arena, const Crowds *crowds, MinicuFinding *finding) {
    MinicuNote *notes = arena_alloc_array(arena, MAX_CROWDS, sizeof *notes);
    finding->related = notes;
    for (uint32_t i = 1; i < crowds->count; i++) {
        Text note = {.arena = arena};
        describe_crowd(&note, &crowds->items[i]);
        notes[finding->related_count++] = (MinicuNote){crowd_place(&crowds->items[i]), text_string(&note)};
    }
}

void cpu_fault_deadlock(CpuWorker *worker, CpuBlock *block) {
    Crowds crowds = find_crowds(worker, block);
    const Crowd *first = &crowds.items[0];
    MinicuFinding *finding =
        cpu_record(worker, block->number, MINICU_ERROR_FAULT, MINICU_FINDING_BARRIER, crowd_place(first), first->count);
    if (!finding)
        return;
    Text message = {.arena = &worker->arena};
    text_add(&message, "deadlock: ");
    describe_crowd(&message, first);
    text_add(&message, crowds.count > 1 ? ", while the rest wait elsewhere" : ", and no more will come");
    finding->message = text_string(&message);
    if (first->state == CPU_GROUP_AT_COLLECTIVE)
        finding->help = "every lane that the mask names must make this call, with the same mask";
    relate_other_crowds(&worker->arena, &crowds, finding);
}

void cpu_fault_grid_deadlock(CpuWorker *worker, CpuBlock *block) {
    Crowds crowds = find_crowds(worker, block);
    bool has_faulted = atomic_load(&worker->launch->first_faulty_block) != UINT64_MAX; // which is why a block has ended
    if (crowds.count == 0 || has_faulted)
        return;
    MinicuFinding *finding =
        cpu_record(worker, block->number, MINICU_ERROR_FAULT, MINICU_FINDING_BARRIER, crowd_place(&crowds.items[0]), 1);
    if (!finding)
        return;
    finding->message = "deadlock: blocks wait here for the whole grid, but another block has ended";
    finding->help = "every thread of the grid must call its sync(), and as often as the others";
}

static void describe_reason(Text *out, const CpuLaunch *launch) {
    const MinicuOptions *options = minicu_options(launch->event.context);
    if (launch->stop == MINICU_ERROR_INTERRUPTED)
        text_add(out, "the run was interrupted");
    else if (launch->steps > launch->max_steps)
        text_printf(out, "the run passed the limit of %" PRIu64 " steps", options->max_steps);
    else
        text_printf(out, "the run passed the time limit of %g s", options->timeout);
}

/* The block that holds up a convoy, whose others are done or have only waited for it. */
static CpuBlock *find_hindmost(const CpuWorker *worker, CpuBlock *first) {
    CpuBlock *hindmost = first;
    Crowds behind = find_crowds(worker, first); // which splits the convoy
    for (CpuBlock *block = first->next; block; block = block->next) {
        const Crowds crowds = find_crowds(worker, block);
        if (crowds.count && (!behind.count || is_likelier(&crowds.items[0], &behind.items[0]))) {
            hindmost = block;
            behind = crowds;
        }
    }
    return hindmost;
}

void cpu_fault_stopped(CpuWorker *worker, CpuBlock *block) {
    const CpuLaunch *launch = worker->launch;
    if (launch->stop == MINICU_ERROR_LIMIT) // whoever passed it has said so
        return;
    if (block && launch->convoy_size > 1)
        block = find_hindmost(worker, block);
    Crowds crowds = block ? find_crowds(worker, block) : (Crowds){0};
    MinicuPlace place = crowds.count ? crowd_place(&crowds.items[0]) : launch->event.sites[0].place;
    MinicuFinding *finding =
        cpu_record(worker, crowds.count ? block->number : UINT64_MAX, launch->stop, MINICU_FINDING_TIMEOUT, place, 1);
    if (!finding)
        return;
    Text message = {.arena = &worker->arena};
    describe_reason(&message, launch);
    if (crowds.count) {
        text_add(&message, "; ");
        describe_crowd(&message, &crowds.items[0]);
    } else {
        text_printf(&message, ", with %" PRIu64 " of this kernel's %" PRIu64 " blocks done", launch->blocks_done,
                    launch->block_count);
    }
    finding->message = text_string(&message);
    relate_other_crowds(&worker->arena, &crowds, finding);
}
