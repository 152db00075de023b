/* minicurun's flags, and its help. */
#include "driver/minicurun/command.h"

#include "driver/minicurun/built.h"
#include "driver/minicurun/compiler_flag.h"
#include "support/file.h"
#include "support/quantity.h"

#include <string.h>
#include <unistd.h>

enum { MAX_REPEATS = 1000000 };
static const Tolerance DEFAULT_TOLERANCE = {.relative = 1e-5, .absolute = 1e-8};

static const char USAGE[] =
    "usage: minicurun FILE --grid X[,Y[,Z]] --block X[,Y[,Z]] [flags]   launch a kernel of PTX or source\n"
    "       minicurun PROG.cu [flags] [-- ARGS]                         build and run a whole program\n"
    "       minicurun PROGRAM [flags] [-- ARGS]                         run one that is built already\n";

static const char SPEC_HELP[] =
    "\nNAME is a parameter's name or its position from 0, or a __constant__ or __device__ variable.\n"
    "SPEC is [TYPE:]VALUE. TYPE (i8 ... u64, f16, f32, f64) is needed only for PTX with no signature.\n"
    "  3   {1,2.5}                 a scalar; a struct or vector\n"
    "  1,2,3   5,                  a buffer of these values\n"
    "  zeros:N  iota:N  fill:V:N   N is a count, a shape such as 480x640, or another argument's name\n"
    "  uninit:N  random:N[:SEED]\n"
    "  @FILE   gray:@FILE.png      a file in one of --save's formats\n"
    "  null   &NAME[+K]            no buffer; a pointer K elements into another argument\n"
    "  tex[,linear][,wrap|,border][,normalized]:SPEC   a texture over that buffer\n"
    "A parameter with no --arg gets a default from the kernel's signature.\n"
    "\nExit status: 0 all is well, 1 the program is at fault, 2 the call or the machine is, 3 minicu is.\n";

typedef enum FlagKind {
    FLAG_GRID,
    FLAG_BLOCK,
    FLAG_KERNEL,
    FLAG_SHARED,
    FLAG_ARG,
    FLAG_SAVE,
    FLAG_PRINT,
    FLAG_REPEAT,
    FLAG_COMPARE, // the last of those that only a launch takes
    FLAG_EXPECT,
    FLAG_RTOL,
    FLAG_ATOL,
    FLAG_QUIET,
    FLAG_OPTION, // one of minicu.h's, of the same name
    FLAG_LIST_KERNELS,
    FLAG_LIST_DEVICES,
    FLAG_HELP,
    FLAG_VERSION,
} FlagKind;

typedef struct Flag {
    const char *name;
    const char *value; // what it takes, or NULL
    FlagKind kind;
    const char *help;
} Flag;

