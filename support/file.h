/* Reading and writing whole files, and finding the running program. A function that fails leaves the cause in
 * errno. */
#ifndef MINICU_SUPPORT_FILE_H
#define MINICU_SUPPORT_FILE_H

#include "support/arena.h"

#include <limits.h>

/* The file's bytes and a NUL after them, or NULL. EFBIG if it holds more than `limit` bytes. Pipes work too. */
char *file_read(Arena *arena, const char *path, size_t limit, size_t *size);

/* Replaces `path` whole or not at all: neither a full disk nor Ctrl-C leaves a partial or a temporary file.
 * A device or a pipe, such as /dev/null, is written in place. So is a stream that is already open, such as
 * /dev/stdout, at its own position: it may be adding to a log. */
bool file_write(const char *path, const void *bytes, size_t size);

/* The same in pieces, for a caller that handles Ctrl-C itself. Once it is open, either finish it or abandon it. */
typedef struct FileOutput {
    int fd;
    char target[PATH_MAX];
    char temporary[PATH_MAX + 64]; // empty if it is written in place
} FileOutput;

bool file_output_open(FileOutput *output, const char *path);
bool file_output_add(FileOutput *output, const void *bytes, size_t size);
bool file_output_finish(FileOutput *output);
void file_output_abandon(FileOutput *output);

/* Whether both paths exist and are one file, by whatever links. */
bool file_same(const char *a, const char *b);

/* Whether `path` ends in `extension` (".ptx"), in either case. */
bool file_has_extension(const char *path, const char *extension);

/* The folder of the running executable, with links resolved, or NULL. */
char *file_program_folder(Arena *arena);

#endif
