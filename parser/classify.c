/* The decisions that make C++ fit an LR grammar. Each first asks the grammar which readings can come next, and only
 * if there are two looks at the scopes and the tokens ahead. */
#include "parser/classify.h"

#include "parser/feed.h"

/* A name and any template arguments after it. */
typedef struct Part {
    Binding binding;
    bool has_arguments;
    const Token *end;
} Part;

static bool is_type(NameKind kind) {
    return kind == NAME_TYPE || kind == NAME_TYPE_TEMPLATE;
}

static bool accepts(Parser *p, grammar_token_kind_t symbol) {
    return grammar_accepts(p->grammar, symbol);
}

/* For a name that no scope explains: `f<float>(x)` and `List<4> a` are templates, and `i < n && j > (k)` is not. */
static bool looks_like_arguments(const Token *open, const Token *after) {
    for (const Token *token = open; token < after; token++)
        if (token->kind == TOKEN_AMP_AMP || token->kind == TOKEN_PIPE_PIPE || token->kind == TOKEN_QUESTION)
            return false;
    return after->kind == TOKEN_LPAREN || after->kind == TOKEN_NAME || after->kind == TOKEN_SCOPE ||
           after->kind == TOKEN_LBRACE || after->kind == TOKEN_SEMICOLON || after->kind == TOKEN_RPAREN ||
           (token_starts_declaration(open[1].kind) && open[2].kind != TOKEN_LPAREN);
}

static MemberKinds kinds_of_members(const Parser *p, const Token *name) {
    const MemberKinds *kinds = map_get(&p->unit->member_kinds, name->text);
    return kinds ? *kinds : (MemberKinds){0};
}

/* For a member of a class that the parser does not know. [temp.names]p4 asks for `x.template get<1>()` only where the
 * class depends on a template's parameters. Elsewhere, go by whether any class has a template of that name. */
static bool seems_member_template(Parser *p, const Token *token, const Token *after) {
    MemberKinds kinds = kinds_of_members(p, token);
    if (!kinds.has_template)
        return false;
    if (token[-1].kind == TOKEN_SCOPE)
        return looks_like_arguments(token + 1, after);
    if (kinds.has_value) // `p.size < n && m > (k)`
        return after->kind == TOKEN_LPAREN && looks_like_arguments(token + 1, after);
    return after->kind == TOKEN_LPAREN || after->kind == TOKEN_RPAREN || after->kind == TOKEN_SEMICOLON;
}

typedef struct Lookup {
    AngleOracle oracle;
    Parser *p;
} Lookup;

static bool names_value(AngleOracle *oracle, const Token *name) {
    Parser *p = ((Lookup *)oracle)->p;
    TokenKind before = name[-1].kind;
    if (before == TOKEN_TEMPLATE)
        return false;
    bool is_member = before == TOKEN_DOT || before == TOKEN_ARROW || before == TOKEN_SCOPE;
    if (is_member && strcmp(name->text, "value") == 0) // of a trait
        return !kinds_of_members(p, name).has_template;
    return !is_member && names_find(p->unit, p->scope, name->text).kind == NAME_VALUE;
}

/* The token after the `>` that closes the `<` at `open`, or NULL. */
static const Token *skip_arguments(Parser *p, const Token *open) {
    Lookup lookup = {.oracle.compares = names_value, .p = p};
    return token_skip_angles_asking(open, p->piece->tokens.end, &lookup.oracle);
}

/* In `A<B<int>>::x`, the `::` does not follow B's arguments: half of the `>>` is still in between. */
static const Token *end_of_arguments(Parser *p, const Token *open, const Token *after) {
    if (after[-1].kind != TOKEN_SHR)
        return after;
    Lookup lookup = {.oracle.compares = names_value, .p = p};
    for (const Token *token = open + 1; token < after; token++) {
        bool may_open =
            token->kind == TOKEN_LESS && token[-1].kind == TOKEN_NAME && !names_value(&lookup.oracle, token - 1);
        if (may_open && skip_arguments(p, token) == after)
            return after;
    }
    return after - 1;
}

