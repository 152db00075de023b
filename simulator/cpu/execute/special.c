/* Special registers, and the other handlers that read or nudge the engine's own state. */
#include "simulator/cpu/execute/special.h"

#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/execute/counting.h"
#include "simulator/cpu/grid.h"
#include "support/stopwatch.h"

enum { WARPS_PER_MULTIPROCESSOR = 64 };

bool cpu_special_is_preset(PtxSpecial special) {
    // clang-format off
    switch (special) {
    case PTX_SREG_TID_X:
    case PTX_SREG_TID_Y:
    case PTX_SREG_TID_Z:
    case PTX_SREG_CTAID_X:
    case PTX_SREG_CTAID_Y:
    case PTX_SREG_CTAID_Z:
    case PTX_SREG_WARPID:
    case PTX_SREG_SMID:
    case PTX_SREG_CLOCK:
    case PTX_SREG_CLOCK_HI:
    case PTX_SREG_CLOCK64:
    case PTX_SREG_GLOBALTIMER:
    case PTX_SREG_GLOBALTIMER_LO:
    case PTX_SREG_GLOBALTIMER_HI: return false;
    case PTX_SREG_NTID_X: case PTX_SREG_NTID_Y: case PTX_SREG_NTID_Z: case PTX_SREG_NCTAID_X:
    case PTX_SREG_NCTAID_Y: case PTX_SREG_NCTAID_Z: case PTX_SREG_LANEID: case PTX_SREG_NWARPID:
    case PTX_SREG_NSMID: case PTX_SREG_GRIDID: case PTX_SREG_LANEMASK_EQ: case PTX_SREG_LANEMASK_LE:
    case PTX_SREG_LANEMASK_LT: case PTX_SREG_LANEMASK_GE: case PTX_SREG_LANEMASK_GT: case PTX_SREG_TOTAL_SMEM_SIZE:
    case PTX_SREG_DYNAMIC_SMEM_SIZE: case PTX_SREG_ENVREG1: case PTX_SREG_ENVREG2:
        return true;
    }
    // clang-format on
    UNREACHABLE();
}

uint64_t cpu_preset_special(const CpuLaunch *launch, PtxSpecial special, unsigned lane) {
    const DeviceLaunch *request = launch->event.request;
    const CpuLanes own = 1U << lane, lower = own - 1;
    // clang-format off
    switch (special) {
    case PTX_SREG_NTID_X: return request->block.x;
    case PTX_SREG_NTID_Y: return request->block.y;
    case PTX_SREG_NTID_Z: return request->block.z;
    case PTX_SREG_NCTAID_X: return request->grid.x;
    case PTX_SREG_NCTAID_Y: return request->grid.y;
    case PTX_SREG_NCTAID_Z: return request->grid.z;
    case PTX_SREG_LANEID: return lane;
    case PTX_SREG_NWARPID: return WARPS_PER_MULTIPROCESSOR;
    case PTX_SREG_NSMID: return launch->device->base.info.multiprocessors;
    case PTX_SREG_GRIDID: return launch->machine->launch_count;
    case PTX_SREG_LANEMASK_EQ: return own;
    case PTX_SREG_LANEMASK_LE: return own | lower;
    case PTX_SREG_LANEMASK_LT: return lower;
    case PTX_SREG_LANEMASK_GE: return ~lower;
    case PTX_SREG_LANEMASK_GT: return ~(own | lower);
    case PTX_SREG_TOTAL_SMEM_SIZE: return launch->event.shared_size;
    case PTX_SREG_DYNAMIC_SMEM_SIZE: return request->dynamic_shared;
    case PTX_SREG_ENVREG1: return cpu_grid_workspace(launch) >> 32;
    case PTX_SREG_ENVREG2: return (uint32_t)cpu_grid_workspace(launch);
    case PTX_SREG_TID_X: case PTX_SREG_TID_Y: case PTX_SREG_TID_Z: case PTX_SREG_CTAID_X: case PTX_SREG_CTAID_Y:
    case PTX_SREG_CTAID_Z: case PTX_SREG_WARPID: case PTX_SREG_SMID: case PTX_SREG_CLOCK: case PTX_SREG_CLOCK_HI:
    case PTX_SREG_CLOCK64: case PTX_SREG_GLOBALTIMER: case PTX_SREG_GLOBALTIMER_LO: case PTX_SREG_GLOBALTIMER_HI:
        break;
    }
    // clang-format on
    UNREACHABLE();
}

