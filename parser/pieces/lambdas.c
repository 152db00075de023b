/* Finds the extended lambdas in a piece, and what each needs from the code around it. */
#include "parser/pieces/lambdas.h"

#include "parser/pieces/locals.h"
#include "parser/pieces/select.h"

#include <string.h>

typedef struct Analysis {
    Arena *arena;
    const Locals *locals;
    HostLambda lambda;
    Map outer_names;      // that no local has, so far
    TokenKind by_default; // TOKEN_ASSIGN for `[=]`, TOKEN_AMP for `[&]`, else TOKEN_END
} Analysis;

/* The message is the token in quotes, between `before` and `after`. The first mistake stands. */
static void refuse(Analysis *a, const Token *token, bool is_unsupported, const char *before, const char *after) {
    if (a->lambda.mistake)
        return;
    a->lambda.mistake = token;
    a->lambda.message = arena_printf(a->arena, "%s'%s'%s", before, token->text, after);
    a->lambda.is_unsupported = is_unsupported;
}

static void refuse_reference(Analysis *a, const Token *name) {
    refuse(a, name, false, "a '__device__' lambda in host code cannot capture ",
           " by reference, since the device cannot reach the host's stack; capture it by value");
}

static bool is_needed(const Analysis *a, const char *name) {
    for (size_t i = 0; i < a->lambda.needs.count; i++)
        if (strcmp(a->lambda.needs.items[i].name, name) == 0)
            return true;
    return false;
}

static void need(Analysis *a, Need wanted) {
    if (!is_needed(a, wanted.name))
        VEC_PUSH(a->arena, &a->lambda.needs, wanted);
}

/* ---- The captures that are written ---- */

static void read_capture(Analysis *a, TokenRange capture) {
    const Token *first = capture.begin;
    const Token *second = first + 1;
    bool is_alone = second == capture.end;
    if (is_alone && (first->kind == TOKEN_ASSIGN || first->kind == TOKEN_AMP)) {
        a->by_default = first->kind;
    } else if (first->kind == TOKEN_AMP) {
        refuse_reference(a, second);
    } else if (first->kind == TOKEN_THIS) {
        need(a, (Need){.kind = NEED_THIS, .name = first->text});
    } else if (first->kind == TOKEN_STAR && second->kind == TOKEN_THIS) {
        need(a, (Need){.kind = NEED_OBJECT, .name = second->text});
    } else if (first->kind == TOKEN_NAME && is_alone) {
        const Local *local = locals_find(a->locals, first);
        need(a, (Need){.kind = NEED_VARIABLE, .name = first->text, .is_const = local && local->is_const});
    } else if (first->kind == TOKEN_NAME && second->kind != TOKEN_ELLIPSIS) {
        TokenRange value = {second + 1, capture.end};
        if (second->kind != TOKEN_ASSIGN) // `p(v.data())` or `p{v.data()}`
            value.end--;
        need(a, (Need){.kind = NEED_INITIALIZED, .name = first->text, .initializer = value});
    } else {
        refuse(a, first, false, "a '__device__' lambda in host code cannot capture ", " in this way");
    }
}

static void read_captures(Analysis *a) {
    TokenRange list = {a->lambda.tokens.begin + 1, a->lambda.after_captures - 1};
    ParameterPieceVec captures = split_parameters(a->arena, list); // they are cut at commas as parameters are
    for (size_t i = 0; i < captures.count; i++)
        read_capture(a, captures.items[i].tokens);
}

/* ---- What the rest of the lambda names ---- */

static void use_this(Analysis *a, const Token *use) {
    if (a->by_default == TOKEN_END && !is_needed(a, "this"))
        refuse(a, use, false, "", " needs 'this', which the lambda does not capture; write '[*this]'");
    need(a, (Need){.kind = NEED_THIS, .name = "this"});
}

/* C++17 [basic.def.odr]p3: the value of a constant may be used with no capture, and so may any variable's type. */
static void use_variable(Analysis *a, const Token *use, const Local *local) {
    const Token *before = use[-1].kind == TOKEN_LPAREN ? use - 2 : use - 1;
    bool needs_capture = !local->is_const && before->kind != TOKEN_SIZEOF && before->kind != TOKEN_DECLTYPE;
    if (needs_capture && a->by_default == TOKEN_AMP)
        refuse_reference(a, use);
    else if (needs_capture && a->by_default == TOKEN_END)
        refuse(a, use, false, "", " is not captured; name it in the lambda's brackets, or write '[=]'");
    need(a, (Need){.kind = NEED_VARIABLE, .name = use->text, .is_const = local->is_const});
}