static const Flag flags[] = {
    {"--grid", "X[,Y[,Z]]", FLAG_GRID, "blocks in the grid"},
    {"--block", "X[,Y[,Z]]", FLAG_BLOCK, "threads in a block"},
    {"--kernel", "NAME", FLAG_KERNEL, "which kernel, where there are several"},
    {"--list-kernels", NULL, FLAG_LIST_KERNELS, "validate FILE and print its signatures"},
    {"--shared", "BYTES", FLAG_SHARED, "dynamic shared memory"},
    {"--device", "auto|cpu|gpu[:N]", FLAG_OPTION, "auto takes a GPU if one works, else the CPU"},
    {"--list-devices", NULL, FLAG_LIST_DEVICES, "print the devices"},
    {"--arg", "NAME=SPEC", FLAG_ARG, "set a parameter or a variable"},
    {"--save", "NAME=FILE", FLAG_SAVE, "write a buffer as .npy, .csv, .tsv, .txt, .bin, .png, .pgm or .ppm"},
    {"--expect", "NAME=SPEC", FLAG_EXPECT, "compare a buffer with these values"},
    {"--rtol", "R", FLAG_RTOL, "floats may differ by atol + rtol * |want|; default 1e-5"},
    {"--atol", "A", FLAG_ATOL, "default 1e-8"},
    {"--print", "NAME", FLAG_PRINT, "print a whole buffer"},
    {"--quiet", NULL, FLAG_QUIET, "print only what was asked for, and the kernel's printf"},
    {"--repeat", "N", FLAG_REPEAT, "launch N times from the same inputs, and give the median time"},
    {"--threads", "N", FLAG_OPTION, "the CPU device's worker threads; default all cores"},
    {"--timeout", "SECONDS", FLAG_OPTION, "stop the whole run, and say where the threads are"},
    {"--max-steps", "N", FLAG_OPTION, "the same, by warp instructions on the CPU device"},
    {"--max-memory", "BYTES", FLAG_OPTION, "the CPU device's memory; default 4G"},
    {"--max-output", "BYTES", FLAG_OPTION, "the CPU device's printf output; default 8M"},
    {"--cpu-devices", "N", FLAG_OPTION, "how many devices the CPU poses as, for a whole program"},
    {"--check", NULL, FLAG_OPTION, "find races, uninitialized reads and barrier misuse"},
    {"--no-allow", NULL, FLAG_OPTION, "ignore `// minicu: allow KIND` comments, as a grader would"},
    {"--trace", "THREAD[@BLOCK]", FLAG_OPTION, "show each line that one thread runs, with its values"},
    {"--watch", "NAME[INDEX]", FLAG_OPTION, "show each read and write of one element; may be repeated"},
    {"--profile", NULL, FLAG_OPTION, "count memory traffic, bank conflicts and divergence by line"},
    {"--estimate", NULL, FLAG_OPTION, "estimate each launch's time on a GPU, and say what bounds it"},
    {"--baseline", "REPORT.json", FLAG_OPTION, "show the counts and estimates beside those of an earlier run"},
    {"--gpu-model", "NAME", FLAG_OPTION, "the GPU for estimates (default H100), caches and occupancy"},
    {"--registers", "N", FLAG_OPTION, "a thread's registers, in place of minicu's estimate"},
    {"--compare", NULL, FLAG_COMPARE, "run on the CPU and on a GPU, and show where the buffers differ"},
    {"--json", "FILE", FLAG_OPTION, "write the run's report for a program"},
    {"--html", "FILE", FLAG_OPTION, "write the run's report for a person"},
    {"--help", NULL, FLAG_HELP, "print this"},
    {"--version", NULL, FLAG_VERSION, "print the version"},
};

void command_print_help(FILE *out) {
    fprintf(out, "%s\n", USAGE);
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        fprintf(out, "  %s %-*s %s\n", flag->name, 26 - (int)strlen(flag->name), flag->value ? flag->value : "",
                flag->help);
    fprintf(out, "  %-27s %s\n%s", "-D -U -I -O -G -arch ...", "passed to minicuc, when FILE is source", SPEC_HELP);
}

typedef struct Parser {
    Arena *arena;
    MinicuContext *context;
    Command *command;
    char **next;             // ends in NULL
    const char *launch_flag; // the first that only a launch takes
} Parser;

static bool parse_dim3(Arena *arena, const char *text, MinicuDim3 *result) {
    char *sides = arena_strdup(arena, text);
    for (char *comma = sides; (comma = strchr(comma, ','));)
        *comma = 'x';
    Shape shape = {.sides = {1, 1, 1}};
    if (!spec_parse_shape(sides, &shape) || shape.rank > 3)
        return false;
    for (size_t i = 0; i < shape.rank; i++)
        if (shape.sides[i] == 0 || shape.sides[i] > UINT32_MAX)
            return false;
    *result = (MinicuDim3){(uint32_t)shape.sides[0], (uint32_t)shape.sides[1], (uint32_t)shape.sides[2]};
    return true;
}

static bool parse_assignment(Arena *arena, const char *text, AssignmentVec *list) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        return false;
    VEC_PUSH(arena, list, (Assignment){arena_strndup(arena, text, (size_t)(equals - text)), equals + 1});
    return true;
}

static const char *set_option(Parser *p, const char *name, const char *value) {
    if (minicu_set_option(p->context, name, value) != MINICU_OK)
        return arena_printf(p->arena, "--%s", minicu_error_message(p->context));
    VEC_PUSH(p->arena, &p->command->options, (Assignment){name, value});
    return NULL;
}

