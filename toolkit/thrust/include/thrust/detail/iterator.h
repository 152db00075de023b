// What the iterators have in common: their arithmetic, and where their items are.
#pragma once

#include <iterator>
#include <thrust/detail/tuple.h>

namespace thrust {

#ifdef __CUDA_ARCH__
template <class It> struct iterator_traits {
    using value_type = typename It::value_type;
    using reference = typename It::reference;
    using difference_type = ptrdiff_t;
};
template <class T> struct iterator_traits<T *> {
    using value_type = typename std::remove_cv<T>::type;
    using reference = T &;
    using difference_type = ptrdiff_t;
};
#else
using std::iterator_traits;
#endif

template <class It> struct iterator_value {
    using type = typename iterator_traits<It>::value_type;
};
template <class It> struct iterator_difference {
    using type = typename iterator_traits<It>::difference_type;
};

template <class It> MINICU_ANYWHERE ptrdiff_t distance(It first, It last) { return last - first; }
template <class It> MINICU_ANYWHERE void advance(It &it, ptrdiff_t count) { it += count; }
template <class It> MINICU_ANYWHERE It next(It it, ptrdiff_t count = 1) { return it + count; }
template <class It> MINICU_ANYWHERE It prev(It it, ptrdiff_t count = 1) { return it - count; }

namespace detail {

using cub::NullType;
using cub::detail::divide_up;
using cub::detail::smaller;

template <class It> using value_of = typename iterator_traits<It>::value_type;
template <class It> using reference_of = typename iterator_traits<It>::reference;

// Whose memory an iterator needs, as a set. A counting_iterator needs none, and nor does what is no iterator.
enum Memory { NO_MEMORY = 0, HOST_MEMORY = 1, DEVICE_MEMORY = 2, BOTH_MEMORIES = 3 };

template <class T, class = void> struct foreign_memory : std::integral_constant<int, NO_MEMORY> {};
template <class T>
struct foreign_memory<T *> : std::integral_constant<int, std::is_function<T>::value ? 0 : HOST_MEMORY> {};
template <class T>
struct foreign_memory<T, decltype((void)sizeof(typename T::iterator_category))>
    : std::integral_constant<int, HOST_MEMORY> {};

template <class T, class = void> struct memory_of : foreign_memory<T> {};
template <class T> struct memory_of<T, decltype((void)sizeof(typename T::needed_memory))> : T::needed_memory {};

// ---- Moving a position, which is an iterator, a number, or a tuple of iterators ----

template <class Position> MINICU_ANYWHERE void step(Position &position, ptrdiff_t count) { position += count; }

template <size_t... I, class... Its>
MINICU_ANYWHERE void step_each(elements<std::index_sequence<I...>, Its...> &positions, ptrdiff_t count) {
    (detail::step(detail::at<I>(positions), count), ...);
}
template <class... Its> MINICU_ANYWHERE void step(tuple<Its...> &positions, ptrdiff_t count) {
    detail::step_each(positions, count);
}

template <class A, class B> MINICU_ANYWHERE ptrdiff_t gap(const A &from, const B &to) {
    if constexpr (std::is_integral<A>::value)
        return ptrdiff_t(to) - ptrdiff_t(from); // which may be negative, even if they are unsigned
    else
        return to - from;
}
template <class... A, class... B> MINICU_ANYWHERE ptrdiff_t gap(const tuple<A...> &from, const tuple<B...> &to) {
    return detail::at<0>(to) - detail::at<0>(from);
}

// Makes a random-access iterator of `Derived`, which need only have an operator[].
template <class Derived, class Position, int DIRECTION = 1> class stepper {
  public:
    using difference_type = ptrdiff_t;
    using pointer = void;
#ifndef __CUDA_ARCH__
    using iterator_category = std::random_access_iterator_tag;
#endif

    MINICU_ANYWHERE explicit stepper(Position position = Position()) : position(position) {}
    MINICU_ANYWHERE const Position &base() const { return position; }
    MINICU_ANYWHERE decltype(auto) operator*() const { return self()[0]; }

    MINICU_ANYWHERE Derived &operator+=(ptrdiff_t count) {
        detail::step(position, DIRECTION * count);
        return static_cast<Derived &>(*this);
    }
    MINICU_ANYWHERE Derived &operator-=(ptrdiff_t count) { return *this += -count; }
    MINICU_ANYWHERE Derived &operator++() { return *this += 1; }
    MINICU_ANYWHERE Derived &operator--() { return *this += -1; }
    MINICU_ANYWHERE Derived operator++(int) { return (*this += 1) - 1; }
    MINICU_ANYWHERE Derived operator--(int) { return (*this += -1) + 1; }
    MINICU_ANYWHERE Derived operator+(ptrdiff_t count) const { return Derived(self()) += count; }
    MINICU_ANYWHERE Derived operator-(ptrdiff_t count) const { return *this + -count; }
    MINICU_ANYWHERE friend Derived operator+(ptrdiff_t count, const Derived &it) { return it + count; }

    // The other may be a const_iterator.
    template <class D, class P> MINICU_ANYWHERE ptrdiff_t operator-(const stepper<D, P, DIRECTION> &other) const {
        return DIRECTION * detail::gap(other.base(), position);
    }
#define MINICU_COMPARISON(op)                                                                                          \
    template <class D, class P> MINICU_ANYWHERE bool operator op(const stepper<D, P, DIRECTION> &other) const {        \
        return (*this - other) op 0;                                                                                   \
    }
    MINICU_COMPARISON(==)
    MINICU_COMPARISON(!=)
    MINICU_COMPARISON(<)
    MINICU_COMPARISON(>)
    MINICU_COMPARISON(<=)
    MINICU_COMPARISON(>=)
#undef MINICU_COMPARISON

  private:
    Position position;
    MINICU_ANYWHERE const Derived &self() const { return static_cast<const Derived &>(*this); }
};

} // namespace detail
} // namespace thrust
