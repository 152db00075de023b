/* A test's first step, which is to run the compiler, and the verdict on an invalid program. */
#include "course/grader/trial.h"

#include "support/exit.h"
#include "support/file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* ---- Tools ---- */

bool trial_fail(Trial *trial, Verdict verdict, const char *format, ...) {
    va_list args;
    va_start(args, format);
    trial->result.verdict = verdict;
    trial->result.message = arena_vprintf(trial->arena, format, args);
    va_end(args);
    return false;
}

const char *trial_file(Trial *trial, const char *name) {
    return arena_printf(trial->arena, "%s/%s", trial->scratch, name);
}

static Words join_words(Arena *arena, const char *const *words, Words more) {
    Words all = {0};
    for (; *words; words++)
        VEC_PUSH(arena, &all, *words);
    VEC_APPEND(arena, &all, &more);
    return all;
}

Ending trial_run_tool(Trial *trial, const char *const *words, Words more) {
    Bounded bounded = {.words = join_words(trial->arena, words, more), .log = trial_file(trial, "messages")};
    Options limits = *trial->options;
    limits.max_memory = UINT64_MAX; // --max-memory is for the compiler, and minicurun is given a limit of its own
    return bounded_run(trial->arena, &limits, bounded);
}

/* A file of the trial is gone by the time that anyone reads its name. */
static const char *without_scratch(Trial *trial, const char *text) {
    const char *folder = trial_file(trial, "");
    Text result = {.arena = trial->arena};
    for (const char *found = strstr(text, folder); found; found = strstr(text, folder)) {
        text_add_bytes(&result, text, (size_t)(found - text));
        text = found + strlen(folder);
    }
    text_add(&result, text);
    return text_string(&result);
}

void trial_show(Trial *trial, const char *const *words, Words more) {
    Words all = join_words(trial->arena, words, more);
    Text command = {.arena = trial->arena};
    if (trial->result.repeat)
        text_printf(&command, "%s && ", trial->result.repeat);
    for (size_t i = 0; i < all.count; i++) {
        text_add(&command, i > 0 ? " " : "");
        text_add(&command, text_quote_for_shell(trial->arena, without_scratch(trial, all.items[i])));
    }
    trial->result.repeat = text_string(&command);
}

const char *trial_quote(Trial *trial, const char *messages) {
    enum { MOST_LINES = 5, LONGEST_LINE = 300 };
    Text quote = {.arena = trial->arena};
    const char *line = without_scratch(trial, messages);
    for (int count = 0; count < MOST_LINES && *(line += strspn(line, "\r\n")); count++) {
        size_t length = strcspn(line, "\r\n");
        text_add(&quote, count > 0 ? "\n" : "");
        for (size_t i = 0; i < length && i < LONGEST_LINE; i++)
            text_add_char(&quote, iscntrl((unsigned char)line[i]) ? ' ' : line[i]);
        line += length;
    }
    return quote.length > 0 ? text_string(&quote) : "it printed nothing";
}

/* ---- An invalid program ---- */

static const char *find_ignoring_case(const char *text, const char *word) {
    for (; *text; text++)
        if (strncasecmp(text, word, strlen(word)) == 0)
            return text;
    return NULL;
}

/* The line that a message names, or 0: as "FILE:12", "FILE(12)", "line 12", or "12:" at its start. */
static unsigned long line_named_in(const char *message, const char *file) {
    const char *after_file = strstr(message, file) ? strstr(message, file) + strlen(file) : "";
    if (after_file[0] && strchr(":(", after_file[0]) && strtoul(after_file + 1, NULL, 10) > 0)
        return strtoul(after_file + 1, NULL, 10);
    for (const char *word = message; (word = find_ignoring_case(word, "line ")); word++)
        if (isdigit((unsigned char)word[strlen("line ")]))
            return strtoul(word + strlen("line "), NULL, 10);
    char *end;
    unsigned long number = strtoul(message, &end, 10);
    return *end == ':' ? number : 0;
}

/* Only the first error counts, since a compiler that goes on may well be misled by it. */
static unsigned long first_line_named(Trial *trial, const char *messages) {
    const char *file = strrchr(trial->test->path, '/') + 1;
    for (const char *rest = messages; *rest; rest += strspn(rest, "\n")) {
        const char *message = arena_strndup(trial->arena, rest, strcspn(rest, "\n"));
        rest += strlen(message);
        bool is_no_error = find_ignoring_case(message, "warning:") || find_ignoring_case(message, "note:");
        unsigned long line = is_no_error ? 0 : line_named_in(message, file);
        if (line > 0)
            return line;
    }
    return 0;
}

static void grade_refusal(Trial *trial, Ending compiler) {
    const Test *test = trial->test;
    const char *wanted =
        arena_printf(trial->arena, "wanted exit 1 and an error at line %u (%s)", test->error_line, test->error);
    const char *quote = trial_quote(trial, compiler.messages);
    unsigned long line = first_line_named(trial, compiler.messages);
    if (compiler.exit_code == EXIT_OK)
        trial_fail(trial, VERDICT_ACCEPTED, "%s, but the program was accepted", wanted);
    else if (compiler.exit_code != EXIT_PROGRAM)
        trial_fail(trial, VERDICT_BROKE, "%s, but got exit %d: %s", wanted, compiler.exit_code, quote);
    else if (line == 0)
        trial_fail(trial, VERDICT_WRONG_LINE, "%s, but no message has FILE:LINE: %s", wanted, quote);
    else if (line != test->error_line)
        trial_fail(trial, VERDICT_WRONG_LINE, "%s, but the first is at line %lu: %s", wanted, line, quote);
}

