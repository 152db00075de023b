/* The loop that feeds tokens to the grammar.
 *
 * Most tokens go in as they are. But some have several roles that an LR parser cannot tell apart: a name may be a type
 * or a value, and a `<` may compare or open a template's arguments. For those the loop picks the symbol, and it has two
 * ways to know. It can ask the grammar which symbols may come next, which often leaves only one. If not, classify.c
 * looks at the scopes and at the tokens ahead.
 *
 * The loop also drops what means nothing to us, and keeps the stack of open brackets. A token that the grammar would
 * refuse never reaches it, and goes to errors/recover.c instead. The roles that only C++ has are in feed_cxx.c. */
#include "parser/feed.h"

#include "parser/classify.h"
#include "parser/errors/recover.h"
#include "parser/errors/refuse.h"
#include "parser/feed_cxx.h"

static void feed_next(Parser *p);

/* Both enums are made from the one list of tokens, so the table cannot lack a row. */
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
    if (p->brackets.count == 0)
        return (Bracket){0};
    return p->brackets.items[p->brackets.count - 1];
}

void feed_push(Parser *p, grammar_token_kind_t symbol, GRAMMAR_STYPE value, Span span) {
    if (p->is_abandoned)
        return;

    // The parser makes every reduction that the symbol calls for, shifts it, and then asks for more.
    int status = grammar_push_parse(p->grammar, (int)symbol, &value, &span, p);
    bool wants_more = status == YYPUSH_MORE;
    bool has_accepted = symbol == SYMBOL_END && status == 0;
    if (!(wants_more || has_accepted) || p->unit->is_stopped)
        p->is_abandoned = true;
    p->last_symbol = symbol;
}

/* Pushes a symbol that carries no value. */
static void push_marker(Parser *p, grammar_token_kind_t symbol, Span span) {
    feed_push(p, symbol, (GRAMMAR_STYPE){0}, span);
}

bool feed_take(Parser *p, grammar_token_kind_t symbol) {
    if (!feed_accepts(p, symbol)) {
        recover_from_unexpected(p);
        return false;
    }
    const Token *token = p->at++;
    feed_push(p, symbol, (GRAMMAR_STYPE){.SYMBOL_NAME = token}, token->span);
    return true;
}

/* ---- Brackets ---- */

void feed_open(Parser *p, grammar_token_kind_t symbol, BracketRole role) {
    const Token *open = p->at;
    if (p->brackets.count >= MAX_NESTING)
        parser_stop_at_limit(p, open->span, "brackets are nested too deeply", MAX_NESTING);
    else if (feed_take(p, symbol))
        VEC_PUSH(&p->c->arena, &p->brackets, (Bracket){open, role, p->qualifier, p->last_name});
}

void feed_close(Parser *p, grammar_token_kind_t symbol) {
    if (feed_take(p, symbol))
        p->brackets.count--;
}

/* The keywords that a statement's head follows, with the `constexpr` of `if constexpr`. */
static bool precedes_head(int symbol) {
    return symbol == SYMBOL_IF || symbol == SYMBOL_WHILE || symbol == SYMBOL_FOR || symbol == SYMBOL_SWITCH ||
           symbol == SYMBOL_CONSTEXPR;
}

static void feed_parenthesis(Parser *p) {
    grammar_token_kind_t symbol = classify_parenthesis(p, p->at);
    if (precedes_head(p->last_symbol))
        feed_open(p, symbol, BRACKET_HEAD);
    else
        feed_open(p, symbol, BRACKET_PLAIN);
}

/* A class's braces go in as one symbol. A method may use members that are declared after it, so build/record.c first
 * lists all of their names, and only then parses each member. */
