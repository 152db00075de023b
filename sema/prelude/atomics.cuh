// The atomic functions, for each type that CUDA has them for.

// An operation that is atomic for the whole device is so for a block too. For the whole system, the host included,
// only compare-and-swap has that scope, so the `_system` form retries until `updated` replaces the value `old`.
#define ATOMIC(name, T, operation, updated)                                                                            \
    __device__ T name(T *address, T value) { return operation; }                                                       \
    __device__ T name##_block(T *address, T value) { return __builtin_block_scope(), operation; }                      \
    __device__ T name##_system(T *address, T value) {                                                                  \
        T old = 0;                                                                                                     \
        while (!__atomic_replace(address, old, (T)(updated))) {                                                        \
        }                                                                                                              \
        return old;                                                                                                    \
    }

// Stores `value` if the bits at `address` are those of `old`; otherwise gives `old` the bits that are there.
#define REPLACE(T, bits, to_bits, from_bits)                                                                           \
    __device__ bool __atomic_replace(T *address, T &old, T value) {                                                    \
        uint##bits##_t expected = to_bits(old);                                                                        \
        uint##bits##_t found = __builtin_atomic_cas_##bits(address, expected, to_bits(value));                         \
        old = from_bits(found);                                                                                        \
        return found == expected;                                                                                      \
    }

REPLACE(int, 32, , )
REPLACE(unsigned, 32, , )
REPLACE(long long, 64, , )
REPLACE(unsigned long long, 64, , )
REPLACE(float, 32, __float_as_uint, __uint_as_float)
REPLACE(double, 64, __double_as_longlong, __longlong_as_double)

#define BITS_AND_BOUNDS(T, sign, bits)                                                                                 \
    ATOMIC(atomicAnd, T, __builtin_atomic_and_##bits(address, value), old & value)                                     \
    ATOMIC(atomicOr, T, __builtin_atomic_or_##bits(address, value), old | value)                                       \
    ATOMIC(atomicXor, T, __builtin_atomic_xor_##bits(address, value), old ^ value)                                     \
    ATOMIC(atomicMin, T, __builtin_atomic_min_##sign##bits(address, value), value < old ? value : old)                 \
    ATOMIC(atomicMax, T, __builtin_atomic_max_##sign##bits(address, value), value > old ? value : old)

BITS_AND_BOUNDS(int, i, 32)
BITS_AND_BOUNDS(unsigned, u, 32)
BITS_AND_BOUNDS(long long, i, 64)
BITS_AND_BOUNDS(unsigned long long, u, 64)

#define SWAP(name, T, bits)                                                                                            \
    __device__ T name(T *address, T expected, T value) { return __builtin_atomic_cas_##bits(address, expected, value); }

#define SWAP_IN_BLOCK(T)                                                                                               \
    __device__ T atomicCAS_block(T *address, T expected, T value) {                                                    \
        return __builtin_block_scope(), atomicCAS(address, expected, value);                                           \
    }

#define SUMS_AND_SWAPS(T, bits)                                                                                        \
    ATOMIC(atomicAdd, T, __builtin_atomic_add_##bits(address, value), (uint##bits##_t)old + value)                     \
    ATOMIC(atomicExch, T, __builtin_atomic_exchange_##bits(address, value), value)                                     \
    SWAP(atomicCAS, T, bits)                                                                                           \
    SWAP_IN_BLOCK(T)                                                                                                   \
    SWAP(atomicCAS_system, T, bits)

SUMS_AND_SWAPS(int, 32)
SUMS_AND_SWAPS(unsigned, 32)
SUMS_AND_SWAPS(unsigned long long, 64)
SWAP(atomicCAS, unsigned short, 16)

ATOMIC(atomicAdd, float, __builtin_atomic_add_f32(address, value), old + value)
ATOMIC(atomicAdd, double, __builtin_atomic_add_f64(address, value), old + value)
ATOMIC(atomicSub, int, __builtin_atomic_add_32(address, -(unsigned)value), (unsigned)old - value)
ATOMIC(atomicSub, unsigned, __builtin_atomic_add_32(address, -value), old - value)
ATOMIC(atomicExch, float, __uint_as_float(__builtin_atomic_exchange_32(address, __float_as_uint(value))), value)
ATOMIC(atomicInc, unsigned, __builtin_atomic_increment(address, value), old >= value ? 0 : old + 1)
ATOMIC(atomicDec, unsigned, __builtin_atomic_decrement(address, value), old == 0 || old > value ? value : old - 1)

#undef ATOMIC
#undef REPLACE
#undef BITS_AND_BOUNDS
#undef SWAP
#undef SWAP_IN_BLOCK
#undef SUMS_AND_SWAPS
