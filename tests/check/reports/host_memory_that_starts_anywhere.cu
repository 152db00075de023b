// The mapping starts 4 bytes before the doubles, so their offsets in it are not aligned.
// command: minicuc "$FILE" -o program; MINICU_CHECK=1 ./program
// expect-stderr: 0 errors, 0 warnings
__global__ void fill(double *values) {
    if (blockIdx.x == 0)
        ((int *)values)[-1] = 1;
    values[blockIdx.x] = blockIdx.x;
}

int main() {
    static double memory[1025];
    char *start = (char *)memory + 4, *mapped;
    cudaHostRegister(start, sizeof memory - 4, cudaHostRegisterMapped);
    cudaHostGetDevicePointer((void **)&mapped, start, 0);
    fill<<<1024, 1>>>((double *)(mapped + 4));
    return cudaDeviceSynchronize() != cudaSuccess || memory[1024] != 1023;
}
