/* minicugrade's command line. */
#ifndef MINICU_COURSE_GRADER_OPTIONS_H
#define MINICU_COURSE_GRADER_OPTIONS_H

#include "support/process.h"

/* How far the compiler is taken to go, and so what its output holds. */
typedef enum Stage { STAGE_TOKENS, STAGE_AST, STAGE_CHECK, STAGE_RUN } Stage;

typedef struct Options {
    Words command; // the compiler under test
    Stage stage;
    unsigned last_level;
    Words folders;    // --tests
    Words patterns;   // --only
    const char *json; // or NULL
    uint64_t jobs;
    uint64_t min_score;
    double timeout; // in seconds, for each process
    uint64_t max_memory, max_steps;
    bool wants_help, wants_version, wants_list;
} Options;

/* If the command line is wrong, it says why on stderr and returns false. */
bool options_parse(Arena *arena, int argc, char **argv, Options *options);

const char *options_stage_name(Stage stage);

/* Prints "minicugrade: error: ..." and returns false. */
bool options_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

extern const char options_help[];

#endif
