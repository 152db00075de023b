// The codes of devices, launches, streams and events at their edges.
#include "show.h"
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
#define LAUNCH(...) (nothing<<<__VA_ARGS__>>>(), cudaPeekAtLastError())

int main() {
    int value;
    size_t size;
    float time;
    cudaDeviceProp properties;
    SHOW(cudaSetDevice(99));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaGetDeviceProperties(&properties, 99));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    SHOW(cudaGetDeviceCount(NULL));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    printf("%d\n", value);
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    printf("%zu\n", size);
    SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    printf("%zu\n", size);
    SHOW(LAUNCH(1, 1025));
    SHOW(LAUNCH(0, 1));
    SHOW(LAUNCH(1, 0));
    SHOW(LAUNCH(1, dim3(32, 32, 2)));
    SHOW(LAUNCH(1, dim3(1, 1, 65)));
    SHOW(LAUNCH(dim3(1, 65536), 1));
    SHOW(LAUNCH(-1, 1));
    SHOW(LAUNCH(1, 1, 49153));
    SHOW(LAUNCH(1, 1, 49152));
    SHOW((bounded<<<1, 65>>>(), cudaPeekAtLastError()));
    SHOW((LAUNCH(0, 1), cudaDeviceSynchronize()));
    SHOW((LAUNCH(0, 1), LAUNCH(1, 1)));
    SHOW(cudaLaunchKernel((void *)puts, 1, 1, NULL, 0, 0));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    cudaEvent_t recorded, fresh, untimed;
    cudaEventCreate(&recorded);
    cudaEventCreate(&fresh);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaEventRecord(recorded);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    SHOW(cudaEventQuery(fresh));
    SHOW(cudaEventSynchronize(fresh));
    SHOW(cudaEventElapsedTime(&time, recorded, fresh));
    SHOW(cudaEventElapsedTime(&time, recorded, untimed));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaEventDestroy(NULL));
    SHOW(cudaStreamDestroy(NULL));
    SHOW(cudaStreamSynchronize(cudaStreamPerThread));
    SHOW((cudaSetDevice(99), cudaDeviceReset()));
    for (int code : {0,   1,   2,   3,   4,   9,   12,  13,  16,  17,  18,  20,  21,  26,  27,  35,  46,
                     52,  98,  100, 101, 200, 209, 215, 217, 218, 222, 400, 500, 600, 700, 701, 702, 704,
                     705, 708, 710, 712, 713, 714, 715, 716, 717, 718, 719, 800, 801, 999, 1023})
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code), cudaGetErrorString((cudaError_t)code));
}
