/* Electing the copy of the runtime that serves the whole process. It must never be unloaded, so it is, in this order:
 * the program's own; that of the shared runtime, if the loader can find it; or the first library's, which is then kept
 * loaded for good.
 *
 * The copies cannot find one another by a symbol, which a program need not export and RTLD_LOCAL would hide. Each
 * leaves an ELF note instead, which the loader shows to anyone. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dl_iterate_phdr
#include "toolkit/entries/entries.h"

#include "support/base.h"
#include "support/exit.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Copies of other versions read this, so its layout is fixed. */
typedef struct RuntimeCopy {
    const EntryRow *table;
    atomic_bool is_elected;
} RuntimeCopy;

static RuntimeCopy this_copy __asm__("minicu_this_copy") __attribute__((used)) = {.table = entry_table};

RuntimeCopy *__minicu_copy_of_this_library(void);
RuntimeCopy *__minicu_copy_of_this_library(void) {
    return &this_copy;
}

#ifdef __ELF__
#include <link.h>

static const char SHARED_RUNTIME[] = "libminicudart.so.0";
static const char NOTE_OWNER[] = "minicu";

/* The note holds the distance from its last word to `this_copy`, which needs no relocation. */
__asm__(".pushsection .note.minicu, \"a\", %note\n"
        ".balign 4\n"
        ".long 7, 4, 1\n" // the sizes of the owner's name and of the contents, and the note's type
        ".asciz \"minicu\"\n"
        ".balign 4\n"
        ".long minicu_this_copy - .\n"
        ".popsection");

static RuntimeCopy *copy_in_notes(char *notes, size_t size, size_t alignment) {
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        ElfW(Nhdr) note;
        memcpy(&note, notes + at, sizeof note);
        const char *owner = notes + at + sizeof note;
        size_t contents = align_up(at + sizeof note + note.n_namesz, alignment);
        if (note.n_namesz == sizeof NOTE_OWNER && strcmp(owner, NOTE_OWNER) == 0) {
            int32_t distance;
            memcpy(&distance, notes + contents, sizeof distance);
            return (RuntimeCopy *)(notes + contents + distance);
        }
        at = align_up(contents + note.n_descsz, alignment);
    }
    return NULL;
}

static RuntimeCopy *copy_in_object(const struct dl_phdr_info *object) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE)
            continue;
        char *notes = (char *)(object->dlpi_addr + segment->p_vaddr);
        RuntimeCopy *copy = copy_in_notes(notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4);
        if (copy)
            return copy;
    }
    return NULL;
}

typedef struct Candidate {
    RuntimeCopy *copy;
    const char *path; // of its library; empty for the program
} Candidate;

/* Finds the copy that is elected already, or else the first that was loaded. */
static int consider_object(struct dl_phdr_info *object, size_t size, void *best_so_far) {
    (void)size;
    Candidate *best = best_so_far;
    RuntimeCopy *copy = copy_in_object(object);
    if (copy && (!best->copy || atomic_load(&copy->is_elected)))
        *best = (Candidate){copy, object->dlpi_name};
    return 0;
}

static RuntimeCopy *copy_of_shared_runtime(void) {
    void *library = dlopen(SHARED_RUNTIME, RTLD_LAZY | RTLD_NODELETE);
    void *address = library ? dlsym(library, "__minicu_copy_of_this_library") : NULL;
    if (!address) {
        dlerror(); // so that the program does not take our failure for its own
        return NULL;
    }
    RuntimeCopy *(*copy_of_library)(void);
    memcpy(&copy_of_library, &address, sizeof address);
    return copy_of_library();
}

static RuntimeCopy *elect(void) {
    Candidate first = {0};
    dl_iterate_phdr(consider_object, &first);
    if (!first.copy) // a linker script has dropped the notes
        return &this_copy;
    if (atomic_load(&first.copy->is_elected) || first.path[0] == '\0')
        return first.copy;

    RuntimeCopy *shared = copy_of_shared_runtime();
    if (shared)
        return shared;
    dlopen(first.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return first.copy;
}
#else
static RuntimeCopy *elect(void) {
    return &this_copy;
}
#endif

EntryFunction __minicu_copy_function(const char *name) {
    RuntimeCopy *copy = elect();
    atomic_store(&copy->is_elected, true);
    for (const EntryRow *row = copy->table; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row->function;
    fprintf(stderr, "minicu: error: this process runs on an older minicu, which lacks %s; rebuild all its parts\n",
            name);
    _exit(EXIT_ENVIRONMENT);
}
