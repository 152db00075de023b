/* Finding a missing or surplus brace by indentation. */
#include "parser/errors/braces.h"

#include "support/compilation.h"

static size_t indentation(Compilation *c, const Token *token) {
    enum { TAB_WIDTH = 4 };
    size_t width = 0;
    for (const char *text = source_line_text(c, source_outermost(c, token->span)); *text == ' ' || *text == '\t';
         text++)
        width += *text == '\t' ? TAB_WIDTH : 1;
    return width;
}

/* Two braces that pair by counting. Either is NULL if the other is left over. */
typedef struct Pair {
    const Token *open, *close;
} Pair;

/* The first pair whose `}` starts a line and is indented more than its `{` (or less, without `is_deeper`). */
static Pair find_misfit(Compilation *c, TokenRange tokens, bool is_deeper) {
    VEC(const Token *) opens = {0};
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (token->kind == TOKEN_LBRACE)
            VEC_PUSH(&c->arena, &opens, token);
        if (token->kind != TOKEN_RBRACE)
            continue;
        if (!opens.count)
            return (Pair){NULL, token};
        const Token *open = opens.items[--opens.count];
        if (token->starts_line &&
            (is_deeper ? indentation(c, token) > indentation(c, open) : indentation(c, token) < indentation(c, open)))
            return (Pair){open, token};
    }
    return (Pair){opens.count ? opens.items[opens.count - 1] : NULL, NULL};
}

const Token *braces_find_unclosed(Compilation *c, TokenRange tokens) {
    return find_misfit(c, tokens, false).open;
}

/* The last token of the head, such as `for (...)`, that `close` lines up with and that has no `{`; or NULL. */
static const Token *head_without_brace(Compilation *c, const Token *first, const Token *close) {
    if (!close->starts_line || close == first)
        return NULL;
    const Token *token = close - 1;
    while (token > first && !(token->starts_line && indentation(c, token) <= indentation(c, close)))
        token--;
    do
        token = token->kind == TOKEN_LPAREN ? token_skip_brackets(token, close) : token + 1;
    while (token < close && !token->starts_line);
    TokenKind last = token[-1].kind;
    return token->kind != TOKEN_LBRACE && (last == TOKEN_RPAREN || token_is_word(last)) ? token - 1 : NULL;
}

/* The piece where the spoilt function starts: the last that is indented no more than its final `}`. */
static size_t find_function(Compilation *c, PieceVec pieces, size_t settled, const Token *close) {
    size_t index = pieces.count;
    while (index > settled && pieces.items[index - 1].kind <= PIECE_USING_DIRECTIVE) {
        const Token *first = pieces.items[--index].tokens.begin;
        if (first->starts_line && indentation(c, first) <= indentation(c, close))
            break;
    }
    return index;
}

void braces_mend_surplus(Compilation *c, PieceVec *pieces, size_t settled, const Token *close) {
    size_t function = find_function(c, *pieces, settled, close);
    TokenRange tokens = {function < pieces->count ? pieces->items[function].tokens.begin : close, close + 1};
    const Token *misfit = find_misfit(c, tokens, true).close;
    misfit = misfit ? misfit : close;
    const Token *head = head_without_brace(c, tokens.begin, misfit);
    if (head)
        diag_error(c, source_end_of(source_outermost(c, head->span)), "expected '{' at the end of the line");
    else
        diag_error(c, misfit->span, "this '}' has no '{'");
    if (!head && misfit == close)
        return;

    TokenVec mended = {0};
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (head || token != misfit)
            VEC_PUSH(&c->arena, &mended, *token);
        if (token == head)
            VEC_PUSH(&c->arena, &mended, (Token){.kind = TOKEN_LBRACE, .text = "{", .span = source_end_of(head->span)});
    }
    VEC_PUSH(&c->arena, &mended, (Token){.kind = TOKEN_END, .starts_line = true, .text = "", .span = close->span});

    PieceVec again = split_all(&c->arena, (TokenRange){mended.items, mended.items + mended.count - 1});
    pieces->count = function;
    for (size_t i = 0; i < again.count; i++)
        if (again.items[i].kind <= PIECE_USING_DIRECTIVE)
            VEC_PUSH(&c->arena, pieces, again.items[i]);
}
