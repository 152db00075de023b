/* A file is known by its first bytes, since on some disks every file may be executed. */
#include "driver/minicurun/built.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_program(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[4] = {0};
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    bool is_elf = memcmp(start, "\177ELF", 4) == 0;
    bool is_mach_o = memcmp(start, "\xcf\xfa\xed\xfe", 4) == 0;
    return size == sizeof start && access(path, X_OK) == 0 && (is_elf || is_mach_o || memcmp(start, "#!", 2) == 0);
}

const char *built_find(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    if (access(name, F_OK) == 0)
        return built_find(arena, arena_printf(arena, "./%s", name));

    const char *search_path = getenv("PATH");
    char *folders = arena_strdup(arena, search_path ? search_path : "");
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        const char *path = arena_printf(arena, "%s/%s", folder, name);
        if (*folder && is_program(path))
            return path;
    }
    return NULL;
}
