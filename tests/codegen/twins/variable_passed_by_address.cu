// An argument may be the address of a variable that the kernel also uses by name, whether it is written or only read.
// command: minicuc -O3 $FILE -o program && ./program
// expect-stdout: 8 8 14
#include <stdio.h>

__device__ int total = 1;

__global__ void writes_argument(int *p, int n) {
    for (int k = 0; k < n; k++)
        *p += total;
}

__global__ void reads_argument(const int *p, int *out, int n) {
    for (int k = 0; k < n; k++) {
        total += *p;
        out[0] += *p;
    }
}

int main() {
    int *address, *out, one = 1, first, second, sum;
    cudaGetSymbolAddress((void **)&address, total);
    cudaMalloc(&out, sizeof(int));
    cudaMemset(out, 0, sizeof(int));

    writes_argument<<<1, 1>>>(address, 3);
    cudaMemcpyFromSymbol(&first, total, sizeof(int));
    cudaMemcpyToSymbol(total, &one, sizeof(int));
    reads_argument<<<1, 1>>>(address, out, 3);
    cudaMemcpyFromSymbol(&second, total, sizeof(int));
    cudaMemcpy(&sum, out, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", first, second, sum);
}
