/* Between an image's samples and a buffer's values. */
#include "driver/minicurun/formats/image.h"

#include <math.h>

bool image_allocate(DataReader *reader, Image *image) {
    uint64_t pixels = (uint64_t)image->width * image->height;
    if (pixels > MAX_DATA_SIZE / sizeof(double) / image->channels)
        return false;
    image->samples = arena_alloc_array(reader->arena, pixels * image->channels, sizeof *image->samples);
    return true;
}

/* Channel `channel` of a pixel as it would be with `channels` channels, from 0 to 1. */
static double brightness_of(const Image *image, const uint16_t *pixel, unsigned channels, unsigned channel) {
    bool has_color = image->channels >= 3, has_alpha = image->channels % 2 == 0;
    double full = image->full;
    if (channels % 2 == 0 && channel == channels - 1)
        return has_alpha ? pixel[image->channels - 1] / full : 1;
    if (has_color && channels < 3) // the luma of ITU-R BT.601
        return (299.0 * pixel[0] + 587.0 * pixel[1] + 114.0 * pixel[2]) / (1000 * full);
    return pixel[has_color ? channel : 0] / full;
}

/* A vector such as uchar4 is one pixel, and sets the number of channels. */
static unsigned channels_wanted(const DataReader *reader, const Image *image) {
    size_t leaves = reader->contents.layout->leaf_count;
    if (reader->wants_gray)
        return 1;
    if (leaves > 1 && leaves <= IMAGE_MAX_CHANNELS)
        return (unsigned)leaves;
    return reader->wants_alpha && image->channels == 3 ? 4 : image->channels;
}

/* A plain char counts as a byte. */
static bool set_value(DataReader *reader, const Image *image, uint64_t index, double brightness) {
    MinicuTypeKind kind = contents_leaf(&reader->contents, index)->kind;
    if (scalar_is_float(kind)) {
        contents_set_value(&reader->contents, index, scalar_from_real(kind, brightness));
        return true;
    }
    uint64_t level = (uint64_t)lround(kind == MINICU_TYPE_BOOL ? brightness : brightness * image->full_integer);
    if (level > UINT8_MAX && level > scalar_maximum(kind))
        return data_fail(reader, 0, "its values run up to %u, and %u does not fit %s", image->full_integer,
                         (unsigned)level, scalar_type_name(kind));
    contents_set_value(&reader->contents, index, scalar_from_count(kind, level));
    return true;
}

bool image_deliver(DataReader *reader, const Image *image) {
    unsigned channels = channels_wanted(reader, image);
    Shape shape = {.rank = channels > 1 ? 3 : 2, .sides = {image->height, image->width, channels}};
    if (!data_prepare(reader, shape))
        return false;
    for (uint64_t i = 0, count = shape_count(&shape); i < count; i++) {
        const uint16_t *pixel = image->samples + i / channels * image->channels;
        if (!set_value(reader, image, i, brightness_of(image, pixel, channels, (unsigned)(i % channels))))
            return false;
    }
    return true;
}

unsigned image_channels_of(const Contents *contents) {
    uint64_t elements = contents->shape.rank == 3 ? contents->shape.sides[2] : 1;
    if (elements > IMAGE_MAX_CHANNELS)
        return IMAGE_MAX_CHANNELS + 1;
    return (unsigned)(elements * contents->layout->leaf_count);
}

const char *image_check(const Contents *contents) {
    const Shape *shape = &contents->shape;
    if (shape->rank < 2 || shape->rank > 3)
        return "an image needs a shape of rows x columns [x channels], as in zeros:480x640x3";
    if (image_channels_of(contents) > IMAGE_MAX_CHANNELS)
        return "an image has from 1 to 4 channels";
    if (shape->sides[0] > IMAGE_MAX_SIDE || shape->sides[1] > IMAGE_MAX_SIDE)
        return "an image's side is at most 1000000";
    return NULL;
}

unsigned image_sample_of(Scalar value, unsigned full) {
    if (value.kind == MINICU_TYPE_I8) // a plain char counts as a byte
        return (unsigned)value.bits;
    double level = scalar_to_real(value);
    if (scalar_is_float(value.kind) || value.kind == MINICU_TYPE_BOOL)
        level *= full;
    if (level > full)
        return full;
    return level > 0 ? (unsigned)lround(level) : 0;
}
