/* Texture fetches: addressing, edges and filtering, as in the "Texture Fetching" appendix of CUDA's guide. */
#include "simulator/cpu/execute/access.h"

#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/ops/scalar.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    CHANNELS = 4,
    WEIGHT_ONE = 256, /* the hardware's filter weights have 8 fractional bits */
    CORNERS = 4,
    GUARD_DIGITS = 4,
    F16_DIGITS = 11,
    F16_MIN_EXPONENT = -13,
    OUTSIDE = -1, /* a texel that the border stands in for */
};

typedef struct {
    const MinicuTextureSpec *spec;
    CpuTarget target; /* of its first texel */
    uint32_t channel_size;
} Texture;

/* The one or two texels that a coordinate falls on, along one axis. */
typedef struct {
    int64_t index[2];
    uint32_t weight; /* of the second, out of WEIGHT_ONE */
} Position;

static uint32_t channel_size(MinicuTypeKind type) {
    return (uint32_t)minicu_scalar_type(type)->size;
}

/* This file is built for any processor, so floor(), round(), frexp() and ldexp() would each be a call, several for each
 * texel. These do the same for the numbers that arise here. */
static inline int64_t round_down(double x) {
    const int64_t whole = (int64_t)x;
    return whole - ((double)whole > x);
}

static inline double round_away(double x) {
    if (!(fabs(x) < 0x1p52))
        return x;
    const double whole = (double)(int64_t)fabs(x);
    return copysign(fabs(x) - whole < 0.5 ? whole : whole + 1, x);
}

static inline int exponent_of(double x) {
    return x == 0 ? 0 : (int)(bits_of_f64(fabs(x)) >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 2);
}

static inline double two_to_the(int exponent) {
    return f64_of_bits((uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1));
}

static int64_t modulo(int64_t value, int64_t period) {
    int64_t rest = value % period;
    return rest < 0 ? rest + period : rest;
}

static int64_t apply_edge(const MinicuTextureSpec *spec, unsigned axis, int64_t index, int64_t length) {
    if (index >= 0 && index < length)
        return index;
    if (spec->height == 0 || spec->edge[axis] == MINICU_EDGE_BORDER)
        return OUTSIDE;
    if (spec->normalized_coordinates && spec->edge[axis] == MINICU_EDGE_WRAP)
        return modulo(index, length);
    if (spec->normalized_coordinates && spec->edge[axis] == MINICU_EDGE_MIRROR) {
        index = modulo(index, 2 * length);
        return index < length ? index : 2 * length - 1 - index;
    }
    return index < 0 ? 0 : length - 1;
}

static bool is_filtered(const MinicuTextureSpec *spec, PtxType coordinate_type) {
    return spec->linear_filter && spec->height > 0 && coordinate_type == PTX_F32;
}

static inline Position position(const MinicuTextureSpec *spec, unsigned axis, PtxType type, uint32_t coordinate) {
    int64_t length = (int64_t)(axis == 0 ? spec->width : spec->height ? spec->height : 1);
    if (type != PTX_F32)
        return (Position){.index = {apply_edge(spec, axis, (int32_t)coordinate, length)}};

    double x = flush(f32_of_bits(coordinate));
    if (!spec->linear_filter && !spec->normalized_coordinates && x >= 0 && x < (double)length) // most fetches
        return (Position){.index = {(int64_t)x}};
    if (!(fabs(x) < 0x1p30))
        x = isnan(x) ? 0 : copysign(0x1p30, x);
    if (spec->normalized_coordinates)
        x *= (double)length;
    if (!is_filtered(spec, type))
        return (Position){.index = {apply_edge(spec, axis, round_down(x), length)}};
    int64_t fixed = round_down((x - 0.5) * (double)WEIGHT_ONE + 0.5), weight = modulo(fixed, WEIGHT_ONE);
    int64_t index = (fixed - weight) / WEIGHT_ONE;
    return (Position){{apply_edge(spec, axis, index, length), apply_edge(spec, axis, index + 1, length)},
                      (uint32_t)weight};
}

