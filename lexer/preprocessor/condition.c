/* The expressions of #if (C11 6.10.1), by precedence climbing, in 64 bits. */
#include "lexer/literal.h"
#include "lexer/preprocessor/preprocessor.h"

typedef struct Value {
    uint64_t bits;
    bool is_unsigned;
} Value;

typedef struct Evaluator {
    Preprocessor *pp;
    Span directive;
    TokenRange rest;
    unsigned depth;
    unsigned unevaluated; // how many `&&`, `||` and `?:` around here discard the value
    bool has_failed;
} Evaluator;

static Value conditional_expression(Evaluator *e);

static Value truth(bool value) {
    return (Value){.bits = value};
}

static TokenKind peek(const Evaluator *e) {
    return e->rest.begin == e->rest.end || e->has_failed ? TOKEN_END : e->rest.begin->kind;
}

static Value fail(Evaluator *e, Span span, const char *message) {
    if (!e->has_failed && e->pp->out->is_complete)
        diag_error(e->pp->c, span, "%s", message);
    e->has_failed = true;
    return truth(false);
}

static Value fail_expecting(Evaluator *e, const char *what) {
    Arena *arena = &e->pp->scratch;
    if (peek(e) == TOKEN_END)
        return fail(e, source_end_of(e->directive),
                    arena_printf(arena, "expected %s at the end of the condition", what));
    return fail(e, e->rest.begin->span,
                arena_printf(arena, "expected %s before '%s' in the condition", what, e->rest.begin->text));
}

static void expect(Evaluator *e, TokenKind kind) {
    if (peek(e) == kind)
        e->rest.begin++;
    else
        fail_expecting(e, arena_printf(&e->pp->scratch, "'%s'", token_kind_spelling(kind)));
}

static Value read_literal(Evaluator *e, const Token *token) {
    LiteralNumber number = {0};
    unsigned char character = 0;
    LiteralProblem problem = token->kind == TOKEN_NUMBER ? literal_number(&e->pp->scratch, token->text, &number)
                                                         : literal_character(&e->pp->scratch, token->text, &character);
    if (problem.message)
        return fail(e, token->span, problem.message);
    if (number.is_floating)
        return fail(e, token->span, "a condition of the preprocessor cannot hold a floating-point number");
    if (token->kind == TOKEN_CHARACTER)
        return (Value){.bits = e->pp->c->has_unsigned_char ? character : (uint64_t)(signed char)character};
    return (Value){.bits = number.integer, .is_unsigned = number.has_u || number.integer > INT64_MAX};
}

/* A name that is no macro counts as 0. One that is called may be a test such as __has_attribute, or the macro of a
 * system header that was skipped. */
static Value read_name(Evaluator *e, const Token *name) {
    if (peek(e) != TOKEN_LPAREN)
        return truth(name->kind == TOKEN_TRUE);
    e->rest.begin = token_skip_brackets(e->rest.begin, e->rest.end);
    if (e->pp->options->has_host_code || strncmp(name->text, "__has_", strlen("__has_")) == 0)
        return truth(false);
    return fail(e, name->span, arena_printf(&e->pp->scratch, "the preprocessor knows no macro '%s'", name->text));
}

static bool descend(Evaluator *e) {
    if (e->depth == MAX_MACRO_DEPTH) {
        preprocess_stop_at_limit(e->pp, e->directive, "the condition is nested too deeply", MAX_MACRO_DEPTH);
        e->has_failed = true;
    }
    e->depth += !e->has_failed;
    return !e->has_failed;
}

static Value unary_expression(Evaluator *e) {
    TokenKind kind = peek(e);
    if (kind == TOKEN_NUMBER || kind == TOKEN_CHARACTER)
        return read_literal(e, e->rest.begin++);
    if (token_is_word(kind))
        return read_name(e, e->rest.begin++);
    if (kind != TOKEN_LPAREN && kind != TOKEN_PLUS && kind != TOKEN_MINUS && kind != TOKEN_TILDE && kind != TOKEN_BANG)
        return fail_expecting(e, "a value");
    if (!descend(e))
        return truth(false);
    e->rest.begin++;
    Value value = kind == TOKEN_LPAREN ? conditional_expression(e) : unary_expression(e);
    e->depth--;
    if (kind == TOKEN_LPAREN)
        expect(e, TOKEN_RPAREN);
    value.bits = kind == TOKEN_MINUS ? -value.bits : kind == TOKEN_TILDE ? ~value.bits : value.bits;
    return kind == TOKEN_BANG ? truth(!value.bits) : value;
}

typedef enum Operation {
    LOGICAL_OR,
    LOGICAL_AND,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    EQUAL,
    NOT_EQUAL,
    LESS,
    GREATER,
    LESS_EQUAL,
    GREATER_EQUAL,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
} Operation;

typedef struct Operator {
    int precedence; // the higher, the tighter it binds
    Operation operation;
} Operator;

