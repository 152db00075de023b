// A launch returns at once, and the host looks at the result before the kernel has run.
__global__ void answer(int *result) { *result = 42; }

int main() {
    int *result;
    cudaMallocManaged(&result, sizeof(int));
    answer<<<1, 1>>>(result);
    return *result != 42;
}