static void feed_members(Parser *p) {
    const Token *open = p->at;
    const Token *end = p->piece->tokens.end;
    p->at = token_skip_brackets(open, end);
    const Token *last = p->at - 1;

    // With no `}` of its own, a class runs to the end of the piece, and may end there with that of a method.
    bool runs_to_end = p->at == end && p->piece->members.end == end;
    TokenRange members = {open + 1, last};
    if (last->kind != TOKEN_RBRACE || runs_to_end) {
        recover_unclosed_brace(p, open);
        members.end = p->at;
    }

    if (p->skips_body)
        members.end = members.begin;

    Span span = source_join(p->c, open->span, last->span);
    feed_push(p, SYMBOL_MEMBERS, (GRAMMAR_STYPE){.SYMBOL_MEMBERS = members}, span);
}

static void feed_body(Parser *p) {
    feed_open(p, SYMBOL_BODY_OPEN, BRACKET_BLOCK);
    if (p->skips_body)
        p->at = p->piece->tokens.end - 1;
}

/* Whether the `{` in hand follows a function's parameters, and yet is not the body of this piece. */
static bool starts_nested_function(Parser *p) {
    if (p->last_symbol != SYMBOL_RPAREN)
        return false;
    return feed_accepts(p, SYMBOL_BODY_OPEN) != feed_accepts(p, SYMBOL_INIT_OPEN);
}

/* A `{` opens a class, a function's body, a block or an initializer. */
static void feed_brace(Parser *p) {
    if (feed_accepts(p, SYMBOL_MEMBERS)) {
        feed_members(p);
    } else if (feed_accepts(p, SYMBOL_LAMBDA_BODY)) {
        feed_open(p, SYMBOL_LAMBDA_BODY, BRACKET_BLOCK);
    } else if (p->at == p->piece->body && feed_accepts(p, SYMBOL_BODY_OPEN)) {
        feed_body(p);
    } else if (starts_nested_function(p)) {
        parser_error(p, p->at->span, "a function cannot be defined within another; is a '}' missing before it?");
        recover_skip_statement(p);
    } else if (feed_accepts(p, SYMBOL_IF)) { // a statement may start here
        feed_open(p, SYMBOL_LBRACE, BRACKET_BLOCK);
    } else {
        feed_open(p, SYMBOL_LBRACE, BRACKET_PLAIN);
    }
}

/* ---- Names ---- */

/* A name goes in as two symbols: NAME, and then a marker that says what it is. The order matters. In
 * `for (int T;;) if (c) {} T x;` the loop's scope ends only when the parser sees that no `else` follows. Taking NAME
 * makes it do so, and only then is it safe to look the name up. */
static void feed_name(Parser *p) {
    const Token *token = p->at;
    grammar_token_kind_t before = p->last_symbol;
    if (feed_cxx_contextual_keyword(p) || recover_misspelling(p))
        return;
    if (!feed_take(p, SYMBOL_NAME) || p->is_abandoned)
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
    p->last_name = token->text;
    p->opens_arguments = role.has_arguments;
    if (role.marker == SYMBOL_IS_CONSTRUCTOR) {
        p->declares_constructor = true;
        p->at = role.end; // `Vec<T>(int n)` means `Vec(int n)`
    }
    push_marker(p, role.marker, token->span);
}

/* Directly within a class, `int n : 4` gives a width, but `enum E : short` a type and `Point() : x(0)` initializers. */
static bool is_bit_field_colon(Parser *p) {
    bool is_field = p->record_name && p->brackets.count == 0 && !p->piece->parameters;
    return is_field && !classify_starts_type(p, p->at + 1) && feed_accepts(p, SYMBOL_BIT_COLON);
}

static void feed_colon(Parser *p) {
    if (p->skips_body && p->piece->members.begin && feed_accepts(p, SYMBOL_BASE_COLON)) {
        p->at = p->piece->members.begin - 1;
    } else if (feed_accepts(p, SYMBOL_BASE_COLON)) {
        feed_take(p, SYMBOL_BASE_COLON);
    } else if (is_bit_field_colon(p)) {
        feed_take(p, SYMBOL_BIT_COLON);
    } else {
        feed_take(p, SYMBOL_COLON);
    }
}

