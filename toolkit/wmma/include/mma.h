// nvcuda::wmma: a warp multiplies small matrices on a tensor core. A fragment is one lane's share of a matrix, and
// each function here is one PTX instruction, which all 32 lanes must execute together.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <type_traits>

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;

struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32; // a float, of whose fraction only the first 10 bits count
}

__device__ inline float __float_to_tf32(float value) {
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    return __uint_as_float(bits);
}

namespace details {

template <class A, class B> using same = ::std::is_same<A, B>;

template <class T> __host__ __device__ constexpr const char *type_name() {
    return same<T, __half>::value            ? ".f16"
           : same<T, __nv_bfloat16>::value   ? ".bf16"
           : same<T, precision::tf32>::value ? ".tf32"
           : same<T, float>::value           ? ".f32"
           : same<T, double>::value          ? ".f64"
           : same<T, signed char>::value     ? ".s8"
           : same<T, unsigned char>::value   ? ".u8"
           : same<T, int>::value             ? ".s32"
                                             : "";
}

template <class Use> __host__ __device__ constexpr const char *use_name() {
    return same<Use, matrix_a>::value ? ".a" : same<Use, matrix_b>::value ? ".b" : ".c";
}

template <class Layout> __host__ __device__ constexpr const char *layout_name() {
    return same<Layout, row_major>::value ? ".row" : ".col";
}

// Whatever its shape, a fragment of halves for A or B has 16. Those that it does not need repeat the others.
template <class Use, int M, int N, int K, class T> __host__ __device__ constexpr int count_elements() {
    return same<Use, accumulator>::value ? M * N / 32
           : same<T, __half>::value      ? 16
           : same<Use, matrix_a>::value  ? M * K / 32
                                         : K * N / 32;
}

// An accumulator does not say what is summed in it, so it may have the shape of any type that can be.
template <class Use, int M, int N, int K, class T> __host__ __device__ constexpr bool is_shape() {
    bool is_sum = same<Use, accumulator>::value;
    if (same<T, double>::value)
        return M == 8 && N == 8 && K == 4;
    if (M == 16 && N == 16 && K == 8)
        return is_sum ? same<T, float>::value : same<T, precision::tf32>::value;
    bool is_only_summed = same<T, float>::value || same<T, int>::value;
    bool has_use = same<T, __half>::value || (is_sum == is_only_summed && !same<T, precision::tf32>::value);
    return has_use && K == 16 && M * N == 256 && M >= 8 && N >= 8;
}

template <int K, class T> __host__ __device__ constexpr bool is_in_architecture() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    return K == 16 && !same<T, __nv_bfloat16>::value;
#else
    return true;
#endif
}

} // namespace details

template <class Use, int M, int N, int K, class T, class Layout = void> struct __align__(8) fragment {
    static_assert(details::type_name<T>()[0] != '\0' && details::is_shape<Use, M, N, K, T>(),
                  "no tensor core has this shape for this type");
    static_assert(details::is_in_architecture<K, T>(), "a fragment of bfloat16, tf32 or double needs -arch=sm_80");
    static_assert(details::same<Use, accumulator>::value == details::same<Layout, void>::value,
                  "a fragment for A or B needs row_major or col_major, and an accumulator takes neither");

    typedef T element_type;
    typedef typename ::std::conditional<details::same<T, precision::tf32>::value, float, T>::type storage_element_type;
    enum { num_elements = details::count_elements<Use, M, N, K, T>(), num_storage_elements = num_elements };

    storage_element_type x[num_elements];
};

