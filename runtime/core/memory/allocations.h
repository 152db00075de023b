/* The table of allocations, as core's own files use it. The caller holds the context's lock. */
#ifndef MINICU_RUNTIME_CORE_MEMORY_ALLOCATIONS_H
#define MINICU_RUNTIME_CORE_MEMORY_ALLOCATIONS_H

#include "runtime/core/device.h"

/* Lists memory that the device's `allocate` had no part in: a variable that a GPU's driver placed. */
Allocation *allocation_adopt(MinicuDevice *device, MinicuMemoryKind kind, MinicuAddress address, uint64_t size);

/* Lists the caller's own memory as mapped. */
MinicuStatus allocation_borrow(MinicuDevice *device, void *memory, uint64_t size, bool is_read_only);

/* The allocation that holds `address`, unless it has been freed. */
Allocation *allocation_live_at(const MinicuContext *context, MinicuAddress address);

#endif
