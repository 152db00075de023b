/* Images, in any of their formats. A pixel has 1 to 4 channels: gray or red, green and blue, and perhaps alpha. */
#ifndef MINICU_DRIVER_MINICURUN_FORMATS_IMAGE_H
#define MINICU_DRIVER_MINICURUN_FORMATS_IMAGE_H

#include "driver/minicurun/formats/data.h"

enum { IMAGE_MAX_CHANNELS = 4, IMAGE_MAX_SIDE = 1000000 };

/* A file's pixels, row by row. */
typedef struct Image {
    uint32_t width, height;
    unsigned channels;
    uint16_t *samples;
    unsigned full;         // the sample that stands for full brightness, which is 1 as a float
    unsigned full_integer; // what that is as an integer
} Image;

/* Gives the image its samples, all 0. False if they are past the limit. */
bool image_allocate(DataReader *reader, Image *image);

/* Makes the reader's contents of the image. */
bool image_deliver(DataReader *reader, const Image *image);

/* Gives NULL, or why contents of this layout and shape are no image. */
const char *image_check(const Contents *contents);
unsigned image_channels_of(const Contents *contents);

/* A value as a sample from 0 to `full`. Values out of range are clamped, and NaN is black. */
unsigned image_sample_of(Scalar value, unsigned full);

bool image_read_png(DataReader *reader);
const char *image_write_png(const DataPiece *piece, Text *out);

/* .pgm and .ppm */
bool netpbm_read(DataReader *reader);
const char *netpbm_write_gray(const DataPiece *piece, Text *out);
const char *netpbm_write_color(const DataPiece *piece, Text *out);
const char *netpbm_check_gray(const Contents *contents);

#endif
