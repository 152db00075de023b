// The device's heap. The driver provides these two, and so does the CPU device (simulator/cpu/heap/).

__device__ void *malloc(size_t size) {
    return (void *)__builtin_malloc(size);
}

__device__ void free(void *block) {
    __builtin_free(block);
}
