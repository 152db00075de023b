/* Letting LLVM unroll a short loop that has a barrier or a shuffle. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_CONVERGENT_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_CONVERGENT_H

#include "codegen/generator.h"

typedef struct StandIn {
    LLVMValueRef declaration, intrinsic;
} StandIn;

typedef VEC(StandIn) StandInVec;

/* Whether it is a shuffle that works even if the lanes are at different copies of it. */
bool convergent_is_shuffle_to_copy(Generator *g, LLVMValueRef instruction);

/* Between these two, no pass may run that would move or merge the hidden calls. */
StandInVec convergent_hide_calls(Generator *g);
void convergent_restore_calls(StandInVec stand_ins);

#endif
