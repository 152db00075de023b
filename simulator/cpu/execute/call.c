/* Calls and returns. Each call has a frame of its own for local variables and parameters. A function's registers have
 * fixed rows, so a call to a function that is already running saves them, and its return restores them. */
#include "simulator/cpu/address.h"
#include "simulator/cpu/faults/fault.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_CALL_DEPTH = 1024 };

uint64_t cpu_frame_read(const CpuFrame *frame, CpuSlice slice, unsigned lane) {
    uint64_t value = 0;
    for (uint32_t i = 0; i < slice.size && i < sizeof value; i++)
        value |= (uint64_t)*cpu_local_byte(frame->memory, slice.offset + i, lane) << 8 * i;
    return value;
}

void cpu_frame_write(const CpuFrame *frame, CpuSlice slice, unsigned lane, uint64_t value) {
    for (uint32_t i = 0; i < slice.size && i < sizeof value; i++)
        *cpu_local_byte(frame->memory, slice.offset + i, lane) = (unsigned char)(value >> 8 * i);
}

/* Copies the lanes' part of `size` bytes of rows that each hold `width` bytes a lane. */
static void copy_lanes(unsigned char *to, const unsigned char *from, size_t size, size_t width, CpuLanes lanes) {
    if (lanes == CPU_ALL_LANES) {
        memcpy(to, from, size);
        return;
    }
    for (size_t row = 0; row < size; row += width * CPU_WARP_SIZE) {
        CPU_EACH_OF(lane, lanes) {
            if (width == 4)
                ((LaneU32 *)(to + row))[lane] = ((const LaneU32 *)(from + row))[lane];
            else
                ((LaneU64 *)(to + row))[lane] = ((const LaneU64 *)(from + row))[lane];
        }
    }
}

static void pass(const CpuFrame *to, CpuSlices to_slices, const CpuFrame *from, CpuSlices from_slices, CpuLanes lanes) {
    for (uint32_t i = 0; i < to_slices.count && i < from_slices.count; i++) {
        CpuSlice to_slice = to_slices.items[i], from_slice = from_slices.items[i];
        uint64_t size = align_up(to_slice.size < from_slice.size ? to_slice.size : from_slice.size, 4);
        copy_lanes(cpu_local_byte(to->memory, to_slice.offset, 0), cpu_local_byte(from->memory, from_slice.offset, 0),
                   size * CPU_WARP_SIZE, 4, lanes);
    }
}

/* ---- Frames ---- */

static bool is_running(const CpuFrame *frame, const CpuRoutine *routine) {
    while (frame && frame->routine != routine)
        frame = frame->caller;
    return frame != NULL;
}

static CpuFrame *make_frame(CpuWarp *warp, CpuFrame frame) {
    const CpuRoutine *routine = frame.routine;
    size_t header_size = align_up(sizeof frame, CPU_CACHE_LINE);
    size_t memory_size = (size_t)routine->frame_size * CPU_WARP_SIZE;
    size_t saved_size = is_running(frame.caller, routine) ? routine->rows_size : 0;
    frame.size = header_size + memory_size + saved_size;
    CpuFrame *made = cpu_worker_allocate(warp->worker, frame.size);
    if (!made)
        return NULL;
    frame.memory = memset((unsigned char *)made + header_size, 0, memory_size);
    if (saved_size)
        frame.saved_rows = memcpy(frame.memory + memory_size, warp->rows + routine->rows_start, saved_size);
    frame.older = warp->newest_frame;
    if (frame.older)
        frame.older->newer = made;
    *made = frame;
    return warp->newest_frame = made;
}

static void free_frame(CpuWarp *warp, CpuFrame *frame) {
    if (frame->older)
        frame->older->newer = frame->newer;
    if (frame->newer)
        frame->newer->older = frame->older;
    else
        warp->newest_frame = frame->older;
    cpu_worker_free(warp->worker, frame, frame->size);
}

void cpu_free_frames(CpuWarp *warp) {
    while (warp->newest_frame)
        free_frame(warp, warp->newest_frame);
}

/* Returns the caller's frame. */
static CpuFrame *leave_frame(CpuWarp *warp, CpuFrame *frame, CpuLanes lanes) {
    CpuFrame *caller = frame->caller;
    frame->lanes &= ~lanes;
    if (!frame->lanes)
        free_frame(warp, frame);
    return caller;
}

void cpu_unwind(CpuWarp *warp, const CpuGroup *group) {
    for (CpuFrame *frame = group->frame; frame->caller;)
        frame = leave_frame(warp, frame, group->lanes);
}

/* ---- Calls ---- */

static void overflow(CpuWarp *warp, const CpuGroup *group, const CpuFrame *frame, CpuLanes lanes) {
    Text message;
    MinicuFinding *finding = cpu_fault(warp, group->block->last->site, lanes, MINICU_FINDING_STACK_OVERFLOW, &message);
    if (!finding)
        return;
    if (frame->depth > MAX_CALL_DEPTH)
        text_printf(&message, " overflows its stack: this call is past the limit of %d nested calls", MAX_CALL_DEPTH);
    else if (frame->first_slot + frame->routine->slots.count > CPU_MAX_SLOTS)
        text_printf(&message, " overflows its stack: %u nested calls pass the limit of %d local variables",
                    frame->depth, CPU_MAX_SLOTS);
    else
        text_printf(&message, " overflows its stack: %u nested calls pass the limit of %d KiB", frame->depth,
                    CPU_MAX_STACK / 1024);
    finding->message = text_string(&message);
    if (is_running(frame->caller, frame->routine))
        finding->help = "check that the recursion has a case that ends it, and that every thread reaches that case";
}

