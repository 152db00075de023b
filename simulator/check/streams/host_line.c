/* From a fault in host code to a line of the program, by its stack and binutils' addr2line. */
#define _GNU_SOURCE // for dladdr1()

#include "simulator/check/streams/guard.h"
#include "support/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

enum { MAX_FRAMES = 24 };

static bool is_systems(const char *path) {
    static const char *const folders[] = {"/usr/include/", "/usr/lib", "/lib"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return true;
    return false;
}

/* Each line is FILE:LINE, from the innermost inlined function outwards. "??" and "?" stand for what is not known. */
static MinicuPlace first_own_line(char *lines) {
    char *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *colon = strrchr(line, ':');
        uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
        if (number == 0 || is_systems(line))
            continue;
        *colon = '\0';
        return (MinicuPlace){.file = line, .line = number};
    }
    return (MinicuPlace){0};
}

static MinicuPlace line_of(Arena *arena, uintptr_t address) {
    Dl_info symbol;
    struct link_map *object;
    if (!dladdr1((void *)address, &symbol, (void **)&object, RTLD_DL_LINKMAP) || is_systems(object->l_name))
        return (MinicuPlace){0};
    const char *path = object->l_name[0] ? object->l_name : arena_printf(arena, "/proc/%d/exe", (int)getpid());
    const char *offset = arena_printf(arena, "%" PRIxPTR, address - object->l_addr);
    const char *words[] = {"addr2line", "--inlines", "-e", path, offset};

    Text output = {.arena = arena};
    Process process = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VEC_PUSH(arena, &process.words, words[i]);
    process_capture(&process, STDOUT_FILENO, &output);
    process_append_to(&process, STDERR_FILENO, "/dev/null");
    if (process_start(&process))
        process_wait(&process);
    return first_own_line(arena_strdup(arena, text_string(&output)));
}

MinicuPlace guard_find_line(Arena *arena, const HostAccess *access) {
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    int first = 0; // those before it are the signal handler's
    while (first < count && (uintptr_t)frames[first] != access->instruction)
        first++;
    MinicuPlace place = {0};
    for (int i = first; i < count && !place.file; i++) {
        bool is_return_address = i > first; // which is already past its call
        place = line_of(arena, (uintptr_t)frames[i] - is_return_address);
    }
    return place;
}

#else

MinicuPlace guard_find_line(Arena *arena, const HostAccess *access) {
    (void)arena;
    (void)access;
    return (MinicuPlace){0};
}

#endif
