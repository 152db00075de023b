// The codes of allocations, copies and symbols at their edges.
#include "show.h"
__constant__ int table[4];
int plain;

int main() {
    char host[2048] = {0}, *device, *pinned, *managed, *other = host;
    size_t size;
    cudaPointerAttributes attributes;
    SHOW(cudaMalloc(&other, 0));
    printf("%d\n", other == NULL);
    other = host;
    SHOW(cudaMalloc(&other, (size_t)1 << 60));
    printf("%d\n", other == NULL);
    SHOW(cudaMalloc((void **)NULL, 4));
    SHOW(cudaMallocManaged(&other, 0));
    SHOW(cudaMallocManaged(&other, 4, 0));
    SHOW(cudaMallocHost(&other, 0));
    SHOW(cudaMallocPitch(&other, &size, 0, 4));
    SHOW(cudaMalloc(&device, 100));
    SHOW(cudaMallocHost(&pinned, 100));
    SHOW(cudaMallocManaged(&managed, 100));
    SHOW(cudaMemcpy(device, host, 101, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device + 50, 51, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned, host, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(NULL, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, device, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, NULL, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(managed, host, 101, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 10, host, 20, 20, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 60, host, 60, 60, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 101));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(pinned, 0, 4));
    SHOW(cudaMemset(NULL, 0, 0));
    SHOW(cudaMemset2D(device, 10, 0, 20, 2));
    SHOW(cudaMemcpyToSymbol(table, host, 17));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 16));
    SHOW(cudaMemcpyToSymbol(plain, host, 4));
    SHOW(cudaMemcpyToSymbol("table", host, 4));
    SHOW(cudaMemcpyToSymbol(&table, host, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(table, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToSymbol(table, device, 4));
    SHOW(cudaMemcpyToSymbol(table, device, 4, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, table, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaGetSymbolSize(&size, plain));
    SHOW(cudaHostGetDevicePointer(&other, host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaMemPrefetchAsync(device, 4, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
    SHOW(cudaMemPrefetchAsync(managed, 4, cudaMemLocation{cudaMemLocationTypeDevice, 99}, 0));
    SHOW(cudaMemAdvise(device, 4, cudaMemAdviseSetReadMostly, cudaMemLocation{cudaMemLocationTypeDevice, 0}));
    for (char *pointer : {host, device + 1, pinned, managed}) {
        SHOW(cudaPointerGetAttributes(&attributes, pointer));
        printf("%d %d %d %d\n", attributes.type, attributes.device, attributes.devicePointer == pointer,
               attributes.hostPointer == pointer);
    }
    SHOW(cudaFree(NULL));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 4));
    SHOW(cudaFreeHost(host));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFree(pinned));
    SHOW(cudaFree(device));
    SHOW(cudaFree(device));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 4));
}
