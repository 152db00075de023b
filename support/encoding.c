/* Recognising and converting text encodings. */
#include "support/encoding.h"

#include <iconv.h>
#include <string.h>

typedef enum ByteOrder { NOT_UTF16, UTF16_LITTLE, UTF16_BIG } ByteOrder;

enum { REPLACEMENT_CHARACTER = 0xfffd, UTF16_SAMPLE = 512 };

static bool is_surrogate(uint32_t code_point) {
    return code_point >= 0xd800 && code_point <= 0xdfff;
}

size_t encoding_read_utf8(const char *text, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t value = bytes[0] & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fu);
    }
    if (value < smallest[size] || value > 0x10ffff || is_surrogate(value))
        return 0;
    *code_point = value;
    return size;
}

size_t encoding_write_utf8(char *out, uint32_t code_point) {
    static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3f));
    out[0] = (char)(lead[size] | code_point);
    return size;
}

/* With no byte order mark, UTF-16 shows by the zero half of each ASCII character. */
static ByteOrder detect_utf16(const unsigned char *bytes, size_t size) {
    if (size < 2)
        return NOT_UTF16;
    if (bytes[0] == 0xff && bytes[1] == 0xfe)
        return UTF16_LITTLE;
    if (bytes[0] == 0xfe && bytes[1] == 0xff)
        return UTF16_BIG;
    size_t units = 0, little = 0, big = 0;
    for (size_t i = 0; i + 1 < size && units < UTF16_SAMPLE; i += 2, units++) {
        little += bytes[i] && !bytes[i + 1];
        big += !bytes[i] && bytes[i + 1];
    }
    return size % 2 ? NOT_UTF16 : 2 * little > units ? UTF16_LITTLE : 2 * big > units ? UTF16_BIG : NOT_UTF16;
}

/* Half of a surrogate pair becomes U+FFFD, and a last odd byte is dropped, as an editor would show them. Where the C
 * library has no converter, the bytes stay as they are, and the caller finds that they are no text. */
static char *convert_utf16(Arena *arena, const char *bytes, size_t *size, ByteOrder order) {
    iconv_t converter = iconv_open("UTF-8", order == UTF16_LITTLE ? "UTF-16LE" : "UTF-16BE");
    if ((intptr_t)converter == -1)
        return arena_strndup(arena, bytes, *size);
    char *in = (char *)bytes;
    size_t in_left = *size / 2 * 2;
    size_t out_left = *size / 2 * 3; // no unit of two bytes needs more than three
    char *text = arena_alloc(arena, out_left + 1);
    char *out = text;
    while (iconv(converter, &in, &in_left, &out, &out_left) == (size_t)-1) {
        size_t written = encoding_write_utf8(out, REPLACEMENT_CHARACTER);
        out += written;
        out_left -= written;
        in += 2;
        in_left -= 2;
    }
    iconv_close(converter);
    *size = (size_t)(out - text);
    return text;
}

static size_t unify_line_ends(char *text, size_t size) {
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\r' && text[i + 1] == '\n')
            continue;
        text[length++] = (char)(text[i] == '\r' ? '\n' : text[i]);
    }
    text[length] = '\0';
    return length;
}

char *encoding_normalize(Arena *arena, const char *bytes, size_t *size) {
    ByteOrder order = detect_utf16((const unsigned char *)bytes, *size);
    char *text = order == NOT_UTF16 ? arena_strndup(arena, bytes, *size) : convert_utf16(arena, bytes, size, order);
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        *size -= 3;
    }
    if (memchr(text, '\r', *size))
        *size = unify_line_ends(text, *size);
    if (*size && text[*size - 1] == '\x1a') // the end-of-file mark of DOS editors
        text[--*size] = '\0';
    return text;
}

static bool is_utf8(const char *text, size_t size) {
    uint32_t code_point;
    for (size_t i = 0, step; i < size; i += step) {
        step = (unsigned char)text[i] < 0x80 ? 1 : encoding_read_utf8(text + i, &code_point);
        if (!step)
            return false;
    }
    return true;
}

static bool is_gbk_pair(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] >= 0x81 && bytes[0] <= 0xfe && bytes[1] >= 0x40 && bytes[1] != 0x7f && bytes[1] != 0xff;
}

/* An accented letter of Latin-1 and the letter after it also form a GBK pair, but in Chinese text most pairs have
 * two high bytes. */
Encoding encoding_guess(const char *text, size_t size) {
    if (is_utf8(text, size))
        return ENCODING_UTF8;
    size_t high_pairs = 0, others = 0;
    for (size_t i = 0; i < size; i += encoding_char_size(ENCODING_GBK, text + i)) {
        if (is_gbk_pair(text + i) && (unsigned char)text[i + 1] >= 0x80)
            high_pairs++;
        else if ((unsigned char)text[i] >= 0x80)
            others++;
    }
    return high_pairs >= others ? ENCODING_GBK : ENCODING_LATIN1;
}

size_t encoding_char_size(Encoding encoding, const char *text) {
    uint32_t code_point;
    switch (encoding) {
    case ENCODING_UTF8: {
        size_t size = encoding_read_utf8(text, &code_point);
        return size ? size : 1;
    }
    case ENCODING_GBK: return is_gbk_pair(text) ? 2 : 1;
    case ENCODING_LATIN1: return 1;
    }
    UNREACHABLE();
}

size_t encoding_count_chars(Encoding encoding, const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i += encoding_char_size(encoding, text + i))
        count++;
    return count;
}
