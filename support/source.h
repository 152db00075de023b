/* Source files, and spans of text within them. */
#ifndef MINICU_SUPPORT_SOURCE_H
#define MINICU_SUPPORT_SOURCE_H

#include "support/encoding.h"
#include "support/vec.h"

typedef struct Compilation Compilation;

enum { MAX_SOURCE_SIZE = 32 << 20 }; // bytes in one file

/* The path of text that minicuc has written on the user's behalf. Its `#line` directives say for which line, and no
 * message quotes it. */
#define GENERATED_PATH "<generated>"

/* The folder, among the toolkit's headers, of the libraries that are written in the language itself. Both halves of a
 * program know such a header by this part of its path, whichever way they have found it. */
#define LIBRARY_FOLDER "minicu_libraries/"

/* Where some text was written. A zeroed Span is nowhere. */
typedef struct Span {
    uint32_t file;       // from 1
    uint32_t begin, end; // bytes of the file's decoded text
    uint32_t expansion;  // the macro expansion that brought the text here, or 0
} Span;

/* A place as a person counts it, after `#line`. */
typedef struct Location {
    const char *path;      // NULL for nowhere
    uint32_t line, column; // from 1; a column counts characters, and a tab is one
} Location;

/* What a `#line` directive says of the lines from `physical_line` on. */
typedef struct LineMark {
    uint32_t physical_line, line;
    const char *path;
} LineMark;

/* One reading of a file: a header that is included twice has two. */
typedef struct SourceFile {
    const char *path;
    const char *text; // normalized and NUL-terminated
    uint32_t size;
    Encoding encoding;
    bool is_prelude;
    bool is_on_disk;
    bool is_library;           // a header in LIBRARY_FOLDER
    VEC(uint32_t) line_starts; // filled when a place in the file is first asked for
    VEC(LineMark) line_marks;
} SourceFile;

typedef struct Expansion {
    const char *macro;
    Span use;
} Expansion;

typedef struct Sources {
    VEC(SourceFile *) files; // Span.file - 1 indexes it
    VEC(Expansion) expansions;
} Sources;

/* Reads a file and returns its number, or 0 with the cause in errno: EFBIG past MAX_SOURCE_SIZE. */
uint32_t source_open(Compilation *c, const char *path);

/* The same for bytes in memory, which are copied. `path` is only what messages call them. */
uint32_t source_add(Compilation *c, const char *path, const char *bytes, size_t size);

SourceFile *source_file(const Compilation *c, uint32_t file);

/* Records that `macro` was expanded at `use`, and returns the number for Span.expansion. */
uint32_t source_add_expansion(Compilation *c, const char *macro, Span use);

/* `#line`: the line after the one that holds `directive_end` is `line`, of `path` unless that is NULL. */
void source_mark_line(Compilation *c, Span directive_end, uint32_t line, const char *path);

/* `span` itself, or for text from a macro's body the use of the outermost macro. */
Span source_outermost(const Compilation *c, Span span);

/* The line of the file where `span` starts, whatever `#line` says. */
uint32_t source_physical_line(Compilation *c, Span span);

/* The start of that line's text. */
const char *source_line_text(Compilation *c, Span span);

/* The empty span just past `span`. */
Span source_end_of(Span span);

/* From the start of `first` to the end of `last`. */
Span source_join(Compilation *c, Span first, Span last);

/* Where `span` starts in the user's file: for text from a macro's body, where the outermost macro was used. */
Location source_locate(Compilation *c, Span span);

/* The way back: the character at `location`, in the first file that has such a place. Zeroed if none has. */
Span source_find(Compilation *c, Location location);

/* The text of `span`, in the arena. */
const char *source_text(Compilation *c, Span span);

/* Whether `span` lies in minicu's own prelude, which users never see. */
bool source_is_prelude(const Compilation *c, Span span);

/* Whether `span` lies in code that comes with minicu: the prelude, or a library's header. */
bool source_is_library(const Compilation *c, Span span);

#endif
