// Functors for the operators. Since CUDA 13 they are libcu++'s, and Thrust only has second names for them.
#pragma once

#include <cub/detail/base.h>

// With no T, a functor takes operands of any type.
#define MINICU_UNARY(name, Result, expression)                                                                         \
    template <class T = void> struct name {                                                                            \
        MINICU_ANYWHERE constexpr Result operator()(const T &a) const { return expression; }                           \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A> MINICU_ANYWHERE constexpr auto operator()(const A &a) const { return expression; }          \
    };

#define MINICU_BINARY(name, Result, expression)                                                                        \
    template <class T = void> struct name {                                                                            \
        MINICU_ANYWHERE constexpr Result operator()(const T &a, const T &b) const { return expression; }               \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A, class B> MINICU_ANYWHERE constexpr auto operator()(const A &a, const B &b) const {          \
            return expression;                                                                                         \
        }                                                                                                              \
    };

// X(name, result, operator) for each.
// clang-format off
#define MINICU_EACH_BINARY_OPERATOR(X)                                                      \
    X(plus, T, +) X(minus, T, -) X(multiplies, T, *) X(divides, T, /) X(modulus, T, %)      \
    X(bit_and, T, &) X(bit_or, T, |) X(bit_xor, T, ^)                                       \
    X(logical_and, bool, &&) X(logical_or, bool, ||)                                        \
    X(equal_to, bool, ==) X(not_equal_to, bool, !=)                                         \
    X(less, bool, <) X(greater, bool, >) X(less_equal, bool, <=) X(greater_equal, bool, >=)
// clang-format on

// Their home is not `cuda`, since the device half is told of them by their full names, and after `using namespace
// thrust` that would be ambiguous with thrust::cuda.
namespace __operators {

MINICU_BINARY(minimum, T, b < a ? b : a)
MINICU_BINARY(maximum, T, a < b ? b : a)
MINICU_UNARY(negate, T, -a)
MINICU_UNARY(logical_not, bool, !a)
#define MINICU_DEFINE(name, Result, op) MINICU_BINARY(name, Result, a op b)
MINICU_EACH_BINARY_OPERATOR(MINICU_DEFINE)
#undef MINICU_DEFINE

struct identity { // unlike Thrust's older one, it is no template
    template <class A> MINICU_ANYWHERE constexpr A &&operator()(A &&a) const { return static_cast<A &&>(a); }
};

} // namespace __operators

namespace cuda {

using __operators::maximum;
using __operators::minimum;

namespace std {
using __operators::identity;
using __operators::logical_not;
using __operators::negate;
#define MINICU_USE(name, Result, op) using __operators::name;
MINICU_EACH_BINARY_OPERATOR(MINICU_USE)
#undef MINICU_USE
} // namespace std

} // namespace cuda
