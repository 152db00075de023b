// nvcuda::wmma in each type and shape: the product, bit for bit, and which lane holds which element.
// nvcc: -arch=sm_80
#include "matrices.h"

#include <mma.h>

using namespace nvcuda;

enum { STRIDE = 48, ELEMENTS = 32 * STRIDE, LANE_BYTES = 32 };

template <class Fragment> __device__ void keep(unsigned char *fragments, int which, const Fragment &fragment) {
    memcpy(fragments + (which * 32 + threadIdx.x) * LANE_BYTES, fragment.x, sizeof fragment.x);
}

template <int M, int N, int K, class T, class Stored, class C, class D, class LayoutA, class LayoutB>
__global__ void multiply(const Stored *a, const Stored *b, const C *c, D *d, unsigned char *fragments, bool saturates) {
    __shared__ __align__(32) Stored shared_b[ELEMENTS];
    for (int i = threadIdx.x; i < ELEMENTS; i += 32)
        shared_b[i] = b[i];
    __syncwarp();

    wmma::fragment<wmma::matrix_a, M, N, K, T, LayoutA> left;
    wmma::fragment<wmma::matrix_b, M, N, K, T, LayoutB> right;
    wmma::fragment<wmma::accumulator, M, N, K, C> addend;
    wmma::fragment<wmma::accumulator, M, N, K, D> result;
    bool by_rows = std::is_same<LayoutA, wmma::row_major>::value;
    wmma::load_matrix_sync(left, a, STRIDE);
    wmma::load_matrix_sync(right, shared_b, STRIDE);
    wmma::load_matrix_sync(addend, c, STRIDE, by_rows ? wmma::mem_row_major : wmma::mem_col_major);
    if constexpr (std::is_same<T, wmma::precision::tf32>::value) {
        for (int i = 0; i < left.num_elements; i++)
            left.x[i] = wmma::__float_to_tf32(left.x[i]);
    }
    wmma::fill_fragment(result, 0);
    if constexpr (std::is_same<D, int>::value)
        wmma::mma_sync(result, left, right, addend, saturates);
    else
        wmma::mma_sync(result, left, right, addend);
    wmma::store_matrix_sync(d, result, STRIDE, by_rows ? wmma::mem_row_major : wmma::mem_col_major);
    keep(fragments, 0, left);
    keep(fragments, 1, right);
    keep(fragments, 2, addend);
    keep(fragments, 3, result);
}

template <int M, int N, int K, class T, class Stored, class C, class D, class LayoutA, class LayoutB>
void test(const char *name) {
    Range range = {0, 3};
    Stored *a = random_array<Stored>(ELEMENTS, range), *b = random_array<Stored>(ELEMENTS, range);
    C *c = random_array<C>(ELEMENTS, range);
    D *d = random_array<D>(ELEMENTS, range);
    if constexpr (std::is_same<C, int>::value)
        c[0] = c[1] = c[2] = c[3] = 0x7ffffff0;
    unsigned char *fragments = random_array<unsigned char>(4 * 32 * LANE_BYTES, range);
    multiply<M, N, K, T, Stored, C, D, LayoutA, LayoutB><<<1, 32>>>(a, b, c, d, fragments, M == 16);
    require_success();
    printf("== %s, m%dn%dk%d\n", name, M, N, K);
    show_words("the product", d, ELEMENTS * sizeof *d);
    const char *const names[] = {"fragments of A", "fragments of B", "fragments of C", "fragments of D"};
    for (int i = 0; i < 4; i++)
        show_words(names[i], fragments + i * 32 * LANE_BYTES, 32 * LANE_BYTES);
}

typedef wmma::row_major Rows;
typedef wmma::col_major Columns;

template <class T, class C, class D, class First, class Second> void each_shape(const char *name) {
    test<16, 16, 16, T, T, C, D, First, Second>(name);
    test<32, 8, 16, T, T, C, D, Second, Second>(name);
    test<8, 32, 16, T, T, C, D, Second, First>(name);
}

int main(int argc, char **) {
    shows_all = argc > 1;
    each_shape<half, float, float, Rows, Columns>("half to float");
    each_shape<half, half, half, Columns, Rows>("half to half");
    test<16, 16, 16, half, half, half, float, Rows, Rows>("half, and from half to float");
    test<16, 16, 16, half, half, float, half, Rows, Rows>("half, and from float to half");
    each_shape<__nv_bfloat16, float, float, Columns, Rows>("bfloat16");
    each_shape<signed char, int, int, Rows, Columns>("int8");
    test<16, 16, 16, unsigned char, unsigned char, int, int, Columns, Rows>("uint8");
    test<16, 16, 8, wmma::precision::tf32, float, float, float, Rows, Columns>("tf32");
    test<16, 16, 8, wmma::precision::tf32, float, float, float, Columns, Rows>("tf32");
    test<8, 8, 4, double, double, double, double, Rows, Columns>("double");
    test<8, 8, 4, double, double, double, double, Columns, Rows>("double");
}
