/* Reads a call graph out of assembly, with the lines of its `.file` and `.loc` directives. */
#include "driver/minicuc/host/callers.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CALLERS = 64 }; // in one chain, which may be a circle

static const char SYMBOL_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct Use {
    const char *function;
    HostPlace place; // the latest line of the user's in that function; with no file, if it has had none
} Use;

typedef struct Reader {
    const HostUnit *unit;
    Map user_files; // by their number in the assembly
    Use here;
    Callers callers;
} Reader;

/* Local labels start with a dot, or on Mach-O with `Lfunc`. -pg starts each function with a numbered one. */
const char *callers_read_label(Arena *arena, const char *line) {
    size_t length = strcspn(line, " \t:\n");
    bool is_local = strchr(".#0123456789", line[0]) || strncmp(line, "Lfunc", strlen("Lfunc")) == 0;
    return line[length] == ':' && length > 0 && !is_local ? arena_strndup(arena, line, length) : NULL;
}

/* What follows the directive, or NULL if the line is something else. */
static const char *operands_of(const char *line, const char *directive) {
    size_t length = strlen(directive);
    if (strncmp(line, directive, length) != 0 || !strchr(" \t", line[length]))
        return NULL;
    return line + length + strspn(line + length, " \t");
}

/* 3 "lab.cu" */
static void read_file(Reader *r, const char *operands) {
    Arena *arena = r->unit->arena;
    const char *text = arena_strndup(arena, operands, strcspn(operands, "\n"));
    for (size_t i = 0; i < r->unit->files.count; i++) {
        HostFile *file = r->unit->files.items[i];
        if (file->origin == ORIGIN_USER && strstr(text, file->quoted))
            map_put(arena, &r->user_files, arena_strndup(arena, text, strcspn(text, " \t")), file);
    }
}

/* 3 12 5: the file, the line and the column */
static void read_location(Reader *r, const char *operands) {
    size_t length = strcspn(operands, " \t\n");
    const HostFile *file = map_get_bytes(&r->user_files, operands, length);
    uint32_t line = file ? (uint32_t)strtoul(operands + length, NULL, 10) : 0;
    if (line > 0)
        r->here.place = (HostPlace){.file = file, .line = line, .column = 1};
}

/* The libraries' functions are templates, so their symbols are mangled ones. */
static void read_instruction(Reader *r, const char *line) {
    for (const char *word = line; *word && *word != '\n';) {
        size_t length = strspn(word, SYMBOL_CHARACTERS);
        bool is_mangled = strncmp(word, "_Z", 2) == 0 || strncmp(word, "__Z", 3) == 0;
        bool is_own = is_mangled && strncmp(word, r->here.function, length) == 0;
        if (is_mangled && !is_own && !map_get_bytes(&r->callers.uses, word, length))
            map_put_bytes(r->unit->arena, &r->callers.uses, word, length,
                          arena_copy(r->unit->arena, &r->here, sizeof r->here));
        word += length > 0 ? length : 1;
    }
}

static void read_line(Reader *r, const char *line) {
    const char *label = callers_read_label(r->unit->arena, line);
    line += strspn(line, " \t");
    if (label) // of `f.isra.0`, a copy that the optimiser made, callers are known by the first part
        r->here = (Use){.function = arena_strndup(r->unit->arena, label, strcspn(label, "."))};
    else if (operands_of(line, ".file"))
        read_file(r, operands_of(line, ".file"));
    else if (operands_of(line, ".loc"))
        read_location(r, operands_of(line, ".loc"));
    else if (r->here.function && !strchr(".#", line[0]))
        read_instruction(r, line);
}

Callers callers_read(const HostUnit *unit, const char *assembly) {
    Reader reader = {.unit = unit};
    for (const char *line = assembly; line; line = strchr(line, '\n'), line = line ? line + 1 : NULL)
        read_line(&reader, line);
    return reader.callers;
}

const HostPlace *callers_find_user(const Callers *callers, const char *symbol) {
    for (int i = 0; i < MAX_CALLERS; i++) {
        const Use *use = map_get(&callers->uses, symbol);
        if (!use)
            return NULL;
        if (use->place.file)
            return &use->place;
        symbol = use->function;
    }
    return NULL;
}
