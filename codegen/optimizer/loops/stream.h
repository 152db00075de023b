/* Streams: the loads and stores of a loop whose address moves on by one element in each turn, as `row[k]` does.
 * Four turns of one can be a single vector access, if its address is aligned. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_STREAM_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_STREAM_H

#include "codegen/optimizer/loops/loop.h"

enum { STREAM_WIDTH = 4 }; // elements in a vector

typedef struct Stream {
    LLVMValueRef access, address;
    uint64_t size;      // of an element
    LLVMValueRef start; // the copy of `address` in the first turn of a vector
} Stream;

typedef struct Streams {
    VEC(Stream) list;
    ValueVec wrapping_indices; // those that C lets wrap around, which must not happen within a vector
    bool has_other_accesses;   // the loop also has a load or a store that is no stream
} Streams;

/* Those of `loop` that LLVM would be able to merge. */
Streams streams_find(Loop *loop);

/* Where the first stream stands within a vector, in the current turn: an i32 below STREAM_WIDTH. */
LLVMValueRef streams_phase(Loop *loop, const Streams *streams);

/* Whether all the others stand there too. */
LLVMValueRef streams_are_in_step(Loop *loop, const Streams *streams);

/* Marks the accesses of the turn just copied as element `turn` of an aligned vector. */
void streams_align(Loop *loop, Streams *streams, unsigned turn);

#endif
