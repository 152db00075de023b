/* A walk over a part of the AST, for questions such as "which packs does this expression name?". */
#ifndef MINICU_PARSER_VISIT_H
#define MINICU_PARSER_VISIT_H

#include "parser/ast.h"

/* To carry state, make the visitor the first member of a struct. */
typedef struct AstVisitor AstVisitor;
struct AstVisitor {
    /* For each name that is looked up in a scope, and so not for a member after `.` or for a name that is being
     * declared. The name's template arguments are walked afterwards. */
    void (*name)(AstVisitor *visitor, const AstName *name);

    /* Unless it is NULL, for all else that tells one expression or type from another: a word, and perhaps a number. */
    void (*detail)(AstVisitor *visitor, const char *word, uint64_t number);

    bool skips_expansions; // whatever a `...` applies to
};

/* A NULL node is skipped. */
void ast_visit_expr(AstVisitor *visitor, const AstExpr *e);
void ast_visit_type(AstVisitor *visitor, const AstType *type);
void ast_visit_name(AstVisitor *visitor, const AstName *name);

#endif
