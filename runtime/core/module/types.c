/* The table of the types that have no parts. */

#include "runtime/include/minicu.h"
#include "support/base.h"

#include <string.h>

enum { MAX_TYPE_KINDS = 32 };

static const MinicuType void_type = {.kind = MINICU_TYPE_VOID, .spelling = "void", .size = 0};
static const MinicuType bool_type = {.kind = MINICU_TYPE_BOOL, .spelling = "bool", .size = 1};
static const MinicuType i8_type = {.kind = MINICU_TYPE_I8, .spelling = "i8", .size = 1};
static const MinicuType u8_type = {.kind = MINICU_TYPE_U8, .spelling = "u8", .size = 1};
static const MinicuType i16_type = {.kind = MINICU_TYPE_I16, .spelling = "i16", .size = 2};
static const MinicuType u16_type = {.kind = MINICU_TYPE_U16, .spelling = "u16", .size = 2};
static const MinicuType i32_type = {.kind = MINICU_TYPE_I32, .spelling = "i32", .size = 4};
static const MinicuType u32_type = {.kind = MINICU_TYPE_U32, .spelling = "u32", .size = 4};
static const MinicuType i64_type = {.kind = MINICU_TYPE_I64, .spelling = "i64", .size = 8};
static const MinicuType u64_type = {.kind = MINICU_TYPE_U64, .spelling = "u64", .size = 8};
static const MinicuType f16_type = {.kind = MINICU_TYPE_F16, .spelling = "f16", .size = 2};
static const MinicuType bf16_type = {.kind = MINICU_TYPE_BF16, .spelling = "bf16", .size = 2};
static const MinicuType f32_type = {.kind = MINICU_TYPE_F32, .spelling = "f32", .size = 4};
static const MinicuType f64_type = {.kind = MINICU_TYPE_F64, .spelling = "f64", .size = 8};
static const MinicuType texture_type = {.kind = MINICU_TYPE_TEXTURE, .spelling = "texture", .size = 8};
static const MinicuType function_type = {.kind = MINICU_TYPE_FUNCTION, .spelling = "function", .size = 0};

const MinicuType *minicu_scalar_type(MinicuTypeKind kind) {
    switch (kind) {
    case MINICU_TYPE_VOID: return &void_type;
    case MINICU_TYPE_BOOL: return &bool_type;
    case MINICU_TYPE_I8: return &i8_type;
    case MINICU_TYPE_U8: return &u8_type;
    case MINICU_TYPE_I16: return &i16_type;
    case MINICU_TYPE_U16: return &u16_type;
    case MINICU_TYPE_I32: return &i32_type;
    case MINICU_TYPE_U32: return &u32_type;
    case MINICU_TYPE_I64: return &i64_type;
    case MINICU_TYPE_U64: return &u64_type;
    case MINICU_TYPE_F16: return &f16_type;
    case MINICU_TYPE_BF16: return &bf16_type;
    case MINICU_TYPE_F32: return &f32_type;
    case MINICU_TYPE_F64: return &f64_type;
    case MINICU_TYPE_TEXTURE: return &texture_type;
    case MINICU_TYPE_FUNCTION: return &function_type;
    case MINICU_TYPE_POINTER:
    case MINICU_TYPE_ARRAY:
    case MINICU_TYPE_STRUCT: break;
    }
    return NULL;
}

const MinicuType *minicu_scalar_type_named(const char *name) {
    for (int kind = 0; kind < MAX_TYPE_KINDS; kind++) {
        const MinicuType *type = minicu_scalar_type((MinicuTypeKind)kind);
        if (type && strcmp(type->spelling, name) == 0)
            return type;
    }
    return NULL;
}