/* `is_member` says that the name follows a `.`, or the `::` of a class. */
static Part read_part(Parser *p, const Token *token, Binding binding, bool is_member) {
    Part part = {.binding = binding, .end = token + 1};
    if (part.end->kind != TOKEN_LESS)
        return part;
    bool has_keyword = is_member && token[-1].kind == TOKEN_TEMPLATE;
    if (!has_keyword && (binding.kind == NAME_VALUE || binding.kind == NAME_TYPE))
        return part;

    const Token *after = skip_arguments(p, part.end);
    if (!after)
        return part;
    if (has_keyword || part.binding.kind != NAME_UNDECLARED)
        part.has_arguments = true;
    else if (is_member)
        part.has_arguments = seems_member_template(p, token, after);
    else
        part.has_arguments = looks_like_arguments(part.end, after);
    if (part.has_arguments)
        part.end = end_of_arguments(p, part.end, after);
    return part;
}

/* The `size_type` of `Alias::size_type`, where only sema can say what the alias is. In a template, [temp.res]p3 has
 * such a name be a value unless `typename` says otherwise. Elsewhere, go by what it is in the classes that have it. */
static bool seems_member_type(const Parser *p, const Token *token) {
    for (const NameScope *scope = p->scope; scope; scope = scope->outer)
        if (scope->holds_template_parameters)
            return false;
    MemberKinds kinds = kinds_of_members(p, token);
    return kinds.has_type && !kinds.has_value && !kinds.has_template;
}

/* The name at `token`, which follows the `::` of something with these `members`. */
static Part read_qualified_part(Parser *p, const Token *token, NameScope *members) {
    Binding binding = names_find_member(p->unit, members, token->text);
    bool is_member = !members || !members->is_namespace;
    if (is_member && binding.kind == NAME_UNDECLARED && seems_member_type(p, token))
        binding.kind = NAME_TYPE;
    Part part = read_part(p, token, binding, is_member);
    if (binding.kind != NAME_UNDECLARED || token[1].kind != TOKEN_LESS)
        return part;

    // What we lack of the standard library is refused by name, however its arguments look.
    bool is_in_std = members && members == names_find(p->unit, p->unit->global_scope, "std").members;
    const Token *after = is_in_std ? skip_arguments(p, token + 1) : NULL;
    if (after)
        part = (Part){.binding = binding, .has_arguments = true, .end = after};
    return part;
}

/* The last part of the possibly qualified name at `token`. */
static Part read_name(Parser *p, const Token *token) {
    Part part = {.binding = {.kind = NAME_NAMESPACE, .members = p->unit->global_scope}, .end = token};
    if (token->kind == TOKEN_NAME)
        part = read_part(p, token, names_find(p->unit, p->scope, token->text), false);
    while (part.end->kind == TOKEN_SCOPE) {
        const Token *next = part.end + 1;
        if (next->kind == TOKEN_TEMPLATE)
            next++;
        if (next->kind != TOKEN_NAME)
            break;
        part = read_qualified_part(p, next, part.binding.members);
    }
    return part;
}

Binding classify_lookup(Parser *p, const Token *token) {
    return read_name(p, token).binding;
}

/* Only a type fits before what is at `next`: `flaot x`, `flaot *p = q` or `(flaot *)`. Taking an undeclared name for
 * one lets sema say "unknown type name", where the grammar could only say that it expected a `;`. */
static bool must_follow_type(const Token *next, bool starts_statement) {
    if (next->kind == TOKEN_NAME || next->kind == TOKEN_LBRACE || token_is_specifier(next->kind))
        return !next->starts_line;
    const Token *first = next;
    while (next->kind == TOKEN_STAR || next->kind == TOKEN_AMP || next->kind == TOKEN_CONST ||
           next->kind == TOKEN_RESTRICT)
        next++;
    if (next == first)
        return false;
    if (next->kind == TOKEN_RPAREN || next->kind == TOKEN_GREATER)
        return true;
    return starts_statement && next->kind == TOKEN_NAME &&
           (next[1].kind == TOKEN_ASSIGN || next[1].kind == TOKEN_SEMICOLON || next[1].kind == TOKEN_COMMA);
}

