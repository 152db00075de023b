/* Rewrites the calls in host code: launches with chevrons, and calls of the runtime API. */
#include "driver/minicuc/host/rewrite.h"

#include <string.h>

/* A name that is no keyword before an expression: after it, `f(` declares f, and `::` or `(` continue it. */
static bool is_plain_name(const HostUnit *unit, size_t i) {
    return tokens_is_name(unit, i) &&
           !tokens_is_one_of(unit, i, "return else do throw case if while for switch constexpr not and or co_return");
}

static bool is_triple(const HostUnit *unit, size_t i, const char *angle) {
    return tokens_is(unit, i, angle) && tokens_is(unit, i + 1, angle) && tokens_is(unit, i + 2, angle);
}

static const char *place_of(const HostUnit *unit, size_t i) {
    const HostToken *token = tokens_at(unit, i);
    return arena_printf(unit->arena, "%s, %u", token->file->quoted, token->line);
}

/* ---- Launches ---- */

/* From the `>` of a template's arguments back to its `<`, or 0. */
static size_t opening_angle(const HostUnit *unit, size_t i) {
    for (size_t depth = 0; !tokens_is_end(unit, i) && !tokens_is_one_of(unit, i, "; { ( ["); i--) {
        if (tokens_is(unit, i, ">"))
            depth++;
        else if (tokens_is(unit, i, "<") && tokens_is_name(unit, i - 1) && !tokens_is(unit, i + 1, "<") && --depth == 0)
            return i;
        i = tokens_at(unit, i)->partner;
    }
    return 0;
}

/* The first token of what stands before the chevrons at `end`: `ns::k<T>`, `table[i]`, `(*pointer)`. Or `end`. */
static size_t start_of_kernel(const HostUnit *unit, size_t end) {
    for (;;) {
        size_t last = end - 1, opening = tokens_at(unit, last)->partner;
        if (tokens_is(unit, last, ">"))
            opening = opening_angle(unit, last);
        if (opening != 0 && opening < last && !tokens_is(unit, last, "}")) {
            end = opening;
            if (tokens_is(unit, opening, "(") && !is_plain_name(unit, opening - 1))
                return end;
        } else if (is_plain_name(unit, last)) {
            end = last - tokens_is(unit, last - 1, "template");
            if (!tokens_is_one_of(unit, end - 1, ":: . ->"))
                return end;
            end--;
            if (tokens_is(unit, end, "::") && !is_plain_name(unit, end - 1) && !tokens_is(unit, end - 1, ">"))
                return end;
        } else {
            return end;
        }
    }
}

/* The first `>` of the `>>>` that closes the chevrons, or 0. */
static size_t closing_chevrons(const HostUnit *unit, size_t i) {
    for (; !tokens_is_end(unit, i) && !tokens_is_one_of(unit, i, "; } ) ]"); i = tokens_skip(unit, i)) {
        if (is_triple(unit, i, ">") && !tokens_is(unit, i + 3, ">"))
            return i;
        if (is_triple(unit, i, "<"))
            break;
    }
    return 0;
}

static void rewrite_launch(Rewrite *r, size_t open) {
    HostUnit *unit = r->unit;
    size_t start = start_of_kernel(unit, open), close = closing_chevrons(unit, open + 3);
    if (!r->is_cuda) {
        rewrite_error(r, open, false, "only a .cu file can launch a kernel; rename this one, or give '-x cu'");
        return;
    }
    if (start == open || !close || !tokens_is(unit, close + 3, "(")) {
        rewrite_error(r, open, false, "a launch is written 'kernel<<<grid, block>>>(arguments)'");
        return;
    }
    if (!declarator_find(unit, (HostRange){open + 3, close}, ","))
        rewrite_error(r, open, false, "a launch needs both a grid and a block, as in '<<<blocks, threads>>>'");
    tokens_insert_before(unit, start, arena_printf(unit->arena, "(__minicu_begin_launch(%s,", place_of(unit, start)));
    tokens_remove(unit, start, open + 3);
    tokens_remove(unit, close, close + 3);
    tokens_insert_after(unit, close + 2, arena_printf(unit->arena, "), %s", tokens_spell(unit, start, open)));
    tokens_insert_after(unit, tokens_at(unit, close + 3)->partner, ", __minicu_end_launch())");
}

