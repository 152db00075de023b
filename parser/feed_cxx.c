/* The tokens to which C++ gives more than one role: angle brackets, `::`, `...`, `&`, and words such as `final`. */
#include "parser/feed_cxx.h"

#include "parser/feed.h"

/* ---- Angle brackets ---- */

static bool is_in_angles(const Parser *p) {
    BracketRole role = feed_bracket(p).role;
    return role == BRACKET_TEMPLATE_ARGUMENTS || role == BRACKET_TEMPLATE_PARAMETERS;
}

/* After a name, `<` opens arguments only if the name is a template's: compare `f<4>(x)` with `i < 4`. Anywhere else,
 * as after `static_cast`, the grammar has only one reading. */
static bool less_opens_arguments(Parser *p) {
    int before = p->last_symbol;
    bool follows_name = before == SYMBOL_IS_VALUE || before == SYMBOL_IS_TYPE || before == SYMBOL_IS_SCOPE;
    if (follows_name)
        return p->opens_arguments;
    return feed_accepts(p, SYMBOL_ARGS_OPEN);
}

void feed_cxx_less(Parser *p) {
    if (!less_opens_arguments(p))
        feed_take(p, SYMBOL_LESS);
    else if (p->last_symbol == SYMBOL_TEMPLATE)
        feed_open(p, SYMBOL_ARGS_OPEN, BRACKET_TEMPLATE_PARAMETERS);
    else
        feed_open(p, SYMBOL_ARGS_OPEN, BRACKET_TEMPLATE_ARGUMENTS);
}

/* After `Vec<T, N>`, a `::` looks into Vec, whatever names the arguments held. */
static void restore_name(Parser *p) {
    p->qualifier = feed_bracket(p).qualifier;
    p->last_name = feed_bracket(p).last_name;
}

static void close_arguments(Parser *p) {
    restore_name(p);
    feed_close(p, SYMBOL_ARGS_CLOSE);
}

/* [temp.names]: the first `>` that is in no other bracket ends the list. So `f<(a > b)>` needs its parentheses. */
void feed_cxx_greater(Parser *p) {
    if (is_in_angles(p))
        close_arguments(p);
    else
        feed_take(p, SYMBOL_GREATER);
}

/* The scanner takes the longest token that it can, so the two `>` of `f<g<int>>` arrive as one shift operator. */
void feed_cxx_double_greater(Parser *p) {
    if (!is_in_angles(p)) {
        feed_take(p, SYMBOL_SHR);
        return;
    }
    if (p->brackets.count >= 2 && feed_accepts(p, SYMBOL_ARGS_CLOSE)) {
        feed_push(p, SYMBOL_ARGS_CLOSE, (GRAMMAR_STYPE){0}, p->at->span);
        p->brackets.count--;
    }
    close_arguments(p);
}

/* ---- Names ---- */

/* The name after a `::` is looked up within what stands before it, or if nothing does at file scope. */
void feed_cxx_scope(Parser *p) {
    bool follows_name = p->last_symbol == SYMBOL_IS_SCOPE || p->last_symbol == SYMBOL_ARGS_CLOSE;
    bool follows_decltype = p->last_symbol == SYMBOL_RPAREN && !feed_accepts(p, SYMBOL_NUMBER);
    if (follows_decltype)
        p->qualifier = NULL;
    else if (!follows_name || feed_accepts(p, SYMBOL_TYPENAME)) // `template <class T> ::Vec f()`
        p->qualifier = p->unit->global_scope;
    feed_take(p, SYMBOL_SCOPE);
}

/* The parser knows the class of a variable and of `this`, but not that of any other expression. */
void feed_cxx_member_access(Parser *p) {
    if (p->last_symbol == SYMBOL_THIS)
        p->qualifier = p->record_members;
    else if (p->last_symbol != SYMBOL_IS_VALUE)
        p->qualifier = NULL;
    feed_take(p, feed_symbol_of(p->at->kind));
}

