// CUB's collectives, with short warps and blocks too, and its algorithms over the device.
#include "show.h"
#include <cub/cub.cuh>

// x -> a x + b. To compose two does not commute, so a result shows whether the order was kept.
struct Line {
    unsigned a, b;
};
struct Compose {
    __device__ Line operator()(Line f, Line g) const {
        return {f.a * g.a, f.b * g.a + g.b};
    }
};
__device__ Line line_of(int value) {
    return {2u * value + 3, threadIdx.x};
}

struct RunningTotal {
    int total;
    __device__ int operator()(int block_total) {
        int before = total;
        total += block_total;
        return before;
    }
};

template <int LANES> __global__ void warps(const int *in, int *out) {
    __shared__ typename cub::WarpReduce<int, LANES>::TempStorage sums[8];
    __shared__ typename cub::WarpReduce<Line, LANES>::TempStorage lines[8];
    __shared__ typename cub::WarpScan<int, LANES>::TempStorage scans[8];
    int team = threadIdx.x / LANES, value = in[threadIdx.x];
    int *own = out + threadIdx.x * 12;
    int results[] = {
        cub::WarpReduce<int, LANES>(sums[team]).Sum(value),
        cub::WarpReduce<int, LANES>(sums[team]).Sum(value, 5),
        cub::WarpReduce<int, LANES>(sums[team]).Reduce(value, cuda::maximum<>{}),
        int(cub::WarpReduce<Line, LANES>(lines[team]).Reduce(line_of(value), Compose()).b % 1000),
    };
    for (int i = 0; i < 4; i++)
        own[i] = threadIdx.x % LANES == 0 ? results[i] : 0;
    cub::WarpScan<int, LANES> scan(scans[team]);
    scan.InclusiveSum(value, own[4], own[5]);
    __syncwarp();
    scan.ExclusiveSum(value, own[6], own[7]);
    __syncwarp();
    scan.InclusiveScan(value, own[8], cuda::minimum<int>{});
    __syncwarp();
    scan.ExclusiveScan(value, own[9], 100, cuda::std::plus<>{}, own[10]);
    __syncwarp();
    own[11] = scan.Broadcast(value, 3);
}

template <int X, int Y> __global__ void blocks(const int *in, int *out) {
    using Reduce = cub::BlockReduce<int, X, cub::BLOCK_REDUCE_WARP_REDUCTIONS, Y>;
    using ReduceLines = cub::BlockReduce<Line, X, cub::BLOCK_REDUCE_RAKING, Y>;
    using Scan = cub::BlockScan<int, X, cub::BLOCK_SCAN_RAKING, Y>;
    using ScanLines = cub::BlockScan<Line, X, cub::BLOCK_SCAN_RAKING, Y>;
    __shared__ union {
        typename Reduce::TempStorage reduce;
        typename ReduceLines::TempStorage reduce_lines;
        typename Scan::TempStorage scan;
        typename ScanLines::TempStorage scan_lines;
    } storage;
    int rank = threadIdx.y * X + threadIdx.x;
    int value = in[rank], three[] = {in[rank + 1], in[rank + 2], in[rank + 3]};
    int *own = out + rank * 20;
    auto keep = [&](int result) {
        *own++ = result;
        __syncthreads();
    };
    auto keep_first = [&](int result) { keep(rank == 0 ? result : 0); };

    keep_first(Reduce(storage.reduce).Sum(value));
    keep_first(Reduce(storage.reduce).Sum(value, 33));
    keep_first(Reduce(storage.reduce).Sum(three));
    keep_first(Reduce().Reduce(three, [](int a, int b) { return a > b ? a : b; }));
    keep_first(ReduceLines(storage.reduce_lines).Reduce(line_of(value), Compose()).b % 1000);

    int result, total, results[3];
    Scan scan(storage.scan);
    scan.InclusiveSum(value, result);
    keep(result);
    scan.ExclusiveSum(value, result, total);
    keep(result);
    keep(total);
    scan.InclusiveSum(three, results, total);
    keep(results[0] + 3 * results[1] + 7 * results[2] + total);
    scan.ExclusiveScan(three, results, -3, cuda::maximum<>{});
    keep(results[0] + 3 * results[1] + 7 * results[2]);
    scan.ExclusiveScan(value, result, 50, cuda::std::plus<>{}, total);
    keep(result);
    keep(total);
    RunningTotal running = {7};
    for (int round = 0; round < 2; round++) {
        scan.ExclusiveSum(value, result, running);
        keep(result);
        scan.InclusiveSum(three, results, running);
        keep(results[0] + 3 * results[2]);
    }
    scan.ExclusiveSum(three, three);
    keep(three[0] + 3 * three[1] + 7 * three[2]);
    Line line, whole;
    ScanLines(storage.scan_lines).InclusiveScan(line_of(value), line, Compose(), whole);
    keep(line.b % 1000);
    keep(whole.b % 1000);
    ScanLines(storage.scan_lines).ExclusiveScan(line_of(value), line, Line{3, 4}, Compose());
    keep(line.b % 1000);
}

