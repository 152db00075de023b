/* Reading the flags, which come before the compiler's command. */
#include "course/grader/options.h"

#include "course/levels/count.h"
#include "support/quantity.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char options_help[] =
    "Usage: minicugrade [flags] -- COMMAND...\n"
    "\n"
    "Grades a compiler for the course's language. For each test it runs COMMAND... FILE -o OUT.\n"
    "A valid program must give PTX or LLVM IR that computes the right values, with no race or bad access.\n"
    "An invalid one must give exit 1 and a message with FILE:LINE.\n"
    "\n"
    "Tests:\n"
    "  --level N                levels 1 to N (default: all 7)\n"
    "  --stage STAGE            tokens or ast: OUT is compared with minicuc's --emit=tokens-json or ast-json;\n"
    "                           check: only the exit code and the line count; run: the default\n"
    "  --only TEXT              only the tests whose names hold TEXT, such as level3/; may be repeated\n"
    "  --tests FOLDER           also the tests in FOLDER/level1, FOLDER/level2 and so on; may be repeated\n"
    "  --list                   print the files of those tests, and run nothing\n"
    "  --min-score N            a test of level 7 fails below this score, where -O0 is 0 and -O2 is 100\n"
    "\n"
    "Limits:\n"
    "  --timeout SECONDS        for each compile and each launch (default 10)\n"
    "  --max-memory BYTES       of the compiler, with all that it starts (default 2G)\n"
    "  --max-steps N            warp instructions in a launch (default 5e6)\n"
    "  --jobs N                 tests at a time (default: one for each core)\n"
    "\n"
    "Output:\n"
    "  --json FILE              also write each test's result; - is stdout\n"
    "\n"
    "Exit: 0 all passed, 1 a test failed, 2 a bad call or environment.\n";

bool options_refuse(const char *format, ...) {
    va_list args;
    va_start(args, format);
    fputs("minicugrade: error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    return false;
}

const char *options_stage_name(Stage stage) {
    switch (stage) {
    case STAGE_TOKENS: return "tokens";
    case STAGE_AST: return "ast";
    case STAGE_CHECK: return "check";
    case STAGE_RUN: return "run";
    }
    UNREACHABLE();
}

typedef enum FlagKind {
    FLAG_HELP = 'h',
    FLAG_VERSION = 256, // past any letter
    FLAG_LEVEL,
    FLAG_STAGE,
    FLAG_ONLY,
    FLAG_TESTS,
    FLAG_LIST,
    FLAG_MIN_SCORE,
    FLAG_TIMEOUT,
    FLAG_MAX_MEMORY,
    FLAG_MAX_STEPS,
    FLAG_JOBS,
    FLAG_JSON,
} FlagKind;

static const struct option flags[] = {
    {"help", no_argument, NULL, FLAG_HELP},
    {"version", no_argument, NULL, FLAG_VERSION},
    {"level", required_argument, NULL, FLAG_LEVEL},
    {"stage", required_argument, NULL, FLAG_STAGE},
    {"only", required_argument, NULL, FLAG_ONLY},
    {"tests", required_argument, NULL, FLAG_TESTS},
    {"list", no_argument, NULL, FLAG_LIST},
    {"min-score", required_argument, NULL, FLAG_MIN_SCORE},
    {"timeout", required_argument, NULL, FLAG_TIMEOUT},
    {"max-memory", required_argument, NULL, FLAG_MAX_MEMORY},
    {"max-steps", required_argument, NULL, FLAG_MAX_STEPS},
    {"jobs", required_argument, NULL, FLAG_JOBS},
    {"json", required_argument, NULL, FLAG_JSON},
    {0},
};

static bool read_count(const char *flag, const char *text, uint64_t least, uint64_t most, uint64_t *count) {
    if (quantity_parse_count(text, count) && *count >= least && *count <= most)
        return true;
    return options_refuse("%s takes a whole number from %llu to %llu, and not '%s'", flag, (unsigned long long)least,
                          (unsigned long long)most, text);
}

static bool read_level(Options *options, const char *text) {
    uint64_t level = 0;
    bool is_good = read_count("--level", text, 1, LAST_LEVEL, &level);
    options->last_level = (unsigned)level;
    return is_good;
}

static bool read_stage(Options *options, const char *text) {
    for (options->stage = STAGE_TOKENS; options->stage <= STAGE_RUN; options->stage++)
        if (strcmp(text, options_stage_name(options->stage)) == 0)
            return true;
    return options_refuse("unknown stage '%s'; choose tokens, ast, check or run", text);
}

static bool apply(Arena *arena, Options *options, FlagKind kind, const char *value) {
    enum { MOST_JOBS = 256, HIGHEST_MIN_SCORE = 1000 };
    switch (kind) {
    case FLAG_HELP: options->wants_help = true; break;
    case FLAG_VERSION: options->wants_version = true; break;
    case FLAG_LEVEL: return read_level(options, value);
    case FLAG_STAGE: return read_stage(options, value);
    case FLAG_ONLY: VEC_PUSH(arena, &options->patterns, value); break;
    case FLAG_TESTS: VEC_PUSH(arena, &options->folders, value); break;
    case FLAG_LIST: options->wants_list = true; break;
    case FLAG_MIN_SCORE: return read_count("--min-score", value, 0, HIGHEST_MIN_SCORE, &options->min_score);
    case FLAG_MAX_STEPS: return read_count("--max-steps", value, 1, INT64_MAX, &options->max_steps);
    case FLAG_JOBS: return read_count("--jobs", value, 1, MOST_JOBS, &options->jobs);
    case FLAG_JSON: options->json = value; break;
    case FLAG_TIMEOUT:
        if (!quantity_parse_real(value, &options->timeout) || options->timeout <= 0)
            return options_refuse("--timeout takes a number of seconds, and not '%s'", value);
        break;
    case FLAG_MAX_MEMORY:
        if (!quantity_parse_size(value, &options->max_memory) || options->max_memory == 0)
            return options_refuse("--max-memory takes a size such as 512M, and not '%s'", value);
        break;
    }
    return true;
}

bool options_parse(Arena *arena, int argc, char **argv, Options *options) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    *options = (Options){
        .stage = STAGE_RUN,
        .last_level = LAST_LEVEL,
        .jobs = cores > 0 ? (uint64_t)cores : 1,
        .timeout = 10,
        .max_memory = UINT64_C(2) << 30,
        .max_steps = 5000000,
    };
    // "+" stops at the first word that is no flag, and ":" tells a missing value from an unknown flag.
    for (int word = optind, kind; (kind = getopt_long(argc, argv, "+:h", flags, NULL)) != -1; word = optind) {
        if (kind == ':')
            return options_refuse("'%s' needs a value", argv[word]);
        if (kind == '?')
            return options_refuse("unknown flag '%s'; see 'minicugrade --help'", argv[word]);
        if (!apply(arena, options, (FlagKind)kind, optarg))
            return false;
    }
    for (int i = optind; i < argc; i++)
        VEC_PUSH(arena, &options->command, argv[i]);

    bool needs_command = !options->wants_help && !options->wants_version && !options->wants_list;
    if (needs_command && options->command.count == 0)
        return options_refuse("no compiler to grade; try 'minicugrade --level 1 -- ./mycompiler'");
    return true;
}
