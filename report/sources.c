/* The text of the files that findings cite, each read at most once. */
#include "report/report.h"
#include "support/encoding.h"
#include "support/file.h"
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SOURCE_SIZE = 64 << 20, REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct Source {
    const char *text; // NULL if the file could not be read
} Source;

struct ReportSources {
    pthread_mutex_t lock; // any of a program's threads may have a finding
    Arena arena;
    Map files;
    VEC(const char *) folders; // each ends in a slash
};

ReportSources *report_sources_create(void) {
    Arena arena = {0};
    ReportSources *sources = arena_alloc(&arena, sizeof *sources);
    sources->arena = arena;
    pthread_mutex_init(&sources->lock, NULL);
    return sources;
}

void report_sources_destroy(ReportSources *sources) {
    if (!sources)
        return;
    pthread_mutex_destroy(&sources->lock);
    Arena arena = sources->arena;
    arena_release(&arena);
}

/* Each character stays one character, so that columns stay true. */
static const char *as_utf8(Arena *arena, const char *bytes, size_t size) {
    const char *text = encoding_normalize(arena, bytes, &size);
    Encoding encoding = encoding_guess(text, size);
    if (encoding == ENCODING_UTF8)
        return text;
    Text converted = {.arena = arena};
    for (; *text; text += encoding_char_size(encoding, text)) {
        unsigned char byte = (unsigned char)*text;
        char character[4];
        uint32_t code_point = byte < 0x80 || encoding == ENCODING_LATIN1 ? byte : REPLACEMENT_CHARACTER;
        text_add_bytes(&converted, character, encoding_write_utf8(character, code_point));
    }
    return text_string(&converted);
}

static Source *add(ReportSources *sources, const char *file, const char *bytes, size_t size) {
    Source *source = arena_alloc(&sources->arena, sizeof *source);
    source->text = bytes ? as_utf8(&sources->arena, bytes, size) : NULL;
    map_put(&sources->arena, &sources->files, arena_strdup(&sources->arena, file), source);
    return source;
}

void report_sources_add(ReportSources *sources, const char *file, const char *text, size_t length) {
    pthread_mutex_lock(&sources->lock);
    add(sources, file, text, length);
    pthread_mutex_unlock(&sources->lock);
}

void report_sources_search_beside(ReportSources *sources, const char *path) {
    const char *slash = strrchr(path, '/');
    if (slash)
        VEC_PUSH(&sources->arena, &sources->folders, arena_strndup(&sources->arena, path, (size_t)(slash - path) + 1));
}

/* PTX may cite any path, and reading a pipe or a terminal would never end. */
static const char *read_plain_file(Arena *arena, const char *path, size_t *size) {
    struct stat status;
    bool is_plain = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    return is_plain ? file_read(arena, path, MAX_SOURCE_SIZE, size) : NULL;
}

static const char *find_and_read(ReportSources *sources, const char *file, size_t *size) {
    Arena *arena = &sources->arena;
    const char *slash = strrchr(file, '/'), *bytes = read_plain_file(arena, file, size);
    for (size_t i = 0; !bytes && i < sources->folders.count; i++) {
        bytes = read_plain_file(arena, arena_printf(arena, "%s%s", sources->folders.items[i], file), size);
        if (!bytes && slash)
            bytes = read_plain_file(arena, arena_printf(arena, "%s%s", sources->folders.items[i], slash + 1), size);
    }
    return bytes;
}

const char *report_sources_text(ReportSources *sources, const char *file) {
    if (!sources || !file)
        return NULL;
    pthread_mutex_lock(&sources->lock);
    Source *source = map_get(&sources->files, file);
    if (!source) {
        size_t size = 0;
        const char *bytes = find_and_read(sources, file, &size);
        source = add(sources, file, bytes, size);
    }
    pthread_mutex_unlock(&sources->lock);
    return source->text;
}
