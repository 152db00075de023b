/* Constructors of the typed tree's nodes. They check nothing, and pass poison on. */
#ifndef MINICU_SEMA_NODE_H
#define MINICU_SEMA_NODE_H

#include "sema/state.h"

Expr *node_new(Sema *s, ExprKind kind, const Type *type, Span span);
Expr *node_copy(Sema *s, const Expr *e);
Stmt *node_statement(Sema *s, StmtKind kind, Span span, Expr *value);

Expr *node_poison(Sema *s, Span span);
bool node_is_poison(const Expr *e);

/* Reports an error, and gives poison. */
Expr *node_error(Sema *s, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

Expr *node_integer(Sema *s, const Type *type, uint64_t value, Span span);
Expr *node_floating(Sema *s, const Type *type, double value, Span span);
Expr *node_string(Sema *s, const char *bytes, size_t length, Span span);

/* The variable or the field as a program means it: for a reference, the place that it refers to. */
Expr *node_variable(Sema *s, Variable *variable, Span span);
Expr *node_field(Sema *s, Expr *record, const Field *field, Span span);

/* The field's own storage: for a reference, the pointer. */
Expr *node_field_storage(Sema *s, Expr *record, const Field *field, Span span);

/* How something declared as `type` is held: a reference as a pointer. */
const Type *node_held_type(Sema *s, const Type *type);

/* What the value `held`, of something declared as `type`, means: for a reference, the place that it refers to. */
Expr *node_follow(Sema *s, Expr *held, const Type *type);

/* The same for a reference with no name, as a call or a cast gives: a `T &&` is then expiring. */
Expr *node_follow_result(Sema *s, Expr *held, const Type *type);

/* A place that may not be moved from. */
bool node_is_lvalue(const Expr *e);

/* The pointer that a `reference` to `e` holds. A value goes into a temporary. */
Expr *node_reference_to(Sema *s, Expr *e, const Type *reference);

/* What a function that returns `type` gives, for finding out what would work. It must not get into the tree. */
Expr *node_stand_in(Sema *s, const Type *type, Span span);

/* A copy of `e` that no longer counts as a literal, or as a function's name. */
Expr *node_plain_value(Sema *s, const Expr *e);

/* For nvcc, `long()` and `(long)0` are null pointers, as `0L` is. NULL if a zero of `type` is none. */
Expr *node_zero_literal(Sema *s, const Type *type, Span span);

Expr *node_load(Sema *s, Expr *place);
Expr *node_address(Sema *s, Expr *place);
Expr *node_dereference(Sema *s, Expr *pointer, Span span);
Expr *node_index(Sema *s, Expr *pointer, Expr *index, Span span);
Expr *node_binary(Sema *s, Binary op, const Type *type, Expr *lhs, Expr *rhs);
Expr *node_assign(Sema *s, Expr *place, Expr *value, Span span);
Expr *node_comma(Sema *s, Expr *first, Expr *second);

Expr *node_conditional(Sema *s, Expr *condition, Expr *lhs, Expr *rhs); // of two values of one type
Expr *node_initialize(Sema *s, Expr *place, Expr *value);

/* `(void)e`, and `(void)0`. */
Expr *node_discard(Sema *s, Expr *e);
Expr *node_nothing(Sema *s, Span span);

/* To use a scalar twice, make a binding, write `body` in terms of node_bound, and put node_let around it. */
const Binding *node_binding(Sema *s, const Type *type);
Expr *node_bound(Sema *s, const Binding *binding, Span span);
Expr *node_let(Sema *s, const Binding *binding, Expr *value, Expr *body);
Expr *node_repeat(Sema *s, const Binding *index, Expr *count, Expr *body);

/* `e` if it is a place, and otherwise a temporary that holds it. */
Expr *node_materialize(Sema *s, Expr *e);

bool node_is_string(const Expr *e); // a string literal

/* The bit-field that the place `e` is, or that the value `e` came from; or NULL. */
const Field *node_bit_field(const Expr *e);

/* The variable that the place `e` is part of, or NULL if it is reached through a pointer. */
Variable *node_root_variable(const Expr *e);

#endif
