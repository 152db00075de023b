// <utility>, <initializer_list> and <array>. The host's compiler has its own, so a class here must be laid out as that
// of libstdc++ is: a kernel may be passed one.

namespace std {

template <class T> __device__ constexpr remove_reference_t<T> &&move(T &&value) {
    return static_cast<remove_reference_t<T> &&>(value);
}

template <class T> __device__ constexpr T &&forward(remove_reference_t<T> &value) { return static_cast<T &&>(value); }
template <class T> __device__ constexpr T &&forward(remove_reference_t<T> &&value) { return static_cast<T &&>(value); }

template <class T> __device__ constexpr const T &as_const(T &value) { return value; }
template <class T> __device__ constexpr T *addressof(T &object) { return (T *)&(const volatile char &)object; }

template <class T> __device__ constexpr void swap(T &a, T &b) {
    T old_a = static_cast<T &&>(a);
    a = static_cast<T &&>(b);
    b = static_cast<T &&>(old_a);
}

template <class T, size_t N> __device__ constexpr void swap(T (&a)[N], T (&b)[N]) {
    for (size_t i = 0; i < N; i++)
        swap(a[i], b[i]);
}

template <class T, class From = T> __device__ constexpr T exchange(T &place, From &&value) {
    T old = static_cast<T &&>(place);
    place = static_cast<From &&>(value);
    return old;
}

// ---- Sequences of constants, for expanding ----

template <class T, T... values> struct integer_sequence {
    using value_type = T;
    __device__ static constexpr size_t size() { return sizeof...(values); }
};

// Each step doubles the sequence, so N values take only log N instances.
template <class Half, bool is_odd> struct __doubled;
template <class T, T... values> struct __doubled<integer_sequence<T, values...>, false> {
    using type = integer_sequence<T, values..., T(sizeof...(values) + values)...>;
};
template <class T, T... values> struct __doubled<integer_sequence<T, values...>, true> {
    using type = integer_sequence<T, values..., T(sizeof...(values) + values)..., T(2 * sizeof...(values))>;
};
template <class T, size_t N> struct __count_to {
    using type = typename __doubled<typename __count_to<T, N / 2>::type, N % 2 == 1>::type;
};
template <class T> struct __count_to<T, 0> { using type = integer_sequence<T>; };

template <class T, T N> using make_integer_sequence = typename __count_to<T, N>::type;
template <size_t... values> using index_sequence = integer_sequence<size_t, values...>;
template <size_t N> using make_index_sequence = make_integer_sequence<size_t, N>;
template <class... Types> using index_sequence_for = make_index_sequence<sizeof...(Types)>;

// ---- Lists in braces. Sema fills in the two fields ----

template <class T> class initializer_list {
    const T *first;
    size_t count;

  public:
    using value_type = T;
    using iterator = const T *;
    using const_iterator = const T *;
    __device__ constexpr initializer_list() : first(nullptr), count(0) {}
    __device__ constexpr size_t size() const { return count; }
    __device__ constexpr const T *begin() const { return first; }
    __device__ constexpr const T *end() const { return first + count; }
};

template <class T, class Less = less<>> __device__ constexpr T min(initializer_list<T> values, Less less = Less()) {
    const T *least = values.begin();
    for (const T *next = least + 1; next < values.end(); next++)
        least = less(*next, *least) ? next : least;
    return *least;
}
template <class T, class Less = less<>> __device__ constexpr T max(initializer_list<T> values, Less less = Less()) {
    const T *greatest = values.begin();
    for (const T *next = greatest + 1; next < values.end(); next++)
        greatest = less(*greatest, *next) ? next : greatest;
    return *greatest;
}

// ---- pair and array ----

template <class T> struct tuple_size;
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t I, class T> struct tuple_element;
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <size_t I, class T> struct tuple_element<I, const T> { using type = const tuple_element_t<I, T>; };

// The other four comparisons, from == and <.
#define COMPARISONS(T)                                                                                                 \
    __device__ friend constexpr bool operator!=(const T &a, const T &b) { return !(a == b); }                          \
    __device__ friend constexpr bool operator>(const T &a, const T &b) { return b < a; }                               \
    __device__ friend constexpr bool operator<=(const T &a, const T &b) { return !(b < a); }                           \
    __device__ friend constexpr bool operator>=(const T &a, const T &b) { return !(a < b); }

template <class A, class B> struct pair {
    using first_type = A;
    using second_type = B;
    A first;
    B second;

    template <class X = A, class Y = B, class = void_t<decltype(X()), decltype(Y())>>
    __device__ constexpr pair() : first(), second() {}
    __device__ constexpr pair(const A &a, const B &b) : first(a), second(b) {}

    template <class X = A, class Y = B, enable_if_t<is_convertible_v<X, A> && is_convertible_v<Y, B>, int> = 0>
    __device__ constexpr pair(X &&a, Y &&b) : first(static_cast<X &&>(a)), second(static_cast<Y &&>(b)) {}

    template <class X, class Y, enable_if_t<is_convertible_v<const X &, A> && is_convertible_v<const Y &, B>, int> = 0>
    __device__ constexpr pair(const pair<X, Y> &other) : first(other.first), second(other.second) {}

    template <class X, class Y, enable_if_t<is_convertible_v<X, A> && is_convertible_v<Y, B>, int> = 0>
    __device__ constexpr pair(pair<X, Y> &&other)
        : first(static_cast<X &&>(other.first)), second(static_cast<Y &&>(other.second)) {}

    pair(const pair &) = default;
    pair(pair &&) = default;

    // These are written out, so that a pair of references assigns to what they refer to.
    // If its parts cannot be assigned, they take a class that nothing is, and the implicit ones are deleted.
    struct __nothing;
    using __copied = conditional_t<__assigns<A &, const A &> && __assigns<B &, const B &>, pair, __nothing>;
    using __moved = conditional_t<__assigns<A &, A> && __assigns<B &, B>, pair, __nothing>;
    __device__ constexpr pair &operator=(const __copied &other) { return this->operator= <A, B>(other); }
    __device__ constexpr pair &operator=(__moved &&other) { return this->operator= <A, B>(static_cast<pair &&>(other)); }
    template <class X, class Y, enable_if_t<__assigns<A &, const X &> && __assigns<B &, const Y &>, int> = 0>
    __device__ constexpr pair &operator=(const pair<X, Y> &other) {
        first = other.first;
        second = other.second;
        return *this;
    }

    template <class X, class Y, enable_if_t<__assigns<A &, X> && __assigns<B &, Y>, int> = 0>
    __device__ constexpr pair &operator=(pair<X, Y> &&other) {
        first = static_cast<X &&>(other.first);
        second = static_cast<Y &&>(other.second);
        return *this;
    }

    __device__ constexpr void swap(pair &other) {
        using std::swap;
        swap(first, other.first);
        swap(second, other.second);
    }

    __device__ friend constexpr bool operator==(const pair &a, const pair &b) {
        return a.first == b.first && a.second == b.second;
    }
    __device__ friend constexpr bool operator<(const pair &a, const pair &b) {
        return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
    }
    COMPARISONS(pair)
};

template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <size_t I, class A, class B> struct tuple_element<I, pair<A, B>> { using type = conditional_t<I == 0, A, B>; };

template <class A, class B> __device__ constexpr pair<decay_t<A>, decay_t<B>> make_pair(A &&a, B &&b) {
    return pair<decay_t<A>, decay_t<B>>(static_cast<A &&>(a), static_cast<B &&>(b));
}

template <class T> __device__ constexpr pair<const T &, const T &> minmax(const T &a, const T &b) {
    return b < a ? pair<const T &, const T &>(b, a) : pair<const T &, const T &>(a, b);
}

#define GET_OF_PAIR(qualifier, reference)                                                                              \
    template <size_t I, class A, class B>                                                                              \
    __device__ constexpr qualifier conditional_t<I == 0, A, B> reference get(qualifier pair<A, B> reference both) {    \
        static_assert(I < 2, "a pair has the elements 0 and 1");                                                       \
        if constexpr (I == 0)                                                                                          \
            return static_cast<qualifier A reference>(both.first);                                                     \
        else                                                                                                           \
            return static_cast<qualifier B reference>(both.second);                                                    \
    }
GET_OF_PAIR(, &)
GET_OF_PAIR(const, &)
GET_OF_PAIR(, &&)

template <class T, size_t N> struct array {
    using value_type = T;
    using size_type = size_t;
    using reference = T &;
    using const_reference = const T &;
    using pointer = T *;
    using const_pointer = const T *;
    using iterator = T *;
    using const_iterator = const T *;
    T elements[N];

    __device__ constexpr size_t size() const { return N; }
    __device__ constexpr size_t max_size() const { return N; }
    __device__ constexpr bool empty() const { return false; }
    __device__ constexpr T &operator[](size_t i) { return elements[i]; }
    __device__ constexpr const T &operator[](size_t i) const { return elements[i]; }
    __device__ constexpr T &front() { return elements[0]; }
    __device__ constexpr const T &front() const { return elements[0]; }
    __device__ constexpr T &back() { return elements[N - 1]; }
    __device__ constexpr const T &back() const { return elements[N - 1]; }
    __device__ constexpr T *data() { return elements; }
    __device__ constexpr const T *data() const { return elements; }
    __device__ constexpr T *begin() { return elements; }
    __device__ constexpr const T *begin() const { return elements; }
    __device__ constexpr const T *cbegin() const { return elements; }
    __device__ constexpr T *end() { return elements + N; }
    __device__ constexpr const T *end() const { return elements + N; }
    __device__ constexpr const T *cend() const { return elements + N; }
    __device__ constexpr void swap(array &other) { std::swap(elements, other.elements); }

    __device__ constexpr void fill(const T &value) {
        for (size_t i = 0; i < N; i++)
            elements[i] = value;
    }

    __device__ friend constexpr bool operator==(const array &a, const array &b) {
        for (size_t i = 0; i < N; i++)
            if (!(a[i] == b[i]))
                return false;
        return true;
    }
    __device__ friend constexpr bool operator<(const array &a, const array &b) {
        for (size_t i = 0; i < N; i++) {
            if (a[i] < b[i])
                return true;
            if (b[i] < a[i])
                return false;
        }
        return false;
    }
    COMPARISONS(array)
};

template <class T, class... Rest> array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;
template <class T, size_t N> struct tuple_size<array<T, N>> : integral_constant<size_t, N> {};
template <size_t I, class T, size_t N> struct tuple_element<I, array<T, N>> { using type = T; };

#define GET_OF_ARRAY(qualifier, reference)                                                                             \
    template <size_t I, class T, size_t N>                                                                             \
    __device__ constexpr qualifier T reference get(qualifier array<T, N> reference all) {                              \
        static_assert(I < N, "the index is past the end of the array");                                                \
        return static_cast<qualifier T reference>(all.elements[I]);                                                    \
    }
GET_OF_ARRAY(, &)
GET_OF_ARRAY(const, &)
GET_OF_ARRAY(, &&)

// ---- For an array and a container alike ----

template <class T, size_t N> __device__ constexpr T *begin(T (&items)[N]) { return items; }
template <class T, size_t N> __device__ constexpr T *end(T (&items)[N]) { return items + N; }
template <class T, size_t N> __device__ constexpr size_t size(const T (&)[N]) { return N; }
template <class Range> __device__ constexpr auto begin(Range &items) -> decltype(items.begin()) { return items.begin(); }
template <class Range> __device__ constexpr auto end(Range &items) -> decltype(items.end()) { return items.end(); }
template <class Range> __device__ constexpr auto size(const Range &items) -> decltype(items.size()) { return items.size(); }

#undef COMPARISONS
#undef GET_OF_PAIR
#undef GET_OF_ARRAY

} // namespace std
