/* The names of the constructs that the grammar leaves out. */
#include "parser/errors/refuse.h"

#include "parser/errors/unsupported.h"
#include "parser/feed.h"

static bool is_listed(const char *word, const char *const *list) {
    for (; *list; list++)
        if (strcmp(*list, word) == 0)
            return true;
    return false;
}

static const char *bracket_construct(Parser *p, const Token *token) {
    TokenKind after = token_skip_brackets(token, p->piece->tokens.end)->kind;
    if (after == TOKEN_ASSIGN && feed_accepts(p, SYMBOL_NUMBER) && feed_accepts(p, SYMBOL_DOT))
        return "an array designator";
    return NULL;
}

static bool is_in_using(const Parser *p, const Token *token) {
    while (token > p->piece->tokens.begin && token[-1].kind != TOKEN_SEMICOLON && token[-1].kind != TOKEN_LBRACE)
        token--;
    return token->kind == TOKEN_USING;
}

/* The `A::*` or `A<T>::*` of a pointer to a member. */
static bool starts_member_pointer(const Parser *p, const Token *name) {
    const Token *after = name + 1;
    if (after->kind == TOKEN_LESS)
        after = token_skip_angles(after, p->piece->tokens.end);
    return after && after->kind == TOKEN_SCOPE && after[1].kind == TOKEN_STAR;
}

static const char *construct_at(Parser *p, const Token *token) {
    int before = p->last_symbol;
    bool ends_parameters = !p->brackets.count && p->piece->parameters && token > p->piece->parameters;
    switch (token->kind) {
    case TOKEN_ASM: return feed_accepts(p, SYMBOL_NUMBER) ? NULL : "an 'asm' that is no statement";
    case TOKEN_TRY:
    case TOKEN_CATCH:
    case TOKEN_THROW: return "exception handling";
    case TOKEN_NOEXCEPT: return "the 'noexcept' operator";
    case TOKEN_RESERVED: return arena_printf(&p->c->arena, "'%s'", token->text);
    case TOKEN_DOT_STAR:
    case TOKEN_ARROW_STAR: return "a pointer to a member";
    case TOKEN_STAR:
        return before == SYMBOL_SCOPE ? "a pointer to a member" : before == SYMBOL_GOTO ? "a computed 'goto'" : NULL;
    case TOKEN_ELLIPSIS:
        if (feed_bracket(p).open && feed_bracket(p).open[-1].kind == TOKEN_ALIGNAS)
            return "'alignas' of a pack";
        return before == SYMBOL_NUMBER || before == SYMBOL_CHARACTER ? "a range of cases" : NULL;
    case TOKEN_LBRACKET: return bracket_construct(p, token);
    case TOKEN_COMMA: return before == SYMBOL_IS_VALUE && is_in_using(p, token) ? "a 'using' of several names" : NULL;
    case TOKEN_LBRACE: return before == SYMBOL_LPAREN ? "a statement within an expression" : NULL;
    case TOKEN_COLON: return before == SYMBOL_QUESTION ? "'?:' with no middle operand" : NULL;
    case TOKEN_LESS: return feed_accepts(p, SYMBOL_LAMBDA_BODY) ? "a lambda with template parameters" : NULL;
    case TOKEN_DOT: return before == SYMBOL_IS_VALUE && feed_accepts(p, SYMBOL_ASSIGN) ? "a nested designator" : NULL;
    case TOKEN_GREATER: return before == SYMBOL_LESS_EQUAL ? "'<=>'" : NULL;
    case TOKEN_OPERATOR:
        return token[1].kind == TOKEN_STRING ? "a user-defined literal" : "calling a conversion by name";
    case TOKEN_STRING: return before == SYMBOL_OPERATOR ? "a user-defined literal" : NULL;
    case TOKEN_TILDE: return before == SYMBOL_SCOPE ? "calling a destructor with no 'this->' before it" : NULL;
    case TOKEN_ALIGNAS: return before == SYMBOL_ENUM ? "'alignas' on an enum" : NULL;
    case TOKEN_NAME:
        if (starts_member_pointer(p, token))
            return "a pointer to a member";
        if (before == SYMBOL_STRING && !token->follows_space && token->text[0] == '_')
            return "a user-defined literal";
        return ends_parameters && strcmp(token->text, "requires") == 0 ? "'requires'" : NULL;
    default: return NULL;
    }
}

