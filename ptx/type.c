/* The names and sizes of PTX's types and state spaces. */
#include "ptx/reader.h"

#include <string.h>

typedef struct {
    const char *name;
    unsigned size;
} TypeRow;

static TypeRow row_of(PtxType type) {
    switch (type) {
    case PTX_PRED: return (TypeRow){"pred", 1};
    case PTX_B8: return (TypeRow){"b8", 1};
    case PTX_B16: return (TypeRow){"b16", 2};
    case PTX_B32: return (TypeRow){"b32", 4};
    case PTX_B64: return (TypeRow){"b64", 8};
    case PTX_U8: return (TypeRow){"u8", 1};
    case PTX_U16: return (TypeRow){"u16", 2};
    case PTX_U32: return (TypeRow){"u32", 4};
    case PTX_U64: return (TypeRow){"u64", 8};
    case PTX_S8: return (TypeRow){"s8", 1};
    case PTX_S16: return (TypeRow){"s16", 2};
    case PTX_S32: return (TypeRow){"s32", 4};
    case PTX_S64: return (TypeRow){"s64", 8};
    case PTX_F16: return (TypeRow){"f16", 2};
    case PTX_F16X2: return (TypeRow){"f16x2", 4};
    case PTX_F32: return (TypeRow){"f32", 4};
    case PTX_F64: return (TypeRow){"f64", 8};
    case PTX_BF16: return (TypeRow){"bf16", 2};
    case PTX_BF16X2: return (TypeRow){"bf16x2", 4};
    case PTX_TF32: return (TypeRow){"tf32", 4};
    case PTX_U16X2: return (TypeRow){"u16x2", 4};
    case PTX_S16X2: return (TypeRow){"s16x2", 4};
    case PTX_B128: return (TypeRow){"b128", 16};
    case PTX_TYPE_NONE:
    case PTX_TYPE_COUNT: return (TypeRow){"", 0};
    }
    UNREACHABLE();
}

unsigned ptx_type_size(PtxType type) {
    return row_of(type).size;
}

const char *ptx_type_name(PtxType type) {
    return row_of(type).name;
}

PtxType ptx_type_named(const char *name, size_t length) {
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (strlen(row_of(type).name) == length && memcmp(row_of(type).name, name, length) == 0)
            return type;
    return PTX_TYPE_NONE;
}

bool ptx_type_is_bits(PtxType type) {
    return (type >= PTX_B8 && type <= PTX_B64) || type == PTX_B128;
}

bool ptx_type_is_integer(PtxType type) {
    return type >= PTX_U8 && type <= PTX_S64;
}

bool ptx_type_is_signed(PtxType type) {
    return type >= PTX_S8 && type <= PTX_S64;
}

bool ptx_type_is_float(PtxType type) {
    return type >= PTX_F16 && type <= PTX_TF32;
}

const char *ptx_space_name(PtxSpace space) {
    switch (space) {
    case PTX_SPACE_GENERIC: return "generic";
    case PTX_SPACE_GLOBAL: return "global";
    case PTX_SPACE_SHARED: return "shared";
    case PTX_SPACE_CONST: return "const";
    case PTX_SPACE_LOCAL: return "local";
    case PTX_SPACE_PARAM: return "param";
    case PTX_SPACE_REG: return "reg";
    }
    UNREACHABLE();
}
