/* A function's control-flow graph, with its dominator tree and its natural loops. LLVM has all three, but its C API
 * offers none. It is a picture of one moment: build it again after changing any branch. */
#ifndef MINICU_CODEGEN_OPTIMIZER_CFG_H
#define MINICU_CODEGEN_OPTIMIZER_CFG_H

#include "codegen/generator.h"

typedef struct Block Block;
typedef struct NaturalLoop NaturalLoop;
typedef VEC(Block *) BlockVec;

struct Block {
    LLVMBasicBlockRef llvm;
    size_t index;                      // in the graph's `blocks`
    BlockVec predecessors, successors; // one entry for each edge
    Block *dominator;                  // the immediate one; NULL for the entry block
    NaturalLoop *loop;                 // the innermost one that holds it, or NULL
};

struct NaturalLoop {
    Block *header;       // the one way in, which dominates the whole loop
    BlockVec latches;    // the blocks that jump back to the header
    BlockVec blocks;     // the header first, and those of inner loops too
    NaturalLoop *parent; // the loop around it, or NULL
};

typedef struct Cfg {
    BlockVec blocks;          // those that can be reached, in reverse postorder: a block comes after its dominators
    VEC(NaturalLoop *) loops; // a loop comes before those within it
    Map by_value;
} Cfg;

/* `function` must have a body. */
Cfg cfg_build(Arena *arena, LLVMValueRef function);

/* NULL for a block that cannot be reached. */
Block *cfg_block(const Cfg *cfg, LLVMBasicBlockRef block);

/* Whether every path from the entry to `b` goes through `a`. A block dominates itself. */
bool cfg_dominates(const Block *a, const Block *b);

bool cfg_loop_contains(const NaturalLoop *loop, const Block *block);
bool cfg_loop_is_innermost(const NaturalLoop *loop);

#endif
