// The operators of <functional>, as classes. With no type, as in `std::less<>`, each takes any operands.

namespace std {

#define BINARY(name, Result, op)                                                                                       \
    template <class T = void> struct name {                                                                            \
        __device__ constexpr Result operator()(const T &a, const T &b) const { return a op b; }                        \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A, class B>                                                                                    \
        __device__ constexpr auto operator()(A &&a, B &&b) const -> decltype((A &&)a op (B &&)b) {                     \
            return (A &&)a op (B &&)b;                                                                                 \
        }                                                                                                              \
    };

#define UNARY(name, Result, op)                                                                                        \
    template <class T = void> struct name {                                                                            \
        __device__ constexpr Result operator()(const T &a) const { return op a; }                                      \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A> __device__ constexpr auto operator()(A &&a) const -> decltype(op (A &&)a) {                 \
            return op (A &&)a;                                                                                         \
        }                                                                                                              \
    };

BINARY(plus, T, +)
BINARY(minus, T, -)
BINARY(multiplies, T, *)
BINARY(divides, T, /)
BINARY(modulus, T, %)
BINARY(bit_and, T, &)
BINARY(bit_or, T, |)
BINARY(bit_xor, T, ^)
BINARY(equal_to, bool, ==)
BINARY(not_equal_to, bool, !=)
BINARY(less, bool, <)
BINARY(less_equal, bool, <=)
BINARY(greater, bool, >)
BINARY(greater_equal, bool, >=)
BINARY(logical_and, bool, &&)
BINARY(logical_or, bool, ||)
UNARY(negate, T, -)
UNARY(bit_not, T, ~)
UNARY(logical_not, bool, !)

#undef BINARY
#undef UNARY

} // namespace std
