// Pairs and tuples that device code can use. A tuple of references is what a zip_iterator points to.
#pragma once

#include <cub/detail/base.h>

namespace thrust {

using std::get;
using std::make_pair;
using std::pair;
using std::tuple_element;
using std::tuple_size;

template <class... Types> class tuple;

namespace detail {

// A tuple has one of these as a base for each of its elements.
template <size_t I, class T> struct element {
    T value;
};

template <size_t I, class T> struct element<I, T &> {
    T &value;
    MINICU_ANYWHERE element(T &value) : value(value) {}
    element(const element &) = default;
    MINICU_ANYWHERE void operator=(const element &other) { value = other.value; }
};

template <size_t I, class T> MINICU_ANYWHERE T &at(element<I, T> &e) { return e.value; }
template <size_t I, class T> MINICU_ANYWHERE const T &at(const element<I, T> &e) { return e.value; }
template <size_t I, class T> MINICU_ANYWHERE cub::detail::same<T> type_at(const element<I, T> &);

template <class Indices, class... Types> struct elements;
template <size_t... I, class... Types> struct elements<std::index_sequence<I...>, Types...> : element<I, Types>... {
    MINICU_ANYWHERE elements() : element<I, Types>()... {}

    template <class... Values>
    MINICU_ANYWHERE elements(std::true_type, Values &&...values)
        : element<I, Types>{static_cast<Types>(static_cast<Values &&>(values))}... {}

    template <class Other>
    MINICU_ANYWHERE elements(std::false_type, const Other &other)
        : elements(std::true_type(), detail::at<I>(other)...) {}

    template <class Other> MINICU_ANYWHERE void assign(const Other &other) {
        ((void)(detail::at<I>(*this) = detail::at<I>(other)), ...);
    }
};

template <class... Types> struct list {};

// Whether the lists are as long, and each type of the first converts to its partner.
template <class From, class To, class = void> struct all_convert : std::false_type {};
template <class... From, class... To>
struct all_convert<list<From...>, list<To...>, typename std::enable_if<sizeof...(From) == sizeof...(To)>::type>
    : std::integral_constant<bool, (std::is_convertible<From, To>::value && ...)> {};

template <class From, class To> using if_all_convert = typename std::enable_if<all_convert<From, To>::value>::type;

} // namespace detail

template <class... Types> class tuple : public detail::elements<std::index_sequence_for<Types...>, Types...> {
    using base = detail::elements<std::index_sequence_for<Types...>, Types...>;

  public:
    tuple() = default;

    template <class... Values, class = detail::if_all_convert<detail::list<Values &&...>, detail::list<Types...>>>
    MINICU_ANYWHERE tuple(Values &&...values) : base(std::true_type(), static_cast<Values &&>(values)...) {}

    template <class... Others, class = detail::if_all_convert<detail::list<const Others &...>, detail::list<Types...>>>
    MINICU_ANYWHERE tuple(const tuple<Others...> &other) : base(std::false_type(), other) {}

    template <class A, class B,
              class = detail::if_all_convert<detail::list<const A &, const B &>, detail::list<Types...>>>
    MINICU_ANYWHERE tuple(const pair<A, B> &other) : base(std::true_type(), other.first, other.second) {}

    template <class... Others> MINICU_ANYWHERE tuple &operator=(const tuple<Others...> &other) {
        static_assert(sizeof...(Others) == sizeof...(Types), "the tuples differ in length");
        this->assign(other);
        return *this;
    }
    template <class A, class B> MINICU_ANYWHERE tuple &operator=(const pair<A, B> &other) {
        return *this = tuple<const A &, const B &>(other.first, other.second);
    }
};

template <class... Types> tuple(Types...) -> tuple<Types...>;

template <size_t I, class... Types> MINICU_ANYWHERE auto &get(tuple<Types...> &t) { return detail::at<I>(t); }
template <size_t I, class... Types> MINICU_ANYWHERE auto &get(const tuple<Types...> &t) { return detail::at<I>(t); }
template <size_t I, class... Types> MINICU_ANYWHERE decltype(auto) get(tuple<Types...> &&t) {
    return static_cast<typename decltype(detail::type_at<I>(t))::type &&>(detail::at<I>(t));
}

template <class... Types> MINICU_ANYWHERE tuple<Types...> make_tuple(Types... values) { return {values...}; }
template <class... Types> MINICU_ANYWHERE tuple<Types &...> tie(Types &...places) { return {places...}; }

namespace detail {

// The comparisons of two tuples' elements from I on, of N.
template <size_t I, size_t N, class A, class B> MINICU_ANYWHERE bool are_equal(const A &a, const B &b) {
    if constexpr (I == N)
        return true;
    else
        return detail::at<I>(a) == detail::at<I>(b) && detail::are_equal<I + 1, N>(a, b);
}

template <size_t I, size_t N, class A, class B> MINICU_ANYWHERE bool is_less(const A &a, const B &b) {
    if constexpr (I == N)
        return false;
    else if (detail::at<I>(a) < detail::at<I>(b))
        return true;
    else
        return !(detail::at<I>(b) < detail::at<I>(a)) && detail::is_less<I + 1, N>(a, b);
}

} // namespace detail

#define MINICU_COMPARISON(op, result)                                                                                  \
    template <class... A, class... B> MINICU_ANYWHERE bool operator op(const tuple<A...> &a, const tuple<B...> &b) {   \
        return result;                                                                                                 \
    }
MINICU_COMPARISON(==, (detail::are_equal<0, sizeof...(A)>(a, b)))
MINICU_COMPARISON(<, (detail::is_less<0, sizeof...(A)>(a, b)))
MINICU_COMPARISON(!=, !(a == b))
MINICU_COMPARISON(>, b < a)
MINICU_COMPARISON(<=, !(b < a))
MINICU_COMPARISON(>=, !(a < b))
#undef MINICU_COMPARISON

} // namespace thrust

// For structured bindings.
namespace std {

template <class... Types> struct tuple_size<thrust::tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {};
template <size_t I, class... Types> struct tuple_element<I, thrust::tuple<Types...>> {
    using type = typename decltype(thrust::detail::type_at<I>(declval<thrust::tuple<Types...>>()))::type;
};

} // namespace std
