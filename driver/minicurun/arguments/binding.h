/* What the files behind arguments.h share. A function that fails has set the arguments' error. */
#ifndef MINICU_DRIVER_MINICURUN_ARGUMENTS_BINDING_H
#define MINICU_DRIVER_MINICURUN_ARGUMENTS_BINDING_H

#include "driver/minicurun/arguments/arguments.h"

/* arguments.c */

/* Returns false. The message starts with the slot's name, unless `slot` is NULL. */
bool binding_fail(Arguments *a, const Slot *slot, const char *format, ...) PRINTF_LIKE(3, 4);

/* The slot of that name with its value worked out, or NULL. */
Slot *binding_resolve(Arguments *a, const char *name);

Buffer *binding_add_buffer(Arguments *a, const Slot *slot, const char *path);
void binding_add_patch(Arguments *a, Slot *slot, unsigned char *where, const Buffer *buffer);

/* values.c */

/* Gives the `slot->size` bytes of `slot` the value of `spec`. */
bool values_read(Arguments *a, Slot *slot, const Spec *spec);

/* The elements that `spec` stands for, each of type `element`, or of the SPEC's own TYPE where that is NULL. */
bool values_read_contents(Arguments *a, Slot *slot, const Spec *spec, const MinicuType *element, Contents *contents);

/* defaults.c */
bool defaults_choose(Arguments *a, Slot *slot);

#endif
