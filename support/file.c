/* Whole-file input and output, over POSIX. */
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static char *read_all(Arena *arena, int fd, size_t limit, size_t *size) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return NULL;
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    size_t capacity = 0, length = 0;
    char *bytes = NULL;
    while (expected <= limit && length <= limit) {
        if (length == capacity) {
            capacity = length ? 2 * length : expected + 4096;
            char *grown = arena_alloc(arena, capacity + 1);
            bytes = length ? memcpy(grown, bytes, length) : grown;
        }
        ssize_t got = read(fd, bytes + length, capacity - length);
        if (got == 0) {
            *size = length;
            return bytes;
        }
        if (got > 0)
            length += (size_t)got;
        else if (errno != EINTR)
            return NULL;
    }
    errno = EFBIG;
    return NULL;
}

char *file_read(Arena *arena, const char *path, size_t limit, size_t *size) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char *bytes = read_all(arena, fd, limit, size);
    int cause = errno;
    close(fd);
    errno = cause;
    return bytes;
}

/* ---- Writing ---- */

/* The descriptor of ours that `path` stands for, as /dev/stdout does; or -1. */
static int descriptor_named(const char *path, const struct stat *file) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return (int)strtol(path + strlen(folders[i]), NULL, 10);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat stream;
        if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev && stream.st_ino == file->st_ino)
            return fd;
    }
    return -1;
}

static bool open_temporary(FileOutput *output) {
    const char *slash = strrchr(output->target, '/');
    int folder_length = slash ? (int)(slash - output->target) + 1 : 0;
    for (int attempt = 0; output->fd < 0; attempt++) {
        snprintf(output->temporary, sizeof output->temporary, "%.*s.minicu-%ld-%d", folder_length, output->target,
                 (long)getpid(), attempt);
        output->fd = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (output->fd < 0 && (errno != EEXIST || attempt == 100))
            return false;
    }
    return true;
}

/* Opens what cannot be replaced, or else only finds the target. */
static bool find_target(FileOutput *output, const char *path) {
    output->fd = -1;
    output->temporary[0] = '\0';
    struct stat status;
    if (stat(path, &status) != 0) {
        errno = ENAMETOOLONG;
        return snprintf(output->target, sizeof output->target, "%s", path) < (int)sizeof output->target;
    }
    int own = descriptor_named(path, &status);
    if (own >= 0)
        output->fd = fcntl(own, F_DUPFD_CLOEXEC, 0);
    else if (S_ISREG(status.st_mode) && realpath(path, output->target)) // write through a link, not over it
        return access(output->target, W_OK) == 0;
    else
        output->fd = open(path, O_WRONLY | O_CLOEXEC);
    return output->fd >= 0;
}

bool file_output_open(FileOutput *output, const char *path) {
    return find_target(output, path) && (output->fd >= 0 || open_temporary(output));
}

bool file_output_add(FileOutput *output, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(output->fd, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            done += (size_t)written;
    }
    return true;
}

void file_output_abandon(FileOutput *output) {
    int cause = errno;
    if (output->fd >= 0)
        close(output->fd);
    if (output->temporary[0])
        unlink(output->temporary);
    errno = cause;
}

bool file_output_finish(FileOutput *output) {
    bool is_closed = close(output->fd) == 0;
    output->fd = -1;
    if (is_closed && (!output->temporary[0] || rename(output->temporary, output->target) == 0))
        return true;
    file_output_abandon(output);
    return false;
}

static bool add_and_finish(FileOutput *output, const void *bytes, size_t size) {
    if (file_output_add(output, bytes, size))
        return file_output_finish(output);
    file_output_abandon(output);
    return false;
}

bool file_write(const char *path, const void *bytes, size_t size) {
    FileOutput output;
    if (!find_target(&output, path))
        return false;
    if (output.fd >= 0)
        return add_and_finish(&output, bytes, size);
    // Signals that end the process wait until the temporary file has been renamed or removed.
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaddset(&held, fatal[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    bool ok = open_temporary(&output) && add_and_finish(&output, bytes, size);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

/* ---- Paths ---- */

bool file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

char *file_program_folder(Arena *arena) {
    char link[PATH_MAX] = "/proc/self/exe", path[PATH_MAX];
#ifdef __APPLE__
    uint32_t size = sizeof link;
    if (_NSGetExecutablePath(link, &size) != 0)
        return NULL;
#endif
    if (!realpath(link, path))
        return NULL;
    return arena_strndup(arena, path, (size_t)(strrchr(path, '/') - path));
}
