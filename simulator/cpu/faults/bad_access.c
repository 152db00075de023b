/* Says what is wrong with an address, in the source's terms. */
#include "simulator/cpu/execute/access.h"

#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/heap/heap.h"

#include <inttypes.h>

/* An address this near 0 came from a null pointer, and one this near a host pointer from that. */
#define NEAR (UINT64_C(1) << 32)

enum { NULL_PAGE = 1 << 16 }; /* no host puts anything below this */

/* A finding in the making. */
typedef struct {
    const CpuLaunch *launch;
    const CpuBadAccess *access;
    const char *verb;
    MinicuFinding *finding;
    Text message;
} Wording;

const char *cpu_wrapped_index_help(Arena *arena, int64_t index) {
    enum { SMALL = 1 << 20 };
    if (index > UINT32_MAX || index <= UINT32_MAX - SMALL)
        return NULL;
    return arena_printf(arena, "the index is %d as an unsigned number, and threadIdx and blockIdx are unsigned",
                        (int32_t)index);
}

static void add_note(Wording *w, MinicuPlace place, const char *message) {
    if (!place.file)
        return;
    w->finding->related = arena_copy(w->message.arena, &(MinicuNote){place, message}, sizeof(MinicuNote));
    w->finding->related_count = 1;
}

static void add_element(Wording *w, const CpuRegion *region, int64_t offset) {
    text_printf(&w->message, " %s ", w->verb);
    cpu_describe_element(&w->message, &w->launch->event, region, offset, w->access->size);
}

static void word_overrun(Wording *w, const CpuRegion *region, int64_t offset) {
    bool is_dynamic = region == &w->launch->shared[CPU_DYNAMIC_SLOT];
    add_element(w, region, offset);
    if (offset < 0) {
        text_add(&w->message, ", which is before its start");
    } else if (is_dynamic && region->size == 0) {
        text_add(&w->message, ", but the launch gave no dynamic shared memory");
    } else {
        if ((uint64_t)offset < region->size)
            text_printf(&w->message, " as the start of %u bytes", w->access->size);
        text_add(&w->message, ", but ");
        cpu_describe_extent(&w->message, &w->launch->event, region, w->access->size);
    }
    if (is_dynamic && offset >= 0)
        w->finding->help = "the launch sets the size of an extern __shared__ array, in bytes: "
                           "<<<grid, block, bytes>>> or --shared";
    w->finding->missed_dynamic_shared = is_dynamic;
    w->finding->missed_allocation = region->allocation && !cpu_is_heap_address(region->start) ? region->start : 0;
    w->finding->missed_offset = offset;
}

static void word_misaligned(Wording *w, const CpuTarget *target) {
    text_printf(&w->message, " %s %u bytes at byte %" PRId64 " of ", w->verb, w->access->size, target->offset);
    cpu_describe_region(&w->message, &w->launch->event, target->region);
    text_printf(&w->message, ", whose address is not a multiple of %u", w->access->size);
    w->finding->help = "a pointer that is cast to a wider type, such as float4, must be aligned to that type's size";
}

static void word_forbidden(Wording *w, const CpuTarget *target) {
    add_element(w, target->region, target->offset);
    text_add(&w->message, target->region->space == PTX_SPACE_LOCAL   ? ", but atomics do not work on local memory"
                          : target->region->space == PTX_SPACE_CONST ? ", but constant memory is read-only"
                                                                     : ", but a kernel's parameters are read-only");
}

/* ---- Addresses that are in no allocation that the kernel may use ---- */

static uint64_t distance_from(const Allocation *allocation, uint64_t address) {
    if (!allocation)
        return UINT64_MAX;
    if (address < allocation->address)
        return allocation->address - address;
    return address - allocation->address < allocation->size ? 0 : address - allocation->address - allocation->size;
}