static uint64_t texel_offset(const Texture *texture, int64_t x, int64_t y) {
    const MinicuTextureSpec *spec = texture->spec;
    return (uint64_t)texture->target.offset + (uint64_t)y * spec->pitch +
           (uint64_t)x * spec->channels * texture->channel_size;
}

static uint32_t integer_channel(const MinicuTextureSpec *spec, int32_t value, float largest) {
    return spec->normalized_values ? bits_of_f32(fmaxf((float)value / largest, -1)) : (uint32_t)value;
}

static uint32_t border_channel(const MinicuTextureSpec *spec, unsigned channel) {
    bool is_float = spec->normalized_values || spec->type == MINICU_TYPE_F32 || spec->type == MINICU_TYPE_F16;
    return spec->height > 0 && is_float ? bits_of_f32(spec->border[channel]) : 0;
}

static inline uint32_t read_channel(const Texture *texture, int64_t x, int64_t y, unsigned channel) {
    const MinicuTextureSpec *spec = texture->spec;
    if (x == OUTSIDE || y == OUTSIDE)
        return border_channel(spec, channel);
    uint32_t size = texture->channel_size;
    const unsigned char *bytes = texture->target.host + texel_offset(texture, x, y) + channel * size;
    uint32_t bits = size == 2 ? (uint32_t)bytes[1] << 8 | bytes[0] : bytes[0];
    if (size == sizeof bits) // a copy of a fixed size is one load
        memcpy(&bits, bytes, sizeof bits);
    // clang-format off
    switch (spec->type) {
    case MINICU_TYPE_I8: return integer_channel(spec, (int32_t)(bits ^ 0x80) - 0x80, INT8_MAX);
    case MINICU_TYPE_U8: return integer_channel(spec, (int32_t)bits, UINT8_MAX);
    case MINICU_TYPE_I16: return integer_channel(spec, (int32_t)(bits ^ 0x8000) - 0x8000, INT16_MAX);
    case MINICU_TYPE_U16: return integer_channel(spec, (int32_t)bits, UINT16_MAX);
    case MINICU_TYPE_F16: {
        static const PtxInstruction widen = {.opcode = PTX_OP_CVT, .type = PTX_F32, .source_type = PTX_F16};
        return (uint32_t)cpu_evaluate_cvt(&widen, &(Lane){.a = bits});
    }
    case MINICU_TYPE_I32:
    case MINICU_TYPE_U32:
    case MINICU_TYPE_F32: return bits;
    case MINICU_TYPE_BF16:
    case MINICU_TYPE_VOID: case MINICU_TYPE_BOOL: case MINICU_TYPE_I64: case MINICU_TYPE_U64: case MINICU_TYPE_F64:
    case MINICU_TYPE_POINTER: case MINICU_TYPE_ARRAY: case MINICU_TYPE_STRUCT: case MINICU_TYPE_TEXTURE:
    case MINICU_TYPE_FUNCTION:
        break; // core refuses these
    }
    // clang-format on
    UNREACHABLE();
}

/* The filter works on normalized integers as 16-bit fixed point. */
static float blend_fixed(const MinicuTextureSpec *spec, const float texels[CORNERS], const uint32_t weights[CORNERS]) {
    double one = spec->type == MINICU_TYPE_I8 || spec->type == MINICU_TYPE_I16 ? INT16_MAX : UINT16_MAX, sum = 0;
    for (unsigned i = 0; i < CORNERS; i++)
        sum += weights[i] * round_away(texels[i] * one);
    return (float)(floor(sum / (double)WEIGHT_ONE + 0.5) / one);
}

/* It lines floats up with the largest, keeps a few digits more than they have, and rounds ties away from zero. */
static float blend_floats(int digits, int min_exponent, const float texels[CORNERS], const uint32_t weights[CORNERS]) {
    double largest = 0, plain_sum = 0;
    for (unsigned i = 0; i < CORNERS; i++) {
        largest = fabsf(texels[i]) > largest ? fabsf(texels[i]) : largest;
        plain_sum += texels[i];
    }
    if (!isfinite(plain_sum))
        return (float)plain_sum;

    const int unit = exponent_of(largest) - digits - GUARD_DIGITS;
    int64_t units = 0;
    for (unsigned i = 0; i < CORNERS; i++)
        units += weights[i] * (int64_t)(texels[i] * two_to_the(-unit));
    const double sum = (double)units * two_to_the(unit) / (double)WEIGHT_ONE;
    const int last_digit = (exponent_of(sum) > min_exponent ? exponent_of(sum) : min_exponent) - digits;
    return (float)(round_away(sum * two_to_the(-last_digit)) * two_to_the(last_digit));
}

