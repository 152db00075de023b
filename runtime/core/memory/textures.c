/* minicu.h's textures: which formats there are, and which allocations they cover. */
#include "runtime/core/context.h"
#include "runtime/core/memory/allocations.h"

#include <inttypes.h>

/* What every GPU from sm_60 on allows, so that a texture that works on the CPU works there. */
enum { MAX_TEXTURE_1D_WIDTH = 1 << 27, MAX_TEXTURE_2D_WIDTH = 131072, MAX_TEXTURE_2D_HEIGHT = 65000 };

static const char *fault_in_format(const MinicuTextureSpec *spec) {
    bool is_float = spec->type == MINICU_TYPE_F16 || spec->type == MINICU_TYPE_F32;
    if (!is_float && (spec->type < MINICU_TYPE_I8 || spec->type > MINICU_TYPE_U32))
        return "its channels must be f16, f32 or integers of up to 32 bits";
    if (spec->channels != 1 && spec->channels != 2 && spec->channels != 4)
        return "it must have 1, 2 or 4 channels";
    if (spec->normalized_values && (is_float || minicu_scalar_type(spec->type)->size > 2))
        return "only 8- and 16-bit integers can be read as normalized floats";
    if (spec->linear_filter && spec->height && !is_float && !spec->normalized_values)
        return "the linear filter needs values that are read as floats";
    if (spec->edge[0] > MINICU_EDGE_BORDER || spec->edge[1] > MINICU_EDGE_BORDER)
        return "there is no such mode for its edges";
    return NULL;
}

static MinicuStatus check_layout(MinicuDevice *device, const MinicuTextureSpec *spec, const Allocation *allocation) {
    MinicuContext *context = device->context;
    uint64_t max_width = spec->height ? MAX_TEXTURE_2D_WIDTH : MAX_TEXTURE_1D_WIDTH;
    if (spec->width == 0 || spec->width > max_width || spec->height > MAX_TEXTURE_2D_HEIGHT)
        return context_fail(context, MINICU_ERROR_ARGUMENT,
                            "a texture holds from 1 to %d texels in a line, or up to %d rows of %d",
                            MAX_TEXTURE_1D_WIDTH, MAX_TEXTURE_2D_HEIGHT, MAX_TEXTURE_2D_WIDTH);
    uint32_t alignment = device->info.texture_pitch_alignment;
    uint64_t row = spec->width * spec->channels * minicu_scalar_type(spec->type)->size;
    if (spec->height && (spec->pitch < row || spec->pitch > UINT32_MAX || (alignment && spec->pitch % alignment)))
        return context_fail(context, MINICU_ERROR_ARGUMENT,
                            "a texture's pitch must hold its rows of %" PRIu64 " bytes, and be a multiple of %u", row,
                            alignment);
    uint64_t extent = spec->height ? (spec->height - 1) * spec->pitch + row : row;
    if (!allocation || extent > allocation->size - (spec->address - allocation->address))
        return context_fail(context, MINICU_ERROR_ARGUMENT, "a texture's %" PRIu64 " bytes must lie in one allocation",
                            extent);
    return MINICU_OK;
}

MinicuStatus minicu_texture_create(MinicuDevice *device, const MinicuTextureSpec *spec, MinicuTexture *texture) {
    MinicuContext *context = device->context;
    *texture = 0;
    const char *fault = fault_in_format(spec);
    if (fault)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "cannot make that texture: %s", fault);
    context_lock(context);
    Allocation *allocation = allocation_live_at(context, spec->address);
    MinicuStatus status = check_layout(device, spec, allocation);
    if (status == MINICU_OK)
        status = device->ops->create_texture(device, spec, allocation, texture);
    if (status == MINICU_OK) {
        allocation->texture_count++;
        VEC_PUSH(&context->arena, &context->textures, (Texture){device, *texture, allocation});
    }
    return context_unlock(context, status);
}

static MinicuStatus destroy(MinicuContext *context, size_t position) {
    Texture texture = context->textures.items[position];
    context->textures.items[position] = context->textures.items[--context->textures.count];
    texture.allocation->texture_count--;
    return texture.device->ops->destroy_texture(texture.device, texture.handle);
}

MinicuStatus minicu_texture_destroy(MinicuDevice *device, MinicuTexture texture) {
    MinicuContext *context = device->context;
    context_lock(context);
    for (size_t i = 0; i < context->textures.count; i++)
        if (context->textures.items[i].device == device && context->textures.items[i].handle == texture)
            return context_unlock(context, destroy(context, i));
    return context_unlock(context, context_fail(context, MINICU_ERROR_ARGUMENT, "the device has no such texture"));
}

void textures_release(MinicuDevice *device) {
    MinicuContext *context = device->context;
    for (size_t i = context->textures.count; i-- > 0;)
        if (context->textures.items[i].device == device)
            destroy(context, i);
}
