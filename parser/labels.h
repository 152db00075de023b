/* The words for the kinds of AST node, as they are printed. */
#ifndef MINICU_PARSER_LABELS_H
#define MINICU_PARSER_LABELS_H

#include "parser/ast.h"

const char *label_of_cast(AstCast kind);
const char *label_of_record(AstRecordKind kind);
const char *label_of_declarator(AstDeclaratorKind kind);
const char *label_of_statement(AstStmtKind kind);
const char *label_of_declaration(AstDeclKind kind);
const char *label_of_definition(AstDefinition kind);
const char *label_of_access(AstAccess kind);
const char *label_of_capture(AstCaptureKind kind, bool by_reference);

/* Literals, with all that decides their types: "0x80000000ul"; its "ul"; and "f", "" or "l". */
const char *label_of_integer(Arena *arena, AstInteger integer);
const char *label_of_suffix(Arena *arena, AstInteger integer);
const char *label_of_precision(AstPrecision precision);

/* The inside of a string literal, in printable ASCII. */
const char *label_of_string(Arena *arena, AstString string);

#endif
