__global__ void saxpy(const float *x, float *y, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n)
        y[i] += SCALE * x[i] + OFFSET;
}

void run_saxpy(const float *x, float *y, int n) {
    saxpy<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, y, n);
}
