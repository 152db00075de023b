// CUB's algorithms over whole arrays, for host code. Each is called twice: with a null `temporary` it only says how
// many `bytes` of device memory that must have, and then it does the work, in `stream`.
#pragma once

#include <cub/detail/radix_sort.h>
#include <cub/detail/reduce.h>
#include <cub/detail/scan.h>
#include <iterator>
#include <limits>

#ifndef __CUDA_ARCH__
struct __half;
struct __nv_bfloat16;
#endif

namespace cub {
namespace detail {

// Where a minimum and a maximum start from. The standard library knows no floats of 16 bits, and would say 0.
template <class T> struct limits : std::numeric_limits<T> {};
#ifndef __CUDA_ARCH__
template <class T, bool IS_HALF> struct small_float_limits {
    static constexpr float LARGEST = IS_HALF ? 0x1.ffcp15f : 0x1.fep127f;
    static T max() { return T(LARGEST); }
    static T lowest() { return T(-LARGEST); }
};
template <> struct limits<__half> : small_float_limits<__half, true> {};
template <> struct limits<__nv_bfloat16> : small_float_limits<__nv_bfloat16, false> {};
#endif

template <class Iterator> using item_of = typename std::iterator_traits<Iterator>::value_type;

// An output that takes anything has no type of its own, and then the input's serves.
template <class Out, class In>
using result_of = typename std::conditional<std::is_void<item_of<Out>>::value, item_of<In>, item_of<Out>>::type;

// Answers the first call, or checks the second's storage and runs `work`.
template <class Work> cudaError_t with_storage(void *temporary, size_t &bytes, size_t needed, Work work) {
    if (temporary)
        return bytes < needed ? cudaErrorInvalidValue : work();
    bytes = needed > 0 ? needed : 1; // or the program's allocation would be null again
    return cudaSuccess;
}

// The type in which items are combined is what the operator makes of the initial value and an item. The host cannot
// ask that of a __device__ lambda, so there it is the initial value's.
template <class Op, class Initial, class Item> struct accumulator {
    using result =
        typename std::decay<decltype(std::declval<Op &>()(std::declval<Initial &>(), std::declval<Item &>()))>::type;
    using type = typename std::conditional<std::is_void<result>::value, Initial, result>::type;
};

template <class In, class Pair> struct Numbered {
    In in;
    __device__ Pair operator[](size_t i) { return Pair(i, in[i]); }
};

// Takes a pair apart, into two outputs.
template <class ValueOut, class IndexOut> struct PairOutput {
    ValueOut value;
    IndexOut index;
    __device__ PairOutput &operator[](size_t) { return *this; }
    template <class Pair> __device__ void operator=(const Pair &pair) {
        value[0] = pair.value;
        index[0] = pair.key;
    }
};

} // namespace detail

struct DeviceReduce {
    template <class In, class Out, class Op, class Initial>
    static cudaError_t Reduce(void *temporary, size_t &bytes, In in, Out out, size_t count, Op op, Initial initial,
                              cudaStream_t stream = 0) {
        using T = typename detail::accumulator<Op, Initial, detail::item_of<In>>::type;
        return detail::with_storage(temporary, bytes, detail::reduce_bytes<T>(), [&] {
            return detail::reduce<T>(temporary, in, count, out, op, T(initial), stream);
        });
    }
    template <class In, class Out>
    static cudaError_t Sum(void *temporary, size_t &bytes, In in, Out out, size_t count, cudaStream_t stream = 0) {
        return Reduce(temporary, bytes, in, out, count, cub::Sum(), detail::result_of<Out, In>(), stream);
    }
    template <class In, class Out>
    static cudaError_t Min(void *temporary, size_t &bytes, In in, Out out, size_t count, cudaStream_t stream = 0) {
        auto largest = detail::limits<detail::item_of<In>>::max();
        return Reduce(temporary, bytes, in, out, count, cub::Min(), largest, stream);
    }
    template <class In, class Out>
    static cudaError_t Max(void *temporary, size_t &bytes, In in, Out out, size_t count, cudaStream_t stream = 0) {
        auto lowest = detail::limits<detail::item_of<In>>::lowest();
        return Reduce(temporary, bytes, in, out, count, cub::Max(), lowest, stream);
    }

