/* Tokens: the words, numbers and punctuation that source text is made of.
 *
 * A token is a kind, a text and a place. `x[i] += 1.5f` is the six tokens NAME LBRACKET NAME RBRACKET PLUS_ASSIGN
 * NUMBER. The grammar looks only at the kinds; the text tells one name or number from another; the place is for
 * messages. Spaces and comments are no tokens, and live on only as two flags that the preprocessor needs. */
#ifndef MINICU_LEXER_TOKEN_H
#define MINICU_LEXER_TOKEN_H

#include "support/source.h"

/* Each list holds X(NAME, spelling). Defining X in two ways gives both the enum and the table of spellings, so these
 * cannot drift apart. A new token also needs a rule in lexer/scanner.l, and a %token in parser/grammar.y. The build
 * fails without either. */
// clang-format off

/* The kinds whose tokens have no fixed text. The preprocessor makes the last three. */
#define TOKEN_CLASSES(X) \
    X(END, "end of file") X(NUMBER, "number") X(CHARACTER, "character literal") X(STRING, "string literal") \
    X(STRAY, "stray character") X(UNROLL, "#pragma unroll") X(PRAGMA_END, "end of pragma") X(PRAGMA, "#pragma")

#define TOKEN_PUNCTUATORS(X) \
    X(LPAREN, "(") X(RPAREN, ")") X(LBRACKET, "[") X(RBRACKET, "]") X(LBRACE, "{") X(RBRACE, "}") \
    X(SEMICOLON, ";") X(COMMA, ",") X(COLON, ":") X(SCOPE, "::") X(QUESTION, "?") X(ELLIPSIS, "...") \
    X(DOT, ".") X(ARROW, "->") X(DOT_STAR, ".*") X(ARROW_STAR, "->*") X(HASH, "#") X(HASH_HASH, "##") \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(PLUS_PLUS, "++") X(MINUS_MINUS, "--") \
    X(AMP, "&") X(PIPE, "|") X(CARET, "^") X(TILDE, "~") X(SHL, "<<") X(SHR, ">>") \
    X(BANG, "!") X(AMP_AMP, "&&") X(PIPE_PIPE, "||") \
    X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") X(NOT_EQUAL, "!=") \
    X(ASSIGN, "=") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") \
    X(PERCENT_ASSIGN, "%=") X(AMP_ASSIGN, "&=") X(PIPE_ASSIGN, "|=") X(CARET_ASSIGN, "^=") \
    X(SHL_ASSIGN, "<<=") X(SHR_ASSIGN, ">>=")

/* Keywords that name a type, or a part of one. */
#define TOKEN_TYPE_KEYWORDS(X) \
    X(VOID, "void") X(BOOL, "bool") X(CHAR, "char") X(SHORT, "short") X(INT, "int") X(LONG, "long") \
    X(FLOAT, "float") X(DOUBLE, "double") X(SIGNED, "signed") X(UNSIGNED, "unsigned") X(AUTO, "auto")

/* Keywords that say something more of what is declared. */
#define TOKEN_SPECIFIER_KEYWORDS(X) \
    X(CONST, "const") X(VOLATILE, "volatile") X(RESTRICT, "__restrict__") X(TYPEDEF, "typedef") X(STATIC, "static") \
    X(EXTERN, "extern") X(REGISTER, "register") X(INLINE, "inline") X(CONSTEXPR, "constexpr") \
    X(EXPLICIT, "explicit") X(FRIEND, "friend") X(MUTABLE, "mutable") X(ALIGNAS, "alignas") \
    X(ATTRIBUTE, "__attribute__")

/* All that CUDA adds to the words of C++. To nvcc they are macros, but the grammar is plainer with keywords. */
#define TOKEN_CUDA_KEYWORDS(X) \
    X(GLOBAL, "__global__") X(DEVICE, "__device__") X(HOST, "__host__") X(SHARED, "__shared__") \
    X(CONSTANT, "__constant__") X(MANAGED, "__managed__") X(FORCEINLINE, "__forceinline__") \
    X(NOINLINE, "__noinline__") X(LAUNCH_BOUNDS, "__launch_bounds__") X(ALIGN, "__align__")

#define TOKEN_OTHER_KEYWORDS(X) \
    X(STRUCT, "struct") X(CLASS, "class") X(UNION, "union") X(ENUM, "enum") X(TYPENAME, "typename") \
    X(DECLTYPE, "decltype") X(IF, "if") X(ELSE, "else") X(SWITCH, "switch") X(CASE, "case") X(DEFAULT, "default") \
    X(WHILE, "while") X(DO, "do") X(FOR, "for") X(BREAK, "break") X(CONTINUE, "continue") X(RETURN, "return") \
    X(GOTO, "goto") X(SIZEOF, "sizeof") X(ALIGNOF, "alignof") X(OFFSETOF, "__builtin_offsetof") \
    X(STATIC_ASSERT, "static_assert") X(TRUE, "true") X(FALSE, "false") X(NULLPTR, "nullptr") X(THIS, "this") \
    X(STATIC_CAST, "static_cast") X(REINTERPRET_CAST, "reinterpret_cast") X(CONST_CAST, "const_cast") \
    X(NAMESPACE, "namespace") X(USING, "using") X(TEMPLATE, "template") X(OPERATOR, "operator") \
    X(PUBLIC, "public") X(PROTECTED, "protected") X(PRIVATE, "private") X(NOEXCEPT, "noexcept") \
    X(DELETE, "delete") X(NEW, "new") X(ASM, "asm") X(VIRTUAL, "virtual") X(TRY, "try") X(CATCH, "catch") \
    X(THROW, "throw") X(RESERVED, "keyword") /* any other keyword of C++ or GCC, none of which is supported */

