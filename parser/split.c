/* The splitter. It walks over one declaration from left to right, steps over whatever is in brackets, and takes for a
 * declared name the last one before each `(`, `[`, `=`, `,` or `;`. Where a `;` or a closing bracket is missing, it
 * ends the piece where the next one plainly starts, so that one mistake spoils one declaration. */
#include "parser/split.h"

#include "support/compilation.h"
#include "support/text.h"

/* Where the walk is within one declarator. */
typedef enum Place { BEFORE_PARAMETERS, AFTER_PARAMETERS, IN_MEMBER_INITIALIZERS, IN_INITIALIZER } Place;

typedef struct Splitter {
    Arena *arena;
    const Token *at, *end;
    Piece piece;
    Place place;
    bool has_type, is_done;
    DeclaredName candidate;
} Splitter;

static TokenKind peek(const Splitter *s, size_t ahead) {
    return ahead < (size_t)(s->end - s->at) ? s->at[ahead].kind : TOKEN_END;
}

const char *split_identifier(Compilation *c, const Token *token, const Token **after) {
    const Token *next = token + 1;
    const char *name = token->text;
    if (token->kind == TOKEN_TILDE) {
        name = compilation_intern(c, arena_printf(&c->arena, "~%s", (next++)->text));
    } else if (token->kind == TOKEN_OPERATOR && next->kind >= TOKEN_LPAREN && next->kind < TOKEN_NAME &&
               next->kind != TOKEN_SCOPE) {
        bool is_pair = (next->kind == TOKEN_LPAREN || next->kind == TOKEN_LBRACKET) && next[1].kind == next->kind + 1;
        const char *second = is_pair ? next[1].text : "";
        name = compilation_intern(c, arena_printf(&c->arena, "operator%s%s", token_kind_spelling(next->kind), second));
        next += is_pair ? 2 : 1;
    }
    if (after)
        *after = next;
    return name;
}

TokenKind split_misspelt_qualifier(const Token *token) {
    if (token->kind != TOKEN_NAME)
        return TOKEN_END;
    const char *word = token->text + strspn(token->text, "_");
    TokenKind next = token[1].kind;
    if (next == TOKEN_NAME && strcmp(word, "restrict") == 0)
        return TOKEN_RESTRICT;
    if (!token_starts_declaration(next) && (next != TOKEN_NAME || word == token->text))
        return TOKEN_END;
    Suggestion suggestion = {.written = token->text};
    TokenKind best = TOKEN_END;
    for (TokenKind kind = TOKEN_GLOBAL; kind <= TOKEN_NOINLINE; kind++) {
        const char *spelling = token_kind_spelling(kind);
        size_t size = strlen(spelling) - strlen("____");
        if (strncmp(word, spelling + strlen("__"), size) == 0 && !word[size + strspn(word + size, "_")])
            return kind; // Markdown takes double underscores for bold, and drops them
        if (word != token->text)
            text_suggest(&suggestion, spelling);
        best = suggestion.best == spelling ? kind : best;
    }
    return best;
}

/* ---- Stepping over brackets ---- */

/* The token after the `)` or `]`. If that is missing, the first `{`, or `;` that ends a line, instead. */
static const Token *skip_parentheses(const Token *open, const Token *end) {
    enum { DEEPEST = 256 }; // so that a long run of `(` is not searched again from each
    const Token *first_brace = NULL, *token = open;
    for (size_t depth = 0, braces = 0; token < end && token->kind != TOKEN_GLOBAL; token++) {
        if (token->kind == TOKEN_LBRACE && braces++ == 0 && !first_brace)
            first_brace = token;
        else if (!braces && ((token->kind == TOKEN_SEMICOLON && token[1].starts_line) || token->kind == TOKEN_RBRACE))
            break;
        braces -= token->kind == TOKEN_RBRACE;
        depth += token->kind == open->kind;
        if (token->kind == open->kind + 1 && --depth == 0)
            return token + 1;
        if (depth > DEEPEST)
            break;
    }
    return first_brace ? first_brace : token;
}

