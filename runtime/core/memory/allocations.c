/* The table of allocations: all that a kernel may reach, and what was freed of late, sorted by address. */
#include "runtime/core/memory/allocations.h"

#include "runtime/core/context.h"
#include "runtime/core/memory/tree.h"
#include "runtime/gpu/gpu.h"
#include "support/quantity.h"

/* The CPU device does not reuse the addresses of an allocation that is remembered, and must not run out of them. */
static const uint64_t MAX_FREED_BYTES = (uint64_t)8 << 30;

Allocation *allocation_at(const MinicuContext *context, MinicuAddress address) {
    Allocation *below = tree_last_up_to(context->allocations.tree, address);
    return below && address - below->address < below->size ? below : NULL;
}

Allocation *allocation_live_at(const MinicuContext *context, MinicuAddress address) {
    Allocation *allocation = allocation_at(context, address);
    return allocation && !allocation->is_freed ? allocation : NULL;
}

Allocation *allocation_nearest(const MinicuContext *context, MinicuAddress address) {
    Allocation *below = tree_last_up_to(context->allocations.tree, address);
    Allocation *above = tree_first_above(context->allocations.tree, address);
    if (!below || !above)
        return below ? below : above;
    MinicuAddress end = below->address + below->size;
    return address < end || address - end <= above->address - address ? below : above;
}

/* The last allocation that overlaps the addresses from `start` to before `end`, or NULL. */
static Allocation *last_overlapping(const AllocationTable *table, MinicuAddress start, MinicuAddress end) {
    Allocation *last = end > start ? tree_last_up_to(table->tree, end - 1) : NULL;
    return last && last->address + last->size > start ? last : NULL;
}

static void forget(MinicuContext *context, Allocation *allocation) {
    tree_remove(&context->allocations.tree, allocation);
    if (allocation->texture_count == 0) // else a texture still points at it
        VEC_PUSH(&context->arena, &context->allocations.spare, allocation);
}

static void forget_oldest_freed(MinicuContext *context) {
    AllocationTable *table = &context->allocations;
    Allocation *oldest = table->freed[table->oldest_freed];
    table->oldest_freed = (table->oldest_freed + 1) % MAX_FREED_REMEMBERED;
    table->freed_count--;
    table->freed_bytes -= oldest->size;
    forget(context, oldest);
}

static void list(MinicuContext *context, Allocation *allocation) {
    AllocationTable *table = &context->allocations;
    MinicuAddress start = allocation->address;
    for (const Allocation *stale; (stale = last_overlapping(table, start, start + allocation->size));)
        tree_remove(&table->tree, stale);
    if (allocation->size > 0) // or it holds no address, and may start where another does
        tree_insert(&table->tree, allocation);
}

static Allocation *make(MinicuDevice *device, MinicuMemoryKind kind, uint64_t size) {
    MinicuContext *context = device->context;
    AllocationTable *table = &context->allocations;
    Allocation *allocation = table->spare.count ? table->spare.items[--table->spare.count]
                                                : arena_alloc(&context->arena, sizeof *allocation);
    *allocation = (Allocation){.device = device, .kind = kind, .size = size};
    return allocation;
}

static bool counts_against_limit(const Allocation *allocation) {
    return allocation->device->info.kind == MINICU_DEVICE_CPU && !allocation->is_borrowed && !allocation->is_adopted;
}

static MinicuStatus allocate_and_list(Allocation *allocation) {
    MinicuDevice *device = allocation->device;
    MinicuContext *context = device->context;
    MinicuStatus status = device->ops->allocate(device, allocation);
    // Under `ulimit -v`, the CPU device has few addresses, and those of freed allocations may be needed again.
    if (status == MINICU_ERROR_OUT_OF_MEMORY && device->info.kind == MINICU_DEVICE_CPU) {
        while (context->allocations.freed_count > 0)
            forget_oldest_freed(context);
        status = device->ops->allocate(device, allocation);
    }
    if (status != MINICU_OK) {
        forget(context, allocation);
        return status;
    }
    if (counts_against_limit(allocation))
        context->allocations.cpu_bytes += allocation->size;
    list(context, allocation);
    return MINICU_OK;
}

