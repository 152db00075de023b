// Each kind of copy between each two kinds of memory: its code, and whether it copied.
#include <stdio.h>

int main() {
    const char *names[] = {"pageable", "pinned", "device", "managed"};
    int pageable[2], *memory[4] = {pageable};
    cudaMallocHost(&memory[1], sizeof pageable);
    cudaMalloc(&memory[2], sizeof pageable);
    cudaMallocManaged(&memory[3], sizeof pageable);
    for (int from = 0; from < 4; from++)
        for (int to = 0; to < 4; to++) {
            printf("%s to %s:", names[from], names[to]);
            for (int kind = 0; kind < 6; kind++) {
                int one = 1, value = 0;
                cudaMemcpy(memory[from], &one, sizeof one, cudaMemcpyDefault);
                cudaMemcpy(memory[to] + 1, &value, sizeof value, cudaMemcpyDefault);
                cudaDeviceSynchronize();
                int code = cudaMemcpy(memory[to] + 1, memory[from], sizeof(int), (cudaMemcpyKind)kind);
                cudaDeviceSynchronize();
                cudaMemcpy(&value, memory[to] + 1, sizeof value, cudaMemcpyDefault);
                printf(" %d/%d", code, value);
                fflush(stdout);
            }
            printf("\n");
        }
}
