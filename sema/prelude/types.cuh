// The typedefs of the C library, as on 64-bit Linux, and CUDA's vector types.

typedef unsigned long size_t;
typedef long ssize_t;
typedef long ptrdiff_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;
typedef long clock_t;
typedef float float_t;
typedef double double_t;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned int u_int;
typedef unsigned long u_long;
typedef long off_t;
typedef long time_t;

#define SIZED_INTEGERS(bits, exact, fast)                                                                              \
    typedef signed exact int##bits##_t;                                                                                \
    typedef unsigned exact uint##bits##_t;                                                                             \
    typedef signed exact __int##bits##_t;                                                                              \
    typedef unsigned exact __uint##bits##_t;                                                                           \
    typedef unsigned exact u_int##bits##_t;                                                                            \
    typedef signed exact int_least##bits##_t;                                                                          \
    typedef unsigned exact uint_least##bits##_t;                                                                       \
    typedef signed fast int_fast##bits##_t;                                                                            \
    typedef unsigned fast uint_fast##bits##_t;

SIZED_INTEGERS(8, char, char)
SIZED_INTEGERS(16, short, long)
SIZED_INTEGERS(32, int, long)
SIZED_INTEGERS(64, long, long)

// Vectors of two and of four are aligned to their size, up to 16 bytes, so that one instruction can move them.
#define VECTOR_OF_4(name, T, alignment)                                                                                \
    struct __align__(alignment) name {                                                                                 \
        T x, y, z, w;                                                                                                  \
    };                                                                                                                 \
    __device__ constexpr name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define VECTORS(name, T, alignment_of_2, alignment_of_4)                                                               \
    struct name##1 {                                                                                                   \
        T x;                                                                                                           \
    };                                                                                                                 \
    struct __align__(alignment_of_2) name##2 {                                                                         \
        T x, y;                                                                                                        \
    };                                                                                                                 \
    struct name##3 {                                                                                                   \
        T x, y, z;                                                                                                     \
    };                                                                                                                 \
    __device__ constexpr name##1 make_##name##1(T x) { return {x}; }                                                   \
    __device__ constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                           \
    __device__ constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                   \
    VECTOR_OF_4(name##4, T, alignment_of_4)

#define WIDE_VECTORS(name, T)                                                                                          \
    VECTORS(name, T, 16, 16)                                                                                           \
    VECTOR_OF_4(name##4_16a, T, 16)                                                                                    \
    VECTOR_OF_4(name##4_32a, T, 32)

VECTORS(char, signed char, 2, 4)
VECTORS(uchar, unsigned char, 2, 4)
VECTORS(short, short, 4, 8)
VECTORS(ushort, unsigned short, 4, 8)
VECTORS(int, int, 8, 16)
VECTORS(uint, unsigned int, 8, 16)
VECTORS(float, float, 8, 16)
WIDE_VECTORS(long, long)
WIDE_VECTORS(ulong, unsigned long)
WIDE_VECTORS(longlong, long long)
WIDE_VECTORS(ulonglong, unsigned long long)
WIDE_VECTORS(double, double)

struct dim3 {
    unsigned int x, y, z;
    __device__ constexpr dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
        : x(width), y(height), z(depth) {}
    __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __device__ constexpr operator uint3() const { return {x, y, z}; }
};

// Types of the two APIs that programs pass to kernels.
struct cudaExtent {
    size_t width, height, depth;
};

struct cudaPos {
    size_t x, y, z;
};

struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone,
};

struct cudaChannelFormatDesc {
    int x, y, z, w;
    cudaChannelFormatKind f;
};

typedef unsigned long long CUdeviceptr;
typedef unsigned long long CUtexObject;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

// The host's handles. A kernel can do nothing with one, but a class that it is given may hold some.
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef int CUdevice;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUarray_st *CUarray;

#undef SIZED_INTEGERS
#undef VECTOR_OF_4
#undef VECTORS
#undef WIDE_VECTORS
