/* Netpbm's .pgm and .ppm files. A header gives the kind, the width, the height and the sample of full brightness:
 *
 *     P5 640 480 255
 *
 * After one more blank come the samples: in decimal for P2 (gray) and P3 (colour), and as bytes for P5 and P6. */
#include "driver/minicurun/formats/image.h"
#include "support/encoding.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct Cursor {
    DataReader *reader;
    const unsigned char *next, *end;
} Cursor;

static size_t bytes_left(const Cursor *cursor) {
    return (size_t)(cursor->end - cursor->next);
}

static void skip_blanks_and_comments(Cursor *cursor) {
    for (bool is_comment = false; cursor->next < cursor->end; cursor->next++) {
        unsigned char byte = *cursor->next;
        is_comment = byte == '#' || (is_comment && byte != '\n' && byte != '\r');
        if (!is_comment && !isspace(byte))
            return;
    }
}

/* False unless a number up to `largest` is next. */
static bool take_number(Cursor *cursor, uint32_t largest, uint32_t *number) {
    skip_blanks_and_comments(cursor);
    const unsigned char *start = cursor->next;
    for (*number = 0; cursor->next < cursor->end && isdigit(*cursor->next) && *number <= largest; cursor->next++)
        *number = *number * 10 + (uint32_t)(*cursor->next - '0');
    bool is_whole = cursor->next == cursor->end || isspace(*cursor->next) || *cursor->next == '#';
    return cursor->next > start && is_whole && *number <= largest;
}

static bool take_header(Cursor *cursor, Image *image) {
    uint32_t full;
    if (!take_number(cursor, IMAGE_MAX_SIDE, &image->width) || !take_number(cursor, IMAGE_MAX_SIDE, &image->height))
        return data_fail(cursor->reader, 0, "its header needs a width and a height, each up to %d", IMAGE_MAX_SIDE);
    if (!take_number(cursor, UINT16_MAX, &full) || full == 0)
        return data_fail(cursor->reader, 0, "its header needs a largest value, from 1 to %d", UINT16_MAX);
    image->full = image->full_integer = full;
    return true;
}

static bool take_decimal_samples(Cursor *cursor, Image *image, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        skip_blanks_and_comments(cursor);
        if (bytes_left(cursor) == 0)
            return data_fail(cursor->reader, 0, "it is truncated: it has %" PRIu64 " of its %" PRIu64 " values", i,
                             count);
        uint32_t sample;
        if (!take_number(cursor, image->full, &sample))
            return data_fail(cursor->reader, 0, "value %" PRIu64 " is no whole number from 0 to %u", i, image->full);
        image->samples[i] = (uint16_t)sample;
    }
    return true;
}

static bool take_binary_samples(Cursor *cursor, Image *image, uint64_t count) {
    size_t sample_size = image->full > UINT8_MAX ? 2 : 1;
    // Windows may end the header with two bytes. Only the file's length tells that from a first sample of 10.
    if (bytes_left(cursor) == count * sample_size + 2 && memcmp(cursor->next, "\r\n", 2) == 0)
        cursor->next++;
    if (bytes_left(cursor) <= count * sample_size)
        return data_fail(cursor->reader, 0, "it is truncated: its pixels need %" PRIu64 " bytes", count * sample_size);
    if (!isspace(*cursor->next++))
        return data_fail(cursor->reader, 0, "its header must end in one blank");
    for (uint64_t i = 0; i < count; i++, cursor->next += sample_size) {
        image->samples[i] = (uint16_t)(sample_size == 2 ? cursor->next[0] << 8 | cursor->next[1] : cursor->next[0]);
        if (image->samples[i] > image->full)
            return data_fail(cursor->reader, 0, "value %" PRIu64 " is past the header's largest, %u", i, image->full);
    }
    return true;
}

