// Reductions and scans within a block. Each warp does its own part, and the warps' totals meet in shared memory.
// As with CUB, a TempStorage may be used again only after a __syncthreads().
#pragma once

#include <cub/detail/warp.h>

namespace cub {

// These choose among NVIDIA's algorithms. Here there is one of each.
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

namespace detail {

// The caller's warp, of which the last in a block may be short.
template <int THREADS> __device__ Team warp_in_block() {
    int left = THREADS - thread_rank() / WARP * WARP;
    bool is_short = THREADS % WARP != 0 && left < WARP;
    return {0, is_short ? left : WARP, lane_rank()};
}

template <class T, int N, class Op> __device__ T reduce_array(const T (&items)[N], Op op) {
    T total = items[0];
#pragma unroll
    for (int i = 1; i < N; i++)
        total = op(total, items[i]);
    return total;
}

// For a collective that is given no storage.
template <class Storage> __device__ Storage &private_storage() {
    __shared__ Storage storage;
    return storage;
}

// Tells the overloads that take a prefix callback from those that take a total of type T.
template <class Callback, class T> using if_callback = typename std::enable_if<!std::is_same<Callback, T>::value>::type;

} // namespace detail

// Only the first thread gets the result.
template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1> class BlockReduce {
    static constexpr int THREADS = X * Y * Z;

  public:
    struct TempStorage {
        detail::Slot<T> totals[detail::divide_up(THREADS, detail::WARP)];
    };
    __device__ BlockReduce() : storage(detail::private_storage<TempStorage>()) {}
    __device__ BlockReduce(TempStorage &storage) : storage(storage) {}

    template <class Op> __device__ T Reduce(T input, Op op, int valid_threads = THREADS) {
        int count = valid_threads < THREADS ? valid_threads : THREADS;
        int rank = detail::thread_rank();
        detail::Team warp = detail::warp_in_block<THREADS>();
        int left = count - (rank - warp.rank);
        T total = warp.reduce(input, op, left < warp.size ? left : warp.size);
        if (warp.rank == 0 && left > 0)
            *storage.totals[rank / detail::WARP] = total;
        __syncthreads();
        if (rank == 0)
            for (int other = 1; other * detail::WARP < count; other++)
                total = op(total, *storage.totals[other]);
        return total;
    }
    template <int N, class Op> __device__ T Reduce(T (&inputs)[N], Op op) {
        return Reduce(detail::reduce_array(inputs, op), op);
    }
    __device__ T Sum(T input, int valid_threads = THREADS) { return Reduce(input, cub::Sum(), valid_threads); }
    template <int N> __device__ T Sum(T (&inputs)[N]) { return Reduce(inputs, cub::Sum()); }

  private:
    TempStorage &storage;
};

// Where each thread has N items, thread t has those from t * N on. `total` is that of the inputs, and all threads get
// it. A callback is given that by the first warp, and returns what goes before the block's items.
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1> class BlockScan {
    static constexpr int THREADS = X * Y * Z;
    static constexpr int WARPS = detail::divide_up(THREADS, detail::WARP);

  public:
    struct TempStorage {
        detail::Slot<T> totals[WARPS], prefix;
    };
    __device__ BlockScan() : storage(detail::private_storage<TempStorage>()) {}
    __device__ BlockScan(TempStorage &storage) : storage(storage) {}

    // ---- Inclusive. `Items` is T, or an array of them. ----

    template <class Items, class Op> __device__ void InclusiveScan(const T &input, Items &output, Op op, T &total) {
        output = after(before_thread(input, op, total), input, op);
    }
    template <int N, class Op> __device__ void InclusiveScan(T (&inputs)[N], T (&outputs)[N], Op op, T &total) {
        T running = after(before_thread(detail::reduce_array(inputs, op), op, total), inputs[0], op);
        outputs[0] = running;
#pragma unroll
        for (int i = 1; i < N; i++)
            outputs[i] = running = op(running, inputs[i]);
    }
    template <class In, class Items, class Op> __device__ void InclusiveScan(In &&input, Items &output, Op op) {
        InclusiveScan(input, output, op, *detail::Slot<T>());
    }
    template <int N, class Op>
    __device__ void InclusiveScan(T (&inputs)[N], T (&outputs)[N], T initial, Op op, T &total) {
        InclusiveScan(inputs, outputs, op, total);
        prepend(initial, outputs, op, false);
    }
    template <int N, class Op> __device__ void InclusiveScan(T (&inputs)[N], T (&outputs)[N], T initial, Op op) {
        InclusiveScan(inputs, outputs, initial, op, *detail::Slot<T>());
    }
    template <class In, class Items, class Op, class Callback, class = detail::if_callback<Callback, T>,
              class = typename std::enable_if<!std::is_convertible<Op, T>::value>::type>
    __device__ void InclusiveScan(In &&input, Items &output, Op op, Callback &callback) {
        detail::Slot<T> total;
        InclusiveScan(input, output, op, *total);
        prepend(ask(callback, *total), output, op, false);
    }
    template <class In, class Items, class... More>
    __device__ void InclusiveSum(In &&input, Items &output, More &...more) {
        InclusiveScan(input, output, cub::Sum(), more...);
    }

    // ---- Exclusive. With no initial value or callback, the very first output means nothing. ----

    template <class Op> __device__ void ExclusiveScan(T input, T &output, Op op, T &total) {
        output = before_thread(input, op, total);
    }
    template <int N, class Op> __device__ void ExclusiveScan(T (&inputs)[N], T (&outputs)[N], Op op, T &total) {
        T running = before_thread(detail::reduce_array(inputs, op), op, total);
#pragma unroll
        for (int i = 0; i < N; i++) {
            T input = inputs[i]; // which may be the output too
            outputs[i] = running;
            running = i == 0 ? after(running, input, op) : T(op(running, input));
        }
    }
    template <class In, class Items, class Op> __device__ void ExclusiveScan(In &&input, Items &output, Op op) {
        ExclusiveScan(input, output, op, *detail::Slot<T>());
    }
    template <class In, class Items, class Op>
    __device__ void ExclusiveScan(In &&input, Items &output, T initial, Op op, T &total) {
        ExclusiveScan(input, output, op, total);
        prepend(initial, output, op, true);
    }
    template <class In, class Items, class Op>
    __device__ void ExclusiveScan(In &&input, Items &output, T initial, Op op) {
        ExclusiveScan(input, output, initial, op, *detail::Slot<T>());
    }
    template <class In, class Items, class Op, class Callback, class = detail::if_callback<Callback, T>,
              class = typename std::enable_if<!std::is_convertible<Op, T>::value>::type>
    __device__ void ExclusiveScan(In &&input, Items &output, Op op, Callback &callback) {
        detail::Slot<T> total;
        ExclusiveScan(input, output, op, *total);
        prepend(ask(callback, *total), output, op, true);
    }
    template <class In, class Items> __device__ void ExclusiveSum(In &&input, Items &output) {
        ExclusiveScan(input, output, T(), cub::Sum());
    }
    template <class In, class Items> __device__ void ExclusiveSum(In &&input, Items &output, T &total) {
        ExclusiveScan(input, output, T(), cub::Sum(), total);
    }
    template <class In, class Items, class Callback, class = detail::if_callback<Callback, T>>
    __device__ void ExclusiveSum(In &&input, Items &output, Callback &callback) {
        ExclusiveScan(input, output, cub::Sum(), callback);
    }

  private:
    TempStorage &storage;

    // What the earlier threads' inputs come to. The first thread has none, and gets its own input back.
    template <class Op> __device__ T before_thread(T input, Op op, T &total) {
        detail::Team warp = detail::warp_in_block<THREADS>();
        int own_warp = detail::thread_rank() / detail::WARP;
        T inclusive = warp.inclusive_scan(input, op);
        T before = warp.value_of(warp.rank - 1, inclusive);
        if (warp.rank == warp.size - 1)
            *storage.totals[own_warp] = inclusive;
        __syncthreads();
        T running = *storage.totals[0];
        for (int other = 1; other < WARPS; other++) {
            if (other == own_warp)
                before = warp.rank == 0 ? running : T(op(running, before));
            running = op(running, *storage.totals[other]);
        }
        total = running;
        return before;
    }

    // Goes on from what before_thread gave.
    template <class Op> __device__ static T after(const T &before, const T &input, Op op) {
        return detail::thread_rank() == 0 ? input : T(op(before, input));
    }

    template <class Callback> __device__ T ask(Callback &callback, const T &total) {
        if (detail::thread_rank() < detail::WARP) {
            T prefix = callback(total);
            if (detail::thread_rank() == 0)
                *storage.prefix = prefix;
        }
        __syncthreads();
        return *storage.prefix;
    }

    template <class Op> __device__ static void prepend(const T &prefix, T &output, Op op, bool is_exclusive) {
        bool is_empty = is_exclusive && detail::thread_rank() == 0;
        output = is_empty ? prefix : T(op(prefix, output));
    }
    template <int N, class Op>
    __device__ static void prepend(const T &prefix, T (&outputs)[N], Op op, bool is_exclusive) {
#pragma unroll
        for (int i = 0; i < N; i++)
            prepend(prefix, outputs[i], op, is_exclusive && i == 0);
    }
};

} // namespace cub
