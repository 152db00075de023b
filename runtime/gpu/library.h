/* Finding NVIDIA's driver library. */
#ifndef MINICU_RUNTIME_GPU_LIBRARY_H
#define MINICU_RUNTIME_GPU_LIBRARY_H

/* Opens the library at `path`, as dlopen does, but never gives minicu's own stand-in for it: where that is found, this
 * looks for the driver that it hides. NULL if there is none, with the reason in `*cause`. */
void *gpu_library_open(const char *path, const char **cause);

#endif
