/* The little machine on which constant expressions run: its values, its memory and its arithmetic.
 *
 * Once anything has failed, `problem` is set, and every operation does nothing and gives zero. */
#ifndef MINICU_SEMA_CONSTANT_MACHINE_H
#define MINICU_SEMA_CONSTANT_MACHINE_H

#include "sema/state.h"

enum { MAX_CONSTANT_STEPS = 20000000, MAX_CONSTANT_CALL_DEPTH = 512, MAX_CONSTANT_BYTES = 256 << 20 };

typedef struct Object Object;

/* A scalar. A pointer is an object and, in `bits`, an offset into it, since no address is known yet. */
typedef struct Value {
    uint64_t bits; // as in EXPR_INTEGER
    double real;
    Object *object;
    Function *function;
} Value;

typedef struct Stored {
    uint64_t offset;
    Value value;
} Stored;

struct Object {
    uint8_t *bytes; // NULL if its contents are not known until run time
    uint64_t size;
    VEC(Stored) pointers; // those among its bytes
    Variable *variable;   // if it stands for one that exists outside the evaluation; it is then read-only
};

/* Start with `Machine m = {.s = s};`, and release `scratch` at the end. */
typedef struct Machine {
    Sema *s;
    Arena scratch;
    struct Frame *frame;       // the innermost call, or NULL
    const struct Bound *bound; // the innermost binding in force, or NULL
    uint32_t steps, depth;
    const char *problem;
    bool is_past_limit, is_silent; // of the problem: it is one of ours, or it has been reported already
} Machine;

/* `reason` ends the sentence "... must be a constant, but"; a `%s` in it stands for the source text at `span`. */
Value machine_fail(Machine *m, Span span, const char *reason);
Value machine_exceed(Machine *m, const char *limit);

/* Pointers to new zeroed memory, and to a variable outside the evaluation. */
Value machine_allocate(Machine *m, uint64_t size);
Value machine_variable(Machine *m, Variable *variable);

/* `bits` is the bit-field at that address, or NULL. */
Value machine_load(Machine *m, Value address, const Type *type, const Field *bits, Span span);
void machine_store(Machine *m, Value address, const Type *type, const Field *bits, Value value, Span span);
void machine_copy(Machine *m, Value to, Value from, uint64_t size, Span span);
void machine_clear(Machine *m, Value address, uint64_t size, Span span);

/* The operation of the node `e`, on its operands' values. */
Value machine_convert(Machine *m, const Expr *e, Value operand);
Value machine_unary(const Expr *e, Value operand);
Value machine_binary(Machine *m, const Expr *e, Value a, Value b);

#endif