/* The clock goes by the work done, so that a kernel that waits on it takes the same steps on any host. */
static uint64_t read_clock(CpuWorker *worker) {
    return (worker->steps + ++worker->clock_reads) * CPU_CLOCKS_PER_STEP;
}

static uint64_t varying_special(const CpuWarp *warp, PtxSpecial special) {
    // clang-format off
    switch (special) {
    case PTX_SREG_WARPID: return warp->index;
    case PTX_SREG_SMID: return warp->block->number % warp->launch->device->base.info.multiprocessors;
    case PTX_SREG_CLOCK:
    case PTX_SREG_CLOCK64: return read_clock(warp->worker);
    case PTX_SREG_CLOCK_HI: return read_clock(warp->worker) >> 32;
    case PTX_SREG_GLOBALTIMER:
    case PTX_SREG_GLOBALTIMER_LO: return (uint64_t)(stopwatch_seconds_now() * 1e9);
    case PTX_SREG_GLOBALTIMER_HI: return (uint64_t)(stopwatch_seconds_now() * 1e9) >> 32;
    case PTX_SREG_TID_X: case PTX_SREG_TID_Y: case PTX_SREG_TID_Z: case PTX_SREG_NTID_X: case PTX_SREG_NTID_Y:
    case PTX_SREG_NTID_Z: case PTX_SREG_CTAID_X: case PTX_SREG_CTAID_Y: case PTX_SREG_CTAID_Z:
    case PTX_SREG_NCTAID_X: case PTX_SREG_NCTAID_Y: case PTX_SREG_NCTAID_Z: case PTX_SREG_LANEID:
    case PTX_SREG_NWARPID: case PTX_SREG_NSMID: case PTX_SREG_GRIDID: case PTX_SREG_LANEMASK_EQ:
    case PTX_SREG_LANEMASK_LE: case PTX_SREG_LANEMASK_LT: case PTX_SREG_LANEMASK_GE: case PTX_SREG_LANEMASK_GT:
    case PTX_SREG_TOTAL_SMEM_SIZE: case PTX_SREG_DYNAMIC_SMEM_SIZE: case PTX_SREG_ENVREG1: case PTX_SREG_ENVREG2:
        break;
    }
    // clang-format on
    UNREACHABLE();
}

static void fill_row(LaneU64 *row, uint64_t value) {
    CPU_EACH_LANE(lane) {
        row[lane] = value;
    }
}

CpuLanes cpu_read_special(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    fill_row(CPU_ROW(LaneU64, 0), varying_special(warp, (PtxSpecial)in->detail));
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_frame_address(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    fill_row(CPU_ROW(LaneU64, 0), cpu_slot_address(warp->frame->first_slot + in->detail));
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_frame_get_bytes(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    CpuSlice slice = {(uint32_t)in->displacement, in->detail & ~(uint32_t)CPU_LOAD_SIGNED};
    CPU_EACH_OF(lane, warp->lanes) {
        cpu_set_loaded(CPU_ROW(unsigned char, 0), lane, cpu_frame_read(warp->frame, slice, lane), in->detail);
    }
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_frame_put_bytes(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    CpuSlice slice = {(uint32_t)in->displacement, in->detail};
    CPU_EACH_OF(lane, warp->lanes) {
        cpu_frame_write(warp->frame, slice, lane, cpu_lane_value(CPU_ROW(unsigned char, 0), lane, slice.size));
    }
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_active_mask(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    LaneU32 *result = CPU_ROW(LaneU32, 0);
    CpuLanes lanes = warp->lanes;
    CPU_EACH_LANE(lane) {
        result[lane] = lanes;
    }
    return cpu_next(in, rows, warp);
}

/* No time passes, but a loop that sleeps is taken to be waiting. */
CpuLanes cpu_nanosleep(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    warp->has_polled = true;
    warp->worker->clock_reads +=
        warp->lanes ? CPU_ROW(LaneU32, 0)[cpu_first_lane(warp->lanes)] / CPU_CLOCKS_PER_STEP : 0;
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_fence(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    cpu_counting_flush(warp->worker);
#ifdef __SANITIZE_THREAD__ // which knows no fences, and takes them from updates of one shared word
    atomic_fetch_add(&warp->worker->launch->steps, 0);
#else
    atomic_thread_fence(memory_order_seq_cst);
#endif
    if (in->detail && warp->lanes) {
        CpuActor actor = cpu_actor(warp, warp->lanes, in->site);
        CPU_NOTIFY(&warp->launch->observers, fence, &actor);
    }
    return cpu_next(in, rows, warp);
}