/* `a[threadIdx.x - 1]` lands 2^32 elements on, nearer to some other buffer. Returns the size of those elements. */
static uint64_t unwrap_index(const MinicuContext *context, uint64_t address, const Allocation **allocation) {
    enum { LARGEST_ELEMENT = 64 };
    uint64_t best = distance_from(*allocation, address), found = 0;
    for (uint64_t size = 1; size <= LARGEST_ELEMENT; size++) {
        uint64_t unwrapped = address - (size << 32);
        const Allocation *other = allocation_nearest(context, unwrapped);
        uint64_t distance = distance_from(other, unwrapped);
        if (distance < best && distance < size << 20) {
            best = distance;
            found = size;
            *allocation = other;
        }
    }
    return found;
}

static void word_allocation(Wording *w, const Allocation *allocation, uint64_t address) {
    CpuRegion region = {.space = PTX_SPACE_GLOBAL,
                        .size = allocation->size,
                        .start = allocation->address,
                        .allocation = (Allocation *)allocation};
    int64_t offset = (int64_t)(address - allocation->address);
    if (allocation->is_freed) {
        add_element(w, &region, offset);
        text_add(&w->message, ", which has been freed");
        add_note(w, allocation->label.freed_at, "it was freed here");
        return;
    }
    if (cpu_may_reach(w->launch->device, allocation)) {
        word_overrun(w, &region, offset);
    } else {
        add_element(w, &region, offset);
        text_printf(&w->message, ", which is in the memory of device %d, but the kernel runs on device %d",
                    allocation->device->info.index, w->launch->device->base.info.index);
        w->finding->help = "copy the data to this device, or call cudaDeviceEnablePeerAccess()";
    }
    add_note(w, allocation->label.allocated_at, "it was allocated here");
}

/* For a null or a host pointer. `parameter` is the one that it came from, or NULL. */
static void word_pointer(Wording *w, const MinicuParameter *parameter, uint64_t value, uint64_t address) {
    bool is_host = value >= NULL_PAGE;
    const char *what = is_host ? "a host pointer" : value ? "not a valid pointer" : "a null pointer";
    int64_t size = parameter && parameter->type ? (int64_t)parameter->type->element->size : 0;
    if (size)
        text_printf(&w->message, " %s %s[%" PRId64 "], but %s is %s", w->verb, parameter->name,
                    (int64_t)(address - value) / size, parameter->name, what);
    else
        text_printf(&w->message, " %s address 0x%" PRIx64 ", through %s", w->verb, address, what);
    if (is_host)
        w->finding->help = "a kernel can use only memory from cudaMalloc(), cudaMallocManaged() or cudaHostAlloc()";
    else if (value == 0 && w->launch->heap_was_full)
        w->finding->help = "a 'malloc' or 'new' in this launch found the heap full, and gave a null pointer; "
                           "cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) makes it larger";
}

static bool is_in(const CpuRange *range, uint64_t address) {
    return address - range->start < range->size;
}

static void word_global(Wording *w, uint64_t address) {
    const MinicuContext *context = w->launch->event.context;
    const CpuSpace *space = &w->launch->machine->space;
    const Allocation *nearest = allocation_nearest(context, address);
    uint64_t value = 0;
    const MinicuParameter *parameter = cpu_nearest_parameter(&w->launch->event, address, &value);
    bool is_from_parameter = parameter && cpu_distance(value, address) < NEAR && !allocation_at(context, value) &&
                             cpu_distance(value, address) < distance_from(nearest, address);
    bool is_reserved = is_in(&space->global, address) || is_in(&space->constant, address);
    bool is_near_null = cpu_distance(address, 0) < NEAR && !is_reserved; // an emulator may reserve low addresses

    uint64_t wrapped_size;
    if (is_near_null && !(is_from_parameter && value && parameter->type)) {
        word_pointer(w, is_from_parameter && value == 0 ? parameter : NULL, 0, address);
    } else if (is_from_parameter && !is_reserved) {
        word_pointer(w, parameter, value, address);
    } else if ((wrapped_size = unwrap_index(context, address, &nearest)) != 0) {
        word_allocation(w, nearest, address);
        w->finding->help =
            cpu_wrapped_index_help(w->message.arena, (int64_t)((address - nearest->address) / wrapped_size));
        w->finding->missed_offset -= (int64_t)(wrapped_size << 32);
    } else if (nearest && (is_reserved || distance_from(nearest, address) <= nearest->size)) {
        word_allocation(w, nearest, address);
    } else {
        text_printf(&w->message, " %s address 0x%" PRIx64 ", which is not in device memory", w->verb, address);
        w->finding->help = "the pointer may be the host's, or may never have been set, or its index is far too large";
    }
}

