/* The general path of memory accesses: any address and any shape, a lane at a time. */
#include "simulator/cpu/execute/access.h"

#include "simulator/cpu/execute/counting.h"
#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/heap/heap.h"

/* ---- From an address to a region ---- */

static CpuTarget locate_local(const CpuWarp *warp, uint32_t address) {
    uint32_t slot = cpu_slot_of(address);
    const CpuFrame *frame = warp->frame;
    while (slot < frame->first_slot)
        frame = frame->caller;
    if (slot - frame->first_slot >= frame->routine->slots.count)
        return (CpuTarget){0};
    return (CpuTarget){.region = &frame->routine->slots.items[slot - frame->first_slot],
                       .offset = (int64_t)address - cpu_slot_address(slot),
                       .frame = frame};
}

static CpuTarget locate_parameter(const CpuLaunch *launch, uint32_t address) {
    uint32_t slot = cpu_slot_of(address);
    if (slot >= launch->event.kernel->param_count)
        return (CpuTarget){0};
    const CpuRegion *region = &launch->program->parameters[slot];
    return (CpuTarget){.region = region,
                       .offset = (int64_t)address - cpu_slot_address(slot),
                       .host = launch->parameters + region->start};
}

bool cpu_may_reach(const CpuDevice *device, const Allocation *allocation) {
    return allocation->region && (allocation->device == &device->base || allocation->kind != MINICU_MEMORY_DEVICE ||
                                  device->peers & cpu_device_bit(allocation->device));
}

/* Another worker may free a block at any time, so a site does not remember it. */
static CpuTarget locate_heap_block(const CpuWarp *warp, uint64_t address, CpuRecent *recent) {
    *recent = (CpuRecent){0};
    const Allocation *block = cpu_heap_block_near(warp->launch->device->heap, address);
    if (!block || block->is_freed)
        return (CpuTarget){0};
    return (CpuTarget){.region = block->region, .offset = (int64_t)(address - block->address), .host = block->host};
}

static CpuTarget locate_allocation(const CpuWarp *warp, uint64_t address, CpuRecent *recent) {
    if (address - recent->start >= recent->size) {
        const Allocation *allocation = allocation_at(warp->launch->event.context, address);
        if (!allocation || !cpu_may_reach(warp->launch->device, allocation))
            return (CpuTarget){0};
        *recent = (CpuRecent){allocation->address,
                              allocation->size,
                              allocation->host,
                              allocation->region,
                              allocation->region->space == PTX_SPACE_CONST,
                              false};
        cpu_counting_note(warp->worker, recent);
    }
    return (CpuTarget){.region = recent->region, .offset = (int64_t)(address - recent->start), .host = recent->host};
}

PtxSpace cpu_space_of(PtxSpace space, uint64_t address) {
    if (space != PTX_SPACE_GENERIC)
        return space;
    switch (address / CPU_WINDOW_SIZE) {
    case CPU_SHARED_WINDOW / CPU_WINDOW_SIZE: return PTX_SPACE_SHARED;
    case CPU_LOCAL_WINDOW / CPU_WINDOW_SIZE: return PTX_SPACE_LOCAL;
    case CPU_PARAM_WINDOW / CPU_WINDOW_SIZE: return PTX_SPACE_PARAM;
    default: return PTX_SPACE_GLOBAL;
    }
}

CpuTarget cpu_locate(const CpuWarp *warp, PtxSpace space, uint64_t address, CpuRecent *recent) {
    switch (cpu_space_of(space, address)) {
    case PTX_SPACE_SHARED: return cpu_locate_shared(warp, (uint32_t)address);
    case PTX_SPACE_LOCAL: return locate_local(warp, (uint32_t)address);
    case PTX_SPACE_PARAM: return locate_parameter(warp->launch, (uint32_t)address);
    case PTX_SPACE_CONST:
        return locate_allocation(warp, warp->launch->machine->space.constant.start + (uint32_t)address, recent);
    case PTX_SPACE_GLOBAL:
        if (cpu_is_heap_address(address))
            return locate_heap_block(warp, address, recent);
        return locate_allocation(warp, address, recent);
    case PTX_SPACE_GENERIC:
    case PTX_SPACE_REG: break;
    }
    UNREACHABLE();
}

static unsigned char *host_address(const CpuTarget *target, uint64_t offset, unsigned lane) {
    if (target->frame)
        return cpu_local_byte(target->frame->memory, target->region->start + offset, lane);
    return target->host + offset;
}

/* ---- Checking each lane ---- */

bool cpu_locate_lanes(const CpuInstruction *in, CpuWarp *warp, const CpuPlan *plan, CpuTarget targets[CPU_WARP_SIZE]) {
    CpuBadAccess bad = {.site = in->site, .kind = in->kind, .space = in->space, .size = in->size};
    CPU_EACH_OF(lane, warp->lanes) {
        uint64_t address = plan->address[lane] + (uint64_t)(in->displacement - in->element);
        targets[lane] = cpu_locate(warp, in->space, address, cpu_recent(warp, in->site, in->kind));
        if (!cpu_target_holds(&targets[lane], in->size) || address % in->size != 0 ||
            !cpu_region_allows(targets[lane].region, in->kind)) {
            bad.address = bad.lanes ? bad.address : address;
            bad.lanes |= 1U << lane;
        }
    }
    if (bad.lanes)
        cpu_fault_access(warp, &bad);
    return !bad.lanes;
}

