/* Reading and spelling counts, sizes and times. */
#include "support/quantity.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

static const char UNITS[] = "KMGT";
static const double LARGEST_EXACT = 9007199254740992.0; // 2^53

/* Reads the first `length` bytes. The program that hosts the runtime may have set a locale with a decimal comma. */
static bool parse_real(const char *text, size_t length, double *value) {
    if (length == 0 || strspn(text, "0123456789.eE+-") < length || text[0] == '-')
        return false;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    locale_t before = uselocale(plain);
    char *end;
    *value = strtod(text, &end);
    uselocale(before);
    freelocale(plain);
    return end == text + length && isfinite(*value);
}

bool quantity_parse_real(const char *text, double *value) {
    return parse_real(text, strlen(text), value);
}

bool quantity_parse_count(const char *text, uint64_t *count) {
    size_t digits = strspn(text, "0123456789");
    if (digits > 0 && text[digits] == '\0') {
        *count = 0;
        for (; *text; text++)
            if (__builtin_mul_overflow(*count, 10u, count) || __builtin_add_overflow(*count, *text - '0', count))
                return false;
        return true;
    }
    double value;
    if (!strpbrk(text, "eE") || !quantity_parse_real(text, &value) || value > LARGEST_EXACT)
        return false;
    *count = (uint64_t)value;
    return (double)*count == value;
}

bool quantity_parse_size(const char *text, uint64_t *size) {
    if (quantity_parse_count(text, size))
        return true;
    size_t length = strspn(text, "0123456789.");
    const char *unit = text + length + (text[length] == ' ');
    double value;
    if (!parse_real(text, length, &value))
        return false;
    for (size_t i = 0; UNITS[i]; i++) {
        value *= 1024;
        if (strncasecmp(unit, &UNITS[i], 1) != 0)
            continue;
        if (value > LARGEST_EXACT)
            return false;
        *size = (uint64_t)value;
        return unit[1] == '\0' || strcasecmp(unit + 1, "B") == 0 || strcasecmp(unit + 1, "iB") == 0;
    }
    return false;
}

/* Returns what follows the index, or NULL if there is none. */
static const char *parse_index(const char *text, uint32_t index[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (*text < '0' || *text > '9')
            return NULL;
        char *end;
        unsigned long long number = strtoull(text, &end, 10);
        index[axis] = (uint32_t)number;
        if (number > UINT32_MAX)
            return NULL;
        if (*end != ',')
            return end;
        text = end + 1;
    }
    return NULL;
}

bool quantity_parse_thread(const char *text, uint32_t thread[3], uint32_t block[3]) {
    memset(thread, 0, 3 * sizeof *thread);
    memset(block, 0, 3 * sizeof *block);
    const char *rest = parse_index(text, thread);
    if (rest && *rest == '@')
        rest = parse_index(rest + 1, block);
    return rest && !*rest;
}

SizeText quantity_spell_size(uint64_t size) {
    SizeText spelled;
    if (size < 1024) {
        snprintf(spelled.text, sizeof spelled.text, "%" PRIu64 " byte%s", size, size == 1 ? "" : "s");
        return spelled;
    }
    size_t unit = 0;
    while (UNITS[unit + 1] && size >> (10 * (unit + 2)))
        unit++;
    uint64_t scale = (uint64_t)1 << (10 * (unit + 1)), whole = size / scale, rest = size % scale;
    if (rest == 0)
        snprintf(spelled.text, sizeof spelled.text, "%" PRIu64 " %ciB", whole, UNITS[unit]);
    else
        snprintf(spelled.text, sizeof spelled.text, "%" PRIu64 ".%u %ciB", whole, (unsigned)(rest * 10 / scale),
                 UNITS[unit]);
    return spelled;
}
