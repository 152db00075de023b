/* The line of progress:
 *
 *     1290 of 4096 blocks done (31%), about 12 s left */
#include "report/progress.h"

#include "support/stopwatch.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, USUAL_COLUMNS = 80, MAX_LINE = 160 };

/* From the first word of a launch to the first line, by which time there is a pace to go by. */
static const double SECONDS_OF_SILENCE = 1;

typedef struct {
    double time;
    uint64_t blocks_done;
} Moment;

typedef struct {
    bool is_following; /* a launch */
    Moment first;      /* when it was first heard of */
    Moment latest;     /* when its count last rose */
    int width;         /* of what is on the terminal */
} Progress;

/* At the pace so far. It is not positive if there is no pace yet, or the launch has fallen behind it. */
static double seconds_left(const Progress *progress, uint64_t blocks, double now) {
    const Moment first = progress->first, latest = progress->latest;
    if (latest.blocks_done == first.blocks_done)
        return 0;
    const double per_block = (latest.time - first.time) / (double)(latest.blocks_done - first.blocks_done);
    return per_block * (double)(blocks - latest.blocks_done) - (now - latest.time);
}

static void describe_time_left(char *text, size_t size, double seconds) {
    if (seconds <= 0)
        text[0] = '\0';
    else if (seconds < 2 * MINUTE)
        snprintf(text, size, ", about %d s left", (int)seconds + 1);
    else if (seconds < 2 * HOUR)
        snprintf(text, size, ", about %.0f min left", seconds / MINUTE);
    else
        snprintf(text, size, ", about %.0f hours left", seconds / HOUR);
}

/* A line that wrapped could not be written over. */
static int room_on_line(void) {
    struct winsize window;
    bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    return (is_known ? window.ws_col : USUAL_COLUMNS) - 1;
}

/* Such a job would write over what the user is typing. */
static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void draw(Progress *progress, uint64_t blocks, double now) {
    const uint64_t done = progress->latest.blocks_done;
    const int percent = (int)(100 * (double)done / (double)blocks);
    char time_left[40], line[MAX_LINE];
    describe_time_left(time_left, sizeof time_left, seconds_left(progress, blocks, now));
    int length = snprintf(line, sizeof line, "%" PRIu64 " of %" PRIu64 " blocks done (%d%%)%s", done, blocks, percent,
                          time_left);
    static const char hint[] = "; Ctrl-C shows where the threads are";
    const int room = room_on_line();
    if (length + (int)sizeof hint - 1 <= room)
        length += snprintf(line + length, sizeof line - (size_t)length, "%s", hint);

    if (length > progress->width) // a shorter line is padded, to cover the last
        progress->width = length;
    if (progress->width > room)
        progress->width = room;
    fprintf(stderr, "\r%-*.*s", progress->width, progress->width, line);
}

static void on_progress(void *user, uint64_t blocks_done, uint64_t blocks) {
    Progress *progress = user;
    if (blocks_done == blocks) {
        if (progress->width)
            fprintf(stderr, "\r%*s\r", progress->width, "");
        *progress = (Progress){0};
        return;
    }
    const Moment now = {stopwatch_seconds_now(), blocks_done};
    if (!progress->is_following)
        *progress = (Progress){.is_following = true, .first = now, .latest = now};
    if (blocks_done > progress->latest.blocks_done)
        progress->latest = now;
    if (now.time - progress->first.time >= SECONDS_OF_SILENCE && !is_in_background())
        draw(progress, blocks, now.time);
}

void progress_attach(Arena *arena, MinicuContext *context) {
    if (isatty(STDERR_FILENO))
        minicu_on_progress(context, on_progress, arena_alloc(arena, sizeof(Progress)));
}