/* Whether the qualifier at `token` starts `__device__ float *f(...) {`. */
static bool starts_definition(const Token *token, const Token *end) {
    enum { LONGEST_HEAD = 256 };
    end = end - token > LONGEST_HEAD ? token + LONGEST_HEAD : end;
    while (token < end && (token_is_word(token->kind) || token->kind == TOKEN_STAR || token->kind == TOKEN_AMP))
        token++;
    if (token == end || token->kind != TOKEN_LPAREN || token[-1].kind != TOKEN_NAME)
        return false;
    token = token_skip_brackets(token, end);
    return token < end && token->kind == TOKEN_LBRACE;
}

/* The first token of the declaration whose qualifier is at `token`: the one after the last `;` or brace. */
static const Token *start_of_declaration(const Token *token) {
    while (token[-1].kind != TOKEN_SEMICOLON && token[-1].kind != TOKEN_LBRACE && token[-1].kind != TOKEN_RBRACE)
        token--;
    return token;
}

/* The token after the `}`. A device function cannot be defined within a function, nor a kernel within any braces, so
 * either shows that a `}` is missing before it. */
static const Token *skip_braces(const Token *open, const Token *end, bool may_hold_methods) {
    size_t depth = 0;
    for (const Token *token = open; token < end; token++) {
        depth += token->kind == TOKEN_LBRACE;
        if (token->kind == TOKEN_RBRACE && --depth == 0)
            return token + 1;
        may_hold_methods |= token_is_tag_keyword(token->kind);
        bool is_misplaced = token->kind == TOKEN_GLOBAL || (token->kind == TOKEN_DEVICE && !may_hold_methods);
        if (is_misplaced && starts_definition(token, end))
            return start_of_declaration(token);
    }
    return end;
}

static bool takes_parentheses(TokenKind kind) {
    return kind == TOKEN_ATTRIBUTE || kind == TOKEN_ALIGNAS || kind == TOKEN_ALIGN || kind == TOKEN_LAUNCH_BOUNDS ||
           kind == TOKEN_DECLTYPE || kind == TOKEN_NOEXCEPT || kind == TOKEN_THROW || kind == TOKEN_ASM ||
           kind == TOKEN_STATIC_ASSERT || kind == TOKEN_RESERVED;
}

static bool skip_attribute(Splitter *s) {
    if (takes_parentheses(peek(s, 0)) && peek(s, 1) == TOKEN_LPAREN)
        s->at++;
    else if (peek(s, 0) != TOKEN_LBRACKET)
        return false;
    s->at = skip_parentheses(s->at, s->end);
    return true;
}

static void skip_template_arguments(Splitter *s) {
    const Token *after = peek(s, 0) == TOKEN_LESS ? token_skip_angles(s->at, s->end) : NULL;
    s->at = after ? after : s->at;
}

/* ---- Names ---- */

static void declare(Splitter *s, DeclaredName name, NameKind kind) {
    name.kind = kind;
    if (name.token)
        VEC_PUSH(s->arena, &s->piece.names, name);
}

static void end_declarator(Splitter *s) {
    declare(s, s->candidate,
            s->piece.is_typedef    ? NAME_TYPE
            : s->piece.is_template ? NAME_FUNCTION_TEMPLATE
                                   : NAME_VALUE);
    s->candidate = (DeclaredName){0};
}

/* Steps over `a::b<int>::c`, `Point::~Point` or `operator+=`, and returns the last part. */
static DeclaredName read_name(Splitter *s) {
    DeclaredName name = {0};
    for (; peek(s, 0) == TOKEN_NAME; s->at++, name.is_qualified = true) {
        name.token = s->at++;
        skip_template_arguments(s);
        if (peek(s, 0) != TOKEN_SCOPE)
            return name;
    }
    if (peek(s, 0) == TOKEN_TILDE && peek(s, 1) == TOKEN_NAME) {
        name.token = s->at;
        s->at += 2;
    } else if (peek(s, 0) == TOKEN_OPERATOR) {
        name.token = s->at++;
        s->at += peek(s, 0) == TOKEN_LPAREN && peek(s, 1) == TOKEN_RPAREN ? 2 : 0;
        while (s->at < s->end && s->at->kind != TOKEN_LPAREN && s->at->kind != TOKEN_SEMICOLON)
            s->at++;
    }
    return name;
}

static void visit_name(Splitter *s) {
    DeclaredName name = read_name(s);
    bool has_parameters = peek(s, 0) == TOKEN_LPAREN && peek(s, 1) != TOKEN_STAR && peek(s, 1) != TOKEN_AMP;
    if (s->has_type || has_parameters)
        s->candidate = name;
    s->has_type = true;
}

