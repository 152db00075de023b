/* The walk over one declaration. It goes from left to right, and steps over whatever is in brackets. One rule stands in
 * for name lookup: the first name is the type, unless a keyword has given one, and the declared name is the last one
 * before each `(`, `[`, `=`, `,` or `;`.
 *
 *     const Vec<float> origin = {0, 0}, *corners[4];
 *           `- type -' `----'            `-----'  declared
 */
#include "parser/pieces/splitter.h"

#include <string.h>

void splitter_end_declarator(Splitter *s) {
    NameKind kind = NAME_VALUE;
    if (s->piece.is_typedef)
        kind = NAME_TYPE;
    else if (s->piece.is_template)
        kind = NAME_FUNCTION_TEMPLATE;
    splitter_declare(s, s->candidate, kind);
    s->candidate = (DeclaredName){0};
}

/* ---- A missing `;` ---- */

static bool could_end_declaration(const Splitter *s, TokenKind last) {
    if (last == TOKEN_RBRACKET)
        return s->part != PART_INITIALIZER; // there it may close a lambda's captures
    return last == TOKEN_NAME || last == TOKEN_NUMBER || last == TOKEN_STRING || last == TOKEN_RPAREN ||
           last == TOKEN_RBRACE;
}

static bool could_start_declaration(const Splitter *s) {
    TokenKind first = splitter_peek(s, 0);
    if (splitter_takes_parentheses(first))
        return false;
    if (first == TOKEN_CONST || first == TOKEN_VOLATILE || first == TOKEN_RESTRICT) // these also follow parameters
        return s->part == PART_INITIALIZER || token_is_type_keyword(splitter_peek(s, 1));
    return token_starts_declaration(first) || token_is_access_keyword(first) || first == TOKEN_TEMPLATE ||
           first == TOKEN_NAMESPACE || first == TOKEN_USING;
}

/* A keyword at the start of a line, where the declaration could have ended, means that its `;` is missing. */
static bool starts_next_piece(const Splitter *s) {
    bool has_declared = s->candidate.token || s->part == PART_INITIALIZER;
    if (!s->at->starts_line || !has_declared)
        return false;
    return could_end_declaration(s, s->at[-1].kind) && could_start_declaration(s);
}

/* ---- Punctuation ---- */

/* `f(const T *p)` declares a function, and `grid(n / 32)` a variable. Only lookup can tell for `f(T)`, which counts as
 * a variable here; the parser will put that right. */
static bool looks_like_parameters(const Splitter *s) {
    TokenKind first = splitter_peek(s, 1);
    if (first != TOKEN_NAME)
        return first == TOKEN_RPAREN || first == TOKEN_ELLIPSIS || token_starts_declaration(first);
    TokenKind second = splitter_peek(s, 2);
    if (second == TOKEN_STAR)
        return splitter_peek(s, 3) != TOKEN_NUMBER;
    return second == TOKEN_NAME || second == TOKEN_AMP || second == TOKEN_AMP_AMP || second == TOKEN_CONST ||
           second == TOKEN_LESS || second == TOKEN_SCOPE;
}

/* Error recovery splits statements too, and the `(` of `if (x)` is no declarator's. */
static bool follows_statement_keyword(const Splitter *s) {
    if (s->at == s->piece.tokens.begin)
        return false;
    TokenKind before = s->at[-1].kind;
    return before >= TOKEN_IF && before <= TOKEN_FOR;
}

static void start_parameters(Splitter *s) {
    // In `(*f)(int)` they are those of the function that `f` points to.
    bool is_pointer = s->at[-1].kind == TOKEN_RPAREN && s->candidate.token->kind == TOKEN_NAME;
    if (!is_pointer && !s->piece.is_typedef && !s->piece.parameters) {
        s->piece.parameters = s->at;
        if (looks_like_parameters(s))
            s->piece.kind = PIECE_FUNCTION;
    }
    s->part = PART_AFTER_PARAMETERS;
}

