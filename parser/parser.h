/* The front end's entry point: from source to an abstract syntax tree.
 *
 *     uint32_t file = source_open(c, path);                     // 0, with errno, if it cannot be read
 *     Preprocessed *tokens = preprocess_file(c, file, &options);
 *     AstUnit *unit = parser_parse(c, tokens, options.has_host_code);
 */
#ifndef MINICU_PARSER_PARSER_H
#define MINICU_PARSER_PARSER_H

#include "lexer/preprocess.h"
#include "parser/ast.h"
#include "support/outline.h"

enum {
    MAX_NESTING = 256,            // of brackets, of namespaces, of classes, and of the parts of one declarator
    MAX_EXPRESSION_HEIGHT = 2048, // `a + b + c` is 3 high
    MAX_PARSER_STACK = 10000,     // bounds what nests without brackets: an `else if` takes 6, and a `case` 3
};

/* The declarations of `tokens`, after those of the prelude that they use. With `has_host_code`, only those that have
 * a CUDA qualifier and, transitively, those that they name.
 *
 * After a syntax error the tree has error nodes, and sema can still check the rest. NULL, with an error reported,
 * only if there is no sense in going on. */
AstUnit *parser_parse(Compilation *c, const Preprocessed *tokens, bool has_host_code);

/* The same, and for --emit=parse-trace each shift and reduction of the user's code is added to `trace`. */
AstUnit *parser_parse_tracing(Compilation *c, const Preprocessed *tokens, bool has_host_code, Text *trace);

/* The user's declarations: as an outline, and for --emit=ast, ast-dot and ast-json. */
Outline parser_outline(Compilation *c, const AstUnit *unit);
void parser_print_ast(Compilation *c, const AstUnit *unit, Text *out);
void parser_print_ast_dot(Compilation *c, const AstUnit *unit, Text *out);
void parser_print_ast_json(Compilation *c, const AstUnit *unit, Text *out);

#endif
