/* Recording the workers' findings, and handing them to core in an order that does not depend on the workers. */
#include "simulator/cpu/faults/fault.h"

#include <inttypes.h>
#include <stdlib.h>

MinicuPlace cpu_fault_place(const CpuLaunch *launch, const CpuFrame *frame, uint32_t site) {
    return launch->event.sites[cpu_users_site(launch, frame, site)].place;
}

void cpu_stop(CpuLaunch *launch, MinicuStatus reason) {
    MinicuStatus none = MINICU_OK;
    atomic_compare_exchange_strong(&launch->stop, &none, reason);
}

static void note_faulty_block(CpuLaunch *launch, uint64_t block) {
    uint64_t first = atomic_load(&launch->first_faulty_block);
    while (block < first && !atomic_compare_exchange_weak(&launch->first_faulty_block, &first, block))
        continue;
}

MinicuFinding *cpu_record(CpuWorker *worker, uint64_t block, MinicuStatus status, MinicuFindingKind kind,
                          MinicuPlace place, uint64_t count) {
    if (status == MINICU_ERROR_FAULT)
        note_faulty_block(worker->launch, block);
    // Mistakes that let the kernel go on may recur in every block, so a worker keeps only its first of each.
    for (size_t i = worker->faults.count; i-- > 0;) {
        CpuFault *old = &worker->faults.items[i];
        MinicuPlace old_place = old->finding.place;
        if ((old->block == block || status == MINICU_OK) && old->status == status && old->finding.kind == kind &&
            old_place.file == place.file && old_place.line == place.line && old_place.column == place.column) {
            old->finding.count += count;
            return NULL;
        }
    }
    CpuFault fault = {.block = block, .sequence = worker->faults.count, .status = status};
    fault.finding = (MinicuFinding){
        .kind = kind, .kernel = worker->launch->event.request->info->source_name, .place = place, .count = count};
    VEC_PUSH(&worker->arena, &worker->faults, fault);
    return &worker->faults.items[worker->faults.count - 1].finding;
}

MinicuFinding *cpu_fault(CpuWarp *warp, uint32_t site, CpuLanes lanes, MinicuFindingKind kind, Text *message) {
    warp->has_faulted = true;
    MinicuStatus status = kind == MINICU_FINDING_LIMIT ? MINICU_ERROR_LIMIT : MINICU_ERROR_FAULT;
    MinicuFinding *finding = cpu_record(warp->worker, warp->block->number, status, kind,
                                        cpu_fault_place(warp->launch, warp->frame, site), cpu_count_lanes(lanes));
    *message = (Text){.arena = &warp->worker->arena};
    if (finding)
        cpu_describe_thread(message, &warp->launch->event, warp->block->number,
                            warp->index * CPU_WARP_SIZE + cpu_first_lane(lanes));
    return finding;
}

MinicuFinding *cpu_fault_printf(CpuWarp *warp, uint32_t site, CpuLanes lanes, MinicuFindingKind kind,
                                const char *format, ...) {
    Text message;
    MinicuFinding *finding = cpu_fault(warp, site, lanes, kind, &message);
    if (!finding)
        return NULL;
    va_list args;
    va_start(args, format);
    text_add(&message, arena_vprintf(message.arena, format, args));
    va_end(args);
    finding->message = text_string(&message);
    return finding;
}

void cpu_fault_memory(CpuWorker *worker, uint64_t block) {
    CpuLaunch *launch = worker->launch;
    cpu_stop(launch, MINICU_ERROR_LIMIT);
    MinicuFinding *finding =
        cpu_record(worker, block, MINICU_ERROR_LIMIT, MINICU_FINDING_LIMIT, launch->event.sites[0].place, 1);
    if (!finding)
        return;
    finding->message = arena_printf(&worker->arena,
                                    "the registers and local memory of the running threads pass the limit of %" PRIu64
                                    " bytes of memory",
                                    minicu_options(launch->event.context)->max_memory);
    finding->help = "use smaller local arrays or blocks, or raise the limit with --max-memory or MINICU_MAX_MEMORY";
}

static int compare_faults(const void *first, const void *second) {
    const CpuFault *a = first, *b = second;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return a->sequence < b->sequence ? -1 : a->sequence > b->sequence;
}

MinicuStatus cpu_report_faults(CpuLaunch *launch) {
    VEC(CpuFault) all = {0};
    for (uint32_t i = 0; i < launch->worker_count; i++)
        for (size_t j = 0; j < launch->workers[i]->faults.count; j++)
            VEC_PUSH(&launch->arena, &all, launch->workers[i]->faults.items[j]);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_faults);

    MinicuContext *context = launch->event.context;
    MinicuStatus status = MINICU_OK;
    bool has_said_why_stopped = false;
    for (const CpuFault *fault = all.items; all.count && fault < all.items + all.count; fault++) {
        bool is_stop = fault->status != MINICU_OK && fault->status != MINICU_ERROR_FAULT;
        if (is_stop ? has_said_why_stopped : !cpu_is_block_wanted(launch, fault->block))
            continue;
        has_said_why_stopped |= is_stop;
        if (status == MINICU_OK && fault->status != MINICU_OK)
            status = context_stop(context, fault->status, &fault->finding);
        else
            context_report(context, &fault->finding);
    }
    return status;
}