    // The output is a KeyValuePair of the index and the value; or each of those has an output of its own.
    template <class In, class Out>
    static cudaError_t ArgMin(void *temporary, size_t &bytes, In in, Out out, size_t count, cudaStream_t stream = 0) {
        auto largest = detail::limits<detail::item_of<In>>::max();
        return find(temporary, bytes, in, out, count, cub::ArgMin(), largest, stream);
    }
    template <class In, class Out>
    static cudaError_t ArgMax(void *temporary, size_t &bytes, In in, Out out, size_t count, cudaStream_t stream = 0) {
        auto lowest = detail::limits<detail::item_of<In>>::lowest();
        return find(temporary, bytes, in, out, count, cub::ArgMax(), lowest, stream);
    }
    template <class In, class ValueOut, class IndexOut, class = detail::item_of<IndexOut>>
    static cudaError_t ArgMin(void *temporary, size_t &bytes, In in, ValueOut value, IndexOut index, size_t count,
                              cudaStream_t stream = 0) {
        return ArgMin(temporary, bytes, in, detail::PairOutput<ValueOut, IndexOut>{value, index}, count, stream);
    }
    template <class In, class ValueOut, class IndexOut, class = detail::item_of<IndexOut>>
    static cudaError_t ArgMax(void *temporary, size_t &bytes, In in, ValueOut value, IndexOut index, size_t count,
                              cudaStream_t stream = 0) {
        return ArgMax(temporary, bytes, in, detail::PairOutput<ValueOut, IndexOut>{value, index}, count, stream);
    }

  private:
    template <class In, class Out, class Op, class Item>
    static cudaError_t find(void *temporary, size_t &bytes, In in, Out out, size_t count, Op op, Item if_empty,
                            cudaStream_t stream) {
        using Pair = KeyValuePair<int, Item>;
        detail::Numbered<In, Pair> pairs = {in};
        return detail::with_storage(temporary, bytes, detail::reduce_bytes<Pair>(), [&] {
            if (count > (size_t)std::numeric_limits<int>::max())
                return cudaErrorInvalidValue;
            if (count == 0)
                return detail::reduce<Pair>(temporary, pairs, 0, out, op, Pair(1, if_empty), stream);
            return detail::reduce<Pair>(temporary, pairs, count, out, op, NullType(), stream);
        });
    }
};

struct DeviceScan {
    template <class In, class Out, class Op, class = detail::item_of<Out>>
    static cudaError_t InclusiveScan(void *temporary, size_t &bytes, In in, Out out, Op op, size_t count,
                                     cudaStream_t stream = 0) {
        using T = typename detail::accumulator<Op, detail::item_of<In>, detail::item_of<In>>::type;
        return run<T>(temporary, bytes, in, out, op, NullType(), count, stream);
    }
    template <class In, class Out, class Op, class Initial, class = detail::item_of<Out>>
    static cudaError_t ExclusiveScan(void *temporary, size_t &bytes, In in, Out out, Op op, Initial initial,
                                     size_t count, cudaStream_t stream = 0) {
        using T = typename detail::accumulator<Op, Initial, detail::item_of<In>>::type;
        return run<T>(temporary, bytes, in, out, op, T(initial), count, stream);
    }
    template <class In, class Out, class = detail::item_of<Out>>
    static cudaError_t InclusiveSum(void *temporary, size_t &bytes, In in, Out out, size_t count,
                                    cudaStream_t stream = 0) {
        return InclusiveScan(temporary, bytes, in, out, cub::Sum(), count, stream);
    }
    template <class In, class Out, class = detail::item_of<Out>>
    static cudaError_t ExclusiveSum(void *temporary, size_t &bytes, In in, Out out, size_t count,
                                    cudaStream_t stream = 0) {
        return ExclusiveScan(temporary, bytes, in, out, cub::Sum(), detail::item_of<In>(), count, stream);
    }

    // In place.
    template <class Data, class Op>
    static cudaError_t InclusiveScan(void *temporary, size_t &bytes, Data data, Op op, size_t count,
                                     cudaStream_t stream = 0) {
        return InclusiveScan(temporary, bytes, data, data, op, count, stream);
    }
    template <class Data, class Op, class Initial>
    static cudaError_t ExclusiveScan(void *temporary, size_t &bytes, Data data, Op op, Initial initial, size_t count,
                                     cudaStream_t stream = 0) {
        return ExclusiveScan(temporary, bytes, data, data, op, initial, count, stream);
    }
    template <class Data>
    static cudaError_t InclusiveSum(void *temporary, size_t &bytes, Data data, size_t count, cudaStream_t stream = 0) {
        return InclusiveSum(temporary, bytes, data, data, count, stream);
    }
    template <class Data>
    static cudaError_t ExclusiveSum(void *temporary, size_t &bytes, Data data, size_t count, cudaStream_t stream = 0) {
        return ExclusiveSum(temporary, bytes, data, data, count, stream);
    }

  private:
    template <class T, class In, class Out, class Op, class Initial>
    static cudaError_t run(void *temporary, size_t &bytes, In in, Out out, Op op, Initial initial, size_t count,
                           cudaStream_t stream) {
        return detail::with_storage(temporary, bytes, detail::scan_bytes<T>(count), [&] {
            return detail::scan<T>(temporary, in, count, detail::Store<Out>{out}, op, initial, stream);
        });
    }
};

class DeviceRadixSort {
    struct Request {
        size_t count;
        int begin_bit, end_bit;
        cudaStream_t stream;
        bool is_descending;
    };

