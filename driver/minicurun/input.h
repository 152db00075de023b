/* FILE as PTX or as a program. Source goes through the minicuc that lies beside minicurun. */
#ifndef MINICU_DRIVER_MINICURUN_INPUT_H
#define MINICU_DRIVER_MINICURUN_INPUT_H

#include "driver/minicurun/run.h"

/* Fails the run unless FILE can be read. */
bool input_check(Run *run);

/* Sets the run's PTX. Source is compiled so that `device` can run it. */
bool input_read_ptx(Run *run, const MinicuDeviceInfo *device);

/* Builds the whole program as the file `output`. */
bool input_build_program(Run *run, const char *output);

#endif
