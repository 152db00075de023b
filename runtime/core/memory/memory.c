/* minicu.h's memory: allocations, and copies and fills whose bounds are checked for every device alike. */
#include "runtime/core/context.h"
#include "runtime/core/memory/allocations.h"
#include "runtime/core/queues.h"

#include <inttypes.h>
#include <string.h>

MinicuStatus minicu_allocate(MinicuDevice *device, MinicuMemoryKind kind, uint64_t size, MinicuAddress *address) {
    Allocation *allocation = NULL;
    context_lock(device->context);
    MinicuStatus status = allocation_create(device, kind, size, &allocation);
    *address = status == MINICU_OK ? allocation->address : 0;
    return context_unlock(device->context, status);
}

MinicuStatus minicu_map_host_memory(MinicuDevice *device, void *memory, uint64_t size) {
    context_lock(device->context);
    return context_unlock(device->context, allocation_borrow(device, memory, size, false));
}

MinicuStatus minicu_map_constant_host_memory(MinicuDevice *device, const void *memory, uint64_t size) {
    context_lock(device->context);
    return context_unlock(device->context, allocation_borrow(device, (void *)memory, size, true));
}

static MinicuStatus refuse_address(MinicuContext *context, MinicuAddress address, const char *reason) {
    return context_fail(context, MINICU_ERROR_ARGUMENT, "0x%" PRIx64 " %s", address, reason);
}

static MinicuStatus free_at(MinicuContext *context, MinicuAddress address) {
    Allocation *allocation = allocation_at(context, address);
    if (!allocation || allocation->address != address)
        return refuse_address(context, address, "is not the start of an allocation");
    if (allocation->is_freed)
        return refuse_address(context, address, "has already been freed");
    if (allocation->variable)
        return refuse_address(context, address, "is a module's variable, which cannot be freed");
    return allocation_free(allocation);
}

MinicuStatus minicu_free(MinicuContext *context, MinicuAddress address) {
    context_lock(context);
    return context_unlock(context, free_at(context, address));
}

static const char *keep_string(MinicuContext *context, const char *string) {
    return map_intern(&context->arena, &context->strings, string, strlen(string));
}

static void update_place(MinicuContext *context, MinicuPlace *place, MinicuPlace update) {
    if (update.file)
        *place = (MinicuPlace){keep_string(context, update.file), update.line, update.column};
}

MinicuStatus minicu_label_allocation(MinicuContext *context, MinicuAddress address, const MinicuLabel *label) {
    context_lock(context);
    Allocation *allocation = allocation_at(context, address);
    if (!allocation)
        return context_unlock(context, refuse_address(context, address, "is in no allocation"));
    if (label->name)
        allocation->label.name = keep_string(context, label->name);
    if (label->element_size)
        allocation->label.element_size = label->element_size;
    update_place(context, &allocation->label.allocated_at, label->allocated_at);
    update_place(context, &allocation->label.freed_at, label->freed_at);
    return context_unlock(context, MINICU_OK);
}

bool minicu_find_allocation(MinicuContext *context, MinicuAddress address, MinicuAllocationInfo *info) {
    context_lock(context);
    const Allocation *found = allocation_at(context, address);
    if (found)
        *info = (MinicuAllocationInfo){.address = found->address,
                                       .size = found->size,
                                       .kind = found->kind,
                                       .device = found->device,
                                       .is_freed = found->is_freed,
                                       .is_variable = found->variable != NULL,
                                       .is_callers = found->is_borrowed,
                                       .label = found->label};
    context_unlock(context, MINICU_OK);
    return found != NULL;
}

/* ---- Copies and fills ---- */

/* What may stand on one side of a transfer. */
typedef enum Side { SIDE_EITHER, SIDE_HOST, SIDE_ALLOCATION } Side;

/* Finds the allocation of `span`, and checks that the whole transfer lies within it. */
static MinicuStatus resolve(MinicuDevice *device, const DeviceTransfer *transfer, DeviceSpan *span, Side side) {
    MinicuContext *context = device->context;
    if (transfer->rows == 1)
        span->pitch = transfer->size;
    uint64_t extent;
    if (span->pitch < transfer->size || __builtin_mul_overflow(transfer->rows - 1, span->pitch, &extent) ||
        __builtin_add_overflow(extent, transfer->size, &extent))
        return context_fail(context, MINICU_ERROR_ARGUMENT,
                            "a pitch of %" PRIu64 " does not fit rows of %" PRIu64 " bytes", span->pitch,
                            transfer->size);
    if (span->address == 0)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "cannot copy to or from a null pointer");

    Allocation *allocation = allocation_at(context, span->address);
    if (allocation && allocation->kind != MINICU_MEMORY_DEVICE && allocation->is_freed)
        allocation = NULL; // the host may have been given those addresses since
    if (!allocation)
        return side == SIDE_ALLOCATION ? refuse_address(context, span->address, "is in no allocation") : MINICU_OK;
    if (allocation->is_freed)
        return refuse_address(context, span->address, "is in memory that has been freed");
    if (side == SIDE_HOST && allocation->kind == MINICU_MEMORY_DEVICE)
        return refuse_address(context, span->address, "is device memory, where a host pointer is needed");
    if (allocation->device->info.kind != device->info.kind)
        return refuse_address(context, span->address, "is the memory of another kind of device");
    uint64_t offset = span->address - allocation->address;
    if (extent > allocation->size - offset)
        return context_fail(context, MINICU_ERROR_ARGUMENT,
                            "%" PRIu64 " bytes from offset %" PRIu64 " pass the end of an allocation of %" PRIu64
                            " bytes",
                            extent, offset, allocation->size);
    span->allocation = allocation;
    return MINICU_OK;
}

