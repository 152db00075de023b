// A range that cannot be pinned for writing. CUDA returns an error, and the program goes on.
#include <cstdio>
#include <cstdlib>
#define PRINT(call) printf("%s -> %s\n", #call, cudaGetErrorName(call)), fflush(stdout)

alignas(4096) static const char table[8192] = {1};
int main() {
    PRINT(cudaHostRegister((void *)table, sizeof table, 0));
    puts("still running");
}
