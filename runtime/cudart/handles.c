/* Streams, events and arrays as the program holds them: pointers that may be stale, or never set at all. */
#include "runtime/cudart/cudart.h"

void *handle_create(Call *call, HandleKind kind, size_t size) {
    Runtime *runtime = call->runtime;
    Handle *handle = arena_alloc(&runtime->arena, size);
    *handle = (Handle){.self = handle, .kind = kind, .device = call->device, .resets = call->device->resets};
    map_put_bytes(&runtime->arena, &runtime->handles, (const char *)&handle->self, sizeof handle->self, handle);
    return handle;
}

bool handle_check(Call *call, const void *pointer, HandleKind kind) {
    static const char *const names[] = {
        [HANDLE_STREAM] = "a stream", [HANDLE_EVENT] = "an event", [HANDLE_ARRAY] = "an array"};
    const Handle *handle = map_get_bytes(&call->runtime->handles, (const char *)&pointer, sizeof pointer);
    const char *problem = !handle || handle->kind != kind            ? "was never created"
                          : handle->is_destroyed                     ? "has been destroyed"
                          : handle->resets != handle->device->resets ? "cudaDeviceReset has destroyed"
                                                                     : NULL;
    return !problem || call_mistake(call, cudaErrorInvalidResourceHandle, NULL, "%s is given %s that %s",
                                    call->function, names[kind], problem);
}
