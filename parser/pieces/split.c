/* Where each piece starts and ends. A piece is one declaration, or a line of the outline around declarations: the
 * opening of a namespace, its `}`, or a `public:`. Namespaces are not pieces themselves, so that the declarations in
 * them can be chosen one by one. declaration.c does the harder half. */
#include "parser/pieces/splitter.h"

#include <string.h>

/* A piece of `count` tokens, which needs no further look. */
static void take_whole(Splitter *s, PieceKind kind, size_t count) {
    s->piece.kind = kind;
    s->at += count;
    s->is_done = true;
}

/* `namespace a::b {`, or the start of the alias `namespace a = b;`. */
static void read_namespace(Splitter *s) {
    while (token_is_word(splitter_peek(s, 0)) || splitter_peek(s, 0) == TOKEN_SCOPE ||
           splitter_peek(s, 0) == TOKEN_LBRACKET) {
        if (s->at->kind == TOKEN_NAME)
            splitter_declare(s, (DeclaredName){.token = s->at}, NAME_NAMESPACE);
        if (!splitter_skip_attribute(s))
            s->at++;
    }
    if (splitter_peek(s, 0) == TOKEN_LBRACE)
        take_whole(s, PIECE_OPEN_NAMESPACE, 1);
    else
        s->part = PART_INITIALIZER;
}

/* `template <...>`, or the bare `template` of an explicit instantiation. */
static void read_template_head(Splitter *s) {
    s->piece.is_template = true;
    s->at++;
    const Token *open = s->at;
    splitter_skip_template_arguments(s);
    if (s->at > open)
        s->piece.template_parameters = (TokenRange){open + 1, s->at - 1};
}

/* C++20's `requires A<T> && (B<T> || C<T>)`, which would pass for the type and the name that follow it. */
static void skip_constraints(Splitter *s) {
    do {
        s->at++;
        while (splitter_peek(s, 0) == TOKEN_NAME && strcmp(s->at->text, "requires") == 0)
            s->at++;
        if (splitter_peek(s, 0) == TOKEN_LPAREN)
            splitter_skip_parentheses(s);
        else
            splitter_read_name(s);
        if (splitter_peek(s, 0) == TOKEN_LBRACE) // of `requires (T a) {...}`
            splitter_skip_braces(s, false);
    } while (splitter_peek(s, 0) == TOKEN_AMP_AMP || splitter_peek(s, 0) == TOKEN_PIPE_PIPE);
}

/* Steps over what may stand before a declaration's specifiers. */
static void read_prefixes(Splitter *s) {
    for (;;) {
        TokenKind first = splitter_peek(s, 0);
        TokenKind second = splitter_peek(s, 1);
        if (first == TOKEN_TEMPLATE)
            read_template_head(s);
        else if (first == TOKEN_NAME && s->piece.is_template && strcmp(s->at->text, "requires") == 0)
            skip_constraints(s);
        else if (first == TOKEN_EXTERN && second == TOKEN_STRING)
            s->at += 2;
        else if (first == TOKEN_EXTERN && second == TOKEN_TEMPLATE)
            s->at++;
        else
            break;
    }
    s->piece.specifiers = s->at;
}

/* The first few tokens tell what kind of piece this is. */
static void read_start(Splitter *s) {
    TokenKind first = splitter_peek(s, 0);
    TokenKind second = splitter_peek(s, 1);
    if (first == TOKEN_RBRACE) {
        take_whole(s, PIECE_CLOSE, 1);
    } else if (token_is_access_keyword(first) && second == TOKEN_COLON) {
        take_whole(s, PIECE_ACCESS, 2);
    } else if (first == TOKEN_EXTERN && second == TOKEN_STRING && splitter_peek(s, 2) == TOKEN_LBRACE) {
        take_whole(s, PIECE_OPEN_LINKAGE, 3);
    } else if (first == TOKEN_NAMESPACE || (first == TOKEN_INLINE && second == TOKEN_NAMESPACE)) {
        read_namespace(s);
    } else if (first == TOKEN_USING && second == TOKEN_NAMESPACE) {
        s->piece.kind = PIECE_USING_DIRECTIVE;
        s->part = PART_INITIALIZER; // the name that follows is not declared here
        s->at += 2;
    } else {
        read_prefixes(s);
    }
}

Piece split_next(Arena *arena, TokenRange tokens) {
    Splitter s = {.arena = arena, .at = tokens.begin, .end = tokens.end};
    s.piece = (Piece){.kind = PIECE_DECLARATION, .tokens = tokens, .specifiers = tokens.begin};
    read_start(&s);
    while (!s.is_done && s.at < s.end)
        splitter_step(&s);
    splitter_end_declarator(&s);

    Piece piece = s.piece;
    piece.tokens.end = s.at;
    bool declares_more = !piece.body && piece.names.count > 1; // `int f(), x;`
    if (piece.kind == PIECE_FUNCTION && declares_more)
        piece.kind = PIECE_DECLARATION;
    return piece;
}

PieceVec split_all(Arena *arena, TokenRange tokens) {
    PieceVec pieces = {0};
    while (tokens.begin != tokens.end) {
        Piece piece = split_next(arena, tokens);
        VEC_PUSH(arena, &pieces, piece);
        tokens.begin = piece.tokens.end;
    }
    return pieces;
}
