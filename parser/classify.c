/* The decisions that make C++ fit an LR grammar. Each first asks the grammar which readings can come next, and only
 * if there are two looks at the scopes and the tokens ahead. */
#include "parser/classify.h"

/* A name and any template arguments after it. */
typedef struct Part {
    Binding binding;
    bool has_arguments;
    const Token *end;
} Part;

/* The templates of the standard library that sema has built in. */
static const struct {
    const char *name;
    NameKind kind;
} traits[] = {
    {"numeric_limits", NAME_TYPE_TEMPLATE},
    {"enable_if", NAME_TYPE_TEMPLATE},
    {"enable_if_t", NAME_TYPE_TEMPLATE},
    {"conditional", NAME_TYPE_TEMPLATE},
    {"conditional_t", NAME_TYPE_TEMPLATE},
    {"is_same", NAME_TYPE_TEMPLATE},
    {"is_same_v", NAME_FUNCTION_TEMPLATE},
    {"is_integral", NAME_TYPE_TEMPLATE},
    {"is_integral_v", NAME_FUNCTION_TEMPLATE},
    {"is_floating_point", NAME_TYPE_TEMPLATE},
    {"is_floating_point_v", NAME_FUNCTION_TEMPLATE},
    {"is_arithmetic", NAME_TYPE_TEMPLATE},
    {"is_arithmetic_v", NAME_FUNCTION_TEMPLATE},
    {"is_signed", NAME_TYPE_TEMPLATE},
    {"is_signed_v", NAME_FUNCTION_TEMPLATE},
    {"is_unsigned", NAME_TYPE_TEMPLATE},
    {"is_unsigned_v", NAME_FUNCTION_TEMPLATE},
    {"is_pointer", NAME_TYPE_TEMPLATE},
    {"is_pointer_v", NAME_FUNCTION_TEMPLATE},
};

static bool is_type(NameKind kind) {
    return kind == NAME_TYPE || kind == NAME_TYPE_TEMPLATE;
}

static bool accepts(Parser *p, grammar_token_kind_t symbol) {
    return grammar_accepts(p->grammar, symbol);
}

/* For a name that no scope explains: `f<float>(x)` and `List<4> a` are templates, and `i < n && j > (k)` is not. */
static bool looks_like_arguments(const Token *open, const Token *after) {
    for (const Token *token = open; token < after; token++)
        if (token->kind == TOKEN_AMP_AMP || token->kind == TOKEN_PIPE_PIPE || token->kind == TOKEN_QUESTION)
            return false;
    return after->kind == TOKEN_LPAREN || after->kind == TOKEN_NAME || after->kind == TOKEN_SCOPE ||
           after->kind == TOKEN_LBRACE || after->kind == TOKEN_SEMICOLON || after->kind == TOKEN_RPAREN ||
           (token_starts_declaration(open[1].kind) && open[2].kind != TOKEN_LPAREN);
}

/* `is_member` says that the name follows a `.` or the like, where only the class could tell what it is. */
static Part read_part(Parser *p, const Token *token, Binding binding, bool is_member) {
    Part part = {.binding = binding, .end = token + 1};
    if (part.end->kind != TOKEN_LESS || binding.kind == NAME_VALUE || binding.kind == NAME_TYPE)
        return part;
    for (size_t i = 0; i < COUNT_OF(traits) && !is_member && binding.kind == NAME_UNDECLARED; i++)
        if (strcmp(traits[i].name, token->text) == 0)
            part.binding.kind = traits[i].kind;

    const Token *after = token_skip_angles(part.end, p->piece->tokens.end);
    if (!after)
        return part;
    if (is_member && token[-1].kind != TOKEN_TEMPLATE)
        part.has_arguments = map_get(&p->unit->member_templates, token->text) && after->kind == TOKEN_LPAREN;
    else
        part.has_arguments = is_member || part.binding.kind != NAME_UNDECLARED || looks_like_arguments(part.end, after);
    part.end = part.has_arguments ? after : part.end;
    return part;
}

