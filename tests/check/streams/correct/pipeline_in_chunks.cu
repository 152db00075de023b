// The host fills and reads one chunk while the others are in flight.
// program: --check
// expect-stdout: 12
#include "../kernels.cuh"
#include <string.h>

int main() {
    enum { CHUNKS = 4, SIZE = N / CHUNKS };
    int *h = pinned_ints(), *a = device_ints(), sum = 0;
    cudaStream_t streams[CHUNKS];
    for (int c = 0; c < CHUNKS; c++) {
        streams[c] = new_stream(cudaStreamNonBlocking);
        int *host = h + c * SIZE, *device = a + c * SIZE;
        for (int i = 0; i < SIZE; i++)
            host[i] = c;
        cudaMemcpyAsync(device, host, BYTES / CHUNKS, cudaMemcpyHostToDevice, streams[c]);
        twice<<<1, SIZE, 0, streams[c]>>>(device, device);
        cudaMemcpyAsync(host, device, BYTES / CHUNKS, cudaMemcpyDeviceToHost, streams[c]);
    }
    for (int c = 0; c < CHUNKS; c++) {
        int chunk[SIZE];
        cudaStreamSynchronize(streams[c]);
        memcpy(chunk, h + c * SIZE, sizeof chunk);
        sum += chunk[SIZE - 1];
    }
    printf("%d\n", sum);
}
