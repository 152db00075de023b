/* Launches every kernel of the PTX on the standard input, and writes their output buffers to the standard output.
 *
 *     runner DEVICE CASES BLOCK INPUTS [TEXTURE...]
 *
 * conformance.py makes the kernels, and judges what they wrote. */
#include "runtime/include/minicu.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_TEXTURE = 5, RECORD_SIZE = 16, TEXTURE_PITCH = 512, MAX_FILE = 64 << 20, SKIP = 77, TARGET_MAJOR = 9 };

typedef struct {
    Arena arena;
    MinicuContext *context;
    MinicuDevice *device;
} Runner;

static void check(const Runner *r, MinicuStatus status) {
    if (status == MINICU_OK)
        return;
    fprintf(stderr, "%s\n", minicu_error_message(r->context));
    exit(EXIT_FAILURE);
}

static const char *read_whole(Runner *r, const char *path, size_t *size) {
    const char *bytes = file_read(&r->arena, path, MAX_FILE, size);
    if (!bytes) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return bytes;
}

static MinicuAddress upload(Runner *r, const void *bytes, size_t size) {
    MinicuAddress address;
    check(r, minicu_allocate(r->device, MINICU_MEMORY_DEVICE, size, &address));
    check(r, minicu_write(r->device, address, bytes, size));
    return address;
}

static MinicuTypeKind channel_type(const char *text) {
    static const struct {
        const char *name;
        MinicuTypeKind kind;
    } types[] = {{"u8", MINICU_TYPE_U8},   {"s8", MINICU_TYPE_I8},   {"u16", MINICU_TYPE_U16}, {"s16", MINICU_TYPE_I16},
                 {"s32", MINICU_TYPE_I32}, {"f16", MINICU_TYPE_F16}, {"f32", MINICU_TYPE_F32}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strncmp(text, types[i].name, strlen(types[i].name)) == 0)
            return types[i].kind;
    return MINICU_TYPE_VOID;
}

/* `text` is "TYPE CHANNELS WIDTH HEIGHT OPTION,...". */
static MinicuTexture create_texture(Runner *r, MinicuAddress texels, uint64_t column_size, const char *text) {
    MinicuTextureSpec spec = {.address = texels, .type = channel_type(text), .pitch = TEXTURE_PITCH};
    char *rest;
    spec.channels = (uint32_t)strtoul(text + strcspn(text, " "), &rest, 10);
    spec.width = strtoul(rest, &rest, 10);
    spec.height = strtoul(rest, &rest, 10);
    spec.edge[0] = spec.edge[1] = strstr(rest, "wrap")     ? MINICU_EDGE_WRAP
                                  : strstr(rest, "mirror") ? MINICU_EDGE_MIRROR
                                  : strstr(rest, "border") ? MINICU_EDGE_BORDER
                                                           : MINICU_EDGE_CLAMP;
    spec.linear_filter = strstr(rest, "linear");
    spec.normalized_coordinates = strstr(rest, "normalized");
    spec.normalized_values = strstr(rest, "unit");
    spec.address += strstr(rest, "rough") ? column_size / 2 : 0;
    MinicuTexture texture;
    check(r, minicu_texture_create(r->device, &spec, &texture));
    return texture;
}

static bool open_device(Runner *r, const char *name) {
    check(r, minicu_set_option(r->context, "device", name));
    if (minicu_device_open(r->context, MINICU_DEVICE_AUTO, 0, &r->device) != MINICU_OK)
        return false;
    const MinicuDeviceInfo *info = minicu_device_info(r->device);
    return info->kind == MINICU_DEVICE_CPU || info->compute_major >= TARGET_MAJOR;
}

static void run_kernels(Runner *r, int argc, char **argv) {
    uint32_t cases = (uint32_t)strtoul(argv[2], NULL, 10), block = (uint32_t)strtoul(argv[3], NULL, 10);
    size_t ptx_size, input_size, output_size = (size_t)cases * RECORD_SIZE;
    const char *ptx = read_whole(r, "/dev/stdin", &ptx_size), *input = read_whole(r, argv[4], &input_size);
    char *output = arena_alloc(&r->arena, output_size);
    MinicuAddress inputs = upload(r, input, input_size), outputs = upload(r, output, output_size);

    MinicuTexture *handles = arena_alloc_array(&r->arena, (size_t)argc, sizeof *handles);
    for (int i = FIRST_TEXTURE; i < argc; i++)
        handles[i - FIRST_TEXTURE] = create_texture(r, inputs, cases * sizeof(uint64_t), argv[i]);
    MinicuAddress textures = upload(r, handles, (size_t)argc * sizeof *handles);

    MinicuModule *module;
    check(r, minicu_module_load(r->device, "conformance.ptx", ptx, ptx_size, &module));
    void *arguments[] = {&inputs, &outputs, &textures};
    MinicuLaunch launch = {.grid = {cases / block, 1, 1},
                           .block = {block, 1, 1},
                           .arguments = arguments,
                           .argument_count = COUNT_OF(arguments)};
    for (size_t i = 0; i < minicu_module_info(module)->kernel_count; i++) {
        check(r, minicu_fill(r->device, &(MinicuFill){.to = outputs, .size = output_size}));
        check(r, minicu_run(minicu_module_kernel(module, i), &launch, NULL));
        check(r, minicu_read(r->device, output, outputs, output_size));
        fwrite(output, 1, output_size, stdout);
    }
}

int main(int argc, char **argv) {
    if (argc < FIRST_TEXTURE) {
        fputs("usage: runner DEVICE CASES BLOCK INPUTS [TEXTURE...]\n", stderr);
        return EXIT_FAILURE;
    }
    Runner r = {.context = minicu_create()};
    bool has_device = open_device(&r, argv[1]);
    if (has_device)
        run_kernels(&r, argc, argv);
    minicu_destroy(r.context);
    arena_release(&r.arena);
    return has_device ? EXIT_SUCCESS : SKIP;
}
