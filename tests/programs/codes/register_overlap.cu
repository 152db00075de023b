// The second range starts before the first and overlaps it. CUDA returns an error, and the program goes on.
#include <cstdio>
#include <cstdlib>
#define PRINT(call) printf("%s -> %s\n", #call, cudaGetErrorName(call)), fflush(stdout)

int main() {
    char *m = (char *)aligned_alloc(4096, 4 * 4096);
    for (int i = 0; i < 4 * 4096; i++)
        m[i] = 0;
    PRINT(cudaHostRegister(m + 4096, 4096, 0));
    PRINT(cudaHostRegister(m, 3 * 4096, 0));
    puts("still running");
}
