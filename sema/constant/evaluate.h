/* Running the typed tree at compile time. */
#ifndef MINICU_SEMA_CONSTANT_EVALUATE_H
#define MINICU_SEMA_CONSTANT_EVALUATE_H

#include "sema/constant/machine.h"

/* The value of a scalar. For a place its address, and for a record or an array the address of a copy. */
Value evaluate(Machine *m, const Expr *e);

/* Puts the value `e`, of any type, at `address`. */
void evaluate_into(Machine *m, const Expr *e, Value address);

#endif