static uint32_t filter_channel(const Texture *texture, Position x, Position y, unsigned channel) {
    const MinicuTextureSpec *spec = texture->spec;
    // The product of the two weights is rounded to 8 bits too, and the others make up the rest.
    uint32_t both = (x.weight * y.weight + WEIGHT_ONE / 2) / WEIGHT_ONE;
    const uint32_t weights[CORNERS] = {WEIGHT_ONE + both - x.weight - y.weight, x.weight - both, y.weight - both, both};
    float texels[CORNERS];
    for (unsigned i = 0; i < CORNERS; i++)
        texels[i] = weights[i] ? f32_of_bits(read_channel(texture, x.index[i % 2], y.index[i / 2], channel)) : 0;
    if (spec->type == MINICU_TYPE_F32)
        return bits_of_f32(blend_floats(FLT_MANT_DIG, FLT_MIN_EXP, texels, weights));
    if (spec->type == MINICU_TYPE_F16)
        return bits_of_f32(blend_floats(F16_DIGITS, F16_MIN_EXPONENT, texels, weights));
    return bits_of_f32(blend_fixed(spec, texels, weights));
}

/* If `handle` is no usable texture, the lanes fault. */
static bool find_texture(CpuWarp *warp, uint32_t site, CpuLanes lanes, uint64_t handle, Texture *texture) {
    const CpuMachine *machine = warp->launch->machine;
    if (handle - 1 >= machine->textures.count || machine->textures.items[handle - 1].channels == 0) {
        cpu_fault_printf(warp, site, lanes, MINICU_FINDING_OUT_OF_BOUNDS,
                         " reads texture object %" PRIu64 ", which was never created or has been destroyed", handle);
        return false;
    }
    const MinicuTextureSpec *spec = &machine->textures.items[handle - 1];
    *texture = (Texture){spec, cpu_locate(warp, PTX_SPACE_GLOBAL, spec->address, cpu_recent(warp, site, CPU_TEXTURE)),
                         channel_size(spec->type)};
    uint64_t end = texel_offset(texture, (int64_t)spec->width, spec->height ? (int64_t)spec->height - 1 : 0);
    if (!texture->target.region || end > texture->target.region->size) {
        cpu_fault_printf(warp, site, lanes, MINICU_FINDING_OUT_OF_BOUNDS,
                         " reads a texture whose memory has been freed, or belongs to another device");
        return false;
    }
    return true;
}

static void observe(CpuWarp *warp, const CpuActor *actor, const Texture *texture, const uint32_t *delta,
                    bool is_continuation) {
    CpuAccess access = {.kind = CPU_TEXTURE,
                        .size = texture->spec->channels * texture->channel_size,
                        .region = texture->target.region,
                        .origin = (uint64_t)texture->target.offset,
                        .delta = delta,
                        .pattern = ++warp->worker->patterns,
                        .is_continuation = is_continuation,
                        .old = texture->target.host};
    CPU_NOTIFY(&warp->launch->observers, access, actor, &access);
}

/* The texel that a coordinate falls on, if that needs no filter and no edge; else OUTSIDE. */
static inline int64_t plain_index(const MinicuTextureSpec *spec, PtxType type, uint32_t coordinate, int64_t length) {
    double x = type == PTX_F32 ? f32_of_bits(coordinate) : (double)(int32_t)coordinate;
    if (spec->normalized_coordinates && type == PTX_F32)
        x *= (double)length;
    return x >= 0 && x < (double)length ? (int64_t)x : OUTSIDE;
}

