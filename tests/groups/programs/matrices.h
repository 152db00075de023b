// Random matrices, whose sums are inexact, and a way to show results bit for bit.
#include "table.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <string.h>
#include <type_traits>

static unsigned next_random() {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state >> 32;
}

// Within 2^spread of 2^scale. One in eight is zero.
struct Range {
    int scale, spread;
};

template <class T> T random_element(Range range) {
    if (std::is_integral<T>::value)
        return (T)(int)next_random();
    int exponent = range.scale - 31 + (int)(next_random() % (2 * range.spread + 1)) - range.spread;
    float value = ldexpf((float)(int)next_random(), exponent);
    return (T)(next_random() % 8 ? value : 0.0f);
}

template <class T> T *random_array(size_t count, Range range) {
    T *array;
    cudaMallocManaged(&array, count * sizeof(T));
    for (size_t i = 0; i < count; i++)
        array[i] = random_element<T>(range);
    return array;
}

static void show_words(const char *name, const void *bytes, size_t size) {
    printf("%08x %s:", hash_of(bytes, size), name);
    for (size_t i = 0; i < (shows_all ? size / 4 : 3); i++)
        printf(" %08x", ((const unsigned *)bytes)[i]);
    printf("\n");
}
