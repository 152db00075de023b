// When a kernel's output comes out, among the host's own. The sleeps let a GPU finish first.
#include <stdio.h>
#include <unistd.h>
__global__ void say(int number) { printf("kernel %d\n", number); }

#define AFTER_LAUNCH(call)                                                                                             \
    say<<<1, 1>>>(__LINE__), usleep(30000), call, puts("after " #call), cudaDeviceSynchronize()

int main() {
    int host, *device, *more;
    cudaEvent_t event;
    cudaMalloc(&device, sizeof host);
    cudaEventCreate(&event), say<<<1, 1>>>(0), cudaDeviceSynchronize(); // a driver may wait within its first launch
    AFTER_LAUNCH(cudaGetLastError());
    AFTER_LAUNCH(cudaMalloc(&more, 4));
    AFTER_LAUNCH(cudaFree(more));
    AFTER_LAUNCH(cudaMemset(device, 0, sizeof host));
    AFTER_LAUNCH(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost));
    AFTER_LAUNCH(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice));
    AFTER_LAUNCH(cudaEventRecord(event));
    AFTER_LAUNCH(cudaEventSynchronize(event));
    AFTER_LAUNCH(cudaStreamQuery(0));
    AFTER_LAUNCH(cudaStreamSynchronize(0));
    AFTER_LAUNCH((say<<<1, 1>>>(0)));
    say<<<1, 1>>>(-1);
    puts("the end, with no synchronisation");
}
