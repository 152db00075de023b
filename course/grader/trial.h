/* Grading one test. */
#ifndef MINICU_COURSE_GRADER_TRIAL_H
#define MINICU_COURSE_GRADER_TRIAL_H

#include "course/grader/bounded.h"
#include "course/grader/suite.h"

typedef enum Verdict {
    VERDICT_PASSED,
    VERDICT_SKIPPED,      // an invalid program, whose mistake is for a later stage to find
    VERDICT_BROKE,        // the compiler crashed, or passed a limit
    VERDICT_REFUSED,      // a valid program
    VERDICT_ACCEPTED,     // an invalid one
    VERDICT_WRONG_LINE,   // it was refused, but not at its mistake
    VERDICT_BAD_OUTPUT,   // there is none, or it is malformed, or its kernel takes other parameters
    VERDICT_WRONG_RESULT, // the values, the tokens or the tree
    VERDICT_FINDING,      // a race, a bad access or an endless loop
    VERDICT_SLOW,         // below --min-score
    VERDICT_NOT_GRADED,   // the grader could not do its part
} Verdict;

/* What level 7 counts. */
typedef struct Work {
    uint64_t instructions, sectors;
} Work;

typedef struct Result {
    Verdict verdict;
    const char *message; // of a failure: what was wanted and what came, in a line and perhaps a few more
    const char *repeat;  // a shell command
    bool is_scored;
    unsigned score;
    Work work, unoptimized, optimized;
} Result;

/* One test on its way. All but `arena`, `test` and `scratch` is shared with other threads, and only read. */
typedef struct Trial {
    Arena *arena;
    const Options *options;
    const char *minicuc, *minicurun;
    const Test *test;
    const char *scratch; // a folder of its own
    Result result;
} Trial;

/* Fills in `trial->result`, from the trial's arena. */
void trial_run(Trial *trial);

/* ---- For the files that do a part of that ---- */

/* Records a failure, and returns false. */
bool trial_fail(Trial *trial, Verdict verdict, const char *format, ...) PRINTF_LIKE(3, 4);

const char *trial_file(Trial *trial, const char *name);

/* Runs one of minicu's own programs. `words` ends in NULL, and `more` follows it. */
Ending trial_run_tool(Trial *trial, const char *const *words, Words more);

/* Adds the same command to the one that repeats the test, with the trial's files in the current folder. */
void trial_show(Trial *trial, const char *const *words, Words more);

/* The first lines of what a program printed, made harmless for a terminal. */
const char *trial_quote(Trial *trial, const char *messages);

/* launch.c: runs the kernel of `code`, a file of PTX or LLVM IR as its extension says. */
void launch_grade(Trial *trial, const char *code);

/* compare.c: holds the JSON in the file `theirs` against that in `ours`. */
void compare_grade(Trial *trial, const char *theirs, const char *ours);

#endif
