/* Raising the event of a load, a store or an atomic. */
#include "simulator/cpu/execute/access.h"

#include <string.h>

/* The bytes that each lane stores, side by side. */
static const unsigned char *stored_bytes(const CpuInstruction *in, unsigned char *rows, CpuLanes lanes,
                                         unsigned char *buffer) {
    if (in->size == in->detail && in->size >= 4)
        return CPU_ROW(unsigned char, 1);
    for (unsigned element = 0; element * in->detail < in->size; element++) {
        CPU_EACH_OF(lane, lanes) {
            uint64_t value = cpu_lane_value(CPU_ROW(unsigned char, 1 + element), lane, in->detail);
            memcpy(buffer + lane * in->size + element * in->detail, &value, in->detail);
        }
    }
    return buffer;
}

static void raise_access(const CpuInstruction *in, CpuWarp *warp, CpuLanes lanes, const CpuTarget *target,
                         CpuAccess *access) {
    CpuRegion local;
    access->region = target->region;
    access->old = target->host;
    if (target->frame) {
        if (target->region->variable->space != PTX_SPACE_LOCAL)
            return;
        local = *target->region;
        local.start += target->frame->stack_start;
        access->region = &local;
    }
    CpuActor actor = cpu_actor(warp, lanes, in->site);
    CPU_NOTIFY(&warp->launch->observers, access, &actor, access);
    access->region = NULL;
}

/* Raises an event for each set of lanes that are in one region, and near enough to one another for a delta. */
static bool raise_by_region(const CpuInstruction *in, CpuWarp *warp, const CpuPlan *plan, CpuAccess access) {
    CpuTarget targets[CPU_WARP_SIZE];
    if (!cpu_locate_lanes(in, warp, plan, targets))
        return false;
    uint32_t delta[CPU_WARP_SIZE] = {0};
    access.delta = delta;
    for (CpuLanes left = warp->lanes, alike; left; left &= ~alike) {
        const CpuTarget *first = &targets[cpu_first_lane(left)];
        access.origin = (uint64_t)first->offset & ~(uint64_t)UINT32_MAX;
        alike = 0;
        CPU_EACH_OF(lane, left) {
            const CpuTarget *target = &targets[lane];
            if (target->region == first->region && target->frame == first->frame &&
                (uint64_t)target->offset - access.origin <= UINT32_MAX) {
                delta[lane] = (uint32_t)target->offset;
                alike |= 1U << lane;
            }
        }
        access.pattern = ++warp->worker->patterns;
        raise_access(in, warp, alike, first, &access);
        access.is_continuation = true;
    }
    return true;
}

static NEVER_INLINE bool observe(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    enum { LARGEST_ACCESS = 32 };
    _Alignas(8) unsigned char buffer[CPU_WARP_SIZE * LARGEST_ACCESS];
    CpuPlan *plan = CPU_PLAN(0);
    CpuAccess access = {.kind = in->kind, .size = in->size};
    if (in->kind == CPU_STORE)
        access.data = stored_bytes(in, rows, warp->lanes, buffer);
    for (unsigned i = 0; in->kind == CPU_ATOMIC && i < COUNT_OF(access.operands); i++)
        access.operands[i] = CPU_ROW(unsigned char, 1 + i);
    if (plan->shape == CPU_SHAPE_UNRESOLVED)
        return raise_by_region(in, warp, plan, access);
    if (!plan->pattern)
        plan->pattern = ++warp->worker->patterns;
    access.pattern = plan->pattern;
    access.origin = (uint64_t)(plan->target.offset + in->displacement);
    access.delta = plan->delta;

    const int32_t step = plan->shape == CPU_SHAPE_RUNS ? in->size : 0;
    const int64_t gap = (int64_t)plan->delta[CPU_HALF_WARP] - plan->delta[0];
    const int32_t stride[CPU_LANE_BITS] = {step, 2 * step, 4 * step, 8 * step, (int32_t)gap};
    if (plan->shape <= CPU_SHAPE_SAME && gap == (int32_t)gap)
        access.stride = stride;
    raise_access(in, warp, warp->lanes, &plan->target, &access);
    return true;
}

/* ---- Accesses that repeat ---- */

void cpu_observe_begin(CpuWorker *worker) {
    const CpuObservers *observers = &worker->launch->observers;
    bool only_count = observers->count > 0;
    for (uint32_t i = 0; i < observers->count; i++)
        only_count &= observers->items[i]->repeat != NULL;
    if (only_count)
        worker->repeats = arena_alloc_array(&worker->arena, worker->launch->event.site_count, sizeof(CpuRepeat));
    for (uint32_t i = 0; i < observers->count; i++)
        worker->tells_global_addresses |= observers->items[i]->needs_global_addresses;
}

static void tell_repeats(CpuWorker *worker, uint32_t site) {
    uint64_t count = worker->repeats[site].count;
    worker->repeats[site].count = 0;
    if (count) {
        CpuActor actor = {.worker = worker->index, .site = site};
        CPU_NOTIFY(&worker->launch->observers, repeat, &actor, count);
    }
}

void cpu_observe_interrupt(CpuWorker *worker, uint32_t site) {
    if (!worker->repeats || !worker->repeats[site].form)
        return;
    tell_repeats(worker, site);
    worker->repeats[site].form = 0;
}

void cpu_observe_end(CpuWorker *worker) {
    for (uint32_t site = 0; worker->repeats && site < worker->launch->event.site_count; site++)
        tell_repeats(worker, site);
}

/* All that its cost can depend on, for a plan of a regular shape; else a form of 0. A backing is aligned as its region
 * is, so host addresses will do. */
static inline CpuRepeat summarize(const CpuInstruction *in, const CpuPlan *plan, CpuLanes lanes) {
    enum { SECTOR = 32, BANK = 4 };
    if (plan->shape > CPU_SHAPE_SOME_RUNS)
        return (CpuRepeat){0};
    PtxSpace space = plan->target.region->space;
    uint64_t gap = (uintptr_t)plan->half[1] - (uintptr_t)plan->half[0];
    uint64_t period = space == PTX_SPACE_SHARED                            ? BANK
                      : plan->shape == CPU_SHAPE_SAME && gap % SECTOR == 0 ? 1
                                                                           : SECTOR;
    uint64_t phase = ((uintptr_t)plan->half[0] + (uintptr_t)in->displacement) & (period - 1);
    return (CpuRepeat){.form = (uint64_t)lanes << 32 | phase << 16 | space << 8 | plan->shape, .gap = gap};
}

static NEVER_INLINE CpuLanes raise_event(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    if (warp->worker->repeats) {
        tell_repeats(warp->worker, in->site);
        const CpuPlan *plan = CPU_PLAN(0);
        CpuRepeat repeat = summarize(in, plan, warp->lanes);
        if (repeat.form && warp->worker->tells_global_addresses && plan->target.region->space == PTX_SPACE_GLOBAL)
            repeat.form = 0;
        warp->worker->repeats[in->site] = repeat;
    }
    return observe(in, rows, warp) ? cpu_next(in, rows, warp) : 0;
}

CpuLanes cpu_observe_access(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    if (warp->worker->repeats) {
        CpuRepeat now = summarize(in, CPU_PLAN(0), warp->lanes), *last = &warp->worker->repeats[in->site];
        if (now.form && now.form == last->form && now.gap == last->gap) {
            last->count++;
            return cpu_next(in, rows, warp);
        }
    }
    return raise_event(in, rows, warp);
}
