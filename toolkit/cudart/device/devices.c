/* Choosing, waiting for and resetting devices, and their settings. */
#include "toolkit/cudart/cudart.h"

/* Answers a call that only hands back a number. */
static cudaError_t answer(Call *call, int *result, int value) {
    if (call_require(call, result) && result)
        *result = value;
    return call_end(call);
}

cudaError_t cudaGetDeviceCount(int *count) {
    Call call;
    call_begin_query(&call, __func__);
    return answer(&call, count, call.runtime->device_count);
}

cudaError_t cudaGetDevice(int *device) {
    Call call;
    call_begin_query(&call, __func__);
    return answer(&call, device, call.device->ordinal);
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    Call call;
    call_begin_query(&call, __func__);
    return answer(&call, version, CUDART_VERSION);
}

cudaError_t cudaDriverGetVersion(int *version) {
    Call call;
    call_begin_query(&call, __func__);
    const MinicuDeviceInfo *info = call.device->info;
    return answer(&call, version, info->kind == MINICU_DEVICE_GPU ? info->driver_version : CUDART_VERSION);
}

cudaError_t cudaSetDevice(int device) {
    Call call;
    Device *chosen;
    if (call_begin_query(&call, __func__) && (chosen = call_device(&call, device)))
        call_select_device(&call, chosen);
    return call_end(&call);
}

/* The first device of at least the wanted compute capability and memory, or else the first of all. */
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted) {
    Call call;
    call_begin_query(&call, __func__);
    int chosen = 0;
    for (int i = call.runtime->device_count; wanted && i-- > 0;) {
        const MinicuDeviceInfo *info = call.runtime->devices[i].info;
        bool is_new_enough = info->compute_major > wanted->major ||
                             (info->compute_major == wanted->major && info->compute_minor >= wanted->minor);
        if (is_new_enough && info->memory_size >= wanted->totalGlobalMem)
            chosen = i;
    }
    return answer(&call, wanted ? device : NULL, chosen);
}

/* ---- Waiting and resetting ---- */

cudaError_t cudaDeviceSynchronize(void) {
    Call call;
    if (call_begin(&call, __func__) && capture_allows_device_wait(&call))
        call_waited(&call, minicu_device_wait(call.device->core));
    return call_end(&call);
}

static void reset(Call *call) {
    Runtime *runtime = call->runtime;
    Device *device = call->device;
    call_waited(call, minicu_device_wait(device->core));
    capture_abandon(call, NULL);
    call->error = cudaSuccess; // a reset is the cure for a fault
    if (device->has_managed_variables) {
        memory_free_all(call);
    } else if (call_check(call, minicu_device_reset(device->core))) {
        for (size_t i = 0; i < runtime->images.count; i++)
            runtime->images.items[i]->modules[device->ordinal] = NULL;
    }
    *device = (Device){.ordinal = device->ordinal,
                       .core = device->core,
                       .info = device->info,
                       .resets = device->resets + 1,
                       .has_managed_variables = device->has_managed_variables};
}

cudaError_t cudaDeviceReset(void) {
    Call call;
    if (call_begin_query(&call, __func__))
        reset(&call);
    return call_end(&call);
}

cudaError_t cudaThreadSynchronize(void) {
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit(void) {
    return cudaDeviceReset();
}

/* ---- Peers ---- */

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer) {
    Call call;
    const Device *first, *second;
    if (call_begin_query(&call, __func__) && call_require(&call, can_access) && (first = call_device(&call, device)) &&
        (second = call_device(&call, peer)))
        // The core has no way to ask but to try. Access that is on early changes nothing for a correct program.
        *can_access = first != second && (first->info->kind == MINICU_DEVICE_CPU ||
                                          minicu_device_enable_peer(first->core, second->core) == MINICU_OK);
    return call_end(&call);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    Call call;
    const Device *other;
    if (call_begin(&call, __func__) && call_require(&call, flags == 0) && (other = call_device(&call, peer))) {
        if (call.device->peers >> peer & 1)
            call_fail(&call, cudaErrorPeerAccessAlreadyEnabled);
        else if (other == call.device || minicu_device_enable_peer(call.device->core, other->core) != MINICU_OK)
            call_fail(&call, cudaErrorPeerAccessUnsupported);
        else
            call.device->peers |= UINT64_C(1) << peer;
    }
    return call_end(&call);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    Call call;
    if (call_begin(&call, __func__) && call_device(&call, peer)) {
        if (call.device->peers >> peer & 1)
            call.device->peers &= ~(UINT64_C(1) << peer);
        else
            call_fail(&call, cudaErrorPeerAccessNotEnabled);
    }
    return call_end(&call);
}

