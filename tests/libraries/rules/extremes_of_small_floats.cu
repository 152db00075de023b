// A minimum or a maximum of 16-bit floats starts from their own limits, and not from 0.
// The results are derived by hand.
// program: --check
// expect-stdout: 2 -2 65504
// expect-stdout: 2 -2 3.38953e+38
#include <cub/cub.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> void show_extremes() {
    T *items;
    cudaMallocManaged(&items, 7 * sizeof(T));
    const float values[] = {3, 2, -3, -2};
    for (int i = 0; i < 4; i++)
        items[i] = T(values[i]);
    void *temporary = nullptr;
    size_t bytes = 0;
    cub::DeviceReduce::Min(temporary, bytes, items, items + 4, 2);
    cudaMalloc(&temporary, bytes);
    cub::DeviceReduce::Min(temporary, bytes, items, items + 4, 2);
    cub::DeviceReduce::Max(temporary, bytes, items + 2, items + 5, 2);
    cub::DeviceReduce::Min(temporary, bytes, items, items + 6, 0);
    cudaDeviceSynchronize();
    printf("%g %g %g\n", float(items[4]), float(items[5]), float(items[6]));
}

int main() {
    show_extremes<__half>();
    show_extremes<__nv_bfloat16>();
}
