/* One walk over a piece's tokens, which keeps a stack of the open brackets, and notes each declaration that it meets.
 */
#include "parser/pieces/locals.h"

#include <string.h>

enum { MOST_BASE_CLASSES = 64 }; // that are searched for one piece

typedef struct Bracket {
    const Token *open, *end; // `end` is just after its partner
    bool is_class;
} Bracket;

typedef struct Collector {
    Arena *arena;
    PieceVec file;
    Locals locals;
    VEC(Bracket) brackets;
    const Token *next_class; // the `{` of the class whose head the walk is in
    size_t classes_searched;
} Collector;

static Local *add(Collector *c, LocalKind kind, const Token *name, TokenRange scope) {
    Local *local = arena_alloc(c->arena, sizeof *local);
    *local = (Local){.kind = kind, .name = name, .scope = scope, .namesake = map_get(&c->locals.by_name, name->text)};
    map_put(c->arena, &c->locals.by_name, name->text, local);
    return local;
}

/* Of the scopes that hold a use, the innermost is the one that starts last. */
const Local *locals_find(const Locals *locals, const Token *use) {
    const Local *best = NULL;
    for (const Local *local = map_get(&locals->by_name, use->text); local; local = local->namesake) {
        if (local->name == use)
            return local;
        bool is_visible = local->scope.begin <= use && use < local->scope.end;
        if (is_visible && (!best || local->scope.begin > best->scope.begin))
            best = local;
    }
    return best;
}

/* ---- Parameters ---- */

static TokenRange within(const Token *open, const Token *end) {
    return (TokenRange){open + 1, token_skip_brackets(open, end) - 1};
}

static void add_parameters(Collector *c, const Token *open, const Token *end) {
    ParameterPieceVec parameters = split_parameters(c->arena, within(open, end));
    for (size_t i = 0; i < parameters.count; i++) {
        ParameterPiece parameter = parameters.items[i];
        if (parameter.is_named)
            add(c, parameter.is_pack ? LOCAL_PACK : LOCAL_VARIABLE, parameter.name, (TokenRange){parameter.name, end});
    }
}

static LocalKind template_parameter_kind(ParameterPiece parameter) {
    if (parameter.is_pack)
        return LOCAL_PACK;
    if (parameter.tokens.begin->kind == TOKEN_TEMPLATE)
        return LOCAL_TEMPLATE;
    TokenKind before = parameter.name[-1].kind;
    return before == TOKEN_TYPENAME || before == TOKEN_CLASS ? LOCAL_TYPE : LOCAL_CONSTANT;
}

/* A member template that is defined outside its class template has two heads. */
static void add_template_parameters(Collector *c, const Piece *piece) {
    const Token *head = piece->tokens.begin;
    while (head < piece->specifiers && head->kind == TOKEN_TEMPLATE && head[1].kind == TOKEN_LESS) {
        const Token *after = token_skip_angles(head + 1, piece->specifiers);
        if (!after)
            return;
        ParameterPieceVec parameters = split_template_parameters(c->arena, (TokenRange){head + 2, after - 1});
        for (size_t i = 0; i < parameters.count; i++) {
            ParameterPiece parameter = parameters.items[i];
            if (parameter.is_named)
                add(c, template_parameter_kind(parameter), parameter.name, (TokenRange){head, piece->tokens.end});
        }
        head = after;
    }
}

/* ---- Declarations ---- */

static bool is_const(const Piece *piece) {
    return piece->is_constexpr || token_find((TokenRange){piece->specifiers, piece->names.items[0].token}, TOKEN_CONST);
}

static bool is_enumerator(const Piece *piece, DeclaredName name) {
    return !name.whole.begin && token_find(piece->tokens, TOKEN_ENUM);
}

static LocalKind kind_of(const Piece *piece, DeclaredName name, bool is_member) {
    if (name.kind == NAME_TYPE)
        return LOCAL_TYPE;
    if (name.kind == NAME_TYPE_TEMPLATE)
        return LOCAL_TEMPLATE;
    bool is_method = is_member && piece->parameters;
    if (is_enumerator(piece, name) || (piece->is_static && !is_method && is_const(piece)))
        return LOCAL_CONSTANT;
    if (is_member)
        return piece->is_static ? LOCAL_STATIC_MEMBER : LOCAL_MEMBER;
    return piece->is_static ? LOCAL_STATIC : LOCAL_VARIABLE;
}