/* ---- Limits ---- */

/* The first three are the device's own. The later ones change no result here, and are kept to be read back. */
static bool is_limit(Call *call, enum cudaLimit limit) {
    if ((unsigned)limit > cudaLimitPersistingL2CacheSize || limit == cudaLimitDevRuntimeSyncDepth)
        return call_fail(call, cudaErrorUnsupportedLimit);
    return true;
}

static void set_hint(Call *call, enum cudaLimit limit, size_t value) {
    enum { WIDEST_FETCH = 128 };
    if (limit == cudaLimitMaxL2FetchGranularity && !call_require(call, value <= WIDEST_FETCH))
        return;
    call->device->hints[limit].is_set = true;
    call->device->hints[limit].value = value;
}

static size_t hint_of(const Device *device, enum cudaLimit limit) {
    enum { DEFAULT_PENDING_LAUNCHES = 2048, DEFAULT_FETCH = 64 };
    if (device->hints[limit].is_set)
        return device->hints[limit].value;
    if (limit == cudaLimitDevRuntimePendingLaunchCount)
        return DEFAULT_PENDING_LAUNCHES;
    return limit == cudaLimitMaxL2FetchGranularity ? DEFAULT_FETCH : 0;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    Call call;
    if (call_begin(&call, __func__) && is_limit(&call, limit)) {
        if (limit > cudaLimitMallocHeapSize)
            set_hint(&call, limit, value);
        else
            call_check(&call, minicu_device_set_limit(call.device->core, (MinicuLimit)limit, value));
    }
    return call_end(&call);
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
    Call call;
    uint64_t bytes;
    if (call_begin(&call, __func__) && call_require(&call, value) && is_limit(&call, limit)) {
        if (limit > cudaLimitMallocHeapSize)
            *value = hint_of(call.device, limit);
        else if (call_check(&call, minicu_device_limit(call.device->core, (MinicuLimit)limit, &bytes)))
            *value = bytes;
    }
    return call_end(&call);
}

/* ---- Settings that change no result: they are kept, to be read back ---- */

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    Call call;
    unsigned schedule = flags & cudaDeviceScheduleMask;
    bool has_one_schedule = (schedule & (schedule - 1)) == 0;
    if (call_begin(&call, __func__) && call_require(&call, flags <= cudaDeviceMask && has_one_schedule))
        call.device->flags = flags;
    return call_end(&call);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, flags))
        *flags = call.device->flags | cudaDeviceMapHost;
    return call_end(&call);
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, config <= cudaFuncCachePreferEqual))
        call.device->cache_config = config;
    return call_end(&call);
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, config))
        *config = call.device->cache_config;
    return call_end(&call);
}

/* Banks have been four bytes wide, whatever is asked, since compute capability 5.0. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config) {
    Call call;
    if (call_begin(&call, __func__))
        call_require(&call, config <= cudaSharedMemBankSizeEightByte);
    return call_end(&call);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, config))
        *config = cudaSharedMemBankSizeFourByte;
    return call_end(&call);
}

/* These are signals to NVIDIA's profilers. MINICU_PROFILE counts every launch. */
cudaError_t cudaProfilerStart(void) {
    Call call;
    call_begin(&call, __func__);
    return call_end(&call);
}

cudaError_t cudaProfilerStop(void) {
    return cudaProfilerStart();
}
