// CUB's scans with an initial value, with both results, and in place. The results are derived by hand.
// program: --check
// expect-stdout: warp: 37 32 31 37 36
// expect-stdout: block: 132 133 128
// expect-stdout: device: 2 3 3, 9 11 14
#include <cub/cub.cuh>
#include <cuda/functional>

__global__ void scan_ones() {
    using Warp = cub::WarpScan<int>;
    using Block = cub::BlockScan<int, 64>;
    __shared__ Warp::TempStorage of_warps[2];
    __shared__ Block::TempStorage of_block;
    cuda::std::plus<> plus;
    Warp warp(of_warps[threadIdx.x / 32]);
    int started, inclusive[2], exclusive[2], total;
    warp.InclusiveScan(1, started, 5, plus);
    warp.Scan(1, inclusive[0], exclusive[0], plus);
    warp.Scan(1, inclusive[1], exclusive[1], 5, plus);

    int items[2] = {1, 1};
    Block(of_block).InclusiveScan(items, items, 5, plus);
    __syncthreads();
    int again[2] = {1, 1};
    Block(of_block).InclusiveScan(again, again, 5, plus, total);
    if (threadIdx.x == 63) {
        printf("warp: %d %d %d %d %d\n", started, inclusive[0], exclusive[0], inclusive[1], exclusive[1]);
        printf("block: %d %d %d\n", items[0], again[1], total);
    }
}

int main() {
    scan_ones<<<1, 64>>>();
    cudaDeviceSynchronize();

    int *items;
    cudaMallocManaged(&items, 3 * sizeof *items);
    items[0] = 2, items[1] = 3, items[2] = 1;
    void *temporary;
    size_t bytes = 1 << 16;
    cudaMalloc(&temporary, bytes);
    cub::DeviceScan::InclusiveScan(temporary, bytes, items, cuda::maximum<>(), 3);
    cudaDeviceSynchronize();
    printf("device: %d %d %d, ", items[0], items[1], items[2]);
    cub::DeviceScan::ExclusiveScan(temporary, bytes, items, cuda::std::plus<>(), 9, 3);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", items[0], items[1], items[2]);
}
