// A program's own benchmark. The .csv beside each program is what nvcc's build printed on an H100, given 5 rounds.
#include <stdio.h>

template <class Work> void report(const char *name, int rounds, Work work) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float least = 1e9;
    for (int round = 0; round < rounds; round++) {
        cudaDeviceSynchronize();
        cudaEventRecord(start);
        work();
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        float milliseconds;
        cudaEventElapsedTime(&milliseconds, start, end);
        least = milliseconds < least ? milliseconds : least;
    }
    printf("%s,%.4f\n", name, least);
}
