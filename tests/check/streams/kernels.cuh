// What the programs about the order of streams share.
#include <stdio.h>

enum { N = 64, BYTES = N * sizeof(int) };

static __global__ void fill(int *out, int value) { out[threadIdx.x] = value; }

static __global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

static inline int *device_ints() {
    int *memory;
    cudaMalloc(&memory, BYTES);
    return memory;
}

static inline int *pinned_ints() {
    int *memory;
    cudaMallocHost(&memory, BYTES);
    return memory;
}

static inline int *managed_ints() {
    int *memory;
    cudaMallocManaged(&memory, BYTES);
    return memory;
}

static inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

static inline cudaEvent_t new_event() {
    cudaEvent_t event;
    cudaEventCreate(&event);
    return event;
}

// Waits for all work, and prints one element.
static inline void show(const int *element) {
    int value;
    cudaDeviceSynchronize();
    cudaMemcpy(&value, element, sizeof value, cudaMemcpyDefault);
    printf("%d\n", value);
}
