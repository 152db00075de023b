// The reduction of a whole array, which CUB, Thrust and cuBLAS share. Each block reduces its share, and then one block
// reduces what they left. The order depends only on the count, so a sum of floats is the same on each run and device.
#pragma once

#include <cub/detail/block.h>

namespace cub {
namespace detail {

constexpr int REDUCE_THREADS = 256;
constexpr int REDUCE_ITEMS = 16; // of a thread, until there are so many blocks that it gets more
constexpr int MOST_REDUCE_BLOCKS = 1024;

// Each block writes out[its index], and must have at least one item.
template <class T, class In, class Out, class Op, class Initial>
__global__ void reduce_kernel(In in, size_t count, Out out, Op op, Initial initial) {
    __shared__ typename BlockReduce<T, REDUCE_THREADS>::TempStorage storage;
    size_t first = grid_rank();
    size_t stride = grid_size();
    Slot<T> own = {};
    if (first < count) {
        T total = in[first];
#pragma unroll 4
        for (size_t i = first + stride; i < count; i += stride) {
            T item = in[i];
            total = op(total, item);
        }
        *own = total;
    }
    int busy_threads = smaller(count - (first - threadIdx.x), REDUCE_THREADS);
    T total = BlockReduce<T, REDUCE_THREADS>(storage).Reduce(*own, op, busy_threads);
    if (threadIdx.x != 0)
        return;
    if constexpr (is_null<Initial>::value)
        out[blockIdx.x] = total;
    else if (count == 0)
        out[blockIdx.x] = T(initial);
    else
        out[blockIdx.x] = T(op(initial, total));
}

template <class T> constexpr size_t reduce_bytes() { return padded_bytes<T>(MOST_REDUCE_BLOCKS); }

// out[0] = initial op in[0] op in[1]..., in type T. The operator must commute. `Initial` may be NullType if `count` is
// not 0. `temporary` has reduce_bytes<T>().
template <class T, class In, class Out, class Op, class Initial>
cudaError_t reduce(void *temporary, In in, size_t count, Out out, Op op, Initial initial, cudaStream_t stream) {
    T *totals = static_cast<T *>(temporary);
    unsigned blocks = smaller(divide_up(count, REDUCE_THREADS * REDUCE_ITEMS), MOST_REDUCE_BLOCKS);
    if (blocks > 0)
        if (cudaError_t error = launch(reduce_kernel<T, In, T *, Op, NullType>, blocks, REDUCE_THREADS, stream, in,
                                       count, totals, op, NullType()))
            return error;
    return launch(reduce_kernel<T, T *, Out, Op, Initial>, 1, REDUCE_THREADS, stream, totals, blocks, out, op, initial);
}

} // namespace detail
} // namespace cub
