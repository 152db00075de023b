/* Single numbers of any type. minicurun never sets a locale, so the C library reads and writes them as C does. */
#include "driver/minicurun/arguments/scalar.h"

#include "support/base.h"
#include "support/half.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_NUMBER_LENGTH = 512, HALF_QUIET_NAN = 0x7e00 };

static const char NOT_A_NUMBER[] = "is not a number";
static const char NOT_WHOLE[] = "is not a whole number";
static const char OUT_OF_RANGE[] = "is out of range";

size_t scalar_size(MinicuTypeKind kind) {
    return kind == MINICU_TYPE_POINTER ? sizeof(MinicuAddress) : minicu_scalar_type(kind)->size;
}

const char *scalar_type_name(MinicuTypeKind kind) {
    return kind == MINICU_TYPE_POINTER ? "pointer" : minicu_scalar_type(kind)->spelling;
}

/* How the bits of a scalar are read. */
typedef enum Representation {
    AS_UNSIGNED,
    AS_SIGNED,
    AS_HALF,
    AS_BFLOAT,
    AS_FLOAT,
    AS_DOUBLE,
    AS_NO_SCALAR
} Representation;

static Representation representation_of(MinicuTypeKind kind) {
    switch (kind) {
    case MINICU_TYPE_BOOL:
    case MINICU_TYPE_U8:
    case MINICU_TYPE_U16:
    case MINICU_TYPE_U32:
    case MINICU_TYPE_U64:
    case MINICU_TYPE_POINTER:
    case MINICU_TYPE_TEXTURE: return AS_UNSIGNED;
    case MINICU_TYPE_I8:
    case MINICU_TYPE_I16:
    case MINICU_TYPE_I32:
    case MINICU_TYPE_I64: return AS_SIGNED;
    case MINICU_TYPE_F16: return AS_HALF;
    case MINICU_TYPE_BF16: return AS_BFLOAT;
    case MINICU_TYPE_F32: return AS_FLOAT;
    case MINICU_TYPE_F64: return AS_DOUBLE;
    case MINICU_TYPE_VOID:
    case MINICU_TYPE_ARRAY:
    case MINICU_TYPE_STRUCT:
    case MINICU_TYPE_FUNCTION: return AS_NO_SCALAR;
    }
    UNREACHABLE();
}

int scalar_precision(MinicuTypeKind kind) {
    switch (representation_of(kind)) {
    case AS_HALF: return 11;
    case AS_BFLOAT: return 8;
    case AS_FLOAT: return FLT_MANT_DIG;
    case AS_DOUBLE: return DBL_MANT_DIG;
    case AS_UNSIGNED:
    case AS_SIGNED:
    case AS_NO_SCALAR: return 0;
    }
    UNREACHABLE();
}

bool scalar_is_float(MinicuTypeKind kind) {
    return scalar_precision(kind) > 0;
}

bool scalar_is_signed(MinicuTypeKind kind) {
    return representation_of(kind) == AS_SIGNED;
}

/* Like the devices, the host is little-endian. */
Scalar scalar_load(MinicuTypeKind kind, const void *bytes) {
    Scalar scalar = {.kind = kind};
    memcpy(&scalar.bits, bytes, scalar_size(kind));
    return scalar;
}

void scalar_store(Scalar scalar, void *bytes) {
    memcpy(bytes, &scalar.bits, scalar_size(scalar.kind));
}

static uint64_t all_bits(MinicuTypeKind kind) {
    return UINT64_MAX >> (64 - 8 * scalar_size(kind));
}

static uint64_t sign_bit(MinicuTypeKind kind) {
    return all_bits(kind) / 2 + 1;
}

uint64_t scalar_maximum(MinicuTypeKind kind) {
    return kind == MINICU_TYPE_BOOL ? 1 : all_bits(kind) >> scalar_is_signed(kind);
}

/* ---- Conversions ---- */

/* A NaN in a file keeps its sign, which a GPU's own conversions drop. */
static double half_to_real(uint64_t bits) {
    double value = half_to_float((uint32_t)bits);
    return isnan(value) ? copysign(NAN, bits & HALF_SIGN ? -1 : 1) : value;
}

static uint64_t half_from_real(double value) {
    if (isnan(value))
        return signbit(value) ? HALF_SIGN | HALF_QUIET_NAN : HALF_QUIET_NAN;
    return half_from_float(odd_float_of(value));
}