/* `operator+` and `operator[]` go in as one symbol. The `operator` of `operator float` stays a keyword. */
void feed_cxx_operator(Parser *p) {
    const Token *after;
    const char *name = split_identifier(p->c, p->at, &after);
    bool has_symbol = after > p->at + 1 && after <= p->piece->tokens.end;
    if (!has_symbol || !feed_accepts(p, SYMBOL_OPERATOR_NAME)) {
        feed_take(p, SYMBOL_OPERATOR);
        return;
    }
    Span span = source_join(p->c, p->at->span, after[-1].span);
    feed_push(p, SYMBOL_OPERATOR_NAME, (GRAMMAR_STYPE){.SYMBOL_OPERATOR_NAME = name}, span);
    p->at = after;
}

/* In `a.template f<int>()` the keyword only tells classify.c that `f` is a template. */
void feed_cxx_template(Parser *p) {
    int before = p->last_symbol;
    if (before == SYMBOL_DOT || before == SYMBOL_ARROW || before == SYMBOL_SCOPE)
        p->at++;
    else
        feed_take(p, SYMBOL_TEMPLATE);
}

/* `template <class T>` means `template <typename T>`. */
void feed_cxx_class(Parser *p) {
    if (feed_bracket(p).role == BRACKET_TEMPLATE_PARAMETERS)
        feed_take(p, SYMBOL_TYPENAME);
    else
        feed_take(p, SYMBOL_CLASS);
}

/* After a function's parameters, `noexcept`, `noexcept(true)` and `throw()` promise what is always so in device code.
 */
void feed_cxx_exception_keyword(Parser *p) {
    // Only there may a qualifier come next, but no name.
    bool follows_parameters = feed_accepts(p, SYMBOL_RESTRICT) && !feed_accepts(p, SYMBOL_NAME);
    if (p->last_symbol == SYMBOL_REF_QUALIFIER || feed_accepts(p, SYMBOL_LAMBDA_BODY))
        follows_parameters = true;
    if (!follows_parameters) {
        feed_take(p, feed_symbol_of(p->at->kind));
        return;
    }
    p->at++;
    if (p->at < p->piece->tokens.end && p->at->kind == TOKEN_LPAREN)
        p->at = token_skip_brackets(p->at, p->piece->tokens.end);
}

/* `final` and `override` are no keywords: anywhere else, they are ordinary names. */
bool feed_cxx_contextual_keyword(Parser *p) {
    const Token *token = p->at;
    if (strcmp(token->text, "final") == 0 && feed_accepts(p, SYMBOL_FINAL)) {
        bool starts_definition = token[1].kind == TOKEN_LBRACE || token[1].kind == TOKEN_COLON;
        bool is_declared_name = feed_accepts(p, SYMBOL_NAME) && !starts_definition; // `struct S final;`
        return !is_declared_name && feed_take(p, SYMBOL_FINAL);
    }
    if (strcmp(token->text, "override") == 0 && feed_accepts(p, SYMBOL_OVERRIDE))
        return feed_take(p, SYMBOL_OVERRIDE);
    return false;
}

void feed_cxx_ampersand(Parser *p) {
    const Token *token = p->at;
    bool ends_argument = token[1].kind == TOKEN_GREATER || token[1].kind == TOKEN_COMMA; // `Traits<int () &>`
    if ((p->brackets.count > 0 && !ends_argument) || !feed_accepts(p, SYMBOL_REF_QUALIFIER)) {
        feed_take(p, feed_symbol_of(token->kind));
        return;
    }
    AstRefQualifier qualifier = token->kind == TOKEN_AMP ? AST_REF_LVALUE : AST_REF_RVALUE;
    feed_push(p, SYMBOL_REF_QUALIFIER, (GRAMMAR_STYPE){.SYMBOL_REF_QUALIFIER = qualifier}, token->span);
    p->at++;
}

