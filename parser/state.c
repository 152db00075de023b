/* Parsing one piece, and what becomes of its problems. */
#include "parser/state.h"

#include "parser/build.h"
#include "parser/feed.h"

static bool defer(Parser *p, Span span, const char *message) {
    if (!p->deferred) {
        p->deferred = arena_alloc(&p->c->arena, sizeof *p->deferred);
        *p->deferred = (AstDecl){.kind = AST_DECL_UNSUPPORTED, .span = span, .message = message};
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

/* It is refused before it is parsed, since what is within it may be any C++. */
static void refuse_type_template(Parser *p) {
    const Piece *piece = p->piece;
    if (!piece->names.count || piece->names.items[0].kind != NAME_TYPE_TEMPLATE)
        return;
    const Token *name = piece->names.items[0].token;
    parser_unsupported(p, name->span, "the %s template '%s' is not supported", piece->is_typedef ? "alias" : "class",
                       name->text);
    p->is_abandoned = true;
}

AstDecl *parser_mark_on_demand(AstDecl *decl) {
    decl->is_on_demand = true;
    AstDecl *inner = decl->kind == AST_DECL_EXTERN_C ? decl->members.items[0] : decl->inner;
    return inner ? parser_mark_on_demand(inner) : decl;
}

/* A function whose body has a deferred problem keeps its signature, so that its other overloads stay usable. The
 * problem becomes its only statement. `p` is a parser that has not started. */
static AstDecl *parse_signature(Parser *p, const AstDecl *problem) {
    p->skips_body = true;
    feed_piece(p);
    if (p->is_abandoned)
        return NULL;
    AstExpr *refusal = build_expr(p, problem->span, AST_EXPR_UNSUPPORTED, NULL, NULL);
    refusal->message = problem->message;
    AstStmt *body = parser_mark_on_demand(p->result)->body;
    VEC_PUSH(&p->c->arena, &body->statements, build_statement(p, problem->span, AST_STMT_EXPRESSION, refusal, NULL));
    return p->result;
}

AstDecl *parser_parse_piece(Parser *p) {
    Parser fresh = *p;
    refuse_type_template(p);
    if (!p->is_abandoned)
        feed_piece(p);
    if (!p->is_abandoned)
        return p->result;
    assert(p->deferred || diag_error_count(p->c) > 0);

    // A constructor's name is its class's, which must stay a type.
    AstDecl *names = parser_list_names(p->unit, p->record_name ? NULL : fresh.scope, p->piece, AST_DECL_ERROR);
    if (!p->deferred)
        return names;
    p->deferred->names = names->names;
    bool is_in_body = p->brackets.count && p->brackets.items[0].role == BRACKET_BLOCK &&
                      p->piece->tokens.end[-1].kind == TOKEN_RBRACE;
    AstDecl *function = is_in_body ? parse_signature(&fresh, p->deferred) : NULL;
    return function ? function : p->deferred;
}
