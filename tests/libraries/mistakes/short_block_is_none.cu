// A block may have fewer threads than its BlockReduce is made for, if it says how many. Its last warp is then short.
// program: --check
// expect-stdout: 4950
#include <cub/cub.cuh>

__global__ void add_ranks() {
    using Reduce = cub::BlockReduce<int, 1024>;
    __shared__ Reduce::TempStorage storage;
    int total = Reduce(storage).Sum(threadIdx.x, blockDim.x);
    if (threadIdx.x == 0)
        printf("%d\n", total);
}

int main() {
    add_ranks<<<1, 100>>>();
    cudaDeviceSynchronize();
    std::cout << std::flush; // which CUB's header declares
}
