/* minicu's toolkit has a libcuda.so.1 of its own, for programs that are linked with the driver. While it is on the
 * loader's path it hides the real one, which this file then finds by its folder. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dlinfo
#include "runtime/gpu/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_stand_in(void *library) {
    bool has_mark = dlsym(library, "minicu_stands_in_for_driver") != NULL;
    dlerror();
    return has_mark;
}

#ifdef __GLIBC__
static void *driver_in(const char *folder) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/libcuda.so.1", folder) >= (int)sizeof path)
        return NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library && !is_stand_in(library) ? library : NULL;
}

/* The folders of LD_LIBRARY_PATH, and the system's own. */
static void *driver_on_search_path(void *stand_in) {
    Dl_serinfo size;
    Dl_serinfo *folders = dlinfo(stand_in, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
    if (!folders)
        return NULL;
    folders->dls_size = size.dls_size;
    folders->dls_cnt = size.dls_cnt;
    void *driver = NULL;
    if (dlinfo(stand_in, RTLD_DI_SERINFO, folders) == 0) {
        const Dl_serpath *paths = folders->dls_serpath;
        for (unsigned i = 0; i < folders->dls_cnt && !driver; i++)
            driver = driver_in(paths[i].dls_name);
    }
    free(folders);
    return driver;
}

/* Under WSL and in containers only the loader's cache knows the folder. Another of the driver's libraries shows it. */
static void *driver_beside(const char *sibling_name) {
    void *sibling = dlopen(sibling_name, RTLD_LAZY | RTLD_LOCAL);
    char folder[PATH_MAX];
    if (!sibling || dlinfo(sibling, RTLD_DI_ORIGIN, folder) != 0)
        return NULL;
    return driver_in(folder);
}

static void *hidden_driver(void *stand_in) {
    void *driver = driver_on_search_path(stand_in);
    if (!driver)
        driver = driver_beside("libnvidia-ml.so.1");
    if (!driver)
        driver = driver_beside("libnvidia-ptxjitcompiler.so.1");
    return driver;
}
#else
static void *hidden_driver(void *stand_in) {
    (void)stand_in;
    return NULL;
}
#endif

void *gpu_library_open(const char *path, const char **cause) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL); // never closed: the driver's threads outlive any call
    if (!library) {
        *cause = dlerror();
        return NULL;
    }
    if (!is_stand_in(library))
        return library;
    *cause = "the only libcuda.so.1 is minicu's own";
    return hidden_driver(library);
}
