// An access has the name of its parameter, even if that points into the middle of a buffer.
// command: minicuc "$FILE" -o program; MINICU_PROFILE=1 MINICU_HTML=page.html ./program 2>/dev/null; grep -o '>[rw][a-z]* [^<]*</button>' page.html
// expect-stdout: >read from<
// expect-stdout: >write to<
// expect-no-stdout: buffer
__global__ void move(int *to, const int *from) {
    int value = from[threadIdx.x];
    to[threadIdx.x] = value;
}

int main() {
    int *a;
    cudaMalloc(&a, 96 * sizeof(int));
    move<<<1, 32>>>(a + 64, a + 32);
    return cudaDeviceSynchronize();
}
