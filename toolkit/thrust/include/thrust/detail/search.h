// Binary searches in a sorted range: for one value, or for each of many at once.
#pragma once

#include <thrust/detail/device.h>
#include <thrust/detail/functional.h>

namespace thrust {
namespace detail {

enum Answer { LOWER_BOUND, UPPER_BOUND, IS_THERE };

template <Answer ANSWER, class It, class Less> struct search {
    It items;
    size_t count;
    Less less;

    template <class T> MINICU_ANYWHERE size_t operator()(const T &value) {
        size_t low = 0;
        size_t high = count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (is_before(items[middle], value))
                low = middle + 1;
            else
                high = middle;
        }
        if constexpr (ANSWER == IS_THERE)
            return low < count && !less(value, items[low]);
        return low;
    }

    template <class T> MINICU_ANYWHERE bool is_before(const value_of<It> &item, const T &value) {
        if constexpr (ANSWER == UPPER_BOUND)
            return !less(value, item);
        else
            return less(item, value);
    }
};

template <Answer ANSWER, class W, class It, class T, class Less>
MINICU_ANYWHERE size_t search_one(execution_policy<W> policy, It first, It last, T value, Less less) {
    search<ANSWER, It, Less> f = {first, size_t(last - first), less};
    return detail::evaluate<size_t>(policy, detail::map(f, constant_iterator<T>(value)));
}

template <Answer ANSWER, class W, class It, class Values, class Out, class Less>
MINICU_ANYWHERE Out search_each(execution_policy<W> policy, It first, It last, Values values, Values values_end,
                                Out out, Less less) {
    search<ANSWER, It, Less> f = {first, size_t(last - first), less};
    return detail::write(policy, detail::map(f, values), values_end - values, out);
}

} // namespace detail

template <class W, class It, class T, class Less = less<>>
MINICU_ANYWHERE It lower_bound(execution_policy<W> policy, It first, It last, T value, Less less = Less()) {
    return first + detail::search_one<detail::LOWER_BOUND>(policy, first, last, value, less);
}
template <class W, class It, class T, class Less = less<>>
MINICU_ANYWHERE It upper_bound(execution_policy<W> policy, It first, It last, T value, Less less = Less()) {
    return first + detail::search_one<detail::UPPER_BOUND>(policy, first, last, value, less);
}
template <class W, class It, class T, class Less = less<>>
MINICU_ANYWHERE bool binary_search(execution_policy<W> policy, It first, It last, T value, Less less = Less()) {
    return detail::search_one<detail::IS_THERE>(policy, first, last, value, less);
}
template <class W, class It, class T, class Less = less<>>
MINICU_ANYWHERE pair<It, It> equal_range(execution_policy<W> policy, It first, It last, T value, Less less = Less()) {
    return {thrust::lower_bound(policy, first, last, value, less),
            thrust::upper_bound(policy, first, last, value, less)};
}

// These write indices, or for the last true and false.
template <class W, class It, class Values, class Out, class Less = less<>>
MINICU_ANYWHERE Out lower_bound(execution_policy<W> policy, It first, It last, Values values, Values values_end,
                                Out out, Less less = Less()) {
    return detail::search_each<detail::LOWER_BOUND>(policy, first, last, values, values_end, out, less);
}
template <class W, class It, class Values, class Out, class Less = less<>>
MINICU_ANYWHERE Out upper_bound(execution_policy<W> policy, It first, It last, Values values, Values values_end,
                                Out out, Less less = Less()) {
    return detail::search_each<detail::UPPER_BOUND>(policy, first, last, values, values_end, out, less);
}
template <class W, class It, class Values, class Out, class Less = less<>>
MINICU_ANYWHERE Out binary_search(execution_policy<W> policy, It first, It last, Values values, Values values_end,
                                  Out out, Less less = Less()) {
    return detail::search_each<detail::IS_THERE>(policy, first, last, values, values_end, out, less);
}

MINICU_DEDUCE_POLICY(lower_bound)
MINICU_DEDUCE_POLICY(upper_bound)
MINICU_DEDUCE_POLICY(binary_search)
MINICU_DEDUCE_POLICY(equal_range)

} // namespace thrust