/* A member is in scope in all of its class, and anything else from its own name on. */
static void add_names(Collector *c, const Piece *piece, TokenRange scope, bool is_member) {
    if (piece->is_friend || piece->lacks_type || piece->specifiers->kind == TOKEN_EXTERN)
        return;
    for (size_t i = 0; i < piece->names.count; i++) {
        DeclaredName name = piece->names.items[i];
        if (name.token->kind != TOKEN_NAME || name.is_qualified)
            continue;
        if (!is_member)
            scope.begin = name.token;
        Local *local = add(c, kind_of(piece, name, is_member), name.token, scope);
        local->is_const = is_const(piece);
        local->is_of_hidden_enum =
            is_enumerator(piece, name) && (!is_member || piece->names.items[0].kind != NAME_TYPE);
    }
}

/* The `(` of `float (*rows)[4]`, unlike that of the call `fill(*rows)`. */
static bool groups_declarator(const Token *open, const Token *end) {
    const Token *after = token_skip_brackets(open, end);
    return after < end && (after->kind == TOKEN_LPAREN || after->kind == TOKEN_LBRACKET);
}

static bool is_initialized(DeclaredName name) {
    TokenKind next = name.token[1].kind;
    return name.has_initializer || next == TOKEN_LBRACE || next == TOKEN_COLON;
}

static bool is_value(const Local *local) {
    return local && local->kind != LOCAL_TYPE && local->kind != LOCAL_TEMPLATE && local->kind != LOCAL_PACK;
}

/* Whether all that stands before the first name could be a type. `p->x = 1` and `out << x` fail this. */
static bool is_declaration(const Collector *c, const Piece *piece) {
    if (piece->names.count == 0 || piece->lacks_type)
        return false;
    if (piece->specifiers[1].kind != TOKEN_SCOPE && is_value(locals_find(&c->locals, piece->specifiers)))
        return false;
    DeclaredName first = piece->names.items[0];
    const Token *end = first.whole.begin ? first.whole.begin : first.token;
    for (const Token *token = piece->specifiers; token < end; token++) {
        TokenKind kind = token->kind;
        if (token_starts_declaration(kind) || kind == TOKEN_USING || kind == TOKEN_VIRTUAL)
            return true;
        if (kind == TOKEN_LESS && token_skip_angles(token, end))
            token = token_skip_angles(token, end) - 1;
        else if (kind == TOKEN_LBRACKET && token[1].kind == TOKEN_LBRACKET) // an attribute
            token = token_skip_brackets(token, end) - 1;
        else if (kind == TOKEN_LPAREN)
            return groups_declarator(token, piece->tokens.end);
        else if (kind == TOKEN_AMP_AMP)
            return is_initialized(first);
        else if (kind != TOKEN_NAME && kind != TOKEN_RESERVED && kind != TOKEN_SCOPE && kind != TOKEN_STAR &&
                 kind != TOKEN_AMP)
            return false;
    }
    return true;
}

/* ---- Classes elsewhere in the file ---- */

static PieceVec add_class(Collector *c, PieceVec pieces, const Token *name, TokenRange scope);

/* Each name in the base clause is tried, as that of a class. */
static void add_bases(Collector *c, const Piece *class, TokenRange scope) {
    const Token *open = class->members.begin - 1;
    const Token *token = token_find((TokenRange){class->specifiers, open}, TOKEN_COLON);
    while (token && token < open) {
        if (token->kind == TOKEN_NAME)
            add_class(c, c->file, token, scope);
        const Token *after_arguments = token->kind == TOKEN_LESS ? token_skip_angles(token, open) : NULL;
        token = after_arguments ? after_arguments : token + 1;
    }
}

static bool declares_type(const Piece *piece, const Token *name) {
    for (size_t i = 0; i < piece->names.count; i++) {
        DeclaredName declared = piece->names.items[i];
        bool is_type = declared.kind == NAME_TYPE || declared.kind == NAME_TYPE_TEMPLATE;
        if (is_type && strcmp(declared.token->text, name->text) == 0)
            return true;
    }
    return false;
}

static void add_aliased_class(Collector *c, const Piece *alias, const Token *name, TokenRange scope) {
    for (const Token *token = alias->specifiers; token < alias->tokens.end && token->kind != TOKEN_LESS; token++)
        if (token->kind == TOKEN_NAME && strcmp(token->text, name->text) != 0)
            add_class(c, c->file, token, scope);
}

