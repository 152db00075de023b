/* The options of CUDA's just-in-time compiler, and its linker, which here takes one input and hands it back. */
#include "toolkit/driver/driver.h"

#include "support/file.h"

#include <errno.h>

enum { MAX_IMAGE_SIZE = 256 << 20 };

struct CUlinkState_st {
    Handle handle;
    JitOptions options;
    Arena arena;
    const char *image; // NULL until it has an input
};

/* The slot of the option's value, or NULL. Numbers travel in the pointer itself. */
static void **find_option(JitOptions options, CUjit_option key) {
    for (unsigned i = 0; options.keys && options.values && i < options.count; i++)
        if (options.keys[i] == key)
            return &options.values[i];
    return NULL;
}

static void write_log(JitOptions options, CUjit_option buffer_key, CUjit_option size_key, const char *text) {
    void **buffer = find_option(options, buffer_key);
    void **size = find_option(options, size_key);
    if (!buffer || !*buffer || !size || (unsigned)address_of(*size) == 0)
        return;
    snprintf(*buffer, (unsigned)address_of(*size), "%s", text);
    *size = pointer_to(strlen(*buffer));
}

void jit_answer(JitOptions options, const char *errors) {
    write_log(options, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    write_log(options, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, errors);
    void **milliseconds = find_option(options, CU_JIT_WALL_TIME);
    if (milliseconds)
        *milliseconds = NULL; // the bits of 0.0f
}

cudaError_t jit_read_file(Arena *arena, const char *path, const char **image) {
    if (!path)
        return cudaErrorInvalidValue;
    size_t size;
    *image = file_read(arena, path, MAX_IMAGE_SIZE, &size);
    if (*image)
        return cudaSuccess;
    return errno == EFBIG ? driver_unsupported("a module of more than 256 MiB") : cudaErrorFileNotFound;
}

/* ---- The linker ---- */

static cudaError_t create_link(JitOptions options, CUlinkState *state) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, state)) {
        *state = handle_create(&call, HANDLE_LINK, sizeof **state);
        (*state)->options = options;
    }
    return call_end(&call);
}

CUresult cuLinkCreate_v2(unsigned option_count, CUjit_option *options, void **values, CUlinkState *state) {
    return IN_CONTEXT(create_link((JitOptions){option_count, options, values}, state));
}

static cudaError_t check_link(CUlinkState state) {
    Call call;
    if (call_begin_query(&call, __func__))
        handle_check(&call, state, HANDLE_LINK);
    return call_end(&call);
}

/* The input is `data`, or if that is NULL the file at `path`. */
static cudaError_t add_input(CUlinkState state, CUjitInputType type, const char *data, size_t bytes, const char *path) {
    cudaError_t error = check_link(state);
    if (error != cudaSuccess)
        return error;
    if (type > CU_JIT_INPUT_FATBINARY)
        return driver_unsupported("linking an object or a library at run time");
    if (state->image)
        return driver_unsupported("linking several modules at run time");
    if (!data)
        return jit_read_file(&state->arena, path, &state->image);
    state->image = arena_strndup(&state->arena, data, bytes);
    return cudaSuccess;
}

CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void *data, size_t bytes, const char *name,
                          unsigned option_count, CUjit_option *options, void **values) {
    (void)name;
    jit_answer((JitOptions){option_count, options, values}, "");
    return IN_DRIVER(add_input(state, type, data, bytes, NULL));
}

CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char *path, unsigned option_count,
                          CUjit_option *options, void **values) {
    jit_answer((JitOptions){option_count, options, values}, "");
    return IN_DRIVER(add_input(state, type, NULL, 0, path));
}

static cudaError_t complete_link(CUlinkState state, void **image, size_t *bytes) {
    cudaError_t error = check_link(state);
    if (error != cudaSuccess)
        return error;
    if (!state->image || !image)
        return cudaErrorInvalidValue;
    jit_answer(state->options, "");
    *image = (void *)state->image;
    if (bytes)
        *bytes = strlen(state->image) + 1;
    return cudaSuccess;
}

CUresult cuLinkComplete(CUlinkState state, void **image, size_t *bytes) {
    return IN_DRIVER(complete_link(state, image, bytes));
}

static cudaError_t destroy_link(CUlinkState state) {
    cudaError_t error = check_link(state);
    if (error == cudaSuccess) {
        arena_release(&state->arena);
        state->handle.is_destroyed = true;
    }
    return error;
}

CUresult cuLinkDestroy(CUlinkState state) {
    return IN_DRIVER(destroy_link(state));
}
