// Atomic operations on a word of 32 or 64 bits, on either side. They are all relaxed: cuda/atomic puts fences around.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>
#include <stdint.h>
#include <type_traits>
#include <utility>

namespace cuda {

// The threads for which an operation is atomic, and among which it can give an order.
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };

namespace std {

using ::int32_t;
using ::int64_t;
using ::ptrdiff_t;
using ::size_t;
using ::uint32_t;
using ::uint64_t;
using ::std::forward;
using ::std::move;

// The numbers are those of the host compiler's __atomic functions.
enum memory_order {
    memory_order_relaxed,
    memory_order_consume,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst
};

} // namespace std

using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;

namespace __word {

__host__ __device__ constexpr const char *ptx_name(thread_scope scope) {
    return scope == thread_scope_system ? ".sys" : scope == thread_scope_device ? ".gpu" : ".cta";
}

template <thread_scope Scope> __host__ __device__ void fence(memory_order order) {
#ifdef __CUDA_ARCH__
    if (order == memory_order_seq_cst)
        asm volatile("fence.sc%0;" ::"C"(ptx_name(Scope)) : "memory");
    else if (order != memory_order_relaxed)
        asm volatile("fence.acq_rel%0;" ::"C"(ptx_name(Scope)) : "memory");
#else
    __atomic_thread_fence(order);
#endif
}

#ifdef __CUDA_ARCH__

// A GPU has no atomics on a thread's own memory, which needs none.
#define MINICU_UPDATE(name, T, letter, instruction, updated)                                                           \
    template <thread_scope Scope> __device__ T name(T *word, T value) {                                                \
        T old;                                                                                                         \
        if (__isLocal(word)) {                                                                                         \
            old = *word;                                                                                               \
            *word = updated;                                                                                           \
            return old;                                                                                                \
        }                                                                                                              \
        asm volatile("atom.relaxed%3." instruction " %0, [%1], %2;"                                                    \
                     : "=" letter(old)                                                                                 \
                     : "l"(word), letter(value), "C"(ptx_name(Scope))                                                  \
                     : "memory");                                                                                      \
        return old;                                                                                                    \
    }

#define MINICU_ACCESSES(T, letter, bits)                                                                               \
    template <thread_scope Scope> __device__ T load(const T *word) {                                                   \
        T value;                                                                                                       \
        asm volatile("ld.relaxed%2.b" bits " %0, [%1];" : "=" letter(value) : "l"(word), "C"(ptx_name(Scope)));        \
        return value;                                                                                                  \
    }                                                                                                                  \
    template <thread_scope Scope> __device__ void store(T *word, T value) {                                            \
        asm volatile("st.relaxed%2.b" bits " [%0], %1;" ::"l"(word), letter(value), "C"(ptx_name(Scope)));             \
    }                                                                                                                  \
    template <thread_scope Scope> __device__ T compare_and_swap(T *word, T expected, T value) {                        \
        T old;                                                                                                         \
        if (__isLocal(word)) {                                                                                         \
            old = *word;                                                                                               \
            *word = old == expected ? value : old;                                                                     \
            return old;                                                                                                \
        }                                                                                                              \
        asm volatile("atom.relaxed%4.cas.b" bits " %0, [%1], %2, %3;"                                                  \
                     : "=" letter(old)                                                                                 \
                     : "l"(word), letter(expected), letter(value), "C"(ptx_name(Scope)));                              \
        return old;                                                                                                    \
    }

#else

#define MINICU_UPDATE(name, T, letter, instruction, updated)                                                           \
    template <thread_scope Scope> T name(T *word, T value) {                                                           \
        T old;                                                                                                         \
        __atomic_load(word, &old, __ATOMIC_RELAXED);                                                                   \
        T next = updated;                                                                                              \
        while (!__atomic_compare_exchange(word, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))                \
            next = updated;                                                                                            \
        return old;                                                                                                    \
    }

#define MINICU_ACCESSES(T, letter, bits)                                                                               \
    template <thread_scope Scope> T load(const T *word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }            \
    template <thread_scope Scope> void store(T *word, T value) { __atomic_store_n(word, value, __ATOMIC_RELAXED); }    \
    template <thread_scope Scope> T compare_and_swap(T *word, T expected, T value) {                                   \
        __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);                \
        return expected;                                                                                               \
    }

#endif

#define MINICU_WORD(Signed, letter, bits)                                                                              \
    MINICU_ACCESSES(unsigned Signed, letter, bits)                                                                     \
    MINICU_UPDATE(exchange, unsigned Signed, letter, "exch.b" bits, value)                                             \
    MINICU_UPDATE(add, unsigned Signed, letter, "add.u" bits, old + value)                                             \
    MINICU_UPDATE(bit_and, unsigned Signed, letter, "and.b" bits, old &value)                                          \
    MINICU_UPDATE(bit_or, unsigned Signed, letter, "or.b" bits, old | value)                                           \
    MINICU_UPDATE(bit_xor, unsigned Signed, letter, "xor.b" bits, old ^ value)                                         \
    MINICU_UPDATE(least, unsigned Signed, letter, "min.u" bits, value < old ? value : old)                             \
    MINICU_UPDATE(least, Signed, letter, "min.s" bits, value < old ? value : old)                                      \
    MINICU_UPDATE(greatest, unsigned Signed, letter, "max.u" bits, value > old ? value : old)                          \
    MINICU_UPDATE(greatest, Signed, letter, "max.s" bits, value > old ? value : old)

MINICU_WORD(int, "r", "32")
MINICU_WORD(long long, "l", "64")
MINICU_UPDATE(add, float, "f", "add.f32", old + value)
MINICU_UPDATE(add, double, "d", "add.f64", old + value)

#undef MINICU_UPDATE
#undef MINICU_ACCESSES
#undef MINICU_WORD

} // namespace __word
} // namespace cuda
