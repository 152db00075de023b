/* The process's own concerns: signals, the kernel's printf, and progress on a terminal. */
#ifndef MINICU_DRIVER_MINICURUN_TERMINAL_H
#define MINICU_DRIVER_MINICURUN_TERMINAL_H

#include "driver/minicurun/run.h"

/* From here on Ctrl-C stops the run in good order, and a crash is reported as minicu's own fault. */
void terminal_attach(Run *run);
void terminal_detach(void);

#endif