Scalar scalar_from_real(MinicuTypeKind kind, double value) {
    switch (representation_of(kind)) {
    case AS_HALF: return (Scalar){kind, half_from_real(value)};
    case AS_BFLOAT: return (Scalar){kind, bfloat_from_float(odd_float_of(value))};
    case AS_FLOAT: return (Scalar){kind, bits_of_f32((float)value)};
    case AS_DOUBLE: return (Scalar){kind, bits_of_f64(value)};
    case AS_UNSIGNED:
    case AS_SIGNED:
    case AS_NO_SCALAR: break;
    }
    UNREACHABLE();
}

Scalar scalar_from_count(MinicuTypeKind kind, uint64_t count) {
    if (scalar_is_float(kind))
        return scalar_from_real(kind, (double)count);
    return (Scalar){kind, count & (kind == MINICU_TYPE_BOOL ? 1 : all_bits(kind))};
}

static bool is_negative_integer(Scalar scalar) {
    return scalar_is_signed(scalar.kind) && scalar.bits & sign_bit(scalar.kind);
}

static uint64_t magnitude_of(Scalar integer) {
    return is_negative_integer(integer) ? -integer.bits & all_bits(integer.kind) : integer.bits;
}

double scalar_to_real(Scalar scalar) {
    switch (representation_of(scalar.kind)) {
    case AS_HALF: return half_to_real(scalar.bits);
    case AS_BFLOAT: return bfloat_to_float((uint32_t)scalar.bits);
    case AS_FLOAT: return f32_of_bits((uint32_t)scalar.bits);
    case AS_DOUBLE: return f64_of_bits(scalar.bits);
    case AS_UNSIGNED: return (double)scalar.bits;
    case AS_SIGNED: return is_negative_integer(scalar) ? -(double)magnitude_of(scalar) : (double)scalar.bits;
    case AS_NO_SCALAR: break;
    }
    UNREACHABLE();
}

static const char *make_integer(MinicuTypeKind kind, bool is_negative, uint64_t magnitude, Scalar *result) {
    uint64_t limit = !is_negative ? scalar_maximum(kind) : scalar_is_signed(kind) ? sign_bit(kind) : 0;
    *result = (Scalar){kind, (is_negative ? -magnitude : magnitude) & all_bits(kind)};
    return magnitude <= limit ? NULL : OUT_OF_RANGE;
}

/* A long double holds every 64-bit integer on x86-64 and on ARM Linux. */
static const char *integer_from_real(MinicuTypeKind kind, long double value, Scalar *result) {
    if (value != floorl(value))
        return NOT_WHOLE;
    return fabsl(value) < 0x1p64L ? make_integer(kind, value < 0, (uint64_t)fabsl(value), result) : OUT_OF_RANGE;
}

static const char *float_from_real(MinicuTypeKind kind, double value, Scalar *result) {
    *result = scalar_from_real(kind, value);
    return isinf(scalar_to_real(*result)) && !isinf(value) ? OUT_OF_RANGE : NULL;
}

const char *scalar_convert(MinicuTypeKind kind, Scalar from, Scalar *result) {
    if (kind == from.kind) {
        *result = from;
        return NULL;
    }
    if (scalar_is_float(kind))
        return float_from_real(kind, scalar_to_real(from), result);
    if (scalar_is_float(from.kind))
        return integer_from_real(kind, scalar_to_real(from), result);
    return make_integer(kind, is_negative_integer(from), magnitude_of(from), result);
}

/* ---- Text ---- */

/* Rewrites what people type, and the C library does not read: a typeset minus, C's `1.5f`, Fortran's `1D3`, and truth
 * values. False if it is too long to be a number. */
static bool tidy(const char *text, char plain[MAX_NUMBER_LENGTH]) {
    static const char MINUS[] = "\xE2\x88\x92";
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        text = strlen(text) == strlen("true") ? "1" : "0";
    size_t length = 0;
    for (; *text && length + 1 < MAX_NUMBER_LENGTH; length++) {
        bool is_minus = text[0] == MINUS[0] && strncmp(text, MINUS, strlen(MINUS)) == 0;
        plain[length] = (char)(is_minus ? '-' : *text);
        text += is_minus ? strlen(MINUS) : 1;
    }
    plain[length] = '\0';
    if (length > 1 && !strpbrk(plain, "xXnN")) {
        char *last = &plain[length - 1], *exponent = strpbrk(plain, "dD");
        if ((*last == 'f' || *last == 'F') && strpbrk(plain, ".eE"))
            *last = '\0';
        if (exponent)
            *exponent = 'e';
    }
    return length > 0 && !*text && (unsigned char)plain[0] > ' ';
}

