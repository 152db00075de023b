// Many small launches until a flag says that the solution has settled, in double precision, with global objects.
#include <cstdio>
#define IDX(i, j) ((i) * n + (j))
static const int n = 10;

struct Grid {
    double *cells;
    Grid() {
        double host[n * n] = {};
        for (int j = 0; j < n; j++)
            host[j] = 100;
        cudaMalloc(&cells, sizeof host);
        cudaMemcpy(cells, host, sizeof host, cudaMemcpyHostToDevice);
    }
    ~Grid() { cudaFree(cells); }
} grids[2];

__device__ int changed;

__global__ void relax(const double *old, double *next) {
    int i = threadIdx.y + 1, j = threadIdx.x + 1;
    next[IDX(i, j)] = (old[IDX(i - 1, j)] + old[IDX(i + 1, j)] + old[IDX(i, j - 1)] + old[IDX(i, j + 1)]) / 4;
    if (fabs(next[IDX(i, j)] - old[IDX(i, j)]) > 1e-3)
        atomicExch(&changed, 1);
}

int main() {
    int steps = 0, again;
    do {
        again = 0;
        cudaMemcpyToSymbol(changed, &again, sizeof again);
        relax<<<1, {n - 2, n - 2}>>>(grids[steps % 2].cells, grids[1 - steps % 2].cells);
        cudaMemcpyFromSymbol(&again, changed, sizeof again);
    } while (++steps < 1000 && again);
    double centre;
    cudaMemcpy(&centre, grids[steps % 2].cells + IDX(n / 2, n / 2), sizeof centre, cudaMemcpyDeviceToHost);
    printf("%d steps, centre %.6f\n", steps, centre);
}
