/* Source files, and spans of text within them. */
#ifndef MINICU_SUPPORT_SOURCE_H
#define MINICU_SUPPORT_SOURCE_H

#include "support/base.h"

typedef struct Compilation Compilation;

/* Where some text was written. A zeroed Span is nowhere. */
typedef struct Span {
    uint32_t file;       // from 1
    uint32_t begin, end; // bytes of the file's decoded text
    uint32_t expansion;  // the macro expansion that brought the text here, or 0
} Span;

/* A place as a person counts it, after `#line`. */
typedef struct Location {
    const char *path; // NULL for nowhere
    uint32_t line, column;
} Location;

/* From the start of `first` to the end of `last`. */
Span source_join(Compilation *c, Span first, Span last);

/* Where `span` starts in the user's file: for text from a macro's body, where the outermost macro was used. */
Location source_locate(Compilation *c, Span span);

/* The text of `span`, in the arena. */
const char *source_text(Compilation *c, Span span);

/* Whether `span` lies in minicu's own prelude, which users never see. */
bool source_is_prelude(const Compilation *c, Span span);

#endif
