// The radix sort that CUB and Thrust share. It sorts by 8 bits at a time, from the lowest, and each pass is stable:
//
//     1. each block counts the digits in its tile of keys;
//     2. a scan of all counts, digit by digit, says where each tile's keys with each digit go;
//     3. each block sorts its tile in shared memory, so that it can write runs of neighbours there.
#pragma once

#include <cub/detail/block.h>
#include <cub/detail/scan.h>

namespace cub {

// Two arrays, between which a sort goes back and forth. The result is in Current().
template <class T> struct DoubleBuffer {
    T *d_buffers[2];
    int selector = 0;
    MINICU_ANYWHERE DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate} {}
    MINICU_ANYWHERE T *Current() { return d_buffers[selector]; }
    MINICU_ANYWHERE T *Alternate() { return d_buffers[selector ^ 1]; }
};

namespace detail {

constexpr int DIGIT_BITS = 8;
constexpr int DIGITS = 1 << DIGIT_BITS;
constexpr int SORT_THREADS = DIGITS; // so that each digit has a thread
constexpr int SORT_WARPS = SORT_THREADS / WARP;
constexpr int SORT_ITEMS = 12; // of a thread
constexpr int SORT_TILE = SORT_THREADS * SORT_ITEMS;

template <class Key>
struct is_radix_key : std::integral_constant<bool, std::is_arithmetic<Key>::value && sizeof(Key) <= 8> {};

// Picks the digit of one pass.
struct Digit {
    int shift, bits;
    bool is_descending;

    // Negative numbers must come first, and a float's bits grow with its magnitude, whatever its sign.
    template <class Key> __device__ unsigned operator()(Key key) const {
        using Bits = typename std::conditional<sizeof(Key) == 8, unsigned long long, unsigned>::type;
        constexpr Bits SIGN = Bits(1) << (8 * sizeof(Key) - 1);
        Bits ordered = 0;
        memcpy(&ordered, &key, sizeof key);
        if constexpr (!std::is_integral<Key>::value)
            ordered = ordered > SIGN ? ~ordered : ordered | SIGN; // by which -0 equals +0
        else if constexpr (std::is_signed<Key>::value)
            ordered ^= SIGN;
        if (is_descending)
            ordered = ~ordered;
        return ordered >> shift & ((1u << bits) - 1);
    }
};

template <class Key> __global__ void count_digits_kernel(const Key *keys, size_t count, size_t *counts, Digit digit) {
    __shared__ unsigned histogram[DIGITS];
    histogram[threadIdx.x] = 0;
    __syncthreads();
    const Key *tile = keys + (size_t)blockIdx.x * SORT_TILE;
    int length = smaller(keys + count - tile, SORT_TILE);
#pragma unroll 4
    for (int i = threadIdx.x; i < length; i += SORT_THREADS)
        atomicAdd(&histogram[digit(tile[i])], 1);
    __syncthreads();
    counts[(size_t)threadIdx.x * gridDim.x + blockIdx.x] = histogram[threadIdx.x];
}

// The lanes, among the `busy` ones, whose digit is the caller's.
__device__ inline unsigned lanes_with_digit(unsigned digit, unsigned busy) {
#pragma unroll
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        bool is_set = digit >> bit & 1;
        unsigned those_set = __ballot_sync(ALL_LANES, is_set);
        busy &= is_set ? those_set : ~those_set;
    }
    return busy;
}

// How many keys with this digit the warp has met before the caller's. `seen` has the counts of its earlier rows.
__device__ inline unsigned rank_in_warp(unsigned digit, bool is_busy, unsigned *seen) {
    unsigned peers = lanes_with_digit(digit, __ballot_sync(ALL_LANES, is_busy));
    unsigned earlier_peers = __popc(peers & first_lanes(lane_rank()));
    unsigned earlier_rows = seen[digit];
    __syncwarp();
    if (is_busy && earlier_peers == 0)
        seen[digit] = earlier_rows + __popc(peers);
    __syncwarp();
    return earlier_rows + earlier_peers;
}