static void use_local(Analysis *a, const Token *use, const Local *local) {
    static const char here[] = " in a '__device__' lambda of host code is not supported";
    switch (local->kind) {
    case LOCAL_VARIABLE: use_variable(a, use, local); break;
    case LOCAL_CONSTANT:
        need(a,
             (Need){
                 .kind = NEED_CONSTANT, .name = use->text, .is_const = true, .is_promoted = local->is_of_hidden_enum});
        break;
    case LOCAL_TYPE: need(a, (Need){.kind = NEED_TYPE, .name = use->text}); break;
    case LOCAL_MEMBER: use_this(a, use); break;
    case LOCAL_STATIC_MEMBER:
        if (!is_needed(a, "this"))
            refuse(a, use, true, "using the static member ",
                   " without its class's name, in a lambda, is not supported");
        break;
    case LOCAL_STATIC: refuse(a, use, false, "the static variable ", " is the host's; copy it to a local one"); break;
    case LOCAL_PACK: refuse(a, use, true, "using the parameter pack ", here); break;
    case LOCAL_TEMPLATE: refuse(a, use, true, "using the template ", here); break;
    }
}

/* Whether the file has declared such a variable before the lambda, and outside all namespaces. */
static bool is_global_variable(const Analysis *a, PieceVec file, const Token *name) {
    size_t depth = 0;
    for (size_t i = 0; i < file.count && file.items[i].tokens.end <= a->lambda.tokens.begin; i++) {
        const Piece *piece = &file.items[i];
        if (piece->kind == PIECE_OPEN_NAMESPACE || piece->kind == PIECE_OPEN_LINKAGE)
            depth++;
        else if (piece->kind == PIECE_CLOSE && depth > 0)
            depth--;
        if (depth > 0 || piece->parameters || piece->is_template || !(piece->is_device || piece->is_constexpr))
            continue;
        for (size_t k = 0; k < piece->names.count; k++) {
            DeclaredName declared = piece->names.items[k];
            bool is_variable = declared.kind == NAME_VALUE && declared.whole.begin && !declared.is_qualified;
            if (is_variable && strcmp(declared.token->text, name->text) == 0)
                return true;
        }
    }
    return false;
}

static void note_global(Analysis *a, PieceVec file, const Token *name) {
    if (map_get(&a->outer_names, name->text))
        return;
    map_put(a->arena, &a->outer_names, name->text, a);
    if (is_global_variable(a, file, name))
        VEC_PUSH(a->arena, &a->lambda.globals, name->text);
}

static void read_uses(Analysis *a, PieceVec file) {
    TokenRange rest = {a->lambda.after_captures, a->lambda.tokens.end};
    for (const Token *token = rest.begin; token < rest.end; token++) {
        if (token->kind == TOKEN_THIS)
            use_this(a, token);
        if (!select_is_mention(token, rest) || token[-1].kind == TOKEN_SCOPE || is_needed(a, token->text))
            continue;
        const Local *local = locals_find(a->locals, token);
        bool is_own = local && local->name >= a->lambda.tokens.begin && local->name < rest.end;
        if (token[-1].kind == TOKEN_ARROW && (!local || local->kind != LOCAL_TYPE))
            continue; // `(p + 1)->x`, and no `() -> T`
        if (!local)
            note_global(a, file, token);
        else if (!is_own)
            use_local(a, token, local);
    }
}

/* Instances of a template share one lifted lambda if its needs have the same types, and would share its variable. */
static void refuse_static_variables(Analysis *a) {
    for (const Token *token = a->lambda.body; token < a->lambda.tokens.end; token++) {
        TokenKind next = token[1].kind;
        bool is_shared = next == TOKEN_SHARED || token[-1].kind == TOKEN_SHARED;
        if (token->kind == TOKEN_STATIC && next != TOKEN_CONST && next != TOKEN_CONSTEXPR && !is_shared)
            refuse(a, token, true, "", " in a '__device__' lambda of a host template is not supported");
    }
}

/* Whether a template may be around the lambda. */
static bool follows_template(const Piece *piece, const Token *lambda) {
    for (const Token *token = piece->tokens.begin; token < lambda; token++)
        if (token->kind == TOKEN_TEMPLATE)
            return true;
    return false;
}

