// The second event may not have happened yet.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints();
    cudaEvent_t start = new_event(), stop = new_event();
    cudaEventRecord(start);
    fill<<<1, N>>>(a, 7);
    cudaEventRecord(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop); // expect-finding: race: may not have reached yet
}
