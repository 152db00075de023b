/* Rewrites the calls in host code: launches with chevrons, and calls of the runtime API and the libraries. */
#include "driver/minicuc/host/rewriter/rewrite.h"

enum { CHEVRON_ANGLES = 3 };

/* A run of `<` or of `>`. The scanner makes `<<` and `<` of `<<<`, and editors that format C++ put a space between. */
typedef struct Angles {
    TokenRange tokens;
    size_t count;
} Angles;

static Angles read_angles(const Token *token, TokenKind single, TokenKind twofold) {
    Angles run = {.tokens.begin = token};
    for (; token->kind == single || token->kind == twofold; token++)
        run.count += token->kind == single ? 1 : 2;
    run.tokens.end = token;
    return run;
}

/* ---- What is launched ---- */

/* From a `)`, `]` or `}` back to its partner, or NULL. */
static const Token *opening_bracket(const Token *close) {
    size_t depth = 0;
    for (const Token *token = close; token->kind != TOKEN_END; token--) {
        if (token_is_closing_bracket(token->kind))
            depth++;
        else if (token_is_opening_bracket(token->kind))
            depth--;
        if (depth == 0)
            return token;
    }
    return NULL;
}

/* From the `>` or `>>` that ends a template's arguments back to their `<`, or NULL. */
static const Token *opening_angle(const Token *close) {
    size_t depth = 0;
    for (const Token *token = close; token->kind != TOKEN_END; token--) {
        if (token->kind == TOKEN_SEMICOLON || token_is_opening_bracket(token->kind))
            return NULL;
        if (token_is_closing_bracket(token->kind))
            token = opening_bracket(token);
        if (!token)
            return NULL;
        if (token->kind == TOKEN_GREATER)
            depth++;
        else if (token->kind == TOKEN_SHR)
            depth += 2;
        else if (token->kind == TOKEN_LESS && token_is_word(token[-1].kind))
            depth--;
        if (depth == 0)
            return token;
    }
    return NULL;
}

static bool closes_angles(const Token *token) {
    return token->kind == TOKEN_GREATER || token->kind == TOKEN_SHR;
}

/* The start of the `<...>`, `[...]` or `(...)` that ends at `last`, or NULL. */
static const Token *start_of_suffix(const Token *last) {
    if (closes_angles(last))
        return opening_angle(last);
    if (last->kind == TOKEN_RPAREN || last->kind == TOKEN_RBRACKET)
        return opening_bracket(last);
    return NULL;
}

/* Reads backwards from the chevrons to the first token of `ns::k<T>`, `table[i]` or `(*pointer)`. */
static const Token *start_of_kernel(const Token *chevrons) {
    const Token *start = chevrons;
    for (;;) {
        const Token *suffix = start_of_suffix(start - 1);
        if (suffix) {
            start = suffix;
            if (start->kind == TOKEN_LPAREN && !rewrite_is_operand_word(start - 1))
                return start;
            continue;
        }
        if (!rewrite_is_operand_word(start - 1))
            return start;
        start--;
        if (start[-1].kind == TOKEN_TEMPLATE)
            start--;

        TokenKind joiner = start[-1].kind;
        if (joiner != TOKEN_SCOPE && joiner != TOKEN_DOT && joiner != TOKEN_ARROW)
            return start;
        start--;
        bool has_left_side = rewrite_is_operand_word(start - 1) || closes_angles(start - 1);
        if (joiner == TOKEN_SCOPE && !has_left_side)
            return start;
    }
}

/* ---- Launches ---- */

/* The run that ends in the launch's `>>>`. It is longer if it closes a template's arguments too, and empty if there is
 * none. */
static Angles closing_chevrons(const Token *token, const Token *end) {
    for (; token < end; token = token_skip_group(token, end)) {
        if (token->kind == TOKEN_SEMICOLON || token_is_closing_bracket(token->kind))
            break;
        if (read_angles(token, TOKEN_LESS, TOKEN_SHL).count >= CHEVRON_ANGLES)
            break;
        Angles run = read_angles(token, TOKEN_GREATER, TOKEN_SHR);
        if (run.count >= CHEVRON_ANGLES)
            return run;
    }
    return (Angles){0};
}

