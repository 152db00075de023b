/* A test is one source file, in a part of the format of docs/testing.md:
 *
 *     // run: --block 4 --arg 0=i32:zeros:4
 *     // expect-values: 0 = 0, 1, 4, 9
 *
 *     out[0] = m; // expect-error: 'm' is not declared
 */
#include "course/grader/suite.h"

#include "course/levels/count.h"
#include "support/encoding.h"
#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_TEST_SIZE = 1 << 20, MAX_FOLDER_DEPTH = 8 };

/* ---- One file ---- */

typedef struct Directive {
    const char *name;
    Text text;
    unsigned line;
} Directive;

typedef VEC(Directive) DirectiveVec;

/* A comment that starts with one word and a colon, and with it the lines after it that start with `//+`. */
static DirectiveVec find_directives(Arena *arena, const char *source) {
    DirectiveVec found = {0};
    for (unsigned number = 1; *source; number++) {
        size_t length = strcspn(source, "\n");
        const char *comment = strstr(arena_strndup(arena, source, length), "//");
        source += length + (source[length] == '\n');
        if (!comment)
            continue;
        if (comment[2] == '+' && found.count > 0) {
            text_printf(&found.items[found.count - 1].text, " %s", comment + strlen("//+"));
            continue;
        }
        const char *word = comment + strspn(comment, "/ \t");
        size_t word_length = strspn(word, "abcdefghijklmnopqrstuvwxyz-@+*0123456789");
        if (word[word_length] != ':')
            continue;
        Directive directive = {arena_strndup(arena, word, word_length), {.arena = arena}, number};
        const char *rest = word + word_length + 1;
        text_add(&directive.text, rest + strspn(rest, " \t"));
        VEC_PUSH(arena, &found, directive);
    }
    return found;
}

/* The `@FILE` of an argument lies beside the test, wherever the grader is run. */
static const char *beside_test(Arena *arena, const Test *test, const char *word) {
    const char *at = strchr(word, '@');
    if (!at || at == word || !strchr("=:", at[-1]) || at[1] == '/')
        return word;
    int folder_length = (int)(strrchr(test->path, '/') - test->path);
    return arena_printf(arena, "%.*s@%.*s/%s", (int)(at - word), word, folder_length, test->path, at + 1);
}

/* Words are parted by spaces, except within single quotes. A launch is of one thread unless it says more. */
static Words read_launch(Arena *arena, const Test *test, const char *text) {
    Words words = {0};
    static const char *const shape[] = {"--grid", "--block"};
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        if (!strstr(text, shape[i]))
            VEC_PUSH(arena, &words, arena_printf(arena, "%s=1", shape[i]));
    }
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        Text word = {.arena = arena};
        for (bool is_quoted = false; *text && (is_quoted || !strchr(" \t", *text)); text++) {
            if (*text == '\'')
                is_quoted = !is_quoted;
            else
                text_add_char(&word, *text);
        }
        VEC_PUSH(arena, &words, beside_test(arena, test, text_string(&word)));
    }
    return words;
}

static const char *without_spaces(Arena *arena, const char *text) {
    Text result = {.arena = arena};
    for (; *text; text++)
        if (*text != ' ' && *text != '\t')
            text_add_char(&result, *text);
    return text_string(&result);
}

/* NULL, or else what is wrong with the directive. */
static const char *obey(Arena *arena, Test *test, const Directive *directive) {
    const char *text = text_string(&directive->text);
    if (strcmp(directive->name, "run") == 0) {
        VEC_PUSH(arena, &test->launches, read_launch(arena, test, text));
    } else if (strcmp(directive->name, "expect-values") == 0) {
        if (test->launches.count == 0)
            return "'expect-values:' needs a 'run:' before it";
        Words *launch = &test->launches.items[test->launches.count - 1];
        VEC_PUSH(arena, launch, "--expect");
        VEC_PUSH(arena, launch, beside_test(arena, test, without_spaces(arena, text)));
    } else if (strcmp(directive->name, "expect-error") == 0) {
        if (test->error_line)
            return "a test may have one 'expect-error:', since a compiler may stop at its first";
        test->error_line = directive->line;
        test->error = text;
    } else if (strncmp(directive->name, "expect", strlen("expect")) == 0) {
        return "unknown directive; the grader has 'run:', 'expect-values:' and 'expect-error:'";
    }
    return NULL;
}

