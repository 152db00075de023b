// The primitives of policy.h, for host code that has them run on the device.
#pragma once

#include <cub/detail/device.h>
#include <thrust/detail/views.h>

namespace thrust {
namespace detail {

template <class F> __global__ void for_each_kernel(size_t count, F f) {
    for (size_t i = cub::detail::grid_rank(); i < count; i += cub::detail::grid_size())
        f(i);
}

// Whether memcpy does all that a copy from the one to the other would.
template <class In, class Out, class T = typename contiguous<In>::type>
struct is_plain_copy : std::integral_constant<bool, std::is_same<T, typename contiguous<Out>::type>::value &&
                                                        std::is_trivially_copyable<T>::value> {};

#ifndef __CUDA_ARCH__

using device_policy = execution_policy<on_device>;

inline cudaStream_t stream_of(device_policy policy) { return static_cast<cudaStream_t>(policy.stream); }

inline void finish(device_policy policy, cudaError_t error) {
    check(error, "a launch failed");
    if (policy.waits)
        check(cudaStreamSynchronize(stream_of(policy)), "a kernel failed");
}

template <class T> struct storage<T, on_device> {
    T *items;
    storage(device_policy, size_t count) : items(device_malloc<T>(count).get()) {}
    storage(const storage &) = delete;
    ~storage() { cudaFree(items); } // which waits for the kernels that use it
};

template <class F> void repeat(device_policy policy, size_t count, F f) {
    constexpr size_t THREADS = 256, MOST_BLOCKS = 1 << 20;
    unsigned blocks = smaller(divide_up(count, THREADS), MOST_BLOCKS);
    if (blocks > 0)
        finish(policy, cub::detail::launch(for_each_kernel<F>, blocks, THREADS, stream_of(policy), count, f));
}

template <class In, class Out> Out write(device_policy policy, In in, size_t count, Out out) {
    if constexpr (!is_plain_copy<In, Out>::value)
        detail::repeat(policy, count, assign<In, Out>{in, out});
    else if (count > 0)
        finish(policy, cudaMemcpyAsync(thrust::raw_pointer_cast(out), thrust::raw_pointer_cast(in),
                                       count * sizeof(value_of<In>), cudaMemcpyDefault, stream_of(policy)));
    return out + count;
}

template <class T, class In> T evaluate(device_policy policy, In in) {
    if constexpr (std::is_same<In, T *>::value) {
        return detail::read_device(in, stream_of(policy));
    } else {
        storage<T, on_device> result(policy, 1);
        detail::write(policy, in, 1, result.items);
        return detail::evaluate<T>(policy, result.items);
    }
}

template <class Item, class In, class T, class Op>
T reduce(device_policy policy, In in, size_t count, T initial, Op op) {
    using Total = typename cub::detail::accumulator<Op, T, Item>::type;
    if (count == 0)
        return initial;
    storage<char, on_device> temporary(policy, cub::detail::reduce_bytes<Total>() + sizeof(Total));
    Total *result = reinterpret_cast<Total *>(temporary.items + cub::detail::reduce_bytes<Total>());
    check(cub::detail::reduce<Total>(temporary.items, in, count, result, op, Total(initial), stream_of(policy)),
          "a launch failed");
    return detail::evaluate<Total>(policy, result);
}

template <class T, class In, class Sink, class Op, class Initial>
void scan(device_policy policy, In in, size_t count, Sink sink, Op op, Initial initial) {
    storage<char, on_device> temporary(policy, cub::detail::scan_bytes<T>(count));
    finish(policy, cub::detail::scan<T>(temporary.items, in, count, sink, op, initial, stream_of(policy)));
}

#endif

// Programs give `copy_if` and its kin their input for an output. Thrust's manual forbids that, but it works there. One
// thread needs no care, as it never writes ahead of what it has read.
template <class In, class Out, class T = typename contiguous<In>::type>
constexpr bool are_like_rows = !std::is_void<T>::value && std::is_same<T, typename contiguous<Out>::type>::value;

template <class W, class In, class Out>
constexpr bool may_be_in_place = !is_one_thread<W> && (are_like_rows<In, Out> || std::is_same<In, Out>::value);

template <class In, class Out> MINICU_ANYWHERE bool is_in_place(In in, Out out) {
    if constexpr (are_like_rows<In, Out>)
        return thrust::raw_pointer_cast(in) == thrust::raw_pointer_cast(out);
    else if constexpr (std::is_same<In, Out>::value)
        return in == out;
    else
        return false;
}

// A temporary copy of a range, for an algorithm whose output is its input.
template <class T, class W> struct snapshot : storage<T, W> {
    execution_policy<W> policy;
    size_t count;

    template <class In>
    MINICU_ANYWHERE snapshot(execution_policy<W> policy, In in, size_t count)
        : storage<T, W>(policy, count), policy(policy), count(count) {
        if constexpr (is_plain_copy<In, T *>::value)
            detail::write(policy, in, count, this->items);
        else
            detail::repeat(policy, count, construct<T, In>{this->items, in});
    }
    MINICU_ANYWHERE ~snapshot() {
        if constexpr (!std::is_trivially_destructible<T>::value)
            detail::repeat(policy, count, destroy<T>{this->items});
    }
};

} // namespace detail
} // namespace thrust
