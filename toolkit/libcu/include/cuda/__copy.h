// What every memcpy_async rests on. From sm_80 on, `cp.async` copies 4, 8 or 16 bytes from global to shared memory
// while its thread goes on. A thread commits such copies in groups, and waits for the oldest groups first. Any other
// copy is done at once.
#pragma once

#include <cuda_runtime.h>
#include <type_traits>

namespace cuda {

// A size in bytes, and the promise that it and both addresses are multiples of `Alignment`.
template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;

    __host__ __device__ explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
    __host__ __device__ constexpr operator size_t() const { return value; }
};

// Whether a copy was left running.
enum class async_contract_fulfillment { none, async };

namespace __copy {

__device__ inline void commit() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits until at most `Count` groups are running.
template <unsigned Count> __device__ void wait() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(Count) : "memory");
#endif
}

// The instruction takes only a constant. To wait for more groups than were asked for does no harm.
template <unsigned Most = 8> __device__ void wait_for_all_but(size_t count) {
    if constexpr (Most == 0)
        wait<0>();
    else if (count >= Most)
        wait<Most>();
    else
        wait_for_all_but<Most - 1>(count);
}

__device__ inline bool can_be_async(const void *to, const void *from) {
#if __CUDA_ARCH__ >= 800
    return __isShared(to) && __isGlobal(from);
#else
    return false;
#endif
}

// Copies `filled` bytes, and makes up the rest of `Size` with zeros. Only 16 bytes can pass by the L1 cache.
template <size_t Size> __device__ void start_piece(void *to, const void *from, unsigned filled = Size) {
    unsigned shared = __cvta_generic_to_shared(to);
    size_t global = __cvta_generic_to_global(from);
    if (filled == Size)
        asm volatile("cp.async%3.shared.global [%0], [%1], %2;" ::"r"(shared), "l"(global), "n"(Size),
                     "C"(Size == 16 ? ".cg" : ".ca")
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(shared), "l"(global), "n"(Size), "r"(filled)
                     : "memory");
}

template <size_t Size> struct piece {
    typedef unsigned char type;
};
template <> struct piece<4> {
    typedef unsigned type;
};
template <> struct piece<8> {
    typedef uint2 type;
};
template <> struct piece<16> {
    typedef uint4 type;
};

// Of `count` threads that make one copy, the caller's rank.
struct share {
    size_t rank, count;
};

// A group of one thread.
struct alone {
    __device__ size_t thread_rank() const { return 0; }
    __device__ size_t size() const { return 1; }
};

template <class Group> __device__ share share_of(const Group &group) { return {group.thread_rank(), group.size()}; }

// The threads take the pieces in turn, so that neighbours copy neighbours.
template <size_t Size> __device__ void start_pieces(share own, void *to, const void *from, size_t bytes) {
    typedef typename piece<Size>::type Piece;
    bool is_async = can_be_async(to, from);
    for (size_t i = own.rank; i < bytes / Size; i += own.count) {
#if __CUDA_ARCH__ >= 800
        if constexpr (Size >= 4) {
            if (is_async) {
                start_piece<Size>((Piece *)to + i, (const Piece *)from + i);
                continue;
            }
        }
#endif
        ((Piece *)to)[i] = ((const Piece *)from)[i];
    }
}

// With no promise, the addresses and the size say how large a piece can be.
__device__ inline void start(share own, void *to, const void *from, size_t bytes) {
    size_t low_bits = (size_t)to | (size_t)from | bytes;
    if (low_bits % 16 == 0)
        start_pieces<16>(own, to, from, bytes);
    else if (low_bits % 4 == 0)
        start_pieces<4>(own, to, from, bytes);
    else
        start_pieces<1>(own, to, from, bytes);
}

template <size_t Alignment>
__device__ void start(share own, void *to, const void *from, aligned_size_t<Alignment> size) {
    start_pieces<(Alignment < 4 ? 1 : Alignment < 16 ? Alignment : 16)>(own, to, from, size.value);
}

} // namespace __copy
} // namespace cuda
