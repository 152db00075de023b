/* Recovery from syntax errors. Where the repair is beyond doubt, such as a `;` at the end of a line, it is fed to the
 * grammar and nothing is lost. Otherwise the statement, or just the parentheses of an `if` or a loop, is skipped. */
#include "parser/errors/recover.h"

#include "parser/classify.h"
#include "parser/errors/braces.h"
#include "parser/errors/refuse.h"
#include "parser/feed.h"

static TokenKind kind_in_hand(const Parser *p) {
    return p->at < p->piece->tokens.end ? p->at->kind : TOKEN_END;
}

/* Just after the last token that was fed: the place where something is missing. */
static Span gap(Parser *p) {
    return p->at == p->piece->tokens.begin ? p->at->span : source_end_of(source_outermost(p->c, p->at[-1].span));
}

static void supply(Parser *p, grammar_token_kind_t symbol) {
    p->is_abandoned |= !feed_accepts(p, symbol);
    feed_push(p, symbol, (GRAMMAR_STYPE){0}, gap(p));
}

/* ---- Skipping ---- */

static bool starts_statement(const Token *token) {
    TokenKind kind = token->kind;
    return token->starts_line && token[-1].kind != TOKEN_COMMA && token[-1].kind != TOKEN_LPAREN &&
           ((kind >= TOKEN_IF && kind <= TOKEN_GOTO && kind != TOKEN_ELSE && token[-1].kind != TOKEN_ELSE) ||
            kind == TOKEN_UNROLL || (token_starts_declaration(kind) && token[1].kind != TOKEN_LPAREN));
}

/* After the `;` or `}` that ends the statement in hand, within which `braces` initializers are still open.
 * Within other brackets, a `;` in the middle of a line is taken for the mistake itself. */
static const Token *end_of_statement(const Parser *p, size_t braces, bool is_in_brackets) {
    const Token *token = p->at, *end = p->piece->tokens.end;
    while (token < end && !(token > p->at && starts_statement(token))) {
        TokenKind kind = token->kind;
        if (kind == TOKEN_RBRACE && !braces)
            break;
        braces -= kind == TOKEN_RBRACE;
        token = kind == TOKEN_LBRACE ? token_skip_brackets(token, end) : token + 1;
        bool goes_on = token->kind == TOKEN_ELSE || token->kind == TOKEN_CATCH;
        if (kind == TOKEN_SEMICOLON && !(goes_on && p->last_symbol == SYMBOL_IF) &&
            (token->starts_line || !is_in_brackets))
            break;
        if (kind == TOKEN_LBRACE && !goes_on && !braces && (token_is_word(token->kind) || token->kind == TOKEN_LBRACE))
            break;
    }
    return token;
}

/* At the `)` of the head that starts at `open`, or if that is missing where the body starts. */
static const Token *end_of_head(const Parser *p, const Token *open) {
    size_t depth = 0, semicolons = 0, most_semicolons = open[-1].kind == TOKEN_FOR ? 2 : 0;
    const Token *token = open;
    for (; token < p->piece->tokens.end; token++) {
        depth += token->kind == TOKEN_LPAREN;
        depth -= token->kind == TOKEN_RPAREN;
        semicolons += token->kind == TOKEN_SEMICOLON;
        bool is_too_far = token->kind == TOKEN_SEMICOLON && semicolons > most_semicolons && token[1].starts_line;
        if (token >= p->at && (!depth || token->kind == TOKEN_LBRACE || token->kind == TOKEN_RBRACE || is_too_far))
            break;
    }
    return token;
}

/* The first token of the statement that `inside` lies in, directly within the bracket `limit`. */
static const Token *start_of_statement(const Token *inside, const Token *limit) {
    const Token *start = inside;
    while (start - 1 > limit && !token_ends_statement(start[-1].kind))
        start--;
    return limit->kind == TOKEN_LPAREN ? limit + 1 : start;
}

/* What the skipped statement declares, so that the later uses of those names are no new mistakes. */
static AstDecl *skipped_names(Parser *p, const Token *inside, const Token *limit, const Token *end) {
    const Token *start = start_of_statement(inside, limit);
    Piece piece = {.tokens = {inside, inside}};
    if (start < end && (classify_starts_type(p, start) || start->kind == TOKEN_RESERVED))
        piece = split_next(&p->c->arena, (TokenRange){start, end});
    AstDecl *names = parser_list_names(p->unit, p->scope, &piece, AST_DECL_ERROR);
    names->span = p->last_mistake->span;
    return names;
}

