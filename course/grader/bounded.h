/* Running a program that may hang, crash, fill memory or write without end. This guards against mistakes, and is no
 * sandbox: the program has all the rights of whoever runs the grader. */
#ifndef MINICU_COURSE_GRADER_BOUNDED_H
#define MINICU_COURSE_GRADER_BOUNDED_H

#include "course/grader/options.h"

enum { MAX_MESSAGES_SIZE = 1 << 20, MAX_OUTPUT_SIZE = 16 << 20 };

typedef struct Bounded {
    Words words;
    const char *log;    // a file for what it prints, which is replaced
    const char *output; // the file that it is to write, or NULL
} Bounded;

typedef struct Ending {
    const char *problem; // "did not end within 10 seconds"; NULL if it exited by itself
    bool did_not_start;
    int exit_code;
    const char *messages; // its stdout and stderr together, cut short at the limit
} Ending;

/* Nothing that it has started is left running afterwards. */
Ending bounded_run(Arena *arena, const Options *options, Bounded bounded);

/* From now on, Ctrl-C and its kin end each program that is running, and are remembered: the signal, or 0. */
void bounded_catch_signals(void);
int bounded_caught_signal(void);

#endif
