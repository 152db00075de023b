/* Fuzzes SPECs, from their text to the bytes on the CPU device. Each line of the input is the NAME=SPEC of an --arg, or
 * after a '?' of an --expect. They are tried on a kernel with a signature, and on one without. */
#include "driver/minicurun/arguments/session.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define F32 "{\"kind\":\"f32\"}"
#define POINTER(to) "{\"kind\":\"pointer\",\"to\":" to "}"
#define MATRIX "{\"kind\":\"struct\",\"id\":0}"
#define PARAMETER(name, type) "{\"name\":\"" name "\",\"type\":" type "}"

// clang-format off
static const char PTX[] =
    "// minicu struct {\"id\":0,\"size\":16,\"fields\":[{\"name\":\"w\",\"offset\":0,\"type\":{\"kind\":\"i16\"}},"
    "{\"name\":\"p\",\"offset\":8,\"type\":" POINTER(F32) "}]}\n"
    "// minicu kernel {\"name\":\"typed\",\"params\":["
        PARAMETER("a", POINTER(F32)) "," PARAMETER("b", POINTER("{\"kind\":\"u8\"}")) ","
        PARAMETER("n", "{\"kind\":\"i32\"}") "," PARAMETER("m", MATRIX) "," PARAMETER("t", "{\"kind\":\"texture\"}") "]}\n"
    "// minicu variable {\"name\":\"w\",\"type\":{\"kind\":\"array\",\"length\":4,\"of\":" F32 "}}\n"
    "// minicu variable {\"name\":\"list\",\"type\":" POINTER(MATRIX) "}\n"
    ".version 6.4\n.target sm_60\n.address_size 64\n"
    ".const .align 4 .b8 w[16];\n.global .u64 list;\n.global .align 8 .b8 raw[12];\n"
    ".entry typed(.param .u64 a, .param .u64 b, .param .u32 n, .param .align 8 .b8 m[16], .param .u64 t) { ret; }\n"
    ".entry bare(.param .u64 a, .param .align 8 .b8 m[16]) { ret; }\n";
// clang-format on

static void check_expectations(Arguments *a, const AssignmentVec *expectations) {
    for (size_t i = 0; i < expectations->count; i++) {
        const Buffer *buffer;
        Contents wanted;
        if (arguments_read_expected(a, expectations->items[i], &buffer, &wanted) && contents_count(&wanted) > 0)
            contents_produce(&wanted, contents_count(&wanted) - 1, 1,
                             arena_alloc(a->arena, buffer->contents.layout->size));
    }
}

static void try_kernel(Session *session, size_t index, const AssignmentVec *given, const AssignmentVec *expectations) {
    session->kernel = minicu_module_kernel(session->module, index);
    Arguments a = {.arena = session->arena,
                   .module = session->module,
                   .kernel = minicu_kernel_info(session->kernel),
                   .grid = {1, 2, 1},
                   .block = {4, 1, 1}};
    if (!arguments_bind(&a, given)) {
        if (!a.error)
            abort();
        return;
    }
    if (session_place(session, &a, 0) == MINICU_OK) {
        for (size_t i = 0; i < a.buffers.count; i++) {
            const Contents *contents = &a.buffers.items[i]->contents;
            unsigned char *all = arena_alloc(a.arena, contents_size(contents));
            session_read(session, a.buffers.items[i], 0, contents_count(contents), all);
        }
    }
    check_expectations(&a, expectations);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Arena arena = {0};
    AssignmentVec given = {0}, expectations = {0};
    char *text = arena_strndup(&arena, (const char *)bytes, size), *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *equals = strchr(line, '=');
        const char *error;
        if (!equals)
            continue;
        *equals = '\0';
        if (strchr(equals + 1, '@')) // parsed only: files have a fuzzer of their own
            spec_parse(&arena, equals + 1, &error);
        else if (line[0] == '?')
            VEC_PUSH(&arena, &expectations, (Assignment){line + 1, equals + 1});
        else
            VEC_PUSH(&arena, &given, (Assignment){line, equals + 1});
    }

    Session session = {.arena = &arena, .context = minicu_create()};
    if (minicu_set_option(session.context, "max-memory", "64K") != MINICU_OK ||
        minicu_device_open(session.context, MINICU_DEVICE_CPU, 0, &session.device) != MINICU_OK ||
        minicu_module_load(session.device, "fuzz.ptx", PTX, sizeof PTX, &session.module) != MINICU_OK ||
        minicu_finding(session.context, 0))
        abort();
    try_kernel(&session, 0, &given, &expectations);
    try_kernel(&session, 1, &given, &expectations);
    minicu_destroy(session.context);
    arena_release(&arena);
    return 0;
}
