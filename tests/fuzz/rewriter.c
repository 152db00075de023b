/* Fuzzes the host rewriter. Any text must come out again, with each of its lines where it was. */
#include "driver/minicuc/host/rewriter/rewrite.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static size_t count_lines(const char *text, size_t size) {
    size_t lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { LINES_ADDED_AT_THE_END = 2 };
    Arena arena = {0};
    Text in = {.arena = &arena}, out = {.arena = &arena};
    text_add(&in, "# 1 \"a.cu\"\n# 1 \"own/api.h\" 1 3\ncudaError_t cudaFree(void *);\n"
                  "# 1 \"a.cu\" 2\n");
    text_add_bytes(&in, (const char *)data, size);
    size_t lines = count_lines(in.bytes, in.length);

    HostUnit *unit = unit_read(&arena, in.bytes, in.length, "own/");
    rewrite_unit(unit, true, false);
    edit_print(unit, &out);
    assert(count_lines(out.bytes, out.length) == lines + LINES_ADDED_AT_THE_END);
    arena_release(&arena);
    return 0;
}
