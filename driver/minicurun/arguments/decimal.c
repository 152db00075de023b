/* A float is significand * 2^exponent, so float * 10^places is significand * 5^places, shifted. For all but tiny
 * numbers that fits in 128 bits, where both the rounding to decimal and the way back can be judged exactly. */
#include "driver/minicurun/arguments/decimal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

__extension__ typedef unsigned __int128 Wide;

enum {
    MOST_PLACES = 27,          // 5^27 fits in 64 bits
    SMALLEST_PLAIN_POWER = -4, // %g writes anything smaller with an exponent
};

/* Gives the length. */
static size_t spell_digits(char *text, uint64_t number) {
    char digits[20];
    char *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    size_t length = (size_t)(digits + sizeof digits - first);
    memcpy(text, first, length);
    text[length] = '\0';
    return length;
}

void decimal_spell_integer(char text[DECIMAL_TEXT_SIZE], bool is_negative, uint64_t magnitude) {
    if (is_negative)
        *text++ = '-';
    spell_digits(text, magnitude);
}

/* Spells number / 10^places, which is no integer. */
static void spell_scaled(char *text, uint64_t number, int places) {
    for (; number % 10 == 0; number /= 10)
        places--;
    char digits[DECIMAL_TEXT_SIZE];
    int length = (int)spell_digits(digits, number);
    int power = length - 1 - places; // of the first digit
    if (power < SMALLEST_PLAIN_POWER) {
        snprintf(text, DECIMAL_TEXT_SIZE - 1, "%c%s%.17se-%02d", digits[0], length > 1 ? "." : "", digits + 1,
                 -power % 100);
        return;
    }
    for (int position = power > 0 ? power : 0; position >= -places; position--) {
        *text++ = (char)(position > power ? '0' : digits[power - position]);
        if (position == 0)
            *text++ = '.';
    }
    *text = '\0';
}

static uint64_t power_of_five(int exponent) {
    uint64_t power = 1;
    for (uint64_t square = 5; exponent > 0; exponent /= 2, square *= square)
        if (exponent % 2)
            power *= square;
    return power;
}

typedef struct Binary {
    uint64_t significand;
    int exponent;
    bool is_power_of_two; // the float below it is then twice as near as the one above
} Binary;

/* Rounds the number to so many decimal places, as `*rounded` / 10^places. True if no other float is nearer to that. */
static bool round_to_places(Binary number, int places, uint64_t *rounded) {
    uint64_t gap = power_of_five(places); // to the next float, in the units of `exact`
    Wide exact = (Wide)number.significand * gap;
    int shift = -(number.exponent + places);
    if (shift <= 0) {
        *rounded = (uint64_t)(exact << -shift);
        return true;
    }
    Wide unit = (Wide)1 << shift;
    Wide rest = exact & (unit - 1);
    *rounded = (uint64_t)(exact >> shift);
    bool rounds_up = 2 * rest > unit || (2 * rest == unit && *rounded % 2 == 1);
    *rounded += rounds_up;
    // The gap is odd, so the result never lies just halfway between two floats.
    if (rounds_up)
        return 2 * (unit - rest) < gap;
    return (number.is_power_of_two ? 4 : 2) * rest < gap;
}

bool decimal_spell_fraction(char text[DECIMAL_TEXT_SIZE], double value, int precision, int fewest_digits) {
    int exponent;
    double fraction = frexp(fabs(value), &exponent);
    Binary number = {(uint64_t)ldexp(fraction, precision), exponent - precision, fraction == 0.5};
    // The power of ten of the first digit, or one more than that. Trailing zeros are dropped, so starting a digit
    // short gives the same text.
    int power = (int)floor(exponent * log10(2));
    int places = fewest_digits - 1 - power;
    for (places = places < 1 ? 1 : places; places <= MOST_PLACES; places++) {
        uint64_t rounded;
        if (!round_to_places(number, places, &rounded))
            continue;
        if (value < 0)
            *text++ = '-';
        spell_scaled(text, rounded, places);
        return true;
    }
    return false;
}