__global__ void tiles(const int *in, int *out, int count) {
    using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_TRANSPOSE>;
    using Store = cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_STRIPED>;
    __shared__ Load::TempStorage load;
    __shared__ Store::TempStorage store;
    int items[4];
    Load(load).Load(in, items, count, -1);
    Store(store).Store(out, items, 250);
}

// Asks for the size of the storage, and then does the work.
#define RUN(function, ...)                                                                                             \
    do {                                                                                                               \
        size_t bytes = 0;                                                                                              \
        cub::function(nullptr, bytes, __VA_ARGS__);                                                                    \
        Buffer<char> temporary(bytes);                                                                                 \
        if (cudaError_t error = cub::function(temporary.items, bytes, __VA_ARGS__))                                    \
            printf("%s: %s\n", #function, cudaGetErrorName(error));                                                \
    } while (0)

void test_device(int n) {
    printf("%d items\n", n);
    Buffer<int> in(numbers<int>(n, -5000, 10001)), out(n), few(std::vector<int>(6));
    RUN(DeviceReduce::Sum, in.items, few.items, n);
    RUN(DeviceReduce::Min, in.items, few + 1, n);
    RUN(DeviceReduce::Max, in.items, few + 2, n);
    RUN(DeviceReduce::Reduce, in.items, few + 3, n, cuda::minimum<>{}, -4990);
    if (n > 0)
        RUN(DeviceReduce::ArgMax, in.items, few + 5, few + 4, n);
    show("reductions", few.read());

    RUN(DeviceScan::ExclusiveSum, in.items, out.items, n);
    show("ExclusiveSum", out.read());
    RUN(DeviceScan::InclusiveScan, in.items, out.items, cuda::maximum<>{}, n);
    show("InclusiveScan", out.read());
    RUN(DeviceScan::InclusiveSum, out.items, n);
    show("InclusiveSum in place", out.read());

    RUN(DeviceRadixSort::SortKeys, in.items, out.items, n);
    show("SortKeys", out.read());
    RUN(DeviceRadixSort::SortKeysDescending, in.items, out.items, n, 2, 7);
    show("by some bits", out.read());
    Buffer<double> keys(numbers<double>(n, -20, 41)), other_keys(n);
    cub::DoubleBuffer<double> both_keys(keys, other_keys);
    cub::DoubleBuffer<int> both_values(in, out);
    RUN(DeviceRadixSort::SortPairsDescending, both_keys, both_values, n, 48, 64);
    show("keys", (both_keys.selector ? other_keys : keys).read());
    show("values", (both_values.selector ? out : in).read());
}

int main() {
    Buffer<int> in(numbers<int>(300, -9, 30));
    auto run = [&](const char *name, void (*kernel)(const int *, int *), dim3 block, int results) {
        Buffer<int> out(block.x * block.y * results);
        kernel<<<1, block>>>(in, out);
        show(name, out.read());
    };
    run("whole warps", warps<32>, 64, 12);
    run("quarters", warps<8>, 64, 12);
    run("a block of 100", blocks<100, 1>, 100, 20);
    run("a block of 16 by 8", blocks<16, 8>, dim3(16, 8), 20);
    Buffer<int> tile(250);
    tiles<<<1, 64>>>(in, tile, 201);
    show("tiles", tile.read());
    for (int n : {0, 1, 7001})
        test_device(n);
}