uint64_t context_memory_left(const MinicuContext *context) {
    uint64_t limit = context->options.max_memory, used = context->allocations.cpu_bytes;
    return used < limit ? limit - used : 0;
}

MinicuStatus allocation_create(MinicuDevice *device, MinicuMemoryKind kind, uint64_t size, Allocation **allocation) {
    MinicuContext *context = device->context;
    if (size == 0)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "cannot allocate 0 bytes");
    if (device->info.kind == MINICU_DEVICE_CPU && size > context_memory_left(context))
        return context_fail(context, MINICU_ERROR_OUT_OF_MEMORY,
                            "out of memory: cannot allocate %s, as the CPU device's limit is %s, with %s in use; "
                            "--max-memory or MINICU_MAX_MEMORY sets the limit",
                            quantity_spell_size(size).text, quantity_spell_size(context->options.max_memory).text,
                            quantity_spell_size(context->allocations.cpu_bytes).text);
    *allocation = make(device, kind, size);
    return allocate_and_list(*allocation);
}

Allocation *allocation_adopt(MinicuDevice *device, MinicuMemoryKind kind, MinicuAddress address, uint64_t size) {
    Allocation *allocation = make(device, kind, size);
    allocation->address = address;
    allocation->is_adopted = true;
    list(device->context, allocation);
    return allocation;
}

static const Allocation *live_overlapping(const AllocationTable *table, MinicuAddress start, MinicuAddress end) {
    const Allocation *other = last_overlapping(table, start, end);
    while (other && other->is_freed)
        other = last_overlapping(table, start, other->address);
    return other;
}

MinicuStatus allocation_borrow(MinicuDevice *device, void *memory, uint64_t size, bool is_read_only) {
    MinicuContext *context = device->context;
    MinicuAddress address = (uintptr_t)memory;
    if (!memory || size == 0 || size > UINT64_MAX - address)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "there is no memory to map");
    const Allocation *other = live_overlapping(&context->allocations, address, address + size);
    if (other) {
        context_fail(context, MINICU_ERROR_ARGUMENT, "part of that memory is already allocated or mapped");
        context_set_driver_error(context, other->is_borrowed ? CU_ALREADY_REGISTERED : 0);
        return MINICU_ERROR_ARGUMENT;
    }
    Allocation *allocation = make(device, MINICU_MEMORY_MAPPED, size);
    allocation->address = address;
    allocation->host = memory;
    allocation->is_borrowed = true;
    allocation->is_read_only = is_read_only;
    return allocate_and_list(allocation);
}

static void remember_freed(MinicuContext *context, Allocation *allocation) {
    AllocationTable *table = &context->allocations;
    if (!table->freed)
        table->freed = arena_alloc_array(&context->arena, MAX_FREED_REMEMBERED, sizeof *table->freed);
    while (table->freed_count == MAX_FREED_REMEMBERED || table->freed_bytes > MAX_FREED_BYTES)
        forget_oldest_freed(context);
    table->freed[(table->oldest_freed + table->freed_count++) % MAX_FREED_REMEMBERED] = allocation;
    table->freed_bytes += allocation->size;
}

MinicuStatus allocation_free(Allocation *allocation) {
    MinicuDevice *device = allocation->device;
    MinicuContext *context = device->context;
    MinicuStatus status = allocation->is_adopted ? MINICU_OK : device->ops->release(device, allocation);
    allocation->is_freed = true;
    allocation->host = NULL;
    // Only the CPU device keeps its addresses reserved. Any other range may soon be the host's again.
    if (counts_against_limit(allocation)) {
        context->allocations.cpu_bytes -= allocation->size;
        remember_freed(context, allocation);
    } else {
        forget(context, allocation);
    }
    return status;
}

void allocations_release(MinicuDevice *device) {
    const AllocationTable *table = &device->context->allocations;
    MinicuAddress reached = 0;
    for (Allocation *next; (next = tree_first_above(table->tree, reached));) {
        reached = next->address;
        if (next->device == device && !next->is_freed)
            allocation_free(next);
    }
}
