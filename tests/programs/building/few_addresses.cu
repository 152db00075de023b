// Under a grader's `ulimit -v`, the addresses of freed memory are used again. The sanitizers cannot start under one.
// command: minicuc "$FILE" && if [ -z "$MINICU_SANITIZE" ]; then ulimit -v 2000000; fi && ./a.out
// expect-stdout: 100 allocations
#include <stdio.h>

int main() {
    int count = 0;
    for (void *memory; count < 100 && cudaMalloc(&memory, 64 << 20) == cudaSuccess; count++)
        cudaFree(memory);
    printf("%d allocations\n", count);
}