/* Adds the members of each class of that name among `pieces`, and returns those of the last. */
static PieceVec add_class(Collector *c, PieceVec pieces, const Token *name, TokenRange scope) {
    PieceVec members = {0};
    for (size_t i = 0; i < pieces.count && c->classes_searched < MOST_BASE_CLASSES; i++) {
        const Piece *class = &pieces.items[i];
        if (!declares_type(class, name))
            continue;
        c->classes_searched++;
        if (!class->members.begin) {
            if (class->is_typedef)
                add_aliased_class(c, class, name, scope);
            continue;
        }
        add_bases(c, class, scope);
        members = split_all(c->arena, class->members);
        for (size_t k = 0; k < members.count; k++)
            add_names(c, &members.items[k], scope, true);
    }
    return members;
}

/* The body of `void ns::Outer::Inner::f()` sees the members of both classes. */
static void add_owners(Collector *c, const Piece *function) {
    DeclaredName name = function->names.items[0];
    PieceVec searched = c->file;
    for (const Token *part = name.whole.begin; part && part < name.token;) {
        PieceVec members = {0};
        if (part->kind == TOKEN_NAME)
            members = add_class(c, searched, part, function->tokens);
        if (members.count > 0)
            searched = members;
        part = part->kind == TOKEN_LESS ? token_skip_angles(part, name.token) : part + 1;
    }
}

/* ---- The walk ---- */

static void add_contents(Collector *c, const Piece *piece) {
    add_template_parameters(c, piece);
    if (piece->body)
        add_parameters(c, piece->parameters, piece->tokens.end);
    if (piece->members.begin) {
        c->next_class = piece->members.begin - 1;
        add_bases(c, piece, (TokenRange){c->next_class, piece->members.end});
    }
}

static bool add_import(Collector *c, const Piece *piece, const Token *scope_end) {
    Import import = {.tokens = piece->tokens, .scope_end = scope_end};
    if (piece->kind != PIECE_USING_DIRECTIVE) {
        NameKind kind = piece->names.count > 0 ? piece->names.items[0].kind : NAME_UNDECLARED;
        if (kind != NAME_IMPORTED && kind != NAME_NAMESPACE)
            return false;
        import.name = piece->names.items[0].token;
    }
    VEC_PUSH(c->arena, &c->locals.imports, import);
    return true;
}

static void visit_statement(Collector *c, const Token *start, Bracket around) {
    Piece piece = split_next(c->arena, (TokenRange){start, around.end});
    if (!around.is_class && add_import(c, &piece, around.end))
        return;
    bool is_whole = piece.body || piece.tokens.end[-1].kind == TOKEN_SEMICOLON; // not an item of `{a * b, c}`
    if (!is_whole || !(around.is_class || piece.members.begin || is_declaration(c, &piece)))
        return;
    add_names(c, &piece, (TokenRange){around.open + 1, around.end}, around.is_class);
    add_contents(c, &piece);
}

static bool has_condition(TokenKind keyword) {
    return keyword == TOKEN_IF || keyword == TOKEN_FOR || keyword == TOKEN_WHILE || keyword == TOKEN_SWITCH ||
           keyword == TOKEN_CATCH;
}

/* The token after the statement that the `if`, `for` or the like at `token` starts. */
static const Token *after_statement(const Token *token, const Token *end) {
    size_t open_ifs = 0;
    while (token < end) {
        TokenKind kind = token->kind;
        bool is_block = kind == TOKEN_LBRACE && (token[-1].kind == TOKEN_RPAREN || token[-1].kind == TOKEN_ELSE);
        token = token_skip_group(token, end);
        if (kind == TOKEN_IF)
            open_ifs++;
        if (!is_block && kind != TOKEN_SEMICOLON)
            continue;
        if (open_ifs == 0 || token->kind != TOKEN_ELSE)
            break;
        open_ifs--;
    }
    return token;
}

/* With no initializer, `if (a & b)` is a test. */
static void add_declared(Collector *c, TokenRange tokens, TokenRange scope, bool needs_initializer) {
    if (tokens.begin >= tokens.end)
        return;
    Piece piece = split_next(c->arena, tokens);
    if (is_declaration(c, &piece) && (!needs_initializer || is_initialized(piece.names.items[0])))
        add_names(c, &piece, scope, false);
}

