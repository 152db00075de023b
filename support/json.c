/* Quoting text as a JSON string. */
#include "support/json.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Reads one character of UTF-8, and moves `cursor` past it. */
static uint32_t next_character(const unsigned char **cursor) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000}; // by the number of continuation bytes
    const unsigned char *bytes = (*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return REPLACEMENT_CHARACTER;

    unsigned continuations = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    uint32_t character = bytes[0] & (0x3Fu >> continuations);
    for (unsigned i = 1; i <= continuations; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    if (character < smallest[continuations] || character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF))
        return REPLACEMENT_CHARACTER;
    *cursor += continuations;
    return character;
}

void json_add_string(Text *out, const char *string) {
    text_add_char(out, '"');
    for (const unsigned char *cursor = (const unsigned char *)string; *cursor;) {
        uint32_t character = next_character(&cursor);
        if (character == '"' || character == '\\')
            text_printf(out, "\\%c", (char)character);
        else if (character >= ' ' && character <= '~')
            text_add_char(out, (char)character);
        else if (character <= 0xFFFF)
            text_printf(out, "\\u%04x", character);
        else // a surrogate pair
            text_printf(out, "\\u%04x\\u%04x", 0xD800 + ((character - 0x10000) >> 10), 0xDC00 + (character & 0x3FF));
    }
    text_add_char(out, '"');
}
