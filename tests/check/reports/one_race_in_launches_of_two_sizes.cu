// One warp shows the race by other threads and lines than four do, but it is one mistake.
// command: minicuc "$FILE" -o program; MINICU_CHECK=1 MINICU_JSON=r.json ./program || true; python3 -c
//+ 'import json; print([f["kind"] for f in json.load(open("r.json"))["findings"]])'
// expect-stdout: ['race']
__global__ void reduce(int *out) {
    __shared__ int cache[128];
    cache[threadIdx.x] = 1;
    for (int half = blockDim.x / 2; half > 0; half /= 2)
        if (threadIdx.x < half)
            cache[threadIdx.x] += cache[threadIdx.x + half];
    if (threadIdx.x == 0)
        *out = cache[0];
}

int main() {
    int *out;
    cudaMalloc(&out, sizeof(int));
    for (int threads = 2; threads <= 128; threads *= 4)
        reduce<<<1, threads>>>(out);
    return cudaDeviceSynchronize();
}
