/* Reading the name of a GPU architecture, and finding this machine's. */
#include "driver/minicuc/architecture.h"

#include "support/file.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

unsigned architecture_parse(const char *name) {
    if (strncmp(name, "sm_", strlen("sm_")) != 0 && strncmp(name, "compute_", strlen("compute_")) != 0)
        return 0;
    const char *digits = strchr(name, '_') + 1;
    size_t length = strspn(digits, "0123456789");
    const char *rest = digits + length;
    if (*rest == 'a' || *rest == 'f') // features of one GPU or one family alone, of which minicu uses none
        rest++;
    return length <= 3 && (*rest == '\0' || *rest == ',') ? (unsigned)strtoul(digits, NULL, 10) : 0;
}

static unsigned first_gpu(char *list) {
    for (const char *line; (line = strsep(&list, "\n"));) {
        const char *name = strstr(line, "sm_");
        if (name && strncmp(line, "gpu", strlen("gpu")) == 0)
            return (unsigned)strtoul(name + strlen("sm_"), NULL, 10);
    }
    return 0;
}

unsigned architecture_of_this_machine(Arena *arena) {
    const char *folder = file_program_folder(arena);
    if (!folder)
        return 0;

    Process lister = {.arena = arena};
    VEC_PUSH(arena, &lister.words, arena_printf(arena, "%s/minicurun", folder));
    VEC_PUSH(arena, &lister.words, "--list-devices");
    Text list = {.arena = arena};
    process_capture(&lister, STDOUT_FILENO, &list);
    process_append_to(&lister, STDERR_FILENO, "/dev/null");
    if (!process_start(&lister))
        return 0;
    process_wait(&lister);
    return first_gpu(arena_strdup(arena, text_string(&list)));
}
