/* The table of allocations: all that a kernel may reach, and what was freed of late, sorted by address. */
#include "runtime/core/allocations.h"

#include "runtime/core/context.h"
#include "support/quantity.h"

#include <string.h>

/* The CPU device does not reuse the addresses of an allocation that is remembered, and must not run out of them. */
static const uint64_t MAX_FREED_BYTES = (uint64_t)8 << 30;

/* How many allocations start at or below `address`. */
static size_t count_up_to(const AllocationTable *table, MinicuAddress address) {
    size_t low = 0, high = table->sorted.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->sorted.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Allocation *allocation_at(const MinicuContext *context, MinicuAddress address) {
    size_t count = count_up_to(&context->allocations, address);
    Allocation *below = count ? context->allocations.sorted.items[count - 1] : NULL;
    return below && address - below->address < below->size ? below : NULL;
}

Allocation *allocation_live_at(const MinicuContext *context, MinicuAddress address) {
    Allocation *allocation = allocation_at(context, address);
    return allocation && !allocation->is_freed ? allocation : NULL;
}

Allocation *allocation_nearest(const MinicuContext *context, MinicuAddress address) {
    const AllocationTable *table = &context->allocations;
    size_t count = count_up_to(table, address);
    Allocation *below = count ? table->sorted.items[count - 1] : NULL;
    Allocation *above = count < table->sorted.count ? table->sorted.items[count] : NULL;
    if (!below || !above)
        return below ? below : above;
    MinicuAddress end = below->address + below->size;
    return address < end || address - end <= above->address - address ? below : above;
}

/* The position of the last allocation that overlaps the range, or SIZE_MAX. */
static size_t last_overlapping(const AllocationTable *table, MinicuAddress address, uint64_t size) {
    size_t count = count_up_to(table, address + size - 1);
    const Allocation *last = count ? table->sorted.items[count - 1] : NULL;
    return last && last->address + last->size > address ? count - 1 : SIZE_MAX;
}

static void unlist(AllocationTable *table, const Allocation *allocation) {
    size_t count = count_up_to(table, allocation->address);
    if (count == 0 || table->sorted.items[count - 1] != allocation)
        return; // a later allocation has taken its place
    Allocation **slot = &table->sorted.items[count - 1];
    memmove(slot, slot + 1, (table->sorted.count - count) * sizeof *slot);
    table->sorted.count--;
}

static void forget(MinicuContext *context, Allocation *allocation) {
    unlist(&context->allocations, allocation);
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
    for (size_t stale; (stale = last_overlapping(table, allocation->address, allocation->size)) != SIZE_MAX;)
        unlist(table, table->sorted.items[stale]);
    size_t position = count_up_to(table, allocation->address);
    VEC_PUSH(&context->arena, &table->sorted, allocation);
    Allocation **slot = &table->sorted.items[position];
    memmove(slot + 1, slot, (table->sorted.count - 1 - position) * sizeof *slot);
    *slot = allocation;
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

static bool overlaps_live_allocation(const AllocationTable *table, MinicuAddress address, uint64_t size) {
    for (size_t i = count_up_to(table, address + size - 1); i-- > 0;) {
        const Allocation *other = table->sorted.items[i];
        if (other->address + other->size <= address)
            break;
        if (!other->is_freed)
            return true;
    }
    return false;
}

MinicuStatus allocation_borrow(MinicuDevice *device, void *memory, uint64_t size) {
    MinicuContext *context = device->context;
    MinicuAddress address = (uintptr_t)memory;
    if (!memory || size == 0 || size > UINT64_MAX - address)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "there is no memory to map");
    if (overlaps_live_allocation(&context->allocations, address, size))
        return context_fail(context, MINICU_ERROR_ARGUMENT, "part of that memory is already allocated or mapped");
    Allocation *allocation = make(device, MINICU_MEMORY_MAPPED, size);
    allocation->address = address;
    allocation->host = memory;
    allocation->is_borrowed = true;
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
    Arena scratch = {0};
    const AllocationTable *table = &device->context->allocations;
    size_t count = table->sorted.count;
    Allocation **all = arena_copy(&scratch, table->sorted.items, count * sizeof *all); // freeing changes the table
    while (count-- > 0)
        if (all[count]->device == device && !all[count]->is_freed)
            allocation_free(all[count]);
    arena_release(&scratch);
}
