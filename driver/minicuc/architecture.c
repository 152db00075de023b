/* Reading the name of a GPU architecture, and finding this machine's. */
#include "driver/minicuc/architecture.h"

#include "support/file.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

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

static unsigned first_gpu(FILE *list) {
    unsigned found = 0;
    char line[512];
    while (fgets(line, sizeof line, list)) {
        const char *name = strstr(line, "sm_");
        if (found == 0 && name && strncmp(line, "gpu", strlen("gpu")) == 0)
            found = (unsigned)strtoul(name + strlen("sm_"), NULL, 10);
    }
    return found;
}

unsigned architecture_of_this_machine(Arena *arena) {
    const char *folder = file_program_folder(arena);
    int ends[2];
    if (!folder || pipe(ends) != 0)
        return 0;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char *command[] = {arena_printf(arena, "%s/minicurun", folder), arena_strdup(arena, "--list-devices"), NULL};
    pid_t child;
    bool started = posix_spawn(&child, command[0], &actions, NULL, command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    FILE *list = fdopen(ends[0], "r");
    unsigned found = list ? first_gpu(list) : 0;
    if (list)
        fclose(list);
    else
        close(ends[0]);
    if (started)
        waitpid(child, NULL, 0);
    return found;
}
