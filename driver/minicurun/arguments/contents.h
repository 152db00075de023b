/* What a buffer holds: the layout of an element, how many there are, and a recipe for their values. A buffer that
 * follows a rule is made a piece at a time, so the host never holds a second copy of it. */
#ifndef MINICU_DRIVER_MINICURUN_ARGUMENTS_CONTENTS_H
#define MINICU_DRIVER_MINICURUN_ARGUMENTS_CONTENTS_H

#include "driver/minicurun/arguments/scalar.h"
#include "support/text.h"

enum { MAX_RANK = 8, MAX_LEAVES = 1 << 16 };

/* One of the numbers in an element. */
typedef struct Leaf {
    MinicuTypeKind kind;
    uint64_t offset;
    const MinicuType *type;
    const char *path;               // from the element to it: "", ".x" or ".m[2]"
    uint32_t bit_offset, bit_width; // the width is 0 unless it is a bit-field
} Leaf;

/* An element as a flat list of numbers. A union counts as its first member, as in an initializer. */
typedef struct Layout {
    const MinicuType *type;
    uint64_t size;
    const Leaf *leaves;
    size_t leaf_count; // at least 1
    // These have no position among the leaves, so only a file with named columns reaches them.
    const Leaf *bit_fields;
    size_t bit_field_count;
    bool has_larger_union; // than its first member, so that the leaves do not cover it
} Layout;

/* A type with no numbers in it, or more than MAX_LEAVES, is taken as bytes: its layout is then that of one u8. */
const Layout *layout_of(Arena *arena, const MinicuType *type);

/* Whether all its numbers are of one type, with no padding. */
bool layout_is_uniform(const Layout *layout);

/* Read and write a leaf or a bit-field of an element. Storing gives NULL, or why the value does not fit. */
Scalar leaf_load(const Leaf *leaf, const unsigned char *element);
const char *leaf_store(const Leaf *leaf, unsigned char *element, Scalar value);

typedef struct Shape {
    size_t rank; // at least 1
    uint64_t sides[MAX_RANK];
} Shape;

Shape shape_of_line(uint64_t length);

/* The product of the sides, or UINT64_MAX if that is too large. */
uint64_t shape_count(const Shape *shape);

/* "480x640". */
const char *shape_spell(Arena *arena, const Shape *shape);

typedef enum Recipe { RECIPE_BYTES, RECIPE_ZEROS, RECIPE_IOTA, RECIPE_FILL, RECIPE_RANDOM, RECIPE_UNINIT } Recipe;

typedef struct Contents {
    const Layout *layout;
    Shape shape; // in elements
    Recipe recipe;
    unsigned char *bytes; // every element for BYTES, and one for FILL
    uint64_t seed;
} Contents;

uint64_t contents_count(const Contents *contents);

/* In bytes, or UINT64_MAX if that is too large. */
uint64_t contents_size(const Contents *contents);

/* Writes `count` elements, from element `first` on. */
void contents_produce(const Contents *contents, uint64_t first, uint64_t count, unsigned char *out);

/* Number `index` of contents whose recipe is BYTES, counting through the leaves of each element. */
const Leaf *contents_leaf(const Contents *contents, uint64_t index);
Scalar contents_value(const Contents *contents, uint64_t index);
void contents_set_value(Contents *contents, uint64_t index, Scalar value);

/* Adds one element as a SPEC would have it: "3" or "{1, 2.5}". */
void layout_spell_element(Text *out, const Layout *layout, const unsigned char *element);

#endif
