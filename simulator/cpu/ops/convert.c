/* Fast handlers for the conversions that C's casts and rounding functions become. */
#include "simulator/cpu/ops/fast.h"

#include <math.h>

/* A float outside an integer's range saturates, where the host's conversion would be undefined. NaN gives 0, but
 * from a double it gives the integer with only its top bit set. */
static inline int32_t s32_of_f32(float a) {
    int32_t inside = (int32_t)(fabsf(a) < 0x1p31f ? a : 0);
    return a >= 0x1p31f ? INT32_MAX : a <= -0x1p31f ? INT32_MIN : inside;
}

static inline uint32_t u32_of_f32(float a) {
    float inside = a > 0 && a < 0x1p32f ? a : 0;
    bool is_high = inside >= 0x1p31f;
    uint32_t value = (uint32_t)(int32_t)(is_high ? inside - 0x1p31f : inside) | (is_high ? 1u << 31 : 0);
    return a >= 0x1p32f ? UINT32_MAX : value;
}

static inline int32_t s32_of_f64(double a) {
    double above = a > INT32_MIN ? a : INT32_MIN;
    return (int32_t)(above < INT32_MAX ? above : INT32_MAX);
}

static inline uint32_t u32_of_f64(double a) {
    double above = a > 0 ? a : 0;
    uint32_t value = (uint32_t)(above < UINT32_MAX ? above : UINT32_MAX);
    return a == a ? value : 1u << 31;
}

static inline int64_t s64_of_f64(double a) {
    return a >= 0x1p63 ? INT64_MAX : a > -0x1p63 ? (int64_t)a : INT64_MIN;
}

/* NaN and -0 become +0. */
static inline float clamp(float a, float limit) {
    float above = a > 0 ? a : 0;
    return above < limit ? above : limit;
}

// clang-format off
UNARY(copy_32, LaneU32, a)
UNARY(copy_64, LaneU64, a)
UNARY(extend_u8, LaneU32, (uint8_t)a)
UNARY(extend_u16, LaneU32, (uint16_t)a)
UNARY(extend_s8, LaneU32, (int32_t)(a << 24) >> 24)
UNARY(extend_s16, LaneU32, (int32_t)(a << 16) >> 16)
UNARY(u16_of_s8, LaneU32, (int32_t)(a << 24) >> 24 & 0xffff)
CPU_UNARY(widen_u8, LaneU64, LaneU32, a & 0xff)
CPU_UNARY(widen_u16, LaneU64, LaneU32, a & 0xffff)
CPU_UNARY(widen_u32, LaneU64, LaneU32, a)
CPU_UNARY(widen_s8, LaneS64, LaneU32, (int32_t)(a << 24) >> 24)
CPU_UNARY(widen_s16, LaneS64, LaneU32, (int32_t)(a << 16) >> 16)
CPU_UNARY(widen_s32, LaneS64, LaneS32, a)
CPU_UNARY(narrow_u16, LaneU32, LaneU64, a & 0xffff)
CPU_UNARY(narrow_32, LaneU32, LaneU64, a)

CPU_UNARY(f32_of_u16, LaneF32, LaneS32, a & 0xffff)
CPU_UNARY(f32_of_s16, LaneF32, LaneS32, (int16_t)a)
CPU_UNARY(f32_of_u32, LaneF32, LaneU32, a)
CPU_UNARY(f32_of_s32, LaneF32, LaneS32, a)
CPU_UNARY(f32_of_u64, LaneF32, LaneU64, a)
CPU_UNARY(f32_of_s64, LaneF32, LaneS64, a)
CPU_UNARY(f64_of_u16, LaneF64, LaneS32, a & 0xffff)
CPU_UNARY(f64_of_s16, LaneF64, LaneS32, (int16_t)a)
CPU_UNARY(f64_of_u32, LaneF64, LaneU32, a)
CPU_UNARY(f64_of_s32, LaneF64, LaneS32, a)
CPU_UNARY(f64_of_u64, LaneF64, LaneU64, a)
CPU_UNARY(f64_of_s64, LaneF64, LaneS64, a)
CPU_UNARY(f64_of_f32, LaneF64, LaneF32, a)
CPU_UNARY(f64_of_f32_ftz, LaneF64, LaneF32, flush(a))
CPU_UNARY(f32_of_f64, LaneF32, LaneF64, a)

CPU_UNARY(rzi_u16_f32, LaneS32, LaneF32, clamp(a, UINT16_MAX))
CPU_UNARY(rzi_s16_f32, LaneS32, LaneF32, (int32_t)clamp(a, INT16_MAX) - (int32_t)clamp(-a, -INT16_MIN))
CPU_UNARY(rni_u32_f32, LaneU32, LaneF32, u32_of_f32(rintf(a)))
CPU_UNARY(rzi_u32_f32, LaneU32, LaneF32, u32_of_f32(a))
CPU_UNARY(rzi_s32_f32, LaneS32, LaneF32, s32_of_f32(a))
CPU_UNARY(rni_s32_f32, LaneS32, LaneF32, s32_of_f32(rintf(a)))
CPU_UNARY(rmi_s32_f32, LaneS32, LaneF32, s32_of_f32(floorf(a)))
CPU_UNARY(rpi_s32_f32, LaneS32, LaneF32, s32_of_f32(ceilf(a)))
CPU_UNARY(rzi_s64_f32, LaneS64, LaneF32, s64_of_f64(a))
CPU_UNARY(rzi_u32_f64, LaneU32, LaneF64, u32_of_f64(a))
CPU_UNARY(rzi_s32_f64, LaneS32, LaneF64, s32_of_f64(a))
CPU_UNARY(rni_s32_f64, LaneS32, LaneF64, s32_of_f64(rint(a)))
CPU_UNARY(rzi_s64_f64, LaneS64, LaneF64, s64_of_f64(a))

