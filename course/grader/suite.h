/* The tests: finding their files, and reading what the comments in each expect. */
#ifndef MINICU_COURSE_GRADER_SUITE_H
#define MINICU_COURSE_GRADER_SUITE_H

#include "course/grader/options.h"

typedef struct Test {
    const char *name; // "level2/valid/vecadd"
    const char *path;
    unsigned level;
    VEC(Words) launches; // of a valid program: minicurun's flags, with `--expect`
    unsigned error_line; // of an invalid one; else 0
    const char *error;   // what is wrong with it
} Test;

typedef VEC(Test) TestVec;

/* Those of `own_folder` and of --tests that the options choose, by level and then by name. If one cannot be read or
 * would check nothing, it says why on stderr and returns false. */
bool suite_load(Arena *arena, const Options *options, const char *own_folder, TestVec *tests);

#endif
