/* PNG files, through libpng. A pixel's channels run from 0 to 255 as integers, and from 0 to 1 as floats. */
#include "driver/minicurun/data.h"

#include <inttypes.h>
#include <math.h>
#include <png.h>
#include <string.h>

enum { MAX_CHANNELS = 4, MAX_SIDE = 1000000 };
static const double FULL_16_BITS = 65535;

/* ---- Reading. libpng's simpler interface would apply the file's gamma, where we want the values as stored. ---- */

typedef struct Image {
    DataReader *reader;
    size_t position; // in the file
    uint32_t width, height;
    unsigned channels;
    uint16_t *samples;
} Image;

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    Image *image = png_get_io_ptr(png);
    if (size > image->reader->size - image->position)
        png_error(png, "it is truncated");
    memcpy(bytes, image->reader->bytes + image->position, size);
    image->position += size;
}

static void stop_reading(png_structp png, png_const_charp message) {
    data_fail(png_get_error_ptr(png), 0, "cannot read it as a PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void decode(Image *image, png_structp png, png_infop info) {
    png_set_read_fn(png, image, read_bytes);
    png_read_info(png, info);
    png_set_expand_16(png); // from a palette or any depth
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    image->channels = png_get_channels(png, info);
    size_t row_samples = (size_t)image->width * image->channels;
    if (row_samples * image->height > MAX_DATA_SIZE / sizeof(double))
        png_error(png, "its size is past the limit");
    image->samples = arena_alloc_array(image->reader->arena, row_samples * image->height, sizeof *image->samples);
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t row = 0; row < image->height; row++)
            png_read_row(png, (png_bytep)(image->samples + row * row_samples), NULL);
}

static bool try_to_decode(Image *image, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    decode(image, png, info);
    return true;
}

/* Channel `channel` of a pixel as it would be with `channels` channels, from 0 to 1. */
static double sample_of(const Image *image, const uint16_t *pixel, unsigned channels, unsigned channel) {
    bool has_color = image->channels >= 3, has_alpha = image->channels % 2 == 0;
    if (channels % 2 == 0 && channel == channels - 1)
        return has_alpha ? pixel[image->channels - 1] / FULL_16_BITS : 1;
    if (has_color && channels < 3) // the luma of ITU-R BT.601
        return (299.0 * pixel[0] + 587.0 * pixel[1] + 114.0 * pixel[2]) / (1000 * FULL_16_BITS);
    return pixel[has_color ? channel : 0] / FULL_16_BITS;
}

/* A vector such as uchar4 is one pixel, and sets the number of channels. */
static unsigned channels_wanted(const DataReader *reader, const Image *image) {
    size_t leaves = reader->contents.layout->leaf_count;
    if (reader->wants_gray)
        return 1;
    if (leaves > 1 && leaves <= MAX_CHANNELS)
        return (unsigned)leaves;
    return reader->wants_alpha && image->channels == 3 ? 4 : image->channels;
}

static Scalar sample_as(MinicuTypeKind kind, double sample) {
    if (scalar_is_float(kind))
        return scalar_from_real(kind, sample);
    return scalar_from_count(kind, (uint64_t)lround(kind == MINICU_TYPE_BOOL ? sample : 255 * sample));
}

bool image_read(DataReader *reader) {
    Image image = {.reader = reader};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, stop_reading, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool ok = info ? try_to_decode(&image, png, info) : data_fail(reader, 0, "libpng did not start");
    png_destroy_read_struct(&png, &info, NULL);
    if (!ok)
        return false;

    unsigned channels = channels_wanted(reader, &image);
    if (!data_prepare(reader, (Shape){.rank = channels > 1 ? 3 : 2, .sides = {image.height, image.width, channels}}))
        return false;
    for (uint64_t i = 0; i < (uint64_t)image.width * image.height * channels; i++) {
        double sample =
            sample_of(&image, image.samples + i / channels * image.channels, channels, (unsigned)(i % channels));
        contents_set_value(&reader->contents, i, sample_as(contents_leaf(&reader->contents, i)->kind, sample));
    }
    return true;
}

/* ---- Writing ---- */

static uint64_t channels_of(const Contents *contents) {
    return (contents->shape.rank == 3 ? contents->shape.sides[2] : 1) * contents->layout->leaf_count;
}

const char *image_check(const Contents *contents) {
    const Shape *shape = &contents->shape;
    if (shape->rank < 2 || shape->rank > 3)
        return "an image needs a shape of rows x columns [x channels], as in zeros:480x640x3";
    if (channels_of(contents) > MAX_CHANNELS)
        return "an image has from 1 to 4 channels";
    return shape->sides[0] > MAX_SIDE || shape->sides[1] > MAX_SIDE ? "an image's side is at most 1000000" : NULL;
}

/* Values out of range are clamped, and NaN is black. A plain char counts as a byte. */
static unsigned char byte_of(Scalar value) {
    if (value.kind == MINICU_TYPE_I8)
        return (unsigned char)value.bits;
    double level = scalar_to_real(value) * (scalar_is_float(value.kind) || value.kind == MINICU_TYPE_BOOL ? 255 : 1);
    return level > 255 ? 255 : level > 0 ? (unsigned char)lround(level) : 0;
}

const char *image_write(const Contents *contents, Text *out) {
    static const png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    const char *fault = image_check(contents);
    if (fault)
        return fault;
    uint64_t count = contents_count(contents) * contents->layout->leaf_count;
    if (count > INT32_MAX)
        return "the image is too large for libpng";
    unsigned char *pixels = arena_alloc(out->arena, count);
    for (uint64_t i = 0; i < count; i++)
        pixels[i] = byte_of(contents_value(contents, i));

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)contents->shape.sides[1],
                       .height = (png_uint_32)contents->shape.sides[0],
                       .format = formats[channels_of(contents) - 1]};
    png_alloc_size_t size = 2 * (count + image.height) + 4096; // above what the worst compression gives
    char *file = arena_alloc(out->arena, size);
    if (!png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
        return arena_printf(out->arena, "libpng failed: %s", image.message);
    text_add_bytes(out, file, size);
    return NULL;
}