/* `for (int i = 0; ...)`, `for (auto x : v)`, `if (T *p = find())`, `if (int n = f(); n > 0)`. */
static void visit_condition(Collector *c, const Token *keyword, const Token *end) {
    const Token *open = keyword + (keyword[1].kind == TOKEN_CONSTEXPR ? 2 : 1);
    if (open->kind != TOKEN_LPAREN)
        return;
    TokenRange inside = within(open, end);
    TokenRange scope = {open, after_statement(keyword, end)};
    if (keyword->kind == TOKEN_FOR || keyword->kind == TOKEN_CATCH) {
        add_declared(c, inside, scope, false);
        return;
    }
    const Token *semicolon = token_find(inside, TOKEN_SEMICOLON);
    if (semicolon) {
        add_declared(c, (TokenRange){inside.begin, semicolon + 1}, scope, false);
        inside.begin = semicolon + 1;
    }
    add_declared(c, inside, scope, true);
}

const Token *locals_lambda_body(const Token *open, const Token *end) {
    TokenKind before = open[-1].kind;
    bool follows_operand = (token_is_word(before) && before != TOKEN_RETURN && before != TOKEN_ELSE) ||
                           before == TOKEN_RBRACKET || before == TOKEN_STRING || before == TOKEN_LBRACKET;
    if (follows_operand || open[1].kind == TOKEN_LBRACKET)
        return NULL;
    const Token *token = token_skip_brackets(open, end);
    bool has_result = false;
    for (; token < end && token->kind != TOKEN_LBRACE; token = token_skip_group(token, end)) {
        has_result |= token->kind == TOKEN_ARROW;
        bool is_specifier = token_is_word(token->kind) || token->kind == TOKEN_LPAREN;
        if (token->kind == TOKEN_SEMICOLON || token_is_closing_bracket(token->kind) || !(has_result || is_specifier))
            return NULL;
    }
    return token < end ? token : NULL;
}

static void visit_lambda(Collector *c, const Token *open, const Token *end) {
    const Token *body = locals_lambda_body(open, end);
    if (!body)
        return;
    TokenRange captures = within(open, body);
    TokenRange scope = {captures.end, token_skip_brackets(body, end)};
    for (const Token *token = captures.begin; token < captures.end; token = token_skip_group(token, captures.end)) {
        bool starts_item = token == captures.begin || token[-1].kind == TOKEN_COMMA || token[-1].kind == TOKEN_AMP;
        bool is_initialized = token[1].kind == TOKEN_ASSIGN || token_is_opening_bracket(token[1].kind);
        if (token->kind == TOKEN_NAME && starts_item && is_initialized)
            add(c, LOCAL_VARIABLE, token, scope);
    }
    const Token *parameters = token_find((TokenRange){captures.end, body}, TOKEN_LPAREN);
    if (parameters)
        add_parameters(c, parameters, scope.end);
}

/* The `:` of `public:`, `case 1:` or `again:`, which ends what started at `start`. */
static bool ends_label(const Token *start, const Token *token) {
    return token->kind == TOKEN_COLON && (start->kind == TOKEN_CASE || token == start + 1);
}

static void walk(Collector *c, TokenRange tokens) {
    const Token *start = tokens.begin; // of the current statement
    VEC_PUSH(c->arena, &c->brackets, (Bracket){.open = tokens.begin, .end = tokens.end});
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        Bracket around = c->brackets.items[c->brackets.count - 1];
        if (token == start && c->brackets.count > 1 && around.open->kind == TOKEN_LBRACE && token + 1 < around.end)
            visit_statement(c, start, around);
        if (has_condition(token->kind))
            visit_condition(c, token, around.end);
        if (token->kind == TOKEN_LBRACKET)
            visit_lambda(c, token, around.end);

        if (token_ends_statement(token->kind) || ends_label(start, token))
            start = token + 1;
        if (token_is_opening_bracket(token->kind)) {
            Bracket opened = {token, token_skip_brackets(token, around.end), token == c->next_class};
            VEC_PUSH(c->arena, &c->brackets, opened);
        }
        while (c->brackets.count > 1 && c->brackets.items[c->brackets.count - 1].end == token + 1)
            c->brackets.count--;
    }
}

Locals locals_collect(Arena *arena, PieceVec file, const Piece *piece) {
    Collector c = {.arena = arena, .file = file};
    if (piece->names.count > 0)
        add_owners(&c, piece);
    add_contents(&c, piece);
    walk(&c, piece->tokens);
    return c.locals;
}