bool classify_starts_type(Parser *p, const Token *token) {
    if (token->kind != TOKEN_NAME && token->kind != TOKEN_SCOPE)
        return token_starts_declaration(token->kind);
    Part name = read_name(p, token);
    return is_type(name.binding.kind) || (name.binding.kind == NAME_UNDECLARED && must_follow_type(name.end, true));
}

/* A constructor has the name of its class. So has a deduction guide, `Box(T) -> Box<T>;`, which stands outside it. */
static bool is_constructor(Parser *p, const Token *token, Part part, grammar_token_kind_t before) {
    if (part.end->kind != TOKEN_LPAREN || part.end[1].kind == TOKEN_STAR || !accepts(p, SYMBOL_IS_CONSTRUCTOR))
        return false;
    if (before == SYMBOL_SCOPE)
        return token->text == p->last_name;
    if (token->text == p->record_name)
        return part.end[1].kind != TOKEN_AMP;
    const Token *after = token_skip_brackets(part.end, p->piece->tokens.end);
    return part.binding.kind == NAME_TYPE_TEMPLATE && after->kind == TOKEN_ARROW;
}

static bool ends_statement(grammar_token_kind_t symbol) {
    return symbol == SYMBOL_SEMICOLON || symbol == SYMBOL_LBRACE || symbol == SYMBOL_RBRACE ||
           symbol == SYMBOL_BODY_OPEN || symbol == SYMBOL_SKIPPED;
}

/* The name at `token`, looked up as the symbol before it says. */
static Part read_in_place(Parser *p, const Token *token, grammar_token_kind_t before) {
    if (before == SYMBOL_SCOPE)
        return read_qualified_part(p, token, p->qualifier);

    Part plain = read_part(p, token, names_find(p->unit, p->scope, token->text), false);
    bool is_result_type = before == SYMBOL_ARROW && accepts(p, SYMBOL_IS_TYPE); // `auto f() -> T`
    if ((before != SYMBOL_DOT && before != SYMBOL_ARROW) || is_result_type)
        return plain;
    if (is_type(plain.binding.kind) && plain.end->kind == TOKEN_SCOPE) // `x.Base<T>::f()`
        return plain;
    return read_part(p, token, names_find_member(p->unit, p->qualifier, token->text), true);
}

/* `(Unknown::type)x` can only be a cast. But a name follows `__launch_bounds__(T::size)` and `decltype(T::x)` too. */
static bool seems_cast(Parser *p, const Token *after) {
    Bracket around = feed_bracket(p);
    if (after->kind != TOKEN_RPAREN || after[1].starts_line || !around.open || around.role != BRACKET_PLAIN)
        return false;
    TokenKind owner = around.open[-1].kind;
    if (owner == TOKEN_LAUNCH_BOUNDS || owner == TOKEN_ALIGN || owner == TOKEN_ALIGNAS || owner == TOKEN_DECLTYPE)
        return false;
    return after[1].kind == TOKEN_NAME || after[1].kind == TOKEN_NUMBER;
}

NameRole classify_name(Parser *p, const Token *token, grammar_token_kind_t before) {
    Part part = read_in_place(p, token, before);
    NameRole role = {SYMBOL_IS_VALUE, part.binding, part.has_arguments, part.end};

    bool is_label = part.end->kind == TOKEN_COLON && ends_statement(before) && p->brackets.count;
    bool seems_type = (is_type(part.binding.kind) && !is_label) ||
                      (part.binding.kind == NAME_UNDECLARED && must_follow_type(part.end, ends_statement(before)));
    if (part.binding.kind == NAME_UNDECLARED && before == SYMBOL_SCOPE && seems_cast(p, part.end))
        seems_type = true;
    if (part.end->kind == TOKEN_SCOPE && accepts(p, SYMBOL_IS_SCOPE))
        role.marker = SYMBOL_IS_SCOPE;
    else if (is_constructor(p, token, part, before))
        role.marker = SYMBOL_IS_CONSTRUCTOR;
    else if (seems_type ? accepts(p, SYMBOL_IS_TYPE) : !accepts(p, SYMBOL_IS_VALUE))
        role.marker = SYMBOL_IS_TYPE;
    return role;
}