bool scalar_is_number(const char *text) {
    Scalar ignored;
    return scalar_parse(MINICU_TYPE_F64, text, &ignored) != NOT_A_NUMBER;
}

static const char *parse_float(MinicuTypeKind kind, const char *text, Scalar *result) {
    char *end;
    errno = 0;
    // Rounding to a double first, and then to a float, could end one step away.
    double value = kind == MINICU_TYPE_F32 ? strtof(text, &end) : strtod(text, &end);
    if (*end)
        return NOT_A_NUMBER;
    return errno == ERANGE && isinf(value) ? OUT_OF_RANGE : float_from_real(kind, value, result);
}

static const char *parse_integer(MinicuTypeKind kind, const char *text, Scalar *result) {
    bool is_negative = text[0] == '-';
    const char *digits = text + (is_negative || text[0] == '+');
    bool is_hex = strncasecmp(digits, "0x", 2) == 0;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, is_hex ? 16 : 10);
    if (*end || digits[0] < '0' || digits[0] > '9') { // such as 3.0 or 1e6
        long double value = strtold(text, &end);
        return *end ? NOT_A_NUMBER : integer_from_real(kind, value, result);
    }
    if (errno == ERANGE)
        return OUT_OF_RANGE;
    if (is_hex && !is_negative && scalar_is_signed(kind) && magnitude <= all_bits(kind)) { // a pattern of bits
        *result = (Scalar){kind, magnitude};
        return NULL;
    }
    return make_integer(kind, is_negative, magnitude, result);
}

const char *scalar_parse(MinicuTypeKind kind, const char *text, Scalar *result) {
    char plain[MAX_NUMBER_LENGTH];
    if (!tidy(text, plain))
        return NOT_A_NUMBER;
    return scalar_is_float(kind) ? parse_float(kind, plain, result) : parse_integer(kind, plain, result);
}

static bool is_subnormal(Scalar real) {
    uint64_t exponent_field = (real.bits & ~sign_bit(real.kind)) >> (scalar_precision(real.kind) - 1);
    return exponent_field == 0;
}

static void spell_real(char text[DECIMAL_TEXT_SIZE], Scalar scalar) {
    double value = scalar_to_real(scalar);
    bool is_negative = scalar.bits & sign_bit(scalar.kind);
    bool is_whole = value == floor(value);
    if (isnan(value)) {
        snprintf(text, DECIMAL_TEXT_SIZE, "%snan", is_negative ? "-" : "");
        return;
    }
    if (is_whole && fabs(value) < 1e15) {
        decimal_spell_integer(text, is_negative, (uint64_t)fabs(value));
        return;
    }
    // %g drops trailing zeros, so the search starts at the most digits that the type always keeps.
    int precision = scalar_precision(scalar.kind);
    int digits = (int)((precision - 1) * log10(2));
    if (!is_whole && !is_subnormal(scalar) && decimal_spell_fraction(text, value, precision, digits))
        return;
    for (Scalar again = {0}; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, DECIMAL_TEXT_SIZE, "%.*g", digits, value);
        if (!parse_float(scalar.kind, text, &again) && again.bits == scalar.bits)
            return;
    }
}

ScalarText scalar_spell(Scalar scalar) {
    ScalarText spelled;
    if (scalar_is_float(scalar.kind))
        spell_real(spelled.text, scalar);
    else if (scalar.kind == MINICU_TYPE_POINTER)
        snprintf(spelled.text, sizeof spelled.text, "0x%" PRIx64, scalar.bits);
    else
        decimal_spell_integer(spelled.text, is_negative_integer(scalar), magnitude_of(scalar));
    return spelled;
}

/* ---- Comparing ---- */

bool scalar_is_close(Scalar got, Scalar want, Tolerance tolerance) {
    if (got.bits == want.bits || !scalar_is_float(got.kind))
        return got.bits == want.bits;
    double a = scalar_to_real(got), b = scalar_to_real(want);
    if (!isfinite(a) || !isfinite(b))
        return isnan(a) && isnan(b);
    return fabs(a - b) <= tolerance.absolute + tolerance.relative * fabs(b);
}

uint64_t scalar_ulps(Scalar a, Scalar b) {
    uint64_t sign = sign_bit(a.kind), first = a.bits & ~sign, second = b.bits & ~sign;
    if ((a.bits ^ b.bits) & sign)
        return first + second;
    return first > second ? first - second : second - first;
}
