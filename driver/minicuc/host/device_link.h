/* The device link: joins the relocatable device code of several object files into one module of PTX. */
#ifndef MINICU_DRIVER_MINICUC_HOST_DEVICE_LINK_H
#define MINICU_DRIVER_MINICUC_HOST_DEVICE_LINK_H

#include "driver/minicuc/session.h"

/* Links what `files` hold, and what the static libraries of -l do, unless an earlier device link among them has.
 * Writes assembly that defines the result to `output`, and sets `*has_linked` to whether there was anything to link. */
ExitCode device_link(Session *session, const Words *files, const char *output, bool *has_linked);

#endif
