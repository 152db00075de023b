/* Quick looks at a .cu file with our preprocessor alone, which decide how the host's compiler is used. */
#ifndef MINICU_DRIVER_MINICUC_PREVIEW_H
#define MINICU_DRIVER_MINICUC_PREVIEW_H

#include "driver/minicuc/session.h"

/* Says nothing unless the file is past one of the preprocessor's limits, or cannot be compiled at all. */
ExitCode preview_check_limits(Session *session, const Input *input);

/* Whether the file has a kernel template, and a launch or a `main`. */
bool preview_host_may_instantiate(Session *session, const Input *input);

#endif
