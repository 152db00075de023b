// Each function of cuBLAS, on small whole numbers, so that the results are exact in any order and precision.
// nvcc: -lcublas
// nvcc: -lcublasLt
#include "show.h"
#include <cmath>
#include <cublasLt.h>
#include <cublas_v2.h>

static cublasHandle_t handle;
static const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

#define CHECK(call)                                                                                                    \
    if (cublasStatus_t status = call)                                                                                  \
    printf("%.15s: %s\n", #call, cublasGetStatusName(status))

// The function for Real, of the two.
#define BLAS(name) choose(Real(), cublasS##name, cublasD##name)
template <class F, class D> F choose(float, F f, D) {
    return f;
}
template <class F, class D> D choose(double, F, D d) {
    return d;
}

template <class Real> void test_vectors() {
    const int n = 5000;
    Buffer<Real> x(numbers<Real>(2 * n, -9, 19)), y(numbers<Real>(3 * n, -5, 11, 2));
    Real alpha = 3, result[4];
    int index[3];
    CHECK(BLAS(axpy)(handle, n, &alpha, x, 2, y, -3));
    show("axpy", y.read());
    CHECK(BLAS(scal)(handle, n, &alpha, x, 2));
    show("scal", x.read());
    CHECK(BLAS(dot)(handle, n, x, -1, y, 3, &result[0]));
    CHECK(BLAS(asum)(handle, n, x, 2, &result[1]));
    CHECK(BLAS(nrm2)(handle, n, y, 3, &result[2]));
    CHECK(BLAS(dot)(handle, 0, x, 1, y, 1, &result[3]));
    printf("dot %g, asum %g, nrm2 %.2f, empty %g\n", result[0], result[1], result[2], result[3]);
    CHECK(choose(Real(), cublasIsamax, cublasIdamax)(handle, n, y, 3, &index[0]));
    CHECK(choose(Real(), cublasIsamin, cublasIdamin)(handle, n, y, 3, &index[1]));
    CHECK(choose(Real(), cublasIsamax, cublasIdamax)(handle, n, y, -1, &index[2]));
    printf("iamax %d, iamin %d, backwards %d\n", index[0], index[1], index[2]);
    CHECK(BLAS(swap)(handle, n, x, 1, y, 2));
    CHECK(BLAS(copy)(handle, 100, y, 3, x, -2));
    show("swap and copy", x.read());

    for (Real scale : {Real(sizeof(Real) == 4 ? 1e30 : 1e300), Real(sizeof(Real) == 4 ? 1e-30 : 1e-300)}) {
        Buffer<Real> extreme(std::vector<Real>{3 * scale, -4 * scale});
        CHECK(BLAS(nrm2)(handle, 2, extreme, 1, result));
        printf("nrm2 %.4g\n", result[0]);
    }

    Buffer<Real> scalars(std::vector<Real>{-2, 0});
    CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    CHECK(BLAS(axpy)(handle, n, scalars, x, 1, y, 1));
    CHECK(BLAS(dot)(handle, 1000, x, 1, y, 1, scalars + 1));
    CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    show("scalars on the device", scalars.read());
}

template <class Real> void test_matrices() {
    const int m = 70, n = 37, k = 21, ld = 75, size = ld * ld;
    Buffer<Real> A(numbers<Real>(2 * size, -3, 7)), B(numbers<Real>(2 * size, -2, 5, 2)), C(numbers<Real>(2 * size, 0, 4, 3));
    Real alpha = 2, beta = -1, zero = 0;
    for (cublasOperation_t a : {N, T}) {
        CHECK(BLAS(gemv)(handle, a, m, n, &alpha, A, ld, B, -2, &beta, C, 3));
        show("gemv", C.read());
        for (cublasOperation_t b : {N, T}) {
            CHECK(BLAS(gemm)(handle, a, b, m, n, k, &alpha, A, ld, B, ld - 1, &beta, C, ld - 2));
            show("gemm", C.read());
            CHECK(BLAS(geam)(handle, a, b, m, n, &alpha, A, ld, &beta, B, ld - 1, C + 100, ld - 2));
            show("geam", C.read());
        }
    }
    CHECK(BLAS(ger)(handle, m, n, &alpha, A, 2, B, -1, C, ld));
    show("ger", C.read());
    CHECK(BLAS(gemmStridedBatched)(handle, T, N, 9, 8, 7, &alpha, A, 7, 63, B, 7, 0, &beta, C, 9, 80, 5));
    show("strided", C.read());
    Buffer<Real *> lists(std::vector<Real *>{A + size, A, B, B + 5, C + size, C});
    CHECK(BLAS(gemmBatched)(handle, N, T, 9, 8, 7, &alpha, lists, 9, lists + 2, 8, &beta, lists + 4, 9, 2));
    show("batched", C.read());
    CHECK(BLAS(gemm)(handle, N, N, m, n, 0, &alpha, A, ld, B, ld, &beta, C, ld));
    show("k of 0", C.read());

    // With a beta of 0, the output may hold anything.
    Buffer<Real> fresh(12), spoilt(std::vector<Real>(12, NAN));
    CHECK(BLAS(gemm)(handle, N, N, 3, 4, 5, &alpha, A, 3, B, 5, &zero, fresh, 3));
    CHECK(BLAS(gemv)(handle, N, 12, 4, &alpha, A, 12, B, 1, &zero, spoilt, 1));
    show("fresh", fresh.read());
    show("spoilt", spoilt.read());
}

template <class In, class Out, class Scalar>
void test_mixed(const char *name, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
    Buffer<In> A(numbers<In>(2 * 24 * 16, -2, 5)), B(numbers<In>(2 * 16 * 20, -1, 3, 2));
    Buffer<Out> C(numbers<Out>(2 * 24 * 20, 0, 3, 3));
    Scalar alpha = 2, beta = 1;
    CHECK(cublasGemmEx(handle, T, N, 24, 20, 16, &alpha, A, in, 16, B, in, 16, &beta, C, out, 24, compute, CUBLAS_GEMM_DEFAULT));
    CHECK(cublasGemmStridedBatchedEx(handle, T, N, 24, 20, 16, &alpha, A, in, 16, 24 * 16, B, in, 16, 16 * 20, &beta, C, out, 24,
                                     24 * 20, 2, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    std::vector<Out> result = C.read();
    show(name, std::vector<float>(result.begin(), result.end()));
}

void test_other_products() {
    test_mixed<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    test_mixed<double, double, double>("double", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    test_mixed<half, half, half>("half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    test_mixed<half, float, float>("half to float", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    test_mixed<__nv_bfloat16, __nv_bfloat16, float>("bfloat16", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
    test_mixed<signed char, int, int>("int8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    test_mixed<float, half, float>("float to half", CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F);

    Buffer<half> A(numbers<half>(64, -2, 5)), H(64), scalars(numbers<half>(2, 0, 1));
    Buffer<float> C(64);
    float one = 1, zero = 0;
    cudaMemcpy(scalars, numbers<half>(1, 2, 1).data(), sizeof(half), cudaMemcpyHostToDevice);
    CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    CHECK(cublasHgemm(handle, N, N, 8, 8, 8, scalars, A, 8, A, 8, scalars + 1, H, 8));
    CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    CHECK(cublasSgemmEx(handle, N, T, 8, 8, 8, &one, H, CUDA_R_16F, 8, A, CUDA_R_16F, 8, &zero, C, CUDA_R_32F, 8));
    CHECK(cublasGemmEx(handle, N, N, 8, 8, 8, &one, A, CUDA_R_16F, 8, A, CUDA_R_16F, 8, &one, C, CUDA_R_32F, 8, CUDA_R_32F,
                       CUBLAS_GEMM_DEFAULT));
    show("Hgemm, SgemmEx and the old GemmEx", C.read());

    const int m = 1030, n = 1020, k = 9; // enough for the large tiles
    Buffer<float> left(numbers<float>(m * k, -3, 7)), right(numbers<float>(k * n, -3, 7, 2)), large(m * n);
    CHECK(cublasSgemm(handle, N, N, m, n, k, &one, left, m, right, k, &zero, large, m));
    show("large", large.read());
}

void test_copies(cudaStream_t stream) {
    std::vector<int> from = numbers<int>(40, 1, 99), back(40);
    Buffer<int> on_device(back);
    CHECK(cublasSetVector(6, sizeof(int), from.data(), 2, on_device, 3));
    CHECK(cublasSetMatrix(3, 4, sizeof(int), from.data(), 5, on_device + 20, 4));
    CHECK(cublasSetVectorAsync(2, sizeof(int), from.data(), 1, on_device + 1, 1, stream));
    CHECK(cublasSetMatrixAsync(2, 2, sizeof(int), from.data(), 2, on_device + 36, 2, stream));
    CHECK(cublasGetVectorAsync(10, sizeof(int), on_device, 1, back.data(), 1, stream));
    CHECK(cublasGetMatrixAsync(2, 3, sizeof(int), on_device + 30, 4, back.data() + 10, 2, stream));
    cudaStreamSynchronize(stream);
    CHECK(cublasGetVector(5, sizeof(int), on_device, 3, back.data() + 16, 2));
    CHECK(cublasGetMatrix(3, 3, sizeof(int), on_device + 20, 4, back.data() + 28, 4));
    show("set and get", back);
}

int main() {
    cublasLtHandle_t light;
    cudaStream_t stream, stream_back;
    cublasMath_t math;
    cublasPointerMode_t pointers;
    cudaStreamCreate(&stream);
    CHECK(cublasCreate(&handle));
    CHECK(cublasLtCreate(&light));
    test_vectors<float>();
    test_matrices<float>();

    CHECK(cublasSetStream(handle, stream));
    CHECK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
    CHECK(cublasGetStream(handle, &stream_back));
    CHECK(cublasGetMathMode(handle, &math));
    CHECK(cublasGetPointerMode(handle, &pointers));
    printf("settings: %d %d %d\n", stream_back == stream, math, pointers);
    test_vectors<double>();
    test_matrices<double>();
    test_other_products();
    test_copies(stream);

    for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15})
        printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(status)), cublasGetStatusString(cublasStatus_t(status)));
    CHECK(cublasSetStream(nullptr, stream));
    CHECK(cublasLtDestroy(light));
    CHECK(cublasDestroy(handle));
    cudaStreamDestroy(stream);
}
