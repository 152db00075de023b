/* Finds `dim3 block = (16, 16);` and `<<<(4, 4), 32>>>` in host code. Each is a comma expression, which gives only its
 * last value, and which the host compiler lets by in silence. */
#include "driver/minicuc/host/rewriter/rewrite.h"

#include <string.h>

/* Notes the expression at `first` if all of it is in parentheses that hold a comma. */
static void check_shape(Rewrite *r, const Token *first) {
    if (first->kind != TOKEN_LPAREN)
        return;
    bool has_comma = false;
    bool may_be_template = false; // whose commas are no operators
    const Token *token = first + 1;
    for (int depth = 1; depth > 0 && token->kind != TOKEN_END; token++) {
        depth += token_is_opening_bracket(token->kind) - token_is_closing_bracket(token->kind);
        has_comma |= depth == 1 && token->kind == TOKEN_COMMA;
        may_be_template |= depth == 1 && token->kind == TOKEN_LESS;
    }
    TokenKind next = token->kind;
    bool is_whole = next == TOKEN_SEMICOLON || next == TOKEN_COMMA || next == TOKEN_RPAREN || next == TOKEN_SHR;
    if (has_comma && is_whole && !may_be_template)
        VEC_PUSH(r->unit->arena, &r->comma_shapes, rewrite_place(r, first));
}

/* The token after the next comma outside all brackets; NULL if `end` or the end of the list comes first. */
static const Token *next_in_list(const Token *token, TokenKind end) {
    for (int depth = 0; depth >= 0 && token->kind != TOKEN_END; token++) {
        if (depth == 0 && (token->kind == end || token->kind == TOKEN_SEMICOLON))
            return NULL;
        if (depth == 0 && token->kind == TOKEN_COMMA)
            return token + 1;
        depth += token_is_opening_bracket(token->kind) - token_is_closing_bracket(token->kind);
    }
    return NULL;
}

static void check_declarators(Rewrite *r, const Token *name, Map *shapes) {
    for (; name && name->kind == TOKEN_NAME; name = next_in_list(name, TOKEN_LBRACE)) {
        map_put(r->unit->arena, shapes, name->text, r);
        if (name[1].kind == TOKEN_LPAREN)
            check_shape(r, name + 2);
    }
}

void rewrite_find_comma_shapes(Rewrite *r) {
    const HostUnit *unit = r->unit;
    Map shapes = {0}; // the names that have been declared as a dim3
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++) {
        const TokenNotes *notes = unit_notes(unit, token);
        if (notes->is_removed || notes->is_for_device)
            continue;
        if (token->kind == TOKEN_NAME && strcmp(token->text, "dim3") == 0)
            check_declarators(r, token + 1, &shapes);
        if (token->kind == TOKEN_NAME && token[1].kind == TOKEN_ASSIGN && map_get(&shapes, token->text))
            check_shape(r, token + 2);
        if (token->kind == TOKEN_SHL && token[1].kind == TOKEN_LESS)
            for (const Token *shape = token + 2; shape; shape = next_in_list(shape, TOKEN_SHR))
                check_shape(r, shape);
    }
}