bool refuse_token(Parser *p) {
    const Token *token = p->at;
    bool is_used_as_name =
        token_is_word(token->kind) && feed_accepts(p, SYMBOL_NAME) && !feed_accepts(p, SYMBOL_NUMBER) &&
        (token[1].kind == TOKEN_ASSIGN || token[1].kind == TOKEN_SEMICOLON || token[1].kind == TOKEN_COMMA);
    const char *construct = is_used_as_name ? NULL : construct_at(p, token);
    if (construct)
        parser_unsupported(p, token->span, "%s is not supported", construct);
    return construct;
}

static void refuse_qualified(Parser *p, const Token *token) {
    p->at = token; // the parse stops here, though the grammar has taken the name
    Text name = {.arena = &p->c->arena};
    const Token *first = token, *last = token;
    while (first - 2 >= p->piece->tokens.begin && first[-1].kind == TOKEN_SCOPE && first[-2].kind == TOKEN_NAME)
        first -= 2;
    while (last[1].kind == TOKEN_SCOPE && last[2].kind == TOKEN_NAME)
        last += 2;
    for (const Token *part = first; part <= last; part++)
        text_add(&name, part->text);
    parser_unsupported(p, source_join(p->c, first->span, last->span), "'%s' is not supported in device code",
                       text_string(&name));
}

/* GCC's `__is_same(A, B)` and `__builtin_bit_cast(T, x)` look like calls, but no function takes a type. */
static bool is_keyword_of_gcc(Parser *p, const Token *name) {
    return strncmp(name->text, "__", 2) == 0 && name[1].kind == TOKEN_LPAREN && p->brackets.count > 0 &&
           classify_starts_type(p, name + 2) && (name[3].kind == TOKEN_COMMA || name[3].kind == TOKEN_RPAREN) &&
           !feed_accepts(p, SYMBOL_IS_CONSTRUCTOR);
}

/* Before C++20 these are names like any other. */
static bool is_keyword_of_cxx20(const Parser *p, const Token *name) {
    static const char *const words[] = {"concept",  "requires",  "consteval", "constinit",
                                        "co_await", "co_return", "co_yield",  NULL};
    return p->c->is_cxx20 && is_listed(name->text, words);
}

bool refuse_name(Parser *p, const Token *token, grammar_token_kind_t before, NameRole role) {
    bool is_undeclared = role.binding.kind == NAME_UNDECLARED, is_scope = role.marker == SYMBOL_IS_SCOPE;
    if (!is_undeclared && !(is_scope && role.binding.kind == NAME_NAMESPACE && !role.binding.members))
        return false;

    bool is_first = before != SYMBOL_SCOPE && before != SYMBOL_DOT && before != SYMBOL_ARROW;
    bool is_in_std =
        before == SYMBOL_SCOPE && p->qualifier && p->qualifier == names_find(p->unit, p->scope, "std").members;
    if (is_first && token[1].kind == TOKEN_LESS && is_listed(token->text, (const char *[]){"texture", "surface", NULL}))
        parser_unsupported(p, token->span,
                           "a '%s<>' reference is not supported; CUDA has removed them, so pass the "
                           "kernel a 'cudaTextureObject_t' and read it as in 'tex2D<float>(texture, x, y)'",
                           token->text);
    else if (is_in_std ? role.marker != SYMBOL_IS_VALUE || role.has_arguments
                       : is_first && is_scope &&
                             (!is_undeclared || p->unit->has_host_code || unsupported_is_namespace(token->text)))
        refuse_qualified(p, token);
    else if (is_first && is_keyword_of_cxx20(p, token))
        parser_unsupported(p, token->span, "C++20's '%s' is not supported", token->text);
    else if (is_first && is_keyword_of_gcc(p, token))
        parser_unsupported(p, token->span, "'%s' is not supported", token->text);
    else
        return false;
    p->last_mistake = token;
    return true;
}

void refuse_attribute(Parser *p, const Token *name) {
    const char *word = name->text + strspn(name->text, "_");
    size_t size = strlen(word);
    while (size && word[size - 1] == '_')
        size--;
    if (unsupported_is_attribute(arena_strndup(&p->c->arena, word, size)))
        parser_unsupported(p, name->span, "the attribute '%s' is not supported here", name->text);
}
