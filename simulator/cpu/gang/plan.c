/* Making a gang's plan of an access: checking all of its threads' addresses against one region. See plan.h. */
#include "simulator/cpu/gang/plan.h"

/* The region that the first running thread points into, and where in it an address may be. */
typedef struct {
    CpuTarget target;
    uint64_t start;      /* the region's own address */
    int64_t first, last; /* the least and the greatest offset at which all of the plan's accesses fit */
} Bounds;

static ALWAYS_INLINE bool find_bounds(const CpuGang *gang, const CpuInstruction *in, uint64_t address, Bounds *bounds) {
    bounds->target = cpu_locate_access(in, &gang->stand_in, address);
    const CpuRegion *region = bounds->target.region;
    if (!region || !cpu_region_allows(region, in->kind))
        return false;
    bounds->start = address - (uint64_t)bounds->target.offset;
    bounds->first = cpu_reach_before(in->detail);
    bounds->last = (int64_t)region->size - cpu_reach_after(in->detail);
    return bounds->target.offset >= bounds->first && bounds->target.offset <= bounds->last;
}

static inline void set_origin(GangPlan *plan, const Bounds *bounds, int64_t offset) {
    const CpuTarget *target = &bounds->target;
    plan->origin = bounds->start + (uint64_t)offset;
    plan->region = target->region;
    plan->offset = offset;
    plan->host = (target->frame ? target->region->start : (uintptr_t)target->host) + (uintptr_t)offset;
}

/* For an access that may be linear or uniform in each block of a convoy, but is not in the whole. See block.c. */
static inline void note_setback(const CpuGang *gang) {
    if (gang->stand_in.block->convoy > 1)
        gang->stand_in.worker->convoy_setbacks++;
}

/* ---- Linear addresses ---- */

/* Nothing looks at what an idle lane has loaded. But another worker may be writing there, which TSan would report. */
#ifdef __SANITIZE_THREAD__
enum { MAY_READ_IDLE_LANES = false };
#else
enum { MAY_READ_IDLE_LANES = true };
#endif

/* For when some thread's address is out of bounds: whether none of those threads runs. */
static NEVER_INLINE bool are_running_lanes_inside(const CpuGang *gang, const GangPlan *plan, int64_t below,
                                                  int64_t above) {
    const int32_t least = (int32_t)(below > -FORM_MAX_REACH ? below : -FORM_MAX_REACH);
    const int32_t most = (int32_t)(above < FORM_MAX_REACH ? above : FORM_MAX_REACH);
    const Vector limit = vector_splat((uint32_t)most - (uint32_t)least);
    CpuLanes outside = 0;
    CPU_EACH_OF(warp, gang->active) {
        _Alignas(CPU_CACHE_LINE) LaneU32 offsets[CPU_WARP_SIZE];
        gang_plan_offsets(plan, warp, offsets);
        EACH_VECTOR(lane) {
            outside |=
                vector_exceeds(VECTOR_AT(offsets + lane) - (uint32_t)least, limit) << lane & gang->lanes.of[warp];
        }
    }
    return !outside;
}

/* Strides two at a time, which makes for fewer comparisons. */
typedef uint64_t StridePairs __attribute__((vector_size(sizeof(Strides))));

static inline uint64_t pair_of(uint32_t first, uint32_t second) {
    return (uint64_t)second << 32 | first;
}

static inline GangShape shape_of(const CpuInstruction *in, const Form *form) {
    const StridePairs pairs = (StridePairs)form->stride;
    const uint64_t run = in->size * pair_of(1, 2);
    if (pairs[0] == run && pairs[1] == 4 * run)
        return in->element ? GANG_SHAPE_VECTORS : GANG_SHAPE_RUNS;
    return pairs[0] | pairs[1] ? GANG_SHAPE_PATTERN : GANG_SHAPE_SAME;
}

static inline bool are_strides_aligned(const Form *form, uint32_t size) {
    const StridePairs pairs = (StridePairs)form->stride;
    return !((pairs[0] | pairs[1] | pairs[2] | pairs[3]) & pair_of(size - 1, size - 1));
}

/* A gang touches much at once, or many rows a little each, and the processor's own prefetcher keeps up with neither.
 * But an access mostly moves on evenly, from one block to the next or from one turn of a loop to the next. */
