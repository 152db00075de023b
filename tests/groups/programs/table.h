// A table of what each thread of a block got for each expression. With an argument, a program prints all of it.
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROWS = 128, MOST_THREADS = 256 };

struct Row {
    char name[100];
    long long values[MOST_THREADS];
};

__device__ __noinline__ void note(Row *row, const char *name, long long value) {
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    row->values[thread] = value;
    for (int i = 0; thread == 0 && name[i] && i < 99; i++)
        row->name[i] = name[i];
}

#define NOTE(...) note(rows++, #__VA_ARGS__, (__VA_ARGS__))

static bool shows_all;

static void require_success() {
    cudaError_t error = cudaDeviceSynchronize();
    if (error == cudaSuccess)
        error = cudaGetLastError();
    if (error == cudaSuccess)
        return;
    printf("%s\n", cudaGetErrorName(error));
    exit(2);
}

static unsigned hash_of(const void *bytes, size_t size) {
    unsigned hash = 2166136261u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619u;
    return hash;
}

// Each row as a hash, and the values of a few threads.
static void tabulate(const char *title, void (*kernel)(Row *), dim3 block) {
    Row *rows;
    cudaMallocManaged(&rows, MOST_ROWS * sizeof *rows);
    cudaMemset(rows, 0, MOST_ROWS * sizeof *rows);
    kernel<<<1, block>>>(rows);
    require_success();
    printf("== %s\n", title);
    unsigned threads = block.x * block.y * block.z;
    for (const Row *row = rows; row->name[0]; row++) {
        printf("%08x %s:", hash_of(row->values, sizeof row->values), row->name);
        for (unsigned i = 0; i < threads; i += shows_all ? 1 : threads / 5 | 1)
            printf(" %lld", row->values[i]);
        printf("\n");
    }
    cudaFree(rows);
}
