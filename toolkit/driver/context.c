/* Contexts. Under CUDA each is an address space of its own. Here all those of a device share its one, so a context is
 * only a name for a device, and the owner of what was allocated while it was current. */
#include "toolkit/driver/driver.h"

enum { MAX_CONTEXT_DEPTH = 256, API_VERSION = 3020 }; // that of the `_v2` functions

struct CUctx_st {
    int device;
    unsigned flags;
    unsigned references; // it is live while it has any
    bool is_primary, is_held_by_runtime;
};

/* Under the runtime's lock. A context is never freed, so that a stale one is recognised. */
static struct {
    struct CUctx_st primaries[MAX_DEVICES];
    VEC(CUcontext) created;
    Map owners; // a CUcontext for the address of each allocation
} contexts;

static _Thread_local struct {
    CUcontext items[MAX_CONTEXT_DEPTH];
    size_t depth;
} stack;

static CUcontext primary_of(int device) {
    CUcontext primary = &contexts.primaries[device];
    primary->device = device;
    primary->is_primary = true;
    return primary;
}

static bool is_known(CUcontext context) {
    for (size_t i = 0; i < MAX_DEVICES; i++)
        if (context == &contexts.primaries[i])
            return true;
    for (size_t i = contexts.created.count; i-- > 0;)
        if (context == contexts.created.items[i])
            return true;
    return false;
}

cudaError_t context_check(CUcontext context) {
    if (!is_known(context))
        return cudaErrorDeviceUninitialized;
    return context->references > 0 ? cudaSuccess : cudaErrorContextIsDestroyed;
}

int context_device(CUcontext context) {
    return context_check(context) == cudaSuccess ? context->device : cudaInvalidDeviceId;
}

static cudaError_t check_device(CUdevice device) {
    int count = 0;
    cudaGetDeviceCount(&count);
    return device >= 0 && device < count ? cudaSuccess : cudaErrorInvalidDevice;
}

/* ---- Each thread's stack ---- */

CUcontext context_current(void) {
    return stack.depth > 0 ? stack.items[stack.depth - 1] : NULL;
}

/* The runtime API works on the device of the current context. */
static cudaError_t follow_stack(void) {
    return stack.depth > 0 ? cudaSetDevice(context_current()->device) : cudaSuccess;
}

static cudaError_t push(CUcontext context) {
    if (!context)
        return cudaErrorInvalidValue;
    if (!is_known(context))
        return cudaErrorDeviceUninitialized;
    if (stack.depth == MAX_CONTEXT_DEPTH)
        return driver_unsupported("a stack of more than 256 contexts");
    stack.items[stack.depth++] = context;
    return follow_stack();
}

static cudaError_t pop(CUcontext *context) {
    if (context)
        *context = context_current();
    if (stack.depth == 0)
        return cudaErrorDeviceUninitialized;
    stack.depth--;
    return follow_stack();
}

static cudaError_t replace_top(CUcontext context) {
    if (context && !is_known(context))
        return cudaErrorDeviceUninitialized;
    if (stack.depth > 0)
        stack.depth--;
    return context ? push(context) : follow_stack();
}

void context_follow_runtime(int device) {
    CUcontext current = context_current();
    if (current && !current->is_primary && current->device == device)
        return;
    CUcontext primary = primary_of(device);
    if (!primary->is_held_by_runtime)
        primary->references++;
    primary->is_held_by_runtime = true;
    replace_top(primary);
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    return IN_DRIVER(push(context));
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    return IN_DRIVER(pop(context));
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return IN_DRIVER(replace_top(context));
}

static cudaError_t give(void *result, const void *value, size_t size) {
    if (!result)
        return cudaErrorInvalidValue;
    memcpy(result, value, size);
    return cudaSuccess;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    return IN_DRIVER(give(context, &(CUcontext){context_current()}, sizeof(CUcontext)));
}

CUresult cuCtxGetDevice(CUdevice *device) {
    return IN_CONTEXT(give(device, &context_current()->device, sizeof *device));
}

CUresult cuCtxGetFlags(unsigned *flags) {
    return IN_CONTEXT(give(flags, &context_current()->flags, sizeof *flags));
}

static cudaError_t get_api_version(CUcontext context, unsigned *version) {
    cudaError_t error = context_check(context ? context : context_current());
    if (error != cudaSuccess)
        return error;
    return give(version, &(unsigned){API_VERSION}, sizeof *version);
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
    return IN_DRIVER(get_api_version(context, version));
}

/* ---- What a context owns ---- */

static CUcontext owner_of(MinicuAddress address) {
    return map_get_bytes(&contexts.owners, (const char *)&address, sizeof address);
}

