/* The memory that a graph's nodes allocate and free. Its address is fixed when the node is made, since other nodes are
 * given it. So it is really allocated then, and is kept while it is live or a node names it. */
#include "toolkit/cudart/memory/pools.h"

static cudaMemPool_t pool_of(Call *call, Device *device) {
    cudaMemPool_t pool = pools_own(call, device, &device->graph_pool);
    pool->release_threshold = UINT64_MAX; // only cudaDeviceGraphMemTrim gives anything back
    return pool;
}

bool graph_memory_reserve(Call *call, struct cudaMemAllocNodeParams *allocation) {
    Device *device = pools_device(call, &allocation->poolProps);
    if (!device || !call_require(call, allocation->bytesize > 0))
        return false;
    cudaMemPool_t pool = pool_of(call, device);
    pools_grant(call, pool, allocation->accessDescs, allocation->accessDescCount);
    if (call->error != cudaSuccess)
        return false;
    allocation->accessDescs = arena_copy(&call->runtime->arena, allocation->accessDescs,
                                         allocation->accessDescCount * sizeof *allocation->accessDescs);

    call->device = device;
    allocation->dptr = memory_allocate(call, MINICU_MEMORY_DEVICE, allocation->bytesize);
    if (allocation->dptr)
        pools_lend(call, pool, address_of(allocation->dptr), allocation->bytesize)->nodes = 1;
    return allocation->dptr != NULL;
}

bool graph_memory_hold(Call *call, const void *pointer) {
    Loan *loan = pools_find(call->runtime, pointer);
    if (!loan || loan->pool != loan->pool->handle.device->graph_pool)
        return call_refuse(call, cudaErrorInvalidValue, "a graph can free only what a graph allocates");
    loan->nodes++;
    return true;
}

void graph_memory_let_go(Call *call, const void *pointer) {
    Loan *loan = pools_find(call->runtime, pointer);
    if (!loan || --loan->nodes > 0 || loan->is_live)
        return;
    const Device *device = loan->pool->handle.device;
    pools_forget(call->runtime, loan);
    if (device->info->kind == MINICU_DEVICE_GPU) // where a launch may still be using it
        call_check(call, minicu_device_wait(device->core));
    minicu_free(call->runtime->context, address_of(pointer));
}

bool graph_memory_is_live(Runtime *runtime, const void *pointer) {
    const Loan *loan = pools_find(runtime, pointer);
    return loan && loan->is_live;
}

void graph_memory_begin(Call *call, const void *pointer) {
    Loan *loan = pools_find(call->runtime, pointer);
    if (call_require(call, loan))
        pools_set_live(loan, true);
}

void graph_memory_end(Call *call, const void *pointer) {
    if (graph_memory_is_live(call->runtime, pointer))
        pools_set_live(pools_find(call->runtime, pointer), false);
    else
        call_mistake(call, cudaErrorInvalidValue, pointer,
                     "%s is given a graph's memory that no launch has allocated, or that is already freed",
                     call->function);
}

/* ---- The API ---- */

static cudaMemPool_t begin_with_device(Call *call, const char *function, int ordinal) {
    Device *device = call_begin(call, function) ? call_device(call, ordinal) : NULL;
    return device ? pool_of(call, device) : NULL;
}

/* What graphs use is counted in the pool's whole steps, as what they reserve is. */
static enum cudaMemPoolAttr as_pool_attribute(enum cudaGraphMemAttributeType attribute) {
    bool is_high = attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
    return is_high ? cudaMemPoolAttrReservedMemHigh : cudaMemPoolAttrReservedMemCurrent;
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute, void *value) {
    Call call;
    cudaMemPool_t pool = begin_with_device(&call, __func__, device);
    if (pool && call_require(&call, value && (unsigned)attribute <= cudaGraphMemAttrReservedMemHigh))
        pools_get(&call, pool, as_pool_attribute(attribute), value);
    return call_end(&call);
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute, void *value) {
    Call call;
    cudaMemPool_t pool = begin_with_device(&call, __func__, device);
    if (pool && call_require(&call, value && (unsigned)attribute <= cudaGraphMemAttrReservedMemHigh))
        pools_set(&call, pool, as_pool_attribute(attribute), value);
    return call_end(&call);
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    Call call;
    cudaMemPool_t pool = begin_with_device(&call, __func__, device);
    if (pool)
        pools_trim(pool, 0);
    return call_end(&call);
}