/* Most fetches just copy the words of a texel. Does those, and returns the lanes that are left. */
static CpuLanes copy_texels(const CpuInstruction *in, unsigned char *rows, const PtxInstruction *instruction,
                            CpuLanes lanes, const Texture *texture) {
    const MinicuTextureSpec spec = *texture->spec;
    const PtxType type = instruction->source_type;
    if (texture->channel_size != sizeof(uint32_t) || is_filtered(&spec, type))
        return lanes;
    const bool has_y = instruction->mode == PTX_MODE_2D;
    const int64_t width = (int64_t)spec.width, height = spec.height ? (int64_t)spec.height : 1;
    const unsigned char *first = texture->target.host + texture->target.offset;
    LaneU32 *channels = CPU_ROW(LaneU32, 0);
    const LaneU32 *xs = CPU_ROW(LaneU32, 2), *ys = CPU_ROW(LaneU32, 3);
    CpuLanes left = 0;
    CPU_EACH_OF(lane, lanes) {
        const int64_t x = plain_index(&spec, type, xs[lane], width);
        const int64_t y = has_y ? plain_index(&spec, type, ys[lane], height) : 0;
        if (x == OUTSIDE || y == OUTSIDE) {
            left |= 1U << lane;
            continue;
        }
        const unsigned char *texel = first + (uint64_t)y * spec.pitch + (uint64_t)x * spec.channels * sizeof(uint32_t);
        for (unsigned channel = 0; channel < spec.channels; channel++)
            memcpy(&channels[channel * CPU_WARP_SIZE + lane], texel + channel * sizeof(uint32_t), sizeof(uint32_t));
    }
    return left;
}

static void fetch(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp, CpuLanes lanes,
                  const Texture *texture) {
    const MinicuTextureSpec *spec = texture->spec;
    const PtxInstruction *instruction = cpu_instruction_at(warp->launch, in->site);
    LaneU32 *channels = CPU_ROW(LaneU32, 0);
    CpuActor actor = cpu_actor(warp, 0, in->site);
    uint32_t delta[CPU_WARP_SIZE] = {0};
    if (!warp->launch->observers.count)
        lanes = copy_texels(in, rows, instruction, lanes, texture);
    CPU_EACH_OF(lane, lanes) {
        Position x = position(spec, 0, instruction->source_type, CPU_ROW(LaneU32, 2)[lane]), y = {0};
        if (instruction->mode == PTX_MODE_2D)
            y = position(spec, 1, instruction->source_type, CPU_ROW(LaneU32, 3)[lane]);
        else if (spec->height > 0) // a GPU reads rows at y = 0, where a filter takes in the edge above
            y = position(spec, 1, instruction->source_type, 0);
        for (unsigned channel = 0; channel < spec->channels; channel++)
            channels[channel * CPU_WARP_SIZE + lane] = x.weight || y.weight
                                                           ? filter_channel(texture, x, y, channel)
                                                           : read_channel(texture, x.index[0], y.index[0], channel);
        if (x.index[0] != OUTSIDE && y.index[0] != OUTSIDE) { // observers hear of a lane's first texel
            actor.lanes |= 1U << lane;
            delta[lane] = (uint32_t)(texel_offset(texture, x.index[0], y.index[0]) - (uint64_t)texture->target.offset);
        }
    }
    if (actor.lanes && warp->launch->observers.count)
        observe(warp, &actor, texture, delta, cpu_first_lane(lanes) != cpu_first_lane(warp->lanes));
}

static NEVER_INLINE bool fetch_each(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    const LaneU64 *handles = CPU_ROW(LaneU64, 1);
    memset(CPU_ROW(LaneU32, 0), 0, (size_t)CHANNELS * CPU_ROW_SIZE); // for the channels that a texture lacks
    for (CpuLanes left = warp->lanes, alike; left; left &= ~alike) {
        uint64_t handle = handles[cpu_first_lane(left)];
        alike = 0;
        CPU_EACH_OF(lane, left) {
            alike |= (CpuLanes)(handles[lane] == handle) << lane;
        }
        Texture texture;
        if (!find_texture(warp, in->site, alike, handle, &texture))
            return false;
        fetch(in, rows, warp, alike, &texture);
    }
    return true;
}

CpuLanes cpu_texture(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    return fetch_each(in, rows, warp) ? cpu_next(in, rows, warp) : 0;
}
