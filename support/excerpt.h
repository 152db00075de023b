/* Messages in GCC's form, with the source line and a caret, for the compiler and the runtime alike. */
#ifndef MINICU_SUPPORT_EXCERPT_H
#define MINICU_SUPPORT_EXCERPT_H

#include "support/text.h"

#include <stdio.h>

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* True on a terminal, unless NO_COLOR is set. */
bool excerpt_wants_color(FILE *stream);

/* Adds "file:line:column: error: message\n". A line or column of 0 is left out. */
void excerpt_heading(Text *out, bool color, const char *file, uint32_t line, uint32_t column, Severity severity,
                     const char *message);

/* Adds the numbered source line that starts at `line_text` and ends at a newline or NUL, and under it a caret at
 * character `column` (from 1; 0 for none) that marks `width` characters. A long line is clipped around the caret, and
 * control characters are made harmless. */
void excerpt_line(Text *out, bool color, const char *line_text, uint32_t line, uint32_t column, uint32_t width);

/* The start of line `line` (from 1) of the NUL-terminated `text`, or NULL. Pass the bytes of a file through
 * encoding_normalize first, so that lines count as the compiler counts them. */
const char *excerpt_find_line(const char *text, uint32_t line);

#endif