void recover_skip_statement(Parser *p) {
    const Token *inside = p->at, *mistake_before = p->last_mistake;
    size_t braces = 0;
    for (; p->brackets.count && feed_bracket(p).role != BRACKET_BLOCK && feed_bracket(p).role != BRACKET_HEAD;
         p->brackets.count--) {
        inside = feed_bracket(p).open;
        braces += inside->kind == TOKEN_LBRACE;
    }
    Bracket around = feed_bracket(p);
    p->is_abandoned |= !around.open;
    if (p->is_abandoned)
        return;

    const Token *end =
        around.role == BRACKET_HEAD ? end_of_head(p, around.open) : end_of_statement(p, braces, inside != p->at);
    p->is_abandoned |= end == p->at && mistake_before == p->at && p->last_symbol == SYMBOL_SKIPPED; // no way forward
    p->last_mistake = p->at;
    Span span = gap(p);
    feed_push(p, SYMBOL_GRAMMAR_error, (GRAMMAR_STYPE){0}, span);
    feed_push(p, SYMBOL_SKIPPED, (GRAMMAR_STYPE){.SYMBOL_SKIPPED = skipped_names(p, inside, around.open, end)}, span);
    p->at = end;
    if (around.role == BRACKET_HEAD) {
        supply(p, SYMBOL_RPAREN);
        p->brackets.count--;
        p->at += kind_in_hand(p) == TOKEN_RPAREN;
    }
    // If the token after the gap does not fit either, that is new only where a fresh statement starts.
    if (!feed_accepts(p, SYMBOL_IF) || kind_in_hand(p) == TOKEN_ELSE || kind_in_hand(p) == TOKEN_RBRACE)
        p->last_mistake = p->at;
}

/* ---- Wording ---- */

/* Of all that could come next, the one thing that a person would name. */
static const char *expectation(Parser *p) {
    static const TokenKind likely[] = {TOKEN_RPAREN, TOKEN_RBRACKET, TOKEN_RBRACE, TOKEN_SEMICOLON, TOKEN_COLON,
                                       TOKEN_COMMA,  TOKEN_LBRACE,   TOKEN_WHILE,  TOKEN_LPAREN,    TOKEN_ASSIGN};
    if (feed_accepts(p, SYMBOL_IF))
        return "a statement";
    if (feed_accepts(p, SYMBOL_NUMBER))
        return "an expression";
    if (feed_accepts(p, SYMBOL_TEMPLATE) && feed_accepts(p, SYMBOL_USING))
        return "a declaration";
    if (feed_accepts(p, SYMBOL_NAME) &&
        !(p->brackets.count && feed_accepts(p, SYMBOL_STAR) && feed_accepts(p, SYMBOL_RPAREN)))
        return feed_accepts(p, SYMBOL_TYPENAME) ? "a type" : "a name";
    if (feed_accepts(p, SYMBOL_ARGS_CLOSE))
        return "'>'";
    if (feed_accepts(p, SYMBOL_BODY_OPEN) && p->last_symbol == SYMBOL_RPAREN)
        return "'{' or ';'";
    if (feed_accepts(p, SYMBOL_RBRACE) && feed_accepts(p, SYMBOL_COMMA))
        return "',' or '}'";
    for (size_t i = 0; i < COUNT_OF(likely); i++)
        if (feed_accepts(p, feed_symbol_of(likely[i])))
            return arena_printf(&p->c->arena, "'%s'", token_kind_spelling(likely[i]));
    return feed_accepts(p, SYMBOL_ARGS_OPEN)    ? "'<'"
           : feed_accepts(p, SYMBOL_PRAGMA_END) ? "the end of the line"
                                                : "'('";
}

static void report_expecting(Parser *p, const char *what) {
    if (p->last_mistake == p->at)
        return;
    p->last_mistake = p->at;
    TokenKind kind = kind_in_hand(p);
    bool is_punctuation = what[0] == '\'';
    if (kind == TOKEN_END || kind == TOKEN_PRAGMA_END ||
        (is_punctuation && p->at->starts_line && p->at > p->piece->tokens.begin))
        parser_error(p, gap(p), "expected %s at the end of the line", what);
    else
        parser_error(p, what[1] == ';' ? gap(p) : p->at->span, "expected %s before '%s'", what, p->at->text);
}

/* `#define N 128` turns a later `int N` into `int 128`. */
static const char *macro_in_place_of_name(Parser *p, const Token *token) {
    Span use = source_outermost(p->c, token->span);
    if (!token->span.expansion || !feed_accepts(p, SYMBOL_NAME) || feed_accepts(p, SYMBOL_NUMBER) ||
        gap(p).begin > use.begin)
        return NULL;
    return source_text(p->c, use);
}

