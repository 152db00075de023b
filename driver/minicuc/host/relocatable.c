/* After its mark, a record is a line of numbers, and then six texts whose sizes that line gives. */
#include "driver/minicuc/host/relocatable.h"

#include "driver/minicuc/host/image.h"
#include "driver/minicuc/host/scratch.h"

#include <inttypes.h>
#include <stdlib.h>

/* Bitcode of one minicu means nothing to another, so the mark's line goes on with the version. */
static const char MARK[] = "\177minicu relocatable device code ";

enum { TEXT_COUNT = 6, OPTION_COUNT = 4 };

#ifdef __APPLE__
static const char SECTION[] = ".section __DATA,__minicu_device";
#else
static const char SECTION[] = ".section .minicu_device,\"e\",%progbits";
#endif

static uint64_t add_to_hash(uint64_t hash, const char *text) {
    do // FNV-1a, with the NUL
        hash = (hash ^ (unsigned char)*text) * UINT64_C(1099511628211);
    while (*text++);
    return hash;
}

const char *relocatable_id(Arena *arena, const Options *options, const Input *input) {
    char *full_path = realpath(input->path, NULL);
    uint64_t hash = add_to_hash(UINT64_C(14695981039346656037), full_path ? full_path : input->path);
    free(full_path);
    hash = add_to_hash(hash, options->output ? options->output : "");
    for (size_t i = 0; i < options->macros.count; i++)
        hash = add_to_hash(hash, options->macros.items[i].text);
    return arena_printf(arena, "%016" PRIx64, hash);
}

/* A link that lacks the device link fails for want of this, so its name says what to do. */
const char *relocatable_symbol(Arena *arena, const char *id) {
    return arena_printf(arena, "__minicu_made_by_nvcc_dlink_%s", id);
}

ExitCode relocatable_add_to_assembly(Session *session, const Relocatable *code, Text *assembly) {
    Arena *arena = session->arena;
    const CodegenOptions *options = &code->options;
    Text record = {.arena = arena};
    const Versions *bitcode = &code->bitcode;
    const Text *codes[] = {&bitcode->oldest.code, &bitcode->oldest.checked_code, &bitcode->newer.code,
                           &bitcode->newer.checked_code};
    text_printf(&record, "%s%s\n%u %d %d %u %zu %zu", MARK, MINICU_VERSION, options->optimization, options->checks,
                options->flush_subnormals, bitcode->newer_from, strlen(code->id), strlen(code->source_path));
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        text_printf(&record, " %zu", codes[i]->length);
    text_printf(&record, "\n%s%s", code->id, code->source_path);
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        text_add_bytes(&record, text_string(codes[i]), codes[i]->length);

    const char *path = scratch_path(arena, arena_printf(arena, "%s.device", code->id));
    text_printf(assembly, "%s\n.incbin ", SECTION);
    image_add_quoted(assembly, path);
    text_add(assembly, "\n");
    return scratch_write(session, path, &record);
}

/* ---- Reading ---- */

static const char *find_mark(const char *at, const char *end) {
    for (; (at = memchr(at, MARK[0], (size_t)(end - at))); at++)
        if (strncmp(at, MARK, strlen(MARK)) == 0)
            return at;
    return NULL;
}

/* `*at` follows the mark, and is moved past the record. False if that is not one of this version's. */
static bool read_record(Arena *arena, const char **at, const char *end, Relocatable *code) {
    static const char version[] = MINICU_VERSION "\n";
    if (strncmp(*at, version, strlen(version)) != 0)
        return false;
    char *next = (char *)*at + strlen(version);
    uint64_t numbers[OPTION_COUNT + TEXT_COUNT];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtoull(next, &next, 10);
    if (*next++ != '\n')
        return false;

    Text texts[TEXT_COUNT];
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        uint64_t size = numbers[OPTION_COUNT + i];
        if (size > (uint64_t)(end - next))
            return false;
        texts[i] = (Text){.arena = arena};
        text_add_bytes(&texts[i], next, size);
        next += size;
    }
    *code = (Relocatable){
        .id = text_string(&texts[0]),
        .source_path = text_string(&texts[1]),
        .options = {.optimization = (unsigned)numbers[0],
                    .checks = numbers[1] != 0,
                    .flush_subnormals = numbers[2] != 0},
        .bitcode = {.oldest = {texts[2], texts[3]}, .newer = {texts[4], texts[5]}, .newer_from = (unsigned)numbers[3]},
    };
    *at = next;
    return code->id[strspn(code->id, "0123456789abcdef")] == '\0';
}

ExitCode relocatable_find(Session *session, const char *path, Relocatables *found) {
    Text file = {0};
    ExitCode status = scratch_read(session, path, &file);
    if (status != EXIT_OK)
        return status;
    const char *end = file.bytes + file.length;
    for (const char *at = file.bytes; (at = find_mark(at, end));) {
        at += strlen(MARK);
        Relocatable code;
        if (!read_record(session->arena, &at, end, &code))
            return session_fail(
                session, EXIT_ENVIRONMENT,
                "the device code in '%s' is damaged, or from another version of minicu; compile it again", path);
        VEC_PUSH(session->arena, found, code);
    }
    return EXIT_OK;
}