static void visit_parenthesis(Splitter *s) {
    if (s->part == PART_HEAD && s->candidate.token) {
        start_parameters(s);
    } else if (s->part == PART_HEAD && !follows_statement_keyword(s)) {
        s->at++; // it only groups, as in `(*f)(int)`, and the name lies within
        return;
    } else if (s->part == PART_AFTER_PARAMETERS && s->at[-1].kind == TOKEN_RPAREN) {
        s->piece.kind = PIECE_DECLARATION; // the first pair only grouped, as in `T (Owner::*f)(int)`
    }
    splitter_skip_parentheses(s);
}

static bool opens_body(const Splitter *s) {
    if (!s->piece.parameters || s->part == PART_INITIALIZER)
        return false;
    if (s->part != PART_MEMBER_INITIALIZERS)
        return true;
    TokenKind before = s->at[-1].kind;
    return before != TOKEN_NAME && before != TOKEN_GREATER && before != TOKEN_SHR; // not `member{1}` or `Base<T>{}`
}

static void visit_brace(Splitter *s) {
    if (opens_body(s)) {
        s->piece.kind = PIECE_FUNCTION;
        s->piece.body = s->at;
        s->is_done = true;
    } else if (s->part != PART_INITIALIZER && !s->candidate.token) {
        s->is_done = true; // a stray block
    }
    splitter_skip_braces(s, false);
    while (s->piece.body && splitter_accept(s, TOKEN_CATCH) && splitter_peek(s, 0) == TOKEN_LPAREN) {
        splitter_skip_parentheses(s); // `f() try {...} catch (...) {...}`
        if (splitter_peek(s, 0) == TOKEN_LBRACE)
            splitter_skip_braces(s, false);
    }
}

static void visit_comma(Splitter *s) {
    s->at++;
    if (s->part == PART_MEMBER_INITIALIZERS)
        return;
    if (s->part == PART_AFTER_PARAMETERS && s->piece.is_template)
        return; // a template declares one thing
    splitter_end_declarator(s);
    s->part = PART_HEAD;
}

/* A `:` starts a constructor's member initializers, or else a bit-field's width. */
static void visit_colon(Splitter *s) {
    s->at++;
    if (s->part == PART_AFTER_PARAMETERS || s->part == PART_MEMBER_INITIALIZERS) {
        s->part = PART_MEMBER_INITIALIZERS;
        return;
    }
    splitter_end_declarator(s);
    s->part = PART_INITIALIZER;
}

static void visit_equals_sign(Splitter *s) {
    s->at++;
    if (s->part == PART_MEMBER_INITIALIZERS)
        return;
    s->candidate.has_initializer = true;
    splitter_end_declarator(s);
    s->part = PART_INITIALIZER;
    TokenKind next = splitter_peek(s, 0);
    if (next == TOKEN_DEFAULT || next == TOKEN_DELETE)
        s->piece.is_defaulted = true;
}

/* False if the cursor is at no punctuation that shapes a declaration. */
static bool visit_punctuation(Splitter *s) {
    TokenKind kind = s->at->kind;
    if (kind == TOKEN_SEMICOLON)
        s->is_done = splitter_accept(s, kind);
    else if (kind == TOKEN_COMMA)
        visit_comma(s);
    else if (kind == TOKEN_COLON)
        visit_colon(s);
    else if (kind == TOKEN_ASSIGN)
        visit_equals_sign(s);
    else if (kind == TOKEN_LPAREN)
        visit_parenthesis(s);
    else if (kind == TOKEN_LBRACE)
        visit_brace(s);
    else
        return false;
    return true;
}

/* ---- The head: specifiers, and the name ---- */

static void note_specifier(Piece *piece, TokenKind kind) {
    piece->is_global |= kind == TOKEN_GLOBAL;
    piece->is_host |= kind == TOKEN_HOST;
    piece->is_device |= kind == TOKEN_DEVICE || token_is_memory_space(kind);
    piece->is_constexpr |= kind == TOKEN_CONSTEXPR;
    piece->is_typedef |= kind == TOKEN_TYPEDEF;
    piece->is_static |= kind == TOKEN_STATIC;
    piece->is_friend |= kind == TOKEN_FRIEND;
    piece->is_virtual |= kind == TOKEN_VIRTUAL;
}

static bool starts_name(const Splitter *s) {
    TokenKind first = splitter_peek(s, 0);
    if (first == TOKEN_TILDE)
        return splitter_peek(s, 1) == TOKEN_NAME;
    return first == TOKEN_NAME || first == TOKEN_OPERATOR;
}

