// Id<T>::value is a number for the type T, by which a kernel notes what was deduced. A class says its own, as `id`.
template <class T> struct Id { static constexpr U value = T::id; };
#define BASIC_ID(type, number) template <> struct Id<type> { static constexpr U value = number; };
BASIC_ID(void, 1) BASIC_ID(bool, 2) BASIC_ID(char, 3) BASIC_ID(short, 4) BASIC_ID(int, 5) BASIC_ID(U, 6)
BASIC_ID(long, 7) BASIC_ID(unsigned long, 8) BASIC_ID(float, 9) BASIC_ID(double, 10) BASIC_ID(unsigned char, 11)
template <class T> struct Id<const T> { static constexpr U value = Id<T>::value * 31 + 1; };
template <class T> struct Id<T *> { static constexpr U value = Id<T>::value * 31 + 2; };
template <class T> struct Id<T &> { static constexpr U value = Id<T>::value * 31 + 3; };
template <class T> struct Id<T &&> { static constexpr U value = Id<T>::value * 31 + 4; };
template <class T, size_t N> struct Id<T[N]> { static constexpr U value = Id<T>::value * 31 + 5 + N; };
template <class T, size_t N> struct Id<const T[N]> { static constexpr U value = Id<T>::value * 37 + 5 + N; };
template <class R, class A> struct Id<R(A)> { static constexpr U value = Id<R>::value * 961 + Id<A>::value * 41; };