/* A file in decimal is text, which an editor or a shell may have saved in any of its ways. */
static Cursor open_cursor(DataReader *reader) {
    const char *bytes = reader->bytes;
    size_t size = reader->size;
    bool is_binary = size >= 2 && bytes[0] == 'P' && (bytes[1] == '5' || bytes[1] == '6');
    if (!is_binary)
        bytes = encoding_normalize(reader->arena, bytes, &size);
    return (Cursor){reader, (const unsigned char *)bytes, (const unsigned char *)bytes + size};
}

bool netpbm_read(DataReader *reader) {
    Cursor cursor = open_cursor(reader);
    bool is_binary = cursor.next == (const unsigned char *)reader->bytes;
    skip_blanks_and_comments(&cursor);
    int kind = bytes_left(&cursor) >= 2 && cursor.next[0] == 'P' ? cursor.next[1] - '0' : 0;
    if (!is_binary && kind != 2 && kind != 3)
        return data_fail(reader, 0, "it is no .pgm or .ppm file, as it does not start with P2, P3, P5 or P6");
    cursor.next += 2;
    Image image = {.channels = kind == 3 || kind == 6 ? 3 : 1};
    if (!take_header(&cursor, &image))
        return false;
    uint64_t count = (uint64_t)image.width * image.height * image.channels;
    if (count > bytes_left(&cursor))
        return data_fail(reader, 0, "it is truncated: its header gives %" PRIu64 " values", count);
    if (!image_allocate(reader, &image))
        return data_fail(reader, 0, "its size is past the limit");
    if (!(is_binary ? take_binary_samples : take_decimal_samples)(&cursor, &image, count))
        return false;

    skip_blanks_and_comments(&cursor);
    bool has_next_image = bytes_left(&cursor) >= 2 && cursor.next[0] == 'P' && isdigit(cursor.next[1]);
    if (has_next_image)
        data_doubt(reader, 0, "only the first of its images is read");
    else if (bytes_left(&cursor) > 0)
        return data_fail(reader, 0, "it is too long: more follows the %" PRIu64 " values that its header gives", count);
    if (image.full != UINT8_MAX && !scalar_is_float(reader->contents.layout->leaves[0].kind))
        data_note(reader, 0, "its values are read as they are, from 0 to %u", image.full);
    return image_deliver(reader, &image);
}

/* ---- Writing ---- */

const char *netpbm_check_gray(const Contents *contents) {
    const char *fault = image_check(contents);
    if (!fault && image_channels_of(contents) > 2)
        return "a .pgm has no colour; save it as .ppm or .png";
    return fault;
}

/* Only unsigned shorts get 16 bits, and only if they need them. Other values are clamped, as in a PNG. */
static unsigned full_sample_of(const Contents *contents) {
    for (uint64_t i = 0, count = contents_count(contents) * contents->layout->leaf_count; i < count; i++) {
        Scalar value = contents_value(contents, i);
        if (value.kind != MINICU_TYPE_U16)
            break;
        if (value.bits > UINT8_MAX)
            return UINT16_MAX;
    }
    return UINT8_MAX;
}

/* Neither format has alpha. Gray fills all three channels of a .ppm. */
static void write_image(const Contents *contents, unsigned channels, Text *out) {
    uint64_t height = contents->shape.sides[0], width = contents->shape.sides[1];
    unsigned held = image_channels_of(contents), full = full_sample_of(contents);
    text_printf(out, "P%d\n%" PRIu64 " %" PRIu64 "\n%u\n", channels == 1 ? 5 : 6, width, height, full);
    for (uint64_t pixel = 0; pixel < width * height; pixel++) {
        for (unsigned channel = 0; channel < channels; channel++) {
            uint64_t index = pixel * held + (held >= 3 ? channel : 0);
            unsigned sample = image_sample_of(contents_value(contents, index), full);
            if (full > UINT8_MAX)
                text_add_char(out, (char)(sample >> 8));
            text_add_char(out, (char)sample);
        }
    }
}

const char *netpbm_write_gray(const DataPiece *piece, Text *out) {
    write_image(&piece->contents, 1, out);
    return NULL;
}

const char *netpbm_write_color(const DataPiece *piece, Text *out) {
    write_image(&piece->contents, 3, out);
    return NULL;
}
