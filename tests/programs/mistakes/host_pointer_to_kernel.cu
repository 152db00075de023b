// command: minicuc "$FILE" && ./a.out
// expect-exit: 1
// expect-stdout: an illegal memory access was encountered
// expect-stderr: host_pointer_to_kernel.cu:13: note: 'clear' is passed a host pointer in 'values'
// expect-no-stderr: 'unused'
#include <stdio.h>

__global__ void clear(int *unused, int *values) { values[threadIdx.x] = 0; }

int main() {
    int values[4];
    // Only the pointer that the kernel follows is at fault.
    clear<<<1, 4>>>(values, values);
    puts(cudaGetErrorString(cudaDeviceSynchronize()));
}
