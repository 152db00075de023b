/* Which registers of a module may hold a value that nothing wrote, read off its PTX.
 *
 * A *name* is a register, or a .param variable that carries an argument or a result. One that is live at its
 * function's entry is a *seed*: some path reads it before any write. A *suspect* is a seed, or a name that a suspect's
 * value can flow into. minicuc -G gives a variable with no initializer a zero, and marks that register as a suspect
 * from there on. Most modules have none, and then cost nothing to check. */
#ifndef MINICU_SIMULATOR_CHECK_VALUES_SUSPECTS_H
#define MINICU_SIMULATOR_CHECK_VALUES_SUSPECTS_H

#include "ptx/ptx.h"
#include "support/vec.h"

#define NO_NAME UINT32_MAX

typedef struct FunctionSuspects {
    const PtxFunction *function;
    VEC(const PtxVariable *) variables; // its names are its registers, and then these
    uint32_t name_count;
    uint32_t *cell_of; // by name: numbers the suspects from 1; 0 for any other
    uint32_t cell_count;
    VEC(uint32_t) seeds;
} FunctionSuspects;

typedef struct Suspects {
    const PtxModule *module;
    FunctionSuspects *functions; // by index
    uint32_t *name_of_variable;  // by index; NO_NAME unless only ld.param, st.param and calls use it
    uint32_t most_cells;         // of any function
} Suspects;

Suspects *suspects_find(Arena *arena, const PtxModule *module);

/* The name that an operand is, or that an ld.param's or st.param's address lies in; else NO_NAME. */
uint32_t suspects_name_of(const Suspects *suspects, const PtxOperand *operand);
uint32_t suspects_name_of_parameter(const Suspects *suspects, const PtxVariable *parameter);

/* Whether the instruction is such a mark, whose register is its one operand. */
bool suspects_is_unset_mark(const PtxInstruction *instruction);

/* Whether the instruction reads or writes a suspect, or may pass one to or from another function. */
bool suspects_concern(const Suspects *suspects, const PtxFunction *function, const PtxInstruction *instruction);

#endif
