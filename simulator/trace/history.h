/* What --trace and --watch share: the list of steps that each keeps, and values as text. */
#ifndef MINICU_SIMULATOR_TRACE_HISTORY_H
#define MINICU_SIMULATOR_TRACE_HISTORY_H

#include "simulator/cpu/events.h"
#include "support/vec.h"

typedef struct History {
    MinicuHistory public;
    Arena arena;
    VEC(MinicuStep *) steps;
    uint64_t room;   // the bytes of text that max-output still allows
    uint64_t launch; // the number of the latest
} History;

void history_start(History *history, MinicuContext *context);

/* Adds a copy of `step`, with its place and values, and returns it. Once there is no room, the history is cut short and
 * this gives NULL. A step of the actor's lane gets its thread, block and kernel from history_step_of(). */
MinicuStep *history_add(History *history, MinicuStep step);
MinicuStep history_step_of(const History *history, const CpuLaunchEvent *launch, const CpuActor *actor, unsigned lane);

/* These add to the latest step. */
void history_add_value(History *history, const char *name, const char *value);
void history_add_note(History *history, const char *note);

/* ---- values.c ---- */

/* Adds a scalar as C would write it: a float with the fewest digits that tell it from all others. */
void value_spell(Text *out, MinicuTypeKind kind, uint64_t bits);

/* The same for a value that only its PTX type describes. Plain bits are shown as both an integer and a float. */
void value_spell_ptx(Text *out, PtxType type, uint64_t bits);

enum { LARGEST_ACCESS = 32 };

/* The bytes of memory that one lane's access reads, or leaves behind, once the lanes before it have had their turn. */
void value_after_access(const CpuAccess *access, const PtxInstruction *instruction, CpuLanes lanes, unsigned lane,
                        unsigned char bytes[LARGEST_ACCESS]);

#endif
