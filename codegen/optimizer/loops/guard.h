/* Writing out a strided loop that has a few turns at most, such as one that fills a tile. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_GUARD_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_GUARD_H

#include "codegen/optimizer/loops/loop.h"

bool guards_suit(const Loop *loop);

/* SROA must run afterwards. */
void guards_unroll(Loop *loop);

/* Within a replacement: `turns` guarded turns at a time, to the loop's end. */
void guards_build_turns(Loop *loop, unsigned turns);

#endif
