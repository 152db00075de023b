/* The names within a piece: qualified names, operators' names, and those of classes and enums. */
#include "parser/pieces/splitter.h"

#include "support/compilation.h"
#include "support/text.h"

void splitter_declare(Splitter *s, DeclaredName name, NameKind kind) {
    if (!name.token)
        return;
    name.kind = kind;
    VEC_PUSH(s->arena, &s->piece.names, name);
}

void splitter_declare_list(Splitter *s, const Token *open) {
    const Token *token = open;
    while (token + 1 < s->at) {
        bool starts_item = token == open || token->kind == TOKEN_COMMA;
        if (starts_item && token[1].kind == TOKEN_NAME)
            splitter_declare(s, (DeclaredName){.token = token + 1}, NAME_VALUE);
        if (token->kind == TOKEN_LPAREN)
            token = token_skip_brackets(token, s->at);
        else
            token++;
    }
}

/* ---- Qualified names ---- */

/* From `operator` up to the `(` of its parameters. In `operator()(int)` that is the second `(`. */
static void skip_operator_name(Splitter *s) {
    s->at++;
    if (splitter_peek(s, 0) == TOKEN_LPAREN && splitter_peek(s, 1) == TOKEN_RPAREN)
        s->at += 2;
    while (s->at < s->end && s->at->kind != TOKEN_LPAREN && s->at->kind != TOKEN_SEMICOLON)
        s->at++;
}

DeclaredName splitter_read_name(Splitter *s) {
    DeclaredName name = {.whole.begin = s->at};
    bool wants_more = true;
    while (wants_more && splitter_peek(s, 0) == TOKEN_NAME) {
        name.token = s->at;
        s->at++;
        splitter_skip_template_arguments(s);
        wants_more = splitter_accept(s, TOKEN_SCOPE);
        if (wants_more) {
            name.is_qualified = true;
            name.owner = name.token;
        }
    }
    if (wants_more && splitter_peek(s, 0) == TOKEN_TILDE && splitter_peek(s, 1) == TOKEN_NAME) {
        name.token = s->at;
        s->at += 2;
        splitter_skip_template_arguments(s); // `~Vec<T>()`
    } else if (wants_more && splitter_peek(s, 0) == TOKEN_OPERATOR) {
        name.token = s->at;
        skip_operator_name(s);
    }
    name.whole.end = s->at;
    return name;
}

/* ---- Classes and enums ---- */

/* After a class's `}` may come variables of it, as in `struct S {...} a, b;`. But beginners forget the `;`, and a type
 * at the start of the next line is more likely to begin another declaration. */
static bool continues_after_class(const Splitter *s) {
    TokenKind next = splitter_peek(s, 0);
    if (next == TOKEN_NAME)
        return !s->at->starts_line || splitter_peek(s, 1) != TOKEN_NAME;
    if (!token_is_word(next) || splitter_takes_parentheses(next))
        return true;
    return token_is_specifier(next) && !s->at->starts_line;
}

/* Steps over `final` and `: public Base`, or an enum's `: int`. */
static void skip_base_clause(Splitter *s) {
    if (splitter_peek(s, 0) == TOKEN_NAME && strcmp(s->at->text, "final") == 0)
        s->at++;
    if (splitter_peek(s, 0) != TOKEN_COLON)
        return;
    while (s->at < s->end && s->at->kind != TOKEN_LBRACE && s->at->kind != TOKEN_SEMICOLON)
        s->at++;
}

static void read_class_body(Splitter *s) {
    TokenRange *members = &s->piece.members;
    members->begin = s->at + 1;
    splitter_skip_braces(s, true);
    members->end = s->at;
    if (s->at[-1].kind == TOKEN_RBRACE)
        members->end--;
}

/* C++17 [dcl.enum]p11: the enumerators of an unscoped enum belong to the scope around it. */
static void read_enum_body(Splitter *s, bool is_scoped) {
    const Token *open = s->at;
    splitter_skip_braces(s, true);
    if (!is_scoped)
        splitter_declare_list(s, open);
}

void splitter_read_tag(Splitter *s) {
    bool is_enum = s->at->kind == TOKEN_ENUM;
    s->at++;
    bool is_scoped = is_enum && token_is_tag_keyword(splitter_peek(s, 0));
    if (is_scoped)
        s->at++;
    s->has_type = true;

    while (splitter_skip_attribute(s))
        continue;
    DeclaredName tag = {0};
    if (splitter_peek(s, 0) == TOKEN_NAME)
        tag = splitter_read_name(s);
    skip_base_clause(s);

    // `struct S *p;` only uses the tag, while `struct S;` and `struct S {` declare it.
    TokenKind next = splitter_peek(s, 0);
    if (next == TOKEN_LBRACE || next == TOKEN_SEMICOLON)
        splitter_declare(s, tag, s->piece.is_template ? NAME_TYPE_TEMPLATE : NAME_TYPE);
    if (next != TOKEN_LBRACE)
        return;

    if (is_enum)
        read_enum_body(s, is_scoped);
    else
        read_class_body(s);
    s->is_done = !continues_after_class(s);
}