namespace details {

// The number of operands of an `asm` is fixed, and that of a fragment's registers is not. So each statement has eight
// operands for each fragment, of which its text names only as many as there are.
template <class Fragment> __host__ __device__ constexpr int registers() { return sizeof(Fragment::x) / 4; }

#define MINICU_OUTPUTS(to, count)                                                                                      \
    "=r"(to[0]), "=r"(count > 1 ? to[1] : unused), "=r"(count > 2 ? to[2] : unused), "=r"(count > 3 ? to[3] : unused), \
        "=r"(count > 4 ? to[4] : unused), "=r"(count > 5 ? to[5] : unused), "=r"(count > 6 ? to[6] : unused),          \
        "=r"(count > 7 ? to[7] : unused)
#define MINICU_INPUTS(from, count)                                                                                     \
    "r"(from[0]), "r"(from[1 % count]), "r"(from[2 % count]), "r"(from[3 % count]), "r"(from[4 % count]),              \
        "r"(from[5 % count]), "r"(from[6 % count]), "r"(from[7 % count])

#define MINICU_FIRST_1 "{%0}"
#define MINICU_FIRST_2 "{%0, %1}"
#define MINICU_FIRST_4 "{%0, %1, %2, %3}"
#define MINICU_FIRST_8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define MINICU_A_1 "{%8}"
#define MINICU_A_2 "{%8, %9}"
#define MINICU_A_4 "{%8, %9, %10, %11}"
#define MINICU_A_8 "{%8, %9, %10, %11, %12, %13, %14, %15}"
#define MINICU_B_1 "{%16}"
#define MINICU_B_2 "{%16, %17}"
#define MINICU_B_4 "{%16, %17, %18, %19}"
#define MINICU_B_8 "{%16, %17, %18, %19, %20, %21, %22, %23}"
#define MINICU_C_4 "{%24, %25, %26, %27}"
#define MINICU_C_8 "{%24, %25, %26, %27, %28, %29, %30, %31}"

// ---- Loading and storing. A GPU has faster ways for shared memory, if it is told. ----

#define MINICU_LOAD(count)                                                                                             \
    if constexpr (Count == count)                                                                                      \
    asm volatile("wmma.load%10.sync.aligned%11.m%12n%13k%14%15%16 " MINICU_FIRST_##count ", [%8], %9;"                 \
                 : MINICU_OUTPUTS(to, count)                                                                           \
                 : "l"(address), "r"(stride), "C"(use_name<Use>()), MINICU_PLACE                                       \
                 : "memory")
#define MINICU_STORE(count)                                                                                            \
    if constexpr (Count == count)                                                                                      \
    asm volatile("wmma.store.d.sync.aligned%10.m%11n%12k%13%14%15 [%8], " MINICU_FIRST_##count ", %9;"                 \
                 :                                                                                                     \
                 : MINICU_INPUTS(from, count), "l"(address), "r"(stride), MINICU_PLACE                                 \
                 : "memory")
#define MINICU_PLACE                                                                                                   \
    "C"(layout_name<Layout>()), "n"(M), "n"(N), "n"(K), "C"(IsShared ? ".shared" : ""), "C"(type_name<T>())

template <bool IsShared, class Layout, class Use, int M, int N, int K, class T, class Own>
__device__ void load_from(fragment<Use, M, N, K, T, Own> &matrix, size_t address, unsigned stride) {
    constexpr int Count = registers<fragment<Use, M, N, K, T, Own>>();
    if constexpr (same<T, double>::value && Count == 2) {
        asm volatile("wmma.load%3.sync.aligned%4.m%5n%6k%7%8%9 {%0}, [%1], %2;"
                     : "=d"(matrix.x[0])
                     : "l"(address), "r"(stride), "C"(use_name<Use>()), MINICU_PLACE);
    } else if constexpr (same<T, double>::value) {
        asm volatile("wmma.load.c.sync.aligned%4.m%5n%6k%7%8%9 {%0, %1}, [%2], %3;"
                     : "=d"(matrix.x[0]), "=d"(matrix.x[1])
                     : "l"(address), "r"(stride), MINICU_PLACE);
    } else {
        unsigned *to = (unsigned *)matrix.x;
        unsigned unused;
        MINICU_LOAD(1);
        MINICU_LOAD(2);
        MINICU_LOAD(4);
        MINICU_LOAD(8);
    }
}

template <bool IsShared, class Layout, int M, int N, int K, class T>
__device__ void store_to(size_t address, const fragment<accumulator, M, N, K, T> &matrix, unsigned stride) {
    constexpr int Count = registers<fragment<accumulator, M, N, K, T>>();
    if constexpr (same<T, double>::value) {
        asm volatile("wmma.store.d.sync.aligned%4.m%5n%6k%7%8%9 [%2], {%0, %1}, %3;"
                     :
                     : "d"(matrix.x[0]), "d"(matrix.x[1]), "l"(address), "r"(stride), MINICU_PLACE);
    } else {
        const unsigned *from = (const unsigned *)matrix.x;
        MINICU_STORE(4);
        MINICU_STORE(8);
    }
}

template <class Layout, class Fragment> __device__ void load(Fragment &matrix, const void *from, unsigned stride) {
    if (__isShared(from))
        load_from<true, Layout>(matrix, __cvta_generic_to_shared(from), stride);
    else
        load_from<false, Layout>(matrix, (size_t)from, stride);
}

template <class Layout, class Fragment> __device__ void store(void *to, const Fragment &matrix, unsigned stride) {
    if (__isShared(to))
        store_to<true, Layout>(__cvta_generic_to_shared(to), matrix, stride);
    else
        store_to<false, Layout>((size_t)to, matrix, stride);
}

// ---- Multiplying. With halves, the instruction does not name the types of A and B. ----

#define MINICU_PRODUCT(d_count, a_count, b_count, c_count)                                                             \
    if constexpr (registers<D>() == d_count && registers<A>() == a_count && registers<B>() == b_count &&               \
                  registers<C>() == c_count)                                                                           \
    asm volatile("wmma.mma.sync.aligned%32%33.m%34n%35k%36%37%38%38%39%40 " MINICU_FIRST_##d_count                     \
                 ", " MINICU_A_##a_count ", " MINICU_B_##b_count ", " MINICU_C_##c_count ";"                           \
                 : MINICU_OUTPUTS(to, d_count)                                                                         \
                 : MINICU_INPUTS(a, a_count), MINICU_INPUTS(b, b_count), MINICU_INPUTS(c, c_count),                    \
                   "C"(layout_name<LayoutA>()), "C"(layout_name<LayoutB>()), "n"(M), "n"(N), "n"(K),                   \
                   "C"(type_name<typename D::element_type>()), "C"(same<T, __half>::value ? "" : type_name<T>()),      \
                   "C"(type_name<typename C::element_type>()), "C"(Saturates ? ".satfinite" : ""))

template <bool Saturates, class D, class C, int M, int N, int K, class T, class LayoutA, class LayoutB>
__device__ void multiply(D &result, const fragment<matrix_a, M, N, K, T, LayoutA> &left,
                         const fragment<matrix_b, M, N, K, T, LayoutB> &right, const C &addend) {
    typedef fragment<matrix_a, M, N, K, T, LayoutA> A;
    typedef fragment<matrix_b, M, N, K, T, LayoutB> B;
    static_assert(same<T, __half>::value || (same<D, C>::value && !same<typename D::element_type, __half>::value),
                  "only halves can be summed as halves");
    if constexpr (same<T, double>::value) {
        asm volatile("wmma.mma.sync.aligned%6%7.m8n8k4.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %5};"
                     : "=d"(result.x[0]), "=d"(result.x[1])
                     : "d"(left.x[0]), "d"(right.x[0]), "d"(addend.x[0]), "d"(addend.x[1]), "C"(layout_name<LayoutA>()),
                       "C"(layout_name<LayoutB>()));
    } else {
        static_assert(!same<typename D::element_type, double>::value, "only doubles can be summed as doubles");
        unsigned *to = (unsigned *)result.x;
        const unsigned *a = (const unsigned *)left.x;
        const unsigned *b = (const unsigned *)right.x;
        const unsigned *c = (const unsigned *)addend.x;
        unsigned unused;
        MINICU_PRODUCT(8, 8, 8, 8); // half
        MINICU_PRODUCT(8, 8, 8, 4);
        MINICU_PRODUCT(4, 8, 8, 8);
        MINICU_PRODUCT(4, 8, 8, 4);
        MINICU_PRODUCT(8, 4, 4, 8); // bfloat16 and tf32
        MINICU_PRODUCT(8, 8, 2, 8);
        MINICU_PRODUCT(8, 2, 8, 8);
        MINICU_PRODUCT(8, 2, 2, 8); // 8-bit integers
        MINICU_PRODUCT(8, 4, 1, 8);
        MINICU_PRODUCT(8, 1, 4, 8);
    }
}

} // namespace details