static void enter(CpuWarp *warp, const CpuGroup *group, const CpuRoutine *callee, CpuLanes lanes) {
    CpuFrame *caller = group->frame;
    CpuFrame wanted = {.caller = caller,
                       .routine = callee,
                       .call = group->block,
                       .lanes = lanes,
                       .depth = caller->depth + 1,
                       .first_slot = caller->first_slot + (uint32_t)caller->routine->slots.count,
                       .stack_start = (uint32_t)align_up(caller->stack_start + caller->routine->frame_size, 16)};
    if (wanted.depth > MAX_CALL_DEPTH || wanted.stack_start + callee->frame_size > CPU_MAX_STACK ||
        wanted.first_slot + callee->slots.count > CPU_MAX_SLOTS) {
        overflow(warp, group, &wanted, lanes);
        return;
    }
    CpuFrame *frame = make_frame(warp, wanted);
    if (!frame) {
        cpu_fault_memory(warp->worker, warp->block->number);
        warp->has_faulted = true;
        return;
    }
    warp->worker->effort += frame->size / CPU_ROW_SIZE;
    warp->fuel -= (int32_t)(frame->size / CPU_ROW_SIZE);
    pass(frame, callee->parameters, caller, group->block->call->arguments, CPU_ALL_LANES);
    if (warp->launch->observers.count) {
        CpuActor actor = cpu_actor(warp, lanes, group->block->last->site);
        CPU_NOTIFY(&warp->launch->observers, frame, &actor, frame->stack_start, callee->locals_size);
    }
    cpu_warp_park(warp, callee->entry, frame, lanes, CPU_GROUP_READY);
}

static void call_indirectly(CpuWarp *warp, const CpuGroup *group) {
    const LaneU64 *addresses = (const LaneU64 *)cpu_exit_operand(warp, group->block, 0);
    const CpuLaunch *launch = warp->launch;
    uint32_t site = group->block->last->site;
    for (CpuLanes left = group->lanes, alike; left && !warp->has_faulted; left &= ~alike) {
        uint64_t address = addresses[cpu_first_lane(left)], index = address - CPU_FUNCTION_WINDOW;
        alike = 0;
        CPU_EACH_OF(lane, left) {
            alike |= (CpuLanes)(addresses[lane] == address) << lane;
        }
        const CpuRoutine *callee = index < launch->event.ptx->function_count ? launch->program->routines[index] : NULL;
        if (address == 0)
            cpu_fault_printf(warp, site, alike, MINICU_FINDING_OUT_OF_BOUNDS, " calls a null function pointer");
        else if (!callee || callee->function->is_kernel)
            cpu_fault_printf(warp, site, alike, MINICU_FINDING_OUT_OF_BOUNDS,
                             " calls address 0x%" PRIx64 ", which is not a device function", address);
        else if (callee->parameters.count != group->block->call->arguments.count)
            cpu_fault_printf(warp, site, alike, MINICU_FINDING_TRAP, " calls '%s' with %u arguments, but it takes %u",
                             callee->function->name, group->block->call->arguments.count, callee->parameters.count);
        else
            enter(warp, group, callee, alike);
    }
}

void cpu_call(CpuWarp *warp, const CpuGroup *group) {
    const CpuCall *call = group->block->call;
    switch (call->kind) {
    case CPU_CALL_DIRECT: enter(warp, group, call->callee, group->lanes); break;
    case CPU_CALL_INDIRECT: call_indirectly(warp, group); break;
    case CPU_CALL_ASSERT: cpu_fault_assertion(warp, group); break;
    case CPU_CALL_SUBSCRIPT: cpu_fault_subscript(warp, group); break;
    case CPU_CALL_MALLOC: cpu_call_malloc(warp, group); break;
    case CPU_CALL_FREE: cpu_call_free(warp, group); break;
    case CPU_CALL_PRINTF:
        cpu_printf(warp, group);
        cpu_warp_park(warp, group->block->next, group->frame, group->lanes, CPU_GROUP_READY);
        break;
    }
}

static void restore_rows(CpuWarp *warp, const CpuFrame *frame, CpuLanes lanes) {
    const CpuRoutine *routine = frame->routine;
    unsigned char *rows = warp->rows + routine->rows_start;
    size_t done = 0;
    for (size_t i = 0; i < routine->wide_rows.count; i++) {
        size_t wide = routine->wide_rows.items[i] - routine->rows_start;
        copy_lanes(rows + done, frame->saved_rows + done, wide - done, 4, lanes);
        copy_lanes(rows + wide, frame->saved_rows + wide, 2 * CPU_ROW_SIZE, 8, lanes);
        done = wide + 2 * CPU_ROW_SIZE;
    }
    copy_lanes(rows + done, frame->saved_rows + done, routine->rows_size - done, 4, lanes);
}

void cpu_return(CpuWarp *warp, const CpuGroup *group) {
    CpuFrame *frame = group->frame;
    const CpuBasicBlock *call = frame->call;
    CpuLanes lanes = group->lanes == warp->live ? CPU_ALL_LANES : group->lanes; // those that have exited do not care
    pass(frame->caller, call->call->results, frame, frame->routine->results, lanes);
    if (frame->saved_rows)
        restore_rows(warp, frame, lanes);
    cpu_warp_park(warp, call->next, leave_frame(warp, frame, group->lanes), group->lanes, CPU_GROUP_READY);
}
