/* Reads the user's files, and picks the host's macros that matter to them. */
#include "driver/minicuc/host/sources.h"

#include "support/file.h"

#include <ctype.h>

UserSource sources_read_one(Arena *arena, const char *path) {
    size_t size = 0;
    const char *bytes = file_read(arena, path, MAX_SOURCE_SIZE, &size);
    if (!bytes)
        return (UserSource){.path = path};
    bool is_utf16 = size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0 ||
                                  bytes[0] == '\0' || bytes[1] == '\0');
    return (UserSource){path, encoding_normalize(arena, bytes, &size), is_utf16};
}

UserSources sources_read(const HostUnit *unit) {
    UserSources sources = {0};
    for (size_t i = 0; i < unit->files.count; i++) {
        const HostFile *file = unit->files.items[i];
        UserSource source = {0};
        if (file->origin == ORIGIN_USER && file->is_read)
            source = sources_read_one(unit->arena, file->path);
        if (source.text)
            VEC_PUSH(unit->arena, &sources, source);
    }
    return sources;
}

/* ---- Macros ---- */

typedef struct MacroPicker {
    const HostUnit *unit;
    Map done;
    VEC(const HostMacro *) picked;
    Text directives;
} MacroPicker;

static bool is_reserved(const char *name) {
    return name[0] == '_' && name[1] == '_';
}

/* Whether the host had it from outside the program. CUDA's qualifiers are keywords to the device half. */
static bool is_system_macro(const HostMacro *macro) {
    if (!macro || macro->is_undefined || macro->file->origin == ORIGIN_USER)
        return false;
    if (macro->file->origin == ORIGIN_LIBRARY) // the device half reads that header for itself
        return false;
    return macro->file->origin != ORIGIN_MINICU || !is_reserved(macro->name) || strncmp(macro->name, "__CUDA", 6) == 0;
}

static void pick_name(MacroPicker *picker, const char *name, size_t length, bool is_tested) {
    const HostMacro *macro = map_get_bytes(&picker->unit->macros, name, length);
    bool is_system = is_system_macro(macro);
    bool is_lacking = is_tested && !is_system && !is_reserved(name) && !(name[0] >= '0' && name[0] <= '9') &&
                      !(length == strlen("defined") && memcmp(name, "defined", length) == 0);
    if ((!is_system && !is_lacking) || map_get_bytes(&picker->done, name, length))
        return;
    map_put_bytes(picker->unit->arena, &picker->done, name, length, picker);
    if (is_lacking) {
        text_printf(&picker->directives, "#undef %.*s\n", (int)length, name);
        return;
    }
    // minicu's own `assert` or `INFINITY` suits device code better than the C library's.
    if (macro->file->origin == ORIGIN_COMPILER)
        text_printf(&picker->directives, "#undef %s\n", macro->name);
    text_printf(&picker->directives, "#ifndef %s\n#define %s\n#endif\n", macro->name, macro->definition);
    VEC_PUSH(picker->unit->arena, &picker->picked, macro);
}

static bool starts_conditional(const char *line) {
    line += strspn(line, " \t");
    if (*line++ != '#')
        return false;
    line += strspn(line, " \t");
    return strncmp(line, "if", 2) == 0 || strncmp(line, "elif", 4) == 0;
}

static size_t word_length(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '$' || (*end & 0x80))
        end++;
    return (size_t)(end - text);
}

/* Words in comments and strings are taken for names too, which does no harm. */
static void pick_names(MacroPicker *picker, const char *text) {
    bool is_tested = starts_conditional(text);
    for (const char *at = text; *at;) {
        size_t length = word_length(at);
        if (length > 0)
            pick_name(picker, at, length, is_tested && !(*at & 0x80));
        else if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            is_tested = false;
        else if (*at == '\n' && !(at > text && at[-1] == '\\'))
            is_tested = starts_conditional(at + 1);
        at += length ? length : 1;
    }
}

const char *sources_system_macros(const HostUnit *unit, const UserSources *sources) {
    MacroPicker picker = {.unit = unit, .directives = {.arena = unit->arena}};
    for (size_t i = 0; i < sources->count; i++)
        pick_names(&picker, sources->items[i].text);
    for (size_t i = 0; i < picker.picked.count; i++) // the list grows by what these definitions name
        pick_names(&picker, picker.picked.items[i]->definition);
    return text_string(&picker.directives);
}

Words sources_system_folders(const HostUnit *unit) {
    // Each of these headers lies at the top of one folder of the search path, and every .cu file includes them all.
    static const char *const landmarks[] = {"/cuda_runtime.h", "/cstdlib",     "/bits/c++config.h",
                                            "/stddef.h",       "/sys/cdefs.h", "/assert.h"};
    Words folders = {0};
    for (size_t i = 0; i < unit->files.count; i++) {
        const HostFile *file = unit->files.items[i];
        for (size_t k = 0; k < COUNT_OF(landmarks) && file->origin != ORIGIN_USER; k++)
            if (file_has_extension(file->path, landmarks[k]))
                VEC_PUSH(unit->arena, &folders,
                         arena_strndup(unit->arena, file->path, strlen(file->path) - strlen(landmarks[k])));
    }
    VEC_PUSH(unit->arena, &folders, "/usr/local/include");
    return folders;
}
