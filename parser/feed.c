/* The loop that feeds the grammar. It adds the markers that classify.c decides on, drops what means nothing to us, and
 * keeps the stack of open brackets. A token that the grammar would refuse goes to recover.c instead. */
#include "parser/feed.h"

#include "parser/classify.h"
#include "parser/recover.h"
#include "parser/refuse.h"

static void feed_next(Parser *p);

grammar_token_kind_t feed_symbol_of(TokenKind kind) {
#define X(name, spelling) SYMBOL_##name,
    static const grammar_token_kind_t symbols[] = {TOKEN_KINDS(X)};
#undef X
    return symbols[kind];
}

bool feed_accepts(Parser *p, grammar_token_kind_t symbol) {
    return !p->is_abandoned && grammar_accepts(p->grammar, symbol);
}

Bracket feed_bracket(const Parser *p) {
    return p->brackets.count ? p->brackets.items[p->brackets.count - 1] : (Bracket){0};
}

void feed_push(Parser *p, grammar_token_kind_t symbol, GRAMMAR_STYPE value, Span span) {
    if (p->is_abandoned)
        return;
    int status = grammar_push_parse(p->grammar, (int)symbol, &value, &span, p);
    p->is_abandoned |= status != (symbol == SYMBOL_END ? 0 : YYPUSH_MORE) || p->unit->is_stopped;
    p->last_symbol = symbol;
}

/* Feeds the token in hand as `symbol`. False, with the mistake dealt with, if the grammar refuses it. */
static bool take(Parser *p, grammar_token_kind_t symbol) {
    if (!feed_accepts(p, symbol)) {
        recover_from_unexpected(p);
        return false;
    }
    const Token *token = p->at++;
    feed_push(p, symbol, (GRAMMAR_STYPE){.SYMBOL_NAME = token}, token->span);
    return true;
}

/* ---- Brackets ---- */

static void open_bracket(Parser *p, grammar_token_kind_t symbol, BracketRole role) {
    const Token *open = p->at;
    if (p->brackets.count >= MAX_NESTING)
        parser_stop_at_limit(p, open->span, "brackets are nested too deeply", MAX_NESTING);
    else if (take(p, symbol))
        VEC_PUSH(&p->c->arena, &p->brackets, (Bracket){open, role});
}

static void close_bracket(Parser *p, grammar_token_kind_t symbol) {
    if (take(p, symbol))
        p->brackets.count--;
}

static bool is_in_angles(const Parser *p) {
    return feed_bracket(p).role == BRACKET_TEMPLATE_ARGUMENTS || feed_bracket(p).role == BRACKET_TEMPLATE_PARAMETERS;
}

static void feed_parenthesis(Parser *p) {
    int before = p->last_symbol;
    bool is_head = before == SYMBOL_IF || before == SYMBOL_WHILE || before == SYMBOL_FOR || before == SYMBOL_SWITCH ||
                   before == SYMBOL_CONSTEXPR;
    open_bracket(p, classify_parenthesis(p, p->at), is_head ? BRACKET_HEAD : BRACKET_PLAIN);
}

static void feed_members(Parser *p) {
    const Token *open = p->at;
    p->at = token_skip_brackets(open, p->piece->tokens.end);
    bool is_closed =
        p->at[-1].kind == TOKEN_RBRACE && (p->at != p->piece->tokens.end || p->piece->members.end != p->at);
    if (!is_closed)
        recover_unclosed_brace(p, open);
    TokenRange members = {open + 1, p->at - is_closed};
    feed_push(p, SYMBOL_MEMBERS, (GRAMMAR_STYPE){.SYMBOL_MEMBERS = members},
              source_join(p->c, open->span, p->at[-1].span));
}

static void feed_brace(Parser *p) {
    if (feed_accepts(p, SYMBOL_MEMBERS)) {
        feed_members(p);
    } else if (p->at == p->piece->body && feed_accepts(p, SYMBOL_BODY_OPEN)) {
        open_bracket(p, SYMBOL_BODY_OPEN, BRACKET_BLOCK);
        p->at = p->skips_body ? p->piece->tokens.end - 1 : p->at;
    } else if (p->last_symbol == SYMBOL_RPAREN &&
               feed_accepts(p, SYMBOL_BODY_OPEN) != feed_accepts(p, SYMBOL_INIT_OPEN)) {
        parser_error(p, p->at->span, "a function cannot be defined within another; is a '}' missing before it?");
        recover_skip_statement(p);
    } else {
        open_bracket(p, SYMBOL_LBRACE, feed_accepts(p, SYMBOL_IF) ? BRACKET_BLOCK : BRACKET_PLAIN);
    }
}

