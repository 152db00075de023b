/* What a `__device__` lambda of host code becomes once minicuc has rewritten it. Not for people to use. */
#ifndef MINICU_CUDA_LAMBDAS_H
#define MINICU_CUDA_LAMBDAS_H

#if defined __cplusplus && __cplusplus >= 201103L

/* The name of this type reaches the device half, through the name of each kernel that is given one. minicuc drops the
 * first two arguments, since a closure's name is not C++. */
struct __minicu_end_of_host_part;
template <class Closure, class End, class Lifted> struct __minicu_closure : Closure {
    explicit __minicu_closure(Closure &&closure) : Closure(static_cast<Closure &&>(closure)) {
    }
};

template <class Lifted, class Closure>
__minicu_closure<Closure, __minicu_end_of_host_part, Lifted> __minicu_lift(Closure closure) {
    return __minicu_closure<Closure, __minicu_end_of_host_part, Lifted>(static_cast<Closure &&>(closure));
}

/* The type of one capture, and its value if it is a constant number. */
template <class T, bool IsConstant, long long Value> struct __minicu_capture;

template <class T> struct __minicu_object {
    typedef T type;
    static const bool is_address = false;
};
template <class T> struct __minicu_object<T &> : __minicu_object<T> {};
template <class T> struct __minicu_object<T &&> : __minicu_object<T> {};
template <class T> struct __minicu_object<T *> {
    typedef T *type;
    static const bool is_address = true;
};

template <class T> T __minicu_decay(T);

template <class T> T __minicu_copy_constant(T value) {
    static_assert(!__minicu_object<T>::is_address,
                  "a __device__ lambda that uses a static array or a constant address of its host function is not "
                  "supported");
    return value;
}

/* Called with a second argument of 0. It is a constant expression only for a constant of a scalar type. */
template <class T, class = char[!__is_class(T) && !__is_union(T) && !__minicu_object<T>::is_address ? 1 : -1]>
constexpr long long __minicu_number(T value, int) {
    return (long long)value;
}
template <class T> long long __minicu_number(const T &, long);

/* A floating constant travels as the bits of a double. */
#if defined __has_builtin
#if __has_builtin(__builtin_bit_cast)
#define MINICU_HAS_BIT_CAST
#endif
#endif
#ifdef MINICU_HAS_BIT_CAST
constexpr long long __minicu_number(double value, int) {
    return __builtin_bit_cast(long long, value);
}
constexpr long long __minicu_number(float value, int) {
    return __minicu_number((double)value, 0);
}
#else
long long __minicu_number(double, int);
long long __minicu_number(float, int);
#endif
#undef MINICU_HAS_BIT_CAST

/* On the host, the body of such a lambda, and of a __device__ constructor. */
__attribute__((
    unused, noreturn, noinline,
    error("host code cannot call a __device__ lambda or constructor; mark it __host__ __device__"))) static void
__minicu_device_only() {
    __builtin_trap();
}

#endif
#endif
