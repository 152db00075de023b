// What is never called needs no `__device__`.
//
// run: --kernel test
// expect-values: out = 1, 1, 1, 1, 1, 1, 0, 7, 8
#include <cstdio>
#include <type_traits>
#include <utility>

template <class T> struct has_x {
    template <class U> static auto test(int) -> decltype(U::x, std::true_type()) { return {}; }
    template <class U> static std::false_type test(...);
    static constexpr bool value = decltype(test<T>(0))::value;
};

template <class Base, class T> struct derives {
    static char test(const Base *);
    static long test(...);
    enum { value = sizeof(test((T *)0)) == 1 };
};

template <class T> T &&any();
template <class T, class = void> constexpr bool adds = false;
template <class T> constexpr bool adds<T, std::void_t<decltype(any<T>() + any<T>())>> = true;

struct Meters {
    Meters(int) {}
    Meters(FILE *);
    static Meters read(FILE *);
    __device__ static int read(int n) { return n; }
};
struct Count { operator int() const { return 1; } };
struct Sum { Sum operator+(Sum) { return {}; } };
struct Free : Count {};
struct Lone {};
inline Lone operator+(Lone, Lone) { return {}; }
struct Owner { Owner(const Owner &) {} };

// A copy assignment of the host's decides whether a derived class uses the padding.
struct Padded {
    int n;
    char c;
    using Self = Padded;
    Padded &operator=(const Self &) { return *this; }
};
struct Packed : Padded { char d; };

enum Flag { A = 1, B = 2 };
template <class E, class = std::enable_if_t<std::is_enum_v<E>>> constexpr E operator|(E left, E right) {
    return E(int(left) + int(right) + 4);
}

extern "C" __global__ void test(int *out) {
    *out++ = has_x<float2>::value && !has_x<int>::value;
    *out++ = derives<Count, Free>::value && !derives<Free, Count>::value;
    *out++ = std::is_convertible_v<int, Meters> && std::is_convertible_v<Count, long>;
    *out++ = adds<Sum> && !adds<Owner>;
    *out++ = adds<Lone>;
    *out++ = Meters::read(1);
    *out++ = std::is_trivially_copyable_v<Owner>;
    constexpr Flag both = A | B;
    *out++ = both;
    *out++ = sizeof(Packed);
}