static void feed_less(Parser *p) {
    int before = p->last_symbol;
    bool follows_name = before == SYMBOL_IS_VALUE || before == SYMBOL_IS_TYPE || before == SYMBOL_IS_SCOPE;
    if (follows_name ? !p->opens_arguments : !feed_accepts(p, SYMBOL_ARGS_OPEN))
        take(p, SYMBOL_LESS);
    else
        open_bracket(p, SYMBOL_ARGS_OPEN,
                     before == SYMBOL_TEMPLATE ? BRACKET_TEMPLATE_PARAMETERS : BRACKET_TEMPLATE_ARGUMENTS);
}

/* The `>>` of `f<g<int>>` closes two lists. */
static void feed_double_close(Parser *p) {
    if (p->brackets.count >= 2 && feed_accepts(p, SYMBOL_ARGS_CLOSE)) {
        feed_push(p, SYMBOL_ARGS_CLOSE, (GRAMMAR_STYPE){0}, p->at->span);
        p->brackets.count--;
    }
    close_bracket(p, SYMBOL_ARGS_CLOSE);
}

/* ---- Names ---- */

static void feed_name(Parser *p) {
    const Token *token = p->at;
    grammar_token_kind_t before = p->last_symbol;
    if (before == SYMBOL_IS_TYPE && strcmp(token->text, "final") == 0 && feed_accepts(p, SYMBOL_MEMBERS) &&
        (token[1].kind == TOKEN_LBRACE || token[1].kind == TOKEN_COLON)) {
        p->at++;
        return;
    }
    if (recover_misspelling(p) || !take(p, SYMBOL_NAME) || p->is_abandoned)
        return;
    NameRole role = classify_name(p, token, before);
    if (refuse_name(p, token, before, role) || !feed_accepts(p, role.marker)) {
        p->at = token;
        if (p->last_mistake != token)
            parser_error(p, token->span, "unexpected '%s'", token->text);
        recover_skip_statement(p);
        return;
    }
    p->qualifier = role.binding.members;
    p->opens_arguments = role.has_arguments;
    feed_push(p, role.marker, (GRAMMAR_STYPE){0}, token->span);
}

static void feed_scope(Parser *p) {
    if (p->last_symbol == SYMBOL_ARGS_CLOSE)
        p->qualifier = NULL;
    else if (p->last_symbol != SYMBOL_IS_SCOPE)
        p->qualifier = p->unit->global_scope;
    take(p, SYMBOL_SCOPE);
}

static void feed_operator(Parser *p) {
    const Token *after;
    const char *name = split_identifier(p->c, p->at, &after);
    if (after == p->at + 1 || after > p->piece->tokens.end || !feed_accepts(p, SYMBOL_OPERATOR_NAME)) {
        take(p, SYMBOL_OPERATOR);
        return;
    }
    feed_push(p, SYMBOL_OPERATOR_NAME, (GRAMMAR_STYPE){.SYMBOL_OPERATOR_NAME = name},
              source_join(p->c, p->at->span, after[-1].span));
    p->at = after;
}

/* ---- What the grammar never sees ---- */

/* Of `__attribute__((a, b(1)))` and `[[a, b(1)]]`, `aligned(n)` becomes `__align__(n)`, and hints are dropped. */
static void feed_attributes(Parser *p, const Token *open) {
    const Token *end = token_skip_brackets(open, p->piece->tokens.end);
    if (open[1].kind != open->kind || end[-1].kind != open->kind + 1) {
        recover_from_unexpected(p);
        return;
    }
    const Token *mistake_before = p->last_mistake;
    for (p->at = open + 2; p->at < end && !p->is_abandoned;) {
        const Token *name = p->at++;
        const Token *after = p->at->kind == TOKEN_LPAREN ? token_skip_brackets(p->at, end) : p->at;
        if (token_is_word(name->kind) && strstr(name->text, "aligned") && after > p->at &&
            feed_accepts(p, SYMBOL_ALIGN)) {
            feed_push(p, SYMBOL_ALIGN, (GRAMMAR_STYPE){0}, name->span);
            while (p->at < after && !p->is_abandoned && p->last_mistake == mistake_before)
                feed_next(p);
            if (p->last_mistake != mistake_before)
                return;
        } else if (token_is_word(name->kind)) {
            refuse_attribute(p, name);
        }
        p->at = after;
    }
}