/* After a type: `float (*p)[4]`, `float (*)[4]` and at the start of a statement `float (x);` declare, while
 * `float(*p)` and `float(x) / n` convert. */
static bool groups_declarator(Parser *p, const Token *open) {
    const Token *token = open + 1;
    while (token->kind == TOKEN_STAR || token->kind == TOKEN_AMP || token_is_specifier(token->kind))
        token++;
    bool is_derived = token > open + 1, is_named = token->kind == TOKEN_NAME;
    token += is_named;
    if (token->kind == TOKEN_LPAREN && is_derived && !is_named)
        return token[1].kind == TOKEN_STAR; // `float (*(*p)[2])[4]`, and not `float(*(p + 1))`
    while (token->kind == TOKEN_LBRACKET)
        token = token_skip_brackets(token, p->piece->tokens.end);
    if (token->kind != TOKEN_RPAREN || !is_named)
        return token->kind == TOKEN_RPAREN && is_derived;

    BracketRole around = feed_bracket(p).role;
    TokenKind next = token[1].kind;
    if (around != BRACKET_BLOCK && around != BRACKET_HEAD)
        return false;
    bool has_initializer = next == TOKEN_LPAREN || next == TOKEN_LBRACE; // `Timer(t)(5);` declares t
    if (has_initializer && around == BRACKET_BLOCK)
        next = token_skip_brackets(token + 1, p->piece->tokens.end)->kind;
    if (has_initializer && !is_derived)
        return next == TOKEN_SEMICOLON;
    return has_initializer || next == TOKEN_LBRACKET || next == TOKEN_ASSIGN ||
           (around == BRACKET_BLOCK && (next == TOKEN_SEMICOLON || next == TOKEN_COMMA));
}

static bool holds_parameters(Parser *p, const Token *open);

/* [dcl.ambig.res], the "most vexing parse": `Lock lock(Mutex());` and `Lock lock(Mutex(m));` declare functions. `open`
 * is the inner `(`. Whatever else is in the outer list must be a parameter too. */
static bool is_vexing(Parser *p, const Token *open) {
    bool holds_name = open[1].kind == TOKEN_NAME && open[2].kind == TOKEN_RPAREN;
    if (open[1].kind != TOKEN_RPAREN && !holds_name)
        return false;
    const Token *next = token_skip_brackets(open, p->piece->tokens.end);
    return next->kind == TOKEN_RPAREN || (next->kind == TOKEN_COMMA && holds_parameters(p, next));
}

/* After a declarator: `f(int a)` and `f()` declare functions, while `g(a)` and `g(int(a), 2)` initialize. `open` is the
 * `(`, or a `,` to go on from. */
static bool holds_parameters(Parser *p, const Token *open) {
    const Token *first = open + 1, *after = first + 1;
    if (first->kind == TOKEN_RPAREN || first->kind == TOKEN_ELLIPSIS ||
        (first->kind == TOKEN_LBRACKET && after->kind == TOKEN_LBRACKET))
        return true;
    if (open == p->piece->parameters && (p->piece->body || p->record_name))
        return true;
    if (first->kind == TOKEN_NAME || first->kind == TOKEN_SCOPE) {
        Part name = read_name(p, first);
        after = name.end;
        if (name.binding.kind == NAME_UNDECLARED)
            return must_follow_type(after, false) || (open == p->piece->parameters && p->piece->kind == PIECE_FUNCTION);
        if (!is_type(name.binding.kind))
            return false;
    } else if (first->kind == TOKEN_TYPENAME) { // `g(typename T::tag())`
        after = read_name(p, first + 1).end;
    } else if (first->kind == TOKEN_DECLTYPE) { // `g(decltype(x)::size)`
        after = token_skip_brackets(after, p->piece->tokens.end);
        if (after->kind == TOKEN_SCOPE)
            return must_follow_type(after + 2, false);
    } else if (!token_is_type_keyword(first->kind)) {
        return token_starts_declaration(first->kind);
    }
    if (after->kind != TOKEN_LPAREN)
        return after->kind != TOKEN_LBRACE;
    if (is_vexing(p, after))
        return true;
    TokenKind next = token_skip_brackets(after, p->piece->tokens.end)->kind;
    return (after[1].kind == TOKEN_STAR || after[1].kind == TOKEN_AMP) &&
           (next == TOKEN_LPAREN || next == TOKEN_LBRACKET);
}