/* ---- Launches. The scanner knows no `<<<`, and editors that format C++ put spaces within a `>>>`. ---- */

static void feed_shift_left(Parser *p) {
    if (p->at[1].kind != TOKEN_LESS || !feed_accepts(p, SYMBOL_LAUNCH_OPEN)) {
        feed_take(p, SYMBOL_SHL);
        return;
    }
    feed_open(p, SYMBOL_LAUNCH_OPEN, BRACKET_LAUNCH);
    p->at++;
}

/* False unless the tokens in hand are the `>>>` of a launch. */
static bool feed_closing_chevrons(Parser *p) {
    if (feed_bracket(p).role != BRACKET_LAUNCH)
        return false;
    const Token *after = p->at;
    size_t angles = 0;
    for (; after->kind == TOKEN_GREATER || after->kind == TOKEN_SHR; after++)
        angles += after->kind == TOKEN_SHR ? 2 : 1;
    if (angles != 3 || !feed_accepts(p, SYMBOL_LAUNCH_CLOSE))
        return false;
    feed_close(p, SYMBOL_LAUNCH_CLOSE);
    p->at = after;
    return true;
}

/* ---- What the grammar never sees ---- */

static void feed_equals_sign(Parser *p) {
    bool skips_initializer = p->skips_body && p->brackets.count == 0 && !p->piece->parameters;
    if (feed_take(p, SYMBOL_ASSIGN) && skips_initializer) {
        push_marker(p, SYMBOL_FALSE, p->at->span);
        p->at = p->piece->tokens.end - 1;
    }
}

/* Feeds `aligned(n)`, which ends before `after`, as `__align__(n)`. False if there was a mistake in it. */
static bool feed_alignment(Parser *p, const Token *name, const Token *after) {
    const Token *mistake_before = p->last_mistake;
    push_marker(p, SYMBOL_ALIGN, name->span);
    while (p->at < after && !p->is_abandoned && p->last_mistake == mistake_before)
        feed_next(p);
    return p->last_mistake == mistake_before;
}

/* Of `__attribute__((a, b(1)))` and `[[a, b(1)]]`, an alignment is fed, and hints are dropped. `open` is the first of
 * the two opening brackets, and `closing` is the kind of token that closes it. */
static void feed_attributes(Parser *p, const Token *open, TokenKind closing) {
    const Token *end = token_skip_brackets(open, p->piece->tokens.end);
    if (open[1].kind != open->kind || end[-1].kind != closing) {
        recover_from_unexpected(p);
        return;
    }

    p->at = open + 2;
    while (p->at < end && !p->is_abandoned) {
        const Token *name = p->at++;
        bool has_arguments = p->at->kind == TOKEN_LPAREN;
        const Token *after = p->at;
        if (has_arguments)
            after = token_skip_brackets(p->at, end);

        if (token_is_word(name->kind)) {
            bool is_alignment = has_arguments && strstr(name->text, "aligned") && feed_accepts(p, SYMBOL_ALIGN);
            if (!is_alignment)
                refuse_attribute(p, name);
            else if (!feed_alignment(p, name, after))
                return;
        }
        p->at = after;
    }
}

static void feed_square_bracket(Parser *p) {
    if (p->at[1].kind == TOKEN_LBRACKET)
        feed_attributes(p, p->at, TOKEN_RBRACKET);
    else
        feed_open(p, classify_square_bracket(p, p->at), BRACKET_PLAIN);
}

static void feed_gnu_attribute(Parser *p) {
    if (p->at[1].kind == TOKEN_LPAREN)
        feed_attributes(p, p->at + 1, TOKEN_RPAREN);
    else
        feed_take(p, SYMBOL_ATTRIBUTE);
}

