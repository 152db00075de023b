// cublasDestroy waits for the device, so the host may then read managed memory.
// command: minicuc "$FILE" -lcublas -o scale && MINICU_CHECK=1 ./scale
// expect-stdout: 6
#include <cublas_v2.h>
#include <stdio.h>

int main() {
    float *x, two = 2;
    cudaMallocManaged(&x, sizeof *x);
    *x = 3;
    cublasHandle_t handle;
    cublasCreate_v2(&handle);
    cublasSscal_v2(handle, 1, &two, x, 1);
    cublasDestroy_v2(handle);
    printf("%g\n", *x);
}
