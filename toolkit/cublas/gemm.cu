// The product of matrices, in all of its forms, by one kernel. A block computes a tile of C. It walks along k a few
// steps at a time, with that strip of A and of B in shared memory, and each thread keeps its part of the tile in
// registers.
#include "call.h"

namespace __cublas {

constexpr int GEMM_THREADS = 256; // 16 by 16
constexpr int DEPTH = 8;          // of a strip
constexpr int RUN = 4;            // a thread's rows, and its columns, lie in runs of this many, 16 runs apart
constexpr int MOST_GRID_SIDE = 65535;

// One of the three matrices, or a batch of them.
struct Operand {
    const void *memory; // the first matrix; or with `is_listed`, an array of pointers to each
    cudaDataType type;
    int leading;
    long long stride = 0;
    bool is_listed = false;
};

struct Product {
    cublasOperation_t transa, transb;
    int m, n, k;
    const void *alpha;
    Operand A, B;
    const void *beta;
    Operand C;
    int batch_count = 1;
};

// One matrix of an Operand. `In` is the type of its elements, or void if only `type` says.
template <class T, class In> struct Elements {
    void *memory;
    ptrdiff_t start;
    cudaDataType type;

    __device__ Elements(const Operand &operand, int batch) : type(operand.type) {
        memory =
            operand.is_listed ? static_cast<void *const *>(operand.memory)[batch] : const_cast<void *>(operand.memory);
        start = batch * operand.stride;
    }

    template <class Stored> __device__ Stored &as(size_t i) const { return static_cast<Stored *>(memory)[start + i]; }

    __device__ T load(size_t i) const {
        if constexpr (!std::is_void<In>::value)
            return as<In>(i);
        else if (type == CUDA_R_16F)
            return __half2float(as<__half>(i));
        else if (type == CUDA_R_16BF)
            return __bfloat162float(as<__nv_bfloat16>(i));
        else
            return type == CUDA_R_8I ? as<signed char>(i) : as<float>(i);
    }

    __device__ void store(size_t i, T value) const {
        if constexpr (!std::is_void<In>::value)
            as<In>(i) = value;
        else if (type == CUDA_R_16F)
            as<__half>(i) = __float2half(value);
        else if (type == CUDA_R_16BF)
            as<__nv_bfloat16>(i) = __float2bfloat16(value);
        else
            as<float>(i) = value;
    }
};

// A thread's share of copying strips, which are SIDE rows of op(A), or columns of op(B), by DEPTH. Neighbouring threads
// take what is neighbouring in memory. What lies outside the matrix is 0.
template <class T, class In, int SIDE> struct StripLoader {
    static constexpr int COUNT = SIDE * DEPTH / GEMM_THREADS;
    Elements<T, In> elements;
    size_t leading;
    bool is_along_k; // neighbours in memory differ in k
    int first, size; // the tile's first row or column, and the matrix's number of them
    int k;
    T held[COUNT];

    __device__ int side_of(int i) const {
        int rank = threadIdx.x + i * GEMM_THREADS;
        return is_along_k ? rank / DEPTH : rank % SIDE;
    }
    __device__ int depth_of(int i) const {
        int rank = threadIdx.x + i * GEMM_THREADS;
        return is_along_k ? rank % DEPTH : rank / SIDE;
    }

    __device__ void fetch(int start) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            unsigned side = first + side_of(i);
            unsigned depth = start + depth_of(i);
            size_t index = is_along_k ? depth + side * leading : side + depth * leading;
            held[i] = side < size && depth < k ? elements.load(index) : T(0);
        }
    }

    __device__ void put(T (*strip)[SIDE + RUN]) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            strip[depth_of(i)][side_of(i)] = held[i];
    }
};

template <class T> struct alignas(RUN * sizeof(T)) Run {
    T at[RUN];
};

