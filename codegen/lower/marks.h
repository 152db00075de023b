/* Marks: comments in the PTX of -G that tell the CPU device what the source does there (docs/ptx-metadata.md). They
 * give --trace its lines and values, and --check what it must know of locals. To a GPU they are
 * nothing. Without -G, and in the prelude, none of these does anything. */
#ifndef MINICU_CODEGEN_LOWER_MARKS_H
#define MINICU_CODEGEN_LOWER_MARKS_H

#include "codegen/lower/lower.h"

/* After the prologue, and before each `ret`. `result` is what a function returns as a scalar, or NULL. */
void marks_enter(Generator *g);
void marks_leave(Generator *g, LLVMValueRef result);

/* A statement starts; or a loop's test or step, which may be NULL. */
void marks_statement(Generator *g, const Stmt *stmt);
void marks_step(Generator *g, const Expr *expr);

/* Notes the value of the subscript in `a[i]`, so that an assignment to it can be shown as `a[17]`. */
void marks_subscript(Generator *g, const Expr *element, LLVMValueRef index);

/* `place`, which is `target` or that variable, has just been given a value. A scalar's is `value`, or NULL. */
void marks_assignment(Generator *g, const Expr *target, Place place, LLVMValueRef value);
void marks_declaration(Generator *g, const Variable *variable, Place place);

/* The variable is declared with no value. A scalar gets a zero that the checker knows for garbage. */
void marks_no_initializer(Generator *g, const Variable *variable);

/* After a call of the prelude's, which has no marks of its own: the variables that it was given to change. */
void marks_call(Generator *g, const Expr *call);

/* The next atomic is one of the `_block` functions. This one also works in the prelude. */
void marks_block_scope(Generator *g);

/* After SROA: removes each load that only fetches a value for a mark, which then names the address instead. */
void marks_absorb_loads(Generator *g);

#endif
