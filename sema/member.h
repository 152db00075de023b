/* Members of records: `a.x` and `p->x`. */
#ifndef MINICU_SEMA_MEMBER_H
#define MINICU_SEMA_MEMBER_H

#include "sema/scope.h"

Expr *member_check(Sema *s, const AstExpr *ast);

/* The record on the left of the `.` or `->` that `ast` is, and in `found` what it has of that name. Either the
 * record is poison or something is found. */
Expr *member_object(Sema *s, const AstExpr *ast, SymbolVec *found);

/* The field that `symbol` names, within `record`. */
Expr *member_field(Sema *s, Expr *record, const Symbol *symbol, Span span);

/* `offsetof`. */
Expr *member_offset(Sema *s, const AstExpr *ast);

#endif
