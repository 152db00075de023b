// Where an algorithm runs. Each is written once, over a few primitives: `repeat`, `evaluate`, `reduce`, `scan` and
// `storage`. This file has those as plain loops, and device.h has them as kernels.
//
// A primitive reads a *view*, which is anything with an operator[]: an iterator, or one of the structs of views.h.
#pragma once

#include <new>
#include <stdlib.h>
#include <thrust/detail/fancy_iterators.h>

namespace thrust {

namespace detail {
struct in_this_thread;
struct on_device; // but for device code, which runs each algorithm in the calling thread
} // namespace detail

template <class Where> struct execution_policy {
    void *stream = nullptr;
    bool waits = true;
    MINICU_ANYWHERE constexpr execution_policy on(void *other_stream) const { return {other_stream, waits}; }
};

MINICU_CONSTANT execution_policy<detail::in_this_thread> host = {}, seq = {};
MINICU_CONSTANT execution_policy<detail::on_device> device = {};

namespace cuda {
MINICU_CONSTANT execution_policy<detail::on_device> par = {}, par_nosync = {nullptr, false};
}
namespace system {
namespace cuda = thrust::cuda;
}

namespace detail {

template <class T> struct is_policy : std::false_type {};
template <class Where> struct is_policy<execution_policy<Where>> : std::true_type {};

template <class Where> constexpr bool is_one_thread = std::is_same<Where, in_this_thread>::value;

template <class It, class = void> struct can_jump : std::false_type {};
template <class It> struct can_jump<It, decltype((void)(std::declval<It>() + 1))> : std::true_type {};

// An argument of the items' own type is a value, even if that is a pointer.
template <class First, class... Rest> auto policy_for() {
    constexpr int memory = memory_of_all<
        First, typename std::conditional<std::is_same<Rest, value_of<First>>::value, NullType, Rest>::type...>::value;
    static_assert(memory != BOTH_MEMORIES, "of Thrust's algorithms, only 'copy' can mix host and device iterators");
    static_assert(can_jump<First>::value || std::is_void<value_of<First>>::value,
                  "an iterator without random access is not supported, except by 'thrust::copy'");
    return execution_policy<typename std::conditional<memory == HOST_MEMORY, in_this_thread, on_device>::type>();
}

// Gives an algorithm its form with no policy, which goes by the iterators.
#define MINICU_DEDUCE_POLICY(algorithm)                                                                                \
    template <class First, class... Rest, class = typename std::enable_if<!detail::is_policy<First>::value>::type>     \
    auto algorithm(First first, Rest... rest) {                                                                        \
        return thrust::algorithm(detail::policy_for<First, Rest...>(), first, rest...);                                \
    }

// Calls f(0), f(1)... f(count - 1), in any order.
template <class W, class F> MINICU_ANYWHERE void repeat(execution_policy<W>, size_t count, F f) {
    for (size_t i = 0; i < count; i++)
        f(i);
}

// out[i] = in[i]. It returns the end of the output, which here may be any output iterator.
template <class W, class In, class Out> MINICU_ANYWHERE Out write(execution_policy<W>, In in, size_t count, Out out) {
    for (size_t i = 0; i < count; i++, ++out)
        *out = in[i];
    return out;
}

template <class T, class W, class In> MINICU_ANYWHERE T evaluate(execution_policy<W>, In in) { return in[0]; }

// `Item` is the type of the view's items.
template <class Item, class W, class In, class T, class Op>
MINICU_ANYWHERE T reduce(execution_policy<W>, In in, size_t count, T total, Op op) {
    for (size_t i = 0; i < count; i++)
        total = op(total, in[i]);
    return total;
}

// Calls sink(i, in[i], result). The scan is inclusive if `Initial` is NullType, and else exclusive.
template <class T, class W, class In, class Sink, class Op, class Initial>
MINICU_ANYWHERE void scan(execution_policy<W>, In in, size_t count, Sink sink, Op op, Initial initial) {
    if constexpr (!cub::detail::is_null<Initial>::value) {
        for (size_t i = 0; i < count; i++) {
            T item = in[i];
            sink(i, item, initial);
            initial = op(initial, item);
        }
    } else if (count > 0) {
        T total = in[0];
        sink(0, total, total);
        for (size_t i = 1; i < count; i++) {
            T item = in[i];
            total = op(total, item);
            sink(i, item, total);
        }
    }
}

// Temporary memory, in which no constructor has run.
template <class T, class Where> struct storage {
    T *items;
    MINICU_ANYWHERE storage(execution_policy<Where>, size_t count)
        : items(static_cast<T *>(malloc(count * sizeof(T)))) {
#ifndef __CUDA_ARCH__
        if (!items && count > 0)
            throw std::bad_alloc();
#endif
    }
    storage(const storage &) = delete;
    MINICU_ANYWHERE ~storage() { free(items); }
};

} // namespace detail
} // namespace thrust
