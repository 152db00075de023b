/* The table of source files and macro expansions, and the way from a span to a line and column. */
#include "support/source.h"

#include "support/compilation.h"
#include "support/file.h"

/* Further into a line than this, a column counts bytes, so that a file of one huge line is not read over and over. */
enum { LONGEST_COUNTED_LINE = 2048 };

uint32_t source_add(Compilation *c, const char *path, const char *bytes, size_t size) {
    SourceFile *file = arena_alloc(&c->arena, sizeof *file);
    file->path = arena_strdup(&c->arena, path);
    file->text = encoding_normalize(&c->arena, bytes, &size);
    file->size = (uint32_t)size;
    file->encoding = encoding_guess(file->text, size);
    VEC_PUSH(&c->arena, &c->sources.files, file);
    return (uint32_t)c->sources.files.count;
}

uint32_t source_open(Compilation *c, const char *path) {
    size_t size;
    const char *bytes = file_read(&c->arena, path, MAX_SOURCE_SIZE, &size);
    if (!bytes)
        return 0;
    uint32_t file = source_add(c, path, bytes, size);
    source_file(c, file)->is_on_disk = true;
    source_file(c, file)->is_library = strstr(path, "/" LIBRARY_FOLDER) != NULL;
    return file;
}

SourceFile *source_file(const Compilation *c, uint32_t file) {
    assert(file >= 1 && file <= c->sources.files.count);
    return c->sources.files.items[file - 1];
}

uint32_t source_add_expansion(Compilation *c, const char *macro, Span use) {
    VEC_PUSH(&c->arena, &c->sources.expansions, (Expansion){.macro = macro, .use = use});
    return (uint32_t)c->sources.expansions.count;
}

static Span use_of_macro(const Compilation *c, Span span) {
    return c->sources.expansions.items[span.expansion - 1].use;
}

Span source_outermost(const Compilation *c, Span span) {
    while (span.expansion)
        span = use_of_macro(c, span);
    return span;
}

Span source_end_of(Span span) {
    span.begin = span.end;
    return span;
}

Span source_join(Compilation *c, Span first, Span last) {
    if (!first.file || !last.file)
        return first.file ? first : last;
    // An expansion is numbered after the one that it lies in, so this climbs to the innermost that holds both.
    while (first.expansion != last.expansion) {
        if (first.expansion > last.expansion)
            first = use_of_macro(c, first);
        else
            last = use_of_macro(c, last);
    }
    if (first.file == last.file) {
        first.begin = last.begin < first.begin ? last.begin : first.begin;
        first.end = last.end > first.end ? last.end : first.end;
    }
    return first;
}

static void find_line_starts(Compilation *c, SourceFile *file) {
    VEC_PUSH(&c->arena, &file->line_starts, 0);
    const char *end = file->text + file->size;
    for (const char *at = file->text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        VEC_PUSH(&c->arena, &file->line_starts, (uint32_t)(at + 1 - file->text));
}

uint32_t source_physical_line(Compilation *c, Span span) {
    SourceFile *file = source_file(c, span.file);
    if (!file->line_starts.count)
        find_line_starts(c, file);
    size_t low = 0, high = file->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(file->line_starts.items[middle] <= span.begin ? &low : &high) = middle;
    }
    return (uint32_t)low + 1;
}

const char *source_line_text(Compilation *c, Span span) {
    uint32_t line = source_physical_line(c, span);
    const SourceFile *file = source_file(c, span.file);
    return file->text + file->line_starts.items[line - 1];
}

static LineMark mark_in_force(const SourceFile *file, uint32_t physical_line) {
    size_t low = 0, high = file->line_marks.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (file->line_marks.items[middle].physical_line <= physical_line)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? file->line_marks.items[low - 1] : (LineMark){.physical_line = 1, .line = 1, .path = file->path};
}

void source_mark_line(Compilation *c, Span directive_end, uint32_t line, const char *path) {
    SourceFile *file = source_file(c, directive_end.file);
    LineMark mark = {.physical_line = source_physical_line(c, directive_end) + 1, .line = line};
    mark.path = path ? path : mark_in_force(file, mark.physical_line).path;
    VEC_PUSH(&c->arena, &file->line_marks, mark);
}

Location source_locate(Compilation *c, Span span) {
    span = source_outermost(c, span);
    if (!span.file)
        return (Location){0};
    const SourceFile *file = source_file(c, span.file);
    uint32_t line = source_physical_line(c, span), start = file->line_starts.items[line - 1];
    size_t before = span.begin - start;
    if (before <= LONGEST_COUNTED_LINE)
        before = encoding_count_chars(file->encoding, file->text + start, before);
    LineMark mark = mark_in_force(file, line);
    return (Location){
        .path = mark.path, .line = mark.line + (line - mark.physical_line), .column = (uint32_t)before + 1};
}

static Span find_column(Compilation *c, Span line_start, uint32_t column) {
    const SourceFile *file = source_file(c, line_start.file);
    Span span = line_start;
    uint32_t line_end = span.begin + (uint32_t)strcspn(file->text + span.begin, "\n");
    while (span.begin < line_end && source_locate(c, span).column < column)
        span.begin++;
    span.end = span.begin < line_end ? span.begin + 1 : span.begin;
    return span;
}

Span source_find(Compilation *c, Location location) {
    for (uint32_t number = 1; location.path && number <= c->sources.files.count; number++) {
        SourceFile *file = source_file(c, number);
        if (!file->line_starts.count)
            find_line_starts(c, file);
        for (uint32_t line = 1; line <= file->line_starts.count; line++) {
            LineMark mark = mark_in_force(file, line);
            bool is_the_line = mark.line + (line - mark.physical_line) == location.line;
            if (is_the_line && strcmp(mark.path, location.path) == 0)
                return find_column(c, (Span){.file = number, .begin = file->line_starts.items[line - 1]},
                                   location.column);
        }
    }
    return (Span){0};
}

const char *source_text(Compilation *c, Span span) {
    if (!span.file)
        return "";
    return arena_strndup(&c->arena, source_file(c, span.file)->text + span.begin, span.end - span.begin);
}

bool source_is_prelude(const Compilation *c, Span span) {
    return span.file && source_file(c, span.file)->is_prelude;
}

bool source_is_library(const Compilation *c, Span span) {
    Span use = source_outermost(c, span); // what a library's macro writes into a user's file is the user's
    return source_is_prelude(c, use) || (use.file && source_file(c, use.file)->is_library);
}