static bool expects_values(Words launch) {
    for (size_t i = 0; i < launch.count; i++)
        if (strncmp(launch.items[i], "--expect", strlen("--expect")) == 0)
            return true;
    return false;
}

static bool read_test(Arena *arena, Test *test) {
    size_t size;
    const char *bytes = file_read(arena, test->path, MAX_TEST_SIZE, &size);
    if (!bytes && errno == EFBIG)
        return options_refuse("'%s' is past the limit of %d MiB for a test", test->path, MAX_TEST_SIZE >> 20);
    if (!bytes)
        return options_refuse("cannot read '%s': %s", test->path, strerror(errno));

    DirectiveVec directives = find_directives(arena, encoding_normalize(arena, bytes, &size));
    for (size_t i = 0; i < directives.count; i++) {
        const char *problem = obey(arena, test, &directives.items[i]);
        if (problem)
            return options_refuse("%s:%u: %s", test->path, directives.items[i].line, problem);
    }
    if ((test->launches.count > 0) == (test->error_line > 0))
        return options_refuse("%s: a test needs either a 'run:' or an 'expect-error:'", test->path);
    for (size_t i = 0; i < test->launches.count; i++)
        if (!expects_values(test->launches.items[i]))
            return options_refuse("%s: each 'run:' needs an 'expect-values:' after it", test->path);
    return true;
}

/* ---- Folders ---- */

typedef struct Search {
    Arena *arena;
    const Options *options;
    TestVec *tests;
    const char *root;
    unsigned level;
} Search;

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_chosen(const Options *options, const char *name) {
    for (size_t i = 0; i < options->patterns.count; i++)
        if (strstr(name, options->patterns.items[i]))
            return true;
    return options->patterns.count == 0;
}

static bool add_file(Search *search, const char *file) {
    Arena *arena = search->arena;
    Test test = {
        .name = arena_strndup(arena, file, (size_t)(strrchr(file, '.') - file)),
        .path = arena_printf(arena, "%s/%s", search->root, file),
        .level = search->level,
    };
    if (!is_chosen(search->options, test.path + strlen(search->root) + 1))
        return true;
    if (!read_test(arena, &test))
        return false;
    VEC_PUSH(arena, search->tests, test);
    return true;
}

/* `folder` is a path from the search's root. */
static bool add_folder(Search *search, const char *folder, unsigned depth) {
    const char *path = arena_printf(search->arena, "%s/%s", search->root, folder);
    if (depth > MAX_FOLDER_DEPTH)
        return options_refuse("'%s' is past the limit of %d folders within a level", path, MAX_FOLDER_DEPTH);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return options_refuse("cannot read '%s': %s", path, strerror(errno));

    bool is_good = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *inner = arena_printf(search->arena, "%s/%s", folder, name);
        bool is_wanted = is_good && name[0] != '.';
        if (is_wanted && is_folder(arena_printf(search->arena, "%s/%s", path, name)))
            is_good = add_folder(search, inner, depth + 1);
        else if (is_wanted && (file_has_extension(name, ".mcu") || file_has_extension(name, ".cu")))
            is_good = add_file(search, inner);
        free(entries[i]);
    }
    free((void *)entries);
    return is_good;
}

static bool has_level(Arena *arena, const char *root, unsigned level) {
    return is_folder(arena_printf(arena, "%s/level%u", root, level));
}

static bool check_root(Arena *arena, const char *root) {
    for (unsigned level = 1; level <= LAST_LEVEL; level++)
        if (has_level(arena, root, level))
            return true;
    return options_refuse("'%s' has no tests: they go in its folders level1 to level%d", root, LAST_LEVEL);
}

bool suite_load(Arena *arena, const Options *options, const char *own_folder, TestVec *tests) {
    Words roots = {0};
    VEC_PUSH(arena, &roots, own_folder);
    VEC_APPEND(arena, &roots, &options->folders);
    for (size_t i = 0; i < roots.count; i++)
        if (!check_root(arena, roots.items[i]))
            return false;

    for (unsigned level = 1; level <= options->last_level; level++) {
        for (size_t i = 0; i < roots.count; i++) {
            Search search = {arena, options, tests, roots.items[i], level};
            if (has_level(arena, search.root, level) && !add_folder(&search, arena_printf(arena, "level%u", level), 0))
                return false;
        }
    }
    return tests->count > 0 || options_refuse("no test of levels 1 to %u has such a name", options->last_level);
}
