/* A file's device code, for the GPUs that the flags name.
 *
 * PTX for one GPU runs on every later one, so that for the oldest would serve them all. But a file that tests
 * __CUDA_ARCH__ may mean something else on a newer GPU, and then it gets a second version. */
#ifndef MINICU_DRIVER_MINICUC_HOST_VERSIONS_H
#define MINICU_DRIVER_MINICUC_HOST_VERSIONS_H

#include "driver/minicuc/device.h"

/* PTX, or bitcode if it is relocatable. */
typedef struct Version {
    Text code;
    Text checked_code; // with -G
} Version;

typedef struct Versions {
    Version oldest, newer;
    unsigned newer_from; // the first architecture that `newer` is for; 0 if there is no such version
} Versions;

/* `device` has been analysed for the oldest architecture. The texts are in its session's arena. */
ExitCode versions_generate(DeviceUnit *device, Versions *versions);

#endif
