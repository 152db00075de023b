/* minicurun's command line. */
#ifndef MINICU_DRIVER_MINICURUN_COMMAND_H
#define MINICU_DRIVER_MINICURUN_COMMAND_H

#include "driver/minicurun/arguments/arguments.h"
#include "support/process.h"

#include <stdio.h>

typedef enum Goal { GOAL_LAUNCH, GOAL_PROGRAM, GOAL_LIST_KERNELS, GOAL_LIST_DEVICES, GOAL_HELP, GOAL_VERSION } Goal;

typedef struct Command {
    Goal goal;
    const char *file;
    bool is_built;           // the file is a program that needs no compiling
    Words more_files;        // of a whole program
    Words program_arguments; // after --
    Words compiler_flags;
    bool has_arch;
    AssignmentVec options; // those of minicu.h, which have also been set in the context

    const char *kernel;
    MinicuDim3 grid, block; // zeros if not given
    bool has_shared;
    uint64_t shared;
    AssignmentVec arguments, saves, expectations;
    Words prints;
    Tolerance tolerance;
    uint32_t repeats; // 0 if not given
    bool is_quiet, compares;

    Words words; // as given, less the program's name and --shared
} Command;

/* Fills in `command`, and sets the options of `context`. Gives NULL, or what is wrong. */
const char *command_parse(Arena *arena, int argc, char **argv, MinicuContext *context, Command *command);

void command_print_help(FILE *out);

#endif
