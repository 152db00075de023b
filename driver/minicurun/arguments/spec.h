/* The syntax of a SPEC, the text after `NAME=` in --arg and --expect. What it means depends on the type of NAME, and
 * is left to arguments.c. */
#ifndef MINICU_DRIVER_MINICURUN_ARGUMENTS_SPEC_H
#define MINICU_DRIVER_MINICURUN_ARGUMENTS_SPEC_H

#include "driver/minicurun/arguments/contents.h"

typedef enum SpecKind {
    SPEC_NUMBER,  // 3
    SPEC_BRACES,  // {1,2.5}
    SPEC_LIST,    // 1,2,3 or 5,
    SPEC_RULE,    // zeros:N and its kin
    SPEC_FILE,    // @FILE
    SPEC_NULL,    // null
    SPEC_ADDRESS, // &NAME+K
    SPEC_TEXTURE, // tex,linear:SPEC
} SpecKind;

typedef struct Sampling {
    bool linear, normalized;
    MinicuEdge edge;
} Sampling;

typedef struct Spec Spec;

struct Spec {
    SpecKind kind;
    const MinicuType *type; // the TYPE before it, or NULL
    const char *text;       // a NUMBER's digits, a RULE's N, a FILE's path or an ADDRESS's name

    Spec **items; // of BRACES or a LIST, with any braces within them taken away
    size_t item_count;

    Recipe recipe; // of a RULE
    bool has_seed;
    uint64_t seed;

    bool is_gray;      // of a FILE
    int64_t offset;    // of an ADDRESS, in elements
    Sampling sampling; // of a TEXTURE
    Spec *inner;       // a TEXTURE's buffer, or the V of fill:V:N
};

/* NULL if `text` is malformed, with the reason in `error`. */
Spec *spec_parse(Arena *arena, const char *text, const char **error);

/* Reads "1000" or "480x640". False for anything else, such as a name. */
bool spec_parse_shape(const char *text, Shape *shape);

#endif