static bool has_null_parameter(const Wording *w) {
    uint64_t value;
    const MinicuParameter *nearest = cpu_nearest_parameter(&w->launch->event, 0, &value);
    return nearest && nearest->type && value == 0;
}

/* The address of a shared or local variable within its own space is a small number, and so looks much like null. */
static bool word_missing_cvta(Wording *w, const CpuWarp *warp) {
    static const PtxSpace spaces[] = {PTX_SPACE_SHARED, PTX_SPACE_LOCAL};
    const CpuBadAccess *access = w->access;
    if (access->address >= CPU_WINDOW_SIZE || access->space > PTX_SPACE_GLOBAL || has_null_parameter(w))
        return false;
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        CpuTarget target = cpu_locate(warp, spaces[i], access->address, NULL);
        if (!cpu_target_holds(&target, 1))
            continue;
        const char *space = ptx_space_name(spaces[i]);
        add_element(w, target.region, target.offset);
        text_printf(&w->message, " by its address in .%s space, but the access is %s: a cvta.%s is missing", space,
                    access->space == PTX_SPACE_GLOBAL ? "to .global" : "generic", space);
        w->finding->help = arena_printf(
            w->message.arena, "convert the address with cvta.%s and use a generic access, or use ld.%s and st.%s",
            space, space, space);
        return true;
    }
    return false;
}

static void word_unlocated(Wording *w) {
    const CpuBadAccess *access = w->access;
    PtxSpace space = cpu_space_of(access->space, access->address);
    const Allocation *heap_block = cpu_heap_block_near(w->launch->device->heap, access->address);
    if (space == PTX_SPACE_GLOBAL && heap_block)
        word_allocation(w, heap_block, access->address);
    else if (space == PTX_SPACE_GLOBAL)
        word_global(w, access->address);
    else if (space == PTX_SPACE_CONST)
        word_global(w, w->launch->machine->space.constant.start + (uint64_t)(int32_t)access->address);
    else
        text_printf(&w->message, " %s address 0x%" PRIx32 " of %s memory, which is far from any variable%s", w->verb,
                    (uint32_t)access->address, ptx_space_name(space),
                    space == PTX_SPACE_LOCAL ? " of a function that has not returned" : "");
}

void cpu_fault_access(CpuWarp *warp, const CpuBadAccess *access) {
    CpuTarget target = cpu_locate(warp, access->space, access->address, cpu_recent(warp, access->site, access->kind));
    bool is_within = cpu_target_holds(&target, access->size);
    bool is_misaligned = cpu_target_holds(&target, 1) && access->address % access->size != 0;
    const char *verb = access->kind == CPU_STORE ? "writes" : access->kind == CPU_ATOMIC ? "updates" : "reads";
    Wording w = {.launch = warp->launch, .access = access, .verb = verb};
    w.finding = cpu_fault(warp, access->site, access->lanes,
                          is_misaligned ? MINICU_FINDING_MISALIGNED : MINICU_FINDING_OUT_OF_BOUNDS, &w.message);
    if (!w.finding)
        return;
    if (is_misaligned)
        word_misaligned(&w, &target);
    else if (is_within)
        word_forbidden(&w, &target);
    else if (target.region)
        word_overrun(&w, target.region, target.offset);
    else if (!word_missing_cvta(&w, warp))
        word_unlocated(&w);
    w.finding->message = text_string(&w.message);
}
