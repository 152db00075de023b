// The program of whole_program.test. Its first argument says how it behaves.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__global__ void store(int *out) {
    *out = threadIdx.x + 1;
    printf("stored by thread %d\n", threadIdx.x);
}

int main(int argc, char **argv) {
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    store<<<1, strcmp(argv[1], "race") == 0 ? 64 : 1>>>(out);
    cudaDeviceSynchronize();
    printf("%s %d\n", argv[argc - 1], *out);
    while (strcmp(argv[1], "loop") == 0)
        pause();
    if (strcmp(argv[1], "kill") == 0)
        raise(SIGKILL);
    if (strcmp(argv[1], "twice") == 0 && cudaFree(out) == cudaSuccess)
        cudaFree(out);
    return STATUS;
}
