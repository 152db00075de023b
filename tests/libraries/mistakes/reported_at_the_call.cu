// A mistake that shows only within a library is reported at the line that called the library.
// command: minicuc "$FILE" -lcublas && MINICU_CHECK=1 ./a.out
// expect-exit: 1
// expect-stderr: minicu: cublasSgemm: 'lda' is 2, and must be at least 4
// expect-stderr: reported_at_the_call.cu:19:
// expect-stderr: out-of-bounds
// expect-no-stderr: minicu_libraries
// expect-stdout: 7
#include <cublas_v2.h>
#include <stdio.h>

int main() {
    float *x, one = 1;
    cudaMalloc(&x, 16 * sizeof(float));
    cudaMemset(x, 0, 16 * sizeof(float));
    cublasHandle_t handle;
    cublasCreate(&handle);
    printf("%d\n", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, x, 2, x, 4, &one, x, 4));
    cublasSscal(handle, 17, &one, x, 1);
    cudaDeviceSynchronize();
    cublasDestroy(handle);
}
