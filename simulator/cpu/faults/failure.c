/* The calls by which a kernel gives up: a failed assert(), and a failed subscript check of `minicuc -G`. */
#include "simulator/cpu/execute/access.h"

#include "simulator/cpu/faults/fault.h"

#include <inttypes.h>

enum { MAX_QUOTE = 400 };

static uint64_t argument(const CpuGroup *group, unsigned index) {
    return cpu_frame_read(group->frame, group->block->call->arguments.items[index], cpu_first_lane(group->lanes));
}

/* Never faults: what cannot be read is left out. */
static const char *string_argument(CpuWarp *warp, const CpuGroup *group, unsigned index) {
    Text text = {.arena = &warp->worker->arena};
    uint64_t address = argument(group, index);
    unsigned char byte;
    while (text.length < MAX_QUOTE && cpu_read(warp, cpu_first_lane(group->lanes), address++, &byte, 1) && byte)
        text_add_char(&text, (char)(byte < ' ' ? ' ' : byte));
    return text_string(&text);
}

/* __assertfail(condition, file, line, function, character size) */
void cpu_fault_assertion(CpuWarp *warp, const CpuGroup *group) {
    uint32_t site = group->block->last->site;
    Text message;
    MinicuFinding *finding = cpu_fault(warp, site, group->lanes, MINICU_FINDING_ASSERT, &message);
    if (!finding)
        return;
    text_printf(&message, " fails the assertion '%s'", string_argument(warp, group, 0));
    if (!cpu_instruction_at(warp->launch, site)->location)
        text_printf(&message, " of %s:%" PRIu32, string_argument(warp, group, 1), (uint32_t)argument(group, 2));
    finding->message = text_string(&message);
}

/* __minicu_bad_subscript(array, index, bound, is write) */
void cpu_fault_subscript(CpuWarp *warp, const CpuGroup *group) {
    Text message;
    MinicuFinding *finding =
        cpu_fault(warp, group->block->last->site, group->lanes, MINICU_FINDING_OUT_OF_BOUNDS, &message);
    if (!finding)
        return;
    const char *array = string_argument(warp, group, 0);
    int64_t index = (int64_t)argument(group, 1), bound = (int64_t)argument(group, 2);
    text_printf(&message, " %s %s[%" PRId64 "], but %s has %" PRId64 " element%s",
                (uint32_t)argument(group, 3) ? "writes" : "reads", array, index, array, bound, bound == 1 ? "" : "s");
    finding->message = text_string(&message);
    finding->help = cpu_wrapped_index_help(message.arena, index);
}

void cpu_fault_trap(CpuWarp *warp, const CpuGroup *group) {
    const DeviceLaunch *request = warp->launch->event.request;
    MinicuFinding *finding =
        cpu_fault_printf(warp, group->block->last->site, group->lanes, MINICU_FINDING_TRAP, " executes a trap");
    if (finding && request->info->syncs_grid && !request->is_cooperative)
        finding->help = "a grid's sync() traps unless the kernel is launched with cudaLaunchCooperativeKernel";
}
