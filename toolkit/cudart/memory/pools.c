/* Memory pools. CUDA's keep freed memory, to give it out again with no call of the system. Here each allocation is a
 * new one, so that a stale pointer is caught, and a pool only keeps the accounts that CUDA's would. */
#include "toolkit/cudart/memory/pools.h"

#include <search.h>
#include <stdlib.h>

enum { POOL_STEP = 32 << 20 }; // by which a pool grows on an H100

/* ---- Accounts ---- */

static int compare_loans(const void *left, const void *right) {
    MinicuAddress a = ((const Loan *)left)->address;
    MinicuAddress b = ((const Loan *)right)->address;
    return (a > b) - (a < b);
}

Loan *pools_find(Runtime *runtime, const void *pointer) {
    Loan **found = tfind(&(Loan){.address = address_of(pointer)}, &runtime->loans, compare_loans);
    if (!found)
        return NULL;
    Loan *loan = *found;
    const Handle *pool = &loan->pool->handle;
    if (pool->resets == pool->device->resets)
        return loan;
    pools_forget(runtime, loan); // its address may be another allocation's by now
    return NULL;
}

Loan *pools_lend(Call *call, cudaMemPool_t pool, MinicuAddress address, uint64_t size) {
    pools_find(call->runtime, pointer_to(address)); // to drop a stale one
    Loan *loan = malloc(sizeof *loan);
    if (loan)
        *loan = (Loan){.address = address, .size = size, .pool = pool};
    if (!loan || !tsearch(loan, &call->runtime->loans, compare_loans))
        ending_stop(call->runtime, EXIT_ENVIRONMENT, "the host is out of memory");
    return loan;
}

void pools_forget(Runtime *runtime, Loan *loan) {
    tdelete(loan, &runtime->loans, compare_loans);
    free(loan);
}

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

void pools_set_live(Loan *loan, bool is_live) {
    cudaMemPool_t pool = loan->pool;
    if (loan->is_live)
        pool->used -= loan->size;
    if (is_live)
        pool->used += loan->size;
    loan->is_live = is_live;
    pool->most_used = larger(pool->most_used, pool->used);
    pool->reserved = larger(pool->reserved, align_up(pool->used, POOL_STEP));
    pool->most_reserved = larger(pool->most_reserved, pool->reserved);
}

void pools_trim(cudaMemPool_t pool, uint64_t bytes_to_keep) {
    if (bytes_to_keep < pool->reserved)
        pool->reserved = align_up(larger(pool->used, bytes_to_keep), POOL_STEP);
}

void pools_release_spare(Device *device) {
    for (size_t i = 0; i < device->pools.count; i++)
        pools_trim(device->pools.items[i], device->pools.items[i]->release_threshold);
}

/* ---- Making and choosing pools ---- */

static cudaMemPool_t make_pool(Call *call, Device *device) {
    cudaMemPool_t pool = handle_create(call, HANDLE_POOL, sizeof *pool);
    pool->handle.device = device;
    pool->handle.resets = device->resets;
    for (size_t i = 0; i < COUNT_OF(pool->reuses); i++)
        pool->reuses[i] = true;
    VEC_PUSH(&call->runtime->arena, &device->pools, pool);
    return pool;
}

cudaMemPool_t pools_own(Call *call, Device *device, cudaMemPool_t *pool) {
    if (!*pool)
        *pool = make_pool(call, device);
    return *pool;
}

static cudaMemPool_t current_pool(Call *call, Device *device) {
    if (device->chosen_pool && !device->chosen_pool->handle.is_destroyed)
        return device->chosen_pool;
    return pools_own(call, device, &device->default_pool);
}