static inline intptr_t look_ahead(CpuGang *gang, uint32_t site, uint64_t address) {
    enum { FAR = 1024 }; // to ask for twice as much would push out what is needed now
    GangTrail *trail = &gang->trails[gang->number][site % GANG_TRAILS];
    const uint32_t move = (uint32_t)address - trail->address;
    const bool is_even = move == trail->move;
    *trail = (GangTrail){(uint32_t)address, move};
    if (!is_even || move <= CPU_CACHE_LINE)
        return GANG_NEAR;
    return move <= FAR ? 2 * move : (intptr_t)(int32_t)move;
}

/* The addresses are `form`'s, but with the base `base`. */
static ALWAYS_INLINE bool plan_linear(CpuGang *gang, const GangStep *step, const Form *form, uint64_t base) {
    const CpuInstruction *in = step->code;
    const uint64_t origin = base + (uint64_t)in->displacement;
    const uint64_t first_address = origin + (form_value_at(form, gang->first_thread) - form->base);
    Bounds bounds;
    if (origin & (in->size - 1U) || !find_bounds(gang, in, first_address, &bounds))
        return false;
    if (bounds.target.frame && form->kind != FORM_UNIFORM)
        return false;

    GangPlan *plan = gang_plan(gang, OPERAND(0));
    const int64_t offset = (int64_t)(origin - bounds.start);
    set_origin(plan, &bounds, offset);
    plan->stride = form->stride;
    sum_strides(&form->stride, 4, (LaneU32 *)plan->of_half);
    if (form->kind == FORM_UNIFORM) {
        plan->shape = bounds.target.frame ? GANG_SHAPE_LOCAL_ONE : GANG_SHAPE_ONE;
        return true;
    }
    plan->shape = shape_of(in, form);
    if (plan->shape == GANG_SHAPE_SAME && !form->stride[FORM_LANE_BITS - 1])
        note_setback(gang);
    plan->ahead = in->space <= PTX_SPACE_GLOBAL ? look_ahead(gang, in->site, origin) : 0;
    const int64_t below = bounds.first - offset, above = bounds.last - offset;
    plan->covers_idle = MAY_READ_IDLE_LANES && form->low >= below && form->high <= above;
    plan->is_common = plan->covers_idle && form_is_common(form);
    if (plan->shape != GANG_SHAPE_RUNS || !plan->covers_idle)
        sum_strides(&form->stride, 0, (LaneU32 *)plan->of_lane);
    return are_strides_aligned(form, in->size) &&
           (plan->covers_idle || are_running_lanes_inside(gang, plan, below, above));
}

/* ---- Scattered addresses ---- */

/* A column of addresses; or of indices, for base + index * scale. */
typedef enum { ADDRESSES_32, ADDRESSES_64, INDICES } AddressKind;

typedef struct {
    AddressKind kind;
    GangColumn column;
    uint64_t base;
    uint32_t scale;
} Addresses;

/* An index below this, times its scale, is less than FORM_MAX_REACH. */
static inline uint32_t index_limit(uint32_t scale) {
    return FORM_MAX_REACH >> (32 - __builtin_clz(scale | 1));
}

/* How far a vector of addresses are past `origin`. `*excess` is not 0 where that does not fit 32 bits. */
static ALWAYS_INLINE Vector offsets_from(Addresses addresses, const void *row, unsigned lane, uint64_t origin,
                                         Vector *excess) {
    if (addresses.kind == ADDRESSES_64)
        return vector_distances((const LaneU64 *)row + lane, origin, excess);
    const Vector values = VECTOR_AT((const LaneU32 *)row + lane);
    if (addresses.kind == ADDRESSES_32) {
        *excess = vector_splat(0);
        return values - (uint32_t)origin;
    }
    *excess = values & -index_limit(addresses.scale);
    return values * addresses.scale + (uint32_t)(addresses.base - origin);
}

static ALWAYS_INLINE uint64_t first_address_of(const CpuGang *gang, Addresses addresses) {
    const void *row = column_row(addresses.column, gang->first_thread / CPU_WARP_SIZE);
    uint64_t value = cpu_lane_value(row, gang->first_thread % CPU_WARP_SIZE, addresses.kind == ADDRESSES_64 ? 8 : 4);
    return addresses.kind == INDICES ? addresses.base + value * addresses.scale : value;
}

