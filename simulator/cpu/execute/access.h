/* How a warp reaches memory.
 *
 * An access has two halves. `resolve` checks the lanes' addresses against one region's bounds, sees what shape they
 * have, and leaves a plan. Loads, stores and atomics then follow the plan, with no checks. One plan serves all of a
 * basic block's accesses that differ by a constant, as those of an unrolled loop do. Where the lanes are not all within
 * one region the plan is left unresolved, and each access checks each lane. */
#ifndef MINICU_SIMULATOR_CPU_EXECUTE_ACCESS_H
#define MINICU_SIMULATOR_CPU_EXECUTE_ACCESS_H

#include "simulator/cpu/address.h"
#include "simulator/cpu/engine.h"

enum { CPU_PLAN_SIZE = 4 * CPU_ROW_SIZE, CPU_MAX_REACH = UINT16_MAX };

typedef uint16_t __attribute__((may_alias)) MemoryU16;
typedef int16_t __attribute__((may_alias)) MemoryS16;

/* Shapes go by half warps, since a warp of a 16 by 16 block spans two rows of an array. */
typedef enum {
    CPU_SHAPE_RUNS,      /* all lanes take part, and each half's addresses are consecutive */
    CPU_SHAPE_SAME,      /* each half has one address */
    CPU_SHAPE_SOME_RUNS, /* as RUNS, but some lanes take no part */
    CPU_SHAPE_SCATTERED,
    CPU_SHAPE_LOCAL_SAME, /* one address in local memory, and so one row of a frame */
    CPU_SHAPE_LOCAL,
    CPU_SHAPE_UNRESOLVED,
} CpuShape;

/* Where an address points. */
typedef struct {
    const CpuRegion *region; /* the one that it is in or near; NULL if there is none */
    int64_t offset;          /* from the region's start */
    unsigned char *host;     /* the region's bytes, outside local memory */
    const CpuFrame *frame;   /* in local memory */
} CpuTarget;

typedef struct __attribute__((may_alias)) {
    uint32_t delta[CPU_WARP_SIZE]; /* a lane's address is the target's plus this */
    CpuShape shape;
    unsigned char *half[2]; /* RUNS and SAME: the host address for lanes 0 and 16 */
    CpuTarget target;
    uint64_t pattern;                                         /* for observers; 0 until one is told */
    _Alignas(CPU_CACHE_LINE) uint64_t address[CPU_WARP_SIZE]; /* UNRESOLVED has only these */
} CpuPlan;

_Static_assert(sizeof(CpuPlan) <= CPU_PLAN_SIZE, "a plan fits its rows");

/* Within the handler of an access, whose operands are [result,] plan [, sources]. */
#define CPU_PLAN(index) CPU_ROW(CpuPlan, index)

/* The `detail` of a resolve: how far its accesses reach before and after the address that it is given. */
static inline uint32_t cpu_reach(uint32_t before, uint32_t after) {
    return before << 16 | after;
}

static inline uint32_t cpu_reach_before(uint32_t reach) {
    return reach >> 16;
}

static inline uint32_t cpu_reach_after(uint32_t reach) {
    return reach & CPU_MAX_REACH;
}

static inline uint32_t cpu_shared_address(uint32_t slot, const CpuRegion *region) {
    return cpu_slot_address(slot) + (uint32_t)(region->start % CPU_BANK_PERIOD);
}

static inline CpuTarget cpu_locate_shared(const CpuWarp *warp, uint32_t address) {
    uint32_t slot = cpu_slot_of(address);
    if (slot >= warp->launch->shared_count)
        return (CpuTarget){0};
    const CpuRegion *region = &warp->launch->shared[slot];
    int64_t start = cpu_shared_address(slot, region);
    return (CpuTarget){.region = region, .offset = address - start, .host = warp->block->shared + region->start};
}

bool cpu_may_reach(const CpuDevice *device, const Allocation *allocation);

static inline CpuRecent *cpu_recent(const CpuWarp *warp, uint32_t site, CpuAccessKind kind) {
    return &warp->worker->recent[site % CPU_RECENT_REGIONS + (kind == CPU_ATOMIC ? CPU_RECENT_REGIONS : 0)];
}

/* An allocation is found only by an address within it, and only if this device may use it. */
CpuTarget cpu_locate(const CpuWarp *warp, PtxSpace space, uint64_t address, CpuRecent *recent);