/* Any other token has the precedence 0, and so ends the expression. */
static const Operator operators[TOKEN_KIND_COUNT] = {
    [TOKEN_PIPE_PIPE] = {1, LOGICAL_OR},
    [TOKEN_AMP_AMP] = {2, LOGICAL_AND},
    [TOKEN_PIPE] = {3, BIT_OR},
    [TOKEN_CARET] = {4, BIT_XOR},
    [TOKEN_AMP] = {5, BIT_AND},
    [TOKEN_EQUAL] = {6, EQUAL},
    [TOKEN_NOT_EQUAL] = {6, NOT_EQUAL},
    [TOKEN_LESS] = {7, LESS},
    [TOKEN_GREATER] = {7, GREATER},
    [TOKEN_LESS_EQUAL] = {7, LESS_EQUAL},
    [TOKEN_GREATER_EQUAL] = {7, GREATER_EQUAL},
    [TOKEN_SHL] = {8, SHIFT_LEFT},
    [TOKEN_SHR] = {8, SHIFT_RIGHT},
    [TOKEN_PLUS] = {9, ADD},
    [TOKEN_MINUS] = {9, SUBTRACT},
    [TOKEN_STAR] = {10, MULTIPLY},
    [TOKEN_SLASH] = {10, DIVIDE},
    [TOKEN_PERCENT] = {10, REMAINDER},
};

static int precedence(TokenKind kind) {
    return operators[kind].precedence;
}

static bool is_negative(Value value) {
    return !value.is_unsigned && value.bits > INT64_MAX;
}

static bool is_less(Value a, Value b) {
    return a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

/* As in GCC, a negative count shifts the other way. */
static Value shift(Value value, Value count, bool goes_left) {
    uint64_t distance = is_negative(count) ? -count.bits : count.bits;
    uint64_t sign = is_negative(value) ? UINT64_MAX : 0;
    if (goes_left != is_negative(count))
        value.bits = distance < 64 ? value.bits << distance : 0;
    else
        value.bits = (distance < 64 ? (value.bits ^ sign) >> distance : 0) ^ sign;
    return value;
}

static Value divide(Evaluator *e, const Token *op, Value a, Value b) {
    Value quotient = {.is_unsigned = a.is_unsigned || b.is_unsigned};
    if (!b.bits)
        return e->unevaluated ? quotient : fail(e, op->span, "division by zero in the condition");
    if (quotient.is_unsigned)
        quotient.bits = a.bits / b.bits;
    else
        quotient.bits = b.bits == UINT64_MAX ? -a.bits : (uint64_t)((int64_t)a.bits / (int64_t)b.bits);
    return op->kind == TOKEN_SLASH ? quotient : (Value){a.bits - quotient.bits * b.bits, quotient.is_unsigned};
}

static Value apply(Evaluator *e, const Token *op, Value a, Value b) {
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    switch (operators[op->kind].operation) {
    case LOGICAL_OR: return truth(a.bits || b.bits);
    case LOGICAL_AND: return truth(a.bits && b.bits);
    case BIT_OR: return (Value){a.bits | b.bits, is_unsigned};
    case BIT_XOR: return (Value){a.bits ^ b.bits, is_unsigned};
    case BIT_AND: return (Value){a.bits & b.bits, is_unsigned};
    case EQUAL: return truth(a.bits == b.bits);
    case NOT_EQUAL: return truth(a.bits != b.bits);
    case LESS: return truth(is_less(a, b));
    case GREATER: return truth(is_less(b, a));
    case LESS_EQUAL: return truth(!is_less(b, a));
    case GREATER_EQUAL: return truth(!is_less(a, b));
    case SHIFT_LEFT: return shift(a, b, true);
    case SHIFT_RIGHT: return shift(a, b, false);
    case ADD: return (Value){a.bits + b.bits, is_unsigned};
    case SUBTRACT: return (Value){a.bits - b.bits, is_unsigned};
    case MULTIPLY: return (Value){a.bits * b.bits, is_unsigned};
    case DIVIDE:
    case REMAINDER: return divide(e, op, a, b);
    }
    UNREACHABLE();
}

static Value binary_expression(Evaluator *e, int least_precedence) {
    Value left = unary_expression(e);
    while (precedence(peek(e)) >= least_precedence) {
        const Token *op = e->rest.begin++;
        bool is_settled = (op->kind == TOKEN_AMP_AMP && !left.bits) || (op->kind == TOKEN_PIPE_PIPE && left.bits);
        e->unevaluated += is_settled;
        Value right = binary_expression(e, precedence(op->kind) + 1);
        e->unevaluated -= is_settled;
        left = apply(e, op, left, right);
    }
    return left;
}

static Value arm(Evaluator *e, bool is_chosen) {
    e->unevaluated += !is_chosen;
    Value value = conditional_expression(e);
    e->unevaluated -= !is_chosen;
    return value;
}

static Value conditional_expression(Evaluator *e) {
    Value condition = binary_expression(e, 1);
    if (peek(e) != TOKEN_QUESTION || !descend(e))
        return condition;
    e->rest.begin++;
    Value if_true = arm(e, condition.bits);
    expect(e, TOKEN_COLON);
    Value if_false = arm(e, !condition.bits);
    e->depth--;
    return (Value){condition.bits ? if_true.bits : if_false.bits, if_true.is_unsigned || if_false.is_unsigned};
}

bool condition_evaluate(Preprocessor *pp, Span directive, TokenRange tokens) {
    size_t errors = diag_error_count(pp->c);
    pp->is_in_condition = true;
    Evaluator e = {.pp = pp, .directive = directive, .rest = token_range(expand_list(pp, tokens))};
    pp->is_in_condition = false;
    e.has_failed = diag_error_count(pp->c) > errors;
    Value value = conditional_expression(&e);
    if (peek(&e) != TOKEN_END)
        fail_expecting(&e, "an operator");
    return value.bits && !e.has_failed;
}
