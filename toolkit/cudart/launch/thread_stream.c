/* The stream that each host thread has to itself: cudaStreamPerThread, which is also the default stream of a file that
 * was compiled with --default-stream per-thread. */
#include "toolkit/cudart/cudart.h"

static _Thread_local int is_default;

int __minicu_use_thread_stream(int is_on) {
    int earlier = is_default;
    is_default = is_on;
    return earlier;
}

bool thread_stream_is_default(void) {
    return is_default != 0;
}

/* It is an ordinary blocking stream, made at its first use. A reset of the device ends it, as it does any other. */
bool thread_stream_resolve(Call *call, cudaStream_t *stream) {
    static _Thread_local struct {
        cudaStream_t stream;
        uint64_t resets;
    } own[MAX_DEVICES];

    if (*stream != cudaStreamPerThread && (*stream || !is_default))
        return true;
    const Device *device = call->device;
    if (!own[device->ordinal].stream || own[device->ordinal].resets != device->resets) {
        own[device->ordinal].stream = streams_make(call, cudaStreamDefault, 0);
        own[device->ordinal].resets = device->resets;
    }
    *stream = own[device->ordinal].stream;
    return *stream != NULL;
}
