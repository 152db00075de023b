/* Classes that say for themselves what their parts are, through std::tuple_size, std::tuple_element and `get`. */
#ifndef MINICU_SEMA_CXX_OBJECT_TUPLE_H
#define MINICU_SEMA_CXX_OBJECT_TUPLE_H

#include "sema/state.h"

/* Whether `type` is such a class, and then in `*count` how many parts it has. */
bool tuple_count_parts(Sema *s, const Type *type, Span span, uint64_t *count);

/* The part at `index` of `whole`, and the type that the class declares for it. Poison if it reported an error. */
Expr *tuple_part(Sema *s, Expr *whole, size_t index);
const Type *tuple_part_type(Sema *s, const Type *type, size_t index, Span span);

#endif
