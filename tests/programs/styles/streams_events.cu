// Pinned memory, streams, events and callbacks.
#include <stdio.h>
const int STREAMS = 4, CHUNK = 256;

__global__ void square(int *data, int offset) {
    int i = offset + blockIdx.x * blockDim.x + threadIdx.x;
    data[i] *= data[i];
}

void CUDART_CB on_done(cudaStream_t, cudaError_t status, void *data) { printf("callback %d sees %d\n", status, *(int *)data); }

int main() {
    int *host, *device;
    cudaMallocHost(&host, STREAMS * CHUNK * sizeof(int));
    cudaMalloc(&device, STREAMS * CHUNK * sizeof(int));
    for (int i = 0; i < STREAMS * CHUNK; i++)
        host[i] = i;
    cudaStream_t streams[STREAMS];
    cudaEvent_t start, stop, ready;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
    cudaEventRecord(start, 0);
    for (int s = 0; s < STREAMS; s++) {
        int offset = s * CHUNK;
        cudaStreamCreate(&streams[s]);
        cudaMemcpyAsync(device + offset, host + offset, CHUNK * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
        square<<<CHUNK / 64, 64, 0, streams[s]>>>(device, offset);
        cudaMemcpyAsync(host + offset, device + offset, CHUNK * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
    }
    cudaEventRecord(ready, streams[3]);
    cudaStreamWaitEvent(streams[0], ready, 0);
    cudaStreamAddCallback(streams[0], on_done, &host[STREAMS * CHUNK - 1], 0);
    cudaLaunchHostFunc(streams[0], [](void *data) { printf("function sees %d\n", *(int *)data); }, &host[9]);
    cudaEventRecord(stop);
    while (cudaEventQuery(stop) == cudaErrorNotReady)
        continue;
    float milliseconds = -1;
    cudaEventElapsedTime(&milliseconds, start, stop);
    long long total = 0;
    for (int i = 0; i < STREAMS * CHUNK; i++)
        total += host[i];
    printf("%lld, timed: %d, idle: %d\n", total, milliseconds >= 0, cudaStreamQuery(streams[1]) == cudaSuccess);
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
    cudaEventDestroy(start);
    cudaFreeHost(host);
    puts(cudaGetErrorString(cudaGetLastError()));
}
