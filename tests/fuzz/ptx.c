/* A libFuzzer target: any bytes as PTX, through the reader and then the CPU device. Whatever they say, no kernel may
 * crash, hang, or reach the host's memory. */
#include "ptx/ptx.h"
#include "runtime/include/minicu.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 2, BUFFER_SIZE = 4096, SCALAR = 40, DYNAMIC_SHARED = 1024, MAX_TRIES = 16, MAX_PIECE = 256 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Every 64-bit parameter points at the buffer, and every other is a small number. */
static void launch(MinicuKernel *kernel, MinicuAddress buffer) {
    const MinicuKernelInfo *info = minicu_kernel_info(kernel);
    unsigned char *values = calloc(info->parameters_size + 1, 1);
    void **arguments = calloc(info->parameter_count + 1, sizeof *arguments);
    assert(values && arguments);
    for (size_t i = 0; i < info->parameter_count; i++) {
        unsigned char *value = arguments[i] = values + info->parameters[i]->offset;
        if (info->parameters[i]->size == sizeof buffer)
            memcpy(value, &buffer, sizeof buffer);
        else
            *value = SCALAR;
    }
    MinicuLaunch shape = {.grid = {2, 1, 1},
                          .block = {24, 2, 1},
                          .dynamic_shared = DYNAMIC_SHARED,
                          .arguments = arguments,
                          .argument_count = info->parameter_count};
    MinicuStatus status = minicu_run(kernel, &shape, NULL);
    assert(status != MINICU_ERROR_INTERNAL);
    free(arguments);
    free(values);
}

static void run(const char *text, size_t size) {
    MinicuContext *context = minicu_create();
    minicu_set_option(context, "threads", "1");
    minicu_set_option(context, "max-steps", "5000");
    minicu_set_option(context, "max-memory", "33554432");
    minicu_set_option(context, "max-output", "65536");
    minicu_set_option(context, "check", size & 1 ? "1" : "0");
    minicu_set_option(context, "profile", size & 2 ? "1" : "0");
    MinicuDevice *device;
    MinicuModule *module;
    MinicuAddress buffer;
    if (minicu_device_open(context, MINICU_DEVICE_CPU, 0, &device) == MINICU_OK &&
        minicu_allocate(device, MINICU_MEMORY_DEVICE, BUFFER_SIZE, &buffer) == MINICU_OK &&
        minicu_module_load(device, "fuzz.ptx", text, size, &module) == MINICU_OK)
        for (size_t i = 0; i < MAX_KERNELS && minicu_module_kernel(module, i); i++)
            launch(minicu_module_kernel(module, i), buffer);
    minicu_destroy(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    PtxError error;
    PtxModule *whole = ptx_read(text, size, PTX_READ_ALL, &error);
    assert(whole || (error.span.line > 0 && error.span.offset + error.span.length <= size));
    PtxModule *signatures = ptx_read(text, size, PTX_READ_SIGNATURES, &error);
    assert(!whole || (signatures && signatures->function_count == whole->function_count));
    if (whole)
        run(text, size);
    ptx_free(signatures);
    ptx_free(whole);
    return 0;
}

/* A changed byte seldom leaves PTX that the reader accepts. So that the CPU device sees odd programs too, most
 * mutations put one whole word or statement of the text in the place of another. */

typedef struct {
    size_t begin, end;
} Piece;

static Piece piece_around(const uint8_t *data, size_t size, size_t at, const char *separators) {
    Piece piece = {at, at};
    while (piece.begin > 0 && !strchr(separators, data[piece.begin - 1]))
        piece.begin--;
    while (piece.end < size && !strchr(separators, data[piece.end]))
        piece.end++;
    return piece;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (size == 0 || rand_r(&seed) % 4 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    bool by_words = rand_r(&seed) % 2;
    const char *separators = by_words ? " \t\n,;:[]{}()+@!|" : ";:\n";
    Piece old = piece_around(data, size, (size_t)rand_r(&seed) % size, separators), other = old;
    for (int tries = 0; tries < MAX_TRIES; tries++) { // words that start alike are likely to fit alike
        other = piece_around(data, size, (size_t)rand_r(&seed) % size, separators);
        if (!by_words || (other.begin < size && old.begin < size && data[other.begin] == data[old.begin]))
            break;
    }
    uint8_t copy[MAX_PIECE];
    size_t length = other.end - other.begin, new_size = size - (old.end - old.begin) + length;
    if (length > sizeof copy || new_size > max_size)
        return LLVMFuzzerMutate(data, size, max_size);
    memcpy(copy, data + other.begin, length);
    memmove(data + old.begin + length, data + old.end, size - old.end);
    memcpy(data + old.begin, copy, length);
    return new_size;
}
