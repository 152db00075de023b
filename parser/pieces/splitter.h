/* What the splitter's own files share: a cursor over tokens, and the piece that it is filling in. */
#ifndef MINICU_PARSER_PIECES_SPLITTER_H
#define MINICU_PARSER_PIECES_SPLITTER_H

#include "parser/pieces/split.h"

/* Where the walk is within one declarator. The same token means different things in each part: a `{` opens a class in
 * the head, a body after the parameters, and a list of values in an initializer.
 *
 *     static float *f(int n) const : member(n)        int x = 1
 *     `--- head ----'`- after ---' `- members '       head  `- initializer
 */
typedef enum DeclaratorPart {
    PART_HEAD,
    PART_AFTER_PARAMETERS,
    PART_MEMBER_INITIALIZERS,
    PART_INITIALIZER,
} DeclaratorPart;

typedef struct Splitter {
    Arena *arena;
    const Token *at, *end;
    Piece piece;
    DeclaratorPart part;
    bool has_type;          // the specifiers have named one, so the next name is not it
    DeclaredName candidate; // the last name so far that this declarator may declare
    bool is_done;
} Splitter;

/* The kind of the token `ahead` of the cursor, or TOKEN_END past the end. */
static inline TokenKind splitter_peek(const Splitter *s, size_t ahead) {
    size_t left = (size_t)(s->end - s->at);
    if (ahead >= left)
        return TOKEN_END;
    return s->at[ahead].kind;
}

/* Steps over the next token if it is of that kind. */
static inline bool splitter_accept(Splitter *s, TokenKind kind) {
    if (splitter_peek(s, 0) != kind)
        return false;
    s->at++;
    return true;
}

/* ---- brackets.c ---- */

/* Steps from a `(` or `[` to just after its partner. */
void splitter_skip_parentheses(Splitter *s);

/* Steps from a `{` to just after its partner. `is_class` says that the braces may hold definitions of functions. */
void splitter_skip_braces(Splitter *s, bool is_class);

/* Steps over `<...>`, if that is what comes next. */
void splitter_skip_template_arguments(Splitter *s);

/* Steps over `[...]`, or a keyword with its parentheses such as `alignas(16)`. False if neither comes next. */
bool splitter_skip_attribute(Splitter *s);

/* A keyword whose parentheses are its own, and no function's. */
bool splitter_takes_parentheses(TokenKind kind);

/* ---- declared.c ---- */

/* Steps over `a::b<int>::c`, `Point::~Point` or `operator+=`. Its `token` is NULL if no name comes next. */
DeclaredName splitter_read_name(Splitter *s);

/* Adds `name` to the piece, unless its `token` is NULL. */
void splitter_declare(Splitter *s, DeclaredName name, NameKind kind);

/* Declares the first name of each item of the list that starts at the bracket `open`, and ends at the cursor. */
void splitter_declare_list(Splitter *s, const Token *open);

/* Steps over `struct S : Base {...}`, `enum class E : int {...}` or a mere `struct S`, and declares what it defines. */
void splitter_read_tag(Splitter *s);

/* ---- declaration.c ---- */

/* Steps over one token of a declaration, or over all that belongs with it. Sets `is_done` where the piece ends. */
void splitter_step(Splitter *s);

/* Declares the candidate, if there is one. */
void splitter_end_declarator(Splitter *s);

#endif
