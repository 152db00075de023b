// cudaLimitPrintfFifoSize must keep all 131072 lines. They go to a temporary file, and are only counted.
#include <cstdio>
#include <cstdlib>
#define PRINT(call) printf("%s -> %s\n", #call, cudaGetErrorName(call)), fflush(stdout)

#include <unistd.h>
__global__ void k() {
    printf("%d\n", threadIdx.x);
}
int main() {
    PRINT(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 64 << 20));
    FILE *f = tmpfile();
    int saved = dup(1);
    dup2(fileno(f), 1);
    k<<<512, 256>>>();
    cudaError_t e = cudaDeviceSynchronize();
    fflush(stdout);
    dup2(saved, 1);
    rewind(f);
    int lines = 0;
    for (int c; (c = getc(f)) != EOF;)
        lines += c == '\n';
    printf("%s, %d lines of 131072\n", cudaGetErrorName(e), lines);
}
