// Functions by which the lanes of a warp talk to each other: votes, shuffles, matches and reductions.

__device__ void __syncwarp(unsigned mask = 0xffffffff) { __builtin_syncwarp(mask); }
__device__ unsigned __ballot_sync(unsigned mask, int predicate) { return __builtin_ballot(mask, predicate); }
__device__ int __any_sync(unsigned mask, int predicate) { return __builtin_any(mask, predicate); }
__device__ int __all_sync(unsigned mask, int predicate) { return __builtin_all(mask, predicate); }
__device__ int __uni_sync(unsigned mask, int predicate) { return __builtin_uniform(mask, predicate); }

// The instruction moves 32 bits, so a wider value goes in two halves. Its last operand packs the lane bits that pick
// a segment of `width` lanes with the lane at which a segment ends.
#define SHUFFLE_AS(name, Lane, T, Carrier, to_carrier, from_carrier)                                                   \
    __device__ T name(unsigned mask, T value, Lane lane, int width = 32) {                                             \
        return from_carrier(name(mask, (Carrier)to_carrier(value), lane, width));                                      \
    }

#define SHUFFLE(name, Lane, builtin, end)                                                                              \
    __device__ unsigned name(unsigned mask, unsigned value, Lane lane, int width = 32) {                               \
        return builtin(mask, value, lane, (32 - width) << 8 | end);                                                    \
    }                                                                                                                  \
    __device__ unsigned long long name(unsigned mask, unsigned long long value, Lane lane, int width = 32) {           \
        unsigned long long high = name(mask, (unsigned)(value >> 32), lane, width);                                    \
        return high << 32 | name(mask, (unsigned)value, lane, width);                                                  \
    }                                                                                                                  \
    SHUFFLE_AS(name, Lane, int, unsigned, , )                                                                          \
    SHUFFLE_AS(name, Lane, float, unsigned, __float_as_uint, __uint_as_float)                                          \
    SHUFFLE_AS(name, Lane, long, unsigned long long, , )                                                               \
    SHUFFLE_AS(name, Lane, unsigned long, unsigned long long, , )                                                      \
    SHUFFLE_AS(name, Lane, long long, unsigned long long, , )                                                          \
    SHUFFLE_AS(name, Lane, double, unsigned long long, __double_as_longlong, __longlong_as_double)                     \
    SHUFFLE_AS(name, Lane, __half, unsigned, __half_as_ushort, __ushort_as_half)                                       \
    SHUFFLE_AS(name, Lane, __half2, unsigned, __half2_bits, __half2_from_bits)                                         \
    SHUFFLE_AS(name, Lane, __nv_bfloat16, unsigned, __bfloat16_as_ushort, __ushort_as_bfloat16)                        \
    SHUFFLE_AS(name, Lane, __nv_bfloat162, unsigned, __bfloat162_bits, __bfloat162_from_bits)

SHUFFLE(__shfl_sync, int, __builtin_shuffle, 31)
SHUFFLE(__shfl_up_sync, unsigned, __builtin_shuffle_up, 0)
SHUFFLE(__shfl_down_sync, unsigned, __builtin_shuffle_down, 31)
SHUFFLE(__shfl_xor_sync, int, __builtin_shuffle_xor, 31)

#define MATCH(T, bits, to_bits)                                                                                        \
    __device__ unsigned __match_any_sync(unsigned mask, T value) {                                                     \
        return __builtin_match_##bits(mask, to_bits(value));                                                           \
    }                                                                                                                  \
    __device__ unsigned __match_all_sync(unsigned mask, T value, int *all_same) {                                      \
        unsigned peers = __match_any_sync(mask, value);                                                                \
        bool is_everyone = peers == __builtin_ballot(mask, true);                                                      \
        *all_same = is_everyone;                                                                                       \
        return is_everyone ? peers : 0;                                                                                \
    }

MATCH(int, 32, )
MATCH(unsigned, 32, )
MATCH(float, 32, __float_as_uint)
MATCH(long, 64, )
MATCH(unsigned long, 64, )
MATCH(long long, 64, )
MATCH(unsigned long long, 64, )
MATCH(double, 64, __double_as_longlong)

// Built from shuffles, so that they work on every target: a butterfly for a whole warp, and else lane by lane.
#define REDUCE(name, T, combined)                                                                                      \
    __device__ T name(unsigned mask, T value) {                                                                        \
        unsigned lanes = __builtin_ballot(mask, true);                                                                 \
        if (lanes == 0xffffffff) {                                                                                     \
            T a = value;                                                                                               \
            for (int distance = 16; distance > 0; distance /= 2) {                                                     \
                T b = __builtin_shuffle_xor(mask, a, distance, 31);                                                    \
                a = combined;                                                                                          \
            }                                                                                                          \
            return a;                                                                                                  \
        }                                                                                                              \
        T a = __builtin_shuffle(mask, value, __ffs(lanes) - 1, 31);                                                    \
        for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1) {                                                     \
            T b = __builtin_shuffle(mask, value, __ffs(lanes) - 1, 31);                                                \
            a = combined;                                                                                              \
        }                                                                                                              \
        return a;                                                                                                      \
    }

REDUCE(__reduce_add_sync, int, (unsigned)a + b)
REDUCE(__reduce_add_sync, unsigned, a + b)
REDUCE(__reduce_min_sync, int, __builtin_min_i32(a, b))
REDUCE(__reduce_min_sync, unsigned, __builtin_min_u32(a, b))
REDUCE(__reduce_max_sync, int, __builtin_max_i32(a, b))
REDUCE(__reduce_max_sync, unsigned, __builtin_max_u32(a, b))
REDUCE(__reduce_and_sync, unsigned, (a & b))
REDUCE(__reduce_or_sync, unsigned, a | b)
REDUCE(__reduce_xor_sync, unsigned, a ^ b)

#undef SHUFFLE_AS
#undef SHUFFLE
#undef MATCH
#undef REDUCE
