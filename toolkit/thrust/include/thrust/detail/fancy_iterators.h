// Iterators whose items are made as they are read, and so take no memory.
#pragma once

#include <thrust/detail/pointer.h>

namespace thrust {

namespace detail {
template <class... Its> using memory_of_all = std::integral_constant<int, (memory_of<Its>::value | ... | NO_MEMORY)>;
}

// first, first + 1, first + 2...
template <class T> struct counting_iterator : detail::stepper<counting_iterator<T>, T> {
    using value_type = T;
    using reference = T;
    using needed_memory = detail::memory_of_all<>;

    MINICU_ANYWHERE explicit counting_iterator(T first = T()) : detail::stepper<counting_iterator, T>(first) {}
    MINICU_ANYWHERE T operator[](ptrdiff_t i) const { return T(this->base() + i); }
};

template <class T> struct constant_iterator : detail::stepper<constant_iterator<T>, ptrdiff_t> {
    using value_type = T;
    using reference = T;
    using needed_memory = detail::memory_of_all<>;
    T constant;

    MINICU_ANYWHERE explicit constant_iterator(const T &value = T(), ptrdiff_t index = 0)
        : detail::stepper<constant_iterator, ptrdiff_t>(index), constant(value) {}
    MINICU_ANYWHERE T operator[](ptrdiff_t) const { return constant; }
};

namespace detail {
struct ignored {
    template <class T> MINICU_ANYWHERE void operator=(const T &) const {}
};
} // namespace detail

// An output that nobody wants.
template <class = void> struct discard_iterator : detail::stepper<discard_iterator<>, ptrdiff_t> {
    using value_type = void;
    using reference = detail::ignored;
    using needed_memory = detail::memory_of_all<>;

    MINICU_ANYWHERE discard_iterator(ptrdiff_t index = 0) : detail::stepper<discard_iterator, ptrdiff_t>(index) {}
    MINICU_ANYWHERE detail::ignored operator[](ptrdiff_t) const { return {}; }
};

// f(it[0]), f(it[1])... Older programs name what `f` returns.
template <class F, class It, class Result = void>
class transform_iterator : public detail::stepper<transform_iterator<F, It, Result>, It> {
    using argument = typename detail::raw_reference<detail::reference_of<It>>::type;
    mutable F f;

  public:
    using reference = typename std::conditional<std::is_void<Result>::value,
                                                decltype(std::declval<F &>()(std::declval<argument>())), Result>::type;
    using value_type = typename std::decay<reference>::type;
    using needed_memory = detail::memory_of_all<It>;
    static_assert(!std::is_void<reference>::value,
                  "host code must know what the functor returns: write its type, or mark it __host__ __device__");

    transform_iterator() = default;
    MINICU_ANYWHERE explicit transform_iterator(It it, F f = F()) : detail::stepper<transform_iterator, It>(it), f(f) {}

    MINICU_ANYWHERE auto operator[](ptrdiff_t i) const ->
        typename std::conditional<std::is_same<argument, detail::reference_of<It>>::value, reference,
                                  value_type>::type {
        if constexpr (std::is_same<argument, detail::reference_of<It>>::value) {
            return f(this->base()[i]);
        } else { // the host reads device memory
            detail::value_of<It> item = this->base()[i];
            return f(item);
        }
    }
};

// An output that stores f(x) when it is given x.
template <class F, class Out>
struct transform_output_iterator : detail::stepper<transform_output_iterator<F, Out>, Out> {
    struct reference {
        F &f;
        Out out;
        template <class T> MINICU_ANYWHERE void operator=(const T &item) const { *out = f(item); }
    };
    using value_type = void;
    using needed_memory = detail::memory_of_all<Out>;
    mutable F f;

    MINICU_ANYWHERE transform_output_iterator(Out out, F f)
        : detail::stepper<transform_output_iterator, Out>(out), f(f) {}
    MINICU_ANYWHERE reference operator[](ptrdiff_t i) const { return {f, this->base() + i}; }
};

// items[indices[0]], items[indices[1]]...
template <class Items, class Indices>
struct permutation_iterator : detail::stepper<permutation_iterator<Items, Indices>, Indices> {
    using value_type = detail::value_of<Items>;
    using reference = detail::reference_of<Items>;
    using needed_memory = detail::memory_of_all<Items, Indices>;
    Items items;

