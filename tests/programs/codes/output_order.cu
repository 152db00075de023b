// A kernel's output comes out by the end of each call that CUDA promises will flush it. When else it does is up to
// the driver, so nothing here depends on that.
#include <stdio.h>
__global__ void say(int number) { printf("kernel %d\n", number); }

#define AFTER_LAUNCH(call) say<<<1, 1>>>(++launches), call, puts("after " #call)

int main() {
    int launches = 0, host, *device;
    cudaEvent_t event;
    cudaMalloc(&device, sizeof host);
    cudaMemset(device, 0, sizeof host);
    cudaEventCreate(&event);
    AFTER_LAUNCH(cudaDeviceSynchronize());
    AFTER_LAUNCH(cudaStreamSynchronize(0));
    AFTER_LAUNCH((cudaEventRecord(event), cudaEventSynchronize(event)));
    AFTER_LAUNCH(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost));
    AFTER_LAUNCH(cudaDeviceReset());
}