/* The first name of each item after `open`. */
static void declare_list(Splitter *s, const Token *open, const Token *end) {
    for (const Token *token = open; token + 1 < end; token++) {
        if ((token == open || token->kind == TOKEN_COMMA) && token[1].kind == TOKEN_NAME)
            declare(s, (DeclaredName){.token = token + 1}, NAME_VALUE);
        else if (token->kind == TOKEN_LPAREN)
            token = token_skip_brackets(token, end) - 1;
    }
}

static bool continues_after_class(const Splitter *s) {
    TokenKind next = peek(s, 0);
    if (next == TOKEN_NAME)
        return !s->at->starts_line || peek(s, 1) != TOKEN_NAME;
    return !token_is_word(next) || takes_parentheses(next) || (token_is_specifier(next) && !s->at->starts_line);
}

/* `struct S : Base {...}`, `enum class E : int {...}`, or a mere `struct S`. */
static void visit_tag(Splitter *s) {
    bool is_enum = (s->at++)->kind == TOKEN_ENUM, is_scoped = is_enum && token_is_tag_keyword(peek(s, 0));
    s->at += is_scoped;
    s->has_type = true;
    while (skip_attribute(s))
        continue;
    DeclaredName tag = peek(s, 0) == TOKEN_NAME ? read_name(s) : (DeclaredName){0};
    s->at += peek(s, 0) == TOKEN_NAME && strcmp(s->at->text, "final") == 0;
    if (peek(s, 0) == TOKEN_COLON)
        while (s->at < s->end && s->at->kind != TOKEN_LBRACE && s->at->kind != TOKEN_SEMICOLON)
            s->at++;
    if (peek(s, 0) == TOKEN_LBRACE || peek(s, 0) == TOKEN_SEMICOLON)
        declare(s, tag, s->piece.is_template ? NAME_TYPE_TEMPLATE : NAME_TYPE);
    if (peek(s, 0) != TOKEN_LBRACE)
        return;

    const Token *open = s->at;
    s->at = skip_braces(open, s->end, true);
    if (!is_enum)
        s->piece.members = (TokenRange){open + 1, s->at - (s->at[-1].kind == TOKEN_RBRACE)};
    else if (!is_scoped)
        declare_list(s, open, s->at);
    s->is_done = !continues_after_class(s);
}

/* ---- The walk ---- */

/* Tells `f(const T *p)` from `grid(n / 32)`. `f(T)` counts as a variable, which the parser will put right. */
static bool looks_like_parameters(const Splitter *s) {
    TokenKind first = peek(s, 1), second = peek(s, 2);
    if (first == TOKEN_NAME)
        return second == TOKEN_NAME || second == TOKEN_AMP || second == TOKEN_AMP_AMP || second == TOKEN_CONST ||
               second == TOKEN_LESS || second == TOKEN_SCOPE || (second == TOKEN_STAR && peek(s, 3) != TOKEN_NUMBER);
    return first == TOKEN_RPAREN || first == TOKEN_ELLIPSIS || token_starts_declaration(first);
}

static void visit_parenthesis(Splitter *s) {
    bool is_statement = s->at > s->piece.tokens.begin && s->at[-1].kind >= TOKEN_IF && s->at[-1].kind <= TOKEN_FOR;
    if (s->place == BEFORE_PARAMETERS && !s->candidate.token && !is_statement) {
        s->at++; // it groups, as in `(*f)(int)`
        return;
    }
    if (s->place == BEFORE_PARAMETERS && s->candidate.token) {
        bool is_pointer = s->at[-1].kind == TOKEN_RPAREN && s->candidate.token->kind == TOKEN_NAME;
        if (!is_pointer && !s->piece.is_typedef && !s->piece.parameters) {
            s->piece.parameters = s->at;
            s->piece.kind = looks_like_parameters(s) ? PIECE_FUNCTION : PIECE_DECLARATION;
        }
        s->place = AFTER_PARAMETERS;
    } else if (s->place == AFTER_PARAMETERS && s->at[-1].kind == TOKEN_RPAREN) {
        s->piece.kind = PIECE_DECLARATION; // the first pair only grouped, as in `T (Owner::*f)(int)`
    }
    s->at = skip_parentheses(s->at, s->end);
}

