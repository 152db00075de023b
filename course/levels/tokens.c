/* The tokens of each level. The file is scanned afresh, since the preprocessor has hidden its own work. */
#include "course/levels/needs.h"
#include "lexer/literal.h"
#include "lexer/scanner.h"

/* The spellings that each level adds, with a space on both sides of each. */
static const char *const vocabulary[LAST_LEVEL] = {
    " __global__ void int unsigned const ( ) [ ] { } ; , . + - * / % = ",
    " bool char short long float double true false if else return < > <= >= == != ",
    " while do for break continue ++ -- & | ^ ~ << >> ! && || ? : += -= *= /= %= &= |= ^= <<= >>= ",
    " __device__ ",
    " __shared__ __constant__ ",
    " struct sizeof -> ",
    " __restrict__ ",
};

static Level level_of_spelling(Checker *k, const char *text) {
    const char *spaced = arena_printf(&k->c->arena, " %s ", text);
    for (int i = 0; i < LAST_LEVEL; i++)
        if (strstr(vocabulary[i], spaced))
            return (Level)(i + 1);
    return LEVEL_NONE;
}

static void check_integer(Checker *k, const Token *token, LiteralNumber number, bool is_hexadecimal) {
    const char *text = token->text;
    bool is_zero = text[0] == '0' && strspn(text + 1, "uUlL") == strlen(text + 1);
    uint64_t largest = number.has_u ? UINT32_MAX : INT32_MAX;
    if (is_hexadecimal)
        need(k, token->span, LEVEL_LOOPS, "a hexadecimal number");
    else if (!number.is_decimal && !is_zero)
        need(k, token->span, LEVEL_NONE, "an octal or binary number");
    else if (number.l_count > 0 || number.integer > largest)
        need(k, token->span, LEVEL_VARIABLES, "a number of type 'long'");
}

static void check_number(Checker *k, const Token *token) {
    LiteralNumber number = {0};
    literal_number(&k->c->arena, token->text, &number);
    bool is_hexadecimal = token->text[0] == '0' && (token->text[1] == 'x' || token->text[1] == 'X');
    if (strchr(token->text, '\'') || (number.is_floating && (is_hexadecimal || number.l_count > 0)))
        need(k, token->span, LEVEL_NONE, "this form of number");
    else if (number.is_floating)
        need(k, token->span, LEVEL_VARIABLES, "a floating-point number");
    else
        check_integer(k, token, number, is_hexadecimal);
}

static bool is_plain_name(const char *text) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return text[strspn(text, allowed)] == '\0';
}

static void check_token(Checker *k, const Token *token) {
    Arena *arena = &k->c->arena;
    if (token->kind == TOKEN_NUMBER)
        check_number(k, token);
    else if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER)
        need(k, token->span, LEVEL_NONE, arena_printf(arena, "a %s", token_kind_spelling(token->kind)));
    else if (token->kind != TOKEN_NAME)
        need(k, token->span, level_of_spelling(k, token->text), arena_printf(arena, "'%s'", token->text));
    else if (!is_plain_name(token->text))
        need(k, token->span, LEVEL_NONE, "a name of more than letters, digits and '_'");

    if (token_is_type_keyword(token->kind) && token[1].kind == TOKEN_LPAREN)
        need(k, token[1].span, LEVEL_NONE, "a '(' straight after a type");
    if (token->kind == TOKEN_LBRACKET && token[1].kind == TOKEN_LBRACKET)
        need(k, token->span, LEVEL_NONE, "an attribute");
}

/* Such as NULL and INT_MAX, which need no directive. */
static void check_macros(Checker *k, uint32_t file) {
    for (size_t i = 0; i < k->c->sources.expansions.count; i++) {
        const Expansion *expansion = &k->c->sources.expansions.items[i];
        if (expansion->use.file == file && expansion->use.expansion == 0)
            need(k, expansion->use, LEVEL_NONE, arena_printf(&k->c->arena, "the macro '%s'", expansion->macro));
    }
}

void check_tokens(Checker *k, uint32_t file) {
    TokenVec tokens = scanner_scan_file(k->c, file);
    for (const Token *token = tokens.items; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_HASH)
            need(k, token->span, LEVEL_NONE, "the preprocessor");
        else
            check_token(k, token);
    }
    check_macros(k, file);
}