static bool has_option(const Command *command, const char *name) {
    for (size_t i = 0; i < command->options.count; i++) {
        if (strcmp(command->options.items[i].name, name) == 0)
            return true;
    }
    return false;
}

/* A model alone would show nothing. */
static void imply_profile(Parser *p) {
    const Command *command = p->command;
    if (has_option(command, "gpu-model") && !has_option(command, "estimate") && !has_option(command, "profile"))
        set_option(p, "profile", "1");
}

static void set_goal(Command *command, Goal goal) {
    command->goal = goal > command->goal ? goal : command->goal;
}

/* Gives NULL, or what the flag takes if `value` is not that. */
static const char *apply(Parser *p, const Flag *flag, const char *value) {
    static const char SIDES[] = "one to three whole numbers, each from 1 to the device's limit, such as 32 or 16,16";
    Command *c = p->command;
    uint64_t count;
    switch (flag->kind) {
    case FLAG_GRID: return parse_dim3(p->arena, value, &c->grid) ? NULL : SIDES;
    case FLAG_BLOCK: return parse_dim3(p->arena, value, &c->block) ? NULL : SIDES;
    case FLAG_KERNEL: c->kernel = value; return NULL;
    case FLAG_SHARED: return (c->has_shared = quantity_parse_size(value, &c->shared)) ? NULL : "a number of bytes";
    case FLAG_ARG: return parse_assignment(p->arena, value, &c->arguments) ? NULL : flag->value;
    case FLAG_SAVE: return parse_assignment(p->arena, value, &c->saves) ? NULL : flag->value;
    case FLAG_EXPECT: return parse_assignment(p->arena, value, &c->expectations) ? NULL : flag->value;
    case FLAG_RTOL: return quantity_parse_real(value, &c->tolerance.relative) ? NULL : "a number, 0 or more";
    case FLAG_ATOL: return quantity_parse_real(value, &c->tolerance.absolute) ? NULL : "a number, 0 or more";
    case FLAG_PRINT: VEC_PUSH(p->arena, &c->prints, value); return NULL;
    case FLAG_REPEAT:
        if (!quantity_parse_count(value, &count) || count < 1 || count > MAX_REPEATS)
            return arena_printf(p->arena, "a whole number from 1 to %d", MAX_REPEATS);
        c->repeats = (uint32_t)count;
        return NULL;
    case FLAG_COMPARE: c->compares = true; return NULL;
    case FLAG_QUIET: c->is_quiet = true; return NULL;
    case FLAG_LIST_KERNELS: set_goal(c, GOAL_LIST_KERNELS); return NULL;
    case FLAG_LIST_DEVICES: set_goal(c, GOAL_LIST_DEVICES); return NULL;
    case FLAG_HELP: set_goal(c, GOAL_HELP); return NULL;
    case FLAG_VERSION: set_goal(c, GOAL_VERSION); return NULL;
    case FLAG_OPTION: break;
    }
    UNREACHABLE();
}

static const char *take_flag(Parser *p, const Flag *flag, const char *value) {
    if (flag->value && !value && !(value = *p->next))
        return arena_printf(p->arena, "%s needs a value: %s", flag->name, flag->value);
    p->next += value && value == *p->next;
    if (flag->kind == FLAG_OPTION) // --check=0 overrides MINICU_CHECK=1
        return set_option(p, flag->name + 2, value ? value : "1");
    if (value && !flag->value)
        return arena_printf(p->arena, "%s takes no value", flag->name);
    if (flag->kind <= FLAG_COMPARE && !p->launch_flag)
        p->launch_flag = flag->name;
    const char *wanted = apply(p, flag, value);
    return wanted ? arena_printf(p->arena, "%s takes %s, not '%.80s'", flag->name, wanted, value) : NULL;
}

