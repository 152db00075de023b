/* The flags that minicurun hands on to minicuc, which it recognises by minicuc's own table. */
#ifndef MINICU_DRIVER_MINICURUN_COMPILER_FLAG_H
#define MINICU_DRIVER_MINICURUN_COMPILER_FLAG_H

#include "driver/minicurun/command.h"

/* If `words`, which ends in NULL, starts with such a flag, adds it to `command`. Returns how many words it took. */
size_t compiler_flag_take(Arena *arena, char **words, Command *command);

#endif