Device *pools_device(Call *call, const struct cudaMemPoolProps *properties) {
    if (!call_require(call, properties && properties->allocType == cudaMemAllocationTypePinned &&
                                properties->location.type != cudaMemLocationTypeInvalid))
        return NULL;
    if (properties->location.type == cudaMemLocationTypeDevice && properties->handleTypes == cudaMemHandleTypeNone)
        return call_device(call, properties->location.id);
    call_unsupported(call, "a pool of the host's memory, or one that processes share,");
    return NULL;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties) {
    Call call;
    Device *device;
    if (call_begin(&call, __func__) && call_require(&call, pool) && (device = pools_device(&call, properties))) {
        *pool = make_pool(&call, device);
        (*pool)->limit = properties->maxSize;
    }
    return call_end(&call);
}

static bool begin_with_pool(Call *call, const char *function, cudaMemPool_t pool) {
    return call_begin(call, function) && handle_check(call, pool, HANDLE_POOL);
}

/* What has been allocated from it lives on. */
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    Call call;
    if (begin_with_pool(&call, __func__, pool) && call_require(&call, pool != pool->handle.device->default_pool))
        pool->handle.is_destroyed = true;
    return call_end(&call);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    Call call;
    Device *found;
    if (call_begin(&call, __func__) && call_require(&call, pool) && (found = call_device(&call, device)))
        *pool = pools_own(&call, found, &found->default_pool);
    return call_end(&call);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    Call call;
    Device *found;
    if (call_begin(&call, __func__) && call_require(&call, pool) && (found = call_device(&call, device)))
        *pool = current_pool(&call, found);
    return call_end(&call);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    Call call;
    Device *found;
    if (begin_with_pool(&call, __func__, pool) && (found = call_device(&call, device)) &&
        call_require(&call, pool->handle.device == found))
        found->chosen_pool = pool;
    return call_end(&call);
}

/* ---- Allocating ---- */

static void *capture_allocation(Call *call, const Device *device, size_t bytes, cudaStream_t stream) {
    struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                          .location = {cudaMemLocationTypeDevice, device->ordinal}};
    struct cudaGraphNodeParams work = {cudaGraphNodeTypeMemAlloc,
                                       .alloc = {.poolProps = properties, .bytesize = bytes}};
    return bytes > 0 && capture_add(call, stream, &work) ? work.alloc.dptr : NULL;
}

/* With no pool, it takes the current one of the stream's device. */
static void *allocate(Call *call, cudaMemPool_t pool, size_t bytes, cudaStream_t stream) {
    if (capture_is_on(call, &stream))
        return capture_allocation(call, pool ? pool->handle.device : call->device, bytes, stream);
    MinicuStream *core;
    if (!streams_find(call, stream, &core) || !capture_allows_unsafe_call(call) || bytes == 0)
        return NULL;
    if (!pool)
        pool = current_pool(call, call->device);
    if (pool->limit > 0 && (bytes > pool->limit || pool->used > pool->limit - bytes)) {
        call_fail(call, cudaErrorMemoryAllocation);
        return NULL;
    }

    if (pool->handle.device != call->device) // the stream cannot order it
        core = NULL;
    call->device = pool->handle.device;
    MinicuAddress address = 0;
    if (!call_check(call, minicu_stream_allocate(call->device->core, core, bytes, &address)))
        return NULL;
    memory_remember(call, address);
    pools_set_live(pools_lend(call, pool, address, bytes), true);
    return pointer_to(address);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    Call call;
    if (call_begin(&call, __func__) && memory_has_result_pointer(&call, pointer))
        *pointer = allocate(&call, NULL, bytes, stream);
    return call_end(&call);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    Call call;
    if (begin_with_pool(&call, __func__, pool) && memory_has_result_pointer(&call, pointer))
        *pointer = allocate(&call, pool, bytes, stream);
    return call_end(&call);
}

bool pools_take_back(Call *call, const void *pointer) {
    Loan *loan = pools_find(call->runtime, pointer);
    if (loan && loan->nodes > 0) {
        graph_memory_end(call, pointer);
        return false;
    }
    if (loan) {
        pools_set_live(loan, false);
        pools_forget(call->runtime, loan);
    }
    return true;
}

/* ---- Attributes ---- */

