/* An older book's style: a checking macro, casts to void **, and one block for each element. */
#include <stdio.h>
#include <cuda.h>

static void HandleError(cudaError_t err, const char *file, int line) {
    if (err != cudaSuccess) {
        printf("%s in %s at line %d\n", cudaGetErrorString(err), file, line);
        exit(EXIT_FAILURE);
    }
}
#define CHECKED(err) (HandleError(err, __FILE__, __LINE__))
#define N 10

__global__ void sum(int *a, int *b, int *sum) {
    int tid = blockIdx.x;
    if (tid < N)
        sum[tid] = a[tid] + b[tid];
}

int main(void) {
    int a[N], b[N], c[N];
    int *dev_a, *dev_b, *dev_c;
    CHECKED(cudaMalloc((void **)&dev_a, N * sizeof(int)));
    CHECKED(cudaMalloc((void **)&dev_b, N * sizeof(int)));
    CHECKED(cudaMalloc((void **)&dev_c, N * sizeof(int)));
    for (int i = 0; i < N; i++) {
        a[i] = 7 - i;
        b[i] = i * i * i;
    }
    CHECKED(cudaMemcpy(dev_a, a, sizeof a, cudaMemcpyHostToDevice));
    CHECKED(cudaMemcpy(dev_b, b, sizeof b, cudaMemcpyHostToDevice));
    sum<<<N, 1>>>(dev_a, dev_b, dev_c);
    CHECKED(cudaMemcpy(c, dev_c, sizeof c, cudaMemcpyDeviceToHost));
    for (int i = 0; i < N; i++)
        printf("%d + %d = %d\n", a[i], b[i], c[i]);
    CHECKED(cudaFree(dev_a));
    CHECKED(cudaFree(dev_b));
    CHECKED(cudaFree(dev_c));
    return 0;
}