// T is the type of the computation, and a thread has RUNS runs each way.
template <class T, class In, class Out, int RUNS>
__global__ void __launch_bounds__(GEMM_THREADS, 2)
    gemm_kernel(Product p, Scalar<T> alpha, Scalar<T> beta, dim3 first_block) {
    constexpr int SIDE = 16 * RUN * RUNS;
    // The padding spreads the stores of a strip that runs along k over all banks.
    __shared__ alignas(Run<T>) T a_strip[DEPTH][SIDE + RUN];
    __shared__ alignas(Run<T>) T b_strip[DEPTH][SIDE + RUN];

    int batch = first_block.z + blockIdx.z;
    int first_row = blockIdx.x * SIDE;
    int first_column = (first_block.y + blockIdx.y) * SIDE;
    int own_row = threadIdx.x % 16 * RUN;
    int own_column = threadIdx.x / 16 * RUN;
    int k = alpha.get() == 0 ? 0 : p.k;
    StripLoader<T, In, SIDE> a = {{p.A, batch}, (size_t)p.A.leading, p.transa != CUBLAS_OP_N, first_row, p.m, k};
    StripLoader<T, In, SIDE> b = {{p.B, batch}, (size_t)p.B.leading, p.transb == CUBLAS_OP_N, first_column, p.n, k};

    T sums[RUNS * RUN][RUNS * RUN] = {};
    a.fetch(0);
    b.fetch(0);
    for (unsigned start = 0; start < k; start += DEPTH) {
        a.put(a_strip);
        b.put(b_strip);
        __syncthreads();
        a.fetch(start + DEPTH); // which arrives while this strip is multiplied
        b.fetch(start + DEPTH);
#pragma unroll
        for (int step = 0; step < DEPTH; step++) {
            Run<T> rows[RUNS], columns[RUNS];
#pragma unroll
            for (int run = 0; run < RUNS; run++) {
                rows[run] = *reinterpret_cast<Run<T> *>(&a_strip[step][own_row + run * 16 * RUN]);
                columns[run] = *reinterpret_cast<Run<T> *>(&b_strip[step][own_column + run * 16 * RUN]);
            }
#pragma unroll
            for (int j = 0; j < RUNS * RUN; j++)
#pragma unroll
                for (int i = 0; i < RUNS * RUN; i++)
                    sums[j][i] += rows[i / RUN].at[i % RUN] * columns[j / RUN].at[j % RUN];
        }
        __syncthreads();
    }

    Elements<T, Out> c(p.C, batch);
    T scale = alpha.get();
    T old_scale = beta.get();
#pragma unroll
    for (int j = 0; j < RUNS * RUN; j++) {
#pragma unroll
        for (int i = 0; i < RUNS * RUN; i++) {
            unsigned row = first_row + own_row + i / RUN * 16 * RUN + i % RUN;
            unsigned column = first_column + own_column + j / RUN * 16 * RUN + j % RUN;
            if (row >= p.m || column >= p.n)
                continue;
            size_t index = row + (size_t)column * p.C.leading;
            c.store(index, old_scale == 0 ? scale * sums[j][i] : scale * sums[j][i] + old_scale * c.load(index));
        }
    }
}

template <class T, class In, class Out, int RUNS = 1>
static cublasStatus_t run(Call &call, const Product &p, Scalar<T> alpha, Scalar<T> beta) {
    constexpr int SIDE = 16 * RUN * RUNS;
    size_t column_tiles = divide_up(p.n, SIDE);
    for (size_t z = 0; z < (size_t)p.batch_count && p.m > 0; z += MOST_GRID_SIDE) {
        for (size_t y = 0; y < column_tiles; y += MOST_GRID_SIDE) {
            dim3 grid(divide_up(p.m, SIDE), smaller(column_tiles - y, MOST_GRID_SIDE),
                      smaller(p.batch_count - z, MOST_GRID_SIDE));
            call.launch(gemm_kernel<T, In, Out, RUNS>, grid, GEMM_THREADS, p, alpha, beta, dim3(0, y, z));
        }
    }
    return call.status;
}

template <class T, class In, class Out, int RUNS = 1> static cublasStatus_t run(Call &call, const Product &p) {
    return run<T, In, Out, RUNS>(call, p, call.scalar(static_cast<const T *>(p.alpha)),
                                 call.scalar(static_cast<const T *>(p.beta)));
}

struct Widen {
    const __half *alpha, *beta;
    float *wide;
    __device__ void operator()(size_t i) const { wide[i] = __half2float(i == 0 ? *alpha : *beta); }
};

// Here even halves are summed as floats, so alpha and beta are widened, on the side where they are.
static cublasStatus_t run_with_halves(Call &call, const Product &p) {
    Scalar<__half> alpha = call.scalar(static_cast<const __half *>(p.alpha));
    Scalar<__half> beta = call.scalar(static_cast<const __half *>(p.beta));
    if (call.status || !alpha.on_device)
        return run<float, void, void>(call, p, {__half2float(alpha.value), nullptr},
                                      {__half2float(beta.value), nullptr});
    float *wide = nullptr;
    if (call.check(cudaMallocAsync(&wide, 2 * sizeof *wide, call.handle->stream)))
        return call.status;
    call.for_each(2, Widen{alpha.on_device, beta.on_device, wide});
    run<float, void, void>(call, p, {0, wide}, {0, wide + 1});
    return call.check(cudaFreeAsync(wide, call.handle->stream));
}

static cublasStatus_t run_with_floats(Call &call, const Product &p) {
    constexpr size_t LEAST_FOR_LARGE_TILES = 1 << 20; // elements, which keep a large GPU busy even so
    if (p.A.type != CUDA_R_32F)
        return run<float, void, void>(call, p);
    bool is_large = p.m > 64 && p.n > 64 && (size_t)p.m * p.n >= LEAST_FOR_LARGE_TILES / p.batch_count;
    return is_large ? run<float, float, float, 2>(call, p) : run<float, float, float>(call, p);
}

