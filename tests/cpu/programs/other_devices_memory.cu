// A kernel reaches another device's memory only once peer access is on.
// command: minicuc "$FILE" -o peers && MINICU_CPU_DEVICES=2 MINICU_DEVICE=cpu ./peers on
// command: MINICU_CPU_DEVICES=2 MINICU_DEVICE=cpu ./peers
// expect-exit: 1
// expect-stderr: writes value[0], which is in the memory of device 0, but the kernel runs on device 1
__global__ void set(int *value) {
    *value = 1;
}

int main(int argc, char **) {
    int *value;
    cudaMalloc(&value, sizeof *value);
    cudaSetDevice(1);
    if (argc > 1)
        cudaDeviceEnablePeerAccess(0, 0);
    set<<<1, 1>>>(value);
    cudaDeviceSynchronize();
}
