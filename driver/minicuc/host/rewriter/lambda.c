/* The host's side of a `__device__` lambda (see parser/pieces/lambdas.h). It stays a lambda, so that the host compiler
 * checks it and builds its closure. But its captures are all written out, which fixes their order, and it is wrapped in
 * a class whose name says what the device half must know:
 *
 *     [=] __device__ (int i) { x[i] *= by; }
 *     __minicu_lift<__minicu_lambda_0_...<__minicu_capture<float *>, __minicu_capture<float>>>([x, by] (int i) {...})
 */
#include "driver/minicuc/host/rewriter/rewrite.h"

#include "parser/pieces/lambdas.h"

static const char *value_of(Arena *arena, Need need) {
    return need.is_promoted ? arena_printf(arena, "+%s", need.name) : need.name;
}

/* How the closure captures it. */
static const char *capture_of(const HostUnit *unit, Need need) {
    switch (need.kind) {
    case NEED_TYPE: return NULL;
    case NEED_VARIABLE:
    case NEED_THIS: return need.name;
    case NEED_OBJECT: return "*this";
    case NEED_INITIALIZED: return arena_printf(unit->arena, "%s = %s", need.name, edit_spell(unit, need.initializer));
    case NEED_CONSTANT: // under another name, so that the host's body still has its constant
        return arena_printf(unit->arena, "__minicu_%s = __minicu_copy_constant(%s)", need.name,
                            value_of(unit->arena, need));
    }
    UNREACHABLE();
}

/* Only the host compiler knows whether `const int n = size();` is a constant, so we ask it. */
static const char *describe_capture(const HostUnit *unit, const char *value, bool may_be_constant) {
    Arena *arena = unit->arena;
    const char *type = arena_printf(arena, "typename __minicu_object<decltype(%s)>::type", value);
    if (!may_be_constant)
        return arena_printf(arena, "__minicu_capture<%s, false, 0>", type);
    const char *number = arena_printf(arena, "__minicu_number(%s, 0)", value);
    const char *test = arena_printf(arena, "__builtin_constant_p(%s)", number);
    const char *choice = arena_printf(arena, "(%s ? %s : 0)", test, number);
    if (map_get(&unit->macros, "__clang__")) // version 14 refuses the `?:` in a template, if it is no constant
        choice = arena_printf(arena, "__builtin_choose_expr(%s, %s, 0)", test, number);
    return arena_printf(arena, "__minicu_capture<%s, %s, %s>", type, test, choice);
}

/* The template argument that describes it. */
static const char *description_of(const HostUnit *unit, Need need) {
    Arena *arena = unit->arena;
    switch (need.kind) {
    case NEED_TYPE: return need.name;
    case NEED_VARIABLE:
    case NEED_CONSTANT:
    case NEED_THIS: return describe_capture(unit, value_of(arena, need), need.is_const);
    case NEED_OBJECT: return describe_capture(unit, "*this", false);
    case NEED_INITIALIZED: {
        const char *value = arena_printf(arena, "__minicu_decay(%s)", edit_spell(unit, need.initializer));
        return describe_capture(unit, value, false);
    }
    }
    UNREACHABLE();
}

static void add_item(Text *list, const char *item) {
    if (item)
        text_printf(list, "%s%s", list->length ? ", " : "", item);
}

static const char *prefix_of(Need need) {
    if (need.kind == NEED_CONSTANT)
        return "__minicu_";
    return need.kind == NEED_THIS || need.kind == NEED_OBJECT ? "*" : "";
}

/* It names each capture, or Clang would warn that it is not used. It names each global too: if we have missed a local
 * that hides one, the host compiler will say that it is not captured, and the device never reads the wrong variable. */
static const char *empty_body(Arena *arena, const HostLambda *lambda) {
    Text body = {.arena = arena};
    for (size_t i = 0; i < lambda->needs.count; i++) {
        Need need = lambda->needs.items[i];
        if (need.kind != NEED_TYPE)
            text_printf(&body, "(void)&%s%s; ", prefix_of(need), need.name);
    }
    for (size_t i = 0; i < lambda->globals.count; i++)
        text_printf(&body, "(void)%s; ", lambda->globals.items[i]);
    text_add(&body, "__minicu_device_only();");
    return text_string(&body);
}

static void rewrite_lambda(Rewrite *r, const Piece *around, const HostLambda *lambda) {
    HostUnit *unit = r->unit;
    Arena *arena = unit->arena;
    Text captures = {.arena = arena};
    Text descriptions = {.arena = arena};
    for (size_t i = 0; i < lambda->needs.count; i++) {
        add_item(&captures, capture_of(unit, lambda->needs.items[i]));
        add_item(&descriptions, description_of(unit, lambda->needs.items[i]));
    }
    const Token *open = lambda->tokens.begin;
    const Token *close = lambda->tokens.end - 1;
    edit_insert_before(unit, around->tokens.begin,
                       arena_printf(arena, "extern \"C++\" { template <class...> struct %s; }", lambda->name));
    edit_insert_before(unit, open,
                       arena_printf(arena, "__minicu_lift<%s<%s>>(", lambda->name, text_string(&descriptions)));
    edit_remove(unit, (TokenRange){open + 1, lambda->after_captures - 1});
    edit_insert_after(unit, open, text_string(&captures));
    edit_insert_after(unit, close, ")");
    if (!lambda->is_for_host_too) {
        edit_remove(unit, (TokenRange){lambda->body + 1, close});
        edit_insert_after(unit, lambda->body, empty_body(arena, lambda));
    }
}

void rewrite_lambdas(Rewrite *r, PieceVec file, const Piece *piece) {
    HostLambdaVec lambdas = lambdas_find(r->unit->arena, file, piece, &r->lambda_count);
    for (size_t i = 0; i < lambdas.count; i++) {
        const HostLambda *lambda = &lambdas.items[i];
        if (unit_notes(r->unit, lambda->tokens.begin)->is_removed)
            continue; // with the body of a __device__ method
        for (const Token *token = lambda->tokens.begin; token < lambda->tokens.end; token++)
            unit_notes(r->unit, token)->is_for_device = true;
        if (lambda->mistake)
            rewrite_error(r, rewrite_place(r, lambda->mistake), lambda->is_unsupported, "%s", lambda->message);
        else
            rewrite_lambda(r, piece, lambda);
    }
}
