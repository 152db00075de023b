/* A kernel's calls of `malloc` and `free`, and what is said when it frees the wrong thing. */
#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/heap/heap.h"

#include <inttypes.h>

static void pass_max_memory(CpuWarp *warp, uint32_t site, unsigned lane) {
    cpu_stop(warp->worker->launch, MINICU_ERROR_LIMIT);
    MinicuFinding *finding = cpu_fault_printf(warp, site, 1U << lane, MINICU_FINDING_LIMIT,
                                              " allocates past the limit of %" PRIu64 " bytes of memory",
                                              minicu_options(warp->launch->event.context)->max_memory);
    if (finding)
        finding->help = "free what is no longer needed, or raise the limit with --max-memory or MINICU_MAX_MEMORY";
}

void cpu_call_malloc(CpuWarp *warp, const CpuGroup *group) {
    const CpuCall *call = group->block->call;
    uint32_t site = group->block->last->site;
    MinicuPlace place = cpu_fault_place(warp->launch, group->frame, site);
    CPU_EACH_OF(lane, group->lanes) {
        uint64_t size = cpu_frame_read(group->frame, call->arguments.items[0], lane);
        uint64_t address;
        switch (cpu_heap_allocate(warp->launch->device->heap, size, place, &address)) {
        case CPU_HEAP_ALLOCATED: warp->worker->effort += size / CPU_ROW_SIZE; break;
        case CPU_HEAP_FULL: warp->worker->launch->heap_was_full = true; break;
        case CPU_HEAP_PAST_MAX_MEMORY: pass_max_memory(warp, site, lane); return;
        }
        if (call->results.count)
            cpu_frame_write(group->frame, call->results.items[0], lane, address);
    }
    cpu_warp_park(warp, group->block->next, group->frame, group->lanes, CPU_GROUP_READY);
}

static void add_note(MinicuFinding *finding, Arena *arena, MinicuPlace place, const char *message) {
    if (!place.file)
        return;
    finding->related = arena_copy(arena, &(MinicuNote){place, message}, sizeof(MinicuNote));
    finding->related_count = 1;
}

static void word_block(const CpuWarp *warp, MinicuFinding *finding, Text *message, const Allocation *block,
                       uint64_t address) {
    if (address != block->address)
        text_printf(message, "a pointer to byte %" PRId64 " of ", (int64_t)(address - block->address));
    cpu_describe_region(message, &warp->launch->event, block->region);
    if (block->is_freed) {
        text_add(message, ", which has been freed already");
        add_note(finding, message->arena, block->label.freed_at, "it was freed here");
    } else {
        text_add(message, ", and not to its start");
        finding->help = "give 'free' or 'delete' the very pointer that was allocated; 'new[]' needs 'delete[]'";
    }
}

static void refuse_free(CpuWarp *warp, uint32_t site, unsigned lane, uint64_t address) {
    Text message;
    MinicuFinding *finding = cpu_fault(warp, site, 1U << lane, MINICU_FINDING_OUT_OF_BOUNDS, &message);
    if (!finding)
        return;
    text_add(&message, " frees ");
    const Allocation *block = cpu_heap_block_near(warp->launch->device->heap, address);
    if (block) {
        word_block(warp, finding, &message, block, address);
    } else {
        CpuTarget target = cpu_locate(warp, PTX_SPACE_GENERIC, address, cpu_recent(warp, site, CPU_LOAD));
        if (target.region)
            cpu_describe_region(&message, &warp->launch->event, target.region);
        else
            text_printf(&message, "address 0x%" PRIx64, address);
        text_add(&message, ", which did not come from a kernel's 'malloc' or 'new'");
        if (target.region && target.region->allocation && !target.region->allocation->variable)
            finding->help = "only the host can free what the host allocated, with cudaFree()";
    }
    finding->message = text_string(&message);
}

void cpu_call_free(CpuWarp *warp, const CpuGroup *group) {
    uint32_t site = group->block->last->site;
    MinicuPlace place = cpu_fault_place(warp->launch, group->frame, site);
    CPU_EACH_OF(lane, group->lanes) {
        uint64_t address = cpu_frame_read(group->frame, group->block->call->arguments.items[0], lane);
        if (address != 0 && !cpu_heap_free(warp->launch->device->heap, address, place))
            refuse_free(warp, site, lane, address);
    }
    if (!warp->has_faulted)
        cpu_warp_park(warp, group->block->next, group->frame, group->lanes, CPU_GROUP_READY);
}
