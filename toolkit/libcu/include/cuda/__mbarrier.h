// From sm_80 on, a barrier in shared memory has instructions of its own, and can wait for asynchronous copies.
#pragma once

#include <cuda_runtime.h>

#if __CUDA_ARCH__ >= 800

namespace cuda {
namespace __mbarrier {

__device__ inline unsigned address(const void *barrier) { return __cvta_generic_to_shared(barrier); }

__device__ inline void init(void *barrier, unsigned expected) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address(barrier)), "r"(expected) : "memory");
}

// Before sm_90, only an arrival that cannot end the phase may count for several.
__device__ inline unsigned long long arrive(void *barrier, unsigned count) {
    unsigned long long token;
    if (count > 1)
        asm volatile("mbarrier.arrive.noComplete.shared.b64 _, [%0], %1;" ::"r"(address(barrier)), "r"(count - 1)
                     : "memory");
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(address(barrier)) : "memory");
    return token;
}

__device__ inline unsigned long long arrive_and_drop(void *barrier) {
    unsigned long long token;
    asm volatile("mbarrier.arrive_drop.shared.b64 %0, [%1];" : "=l"(token) : "r"(address(barrier)) : "memory");
    return token;
}

__device__ inline void await_copies(void *barrier) {
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(address(barrier)) : "memory");
}

__device__ inline bool is_over(const void *barrier, unsigned long long token) {
    unsigned answer;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(answer)
                 : "r"(address(barrier)), "l"(token)
                 : "memory");
    return answer;
}

__device__ inline bool parity_is_over(const void *barrier, unsigned parity) {
    unsigned answer;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(answer)
                 : "r"(address(barrier)), "r"(parity)
                 : "memory");
    return answer;
}

} // namespace __mbarrier
} // namespace cuda

#endif
