/* Parsing one piece, and what becomes of its problems. */
#include "parser/state.h"

#include "parser/build/build.h"
#include "parser/errors/unsupported.h"
#include "parser/feed.h"
#include "parser/pieces/splitter.h"

static bool defer(Parser *p, Span span, const char *message) {
    if (!p->deferred) {
        p->deferred = arena_alloc(&p->c->arena, sizeof *p->deferred);
        *p->deferred = (AstDecl){.kind = AST_DECL_UNSUPPORTED, .span = span, .message = message};
        p->deferred_at = p->at;
    }
    p->is_abandoned = true;
    return false;
}

bool parser_error(Parser *p, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(&p->c->arena, format, args);
    va_end(args);
    if (p->patience == DEFERS_ALL || p->is_abandoned)
        return defer(p, span,
                     arena_printf(&p->c->arena, "this declaration is not supported in device code: %s", message));
    diag_error(p->c, span, "%s", message);
    return true;
}

bool parser_unsupported(Parser *p, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(&p->c->arena, format, args);
    va_end(args);
    if (p->patience != REPORTS_ALL || p->is_abandoned)
        return defer(p, span, message);
    diag_unsupported(p->c, span, "%s", message);
    return true;
}

void parser_stop_at_limit(Parser *p, Span span, const char *what, size_t limit) {
    if (!p->unit->is_stopped)
        diag_limit(p->c, span, "%s; the limit is %zu", what, limit);
    p->unit->is_stopped = p->is_abandoned = true;
}

AstDecl *parser_list_names(Unit *unit, NameScope *scope, const Piece *piece, AstDeclKind kind) {
    Compilation *c = unit->c;
    AstDecl *decl = arena_alloc(&c->arena, sizeof *decl);
    decl->kind = kind;
    decl->span = (piece->names.count ? piece->names.items[0].token : piece->tokens.begin)->span;
    for (size_t i = 0; i < piece->names.count; i++)
        VEC_PUSH(&c->arena, &decl->names, split_identifier(c, piece->names.items[i].token, NULL));
    if (scope)
        names_declare_piece(unit, scope, piece);
    return decl;
}

AstDecl *parser_mark_on_demand(AstDecl *decl) {
    decl->is_on_demand = true;
    AstDecl *inner = decl->kind == AST_DECL_EXTERN_C ? decl->members.items[0] : decl->inner;
    return inner ? parser_mark_on_demand(inner) : decl;
}

/* Makes `refusal` the function's only statement, the class's only member, or the variable's initializer. */
static bool put_in_place_of_body(Parser *p, AstDecl *decl, AstExpr *refusal) {
    if (decl->body) {
        AstStmt *statement = build_statement(p, refusal->span, AST_STMT_EXPRESSION, refusal, NULL);
        VEC_PUSH(&p->c->arena, &decl->body->statements, statement);
        return true;
    }
    if (decl->declarators.count == 1 && decl->declarators.items[0].initializer) {
        decl->declarators.items[0].initializer = refusal;
        return true;
    }
    for (size_t i = 0; i < decl->specifiers.count; i++) {
        const AstSpecifier *specifier = &decl->specifiers.items[i];
        if (specifier->kind == AST_SPEC_RECORD) {
            VEC_PUSH(&p->c->arena, &specifier->record->members, build_static_assert(p, refusal->span, refusal, NULL));
            return true;
        }
    }
    return false;
}

/* A function whose body has a deferred problem keeps its signature, so that its other overloads stay usable. And a
 * specialisation keeps its head, or the primary template would take its place in silence. `p` has not started. */
static AstDecl *parse_head(Parser *p, const AstDecl *problem) {
    p->skips_body = true;
    feed_piece(p);
    if (p->is_abandoned)
        return NULL;
    AstExpr *refusal = build_expr(p, problem->span, AST_EXPR_UNSUPPORTED, NULL, NULL);
    refusal->message = problem->message;
    return put_in_place_of_body(p, parser_mark_on_demand(p->result), refusal) ? p->result : NULL;
}

AstDecl *parser_parse_signature(Parser *p) {
    const Piece *piece = p->piece;
    AstDecl unread = *parser_list_names(p->unit, NULL, piece, AST_DECL_UNSUPPORTED);
    unread.message =
        arena_printf(&p->c->arena, "using the body of the host function '%s' is not supported", unread.names.items[0]);
    p->patience = DEFERS_ALL;
    if (piece->body)
        parse_head(p, &unread);
    else
        feed_piece(p);
    if (p->is_abandoned || !p->result)
        return NULL;
    parser_mark_on_demand(p->result);
    p->result->names = unread.names;
    return p->result;
}

/* `template <...> struct Vec<T *>`, or a member of such a thing. */
static bool may_specialize(const Piece *piece) {
    if (!piece->is_template || piece->names.count == 0 || piece->parameters)
        return false;
    DeclaredName name = piece->names.items[0];
    return name.whole.end > name.whole.begin + 1;
}

static bool has_suffix(const Token *name, const char *suffix) {
    size_t length = strlen(name->text);
    return length > strlen(suffix) && strcmp(name->text + length - strlen(suffix), suffix) == 0;
}

/* Whether these tokens work something out, as `typeof(x)`, `Trait<T>::type` and `enable_if_t<B>` do. */
static bool is_computed(const Piece *piece, TokenRange tokens) {
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        TokenKind next = token[1].kind;
        bool is_operator = next == TOKEN_LPAREN && splitter_takes_parentheses(token->kind);
        bool ends_arguments = token->kind == TOKEN_GREATER || token->kind == TOKEN_SHR;
        bool is_member = ends_arguments && next == TOKEN_SCOPE && token + 2 != piece->names.items[0].token;
        bool is_trait = next == TOKEN_LESS && (has_suffix(token, "_t") || has_suffix(token, "_v"));
        bool is_intrinsic = next == TOKEN_LPAREN && strncmp(token->text, "__is_", strlen("__is_")) == 0;
        if (is_operator || is_member || is_trait || is_intrinsic)
            return true;
    }
    return tokens.begin->kind == TOKEN_NUMBER;
}