template <class Key, class Value>
__global__ void __launch_bounds__(SORT_THREADS)
    move_by_digit_kernel(const Key *keys, Key *sorted_keys, const Value *values, Value *sorted_values, size_t count,
                         const size_t *starts, Digit digit) {
    __shared__ unsigned seen[SORT_WARPS][DIGITS];
    __shared__ size_t tile_to_array[DIGITS]; // what to add to a place in the sorted tile
    __shared__ Slot<Key> tile[SORT_TILE];
    __shared__ unsigned short origins[is_null<Value>::value ? 1 : SORT_TILE];
    __shared__ typename BlockScan<unsigned, SORT_THREADS>::TempStorage storage;

    size_t start = (size_t)blockIdx.x * SORT_TILE;
    int length = smaller(count - start, SORT_TILE);
    int warp = threadIdx.x / WARP;
    int first = warp * WARP * SORT_ITEMS + lane_rank(); // a warp's keys are neighbours, in rows of 32
    for (int i = lane_rank(); i < DIGITS; i += WARP)
        seen[warp][i] = 0;
    __syncwarp();

    Key own[SORT_ITEMS];
    unsigned ranks[SORT_ITEMS];
#pragma unroll
    for (int row = 0; row < SORT_ITEMS; row++)
        own[row] = keys[start + smaller(first + row * WARP, length - 1)];
#pragma unroll
    for (int row = 0; row < SORT_ITEMS; row++)
        ranks[row] = rank_in_warp(digit(own[row]), first + row * WARP < length, seen[warp]);
    __syncthreads();

    // Each thread now turns one digit's counts into where each warp's keys with it start in the sorted tile.
    unsigned total = 0;
    for (int other = 0; other < SORT_WARPS; other++)
        total += seen[other][threadIdx.x];
    unsigned place;
    BlockScan<unsigned, SORT_THREADS>(storage).ExclusiveSum(total, place);
    tile_to_array[threadIdx.x] = starts[(size_t)threadIdx.x * gridDim.x + blockIdx.x] - place;
    for (int other = 0; other < SORT_WARPS; other++) {
        unsigned in_warp = seen[other][threadIdx.x];
        seen[other][threadIdx.x] = place;
        place += in_warp;
    }
    __syncthreads();

#pragma unroll
    for (int row = 0; row < SORT_ITEMS; row++) {
        if (first + row * WARP >= length)
            break;
        unsigned to = seen[warp][digit(own[row])] + ranks[row];
        *tile[to] = own[row];
        if constexpr (!is_null<Value>::value)
            origins[to] = first + row * WARP;
    }
    __syncthreads();

#pragma unroll 4
    for (int i = threadIdx.x; i < length; i += SORT_THREADS) {
        size_t to = tile_to_array[digit(*tile[i])] + i;
        sorted_keys[to] = *tile[i];
        if constexpr (!is_null<Value>::value)
            sorted_values[to] = values[start + origins[i]];
    }
}

inline size_t digit_counts(size_t count) { return divide_up(count, SORT_TILE) * DIGITS; }

inline size_t radix_sort_bytes(size_t count) {
    return padded_bytes<size_t>(digit_counts(count)) + scan_bytes<size_t>(digit_counts(count));
}

// Sorts by the bits from `begin_bit` up to `end_bit`. `Value` may be NullType. `temporary` has radix_sort_bytes(count).
template <class Key, class Value>
cudaError_t radix_sort(void *temporary, DoubleBuffer<Key> &keys, DoubleBuffer<Value> &values, size_t count,
                       int begin_bit, int end_bit, bool is_descending, cudaStream_t stream) {
    size_t *counts = static_cast<size_t *>(temporary);
    void *rest = static_cast<char *>(temporary) + padded_bytes<size_t>(digit_counts(count));
    unsigned tiles = divide_up(count, SORT_TILE);
    cudaError_t error = cudaSuccess;
    for (int shift = begin_bit; shift < end_bit && count > 0 && !error; shift += DIGIT_BITS) {
        Digit digit = {shift, (int)smaller(end_bit - shift, DIGIT_BITS), is_descending};
        error = launch(count_digits_kernel<Key>, tiles, SORT_THREADS, stream, keys.Current(), count, counts, digit);
        if (!error)
            error = scan<size_t>(rest, counts, digit_counts(count), Store<size_t *>{counts}, Sum(), size_t(0), stream);
        if (!error)
            error = launch(move_by_digit_kernel<Key, Value>, tiles, SORT_THREADS, stream, keys.Current(),
                           keys.Alternate(), values.Current(), values.Alternate(), count, counts, digit);
        keys.selector ^= 1;
        values.selector ^= 1;
    }
    return error;
}

} // namespace detail
} // namespace cub