static void visit_brace(Splitter *s) {
    bool initializes_member =
        s->place == IN_MEMBER_INITIALIZERS && (s->at[-1].kind == TOKEN_NAME || s->at[-1].kind == TOKEN_GREATER);
    bool is_body = s->piece.parameters && s->place != IN_INITIALIZER && !initializes_member;
    if (is_body) {
        s->piece.kind = PIECE_FUNCTION;
        s->piece.body = s->at;
    }
    s->is_done = is_body || (s->place != IN_INITIALIZER && !s->candidate.token);
    s->at = skip_braces(s->at, s->end, false);
}

static void note_keyword(Piece *piece, TokenKind kind) {
    piece->is_global |= kind == TOKEN_GLOBAL;
    piece->is_host |= kind == TOKEN_HOST;
    piece->is_device |= kind == TOKEN_DEVICE || kind == TOKEN_SHARED || kind == TOKEN_CONSTANT || kind == TOKEN_MANAGED;
    piece->is_constexpr |= kind == TOKEN_CONSTEXPR;
    piece->is_typedef |= kind == TOKEN_TYPEDEF;
    piece->is_static |= kind == TOKEN_STATIC;
    piece->is_friend |= kind == TOKEN_FRIEND;
    piece->is_virtual |= kind == TOKEN_VIRTUAL;
}

/* A keyword at the start of a line, where the declaration could have ended, means that its `;` is missing. */
static bool starts_next_piece(const Splitter *s) {
    TokenKind kind = s->at->kind;
    if (!s->at->starts_line || (!s->candidate.token && s->place != IN_INITIALIZER) || takes_parentheses(kind))
        return false;
    TokenKind before = s->at[-1].kind;
    bool could_end = before == TOKEN_NAME || before == TOKEN_NUMBER || before == TOKEN_STRING ||
                     before == TOKEN_RPAREN || before == TOKEN_RBRACE ||
                     (before == TOKEN_RBRACKET && s->place != IN_INITIALIZER); // not a lambda's
    if (kind == TOKEN_CONST || kind == TOKEN_VOLATILE || kind == TOKEN_RESTRICT)
        return could_end && (s->place == IN_INITIALIZER || token_is_type_keyword(peek(s, 1)));
    return could_end && (token_starts_declaration(kind) || kind == TOKEN_TEMPLATE || kind == TOKEN_NAMESPACE ||
                         kind == TOKEN_USING || (kind >= TOKEN_PUBLIC && kind <= TOKEN_PRIVATE));
}

static void visit_separator(Splitter *s) {
    TokenKind kind = (s->at++)->kind;
    if (kind == TOKEN_SEMICOLON) {
        s->is_done = true;
    } else if (kind == TOKEN_COLON && s->place == AFTER_PARAMETERS) {
        s->place = IN_MEMBER_INITIALIZERS;
    } else if (s->place != IN_MEMBER_INITIALIZERS &&
               !(kind == TOKEN_COMMA && s->place == AFTER_PARAMETERS && s->piece.is_template)) {
        end_declarator(s);
        s->place = kind == TOKEN_COMMA ? BEFORE_PARAMETERS : IN_INITIALIZER;
        s->piece.is_defaulted |= kind == TOKEN_ASSIGN && (peek(s, 0) == TOKEN_DEFAULT || peek(s, 0) == TOKEN_DELETE);
    }
}

