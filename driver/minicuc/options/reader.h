/* What the files that read minicuc's command line share. A function that returns false has said what is wrong. */
#ifndef MINICU_DRIVER_MINICUC_OPTIONS_READER_H
#define MINICU_DRIVER_MINICUC_OPTIONS_READER_H

#include "driver/flags/flags.h"
#include "driver/minicuc/options.h"
#include "support/text.h"

/* A setting that --use_fast_math changes only if no flag of its own is given, before or after. */
typedef enum Choice { CHOICE_UNSAID, CHOICE_FALSE, CHOICE_TRUE } Choice;

typedef struct Reader {
    Arena *arena;
    Options *options;
    Words paths;
    Words unknown_flags;
    bool forwards_unknown_flags;
    unsigned file_depth;   // of --options-file
    const char *goal_flag; // the flag that chose `options->goal`, or NULL
    bool lists_passes;     // which depend on flags that may follow
    bool prints;           // the default output is stdout
    bool all_are_cuda;     // -x cu
    const char *too_old;   // the name of one that is no longer supported
    Choice flushes, divides_precisely, roots_precisely;
    bool has_stream_per_thread, has_extended_lambdas, has_relaxed_constexpr;
} Reader;

static inline bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

/* options.c */
void reader_warn(Reader *r, const char *message);
bool reader_refuse(Reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* lists.c: nvcc's ways to put several words in one. In all, `\,` is a comma that parts nothing. */

/* For -Xcompiler and its kin. Commas and spaces part the words, but for the commas of -Wl,. */
Words list_of_flags(Arena *arena, const char *list);

/* For -D and -U. A comma parts two macros only where a name follows it, outside brackets and quotes. */
Words list_of_macros(Arena *arena, const char *list);

/* For -I and its kin. Commas part the paths, unless the whole is one that exists. */
Words list_of_paths(Arena *arena, const char *list);

/* For --options-file: words as a shell would part them, with nothing expanded. */
Words list_of_arguments(Arena *arena, const char *text);

/* target.c: the GPU, and the arithmetic on it. */
bool target_add_architecture(Reader *r, const char *name, bool replaces);
bool target_add_generated_code(Reader *r, const Flag *flag);
bool target_limit_registers(Reader *r, const char *count);
bool target_read_assembler_flags(Reader *r, const char *list);

/* Settles what the flags have left open, and defines the macros that tell a program of them. */
void target_finish(Reader *r);

/* host_flags.c */
void host_flags_add_include_folder(Reader *r, const char *folder);
void host_flags_add_libraries(Reader *r, const char *list);
void host_flags_add_warning(Reader *r, const char *name);

/* Takes from the flags for the host's compiler those that device code must follow too. */
bool host_flags_share(Reader *r);

/* files.c: tells what each input is, chooses the goal if no flag has, and sees that no output replaces a source. */
bool files_settle(Reader *r);

#endif
