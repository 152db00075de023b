/* The splitter: cuts tokens into declarations by matching brackets, and finds the names that each declares, without
 * parsing them. It copes with all of C++, so that host code can be skipped, and reports nothing. */
#ifndef MINICU_PARSER_SPLIT_H
#define MINICU_PARSER_SPLIT_H

#include "lexer/token.h"

/* What the grammar must know of a name in order to parse its uses. */
typedef enum NameKind {
    NAME_UNDECLARED,
    NAME_VALUE,
    NAME_FUNCTION_TEMPLATE,
    NAME_TYPE,
    NAME_TYPE_TEMPLATE,
    NAME_NAMESPACE,
    NAME_IMPORTED, // by `using a::b;`, so it is whatever `a::b` is
} NameKind;

typedef struct DeclaredName {
    const Token *token;
    NameKind kind;
    bool is_qualified; // as in `float Vec::length() {...}`, which defines a name that was declared elsewhere
} DeclaredName;

typedef enum PieceKind {
    PIECE_DECLARATION,
    PIECE_FUNCTION,        // the declaration or definition of one function
    PIECE_USING_DIRECTIVE, // `using namespace a;`
    PIECE_OPEN_NAMESPACE,  // `namespace a::b {`, whose names are `a` and `b`
    PIECE_OPEN_LINKAGE,    // `extern "C" {`
    PIECE_CLOSE,           // the `}` of either
    PIECE_ACCESS,          // `public:`
} PieceKind;

typedef struct Piece {
    PieceKind kind;
    TokenRange tokens; // never empty
    /* An operator is named by its `operator` token, and a destructor by its `~`. An unscoped enum declares its
     * enumerators too. */
    VEC(DeclaredName) names;
    const Token *parameters; // a function's `(`, or NULL
    const Token *body;       // the `{` of a function's body, or NULL
    bool is_template, is_constexpr, is_typedef, is_static, is_friend, is_virtual;
    bool is_defaulted; // `= default` or `= delete`
    /* The qualifiers outside its braces. `is_device` is any of __device__, __shared__, __constant__, __managed__. */
    bool is_global, is_device, is_host;
    TokenRange members; // within the braces of the class that it defines, if any
} Piece;

typedef VEC(Piece) PieceVec;

/* The first piece of `tokens`, which is not empty and lies before the TOKEN_END of its array. The next starts at
 * `piece.tokens.end`. It serves for the members of a class too. */
Piece split_next(Arena *arena, TokenRange tokens);

/* All the pieces of `tokens`, which may be empty. */
PieceVec split_all(Arena *arena, TokenRange tokens);

/* The name that the AST gives to the one at `token`: also "operator+", "~Point", and "operator" for a conversion.
 * `after`, unless it is NULL, gets the token that follows the name. */
const char *split_identifier(Compilation *c, const Token *token, const Token **after);

/* The qualifier that `token` seems a misspelling of, as `_global_` in `_global_ void f()`; or TOKEN_END. */
TokenKind split_misspelt_qualifier(const Token *token);

#endif