static void set_owner(MinicuAddress address, CUcontext context) {
    Arena *arena = &driver_runtime()->arena;
    const char *key = map_intern(arena, &driver_runtime()->names, (const char *)&address, sizeof address);
    map_put_bytes(arena, &contexts.owners, key, sizeof address, context);
}

void context_own(MinicuAddress address) {
    set_owner(address, context_current());
}

void context_disown(MinicuAddress address) {
    if (owner_of(address))
        set_owner(address, NULL);
}

CUcontext context_owner(MinicuAddress address, int device) {
    CUcontext owner = owner_of(address);
    return owner ? owner : primary_of(device);
}

static void free_allocation(MinicuAddress address) {
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, pointer_to(address)) != cudaSuccess)
        return;
    if (attributes.type == cudaMemoryTypeHost)
        cudaFreeHost(pointer_to(address));
    else if (attributes.type != cudaMemoryTypeUnregistered)
        cudaFree(pointer_to(address));
}

/* As under CUDA, this is when what its kernels printed appears, and it is the cure for their faults. */
static cudaError_t empty_context(CUcontext context) {
    cudaSetDevice(context->device);
    if (cudaDeviceSynchronize() != cudaSuccess)
        cudaDeviceReset();
    for (size_t i = 0; i < contexts.owners.capacity; i++) {
        MapEntry *entry = &contexts.owners.entries[i];
        if (entry->value != context)
            continue;
        MinicuAddress address;
        memcpy(&address, entry->key, sizeof address);
        free_allocation(address);
        entry->value = NULL;
    }
    return follow_stack();
}

/* ---- Contexts that a program creates ---- */

static cudaError_t create(CUcontext *result, const CUctxCreateParams *parameters, unsigned flags, CUdevice device) {
    if (!result || flags > CU_CTX_FLAGS_MASK)
        return cudaErrorInvalidValue;
    if (check_device(device) != cudaSuccess)
        return cudaErrorInvalidDevice;
    if (parameters && (parameters->numExecAffinityParams > 0 || parameters->cigParams))
        return driver_unsupported("a context with an affinity or for graphics");

    Arena *arena = &driver_runtime()->arena;
    *result = arena_copy(arena, &(struct CUctx_st){.device = device, .flags = flags, .references = 1}, sizeof **result);
    VEC_PUSH(arena, &contexts.created, *result);
    return push(*result);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    return IN_DRIVER(create(context, NULL, flags, device));
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned flags, CUdevice device) {
    return IN_DRIVER(create(context, parameters, flags, device));
}

static cudaError_t destroy(CUcontext context) {
    if (!context)
        return cudaErrorInvalidValue;
    if (context_check(context) != cudaSuccess || context->is_primary)
        return cudaErrorDeviceUninitialized;
    context->references = 0;
    if (context == context_current())
        stack.depth--;
    return empty_context(context);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
    return IN_DRIVER(destroy(context));
}

CUresult cuCtxDetach(CUcontext context) {
    return IN_DRIVER(destroy(context));
}

/* ---- Each device's primary context, which the runtime API uses too ---- */

static cudaError_t retain(CUcontext *context, CUdevice device) {
    cudaError_t error = context ? check_device(device) : cudaErrorInvalidValue;
    if (error != cudaSuccess)
        return error;
    *context = primary_of(device);
    (*context)->references++;
    return cudaSuccess;
}

static cudaError_t release(CUdevice device) {
    if (check_device(device) != cudaSuccess)
        return cudaErrorInvalidDevice;
    CUcontext primary = primary_of(device);
    if (primary->references == 0)
        return cudaErrorDeviceUninitialized;
    primary->references--;
    return primary->references == 0 ? empty_context(primary) : cudaSuccess;
}

static cudaError_t reset(CUdevice device) {
    cudaError_t error = cudaSetDevice(device);
    if (error != cudaSuccess)
        return error;
    empty_context(primary_of(device));
    cudaSetDevice(device);
    cudaDeviceReset();
    return follow_stack();
}

static cudaError_t get_state(CUdevice device, unsigned *flags, int *is_active) {
    cudaError_t error = flags && is_active ? check_device(device) : cudaErrorInvalidValue;
    if (error != cudaSuccess)
        return error;
    *flags = primary_of(device)->flags;
    *is_active = primary_of(device)->references > 0;
    return cudaSuccess;
}

static cudaError_t set_flags(CUdevice device, unsigned flags) {
    cudaError_t error = flags <= CU_CTX_FLAGS_MASK ? check_device(device) : cudaErrorInvalidValue;
    if (error == cudaSuccess)
        primary_of(device)->flags = flags;
    return error;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    return IN_DRIVER(retain(context, device));
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    return IN_DRIVER(release(device));
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
    return IN_DRIVER(reset(device));
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active) {
    return IN_DRIVER(get_state(device, flags, is_active));
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
    return IN_DRIVER(set_flags(device, flags));
}
