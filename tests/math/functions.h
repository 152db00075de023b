/* The math functions under test, each with its reference in long double and the bounds of CUDA's programming guide. */
#ifndef MINICU_TESTS_MATH_FUNCTIONS_H
#define MINICU_TESTS_MATH_FUNCTIONS_H

#include <stddef.h>

typedef enum Precision { SINGLE, DOUBLE, PRECISION_COUNT } Precision;

typedef struct MathFunction {
    const char *name;                // of the double form; the float one ends in `f`
    unsigned bound[PRECISION_COUNT]; // in ulps, from the correctly rounded result
    double range;                    // part of the inputs are spread evenly from -range to range
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
    const char *call;              // if it is not plain: what follows the name, in terms of x and y
    double exempt_from, exempt_to; // CUDA gives no bound between these
} MathFunction;

extern const MathFunction math_functions[];
extern const size_t math_function_count;

#endif