UNARY(rni_f32, LaneF32, rintf(a))
UNARY(rzi_f32, LaneF32, truncf(a))
UNARY(rmi_f32, LaneF32, floorf(a))
UNARY(rpi_f32, LaneF32, ceilf(a))
UNARY(rmi_ftz, LaneF32, floorf(flush(a)))
UNARY(rpi_ftz, LaneF32, ceilf(flush(a)))
UNARY(sat_f32, LaneF32, clamp(a, 1))
UNARY(sat_ftz, LaneF32, clamp(flush(a), 1))
UNARY(rni_f64, LaneF64, rint(a))
UNARY(rzi_f64, LaneF64, trunc(a))
UNARY(rmi_f64, LaneF64, floor(a))
UNARY(rpi_f64, LaneF64, ceil(a))

#define CVT(handler, to, from) FAST(handler, CVT, to), .source_types = from
#define RNI .rounding = PTX_ROUND_RNI
#define RZI .rounding = PTX_ROUND_RZI
#define RMI .rounding = PTX_ROUND_RMI
#define RPI .rounding = PTX_ROUND_RPI
#define FTZ_TOO .ignored_flags = FTZ

const FastForm CPU_VARIANT(cpu_convert_forms)[] = {
    {CVT(widen_s32, I64, S32)},          {CVT(widen_u32, I64, U32)},
    {CVT(widen_s16, I64, S16)},          {CVT(widen_u16, I64, U16)},
    {CVT(widen_s8, I64, S8)},            {CVT(widen_u8, I64, U8)},
    {CVT(narrow_32, I32, I64)},          {CVT(narrow_u16, U16, I64)},
    {CVT(copy_32, I32, I32)},            {CVT(copy_64, I64, I64)},
    {CVT(extend_u16, I32, U16)},         {CVT(extend_u16, U16, I16 | I32)},
    {CVT(extend_s16, I32, S16)},         {CVT(extend_s16, S16, I16 | I32)},
    {CVT(extend_u8, I16 | I32, U8)},     {CVT(extend_u8, U8, I16 | I32)},
    {CVT(extend_s8, S16 | I32, S8)},     {CVT(extend_s8, S8, I16 | I32)},
    {CVT(u16_of_s8, U16, S8)},
    {CVT(f32_of_u16, F32, U16)},         {CVT(f32_of_s16, F32, S16)},
    {CVT(f32_of_u32, F32, U32)},         {CVT(f32_of_s32, F32, S32)},
    {CVT(f32_of_u64, F32, U64)},         {CVT(f32_of_s64, F32, S64)},
    {CVT(f64_of_u32, F64, U32)},         {CVT(f64_of_s32, F64, S32)},
    {CVT(f64_of_u64, F64, U64)},         {CVT(f64_of_s64, F64, S64)},
    {CVT(f64_of_u16, F64, U16)},         {CVT(f64_of_s16, F64, S16)},
    {CVT(f32_of_f64, F32, F64)},         {CVT(rzi_s64_f32, S64, F32), RZI, FTZ_TOO},
    {CVT(f64_of_f32, F64, F32)},         {CVT(f64_of_f32_ftz, F64, F32), .flags = FTZ},
    {CVT(rzi_u16_f32, U16, F32), RZI, FTZ_TOO}, {CVT(rzi_u32_f32, U32, F32), RZI, FTZ_TOO},
    {CVT(rzi_s32_f32, S32, F32), RZI, FTZ_TOO}, {CVT(rni_s32_f32, S32, F32), RNI, FTZ_TOO},
    {CVT(rmi_s32_f32, S32, F32), RMI},          {CVT(rzi_s64_f64, S64, F64), RZI},
    {CVT(rzi_s16_f32, S16, F32), RZI, FTZ_TOO}, {CVT(rni_u32_f32, U32, F32), RNI, FTZ_TOO},
    {CVT(rpi_s32_f32, S32, F32), RPI},          {CVT(rzi_u32_f64, U32, F64), RZI},
    {CVT(rzi_s32_f64, S32, F64), RZI},          {CVT(rni_s32_f64, S32, F64), RNI},
    {CVT(rni_f32, F32, F32), RNI, FTZ_TOO},     {CVT(rni_f64, F64, F64), RNI},
    {CVT(rzi_f32, F32, F32), RZI, FTZ_TOO},     {CVT(rzi_f64, F64, F64), RZI},
    {CVT(rmi_f32, F32, F32), RMI},              {CVT(rmi_f64, F64, F64), RMI},
    {CVT(rpi_f32, F32, F32), RPI},              {CVT(rpi_f64, F64, F64), RPI},
    {CVT(rmi_ftz, F32, F32), RMI, .flags = FTZ}, {CVT(rpi_ftz, F32, F32), RPI, .flags = FTZ},
    {CVT(sat_f32, F32, F32), .flags = PTX_FLAG_SAT}, {CVT(sat_ftz, F32, F32), .flags = PTX_FLAG_SAT | FTZ},
    {0},
};
// clang-format on
