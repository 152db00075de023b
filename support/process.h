/* Starting another program and collecting what it writes. No shell is involved, so no word is ever interpreted.
 *
 *     Process process = {.arena = arena, .words = words};
 *     process_capture(&process, STDOUT_FILENO, &output);
 *     if (process_start(&process))
 *         process_wait(&process);
 */
#ifndef MINICU_SUPPORT_PROCESS_H
#define MINICU_SUPPORT_PROCESS_H

#include "support/text.h"
#include "support/vec.h"

#include <sys/types.h>

typedef VEC(const char *) Words;

enum { MAX_REDIRECTIONS = 4 };

typedef enum RedirectionKind { REDIRECT_FROM_FILE, REDIRECT_TO_FILE, REDIRECT_TO_TEXT } RedirectionKind;

/* What one of the child's file descriptors is connected to. */
typedef struct Redirection {
    RedirectionKind kind;
    int descriptor;
    const char *path;
    Text *text;
    int reading_end, writing_end; // of the pipe that fills `text`; -1 while closed
} Redirection;

typedef struct Process {
    Arena *arena;
    Words words;         // the program's name, then its arguments
    const char *program; // NULL to run words[0], which is looked up in PATH if it has no slash
    bool has_own_group;  // so that one signal reaches the processes that it starts too
    Redirection redirections[MAX_REDIRECTIONS];
    size_t redirection_count;

    pid_t id;
    int exit_code, signal; // once it has ended; one of them is 0
} Process;

/* Before the start. A descriptor that is not redirected is shared with the caller. */
void process_read_from(Process *process, int descriptor, const char *path);
void process_append_to(Process *process, int descriptor, const char *path);
void process_capture(Process *process, int descriptor, Text *text);

/* False if it could not be started, with the cause in errno. */
bool process_start(Process *process);

/* Collects output for about that long at most, and returns whether the process has ended. */
bool process_poll(Process *process, int milliseconds);

/* Collects output until the process has ended. With nothing captured, it is safe in a signal handler. */
void process_wait(Process *process);

#endif
