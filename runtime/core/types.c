/* The table of the types that have no parts. */

#include "runtime/include/minicu.h"
#include "support/base.h"

#include <string.h>

static const MinicuType scalars[] = {
    [MINICU_TYPE_VOID] = {.kind = MINICU_TYPE_VOID, .spelling = "void", .size = 0},
    [MINICU_TYPE_BOOL] = {.kind = MINICU_TYPE_BOOL, .spelling = "bool", .size = 1},
    [MINICU_TYPE_I8] = {.kind = MINICU_TYPE_I8, .spelling = "i8", .size = 1},
    [MINICU_TYPE_U8] = {.kind = MINICU_TYPE_U8, .spelling = "u8", .size = 1},
    [MINICU_TYPE_I16] = {.kind = MINICU_TYPE_I16, .spelling = "i16", .size = 2},
    [MINICU_TYPE_U16] = {.kind = MINICU_TYPE_U16, .spelling = "u16", .size = 2},
    [MINICU_TYPE_I32] = {.kind = MINICU_TYPE_I32, .spelling = "i32", .size = 4},
    [MINICU_TYPE_U32] = {.kind = MINICU_TYPE_U32, .spelling = "u32", .size = 4},
    [MINICU_TYPE_I64] = {.kind = MINICU_TYPE_I64, .spelling = "i64", .size = 8},
    [MINICU_TYPE_U64] = {.kind = MINICU_TYPE_U64, .spelling = "u64", .size = 8},
    [MINICU_TYPE_F16] = {.kind = MINICU_TYPE_F16, .spelling = "f16", .size = 2},
    [MINICU_TYPE_F32] = {.kind = MINICU_TYPE_F32, .spelling = "f32", .size = 4},
    [MINICU_TYPE_F64] = {.kind = MINICU_TYPE_F64, .spelling = "f64", .size = 8},
    [MINICU_TYPE_TEXTURE] = {.kind = MINICU_TYPE_TEXTURE, .spelling = "texture", .size = 8},
    [MINICU_TYPE_FUNCTION] = {.kind = MINICU_TYPE_FUNCTION, .spelling = "function", .size = 0},
};

const MinicuType *minicu_scalar_type(MinicuTypeKind kind) {
    return kind < COUNT_OF(scalars) && scalars[kind].spelling ? &scalars[kind] : NULL;
}

const MinicuType *minicu_scalar_type_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (scalars[i].spelling && strcmp(scalars[i].spelling, name) == 0)
            return &scalars[i];
    return NULL;
}
