/* The toolkit's bin/nvcc: minicuc under that name. It is a program and not a link, since builds find the toolkit by
 * resolving the path of nvcc. */
#include "support/exit.h"
#include "support/file.h"
#include "support/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_words_of(Arena *arena, Words *words, const char *variable) {
    const char *value = getenv(variable);
    char *rest = arena_strdup(arena, value ? value : "");
    for (const char *word; (word = strsep(&rest, " \t\n"));)
        if (*word)
            VEC_PUSH(arena, words, word);
}

/* nvcc takes flags from the environment too. Of two flags that name the host's compiler, the later counts. */
static Words command_line(Arena *arena, int argc, char **argv) {
    Words words = {0};
    VEC_PUSH(arena, &words, "nvcc");
    const char *host_compiler = getenv("NVCC_CCBIN");
    if (host_compiler && *host_compiler)
        VEC_PUSH(arena, &words, arena_printf(arena, "-ccbin=%s", host_compiler));
    add_words_of(arena, &words, "NVCC_PREPEND_FLAGS");
    for (int i = 1; i < argc; i++)
        VEC_PUSH(arena, &words, argv[i]);
    add_words_of(arena, &words, "NVCC_APPEND_FLAGS");
    VEC_PUSH(arena, &words, NULL);
    return words;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    const char *folder = file_program_folder(&arena);
    const char *compiler = arena_printf(&arena, "%s/../../../../bin/minicuc", folder ? folder : ".");
    execv(compiler, (char *const *)command_line(&arena, argc, argv).items);
    fprintf(stderr, "nvcc: error: cannot run '%s': %s\n", compiler, strerror(errno));
    arena_release(&arena);
    return EXIT_ENVIRONMENT;
}