static void report_unexpected(Parser *p) {
    const Token *token = p->at;
    const char *macro = macro_in_place_of_name(p, token);
    if (token->kind == TOKEN_STRAY || token->kind == TOKEN_HASH || token->kind == TOKEN_HASH_HASH)
        parser_error(p, token->span, "%s", token_describe_stray(&p->c->arena, token));
    else if (token->kind == TOKEN_ELSE && feed_accepts(p, SYMBOL_RBRACE))
        parser_error(p, token->span, "this 'else' has no 'if' just before it");
    else if (macro)
        parser_error(p, token->span, "'%s' is a macro, so it cannot be declared as a name too", macro);
    else if (feed_accepts(p, SYMBOL_CAST_OPEN) && !feed_accepts(p, SYMBOL_STAR))
        parser_error(p, token[-1].span, "'%s' is a type, where a value is expected", token[-1].text);
    else
        report_expecting(p, expectation(p));
}

/* ---- Repairs ---- */

static size_t count_semicolons(const Parser *p, const Token *head) {
    size_t count = 0;
    for (const Token *end = end_of_head(p, head); head < end; head++)
        count += head->kind == TOKEN_SEMICOLON;
    return count;
}

static bool lacks_semicolon(Parser *p) {
    TokenKind kind = kind_in_hand(p);
    if (!feed_accepts(p, SYMBOL_SEMICOLON) || (feed_accepts(p, SYMBOL_NUMBER) && p->last_symbol != SYMBOL_RETURN))
        return false;
    if (feed_bracket(p).role == BRACKET_HEAD)
        return kind == TOKEN_NAME && feed_bracket(p).open[-1].kind == TOKEN_FOR &&
               count_semicolons(p, feed_bracket(p).open) == 1;
    if (kind == TOKEN_END || kind == TOKEN_RBRACE ||
        (kind >= TOKEN_IF && kind <= TOKEN_GOTO && !feed_accepts(p, SYMBOL_NAME)))
        return true;
    bool may_start = token_is_word(kind) || kind == TOKEN_LBRACE || kind == TOKEN_UNROLL || kind == TOKEN_STAR ||
                     kind == TOKEN_LPAREN;
    return p->brackets.count && p->at->starts_line && may_start;
}

/* `f(int a int b)`, or `int a = 1 b = 2;`. */
static bool lacks_comma(Parser *p, bool is_in_parameters) {
    if (kind_in_hand(p) == TOKEN_END || !feed_accepts(p, SYMBOL_COMMA) || feed_accepts(p, SYMBOL_NAME))
        return false;
    if (is_in_parameters)
        return classify_starts_type(p, p->at);
    return feed_bracket(p).role == BRACKET_BLOCK && p->at->kind == TOKEN_NAME && p->at[1].kind == TOKEN_ASSIGN &&
           classify_lookup(p, p->at).kind == NAME_UNDECLARED &&
           classify_starts_type(p, start_of_statement(p->at, feed_bracket(p).open));
}

static bool repair(Parser *p) {
    bool is_in_parameters = p->brackets.count == 1 && feed_bracket(p).open == p->piece->parameters;
    if (kind_in_hand(p) == TOKEN_RBRACE && p->last_symbol == SYMBOL_COLON && feed_accepts(p, SYMBOL_IF)) {
        supply(p, SYMBOL_SEMICOLON); // nvcc lets a label end a block
    } else if (lacks_semicolon(p)) {
        report_expecting(p, "';'");
        supply(p, SYMBOL_SEMICOLON);
    } else if (is_in_parameters && p->at == p->piece->body && feed_accepts(p, SYMBOL_RPAREN)) {
        report_expecting(p, "')'");
        supply(p, SYMBOL_RPAREN);
        p->brackets.count--;
    } else if (lacks_comma(p, is_in_parameters)) {
        report_expecting(p, "','");
        supply(p, SYMBOL_COMMA);
    } else if (feed_accepts(p, SYMBOL_WHILE) && !feed_accepts(p, SYMBOL_IF)) {
        report_expecting(p, "'while'");
        static const grammar_token_kind_t rest[] = {SYMBOL_WHILE, SYMBOL_LPAREN, SYMBOL_FALSE, SYMBOL_RPAREN,
                                                    SYMBOL_SEMICOLON};
        for (size_t i = 0; i < COUNT_OF(rest); i++)
            supply(p, rest[i]);
    } else {
        return false;
    }
    return true;
}

void recover_from_unexpected(Parser *p) {
    if (p->is_abandoned)
        return;
    bool ends_line_before = p->at->starts_line && lacks_semicolon(p);
    if (ends_line_before || !refuse_token(p)) {
        if (repair(p))
            return;
        if (p->last_mistake != p->at)
            report_unexpected(p);
    }
    recover_skip_statement(p);
}