bool lambdas_is_namespace(PieceVec file, const Token *name) {
    for (size_t i = 0; i < file.count; i++)
        for (size_t k = 0; file.items[i].kind == PIECE_OPEN_NAMESPACE && k < file.items[i].names.count; k++)
            if (strcmp(file.items[i].names.items[k].token->text, name->text) == 0)
                return true;
    return false;
}

/* The rest, such as `using std::vector;` or `using namespace std::chrono;`, would mean nothing to device code. */
static bool bears_on(const HostLambda *lambda, PieceVec file, Import import) {
    if (!import.name) {
        const Token *last = import.tokens.end - 2;
        return strcmp(last->text, "std") == 0 || lambdas_is_namespace(file, last);
    }
    for (const Token *token = lambda->body; token < lambda->tokens.end; token++)
        if (strcmp(token->text, import.name->text) == 0 && select_is_mention(token, lambda->tokens))
            return true;
    return false;
}

static void read_imports(Analysis *a, PieceVec file) {
    const Token *start = a->lambda.tokens.begin;
    for (size_t i = 0; i < a->locals->imports.count; i++) {
        Import import = a->locals->imports.items[i];
        if (import.tokens.end <= start && start < import.scope_end && bears_on(&a->lambda, file, import))
            VEC_PUSH(a->arena, &a->lambda.imports, import.tokens);
    }
}

/* ---- Finding them ---- */

/* The halves may differ by `#ifdef __CUDA_ARCH__`. Then so do their names, and no closure is read with the wrong
 * layout.
 */
static const char *name_of(const Analysis *a, size_t number) {
    uint32_t hash = 0;
    for (size_t i = 0; i < a->lambda.needs.count; i++) {
        hash = hash * 31 + a->lambda.needs.items[i].kind;
        for (const char *c = a->lambda.needs.items[i].name; *c; c++)
            hash = hash * 131 + (unsigned char)*c;
    }
    return arena_printf(a->arena, LIFTED_LAMBDA_PREFIX "%zu_%x", number, hash);
}

/* Fills in the outline of the extended lambda whose `[` is at `open`. False if there is none. */
static bool read_outline(const Token *open, const Token *end, HostLambda *lambda) {
    const Token *after_captures = token_skip_brackets(open, end);
    TokenRange qualifiers = {after_captures, after_captures};
    while (qualifiers.end < end && token_is_cuda_keyword(qualifiers.end->kind))
        qualifiers.end++;
    const Token *body = token_find(qualifiers, TOKEN_DEVICE) ? locals_lambda_body(open, end) : NULL;
    if (!body)
        return false;
    *lambda = (HostLambda){
        .tokens = {open, token_skip_brackets(body, end)},
        .after_captures = after_captures,
        .body = body,
        .is_for_host_too = token_find(qualifiers, TOKEN_HOST),
    };
    return lambda->tokens.end[-1].kind == TOKEN_RBRACE;
}

static bool may_hold_lambda(const Piece *piece) {
    if (piece->is_global || (piece->is_device && !piece->is_host))
        return false;
    for (const Token *token = piece->tokens.begin; token + 1 < piece->tokens.end; token++)
        if (token->kind == TOKEN_RBRACKET && token_is_cuda_keyword(token[1].kind))
            return true;
    return false;
}

HostLambdaVec lambdas_find(Arena *arena, PieceVec file, const Piece *piece, size_t *count) {
    HostLambdaVec found = {0};
    if (!may_hold_lambda(piece))
        return found;
    Locals locals = locals_collect(arena, file, piece);
    for (const Token *token = piece->tokens.begin + 1; token < piece->tokens.end; token++) {
        Analysis a = {.arena = arena, .locals = &locals, .by_default = TOKEN_END};
        if (token->kind != TOKEN_LBRACKET || !read_outline(token, piece->tokens.end, &a.lambda))
            continue;
        read_captures(&a);
        read_uses(&a, file);
        read_imports(&a, file);
        if (follows_template(piece, token))
            refuse_static_variables(&a);
        a.lambda.name = name_of(&a, (*count)++);
        VEC_PUSH(arena, &found, a.lambda);
        token = a.lambda.tokens.end - 1; // a lambda within it is device code like any other
    }
    return found;
}
