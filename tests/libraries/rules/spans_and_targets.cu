// The views and helpers of libcu++, with CUB's loops and Thrust's pinned vector. The results are derived by hand.
// program: --check
// expect-stdout: host 1 0
// expect-stdout: device 0 1
// expect-stdout: transposed: 0 3 1 4 2 5
// expect-stdout: shape: 3 2 6 2, rows: 3 5 7
// expect-stdout: parts: 3 5 2 8, 4 2 715827883
#include <cub/device/device_for.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/cmath>
#include <cuda/std/array>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <nv/target>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/universal_vector.h>

using Grid = cuda::std::mdspan<const int, cuda::std::dextents<int, 2>>;

__host__ __device__ void say_where() {
    int is_host = 0, is_device = 0;
    NV_IF_TARGET(NV_IS_HOST, (is_host = 1;));
    NV_IF_TARGET(NV_IS_DEVICE, (is_device = 1;), (is_device = 0;))
    printf("%s %d %d\n", is_host ? "host" : "device", is_host, is_device);
}

__host__ __device__ cuda::std::pair<int, int> row_and_column(int i, int width) {
    return cuda::std::make_pair(i / width, i % width);
}

__global__ void add_rows(Grid grid, cuda::std::span<int> sums) {
    if (threadIdx.x == 0)
        say_where();
    cuda::std::span row(grid.data_handle() + threadIdx.x * grid.stride(0), size_t(grid.extent(1)));
    for (int item : row)
        sums[threadIdx.x] += item;
}

int main() {
    say_where();
    thrust::device_vector<int> in(6);
    thrust::universal_host_pinned_vector<int> out(6);
    thrust::universal_vector<int> sums(3);
    int *items = in.data().get();
    cub::DeviceFor::Bulk(6, [=] __device__(int i) { items[i] = i; });

    cuda::std::mdspan wide(items, 2, 3);
    auto transposed = [=] __host__ __device__(int i) {
        auto [row, column] = row_and_column(i, 2);
        return wide(column, row);
    };
    cub::DeviceTransform::Transform(thrust::make_counting_iterator(0), out.begin(), 6, transposed);
    cuda::std::mdspan tall(out.data().get(), 3, 2);
    add_rows<<<1, 3>>>(Grid(tall), cuda::std::span{sums.data().get(), sums.size()});
    cudaDeviceSynchronize();

    printf("transposed:");
    for (int item : out)
        printf(" %d", item);
    printf("\nshape: %zu %zu %zu %zu, rows: %d %d %d\n", tall.extent(0), tall.extent(1), tall.size(), tall.rank(),
           sums[0], sums[1], sums[2]);

    cuda::std::array<int, 5> numbers = {1, 2, 3, 4, 5};
    cuda::std::span<const int> all = numbers;
    printf("parts: %d %d %d %zu, %d %d %d\n", all.subspan(2).front(), all.last(2).back(), all.first(2).back(),
           all.subspan(1, 2).size_bytes(), cuda::ceil_div(10, 3), cuda::ceil_div(6, 3), cuda::ceil_div(2147483647, 3));
}
