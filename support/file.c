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

static bool write_and_close(int fd, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0) {
            int cause = errno;
            close(fd);
            errno = cause;
            return false;
        }
        bytes += written;
        size -= (size_t)written;
    }
    return close(fd) == 0;
}

static bool write_beside_and_rename(const char *path, const void *bytes, size_t size) {
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash - path) + 1 : 0;
    char temporary[PATH_MAX + 64];
    int fd = -1;
    for (int attempt = 0; fd < 0; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.minicu-%ld-%d", folder_length, path, (long)getpid(), attempt);
        fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd < 0 && (errno != EEXIST || attempt == 100))
            return false;
    }
    if (write_and_close(fd, bytes, size) && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool file_write(const char *path, const void *bytes, size_t size) {
    struct stat status;
    char target[PATH_MAX];
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode) || !realpath(path, target)) {
            int fd = open(path, O_WRONLY | O_CLOEXEC);
            return fd >= 0 && write_and_close(fd, bytes, size);
        }
        if (access(target, W_OK) != 0)
            return false;
        path = target; // write through a link, not over it
    }
    // Signals that end the process wait until the temporary file has been renamed or removed.
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaddset(&held, fatal[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    bool ok = write_beside_and_rename(path, bytes, size);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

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
