/* Members of records: `a.x` and `p->x`. */
#ifndef MINICU_SEMA_EXPR_MEMBER_H
#define MINICU_SEMA_EXPR_MEMBER_H

#include "sema/names/scope.h"

Expr *member_check(Sema *s, const AstExpr *ast);

/* The record on the left of the `.` or `->` that `ast` is, and in `found` what it has of that name. Either the
 * record is poison or something is found. */
Expr *member_object(Sema *s, const AstExpr *ast, SymbolVec *found);

/* Just that left side, with any `->` followed. */
Expr *member_left_side(Sema *s, const AstExpr *ast);

/* The `*this` of a member that is named with no object, or NULL outside a method. */
Expr *member_implicit_object(Sema *s, const AstName *name);

/* Those of `found` that `name` means: all, unless it is such as `operator int`, which shares its identifier. */
SymbolVec member_keep_named(Sema *s, const AstName *name, SymbolVec found);

/* The part of the record `object` that `name`, such as `~Base`, is the destructor of. */
Expr *member_destroyed_part(Sema *s, Expr *object, const AstName *name);

/* The field that `symbol` names, within `record`. */
Expr *member_field(Sema *s, Expr *record, const Symbol *symbol, Span span);

/* `offsetof`. */
Expr *member_offset(Sema *s, const AstExpr *ast);

#endif