static const char *take_word(Parser *p) {
    Command *c = p->command;
    const char *word = *p->next++;
    if (word[0] != '-' || !word[1]) {
        if (c->file)
            VEC_PUSH(p->arena, &c->more_files, word);
        c->file = c->file ? c->file : word;
        return NULL;
    }
    size_t length = strcspn(word, "=");
    const char *name = strcmp(word, "-h") == 0 ? "--help" : arena_strndup(p->arena, word, length);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(name, flags[i].name) == 0)
            return take_flag(p, &flags[i], word[length] ? word + length + 1 : NULL);
    size_t taken = compiler_flag_take(p->arena, p->next - 1, c);
    if (taken > 0) {
        p->next += taken - 1;
        return NULL;
    }
    Suggestion suggestion = {.written = name};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        text_suggest(&suggestion, flags[i].name);
    return suggestion.best ? arena_printf(p->arena, "unknown flag '%s'; did you mean '%s'?", name, suggestion.best)
                           : arena_printf(p->arena, "unknown or incomplete flag '%s'; see --help", name);
}

static const char *check_built(Parser *p, const char *path) {
    Command *c = p->command;
    c->goal = GOAL_PROGRAM;
    c->is_built = true;
    c->file = path;
    if (p->launch_flag)
        return arena_printf(p->arena, "%s is for launching one kernel, and '%s' is a program", p->launch_flag, path);
    if (c->compiler_flags.count > 0)
        return arena_printf(p->arena, "%s is for minicuc, and '%s' is built already; its own arguments go after --",
                            c->compiler_flags.items[0], path);
    if (c->more_files.count > 0)
        return arena_printf(p->arena, "unexpected '%s'; the arguments of '%s' go after --", c->more_files.items[0],
                            path);
    return NULL;
}

static const char *check_whole(Parser *p) {
    Command *c = p->command;
    if (c->goal >= GOAL_LIST_DEVICES)
        return NULL;
    if (!c->file)
        return arena_printf(p->arena, "no file to run\n%.*s", (int)strlen(USAGE) - 1, USAGE);
    const char *built = c->goal == GOAL_LAUNCH ? built_find(p->arena, c->file) : NULL;
    if (built)
        return check_built(p, built);
    if (c->goal == GOAL_LAUNCH && !c->grid.x && file_has_extension(c->file, ".cu")) {
        c->goal = GOAL_PROGRAM;
        return p->launch_flag
                   ? arena_printf(p->arena, "%s is for launching one kernel, which also needs --grid", p->launch_flag)
                   : NULL;
    }
    bool may_mean_program = c->goal == GOAL_LAUNCH && !c->grid.x && !c->block.x;
    if (may_mean_program && access(c->file, F_OK) != 0)
        return arena_printf(p->arena, "there is no file or program '%s'", c->file);
    if (c->more_files.count > 0) {
        const char *extra = c->more_files.items[0];
        return arena_printf(p->arena, "unexpected '%s', as the file to run is '%s'%s", extra, c->file,
                            strchr(extra, '=') ? "; each NAME=SPEC needs its own flag, and braces need quotes" : "");
    }
    if (c->program_arguments.count > 0)
        return "only a whole program takes arguments after --";
    if (c->goal == GOAL_LAUNCH && (!c->grid.x || !c->block.x))
        return arena_printf(p->arena, "%s is missing; a launch needs both, as in --grid 32 --block 32",
                            c->grid.x ? "--block" : "--grid");
    return NULL;
}

const char *command_parse(Arena *arena, int argc, char **argv, MinicuContext *context, Command *command) {
    *command = (Command){.tolerance = DEFAULT_TOLERANCE};
    Parser p = {.arena = arena, .context = context, .command = command, .next = argv + (argc > 0)};
    while (*p.next && strcmp(*p.next, "--") != 0) {
        char **first = p.next;
        const char *error = take_word(&p);
        if (error)
            return error;
        for (bool is_kept = !text_starts_with(*first, "--shared"); is_kept && first < p.next; first++)
            VEC_PUSH(arena, &command->words, *first);
    }
    for (p.next += *p.next != NULL; *p.next; p.next++)
        VEC_PUSH(arena, &command->program_arguments, *p.next);
    imply_profile(&p);
    return check_whole(&p);
}
