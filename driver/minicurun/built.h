/* Telling a program that is built already from a file to compile or to load. */
#ifndef MINICU_DRIVER_MINICURUN_BUILT_H
#define MINICU_DRIVER_MINICURUN_BUILT_H

#include "support/arena.h"

/* If `name` is an executable or a script, here or else in PATH, its path with a slash in it. Otherwise NULL. */
const char *built_find(Arena *arena, const char *name);

#endif
