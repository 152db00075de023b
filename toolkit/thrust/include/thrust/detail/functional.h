// Functors for the operators, and the placeholders of which expressions such as `2 * _1 + _2` make more.
#pragma once

#include <cub/detail/operators.h>
#include <thrust/detail/tuple.h>

namespace thrust {

template <class T> MINICU_ANYWHERE T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> MINICU_ANYWHERE T max(const T &a, const T &b) { return a < b ? b : a; }
template <class T, class Less> MINICU_ANYWHERE T min(const T &a, const T &b, Less less) { return less(b, a) ? b : a; }
template <class T, class Less> MINICU_ANYWHERE T max(const T &a, const T &b, Less less) { return less(a, b) ? b : a; }
using std::swap;

using __operators::logical_not;
using __operators::maximum;
using __operators::minimum;
using __operators::negate;
MINICU_UNARY(identity, T, a)
MINICU_UNARY(square, T, (a * a))

// Older programs derive their functors from these.
template <class Argument, class Result> struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};
template <class First, class Second, class Result> struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};

namespace detail {

template <class F> struct negated {
    mutable F f;
    template <class... Arguments> MINICU_ANYWHERE bool operator()(Arguments &&...arguments) const {
        return !f(arguments...);
    }
};

// Hands a tuple's elements to `f` as its arguments.
template <class F> struct unzipped {
    mutable F f;
    template <size_t... I, class... Types>
    MINICU_ANYWHERE decltype(auto) operator()(const elements<std::index_sequence<I...>, Types...> &t) const {
        return f(detail::at<I>(t)...);
    }
};

// ---- An expression of placeholders is a tree of these, each of which is a functor. ----

template <size_t I> struct argument {
    template <class... Arguments> MINICU_ANYWHERE auto &operator()(Arguments &...arguments) const {
        return detail::at<I>(tuple<Arguments &...>(arguments...));
    }
};

template <class T> struct literal {
    T value;
    template <class... Arguments> MINICU_ANYWHERE T operator()(const Arguments &...) const { return value; }
};

template <class Op, class Operand> struct unary_node {
    Operand operand;
    template <class... Arguments> MINICU_ANYWHERE auto operator()(Arguments &...arguments) const {
        return Op()(operand(arguments...));
    }
};

template <class Op, class Left, class Right> struct binary_node {
    Left left;
    Right right;
    template <class... Arguments> MINICU_ANYWHERE auto operator()(Arguments &...arguments) const {
        return Op()(left(arguments...), right(arguments...));
    }
};

// The operators for which Thrust has no functor.
MINICU_UNARY(complement, T, ~a)
MINICU_BINARY(shift_left, T, a << b)
MINICU_BINARY(shift_right, T, a >> b)

// Marks a tree's root, so that the operators below apply to nothing else.
template <class Node> struct actor {
    Node node;
    template <class... Arguments> MINICU_ANYWHERE auto operator()(Arguments &&...arguments) const {
        return node(arguments...);
    }
    MINICU_ANYWHERE actor<unary_node<negate<>, Node>> operator-() const { return {{node}}; }
    MINICU_ANYWHERE actor<unary_node<logical_not<>, Node>> operator!() const { return {{node}}; }
    MINICU_ANYWHERE actor<unary_node<complement<>, Node>> operator~() const { return {{node}}; }
};

} // namespace detail

#define MINICU_NODES(Op, op)                                                                                           \
    template <class A, class B> MINICU_ANYWHERE actor<binary_node<Op, A, B>> operator op(actor<A> a, actor<B> b) {     \
        return {{a.node, b.node}};                                                                                     \
    }                                                                                                                  \
    template <class A, class B> MINICU_ANYWHERE actor<binary_node<Op, A, literal<B>>> operator op(actor<A> a, B b) {   \
        return {{a.node, {b}}};                                                                                        \
    }                                                                                                                  \
    template <class A, class B> MINICU_ANYWHERE actor<binary_node<Op, literal<A>, B>> operator op(A a, actor<B> b) {   \
        return {{{a}, b.node}};                                                                                        \
    }

#define MINICU_OPERATOR(name, Result, op)                                                                              \
    using __operators::name;                                                                                           \
    namespace detail {                                                                                                 \
    MINICU_NODES(name<>, op)                                                                                           \
    }

// For an expression that changes its item, as in for_each(first, last, _1 *= 2).
#define MINICU_UPDATE(name, op)                                                                                        \
    namespace detail {                                                                                                 \
    struct name {                                                                                                      \
        template <class A, class B> MINICU_ANYWHERE A operator()(A &a, const B &b) const { return a op b; }            \
    };                                                                                                                 \
    MINICU_NODES(name, op)                                                                                             \
    }

MINICU_EACH_BINARY_OPERATOR(MINICU_OPERATOR)
MINICU_UPDATE(add_to, +=)
MINICU_UPDATE(subtract_from, -=)
MINICU_UPDATE(multiply_by, *=)
MINICU_UPDATE(divide_by, /=)
MINICU_UPDATE(keep_remainder, %=)
MINICU_UPDATE(and_with, &=)
MINICU_UPDATE(or_with, |=)
MINICU_UPDATE(xor_with, ^=)
MINICU_UPDATE(shift_left_by, <<=)
MINICU_UPDATE(shift_right_by, >>=)

namespace detail {
MINICU_NODES(shift_left<>, <<)
MINICU_NODES(shift_right<>, >>)
} // namespace detail

#undef MINICU_NODES
#undef MINICU_UPDATE
#undef MINICU_OPERATOR

template <class F> MINICU_ANYWHERE detail::negated<F> not_fn(F f) { return {f}; }
template <class F> MINICU_ANYWHERE detail::unzipped<F> make_zip_function(F f) { return {f}; }

namespace placeholders {
MINICU_CONSTANT detail::actor<detail::argument<0>> _1 = {};
MINICU_CONSTANT detail::actor<detail::argument<1>> _2 = {};
MINICU_CONSTANT detail::actor<detail::argument<2>> _3 = {};
} // namespace placeholders

} // namespace thrust
