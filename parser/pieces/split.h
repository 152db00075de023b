/* The splitter: cuts tokens into declarations by matching brackets, and finds the names that each declares, without
 * parsing them.
 *
 * A .cu file mixes device code, which we must parse, with host code, which may use all of C++ and names from headers
 * that we never read. No grammar can parse that, but the outline of a declaration shows in its brackets alone. So the
 * splitter copes with any tokens at all, and reports nothing. The parser uses it to choose what to parse, and the host
 * rewriter to find what to take out. */
#ifndef MINICU_PARSER_PIECES_SPLIT_H
#define MINICU_PARSER_PIECES_SPLIT_H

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
    const Token *token; // the `k` of `ns::k<float>`
    TokenRange whole;   // all of `ns::k<float>`; left empty for an enumerator, a binding or a namespace
    const Token *owner; // the `ns` of that, or NULL
    NameKind kind;
    bool is_qualified;    // as in `float Vec::length() {...}`, which defines a name that was declared elsewhere
    bool has_initializer; // with `=`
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
    /* Within the angle brackets of its last `template <...>`. `begin` is NULL if it has none. */
    TokenRange template_parameters;
    const Token *specifiers; // its first token after any `template <...>` and `extern "C"`
    const Token *parameters; // a function's `(`, or NULL
    const Token *body;       // the `{` of a function's body, or NULL
    bool is_template, is_constexpr, is_typedef, is_static, is_friend, is_virtual;
    bool is_defaulted; // `= default` or `= delete`
    bool lacks_type;   // a constructor, a destructor or a conversion function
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

/* One parameter of a function or of a template. */
typedef struct ParameterPiece {
    TokenRange tokens;
    const Token *name; // or, for one with no name, the token before which a name would stand
    bool is_named;
    bool is_pack;
} ParameterPiece;

typedef VEC(ParameterPiece) ParameterPieceVec;

/* The parameters in `list`, which lies between a function's parentheses or a template's angle brackets. */
ParameterPieceVec split_parameters(Arena *arena, TokenRange list);
ParameterPieceVec split_template_parameters(Arena *arena, TokenRange list);

/* The name that the AST gives to the one at `token`: also "operator+", "~Point", and "operator" for a conversion.
 * `after`, unless it is NULL, gets the token that follows the name. */
const char *split_identifier(Compilation *c, const Token *token, const Token **after);

/* The qualifier that `token` seems a misspelling of, as `_global_` in `_global_ void f()`; or TOKEN_END. */
TokenKind split_misspelt_qualifier(const Token *token);

#endif
