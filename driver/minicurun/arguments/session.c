/* Putting a launch's arguments on a device, and reading them back. */
#include "driver/minicurun/arguments/session.h"

#include <inttypes.h>
#include <string.h>

enum { PIECE_SIZE = 256 << 10, SMALLEST_GUARD = 64 << 10, LARGEST_GUARD = 8 << 20, GUARD_ALIGNMENT = 512 };

uint64_t session_piece_length(const Layout *layout) {
    return layout->size < PIECE_SIZE ? PIECE_SIZE / layout->size : 1;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t row_size(const Contents *contents) {
    return contents_size(contents) / contents->shape.sides[0];
}

/* ---- Moving elements ---- */

typedef enum Direction { TO_DEVICE, TO_HOST } Direction;

static MinicuStatus transfer(Session *s, const Buffer *buffer, uint64_t offset, uint64_t size, unsigned char *bytes,
                             Direction direction) {
    const Placement *place = &s->placements[buffer->index];
    uint64_t row = place->pitch ? row_size(&buffer->contents) : UINT64_MAX;
    MinicuStatus status = MINICU_OK;
    for (uint64_t part; size > 0 && status == MINICU_OK; offset += part, bytes += part, size -= part) {
        MinicuAddress address = place->address + offset / row * place->pitch + offset % row;
        part = smaller(size, row - offset % row);
        status = direction == TO_HOST ? minicu_read(s->device, bytes, address, part)
                                      : minicu_write(s->device, address, bytes, part);
    }
    return status;
}

MinicuStatus session_read(Session *s, const Buffer *buffer, uint64_t first, uint64_t count, unsigned char *out) {
    uint64_t size = buffer->contents.layout->size;
    return transfer(s, buffer, first * size, count * size, out, TO_HOST);
}

static MinicuStatus upload(Session *s, const Buffer *buffer) {
    const Contents *contents = buffer->variable ? &buffer->initial : &buffer->contents;
    if (!contents->layout || contents->recipe == RECIPE_UNINIT)
        return MINICU_OK;
    Arena scratch = {0};
    uint64_t count = contents_count(contents), size = contents->layout->size;
    uint64_t step = smaller(count, session_piece_length(contents->layout));
    unsigned char *piece = arena_alloc(&scratch, step * size);
    MinicuStatus status = MINICU_OK;
    for (uint64_t first = 0; first < count && status == MINICU_OK; first += step) {
        uint64_t length = smaller(step, count - first);
        contents_produce(contents, first, length, piece);
        status = transfer(s, buffer, first * size, length * size, piece, TO_DEVICE);
        if (minicu_should_stop(s->context) != MINICU_OK)
            break; // the caller looks too, before it launches
    }
    arena_release(&scratch);
    return status;
}

/* ---- Guard zones ---- */

/* Each buffer has its own, or a copy from one zone to another would not show. As a float it is a modest number. */
static uint8_t guard_byte(const Buffer *buffer) {
    return (uint8_t)(0x41 + buffer->index % 8);
}

static MinicuAddress guard_address(const Session *s, const Buffer *buffer, bool is_after) {
    const Placement *place = &s->placements[buffer->index];
    return is_after ? place->address + contents_size(&buffer->contents) : place->address - place->guard_size;
}

static MinicuStatus paint_guards(Session *s, const Buffer *buffer) {
    Arena scratch = {0};
    uint64_t size = s->placements[buffer->index].guard_size;
    const void *zone = memset(arena_alloc(&scratch, size), guard_byte(buffer), size);
    MinicuStatus status = minicu_write(s->device, guard_address(s, buffer, false), zone, size);
    if (status == MINICU_OK)
        status = minicu_write(s->device, guard_address(s, buffer, true), zone, size);
    arena_release(&scratch);
    return status;
}

static void report_overrun(Session *s, const Buffer *buffer, int64_t offset) {
    int64_t size = (int64_t)buffer->contents.layout->size, index = (offset < 0 ? offset - size + 1 : offset) / size;
    const MinicuKernelInfo *kernel = s->arguments->kernel;
    MinicuFinding finding = {
        .kind = MINICU_FINDING_OUT_OF_BOUNDS,
        .kernel = kernel->source_name,
        .place = kernel->place,
        .message = arena_printf(s->arena, "the kernel writes %s[%" PRId64 "], but %s has %" PRIu64 " elements",
                                buffer->name, index, buffer->name, contents_count(&buffer->contents)),
        .help = "the CPU device (--device cpu) names the line and the thread",
        .missed_allocation = guard_address(s, buffer, false),
        .missed_offset = offset};
    minicu_add_finding(s->context, &finding);
}

static MinicuStatus inspect_guard(Session *s, const Buffer *buffer, bool is_after) {
    Arena scratch = {0};
    const Placement *place = &s->placements[buffer->index];
    unsigned char *zone = arena_alloc(&scratch, place->guard_size);
    MinicuAddress start = guard_address(s, buffer, is_after);
    MinicuStatus status = minicu_read(s->device, zone, start, place->guard_size);
    uint64_t end = status == MINICU_OK ? place->guard_size : 0;
    while (end > 0 && zone[end - 1] == guard_byte(buffer))
        end--;
    if (end > 0)
        report_overrun(s, buffer, (int64_t)(start + end - 1 - place->address));
    arena_release(&scratch);
    return status;
}

MinicuStatus session_inspect_guards(Session *s) {
    MinicuStatus status = MINICU_OK;
    for (size_t i = 0; i < s->arguments->buffers.count; i++)
        for (int side = 0; side < 2 && status == MINICU_OK && s->placements[i].guard_size; side++)
            status = inspect_guard(s, s->arguments->buffers.items[i], side);
    return status;
}

Buffer *session_buffer_at(const Session *s, MinicuAddress address) {
    for (size_t i = 0; i < s->arguments->buffers.count && address; i++) {
        Buffer *buffer = s->arguments->buffers.items[i];
        if (!buffer->base && s->placements[i].address - s->placements[i].guard_size == address)
            return buffer;
    }
    return NULL;
}

/* ---- Placing ---- */

/* The kernel's own fetches decide, since a GPU gives nonsense for a texture of the other kind. */
static bool is_2d_texture(const Session *s, const Buffer *buffer) {
    const MinicuKernelInfo *kernel = s->arguments->kernel;
    if (!buffer->is_texture || kernel->uses_1d_textures != kernel->uses_2d_textures)
        return buffer->is_texture && kernel->uses_2d_textures;
    return buffer->contents.shape.rank > 1;
}

static MinicuStatus make_texture(Session *s, const Buffer *buffer) {
    Placement *place = &s->placements[buffer->index];
    const Contents *contents = &buffer->contents;
    const Shape *shape = &contents->shape;
    uint64_t per_texel = shape->rank > 2 ? shape->sides[shape->rank - 1] : 1;
    uint64_t rows = !is_2d_texture(s, buffer) ? 0 : shape->rank > 1 ? shape->sides[0] : 1;
    Sampling sampling = buffer->sampling;
    MinicuTextureSpec spec = {.address = place->address,
                              .type = contents->layout->leaves[0].kind,
                              .channels = (uint32_t)smaller(per_texel * contents->layout->leaf_count, UINT32_MAX),
                              .width = contents_count(contents) / per_texel / (rows ? rows : 1),
                              .height = rows,
                              .pitch = place->pitch,
                              .edge = {sampling.edge, sampling.edge},
                              .linear_filter = sampling.linear,
                              .normalized_coordinates = sampling.normalized};
    if (!spec.pitch && rows)
        spec.pitch = rows > 1
                         ? row_size(contents)
                         : align_up(contents_size(contents), minicu_device_info(s->device)->texture_pitch_alignment);
    return minicu_texture_create(s->device, &spec, &place->texture);
}

static MinicuStatus allocate(Session *s, const Buffer *buffer) {
    Placement *place = &s->placements[buffer->index];
    const MinicuDeviceInfo *device = minicu_device_info(s->device);
    const Contents *contents = &buffer->contents;
    uint64_t size = contents_size(contents);
    if (size < UINT64_MAX / 2 / GUARD_ALIGNMENT && is_2d_texture(s, buffer) && contents->shape.rank > 1) {
        place->pitch = align_up(row_size(contents), device->texture_pitch_alignment);
        size = place->pitch * contents->shape.sides[0];
    } else if (size < UINT64_MAX / 2 && buffer->is_default && !buffer->is_texture &&
               device->kind == MINICU_DEVICE_GPU) {
        place->guard_size = align_up(smaller(size + SMALLEST_GUARD, LARGEST_GUARD), GUARD_ALIGNMENT);
    }
    MinicuAddress start;
    MinicuStatus status = minicu_allocate(s->device, MINICU_MEMORY_DEVICE, size + 2 * place->guard_size, &start);
    if (status != MINICU_OK)
        return status;
    place->address = start + place->guard_size;
    bool is_position = buffer->name[0] >= '0' && buffer->name[0] <= '9';
    MinicuLabel label = {.name = is_position ? arena_printf(s->arena, "arg%s", buffer->name) : buffer->name,
                         .element_size = contents->layout->size};
    status = minicu_label_allocation(s->context, start, &label);
    return status == MINICU_OK && place->guard_size ? paint_guards(s, buffer) : status;
}

static MinicuStatus place_memory(Session *s, const Buffer *buffer) {
    if (buffer->variable) // by name, as it may come from another session's module
        return minicu_variable_address(s->module, buffer->variable, &s->placements[buffer->index].address);
    return buffer->base ? MINICU_OK : allocate(s, buffer);
}

static MinicuStatus place_view_or_texture(Session *s, const Buffer *buffer) {
    Placement *place = &s->placements[buffer->index];
    if (buffer->base) {
        const Placement *base = &s->placements[buffer->base->index];
        place->address = base->address + (uint64_t)buffer->offset;
        place->pitch = buffer->offset ? 0 : base->pitch;
    }
    return buffer->is_texture ? make_texture(s, buffer) : MINICU_OK;
}

static MinicuStatus for_each_buffer(Session *s, MinicuStatus (*step)(Session *s, const Buffer *buffer)) {
    for (size_t i = 0; i < s->arguments->buffers.count; i++) {
        const Buffer *buffer = s->arguments->buffers.items[i];
        MinicuStatus status = step(s, buffer);
        if (status != MINICU_OK) {
            s->culprit = buffer;
            return status;
        }
    }
    return MINICU_OK;
}

static void apply_patches(const Session *s) {
    for (size_t i = 0; i < s->arguments->patches.count; i++) {
        const Patch *patch = &s->arguments->patches.items[i];
        const Placement *place = &s->placements[patch->buffer->index];
        memcpy(patch->where, patch->buffer->is_texture ? &place->texture : &place->address, sizeof(MinicuAddress));
    }
}

MinicuStatus session_place(Session *s, const Arguments *arguments, uint64_t shared) {
    size_t count = arguments->kernel->parameter_count;
    void **values = arena_alloc_array(s->arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = arguments->slots.items[i]->bytes;
    s->arguments = arguments;
    s->placements = arena_alloc_array(s->arena, arguments->buffers.count, sizeof *s->placements);
    s->launch = (MinicuLaunch){.grid = arguments->grid,
                               .block = arguments->block,
                               .dynamic_shared = shared,
                               .arguments = values,
                               .argument_count = count,
                               .is_cooperative = arguments->kernel->syncs_grid};

    MinicuStatus status = for_each_buffer(s, place_memory);
    if (status == MINICU_OK)
        status = for_each_buffer(s, place_view_or_texture);
    if (status != MINICU_OK)
        return status;
    apply_patches(s);
    return for_each_buffer(s, upload);
}

/* ---- Repeating ---- */

MinicuStatus session_remember(Session *s) {
    const MinicuVariable *variable;
    for (size_t i = 0; (variable = minicu_module_variable(s->module, i)); i++) {
        Snapshot snapshot = {.size = variable->size};
        // The compiler's own variables, such as strings, may be hidden from the host, but are never written.
        if (variable->space != MINICU_SPACE_GLOBAL ||
            minicu_variable_address(s->module, variable, &snapshot.address) != MINICU_OK)
            continue;
        unsigned char *bytes = arena_alloc(s->arena, snapshot.size);
        MinicuStatus status = minicu_read(s->device, bytes, snapshot.address, snapshot.size);
        if (status != MINICU_OK)
            return status;
        snapshot.bytes = bytes;
        VEC_PUSH(s->arena, &s->snapshots, snapshot);
    }
    return MINICU_OK;
}

static MinicuStatus upload_if_written(Session *s, const Buffer *buffer) {
    return buffer->is_written && !buffer->variable ? upload(s, buffer->base ? buffer->base : buffer) : MINICU_OK;
}

MinicuStatus session_restore(Session *s) {
    MinicuStatus status = for_each_buffer(s, upload_if_written);
    for (size_t i = 0; i < s->snapshots.count && status == MINICU_OK; i++) {
        const Snapshot *snapshot = &s->snapshots.items[i];
        status = minicu_write(s->device, snapshot->address, snapshot->bytes, snapshot->size);
    }
    return status;
}
