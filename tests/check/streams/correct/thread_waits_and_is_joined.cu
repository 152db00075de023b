// What one host thread has waited for, it passes on to the thread that joins it.
// program: --check
// expect-stdout: 16
#include "../kernels.cuh"
#include <pthread.h>

static void *produce(void *m) {
    fill<<<1, N, 0, cudaStreamPerThread>>>((int *)m, 7);
    cudaStreamSynchronize(cudaStreamPerThread);
    return NULL;
}

int main() {
    int *m = managed_ints(), *b = device_ints();
    pthread_t producer;
    pthread_create(&producer, NULL, produce, m);
    pthread_join(producer, NULL);
    m[0]++;
    twice<<<1, N, 0, new_stream(cudaStreamNonBlocking)>>>(m, b);
    show(b);
}
