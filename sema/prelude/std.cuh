// What kernels use of the C and C++ libraries, other than math. A name that `std` lacks here is the global one.

__device__ void *memcpy(void *to, const void *from, size_t size) {
    __builtin_memcpy(to, from, size);
    return to;
}

__device__ void *memset(void *to, int byte, size_t size) {
    __builtin_memset(to, byte, size);
    return to;
}

__device__ clock_t clock() { return clock64(); }

// Hints, which a compiler is free to ignore.
__device__ void __builtin_assume(bool) {}
__device__ void __builtin_unreachable() {}
__device__ void *__builtin_assume_aligned(const void *address, size_t, size_t = 0) { return (void *)address; }

namespace std {

typedef decltype(nullptr) nullptr_t;

template <class T> __device__ constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> __device__ constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }

template <class T, class Less> __device__ constexpr const T &min(const T &a, const T &b, Less less) {
    return less(b, a) ? b : a;
}

template <class T, class Less> __device__ constexpr const T &max(const T &a, const T &b, Less less) {
    return less(a, b) ? b : a;
}

template <class T> __device__ constexpr const T &clamp(const T &value, const T &low, const T &high) {
    return value < low ? low : high < value ? high : value;
}

} // namespace std
