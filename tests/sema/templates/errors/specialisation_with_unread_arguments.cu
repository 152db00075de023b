// A specialisation whose arguments cannot be read may be for just those of device code. Unless they hold a class that
// only the host has, its template is refused.
// compile: -ptx
#include <complex>
#include <cstdio>
#include <type_traits>
#include <vector>

template <class T, class = void> struct Harmless { static const int id = 1; };
template <> struct Harmless<FILE *> {};
template <> struct Harmless<wchar_t> {};
template <class R, class C> struct Harmless<R (C::*)() const> {};
template <class T> struct Harmless<std::complex<T>, std::enable_if_t<sizeof(T) == 4>> {};
typedef std::vector<int> Integers;
template <> struct Harmless<Integers> {};

template <class T, class = void> struct ByOperator { static const int id = 1; };
template <class T> struct ByOperator<T, std::enable_if_t<noexcept(T())>> { // expect-error: 'noexcept' operator is not supported
    static const int id = 2;
};

template <class T, class = void> struct ByTrait { static const int id = 1; };
template <class T> struct ByTrait<T, std::enable_if_t<std::has_unique_object_representations<T>::value>> { // expect-error: is not supported
    static const int id = 2;
};

template <class T> using IfSafe = std::enable_if_t<noexcept(T())>; // expect-error: 'noexcept' operator is not supported
template <class T, class = void> struct ByAlias { static const int id = 1; };
template <class T> struct ByAlias<T, IfSafe<T>> { static const int id = 2; };

template <class T> constexpr int by_member = 1;
template <> constexpr int by_member<std::vector<int>::size_type> = 2; // expect-error: 'std::vector' is not supported

__global__ void harmless(int *out) { *out = Harmless<int>::id; }
__global__ void by_operator(int *out) { *out = ByOperator<int>::id; }
__global__ void by_trait(int *out) { *out = ByTrait<int>::id; }
__global__ void by_alias(int *out) { *out = ByAlias<int>::id; }
__global__ void variable(int *out) { *out = by_member<size_t>; }