/* ---- Packs ---- */

/* [expr.prim.fold]: any binary operator can fold. */
static const struct {
    TokenKind token;
    AstOperator op;
    bool assigns;
} fold_operators[] = {
    {TOKEN_PLUS, OP_ADD, false},
    {TOKEN_MINUS, OP_SUBTRACT, false},
    {TOKEN_STAR, OP_MULTIPLY, false},
    {TOKEN_SLASH, OP_DIVIDE, false},
    {TOKEN_PERCENT, OP_REMAINDER, false},
    {TOKEN_AMP, OP_AND, false},
    {TOKEN_PIPE, OP_OR, false},
    {TOKEN_CARET, OP_XOR, false},
    {TOKEN_SHL, OP_SHIFT_LEFT, false},
    {TOKEN_SHR, OP_SHIFT_RIGHT, false},
    {TOKEN_EQUAL, OP_EQUAL, false},
    {TOKEN_NOT_EQUAL, OP_NOT_EQUAL, false},
    {TOKEN_LESS, OP_LESS, false},
    {TOKEN_LESS_EQUAL, OP_LESS_EQUAL, false},
    {TOKEN_GREATER, OP_GREATER, false},
    {TOKEN_GREATER_EQUAL, OP_GREATER_EQUAL, false},
    {TOKEN_AMP_AMP, OP_LOGICAL_AND, false},
    {TOKEN_PIPE_PIPE, OP_LOGICAL_OR, false},
    {TOKEN_COMMA, OP_COMMA, false},
    {TOKEN_ASSIGN, OP_NONE, true},
    {TOKEN_PLUS_ASSIGN, OP_ADD, true},
    {TOKEN_MINUS_ASSIGN, OP_SUBTRACT, true},
    {TOKEN_STAR_ASSIGN, OP_MULTIPLY, true},
    {TOKEN_SLASH_ASSIGN, OP_DIVIDE, true},
    {TOKEN_PERCENT_ASSIGN, OP_REMAINDER, true},
    {TOKEN_AMP_ASSIGN, OP_AND, true},
    {TOKEN_PIPE_ASSIGN, OP_OR, true},
    {TOKEN_CARET_ASSIGN, OP_XOR, true},
    {TOKEN_SHL_ASSIGN, OP_SHIFT_LEFT, true},
    {TOKEN_SHR_ASSIGN, OP_SHIFT_RIGHT, true},
};

/* Pushes the `count` tokens in hand as one FOLD, if `op` is an operator and a fold can stand here. */
static bool push_fold(Parser *p, const Token *op, size_t count) {
    for (size_t i = 0; i < COUNT_OF(fold_operators); i++) {
        if (fold_operators[i].token != op->kind || !feed_accepts(p, SYMBOL_FOLD))
            continue;
        FoldOperator fold = {fold_operators[i].op, fold_operators[i].assigns, op->span};
        feed_push(p, SYMBOL_FOLD, (GRAMMAR_STYPE){.SYMBOL_FOLD = fold}, op->span);
        p->at += count;
        return true;
    }
    return false;
}

bool feed_cxx_fold(Parser *p) {
    const Token *op = p->at;
    bool closes_arguments = op->kind == TOKEN_GREATER || op->kind == TOKEN_SHR;
    if (closes_arguments && is_in_angles(p))
        return false;
    bool has_second_operator = op[2].kind == op->kind;
    return push_fold(p, op, has_second_operator ? 3 : 2);
}

void feed_cxx_ellipsis(Parser *p) {
    if (p->last_symbol == SYMBOL_LPAREN && push_fold(p, p->at + 1, 2))
        return;
    if (p->at[1].kind == TOKEN_NAME && feed_accepts(p, SYMBOL_PACK_DOTS))
        feed_take(p, SYMBOL_PACK_DOTS);
    else
        feed_take(p, SYMBOL_ELLIPSIS);
}
