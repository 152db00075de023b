// Copies, which alone may go between the host and the device.
#pragma once

#include <thrust/detail/device.h>
#include <vector>

namespace thrust {

template <class W, class In, class Out>
MINICU_ANYWHERE Out copy_n(execution_policy<W> policy, In first, size_t count, Out out) {
    return detail::write(policy, first, count, out);
}

template <class W, class In, class Out>
MINICU_ANYWHERE Out copy(execution_policy<W> policy, In first, In last, Out out) {
    return detail::write(policy, first, last - first, out);
}

#ifndef __CUDA_ARCH__

namespace detail {

// Whether a host's iterator is to a row of T. std::vector<bool> has its own ideas.
template <class It, class T>
struct is_row_of
    : std::integral_constant<bool, std::is_same<typename contiguous<It>::type, T>::value ||
                                       (!std::is_same<T, bool>::value &&
                                        (std::is_same<It, typename std::vector<T>::iterator>::value ||
                                         std::is_same<It, typename std::vector<T>::const_iterator>::value))> {};

template <class T> struct boxed { // so that a vector of bools has them in a row too
    T value;
};

// Only rows of one type can cross. Anything else is first made into one on its own side.
template <class In, class Out> Out copy_to_device(In first, In last, Out out) {
    using T = cub::detail::result_of<Out, In>;
    if constexpr (!is_row_of<In, T>::value) {
        std::vector<boxed<T>> row;
        for (; first != last; ++first)
            row.push_back({static_cast<T>(*first)});
        const T *items = reinterpret_cast<const T *>(row.data());
        return detail::copy_to_device(items, items + row.size(), out);
    } else if constexpr (!is_row_of<Out, T>::value) {
        storage<T, on_device> row(device, last - first);
        detail::copy_to_device(first, last, row.items);
        return detail::write(device, row.items, last - first, out);
    } else {
        if (first != last)
            copy_bytes(thrust::raw_pointer_cast(out), __builtin_addressof(*first), (last - first) * sizeof(T));
        return out + (last - first);
    }
}

template <class In, class Out> Out copy_to_host(In first, size_t count, Out out) {
    using T = value_of<In>;
    if constexpr (!is_row_of<In, T>::value) {
        snapshot<T, on_device> row(device, first, count);
        return detail::copy_to_host(row.items, count, out);
    } else if constexpr (!is_row_of<Out, T>::value) {
        storage<T, in_this_thread> row(host, count);
        detail::copy_to_host(first, count, row.items);
        return detail::write(host, row.items, count, out);
    } else {
        if (count > 0)
            copy_bytes(__builtin_addressof(*out), thrust::raw_pointer_cast(first), count * sizeof(T));
        return out + count;
    }
}

} // namespace detail

template <class In, class Out> Out copy(In first, In last, Out out) {
    constexpr int from = detail::memory_of<In>::value, to = detail::memory_of<Out>::value;
    if constexpr (from == detail::HOST_MEMORY && to == detail::DEVICE_MEMORY) {
        return detail::copy_to_device(first, last, out);
    } else if constexpr (from == detail::DEVICE_MEMORY && to == detail::HOST_MEMORY) {
        return detail::copy_to_host(first, last - first, out);
    } else if constexpr ((from | to) == detail::HOST_MEMORY) {
        for (; first != last; ++first, ++out)
            *out = *first;
        return out;
    } else {
        return thrust::copy(detail::policy_for<In, Out>(), first, last, out);
    }
}

template <class In, class Out> Out copy_n(In first, size_t count, Out out) {
    return thrust::copy(first, std::next(first, count), out);
}

#endif

} // namespace thrust