/* Words come last, and keywords in the order of their groups: the predicates below compare kinds. */
#define TOKEN_KINDS(X) \
    TOKEN_CLASSES(X) TOKEN_PUNCTUATORS(X) X(NAME, "name") \
    TOKEN_TYPE_KEYWORDS(X) TOKEN_SPECIFIER_KEYWORDS(X) TOKEN_CUDA_KEYWORDS(X) TOKEN_OTHER_KEYWORDS(X)

typedef enum TokenKind {
#define X(name, spelling) TOKEN_##name,
    TOKEN_KINDS(X)
#undef X
    TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct Token {
    TokenKind kind;
    bool starts_line;   // a `#` starts a directive only there
    bool follows_space; // `#define f(x)` has a parameter, and `#define f (x)` has none
    bool is_painted;    // it named a macro within that macro's own expansion, so it is never expanded (C11 6.10.3.4p2)
    uint8_t pack;       // the `#pragma pack` in force, or 0
    const char *text;   // as written, less line splices; a word's is interned
    Span span;
} Token;

typedef VEC(Token) TokenVec;

/* Tokens that lie side by side, from `begin` up to but not including `end`. */
typedef struct TokenRange {
    const Token *begin, *end;
} TokenRange;

/* A punctuator's or keyword's text, or what the other kinds are called. */
const char *token_kind_spelling(TokenKind kind);

static inline bool token_is_punctuator(TokenKind kind) {
    return kind >= TOKEN_LPAREN && kind < TOKEN_NAME;
}

static inline bool token_is_opening_bracket(TokenKind kind) {
    return kind == TOKEN_LPAREN || kind == TOKEN_LBRACKET || kind == TOKEN_LBRACE;
}

static inline bool token_is_closing_bracket(TokenKind kind) {
    return kind == TOKEN_RPAREN || kind == TOKEN_RBRACKET || kind == TOKEN_RBRACE;
}

/* The partner of `(`, `[` or `{`, which comes next in the list above. */
static inline TokenKind token_closing_bracket(TokenKind open) {
    assert(token_is_opening_bracket(open));
    return open + 1;
}

/* A `;` or a brace, after which a statement or a declaration may start. */
static inline bool token_ends_statement(TokenKind kind) {
    return kind == TOKEN_SEMICOLON || kind == TOKEN_LBRACE || kind == TOKEN_RBRACE;
}

/* The message for a token that has no place in any program: a TOKEN_STRAY, or a `#` that starts no directive. */
const char *token_describe_stray(Arena *arena, const Token *token);

/* A name or a keyword: all the same to the preprocessor. */
static inline bool token_is_word(TokenKind kind) {
    return kind >= TOKEN_NAME;
}

static inline bool token_is_type_keyword(TokenKind kind) {
    return kind >= TOKEN_VOID && kind <= TOKEN_AUTO;
}

static inline bool token_is_cuda_keyword(TokenKind kind) {
    return kind >= TOKEN_GLOBAL && kind <= TOKEN_ALIGN;
}

/* `__shared__`, `__constant__` or `__managed__`, which only a variable can have. */
static inline bool token_is_memory_space(TokenKind kind) {
    return kind >= TOKEN_SHARED && kind <= TOKEN_MANAGED;
}

/* `public`, `protected` or `private`. */
static inline bool token_is_access_keyword(TokenKind kind) {
    return kind >= TOKEN_PUBLIC && kind <= TOKEN_PRIVATE;
}

/* A keyword that qualifies a declaration and names no type: `const`, `static`, `__device__`. */
static inline bool token_is_specifier(TokenKind kind) {
    return kind >= TOKEN_CONST && kind <= TOKEN_ALIGN;
}

/* `struct`, `class`, `union` or `enum`. */
static inline bool token_is_tag_keyword(TokenKind kind) {
    return kind >= TOKEN_STRUCT && kind <= TOKEN_ENUM;
}

/* A keyword with which only a declaration or a type can start. */
static inline bool token_starts_declaration(TokenKind kind) {
    return kind >= TOKEN_VOID && kind <= TOKEN_DECLTYPE;
}

/* The token after the bracket that closes the `(`, `[` or `{` at `open`, or `end` if none does. */
const Token *token_skip_brackets(const Token *open, const Token *end);

/* The token after `token`, or after all of the brackets that it opens. */
const Token *token_skip_group(const Token *token, const Token *end);

/* The first token of that kind in `range` that lies within no brackets, or NULL. */
const Token *token_find(TokenRange range, TokenKind kind);

/* The token after the `>` that closes the template arguments whose `<` is at `open`, or NULL if none does. */
const Token *token_skip_angles(const Token *open, const Token *end);

/* Only lookup can tell that the second `<` of `enable_if_t<N < 3, int>` compares, and token_skip_angles has to guess.
 * Whoever knows the names passes one of these, as the first member of a struct. */
typedef struct AngleOracle AngleOracle;
struct AngleOracle {
    bool (*compares)(AngleOracle *oracle, const Token *name_before);
};
const Token *token_skip_angles_asking(const Token *open, const Token *end, AngleOracle *oracle);

#endif