/* The last part of the possibly qualified name at `token`. */
static Part read_name(Parser *p, const Token *token) {
    Part part = {.binding = {NAME_NAMESPACE, p->unit->global_scope}, .end = token};
    if (token->kind == TOKEN_NAME)
        part = read_part(p, token, names_find(p->unit, p->scope, token->text), false);
    while (part.end->kind == TOKEN_SCOPE && part.end[1].kind == TOKEN_NAME)
        part = read_part(p, part.end + 1, names_find_member(p->unit, part.binding.members, part.end[1].text), false);
    return part;
}

Binding classify_lookup(Parser *p, const Token *token) {
    return read_name(p, token).binding;
}

/* Only a type fits before what is at `next`: `flaot x`, `flaot *p = q` or `(flaot *)`. Taking an undeclared name for
 * one lets sema say "unknown type name", where the grammar could only say that it expected a `;`. */
static bool must_follow_type(const Token *next, bool starts_statement) {
    if (next->kind == TOKEN_NAME || next->kind == TOKEN_LBRACE || token_is_specifier(next->kind))
        return !next->starts_line;
    const Token *first = next;
    while (next->kind == TOKEN_STAR || next->kind == TOKEN_AMP || next->kind == TOKEN_CONST ||
           next->kind == TOKEN_RESTRICT)
        next++;
    if (next == first)
        return false;
    if (next->kind == TOKEN_RPAREN || next->kind == TOKEN_GREATER)
        return true;
    return starts_statement && next->kind == TOKEN_NAME &&
           (next[1].kind == TOKEN_ASSIGN || next[1].kind == TOKEN_SEMICOLON || next[1].kind == TOKEN_COMMA);
}

bool classify_starts_type(Parser *p, const Token *token) {
    if (token->kind != TOKEN_NAME && token->kind != TOKEN_SCOPE)
        return token_starts_declaration(token->kind);
    Part name = read_name(p, token);
    return is_type(name.binding.kind) || (name.binding.kind == NAME_UNDECLARED && must_follow_type(name.end, true));
}

static bool is_constructor(Parser *p, const Token *token, grammar_token_kind_t before) {
    const char *owner = before != SYMBOL_SCOPE                ? p->record_name
                        : token - 2 >= p->piece->tokens.begin ? token[-2].text
                                                              : NULL;
    return owner == token->text && token[1].kind == TOKEN_LPAREN && token[2].kind != TOKEN_STAR &&
           accepts(p, SYMBOL_IS_CONSTRUCTOR);
}

static bool ends_statement(grammar_token_kind_t symbol) {
    return symbol == SYMBOL_SEMICOLON || symbol == SYMBOL_LBRACE || symbol == SYMBOL_RBRACE ||
           symbol == SYMBOL_BODY_OPEN || symbol == SYMBOL_SKIPPED;
}

NameRole classify_name(Parser *p, const Token *token, grammar_token_kind_t before) {
    bool is_member = before == SYMBOL_DOT || before == SYMBOL_ARROW || (before == SYMBOL_SCOPE && !p->qualifier);
    is_member = is_member && (before != SYMBOL_ARROW || !accepts(p, SYMBOL_IS_TYPE)); // not `auto f() -> T`
    Binding binding = is_member                ? (Binding){0}
                      : before == SYMBOL_SCOPE ? names_find_member(p->unit, p->qualifier, token->text)
                                               : names_find(p->unit, p->scope, token->text);
    Part part = read_part(p, token, binding, is_member);
    NameRole role = {.marker = SYMBOL_IS_VALUE, .binding = part.binding, .has_arguments = part.has_arguments};

    bool is_label = part.end->kind == TOKEN_COLON && ends_statement(before) && p->brackets.count;
    bool seems_type = (is_type(part.binding.kind) && !is_label) ||
                      (part.binding.kind == NAME_UNDECLARED && must_follow_type(part.end, ends_statement(before)));
    if (part.end->kind == TOKEN_SCOPE && accepts(p, SYMBOL_IS_SCOPE))
        role.marker = SYMBOL_IS_SCOPE;
    else if (is_constructor(p, token, before))
        role.marker = SYMBOL_IS_CONSTRUCTOR;
    else if (seems_type ? accepts(p, SYMBOL_IS_TYPE) : !accepts(p, SYMBOL_IS_VALUE))
        role.marker = SYMBOL_IS_TYPE;
    return role;
}

