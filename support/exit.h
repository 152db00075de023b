/* The exit codes of both commands, by who is at fault. */
#ifndef MINICU_SUPPORT_EXIT_H
#define MINICU_SUPPORT_EXIT_H

typedef enum ExitCode {
    EXIT_OK = 0,
    EXIT_PROGRAM = 1,     // the user's program: a compile error, a finding, a wrong result
    EXIT_ENVIRONMENT = 2, // the call or the machine: a bad flag, a missing file, no such device
    EXIT_INTERNAL = 3,    // minicu itself
} ExitCode;

#endif
