/* The names of the constructs that the grammar leaves out. */
#include "parser/refuse.h"

#include "parser/feed.h"

static bool is_listed(const char *word, const char *const *list) {
    for (; *list; list++)
        if (strcmp(*list, word) == 0)
            return true;
    return false;
}

static const char *bracket_construct(Parser *p, const Token *token) {
    if (p->last_symbol == SYMBOL_AUTO || (p->last_symbol == SYMBOL_AMP && token[-2].kind == TOKEN_AUTO))
        return "a structured binding";
    if (!feed_accepts(p, SYMBOL_NUMBER))
        return NULL;
    TokenKind after = token_skip_brackets(token, p->piece->tokens.end)->kind;
    if (after == TOKEN_ASSIGN && feed_accepts(p, SYMBOL_DOT))
        return "an array designator";
    return after == TOKEN_LPAREN || after == TOKEN_LBRACE || after == TOKEN_LESS || token_is_word(after) ? "a lambda"
                                                                                                         : NULL;
}

static const char *construct_at(Parser *p, const Token *token) {
    int before = p->last_symbol;
    bool ends_parameters = !p->brackets.count && p->piece->parameters && token > p->piece->parameters;
    switch (token->kind) {
    case TOKEN_ASM: return "inline 'asm'";
    case TOKEN_NEW: return "'new'";
    case TOKEN_DELETE: return "'delete'";
    case TOKEN_VIRTUAL: return "a virtual function";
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
        return before == SYMBOL_NUMBER || before == SYMBOL_CHARACTER ? "a range of cases" : "a parameter pack";
    case TOKEN_LBRACKET: return bracket_construct(p, token);
    case TOKEN_LBRACE: return before == SYMBOL_LPAREN ? "a statement within an expression" : NULL;
    case TOKEN_COLON: return before == SYMBOL_QUESTION ? "'?:' with no middle operand" : NULL;
    case TOKEN_LESS: return before == SYMBOL_SHL ? "launching a kernel from device code" : NULL;
    case TOKEN_GREATER: return before == SYMBOL_LESS_EQUAL ? "'<=>'" : NULL;
    case TOKEN_TILDE: return before == SYMBOL_DOT || before == SYMBOL_ARROW ? "calling a destructor" : NULL;
    case TOKEN_OPERATOR:
        return before == SYMBOL_DOT || before == SYMBOL_ARROW                ? "calling a conversion by name"
               : token[1].kind == TOKEN_NEW || token[1].kind == TOKEN_DELETE ? "an allocation function"
               : token[1].kind == TOKEN_STRING                               ? "a user-defined literal"
                                                                             : NULL;
    case TOKEN_AMP:
    case TOKEN_AMP_AMP: return ends_parameters ? "a reference qualifier on a method" : NULL;
    case TOKEN_AUTO:
    case TOKEN_RPAREN:
        return token[-1].kind == TOKEN_AUTO && token[-3].kind == TOKEN_DECLTYPE ? "'decltype(auto)'" : NULL;
    case TOKEN_SCOPE: return before == SYMBOL_RPAREN ? "'decltype' before '::'" : NULL;
    case TOKEN_TEMPLATE:
        return feed_bracket(p).role == BRACKET_TEMPLATE_PARAMETERS ? "a template as a template's parameter" : NULL;
    case TOKEN_NAME:
        if (before == SYMBOL_STRING && !token->follows_space && token->text[0] == '_')
            return "a user-defined literal";
        return ends_parameters && is_listed(token->text, (const char *[]){"override", "final", "requires", NULL})
                   ? arena_printf(&p->c->arena, "'%s'", token->text)
                   : NULL;
    default: return NULL;
    }
}

bool refuse_token(Parser *p) {
    enum { FURTHEST_LOOK_BACK = 3 };
    const Token *token = p->at;
    bool looks_back = token->kind == TOKEN_RPAREN || token->kind == TOKEN_AUTO;
    if (looks_back && token - p->piece->tokens.begin < FURTHEST_LOOK_BACK)
        return false;
    bool is_used_as_name =
        token_is_word(token->kind) && feed_accepts(p, SYMBOL_NAME) && !feed_accepts(p, SYMBOL_NUMBER) &&
        (token[1].kind == TOKEN_ASSIGN || token[1].kind == TOKEN_SEMICOLON || token[1].kind == TOKEN_COMMA);
    const char *construct = is_used_as_name ? NULL : construct_at(p, token);
    if (construct)
        parser_unsupported(p, token->span, "%s is not supported", construct);
    return construct;
}

static void refuse_qualified(Parser *p, const Token *token) {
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

bool refuse_name(Parser *p, const Token *token, grammar_token_kind_t before, NameRole role) {
    static const char *const libraries[] = {"thrust", "cub", "cuda", "cooperative_groups", "nvcuda", "wmma", NULL};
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
                             (!is_undeclared || p->unit->has_host_code || is_listed(token->text, libraries)))
        refuse_qualified(p, token);
    else
        return false;
    p->last_mistake = token;
    return true;
}

void refuse_attribute(Parser *p, const Token *name) {
    static const char *const meaningful[] = {"aligned",
                                             "packed",
                                             "vector_size",
                                             "ext_vector_type",
                                             "mode",
                                             "cleanup",
                                             "alias",
                                             "constructor",
                                             "destructor",
                                             "address_space",
                                             "no_unique_address",
                                             "transparent_union",
                                             "device",
                                             "global",
                                             "host",
                                             "shared",
                                             "constant",
                                             NULL};
    const char *word = name->text + strspn(name->text, "_");
    size_t size = strlen(word);
    while (size && word[size - 1] == '_')
        size--;
    if (is_listed(arena_strndup(&p->c->arena, word, size), meaningful))
        parser_unsupported(p, name->span, "the attribute '%s' is not supported here", name->text);
}
