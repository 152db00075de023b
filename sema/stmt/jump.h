/* Jumps, and the labels that they go to. Each function adds the typed tree's statements for `ast` to `out`. */
#ifndef MINICU_SEMA_STMT_JUMP_H
#define MINICU_SEMA_STMT_JUMP_H

#include "sema/state.h"

void jump_check_goto(Sema *s, const AstStmt *ast, StmtVec *out);
void jump_check_break(Sema *s, const AstStmt *ast, StmtVec *out);
void jump_check_continue(Sema *s, const AstStmt *ast, StmtVec *out);
void jump_check_switch(Sema *s, const AstStmt *ast, StmtVec *out);

/* `name:`, or `case 1:` and `default:`, with the statement after it. */
void jump_check_label(Sema *s, const AstStmt *ast, StmtVec *out);
void jump_check_case(Sema *s, const AstStmt *ast, StmtVec *out);

/* At the end of a function: reports each label that a `goto` named and that never came. */
void jump_check_labels_defined(Sema *s);

#endif
