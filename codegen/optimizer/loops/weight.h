/* A guess at how many machine instructions some IR becomes. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_WEIGHT_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_WEIGHT_H

#include "codegen/optimizer/cfg.h"

size_t weight_of_block(LLVMBasicBlockRef block);
size_t weight_of_turn(const NaturalLoop *loop);

#endif