    template <class Key, class Value>
    static cudaError_t sort(void *temporary, size_t &bytes, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values,
                            Request r) {
        static_assert(detail::is_radix_key<Key>::value, "a key that is no integer, float or double is not supported");
        return detail::with_storage(temporary, bytes, detail::radix_sort_bytes(r.count), [&] {
            return detail::radix_sort(temporary, keys, values, r.count, r.begin_bit, r.end_bit, r.is_descending,
                                      r.stream);
        });
    }

    // The input must stay as it is, so the sort goes back and forth between the output and a spare array. It starts
    // from a copy, in whichever of those makes it end in the output.
    template <class Key, class Value>
    static cudaError_t sort(void *temporary, size_t &bytes, const Key *keys, Key *sorted_keys, const Value *values,
                            Value *sorted_values, Request r) {
        size_t value_count = detail::is_null<Value>::value ? 0 : r.count;
        size_t values_at = detail::padded_bytes<Key>(r.count);
        size_t rest_at = values_at + detail::padded_bytes<Value>(value_count);
        return detail::with_storage(temporary, bytes, rest_at + detail::radix_sort_bytes(r.count), [&] {
            char *spare = static_cast<char *>(temporary);
            DoubleBuffer<Key> both_keys(sorted_keys, reinterpret_cast<Key *>(spare));
            DoubleBuffer<Value> both_values(sorted_values, reinterpret_cast<Value *>(spare + values_at));
            int passes = detail::divide_up(r.end_bit - r.begin_bit, detail::DIGIT_BITS);
            both_keys.selector = both_values.selector = passes % 2;
            if (cudaError_t error = copy(both_keys.Current(), keys, r.count, r.stream))
                return error;
            if (cudaError_t error = copy(both_values.Current(), values, value_count, r.stream))
                return error;
            size_t rest_bytes = bytes - rest_at;
            return sort(spare + rest_at, rest_bytes, both_keys, both_values, r);
        });
    }

    template <class T> static cudaError_t copy(T *to, const T *from, size_t count, cudaStream_t stream) {
        if (count == 0 || to == from)
            return cudaSuccess;
        return cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream);
    }

  public:
#define MINICU_RADIX_SORTS(SortKeys, SortPairs, is_descending)                                                         \
    template <class Key>                                                                                               \
    static cudaError_t SortKeys(void *temporary, size_t &bytes, const Key *keys, Key *sorted_keys, size_t count,       \
                                int begin_bit = 0, int end_bit = 8 * sizeof(Key), cudaStream_t stream = 0) {           \
        return sort<Key, NullType>(temporary, bytes, keys, sorted_keys, nullptr, nullptr,                              \
                                   {count, begin_bit, end_bit, stream, is_descending});                                \
    }                                                                                                                  \
    template <class Key>                                                                                               \
    static cudaError_t SortKeys(void *temporary, size_t &bytes, DoubleBuffer<Key> &keys, size_t count,                 \
                                int begin_bit = 0, int end_bit = 8 * sizeof(Key), cudaStream_t stream = 0) {           \
        DoubleBuffer<NullType> no_values;                                                                              \
        return sort(temporary, bytes, keys, no_values, {count, begin_bit, end_bit, stream, is_descending});            \
    }                                                                                                                  \
    template <class Key, class Value>                                                                                  \
    static cudaError_t SortPairs(void *temporary, size_t &bytes, const Key *keys, Key *sorted_keys,                    \
                                 const Value *values, Value *sorted_values, size_t count, int begin_bit = 0,           \
                                 int end_bit = 8 * sizeof(Key), cudaStream_t stream = 0) {                             \
        return sort(temporary, bytes, keys, sorted_keys, values, sorted_values,                                        \
                    {count, begin_bit, end_bit, stream, is_descending});                                               \
    }                                                                                                                  \
    template <class Key, class Value>                                                                                  \
    static cudaError_t SortPairs(void *temporary, size_t &bytes, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values, \
                                 size_t count, int begin_bit = 0, int end_bit = 8 * sizeof(Key),                       \
                                 cudaStream_t stream = 0) {                                                            \
        return sort(temporary, bytes, keys, values, {count, begin_bit, end_bit, stream, is_descending});               \
    }

    MINICU_RADIX_SORTS(SortKeys, SortPairs, false)
    MINICU_RADIX_SORTS(SortKeysDescending, SortPairsDescending, true)
#undef MINICU_RADIX_SORTS
};

} // namespace cub
