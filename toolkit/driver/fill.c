/* Filling memory with a value of 1, 2 or 4 bytes. */
#include "toolkit/driver/driver.h"

typedef struct Fill {
    CUdeviceptr to;
    size_t pitch;
    uint32_t value;
    unsigned value_size;
    size_t width, height; // in values
    CUstream stream;
    bool is_async;
} Fill;

static cudaError_t fill(Fill f) {
    Call call;
    struct cudaMemsetParams values = {pointer_to(f.to), f.pitch, f.value, f.value_size, f.width, f.height};
    if (call_begin(&call, __func__))
        fill_run(&call, values, f.stream, f.is_async);
    return call_end(&call);
}

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t count) {
    return IN_CONTEXT(fill((Fill){to, 0, value, sizeof value, count, 1, NULL, false}));
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    return IN_CONTEXT(fill((Fill){to, 0, value, sizeof value, count, 1, stream, true}));
}

CUresult cuMemsetD2D8_v2(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
    return IN_CONTEXT(fill((Fill){to, pitch, value, sizeof value, width, height, NULL, false}));
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream) {
    return IN_CONTEXT(fill((Fill){to, pitch, value, sizeof value, width, height, stream, true}));
}

CUresult cuMemsetD16_v2(CUdeviceptr to, unsigned short value, size_t count) {
    return IN_CONTEXT(fill((Fill){to, 0, value, sizeof value, count, 1, NULL, false}));
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
    return IN_CONTEXT(fill((Fill){to, 0, value, sizeof value, count, 1, stream, true}));
}

CUresult cuMemsetD2D16_v2(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
    return IN_CONTEXT(fill((Fill){to, pitch, value, sizeof value, width, height, NULL, false}));
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                            CUstream stream) {
    return IN_CONTEXT(fill((Fill){to, pitch, value, sizeof value, width, height, stream, true}));
}

CUresult cuMemsetD32_v2(CUdeviceptr to, unsigned value, size_t count) {
    return IN_CONTEXT(fill((Fill){to, 0, value, sizeof value, count, 1, NULL, false}));
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    return IN_CONTEXT(fill((Fill){to, 0, value, sizeof value, count, 1, stream, true}));
}

CUresult cuMemsetD2D32_v2(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
    return IN_CONTEXT(fill((Fill){to, pitch, value, sizeof value, width, height, NULL, false}));
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                            CUstream stream) {
    return IN_CONTEXT(fill((Fill){to, pitch, value, sizeof value, width, height, stream, true}));
}
