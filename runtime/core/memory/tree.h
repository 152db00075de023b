/* Allocations in the order of their addresses. Each function's time grows with the logarithm of their number. */
#ifndef MINICU_RUNTIME_CORE_MEMORY_TREE_H
#define MINICU_RUNTIME_CORE_MEMORY_TREE_H

#include "runtime/core/device.h"

/* A tree is a pointer to its root, which is NULL while it is empty. */
void tree_insert(Allocation **root, Allocation *allocation);
void tree_remove(Allocation **root, const Allocation *allocation);

/* The last that starts at or below `address`, and the first that starts above it. NULL if there is none. */
Allocation *tree_last_up_to(Allocation *root, MinicuAddress address);
Allocation *tree_first_above(Allocation *root, MinicuAddress address);

#endif
