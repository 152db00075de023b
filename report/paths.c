/* Settling where the reports go. */
#include "report/paths.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LOWEST_DESCRIPTOR = 20 }; // users' programs do not expect one this high to be in use

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

/* The new descriptor stays open in a child, which may be the one to write the report. */
static bool move_standard_output(ReportPaths *paths) {
    fflush(stdout);
    int moved = fcntl(STDOUT_FILENO, F_DUPFD, LOWEST_DESCRIPTOR);
    if (moved < 0)
        return false;
    paths->standard_output = moved;
    return dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

static const char *settle(Arena *arena, const char *path, const ReportPaths *paths) {
    char folder[PATH_MAX];
    if (is_standard_output(path))
        return arena_printf(arena, "/dev/fd/%d", paths->standard_output);
    if (path && path[0] != '/' && getcwd(folder, sizeof folder))
        return arena_printf(arena, "%s/%s", folder, path);
    return path;
}

const char *report_paths_claim(Arena *arena, const MinicuOptions *options, ReportPaths *paths) {
    *paths = (ReportPaths){0};
    bool has_json = is_standard_output(options->json);
    bool has_html = is_standard_output(options->html);
    if (has_json && has_html)
        return "the JSON and the HTML report cannot both go to the standard output";
    if ((has_json || has_html) && !move_standard_output(paths))
        return "the report cannot go to the standard output, as that or the standard error is closed";
    paths->json = settle(arena, options->json, paths);
    paths->html = settle(arena, options->html, paths);
    return NULL;
}

void report_paths_release(ReportPaths *paths) {
    if (paths->standard_output == 0)
        return;
    fflush(stdout);
    dup2(paths->standard_output, STDOUT_FILENO);
    close(paths->standard_output);
    *paths = (ReportPaths){0};
}