/* The `)` of the call whose `(` is at `open`, or the unit's TOKEN_END. */
static const Token *end_of_call(const HostUnit *unit, const Token *open) {
    return token_skip_brackets(open, unit->tokens.end + 1) - 1;
}

/* k<<<g, b>>>(x)  becomes  (__minicu_begin_launch("a.cu", 12, g, b), k(x), __minicu_end_launch()) */
static void rewrite_launch(Rewrite *r, Angles open) {
    HostUnit *unit = r->unit;
    const HostPlace *place = rewrite_place(r, open.tokens.begin);
    if (!r->is_cuda) {
        rewrite_error(r, place, false, "only a .cu file can launch a kernel; rename this one, or give '-x cu'");
        return;
    }
    TokenRange kernel = {start_of_kernel(open.tokens.begin), open.tokens.begin};
    Angles close = closing_chevrons(open.tokens.end, unit->tokens.end);
    const Token *arguments = close.tokens.end;
    if (kernel.begin == kernel.end || !arguments || arguments->kind != TOKEN_LPAREN) {
        rewrite_error(r, place, false, "a launch is written 'kernel<<<grid, block>>>(arguments)'");
        return;
    }
    if (!token_find((TokenRange){open.tokens.end, close.tokens.begin}, TOKEN_COMMA))
        rewrite_error(r, place, false, "a launch needs both a grid and a block, as in '<<<blocks, threads>>>'");

    const char *where = rewrite_spell_place(r, kernel.begin);
    edit_insert_before(unit, kernel.begin, arena_printf(unit->arena, "(__minicu_begin_launch(%s,", where));
    edit_remove(unit, (TokenRange){kernel.begin, open.tokens.end});
    edit_remove(unit, close.tokens);
    for (size_t i = CHEVRON_ANGLES; i < close.count; i++)
        edit_insert_after(unit, arguments - 1, ">");
    edit_insert_after(unit, arguments - 1, arena_printf(unit->arena, "), %s", edit_spell(unit, kernel)));
    edit_insert_after(unit, end_of_call(unit, arguments), ", __minicu_end_launch())");
}

/* ---- The runtime API, and the libraries ---- */

/* cudaFree(p)  becomes  (__minicu_at("a.cu", 12), cudaFree(p)), if `marker` is "__minicu_at". */
static void mark_call(Rewrite *r, TokenRange name, const char *marker) {
    HostUnit *unit = r->unit;
    const Token *start = name.begin;
    if (start[-1].kind == TOKEN_SCOPE)
        start--;
    const Token *before = start - 1;
    bool is_member = before->kind == TOKEN_DOT || before->kind == TOKEN_ARROW;
    if (is_member || rewrite_is_operand_word(before) || closes_angles(before))
        return; // a declaration, or something else of the same name
    edit_insert_before(unit, start, arena_printf(unit->arena, "(%s(%s),", marker, rewrite_spell_place(r, name.begin)));
    edit_insert_after(unit, end_of_call(unit, name.end), ")");
}

/* `name` is followed by a `(`. What a library itself calls is left alone, and so takes the line of the user's call. */
static void mark_if_known(Rewrite *r, const Token *name) {
    HostUnit *unit = r->unit;
    if (rewrite_place(r, name)->file->origin == ORIGIN_LIBRARY)
        return;
    TokenRange whole = {name, name + 1};
    if (map_get(&unit->api_functions, name->text)) {
        mark_call(r, whole, "__minicu_at");
        return;
    }
    while (whole.begin[-1].kind == TOKEN_SCOPE && whole.begin[-2].kind == TOKEN_NAME)
        whole.begin -= 2;
    if (r->library_functions.count > 0 && map_get(&r->library_functions, edit_spell(unit, whole)))
        mark_call(r, whole, "__minicu_library_call");
}

void rewrite_calls(Rewrite *r) {
    HostUnit *unit = r->unit;
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++) {
        if (unit_notes(unit, token)->is_removed)
            continue;
        Angles run = read_angles(token, TOKEN_LESS, TOKEN_SHL);
        if (run.count >= CHEVRON_ANGLES && token[-1].kind != TOKEN_OPERATOR)
            rewrite_launch(r, run);
        if (run.count > 0)
            token = run.tokens.end - 1;
        else if (token->kind == TOKEN_NAME && token[1].kind == TOKEN_LPAREN)
            mark_if_known(r, token);
    }
}
