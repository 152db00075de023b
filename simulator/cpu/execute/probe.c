/* Showing an observer the values that an instruction is about to use, or has made. */
#include "simulator/cpu/execute/probe.h"

#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/faults/fault.h"

static CpuLanes lanes_that_pass(const CpuInstruction *in, unsigned char *rows, const CpuWarp *warp) {
    const PtxOperand *guard = cpu_instruction_at(warp->launch, in->site)->guard;
    if (!guard)
        return warp->lanes;
    CpuLanes passing = 0;
    CPU_EACH_OF(lane, warp->lanes) {
        bool is_set = CPU_ROW(LaneU32, CPU_PROBE_GUARD)[lane] != 0;
        passing |= (CpuLanes)(is_set != guard->negated) << lane;
    }
    return passing;
}

static void stop_warp(CpuWarp *warp, uint32_t site, const CpuStop *stop) {
    MinicuFinding *finding = cpu_fault_printf(warp, site, stop->lanes, stop->kind, "%s", stop->predicate);
    if (finding)
        finding->help = stop->help;
}

static CpuOperands operands_of(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    CpuOperands operands = {
        .warp = warp,
        .passing = lanes_that_pass(in, rows, warp),
        .wide = in->detail,
        .depth = warp->frame->depth,
        .call_site = warp->frame->caller ? warp->frame->call->last->site : 0,
    };
    for (unsigned i = 0; i < CPU_MAX_PROBED; i++)
        operands.rows[i] = rows + in->operand[i];
    return operands;
}

static NEVER_INLINE void probe(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    CpuOperands operands = operands_of(in, rows, warp);
    CpuActor actor = cpu_actor(warp, warp->lanes, in->site);
    const CpuObservers *observers = &warp->launch->observers;
    for (uint32_t i = 0; i < observers->count && !warp->has_faulted; i++) {
        CpuObserver *observer = observers->items[i];
        const CpuStop *stop = observer->operands ? observer->operands(observer, &actor, &operands) : NULL;
        if (stop)
            stop_warp(warp, in->site, stop);
    }
}

CpuLanes cpu_probe(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    probe(in, rows, warp);
    return warp->has_faulted ? 0 : cpu_next(in, rows, warp);
}

static NEVER_INLINE void probe_result(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    CpuOperands result = operands_of(in, rows, warp);
    CpuActor actor = cpu_actor(warp, warp->lanes, in->site);
    CPU_NOTIFY(&warp->launch->observers, result, &actor, &result);
}

CpuLanes cpu_probe_result(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    probe_result(in, rows, warp);
    return cpu_next(in, rows, warp);
}

bool cpu_operands_locate(const CpuOperands *operands, uint64_t address, CpuRegion *region, int64_t *offset) {
    CpuRecent recent = {0};
    CpuTarget target = cpu_locate(operands->warp, PTX_SPACE_GENERIC, address, &recent);
    if (!target.region)
        return false;
    *region = *target.region;
    *offset = target.offset;
    if (target.frame)
        region->start += target.frame->stack_start;
    return true;
}

bool cpu_operands_read(const CpuOperands *operands, unsigned lane, uint64_t address, void *to, uint32_t size) {
    return cpu_read(operands->warp, lane, address, to, size);
}

const PtxFunction *cpu_function_at(const PtxModule *module, uint64_t address) {
    uint64_t index = address - CPU_FUNCTION_WINDOW;
    return index < module->function_count ? module->functions[index] : NULL;
}