/* nvcc too ignores the pragma where no loop follows. */
static void feed_unroll(Parser *p) {
    const Token *after = p->at;
    while (after->kind != TOKEN_PRAGMA_END && after + 1 < p->piece->tokens.end)
        after++;
    after++;
    bool precedes_loop = after->kind == TOKEN_FOR || after->kind == TOKEN_WHILE || after->kind == TOKEN_DO;
    if (precedes_loop)
        take(p, SYMBOL_UNROLL);
    else
        p->at = after;
}

static void feed_colon(Parser *p) {
    if (feed_accepts(p, SYMBOL_MEMBERS)) {
        parser_unsupported(p, p->at->span, "inheritance is not supported");
        recover_skip_statement(p);
        return;
    }
    bool is_field =
        p->record_name && !p->brackets.count && !p->piece->parameters && !classify_starts_type(p, p->at + 1);
    take(p, is_field && feed_accepts(p, SYMBOL_BIT_COLON) ? SYMBOL_BIT_COLON : SYMBOL_COLON);
}

/* `noexcept`, `noexcept(true)` and `throw()` promise what is always so in device code. */
static bool skip_exception_promise(Parser *p) {
    if (!feed_accepts(p, SYMBOL_RESTRICT) || feed_accepts(p, SYMBOL_NAME))
        return false;
    p->at++;
    if (p->at < p->piece->tokens.end && p->at->kind == TOKEN_LPAREN)
        p->at = token_skip_brackets(p->at, p->piece->tokens.end);
    return true;
}

static void feed_next(Parser *p) {
    if (p->last_symbol == SYMBOL_RETURN)
        recover_bare_return(p);
    const Token *token = p->at;
    grammar_token_kind_t symbol = feed_symbol_of(token->kind);
    int before = p->last_symbol;
    switch (token->kind) {
    case TOKEN_NAME: feed_name(p); return;
    case TOKEN_SCOPE: feed_scope(p); return;
    case TOKEN_OPERATOR: feed_operator(p); return;
    case TOKEN_COLON: feed_colon(p); return;
    case TOKEN_LPAREN: feed_parenthesis(p); return;
    case TOKEN_LBRACE: feed_brace(p); return;
    case TOKEN_LESS: feed_less(p); return;
    case TOKEN_UNROLL: feed_unroll(p); return;
    case TOKEN_REGISTER: p->at++; return;
    case TOKEN_RPAREN:
    case TOKEN_RBRACKET:
    case TOKEN_RBRACE: close_bracket(p, symbol); return;
    case TOKEN_LBRACKET:
        if (token[1].kind == TOKEN_LBRACKET)
            feed_attributes(p, token);
        else
            open_bracket(p, symbol, BRACKET_PLAIN);
        return;
    case TOKEN_ATTRIBUTE:
        if (token[1].kind != TOKEN_LPAREN)
            break;
        feed_attributes(p, token + 1);
        return;
    case TOKEN_GREATER:
        if (!is_in_angles(p))
            break;
        close_bracket(p, SYMBOL_ARGS_CLOSE);
        return;
    case TOKEN_SHR:
        if (!is_in_angles(p))
            break;
        feed_double_close(p);
        return;
    case TOKEN_NOEXCEPT:
    case TOKEN_THROW:
        if (skip_exception_promise(p))
            return;
        break;
    case TOKEN_TEMPLATE: // that of `a.template f<int>()`, which classify.c sees
        if (before != SYMBOL_DOT && before != SYMBOL_ARROW && before != SYMBOL_SCOPE)
            break;
        p->at++;
        return;
    case TOKEN_CLASS:
        if (feed_bracket(p).role == BRACKET_TEMPLATE_PARAMETERS)
            symbol = SYMBOL_TYPENAME;
        break;
    default: break;
    }
    take(p, symbol);
}

void feed_piece(Parser *p) {
    p->grammar = grammar_pstate_new();
    assert(p->grammar);
    p->at = p->piece->tokens.begin;
    while (!p->is_abandoned && (p->at < p->piece->tokens.end || !feed_accepts(p, SYMBOL_END))) {
        if (p->at < p->piece->tokens.end)
            feed_next(p);
        else
            recover_at_end(p);
        p->is_abandoned |= diag_error_count(p->c) > MAX_ERRORS;
    }
    feed_push(p, SYMBOL_END, (GRAMMAR_STYPE){0}, source_end_of(p->piece->tokens.end[-1].span));
    grammar_pstate_delete(p->grammar);
}