static ALWAYS_INLINE bool plan_scattered(CpuGang *gang, const GangStep *step, Addresses addresses) {
    const CpuInstruction *in = step->code;
    const uint64_t displacement = (uint64_t)in->displacement;
    const uint64_t first_address = first_address_of(gang, addresses) + displacement;
    note_setback(gang);
    Bounds bounds;
    if (!find_bounds(gang, in, first_address, &bounds) || bounds.last > INT32_MAX)
        return false;
    GangPlan *plan = gang_plan(gang, OPERAND(0));
    plan->shape = bounds.target.frame ? GANG_SHAPE_LOCAL_SCATTERED : GANG_SHAPE_SCATTERED;
    plan->is_common = false;
    set_origin(plan, &bounds, bounds.first);
    if (plan->origin & (in->size - 1U))
        return false;

    const uint64_t origin = plan->origin - displacement;
    const Vector limit = vector_splat((uint32_t)(bounds.last - bounds.first));
    const Vector first_offset = vector_splat((uint32_t)(first_address - plan->origin));
    const Vector zeros = vector_splat(0);
    Vector greatest = zeros, all_bits = zeros, all_excess = zeros;
    GangColumn results = own_column(&gang->rows, OPERAND(0));
    for (uint32_t warp = 0, count = gang->span_count; warp < count; warp++) {
        const void *row = column_take(&addresses.column);
        LaneU32 *offsets = column_take(&results);
        const CpuLanes lanes = gang->lanes.of[warp];
        EACH_VECTOR(lane) {
            Vector excess, offset = offsets_from(addresses, row, lane, origin, &excess);
            offset = vector_select(lanes >> lane, offset, first_offset);
            VECTOR_AT(offsets + lane) = offset;
            greatest = vector_greater(greatest, offset);
            all_bits |= offset;
            all_excess |= vector_select(lanes >> lane, excess, zeros);
        }
    }
    return !vector_exceeds(greatest, limit) && !vector_differs(all_excess | (all_bits & (in->size - 1U)), zeros);
}

/* ---- The steps ---- */

/* A warp with no plan checks each lane when it gets to the access, and may fault there. That is for a plain warp. */
static StepOutcome resolve_by_warp(CpuGang *gang, const GangStep *step) {
    gang_run_warps(gang, step);
    gang_plan(gang, OPERAND(0))->shape = GANG_SHAPE_BY_WARP;
    CPU_EACH_OF(warp, gang->active) {
        const CpuPlan *plan = gang_own_row(gang, OPERAND(0), warp);
        if (plan->shape == CPU_SHAPE_UNRESOLVED)
            return gang_refuse(gang, step);
    }
    return gang_next(gang, step);
}

static NEVER_INLINE StepOutcome resolve_scattered(CpuGang *gang, const GangStep *step) {
    const GangColumn column = gang_column(gang, OPERAND(1));
    bool is_planned = FORM(1)->is_wide
                          ? plan_scattered(gang, step, (Addresses){.kind = ADDRESSES_64, .column = column})
                          : plan_scattered(gang, step, (Addresses){.kind = ADDRESSES_32, .column = column});
    return is_planned ? gang_next(gang, step) : resolve_by_warp(gang, step);
}

static StepOutcome resolve(CpuGang *gang, const GangStep *step) {
    FormRange range;
    if (form_range(FORM(1), false, &range) && plan_linear(gang, step, FORM(1), (uint64_t)range.base))
        return gang_next(gang, step);
    return resolve_scattered(gang, step);
}

static NEVER_INLINE StepOutcome resolve_scattered_indices(CpuGang *gang, const GangStep *step) {
    const Addresses addresses = {INDICES, gang_column(gang, OPERAND(1)), FORM(2)->base, (uint32_t)FORM(3)->base};
    return plan_scattered(gang, step, addresses) ? gang_next(gang, step) : resolve_by_warp(gang, step);
}

/* Operands: the plan, an index, and a base and a scale that are uniform. */
static StepOutcome resolve_indexed(CpuGang *gang, const GangStep *step) {
    FormRange range;
    Form scaled;
    if (form_range(FORM(1), step->is_signed, &range) &&
        form_scale(&scaled, FORM(1), (uint64_t)range.base, (uint32_t)FORM(3)->base) &&
        plan_linear(gang, step, &scaled, FORM(2)->base + scaled.base))
        return gang_next(gang, step);
    return resolve_scattered_indices(gang, step);
}

const GangHandlers CPU_VARIANT(cpu_gang_plan_handlers) = {
    [GANG_RESOLVE] = resolve,
    [GANG_RESOLVE_INDEXED] = resolve_indexed,
    [GANG_RESOLVE_BY_WARP] = resolve_by_warp,
};
