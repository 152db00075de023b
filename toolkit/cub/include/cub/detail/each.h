// CUB's algorithms that treat each item by itself. They need no temporary storage, and do not wait for their stream.
#pragma once

#include <cub/detail/base.h>

namespace cub {
namespace detail {

template <class Index, class F> __global__ void bulk_kernel(size_t count, F f) {
    for (size_t i = grid_rank(); i < count; i += grid_size())
        f(Index(i));
}

template <class In, class Out, class F> struct TransformItem {
    In in;
    Out out;
    F f;
    __device__ void operator()(size_t i) { out[i] = f(in[i]); }
};

} // namespace detail

struct DeviceFor {
    // Calls f(0), f(1)... f(count - 1), in any order.
    template <class Index, class F> static cudaError_t Bulk(Index count, F f, cudaStream_t stream = 0) {
        constexpr size_t THREADS = 256, MOST_BLOCKS = 1 << 20;
        if (count <= 0)
            return cudaSuccess;
        unsigned blocks = detail::smaller(detail::divide_up(count, THREADS), MOST_BLOCKS);
        return detail::launch(detail::bulk_kernel<Index, F>, blocks, THREADS, stream, count, f);
    }
};

struct DeviceTransform {
    template <class In, class Out, class F>
    static cudaError_t Transform(In in, Out out, ptrdiff_t count, F f, cudaStream_t stream = 0) {
        return DeviceFor::Bulk(count, detail::TransformItem<In, Out, F>{in, out, f}, stream);
    }
};

} // namespace cub
