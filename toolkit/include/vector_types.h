/* CUDA's short vectors (float4, uchar3, ...), their make_ functions, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

#include "host_defines.h"

/* Vectors of 2 and 4 are aligned to their size, up to 16 bytes, so that a GPU reads one in a single access. */
#define MINICU_VECTORS(name, T)                                                                                        \
    typedef struct name##1 {                                                                                           \
        T x;                                                                                                           \
    }                                                                                                                  \
    name##1;                                                                                                           \
    typedef struct __align__(2 * sizeof(T)) name##2 {                                                                  \
        T x, y;                                                                                                        \
    }                                                                                                                  \
    name##2;                                                                                                           \
    typedef struct name##3 {                                                                                           \
        T x, y, z;                                                                                                     \
    }                                                                                                                  \
    name##3;                                                                                                           \
    typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                             \
        T x, y, z, w;                                                                                                  \
    }                                                                                                                  \
    name##4;                                                                                                           \
    static inline name##1 make_##name##1(T x) {                                                                        \
        name##1 v = {x};                                                                                               \
        return v;                                                                                                      \
    }                                                                                                                  \
    static inline name##2 make_##name##2(T x, T y) {                                                                   \
        name##2 v = {x, y};                                                                                            \
        return v;                                                                                                      \
    }                                                                                                                  \
    static inline name##3 make_##name##3(T x, T y, T z) {                                                              \
        name##3 v = {x, y, z};                                                                                         \
        return v;                                                                                                      \
    }                                                                                                                  \
    static inline name##4 make_##name##4(T x, T y, T z, T w) {                                                         \
        name##4 v = {x, y, z, w};                                                                                      \
        return v;                                                                                                      \
    }

MINICU_VECTORS(char, signed char)
MINICU_VECTORS(uchar, unsigned char)
MINICU_VECTORS(short, short)
MINICU_VECTORS(ushort, unsigned short)
MINICU_VECTORS(int, int)
MINICU_VECTORS(uint, unsigned int)
MINICU_VECTORS(long, long)
MINICU_VECTORS(ulong, unsigned long)
MINICU_VECTORS(longlong, long long)
MINICU_VECTORS(ulonglong, unsigned long long)
MINICU_VECTORS(float, float)
MINICU_VECTORS(double, double)
#undef MINICU_VECTORS

/* CUDA 13 names the alignment of the vectors that have 32 bytes. */
#define MINICU_WIDE_VECTOR(name, T, alignment)                                                                         \
    typedef struct __align__(alignment) name {                                                                         \
        T x, y, z, w;                                                                                                  \
    } name;                                                                                                            \
    static inline name make_##name(T x, T y, T z, T w) {                                                               \
        name v = {x, y, z, w};                                                                                         \
        return v;                                                                                                      \
    }
#define MINICU_WIDE_VECTORS(name, T) MINICU_WIDE_VECTOR(name##4_16a, T, 16) MINICU_WIDE_VECTOR(name##4_32a, T, 32)

MINICU_WIDE_VECTORS(long, long)
MINICU_WIDE_VECTORS(ulong, unsigned long)
MINICU_WIDE_VECTORS(longlong, long long)
MINICU_WIDE_VECTORS(ulonglong, unsigned long long)
MINICU_WIDE_VECTORS(double, double)
#undef MINICU_WIDE_VECTORS
#undef MINICU_WIDE_VECTOR

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned int nx = 1, unsigned int ny = 1, unsigned int nz = 1) : x(nx), y(ny), z(nz) {
    }
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {
    }
    constexpr operator uint3() const {
        return uint3{x, y, z};
    }
#endif
} dim3;

#endif
