/* Builds whole programs. Host code goes to the system's C++ compiler, as under nvcc; compile.c shows the way. */
#ifndef MINICU_DRIVER_MINICUC_HOST_HOST_H
#define MINICU_DRIVER_MINICUC_HOST_HOST_H

#include "driver/minicuc/device.h"

/* Makes the session's objects or its program, whole or not at all. Diagnostics and failures go to stderr. */
ExitCode host_build(Session *session);

/* A HostQuery, for the goals that need no program. */
ExitCode host_query(Session *session, const Input *input, HostFacts *facts);

/* --run: becomes the program that was built, and returns only if that fails. */
ExitCode host_run(Session *session);

#endif
