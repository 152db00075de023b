/* Streams, events and arrays as the program holds them: pointers that may be stale, or never set at all. */
#include "toolkit/cudart/cudart.h"

void *handle_create(Call *call, HandleKind kind, size_t size) {
    Runtime *runtime = call->runtime;
    Handle *handle = arena_alloc(&runtime->arena, size);
    *handle = (Handle){.self = handle, .kind = kind, .device = call->device, .resets = call->device->resets};
    map_put_bytes(&runtime->arena, &runtime->handles, (const char *)&handle->self, sizeof handle->self, handle);
    return handle;
}

static const char *spell_kind(HandleKind kind) {
    switch (kind) {
    case HANDLE_STREAM: return "a stream";
    case HANDLE_EVENT: return "an event";
    case HANDLE_ARRAY: return "an array";
    case HANDLE_MODULE: return "a module";
    case HANDLE_FUNCTION: return "a kernel";
    case HANDLE_LINK: return "a linker";
    case HANDLE_POOL: return "a pool";
    case HANDLE_GRAPH: return "a graph";
    case HANDLE_NODE: return "a node";
    case HANDLE_EXEC: return "an executable graph";
    }
    UNREACHABLE();
}

/* NULL if it is a live handle of that kind. */
static const char *problem_with(const Handle *handle, HandleKind kind) {
    if (!handle || handle->kind != kind)
        return "was never created";
    if (handle->is_destroyed)
        return "has been destroyed";
    if (handle->resets != handle->device->resets)
        return "cudaDeviceReset has destroyed";
    return NULL;
}

static const Handle *find(const Runtime *runtime, const void *pointer) {
    return map_get_bytes(&runtime->handles, (const char *)&pointer, sizeof pointer);
}

bool handle_is_live(const Runtime *runtime, const void *pointer, HandleKind kind) {
    return !problem_with(find(runtime, pointer), kind);
}

bool handle_check(Call *call, const void *pointer, HandleKind kind) {
    const char *problem = problem_with(find(call->runtime, pointer), kind);
    if (!problem)
        return true;
    bool is_mere_value = kind == HANDLE_POOL || kind == HANDLE_GRAPH || kind == HANDLE_NODE || kind == HANDLE_EXEC;
    cudaError_t error = is_mere_value ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
    return call_mistake(call, error, NULL, "%s is given %s that %s", call->function, spell_kind(kind), problem);
}
