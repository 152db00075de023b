/* Types that are left for the compiler to work out: `auto`, `decltype(auto)`, and the `Box` of `Box b(1);`. */
#ifndef MINICU_SEMA_CXX_DEDUCE_H
#define MINICU_SEMA_CXX_DEDUCE_H

#include "sema/cxx/template.h"

/* The types that stand for those three until there is an initializer. */
const Type *deduce_auto_placeholder(Sema *s);
const Type *deduce_decltype_placeholder(Sema *s);
const Type *deduce_class_placeholder(Sema *s, Template *pattern);
bool deduce_is_class_placeholder(const Type *type);

/* `pattern` with its placeholder replaced, as `value` initialises it. Poison if it reported an error. */
const Type *deduce_auto(Sema *s, const Type *pattern, const Expr *value);

/* [over.match.class.deduct]: the class for a placeholder, from its `*initializer`, which may be NULL. That is replaced
 * with one whose items have been checked, so that none is checked twice. Poison if it reported an error. */
const Type *deduce_class(Sema *s, const Type *placeholder, const AstExpr **initializer, Span span);

/* [dcl.type.simple]p4: what `decltype` gives for `e`. */
const Type *deduce_decltype(Sema *s, const Expr *e);

/* [temp.func.order]: whether `b` takes all that `a` takes, and more. Only the first `count` parameters are
 * compared: those for which the call has arguments. */
bool deduce_is_more_special(Sema *s, const Template *a, const Template *b, size_t count);

#endif
