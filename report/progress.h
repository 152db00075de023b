/* The line on a terminal that shows how far a long launch has got. */
#ifndef MINICU_REPORT_PROGRESS_H
#define MINICU_REPORT_PROGRESS_H

#include "runtime/include/minicu.h"
#include "support/arena.h"

/* If stderr is a terminal, each long launch of the context shows its progress there, and wipes it when it ends.
 * `arena` must outlive the launches. */
void progress_attach(Arena *arena, MinicuContext *context);

#endif