static Operation transfer_operation(OperationKind kind, MinicuDevice *device, const MinicuStream *stream,
                                    const DeviceTransfer *transfer) {
    Operation operation = queue_operation(kind, device, stream);
    operation.transfer = transfer;
    return operation;
}

static MinicuStatus copy_between(MinicuDevice *device, const MinicuCopy *copy, Side to, Side from) {
    if (copy->size == 0)
        return MINICU_OK;
    // A GPU's copy would block behind an endless kernel, where no timeout could end it.
    MinicuStatus status = copy->is_async ? MINICU_OK : queue_keep_timeout(device, NULL);
    if (status != MINICU_OK)
        return status;
    DeviceTransfer transfer = {.to = {.address = copy->to, .pitch = copy->to_pitch},
                               .from = {.address = copy->from, .pitch = copy->from_pitch},
                               .size = copy->size,
                               .rows = copy->rows ? copy->rows : 1,
                               .is_async = copy->is_async,
                               .stream = queue_device_stream(copy->stream)};
    context_lock(device->context);
    status = resolve(device, &transfer, &transfer.to, to);
    if (status == MINICU_OK)
        status = resolve(device, &transfer, &transfer.from, from);
    if (status == MINICU_OK) {
        Operation operation = transfer_operation(OPERATION_COPY, device, copy->stream, &transfer);
        announce_begin(&operation);
        status = device->ops->copy(device, &transfer);
        announce_end(&operation);
    }
    if (status == MINICU_OK && transfer.to.allocation)
        transfer.to.allocation->is_touched_by_host = true;
    return context_unlock(device->context, status);
}

MinicuStatus minicu_copy(MinicuDevice *device, const MinicuCopy *copy) {
    return copy_between(device, copy, SIDE_EITHER, SIDE_EITHER);
}

MinicuStatus minicu_write(MinicuDevice *device, MinicuAddress to, const void *from, uint64_t size) {
    MinicuCopy copy = {.to = to, .from = (uintptr_t)from, .size = size};
    return copy_between(device, &copy, SIDE_ALLOCATION, SIDE_HOST);
}

MinicuStatus minicu_read(MinicuDevice *device, void *to, MinicuAddress from, uint64_t size) {
    MinicuCopy copy = {.to = (uintptr_t)to, .from = from, .size = size};
    return copy_between(device, &copy, SIDE_HOST, SIDE_ALLOCATION);
}

MinicuStatus minicu_fill(MinicuDevice *device, const MinicuFill *fill) {
    if (fill->size == 0)
        return MINICU_OK;
    DeviceTransfer transfer = {.to = {.address = fill->to, .pitch = fill->pitch},
                               .size = fill->size,
                               .rows = fill->rows ? fill->rows : 1,
                               .is_async = true,
                               .stream = queue_device_stream(fill->stream)};
    context_lock(device->context);
    MinicuStatus status = resolve(device, &transfer, &transfer.to, SIDE_ALLOCATION);
    if (status == MINICU_OK) {
        Operation operation = transfer_operation(OPERATION_FILL, device, fill->stream, &transfer);
        announce_begin(&operation);
        status = device->ops->fill(device, &transfer, fill->value);
        announce_end(&operation);
    }
    if (status == MINICU_OK)
        transfer.to.allocation->is_touched_by_host = true;
    return context_unlock(device->context, status);
}

MinicuStatus minicu_prefetch(MinicuDevice *device, MinicuAddress address, uint64_t size, bool to_host,
                             MinicuStream *stream) {
    DeviceTransfer transfer = {.to = {.address = address}, .size = size, .rows = 1};
    context_lock(device->context);
    MinicuStatus status = resolve(device, &transfer, &transfer.to, SIDE_ALLOCATION);
    if (status == MINICU_OK && transfer.to.allocation->kind != MINICU_MEMORY_MANAGED)
        status = refuse_address(device->context, address, "is not managed memory");
    if (status == MINICU_OK && size > 0 && device->ops->prefetch)
        status = device->ops->prefetch(device, address, size, to_host, queue_device_stream(stream));
    if (status == MINICU_OK && size > 0) {
        Operation operation = transfer_operation(OPERATION_PREFETCH, device, stream, &transfer);
        operation.is_to_host = to_host;
        announce(operation);
    }
    return context_unlock(device->context, status);
}

/* ---- Memory that begins and ends in a stream ---- */

static void announce_lifetime(OperationKind kind, MinicuDevice *device, MinicuAddress address, MinicuStream *stream) {
    context_lock(device->context);
    Allocation *allocation = allocation_live_at(device->context, address);
    if (allocation) {
        DeviceTransfer all = {.to = {allocation, allocation->address}, .size = allocation->size, .rows = 1};
        announce(transfer_operation(kind, device, stream, &all));
    }
    context_unlock(device->context, MINICU_OK);
}

MinicuStatus minicu_stream_allocate(MinicuDevice *device, MinicuStream *stream, uint64_t size, MinicuAddress *address) {
    MinicuStatus status = minicu_allocate(device, MINICU_MEMORY_DEVICE, size, address);
    if (status == MINICU_OK)
        announce_lifetime(OPERATION_ALLOCATE, device, *address, stream);
    return status;
}

MinicuStatus minicu_stream_free(MinicuDevice *device, MinicuStream *stream, MinicuAddress address) {
    MinicuStatus status = device->ops->queue ? minicu_device_wait(device) : MINICU_OK;
    if (status != MINICU_OK)
        return status;
    announce_lifetime(OPERATION_FREE, device, address, stream);
    return minicu_free(device->context, address);
}
