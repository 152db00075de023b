// A block's cuda::barrier as plain functions on a word of shared memory.
#pragma once

#include <cuda/barrier>
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

__device__ inline cuda::barrier<cuda::thread_scope_block> &__as_barrier(__mbarrier_t *word) {
    return *(cuda::barrier<cuda::thread_scope_block> *)word;
}

__host__ __device__ inline uint32_t __mbarrier_maximum_count() {
    return cuda::barrier<cuda::thread_scope_block>::max();
}

__device__ inline void __mbarrier_init(__mbarrier_t *word, uint32_t expected) { init(&__as_barrier(word), expected); }
__device__ inline void __mbarrier_inval(__mbarrier_t *) {}
__device__ inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *word) { return __as_barrier(word).arrive(); }
__device__ inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *word) {
    return __as_barrier(word).__drop();
}

__device__ inline bool __mbarrier_test_wait(__mbarrier_t *word, __mbarrier_token_t token) {
    return __as_barrier(word).__is_over(token);
}

__device__ inline bool __mbarrier_test_wait_parity(__mbarrier_t *word, bool parity) {
    return __as_barrier(word).__parity_is_over(parity);
}