/* nvcc too ignores `#pragma unroll` where no loop follows. */
static void feed_unroll(Parser *p) {
    const Token *last = p->at;
    while (last->kind != TOKEN_PRAGMA_END && last + 1 < p->piece->tokens.end)
        last++;

    const Token *after = last + 1;
    bool precedes_loop = after->kind == TOKEN_FOR || after->kind == TOKEN_WHILE || after->kind == TOKEN_DO;
    if (precedes_loop)
        feed_take(p, SYMBOL_UNROLL);
    else
        p->at = after;
}

/* `register` has long meant nothing. */
static void drop(Parser *p) {
    p->at++;
}

/* ---- The loop ---- */

static void feed_closing_bracket(Parser *p) {
    feed_close(p, feed_symbol_of(p->at->kind));
}

/* Feeds the token in hand, with any that belong to it. */
typedef void Feeder(Parser *p);

/* The exceptions. A token with no row here has one role, and goes in as it is. */
static Feeder *const feeders[TOKEN_KIND_COUNT] = {
    [TOKEN_NAME] = feed_name,
    [TOKEN_SCOPE] = feed_cxx_scope,
    [TOKEN_OPERATOR] = feed_cxx_operator,
    [TOKEN_TEMPLATE] = feed_cxx_template,
    [TOKEN_CLASS] = feed_cxx_class,
    [TOKEN_DOT] = feed_cxx_member_access,
    [TOKEN_ARROW] = feed_cxx_member_access,
    [TOKEN_AMP] = feed_cxx_ampersand,
    [TOKEN_AMP_AMP] = feed_cxx_ampersand,
    [TOKEN_ELLIPSIS] = feed_cxx_ellipsis,
    [TOKEN_ASSIGN] = feed_equals_sign,
    [TOKEN_COLON] = feed_colon,
    [TOKEN_LPAREN] = feed_parenthesis,
    [TOKEN_LBRACKET] = feed_square_bracket,
    [TOKEN_LBRACE] = feed_brace,
    [TOKEN_RPAREN] = feed_closing_bracket,
    [TOKEN_RBRACKET] = feed_closing_bracket,
    [TOKEN_RBRACE] = feed_closing_bracket,
    [TOKEN_SHL] = feed_shift_left,
    [TOKEN_LESS] = feed_cxx_less,
    [TOKEN_GREATER] = feed_cxx_greater,
    [TOKEN_SHR] = feed_cxx_double_greater,
    [TOKEN_ATTRIBUTE] = feed_gnu_attribute,
    [TOKEN_UNROLL] = feed_unroll,
    [TOKEN_NOEXCEPT] = feed_cxx_exception_keyword,
    [TOKEN_THROW] = feed_cxx_exception_keyword,
    [TOKEN_REGISTER] = drop,
};

static void feed_next(Parser *p) {
    if (p->last_symbol == SYMBOL_RETURN)
        recover_bare_return(p);

    TokenKind kind = p->at->kind;
    if (p->at[1].kind == TOKEN_ELLIPSIS && feed_cxx_fold(p))
        return;
    if (feed_closing_chevrons(p))
        return;
    if (feeders[kind])
        feeders[kind](p);
    else
        feed_take(p, feed_symbol_of(kind));
}

void feed_piece(Parser *p) {
    p->grammar = grammar_pstate_new();
    assert(p->grammar);
    const Token *end = p->piece->tokens.end;
    p->at = p->piece->tokens.begin;

    while (!p->is_abandoned) {
        if (p->at < end)
            feed_next(p);
        else if (!feed_accepts(p, SYMBOL_END))
            recover_at_end(p); // the tokens have run out, and the declaration is not finished
        else
            break;
        if (diag_error_count(p->c) > MAX_ERRORS)
            p->is_abandoned = true;
    }

    push_marker(p, SYMBOL_END, source_end_of(end[-1].span));
    grammar_pstate_delete(p->grammar);
}
