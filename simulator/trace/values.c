/* Values as text, and the value that an access reads or leaves. */
#include "simulator/trace/history.h"
#include "support/half.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reads_back_as(const char *text, MinicuTypeKind kind, double value) {
    if (kind == MINICU_TYPE_F16)
        return half_from_float(strtof(text, NULL)) == half_from_float((float)value);
    if (kind == MINICU_TYPE_BF16)
        return bfloat_from_float(strtof(text, NULL)) == bfloat_from_float((float)value);
    if (kind == MINICU_TYPE_F32)
        return strtof(text, NULL) == value;
    return strtod(text, NULL) == value;
}

static void spell_real(Text *out, MinicuTypeKind kind, double value) {
    enum { FEWEST_DIGITS = 6, MOST_DIGITS = 17 }; // with fewer, 100 would be 1e+02
    char text[32];
    for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (reads_back_as(text, kind, value))
            break;
    }
    text_add(out, value != value ? "nan" : text);
}

void value_spell(Text *out, MinicuTypeKind kind, uint64_t bits) {
    switch (kind) {
    case MINICU_TYPE_BOOL: text_add(out, (uint8_t)bits ? "true" : "false"); break;
    case MINICU_TYPE_I8: text_printf(out, "%d", (int8_t)bits); break;
    case MINICU_TYPE_U8: text_printf(out, "%u", (uint8_t)bits); break;
    case MINICU_TYPE_I16: text_printf(out, "%d", (int16_t)bits); break;
    case MINICU_TYPE_U16: text_printf(out, "%u", (uint16_t)bits); break;
    case MINICU_TYPE_I32: text_printf(out, "%" PRId32, (int32_t)bits); break;
    case MINICU_TYPE_U32: text_printf(out, "%" PRIu32, (uint32_t)bits); break;
    case MINICU_TYPE_I64: text_printf(out, "%" PRId64, (int64_t)bits); break;
    case MINICU_TYPE_U64: text_printf(out, "%" PRIu64, bits); break;
    case MINICU_TYPE_F16: spell_real(out, kind, half_to_float((uint16_t)bits)); break;
    case MINICU_TYPE_BF16: spell_real(out, kind, bfloat_to_float((uint16_t)bits)); break;
    case MINICU_TYPE_F32: spell_real(out, kind, f32_of_bits((uint32_t)bits)); break;
    case MINICU_TYPE_F64: spell_real(out, kind, f64_of_bits(bits)); break;
    case MINICU_TYPE_VOID:
    case MINICU_TYPE_POINTER:
    case MINICU_TYPE_ARRAY:
    case MINICU_TYPE_STRUCT:
    case MINICU_TYPE_TEXTURE:
    case MINICU_TYPE_FUNCTION: text_printf(out, "0x%" PRIx64, bits); break;
    }
}

/* Whether bits are more likely a float than an integer: no small integer has an exponent in the usual range. */
static bool looks_real(double value) {
    return fabs(value) >= 1e-30 && fabs(value) <= 1e30;
}

void value_spell_ptx(Text *out, PtxType type, uint64_t bits) {
    const char *name = ptx_type_name(type);
    if (type == PTX_PRED) {
        value_spell(out, MINICU_TYPE_BOOL, bits != 0);
        return;
    }
    char ours[8]; // "s32" is our "i32", and so is "b32"
    bool is_integer = (name[0] == 's' || name[0] == 'b') && name[1] != 'f';
    snprintf(ours, sizeof ours, "%c%s", is_integer ? 'i' : name[0], name[0] ? name + 1 : "");
    const MinicuType *scalar = minicu_scalar_type_named(ours);
    value_spell(out, scalar ? scalar->kind : MINICU_TYPE_VOID, bits);

    bool may_be_float = type == PTX_B32 && looks_real(f32_of_bits((uint32_t)bits));
    bool may_be_double = type == PTX_B64 && looks_real(f64_of_bits(bits));
    if (may_be_float || may_be_double) {
        text_add(out, " (as a float, ");
        value_spell(out, may_be_float ? MINICU_TYPE_F32 : MINICU_TYPE_F64, bits);
        text_add(out, ")");
    }
}

void value_after_access(const CpuAccess *access, const PtxInstruction *instruction, CpuLanes lanes, unsigned lane,
                        unsigned char bytes[LARGEST_ACCESS]) {
    if (access->kind == CPU_STORE) {
        memcpy(bytes, access->data + (size_t)lane * access->size, access->size);
        return;
    }
    memcpy(bytes, access->old + cpu_access_offset(access, lane), access->size);
    if (access->kind != CPU_ATOMIC)
        return;
    uint64_t value = 0;
    memcpy(&value, bytes, access->size);
    CPU_EACH_OF(other, lanes) {
        if (other <= lane && access->delta[other] == access->delta[lane])
            value = cpu_atomic_result(access, instruction, other, value);
    }
    memcpy(bytes, &value, access->size);
}
