/* Spelling numbers quickly: a saved buffer may have many millions, and the C library takes a microsecond for each. */
#ifndef MINICU_DRIVER_MINICURUN_ARGUMENTS_DECIMAL_H
#define MINICU_DRIVER_MINICURUN_ARGUMENTS_DECIMAL_H

#include "support/base.h"

enum { DECIMAL_TEXT_SIZE = 32 };

void decimal_spell_integer(char text[DECIMAL_TEXT_SIZE], bool is_negative, uint64_t magnitude);

/* What `%.*g` prints with the fewest digits, from `fewest_digits` up, that reads back as `value` in a type with
 * `precision` binary digits. `value` is a normal number of that type, and no integer. False if it is too small. */
bool decimal_spell_fraction(char text[DECIMAL_TEXT_SIZE], double value, int precision, int fewest_digits);

#endif
