/* Lifts an extended lambda out of its host function, which we never parse, and into a template that we do:
 *
 *     template <class H, class T, class...> struct __minicu_lambda_0_... {
 *         using __minicu_type = decltype([by = {(typename H::type *)0, H::is_constant, H::value}] (int i) {...});
 *     };
 *
 * The lambda's own tokens follow the brackets, so messages about it point at what the user wrote. Each capture has the
 * host's description of it (sema/prelude/lambda.cuh) where an initializer would stand. */
#include "parser/pieces/lambdas.h"

#include "lexer/scanner.h"
#include "support/compilation.h"

static void add_text(Compilation *c, TokenVec *tokens, const char *text, Span span) {
    TokenVec more = scanner_scan_text(c, &c->arena, text, span);
    VEC_APPEND(&c->arena, tokens, &more);
}

/* All that comes before the lambda's own tokens. */
static const char *opening_of(Arena *arena, const HostLambda *lambda) {
    Text parameters = {.arena = arena};
    Text captures = {.arena = arena};
    for (size_t i = 0; i < lambda->needs.count; i++) {
        Need need = lambda->needs.items[i];
        if (need.kind == NEED_TYPE) {
            text_printf(&parameters, "class %s, ", need.name);
            continue;
        }
        const char *host = arena_printf(arena, "__minicu_%zu", i);
        bool is_this = need.kind == NEED_THIS || need.kind == NEED_OBJECT;
        text_printf(&parameters, "class %s, ", host);
        if (captures.length > 0)
            text_add(&captures, ", ");
        text_printf(&captures, "%s = {(typename %s::type *)0, %s::is_constant, %s::value}",
                    is_this ? LIFTED_THIS : need.name, host, host, host);
    }
    return arena_printf(arena, "template <%sclass...> struct %s { using __minicu_type = decltype([%s]",
                        text_string(&parameters), lambda->name, text_string(&captures));
}

static void add_tokens(Compilation *c, TokenVec *tokens, TokenRange more) {
    for (const Token *token = more.begin; token < more.end; token++)
        VEC_PUSH(&c->arena, tokens, *token);
}

/* The body of `void a::b::f() {...}` sees what is in a::b, wherever it is written. Returns that, or "". */
static const char *namespaces_of(Compilation *c, PieceVec file, const Piece *function) {
    Text path = {.arena = &c->arena};
    if (!function->body || function->names.count == 0)
        return "";
    const Token *part = function->names.items[0].whole.begin;
    for (; part[1].kind == TOKEN_SCOPE && lambdas_is_namespace(file, part); part += 2)
        text_printf(&path, "%s%s", path.length > 0 ? "::" : "", part->text);
    return text_string(&path);
}

static PieceVec lift(Compilation *c, const HostLambda *lambda, const char *namespaces) {
    Span span = lambda->tokens.begin->span;
    TokenVec tokens = {0};
    if (*namespaces)
        add_text(c, &tokens, arena_printf(&c->arena, "namespace %s {", namespaces), span);
    add_text(c, &tokens, opening_of(&c->arena, lambda), span);
    add_tokens(c, &tokens, (TokenRange){lambda->after_captures, lambda->body + 1});
    for (size_t i = 0; i < lambda->imports.count; i++)
        add_tokens(c, &tokens, lambda->imports.items[i]);
    add_tokens(c, &tokens, (TokenRange){lambda->body + 1, lambda->tokens.end});
    add_text(c, &tokens, "); };", span);
    if (*namespaces)
        add_text(c, &tokens, arena_printf(&c->arena, "} using %s::%s;", namespaces, lambda->name), span);
    VEC_PUSH(&c->arena, &tokens, (Token){.kind = TOKEN_END, .text = "", .span = span});
    return split_all(&c->arena, (TokenRange){tokens.items, tokens.items + tokens.count - 1});
}

/* The host's requests are explicit instantiations of kernels. Returns each name of a lambda in them, with its token. */
static Map find_requests(Compilation *c, PieceVec file) {
    Map requests = {0};
    for (size_t i = 0; i < file.count; i++) {
        const Piece *piece = &file.items[i];
        if (!piece->is_template || piece->template_parameters.begin)
            continue;
        for (const Token *token = piece->tokens.begin; token < piece->tokens.end; token++)
            if (strncmp(token->text, LIFTED_LAMBDA_PREFIX, strlen(LIFTED_LAMBDA_PREFIX)) == 0)
                map_put(&c->arena, &requests, token->text, (Token *)token);
    }
    return requests;
}

static bool report_unanswered(Compilation *c, const Map *requests) {
    for (size_t i = 0; i < requests->capacity; i++) {
        const Token *request = requests->entries[i].value;
        if (request) {
            diag_error(c, request->span,
                       "this kernel is given a lambda that differs between host and device code; neither which "
                       "'__device__' lambdas there are, nor what they capture, may depend on __CUDA_ARCH__");
            return true;
        }
    }
    return false;
}

bool lambdas_lift(Compilation *c, PieceVec *file) {
    Map requests = find_requests(c, *file);
    if (requests.count == 0)
        return true;
    PieceVec pieces = {0};
    size_t count = 0;
    for (size_t i = 0; i < file->count; i++) {
        VEC_PUSH(&c->arena, &pieces, file->items[i]);
        HostLambdaVec lambdas = lambdas_find(&c->arena, *file, &file->items[i], &count);
        for (size_t k = 0; k < lambdas.count; k++) {
            const HostLambda *lambda = &lambdas.items[k];
            if (!map_get(&requests, lambda->name))
                continue; // no kernel is given it
            map_put(&c->arena, &requests, lambda->name, NULL);
            PieceVec lifted = lift(c, lambda, namespaces_of(c, *file, &file->items[i]));
            VEC_APPEND(&c->arena, &pieces, &lifted);
        }
    }
    *file = pieces;
    return !report_unanswered(c, &requests);
}
