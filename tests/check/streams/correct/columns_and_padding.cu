// Two streams set columns of one array. Its padding, and that of its structs, is never written.
// program: --check
// expect-stdout: 1 3
#include "../kernels.cuh"

struct Item {
    char tag;
    double value;
};

__global__ void set_column(Item *grid, size_t pitch, int column) {
    Item *row = (Item *)((char *)grid + threadIdx.x * pitch);
    row[column].tag = column;
    row[column].value = threadIdx.x;
}

int main() {
    Item *grid, h[4][2];
    size_t pitch;
    cudaMallocPitch(&grid, &pitch, sizeof h[0], 4);
    for (int column = 0; column < 2; column++)
        set_column<<<1, 4, 0, new_stream()>>>(grid, pitch, column);
    cudaMemcpy2D(h, sizeof h[0], grid, pitch, sizeof h[0], 4, cudaMemcpyDeviceToHost);
    printf("%d %g\n", h[3][1].tag, h[3][1].value);
}
