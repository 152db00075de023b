// n / 256 rounds down, so the last elements get no thread.
__global__ void ones(float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = 1;
}

int main() {
    const int n = 1000;
    float host[n], *device;
    cudaMalloc(&device, sizeof host);
    ones<<<n / 256, 256>>>(device, n);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
}