void pools_get(Call *call, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    switch (attribute) {
    case cudaMemPoolReuseFollowEventDependencies:
    case cudaMemPoolReuseAllowOpportunistic:
    case cudaMemPoolReuseAllowInternalDependencies: *(int *)value = pool->reuses[attribute]; return;
    case cudaMemPoolAttrReleaseThreshold: *(uint64_t *)value = pool->release_threshold; return;
    case cudaMemPoolAttrReservedMemCurrent: *(uint64_t *)value = pool->reserved; return;
    case cudaMemPoolAttrReservedMemHigh: *(uint64_t *)value = pool->most_reserved; return;
    case cudaMemPoolAttrUsedMemCurrent: *(uint64_t *)value = pool->used; return;
    case cudaMemPoolAttrUsedMemHigh: *(uint64_t *)value = pool->most_used; return;
    }
    call_fail(call, cudaErrorInvalidValue);
}

/* A high-water mark can only be set to zero, which starts it again. */
void pools_set(Call *call, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, const void *value) {
    switch (attribute) {
    case cudaMemPoolReuseFollowEventDependencies:
    case cudaMemPoolReuseAllowOpportunistic:
    case cudaMemPoolReuseAllowInternalDependencies: pool->reuses[attribute] = *(const int *)value; return;
    case cudaMemPoolAttrReleaseThreshold: pool->release_threshold = *(const uint64_t *)value; return;
    case cudaMemPoolAttrReservedMemHigh:
        if (call_require(call, *(const uint64_t *)value == 0))
            pool->most_reserved = pool->reserved;
        return;
    case cudaMemPoolAttrUsedMemHigh:
        if (call_require(call, *(const uint64_t *)value == 0))
            pool->most_used = pool->used;
        return;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent: break;
    }
    call_fail(call, cudaErrorInvalidValue);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    Call call;
    if (begin_with_pool(&call, __func__, pool) && call_require(&call, value))
        pools_get(&call, pool, attribute, value);
    return call_end(&call);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    Call call;
    if (begin_with_pool(&call, __func__, pool) && call_require(&call, value))
        pools_set(&call, pool, attribute, value);
    return call_end(&call);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
    Call call;
    if (begin_with_pool(&call, __func__, pool))
        pools_trim(pool, bytes_to_keep);
    return call_end(&call);
}

/* ---- Other devices. One that is given a pool's memory can use all of its device's, from then on. ---- */

static Device *device_at(Call *call, struct cudaMemLocation location) {
    return call_require(call, location.type == cudaMemLocationTypeDevice) ? call_device(call, location.id) : NULL;
}

static void grant(Call *call, cudaMemPool_t pool, const Device *device, enum cudaMemAccessFlags flags) {
    const Device *owner = pool->handle.device;
    uint64_t bit = UINT64_C(1) << device->ordinal;
    if (device == owner && flags == cudaMemAccessFlagsProtReadWrite)
        return;
    if (device != owner && flags == cudaMemAccessFlagsProtNone)
        pool->peers &= ~bit;
    else if (device == owner || minicu_device_enable_peer(device->core, owner->core) != MINICU_OK)
        call_fail(call, cudaErrorInvalidDevice);
    else
        pool->peers |= bit;
}

void pools_grant(Call *call, cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses, size_t count) {
    call_require(call, accesses || count == 0);
    for (size_t i = 0; accesses && i < count && call->error == cudaSuccess; i++) {
        const Device *device = device_at(call, accesses[i].location);
        if (device)
            grant(call, pool, device, accesses[i].flags);
    }
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses, size_t count) {
    Call call;
    if (begin_with_pool(&call, __func__, pool))
        pools_grant(&call, pool, accesses, count);
    return call_end(&call);
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool, struct cudaMemLocation *location) {
    Call call;
    const Device *device;
    if (begin_with_pool(&call, __func__, pool) && call_require(&call, flags && location) &&
        (device = device_at(&call, *location))) {
        bool has_access = device == pool->handle.device || (pool->peers >> device->ordinal & 1);
        *flags = has_access ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
    }
    return call_end(&call);
}
