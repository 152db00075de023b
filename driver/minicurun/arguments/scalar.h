/* Single numbers of any type: reading, converting, spelling and comparing them. A number is passed as its bits, in the
 * low end of a uint64_t. Pointers and textures count as u64. */
#ifndef MINICU_DRIVER_MINICURUN_ARGUMENTS_SCALAR_H
#define MINICU_DRIVER_MINICURUN_ARGUMENTS_SCALAR_H

#include "driver/minicurun/arguments/decimal.h"
#include "runtime/include/minicu.h"

typedef struct Scalar {
    MinicuTypeKind kind;
    uint64_t bits;
} Scalar;

size_t scalar_size(MinicuTypeKind kind);
const char *scalar_type_name(MinicuTypeKind kind);
bool scalar_is_float(MinicuTypeKind kind);
bool scalar_is_signed(MinicuTypeKind kind);

/* The binary digits in the significand of a floating-point type, and 0 for any other. */
int scalar_precision(MinicuTypeKind kind);

Scalar scalar_load(MinicuTypeKind kind, const void *bytes);
void scalar_store(Scalar scalar, void *bytes);

/* A float is rounded, and an integer keeps the low bits. */
Scalar scalar_from_count(MinicuTypeKind kind, uint64_t count);
Scalar scalar_from_real(MinicuTypeKind kind, double value); // `kind` is a float's
double scalar_to_real(Scalar scalar);

/* The largest value of an integer type. */
uint64_t scalar_maximum(MinicuTypeKind kind);

/* Whether `text` is a number of some type. */
bool scalar_is_number(const char *text);

/* Each gives NULL, or the end of a sentence that says why the value is refused: "is not a number". */
const char *scalar_parse(MinicuTypeKind kind, const char *text, Scalar *result);
const char *scalar_convert(MinicuTypeKind kind, Scalar from, Scalar *result);

typedef struct ScalarText {
    char text[DECIMAL_TEXT_SIZE];
} ScalarText;

/* The fewest digits that read back as the same bits. A NaN keeps only its sign. */
ScalarText scalar_spell(Scalar scalar);

typedef struct Tolerance {
    double relative, absolute;
} Tolerance;

/* Integers must be equal. Floats must have |got - want| <= absolute + relative * |want|, or both be NaN. */
bool scalar_is_close(Scalar got, Scalar want, Tolerance tolerance);

/* How many steps from one float to the other, in units of the last place. */
uint64_t scalar_ulps(Scalar a, Scalar b);

#endif
