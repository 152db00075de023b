// A course's lab: a struct for matrices, tiles in shared memory, and a check against the CPU.
#include <stdio.h>
#include <stdlib.h>
#define TILE 8

typedef struct {
    int width, height;
    float *elements;
} Matrix;

__device__ float at(const Matrix m, int row, int col) {
    return row < m.height && col < m.width ? m.elements[row * m.width + col] : 0.0f;
}

__global__ void multiply(Matrix a, Matrix b, Matrix c) {
    __shared__ float as[TILE][TILE], bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float total = 0;
    for (int t = 0; t < a.width; t += TILE) {
        as[ty][tx] = at(a, row, t + tx);
        bs[ty][tx] = at(b, t + ty, col);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++)
            total += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    if (row < c.height && col < c.width)
        c.elements[row * c.width + col] = total;
}

static Matrix upload(int height, int width, float *host) {
    Matrix m = {width, height, NULL};
    for (int i = 0; i < width * height; i++)
        host[i] = (float)(i * 7 % 11 - 5);
    cudaMalloc(&m.elements, width * height * sizeof(float));
    cudaMemcpy(m.elements, host, width * height * sizeof(float), cudaMemcpyHostToDevice);
    return m;
}

int main(int argc, char **argv) {
    static float ha[19 * 13], hb[13 * 21], hc[19 * 21];
    Matrix a = upload(19, 13, ha), b = upload(13, 21, hb), c = upload(19, 21, hc);
    dim3 block(TILE, TILE), grid(ceil(21.0 / TILE), ceil(19.0 / TILE));
    multiply<<<grid, block>>>(a, b, c);
    cudaMemcpy(hc, c.elements, sizeof hc, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < 19 * 21; i++) {
        float want = 0;
        for (int k = 0; k < 13; k++)
            want += ha[i / 21 * 13 + k] * hb[k * 21 + i % 21];
        wrong += want != hc[i];
    }
    printf("%d wrong; corners %g %g\n", wrong, hc[0], hc[19 * 21 - 1]);
}