    permutation_iterator() = default;
    MINICU_ANYWHERE permutation_iterator(Items items, Indices indices)
        : detail::stepper<permutation_iterator, Indices>(indices), items(items) {}
    MINICU_ANYWHERE reference operator[](ptrdiff_t i) const {
        return items[detail::value_of<Indices>(this->base()[i])];
    }
};

// it[-1], it[-2]...
template <class It> struct reverse_iterator : detail::stepper<reverse_iterator<It>, It, -1> {
    using value_type = detail::value_of<It>;
    using reference = detail::reference_of<It>;
    using needed_memory = detail::memory_of_all<It>;

    MINICU_ANYWHERE explicit reverse_iterator(It it = It()) : detail::stepper<reverse_iterator, It, -1>(it) {}
    template <class Other, class = detail::if_converts<Other, It>>
    MINICU_ANYWHERE reverse_iterator(const reverse_iterator<Other> &other) : reverse_iterator(other.base()) {}
    MINICU_ANYWHERE reference operator[](ptrdiff_t i) const { return this->base()[-1 - i]; }
};

// Several sequences side by side, as one of tuples.
template <class Tuple> class zip_iterator;
template <class... Its>
class zip_iterator<tuple<Its...>> : public detail::stepper<zip_iterator<tuple<Its...>>, tuple<Its...>> {
  public:
    using value_type = tuple<detail::value_of<Its>...>;
    using reference = tuple<detail::reference_of<Its>...>;
    using needed_memory = detail::memory_of_all<Its...>;

    zip_iterator() = default;
    MINICU_ANYWHERE zip_iterator(tuple<Its...> its) : detail::stepper<zip_iterator, tuple<Its...>>(its) {}
    MINICU_ANYWHERE const tuple<Its...> &get_iterator_tuple() const { return this->base(); }
    MINICU_ANYWHERE reference operator[](ptrdiff_t i) const { return row(i, std::index_sequence_for<Its...>()); }

  private:
    template <size_t... I> MINICU_ANYWHERE reference row(ptrdiff_t i, std::index_sequence<I...>) const {
        return reference(detail::at<I>(this->base())[i]...);
    }
};

template <class... Its> zip_iterator(tuple<Its...>) -> zip_iterator<tuple<Its...>>;

template <class T> MINICU_ANYWHERE counting_iterator<T> make_counting_iterator(T first) {
    return counting_iterator<T>(first);
}
template <class T> MINICU_ANYWHERE constant_iterator<T> make_constant_iterator(T value, ptrdiff_t index = 0) {
    return constant_iterator<T>(value, index);
}
MINICU_ANYWHERE inline discard_iterator<> make_discard_iterator(ptrdiff_t index = 0) { return index; }

template <class F, class It> MINICU_ANYWHERE transform_iterator<F, It> make_transform_iterator(It it, F f) {
    return transform_iterator<F, It>(it, f);
}
template <class F, class Out>
MINICU_ANYWHERE transform_output_iterator<F, Out> make_transform_output_iterator(Out out, F f) {
    return {out, f};
}
template <class Items, class Indices>
MINICU_ANYWHERE permutation_iterator<Items, Indices> make_permutation_iterator(Items items, Indices indices) {
    return {items, indices};
}
template <class It> MINICU_ANYWHERE reverse_iterator<It> make_reverse_iterator(It it) {
    return reverse_iterator<It>(it);
}

template <class... Its> MINICU_ANYWHERE zip_iterator<tuple<Its...>> make_zip_iterator(tuple<Its...> its) { return its; }
template <class... Its> MINICU_ANYWHERE zip_iterator<tuple<Its...>> make_zip_iterator(Its... its) {
    return tuple<Its...>(its...);
}

} // namespace thrust
