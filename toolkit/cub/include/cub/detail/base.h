// What all of the libraries' kernels are built with.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>
#include <string.h>
#include <type_traits>
#include <utility>

#if __cplusplus < 201703L
#define __MINICU_NEEDS_CXX17__ // on which minicuc starts again with that standard
#endif

#define MINICU_ANYWHERE __host__ __device__

// For an object that both sides use, such as thrust::seq. Each half of the program has its own.
#ifdef __CUDA_ARCH__
#define MINICU_CONSTANT static const __device__
#else
#define MINICU_CONSTANT constexpr
#endif

namespace cub {

// A .cpp file may use Thrust on the host's memory. Plain g++ then reads the kernels too, though it can launch none.
#ifndef __CUDACC__
extern const uint3 threadIdx, blockIdx, blockDim, gridDim;
void __syncthreads();
void __syncwarp(unsigned lanes = ~0u);
unsigned __ballot_sync(unsigned lanes, int predicate);
int __popc(unsigned bits);
#endif

// Stands where there is no value: for the values of a sort of keys alone, or for an initial value.
struct NullType {};

namespace detail {

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

template <class T> struct is_null : std::is_same<T, NullType> {};

MINICU_ANYWHERE constexpr size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
MINICU_ANYWHERE constexpr size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }
MINICU_ANYWHERE constexpr unsigned first_lanes(int count) { return count >= WARP ? ALL_LANES : (1u << count) - 1; }

// Room for a T that no constructor has run in, as shared memory needs.
template <class T> struct Slot {
    alignas(T) unsigned char bytes[sizeof(T)];
    __device__ T &operator*() { return *reinterpret_cast<T *>(bytes); }
};

__device__ inline int thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ inline int lane_rank() { return thread_rank() % WARP; }
__device__ inline size_t grid_rank() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline size_t grid_size() { return (size_t)gridDim.x * blockDim.x; }

// The value of another lane, of any type: it travels a word at a time.
template <class T> __device__ T shuffle(unsigned lanes, T value, int from_lane) {
    constexpr int WORDS = (sizeof(T) + 3) / 4;
    unsigned words[WORDS] = {};
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int i = 0; i < WORDS; i++)
        words[i] = __shfl_sync(lanes, words[i], from_lane);
    memcpy(&value, words, sizeof(T));
    return value;
}

template <class T> struct same {
    using type = T;
};

// Unlike chevrons, this returns the launch's own error, and not an older one that the program has yet to read.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
                   typename same<Parameters>::type... arguments) {
#ifndef __CUDACC__
    static_assert(sizeof...(Parameters) == 0, "an algorithm that runs on the device must be in a .cu file");
#endif
    void *addresses[] = {(void *)__builtin_addressof(arguments)...};
    return cudaLaunchKernel((const void *)kernel, grid, block, addresses, 0, stream);
}

// Each part of a temporary buffer starts at a multiple of 256 bytes, as an allocation of its own would.
template <class T> constexpr size_t padded_bytes(size_t count) { return divide_up(count * sizeof(T), 256) * 256; }

} // namespace detail

// ---- Operators. CUDA 13 has dropped the first three for those of operators.h, and older books use them. ----

struct Sum {
    template <class A, class B> MINICU_ANYWHERE auto operator()(const A &a, const B &b) const -> decltype(a + b) {
        return a + b;
    }
};

struct Min {
    template <class T> MINICU_ANYWHERE T operator()(const T &a, const T &b) const { return b < a ? b : a; }
};

struct Max {
    template <class T> MINICU_ANYWHERE T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};

template <class Key, class Value> struct KeyValuePair {
    Key key;
    Value value;
    KeyValuePair() = default;
    MINICU_ANYWHERE KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
};

// Of two equal values, both choose the one with the smaller key.
struct ArgMin {
    template <class Pair> MINICU_ANYWHERE Pair operator()(const Pair &a, const Pair &b) const {
        bool is_better = b.value < a.value || (b.value == a.value && b.key < a.key);
        return is_better ? b : a;
    }
};

struct ArgMax {
    template <class Pair> MINICU_ANYWHERE Pair operator()(const Pair &a, const Pair &b) const {
        bool is_better = b.value > a.value || (b.value == a.value && b.key < a.key);
        return is_better ? b : a;
    }
};

} // namespace cub
