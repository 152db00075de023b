/* How all the libraries of a process come to share one runtime.
 *
 * A program, each shared library that links the runtime statically, and libcudart.so all hold a copy of it. Only one
 * copy may run, or a pointer from one library would mean nothing in the next. So the functions that programs link are
 * only entries, which pass each call on to the function of the same name in the copy that has been elected:
 *
 *     cudaError_t cudaFree(void *pointer) {
 *         static EntrySlot slot;
 *         return ENTRY_TARGET(cudaFree, slot)(pointer);
 *     }
 *
 * entries.cmake writes them, and each copy's table of its own functions, from the prototypes in toolkit/include. */
#ifndef MINICU_TOOLKIT_ENTRIES_ENTRIES_H
#define MINICU_TOOLKIT_ENTRIES_ENTRIES_H

#include <stdatomic.h>
#include <stdbool.h>

/* Any function; it is cast back to its own type before a call. */
typedef void (*EntryFunction)(void);
typedef _Atomic(EntryFunction) EntrySlot;

typedef struct EntryRow {
    const char *name;
    EntryFunction function;
} EntryRow;

/* This copy's functions. It ends in a row of NULLs. */
extern const EntryRow entry_table[];

/* The elected copy's function. If that copy is too old to have it, this says so and ends the program. */
EntryFunction __minicu_copy_function(const char *name);

static inline EntryFunction entry_target(EntrySlot *slot, const char *name) {
    EntryFunction function = atomic_load_explicit(slot, memory_order_acquire);
    if (!function) {
        function = __minicu_copy_function(name);
        atomic_store_explicit(slot, function, memory_order_release);
    }
    return function;
}

#define ENTRY_TARGET(name, slot) ((__typeof__(&(name)))entry_target(&(slot), #name))

#endif
