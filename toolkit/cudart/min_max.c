/* min and max for a program that declares one, as in `int min(int, int);`, and leaves the definition to CUDA's headers.
 * Ours are templates, which such a prototype hides. These have C++'s names, and give way to the program's own. */
#include <math.h>

#define STRING(text) #text
#define SYMBOL(prefix, name) STRING(prefix) name

#define FUNCTION(name, T, code, value)                                                                                 \
    __attribute__((weak)) T name##_##code(T a, T b) __asm__(SYMBOL(__USER_LABEL_PREFIX__, "_Z3" #name #code #code));   \
    T name##_##code(T a, T b) {                                                                                        \
        return value;                                                                                                  \
    }

#define INTEGER_FUNCTIONS(T, code) FUNCTION(min, T, code, a < b ? a : b) FUNCTION(max, T, code, a > b ? a : b)

INTEGER_FUNCTIONS(int, i)
INTEGER_FUNCTIONS(unsigned, j)
INTEGER_FUNCTIONS(long, l)
INTEGER_FUNCTIONS(unsigned long, m)
INTEGER_FUNCTIONS(long long, x)
INTEGER_FUNCTIONS(unsigned long long, y)
FUNCTION(min, float, f, fminf(a, b))
FUNCTION(max, float, f, fmaxf(a, b))
FUNCTION(min, double, d, fmin(a, b))
FUNCTION(max, double, d, fmax(a, b))