void recover_bare_return(Parser *p) {
    const Token *token = p->at;
    bool declares = token->starts_line && classify_starts_type(p, token) &&
                    (token_is_word(token[1].kind) || token[1].kind == TOKEN_STAR);
    if (declares && token->kind != TOKEN_TYPENAME) {
        report_expecting(p, "';'");
        supply(p, SYMBOL_SEMICOLON);
    }
}

void recover_unclosed_brace(Parser *p, const Token *open) {
    if (p->last_mistake != p->at && parser_error(p, gap(p), "expected '}' at the end of the line")) {
        const Token *suspect = braces_find_unclosed(p->c, (TokenRange){open, p->piece->tokens.end});
        diag_note(p->c, (suspect ? suspect : open)->span, "this '{' seems to have no '}'");
    }
    p->last_mistake = p->at;
}

void recover_at_end(Parser *p) {
    if (p->brackets.count && feed_accepts(p, SYMBOL_RBRACE)) {
        recover_unclosed_brace(p, p->brackets.items[0].open);
        supply(p, SYMBOL_RBRACE);
        p->brackets.count--;
    } else if (!repair(p)) {
        report_expecting(p, expectation(p));
        p->is_abandoned = true;
    }
}

/* ---- Misspellings ---- */

/* Whether what follows the name in hand shows that it stands where `keyword` would, and could be nothing else. */
static bool fits_keyword(Parser *p, TokenKind keyword) {
    const Token *next = p->at + 1;
    if (keyword == TOKEN_IF || keyword == TOKEN_FOR || keyword == TOKEN_WHILE || keyword == TOKEN_SWITCH) {
        if (next->kind != TOKEN_LPAREN)
            return false;
        next = token_skip_brackets(next, p->piece->tokens.end);
        return next->kind == TOKEN_LBRACE || (token_is_word(next->kind) && !next->starts_line) ||
               (keyword == TOKEN_FOR && token_is_type_keyword(p->at[2].kind));
    }
    if (keyword == TOKEN_RETURN || keyword == TOKEN_ELSE)
        return token_is_word(next->kind) || next->kind == TOKEN_NUMBER || next->kind == TOKEN_LBRACE;
    if (keyword == TOKEN_STRUCT)
        return next->kind == TOKEN_NAME && next[1].kind == TOKEN_LBRACE;
    return token_starts_declaration(keyword) && (token_is_type_keyword(next->kind) || token_is_tag_keyword(next->kind));
}

static TokenKind keyword_meant(Parser *p) {
    TokenKind next = p->at[1].kind, meant = split_misspelt_qualifier(p->at);
    bool may_be_one = token_is_word(next) || next == TOKEN_NUMBER || next == TOKEN_LBRACE ||
                      (next == TOKEN_LPAREN && feed_accepts(p, SYMBOL_IF));
    if (!may_be_one || p->last_symbol == SYMBOL_SCOPE ||
        names_find(p->unit, p->scope, p->at->text).kind != NAME_UNDECLARED)
        return TOKEN_END;
    for (TokenKind kind = TOKEN_VOID; kind < TOKEN_RESERVED && meant == TOKEN_END; kind++) {
        Suggestion suggestion = {.written = p->at->text};
        if (fits_keyword(p, kind))
            text_suggest(&suggestion, token_kind_spelling(kind));
        meant = suggestion.best ? kind : meant;
    }
    return meant != TOKEN_END && feed_accepts(p, feed_symbol_of(meant)) ? meant : TOKEN_END;
}

bool recover_misspelling(Parser *p) {
    const Token *token = p->at;
    bool is_function_name =
        p->piece->kind == PIECE_FUNCTION && p->piece->names.count && p->piece->names.items[0].token == token;
    bool names_class =
        is_function_name && (token->text == p->record_name || classify_lookup(p, token).kind == NAME_TYPE_TEMPLATE);
    if (is_function_name && !names_class && p->last_symbol != SYMBOL_SCOPE && feed_accepts(p, SYMBOL_TYPENAME)) {
        parser_error(p, token->span, "'%s' needs a result type before its name%s", token->text,
                     p->piece->is_global ? "; a kernel's is 'void'" : "");
        supply(p, p->piece->is_global ? SYMBOL_VOID : SYMBOL_AUTO);
    }
    TokenKind meant = keyword_meant(p);
    if (meant == TOKEN_END)
        return false;
    parser_error(p, token->span, "unknown word '%s'; did you mean '%s'?", token->text, token_kind_spelling(meant));
    p->at++;
    feed_push(p, feed_symbol_of(meant), (GRAMMAR_STYPE){0}, token->span);
    return true;
}