/* ---- A kernel that is called with no chevrons ---- */

/* The names of kernels that the program also gives to something else, such as a function for the CPU. */
static Map find_shared_names(const Rewrite *r) {
    const HostUnit *unit = r->unit;
    Map shared = {0};
    for (size_t i = 1; !tokens_is_end(unit, i); i++) {
        const HostToken *token = tokens_at(unit, i);
        bool is_declared = is_plain_name(unit, i - 1) || tokens_is_one_of(unit, i - 1, "* & > ::");
        if (is_declared && !token->is_removed && !token->names_kernel &&
            map_get_bytes(&r->kernel_names, token->text, token->length))
            map_put_bytes(unit->arena, &shared, token->text, token->length, r->unit);
    }
    return shared;
}

/* Whether a system header may declare `name` too, as it does `copy` and `fill`. Those leave no tokens. */
static bool occurs_outside_user_code(const HostUnit *unit, const char *name) {
    const HostToken *token = unit->tokens.items;
    size_t length = strlen(name);
    for (const char *at = strstr(unit->text, name); at; at = strstr(at + 1, name)) {
        while (token->text + token->length <= at)
            token++;
        if (at < token->text && at > unit->text && strchr(" *&\n", at[-1]) && at[length] && strchr(" (", at[length]))
            return true;
    }
    return false;
}

/* Only a sure case is reported. The runtime catches the others. */
static void refuse_plain_calls(Rewrite *r) {
    const HostUnit *unit = r->unit;
    Map shared = find_shared_names(r);
    for (size_t i = 1; !tokens_is_end(unit, i) && r->errors.count == 0; i++) {
        const HostToken *token = tokens_at(unit, i);
        if (!token->is_removed && tokens_is(unit, i + 1, "(") && tokens_is_one_of(unit, i - 1, "; { } ) else") &&
            map_get_bytes(&r->kernel_names, token->text, token->length) &&
            !map_get_bytes(&shared, token->text, token->length)) {
            const char *name = tokens_spell(unit, i, i + 1);
            if (occurs_outside_user_code(unit, name))
                map_put(unit->arena, &shared, name, r->unit);
            else
                rewrite_error(r, i, false, "'%s' is a kernel, and must be launched: '%s<<<grid, block>>>(...)'", name,
                              name);
        }
    }
}

/* ---- A thread's index, which the host would miss only when it links ---- */

static void refuse_on_host(Rewrite *r, const char *variable) {
    const HostUnit *unit = r->unit;
    size_t use = 0;
    for (size_t i = 1; !tokens_is_end(unit, i); i++) {
        if (!tokens_is(unit, i, variable) || tokens_at(unit, i)->is_for_device)
            continue;
        if (!tokens_is(unit, i + 1, ".") || tokens_is_one_of(unit, i - 1, ". -> ::"))
            return; // the program has something of its own by that name
        use = use ? use : i;
    }
    if (use)
        rewrite_error(r, use, false, "'%s' exists only in device code; is '__global__' or '__device__' missing?",
                      variable);
}

/* ---- The runtime API ---- */

static void mark_api_call(HostUnit *unit, size_t name) {
    size_t start = name - tokens_is(unit, name - 1, "::");
    if (is_plain_name(unit, start - 1) || tokens_is_one_of(unit, start - 1, ". -> >"))
        return; // a declaration, or something else of the same name
    tokens_insert_before(unit, start, arena_printf(unit->arena, "(__minicu_at(%s),", place_of(unit, name)));
    tokens_insert_after(unit, tokens_at(unit, name + 1)->partner, ")");
}

void rewrite_calls(Rewrite *r) {
    HostUnit *unit = r->unit;
    for (size_t i = 1; !tokens_is_end(unit, i); i++) {
        const HostToken *token = tokens_at(unit, i);
        if (token->is_removed)
            continue;
        if (is_triple(unit, i, "<") && !tokens_is(unit, i - 1, "operator"))
            rewrite_launch(r, i);
        else if (tokens_is(unit, i + 1, "(") && map_get_bytes(&unit->api_functions, token->text, token->length))
            mark_api_call(unit, i);
    }
    refuse_plain_calls(r);
    if (r->is_cuda) {
        refuse_on_host(r, "threadIdx");
        refuse_on_host(r, "blockIdx");
    }
}
