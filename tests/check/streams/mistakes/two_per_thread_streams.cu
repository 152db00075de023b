// Each host thread has a per-thread stream of its own.
// program: --check
#include "../kernels.cuh"
#include <pthread.h>

static void *produce(void *a) {
    fill<<<1, N, 0, cudaStreamPerThread>>>((int *)a, 7);
    return NULL;
}

int main() {
    int *a = device_ints(), *b = device_ints();
    pthread_t producer;
    pthread_create(&producer, NULL, produce, a);
    pthread_join(producer, NULL);
    twice<<<1, N, 0, cudaStreamPerThread>>>(a, b); // expect-finding: race: in the per-thread stream of host thread
    show(b);
}
