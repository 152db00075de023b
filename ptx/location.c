/* Line information: .file and .loc. */
#include "ptx/reader.h"

#include <ctype.h>
#include <stdlib.h>

/* Undoes the string's backslash escapes. */
static char *unquote(Reader *r, PtxSpan string) {
    char *name = arena_strndup(r->arena, r->text + string.offset + 1, string.length - 2), *out = name;
    for (const char *in = name; *in;) {
        if (*in != '\\') {
            *out++ = *in++;
        } else if (in[1] < '0' || in[1] > '7') {
            *out++ = in[1];
            in += 2;
        } else {
            int byte = 0;
            in++;
            for (int digits = 0; digits < 3 && *in >= '0' && *in <= '7'; digits++)
                byte = byte * 8 + *in++ - '0';
            *out++ = (char)byte;
        }
    }
    *out = '\0';
    return name;
}

/* minicuc writes the bytes that the driver refuses as %XX (docs/ptx-metadata.md). */
static void decode_percents(char *name) {
    char *out = name;
    for (const char *in = name; *in;) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 3;
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

void ptx_add_file(Reader *r, PtxSpan number, PtxSpan string) {
    uint32_t index = ptx_small_integer(r, number);
    const char *key = arena_copy(&r->scratch, &index, sizeof index);
    if (map_get_bytes(&r->files, key, sizeof index))
        ptx_fail(r, number, "file %u is already defined", index);
    map_put_bytes(&r->scratch, &r->files, key, sizeof index, unquote(r, string));
}

Place ptx_place(Reader *r, PtxSpan file, PtxSpan line, PtxSpan column) {
    ptx_check_memory(r, file);
    return (Place){ptx_small_integer(r, file), ptx_small_integer(r, line), ptx_small_integer(r, column)};
}

static PtxLocation *new_location(Reader *r, Place place, const PtxLocation *inlined_at) {
    PtxLocation *location = arena_alloc(r->arena, sizeof *location);
    *location = (PtxLocation){.line = place.line, .column = place.column, .inlined_at = inlined_at};
    VEC_PUSH(&r->scratch, &r->file_uses, (FileUse){location, place.file});
    map_put_bytes(&r->scratch, &r->locations, arena_copy(&r->scratch, &place, sizeof place), sizeof place, location);
    return location;
}

void ptx_set_location(Reader *r, Place place, const Place *caller) {
    // `inlined_at` names only the nearest caller. The latest .loc of that place says where it was inlined in turn.
    const PtxLocation *inlined_at = NULL;
    if (caller && !(inlined_at = map_get_bytes(&r->locations, (const char *)caller, sizeof *caller)))
        inlined_at = new_location(r, *caller, NULL);
    r->location = new_location(r, place, inlined_at);
}

/* Compilers put .file after the code that uses it. */
void ptx_name_files(Reader *r) {
    for (size_t i = 0; r->has_minicu_metadata && i < r->files.capacity; i++)
        if (r->files.entries[i].key)
            decode_percents(r->files.entries[i].value);
    for (size_t i = 0; i < r->file_uses.count; i++) {
        const FileUse *use = &r->file_uses.items[i];
        const char *name = map_get_bytes(&r->files, (const char *)&use->file, sizeof use->file);
        use->location->file = name ? name : "<unknown>";
    }
}
