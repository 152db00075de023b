// The small functors of which algorithms are put together. Unlike a transform_iterator, a view need not know on the
// host what the user's functor returns, and so it can hold a __device__ lambda.
#pragma once

#include <thrust/detail/policy.h>

namespace thrust {
namespace detail {

template <class F, class In> struct mapped {
    F f;
    In in;
    MINICU_ANYWHERE decltype(auto) operator[](size_t i) { return f(in[i]); }
};
template <class F, class In> MINICU_ANYWHERE mapped<F, In> map(F f, In in) { return {f, in}; }

template <class F, class A, class B> struct combined {
    F f;
    A a;
    B b;
    MINICU_ANYWHERE auto operator[](size_t i) { return f(a[i], b[i]); }
};
template <class F, class A, class B> MINICU_ANYWHERE combined<F, A, B> map(F f, A a, B b) { return {f, a, b}; }

// What `f` makes of the iterators' items; or if the host cannot know that, `Otherwise`.
template <class Otherwise, class F, class... Its> struct mapped_value {
    using result = typename std::decay<decltype(std::declval<F &>()(
        std::declval<typename raw_reference<reference_of<Its>>::type>()...))>::type;
    using type = typename std::conditional<std::is_void<result>::value, Otherwise, result>::type;
};

template <class T> struct convert_to {
    MINICU_ANYWHERE T operator()(const T &item) const { return item; }
};

template <class T> struct equals {
    T value;
    template <class Item> MINICU_ANYWHERE bool operator()(const Item &item) const { return item == value; }
};

// 1 where `condition` is true, and else 0.
template <class Condition> struct ones {
    Condition condition;
    MINICU_ANYWHERE size_t operator[](size_t i) { return condition[i] ? 1 : 0; }
};

// Whether a run of equal keys starts here.
template <class Keys, class Equal> struct run_starts {
    Keys keys;
    Equal equal;
    MINICU_ANYWHERE bool operator[](size_t i) { return i == 0 || !equal(keys[i - 1], keys[i]); }
};

// The same for one thread, which reads it in order. As in Thrust, that compares a key with the first of its run, which
// shows if `equal` only means "near".
template <class Keys, class Equal> struct run_starts_in_order {
    Keys keys;
    Equal equal;
    size_t start = 0;
    MINICU_ANYWHERE bool operator[](size_t i) {
        if (i != start && !equal(keys[start], keys[i]))
            start = i;
        return i == start;
    }
};

template <class W, class Keys, class Equal>
using run_starts_for =
    typename std::conditional<is_one_thread<W>, run_starts_in_order<Keys, Equal>, run_starts<Keys, Equal>>::type;

// ---- For `repeat` ----

template <class In> struct visit {
    In in;
    MINICU_ANYWHERE void operator()(size_t i) { (void)in[i]; }
};

template <class In, class Out> struct assign {
    In in;
    Out out;
    MINICU_ANYWHERE void operator()(size_t i) { out[i] = in[i]; }
};

template <class In, class Out, class Condition> struct assign_if {
    In in;
    Out out;
    Condition condition;
    MINICU_ANYWHERE void operator()(size_t i) {
        if (condition[i])
            out[i] = in[i];
    }
};

// With NullType for `In`, it runs the default constructor.
template <class T, class In> struct construct {
    T *items;
    In in;
    MINICU_ANYWHERE void operator()(size_t i) {
        if constexpr (cub::detail::is_null<In>::value)
            ::new ((void *)(items + i)) T();
        else
            ::new ((void *)(items + i)) T(in[i]);
    }
};

template <class T> struct destroy {
    T *items;
    MINICU_ANYWHERE void operator()(size_t i) { items[i].~T(); }
};

} // namespace detail
} // namespace thrust
