// Each kernel's counts are summed over its launches: 1 + 2 + 3 warps, and 1.
// command: minicuc "$FILE" -o program; MINICU_PROFILE=1 MINICU_JSON=r.json ./program; python3 -c 'import json;
//+ print([(k["kernel"], k["launches"], k["global_sectors"]) for k in json.load(open("r.json"))["kernels"]])'
// expect-stdout: [('fill', 3, 24), ('mark', 1, 1)]
// expect-stderr: 3 launches, the largest with grid (3,1,1)
__global__ void fill(int *a) {
    a[blockIdx.x * 32 + threadIdx.x] = 1;
}

__global__ void mark(int *a) {
    *a = 2;
}

int main() {
    int *a;
    cudaMalloc(&a, 96 * sizeof(int));
    for (int blocks = 1; blocks <= 3; blocks++)
        fill<<<blocks, 32>>>(a);
    mark<<<1, 1>>>(a);
    return cudaDeviceSynchronize();
}
