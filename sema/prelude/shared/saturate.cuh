// How a float of 16 bits becomes an integer, in host and device code alike.

template <class Type> struct __minicu_if_integer {};

#define MINICU_INTEGER(Type)                                                                                           \
    template <> struct __minicu_if_integer<Type> {                                                                     \
        typedef Type type;                                                                                             \
    };
#define MINICU_INTEGERS(Type) MINICU_INTEGER(signed Type) MINICU_INTEGER(unsigned Type)

MINICU_INTEGER(char)
MINICU_INTEGERS(char)
MINICU_INTEGERS(short)
MINICU_INTEGERS(int)
MINICU_INTEGERS(long)
MINICU_INTEGERS(long long)

// C leaves a value that is out of range undefined. Here, as on a GPU, it becomes the nearest in range; and a NaN
// becomes 0, or in 64 bits the top bit alone.
template <class Integer> MINICU_BOTH Integer __minicu_saturate(float value) {
    const unsigned long long top_bit = 1ull << (8 * sizeof(Integer) - 1);
    const Integer lowest = (Integer)((Integer)-1 > 0 ? 0 : top_bit);
    const Integer highest = (Integer)~lowest;
    if (value != value)
        return (Integer)(sizeof(Integer) == 8 ? top_bit : 0);
    if (value <= (float)lowest)
        return lowest;
    return value >= (float)highest ? highest : (Integer)value;
}

// To [0, 1], where a NaN is 0.
MINICU_BOTH float __minicu_clamp(float value) {
    if (value > 1)
        return 1;
    return value > 0 ? value : 0;
}

#undef MINICU_INTEGER
#undef MINICU_INTEGERS