static void step(Splitter *s) {
    TokenKind kind = s->at->kind;
    bool is_in_head = s->place == BEFORE_PARAMETERS;
    TokenKind misspelt = is_in_head && !s->has_type ? split_misspelt_qualifier(s->at) : TOKEN_END;
    if (is_in_head)
        note_keyword(&s->piece, misspelt == TOKEN_END ? kind : misspelt);
    s->has_type |= token_is_type_keyword(kind) || kind == TOKEN_DECLTYPE || kind == TOKEN_RESERVED;

    if (kind == TOKEN_RBRACE || starts_next_piece(s)) {
        s->is_done = true;
    } else if (kind == TOKEN_SEMICOLON || kind == TOKEN_COMMA || kind == TOKEN_ASSIGN || kind == TOKEN_COLON) {
        visit_separator(s);
    } else if (kind == TOKEN_LPAREN) {
        visit_parenthesis(s);
    } else if (kind == TOKEN_LBRACE) {
        visit_brace(s);
    } else if (kind == TOKEN_LBRACKET && is_in_head && s->has_type && !s->candidate.token && peek(s, 1) == TOKEN_NAME) {
        const Token *open = s->at; // `auto [a, b]`
        s->at = skip_parentheses(open, s->end);
        declare_list(s, open, s->at);
    } else if (skip_attribute(s)) {
        return;
    } else if (kind == TOKEN_TEMPLATE || (kind == TOKEN_NAME && s->place == AFTER_PARAMETERS)) {
        s->at++;
        s->piece.is_template |= kind == TOKEN_TEMPLATE && is_in_head;
        skip_template_arguments(s);
    } else if (is_in_head && token_is_tag_keyword(kind)) {
        visit_tag(s);
    } else if (is_in_head && misspelt == TOKEN_END &&
               (kind == TOKEN_NAME || kind == TOKEN_OPERATOR || (kind == TOKEN_TILDE && peek(s, 1) == TOKEN_NAME))) {
        visit_name(s);
    } else if (is_in_head && kind == TOKEN_USING) {
        s->at += 1 + (peek(s, 1) == TOKEN_SCOPE);
        DeclaredName name = {.token = read_name(s).token};
        bool is_alias = peek(s, 0) == TOKEN_ASSIGN;
        declare(s, name, !is_alias ? NAME_IMPORTED : s->piece.is_template ? NAME_TYPE_TEMPLATE : NAME_TYPE);
        s->piece.is_typedef = true;
        s->place = IN_INITIALIZER;
    } else {
        s->at++;
    }
}

/* `namespace a::b {`, or the alias `namespace a = b;`. */
static void visit_namespace(Splitter *s) {
    while (s->at < s->end && (token_is_word(s->at->kind) || s->at->kind == TOKEN_SCOPE)) {
        if (s->at->kind == TOKEN_NAME)
            declare(s, (DeclaredName){.token = s->at}, NAME_NAMESPACE);
        if (!skip_attribute(s))
            s->at++;
    }
    s->place = IN_INITIALIZER;
    if (peek(s, 0) == TOKEN_LBRACE) {
        s->piece.kind = PIECE_OPEN_NAMESPACE;
        s->at++;
        s->is_done = true;
    }
}

static void take_whole(Splitter *s, PieceKind kind, size_t count) {
    s->piece.kind = kind;
    s->at += count;
    s->is_done = true;
}

Piece split_next(Arena *arena, TokenRange tokens) {
    Splitter s = {.arena = arena, .at = tokens.begin, .end = tokens.end, .piece.tokens = tokens};
    TokenKind first = peek(&s, 0), second = peek(&s, 1);
    if (first == TOKEN_RBRACE) {
        take_whole(&s, PIECE_CLOSE, 1);
    } else if (first >= TOKEN_PUBLIC && first <= TOKEN_PRIVATE && second == TOKEN_COLON) {
        take_whole(&s, PIECE_ACCESS, 2);
    } else if (first == TOKEN_EXTERN && second == TOKEN_STRING && peek(&s, 2) == TOKEN_LBRACE) {
        take_whole(&s, PIECE_OPEN_LINKAGE, 3);
    } else if (first == TOKEN_NAMESPACE || (first == TOKEN_INLINE && second == TOKEN_NAMESPACE)) {
        visit_namespace(&s);
    } else if (first == TOKEN_USING && second == TOKEN_NAMESPACE) {
        s.piece.kind = PIECE_USING_DIRECTIVE;
        s.place = IN_INITIALIZER;
        s.at += 2;
    }
    while (!s.is_done && s.at < s.end)
        step(&s);
    end_declarator(&s);
    if (s.piece.kind == PIECE_FUNCTION && !s.piece.body && s.piece.names.count > 1)
        s.piece.kind = PIECE_DECLARATION; // `int f(), x;`
    s.piece.tokens.end = s.at;
    return s.piece;
}

PieceVec split_all(Arena *arena, TokenRange tokens) {
    PieceVec pieces = {0};
    for (; tokens.begin != tokens.end; tokens.begin = pieces.items[pieces.count - 1].tokens.end)
        VEC_PUSH(arena, &pieces, split_next(arena, tokens));
    return pieces;
}