/* Whether the qualified name that `part` is a part of may be a typedef, as `std::streamsize` is. */
static bool may_be_typedef(const Piece *piece, const Token *part) {
    if (part->kind != TOKEN_NAME)
        return false;
    const Token *first = part;
    const Token *last = part;
    while (first - piece->tokens.begin >= 2 && first[-1].kind == TOKEN_SCOPE && first[-2].kind == TOKEN_NAME)
        first -= 2;
    while (last[1].kind == TOKEN_SCOPE && last[2].kind == TOKEN_NAME)
        last += 2;
    bool is_type = last[1].kind != TOKEN_LESS && last[1].kind != TOKEN_SCOPE; // not `Box<T>`, or the class in `C::*`
    return is_type && unsupported_may_be_typedef(last->text, strcmp(first->text, "std") == 0);
}

/* Whether `tokens`, within which the parse has stopped, may mean what device code has. If it stopped at a type that we
 * lack, such as `std::string`, device code cannot name that type either, and so the declaration can be left out. */
static bool may_be_of_device(const Parser *p, TokenRange tokens) {
    return is_computed(p->piece, tokens) || may_be_typedef(p->piece, p->deferred_at);
}

static bool head_may_be_of_device(const Parser *p) {
    const Piece *piece = p->piece;
    TokenRange head = {piece->tokens.begin, piece->body ? piece->body : piece->tokens.end};
    return piece->names.count > 0 && may_be_of_device(p, head);
}

/* Of a specialisation whose head could not be read. */
static bool may_match_device_code(Parser *p) {
    const Token *stop = p->deferred_at;
    DeclaredName name = p->piece->names.items[0];
    if (name.token[1].kind != TOKEN_LESS || stop < p->piece->specifiers)
        return false;
    TokenRange list = {name.token + 2, name.whole.end};
    ParameterPieceVec arguments = split_parameters(&p->c->arena, list);
    for (size_t i = 0; i < arguments.count; i++) {
        TokenRange argument = arguments.items[i].tokens;
        if (stop >= argument.begin && stop <= argument.end)
            return may_be_of_device(p, argument);
    }
    return true;
}

/* `Box(const char *) -> Box<Text>;` */
static bool is_deduction_guide(const Parser *p) {
    const Piece *piece = p->piece;
    if (p->record_name || !piece->lacks_type || !piece->parameters)
        return false;
    return token_skip_brackets(piece->parameters, piece->tokens.end)->kind == TOKEN_ARROW;
}

/* Of a deduction guide that could not be read. Its parameters alone decide whether it is chosen. */
static bool may_guide_device_code(const Parser *p) {
    const Token *arrow = token_skip_brackets(p->piece->parameters, p->piece->tokens.end);
    return p->deferred_at > arrow || head_may_be_of_device(p);
}

static bool has_computed_type(const Parser *p) {
    const Piece *piece = p->piece;
    bool is_alias = piece->is_typedef || piece->specifiers->kind == TOKEN_USING;
    bool is_device_function = (piece->is_device || piece->is_constexpr) && piece->parameters;
    return (is_alias || is_device_function) && !piece->members.begin && head_may_be_of_device(p);
}

/* `template <> int size<char>()`, or `template <> int Vec<char>::size`. */
static bool specializes_function_or_member(const Piece *piece) {
    const Token *first = piece->tokens.begin;
    bool is_explicit = first[0].kind == TOKEN_TEMPLATE && first[1].kind == TOKEN_LESS && first[2].kind == TOKEN_GREATER;
    if (!is_explicit || piece->names.count == 0)
        return false;
    return piece->parameters || piece->names.items[0].token[1].kind != TOKEN_LESS;
}

AstDecl *parser_parse_piece(Parser *p) {
    Parser fresh = *p;
    feed_piece(p);
    if (!p->is_abandoned)
        return p->result;
    assert(p->deferred || diag_error_count(p->c) > 0);

    // A constructor's name is its class's, which must stay a type. A specialisation's or a guide's is its template's.
    bool declares_names = !p->record_name && !may_specialize(p->piece) && !is_deduction_guide(p);
    AstDecl *names = parser_list_names(p->unit, declares_names ? fresh.scope : NULL, p->piece, AST_DECL_ERROR);
    if (!p->deferred)
        return names;
    p->deferred->names = names->names;
    bool is_in_body = p->brackets.count && p->brackets.items[0].role == BRACKET_BLOCK &&
                      p->piece->tokens.end[-1].kind == TOKEN_RBRACE;
    AstDecl *head = is_in_body || may_specialize(p->piece) ? parse_head(&fresh, p->deferred) : NULL;
    if (head)
        return head;

    // No use of a name would lead to this one, and its template would take its place in silence.
    if (specializes_function_or_member(p->piece) && head_may_be_of_device(p)) {
        diag_unsupported(p->c, p->deferred->span, "%s", p->deferred->message);
        return names;
    }
    if (is_deduction_guide(p))
        p->deferred->is_specialization = may_guide_device_code(p);
    else if (may_specialize(p->piece))
        p->deferred->is_specialization = may_match_device_code(p);
    p->deferred->is_computed = has_computed_type(p);
    return p->deferred;
}
