// The scan of a whole array, which CUB and Thrust share. It is cut into segments, one for each warp:
//
//     1. each warp adds up its segment;
//     2. those totals are scanned, in the same way;
//     3. each warp scans its segment, starting from the total of those before it.
#pragma once

#include <cub/detail/warp.h>

namespace cub {
namespace detail {

constexpr int SCAN_THREADS = 128;
constexpr int SEGMENT = 1024;

// A scan hands each result to a sink, with its index and the item that stands there. This one stores it.
template <class Out> struct Store {
    Out out;
    template <class T> MINICU_ANYWHERE void operator()(size_t i, const T &, const T &result) { out[i] = result; }
};

// A warp's way through its segment, 32 items at a time. It loads two rows ahead, to hide the memory's latency. Lanes
// past the end take the last item again, so that the operator only ever meets real values.
template <class T, class In> struct Rows {
    In &in;
    size_t start, end; // of the current row, and of the segment
    T item, second, third;

    __device__ Rows(In &in, size_t start, size_t count)
        : in(in), start(start), end(smaller(start + SEGMENT, count)), item(in[place(0)]), second(ahead(1, item)),
          third(ahead(2, item)) {}

    __device__ size_t place(int row) const { return smaller(start + row * WARP + lane_rank(), end - 1); }
    __device__ T ahead(int row, const T &instead) { return start + row * WARP < end ? T(in[place(row)]) : instead; }
    __device__ int length() const { return smaller(end - start, WARP); }

    __device__ bool next() {
        start += WARP;
        item = second;
        second = third;
        third = ahead(2, item);
        return start < end;
    }
};

template <class T, class In, class Op> __global__ void segment_totals_kernel(In in, size_t count, T *totals, Op op) {
    size_t segment = grid_rank() / WARP;
    if (segment * SEGMENT >= count)
        return;
    Team warp = Team::of(WARP);
    Rows<T, In> rows(in, segment * SEGMENT, count);
    T total = warp.reduce(rows.item, op, rows.length());
    while (rows.next()) {
        T row = warp.reduce(rows.item, op, rows.length());
        total = op(total, row);
    }
    if (warp.rank == 0)
        totals[segment] = total;
}

// totals[s] is that of the segments up to and with s.
template <class T, class In, class Sink, class Op, class Initial>
__global__ void scan_kernel(In in, size_t count, const T *totals, Sink sink, Op op, Initial initial) {
    constexpr bool is_exclusive = !is_null<Initial>::value;
    size_t segment = grid_rank() / WARP;
    if (segment * SEGMENT >= count)
        return;
    Team warp = Team::of(WARP);
    Rows<T, In> rows(in, segment * SEGMENT, count);

    bool has_carry = segment > 0;
    T carry = has_carry ? totals[segment - 1] : rows.item; // all that is before the row
    if constexpr (is_exclusive) {
        carry = has_carry ? T(op(initial, carry)) : initial;
        has_carry = true;
    }
    do {
        T inclusive = warp.inclusive_scan(rows.item, op);
        if (has_carry)
            inclusive = op(carry, inclusive);
        T result = inclusive;
        if constexpr (is_exclusive) {
            T before = warp.value_of(warp.rank - 1, inclusive);
            result = warp.rank == 0 ? carry : before;
        }
        __syncwarp(); // the output may be the input, whose last item several lanes have read
        if (warp.rank < rows.length())
            sink(rows.start + warp.rank, rows.item, result);
        carry = warp.value_of(WARP - 1, inclusive);
        has_carry = true;
    } while (rows.next());
}

template <class T> size_t scan_bytes(size_t count) {
    size_t segments = divide_up(count, SEGMENT);
    return segments <= 1 ? 0 : padded_bytes<T>(segments) + scan_bytes<T>(segments);
}

// Inclusive if `Initial` is NullType, and else exclusive. `temporary` has scan_bytes<T>(count).
template <class T, class In, class Sink, class Op, class Initial>
cudaError_t scan(void *temporary, In in, size_t count, Sink sink, Op op, Initial initial, cudaStream_t stream) {
    if (count == 0)
        return cudaSuccess;
    T *totals = static_cast<T *>(temporary);
    size_t segments = divide_up(count, SEGMENT);
    unsigned blocks = divide_up(segments, SCAN_THREADS / WARP);
    if (segments > 1) {
        if (cudaError_t error =
                launch(segment_totals_kernel<T, In, Op>, blocks, SCAN_THREADS, stream, in, count, totals, op))
            return error;
        void *rest = static_cast<char *>(temporary) + padded_bytes<T>(segments);
        if (cudaError_t error = scan<T>(rest, totals, segments, Store<T *>{totals}, op, NullType(), stream))
            return error;
    }
    return launch(scan_kernel<T, In, Sink, Op, Initial>, blocks, SCAN_THREADS, stream, in, count, totals, sink, op,
                  initial);
}

} // namespace detail
} // namespace cub