/* Whether `token` is in the default of `class F = ...` and not of `int N = ...`. `list` is the `<` of the parameters.
 */
static bool is_in_default_type(const Token *list, const Token *token) {
    while (token > list && token->kind != TOKEN_ASSIGN)
        token--;
    const Token *keyword = token[-1].kind == TOKEN_NAME ? token - 2 : token - 1;
    return token > list && (keyword->kind == TOKEN_CLASS || keyword->kind == TOKEN_TYPENAME);
}

/* [temp.arg]p2: as a template's argument, `int()` and `int(float)` are types of functions. `int(N)` is a value. */
static bool is_function_type(Parser *p, const Token *open) {
    Bracket around = feed_bracket(p);
    bool may_be_type = around.role == BRACKET_TEMPLATE_ARGUMENTS ||
                       (around.role == BRACKET_TEMPLATE_PARAMETERS && is_in_default_type(around.open, open));
    return may_be_type && holds_parameters(p, open);
}

/* The `(&)` of `-> int (&)[4]`. */
static bool holds_only_pointer(const Token *open) {
    return (open[1].kind == TOKEN_STAR || open[1].kind == TOKEN_AMP) && open[2].kind == TOKEN_RPAREN;
}

grammar_token_kind_t classify_parenthesis(Parser *p, const Token *open) {
    if (accepts(p, SYMBOL_CAST_OPEN)) {
        bool declares = accepts(p, SYMBOL_LPAREN) && (groups_declarator(p, open) || is_function_type(p, open));
        return declares ? SYMBOL_LPAREN : SYMBOL_CAST_OPEN;
    }
    if (accepts(p, SYMBOL_INIT_OPEN)) {
        bool declares = accepts(p, SYMBOL_LPAREN) && (holds_parameters(p, open) || holds_only_pointer(open));
        return declares ? SYMBOL_LPAREN : SYMBOL_INIT_OPEN;
    }
    return SYMBOL_LPAREN;
}

/* The `[` of `auto [a, b]` or `const auto &[a, b]`. */
static bool follows_auto(const Parser *p, const Token *open) {
    for (const Token *token = open; token > p->piece->tokens.begin; token--) {
        TokenKind kind = token[-1].kind;
        if (kind != TOKEN_AMP && kind != TOKEN_AMP_AMP && !token_is_specifier(kind))
            return kind == TOKEN_AUTO;
    }
    return false;
}

grammar_token_kind_t classify_square_bracket(Parser *p, const Token *open) {
    if (follows_auto(p, open) && accepts(p, SYMBOL_BINDINGS_OPEN))
        return SYMBOL_BINDINGS_OPEN;
    if (accepts(p, SYMBOL_LBRACKET))
        return SYMBOL_LBRACKET;

    // What follows tells a lambda from a mistake, or from C's `{[2] = x}`.
    TokenKind after = token_skip_brackets(open, p->piece->tokens.end)->kind;
    bool is_lambda = after == TOKEN_LPAREN || after == TOKEN_LBRACE || after == TOKEN_LESS || after == TOKEN_ARROW ||
                     token_is_word(after);
    return is_lambda ? SYMBOL_LAMBDA_OPEN : SYMBOL_LBRACKET;
}