/* ---- A valid program ---- */

/* By how it starts: a comment tells as well as a word does. NULL if it is neither PTX nor IR. */
static const char *extension_by_content(const char *text) {
    static const char *const ir_starts[] = {
        "target", "source_filename", "define", "declare", "attributes", "module", "@", "%", "!", "$"};
    if (strncmp(text, "BC\xC0\xDE", strlen("BC\xC0\xDE")) == 0)
        return ".bc";
    text += strspn(text, " \t\r\n");
    if (text[0] == '.' || text[0] == '/')
        return ".ptx";
    for (size_t i = 0; i < COUNT_OF(ir_starts); i++)
        if (text[0] == ';' || strncmp(text, ir_starts[i], strlen(ir_starts[i])) == 0)
            return ".ll";
    return NULL;
}

static const char *read_output(Trial *trial, const char *output) {
    struct stat status;
    size_t size = 0;
    bool is_file = stat(output, &status) == 0 && S_ISREG(status.st_mode);
    const char *text = is_file ? file_read(trial->arena, output, MAX_OUTPUT_SIZE, &size) : NULL;
    if (size > 0)
        return text;
    trial_fail(trial, VERDICT_BAD_OUTPUT, "the compiler gave exit 0, but wrote nothing to the file after -o");
    return NULL;
}

static Words compiler_words(Trial *trial, const char *output) {
    Words words = {0};
    VEC_APPEND(trial->arena, &words, &trial->options->command);
    VEC_PUSH(trial->arena, &words, trial->test->path);
    VEC_PUSH(trial->arena, &words, "-o");
    VEC_PUSH(trial->arena, &words, output);
    return words;
}

static void show_compiler(Trial *trial, const char *output) {
    trial->result.repeat = NULL;
    trial_show(trial, (const char *[]){NULL}, compiler_words(trial, output));
}

static void grade_code(Trial *trial, const char *output, const char *text) {
    const char *extension = extension_by_content(text);
    if (!extension) {
        trial_fail(trial, VERDICT_BAD_OUTPUT, "wanted PTX or LLVM IR, but the output starts: %s",
                   trial_quote(trial, text));
        return;
    }
    const char *named = arena_printf(trial->arena, "%s%s", output, extension); // minicurun goes by the name
    show_compiler(trial, named);
    if (rename(output, named) == 0)
        launch_grade(trial, named);
    else
        trial_fail(trial, VERDICT_NOT_GRADED, "cannot rename '%s'", output);
}

/* ---- Either ---- */

static bool compares_json(const Trial *trial) {
    return trial->options->stage == STAGE_TOKENS || trial->options->stage == STAGE_AST;
}

/* Has minicuc write the tokens or the tree to `reference`. False if there is nothing more to do. */
static bool consult_reference(Trial *trial, const char *reference) {
    const char *emit = arena_printf(trial->arena, "--emit=%s-json", options_stage_name(trial->options->stage));
    const char *words[] = {trial->minicuc, emit, trial->test->path, "-o", reference, NULL};
    Ending ending = trial_run_tool(trial, words, (Words){0});
    bool is_invalid = trial->test->error_line > 0;
    if (ending.problem)
        return trial_fail(trial, VERDICT_NOT_GRADED, "minicuc %s", ending.problem);
    if (ending.exit_code != EXIT_OK && !is_invalid)
        return trial_fail(trial, VERDICT_NOT_GRADED, "minicuc refuses this test: %s",
                          trial_quote(trial, ending.messages));
    if (ending.exit_code == EXIT_OK && is_invalid)
        return trial_fail(trial, VERDICT_SKIPPED, "its mistake is for a later stage to find");
    return true;
}

static void grade_output(Trial *trial, const char *output, const char *reference) {
    const char *text = read_output(trial, output);
    if (text && compares_json(trial))
        compare_grade(trial, output, reference);
    else if (text)
        grade_code(trial, output, text);
}

void trial_run(Trial *trial) {
    const char *output = trial_file(trial, "out");
    const char *reference = trial_file(trial, "reference.json");
    show_compiler(trial, output);
    if (compares_json(trial) && !consult_reference(trial, reference))
        return;

    Bounded bounded = {compiler_words(trial, output), trial_file(trial, "messages"), output};
    Ending compiler = bounded_run(trial->arena, trial->options, bounded);
    if (compiler.did_not_start)
        trial_fail(trial, VERDICT_NOT_GRADED, "'%s' %s", bounded.words.items[0], compiler.problem);
    else if (compiler.problem && *compiler.messages)
        trial_fail(trial, VERDICT_BROKE, "the compiler %s\n%s", compiler.problem,
                   trial_quote(trial, compiler.messages));
    else if (compiler.problem)
        trial_fail(trial, VERDICT_BROKE, "the compiler %s", compiler.problem);
    else if (trial->test->error_line)
        grade_refusal(trial, compiler);
    else if (compiler.exit_code != EXIT_OK)
        trial_fail(trial, compiler.exit_code == EXIT_PROGRAM ? VERDICT_REFUSED : VERDICT_BROKE,
                   "wanted exit 0 for a valid program, but got exit %d: %s", compiler.exit_code,
                   trial_quote(trial, compiler.messages));
    else if (trial->options->stage != STAGE_CHECK)
        grade_output(trial, output, reference);
}