static cublasStatus_t gemm(Call call, const Product &p, cublasComputeType_t compute_type) {
    call.require_at_least("m", p.m, 0);
    call.require_at_least("n", p.n, 0);
    call.require_at_least("k", p.k, 0);
    call.require_at_least("batch_count", p.batch_count, 0);
    call.require_matrix("lda", p.A.leading, p.transa, p.m, p.k);
    call.require_matrix("ldb", p.B.leading, p.transb, p.k, p.n);
    call.require_matrix("ldc", p.C.leading, CUBLAS_OP_N, p.m, p.n);
    if (call.status || p.m == 0 || p.n == 0 || p.batch_count == 0)
        return call.status;

    cudaDataType in = p.A.type, out = p.C.type;
    if (p.B.type != in)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    bool is_short_float = in == CUDA_R_16F || in == CUDA_R_16BF;
    switch (compute_type) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        if (in == CUDA_R_16F && out == in)
            return run_with_halves(call, p);
        break;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
        if (is_short_float ? out == in || out == CUDA_R_32F
                           : (in == CUDA_R_32F || in == CUDA_R_8I) && out == CUDA_R_32F)
            return run_with_floats(call, p);
        break;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        if (in == CUDA_R_64F && out == in)
            return run<double, double, double>(call, p);
        break;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        if (in == CUDA_R_8I && out == CUDA_R_32I)
            return run<int, signed char, int>(call, p);
        break;
    }
    return CUBLAS_STATUS_NOT_SUPPORTED;
}

static cublasComputeType_t computed_as(cudaDataType type) {
    if (type == CUDA_R_16F)
        return CUBLAS_COMPUTE_16F;
    if (type == CUDA_R_64F)
        return CUBLAS_COMPUTE_64F;
    return type == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F;
}

} // namespace __cublas

using namespace __cublas;

// What every form starts with, as parameters and as arguments.
#define SHAPE cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define GEMM(compute_type, ...) gemm({__func__, handle}, {transa, transb, m, n, k, alpha, __VA_ARGS__}, compute_type)

#define PLAIN_FORMS(T, LETTER, type)                                                                                   \
    cublasStatus_t cublas##LETTER##gemm(SHAPE, const T *alpha, const T *A, int lda, const T *B, int ldb,               \
                                        const T *beta, T *C, int ldc) {                                                \
        return GEMM(computed_as(type), {A, type, lda}, {B, type, ldb}, beta, {C, type, ldc});                          \
    }                                                                                                                  \
    cublasStatus_t cublas##LETTER##gemmStridedBatched(SHAPE, const T *alpha, const T *A, int lda, long long strideA,   \
                                                      const T *B, int ldb, long long strideB, const T *beta, T *C,     \
                                                      int ldc, long long strideC, int batch_count) {                   \
        return GEMM(computed_as(type), {A, type, lda, strideA}, {B, type, ldb, strideB}, beta,                         \
                    {C, type, ldc, strideC}, batch_count);                                                             \
    }

#define LISTED_FORM(T, LETTER, type)                                                                                   \
    cublasStatus_t cublas##LETTER##gemmBatched(SHAPE, const T *alpha, const T *const A[], int lda, const T *const B[], \
                                               int ldb, const T *beta, T *const C[], int ldc, int batch_count) {       \
        return GEMM(computed_as(type), {A, type, lda, 0, true}, {B, type, ldb, 0, true}, beta,                         \
                    {C, type, ldc, 0, true}, batch_count);                                                             \
    }

#define EX_FORMS(ComputeType, convert)                                                                                 \
    cublasStatus_t cublasGemmEx(SHAPE, const void *alpha, const void *A, cudaDataType A_type, int lda, const void *B,  \
                                cudaDataType B_type, int ldb, const void *beta, void *C, cudaDataType C_type, int ldc, \
                                ComputeType compute_type, cublasGemmAlgo_t) {                                          \
        return GEMM(convert(compute_type), {A, A_type, lda}, {B, B_type, ldb}, beta, {C, C_type, ldc});                \
    }                                                                                                                  \
    cublasStatus_t cublasGemmStridedBatchedEx(                                                                         \
        SHAPE, const void *alpha, const void *A, cudaDataType A_type, int lda, long long strideA, const void *B,       \
        cudaDataType B_type, int ldb, long long strideB, const void *beta, void *C, cudaDataType C_type, int ldc,      \
        long long strideC, int batch_count, ComputeType compute_type, cublasGemmAlgo_t) {                              \
        return GEMM(convert(compute_type), {A, A_type, lda, strideA}, {B, B_type, ldb, strideB}, beta,                 \
                    {C, C_type, ldc, strideC}, batch_count);                                                           \
    }

PLAIN_FORMS(float, S, CUDA_R_32F)
PLAIN_FORMS(double, D, CUDA_R_64F)
PLAIN_FORMS(__half, H, CUDA_R_16F)
LISTED_FORM(float, S, CUDA_R_32F)
LISTED_FORM(double, D, CUDA_R_64F)
EX_FORMS(cublasComputeType_t, )
EX_FORMS(cudaDataType, computed_as)

cublasStatus_t cublasSgemmEx(SHAPE, const float *alpha, const void *A, cudaDataType A_type, int lda, const void *B,
                             cudaDataType B_type, int ldb, const float *beta, void *C, cudaDataType C_type, int ldc) {
    return GEMM(CUBLAS_COMPUTE_32F, {A, A_type, lda}, {B, B_type, ldb}, beta, {C, C_type, ldc});
}
