// The algorithms that make one value of a range. All of them are reductions.
#pragma once

#include <thrust/detail/device.h>
#include <thrust/detail/functional.h>

namespace thrust {
namespace detail {

// Of two indices, that of the smaller item; or if neither is smaller, the earlier.
template <class It, class Less> struct index_of_smaller {
    It items;
    Less less;
    MINICU_ANYWHERE size_t operator()(size_t a, size_t b) {
        size_t earlier = smaller(a, b);
        size_t later = a + b - earlier;
        return less(items[later], items[earlier]) ? later : earlier;
    }
};

template <class Less> struct reversed {
    Less less;
    template <class A, class B> MINICU_ANYWHERE bool operator()(A &&a, B &&b) { return less(b, a); }
};

template <class Condition> struct index_if {
    Condition condition;
    size_t otherwise;
    MINICU_ANYWHERE size_t operator[](size_t i) { return condition[i] ? i : otherwise; }
};

// The first index at which the view is true, or `count`.
template <class W, class Condition>
MINICU_ANYWHERE size_t find_first(execution_policy<W> policy, Condition condition, size_t count) {
    return detail::reduce<size_t>(policy, index_if<Condition>{condition, count}, count, count, cub::Min());
}

} // namespace detail

template <class W, class It, class T = detail::value_of<It>, class Op = plus<T>>
MINICU_ANYWHERE T reduce(execution_policy<W> policy, It first, It last, T initial = T(), Op op = Op()) {
    return detail::reduce<detail::value_of<It>>(policy, first, last - first, initial, op);
}

// As in Thrust, one thread makes a T of each item, while the device keeps what `f` gives until the end.
template <class W, class It, class F, class T, class Op>
MINICU_ANYWHERE T transform_reduce(execution_policy<W> policy, It first, It last, F f, T initial, Op op) {
    auto items = detail::map(f, first);
    if constexpr (detail::is_one_thread<W>)
        return detail::reduce<T>(policy, detail::map(detail::convert_to<T>(), items), last - first, initial, op);
    else
        return detail::reduce<typename detail::mapped_value<T, F, It>::type>(policy, items, last - first, initial, op);
}

template <class W, class A, class B, class T, class Add = plus<T>, class Multiply = multiplies<T>>
MINICU_ANYWHERE T inner_product(execution_policy<W> policy, A first, A last, B second, T initial, Add add = Add(),
                                Multiply multiply = Multiply()) {
    auto items = detail::map(multiply, first, second);
    using Product = typename detail::mapped_value<T, Multiply, A, B>::type;
    if constexpr (detail::is_one_thread<W>)
        return detail::reduce<T>(policy, detail::map(detail::convert_to<T>(), items), last - first, initial, add);
    else
        return detail::reduce<Product>(policy, items, last - first, initial, add);
}

// ---- Counting and finding ----

template <class W, class It, class Test>
MINICU_ANYWHERE ptrdiff_t count_if(execution_policy<W> policy, It first, It last, Test test) {
    detail::ones<detail::mapped<Test, It>> ones = {{test, first}};
    return detail::reduce<size_t>(policy, ones, last - first, size_t(0), cub::Sum());
}
template <class W, class It, class T>
MINICU_ANYWHERE ptrdiff_t count(execution_policy<W> policy, It first, It last, T value) {
    return thrust::count_if(policy, first, last, detail::equals<T>{value});
}

template <class W, class It, class Test>
MINICU_ANYWHERE It find_if(execution_policy<W> policy, It first, It last, Test test) {
    return first + detail::find_first(policy, detail::map(test, first), last - first);
}
template <class W, class It, class Test>
MINICU_ANYWHERE It find_if_not(execution_policy<W> policy, It first, It last, Test test) {
    return thrust::find_if(policy, first, last, thrust::not_fn(test));
}
template <class W, class It, class T> MINICU_ANYWHERE It find(execution_policy<W> policy, It first, It last, T value) {
    return thrust::find_if(policy, first, last, detail::equals<T>{value});
}

template <class W, class It, class Test>
MINICU_ANYWHERE bool all_of(execution_policy<W> policy, It first, It last, Test test) {
    return thrust::find_if_not(policy, first, last, test) == last;
}
template <class W, class It, class Test>
MINICU_ANYWHERE bool any_of(execution_policy<W> policy, It first, It last, Test test) {
    return thrust::find_if(policy, first, last, test) != last;
}
template <class W, class It, class Test>
MINICU_ANYWHERE bool none_of(execution_policy<W> policy, It first, It last, Test test) {
    return !thrust::any_of(policy, first, last, test);
}

template <class W, class A, class B, class Equal = equal_to<>>
MINICU_ANYWHERE bool equal(execution_policy<W> policy, A first, A last, B second, Equal equal = Equal()) {
    size_t count = last - first;
    return detail::find_first(policy, detail::map(thrust::not_fn(equal), first, second), count) == count;
}

template <class W, class It, class Less = less<>>
MINICU_ANYWHERE bool is_sorted(execution_policy<W> policy, It first, It last, Less less = Less()) {
    if (first == last)
        return true;
    size_t pairs = last - first - 1;
    return detail::find_first(policy, detail::map(less, first + 1, first), pairs) == pairs;
}

// ---- Extrema: the first, if several are equal ----

template <class W, class It, class Less = less<>>
MINICU_ANYWHERE It min_element(execution_policy<W> policy, It first, It last, Less less = Less()) {
    detail::index_of_smaller<It, Less> choose = {first, less};
    return first + detail::reduce<size_t>(policy, counting_iterator<size_t>(0), last - first, size_t(0), choose);
}
template <class W, class It, class Less = less<>>
MINICU_ANYWHERE It max_element(execution_policy<W> policy, It first, It last, Less less = Less()) {
    return thrust::min_element(policy, first, last, detail::reversed<Less>{less});
}
template <class W, class It, class Less = less<>>
MINICU_ANYWHERE pair<It, It> minmax_element(execution_policy<W> policy, It first, It last, Less less = Less()) {
    return {thrust::min_element(policy, first, last, less), thrust::max_element(policy, first, last, less)};
}

MINICU_DEDUCE_POLICY(reduce)
MINICU_DEDUCE_POLICY(transform_reduce)
MINICU_DEDUCE_POLICY(inner_product)
MINICU_DEDUCE_POLICY(count)
MINICU_DEDUCE_POLICY(count_if)
MINICU_DEDUCE_POLICY(find)
MINICU_DEDUCE_POLICY(find_if)
MINICU_DEDUCE_POLICY(find_if_not)
MINICU_DEDUCE_POLICY(all_of)
MINICU_DEDUCE_POLICY(any_of)
MINICU_DEDUCE_POLICY(none_of)
MINICU_DEDUCE_POLICY(equal)
MINICU_DEDUCE_POLICY(is_sorted)
MINICU_DEDUCE_POLICY(min_element)
MINICU_DEDUCE_POLICY(max_element)
MINICU_DEDUCE_POLICY(minmax_element)

} // namespace thrust
