// Each thread's work is ordered in a stream of its own, which its plain copies wait for.
#include <cstdio>
#include <pthread.h>

__global__ void add(int *value, int amount) {
    *value += amount;
}

static void *work(void *slot) {
    int *result = (int *)slot, *value;
    cudaMalloc(&value, sizeof *value);
    cudaMemcpy(value, result, sizeof *value, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(value, 10);
    add<<<1, 1, 0, cudaStreamPerThread>>>(value, 100);
    cudaMemcpy(result, value, sizeof *value, cudaMemcpyDeviceToHost);
    return nullptr;
}

int main() {
    int results[2] = {1, 2};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], nullptr, work, &results[i]);
    for (pthread_t thread : threads)
        pthread_join(thread, nullptr);
    std::printf("%d %d, per thread %d\n", results[0], results[1], CUDA_API_PER_THREAD_DEFAULT_STREAM);
}