/* The same for an address of the access `in`, with the usual cases inline. */
static ALWAYS_INLINE CpuTarget cpu_locate_access(const CpuInstruction *in, const CpuWarp *warp, uint64_t address) {
    if (in->space == PTX_SPACE_SHARED)
        return cpu_locate_shared(warp, (uint32_t)address);
    CpuRecent *recent = cpu_recent(warp, in->site, in->kind);
    if (in->space <= PTX_SPACE_GLOBAL && address - recent->start < recent->size)
        return (CpuTarget){recent->region, (int64_t)(address - recent->start), recent->host, NULL};
    return cpu_locate(warp, in->space, address, recent);
}

static inline bool cpu_region_allows(const CpuRegion *region, CpuAccessKind kind) {
    return kind == CPU_LOAD || region->space == PTX_SPACE_GLOBAL || region->space == PTX_SPACE_SHARED ||
           (kind == CPU_STORE && region->space == PTX_SPACE_LOCAL);
}

static inline bool cpu_target_holds(const CpuTarget *target, uint64_t size) {
    return target->region && target->offset >= 0 && (uint64_t)target->offset + size <= target->region->size;
}

/* Where each lane's whole access starts, in an unresolved plan. If any is bad, the warp faults and this is false. */
bool cpu_locate_lanes(const CpuInstruction *in, CpuWarp *warp, const CpuPlan *plan, CpuTarget targets[CPU_WARP_SIZE]);

/* Each lane's host address for the access `in`, and in `*local` the lanes whose bytes lie in a frame, where the second
 * word of a value is a row after the first. If any lane's address is bad, the warp faults and this returns false. */
bool cpu_access_pointers(const CpuInstruction *in, CpuWarp *warp, const CpuPlan *plan,
                         unsigned char *pointers[CPU_WARP_SIZE], CpuLanes *local);

/* For the device's own functions: copies from a lane's generic address. False if the bytes are not all there. */
bool cpu_read(const CpuWarp *warp, unsigned lane, uint64_t address, void *to, uint32_t size);

/* Adds a lane's C string, cut at `limit` bytes. If it cannot be read, the warp faults at `site`. */
bool cpu_read_string(CpuWarp *warp, uint32_t site, unsigned lane, uint64_t address, size_t limit, Text *out);

/* Handlers for any shape. The `detail` of a load or store is the size of its element, and a load extends it as a
 * signed number if it also has CPU_LOAD_SIGNED. */
enum { CPU_LOAD_SIGNED = 16 };
CpuHandler cpu_load_lanes, cpu_store_lanes;

/* A lane of the row that holds values of `size` bytes. */
static inline uint64_t cpu_lane_value(const void *row, unsigned lane, uint32_t size) {
    return size == 8 ? ((const LaneU64 *)row)[lane] : ((const LaneU32 *)row)[lane];
}

static inline void cpu_set_loaded(void *row, unsigned lane, uint64_t bits, uint32_t detail) {
    if (detail % CPU_LOAD_SIGNED == 8)
        ((LaneU64 *)row)[lane] = bits;
    else if (detail == (1 | CPU_LOAD_SIGNED))
        ((LaneU32 *)row)[lane] = ((uint32_t)bits ^ 0x80) - 0x80;
    else if (detail == (2 | CPU_LOAD_SIGNED))
        ((LaneU32 *)row)[lane] = ((uint32_t)bits ^ 0x8000) - 0x8000;
    else
        ((LaneU32 *)row)[lane] = (uint32_t)bits;
}

/* Raises the event of an access. Operands: the plan, then the elements of a store. `detail` is an element's size. */
CpuHandler cpu_observe_access;

/* Notes what a volatile load saw, so that a loop that waits can be told from one that works. Operands: plan, value. */
CpuHandler cpu_note_poll;
void cpu_warp_polled(CpuWarp *warp, const CpuPlan *plan, const LaneU32 *values, uint32_t words_per_lane);

/* atom and red. Operands: the result if it is used, plan, b, c. The second is for an add of 32-bit integers whose
 * result is not. */
CpuHandler cpu_atomic, cpu_count;

/* tex. Operands: four rows for the result, the texture, x, y. */
CpuHandler cpu_texture;

#endif
