/* Counts, sizes and times, as people write them in flags and variables. The locale changes nothing. */
#ifndef MINICU_SUPPORT_QUANTITY_H
#define MINICU_SUPPORT_QUANTITY_H

#include "support/base.h"

/* A decimal whole number, which may have an exponent: "1000000" or "1e6". */
bool quantity_parse_count(const char *text, uint64_t *count);

/* A count of bytes, or a number with a unit: "48K", "48KB" and "48KiB" all mean 49152. Also M, G and T. */
bool quantity_parse_size(const char *text, uint64_t *size);

/* A finite decimal number that is not negative. */
bool quantity_parse_real(const char *text, double *value);

/* "17", "1,2" or "1,2@3,0,1": a thread's index and, after the @, its block's. What is left out is 0. */
bool quantity_parse_thread(const char *text, uint32_t thread[3], uint32_t block[3]);

typedef struct SizeText {
    char text[32];
} SizeText;

/* "100 bytes", "48 KiB" or "93.1 GiB". */
SizeText quantity_spell_size(uint64_t size);

#endif
