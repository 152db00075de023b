// Reads through the read-only cache: textures and __ldg.

typedef unsigned long long cudaTextureObject_t;

template <class T> __device__ T __ldg(const T *address) {
    T value;
    __builtin_load_read_only(&value, address, sizeof(T), alignof(T));
    return value;
}

// These differ from a plain access only in what they hint to the caches.
template <class T> __device__ T __ldca(const T *address) { return *address; }
template <class T> __device__ T __ldcs(const T *address) { return *address; }
template <class T> __device__ T __ldlu(const T *address) { return *address; }
template <class T, class V> __device__ void __stwb(T *address, V value) { *address = value; }
template <class T, class V> __device__ void __stcg(T *address, V value) { *address = value; }
template <class T, class V> __device__ void __stcs(T *address, V value) { *address = value; }

// Programs use these to pass values between blocks, around the L1 cache. A volatile access does that, and the compiler
// never merges two. A vector moves in pieces, as wide as its alignment allows.
template <class Piece, class T> __device__ T __load_pieces(const T *address) {
    T value;
    for (unsigned i = 0; i < sizeof(T) / sizeof(Piece); i++)
        ((Piece *)&value)[i] = ((const volatile Piece *)address)[i];
    return value;
}

template <class Piece, class T> __device__ void __store_pieces(T *address, T value) {
    for (unsigned i = 0; i < sizeof(T) / sizeof(Piece); i++)
        ((volatile Piece *)address)[i] = ((const Piece *)&value)[i];
}

template <int Alignment> struct __piece {
    typedef unsigned long long type;
};
#define PIECE(Type)                                                                                                    \
    template <> struct __piece<sizeof(Type)> {                                                                         \
        typedef Type type;                                                                                             \
    };
PIECE(unsigned char)
PIECE(unsigned short)
PIECE(unsigned)
#undef PIECE

template <class T> __device__ T __ldcg(const T *address) {
    return __load_pieces<typename __piece<alignof(T)>::type>(address);
}
template <class T> __device__ T __ldcv(const T *address) { return __ldcg(address); }
template <class T, class V> __device__ void __stwt(T *address, V value) {
    __store_pieces<typename __piece<alignof(T)>::type, T>(address, value);
}

// A place in a texture. The hardware always gives four components, as floats, ints or unsigned ints.
#define PLACE(name, coordinates, builtin, ...)                                                                         \
    struct name {                                                                                                      \
        cudaTextureObject_t texture;                                                                                   \
        coordinates;                                                                                                   \
        __device__ void read(float4 *texel) const { builtin##_f32(texel, texture, __VA_ARGS__); }                      \
        __device__ void read(int4 *texel) const { builtin##_i32(texel, texture, __VA_ARGS__); }                        \
        __device__ void read(uint4 *texel) const { builtin##_u32(texel, texture, __VA_ARGS__); }                       \
    };

PLACE(__texture_index, int i, __builtin_fetch, i)
PLACE(__texture_point_1d, float x, __builtin_sample_1d, x)
PLACE(__texture_point_2d, float x; float y, __builtin_sample_2d, x, y)

#define READ(T, Texel, value)                                                                                          \
    template <class Place> __device__ void __texture_read(T *result, Place place) {                                    \
        Texel t;                                                                                                       \
        place.read(&t);                                                                                                \
        *result = value;                                                                                               \
    }

#define READS(T, vector, Texel)                                                                                        \
    READ(T, Texel, t.x)                                                                                                \
    READ(vector##1, Texel, make_##vector##1(t.x))                                                                      \
    READ(vector##2, Texel, make_##vector##2(t.x, t.y))                                                                 \
    READ(vector##4, Texel, make_##vector##4(t.x, t.y, t.z, t.w))

READ(char, int4, t.x)
READS(signed char, char, int4)
READS(short, short, int4)
READS(int, int, int4)
READS(unsigned char, uchar, uint4)
READS(unsigned short, ushort, uint4)
READS(unsigned int, uint, uint4)
READS(float, float, float4)

template <class T> __device__ void tex1Dfetch(T *result, cudaTextureObject_t texture, int i) {
    __texture_read(result, __texture_index{texture, i});
}

template <class T> __device__ void tex1D(T *result, cudaTextureObject_t texture, float x) {
    __texture_read(result, __texture_point_1d{texture, x});
}

template <class T> __device__ void tex2D(T *result, cudaTextureObject_t texture, float x, float y) {
    __texture_read(result, __texture_point_2d{texture, x, y});
}

template <class T> __device__ T tex1Dfetch(cudaTextureObject_t texture, int i) {
    T result;
    tex1Dfetch(&result, texture, i);
    return result;
}

template <class T> __device__ T tex1D(cudaTextureObject_t texture, float x) {
    T result;
    tex1D(&result, texture, x);
    return result;
}

template <class T> __device__ T tex2D(cudaTextureObject_t texture, float x, float y) {
    T result;
    tex2D(&result, texture, x, y);
    return result;
}

#undef PLACE
#undef READ
#undef READS
