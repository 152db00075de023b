// The sorts, which are all stable. Numbers in their usual order get CUB's radix sort, and anything else a merge sort.
#pragma once

#include <thrust/detail/device.h>
#include <thrust/detail/functional.h>

namespace thrust {
namespace detail {

constexpr size_t MERGE_CHUNK = 8; // the items that one thread sorts at first, and writes in each merge

template <class It, class Less> MINICU_ANYWHERE void insertion_sort(It items, size_t count, Less &less) {
    for (size_t i = 1; i < count; i++) {
        value_of<It> item = items[i];
        size_t place = i;
        for (; place > 0; place--) {
            value_of<It> before = items[place - 1]; // named, as a comparison may take references that are not const
            if (!less(item, before))
                break;
            items[place] = before;
        }
        items[place] = item;
    }
}

template <class T, class Less> struct sort_chunk {
    T *items;
    size_t count;
    Less less;
    MINICU_ANYWHERE void operator()(size_t chunk) {
        size_t start = chunk * MERGE_CHUNK;
        detail::insertion_sort(items + start, smaller(count - start, MERGE_CHUNK), less);
    }
};

// Writes one chunk of the merge of two sorted runs, each `width` long unless the items end first.
template <class T, class Less> struct merge_chunk {
    T *in, *out;
    size_t count, width;
    Less less;

    MINICU_ANYWHERE void operator()(size_t chunk) {
        size_t start = chunk * MERGE_CHUNK;
        size_t pair_start = start & ~(2 * width - 1);
        T *left = in + pair_start;
        size_t left_count = smaller(count - pair_start, width);
        T *right = left + left_count;
        size_t right_count = smaller(count - pair_start - left_count, width);

        size_t i = taken_from_left(left, left_count, right, right_count, start - pair_start);
        size_t j = start - pair_start - i;
        for (size_t to = start; to < smaller(start + MERGE_CHUNK, count); to++) {
            bool takes_right = i == left_count || (j < right_count && less(right[j], left[i]));
            out[to] = takes_right ? right[j++] : left[i++];
        }
    }

    // How many of the merge's first `taken` items are the left run's. This binary search is called the merge path.
    MINICU_ANYWHERE size_t taken_from_left(T *left, size_t left_count, T *right, size_t right_count, size_t taken) {
        size_t low = taken - smaller(taken, right_count);
        size_t high = smaller(taken, left_count);
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (less(right[taken - middle - 1], left[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        return low;
    }
};

template <class W, class It, class Less>
MINICU_ANYWHERE void merge_sort(execution_policy<W> policy, It first, size_t count, Less less) {
    using T = value_of<It>;
    if constexpr (is_one_thread<W>) // which spares a kernel's threads the heap
        if (count <= 64)
            return detail::insertion_sort(first, count, less);

    snapshot<T, W> one(policy, first, count), other(policy, first, count);
    T *from = one.items;
    size_t chunks = divide_up(count, MERGE_CHUNK);
    detail::repeat(policy, chunks, sort_chunk<T, Less>{from, count, less});
    for (size_t width = MERGE_CHUNK; width < count; width *= 2) {
        T *to = from == one.items ? other.items : one.items;
        detail::repeat(policy, chunks, merge_chunk<T, Less>{from, to, count, width, less});
        from = to;
    }
    detail::write(policy, from, count, first);
}

template <class Less> struct by_key {
    Less less;
    template <class Pair> MINICU_ANYWHERE bool operator()(const Pair &a, const Pair &b) {
        return less(thrust::get<0>(a), thrust::get<0>(b));
    }
};

// `Values` is NullType * for keys alone.
template <class W, class Keys, class Values, class Less>
MINICU_ANYWHERE void sort(execution_policy<W> policy, Keys keys, Values values, size_t count, Less less) {
    if constexpr (std::is_same<Values, NullType *>::value)
        detail::merge_sort(policy, keys, count, less);
    else
        detail::merge_sort(policy, thrust::make_zip_iterator(keys, values), count, by_key<Less>{less});
}

#ifndef __CUDA_ARCH__

// The two arrays that a radix sort needs for a range. The range itself is one of them, if it lies in a row.
template <class It, class T = value_of<It>> struct sort_buffers {
    static constexpr bool IS_ROW = std::is_same<typename contiguous<It>::type, T>::value;
    device_policy policy;
    It first;
    size_t count;
    cub::DoubleBuffer<T> both;

    static size_t bytes(size_t count) { return (IS_ROW ? 1 : 2) * cub::detail::padded_bytes<T>(count); }

    sort_buffers(device_policy policy, It first, size_t count, char *memory)
        : policy(policy), first(first), count(count) {
        T *spare = reinterpret_cast<T *>(memory);
        if constexpr (IS_ROW) {
            both = {thrust::raw_pointer_cast(first), spare};
        } else {
            both = {spare + count, spare};
            detail::write(policy, first, count, both.Current());
        }
    }

    void write_back() {
        if (!IS_ROW || both.selector != 0)
            detail::write(policy, both.Current(), count, first);
    }
};

template <class Keys, class Values>
void radix_sort(device_policy policy, Keys keys, Values values, size_t count, bool is_descending) {
    size_t value_count = std::is_same<Values, NullType *>::value ? 0 : count;
    size_t values_at = sort_buffers<Keys>::bytes(count);
    size_t rest_at = values_at + sort_buffers<Values>::bytes(value_count);
    storage<char, on_device> memory(policy, rest_at + cub::detail::radix_sort_bytes(count));
    sort_buffers<Keys> key_buffers(policy, keys, count, memory.items);
    sort_buffers<Values> value_buffers(policy, values, value_count, memory.items + values_at);
    finish(policy, cub::detail::radix_sort(memory.items + rest_at, key_buffers.both, value_buffers.both, count, 0,
                                           8 * sizeof(value_of<Keys>), is_descending, stream_of(policy)));
    key_buffers.write_back();
    value_buffers.write_back();
}

template <class Key, class T>
using if_usual_order = typename std::enable_if<cub::detail::is_radix_key<Key>::value &&
                                               (std::is_void<T>::value || std::is_same<T, Key>::value)>::type;

template <class Keys, class Values, class T, class = if_usual_order<value_of<Keys>, T>>
void sort(device_policy policy, Keys keys, Values values, size_t count, less<T>) {
    detail::radix_sort(policy, keys, values, count, false);
}
template <class Keys, class Values, class T, class = if_usual_order<value_of<Keys>, T>>
void sort(device_policy policy, Keys keys, Values values, size_t count, greater<T>) {
    detail::radix_sort(policy, keys, values, count, true);
}

#endif

} // namespace detail

template <class W, class Keys, class Values, class Less = less<>>
MINICU_ANYWHERE void stable_sort_by_key(execution_policy<W> policy, Keys first, Keys last, Values values,
                                        Less less = Less()) {
    detail::sort(policy, first, values, last - first, less);
}
template <class W, class Keys, class Values, class Less = less<>>
MINICU_ANYWHERE void sort_by_key(execution_policy<W> policy, Keys first, Keys last, Values values, Less less = Less()) {
    thrust::stable_sort_by_key(policy, first, last, values, less);
}

template <class W, class It, class Less = less<>>
MINICU_ANYWHERE void stable_sort(execution_policy<W> policy, It first, It last, Less less = Less()) {
    thrust::stable_sort_by_key(policy, first, last, (detail::NullType *)nullptr, less);
}
template <class W, class It, class Less = less<>>
MINICU_ANYWHERE void sort(execution_policy<W> policy, It first, It last, Less less = Less()) {
    thrust::stable_sort(policy, first, last, less);
}

MINICU_DEDUCE_POLICY(sort)
MINICU_DEDUCE_POLICY(sort_by_key)
MINICU_DEDUCE_POLICY(stable_sort)
MINICU_DEDUCE_POLICY(stable_sort_by_key)

} // namespace thrust
