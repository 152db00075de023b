// Asynchronous copies with no class around them: each function is one instruction of sm_80.
#pragma once

#include <cuda_awbarrier_primitives.h>

// `size` is 4, 8 or 16, and both addresses are multiples of it. The last `zeros` bytes are not read, but set to zero.
__device__ inline void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
#if __CUDA_ARCH__ >= 800
    if (size == 4)
        cuda::__copy::start_piece<4>(to, from, size - zeros);
    else if (size == 8)
        cuda::__copy::start_piece<8>(to, from, size - zeros);
    else
        cuda::__copy::start_piece<16>(to, from, size - zeros);
#else
    cuda::__copy::start({0, 1}, to, from, size - zeros);
    memset((char *)to + size - zeros, 0, zeros);
#endif
}

__device__ inline void __pipeline_commit() { cuda::__copy::commit(); }
__device__ inline void __pipeline_wait_prior(size_t count) { cuda::__copy::wait_for_all_but(count); }
__device__ inline void __pipeline_arrive_on(__mbarrier_t *barrier) { __as_barrier(barrier).__await_copies(); }
