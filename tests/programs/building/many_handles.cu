// Counts at which a quadratic table would be slow, and at which pinned buffers would run out of mappings.
// command: minicuc -O2 "$FILE" && MINICU_DEVICE=cpu ./a.out
// expect-stdout: 0 failed; the last buffers hold 7 and 7
#include <cstdio>
#include <vector>

__global__ void fill(int *pinned, int *device) { *pinned = *device = 7; }

int main() {
    const int count = 70000;
    std::vector<cudaEvent_t> events(count);
    std::vector<cudaStream_t> streams(count);
    std::vector<int *> pinned(count), device(count);
    int failed = 0, copied = 0;
    for (int i = 0; i < count; i++) {
        failed += cudaEventCreate(&events[i]) || cudaStreamCreate(&streams[i]);
        failed += cudaMallocHost(&pinned[i], sizeof(int)) || cudaMalloc(&device[i], sizeof(int));
    }
    fill<<<1, 1>>>(pinned.back(), device.back());
    cudaMemcpy(&copied, device.back(), sizeof copied, cudaMemcpyDeviceToHost);
    int written = *pinned.back();
    for (int parity = 0; parity < 2; parity++) {
        for (int i = parity; i < count; i += 2) {
            failed += cudaEventDestroy(events[i]) || cudaStreamDestroy(streams[i]);
            failed += cudaFreeHost(pinned[i]) || cudaFree(device[i]);
        }
    }
    printf("%d failed; the last buffers hold %d and %d\n", failed, written, copied);
}
