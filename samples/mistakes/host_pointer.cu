// The kernel is given the host's array, and not a copy of it on the device.
__global__ void twice(float *values) { values[threadIdx.x] *= 2; }

int main() {
    float values[4] = {1, 2, 3, 4};
    twice<<<1, 4>>>(values);
    return cudaDeviceSynchronize() != cudaSuccess;
}