/* After a type: `float (*p)[4]`, `float (*)[4]` and at the start of a statement `float (x);` declare, while
 * `float(*p)` and `float(x) / n` convert. */
static bool groups_declarator(Parser *p, const Token *open) {
    const Token *token = open + 1;
    while (token->kind == TOKEN_STAR || token->kind == TOKEN_AMP || token_is_specifier(token->kind))
        token++;
    bool is_derived = token > open + 1, is_named = token->kind == TOKEN_NAME;
    token += is_named;
    if (token->kind == TOKEN_LPAREN && is_derived && !is_named)
        return token[1].kind == TOKEN_STAR; // `float (*(*p)[2])[4]`, and not `float(*(p + 1))`
    while (token->kind == TOKEN_LBRACKET)
        token = token_skip_brackets(token, p->piece->tokens.end);
    if (token->kind != TOKEN_RPAREN || !is_named)
        return token->kind == TOKEN_RPAREN && is_derived;

    BracketRole around = p->brackets.count ? p->brackets.items[p->brackets.count - 1].role : BRACKET_PLAIN;
    TokenKind next = token[1].kind;
    if (around != BRACKET_BLOCK && around != BRACKET_HEAD)
        return false;
    return next == TOKEN_LBRACKET || next == TOKEN_ASSIGN || (is_derived && next == TOKEN_LPAREN) ||
           (around == BRACKET_BLOCK && (next == TOKEN_SEMICOLON || next == TOKEN_COMMA));
}

/* After a declarator: `f(int a)` and `f()` declare functions, while `g(a)` and `g(int(a), 2)` initialize. */
static bool holds_parameters(Parser *p, const Token *open) {
    const Token *first = open + 1, *after = first + 1;
    if (first->kind == TOKEN_RPAREN || first->kind == TOKEN_ELLIPSIS ||
        (first->kind == TOKEN_LBRACKET && after->kind == TOKEN_LBRACKET))
        return true;
    if (open == p->piece->parameters && (p->piece->body || p->record_name))
        return true;
    if (first->kind == TOKEN_NAME || first->kind == TOKEN_SCOPE) {
        Part name = read_name(p, first);
        after = name.end;
        if (name.binding.kind == NAME_UNDECLARED)
            return must_follow_type(after, false) || (open == p->piece->parameters && p->piece->kind == PIECE_FUNCTION);
        if (!is_type(name.binding.kind))
            return false;
    } else if (!token_is_type_keyword(first->kind)) {
        return token_starts_declaration(first->kind);
    }
    if (after->kind != TOKEN_LPAREN)
        return after->kind != TOKEN_LBRACE;
    TokenKind next = token_skip_brackets(after, p->piece->tokens.end)->kind;
    return (after[1].kind == TOKEN_STAR || after[1].kind == TOKEN_AMP) &&
           (next == TOKEN_LPAREN || next == TOKEN_LBRACKET);
}

grammar_token_kind_t classify_parenthesis(Parser *p, const Token *open) {
    if (accepts(p, SYMBOL_CAST_OPEN))
        return accepts(p, SYMBOL_LPAREN) && groups_declarator(p, open) ? SYMBOL_LPAREN : SYMBOL_CAST_OPEN;
    if (accepts(p, SYMBOL_INIT_OPEN))
        return accepts(p, SYMBOL_LPAREN) && holds_parameters(p, open) ? SYMBOL_LPAREN : SYMBOL_INIT_OPEN;
    return SYMBOL_LPAREN;
}
