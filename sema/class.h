/* What C++ adds to records: constructors, conversion functions, copying and access. For a C struct, each of these
 * does the plain thing. */
#ifndef MINICU_SEMA_CLASS_H
#define MINICU_SEMA_CLASS_H

#include "sema/call.h"
#include "sema/convert.h"

/* Notes in its record what a newly declared method changes about it. */
void class_add_method(const Function *method);

/* Only a destructor that does nothing is supported. */
void class_declare_destructor(Sema *s, const Function *destructor);

/* Reports a use of the private or protected member `name` from outside `record`. */
void class_check_access(Sema *s, const Record *record, Access access, const char *name, Span use);

/* A value of the record `type`, from the constructor that takes `arguments`. */
Expr *class_construct(Sema *s, const Type *type, ArgumentVec arguments, bool allow_explicit, Span span);

/* Adds what a constructor does before its body. `decl` is NULL for the one that sema makes up. */
void class_initialize_members(Sema *s, const AstDecl *decl, StmtVec *out);

/* A copy of the record in `place`. */
Expr *class_copy(Sema *s, Expr *place);

/* `place = value` through an operator=, or NULL if that is a plain store. */
Expr *class_assign(Sema *s, Expr *place, Expr *value, Span span);

/* The constructor or conversion function that takes `e` to `type`; then its use. */
Match class_match(Sema *s, Expr *e, const Type *type, bool allow_explicit);
Expr *class_convert(Sema *s, Expr *e, const Type *type, Match match);

/* The one function that converts the record `type` to a number or a pointer, or NULL. */
Function *class_scalar_conversion(Sema *s, const Type *type);

/* `e` as the operand of a built-in operator: its value, through that function if it is a record. */
Expr *class_operand(Sema *s, Expr *e);

#endif
