/* What -cubin and -fatbin make. Machine code is the driver's business, so both are PTX, which cuModuleLoad takes
 * under any name. A last comment carries what a whole program would embed besides; docs/ptx-metadata.md has its form.
 */
#ifndef MINICU_DRIVER_MINICUC_FATBIN_H
#define MINICU_DRIVER_MINICUC_FATBIN_H

#include "driver/minicuc/device.h"

/* Source text to put after the file, which uses what each of --name-expression names. */
const char *fatbin_spell_name_expressions(Arena *arena, const Words *expressions);

/* `unit` has been analysed. */
ExitCode fatbin_generate(DeviceUnit *unit, Text *out);

#endif
