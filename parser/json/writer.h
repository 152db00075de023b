/* What the files of --emit=ast-json share. docs/stages.md gives the form, which must stay as it is.
 *
 * Unlike the outline of print.c, this form is not the AST's own shape. It is one that another compiler can write too.
 * What it has no kind for becomes an "other", with its source text. So these files test for the kinds that they know,
 * and have no switch over them all. */
#ifndef MINICU_PARSER_JSON_WRITER_H
#define MINICU_PARSER_JSON_WRITER_H

#include "parser/parser.h"

typedef struct Writer {
    Compilation *c;
    Text *out;
    bool needs_comma;
} Writer;

/* writer.c. A `key` is NULL for an item of a list. */

void write_open(Writer *w, const char *key, const char *kind, Span span);
void write_close(Writer *w);
void write_open_list(Writer *w, const char *key);
void write_close_list(Writer *w);
void write_string(Writer *w, const char *key, const char *value);
void write_literally(Writer *w, const char *key, const char *json);
void write_name(Writer *w, const char *key, const AstName *name); // nothing for NULL
void write_other(Writer *w, const char *key, Span span);

/* code.c and declarations.c. Each writes nothing for NULL. */

void write_expr(Writer *w, const char *key, const AstExpr *e);
void write_stmt(Writer *w, const char *key, const AstStmt *stmt);
void write_type(Writer *w, const char *key, const AstType *type);
void write_decl(Writer *w, const char *key, const AstDecl *decl);

#endif
