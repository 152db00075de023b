/* Reading literals (C11 6.4.4 and 6.4.5, with C++'s binary numbers, digit separators and raw strings). */
#include "lexer/literal.h"

#include "support/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_A_DIGIT = 99 };

static const LiteralProblem no_problem = {0};

static LiteralProblem mistake(const char *message) {
    return (LiteralProblem){.message = message};
}

static LiteralProblem unsupported(const char *message) {
    return (LiteralProblem){.message = message, .is_unsupported = true};
}

static unsigned digit_value(char ch) {
    if (ch >= '0' && ch <= '9')
        return (unsigned)(ch - '0');
    char lower = (char)(ch | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : NOT_A_DIGIT;
}

/* Steps over the next character if it is one of `choices`. */
static bool take(const char **text, const char *choices) {
    bool is_there = **text && strchr(choices, **text);
    *text += is_there;
    return is_there;
}

static LiteralProblem bad_suffix(Arena *arena, const char *text, const char *suffix) {
    if (*suffix == '_')
        return unsupported("a user-defined literal is not supported");
    return mistake(arena_printf(arena, "invalid suffix '%s' on the number '%s'", suffix, text));
}

static LiteralProblem read_floating(Arena *arena, const char *text, bool is_hexadecimal, LiteralNumber *number) {
    char *end;
    number->is_floating = true;
    number->floating = strtod(text, &end);
    const char *suffix = end;
    if (is_hexadecimal && !strpbrk(text, "pP"))
        return mistake("a hexadecimal floating literal needs an exponent, as in '0x1.8p1'");
    number->has_f = take(&suffix, "fF");
    number->l_count = !number->has_f && take(&suffix, "lL");
    if (*suffix)
        return bad_suffix(arena, text, end);
    if (number->has_f)
        number->floating = strtof(text, NULL); // by way of double it would be rounded twice
    return no_problem;
}

static LiteralProblem read_integer(Arena *arena, const char *text, const char *digit, unsigned base,
                                   LiteralNumber *number) {
    number->is_decimal = base == 10;
    for (; digit_value(*digit) < (base == 16 ? 16 : 10); digit++) {
        if (digit_value(*digit) >= base)
            return mistake(arena_printf(arena, "invalid digit '%c' in %s", *digit,
                                        base == 2 ? "a binary number" : "a number whose leading 0 makes it octal"));
        if (__builtin_mul_overflow(number->integer, base, &number->integer) ||
            __builtin_add_overflow(number->integer, digit_value(*digit), &number->integer))
            return mistake(arena_printf(arena, "the number '%s' is too large for any integer type", text));
    }
    const char *suffix = digit;
    number->has_u = take(&suffix, "uU");
    if (take(&suffix, "lL"))
        number->l_count = take(&suffix, suffix[-1] == 'l' ? "l" : "L") ? 2 : 1;
    number->has_u = number->has_u || take(&suffix, "uU");
    if (base == 10 && strcmp(digit, "f") == 0)
        return mistake(arena_printf(arena, "invalid suffix 'f' on an integer; did you mean '%.*s.0f'?",
                                    (int)(digit - text), text));
    return *suffix ? bad_suffix(arena, text, digit) : no_problem;
}

static const char *without_separators(Arena *arena, const char *text) {
    if (!strchr(text, '\''))
        return text;
    Text digits = {.arena = arena};
    for (; *text; text++)
        if (*text != '\'')
            text_add_char(&digits, *text);
    return text_string(&digits);
}

LiteralProblem literal_number(Arena *arena, const char *text, LiteralNumber *number) {
    *number = (LiteralNumber){0};
    if (*text == '_') { // what INFINITY and NAN expand to, since no digits can spell them
        *number = (LiteralNumber){.is_floating = true, .has_f = true};
        number->floating = strcmp(text, "__minicu_nan") == 0 ? NAN : INFINITY;
        return no_problem;
    }
    text = without_separators(arena, text);
    const char *digits = text + 1;
    if (*text == '0' && take(&digits, "xX") && (digit_value(*digits) < 16 || *digits == '.')) {
        const char *after = digits + strspn(digits, "0123456789abcdefABCDEF");
        return take(&after, ".pP") ? read_floating(arena, text, true, number)
                                   : read_integer(arena, text, digits, 16, number);
    }
    if (*text == '0' && take(&digits, "bB") && digit_value(*digits) < 10)
        return read_integer(arena, text, digits, 2, number);
    const char *after = text + strspn(text, "0123456789");
    return take(&after, ".eE") ? read_floating(arena, text, false, number)
                               : read_integer(arena, text, text, *text == '0' ? 8 : 10, number);
}

/* Reads up to `most` digits, and returns how many. The value stops growing once it is too large for any use. */
static size_t read_digits(const char **text, unsigned base, size_t most, uint32_t *value) {
    size_t count = 0;
    for (*value = 0; count < most && digit_value(**text) < base; count++, ++*text)
        *value = *value > 0xffffff ? *value : *value * base + digit_value(**text);
    return count;
}

/* `*text` is just past a backslash. */
static LiteralProblem read_escape(const char **text, Text *out) {
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    uint32_t value;
    if (take(text, "uU")) {
        size_t wanted = (*text)[-1] == 'u' ? 4 : 8;
        if (read_digits(text, 16, wanted, &value) < wanted || value > 0x10ffff)
            return mistake("invalid universal character name");
        char bytes[4];
        text_add_bytes(out, bytes, encoding_write_utf8(bytes, value));
        return no_problem;
    }
    if (take(text, "x")) {
        if (!read_digits(text, 16, SIZE_MAX, &value))
            return mistake("'\\x' needs hexadecimal digits after it");
    } else if (!read_digits(text, 8, 3, &value)) {
        const char *letter = strchr(letters, **text);
        value = (unsigned char)(letter ? meanings[letter - letters] : **text); // any other stands for itself
        ++*text;
    }
    text_add_char(out, (char)value); // nvcc too keeps the low byte of one that is too large
    return no_problem;
}

static LiteralProblem read_quoted(const char *text, Text *out) {
    if (strncmp(text, "u8", 2) == 0)
        text += 2;
    if (strchr("uUL", *text))
        return unsupported("a literal of wide characters is not supported");
    const char *end = text + strlen(text) - 1;
    if (*text == 'R') {
        const char *begin = strchr(text, '(') + 1;
        size_t delimiter = (size_t)(begin - text) - strlen("R\"(");
        text_add_bytes(out, begin, (size_t)(end - begin) - delimiter - 1);
        return no_problem;
    }
    for (text++; text < end;) {
        if (!take(&text, "\\")) {
            text_add_char(out, *text++);
            continue;
        }
        LiteralProblem problem = read_escape(&text, out);
        if (problem.message)
            return problem;
    }
    return no_problem;
}

LiteralProblem literal_string(const char *text, Text *out) {
    return read_quoted(text, out);
}

LiteralProblem literal_character(Arena *arena, const char *text, unsigned char *value) {
    Text bytes = {.arena = arena};
    LiteralProblem problem = read_quoted(text, &bytes);
    *value = (unsigned char)text_string(&bytes)[0];
    if (problem.message || bytes.length == 1)
        return problem;
    if (bytes.length == 0)
        return mistake("a character literal cannot be empty");
    if (bytes.length > sizeof(int32_t))
        return mistake("too many characters in single quotes; a string takes double quotes");
    return unsupported("a character literal of several bytes is not supported; a string takes double quotes");
}

void literal_escape(Text *out, const char *text) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n')
            text_add_char(out, '\\');
        text_add_char(out, (char)(*text == '\n' ? 'n' : *text));
    }
}