/* The first name is the type, unless parameters follow it: then it names a constructor, which has no type. The `(` of
 * `real (*rows)[4]` opens no parameters. */
static void visit_name(Splitter *s) {
    DeclaredName name = splitter_read_name(s);
    TokenKind inside = splitter_peek(s, 1);
    bool has_parameters = splitter_peek(s, 0) == TOKEN_LPAREN && inside != TOKEN_STAR && inside != TOKEN_AMP;
    if (s->has_type || has_parameters) {
        s->candidate = name;
        s->piece.lacks_type = !s->has_type;
    }
    s->has_type = true;
}

/* `using a::b;` or `using name = type;`. */
static void visit_using(Splitter *s) {
    s->at++;
    splitter_accept(s, TOKEN_SCOPE);
    DeclaredName name = splitter_read_name(s);
    name.is_qualified = false; // `using a::b` declares a plain `b` here

    NameKind kind = NAME_IMPORTED;
    if (splitter_peek(s, 0) == TOKEN_ASSIGN)
        kind = s->piece.is_template ? NAME_TYPE_TEMPLATE : NAME_TYPE;
    splitter_declare(s, name, kind);
    s->piece.is_typedef = true;
    s->part = PART_INITIALIZER;
}

/* The `[` of `auto [a, b]`, which comes where the name should. */
static bool starts_structured_binding(const Splitter *s) {
    return s->has_type && !s->candidate.token && splitter_peek(s, 0) == TOKEN_LBRACKET &&
           splitter_peek(s, 1) == TOKEN_NAME;
}

static void step_in_head(Splitter *s) {
    TokenKind kind = s->at->kind;
    TokenKind meant = s->has_type ? TOKEN_END : split_misspelt_qualifier(s->at);
    if (meant != TOKEN_END) { // take it as meant, so that the parser gets to see the mistake
        note_specifier(&s->piece, meant);
        s->at++;
        return;
    }
    if (kind == TOKEN_NAME && !s->has_type && strcmp(s->at->text, "consteval") == 0) { // so that it is refused by name
        note_specifier(&s->piece, TOKEN_CONSTEXPR);
        s->at++;
        return;
    }
    note_specifier(&s->piece, kind);
    if (token_is_type_keyword(kind) || kind == TOKEN_DECLTYPE || kind == TOKEN_RESERVED)
        s->has_type = true;

    if (starts_structured_binding(s)) {
        const Token *open = s->at;
        splitter_skip_parentheses(s);
        splitter_declare_list(s, open);
    } else if (token_is_tag_keyword(kind)) {
        splitter_read_tag(s);
    } else if (starts_name(s)) {
        visit_name(s);
    } else if (kind == TOKEN_USING) {
        visit_using(s);
    } else if (splitter_accept(s, TOKEN_TEMPLATE)) {
        s->piece.is_template = true;
        splitter_skip_template_arguments(s);
    } else if (!splitter_skip_attribute(s)) {
        s->at++;
    }
}

/* ---- After the head ---- */

/* In an initializer, the `,` of `x = f<A, B>()` is the template's, and that of `x = a < b, y = c > d` is not. */
static bool starts_template_arguments(const Splitter *s) {
    if (splitter_peek(s, 0) != TOKEN_LESS)
        return false;
    const Token *after = token_skip_angles(s->at, s->end);
    return after && !token_find((TokenRange){s->at, after}, TOKEN_ASSIGN);
}

static void step_after_head(Splitter *s) {
    if (splitter_skip_attribute(s))
        return;
    TokenKind kind = s->at->kind;
    s->at++;
    bool may_name_template = kind == TOKEN_NAME || kind == TOKEN_TEMPLATE;
    if (may_name_template && s->part != PART_MEMBER_INITIALIZERS && starts_template_arguments(s))
        splitter_skip_template_arguments(s);
}

void splitter_step(Splitter *s) {
    if (s->at->kind == TOKEN_RBRACE || starts_next_piece(s)) {
        s->is_done = true;
        return;
    }
    if (visit_punctuation(s))
        return;
    if (s->part == PART_HEAD)
        step_in_head(s);
    else
        step_after_head(s);
}
