/* PNG files, through libpng. A pixel's channels run from 0 to 255 as integers, and from 0 to 1 as floats. */
#include "driver/minicurun/formats/image.h"

#include <png.h>
#include <string.h>

/* ---- Reading. libpng's simpler interface would apply the file's gamma, where we want the values as stored. ---- */

typedef struct Decoder {
    DataReader *reader;
    size_t position; // in the file
    Image image;
    bool has_16_bits;
} Decoder;

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    Decoder *decoder = png_get_io_ptr(png);
    if (size > decoder->reader->size - decoder->position)
        png_error(png, "it is truncated");
    memcpy(bytes, decoder->reader->bytes + decoder->position, size);
    decoder->position += size;
}

static void stop_reading(png_structp png, png_const_charp message) {
    data_fail(png_get_error_ptr(png), 0, "cannot read it as a PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void decode(Decoder *decoder, png_structp png, png_infop info) {
    Image *image = &decoder->image;
    png_set_read_fn(png, decoder, read_bytes);
    png_read_info(png, info);
    decoder->has_16_bits = png_get_bit_depth(png, info) == 16;
    png_set_expand_16(png); // from a palette or any depth
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    image->channels = png_get_channels(png, info);
    size_t row_samples = (size_t)image->width * image->channels;
    if (!image_allocate(decoder->reader, image))
        png_error(png, "its size is past the limit");
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t row = 0; row < image->height; row++)
            png_read_row(png, (png_bytep)(image->samples + row * row_samples), NULL);
}

static bool try_to_decode(Decoder *decoder, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    decode(decoder, png, info);
    return true;
}

bool image_read_png(DataReader *reader) {
    Decoder decoder = {.reader = reader, .image = {.full = UINT16_MAX, .full_integer = UINT8_MAX}};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, stop_reading, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool ok = info ? try_to_decode(&decoder, png, info) : data_fail(reader, 0, "libpng did not start");
    png_destroy_read_struct(&png, &info, NULL);
    if (ok && decoder.has_16_bits && !scalar_is_float(reader->contents.layout->leaves[0].kind))
        data_doubt(reader, 0,
                   "its 16 bits are cut to 8, as a PNG's integers run from 0 to 255; floats keep them all, "
                   "and so does a .pgm, a .ppm or a .npy");
    return ok && image_deliver(reader, &decoder.image);
}

/* ---- Writing ---- */

const char *image_write_png(const DataPiece *piece, Text *out) {
    const Contents *contents = &piece->contents;
    static const png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    uint64_t count = contents_count(contents) * contents->layout->leaf_count;
    if (count > INT32_MAX)
        return "the image is too large for libpng";
    unsigned char *pixels = arena_alloc(out->arena, count);
    for (uint64_t i = 0; i < count; i++)
        pixels[i] = (unsigned char)image_sample_of(contents_value(contents, i), UINT8_MAX);

    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)contents->shape.sides[1],
                       .height = (png_uint_32)contents->shape.sides[0],
                       .format = formats[image_channels_of(contents) - 1]};
    png_alloc_size_t size = 2 * (count + image.height) + 4096; // above what the worst compression gives
    char *file = arena_alloc(out->arena, size);
    if (!png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
        return arena_printf(out->arena, "libpng failed: %s", image.message);
    text_add_bytes(out, file, size);
    return NULL;
}
