// Return codes at the edges of the API.
#include <cstdio>
#include <cstdlib>
#define PRINT(call) printf("%s -> %s\n", #call, cudaGetErrorName(call)), fflush(stdout)

__global__ void k() {
}
int main() {
    void *p = 0, *h = 0;
    cudaEvent_t e;
    cudaStream_t s;
    size_t v = 0;
    int lo = 9, hi = 9, pr = 9, n = 0;
    PRINT(cudaMallocManaged(&p, 0));
    PRINT(cudaEventCreateWithFlags(&e, 0x100));
    PRINT(cudaSetDeviceFlags(0x7fff));
    cudaStreamCreate(&s);
    cudaEventCreate(&e);
    cudaEventRecord(e);
    PRINT(cudaStreamWaitEvent(s, e, 77));
    PRINT(cudaLaunchHostFunc(s, 0, 0));
    PRINT(cudaStreamAddCallback(s, 0, 0, 0));
    cudaMallocHost(&h, 4096);
    PRINT(cudaHostUnregister(h));
    PRINT(cudaFreeHost(h));
    h = aligned_alloc(4096, 4096);
    PRINT(cudaHostRegister(h, 4096, 0));
    PRINT(cudaFreeHost(h));
    PRINT(cudaHostUnregister(h));
    free(h);
    cudaMallocHost(&h, 4096);
    PRINT(cudaHostRegister(h, 4096, 0));
    PRINT(cudaDeviceGetLimit(&v, cudaLimitPrintfFifoSize));
    printf("%zu\n", v);
    PRINT(cudaDeviceGetLimit(&v, (cudaLimit)5)); // cudaLimitMaxL2FetchGranularity
    cudaDeviceGetStreamPriorityRange(&lo, &hi);
    cudaDeviceGetAttribute(&n, cudaDevAttrStreamPrioritiesSupported, 0);
    cudaStreamCreateWithPriority(&s, 0, -100);
    cudaStreamGetPriority(s, &pr);
    printf("supported %d range %d %d, clamped %d\n", n, lo, hi, pr);
    PRINT(cudaFuncSetAttribute(k, cudaFuncAttributePreferredSharedMemoryCarveout, 500));
    PRINT(cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
    cudaGetLastError();
    k<<<1, 1, 16>>>();
    PRINT(cudaGetLastError());
    PRINT(cudaDeviceEnablePeerAccess(0, 0));
    cudaPointerAttributes a;
    PRINT(cudaPointerGetAttributes(&a, &n));
    printf("type %d device %d host %d\n", a.type, a.device, a.hostPointer != 0);
    cudaMallocManaged(&p, 4096);
    PRINT(cudaMemcpy(p, h, 16, cudaMemcpyDeviceToDevice));
    PRINT(cudaDeviceSynchronize());
}
