/* The names and sizes of PTX's types and state spaces. */
#include "runtime/ptx/reader.h"

#include <string.h>

static const struct {
    char name[8];
    unsigned size;
} types[PTX_TYPE_COUNT] = {
    [PTX_PRED] = {"pred", 1},   [PTX_B8] = {"b8", 1},       [PTX_B16] = {"b16", 2},       [PTX_B32] = {"b32", 4},
    [PTX_B64] = {"b64", 8},     [PTX_U8] = {"u8", 1},       [PTX_U16] = {"u16", 2},       [PTX_U32] = {"u32", 4},
    [PTX_U64] = {"u64", 8},     [PTX_S8] = {"s8", 1},       [PTX_S16] = {"s16", 2},       [PTX_S32] = {"s32", 4},
    [PTX_S64] = {"s64", 8},     [PTX_F16] = {"f16", 2},     [PTX_F16X2] = {"f16x2", 4},   [PTX_F32] = {"f32", 4},
    [PTX_F64] = {"f64", 8},     [PTX_BF16] = {"bf16", 2},   [PTX_BF16X2] = {"bf16x2", 4}, [PTX_TF32] = {"tf32", 4},
    [PTX_U16X2] = {"u16x2", 4}, [PTX_S16X2] = {"s16x2", 4}, [PTX_B128] = {"b128", 16},
};

unsigned ptx_type_size(PtxType type) {
    return types[type].size;
}

const char *ptx_type_name(PtxType type) {
    return types[type].name;
}

PtxType ptx_type_named(const char *name, size_t length) {
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (strlen(types[type].name) == length && memcmp(types[type].name, name, length) == 0)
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
