// Each mistake has the line of its call, even from within a macro, and the program goes on.
// command: minicuc "$FILE" && ./a.out
// expect-exit: 1
// expect-stderr: :19: error: wrong direction: cudaMemcpy is given cudaMemcpyHostToDevice, but copies from device
// expect-stderr: :20: error: cudaMemcpy goes past the end of its destination: 44 bytes from offset 0 do not fit
// expect-stderr: :18: note: allocated here
// expect-stderr: :21: warning: wrong direction
// expect-stderr: :22: error: the destination of cudaMemcpy is the device variable 'table'
// expect-stderr: :23: error: cudaMemcpyToSymbol needs a __device__ or __constant__ variable itself
// expect-stderr: :25: error: double free
// expect-stderr: :24: note: freed here
// expect-stderr: :26: error: cudaFree is given a pointer that CUDA did not allocate
#define IGNORE(call) (void)(call)
__constant__ int table[4];

int main() {
    int host[11] = {0}, *device;
    cudaMalloc(&device, 10 * sizeof(int));
    cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice);
    IGNORE(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
    cudaMemcpy(device + 1, device, 4, cudaMemcpyHostToDevice);
    cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(&table, host, 4);
    cudaFree(device);
    cudaFree(device);
    cudaFree(host);
}
