/* The names that are declared within a piece of host code, and where each is in scope.
 *
 * Host code is never parsed, yet a lambda in it captures by name. So we ask the splitter, at the start of each
 * statement, whether it has the shape of a declaration. We take `a * b;` for one, unless `a` is known to be a variable.
 */
#ifndef MINICU_PARSER_PIECES_LOCALS_H
#define MINICU_PARSER_PIECES_LOCALS_H

#include "parser/pieces/split.h"
#include "support/map.h"

typedef enum LocalKind {
    LOCAL_VARIABLE, // a parameter, or an automatic variable
    LOCAL_CONSTANT, // an enumerator, a template's value parameter, or a static variable that is const
    LOCAL_TYPE,
    LOCAL_MEMBER,        // of the enclosing class, and reached through `this`
    LOCAL_STATIC_MEMBER, // of that class, but for constants
    LOCAL_STATIC,        // a static variable that is not const
    LOCAL_PACK,
    LOCAL_TEMPLATE,
} LocalKind;

typedef struct Local {
    LocalKind kind;
    const Token *name;
    TokenRange scope;
    bool is_const;
    bool is_of_hidden_enum;       // an enumerator whose type has no name outside the piece
    const struct Local *namesake; // an earlier one
} Local;

/* `using namespace a;`, `using a::f;` or `namespace b = a;`. */
typedef struct Import {
    TokenRange tokens;
    const Token *name; // the `f` or the `b`; NULL for the first kind
    const Token *scope_end;
} Import;

typedef struct Locals {
    Map by_name; // -> the last Local
    VEC(Import) imports;
} Locals;

/* Those of `piece`, and the members of the classes among `file` that it defines a method of, or derives from. */
Locals locals_collect(Arena *arena, PieceVec file, const Piece *piece);

/* What the name at `use` means; NULL if that is declared outside the piece. */
const Local *locals_find(const Locals *locals, const Token *use);

/* The `{` of the lambda whose captures start at `open`; NULL if that `[` starts no lambda. */
const Token *locals_lambda_body(const Token *open, const Token *end);

#endif