// `stride` is the number of elements from one row to the next, or from one column to the next if they are `col_major`.

template <class Use, int M, int N, int K, class T, class Layout>
__device__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &matrix,
                                 const typename fragment<Use, M, N, K, T, Layout>::storage_element_type *from,
                                 unsigned stride) {
    static_assert(!details::same<Use, accumulator>::value,
                  "an accumulator is loaded with mem_row_major or mem_col_major");
    details::load<Layout>(matrix, from, stride);
}

template <int M, int N, int K, class T>
__device__ void load_matrix_sync(fragment<accumulator, M, N, K, T> &matrix, const T *from, unsigned stride,
                                 layout_t layout) {
    if (layout == mem_row_major)
        details::load<row_major>(matrix, from, stride);
    else
        details::load<col_major>(matrix, from, stride);
}

template <int M, int N, int K, class T>
__device__ void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &matrix, unsigned stride,
                                  layout_t layout) {
    if (layout == mem_row_major)
        details::store<row_major>(to, matrix, stride);
    else
        details::store<col_major>(to, matrix, stride);
}

template <class Use, int M, int N, int K, class T, class Layout>
__device__ void fill_fragment(fragment<Use, M, N, K, T, Layout> &matrix,
                              const typename fragment<Use, M, N, K, T, Layout>::storage_element_type &value) {
#pragma unroll
    for (int i = 0; i < matrix.num_elements; i++)
        matrix.x[i] = value;
}

// d = a * b + c, where d may be c. A sum of integers that `saturates` stops at the limits of an int.
template <int M, int N, int K, class D, class T, class C, class LayoutA, class LayoutB>
__device__ void mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                         const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c,
                         bool saturates = false) {
    if constexpr (details::same<D, int>::value) {
        if (saturates)
            return details::multiply<true>(d, a, b, c);
    }
    details::multiply<false>(d, a, b, c);
}

} // namespace wmma
} // namespace nvcuda

#undef MINICU_OUTPUTS
#undef MINICU_INPUTS
#undef MINICU_FIRST_1
#undef MINICU_FIRST_2
#undef MINICU_FIRST_4
#undef MINICU_FIRST_8
#undef MINICU_A_1
#undef MINICU_A_2
#undef MINICU_A_4
#undef MINICU_A_8
#undef MINICU_B_1
#undef MINICU_B_2
#undef MINICU_B_4
#undef MINICU_B_8
#undef MINICU_C_4
#undef MINICU_C_8
#undef MINICU_LOAD
#undef MINICU_STORE
#undef MINICU_PLACE
#undef MINICU_PRODUCT
