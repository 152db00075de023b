/* Cutting a list of parameters at its own commas, and finding the name of each. */
#include "parser/pieces/splitter.h"

/* The token after a parameter's last: its `,`, or the end of the list. */
static const Token *end_of_parameter(const Token *token, const Token *end) {
    while (token < end && token->kind != TOKEN_COMMA) {
        const Token *after_arguments = NULL;
        if (token->kind == TOKEN_LESS && token_is_word(token[-1].kind))
            after_arguments = token_skip_angles(token, end);
        token = after_arguments ? after_arguments : token_skip_group(token, end);
    }
    return token;
}

/* Whether the cursor has come to what follows a parameter's name: `[4]`, `= 0`, `(int)`, or the `)` of `(*name)`. */
static bool is_past_name(const Splitter *s) {
    TokenKind first = splitter_peek(s, 0);
    TokenKind second = splitter_peek(s, 1);
    if (first == TOKEN_LPAREN)
        return second != TOKEN_STAR && second != TOKEN_AMP;
    if (first == TOKEN_LBRACKET)
        return second != TOKEN_LBRACKET; // not an attribute
    return first == TOKEN_END || first == TOKEN_RPAREN || first == TOKEN_ASSIGN;
}

/* A parameter is a declaration like any other, but that it may have no name. */
static ParameterPiece read_parameter(Arena *arena, TokenRange tokens) {
    Splitter s = {.arena = arena, .at = tokens.begin, .end = tokens.end, .piece.tokens = tokens};
    while (!s.is_done && !is_past_name(&s))
        splitter_step(&s);

    ParameterPiece parameter = {.tokens = tokens, .name = s.at};
    if (s.candidate.token) {
        parameter.name = s.candidate.token;
        parameter.is_named = true;
    }
    parameter.is_pack = parameter.name[-1].kind == TOKEN_ELLIPSIS;
    return parameter;
}

/* In `typename T`, but not in `typename T::size n`, the keyword alone says what kind of parameter it is. */
static ParameterPiece read_template_parameter(Arena *arena, TokenRange tokens) {
    Splitter s = {.at = tokens.begin, .end = tokens.end};
    if (splitter_accept(&s, TOKEN_TEMPLATE))
        splitter_skip_template_arguments(&s);
    if (!splitter_accept(&s, TOKEN_TYPENAME) && !splitter_accept(&s, TOKEN_CLASS))
        return read_parameter(arena, tokens);

    ParameterPiece parameter = {.tokens = tokens};
    parameter.is_pack = splitter_accept(&s, TOKEN_ELLIPSIS);
    parameter.name = s.at;
    parameter.is_named = splitter_accept(&s, TOKEN_NAME);
    TokenKind next = splitter_peek(&s, 0);
    if (next != TOKEN_END && next != TOKEN_ASSIGN)
        return read_parameter(arena, tokens);
    return parameter;
}

typedef ParameterPiece ParameterReader(Arena *arena, TokenRange tokens);

static ParameterPieceVec read_list(Arena *arena, TokenRange list, ParameterReader *read) {
    ParameterPieceVec parameters = {0};
    const Token *begin = list.begin;
    while (begin < list.end) {
        const Token *end = end_of_parameter(begin, list.end);
        VEC_PUSH(arena, &parameters, read(arena, (TokenRange){begin, end}));
        begin = end + 1;
    }
    return parameters;
}

ParameterPieceVec split_parameters(Arena *arena, TokenRange list) {
    bool is_void = list.end == list.begin + 1 && list.begin->kind == TOKEN_VOID;
    if (is_void)
        return (ParameterPieceVec){0};
    return read_list(arena, list, read_parameter);
}

ParameterPieceVec split_template_parameters(Arena *arena, TokenRange list) {
    return read_list(arena, list, read_template_parameter);
}
