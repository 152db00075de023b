/* --level N: holding a program to the language of one level of the course. The pages in course/ define them. */
#ifndef MINICU_COURSE_LEVELS_LEVEL_H
#define MINICU_COURSE_LEVELS_LEVEL_H

#include "course/levels/count.h"
#include "lexer/preprocess.h"
#include "parser/ast.h"
#include "sema/program.h"

/* What the stages have made of a file, with no error. `tree` and `program` are NULL for a stage that has not run. */
typedef struct LevelInput {
    const Preprocessed *tokens;
    const AstUnit *tree;
    const Program *program;
} LevelInput;

/* Reports each construct that `level` lacks, with the level that has it. */
void level_check(Compilation *c, unsigned level, LevelInput input);

#endif
