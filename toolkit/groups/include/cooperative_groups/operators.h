// The operators of reductions and scans, and what all of those share.
#pragma once

#include <cooperative_groups.h>
#include <cuda/atomic>

namespace cooperative_groups {

template <class T> struct plus {
    __device__ T operator()(T a, T b) const { return a + b; }
};

// These two give the lesser and the greater value, and not a bool.
template <class T> struct less {
    __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T> struct greater {
    __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};

template <class T> struct bit_and {
    __device__ T operator()(T a, T b) const { return a & b; }
};
template <class T> struct bit_or {
    __device__ T operator()(T a, T b) const { return a | b; }
};
template <class T> struct bit_xor {
    __device__ T operator()(T a, T b) const { return a ^ b; }
};

namespace details {

// Combines `value` into a cuda::atomic or an atomic_ref, and gives what was there.
template <class Atomic, class T, class Op> __device__ T update(Atomic &atomic, T value, Op op) {
    constexpr cuda::memory_order relaxed = cuda::memory_order_relaxed;
    if constexpr (::std::is_same<Op, plus<T>>::value && ::std::is_arithmetic<T>::value) {
        return atomic.fetch_add(value, relaxed);
    } else {
        typename Atomic::value_type old = atomic.load(relaxed);
        while (!atomic.compare_exchange_weak(old, op(old, value), relaxed)) {
        }
        return old;
    }
}

// Each thread gets the combination of the values of ranks 0 to its own. After the step of distance d, it has that of
// the 2d ranks that end with it.
template <class Group, class T, class Op> __device__ T scan_lanes(const Group &group, T value, Op op) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T below = group.shfl_up(value, distance);
        if (distance <= group.thread_rank())
            value = op(value, below);
    }
    return value;
}

template <unsigned Size> __device__ thread_block_tile<Size> own_tile() { return thread_block_tile<Size>({0, 1}); }

} // namespace details
} // namespace cooperative_groups
