/* Small definitions that every part of the project uses. */
#ifndef MINICU_SUPPORT_BASE_H
#define MINICU_SUPPORT_BASE_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Has the C compiler check the arguments of a function that formats as printf does. */
#define PRINTF_LIKE(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

/* Ends a switch that handles every kind, without a `default` that would hide a missing one. */
#define UNREACHABLE() (assert(false && "unreachable"), __builtin_unreachable())

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

#endif