bool cpu_access_pointers(const CpuInstruction *in, CpuWarp *warp, const CpuPlan *plan,
                         unsigned char *pointers[CPU_WARP_SIZE], CpuLanes *local) {
    if (plan->shape != CPU_SHAPE_UNRESOLVED) {
        const CpuTarget target = plan->target;
        CPU_EACH_OF(lane, warp->lanes) {
            pointers[lane] =
                host_address(&target, (uint64_t)(target.offset + in->displacement + plan->delta[lane]), lane);
        }
        *local = target.frame ? warp->lanes : 0;
        return true;
    }
    CpuTarget targets[CPU_WARP_SIZE];
    if (!cpu_locate_lanes(in, warp, plan, targets))
        return false;
    *local = 0;
    CPU_EACH_OF(lane, warp->lanes) {
        pointers[lane] = host_address(&targets[lane], (uint64_t)targets[lane].offset + in->element, lane);
        *local |= (CpuLanes)(targets[lane].frame != NULL) << lane;
    }
    return true;
}

/* Volatile accesses come this way, and may meet another worker's, so to the host they are atomic. */
#define READ(Type, pointer) __atomic_load_n((const Type *)(pointer), __ATOMIC_RELAXED)
#define WRITE(Type, pointer, value) __atomic_store_n((Type *)(pointer), (Type)(value), __ATOMIC_RELAXED)

static uint64_t load(const unsigned char *from, uint32_t size, bool is_local) {
    switch (size) {
    case 1: return READ(unsigned char, from);
    case 2: return READ(MemoryU16, from);
    case 4: return READ(LaneU32, from);
    default:
        return is_local ? READ(LaneU32, from) | (uint64_t)READ(LaneU32, from + CPU_ROW_SIZE) << 32
                        : READ(LaneU64, from);
    }
}

static void store(unsigned char *to, uint64_t value, uint32_t size, bool is_local) {
    if (size == 1) {
        WRITE(unsigned char, to, value);
    } else if (size == 2) {
        WRITE(MemoryU16, to, value);
    } else if (size == 4) {
        WRITE(LaneU32, to, value);
    } else if (is_local) {
        WRITE(LaneU32, to, value);
        WRITE(LaneU32, to + CPU_ROW_SIZE, value >> 32);
    } else {
        WRITE(LaneU64, to, value);
    }
}

CpuLanes cpu_load_lanes(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    unsigned char *pointers[CPU_WARP_SIZE];
    CpuLanes local;
    if (!cpu_access_pointers(in, warp, CPU_PLAN(1), pointers, &local))
        return 0;
    CPU_EACH_OF(lane, warp->lanes) {
        uint64_t bits = load(pointers[lane], in->detail % CPU_LOAD_SIGNED, local >> lane & 1);
        cpu_set_loaded(CPU_ROW(unsigned char, 0), lane, bits, in->detail);
    }
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_store_lanes(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    unsigned char *pointers[CPU_WARP_SIZE];
    CpuLanes local;
    if (!cpu_access_pointers(in, warp, CPU_PLAN(0), pointers, &local))
        return 0;
    CPU_EACH_OF(lane, warp->lanes) {
        store(pointers[lane], cpu_lane_value(CPU_ROW(unsigned char, 1), lane, in->detail), in->detail,
              local >> lane & 1);
    }
    return cpu_next(in, rows, warp);
}

/* ---- Reading for printf and its kin ---- */

bool cpu_read(const CpuWarp *warp, unsigned lane, uint64_t address, void *to, uint32_t size) {
    CpuTarget target = cpu_locate(warp, PTX_SPACE_GENERIC, address, cpu_recent(warp, 0, CPU_LOAD));
    if (!cpu_target_holds(&target, size))
        return false;
    for (uint32_t i = 0; i < size; i++)
        ((unsigned char *)to)[i] = *host_address(&target, (uint64_t)target.offset + i, lane);
    return true;
}

bool cpu_read_string(CpuWarp *warp, uint32_t site, unsigned lane, uint64_t address, size_t limit, Text *out) {
    for (size_t i = 0; i < limit; i++) {
        char byte;
        if (!cpu_read(warp, lane, address + i, &byte, 1)) {
            cpu_fault_access(warp, &(CpuBadAccess){site, 1U << lane, CPU_LOAD, PTX_SPACE_GENERIC, address + i, 1});
            return false;
        }
        if (byte == '\0')
            break;
        text_add_char(out, byte);
    }
    return true;
}

/* ---- Polling ---- */

void cpu_warp_polled(CpuWarp *warp, const CpuPlan *plan, const LaneU32 *values, uint32_t words_per_lane) {
    if (!warp->lanes)
        return;
    cpu_counting_flush(warp->worker);
    // Two lanes stand for all. A loop that is wrongly taken to wait only yields more often.
    unsigned first = cpu_first_lane(warp->lanes), last = CPU_WARP_SIZE - 1 - (unsigned)__builtin_clz(warp->lanes);
    uint64_t seen =
        plan->shape == CPU_SHAPE_UNRESOLVED ? plan->address[first] : (uint64_t)plan->target.offset + plan->delta[first];
    seen +=
        ((uint64_t)values[first * words_per_lane] << 32 | values[last * words_per_lane]) * UINT64_C(0x9e3779b97f4a7c15);
    warp->polled = (warp->polled + seen + warp->lanes) * UINT64_C(0xff51afd7ed558ccd);
    warp->has_polled = true;
}

CpuLanes cpu_note_poll(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    cpu_warp_polled(warp, CPU_PLAN(0), CPU_ROW(LaneU32, 1), in->detail == 8 ? 2 : 1);
    return cpu_next(in, rows, warp);
}
