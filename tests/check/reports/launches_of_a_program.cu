// The end of a launch orders all that it did. What copies write is tracked between launches, and counts add up.
// command: minicuc "$FILE" -o program; MINICU_CHECK=1 MINICU_JSON=r.json ./program || echo "exit $?"; python3 -c
//+ 'import json; print([(f["kernel"], f["kind"], f["count"]) for f in json.load(open("r.json"))["findings"]])'
// expect-stdout: exit 1
// expect-stdout: [('twice', 'uninitialized', 24)]
__global__ void fill(int *a) {
    a[blockIdx.x] = 1;
}

__global__ void twice(const int *a, int *b) {
    b[blockIdx.x] = 2 * a[gridDim.x - 1 - blockIdx.x];
}

int main() {
    int *a, *b, *c, *managed, host[8] = {};
    cudaMalloc(&a, 32 * sizeof(int));
    cudaMalloc(&b, 32 * sizeof(int));
    cudaMalloc(&c, 33 * sizeof(int));
    cudaMallocManaged(&managed, 32 * sizeof(int));

    fill<<<8, 1>>>(a);
    cudaMemcpy(a + 8, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(a + 16, 0, 8 * sizeof(int));
    twice<<<24, 1>>>(a, b); // all 24 are written

    cudaMemcpy(c + 1, a, 32 * sizeof(int), cudaMemcpyDeviceToDevice);
    for (int i = 0; i < 3; i++)
        twice<<<32, 1>>>(c + 1, b); // the last 8 never were

    cudaDeviceSynchronize();
    for (int i = 0; i < 32; i++)
        managed[i] = i;
    twice<<<32, 1>>>(managed, b);
    return cudaDeviceSynchronize();
}
